"""What a student has written for a person to read."""

from contextlib import suppress

from checks.cells import MARK
from checks.text import visible
from grader.course import notebook

_LONGEST = 20_000


def prose_in(handed_in: bytes, code: bytes, starter: bytes, starter_notebook: bytes) -> str:
    """A notebook's new text cells. Of any other file, or a notebook without them, the lines that the starter lacks."""
    given_cells, new_cells = list[str](), list[str]()
    with suppress(ValueError):
        given_cells = notebook.text_cells(starter_notebook)
    with suppress(ValueError):
        new_cells = [cell for cell in notebook.text_cells(handed_in) if cell.strip() and cell not in given_cells]
    given = set(map(bytes.strip, starter.splitlines()))
    lines = (line for line in code.splitlines() if line.strip() not in given and not line.startswith(MARK))
    text = "\n\n".join(new_cells) or b"\n".join(lines).decode("utf-8-sig", "replace")
    return visible(text.expandtabs(4), _LONGEST)
