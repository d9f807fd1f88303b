"""The seed of a class's inputs, which students have not practised on."""

import secrets

from grader.errors import LearnError
from grader.judge.cases import PRACTICE_SEED

LARGEST_SEED = 2**31 - 1


def class_seed(wanted: int | None) -> int:
    if wanted is None:
        return 1 + secrets.randbelow(LARGEST_SEED)
    if wanted == PRACTICE_SEED:
        raise LearnError(f"Seed {wanted} gives the inputs that students practise on. Choose another, or leave it out.")
    if not 0 < wanted <= LARGEST_SEED:
        raise LearnError(f"A seed is a whole number from 1 to {LARGEST_SEED}, and {wanted} is not.")
    return wanted
