"""Cold checks of wrong programs for which no mistake is listed."""

import json
import statistics
import time

from bench import row, write
from classes import MEASURE

CHECK = {
    "value": "longest_run(xs)",
    "given": {"n": "rng.integers(0, 9)", "xs": "rng.integers(1, 4, n).tolist()"},
}
RIGHT = """def longest_run(xs):
    best = run = 0
    for i in range(len(xs)):
        if i > 0 and xs[i] == xs[i - 1]:
            run += 1
        else:
            run = 1
        if run > best:
            best = run
    return best
"""
SLIPS = [
    [("run > best", "run < best")],
    [("run = 1", "run = 0")],
    [("    return best", "        return best")],
    [("return best", "print(best)")],
    [("i - 1", "i + 1")],
    [("best = run\n", "bets = run\n")],
    [("i > 0 and ", ""), ("run = 1", "run = 2")],
    [("len(xs)", "len(xs) - 1"), ("return best", "return run")],
    [("run += 1", "run += xs.count(xs[i])"), ("best = run\n", "best += run // 2\n")],
]


def own_course(bench):
    files = {
        "lesson.yaml": json.dumps({"title": "Runs", "steps": [{"title": "Count", "checks": [CHECK]}]}),
        "starter/work.py": "",
        "solution/work.py": RIGHT,
    }
    for number, edits in enumerate(SLIPS):
        files[f"answers/{number}.py"] = RIGHT
        for old, new in edits:
            files[f"answers/{number}.py"] = files[f"answers/{number}.py"].replace(old, new)
    return write(bench.scratch / "runs/lesson-01", files).parent


def diagnoses(bench):
    course = bench.programs or own_course(bench)
    baseline = bench.job("python nn.py", bench.submission("baseline"), "12.7")
    times, stuck, usual, memory = [], [], [], 0
    for program in sorted(course.glob("*/answers/*.py")):
        command = ["learn", "--course", course, "check", program.parents[1].name, program, "--json"]
        measured = bench.run(["python", "-c", MEASURE.replace("True", "False"), *command], bench.scratch)
        memory = max(memory, int(measured.stdout.split()[-1]))
        started = time.perf_counter()
        report = bench.run(command, bench.scratch).stdout
        if not json.loads(report)["passed"]:
            (stuck if "time limit" in report else times).append(time.perf_counter() - started)
        usual.append(baseline())
    for name, seconds in ("median", statistics.median(times + stuck)), ("worst that ends", max(times)):
        row(f"A diagnosis, {name}", f"{seconds * 1000:.0f} ms", f"{seconds / statistics.median(usual):.1f} x")
    row(
        "Programs, those that never end, and the largest process",
        f"{len(times + stuck)}, {len(stuck)}, {memory} MB",
        "",
    )
