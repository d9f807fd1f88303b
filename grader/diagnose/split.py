"""What sets the inputs that fail apart from those that pass."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations

from checks.base import Trial
from checks.observation import Inputs
from checks.values import Group, Value, class_of, entries, length, size

_MOST_ENTRIES, _SHORT_TEXT = 200, 6
_NOT_VARIABLES = ("stdin", "args", "files")  # A student has never seen these names.


def condition_for(failing: Sequence[Trial], passing: Sequence[Trial]) -> str:
    """Something that is true of every failing input and of hardly any that passes, beyond what chance would give."""
    bad, good = (list({repr(found): found for found in map(_inputs, trials)}.values()) for trials in (failing, passing))
    good = [found for found in good if bad and found.keys() == bad[0].keys()]  # Another check's have other names.
    if len(good) < 3 or not bad or any(sum(map(size, found.values())) > _MOST_ENTRIES for found in bad + good):
        return ""
    true_of_bad, true_of_good = ([dict.fromkeys(_facts(found)) for found in group] for group in (bad, good))
    shared = (fact for fact in true_of_bad[0] if all(fact in facts for facts in true_of_bad))
    exceptions = {fact: sum(fact in facts for facts in true_of_good) for fact in shared}
    for fact, count in sorted(exceptions.items(), key=lambda pair: pair[1]):
        chance = math.comb(len(bad) + count, len(bad)) / math.comb(len(bad) + len(good), len(bad))
        if count <= len(bad) // 2 and chance < (0.1 if fact.endswith(("is empty", "is 0")) else 0.004):
            return fact
    return ""


def _inputs(trial: Trial) -> Inputs:
    """In the student's own names, where the check hands plain data to a function of theirs."""
    steps = trial.seen.trace.steps
    arguments = steps[0].sets if steps else {}
    return {name: value for name, value in arguments.items() if not class_of(value)} or trial.inputs


def _facts(inputs: Inputs) -> Iterator[str]:
    """The plainest first."""
    for name, value in inputs.items():
        yield from (f"`{name}` {fact}" for fact in _of_one(value) if name not in _NOT_VARIABLES)
    for (name, value), (other, held) in permutations(inputs.items(), 2):
        items = (held.items if isinstance(held, Group) else tuple(entries(held))) if length(held) else ()
        if length(value) is None and items:
            yield f"`{name}` equals an entry of `{other}`" if value in items else f"`{name}` is not in `{other}`"
            for end, item in ("first", items[0]), ("last", items[-1]):
                yield from [f"`{name}` equals the {end} entry of `{other}`"] if value == item else ()
        if isinstance(value, int | float) and (numbers := entries(held)):
            what = f"every entry of `{other}`" if items else f"`{other}`"
            if value > max(numbers) or value < min(numbers):
                yield f"`{name}` is {'larger' if value > max(numbers) else 'smaller'} than {what}"
            elif not items:
                yield f"`{name}` equals {what}"


def _of_one(value: Value) -> Iterator[str]:
    count, numbers = len(value) if isinstance(value, str) else length(value), entries(value)
    if count == 0:
        yield "is empty"
    elif count and not (isinstance(value, str) and count > _SHORT_TEXT):  # Longer ones are alike only by chance.
        yield from (f"has length {count}", f"has an {'odd' if count % 2 else 'even'} length")
        yield from (f"has a length other than {other}" for other in range(2, 7) if other != count)
        yield from (f"has more than {other} items" for other in range(2, min(count, 6)))
    if isinstance(value, Group):
        yield f"is a {value.kind}"
    if isinstance(value, int | float):
        yield from (f"is {value!r}", "is negative" if value < 0 else "is positive" if value else "is 0")
        yield "is not a whole number" if value % 1 else "is odd" if value % 2 else "is even"
        return
    items = value.items if isinstance(value, Group) else value if isinstance(value, str) else numbers
    held = {
        "the same item twice": len(set(items)) < len(items),
        "a negative number": any(number < 0 for number in numbers),
        "a 0": 0 in numbers,
        "decimals": any(number % 1 for number in numbers),
        "a capital letter": isinstance(value, str) and value != value.lower(),
        "a space": isinstance(value, str) and " " in value,
    }
    yield from (f"has {what} in it" for what, is_held in held.items() if is_held)
