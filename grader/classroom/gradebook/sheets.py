"""The rows of the gradebook, of Canvas's import file, and of the list of repeated mistakes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.classroom.gradebook.assignment import DROPPED, ID, STUDENT, TOTAL, Assignment
from grader.classroom.gradebook.people import Member
from grader.classroom.gradebook.totals import Total
from grader.classroom.results.grades import points_cell
from grader.classroom.spreadsheet import inert
from grader.errors import LearnError


def gradebook_rows(
    assignments: Sequence[Assignment], members: Sequence[Member], totals: Sequence[Total], drops: bool
) -> Iterator[list[str]]:
    has_ids = any(member.roster_id for member in members)
    names = [inert(assignment.name) for assignment in assignments]
    yield [STUDENT, *([ID] if has_ids else []), *names, TOTAL, *([DROPPED] if drops else [])]
    for member, total in zip(members, totals, strict=True):
        yield [
            inert(member.name),
            *([inert(member.roster_id)] if has_ids else []),
            *[_cell(grade.score) if grade else "" for grade in member.grades],
            _cell(total.value),
            *([_listed(assignments, total.dropped)] if drops else []),
        ]


def canvas_rows(
    assignments: Sequence[Assignment], members: Sequence[Member], zeros: bool
) -> tuple[list[list[str]], dict[str, list[str]]]:
    """With notes for the summary. A blank would erase a grade in Canvas, so a row is either whole or left out."""
    titles: dict[str, Assignment] = {}
    for assignment in assignments:
        if (other := titles.setdefault(assignment.canvas_title, assignment)) is not assignment:
            raise LearnError(
                f'{other.path} and {assignment.path} would both fill "{assignment.canvas_title}" in Canvas. '
                "Grade one again with another --canvas-assignment, or leave it out."
            )
    if not any(member.canvas_id for member in members):
        raise LearnError("--canvas needs Canvas's user ids. Give the gradebook that Canvas exports as --roster.")
    rows = [["Student", "ID", "Section", *titles]]
    unknown, pending, absent = [], [], []
    for member in members:
        cells = [grade.for_canvas if grade else "0" for grade in member.grades]
        if not member.canvas_id:
            unknown.append(member.name)
        elif not all(cells):
            pending.append(member.name)
        elif not zeros and not all(grade and not grade.is_absent for grade in member.grades):
            absent.append(member.name)
        else:
            rows.append([inert(member.name), inert(member.canvas_id), "", *cells])
    return rows, {
        "Not in Canvas's file, with no Canvas id": unknown,
        "Not in Canvas's file, with a score pending (each folder's canvas.csv has their others)": pending,
        "Not in Canvas's file, being absent from a folder (--canvas-zeros gives them 0 there)": absent,
    }


def mistake_rows(assignments: Sequence[Assignment], members: Sequence[Member]) -> Iterator[list[str]]:
    yield [STUDENT, "mistake", "times", "assignments", "example"]
    for member in members:
        places, examples = defaultdict(list), {}
        for place, grade in enumerate(member.grades):
            if grade and grade.mistake:
                kind, examples[kind] = grade.mistake
                places[kind].append(place)
        for kind, where in sorted(places.items(), key=lambda item: -len(item[1])):
            if len(where) > 1:
                listed = _listed(assignments, where)
                yield [inert(member.name), inert(kind), str(len(where)), listed, inert(examples[kind])]


def _cell(points: float | None) -> str:
    return "pending" if points is None else points_cell(points)


def _listed(assignments: Sequence[Assignment], places: Sequence[int]) -> str:
    return inert(", ".join(assignments[place].name for place in places))
