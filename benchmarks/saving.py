"""The live runner, in a pseudo-terminal. This reads /proc, so it needs Linux."""

import itertools
import os
import pty
import select
import subprocess
import time
from pathlib import Path

from bench import answer, row
from checking import workspace


def live_runner(bench):
    folder = workspace(bench, "runner", "pass")
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    runner = subprocess.Popen(["learn", "run"], cwd=folder, env=bench.environment(TERM="xterm"), **streams)
    saves = itertools.count()

    def wait_for(text):
        seen = b""
        while text not in seen:
            assert select.select([screen], [], [], 10)[0], seen
            seen += os.read(screen, 1 << 16)

    def save(body, verdict):
        time.sleep(0.02 + next(saves) % 7 * 0.003)  # so that saves fall all over the runner's polling cycle
        started = time.perf_counter()
        (folder / "lesson-06/miniflow.py").write_text(answer(f"save = {next(saves)}; {body}"))
        wait_for(verdict)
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
        wait_for(b"Not started")
        bench.compare(jobs, rounds=25)
        before = _processor_seconds(runner.pid)
        time.sleep(10)
        row("An idle runner", f"{(_processor_seconds(runner.pid) - before) * 10:.1f}% of a core", "")
        row("Before 500 saves", _holdings(runner.pid), "")
        for job in list(jobs.values()) * 125:
            job()
        time.sleep(0.2)
        row("After 500 saves", _holdings(runner.pid), "")
    finally:
        runner.terminate()
        runner.wait()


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
