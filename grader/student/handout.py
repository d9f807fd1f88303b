"""Handing a lesson's starter out, and bringing the student's copy up to date when the course changes."""

from contextlib import suppress
from typing import TYPE_CHECKING
from zlib import crc32

from grader.course.lesson_files import DataFile, checksum
from grader.storage import write_atomically
from grader.student.data_files import hand_out, is_copy

if TYPE_CHECKING:
    from grader.student.lesson_folder import LessonFolder

_MERGED = (".py", ".ipynb")
_UPDATED = "The starter {} has changed. You had not edited it, so you now have the new one."
_OUTDATED = "The starter {} has changed since you began. Your file is untouched; `learn reset` gives the new one."
_UNREADABLE = "The starter {} has changed. What is new will be added to your file once it can be read."


class Handout:
    def __init__(self, work: "LessonFolder") -> None:
        self.work = work
        self.fact = f"{work.facts}/starter"
        self.copies = work.workspace.state / self.fact  # the starters as handed out, to tell what an update changed
        recalled = work.workspace.recall(self.fact)
        self.checksums: dict[str, object] = recalled if isinstance(recalled, dict) else {}

    def is_old(self) -> bool:
        return any(self.checksums.get(name) not in (None, crc32(new)) for name, new in self.work.starter.items())

    def update(self, *, replace_missing: bool) -> list[str]:
        """Returns what the student should know."""
        if not self.checksums and not replace_missing:
            return []  # These files were made by hand.
        self.work.doubt_tick()
        notes = []
        for name, content in self.work.starter.items():
            if replace_missing or self.checksums.get(name) != crc32(content):
                notes.append(self._update_file(name, content))
        for name, data in self.work.lesson.data.items():
            if replace_missing or name not in self.checksums:
                notes.append(self._update_data(name, data))
        self.work.workspace.remember(self.fact, self.checksums)
        return list(filter(None, notes))

    def _update_file(self, name: str, new: bytes) -> str:
        path, own = self.work.path / name, self.work.read([name]).get(name)
        given = self.checksums.get(name)
        has_changed = given not in (None, crc32(new))
        note = ""
        if own is None and not path.is_symlink():
            write_atomically(path, new)
        elif own is not None and own != new and has_changed:
            if crc32(own) == given:
                self.work.replace({name: new}, "before-update")
                note = _UPDATED.format(name)
            else:
                is_merged, note = self._merge(name, own, new)
                if not is_merged:
                    return note
        self.checksums[name] = crc32(new)
        if name.endswith(_MERGED) and (given != crc32(new) or not (self.copies / name).exists()):
            with suppress(OSError):
                write_atomically(self.copies / name, new)
        return note

    def _merge(self, name: str, own: bytes, new: bytes) -> tuple[bool, str]:
        from grader.student.merge import merge as merge_script
        from grader.student.merge_notebook import merge_notebook

        if not name.endswith(_MERGED):
            return False, _OUTDATED.format(name)
        merge = merge_script if name.endswith(".py") else merge_notebook
        old = self._old_starter(name)
        merged = merge(own, new, old)
        if merged is None:
            return False, _UNREADABLE.format(name)
        if not merged.added and not merged.renewed:
            return False, _OUTDATED.format(name)
        self.work.replace({name: merged.content}, "before-update")
        changes = {"Added to your file": merged.added, "Updated, as you had not edited it": merged.renewed}
        done = (f"{what}: {', '.join(f'`{name}`' for name in names)}." for what, names in changes.items() if names)
        kept = "Your own code is as it was, and `learn history` has the file from before."
        alone = merge(old, new, old) if old else None
        if name.endswith(".ipynb"):
            kept += " If it is open in Jupyter, copy any unsaved edits, and reload it."
        elif alone is None or alone.content.split() != new.split():
            kept += " The rest of the new starter comes only with `learn reset`."
        return True, f"The starter {name} has changed. {' '.join(done)} {kept}"

    def _old_starter(self, name: str) -> bytes | None:
        """Without a copy, the history may have it: the live runner checks a lesson as soon as it opens."""
        for folder in self.copies, *(version.folder for version in self.work.history.versions()):
            with suppress(OSError):
                if crc32(content := (folder / name).read_bytes()) == self.checksums[name]:
                    return content
        return None

    def _update_data(self, name: str, data: DataFile) -> str:
        path, note = self.work.path / name, ""
        if path.is_symlink() or (path.exists() and is_copy(data, path) and name in self.checksums):
            return ""
        if not path.exists():
            hand_out(data, path)
        elif self.checksums.get(name) == checksum(DataFile.at(path)):
            hand_out(data, path)
            note = _UPDATED.format(name)
        elif name in self.checksums:
            return _OUTDATED.format(name) if self.checksums[name] != checksum(data) else ""
        self.checksums[name] = checksum(data)
        return note
