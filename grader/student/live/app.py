"""The runner's screen, on Textual."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from textual import events
from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.driver import Driver
from textual.message import Message
from textual.timer import Timer

from grader.student.live import view
from grader.student.live.checker import Checker, Findings
from grader.student.live.controls import Controls
from grader.student.live.session import Session
from grader.terminal.console import console
from grader.terminal.pane import Pane

_SLOW_CHECK = 0.25  # seconds, after which the old verdict makes way for "Checking"
_WIDE, _TEXT_BESIDE_CODE = 116, 76  # columns


def _driver() -> type[Driver] | None:
    if not console().legacy_windows:
        return None
    from grader.terminal.legacy_console import LegacyConsole  # It loads only on Windows.

    return LegacyConsole


class FindingsArrived(Message):
    def __init__(self, findings: Findings | BaseException) -> None:
        super().__init__()
        self.findings = findings


class Runner(App[BaseException | None], inherit_bindings=False):
    """Its result is the fault that ended it, if one did."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #top, #rule { height: 1; }
    Horizontal { height: 1fr; }
    #text, #code { height: 1fr; }
    #code { width: 1fr; }
    """

    def __init__(self, checker: Checker, notes: list[str]) -> None:
        console().file = sys.stdout  # Before Textual replaces that, and takes NO_COLOR out of the environment.
        super().__init__(_driver(), ansi_color=True)
        self.theme, self.animation_level = "ansi-dark", "none"  # The terminal's own colours suit light and dark alike.
        self.session = Session(checker, notes)
        self.controls = Controls(self.session, self._lend_the_terminal)
        self.panes = {name: Pane(id=name) for name in ("top", "text", "code", "rule", "bottom")}
        self.places: dict[str, range] = {}
        self.showing: object = None  # what the text pane is about. When that changes, it starts at its top
        self.offsets: dict[object, int] = {}
        self.code_line: int | None = None
        self.slow_check: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.panes["top"]
        yield Horizontal(self.panes["text"], self.panes["code"])
        yield self.panes["rule"]
        yield self.panes["bottom"]

    def on_mount(self) -> None:
        for name in filter(lambda name: hasattr(signal, name), ("SIGTERM", "SIGHUP", "SIGQUIT")):
            signal.signal(getattr(signal, name), lambda number, _: self.post_later(SystemExit(128 + number)))
        self.watch(self.panes["text"], "scroll_y", self._draw_rule, init=False)
        self.session.checker.tell = self.post_later
        self.post_later(self.session.checker.fault or self.session.checker.findings)

    def post_later(self, findings: Findings | BaseException) -> None:
        """From any thread."""
        if self._loop:
            self._loop.call_soon_threadsafe(self.post_message, FindingsArrived(findings))

    def on_findings_arrived(self, message: FindingsArrived) -> None:
        if isinstance(message.findings, BaseException):
            self.exit(message.findings)
            return
        self.controls.take(message.findings)
        if self.slow_check:
            self.slow_check.stop()
        if self.session.is_checking and self.session.report:
            self.slow_check = self.set_timer(_SLOW_CHECK, self._show_checking)
        else:
            self._draw(code_can_wait=True)

    def _show_checking(self) -> None:
        self.session.forget_the_verdict()
        self._draw()

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()
        self._press(event.character if event.is_printable and event.character else event.key)

    def on_click(self, event: events.Click) -> None:
        key = str(event.style.meta.get("key", ""))
        if key.startswith("lesson "):
            self.controls.open_lesson(int(key.split()[1]))
            self._draw()
        elif key:
            self._press(key)

    def on_pane_scrolled(self) -> None:
        self.controls.section = ""

    def on_resize(self) -> None:
        self.code_line = None
        self.call_later(self._draw)

    def _press(self, key: str) -> None:
        text = self.panes["text"]
        moves = {"down": 1, "up": -1, "pagedown": text.rows, "pageup": -text.rows}
        if move := (moves | {"home": -len(text.lines), "end": len(text.lines)}).get(self.controls.press(key)):
            self.controls.section = ""
            self._draw()
            text.go_to(text.top + move)
        if self.controls.is_running:
            self._draw()
        else:
            self.exit()

    def _draw(self, *, code_can_wait: bool = False) -> None:
        controls, panes, (columns, height) = self.controls, self.panes, self.size
        if not columns or not height:
            return
        console().size = columns, height
        controls.is_wide = panes["code"].display = columns >= _WIDE
        room = _TEXT_BESIDE_CODE if controls.is_wide else columns
        bottom = view.bottom(controls, columns, height)[-(height - 3) :]
        rows = max(height - 2 - len(bottom), 1)
        panes["top"].show(view.top_line(controls, columns), columns, 1)
        panes["bottom"].show(bottom, columns, len(bottom))
        self._draw_text(room, rows)
        self._draw_rule()
        if controls.is_wide:
            panes["code"].show(panes["code"].lines, columns - room, rows)
            (self.call_after_refresh if code_can_wait else self.call_later)(self._draw_code)

    def _draw_code(self) -> None:
        """Colouring it takes longer than a check, so a verdict is shown first."""
        code = self.panes["code"]
        lines, line = view.own_code(self.controls, code.columns)
        code.show(lines, code.columns, code.rows)
        if line != self.code_line:
            code.centre_on(line)
        self.code_line = line

    def _draw_text(self, room: int, rows: int) -> None:
        controls, text = self.controls, self.panes["text"]
        lines, self.places, line = view.main_text(controls, room - 1, rows)
        was, mode = self.showing, "step" if controls.mode in ("typing", "reset") else controls.mode
        self.showing = self.session.page, mode
        self.offsets = {
            key: top for key, top in (self.offsets | {was: text.top}).items() if key == (self.session.page, "step")
        }
        text.show(lines, room, rows)
        if self.showing != was:
            text.go_to(self.offsets.get(self.showing, 0))
        if place := self.places.get(controls.section):
            text.go_to(min(place.start, max(place.stop - rows, text.top)))
        elif line is not None and (mode == "lessons" or self.showing != was):
            text.centre_on(line)

    def _draw_rule(self) -> None:
        text = self.panes["text"]
        end = text.top + text.rows
        below = [name for name, place in self.places.items() if place.stop > end]
        self.panes["rule"].show(
            view.task_rule(text.top, len(text.lines) - end, below, self.size.width), self.size.width, 1
        )

    @contextmanager
    def _lend_the_terminal(self) -> Iterator[None]:
        """Textual does not take the terminal back after an exception, so that waits until it has."""
        fault = None
        with self.suspend():
            try:
                yield
            except Exception as error:
                fault = error
        if fault:
            raise fault

    def _handle_exception(self, error: Exception) -> None:
        """The command reports it as any other fault, with no traceback."""
        self.exit(error)
