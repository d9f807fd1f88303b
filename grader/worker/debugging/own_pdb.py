"""pdb, kept to the program's own frames and to the real terminal."""

import os
import pdb
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any, NoReturn

from checks.observation import Frame


class OwnPdb(pdb.Pdb):
    def __init__(self, own_file: Callable[[str], str | None], folder: str) -> None:
        super().__init__(nosigint=True, readrc=False)
        self.own_file, self.folder = own_file, folder
        self.terminal = sys.stdin, sys.stdout
        self.has_stopped = False

    def stop_at(self, start: Frame) -> None:
        """Let the program run until it comes to this line."""

        def watch(frame: FrameType, event: str, argument: object) -> Any:
            code = frame.f_code
            if (self.own_file(code.co_filename), code.co_name) != (start.file, start.function):
                return None
            if event != "line" or frame.f_lineno != start.line:
                return watch
            self.reset()
            caller: FrameType | None = frame
            while caller:
                caller.f_trace, self.botframe, caller = self.trace_dispatch, caller, caller.f_back
            self.set_step()
            sys.settrace(self.trace_dispatch)
            self.trace_dispatch(frame, event, argument)
            return frame.f_trace

        sys.settrace(watch)

    def look_back_on(self, error: BaseException) -> None:
        self.reset()
        self.interaction(None, error.__traceback__)

    def is_own(self, frame: FrameType) -> bool:
        return self.own_file(frame.f_code.co_filename) is not None

    def stop_here(self, frame: FrameType) -> bool:
        return self.is_own(frame) and super().stop_here(frame)

    def get_stack(self, f: FrameType | None, t: TracebackType | None) -> tuple[list[tuple[FrameType, int]], int]:
        stack, position = super().get_stack(f, t)
        above = sum(self.is_own(frame) for frame, _ in stack[: position + 1])
        return [entry for entry in stack if self.is_own(entry[0])], max(above - 1, 0)

    def format_stack_entry(self, frame_lineno: tuple[FrameType, int], lprefix: str = ": ") -> str:
        return super().format_stack_entry(frame_lineno, lprefix).removeprefix(self.canonic(self.folder) + os.sep)

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        """The program reads the check's input, and may have taken over the output."""
        self.has_stopped = True
        programs = sys.stdin, sys.stdout
        sys.stdin, sys.stdout = self.terminal
        try:
            super().interaction(frame, traceback)
        finally:
            sys.stdin, sys.stdout = programs

    def precmd(self, line: str) -> str:
        # A terminal would have shown the command, and ended the prompt's line. pdb also queues commands of its own.
        if not self.terminal[0].isatty() and not line.startswith("_pdbcmd"):
            self.message("" if line == "EOF" else line)
        return super().precmd(line)

    def set_quit(self) -> NoReturn:
        """pdb would raise an exception, which the program could catch."""
        self.terminal[1].flush()
        os._exit(0)

    def do_run(self, arg: str) -> None:
        """Not here: quit, and start the debugger again."""
        self.message("To start again, leave with q and open the debugger once more.")

    do_restart = do_run
