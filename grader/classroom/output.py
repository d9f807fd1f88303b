"""Writing a batch's results into the folder, beside the earlier students and whatever a person has typed there."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from checks.observation import Files
from grader.classroom.lms.canvas.gradebook import canvas_table, has_canvas_id
from grader.classroom.lms.moodle.feedback_zip import write_feedback_zip
from grader.classroom.lms.moodle.grades import fill
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.results import folder, summary
from grader.classroom.results.adjustments import adjustments_path, blank_sheet
from grader.classroom.results.code import hashes_of, remove_code, write_code
from grader.classroom.results.edited_file import EditedFile
from grader.classroom.results.feedback import feedback_path, with_file_names, write_feedback
from grader.classroom.results.grades import grades_table, with_typed_score
from grader.classroom.results.mistakes import common_mistakes
from grader.classroom.results.page import report_page
from grader.classroom.results.record import KEPT, ClassRecord, is_outdated, join, save_record
from grader.classroom.results.result import Origin, StudentResult, max_score, missing, unscored
from grader.classroom.results.settled import NO_TIME, NOT_ON_THE_ROSTER, ONLY_A_FLAG, TWICE, settle
from grader.classroom.results.table import Table
from grader.classroom.roster import absent_students, perhaps_present
from grader.classroom.student import Person
from grader.course.model import Lesson
from grader.grading import nothing_to_grade
from grader.storage import write_atomically

_ABSENT = "Nothing was handed in."
_PERHAPS_ABSENT = "No work has this name, but theirs may be under a team's name, or one that is not on the roster."
_HEADINGS = {
    NO_TIME: "The source has no time for these, so --due does not apply",
    ONLY_A_FLAG: "Marked late, but with no time, so not penalised. Decide in adjustments.csv",
    NOT_ON_THE_ROSTER: "Not on the roster, or not told from a namesake there",
    TWICE: "Two submissions are the same person's",
}


class Output:
    """Construction reads every file that a person may have edited, so a refusal comes before anything is written."""

    def __init__(
        self,
        out: Path,
        lesson: Lesson,
        earlier: ClassRecord,
        batch: Sequence[StudentResult],
        code: dict[str, Files],
        origin: Origin,
        sheet: Worksheet | None,
    ) -> None:
        """`code` is what was graded, by the key that its student has in the batch."""
        self.out, self.lesson, self.code = out, lesson, code
        self.code_before = {result.code_folder: result.code for result in earlier.results}
        batch = [replace(result, code=hashes_of(code.get(result.student.key, {}))) for result in batch]
        results, self.notes, self.graded = join(earlier.results, batch)
        self.in_batch = {*self.graded, *(result.student.key for result in batch)}
        earlier.results.clear()  # Those that were replaced would double a large class's memory.
        results = self._with_the_absent(results, earlier.roster, origin)
        settled = settle(out, replace(earlier, results=results))
        grades = EditedFile(out / folder.GRADES, grades_table(settled, lesson.step_of))
        self.files = [grades]
        self.record = replace(earlier, results=self._without_removed(results, grades))
        self.typed = grades.typed
        staying = (result for result in settled if result.student.key in grades.fresh.rows)
        self.results = [with_typed_score(r, self.typed.get(r.student.key, {})) for r in staying]
        self._note_what_needs_a_person()
        self.notes["Scores below 0 or above the maximum"] = [
            f"{r.student.name} {r.score}" for r in self.results if r.score and not 0 <= r.score <= r.max_score
        ]
        self._add_canvas()
        self._add_moodle(sheet)
        if any(file is not grades for file in self.files):
            self.notes["Absent, so not for import until adjustments.csv gives a score, which may be 0"] = [
                result.student.name for result in self.results if result.is_absent and result.score is not None
            ]

    def write(self, run: folder.Run, origin: Origin, unchanged: int) -> None:
        out = self.out
        self._write_code()
        if self.record.manual and not os.path.lexists(adjustments_path(out)):
            write_atomically(out / folder.ADJUSTMENTS, blank_sheet(self.record.manual))
        save_record(out, self.record)
        for file in self.files:
            self.notes[f"Kept what was typed into {file.path.name}"] = file.write()
        written = [file.path for file in self.files]
        self.files.clear()  # A large class's tables and its report need not be in memory together.
        self.notes["Edited feedback that is out of date, kept as"] = write_feedback(
            out / folder.FEEDBACK, self.lesson, self.results
        )
        written += write_feedback_zip(out, self.results, self.mistakable, self.notes)
        self.notes["Left from an earlier run, and not updated"] = [
            name for name in (folder.CANVAS, folder.MOODLE) if out / name not in written and (out / name).exists()
        ]
        self._mark_the_outdated(origin)
        mistakes = common_mistakes(self.results)
        write_atomically(
            out / folder.REPORT,
            report_page(self.lesson, run, self.results, mistakes, self.record.manual, out / folder.CODE),
        )
        summary.print_class(run, self.results, mistakes, unchanged)
        summary.print_notes(self.notes, [*written, out / folder.REPORT, out / folder.FEEDBACK])

    def _write_code(self) -> None:
        set_aside = self.notes[f"Files in {folder.CODE}/ that may have been edited, kept as"] = []
        for result in self.results:
            if result.student.key in self.graded:
                files = self.code.pop(self.graded[result.student.key], {})
                set_aside += write_code(self.out, result, files, self.code_before.get(result.code_folder, {}))
        for result in self.removed:
            set_aside += remove_code(self.out, result)

    def _with_the_absent(
        self, results: list[StudentResult], roster: Sequence[Person], origin: Origin
    ) -> list[StudentResult]:
        """Everyone on the roster has a row. Those who handed in nothing are made anew, as the lesson is now."""
        if not roster:
            return results
        files = {result.student.key: result.feedback_file for result in results}
        present = [result for result in results if result.student.layout != "roster"]
        report = nothing_to_grade(self.lesson, _ABSENT)
        students = [result.student for result in present]
        absent = absent_students(students, roster)
        unsure = set(perhaps_present(absent, students))
        self.notes["On the roster, and handed in nothing"] = [one.name for one in absent if one not in unsure]
        for student in absent:
            if student not in unsure:
                result = missing(self.lesson, student, origin, report, _ABSENT)
            else:
                result = unscored(self.lesson, student, origin, "ambiguous", _PERHAPS_ABSENT)
            present.append(replace(result, feedback_file=files.get(student.key, "")))
        return with_file_names(sorted(present, key=lambda result: result.student.order))

    def _note_what_needs_a_person(self) -> None:
        for result in self.results:
            for reason in (*result.needs, *{NO_TIME}.intersection(result.remarks)):
                self.notes.setdefault(_HEADINGS.get(reason, reason[:1].upper() + reason[1:]), []).append(
                    result.student.shown_name
                )
        if self.record.deadline is None:
            extended = [result.student.shown_name for result in self.results if "extension" in result.remarks]
            self.notes["An extension has no effect without --due"] = extended

    def _mark_the_outdated(self, origin: Origin) -> None:
        most = max_score(self.lesson)
        for position, stored in enumerate(self.record.results):
            if is_outdated(stored, origin, most):
                result = self.results[position]
                heading = f"Graded before the lesson or the seed changed, so grade {result.origin.source} again"
                remarks, needs = (*result.remarks, "outdated"), (*result.needs, heading)
                self.results[position] = replace(result, remarks=remarks, needs=needs)
                self.notes.setdefault(heading, []).append(result.student.name)

    def _without_removed(self, results: list[StudentResult], grades: EditedFile) -> list[StudentResult]:
        """A student leaves once their row and their feedback are both deleted. A row alone is easily lost."""
        staying = grades.present | self.in_batch
        feedback = self.out / folder.FEEDBACK
        removed = [
            result
            for result in results
            if result.student.key not in staying and result.student.key in grades.before.rows and grades.present
            if feedback.is_dir() and not feedback_path(feedback, result.feedback_file).exists()
        ]
        self.notes["Removed, since their row and their feedback were deleted"] = [r.student.name for r in removed]
        for result in removed:
            del grades.fresh.rows[result.student.key]
            with suppress(ValueError):
                self.notes[KEPT].remove(result.student.name)
        self.removed = removed
        return [result for result in results if result.student.key in grades.fresh.rows]

    def _add_canvas(self) -> None:
        students = [result.student for result in self.results]
        if any(map(has_canvas_id, students)):
            assignment = self.record.canvas_assignment or self.lesson.spec.title
            self._add(folder.CANVAS, canvas_table(self.results, assignment, self.record.canvas_points))
        if any(student.layout == "Canvas" for student in students):
            self.notes["No Canvas id, so not for import"] = [s.name for s in students if not has_canvas_id(s)]

    def _add_moodle(self, sheet: Worksheet | None) -> None:
        path, self.mistakable = self.out / folder.MOODLE, set[str]()
        if filled := fill(path, sheet, self.results, self.record.moodle_grades):
            self._add(folder.MOODLE, filled.table)
            self.record = replace(self.record, moodle_grades=filled.given)
            self.notes |= filled.notes
            self.mistakable = filled.mistakable

    def _add(self, name: str, table: Table) -> None:
        self.files.append(EditedFile(self.out / name, table))
