"""Writing a batch's results into the folder, beside the earlier students and whatever a person has typed there."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.lms.canvas.gradebook import canvas_table, has_canvas_id
from grader.classroom.lms.moodle.grades import fill
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.results import folder, summary
from grader.classroom.results.edits import EditedFile
from grader.classroom.results.feedback import feedback_path, write_feedback
from grader.classroom.results.grades import grades_table, with_typed_score
from grader.classroom.results.mistakes import common_mistakes
from grader.classroom.results.page import report_page
from grader.classroom.results.record import ClassRecord, is_outdated, join, save_record
from grader.classroom.results.result import Origin, StudentResult, max_score
from grader.classroom.results.table import Table, last_written
from grader.course.model import Lesson
from grader.storage import write_atomically


class Output:
    """Construction reads every file that a person may have edited, so a refusal comes before anything is written."""

    def __init__(
        self, out: Path, lesson: Lesson, earlier: ClassRecord, batch: Sequence[StudentResult], sheet: Worksheet | None
    ) -> None:
        self.out, self.lesson = out, lesson
        results, self.notes = join(earlier.results, batch)
        earlier.results.clear()  # Those that were replaced would double a large class's memory.
        grades = EditedFile(out / folder.GRADES, grades_table(results, lesson.step_of))
        self.files = [grades]
        self.record = replace(earlier, results=self._without_removed(results, batch, grades))
        self.typed = grades.typed
        self.results = [with_typed_score(r, self.typed.get(r.student.key, {})) for r in self.record.results]
        self.notes["Typed scores below 0 or above the maximum"] = [
            f"{r.student.name} {r.score}" for r in self.results if r.score and not 0 <= r.score <= r.max_score
        ]
        self._add_canvas()
        if sheet:
            filled = fill(sheet, self.results, last_written(out / folder.MOODLE), earlier.moodle_grades)
            self._add(folder.MOODLE, filled.table)
            self.record = replace(self.record, moodle_grades=filled.given)
            self.notes |= filled.notes

    def write(self, run: folder.Run, origin: Origin, unchanged: int) -> None:
        out = self.out
        save_record(out, self.record)
        for file in self.files:
            self.notes[f"Kept what was typed into {file.path.name}"] = file.write()
        written = [file.path for file in self.files]
        self.files.clear()  # A large class's tables and its report need not be in memory together.
        self.notes["Edited feedback that is out of date, kept as"] = write_feedback(
            out / folder.FEEDBACK, self.lesson, self.results
        )
        self.notes["Left from an earlier run, and not updated"] = [
            name for name in (folder.CANVAS, folder.MOODLE) if out / name not in written and (out / name).exists()
        ]
        remarks = {key: ["set by hand"] for key, cells in self.typed.items() if "score" in cells}
        most = max_score(self.lesson)
        for result in self.results:
            if is_outdated(result, origin, most):
                remarks.setdefault(result.student.key, []).append("outdated")
                heading = f"Graded before the lesson or the seed changed, so grade {result.origin.source} again"
                self.notes.setdefault(heading, []).append(result.student.name)
        mistakes = common_mistakes(self.results)
        write_atomically(
            out / folder.REPORT,
            report_page(self.lesson, run, self.results, mistakes, self.record.manual, out / folder.CODE),
        )
        summary.print_class(run, self.results, mistakes, unchanged)
        summary.print_notes(self.notes, [*written, out / folder.REPORT, out / folder.FEEDBACK])

    def _without_removed(
        self, results: list[StudentResult], batch: Sequence[StudentResult], grades: EditedFile
    ) -> list[StudentResult]:
        """A student leaves once their row and their feedback are both deleted. A row alone is easily lost."""
        staying = grades.present.union(result.student.key for result in batch)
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
        return [result for result in results if result.student.key in grades.fresh.rows]

    def _add_canvas(self) -> None:
        students = [result.student for result in self.results]
        if any(map(has_canvas_id, students)):
            assignment = self.record.canvas_assignment or self.lesson.spec.title
            self._add(folder.CANVAS, canvas_table(self.results, assignment, self.record.canvas_points))
        if any(student.layout == "Canvas" for student in students):
            self.notes["No Canvas id, so not for import"] = [s.name for s in students if not has_canvas_id(s)]

    def _add(self, name: str, table: Table) -> None:
        self.files.append(EditedFile(self.out / name, table))
