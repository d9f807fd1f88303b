"""The class, grouped by what went wrong."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.results.result import NamedMistake, StudentResult


class CommonMistake(Struct, frozen=True):
    mistake: NamedMistake  # as the first member made it
    members: list[int]  # positions in the class


def common_mistakes(results: Sequence[StudentResult]) -> list[CommonMistake]:
    """By the kind of mistake where one was confirmed, and otherwise by identical behaviour. The commonest is first."""
    by_kind: dict[str, CommonMistake] = {}
    titles: dict[str, set[str]] = {}
    for position, result in enumerate(results):
        if mistake := result.mistake:
            by_kind.setdefault(mistake.kind, CommonMistake(mistake, [])).members.append(position)
            titles.setdefault(mistake.kind, set()).add(mistake.title)
    groups = (_named_by_kind(common) if len(titles[kind]) > 1 else common for kind, common in by_kind.items())
    return sorted(groups, key=lambda common: -len(common.members))


def _named_by_kind(common: CommonMistake) -> CommonMistake:
    """Each member's diagnosis quotes their own code, so the first one's is only an example."""
    mistake = common.mistake
    if not mistake.is_explained:
        return common
    kind = mistake.kind.partition(": ")[2]
    return CommonMistake(
        replace(mistake, title=f"{kind[:1].upper()}{kind[1:]}, as in: {mistake.title}"), common.members
    )
