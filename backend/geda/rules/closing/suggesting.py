"""Questions to start a close with."""

from geda.closing.finding import all_books
from geda.closing.terms import BUDGET
from geda.plans.surroundings import Surroundings
from geda.rules import formulas


def suggestions(around: Surroundings) -> list[str]:
    """For the books of the asking workbook, or else the first that have a budget."""
    found = [books for books in all_books(around.scene()) if books.side(BUDGET) and not books.trouble]
    here = [books for books in found if books.actual.origins[0].workbook_id == around.context.workbook_id]
    if not here and (on_a_model := _on_a_model(around)):
        return on_a_model
    if not found:
        return []
    books = max(here or found, key=lambda own: len(own.dimensions))
    if books.is_statement:
        return ["Explain the variance to budget", "Make a budget report"]
    by = f" by {' and '.join(books.dimensions[:1])}" if books.dimensions else ""
    when = " for the latest month" * bool(books.actual.covered and books.actual.covered.length > 1)
    return [f"Budget vs actual{by}{when}", f"Make a budget report{by * (len(found) > 1)}{when}"]


def _on_a_model(around: Surroundings) -> list[str]:
    """Where the asking workbook starts with a column of labelled figures that ends in a formula."""
    sheets = [
        book.sheets[0] for book in around.workbooks if book.id == around.context.workbook_id and book.sheets
    ]
    if not sheets or sheets[0].width != 2 or len(sheets[0].formulas) < 3:
        return []
    label = sheets[0].cell(max(sheets[0].formulas)[0], 0)
    prompts = [f"How is {label} calculated?", f"Which inputs matter most for {label}?"] * isinstance(
        label, str
    )
    return [own for own in prompts if any(read.proven for read in formulas.read(own, around, None))]
