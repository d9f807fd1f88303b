"""A lesson on its way in, and its lesson.yaml."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from checks.base import is_outside
from checks.observation import Files
from grader import limits
from grader.author.lesson_yaml import as_yaml
from grader.errors import LearnError

Keys = dict[str, Any]  # a check, as lesson.yaml has it


@dataclass
class DraftStep:
    title: str = ""
    text: str = ""
    hints: list[str] = field(default_factory=list)
    checks: list[Keys] = field(default_factory=list)

    def add_text(self, text: str) -> None:
        self.text = f"{self.text}\n\n{text.strip()}".strip()


@dataclass
class Draft:
    title: str
    timeout: int | None = None
    requires: list[str] = field(default_factory=list)
    steps: list[DraftStep] = field(default_factory=list)
    starter: Files = field(default_factory=dict)
    solution: Files = field(default_factory=dict)
    private: Files = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # what could not be carried over, a sentence each

    def automatic_checks(self) -> list[Keys]:
        return [check for step in self.steps for check in step.checks if "manual" not in check]

    def files(self) -> Files:
        steps = [_filled(vars(step)) for step in self.steps if step.text or step.checks]
        spec = _filled({"title": self.title, "timeout": self.timeout, "requires": self.requires, "steps": steps})
        return (
            {f"starter/{name}": content for name, content in self.starter.items()}
            | {f"solution/{name}": content for name, content in self.solution.items()}
            | {f"private/{name}": content for name, content in self.private.items()}
            | {"lesson.yaml": f"# yaml-language-server: $schema=lesson.schema.json\n{as_yaml(spec)}".encode()}
        )


def _filled(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}


def is_inside(folder: Path, name: str) -> bool:
    """An assignment may be a stranger's, and what it names would be handed to students."""
    return not is_outside(name) and (folder / name).resolve().is_relative_to(folder.resolve())


def read_file(folder: Path, name: str) -> bytes:
    if not is_inside(folder, name):
        raise LearnError(f"{name} is outside {folder}. Copy the file into that folder, and name it there.")
    if (folder / name).stat().st_size > limits.DATA_FILE_SIZE:
        raise LearnError(f"{folder / name} is over 1 GB, the most that a lesson takes.")
    return (folder / name).read_bytes()


def read_text(folder: Path, name: str) -> str:
    try:
        return read_file(folder, name).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise LearnError(f"{folder / name} is not UTF-8 text. Save it as UTF-8.") from error
