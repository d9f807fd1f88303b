"""The live runner, in a pseudo-terminal. This reads /proc, so it needs Linux."""

import fcntl
import itertools
import os
import pty
import select
import struct
import subprocess
import termios
import time
from contextlib import closing
from pathlib import Path

from bench import answer, row
from checking import workspace


class _Runner:
    """At 120x40, where it also draws the student's code."""

    def __init__(self, bench, folder):
        self.screen, terminal = pty.openpty()
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        env = bench.environment(TERM="xterm-256color")
        self.process = subprocess.Popen(["learn", "run"], cwd=folder, env=env, start_new_session=True, **streams)
        os.close(terminal)

    def wait_for(self, text):
        seen = b""
        while text not in seen:
            assert select.select([self.screen], [], [], 10)[0], seen
            seen += os.read(self.screen, 1 << 16)

    def drain(self, seconds):
        while select.select([self.screen], [], [], seconds)[0]:
            os.read(self.screen, 1 << 16)

    def close(self):
        self.process.terminate()
        self.wait_for(b"\x1b[?1049l")
        self.process.wait()
        os.close(self.screen)


def _opening(bench, folder):
    started = time.perf_counter()
    with closing(_Runner(bench, folder)) as runner:
        runner.wait_for(b"Not started")
        return time.perf_counter() - started


def live_runner(bench):
    folder = workspace(bench, "runner", "pass")
    bench.compare({"Opening, to the first verdict": lambda: _opening(bench, folder)}, rounds=9)
    runner, saves = _Runner(bench, folder), itertools.count()

    def save(body, verdict):
        runner.drain(0.15 + next(saves) % 7 * 0.003)  # so that saves fall all over the runner's polling cycle
        started = time.perf_counter()
        (folder / "lesson-06/miniflow.py").write_text(answer(f"save = {next(saves)}; {body}"))
        runner.wait_for(verdict)
        return time.perf_counter() - started

    jobs = {
        "Save to verdict, passing": lambda: save("self.value = np.dot(inputs, weights) + bias", b"step passes"),
        "Save to verdict, failing": lambda: save("self.value = np.dot(inputs, weights) * 2", b"not the wanted"),
        "Save to a known mistake's diagnosis": lambda: save(
            "self.value = np.dot(inputs, weights)", b"never gets added"
        ),
        "Save to a diagnosis by edits": lambda: save(
            "self.value = sum(x - w for x, w in zip(inputs, weights)) + bias", b"wrong operation"
        ),
    }
    try:
        runner.wait_for(b"Not started")
        bench.compare(jobs, rounds=25)
        runner.drain(0.5)
        before = _processor_seconds(runner.process.pid)
        time.sleep(10)
        row("An idle runner", f"{(_processor_seconds(runner.process.pid) - before) * 10:.1f}% of a core", "")
        row("Before 500 saves", _holdings(runner.process.pid), "")
        for job in list(jobs.values()) * 125:
            job()
        runner.drain(0.2)
        row("After 500 saves", _holdings(runner.process.pid), "")
    finally:
        runner.close()


def _family(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(member for path in lists for child in path.read_text().split() for member in _family(child))]


def _processor_seconds(pid):
    threads = (path for member in _family(pid) for path in Path(f"/proc/{member}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def _holdings(pid):
    family = _family(pid)
    pages = sum(int(Path(f"/proc/{member}/statm").read_text().split()[1]) for member in family)
    descriptors = sum(len(os.listdir(f"/proc/{member}/fd")) for member in family)
    return f"{pages * os.sysconf('SC_PAGE_SIZE') >> 20} MB, {len(family)} processes, {descriptors} descriptors"
