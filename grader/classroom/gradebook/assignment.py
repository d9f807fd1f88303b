"""A results folder, read as one column of the gradebook."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.gradebook.typed import read_typed
from grader.classroom.lms.canvas.gradebook import canvas_cell, canvas_id, canvas_table
from grader.classroom.results import folder
from grader.classroom.results.grades import grades_table, with_typed_score
from grader.classroom.results.record import read_record
from grader.classroom.results.result import StudentResult
from grader.classroom.results.settled import settle
from grader.classroom.student import Student
from grader.errors import LearnError

STUDENT, ID, TOTAL, DROPPED = "student", "id", "total", "dropped"


class Grade(Struct, frozen=True, gc=False):
    """Only what the gradebook needs of a result, since a term's feedback would fill the memory."""

    student: Student
    score: float | None
    max_score: float
    mistake: tuple[str, str] | None  # its kind and its title, where it was explained
    for_canvas: str  # empty without a score, and unless Canvas's file was asked for
    is_absent: bool = False  # so that its 0 goes to Canvas only on request


class Assignment(Struct, frozen=True):
    name: str
    path: Path
    grades: list[Grade]
    max_score: float  # for a student who is absent
    canvas_title: str
    added_rows: list[str]  # to grades.csv, by hand
    is_mixed: bool  # whether some were graded on another version of the lesson, or with another seed


def read_assignments(paths: Sequence[Path], for_canvas: bool) -> list[Assignment]:
    for place, path in enumerate(paths):
        _check_format(path)
        if any(path.samefile(earlier) for earlier in paths[:place]):
            raise LearnError(f"{path} is named twice, and would count twice. To make it count more, use --weight.")
    return [_read(name, path, for_canvas) for name, path in zip(_column_names(paths), paths, strict=True)]


def _check_format(path: Path) -> None:
    run = path / folder.RUN
    if not run.is_file():
        fault = f"has no {folder.RUN}" if path.is_dir() else "is not a folder" if path.exists() else "does not exist"
        raise LearnError(f"{path} {fault}. Name the folders that `learn grade` wrote, each as it was given to --out.")
    try:
        version = folder.format_of(path)
    except ValueError as error:
        raise LearnError(f"{run} is damaged, or was not written by `learn grade` ({error}).") from error
    if version < 2:
        raise LearnError(f"{path} is of format {version}. Run `learn grade` into it once more, which upgrades it.")
    if not (path / folder.CLASS).exists():
        raise LearnError(
            f"{path} has no {folder.CLASS}: grading has not finished, or the folder was copied without its hidden "
            "files. Run `learn grade` into it once more."
        )


def _column_names(paths: Sequence[Path]) -> list[str]:
    """Each folder's name, after as many of its parents' as tell it from the others and from our own columns."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]
    names = [own[-1] for own in parts]
    for depth in range(2, max(map(len, parts)) + 1):
        uses = Counter(name.casefold() for name in (*names, STUDENT, ID, TOTAL, DROPPED))
        names = [
            Path(*own[-depth:]).as_posix() if uses[name.casefold()] > 1 else name
            for name, own in zip(names, parts, strict=True)
        ]
    return names


def _read(name: str, path: Path, for_canvas: bool) -> Assignment:
    record = read_record(path)
    settled = settle(path, record)
    typed = read_typed(
        path / folder.GRADES, lambda done: grades_table([r for r in settled if r.student.key not in done], ())
    )
    results = [with_typed_score(r, typed.cells.get(r.student.key, {})) for r in settled] if typed.cells else settled
    title, cells = "", [("", False)] * len(results)
    if for_canvas:
        title, cells = _canvas_column(path, results, record.canvas_assignment or name, record.canvas_points)
    grades = [
        Grade(result.student, result.score, result.max_score, _explained_mistake(result), cell, is_absent)
        for result, (cell, is_absent) in zip(results, cells, strict=True)
    ]
    usual = Counter(result.max_score for result in results).most_common(1)
    added = [row.get("student", "") or "a row with no name" for row in typed.added_rows]
    terms = {(r.origin.seed, r.origin.lesson_digest) for r in results if r.origin.lesson_digest}
    return Assignment(name, path, grades, usual[0][0] if usual else 0, title, added, len(terms) > 1)


def _canvas_column(
    path: Path, results: Sequence[StudentResult], title: str, points: float | None
) -> tuple[str, list[tuple[str, bool]]]:
    """The title, and each result's cell with whether it stands for an absence.

    What was typed into the folder's own import file comes first, or importing ours would undo it.
    """
    typed = read_typed(
        path / folder.CANVAS,
        lambda done: canvas_table([r for r in results if canvas_id(r.student) not in done], title, points),
    )
    by_hand = {id: cells["score"].strip() for id, cells in typed.cells.items() if "score" in cells}
    ids = [canvas_id(result.student) for result in results]
    cells = [
        (by_hand.get(id, canvas_cell(result, points)), result.is_absent and id not in by_hand)
        for id, result in zip(ids, results, strict=True)
    ]
    return typed.labels.get("score", title), cells


def _explained_mistake(result: StudentResult) -> tuple[str, str] | None:
    mistake = result.mistake
    if mistake and mistake.is_explained and result.status != "not_started":
        return mistake.kind.removeprefix(f"{mistake.step}: "), mistake.title
    return None
