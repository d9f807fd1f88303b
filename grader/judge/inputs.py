"""A check's inputs: drawing them, and handing them to a probe."""

from collections.abc import Callable, Collection
from itertools import cycle
from typing import Literal
from zlib import crc32

from msgspec.structs import replace

from checks.base import CheckFault, Expressions, RunningCheck, is_outside
from checks.kinds.growth import GrowthCheck
from checks.observation import CheckProbe, Differentiate, Draw, Evaluate, Inputs, Observation, TrialInput
from checks.source import words
from checks.values import Group, Other, code_of, first_unbuilt

# For the global random generators. No student would pick it, so a forgotten seed never passes by luck.
_GLOBAL_SEED = 730_519_211
# Narrow ranges give short inputs, and the equal entries at which comparisons go wrong. Wide ones give the rest.
_WIDTHS = (2, 3, 2**62, 4, 3, 5, 2**62)


def is_drawn(check: RunningCheck) -> bool:
    return any(words(code) & {"rng", "random"} for code in (check.given | check.rerun_with).values())


def draw_inputs(
    check: RunningCheck, seed: int, observe: Callable[[Draw], list[Observation]], *, small: bool = False
) -> tuple[Inputs, ...]:
    plans = [check.given | example for example in check.examples]
    surroundings = check.fixed_surroundings().items()
    if as_written := {name: repr(value) for name, value in surroundings if value is not None and check.draws(name)}:
        plans.insert(0, check.given | as_written)
    if (plans[0].keys() & check.rerun_with.keys()) if plans else (check.rerun_with or not check.given):
        plans.insert(0, check.given)  # The script as written comes first.
    drawn, fixed = check.given | check.rerun_with, len(plans)
    if drawn:
        plans += [drawn] * (check.trials if is_drawn(check) else 1)
    if not any(plans):
        return tuple({} for _ in plans)
    edges: dict[int, Literal["lowest", "highest"]] = {}
    widths = dict(zip(range(fixed, len(plans)), cycle(_WIDTHS))) if small else {}
    if is_drawn(check) and check.trials >= 6 and not small:
        edges = {len(plans) - 2: "lowest", len(plans) - 1: "highest"}
    return _drawn(Draw(tuple(plans), _seed_for(check, seed), edges, widths), observe)


def draw_sizes(check: GrowthCheck, seed: int, observe: Callable[[Draw], list[Observation]]) -> tuple[Inputs, ...]:
    plans = tuple({"n": str(size)} | check.given for size in check.sizes())
    return _drawn(Draw(plans, _seed_for(check, seed), {}), observe)


def _seed_for(check: RunningCheck, seed: int) -> tuple[int, int]:
    return seed % 2**63, crc32(repr((check.given | check.rerun_with, check.hidden)).encode())


def _drawn(probe: Draw, observe: Callable[[Draw], list[Observation]]) -> tuple[Inputs, ...]:
    return tuple(_inputs(plan, seen) for plan, seen in zip(probe.plans, observe(probe), strict=False))


def _inputs(plan: Expressions, seen: Observation) -> Inputs:
    if seen.failure or not isinstance(seen.value, Group):
        cause = seen.failure and (seen.failure.message or f"It hit the {seen.failure.limit} limit")
        raise CheckFault(f"The inputs cannot be drawn. {cause}")
    inputs = dict(zip(plan, seen.value.items, strict=True))
    for name, value in inputs.items():
        if kind := first_unbuilt(value):
            if "rng" in words(plan[name]):
                raise CheckFault(f"`{name}` is a {kind} object. Draw plain data with rng, and build on it in `value`.")
            inputs[name] = Other("code", plan[name].strip())
    return inputs


def with_trials(
    probe: CheckProbe, check: RunningCheck, inputs: tuple[Inputs, ...], swapped: Collection[str]
) -> CheckProbe:
    """The worker gets only the inputs that the code uses, so a condition can keep labels to itself."""
    used = words(probe.code) if isinstance(probe, Evaluate) else set()
    if isinstance(probe, Differentiate):
        used |= set(probe.nudged)
    for name, value in reversed(inputs[-1].items()):
        if name in used:
            used |= words(code_of(value))
    trials = []
    for number, drawn in enumerate(inputs):
        stdin = drawn.get("stdin", check.stdin)
        if not isinstance(stdin, str | None):
            raise CheckFault("The given named `stdin` must be a string.")
        swaps = {name: value for name, value in drawn.items() if name in swapped}
        given = {name: value for name, value in drawn.items() if name in used and name not in check.rerun_with}
        trials.append(TrialInput(given, swaps, stdin, _GLOBAL_SEED + number, _args(check, drawn), _files(check, drawn)))
    return replace(probe, trials=tuple(trials), watched=tuple(sorted(swapped)))


def _args(check: RunningCheck, drawn: Inputs) -> tuple[str, ...]:
    if not check.draws("args"):
        return tuple(getattr(check, "args", None) or ())
    args = drawn["args"]
    if (
        not isinstance(args, Group)
        or args.is_keyed
        or not all(isinstance(arg, str | int | float) for arg in args.items)
    ):
        raise CheckFault("The given named `args` must be a list of strings or numbers.")
    return tuple(map(str, args.items))


def _files(check: RunningCheck, drawn: Inputs) -> dict[str, str]:
    if not check.draws("files"):
        return check.files
    files = drawn["files"]
    if not isinstance(files, Group) or files.kind != "dict" or not all(isinstance(item, str) for item in files.items):
        raise CheckFault("The given named `files` must be a dict of names and texts.")
    named = {str(name): str(text) for name, text in files.pairs().items()}
    for name in filter(is_outside, named):
        raise CheckFault(f"The drawn file `{name}` is outside the program's folder.")
    return check.files | named
