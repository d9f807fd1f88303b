"""Textual on a Windows console that does not understand escape codes. rich draws there by the system's own calls."""

import ctypes
import os
import re
import sys
import threading

from rich.control import Control
from rich.text import Text
from textual import events
from textual.driver import Driver
from textual.drivers import win32
from textual.geometry import Size

from grader.terminal.console import console

_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_KEYS = {"\r": "enter", "\x1b": "escape", "\x08": "backspace", "\x03": "ctrl+c", "\x04": "ctrl+d"}
# By the system's virtual-key codes.
_MOVING_KEYS = dict(enumerate(("pageup", "pagedown", "end", "home", "left", "up", "right", "down"), 0x21))
_KEY_EVENT = 1
_LOOK_EVERY = 100  # milliseconds


class LegacyConsole(Driver):
    """It has no mouse."""

    unwritten = ""

    @property
    def can_suspend(self) -> bool:
        return True

    def write(self, data: str) -> None:
        self.unwritten += data

    def flush(self) -> None:
        pieces, self.unwritten = _MOVE.split(self.unwritten), ""
        with console() as buffered:
            for row, column, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
                buffered.control(Control.move_to(int(column), int(row)))  # On such a console rich counts from 1 too.
                buffered.print(Text.from_ansi(text.rstrip("\r\n")), end="", crop=False, soft_wrap=True)

    def start_application_mode(self) -> None:
        console().show_cursor(False)
        os.system("cls")
        self.usual_mode = win32.get_console_mode(sys.stdin)
        win32.set_console_mode(sys.stdin, 0)  # No echo, no waiting for Enter, and Ctrl+C is a key.
        self.has_ended = threading.Event()
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()

    def disable_input(self) -> None:
        self.has_ended.set()
        self.listener.join()

    def stop_application_mode(self) -> None:
        self.disable_input()
        win32.set_console_mode(sys.stdin, self.usual_mode)
        os.system("cls")
        console().show_cursor(True)

    def _listen(self) -> None:
        known = None
        while not self.has_ended.is_set():
            columns, lines = os.get_terminal_size(console().file.fileno())
            size = Size(columns - 1, lines)  # Writing to the bottom right corner would scroll the screen.
            if size != known:
                self.send_message(events.Resize(size, known := size))
            if key := _next_key():
                self.process_message(key)


def _next_key() -> events.Key | None:
    handle, record, count = win32.GetStdHandle(win32.STD_INPUT_HANDLE), win32.INPUT_RECORD(), ctypes.c_ulong()
    if win32.wait_for_handles([handle], _LOOK_EVERY) is None:
        return None
    win32.KERNEL32.ReadConsoleInputW(handle, ctypes.byref(record), 1, ctypes.byref(count))
    press = record.Event.KeyEvent
    if record.EventType != _KEY_EVENT or not press.bKeyDown:
        return None
    character = press.uChar.UnicodeChar
    if name := _KEYS.get(character) or _MOVING_KEYS.get(press.wVirtualKeyCode if character == "\0" else 0):
        return events.Key(name, None)
    return events.Key(character, character) if character.isprintable() else None
