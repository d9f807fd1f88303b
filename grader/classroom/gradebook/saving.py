"""Writing the gradebook's files, never over an input or over what a person has made."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from grader.errors import LearnError
from grader.storage import write_atomically


def check_places(outputs: Mapping[str, Path], inputs: Sequence[Path]) -> None:
    """`outputs` are by the option that named them."""
    options: dict[Path, str] = {}
    for option, path in outputs.items():
        place = path.resolve()
        if (other := options.setdefault(place, option)) != option:
            raise LearnError(f"{other} and {option} are both {path}. Give each a file of its own.")
        for source in inputs:
            if place.is_relative_to(source.resolve()):
                raise LearnError(f"{option} {path} would change {source}, which is only to be read. Write elsewhere.")


def save(files: Mapping[Path, bytes]) -> None:
    """A refusal comes before anything is written."""
    replaced = {path: _replaceable(path, content) for path, content in files.items()}
    for path, content in files.items():
        # The note goes first and knows both versions, so that after a kill neither looks edited.
        write_atomically(_note(path), b"\n".join([*replaced[path], _digest(content), b""]), durable=True)
        write_atomically(path.resolve(), content, durable=True)


def _replaceable(path: Path, content: bytes) -> list[bytes]:
    """The digest of the file that is there, if there is one."""
    if not path.exists():
        return []
    if not path.is_file():
        raise LearnError(f"{path} is not an ordinary file. Choose another name.")
    present, note = path.read_bytes(), _note(path)
    if present not in (b"", content) and not (note.exists() and _digest(present) in note.read_bytes().split()):
        cause = "has been edited since `learn gradebook` wrote it" if note.exists() else "is not from `learn gradebook`"
        raise LearnError(f"{path} {cause}, and would be replaced. Move it away, or choose another name.")
    return [_digest(present)]


def _note(path: Path) -> Path:
    place = path.resolve()
    return place.with_name(f".{place.name}.learn")


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest().encode()
