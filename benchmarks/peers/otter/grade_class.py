"""Grade notebooks two at a time, and print how many got full marks. `otter grade` itself needs Docker."""

import sys
from concurrent.futures import ProcessPoolExecutor

from otter.api import grade_submission


def has_full_marks(notebook):
    results = grade_submission(notebook, "autograder.zip", quiet=True)
    return results.total == results.possible > 0


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as two:
        print(sum(two.map(has_full_marks, sys.argv[1:])))
