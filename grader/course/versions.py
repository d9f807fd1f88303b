"""The right and the wrong versions of the code that a student's own tests are tried on."""

import ast
from collections.abc import Iterable
from contextlib import suppress

from checks.imports import reached
from checks.kinds.own_tests import CodeUnderTest
from checks.observation import Files
from grader.course.model import Mistake, SolutionEdit


def versions_for(
    tests: str, program: Files, also_right: Iterable[SolutionEdit], mistakes: Iterable[Mistake]
) -> tuple[CodeUnderTest, ...]:
    """The right ones come first. The code under test is what the model tests import."""
    tested = {name: program[name] for name in reached([tests], program, program.__getitem__) if name != tests}
    right = [tested, {name: _respelt(source) for name, source in tested.items()}]
    right += [edit.apply(tested) for edit in also_right if edit.files() <= tested.keys()]
    wrong = [(_texts(edit.apply(tested)), edit.say) for edit in mistakes if edit.files() <= tested.keys()]
    return *((_texts(files), "") for files in right), *wrong


def _respelt(source: bytes) -> bytes:
    """The same program in other text, which a test that only recognises the text takes for a mistake."""
    with suppress(SyntaxError, ValueError):
        return f"{ast.unparse(ast.parse(source))}\npass\n".encode()
    return source


def _texts(files: Files) -> dict[str, str]:
    return {name: source.decode(errors="replace") for name, source in files.items()}
