"""Which reading of an order runs, and which are offered.

Each reader is tried on each table. Its reading runs unasked only if it leaves no word over, and no other
reading or table fits as well. So a job that is half understood is offered, and never half done.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from geda.catalog.words import name_words
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.wording import description
from geda.plans.answer import answer_of
from geda.plans.plan import Call, Plan
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.rules.language.prompt import Prompt
from geda.rules.offers.words import LEAVING_OUT
from geda.rules.orders import (  # noqa: F401 (they register their readers)
    arithmetic,
    highlights,
    layout,
    looks,
    lookups,
    margins,
    months,
    objects,
    rows,
    splitting,
    structure,
    texts,
    values,
)
from geda.rules.orders.links import Links
from geda.rules.orders.order import Order
from geda.rules.orders.phrasing import rewordings
from geda.rules.orders.reader import READERS
from geda.rules.orders.remarks import framings
from geda.rules.orders.sentence import Sentence
from geda.rules.proposal import Proposal
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine.wording import listing

_THEN = re.compile(r"(?i)\s*(?:;|\.\s|,?\s+and then\b|,?\s+then\b|,?\s+and\b(?=\s+[a-z]+\s))\s*")
_ON_THE_SHEET = re.compile(
    r"(?i)\b(?:sheet|tab|worksheet|workbook|file|rows?|column|cells?|data|in place|autofilter)\b"
)
_MOST_TABLES, _MOST_LEFT_OUT = 40, 2
# After a question these may be about its answer: "sort by name", "only show North", "change North to South".
_ALSO_FOLLOW_UPS = (
    "sort_rows",
    "filter_rows",
    "replace_text",
    "delete_rows",
    "delete_columns",
    "format_numbers",
    "update_rows",
    "adjust_numbers",
    "hide_rows_or_columns",
    "add_total_row",
    "add_lookup_column",
)


@dataclass(frozen=True)
class _Reading:
    order: Order
    calls: list[Call]
    left_out: list[str]

    @property
    def is_proven(self) -> bool:
        # "Drop size for pallet 7" may be about a column Drop Size.
        verb, headers = name_words(self.order.text)[:1], self.order.block.headers.values()
        is_a_header = self.calls[0].function.startswith("delete") and any(
            verb[0] in name_words(own) for own in headers
        )
        return self.order.is_sure and not self.left_out and not is_a_header

    @property
    def is_near(self) -> bool:
        """Worth offering: it leaves out a word or two, and none that the table knows."""
        rest = " ".join(self.left_out)
        return len(self.left_out) <= _MOST_LEFT_OUT and not self.order.find(
            r"<header>|<value>|\d\w*|per|not|don", rest
        )


def proposals(text: str, asks_how: bool, around: Surroundings, last: Plan | None) -> list[Proposal]:
    bench = Bench(around.scene())
    readings = _in_any_wording(text, bench, around)
    may_follow_up = bool(last and not _edits(last, around) and not _ON_THE_SHEET.search(text))
    if may_follow_up:
        readings = [own for own in readings if own.calls[0].function not in _ALSO_FOLLOW_UPS]
    proven = _likeliest([own for own in readings if own.is_proven], bench)
    if not proven and (parts := _in_parts(text, bench, around)):
        return [Proposal(text, _plan(*parts), proven=not asks_how)]
    if not proven and (framed := _amid_remarks(text, bench, around, may_follow_up)):
        if not (framed.left_out or asks_how):
            return [Proposal(text, _plan(framed), proven=True)]
        return list(_offers([framed], around))
    if len(proven) == 1 and not asks_how:
        return [Proposal(text, _plan(proven[0]), proven=True)]
    near = sorted((own for own in readings if own.is_near), key=lambda own: len(own.left_out))
    return list(
        _offers(proven or [own for own in near if len(own.left_out) == len(near[0].left_out)], around)
    )


def _in_any_wording(text: str, bench: Bench, around: Surroundings) -> list[_Reading]:
    readings = _readings(text, bench, around)
    for other in () if any(own.is_proven for own in readings) else rewordings(text):
        with suppress(Unanswerable):
            if proven := [own for own in _readings(other, bench, around) if own.is_proven]:
                return proven
    return readings


def _amid_remarks(text: str, bench: Bench, around: Surroundings, may_follow_up: bool) -> _Reading | None:
    """The longest stretch that is a proven order. It leaves the rest out, unless that changes nothing."""
    tables = {(own.block.sheet, own.block.box): own for own in _linked(text, bench, around)}
    for framed in framings(text):
        subjects = dict.fromkeys(filter(None, map(framed.with_its_subject, tables.values())))
        for wording in (*subjects, framed.order):
            with suppress(Unanswerable):
                found = _likeliest(
                    [own for own in _in_any_wording(wording, bench, around) if own.is_proven], bench
                )
                if len(found) != 1:
                    continue
                order, function = found[0].order, found[0].calls[0].function
                whole = tables[order.block.sheet, order.block.box]
                if (may_follow_up and function in _ALSO_FOLLOW_UPS) or not (
                    (is_inert := framed.changes_nothing(whole, order, function))
                    or framed.is_worth_offering(whole)
                ):
                    return None
                return _Reading(order, found[0].calls, [] if is_inert else [framed.remark])
    return None


def _linked(text: str, bench: Bench, around: Surroundings) -> list[Links]:
    sentence = Sentence(text, bench, bench.every_block(), Prompt(text, around.today, around.fiscal_start))
    blocks = sorted(sentence.blocks, key=lambda own: -_nearness(own, bench))
    return [Links(sentence, block) for block in blocks[:_MOST_TABLES]]


def _readings(text: str, bench: Bench, around: Surroundings) -> list[_Reading]:
    readers, found = [reader for cue, reader in READERS if cue.search(text)], []
    refusal = None
    for links in _linked(text, bench, around) if readers else ():
        for reader in readers:
            around.progress.check()
            order = Order(links)
            try:
                if links.block.rows and (calls := reader(order)):
                    found.append(_Reading(order, calls, order.leftover()))
            except Unanswerable as reason:
                refusal = refusal or (reason if not order.leftover() else None)
    if refusal and not found:
        raise refusal
    return found


def _in_parts(text: str, bench: Bench, around: Surroundings) -> list[_Reading]:
    """Several orders in one sentence, each of them proven, and all on one sheet."""
    parts = [part for part in _THEN.split(text) if part]
    found: list[_Reading] = []
    for part in parts if 1 < len(parts) <= 6 else ():
        with suppress(Unanswerable):
            proven = [own for own in _readings(part, bench, around) if own.is_proven]
            found += _likeliest(
                [own for own in proven if not found or own.order.block.sheet is found[0].order.block.sheet],
                bench,
            )[:2]
    # Addresses and positions were read before any cell moved.
    moving = ("delete_columns", "insert_rows", "insert_columns", "move_rows_or_columns", "split_column")
    placed = any(re.search(r"![A-Z\d]|'before'|freeze_panes", str(own.calls)) for own in found[1:])
    placed_rows = any(re.search(r"![A-Z]*\d|'before'", str(own.calls)) for own in found[1:])
    if placed_rows and any(
        own.calls[0].function in ("delete_rows", "remove_duplicates", "sort_rows") for own in found[:-1]
    ):
        return []
    is_safe = not (placed and any(own.calls[0].function in moving for own in found[:-1]))
    return found if len(found) == len(parts) == len({own.order.text for own in found}) and is_safe else []


def _nearness(block: Block, bench: Bench) -> int:
    here = bench.scene.selected()
    if here and here.sheet.name == block.sheet.name and here.workbook.id == block.book.id:
        return 2 + block.box.overlaps(here.box)
    return int(block.book.id == bench.scene.context.workbook_id)


def _likeliest(readings: list[_Reading], bench: Bench) -> list[_Reading]:
    """The table that is named; else the one in view; else a workbook's first, if it dwarfs the others."""
    readings = list({str(own.calls): own for own in readings}.values())
    readings = [own for own in readings if own.order.names_sheet or own.order.find("<sheet>")] or readings
    readings = [
        own for own in readings if not own.order.block.sheet.hidden and not own.order.block.sheet.output
    ] or readings
    nearest = max((_nearness(own.order.block, bench) for own in readings), default=0)
    readings = [own for own in readings if _nearness(own.order.block, bench) == nearest]
    if len({own.order.block.book.id for own in readings}) == 1:
        main = max(readings, key=lambda own: len(own.order.block.rows)).order.block
        others = [own.order.block for own in readings if own.order.block is not main]
        opens_on = next(sheet for sheet in main.book.sheets if not sheet.hidden or sheet is main.sheet)
        if main.sheet is opens_on and all(2 * len(own.rows) <= len(main.rows) for own in others):
            return [own for own in readings if own.order.block is main]
    return readings


