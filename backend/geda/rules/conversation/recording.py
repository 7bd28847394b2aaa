"""What each kind of reply leaves in the thread."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from geda.answers import Answer, Source
from geda.plans.run import Outcome
from geda.plans.surroundings import Surroundings
from geda.rules.language.meanings import NOTHING
from geda.rules.offers.words import offer_words
from geda.rules.passes.parse import Reworded
from geda.rules.planner import Candidate
from geda.rules.request import Request
from geda.rules.thread import Offer, OpenQuestion, Thread
from geda_functions import Ambiguous, Filter, Unanswerable


def answered(
    thread: Thread,
    request: Request | None,
    outcome: Outcome | None = None,
    around: Surroundings | None = None,
) -> None:
    """An edit in place is nothing to build on, or the next question would repeat it."""
    thread.question, thread.offered, thread.declined, thread.plan = None, {}, None, None
    thread.request = None
    if request and outcome and around and (request.has("sheet") or not outcome.result.edits):
        thread.request = replace(request, found=_names_given(request, outcome, around))


def stopped(thread: Thread, prompt: str, candidate: Candidate, reason: Ambiguous | Unanswerable) -> Answer:
    thread.offered, thread.question = {}, None
    thread.declined = [candidate.request] if candidate.request else []
    if isinstance(reason, Unanswerable):
        return Answer(status="unanswerable", text=str(reason))
    workbook = _workbook(candidate) if _is_lasting(candidate, reason.phrase or "") else None
    reworded = reason.prompts if isinstance(reason, Reworded) else {}
    thread.question = OpenQuestion(prompt, reason.options, reason.phrase, reworded, workbook)
    return Answer(status="clarify", text=str(reason), options=reason.options)


def offers_of(
    candidates: Sequence[Candidate], around: Surroundings, selection: tuple[str, Source] | None
) -> list[tuple[str, Offer]]:
    several = len({candidate.reading.entry for candidate in candidates}) > 1
    offers: dict[str, Offer] = {}
    for one in candidates:
        assert one.plan
        offer = Offer(one.plan, one.request, _workbook(one), _settled_by(one), selection)
        offers.setdefault(offer_words(one, around.library, several), offer)
    return list(offers.items())


def _workbook(candidate: Candidate) -> str:
    return candidate.reading.entry.stack.parts[0].workbook


def _settled_by(candidate: Candidate) -> dict[str, str]:
    """A reading with another figure or shape than its words give settles nothing about them."""
    meanings = dict(candidate.meanings)
    unknown = {mention.word for mention in candidate.reading.unknown}
    for doubt in candidate.doubts if not candidate.changed else ():
        if doubt.mention and doubt.kind == "link" and doubt.column and doubt.mention.kind == "column":
            meanings[doubt.mention.word] = doubt.column
        elif (
            doubt.mention
            and doubt.kind == "word"
            and (doubt.mention.word in unknown or doubt.mention.optional)
        ):
            meanings[doubt.mention.word] = NOTHING
    return {words: meaning for words, meaning in meanings.items() if _is_lasting(candidate, words)}


def _is_lasting(candidate: Candidate, words: str) -> bool:
    """Which Chris, a name that was left out, or how a date is written holds only this time."""
    own = [m for m in candidate.reading.mentions if m.word == words]
    passing = any(
        m.kind in ("period", "currency") or (m.start and not m.text.islower() and m.kind != "column")
        for m in own
    )
    named = any(
        m.kind == "value" and set(words.split()) <= set((m.options[0].value or "").casefold().split())
        for m in own
    )
    return not (words.startswith("[") or passing or named)


def _names_given(request: Request, outcome: Outcome, around: Surroundings) -> Filter | None:
    """The few things that a question of which or who picked out."""
    table, value = outcome.result.table, outcome.result.value
    fields = around.catalog.entries[request.dataset].dataset.fields
    # After "which client sent order 17?", "their" is the client's. After a name, it is still that name's.
    coded = any(getattr(fields.get(item.column), "identifier", False) for item in request.filters)
    if coded and table is None and len(request.subjects) == 1 and isinstance(value, str):
        table = pd.DataFrame({request.subjects[0].column: [value]})
    if request.groups or table is None or not 0 < len(table) <= 50:
        return None
    field = fields.get(table.columns[0])
    if field is None or field.kind != "text" or not (request.subjects or request.rows):
        return None
    return Filter(column=field.name, values=list(table[field.name].dropna().unique()))
