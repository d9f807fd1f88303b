"""Telling which tool an assignment was written for."""

from pathlib import Path

from grader.author.importing import exercism, module, nbgrader, otter
from grader.author.importing.cells import read_cells
from grader.author.importing.draft import Draft
from grader.errors import LearnError

_SOURCES = "`--from` takes an Exercism exercise's folder, or a notebook or .py file with nbgrader's or otter's markers."


def draft_from(path: Path) -> Draft:
    draft = _read(path)
    if not draft.automatic_checks():
        found = "".join(f"\n- {note}" for note in dict.fromkeys(draft.left_out))
        raise LearnError(f"{path} has no tests that a program can mark, and a lesson needs one.{found}")
    if all(draft.starter[name] == source for name, source in draft.solution.items()):
        raise LearnError(f"{path} has no solutions to take out. Name the instructor's version, with its markers.")
    return draft


def _read(path: Path) -> Draft:
    if (path / exercism.CONFIG).is_file():
        return exercism.read(path)
    if path.is_dir():
        notebooks = ", ".join(sorted(notebook.name for notebook in path.glob("*.ipynb"))[:5])
        fix = f"Each notebook is a lesson, so name one: {notebooks}." if notebooks else _SOURCES
        raise LearnError(f"{path} is a folder without {exercism.CONFIG}. {fix}")
    if path.suffix == ".py":
        return module.read(path)
    if path.suffix == ".ipynb":
        cells = read_cells(path)
        if otter.is_its(cells):
            return otter.read(path, cells)
        if nbgrader.is_its(cells):
            return nbgrader.read(path, cells)
        raise LearnError(
            f"{path} has neither nbgrader's cell metadata nor otter's `# BEGIN QUESTION` in a raw cell. "
            "Name the instructor's version of the notebook."
        )
    raise LearnError(f"{path} cannot come in. {_SOURCES}")
