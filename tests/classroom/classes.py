"""Making a class's download, grading it, and reading the results."""

import csv
import io
import sys
import zipfile

from support import learn, make_lesson

RIGHT = "def double(x):\n    return 2 * x\n"
SQUARES = "def double(x):\n    return x * x\n"
STARTER = "def double(x):\n    pass\n"
LESSON = """
title: Doubling
timeout: 2
steps:
  - title: Small numbers
    checks:
      - value: double(x)
        given: {x: "int(rng.uniform(3, 90000))"}
  - title: Large numbers
    checks:
      - title: Numbers from 7654321 on
        value: double(x)
        given: {x: "7654321000 + rng.integers(1000)"}
        points: 2
        hidden: true
mistakes:
  - {replace: 2 * x, with: x * x, say: The number is squared.}
"""
SQUARED = "The number is squared."
# Only Linux has containment, and this work is the tests' own.
ANYWHERE = () if sys.platform == "linux" else ("--allow-uncontained",)


def doubling_course(tmp_path, lesson=LESSON, **other_files):
    return make_lesson(tmp_path / "course", lesson, RIGHT, STARTER, **other_files)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def download(tmp_path, files):
    path = tmp_path / "download.zip"
    path.write_bytes(zipped(files))
    return path


def arguments(tmp_path, source, *options):
    if not (tmp_path / "course").exists():
        doubling_course(tmp_path)
    return ["--course", tmp_path / "course", "grade", "1", source, "--out", tmp_path / "out", *options, *ANYWHERE]


def grade(tmp_path, source, *options, status=0, env=None):
    done = learn(*arguments(tmp_path, source, *options), cwd=tmp_path, env=env, one_core=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text, text
    path.write_text(text.replace(old, new, 1), "utf-8")


def said(done):
    """The summary, without the terminal's line breaks."""
    return " ".join(done.stdout.split())


def grades(tmp_path):
    header, *rows = table(tmp_path / "out" / "grades.csv")
    return [dict(zip(header, row, strict=True)) for row in rows]


def columns(tmp_path, *names):
    return [tuple(row[name] for name in names) for row in grades(tmp_path)]


def feedback(tmp_path, student):
    (name,) = (row["feedback"] for row in grades(tmp_path) if row["student"] == student)
    return (tmp_path / "out" / "feedback" / name).read_text("utf-8")
