"""Installing the tools, and timing them side by side."""

import os
import shutil
import statistics
import subprocess
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LESSON = ROOT / "lessons/lesson-06"
RIGHT = "self.value = np.dot(inputs, weights) + bias"
PEERS = {
    "pytest": ("pytest==9.2.0", "pytest -q"),
    "pedal": ("pedal==3.0.4", "pedal feedback grade.py miniflow.py --environment terminal --skip_tifa --skip_run"),
}
# These are large, so only the part that uses them installs them.
NOTEBOOK_PEERS = {"otter": ("otter-grader==7.0.0", "ipykernel"), "nbgrader": ("nbgrader==0.9.6",)}


class Bench:
    def __init__(self, tools, scratch, programs):
        self.tools, self.scratch, self.programs = tools, scratch, programs

    def install(self):
        """Each tool gets an environment of its own. learn is installed as a user would, from a copy of the source."""
        source = self.scratch / "source"
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
        for peer, (package, _) in PEERS.items():
            self.install_tool(peer, package)
        # An earlier install, under either name of the distribution, would leave behind modules that are gone.
        self.pip("learn", "uninstall", "--yes", "learn", "learn-grader")
        self.install_tool("learn", source, "pandas")

    def install_tool(self, tool, *packages):
        self.pip(tool, "install", *packages, "numpy")

    def pip(self, tool, *words):
        if not (self.tools / tool).exists():
            venv.create(self.tools / tool, with_pip=True, upgrade_deps=True)
        done = self.run([self.tools / tool / "bin/python", "-m", "pip", "--quiet", *words], self.scratch, tool)
        assert done.returncode == 0, done.stderr

    def environment(self, tool="learn", **extra):
        own = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        path = f"{self.tools / tool / 'bin'}{os.pathsep}{own['PATH']}"
        folders = {"XDG_CACHE_HOME": str(self.scratch / "cache"), "LEARN_SETTINGS": str(self.scratch / "settings")}
        return own | {"PATH": path} | folders | extra

    def run(self, command, folder, tool="learn", **extra):
        words = command.split() if isinstance(command, str) else command
        env = self.environment(tool, **extra)
        return subprocess.run(words, cwd=folder, env=env, capture_output=True, stdin=subprocess.DEVNULL, text=True)

    def submission(self, name, body=RIGHT, peer=None):
        folder = self.scratch / name
        shutil.copytree(LESSON / "starter", folder, dirs_exist_ok=True)
        (folder / "miniflow.py").write_text(answer(body))
        if peer:
            shutil.copytree(ROOT / "benchmarks/peers" / peer, folder, dirs_exist_ok=True)
            shutil.copy(ROOT / "benchmarks/peers/cases.py", folder)
        return folder

    def job(self, command, folder, says, tool="learn", **extra):
        """Something to time. It fails unless its output has `says` in it, so a broken command cannot look fast."""

        def timed(**this_time):
            started = time.perf_counter()
            done = self.run(command, folder, tool, **(extra | this_time))
            seconds = time.perf_counter() - started
            assert says in done.stdout, f"{command}: {done.stdout}{done.stderr}"
            return seconds

        return timed

    def compare(self, jobs, rounds):
        """Print each job's median beside that of `python nn.py`. They take turns, so drift hits all alike."""
        jobs = {"`python nn.py`": self.job("python nn.py", self.submission("baseline"), "12.7")} | jobs
        times = [[job() for job in jobs.values()] for _ in range(rounds + 1)][1:]
        medians = [statistics.median(column) for column in zip(*times, strict=True)]
        for name, seconds in zip(jobs, medians, strict=True):
            row(name, f"{seconds * 1000:.0f} ms", f"{seconds / medians[0]:.2f} x")


def answer(body):
    return (LESSON / "solution/miniflow.py").read_text().replace(RIGHT, body)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
