"""Python's debugger, on the input that the report shows."""

import ast
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import current_thread, main_thread
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from checks.base import Rows
from checks.observation import Files, Frame
from checks.source import tree_of
from grader.course.submission import Submission
from grader.judge.results import Results
from grader.sandbox import start
from grader.worker import scratch
from grader.worker.debugging.debug_plan import DebugPlan

if TYPE_CHECKING:
    from grader.aids.replay import Moment
    from grader.judge.attempt import Attempt

_COMMANDS = "  `n` next line    `p NAME` print a value    `c` continue    `q` quit"


class DebugSetup(Struct, frozen=True):
    inputs: Rows  # what runs, on what, and what is wanted
    plan: DebugPlan


def has_breakpoint(submission: Submission) -> bool:
    return _calls_breakpoint(submission.code())


def debug_setup(results: Results, step: int | None) -> DebugSetup | None:
    """None when nothing can run."""
    # `learn check` asks `has_breakpoint` of work that passes too, which never loads the diagnosis.
    from grader.aids.replay import MOST_LINES, first_moments
    from grader.aids.subject import subject_of
    from grader.diagnose.shown import outcome_rows

    subject = subject_of(results, step)
    if subject is None:
        return None
    experiments, _, moments = first_moments(subject)
    program, probe = results.program, experiments.probe_for(subject.sample, MOST_LINES)
    plan = DebugPlan(
        delivery=program.delivery,
        probe=probe,
        skipped=program.skipped,
        follows_load=experiments.follows_load or bool(probe.watched),
        start=_first_own_line(moments, subject.attempt, results),
        has_breakpoint=_calls_breakpoint(Submission(program.files, dict.fromkeys(results.lesson.editable, "")).code()),
    )
    wanted = (row for row in outcome_rows(subject.check, subject.sample, subject.trial) if row[0] == "wanted")
    return DebugSetup((*subject.inputs, *wanted), plan)


def run_debugger(setup: DebugSetup) -> None:
    """Returns when the student leaves it. Call it from the main thread, which is the one that hears Ctrl+C."""
    from grader.terminal.console import say, width
    from grader.terminal.trace import row_lines

    say("Python's debugger, on a copy of your code and this input:", "", *row_lines(setup.inputs, width()), "")
    say(_COMMANDS, "")
    sys.stdout.flush()
    root = Path(os.path.realpath(tempfile.mkdtemp(prefix="learn-debug-")))
    try:
        (root / "work").mkdir()
        (root / "plan").write_bytes(msgspec.msgpack.encode(setup.plan))
        command = [*start.command("grader.worker.debugging.debugger"), str(root / "plan")]
        settings = os.environ | start.environment() | {"PYTHONUNBUFFERED": "1"}
        settings.pop("PYTHONPATH", None)  # The command brings its own, and the student's files are not to be on it.
        with _deaf_to_ctrl_c():
            subprocess.run(command, cwd=root / "work", env=settings)
    finally:
        scratch.remove(str(root))


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """It is meant for the debugger. That would inherit SIG_IGN, so this is a handler that does nothing."""
    if current_thread() is not main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        with suppress(TypeError):  # One that was not set from Python cannot be put back.
            signal.signal(signal.SIGINT, before)


def _first_own_line(moments: "list[Moment]", attempt: "Attempt", results: Results) -> Frame | None:
    """The first that may be at fault, or else the first of all."""
    from grader.diagnose.evidence import PASSED, suspects

    lines = [Frame(moment.file, moment.line, moment.function) for moment in moments if moment.event == "line"]
    own = {file: suspects(attempt, results.peers_of(attempt), file) for file in {line.file for line in lines}}
    return next((at for at in lines if own[at.file].get(at.line, PASSED) < PASSED), lines[0] if lines else None)


def _calls_breakpoint(files: Files) -> bool:
    nodes = (node for source in files.values() if b"breakpoint" in source for node in ast.walk(tree_of(source)))
    return any(isinstance(node, ast.Call) and getattr(node.func, "id", "") == "breakpoint" for node in nodes)
