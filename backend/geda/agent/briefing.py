"""The first request: what is open, profiles of the likely tables, and the prompt. Stable parts come first."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files

from geda.agent.gate import Gate
from geda.agent.talk import Exchange
from geda.plans.library import Library
from geda.plans.surroundings import Surroundings
from geda.scene import Place
from geda.sheets import Box
from geda.tools.hints import Hints
from geda.tools.profile import described

_REMEMBERED = 4  # earlier prompts
_PROFILE_CHARACTERS = 2_800  # the likeliest table is profiled whatever its size
_MOST_SHEETS, _MOST_TABLES, _MOST_MATCHES, _MOST_COLUMNS = 6, 12, 12, 40
_FEW_CELLS = 250  # workbooks this small are shown whole
_WITHHELD = (
    "The user withholds all cell values from you. Use a stand-in such as hidden_1 just as the name or value "
    "that it stands for, and the user's own words as values. Finish without seeing the result."
)


def instructions(library: Library) -> str:
    return f"{_standing()}\nAll functions, for find_functions: {' '.join(library)}"


@cache
def _standing() -> str:
    return files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")


def briefing(
    now: Exchange,
    earlier: Sequence[Exchange],
    definitions: Mapping[str, str],
    around: Surroundings,
    gate: Gate,
) -> str:
    turns, context = [*earlier[-_REMEMBERED - 1 :], now], around.context
    options = [(), *(turn.options for turn in turns)]
    hints = Hints(
        " ".join(turn.prompt for turn in reversed(turns) if not (turn.clicked and gate.withholds)), around
    )
    matches = [match for entry in hints.entries[:4] for match in hints.matches[entry]][:_MOST_MATCHES]
    asked_about = context.open_table or (context.table and gate.name(context.table))
    sections = {
        "": [_WITHHELD] * gate.withholds + [f"Today is {around.today}." + _fiscal(around.fiscal_start)],
        "Sheets": list(_sheets(around)),
        "Tables": list(_tables(hints, around, gate)),
        "All cells": list(_all_cells(around, gate)),
        "The user's definitions": [
            gate.typed(f"'{phrase}' means {meaning}") for phrase, meaning in definitions.items()
        ][-40:],
        "Earlier": [gate.earlier(*own) for own in zip(turns[:-1], options, strict=False)][-_REMEMBERED:],
        "Values that the user's words may mean": list(gate.matches(matches)),
        "Selected": [gate.selection(context.selection)] if context.selection else [],
        "The request is about the table": [asked_about] if asked_about else [],
        "Request": [gate.prompt(now.prompt, now.clicked, options[-2])],
    }
    return "\n\n".join(
        "\n".join([f"## {title}"] * bool(title) + lines) for title, lines in sections.items() if lines
    )


def _fiscal(start: int) -> str:
    return f" The fiscal year starts in month {start}." if start != 1 else ""


def _sheets(around: Surroundings) -> Iterator[str]:
    books = sorted(around.workbooks, key=lambda book: book.id != around.context.workbook_id)
    for book in books[:_MOST_SHEETS]:
        sheets = [
            f"{sheet.name} ({_used(sheet.rows).address if sheet.rows else 'empty'}"
            f"{', formulas' * bool(sheet.formulas)}{', hidden' * sheet.hidden})"
            for sheet in book.sheets[:40]
        ]
        yield f"{book.name}{' (in view)' * (book.id == around.context.workbook_id)}: {', '.join(sheets)}"
    if rest := books[_MOST_SHEETS:]:
        yield f"and {len(rest)} more workbooks; see their tables"


def _tables(hints: Hints, around: Surroundings, gate: Gate) -> Iterator[str]:
    room = _PROFILE_CHARACTERS
    for entry in hints.entries[:_MOST_TABLES]:
        is_first = entry is hints.entries[0]
        if is_first or room > 60 * len(entry.stack.fields):
            text = gate.profile(described(entry), 12 if is_first else 8, _MOST_COLUMNS)
        else:
            text = gate.outline(entry)
        room -= len(text)
        yield text
    if rest := hints.entries[_MOST_TABLES:]:
        yield f"and {len(rest)} more; see find_tables"
    for book in around.workbooks if not gate.withholds else ():
        yield from book.notes[:3]


def _all_cells(around: Surroundings, gate: Gate) -> Iterator[str]:
    places = [Place(book, s, _used(s.rows)) for book in around.workbooks for s in book.sheets if s.rows]
    if sum(place.box.height * place.box.width for place in places) <= _FEW_CELLS:
        yield from map(gate.cells, places)


def _used(rows: Sequence[Sequence[object]]) -> Box:
    return Box(0, 0, len(rows) - 1, max(len(rows[0]) - 1, 0))
