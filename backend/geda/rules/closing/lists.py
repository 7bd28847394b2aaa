"""Sentences on lists of transactions: a bank reconciliation, an ageing, price and volume, spellings."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import Phrase
from geda.closing import terms
from geda.closing.ageing import invoices_in
from geda.closing.finding.tables import amount_of
from geda.closing.months import first_day, named_span, span_in
from geda.edits.charting import absolute
from geda.plans.plan import Call, Plan, call
from geda.plans.surroundings import Surroundings
from geda.rules.closing.periods import PERIOD, is_named, mark_periods
from geda.rules.closing.sentence import FILLER, Sentence, cue_table, stems, taken
from geda.rules.proposal import Proposal
from geda.tables.dates import parse_date
from geda_functions import Filter
from geda_functions.engine import wording

_TABLE, _COLUMN, _VALUE = "table", "column", "value"
_BANK, _BOOKS = {"bank", "statement"}, {"ledger", "book", "cashbook", "gl", "cash", "accounting"}
_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = re.compile(
    rf"(?i)\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?(?:st|nd|rd|th)? {_NAME}(?:,? \d{{4}})?"
    rf"|{_NAME} \d\d?(?:st|nd|rd|th)?\b(?:,? \d{{4}})?"
)
_MOST_VALUES = 2_000


def read(prompt: str, kinds: Sequence[bool], around: Surroundings) -> list[Proposal]:
    for is_asked, reader in zip(kinds, (_matching, _ageing, _mix, _merging), strict=True):
        entries = (
            [own for own in around.catalog.entries.values() if not own.stack.is_aside] if is_asked else []
        )
        if entries and (found := reader(prompt, entries, around)):
            return found
    return []


def _proposal(
    words: str, step: Call, sentence: Sentence, is_sure: bool = True, claims: bool = True
) -> Proposal:
    left_out = wording.listing(f"'{own}'" for own in sentence.left_over)
    question = f"I could not place {left_out}." if left_out else ""
    return Proposal(words, Plan(steps=[step]), is_sure and not left_out, claims, question)


def _marked(prompt: str, entry: Entry) -> Sentence:
    """With the table's headers and labels."""
    sentence, fields = Sentence(prompt), entry.stack.fields
    columns = {stems(name): (_COLUMN, name) for name, own in fields.items() if own.kind == "text"}
    for alike in (("customer", "client", "debtor"), ("supplier", "vendor", "creditor")):
        own = [name for words, (_, name) in columns.items() if words[:1] in [(word,) for word in alike]]
        columns = {(word,): (_COLUMN, own[0]) for word in alike[:2] if own} | columns
    lists, filler = cue_table("lists"), cue_table(FILLER)
    values: dict[Phrase, tuple[str, object]] = {
        words: (_VALUE, (name, label))
        for name, own in fields.items()
        if own.kind == "text" and len(labels := own.load().cat.categories) <= _MOST_VALUES
        for label in labels
        if (words := stems(label)) not in lists and words not in filler
    }
    sentence.mark_phrases(values)
    mark_periods(sentence)
    sentence.mark_phrases(lists, columns, filler, {stems(entry.name): (FILLER, None)})
    sentence.mark_numbers()
    sentence.mark_the_rest()
    return sentence


def _filters(sentence: Sentence) -> list[Filter]:
    found: dict[str, list[str | float | bool]] = {}
    for mark in sentence.take(_VALUE):
        found.setdefault(mark.value[0], []).append(mark.value[1])
    return [Filter(column=name, values=labels) for name, labels in found.items()]


def _sides(entries: list[Entry]) -> list[tuple[str, Entry, list[Filter]]]:
    """Each list of dated amounts, with its name. Sheets of one shape are stacked, and a filter parts them."""
    found: list[tuple[str, Entry, list[Filter]]] = []
    for entry in (own for own in entries if own.stack.dataset.time and amount_of(own.stack.dataset)):
        fact = next((name for name in entry.stack.varying_facts if name in ("Sheet", "File", "Table")), None)
        labels = entry.stack.fields[fact].load().cat.categories if fact else []
        found += [(label, entry, [Filter(column=fact or "", values=[label])]) for label in labels] or [
            (entry.name, entry, [])
        ]
    return found


