"""Tables of a million cells, and lessons with a large data file."""

import json
import shutil
import statistics

from bench import row

PASSES = '"passed": true'
BUILD = """import numpy as np
import pandas as pd


def table():
    rng = np.random.default_rng(1)
    df = pd.DataFrame({{f"c{{n}}": {column} for n in range(10)}})
    {change}
    return df
"""
NUMBERS = "rng.normal(size=100_000)"
TEXT = "pd.Series(rng.integers(10**6, size=100_000)).map('id{}'.format)"
REORDERED = ("df = df[::-1].reset_index(drop=True)", "another order")
# Each answer's change to the right table, and what `learn check` must say of it.
ANSWERS = {
    NUMBERS: {
        "right": ("pass", PASSES),
        "right, with noise everywhere": ("df = df * (1 + 1e-12)", PASSES),
        "last cell off": ("df.iloc[-1, -1] = 7.5", "row 99999, yours has 7.5"),
        "noise, and last cell off": ("df = df * (1 + 1e-12); df.iloc[-1, -1] = 7.5", "row 99999, yours has 7.5"),
        "rows in another order": REORDERED,
        "a wrong column": ("df['c9'] = df['c9'] * 2", "column `c9`"),
    },
    TEXT: {
        "right": ("pass", PASSES),
        "last cell off": ("df.iloc[-1, -1] = 'x'", "row 99999, yours has 'x'"),
        "rows in another order": REORDERED,
        "a wrong column": ("df['c9'] = df['c8']", "column `c9`"),
    },
}
LAST_LINE = (
    "def last():\n    with open('data.csv', 'rb') as file:\n        file.seek(-4, 2)\n        return file.read()\n"
)
STUDENTS = 200


def large_tables(bench):
    for name, column in ("Numbers", NUMBERS), ("Text", TEXT):
        a_million_cells(bench, name, column)
    large_data(bench)


def a_million_cells(bench, name, column):
    right = BUILD.format(column=column, change="pass")
    folder = course(bench, name, "table()", right)
    (folder / "build.py").write_text(f"{right}print(table().size)")
    jobs = {f"{name}: importing pandas and building the table": bench.job("python build.py", folder, "1000000")}
    for number, (answer, (change, says)) in enumerate(ANSWERS[column].items()):
        (folder / f"answer{number}.py").write_text(BUILD.format(column=column, change=change))
        job = bench.job(f"learn --course course check 1 answer{number}.py --json", folder, says)
        jobs[f"{name}, {answer}"] = job
        jobs[f"{name}, {answer}, first check"] = without_cache(job, folder / "cache")
    beside_the_first(jobs, rounds=3)


def without_cache(job, cache):
    def timed():
        shutil.rmtree(cache, ignore_errors=True)
        return job(XDG_CACHE_HOME=str(cache))

    return timed


def large_data(bench):
    """The code reads four bytes, so what grows with the file is learn's own cost."""
    checks, classes = {}, {}
    for size in 0, 50, 500:
        folder = course(bench, f"data-{size}", "last()", LAST_LINE)
        with open(folder / "course/lesson-01/starter/data.csv", "wb") as file:
            file.writelines([b"1,2\n", *[b"3,4\n" * 250_000] * size])
        for number in range(STUDENTS):
            (folder / f"class/student{number}").mkdir(parents=True)
            (folder / f"class/student{number}/work.py").write_text(f"{LAST_LINE}number = {number}\n")
        data = f"{size} MB of data" if size else "4 bytes of data"
        check = "learn --course course check 1 class/student0 --json"
        checks[f"`learn check`, {data}"] = bench.job(check, folder, PASSES)
        classes[f"`learn grade`, {STUDENTS} students, {data}"] = grading(bench, folder)
    beside_the_first(checks, rounds=5)
    beside_the_first(classes, rounds=1)


def grading(bench, folder):
    job = bench.job("learn --course course grade 1 class --out results", folder, str(STUDENTS))

    def timed():
        shutil.rmtree(folder / "results", ignore_errors=True)
        seconds = job()
        reports = [
            json.loads(line)["report"] for line in next(folder.glob("results/**/*.jsonl")).read_text().splitlines()
        ]
        assert [report["checks"][0]["status"] for report in reports] == ["passed"] * STUDENTS
        return seconds

    return timed


def course(bench, name, value, solution):
    lesson = bench.scratch / name / "course/lesson-01"
    files = {
        "lesson.yaml": json.dumps({"title": name, "steps": [{"title": name, "checks": [{"value": value}]}]}),
        "starter/work.py": "",
        "solution/work.py": solution,
    }
    for file, text in files.items():
        (lesson / file).parent.mkdir(parents=True, exist_ok=True)
        (lesson / file).write_text(text)
    return bench.scratch / name


def beside_the_first(jobs, rounds):
    times = [[job() for job in jobs.values()] for _ in range(rounds + 1)][1:]
    medians = [statistics.median(column) for column in zip(*times, strict=True)]
    for name, seconds in zip(jobs, medians, strict=True):
        row(name, f"{seconds * 1000:.0f} ms", f"{seconds / medians[0]:.2f} x")
