"""One lesson in a workspace: its files, its progress and its history."""

from contextlib import suppress
from zlib import crc32

from checks.cells import is_notebook
from checks.observation import Files
from grader.course.found import Unusable
from grader.course.lesson_files import DataFile, checksum
from grader.course.reader import read_lesson
from grader.course.submission import Submission, from_path
from grader.storage import write_atomically
from grader.student.data_files import hand_out, is_copy, set_aside
from grader.student.history import History
from grader.student.workspace import Workspace, not_started

_UPDATED = "The starter {} has changed. You had not edited it, so you now have the new one."
_OUTDATED = "The starter {} has changed since you began. Your file is untouched; `learn reset` gives the new one."


class LessonFolder:
    def __init__(self, workspace: Workspace, lesson_id: str) -> None:
        self.workspace = workspace
        self.lesson = read_lesson(workspace.course.folder / lesson_id)
        self.starter = self.lesson.handout()
        self.path = workspace.folder(lesson_id)
        self.facts = f"lessons/{lesson_id}"
        self.history = History(workspace.state / self.facts / "history")

    def path_of(self, file: str) -> str:
        return self.workspace.shown(self.path / self.lesson.stored_name(file))

    def lay_out(self) -> list[str]:
        """Write the starter files that are missing, and return what the student should know of course updates."""
        handed_out = self._handed_out()
        notes = self.outdated()
        for name, content in self.starter.items():
            own = self.read([name]).get(name)
            if own is None and not (self.path / name).is_symlink():
                write_atomically(self.path / name, content)
            elif own is not None and own != content and handed_out.get(name) == crc32(own):
                self.replace({name: content}, "before-update")
                notes.append(_UPDATED.format(name))
            elif own != content and name in handed_out:
                continue
            handed_out[name] = crc32(content)
        notes += self._lay_out_data(handed_out)
        self.workspace.open(self.lesson.id)
        self.workspace.remember(f"{self.facts}/starter", handed_out)
        return notes

    def _lay_out_data(self, handed_out: dict[str, object]) -> list[str]:
        notes = []
        for name, data in self.lesson.data.items():
            path = self.path / name
            if path.is_symlink() or (path.exists() and is_copy(data, path) and name in handed_out):
                continue
            if not path.exists():
                hand_out(data, path)
            elif handed_out.get(name) == checksum(DataFile.at(path)):
                hand_out(data, path)
                notes.append(_UPDATED.format(name))
            elif name in handed_out:
                notes += [_OUTDATED.format(name)] if handed_out[name] != checksum(data) else []
                continue
            handed_out[name] = checksum(data)
        return notes

    def outdated(self) -> list[str]:
        """A note for each file that the student has edited and whose starter has changed since."""
        handed_out = self._handed_out()
        changed = [name for name, new in self.starter.items() if handed_out.get(name) not in (None, crc32(new))]
        return [
            _OUTDATED.format(name)
            for name, own in self.read(changed).items()
            if crc32(own) != handed_out[name] and own != self.starter[name]
        ]

    def _handed_out(self) -> dict[str, object]:
        digests = self.workspace.recall(f"{self.facts}/starter")
        return digests if isinstance(digests, dict) else {}

    def read(self, names: list[str]) -> Files:
        files = {}
        for name in names:
            with suppress(FileNotFoundError):
                files[name] = (self.path / name).read_bytes()
        return files

    def hand_in(self) -> Submission:
        """The work as it stands, which is also kept in the history. Raises Unusable."""
        try:
            submission = from_path(self.lesson, self.path, exact=True)
        except Unusable as problem:
            if problem.kind != "missing":
                raise
            advice = f"`learn run {self.lesson.id}` brings the starter back, and `learn history` has your versions."
            raise Unusable(problem.kind, f"{problem} {advice}") from problem
        try:
            code = submission.code()
            notebooks = [submission.origins[name] for name in submission.origins if is_notebook(code[name])]
            scripts = {name: content for name, content in code.items() if not is_notebook(content)}
            self.history.keep(scripts | self.read(notebooks), "checked")
        except OSError as error:
            self.workspace.warn(f"This version cannot be kept in {error.filename}: {error.strerror}.")
        return submission

    def replace(self, files: Files, reason: str) -> None:
        """Nothing is overwritten until it is safely in the history."""
        own = self.read(list(files))
        changing = {name: content for name, content in files.items() if own.get(name) != content}
        edited = set(map(self.lesson.stored_name, self.lesson.editable))
        if changing:
            self.history.keep({n: c for n, c in own.items() if n in changing or n in edited}, reason, durable=True)
        for name, content in changing.items():
            write_atomically((self.path / name).resolve(), content, durable=True)

    def reset(self) -> None:
        self.replace(self.starter, "before-reset")
        self.lay_out()
        for name, data in self.lesson.data.items():
            if (path := self.path / name).exists() and not is_copy(data, path):
                self.workspace.warn(f"Your {name} is too large for the history, and is now {set_aside(path).name}.")
                self.lay_out()
        self.step = 1
        self.workspace.remember(f"{self.facts}/done", False)
        for step in range(1, len(self.lesson.spec.steps) + 1):
            if self.hints_shown(step):
                self.workspace.remember(f"{self.facts}/hints-{step}", 0)

    @property
    def step(self) -> int:
        return min(self.workspace.count(f"{self.facts}/step"), len(self.lesson.spec.steps)) or 1

    @step.setter
    def step(self, number: int) -> None:
        self.workspace.remember(f"{self.facts}/step", number)

    def mark_done(self) -> None:
        self.workspace.remember(f"{self.facts}/done", True)

    def rungs(self, step: int) -> int:
        """The step's hints and, where there is a solution to show, two more: with blanks, and whole."""
        spec = self.lesson.spec.steps[step - 1]
        return len(spec.hints) + (2 if self.lesson.solution and spec.checks else 0)

    def hints_shown(self, step: int) -> int:
        return min(self.workspace.count(f"{self.facts}/hints-{step}"), self.rungs(step))

    def reveal_hint(self, step: int) -> int:
        """Show one more, if there is one, and return how many are now shown."""
        shown = min(self.hints_shown(step) + 1, self.rungs(step))
        self.workspace.remember(f"{self.facts}/hints-{step}", shown)
        return shown


def started_folder(workspace: Workspace, name: str | None) -> LessonFolder:
    work = LessonFolder(workspace, workspace.lesson_id(name))
    if not work.path.is_dir() and not work.history.folder.is_dir():
        raise not_started(work.lesson.id)
    return work