def _matching(prompt: str, entries: list[Entry], around: Surroundings) -> list[Proposal]:
    sides, sentence = _sides(entries), Sentence(prompt)
    banks = [side for side in sides if _BANK & set(stems(side[0])) and not _BOOKS & set(stems(side[0]))]
    books = [
        side for side in sides if side not in banks and (len(sides) == 2 or _BOOKS & set(stems(side[0])))
    ]
    names = {stems(side[0]): (_TABLE, side) for side in sides}
    if len(banks) == len(books) == 1:
        names = {
            stems(own): (_TABLE, banks[0]) for own in ("bank", "bank statement", "statement", "bank account")
        } | names
        names = {
            stems(own): (_TABLE, books[0]) for own in (*_BOOKS, "cash book", "general ledger", "cash ledger")
        } | names
    sentence.mark_phrases(names, cue_table("lists"), cue_table(FILLER))
    sentence.mark_numbers()
    sentence.mark_the_rest()
    named = [mark.value for mark in sentence.take(_TABLE)]
    pair = [side for at, side in enumerate(named) if side not in named[:at]]
    pair += [side for side in (sides if len(sides) == 2 else [*banks, *books]) if side not in pair]
    if len(pair) < 2 or (len(pair) > 2 and len(named) < 2):
        return []
    (first, data, where), (second, other, other_where) = pair[:2]
    arguments: dict[str, object] = {"other": other.name, "where": where, "other_where": other_where}
    for mark in sentence.of("number"):
        after = sentence.beside(mark, 1, ())
        if after and after.kind == "days":
            arguments["days"] = int(taken([mark, after])[0].value)
        elif "%" not in sentence.stems:
            arguments["tolerance"] = taken([mark])[0].value / (100 if after and after.kind == "cents" else 1)
    for mark in sentence.of("unknown"):
        mark.is_taken = sentence.said(mark) in "$€£"
    is_one_way = (
        bool(named)
        and sentence.has("unmatched")
        and "reconcile" not in sentence.stems
        and not {"between", "and", "difference", "discrepancy"} & set(sentence.stems)
    )
    is_matched = sentence.has("matched") or (
        sentence.has("how_many", "which") and not sentence.has("unmatched")
    )
    show = "first only" if is_one_way else "matched" if is_matched and not sentence.has("unmatched") else None
    figure = (
        "count"
        if sentence.take("how_many")
        else "total"
        if is_one_way and sentence.take("how_much")
        else None
    )
    is_turned = (
        is_one_way
        and re.search(r"(?i)(missing from|not (?:in|on)) (?:the )?\S+( \S+)?\W*$", prompt)
        and len(named) == 1
    )
    show = "second only" if is_turned else show
    sentence.take("match", "matched", "unmatched", "rows", "allowing", "cents", "which", "by")
    words = {
        "first only": f"Rows only in {first}",
        "second only": f"Rows only in {second}",
        "matched": "The matched rows",
    }
    told = (
        f"Match {first} with {second} by amount and date"
        + f": {words.get(show or '', '').lower()}" * bool(show)
    )
    step = call("match_transactions", data.name, show=show, figure=figure, **arguments)
    return [_proposal(told, step, sentence, claims=len(sentence.left_over) <= 1)]


