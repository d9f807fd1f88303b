"""The runner's state as lines, for each part of the screen."""

from rich.text import Text

from checks.source import functions
from checks.text import counted
from grader.student.live.controls import Controls
from grader.terminal.console import hanging, inline, plain
from grader.terminal.listing import lesson_lines
from grader.terminal.report import lesson_heading
from grader.terminal.running import code_lines, moment_lines, output_lines
from grader.terminal.screen import Lines, clickable, key_lines, render, rule

_LEAST_TEXT = 7
_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def top_line(controls: Controls, room: int) -> Lines:
    session = controls.session
    lesson, ids = session.work.lesson, session.workspace.course.ids
    place = f"lesson {ids.index(lesson.id) + 1} of {len(ids)}, " if room >= 70 else ""
    return render(lesson_heading(lesson, session.page.number, room, place), room=room)[:1]


def bottom(controls: Controls, room: int, height: int) -> Lines:
    """The task, the verdict and the keys, which are always in view. `height` is the whole screen's."""
    session, page = controls.session, controls.session.page
    task = page.task(room)[: max(height // 6, 1)]
    page.task_is_cut = task != page.task(room)
    notes = [line for note in session.notes for line in hanging(Text("  "), inline(note, "yellow"), room)]
    if controls.mode in ("typing", "reset"):
        notes += hanging(Text("  "), inline(_prompt(controls), "bold"), room)
    result = page.result(session.report, room, None)
    is_a_glance = controls.mode not in ("step", "typing") or controls.section == "picture"
    most = 2 if is_a_glance else max(min(height // 2 - 2, height - 5 - _LEAST_TEXT - len(task) - len(notes)), 2)
    controls.result_is_cut = len(result) > most
    if controls.result_is_cut:
        result = page.result(session.report, room, most)[:most]
    keys = key_lines(
        [(_KEY_NAMES.get(key, key), key, name) for key, (name, _) in controls.actions().items() if name], room
    )
    saving = inline(f"Save `{session.work.path_of(session.file)}` to check", "dim")
    return [*task, rule(saving, Text(), room), *render(*result, *notes, room=room), *keys]


def _prompt(controls: Controls) -> str:
    if controls.mode == "typing":
        return f"Your answer: {controls.typed}_"
    return "Put the starter back? Your version is kept in the history."


def task_rule(hidden_above: int, hidden_below: int, sections_below: list[str], room: int) -> Lines:
    coming = [f"a {name}" for name in sections_below if name in ("picture", "question")]
    notes = ["↑ back"] if hidden_above else []
    notes += [f"↓ {', '.join([counted(hidden_below, 'more line'), *coming])}"] if hidden_below > 0 else []
    return [rule(plain("Your task", "bold"), plain("   ".join(notes), "yellow"), room)]


def main_text(controls: Controls, room: int, height: int) -> tuple[Lines, dict[str, range], int | None]:
    """The lines that scroll, where each section of them lies, and a line that has to be in view."""
    session, findings = controls.session, controls.session.findings
    match controls.mode:
        case "lessons":
            listed = enumerate(lesson_lines(controls.lessons, controls.lessons[controls.cursor].id))
            return [clickable(render(line, room=room), f"lesson {n}")[0] for n, line in listed], {}, controls.cursor
        case "result":
            return render(*session.page.result(session.report, room, None), room=room), {}, None
        case "code":
            lines, line = own_code(controls, room)
            return lines, {}, line
        case "output" | "trace" if controls.mode not in findings.done:
            waiting = "There is no file to run." if findings.report and not findings.submission else "Running..."
            return render(inline(f"  {waiting}", "dim"), room=room), {}, None
        case "output":
            return render(*output_lines(findings.printed, room), room=room), {}, None
        case "trace":
            return moment_lines(findings.replay, controls.cursor, findings.files, room, height), {}, None
    lines, places = [], {}
    for name, section in session.page.sections(room, height).items():
        lines += [[]] if lines else []
        places[name] = range(len(lines), len(lines) + len(section))
        lines += section
    return lines, places, None


def own_code(controls: Controls, room: int) -> tuple[Lines, int]:
    """The student's file with the faulty or the traced line marked, and which of these lines to look at."""
    session, findings = controls.session, controls.session.findings
    lesson, feedback = session.work.lesson, findings.report and findings.report.feedback
    file, marked = session.file, None
    if controls.mode == "trace" and findings.replay and findings.replay.moments:
        moment = findings.replay.moments[min(controls.cursor, len(findings.replay.moments) - 1)]
        file, marked = (moment.file, moment.line) if moment.file in findings.files else (file, None)
    elif feedback and feedback.place and feedback.place[0] in findings.files:
        file, marked = feedback.place
    source = findings.files.get(file, b"")
    lines, starts = code_lines(source, marked, room, is_fault=controls.mode != "trace")
    line = marked or _line_of_the_task(source, lesson.starter.get(file, b""), session.page.step.task)
    title = render(plain(f" {lesson.stored_name(file)}", "bold dim"), room=room)
    return title + lines, starts[line - 1] + 1 if 0 < line <= len(starts) else 0


def _line_of_the_task(source: bytes, starter: bytes, task: str) -> int:
    """Of the first function that the task names, or else the first line that the student has written."""
    defined = functions(source)
    named = (word.partition("(")[0] for word in task.split("`")[1::2])
    found = (f for word in named for name, f in defined.items() if word in (name, name.rpartition(".")[2]))
    if function := next(found, None):
        return min(function.lineno + 3, function.end_lineno or 0)
    given = set(starter.splitlines())
    return next((number for number, line in enumerate(source.splitlines(), 1) if line not in given), 1)
