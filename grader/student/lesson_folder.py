"""One lesson in a workspace: its files, its progress and its history."""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from checks.cells import is_notebook
from checks.observation import Files
from grader.course.found import Found, Unusable, files_in
from grader.course.reader import read_lesson
from grader.course.submission import Submission, assemble
from grader.errors import LearnError
from grader.storage import write_atomically
from grader.student.borrowed import refresh_borrowed
from grader.student.data_files import is_copy, set_aside
from grader.student.handout import Handout
from grader.student.history import History, Version
from grader.student.moved import new_place
from grader.student.tick import any_passes, fingerprint
from grader.student.workspace import Workspace, not_started
from grader.terminal.commands import spelling

_UNMARKED_TRIED = 5


class LessonFolder:
    def __init__(self, workspace: Workspace, lesson_id: str) -> None:
        self.workspace = workspace
        self.lesson = read_lesson(workspace.course.folder / lesson_id)
        self.starter = self.lesson.handout()
        self.path = workspace.folder(lesson_id)
        self.facts = f"lessons/{lesson_id}"
        self.history = History(workspace.state / self.facts / "history")
        self.handed_in: Version | None = None

    def path_of(self, file: str) -> str:
        return self.workspace.shown(self.path / self.lesson.stored_name(file))

    def lay_out(self) -> list[str]:
        """Write the starter files that are missing, and take up a course update. Returns notes for the student."""
        if moved := self.explain_move():
            raise LearnError(moved)
        handout = Handout(self)
        notes = self.workspace.begin() + self._lost_files()
        if not handout.checksums and spelling("python") != "python" and b"`python " in b"".join(self.starter.values()):
            notes.append(
                f"Where the lesson's files say python, type `{spelling('python')}`, which has their libraries."
            )
        notes += handout.update(replace_missing=True)
        self.workspace.open(self.lesson.id)
        self.refresh_borrowed()
        return notes + self.review_tick()

    def refresh_borrowed(self) -> tuple[str, ...]:
        """Returns what the student should know of the earlier files that this lesson uses."""

        def passes(lesson_id: str) -> bool:
            earlier = LessonFolder(self.workspace, lesson_id)
            earlier.refresh_borrowed()
            return bool(any_passes(earlier.lesson, earlier.path, ()))

        try:
            return tuple(refresh_borrowed(self.workspace, self.lesson, passes)) if self.path.is_dir() else ()
        except OSError as error:
            return (f"The copy of an earlier file cannot be brought up to date: {error.filename}: {error.strerror}.",)

    def take_update(self) -> list[str]:
        """As `lay_out`, but what the student has removed stays away, and the tick is left alone."""
        try:
            return Handout(self).update(replace_missing=False) if self.path.is_dir() else []
        except OSError as error:
            return [f"The course's update cannot be written to {error.filename}: {error.strerror}."]

    def edited_names(self) -> list[str]:
        return list(map(self.lesson.stored_name, self.lesson.editable))

    def _lost_files(self) -> list[str]:
        missing = [name for name in self.edited_names() if not (self.path / name).exists()]
        versions = self.history.versions() if missing else []
        for number, version in reversed(list(enumerate(versions, 1))):
            files = version.files()
            if lost := [name for name in missing if files.get(name, self.starter[name]) != self.starter[name]]:
                restore = f"`learn history {self.lesson.id} --restore {number}`"
                return [f"Your {' and '.join(lost)} had gone, so this is the starter. {restore} brings yours back."]
        return []

    def explain_move(self) -> str | None:
        """Where the work is, if its folder has been moved. While the folder is in place, this costs one look at it."""
        if self.path.is_dir():
            return None
        if self.workspace.has_gone():
            return f"Your workspace is no longer at {self.workspace.root}. Type `learn run` in its new place."
        if not (self.workspace.state / self.facts / "starter.json").exists():
            return None
        kept = (version.files() for version in self.history.versions()[-1:])
        latest = next(kept, None) or {name: self.starter[name] for name in self.edited_names()}
        if place := new_place(self.path, latest, self.workspace.course.ids):
            lesson, where = self.lesson.id, place.relative_to(self.workspace.root)
            return (
                f"The folder {lesson} is gone, and your work seems to be in {where}. Move that back to {self.path} "
                f"to go on, or start afresh with `learn reset {lesson}`."
            )
        return None

    def read(self, names: list[str]) -> Files:
        files = {}
        for name in names:
            with suppress(FileNotFoundError):
                files[name] = (self.path / name).read_bytes()
        return files

    def hand_in(self) -> Submission:
        """The work as it stands, which is also kept in the history. Raises Unusable."""
        self.handed_in = None
        if moved := self.explain_move():
            raise Unusable("missing", moved)
        remarks = self.refresh_borrowed()
        # Each is read once, so that what is kept is what is checked, even if it is saved in between.
        found = {file.path: Found(file.path, file.size, cache(file.read)) for file in files_in(self.path)}
        try:
            submission = assemble(self.lesson, found.values(), exact=True)
        except Unusable as problem:
            if problem.kind != "missing":
                raise
            advice = f"`learn run {self.lesson.id}` brings the starter back, and `learn history` has your versions."
            raise Unusable(problem.kind, f"{problem} {advice}") from problem
        try:
            code = submission.code()
            origins = [submission.origins[name] for name in submission.origins if is_notebook(code[name])]
            own = (name for name in code if name not in self.lesson.borrowed)
            scripts = {name: code[name] for name in own if not is_notebook(code[name])}
            notebooks = {name: found[name].read() for name in origins if name in found}
            self.handed_in = self.history.keep(scripts | notebooks, "checked")
        except OSError as error:
            self.workspace.warn(f"This version cannot be kept in {error.filename}: {error.strerror}.")
        return replace(submission, remarks=remarks)

    def replace(self, files: Files, reason: str) -> None:
        """Nothing is overwritten until it is safely in the history."""
        own = self.read(list(files))
        changing = {name: content for name, content in files.items() if own.get(name) != content}
        edited = self.edited_names()
        if changing:
            self.history.keep({n: c for n, c in own.items() if n in changing or n in edited}, reason, durable=True)
        for name, content in changing.items():
            write_atomically((self.path / name).resolve(), content, durable=True)

    def reset(self) -> None:
        if self.workspace.has_gone():
            raise LearnError(self.explain_move())
        self.replace(self.starter, "before-reset")
        self.workspace.remember(f"{self.facts}/done", False)
        self.lay_out()
        for name, data in self.lesson.data.items():
            if (path := self.path / name).exists() and not is_copy(data, path):
                self.workspace.warn(f"Your {name} is too large for the history, and is now {set_aside(path).name}.")
                self.lay_out()
        self.step = 1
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
        """What `hand_in` last returned has passed, whatever has been saved since."""
        self.workspace.remember(f"{self.facts}/done", True)
        self.workspace.remember(f"{self.facts}/passed-against", fingerprint(self.lesson))
        if self.handed_in:
            with suppress(OSError):
                self.handed_in.mark_passed()

    def doubt_tick(self) -> None:
        """For a pass with no record of the lesson, a changed starter is the only sign of an update."""
        fact = f"{self.facts}/passed-against"
        if self.workspace.is_done(self.lesson.id) and self.workspace.recall(fact) is None and Handout(self).is_old():
            self.workspace.remember(fact, 0)

    def review_tick(self) -> list[str]:
        """After a course update, grade the version that passed once more. An experiment since then costs nothing."""
        if not self.workspace.is_done(self.lesson.id):
            return []
        self.doubt_tick()
        fact, now = f"{self.facts}/passed-against", fingerprint(self.lesson)
        still_passes: bool | None = True
        if self.workspace.recall(fact) not in (None, now):
            versions = self.history.versions()
            passed = [version for version in versions if version.passed][-1:] or versions[-_UNMARKED_TRIED:]
            still_passes = any_passes(self.lesson, self.path, (version.folder for version in passed))
        if still_passes:
            self.workspace.remember(fact, now)
        elif still_passes is not None:
            self.workspace.remember(f"{self.facts}/done", False)
            return [f"{self.lesson.id} has changed since you passed it, and needs more work to get its tick back."]
        return []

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
    if not work.path.is_dir() and not work.history.folder.is_dir() and not work.explain_move():
        raise not_started(work.lesson.id)
    return work
