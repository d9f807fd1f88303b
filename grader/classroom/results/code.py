"""code/: a folder for each student, with the files that were graded."""

import os
from collections.abc import Iterable
from pathlib import Path

from pathvalidate import is_valid_filepath

from checks.observation import Files
from grader.classroom.results.feedback import feedback_path
from grader.classroom.results.result import StudentResult


def write_code(folder: Path, graded: Iterable[tuple[StudentResult, Files]]) -> None:
    """Only what has changed is written. A kill may leave a folder half done, and the next run finishes it."""
    for result, files in graded:
        own = feedback_path(folder, result.code_folder)
        wanted = {feedback_path(own, name): text for name, text in files.items() if is_valid_filepath(name, "auto")}
        present = {Path(parent, name) for parent, _, names in os.walk(own) for name in names}
        for path in present - wanted.keys():
            if path.suffix == ".py":  # An earlier submission's. Anything else may be the instructor's.
                path.unlink()
        for path, content in wanted.items():
            if path not in present or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
