"""What running one step, or a whole plan, gave."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from geda.answers import Edit, Source
from geda.catalog.catalog import Entry
from geda.scene import Scene
from geda_functions import Data, Result
from geda_functions.dataset import Doubt, Field


@dataclass(frozen=True, eq=False)
class Outcome:
    result: Result
    reads: list[tuple[Entry, Data]] = field(default_factory=list)  # what was read of the tidy tables
    notes: list[str] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)  # one for each call of a function on cells
    sources: list[Source] = field(default_factory=list)  # beyond those of `reads`
    edits: list[Edit] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # those of the notes that may well mean a mistake
    needs: frozenset[str] = frozenset()  # the steps whose results it read

    @property
    def doubts(self) -> list[Field | Doubt]:
        return [doubt for _, data in self.reads for doubt in data.doubts]


def joined(outcomes: Sequence[Outcome]) -> Outcome:
    """The last one's result, with all that the steps read, noted and proposed."""
    lists = ("reads", "notes", "scenes", "sources", "edits", "cautions")
    return Outcome(
        outcomes[-1].result,
        *([item for outcome in outcomes for item in getattr(outcome, name)] for name in lists),  # type: ignore[arg-type]
    )
