"""What the keys do."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from grader.errors import LearnError
from grader.student.live.editor import open_in_editor
from grader.student.live.page import END
from grader.student.live.session import Session
from grader.student.overview import entries
from grader.terminal.listing import Entry
from grader.terminal.live import Terminal

Mode = Literal["step", "result", "lessons", "reset", "typing"]
Actions = dict[str, tuple[str, Callable[[], None]]]

_ALIASES = {"right": "n", "left": "p", "j": "down", "k": "up", " ": "pagedown"}
_STARTS_AN_ANSWER = set("0123456789-.[(")


class Controls:
    def __init__(self, session: Session, terminal: Terminal) -> None:
        self.session, self.terminal = session, terminal
        self.running = True
        self.mode: Mode = "step"
        self.typed = ""
        self.lessons: list[Entry] = []
        self.cursor = 0
        # Set by the view.
        self.lines_in_view = 1
        self.result_is_cut = False

    def actions(self) -> Actions:
        """The keys that apply now, with what the footer calls them. A key with no name works but is not shown."""
        session, back = self.session, partial(self._switch, "step")
        leave: Actions = {"escape": ("back", back), "q": ("quit", self._quit)}
        match self.mode:
            case "reset":
                return {"y": ("yes", partial(self._then_back, session.reset)), "n": ("no", back), "escape": ("", back)}
            case "typing":
                return {"enter": ("answer", partial(self._then_back, self._submit)), "escape": ("back", back)}
            case "lessons":
                chosen = partial(session.start, self.lessons[self.cursor].id)
                return {"enter": ("open", partial(self._then_back, chosen)), "l": ("", back), **leave}
            case "result":
                return {"enter": ("check", session.check), "f": ("", back), **leave}
        return self._step_actions()

    def _step_actions(self) -> Actions:
        session, page = self.session, self.session.page
        actions: Actions = {}
        if (question := page.step.question) and question.typed:
            actions["a"] = "answer", partial(self._switch, "typing")
        elif question:
            actions |= {str(n): ("", partial(page.choose, choice)) for n, choice in enumerate(question.choices, 1)}
        following = session.workspace.course.after(session.work.lesson.id)
        if page.number < len(session.work.lesson.spec.steps):
            actions["n"] = "next", partial(session.turn_to, page.number + 1)
        elif following and session.report and session.report.passed:
            actions["n"] = "next lesson", partial(session.start, following)
        if page.number > 1:
            actions["p"] = "previous", partial(session.turn_to, page.number - 1)
        if page.hints < len(page.step.hints):
            actions["h"] = "hint", session.hint
        if self.result_is_cut:
            actions["f"] = "full result", partial(self._switch, "result")
        return actions | {
            "enter": ("", session.check),
            "e": ("edit", self._edit),
            "r": ("reset", partial(self._switch, "reset")),
            "l": ("lessons", self._list_lessons),
            "q": ("quit", self._quit),
        }

    def press(self, key: str) -> None:
        self.session.notes.clear()
        key = key if self.mode == "typing" else _ALIASES.get(key, key.lower())
        actions, page = self.actions(), self.session.page
        moves = {"down": 1, "up": -1, "pagedown": self.lines_in_view, "pageup": -self.lines_in_view}
        move = (moves | {"home": -END, "end": END}).get(key, 0)
        if key in ("c-c", "c-d"):
            self._quit()
        elif key in actions:
            try:
                actions[key][1]()
            except (LearnError, OSError) as error:
                self.mode = "step"
                self.session.notes.append(str(error))
        elif self.mode == "typing":
            if key == "backspace":
                self.typed = self.typed[:-1]
            elif len(key) == 1:
                self.typed = (self.typed + key)[:200]
        elif self.mode == "lessons":
            self.cursor = min(max(self.cursor + move, 0), len(self.lessons) - 1)
        elif "a" in actions and key in _STARTS_AN_ANSWER:
            self._switch("typing")
            self.typed = key
        elif move:
            page.scroll, page.is_at_end = max(page.scroll + move, 0), False

    def _switch(self, mode: Mode) -> None:
        self.mode, self.typed = mode, ""
        page = self.session.page
        page.scroll = {"typing": END, "result": 0}.get(mode, page.scroll)

    def _then_back(self, action: Callable[[], None]) -> None:
        action()
        self._switch("step")

    def _quit(self) -> None:
        self.running = False

    def _submit(self) -> None:
        if self.typed.strip():
            self.session.page.answer(self.typed)

    def _list_lessons(self) -> None:
        workspace = self.session.workspace
        self.lessons, self.mode = entries(workspace), "lessons"
        self.cursor = workspace.course.ids.index(self.session.work.lesson.id)

    def _edit(self) -> None:
        with self.terminal.lent():
            open_in_editor(self.session.work.path / self.session.file)
