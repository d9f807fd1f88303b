"""The runner's state as a screenful of lines."""

from rich.text import Text

from grader.student.live.controls import Controls
from grader.student.live.page import END
from grader.terminal.console import WIDEST, hanging, inline, plain
from grader.terminal.listing import lesson_lines
from grader.terminal.live import Lines
from grader.terminal.report import lesson_heading
from grader.terminal.screen import LEAST_TEXT, compose, key_lines, render


def screen(controls: Controls, columns: int, height: int) -> Lines:
    # The last column stays empty: writing to the bottom right corner scrolls some terminals.
    room = max(min(columns - 1, WIDEST), 1)
    session, page = controls.session, controls.session.page
    if controls.mode == "lessons":
        body = render("", *lesson_lines(controls.lessons, controls.lessons[controls.cursor].id), room=room)
        keys = key_lines([("↑ ↓", "choose"), *_keys(controls)], room)
        return compose(plain("Lessons", "bold"), body, controls.cursor - height // 2, keys, room, height)[0]

    notes = [inline(note, "yellow") for note in session.notes]
    below = [line for note in (*notes, inline(_prompt(controls))) for line in hanging(Text("  "), note, room)]
    result = page.result(session.report, room, None)
    if controls.mode == "result":
        body = render("", *result, room=room)
    else:
        body = page.body(room)
        most = max(min(height // 2 - 1, height - 4 - LEAST_TEXT - len(below)), 1)
        controls.result_is_cut = len(result) > most
        below = [*(page.result(session.report, room, most)[:most] if controls.result_is_cut else result), *below]
    below += key_lines(_keys(controls), room)
    # The task ends the text. Once it is in view, a result that grows must not push it out.
    scroll = END if controls.mode == "step" and page.is_at_end and session.report else page.scroll
    heading = lesson_heading(session.work.lesson, page.number, room)
    lines, page.scroll, controls.lines_in_view = compose(heading, body, scroll, below, room, height)
    if session.report and controls.mode == "step":
        page.is_at_end = page.scroll + controls.lines_in_view >= len(body)
    return lines


def _prompt(controls: Controls) -> str:
    if controls.mode == "typing":
        return f"Your answer: {controls.typed}_"
    if controls.mode == "reset":
        return "Put the starter back? Your version is kept in the history."
    return f"Save `{controls.session.work.path_of(controls.session.file)}` or press Enter to check."


def _keys(controls: Controls) -> list[tuple[str, str]]:
    actions = controls.actions()
    keys = [({"enter": "Enter", "escape": "Esc"}.get(key, key), name) for key, (name, _) in actions.items() if name]
    last_choice = max(filter(str.isdigit, actions), default=None)
    return [(f"1-{last_choice}", "answer"), *keys] if last_choice else keys
