"""The live runner in a real pseudo-terminal, read through a terminal emulator."""

import os
import re
import time

import pexpect
import pyte
from support import COMMAND

# A program that is told that the terminal draws whole frames marks where each begins and ends.
ASKS_FOR_FRAMES, HAS_FRAMES, FRAME_START, FRAME_END = b"\x1b[?2026$p", "\x1b[?2026;2$y", b"\x1b[?2026h", b"\x1b[?2026l"


class Session:
    def __init__(self, folder, *arguments, env=None, size=(80, 24)):
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = self.undrawn = b""
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "VISUAL", "COLUMNS", "LINES")
        }
        env = inherited | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | (env or {})
        self.child = pexpect.spawn(
            COMMAND[0], [*COMMAND[1:], *map(str, arguments)], cwd=folder, env=env, dimensions=size[::-1]
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        # pyte's own `display` trips over double-width characters that have been overwritten.
        rows = (self.screen.buffer[row] for row in range(self.screen.lines))
        return "\n".join("".join(row[column].data for column in range(self.screen.columns)) for row in rows)

    def read(self, seconds=0.05):
        """Half a frame is held back, so that the screen never mixes an old state with a new one."""
        try:
            data = self.child.read_nonblocking(1 << 16, seconds)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        if (self.raw[-len(ASKS_FOR_FRAMES) + 1 :] + data).count(ASKS_FOR_FRAMES):
            self.child.send(HAS_FRAMES)
        self.raw += data
        data, self.undrawn = self.undrawn + data, b""
        if (start := data.rfind(FRAME_START)) > data.rfind(FRAME_END):
            data, self.undrawn = data[:start], data[start:]
        data = re.sub(rb"\x1b\[[\d;]*m", b"", data)  # Colours are slow to emulate, and are read from `raw`.
        *earlier, latest = re.split(rb"\x1b\[\?1049[hl]", data)  # pyte has no second screen to switch to.
        for part in earlier:
            self.stream.feed(part)
            self.screen.reset()
        self.stream.feed(latest)
        return True

    def see(self, wanted, seconds=20, read_as=str):
        deadline = time.monotonic() + seconds
        while wanted not in read_as(self.text):
            assert self.read() and time.monotonic() < deadline, f"{wanted!r} is not in:\n{self.text}"

    def settle(self):
        """A new layout follows a frame after new text, so what is where is known only once the drawing has stopped."""
        drawn = None
        while drawn != len(self.raw):
            drawn = len(self.raw)
            self.read(0.3)

    def press(self, keys, then_see):
        self.child.send(keys)
        self.see(then_see)

    def click(self, text, then_see, button=0):
        """Button 65 is the wheel, downwards."""
        self.see(text)
        self.settle()
        row, line = next((row, line) for row, line in enumerate(self.text.splitlines(), 1) if text in line)
        place = f"\x1b[<{button};{line.index(text) + 1};{row}"
        self.press(f"{place}M{place}m" if button == 0 else f"{place}M", then_see)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        self.screen.reset()
        self.child.setwinsize(lines, columns)

    def wait_for_exit(self):
        deadline = time.monotonic() + 20
        while self.read():
            assert time.monotonic() < deadline
