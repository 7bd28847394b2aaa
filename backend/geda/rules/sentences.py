"""Sentences that are no question on one table. Each kind has a package with one reader."""

from collections.abc import Callable

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules import closing, formulas, orders
from geda.rules.proposal import Proposal

# From the prompt, the workbooks and the plan of the last answer: its readings, best first, or none where the
# sentence is not of this kind. Raises Unanswerable or Ambiguous only where it surely is.
Reader = Callable[[str, Surroundings, Plan | None], list[Proposal]]
READERS: tuple[Reader, ...] = (formulas.read, closing.read, orders.read)


def proposals(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    found: list[Proposal] = []
    for read in READERS:
        own = read(prompt, around, last)
        if own and own[0].proven:
            return own[:1]
        found += own
    return found