def _as_of(prompt: str, entry: Entry) -> tuple[str, date | None, bool]:
    """The prompt without its day, the day, and whether that can be read in one way only."""
    titled = next(filter(None, map(_DAY.search, entry.stack.parts[0].table.description)), None)
    if (match := _DAY.search(prompt) or titled) is None:
        return prompt, None, True
    latest = entry.stack.fields[entry.stack.dataset.time or ""].load().max()
    read = parse_date(match[0]) or parse_date(f"{match[0]} {latest.year}")
    days: list[datetime] = [own for own in (read.day_first, read.month_first) if own] if read else []
    return prompt.replace(match[0], ""), days[0].date() if days else None, len(set(days)) == 1


def _ageing(prompt: str, entries: list[Entry], around: Surroundings) -> list[Proposal]:
    lists = [
        (own, held)
        for own in entries
        if (held := invoices_in(own.stack.dataset)).amount and (held.due or held.issued)
    ]
    lists = [own for own in lists if own[1].due] or lists
    for side in (
        {"receivable", "ar", "debtor", "customer"},
        {"payable", "ap", "creditor", "supplier", "vendor"},
    ):
        fitting = [own for own in lists if side & set(stems(" ".join([own[0].name, *own[0].stack.columns])))]
        lists = fitting if fitting and side & set(stems(prompt)) else lists
    found = []
    for entry, columns in lists[:3]:
        text, day, is_sure = _as_of(prompt, entry)
        sentence = _marked(text, entry)
        if sentence.has("overdue") and not columns.due:
            continue
        if sentence.has("overdue") and not sentence.has("ageing") and _says_overdue(entry, columns.status):
            continue  # its own status says which are
        for mark in sentence.of(PERIOD)[:1]:
            if is_named(period := mark.value.removeprefix("ytd ")) and (
                period != mark.value or "end" in sentence.stems
            ):
                latest = entry.stack.fields[columns.issued or columns.due or ""].load().max()
                end = named_span(period, latest.year * 12 + latest.month - 1, 1).last
                day, mark.is_taken = date.fromordinal(first_day(end + 1).toordinal() - 1), True
        numbers = [int(mark.value) for mark in sentence.take("number")]
        is_total = (
            sentence.has("overdue", "old", "older")
            and len(numbers) < 2
            and (bool(numbers) or not sentence.has("ageing"))
        )
        is_sure &= not (is_total and numbers and not sentence.has("older")) and not (
            is_total and sentence.has("which")
        )
        is_sure &= is_total or len(numbers) != 1
        by = next((mark.value for mark in sentence.take(_COLUMN)[:1]), None)
        limits = [own for own in numbers if own and own - 1 not in numbers]
        step = call(
            "age_balances", entry.name, as_of=day, by=by, where=_filters(sentence),
            since="invoice date" if sentence.take("invoice_date") or sentence.has("old") else None,
            buckets=None if is_total else limits, older_than=next(iter(numbers), 0) if is_total else None,
        )  # fmt: skip
        for mark in sentence.of("unknown"):
            mark.is_taken = sentence.word(mark.start) in ("today", "end", "run", "build", "create", "prepare")
        sentence.take(
            "ageing",
            "buckets",
            "owed",
            "overdue",
            "old",
            "older",
            "as_of",
            "due_date",
            "by",
            "days",
            "how_much",
            "which",
        )
        sentence.take(
            *["change"] * ("run" in sentence.stems),
            *["unmatched"] * ("outstanding" in sentence.stems and "not" not in sentence.stems),
        )
        told = f"Age the open items of {entry.name} at {day or 'today'}" + f" by {by}" * bool(by)
        told += f": those over {step.arguments.get('older_than', 0)} days" * is_total
        found.append(
            _proposal(told, step, sentence, is_sure and len(lists) == 1, claims=sentence.has("ageing"))
        )
    return found


def _says_overdue(entry: Entry, status: str | None) -> bool:
    own = entry.stack.fields.get(status or "")
    return bool(
        own and own.kind == "text" and any("due" in label.casefold() for label in own.load().cat.categories)
    )


