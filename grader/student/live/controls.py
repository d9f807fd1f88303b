"""What the keys do. A click on a key's name is that key."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Literal

from grader.errors import LearnError
from grader.student.debugging import has_breakpoint, run_debugger
from grader.student.live.answers import choice_meant
from grader.student.live.checker import Extra, Findings
from grader.student.live.editor import open_in_editor
from grader.student.live.page import RUNGS
from grader.student.live.session import Session
from grader.student.overview import listed_lessons
from grader.terminal.listing import ListedLesson

Mode = Literal["step", "result", "output", "trace", "code", "lessons", "reset", "typing"]
Actions = dict[str, tuple[str, Callable[[], None]]]

_ALIASES = {"j": "down", "k": "up", " ": "pagedown"}
_STARTS_AN_ANSWER = set("0123456789-.[(")
_EXTRAS: dict[Mode, tuple[Extra, ...]] = {"output": ("output",), "trace": ("trace",)}
_FAR = 10**6


class Controls:
    def __init__(self, session: Session, lend_the_terminal: Callable[[], AbstractContextManager[None]]) -> None:
        self.session, self.lend_the_terminal = session, lend_the_terminal
        self.is_running = True
        self.mode: Mode = "step"
        self.typed = ""
        self.lessons: list[ListedLesson] = []
        self.cursor = 0  # in the list of lessons, or in the trace
        self.section = ""  # of the step's text, which is kept in view until the student scrolls
        self.debugged: object = None  # the files as they were when a breakpoint() last had its turn
        # Set by the view.
        self.result_is_cut = self.is_wide = False

    def actions(self) -> Actions:
        """The keys that apply now, with what the footer calls them. A key with no name works but is not shown."""
        session, back = self.session, partial(self._switch, "step")
        leave: Actions = {"escape": ("back", back), "q": ("quit", self._quit)}
        match self.mode:
            case "step":
                return self._step_actions()
            case "reset":
                return {"y": ("yes", partial(self._then_back, session.reset)), "n": ("no", back), "escape": ("", back)}
            case "typing":
                return {"enter": ("answer", partial(self._then_back, self._submit)), "escape": ("back", back)}
            case "lessons":
                chosen = partial(session.start, self.lessons[self.cursor].id)
                moves = self._moves(len(self.lessons), ("up", "earlier"), ("down", "later"))
                return moves | {"enter": ("open", partial(self._then_back, chosen)), "l": ("", back), **leave}
            case "trace":
                count = len(session.findings.replay.moments) if session.findings.replay else 0
                moves = self._moves(count, ("left", "line before"), ("right", "next line"))
                del moves["up"], moves["down"]  # They scroll a long list of values.
                return moves | {"d": ("debug", self._debug), "t": ("", back), **leave}
        own_key = {"result": "f", "output": "o", "code": "c"}[self.mode]
        return {"enter": ("check", session.checker.check_again), own_key: ("", back), **leave}

    def _step_actions(self) -> Actions:
        session, page = self.session, self.session.page
        actions = self._turning()
        if page.step.plot and page.step.plot.slider:
            actions = {key: action for key, action in actions.items() if key not in ("left", "right")}
            actions |= {"left": ("move", partial(self._slide, -1)), "right": ("move", partial(self._slide, 1))}
        elif page.step.plot:
            actions["v"] = "picture", partial(self._look_at, "picture")
        if question := page.step.question:
            ask = partial(self._switch, "typing") if question.typed else partial(self._look_at, "question")
            choices = enumerate(() if question.typed else question.choices, 1)
            actions["a"] = "answer" if question.typed else "question", ask
            for n, _ in choices:
                actions[str(n)] = f"to {len(question.choices)} answer" if n == 1 else "", partial(self._choose, n)
        if page.hints < session.work.rungs(page.number):
            actions["h"] = "hint" if page.hints < len(page.step.hints) else RUNGS[page.rungs], self._hint
        if self.result_is_cut:
            actions["f"] = "full result", partial(self._switch, "result")
        return actions | {
            "enter": ("", session.checker.check_again),
            "o": ("output", partial(self._switch, "output")),
            "t": ("trace", partial(self._switch, "trace")),
            "d": ("debug", self._debug),
            "c": ("" if self.is_wide else "code", partial(self._switch, "code")),
            "e": ("edit", self._edit),
            "r": ("reset", partial(self._switch, "reset")),
            "l": ("lessons", self._list_lessons),
            "q": ("quit", self._quit),
        }

    def _turning(self) -> Actions:
        session, number = self.session, self.session.page.number
        actions: Actions = {}
        following = session.workspace.course.after(session.work.lesson.id)
        if number < len(session.work.lesson.spec.steps):
            actions["n"] = "next", partial(self._then_back, partial(session.turn_to, number + 1))
        elif following and session.report and session.report.passed:
            actions["n"] = "next lesson", partial(self._then_back, partial(session.start, following))
        if number > 1:
            actions["p"] = "previous", partial(self._then_back, partial(session.turn_to, number - 1))
        arrows = {"n": "right", "p": "left"}
        return actions | {arrows[key]: ("", action) for key, (_, action) in actions.items()}

    def _moves(self, count: int, back: tuple[str, str], on: tuple[str, str]) -> Actions:
        def move(by: int) -> None:
            self.cursor = max(min(min(self.cursor, count - 1) + by, count - 1), 0)

        steps = {"up": -1, "left": -1, "p": -1, "down": 1, "right": 1, "n": 1}
        steps |= {"pageup": -10, "pagedown": 10, "home": -_FAR, "end": _FAR}
        return {key: (dict((back, on)).get(key, ""), partial(move, by)) for key, by in steps.items()}

    def press(self, key: str) -> str:
        """`key` is a character, or a name such as `up`. Returns it if it is left for scrolling."""
        self.session.notes.clear()
        key = key if self.mode == "typing" else _ALIASES.get(key, key.lower())
        actions, question = self.actions(), self.session.page.step.question
        if key in ("ctrl+c", "ctrl+d"):
            self._quit()
        elif key in actions:
            self._try(actions[key][1])
        elif self.mode == "typing":
            self.typed = self.typed[:-1] if key == "backspace" else self.typed + key if len(key) == 1 else self.typed
            self.typed = self.typed[:200]
        elif self.mode == "step" and question and question.typed and key in _STARTS_AN_ANSWER:
            self._switch("typing")
            self.typed = key
        else:
            return key
        return ""

    def open_lesson(self, position: int) -> None:
        self.cursor = position
        self.press("enter")

    def take(self, findings: Findings) -> None:
        session = self.session
        session.take(findings)
        if findings is not session.findings or not findings.submission:
            return
        code = findings.submission.code()
        if "debug" in session.extras and "debug" in findings.done:
            self._try(self._run_debugger)
        elif code != self.debugged and self.debugged and has_breakpoint(findings.submission):
            self._debug()
        self.debugged = code

    def _try(self, action: Callable[[], None]) -> None:
        try:
            action()
        except (LearnError, OSError) as error:
            self.mode = "step"
            self.session.notes.append(str(error))

    def _switch(self, mode: Mode) -> None:
        self.mode, self.typed, self.cursor = mode, "", 0
        self.section = "question" if mode == "typing" else ""
        self.session.want(*_EXTRAS.get(mode, ()))

    def _then_back(self, action: Callable[[], None]) -> None:
        action()
        self._switch("step")

    def _quit(self) -> None:
        self.is_running = False

    def _look_at(self, section: str) -> None:
        self.section = section

    def _slide(self, by: int) -> None:
        self.session.page.slide(by)
        self.section = "picture"

    def _choose(self, number: int) -> None:
        if question := self.session.page.step.question:
            self.session.page.choose(question.choices[number - 1])
        self.section = "question"

    def _submit(self) -> None:
        if self.typed.strip() and (question := self.session.page.step.question):
            self.session.page.choose(choice_meant(question, self.typed))

    def _hint(self) -> None:
        self.session.hint()
        self.section = f"hint {self.session.page.hints}"

    def _list_lessons(self) -> None:
        workspace = self.session.workspace
        self.lessons, self.mode = listed_lessons(workspace), "lessons"
        self.cursor = workspace.course.ids.index(self.session.work.lesson.id)

    def _edit(self) -> None:
        work = self.session.work
        with self.lend_the_terminal():
            open_in_editor(work.path / work.lesson.stored_name(self.session.file))

    def _debug(self) -> None:
        if "debug" in self.session.findings.done and not self.session.is_checking:
            self._run_debugger()
        else:
            self.session.want("debug", *self.session.extras)

    def _run_debugger(self) -> None:
        self.session.want(*self.session.extras - {"debug"})
        if (setup := self.session.findings.debug) is None:
            raise LearnError("There is nothing to debug until your code can run.")
        with self.lend_the_terminal():
            run_debugger(setup)