def _plan(*readings: _Reading) -> Plan:
    return Plan(
        steps=[call for own in readings for call in own.calls],
        notes=[note for own in readings for note in own.order.notes],
    )


def _offers(readings: list[_Reading], around: Surroundings) -> Iterator[Proposal]:
    """In the words of what each would do."""
    for reading in list({str(own.calls): own for own in readings}.values())[:3]:
        plan = _plan(reading)
        with suppress(Unanswerable, Ambiguous):
            done = [description(edit) for edit in answer_of(plan, run(plan, around), around).edits]
            said = " and ".join(map(_as_order, done))
            where = f" in {reading.order.block.book.name}" * (len(around.workbooks) > 1)
            left_out = LEAVING_OUT + listing(map(repr, reading.left_out)) if reading.left_out else ""
            yield Proposal(said[0].upper() + said[1:] + where + left_out, plan)


def _as_order(done: str) -> str:
    """From "Sorts …" to "sort …"."""
    verb, _, rest = done.removesuffix(".").partition(" ")
    return f"{re.sub('ies$', 'y', verb.lower()).removesuffix('s')} {rest}"


def _edits(plan: Plan, around: Surroundings) -> bool:
    functions = (around.library.get(call.function) for call in plan.calls)
    return any(own and own.run.__module__.startswith("geda.edits") for own in functions)
