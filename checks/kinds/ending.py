"""What a script leaves behind beside its printing: an exit status, and files."""

from itertools import zip_longest

from msgspec import Struct

from checks.base import Rows
from checks.observation import STATUS, Observation
from checks.show import where_texts_differ
from checks.text import visible
from checks.values import Group, Value


class WrongEnding(Struct, frozen=True):
    yours: Value
    wanted: Value
    rows: Rows
    reason: str = ""
    detail: str = "The script does not end as it should."


def status_of(seen: Observation) -> int:
    status = _left_behind(seen).get(STATUS, 0)
    return status if isinstance(status, int) else 0


def wrong_ending(seen: Observation, wanted: Observation) -> WrongEnding | None:
    """A status other than the usual 0 is an exception, and is judged as one unless the solution has it too."""
    if (needed := status_of(wanted)) and (status := status_of(seen)) != needed:
        reason = f"The script ends with exit status {status}, but for these inputs it should end with {needed}."
        return WrongEnding(
            status, needed, (("yours", f"exit status {status}"), ("wanted", f"exit status {needed}")), reason
        )
    own = _left_behind(seen)
    files = ((name, own.get(name), content) for name, content in _left_behind(wanted).items() if name != STATUS)
    return next(filter(None, (_wrong_file(str(name), yours, content) for name, yours, content in files)), None)


def _left_behind(seen: Observation) -> dict[Value, Value]:
    return seen.value.pairs() if isinstance(seen.value, Group) and seen.value.kind == "dict" else {}


def _wrong_file(name: str, yours: Value, wanted: Value) -> WrongEnding | None:
    if yours == wanted:
        return None
    if yours is None or wanted is None:
        reason = f"The script never writes `{name}`." if wanted is not None else f"It should not write `{name}` here."
        return WrongEnding(
            yours, wanted, (("wanted", "no file" if wanted is None else visible(str(wanted), 200)),), reason
        )
    if not isinstance(yours, str) or not isinstance(wanted, str):
        return WrongEnding(
            yours, wanted, (("differ", f"{name} holds other bytes"),), detail=f"`{name}` is not as it should be."
        )
    own, needed = ([line.rstrip() for line in text.rstrip().splitlines()] for text in (yours, wanted))
    for number, (line, need) in enumerate(zip_longest(own, needed), 1):
        if line != need:
            rows = [
                (label, "the file has ended" if text is None else visible(text))
                for label, text in (("yours", line), ("wanted", need))
            ]
            where = f", {where_texts_differ(line, need)}" if line is not None and need is not None else ""
            return WrongEnding(
                yours,
                wanted,
                (*rows, ("differ", visible(f"{name}, line {number}{where}"))),
                detail=f"`{name}` is not as it should be.",
            )
    return None
