"""`manual`: points that a person gives. Nothing runs, and no verdict waits for it."""

from typing import Annotated

from checks.base import Check, doc

# Each manual check adds a column to these, in adjustments.csv.
ADJUSTMENT_COLUMNS = ("student", "score", "extra", "due", "comment")


class ManualCheck(Check, frozen=True, kw_only=True, tag="manual"):
    manual: Annotated[str, doc("What a person is to mark.")]

    @property
    def name(self) -> str:
        """Its column in adjustments.csv."""
        return " ".join((self.title or self.manual).split())
