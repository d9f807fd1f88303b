"""`learn gradebook`."""

import gc
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from checks.text import counted
from grader.classroom.gradebook.assignment import Assignment, Grade, read_assignments
from grader.classroom.gradebook.people import Member, join_students
from grader.classroom.gradebook.saving import check_places, save
from grader.classroom.gradebook.sheets import canvas_rows, gradebook_rows, mistake_rows
from grader.classroom.gradebook.totals import Scheme, Total
from grader.classroom.results.summary import print_notes
from grader.classroom.roster import Roster, RosterFile
from grader.classroom.spreadsheet import csv_bytes
from grader.classroom.student import Person
from grader.errors import LearnError
from grader.terminal.console import plain, say


class GradebookOptions(Struct, frozen=True, kw_only=True):
    out: Path
    weights: tuple[str, ...]
    drop_lowest: int
    roster: Path | None
    canvas: Path | None
    canvas_zeros: bool
    mistakes: Path | None


def gradebook(folders: Sequence[Path], options: GradebookOptions) -> None:
    gc.disable()  # Reading a term makes a million objects and no cycles.
    if options.canvas_zeros and not options.canvas:
        raise LearnError("--canvas-zeros is about Canvas's import file. Give --canvas FILE too.")
    outputs = {"--out": options.out, "--canvas": options.canvas, "--mistakes": options.mistakes}
    assignments = read_assignments(folders, for_canvas=bool(options.canvas))
    inputs = [*folders, *filter(None, [options.roster])]
    check_places({option: path for option, path in outputs.items() if path}, inputs)
    scheme = Scheme(assignments, options.weights, options.drop_lowest)
    roster, notes = _match_roster(options.roster, assignments) if options.roster else ({}, {})
    members, doubts = join_students(assignments, roster)
    totals = [scheme.total(member.grades) for member in members]
    notes |= doubts | _gaps(assignments, members)

    files = {options.out: csv_bytes(gradebook_rows(assignments, members, totals, bool(scheme.drop)))}
    if options.canvas:
        rows, left_out = canvas_rows(assignments, members, options.canvas_zeros)
        files[options.canvas] = csv_bytes(rows)
        notes |= left_out
    if options.mistakes:
        files[options.mistakes] = csv_bytes(mistake_rows(assignments, members))
    save(files)
    _print_scheme(scheme, totals)
    print_notes(notes, list(files))


def _match_roster(path: Path, assignments: Sequence[Assignment]) -> tuple[dict[str, Person], dict[str, list[str]]]:
    """Who each student is, by their key, and notes for the summary."""
    file = RosterFile(path)
    person_of = Roster(file.people).person_of
    known: dict[str, Person] = {}
    strangers: dict[str, str] = {}
    for student in (grade.student for assignment in assignments for grade in assignment.grades):
        if person := person_of(student):
            known[student.key] = person
        else:
            strangers[student.key] = student.name
    found = {person.key for person in set(known.values())}
    hint = {} if known else file.note_on_no_match()
    return known, hint | {
        "Not found in the roster": sorted({name for key, name in strangers.items() if key not in known}),
        "In the roster but in no folder, so without a row": [p.name for p in file.people if p.key not in found],
    }


def _gaps(assignments: Sequence[Assignment], members: Sequence[Member]) -> dict[str, list[str]]:
    def whose(place: int, holds: Callable[[Grade | None], bool]) -> list[str]:
        return [member.name for member in members if holds(member.grades[place])]

    mixed = [assignment.name for assignment in assignments if assignment.is_mixed]
    notes = {"Partly graded before the lesson or the seed changed (each report says whom to grade again)": mixed}
    for place, assignment in enumerate(assignments):
        name = assignment.name
        notes[f"Absent from {name}, which counts as 0"] = whose(place, lambda grade: not grade)
        notes[f"Pending in {name}"] = whose(place, lambda grade: grade is not None and grade.score is None)
        notes[f"Rows added by hand to grades.csv in {name}, which do not count"] = assignment.added_rows
    return notes


def _print_scheme(scheme: Scheme, totals: Sequence[Total]) -> None:
    assignments = scheme.assignments
    pending = sum(total.value is None for total in totals)
    heading = f"{counted(len(assignments), 'assignment')}, {counted(len(totals), 'student')}"
    say(plain(f"{heading}, {counted(pending, 'total')} pending." if pending else f"{heading}.", "bold"))
    if not scheme.is_percentage:
        say(f"The total is in points, out of {sum(assignment.max_score for assignment in assignments):g}.")
        return
    dropping = f", without each student's lowest {scheme.drop}" if scheme.drop else ""
    say(f"The total is a percentage{dropping}.")
    whole = sum(scheme.weights.values())
    shares = (f"{own.name} {100 * scheme.weights.get(place, 0) / whole:.3g}%" for place, own in enumerate(assignments))
    say(plain(f"{'Weights' if scheme.is_weighted else 'Weights, by points'}: {', '.join(shares)}."))
