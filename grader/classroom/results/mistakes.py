"""The class, grouped by what went wrong."""

from collections.abc import Sequence

from msgspec import Struct

from grader.classroom.results.result import Mistake, StudentResult


class CommonMistake(Struct, frozen=True):
    mistake: Mistake  # as the first member made it
    members: list[int]  # positions in the class


def common_mistakes(results: Sequence[StudentResult]) -> list[CommonMistake]:
    """By diagnosis where there is one, and otherwise by identical behaviour. The most common comes first."""
    by_kind: dict[str, CommonMistake] = {}
    for position, result in enumerate(results):
        if result.mistake:
            by_kind.setdefault(result.mistake.kind, CommonMistake(result.mistake, [])).members.append(position)
    return sorted(by_kind.values(), key=lambda common: -len(common.members))
