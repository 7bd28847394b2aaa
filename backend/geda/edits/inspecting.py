"""What a sheet holds beyond its cells, in lines that a model or a person can read."""

from geda.answers.looks import Look
from geda.answers.steps import SetSheet, Step
from geda.edits import cells
from geda.edits.host import features_of, looks_of
from geda.edits.wording import feature_words, lines, look_words
from geda.sheets import Box, Sheet, Workbook, cell_address
from geda_functions.engine.wording import listing

_MOST_OF_A_KIND = 12
_FORMAT_ROWS, _FORMAT_COLUMNS = 100, 40


def described(book: Workbook, sheet: Sheet | str, box: Box | None = None) -> list[str]:
    """With a box, also its formats. It works on a draft's workbooks too."""
    own = next(own for own in book.sheets if own is sheet or own.name == sheet)
    features = features_of(book, own.name)
    found = ["the sheet is protected"] * features.protected + ["the sheet is hidden"] * own.hidden
    found += [f"Table {r.name} at {r.box.address}" for r in own.regions if r.kind == "table"]
    kinds: list[list[Step]] = [
        [*features.charts], [*features.pictures], [*features.pivots], [*features.rules],
        [*features.validations], [*features.filters],
        [SetSheet(sheet=own.name, frozen=features.frozen)] if any(features.frozen) else [],
    ]  # fmt: skip
    found += [feature_words(step) for kind in kinds for step in kind[:_MOST_OF_A_KIND]]
    found += [
        f"and {len(kind) - _MOST_OF_A_KIND} more like those" for kind in kinds if len(kind) > _MOST_OF_A_KIND
    ]
    found += [f"merged: {listing(area.address for area in own.merged)}"] if own.merged else []
    spills = [area.address for area in own.arrays.values() if area.height * area.width > 1]
    found += [f"filled by one formula: {listing(spills)}"] if spills else []
    found += [f"hidden {lines('rows', cells.spans_of(own.hidden_rows))}"] if own.hidden_rows else []
    hidden = cells.spans_of(at for at, width in features.widths.items() if not width)
    found += [f"hidden {lines('columns', hidden)}"] if hidden else []
    comments = list(features.comments.items())[:_MOST_OF_A_KIND]
    found += [f"comment on {cell_address(*at)}: {text[:200]}" for at, text in comments]
    return found + (_formats(book, own, box) if box else [])


def _formats(book: Workbook, sheet: Sheet, box: Box) -> list[str]:
    asked, box = (
        box,
        box._replace(
            bottom=min(box.bottom, box.top + _FORMAT_ROWS - 1),
            right=min(box.right, box.left + _FORMAT_COLUMNS - 1),
        ),
    )
    alike: dict[str, list[Box]] = {}
    looks = looks_of(book, sheet.name, box)
    for row, column in sorted(looks, key=lambda at: at[::-1]):
        runs = alike.setdefault(_words(looks[row, column]), [])
        if runs and runs[-1][2:] == (row - 1, column):
            runs[-1] = runs[-1]._replace(bottom=row)
        else:
            runs.append(Box(row, column, row, column))
    found = []
    for words, runs in alike.items():
        boxes: list[Box] = []
        for run in sorted(runs, key=lambda run: (run.top, run.bottom)):
            if boxes and (boxes[-1].top, *boxes[-1][2:]) == (run.top, run.bottom, run.left - 1):
                run = run._replace(left=boxes.pop().left)
            boxes.append(run)
        found += [f"{listing(own.address for own in boxes)}: {words}"] * bool(words)
    if box != asked or len(found) > 2 * _MOST_OF_A_KIND:
        return [*found[: 2 * _MOST_OF_A_KIND], f"these are only the first formats, within {box.address}"]
    return found


def _words(look: Look) -> str:
    """Which edges have a border differs from cell to cell, and would split every range."""
    words = look_words(look.model_copy(update={"borders": ()}))
    return ", ".join(filter(None, (words, "borders" * bool(look.borders))))