def _mix(prompt: str, entries: list[Entry], around: Surroundings) -> list[Proposal]:
    found = []
    for entry in entries:
        stack, sentence = entry.stack, _marked(prompt, entry)

        def column(concept: str, version: str, entry: Entry = entry) -> str | None:
            numbers = [name for name, own in entry.stack.fields.items() if own.kind == "number"]
            own = [name for name in numbers if (terms.versions_in(name) or [terms.ACTUAL]) == [version]]
            return next(
                (name for name in own if concept in concepts.header_concepts(_unversioned(name))), None
            )

        def figures(version: str) -> tuple[str | None, str | None]:
            units, price = column("quantity", version), column("price", version)
            amount = column("sales", version) or column("amount", version)
            return amount or (price and units and f"[{price}] * [{units}]"), units

        (amount, units), (base_amount, base_units) = figures(terms.ACTUAL), figures(terms.BUDGET)
        if not (amount and units):
            continue
        named = [mark.value for mark in sentence.of(PERIOD) if is_named(mark.value)]
        compared, where = [own for period in named for own in period.split("..")], _filters(sentence)
        is_planned, is_sure = bool(base_amount and base_units) and len(compared) < 2, True
        if is_planned:
            where += (
                [Filter(column=stack.dataset.time, op="during", values=[named[0]])]
                if named and stack.dataset.time
                else []
            )
        elif len(compared) != 2 and stack.dataset.time:
            years = sorted(stack.fields[stack.dataset.time].load().dt.year.dropna().unique())
            compared, is_sure = [str(int(year)) for year in years[-2:]], len(years) == 2 and not named
        if not is_planned and len(compared) != 2:
            continue
        compared.sort(key=lambda own: span_in(own) or (0, 0))
        texts = [name for name in stack.columns if stack.fields[name].kind == "text"]
        items = [name for name in texts if concepts.header_concepts(name) & {"product", "material"}] or texts[
            :1
        ]
        asked = [mark.value for mark in sentence.take(_COLUMN)[:1]]
        sentence.take("mix", "change", "by", "allowing", "how_much", PERIOD)
        sides = (
            {"base_amount": base_amount, "base_units": base_units}
            if is_planned
            else {"periods_compared": compared}
        )
        item = next(iter(asked or items), None)
        step = call(
            "price_volume_mix",
            entry.name,
            amount=amount,
            units=units,
            item=item,
            each=bool(asked),
            where=where,
            **sides,
        )
        told = f"Price, volume and mix of {wording.unbracketed(amount)} in {entry.name}, from "
        found.append(
            (
                told + (" to ".join(compared) if not is_planned else "budget to actual"),
                step,
                sentence,
                is_sure,
            )
        )
    return [
        _proposal(told, step, sentence, is_sure and len(found) == 1)
        for told, step, sentence, is_sure in found
    ]


def _unversioned(name: str) -> str:
    return " ".join(word for word in name.split() if not terms.versions_in(word))


def _merging(prompt: str, entries: list[Entry], around: Surroundings) -> list[Proposal]:
    found = []
    for entry in entries:
        sentence, stack = _marked(prompt, entry), entry.stack
        named = [mark.value for mark in sentence.take(_COLUMN)] + [
            mark.value[0] for mark in sentence.take(_VALUE)
        ]
        sentence.take("merge", "spellings")
        for name in dict.fromkeys(named or stack.columns):
            spellings, own = stack.fields[name].spellings, stack.columns.get(name, [None])[0]
            if (
                own
                and isinstance(own.at, int)
                and len(stack.parts) == 1
                and spellings
                and (named or spellings())
            ):
                part = stack.parts[0]
                cells = absolute(
                    part.table.sheet, part.table.box._replace(left=own.at, right=own.at)
                ).replace("$", "")
                step = call(
                    "merge_spellings", column=f"[{part.workbook}]" * (len(around.workbooks) > 1) + cells
                )
                found.append((f"Merge the spellings in {name} of {entry.name}", step, sentence))
    return [_proposal(told, step, sentence, len(found) == 1) for told, step, sentence in found]
