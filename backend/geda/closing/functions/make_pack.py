from collections.abc import Sequence
from dataclasses import replace

from geda.closing.books import MONTHS
from geda.closing.comparing import compared, standing, summed
from geda.closing.cuts import MONTHLY, QUARTERLY, Cut, dimensions
from geda.closing.finding import as_drafted, the_books
from geda.closing.terms import ACTUAL
from geda.closing.timing import LATEST, timed
from geda.edits.kinds import free_sheet_name
from geda.scene import Scene
from geda_functions import Result


def make_pack(
    scene: Scene,
    period: str = "",
    only: Sequence[str] = (),
    by: Sequence[str] = (),
    against: str = "",
    table: str = "",
    signs: Sequence[str] = (),
) -> Result:
    """Build a finished report sheet from a ledger, P&L or list of sales: key figures, commentary,
    charts, tables of live formulas, checks and print set-up. Without a budget it is a dashboard.

    Args:
        period: Such as 2026-09, Q3 or ytd. By default the latest month, or for a dashboard all.
        only: Labels to keep, such as one department.
        by: The columns that get a table. By default it chooses.
        against: budget, forecast or prior year.
        table: The ledger or statement, if there are several.
        signs: Where asked for, like "Royalties: income".

    Examples:
        Make a budget report for the month
        Build a dashboard
        Prepare the month-end pack for the board
    """
    from geda.closing.pack.budget_report import BudgetReport, blocks_of
    from geda.closing.pack.dashboard import Dashboard
    from geda.closing.pack.proposing import propose

    books = the_books(scene, table, signs, only)
    cut, actual = Cut.of(books, only), books.actual
    keys = [name for name in dimensions(books, by) if name not in (MONTHLY, QUARTERLY)]
    home = actual.origins[-1].workbook_id
    taken = [sheet.name for book in as_drafted(scene).workbooks if book.id == home for sheet in book.sheets]
    others = sorted({side.version for side in books.sides} - {ACTUAL})
    if against or others or (books.is_statement and actual.covered and actual.covered.length > 1):
        is_monthly = actual.covered and actual.figures[MONTHS].max() == 1
        base = against or next(iter(others), "prior period")
        blocks = blocks_of(cut, period or (LATEST if is_monthly else ""), base)
        timing, span = blocks[0][1], blocks[0][1].actual.span
        name = free_sheet_name(f"Report {span}" if span and len(str(span)) < 25 else "Report", taken)
        report = BudgetReport(cut, blocks, keys, name, home)
        page, checks = report.page, report.build()
        wholes = [compared(cut, own, scene=scene).iloc[0] for _, own in blocks]
        summary = f" {cut.subject}{timing.when}: {standing(wholes[0], timing, cut.heading())}."
        scene.notes += [note for _, own in blocks for note in own.notes]
    else:
        own, notes = timed(books, ACTUAL, period)
        board = Dashboard(cut, own, keys, free_sheet_name("Dashboard", taken), home, notes)
        page, checks, summary = board.page, board.build(), ""
        summed(cut, own, (), scene)
        scene.notes += notes
    description = f"Adds the sheet {page.sheet}, with key figures, commentary, charts, tables and checks."
    result = propose(scene, home, page, description, checks)
    return replace(result, text=f"{description}{summary} Its totals agree with the source.")
