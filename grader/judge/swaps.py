"""Where to swap other values into a script that is run again.

The worker says what each statement left in the variable. Only this side knows what the solution gave it.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from checks.observation import CheckProbe, Failure, Inputs, Observation, Site
from checks.values import Value, grid


def observe_with_swaps(
    run: Callable[[CheckProbe], list[Observation]], probe: CheckProbe, originals: Inputs | None
) -> list[Observation]:
    """The probe's first trial is the script as written. `originals` is None for the solution, which defines them."""
    if not probe.watched:
        return run(probe)
    seen = run(replace(probe, trials=probe.trials[:1]))
    if len(probe.trials) == 1 or (seen[0].failure and seen[0].failure.ends_probe):
        return seen
    built = built_values(seen[0].sites)
    for name in sorted((originals or {}).keys() - built.keys()):
        message = f"the script is run again with another `{name}`, but it never sets `{name}`"
        return [*seen, Observation(failure=Failure("NeverSet", message, loading=True, bases=("NameError",)))]
    return seen + run(replace(probe, trials=probe.trials[1:], swap_at=sites_to_swap(seen[0].sites, originals or {})))


def sites_to_swap(sites: Sequence[Site], originals: Inputs) -> tuple[int, ...]:
    values = built_values(sites)
    chosen = (_to_swap([s for s in sites if s.name == name], originals.get(name, values[name])) for name in values)
    return tuple(number for numbers in chosen for number in numbers)


def built_values(sites: Sequence[Site]) -> Inputs:
    """Each variable's value at the end of the statements that first set it."""
    names = dict.fromkeys(site.name for site in sites)
    return {name: _end_of_building([site for site in sites if site.name == name]).held for name in names}


def _end_of_building(sites: list[Site]) -> Site:
    by_number = {site.number: site for site in sites}
    number = min(by_number)
    while number + 1 in by_number and by_number[number + 1].continues:
        number += 1
    return by_number[number]


def _to_swap(sites: list[Site], original: Value) -> list[int]:
    """The statements after which one variable holds the lesson's own value."""
    holding = [site for site in sites if _identical(site.held, original)]
    if not holding:
        return [_end_of_building(sites).number]
    # A later statement that works from the old value, such as `w -= nudge`, works from the new one too.
    return [holding[0].number, *(site.number for site in holding[1:] if not site.uses_old_value)]


def _identical(held: Value, original: Value) -> bool:
    """Equal but for rounding errors, which are far below the smallest nudge that a script might make."""
    a, b = grid(held), grid(original)
    if a is None or b is None or len(a[1]) != len(b[1]):
        return held == original
    return all(abs(x - y) <= 1e-13 * max(1, abs(y)) for x, y in zip(a[1], b[1], strict=True))
