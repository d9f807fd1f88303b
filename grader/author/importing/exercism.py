"""An Exercism exercise. A concept exercise's tasks become steps, each with its own hints and tests."""

import ast
import re
from pathlib import Path

import msgspec
from msgspec import Struct

from checks.source import Function, tree_of
from grader.author.importing.draft import Draft, DraftStep, read_file, read_text
from grader.errors import LearnError

CONFIG = ".meta/config.json"
_TIMEOUT = 20  # what Exercism's own runner allows
_TASK_HEADING = re.compile(r"(?m)^## (\d+)\. +(.+)\n")
_LINK = re.compile(r"(?m)^\[([^\]\n]+)\]: +\S.*\n?")
_ASIDE = re.compile(r"(?ms)^(~{3,}|`{3,}) ?exercism/(\w+) *\n(.*?)^\1[~`]* *$")


class _Files(Struct):
    solution: list[str] = []
    test: list[str] = []
    example: list[str] = []
    exemplar: list[str] = []
    editor: list[str] = []


class _Config(Struct):
    files: _Files
    authors: list[str] = []
    blurb: str = ""


def read(folder: Path) -> Draft:
    try:
        config = msgspec.json.decode(read_text(folder, CONFIG), type=_Config)
    except msgspec.DecodeError as error:
        raise LearnError(f"{folder / CONFIG} is not an Exercism exercise's configuration: {error}.") from error
    files, answers = config.files, config.files.exemplar or config.files.example
    if not files.solution or not all(name.endswith(".py") for name in files.solution):
        raise LearnError(f"{folder / CONFIG} lists no Python file under `solution`. Only Python exercises can come in.")
    if len(answers) != len(files.solution):
        raise LearnError(f"{folder / CONFIG} needs one `example` or `exemplar` file for each under `solution`.")
    draft = Draft(folder.resolve().name.replace("-", " ").capitalize(), timeout=_TIMEOUT)
    # Tests import helpers that the configuration does not always list.
    names = [*files.solution, *files.test, *files.editor, *sorted(path.name for path in folder.glob("*.py"))]
    draft.starter = {name: read_file(folder, name) for name in names if name not in answers}
    draft.solution = {name: read_file(folder, answer) for name, answer in zip(files.solution, answers, strict=True)}
    suites = [name for name in files.test if _tests_in(draft.starter[name])]
    if not suites:
        raise LearnError(f"{folder / CONFIG} lists no file with tests under `test`.")
    _add_steps(draft, folder, suites, config.blurb)
    for name in ".approaches", ".articles":
        if (folder / name).is_dir():
            draft.left_out.append(f"{name}/, which discusses finished answers.")
    if config.authors:
        draft.left_out.append(f"The credit to {', '.join(config.authors)}. Keep the exercise's licence with it.")
    return draft


def _add_steps(draft: Draft, folder: Path, suites: list[str], blurb: str) -> None:
    introduction = _document(folder, "introduction.md", "introduction.append.md")
    instructions = _document(folder, "instructions.md", "instructions.append.md") or blurb
    hints = _document(folder, "hints.md")
    if introduction:
        draft.steps.append(DraftStep("Introduction", introduction))
    opening, tasks = _sections(instructions)
    marks = {_task_of(test) for name in suites for test in _tests_in(draft.starter[name])}
    if not marks <= tasks.keys():
        if marks != {0}:
            draft.left_out.append("The task marks, which do not match the numbered headings. All tests are one step.")
        checks = [{"tests": name} for name in suites]
        draft.steps.append(DraftStep("Instructions", instructions, _hints(hints, hints), checks))
        return
    general, task_hints = _sections(hints)
    draft.steps.append(DraftStep("Instructions", _with_links(opening, instructions)))
    sources = {name: draft.starter.pop(name) for name in suites}
    for number, (title, text) in tasks.items():
        own_hints = _hints(task_hints.get(number, ("", ""))[1], hints) + _hints(general, hints)
        step = DraftStep(title, _with_links(text, instructions), own_hints)
        for name, source in sources.items():
            if number in map(_task_of, _tests_in(source)):
                part = f"{name.removesuffix('.py').removesuffix('_test')}_task{number}_test.py"
                draft.starter[part] = _only_task(source, number)
                step.checks.append({"tests": part})
        draft.steps.append(step)


def _document(folder: Path, *names: str) -> str:
    texts = (read_text(folder, f".docs/{name}") for name in names if (folder / ".docs" / name).is_file())
    text = "\n\n".join(re.sub(r"\A\s*# .*", "", text).strip() for text in texts)
    text = _ASIDE.sub(lambda aside: f"**{aside[2].capitalize()}:**\n\n{aside[3]}", text)
    return re.sub(r"(?m)^<br ?/?>$|[ \t]+$", "", text).strip()


def _sections(text: str) -> tuple[str, dict[int, tuple[str, str]]]:
    """What comes before the numbered headings, and each one's title and text."""
    opening, *parts = _TASK_HEADING.split(text)
    return opening, {int(parts[i]): (parts[i + 1], parts[i + 2]) for i in range(0, len(parts), 3)}


def _with_links(part: str, whole: str) -> str:
    """Links are defined at the foot of the document, and each part is shown alone."""
    part = _LINK.sub("", part).strip()
    used = [link[0].strip() for link in _LINK.finditer(whole) if f"[{link[1].lower()}]" in part.lower()]
    return "\n".join([part, "", *used]).strip()


def _hints(part: str, whole: str) -> list[str]:
    items = re.split(r"(?m)^[-*] +|^##+ .*", _LINK.sub("", part))
    return [_with_links(item, whole) for item in items if item.strip()]


def _tests_in(source: bytes) -> list[Function]:
    top = tree_of(source).body
    members = [member for node in top if isinstance(node, ast.ClassDef) for member in node.body]
    return [node for node in (*top, *members) if isinstance(node, Function) and node.name.startswith("test")]


def _task_of(test: Function) -> int:
    found = re.search(r"mark\.task\((?:taskno=)?(\d+)\)", " ".join(map(ast.unparse, test.decorator_list)))
    return int(found[1]) if found else 0


def _only_task(source: bytes, number: int) -> bytes:
    """The test file without the other tasks' tests, since a check runs a whole file."""
    lines = source.splitlines(keepends=True)
    others = [test for test in _tests_in(source) if _task_of(test) != number]
    classes = [node for node in tree_of(source).body if isinstance(node, ast.ClassDef)]
    starts = {test.lineno for test in others}
    emptied = {node.body[0].lineno for node in classes if all(member.lineno in starts for member in node.body)}
    for test in sorted(others, key=lambda test: -test.lineno):
        end = test.end_lineno or test.lineno
        while end < len(lines) and not lines[end].strip():
            end += 1
        filler = [b" " * test.col_offset + b"pass\n\n\n"] if test.lineno in emptied else []
        lines[test.decorator_list[0].lineno - 1 : end] = filler
    return b"".join(lines).rstrip() + b"\n"
