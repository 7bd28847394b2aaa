"""Sentences on a ledger and its budget, or on a statement."""

from collections.abc import Sequence
from dataclasses import replace

from geda.catalog import concepts
from geda.closing.books import Books
from geda.closing.finding.kinds import SIGN_OF, UnclearSign
from geda.closing.terms import BUDGET, FORECAST, PRIOR_YEAR
from geda.plans.plan import Call, Plan, call
from geda.plans.run import Outcome, run
from geda.plans.surroundings import Surroundings
from geda.rules.closing import following
from geda.rules.closing.cues import MAY_BE, OF_A_PLAN
from geda.rules.closing.earlier import last_call
from geda.rules.closing.figures import Reading, near, readings
from geda.rules.closing.marking import marked
from geda.rules.closing.scope import scope_of
from geda.rules.closing.sentence import DIMENSION, LABEL, ROLE, Sentence, stems
from geda.rules.closing.shapes import COMPARING
from geda.rules.closing.wording import words_of
from geda.rules.proposal import Proposal
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

_DEFAULTS = {"against": "budget", "figure": "variance", "version": "actual"}
_MOST_LEFT_OUT, _MOST_TRIED = 5, 6


def read(prompt: str, every: Sequence[Books], around: Surroundings, last: Plan | None) -> list[Proposal]:
    found = [own for books in every if (own := _Reading.of(prompt, books, last, around, len(every) > 1))]
    if not found:
        return []
    best = min(own.rank for own in found)
    found = [own for own in found if own.rank == best]
    calls = [own.calls[at] for at in range(_MOST_TRIED) for own in found if at < len(own.calls)]
    if calls[0].function == "account_figure" and _fits_another_table(found[0], around):
        return [replace(own, claims=False) for own in _proposals(calls[:1], found[0], False, around)]
    return _proposals(calls, found[0], all(own.is_proven for own in found), around)


def _fits_another_table(reading: "_Reading", around: Surroundings) -> bool:
    """ "Total revenue" is a statement's line only if no list of sales is open beside it."""
    sentence, books = reading.sentence, reading.books
    origins = [origin for side in books.sides for origin in side.origins]
    if sentence.has("margin", "percent", "budget") or any(
        own.workbook_id == around.context.workbook_id for own in origins
    ):
        return False
    marks = [mark for mark in sentence.marks if mark.kind in (LABEL, ROLE)]
    asked = [
        concepts.header_concepts(sentence.said(mark).removeprefix("total ")) & concepts.MONEY
        for mark in marks
    ]
    return bool(asked) and any(
        all(any(own & concepts.header_concepts(name) for name in entry.stack.columns) for own in asked)
        for entry in around.catalog.entries.values()
        if not entry.stack.is_aside and all(own.sheet is not entry.stack.parts[0].sheet for own in origins)
    )


class _Reading:
    """A sentence as read against one set of books."""

    def __init__(
        self, sentence: Sentence, books: Books, calls: list[Call], is_sure: bool, is_here: bool
    ) -> None:
        self.sentence, self.books, self.calls = sentence, books, calls
        self.left_out = sentence.left_over
        # A part of a line's name may be the whole of an input's, as Pro is of Pro revenue.
        is_loose = sentence.has_loose_marks and calls[0].function == "account_figure" and books.is_statement
        self.is_proven = is_sure and not (self.left_out or is_loose)
        lacks_base = any(
            sentence.has(cue) and not books.side(version)
            for cue, version in (("budget", BUDGET), ("forecast", FORECAST))
        )
        is_whole = books.is_statement and not sentence.has("spend", DIMENSION, "transactions")
        headers = [mark for mark in sentence.marks if mark.kind == DIMENSION]
        is_literal = all(stems(mark.value) == sentence.stems[mark.start : mark.end] for mark in headers)
        self.rank = (
            len(self.left_out),
            lacks_base,
            not is_literal,
            not is_here,
            len(books.sides) == 1,
            not (is_whole and sentence.has(ROLE, "margin")),
        )

    @classmethod
    def of(
        cls, prompt: str, books: Books, before: Plan | None, around: Surroundings, is_named: bool
    ) -> "_Reading | None":
        sentence, last = marked(prompt, books), last_call(before)
        if last and last.arguments.get("table", books.name) != books.name:
            last = None
        is_fragment = bool(last) and following.is_fragment(sentence)
        if not (is_fragment or _is_about(sentence, books, bool(last))):
            return None
        builds_on = before is not None and (following.leads_on(sentence) or following.points_back(sentence))
        if before and builds_on and not last:
            last = following.as_on_books(before, books)
            if last is None or not sentence.has(*COMPARING, "why", "left", "used"):
                return None
        scope = scope_of(sentence, books, around.today)
        if last and is_fragment:
            found = following.changed(last, sentence, books, scope)
        else:
            if last and builds_on:
                following.inherit(last, sentence, books, scope)
            found = readings(sentence, books, scope)
        if (scope.is_unsure or sentence.left_over) and not is_fragment:
            found += near(found[0], books)
        calls = [_call(own, books.name if is_named else "") for own in found]
        asking = around.context.workbook_id
        is_here = bool(last) or any(origin.workbook_id == asking for origin in books.actual.origins)
        own = cls(sentence, books, calls, not scope.is_unsure, is_here)
        return own if len(own.left_out) <= _MOST_LEFT_OUT and (is_fragment or own._is_worth_it()) else None

    @property
    def is_beyond_one_table(self) -> bool:
        """Whether the table planner would have to line up two tables, or might add income to costs."""
        return self.books.is_statement or self.books.tables > 1 or "profit" in self.books.roles

    def _is_worth_it(self) -> bool:
        first = self.calls[0]
        if self.sentence.has("chart") and not (self.is_beyond_one_table or self.sentence.has("waterfall")):
            return False
        if first.function != "account_figure" or "per" in first.arguments:
            return (
                self.is_proven
                or self.is_beyond_one_table
                or self.sentence.has(*OF_A_PLAN - {"budget"}, "why", "pack")
            )
        is_spend = self.sentence.has("spend") and not self.sentence.has("budget", "actual")
        if self.books.is_statement:
            return self.is_proven or (self.sentence.has(LABEL, ROLE) and len(self.left_out) <= 1)
        return not self.left_out and (self.is_beyond_one_table or is_spend)


