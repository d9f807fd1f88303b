"""A student's total: the sum of their points, or with weights or dropping a percentage."""

import math
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.gradebook.assignment import Assignment, Grade
from grader.classroom.spreadsheet import number_in
from grader.errors import LearnError

_NOISE = 1e-12


class Total(Struct, frozen=True):
    value: float | None  # None while it depends on a score that is pending
    dropped: Sequence[int] = ()  # the assignments' places


class Scheme:
    def __init__(self, assignments: Sequence[Assignment], weights: Sequence[str], drop: int) -> None:
        self.assignments, self.drop = assignments, drop
        self.is_weighted = bool(weights)
        self.is_percentage = bool(weights or drop)
        given = _read_weights(weights, assignments)
        # By place. One that is worth nothing is left out, so that it cannot use up a drop.
        self.weights = {
            place: weight
            for place, assignment in enumerate(assignments)
            if assignment.max_score and (weight := given.get(place, 1) if weights else assignment.max_score)
        }
        if self.is_percentage and not self.weights:
            raise LearnError("No folder has both points and a weight above 0, so there is nothing to total.")
        if drop and drop >= len(self.weights):
            most = len(self.weights) - 1
            raise LearnError(f"--drop-lowest {drop} would leave nothing to total. Here it can be at most {most}.")

    def total(self, grades: Sequence[Grade | None]) -> Total:
        is_pending = any(grade and grade.score is None for grade in grades)
        if not self.is_percentage:
            return Total(None if is_pending else sum(grade.score or 0 for grade in grades if grade))
        share, dropped = self._best(grades, pending_share=0)
        if is_pending and self._best(grades, pending_share=1)[0] > share + _NOISE:
            return Total(None)
        return Total(round(100 * share, 2), dropped)

    def _best(self, grades: Sequence[Grade | None], pending_share: float) -> tuple[float, list[int]]:
        """The highest weighted share that dropping can give, and what to drop for it.

        Simply dropping the lowest shares could spend the drop on a small quiz and keep a failed exam, so that a point
        more in the exam lowers the total. This drops what pulls the mean down most, until the mean stops rising.
        """
        parts = [(_share(grades[place], pending_share), weight, place) for place, weight in self.weights.items()]
        mean, dropped = _mean(parts), list[int]()
        while self.drop:
            ranked = sorted(((share - mean) * weight, share, weight, place) for share, weight, place in parts)
            better = _mean([part[1:] for part in ranked[self.drop :]])
            if dropped and better <= mean + _NOISE:
                break
            mean, dropped = better, sorted(part[-1] for part in ranked[: self.drop])
        return mean, dropped


def _share(grade: Grade | None, pending_share: float) -> float:
    if not grade or not grade.max_score:
        return 0
    return pending_share if grade.score is None else grade.score / grade.max_score


def _mean(parts: Sequence[tuple[float, float, int]]) -> float:
    return math.fsum([share * weight for share, weight, _ in parts]) / math.fsum([weight for _, weight, _ in parts])


def _read_weights(options: Sequence[str], assignments: Sequence[Assignment]) -> dict[int, float]:
    """By place. A folder goes by its column's name or by its path."""
    names = [assignment.name for assignment in assignments]
    paths = [assignment.path.resolve() for assignment in assignments]
    weights: dict[int, float] = {}
    for option in options:
        name, _, number = option.rpartition("=")
        weight = number_in(number.removesuffix("%"))
        if not name or weight is None or weight < 0:
            raise LearnError(f"--weight {option} is not a folder's name and a number from 0 up, such as {names[0]}=2.")
        if name not in names and Path(name).resolve() not in paths:
            raise LearnError(f"--weight {option} names none of the folders, which are: {', '.join(names)}.")
        place = names.index(name) if name in names else paths.index(Path(name).resolve())
        if place in weights:
            raise LearnError(f"--weight is given twice for {names[place]}.")
        weights[place] = weight
    return weights
