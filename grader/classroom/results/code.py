"""code/: a folder for each student, with the files that were graded."""

import os
from contextlib import suppress
from pathlib import Path

from pathvalidate import is_valid_filepath

from checks.observation import Files
from grader.classroom.results import folder
from grader.classroom.results.feedback import feedback_path, short_hash
from grader.classroom.results.result import StudentResult


def hashes_of(files: Files) -> dict[str, str]:
    return {name: short_hash(content) for name, content in files.items()}


def write_code(out: Path, result: StudentResult, files: Files, before: dict[str, str]) -> list[str]:
    """`before` has the hashes of what the student's folder was last given. Returns what is set aside as a person's.

    Only what has changed is written. A kill may leave a folder half done, and the next run finishes it.
    """
    own = feedback_path(out / folder.CODE, result.code_folder)
    wanted = {feedback_path(own, name): text for name, text in files.items() if is_valid_filepath(name, "auto")}
    ours = {feedback_path(own, name): known for name, known in before.items()}
    set_aside = []
    for path in [Path(parent, name) for parent, _, names in os.walk(own) for name in names]:
        # Only what the report would take for the student's has to go.
        if not (path in wanted or path in ours or path.suffix == ".py") or not path.is_file():
            continue
        content = path.read_bytes()
        if content == wanted.get(path):
            del wanted[path]
        elif (found := short_hash(content)) == ours.get(path):
            path.unlink()
        else:
            aside = folder.EDITED_CODE / path.relative_to(out / folder.CODE).with_stem(f"{path.stem}-{found}")
            (out / aside).parent.mkdir(parents=True, exist_ok=True)
            path.replace(out / aside)
            set_aside.append(aside.as_posix())
    for path, content in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return set_aside


def remove_code(out: Path, result: StudentResult) -> list[str]:
    """Returns what is set aside as a person's. Their other files stay, and so does a folder that holds any."""
    set_aside = write_code(out, result, {}, result.code)
    for parent, _, _ in os.walk(feedback_path(out / folder.CODE, result.code_folder), topdown=False):
        with suppress(OSError):
            os.rmdir(parent)
    return set_aside
