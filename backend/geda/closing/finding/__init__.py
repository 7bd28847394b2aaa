"""The sets of books in the open workbooks."""

from collections.abc import Sequence
from dataclasses import replace

from geda.closing.books import Books
from geda.closing.finding.kinds import told_kinds
from geda.closing.finding.ledgers import ledgers_in
from geda.closing.finding.statements import statements_in
from geda.scene import Scene
from geda.sheets import Workbook
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording


def as_drafted(scene: Scene) -> Scene:
    """As the job's earlier steps, such as a clean-up, leave the workbooks."""
    if not scene.earlier:
        return scene
    from geda.edits.draft import drafted

    return replace(scene, workbooks=drafted(scene.workbooks, scene.earlier, scene.context.progress).workbooks)


def all_books(
    scene: Scene, signs: Sequence[str] = (), alone: bool = False, ledgers: bool = True
) -> list[Books]:
    """With `alone`, also the ledgers that have nothing to be held against."""
    scene = as_drafted(scene)
    statements = statements_in(scene.workbooks, scene.settings.fiscal_year_start)
    if not ledgers:
        return statements
    taken = frozenset(origin.sheet for books in statements for side in books.sides for origin in side.origins)
    told = told_kinds(scene, signs)

    def ledgers_of(workbooks: Sequence[Workbook]) -> list[Books]:
        catalog = scene.librarian.catalog(workbooks, scene.context.progress)
        return ledgers_in(catalog, taken, scene.settings.fiscal_year_start, told, alone)

    # Last month's file, open beside this one, is read as more of the same tables. Where that cannot be, the
    # user's own workbook stands alone.
    found, asking = ledgers_of(scene.workbooks), scene.context.workbook_id
    for books in [books for books in found if books.trouble and len(scene.workbooks) > 1]:
        if any(origin.workbook_id == asking for origin in books.actual.origins):
            own = ledgers_of([book for book in scene.workbooks if book.id == asking])
            found = (
                [
                    *own,
                    *(other for other in found if all(o.workbook_id != asking for o in other.actual.origins)),
                ]
                if own
                else found
            )
    return [*found, *statements]


def the_books(scene: Scene, name: str, signs: Sequence[str] = (), labels: Sequence[str] = ()) -> Books:
    """By the name of one of their tables; else the only ones, or the only ones that have these labels."""
    found = _called(all_books(scene, signs), name) or _called(all_books(scene, signs, alone=True), name)
    if not found:
        raise Unanswerable(
            f"I see no ledger or statement{f' called {name}' * bool(name)}. A ledger needs dates "
            "and amounts, "
            "and a statement lines that add up to a profit."
        )
    wanted = set(map(fold, labels))
    found = [books for books in found if len(found) > 1 and wanted <= _known(books)] or found
    here = [books for books in found if books.actual.origins[0].workbook_id == scene.context.workbook_id]
    if len(found := here or found) > 1:
        names = [books.name for books in found]
        raise Ambiguous(f"Which figures do you mean: {wording.listing(names, 'or')}?", names)
    if found[0].trouble:
        raise Unanswerable(found[0].trouble)
    scene.notes += found[0].notes
    return found[0]


def _called(found: Sequence[Books], name: str) -> list[Books]:
    exact = [books for books in found if not name or fold(books.name) == fold(name)]
    return exact or [books for books in found if any(fold(side.table) == fold(name) for side in books.sides)]


def _known(books: Books) -> set[str]:
    every = (*books.totals, *books.roles, *(label for own in books.labels.values() for label in own))
    return set(map(fold, every))
