"""`learn grade`."""

import math
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.batch import Batch
from grader.classroom.deadline import deadline_from
from grader.classroom.examiner import Examiner, instructors_lesson
from grader.classroom.intake.listing import one_line, opened
from grader.classroom.intake.source import read_source
from grader.classroom.lms.canvas.gradebook import has_canvas_id
from grader.classroom.lms.moodle.participants import participants_emails
from grader.classroom.lms.moodle.times import with_times
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.output import Output
from grader.classroom.package.files import lesson_version
from grader.classroom.place import HERE, Place
from grader.classroom.results import folder, summary
from grader.classroom.results.adjustments import adjustments_path, read_adjustments
from grader.classroom.results.journal import basis_of, digest, open_journal
from grader.classroom.results.record import ClassRecord, read_record
from grader.classroom.results.result import GRADER_ERROR, Origin, StudentResult, manual_parts
from grader.classroom.roster import Roster, RosterFile, absent_students
from grader.classroom.seed import class_seed
from grader.classroom.student import HandIn, Student
from grader.classroom.upgrade import upgrade
from grader.course.catalog import Course
from grader.course.model import Lesson
from grader.errors import LearnError
from grader.terminal.progress import with_progress


class Options(Struct, frozen=True, kw_only=True):
    out: Path
    seed: int | None
    allow_uncontained: bool
    canvas_assignment: str | None
    canvas_points: float | None
    moodle_worksheet: Path | None
    roster: Path | None
    due: str | None
    late_penalty: float | None


def grade(course: Course, name: str, source: Path, options: Options, place: Place = HERE) -> bool:
    """Whether every student in the source has a verdict."""
    lesson, out = instructors_lesson(course.folder / course.resolve(name)), options.out
    if out.resolve() == source.resolve():
        raise LearnError(f"{out} holds the submissions. Give --out a folder of its own.")
    if options.canvas_points is not None and not 0 < options.canvas_points < math.inf:
        raise LearnError(f"--canvas-points is {options.canvas_points}. Give the assignment's points, such as 10.")
    with opened(source, skip=out) as entries:
        intake = read_source(entries, lesson, source, lambda: (r.student for r in read_record(out).results))
        entries.clear()
        sheet = Worksheet(options.moodle_worksheet) if options.moodle_worksheet else None
        students = with_times([hand_in.student for hand_in in intake.hand_ins], sheet)
        roster_file = RosterFile(options.roster) if options.roster else None
        if not out.exists():  # A refusal then leaves no folder behind.
            _prepare(ClassRecord(), lesson, students, source, sheet, roster_file, options)
        with folder.held(out):
            earlier_run = folder.earlier_run(out, lesson.id)
            upgrade(out, students, options.canvas_points)
            earlier, students = _prepare(read_record(out), lesson, students, source, sheet, roster_file, options)
            hand_ins = [HandIn(student, own.files) for student, own in zip(students, intake.hand_ins, strict=True)]
            intake.hand_ins.clear()

            seed = class_seed(earlier_run.seed if earlier_run and options.seed is None else options.seed)
            examiner = place.start_examiner(lesson, seed, [course.folder, source, out], options.allow_uncontained)
            run = folder.Run(
                folder.FORMAT, lesson.id, seed, not examiner.gaps, examiner.gaps, place.container, place.user
            )
            folder.save_run(out, run)
            origin = Origin(place.source or one_line(str(source)), seed, digest(lesson_version(lesson)))
            results, batch = _grade_batch(lesson, examiner, origin, hand_ins, out)
            hand_ins.clear()

            output = Output(out, lesson, earlier, results, batch.code, origin, sheet)
            output.notes |= intake.notes
            if roster_file and not any(result.student.person for result in results):
                output.notes |= roster_file.note_on_no_match()
            output.write(run, origin, len(batch.unchanged))
    return all(result.status != GRADER_ERROR for result in results)


def _check_canvas(students: Sequence[Student], source: Path, options: Options) -> None:
    """Refuse, before anyone is graded, an import file that these students cannot be put in."""
    if (options.canvas_assignment or options.canvas_points) and not any(map(has_canvas_id, students)):
        raise LearnError(f"{source} is not a download from Canvas with user ids, which an import file needs.")


def _prepare(
    record: ClassRecord,
    lesson: Lesson,
    students: list[Student],
    source: Path,
    sheet: Worksheet | None,
    roster_file: RosterFile | None,
    options: Options,
) -> tuple[ClassRecord, list[Student]]:
    """The class so far and the new students, known by the roster. Whatever is to be refused is refused here.

    An option lasts until it is given again, so that a late batch gets the same deadline, column and scale.
    """
    people = tuple(roster_file.people) if roster_file else record.roster
    roster, listed = Roster(people), set(people)
    earlier = [r for r in record.results if r.student.layout != "roster" or r.student.person in listed]
    so_far = [result.student for result in earlier]
    emails = {student.key: student.email for student in so_far}  # A run without the worksheet still knows them.
    if sheet:
        emails |= participants_emails(sheet, list({one.key: one for one in [*so_far, *students]}.values()))

    def identified(student: Student) -> Student:
        student = replace(student, email=student.email or emails.get(student.key, ""))
        return student if student.layout == "roster" else replace(student, person=roster.person_of(student))

    record = replace(
        record,
        results=[replace(result, student=identified(result.student)) for result in earlier],
        manual=manual_parts(lesson),
        deadline=deadline_from(options.due, options.late_penalty, record.deadline),
        roster=people,
        canvas_assignment=options.canvas_assignment or record.canvas_assignment,
        canvas_points=options.canvas_points or record.canvas_points,
    )
    students = list(map(identified, students))
    everyone = list({one.key: one for one in [*(result.student for result in record.results), *students]}.values())
    _check_canvas(everyone, source, options)
    everyone += absent_students(everyone, people)
    read_adjustments(adjustments_path(options.out), everyone, record.manual, record.deadline)
    return record, students


def _grade_batch(
    lesson: Lesson, examiner: Examiner, origin: Origin, hand_ins: Sequence[HandIn], out: Path
) -> tuple[list[StudentResult], Batch]:
    """The results in the class's order."""
    with open_journal(out / folder.JOURNAL, basis_of(lesson, origin.seed, examiner.gaps)) as journal:
        batch = Batch(lesson, examiner, journal, origin)
        with closing(batch.grade_all(hand_ins)) as finishing:
            try:
                results = list(with_progress(finishing, len(hand_ins), "Grading"))
            except KeyboardInterrupt:
                summary.print_interrupted()
                raise
    return sorted(results, key=lambda result: result.student.order), batch
