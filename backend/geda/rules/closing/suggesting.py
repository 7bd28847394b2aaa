"""Questions to start a close with."""

from geda.closing.finding import all_books
from geda.closing.terms import BUDGET
from geda.plans.surroundings import Surroundings


def suggestions(around: Surroundings) -> list[str]:
    """For the books of the asking workbook, or else the first that have a budget."""
    found = [books for books in all_books(around.scene()) if books.side(BUDGET) and not books.trouble]
    here = [books for books in found if books.actual.origins[0].workbook_id == around.context.workbook_id]
    if not found:
        return []
    books = max(here or found, key=lambda own: len(own.dimensions))
    if books.is_statement:
        return ["Explain the variance to budget", "Make a budget report"]
    by = f" by {' and '.join(books.dimensions[:1])}" if books.dimensions else ""
    when = " for the latest month" * bool(books.actual.covered and books.actual.covered.length > 1)
    return [f"Budget vs actual{by}{when}", f"Make a budget report{by * (len(found) > 1)}{when}"]
