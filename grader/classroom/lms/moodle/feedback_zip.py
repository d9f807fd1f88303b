"""moodle-feedback.zip: the feedback files, under the names by which Moodle gives each to its student or team."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.results import folder
from grader.classroom.results.feedback import feedback_path
from grader.classroom.results.result import StudentResult
from grader.classroom.student import Student
from grader.storage import replacing

FEEDBACK_ZIP = "moodle-feedback.zip"


def write_feedback_zip(
    out: Path, results: Sequence[StudentResult], mistakable: set[str], notes: dict[str, list[str]]
) -> list[Path]:
    """Returns the zip, or nothing for a class that is not Moodle's. Whoever is left out is added to `notes`.

    Some versions take a team's number for a participant's, and would give a `mistakable` team's file to a stranger.
    """
    if not any(result.student.layout == "Moodle" for result in results):
        return []
    left_out, held_back = [], []
    with replacing(out / FEEDBACK_ZIP) as file, zipfile.ZipFile(file, "w") as archive:
        for result in results:
            student, path = result.student, feedback_path(out / folder.FEEDBACK, result.feedback_file)
            if student.key in mistakable:
                held_back.append(student.name)
            elif student.layout == "Moodle" and student.id and path.is_file():
                archive.writestr(_entry(student), path.read_bytes(), zipfile.ZIP_DEFLATED)
            elif student.layout != "roster":  # They handed nothing in.
                left_out.append(student.name)
    notes[f"No Moodle number or no feedback file, so not in {FEEDBACK_ZIP}"] = left_out
    notes[f"Not in {FEEDBACK_ZIP}, as Moodle could take the number for someone else's"] = held_back
    return [out / FEEDBACK_ZIP]


def _entry(student: Student) -> zipfile.ZipInfo:
    """Moodle takes the number from after the first underscore. Before 4.1 it needs the last underscore too."""
    name = re.sub(r"[_/\\]", " ", student.name)
    entry = zipfile.ZipInfo(f"{name}_{student.id}_assignsubmission_file_/feedback.txt")
    entry.external_attr = 0o644 << 16
    return entry
