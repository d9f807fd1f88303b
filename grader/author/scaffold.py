"""`learn new`."""

from pathlib import Path

from grader.author.importing.sources import draft_from
from grader.author.schema import schema_text
from grader.errors import LearnError
from grader.storage import write_atomically
from grader.terminal.commands import quoted
from grader.terminal.console import say

_TEMPLATE = Path(__file__).parent / "template"


def new(folder: Path, source: Path | None = None) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise LearnError(f"{folder} already has files in it. Name a new folder, such as course/lesson-01.")
    draft = draft_from(source) if source else None
    names = "lesson.yaml", "starter/stats.py", "solution/stats.py"
    files = draft.files() if draft else {name: (_TEMPLATE / name).read_bytes() for name in names}
    for name, content in files.items():
        write_atomically(folder / name, content)
    write_atomically(folder / "lesson.schema.json", schema_text().encode())
    folder = folder.resolve() if folder.name in ("", "..") else folder
    course, lesson = quoted(folder.parent), quoted(folder.name)
    say(
        f"Wrote {folder / 'lesson.yaml'}, with starter/ and solution/ beside it.",
        f"Prove it sound:     `learn --course {course} verify {lesson}`",
        f"Try it as a student: `learn --course {course} run {lesson}`",
    )
    if draft:
        say("", f"Students receive: {', '.join(draft.starter)}.")
    if draft and draft.left_out:
        say("", "Not carried over:", *(f"- {note}" for note in dict.fromkeys(draft.left_out)))
