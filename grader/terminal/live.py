"""Holding the whole terminal, and giving it back."""

import os
import select
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys
from rich.control import Control
from rich.segment import Segment, SegmentLines

from grader.terminal.console import console

Lines = list[list[Segment]]
_NAMES = {"c-m": "enter", "c-j": "enter", "c-h": "backspace"}
_ESCAPE_SECONDS = 0.05  # a lone Escape is told from the start of an arrow key by the silence after it


class Terminal:
    def __init__(self) -> None:
        self.input = create_input()
        self.held = ExitStack()
        self.last_read = 0.0
        self.on_screen: Lines = []

    def __enter__(self) -> "Terminal":
        for name in "SIGTERM", "SIGHUP", "SIGQUIT":
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
        self._take()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # After a hang-up there is no terminal to restore.
            self.held.close()
            if console().legacy_windows:  # It has no second screen to switch back from.
                console().line()

    def _take(self) -> None:
        self.held.enter_context(self.input.raw_mode())
        self.held.callback(console().show_cursor, True)
        self.held.callback(console().set_alt_screen, False)
        console().set_alt_screen(True)
        console().show_cursor(False)
        self.on_screen = []

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Let another program, such as an editor, have the terminal."""
        self.held.close()
        try:
            yield
        finally:
            self._take()

    def size(self) -> tuple[int, int]:
        """From the terminal itself, since COLUMNS and LINES do not follow a resize."""
        columns, height = os.get_terminal_size(sys.stdout.fileno())
        return columns or 80, height or 24

    def pressed(self) -> list[str]:
        """The keys pressed since the last call: a character, or a name such as `up`. Never waits."""
        if sys.platform == "win32" or select.select([sys.stdin], [], [], 0)[0]:
            presses, self.last_read = self.input.read_keys(), time.monotonic()
        elif self.last_read and time.monotonic() - self.last_read > _ESCAPE_SECONDS:
            presses, self.last_read = self.input.flush_keys(), 0.0
        else:
            return []
        names = (press.key.value if isinstance(press.key, Keys) else press.key for press in presses)
        keys = [_NAMES.get(name, name) for name in names]
        return [*keys, "c-c"] if self.input.closed else keys

    def draw(self, lines: Lines, *, afresh: bool) -> None:
        """Write only the lines that changed."""
        if afresh or not self.on_screen:
            self.on_screen = []
            os.system("cls") if console().legacy_windows else console().clear()
        origin = int(console().legacy_windows)  # There rich counts rows and columns from 1, and cannot clear.
        with console() as buffered:
            for row, line in enumerate(lines):
                if self.on_screen[row : row + 1] != [line]:
                    buffered.control(Control.move_to(origin, origin + row))
                    buffered.print(SegmentLines([line]), end="", crop=False, soft_wrap=True)
        self.on_screen = lines