def _is_about(sentence: Sentence, books: Books, follows: bool) -> bool:
    if sentence.has("pack", "dashboard"):
        return not sentence.has("which", "how_many", "how_much")
    if sentence.has("forecast") and not books.side(FORECAST) and not sentence.has("run_rate"):
        return False
    if sentence.has("run_rate"):
        return True
    if books.is_statement:
        return sentence.has(LABEL, "margin", "line", *MAY_BE - {"why", "actual"})
    if len(books.sides) == 1:
        return False
    has_prior = bool(books.side(PRIOR_YEAR)) and sentence.has("prior_year", "yearly")
    is_of_kind = sentence.has("spend") or ("profit" in books.roles and sentence.has(ROLE, "margin"))
    is_actual = sentence.has("actual") and books.tables > 1
    return (
        sentence.has(*OF_A_PLAN, "forecast", "projection")
        or has_prior
        or is_of_kind
        or is_actual
        or (follows and sentence.has("why", "transactions") and following.points_back(sentence))
    )


def _call(reading: Reading, table: str) -> Call:
    function, arguments = reading
    defaults = (
        {"figure": "left"} if function == "budget_outlook" else {} if function == "make_pack" else _DEFAULTS
    )
    defaults = {"version": "actual"} if function == "account_figure" else defaults
    given = {
        name: own for name, own in (arguments | {"table": table}).items() if own and own != defaults.get(name)
    }
    return call(function, **given)


def _proposals(
    calls: Sequence[Call], reading: _Reading, is_proven: bool, around: Surroundings
) -> list[Proposal]:
    """Readings that give the same answer are one. A pack is not built just to be offered."""
    results: dict[str, Call] = {}
    failures: list[Exception] = []
    for own in calls[:_MOST_TRIED]:
        if len(results) == 3:
            break
        try:
            key = str(own) if own.function == "make_pack" else _gist(run(Plan(steps=[own]), around))
            results.setdefault(key, own)
        except UnclearSign as unclear:
            return _signs(own, unclear, reading)
        except (Unanswerable, Ambiguous) as failure:
            failures.append(failure)
    if not results and is_proven and reading.is_beyond_one_table:
        raise failures[0]
    if len(results) == 1 and is_proven:
        (own,) = results.values()
        return [Proposal(words_of(own), Plan(steps=[own]), proven=True)]
    left_out = wording.listing(f"'{words}'" for words in reading.left_out)
    is_plain = calls[0].function == "account_figure" and bool(
        reading.left_out or reading.sentence.has_loose_marks
    )
    claims = (reading.is_beyond_one_table or not reading.left_out) and not is_plain
    question = f"I could not place {left_out}." if left_out else ""
    return [
        Proposal(words_of(own), Plan(steps=[own]), claims=claims, question=question)
        for own in results.values()
    ]


def _gist(outcome: Outcome) -> str:
    result = outcome.result
    if result.value is not None or result.table is None:
        return repr(round(result.value, 6) if isinstance(result.value, float) else result.value)
    return repr(sorted(map(str, result.table.to_numpy().tolist())))


def _signs(own: Call, unclear: UnclearSign, reading: _Reading) -> list[Proposal]:
    """Taking one is remembered for the workbook."""
    found = []
    for kind, words in (("cost", "costs"), ("income", "income")):
        signs = [*own.arguments.get("signs", []), *(f"{line}: {kind}" for line in unclear.lines)]
        plan = Plan(steps=[own.model_copy(update={"arguments": own.arguments | {"signs": signs}})])
        meanings = {SIGN_OF + fold(line): kind for line in unclear.lines}
        told = f"Count {wording.listing(unclear.lines, most=4)} as {words}: {words_of(own)}"
        found.append(Proposal(told, plan, claims=True, question=str(unclear), meanings=meanings))
    return [replace(one, workbook=reading.books.actual.origins[0].workbook) for one in found]
