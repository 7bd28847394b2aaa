"""=GEDA(), =GEDA.FORMULA() and =GEDA.EXPLAIN(): a prompt is planned once, and its plan rerun from then on."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from geda.answers import Answer, Value
from geda.assistant import Assistant, Context
from geda.errors import GedaError
from geda.progress import Progress
from geda.rules.offers.words import LEAVING_OUT
from geda.server.worksheet.calls import Batch, Call, Result, cells, invalid, not_available
from geda.server.worksheet.pace import Pace
from geda.server.worksheet.ranges import only_these
from geda.server.worksheet.remembered import Remembered, digest
from geda.sheets import Workbook

_PLANS = "formula plans"
_CACHED_ANSWERS = 5_000
_CACHED_RANGES = 16


@dataclass
class _Cache:
    """It holds while the workbooks, the settings and the company's rates are the same."""

    basis: object = None
    answers: dict[tuple[str, ...], Answer] = field(default_factory=dict)
    cutouts: dict[tuple[str, ...], Workbook] = field(default_factory=dict)


class Questions:
    def __init__(self, assistant: Assistant, pace: Pace) -> None:
        self._assistant, self._pace = assistant, pace
        self._cache = _Cache()
        self._lock = threading.Lock()

    def start_afresh(self, workbook_id: str) -> None:
        """For Refresh: compute everything again, from whichever workbooks are open. The plans stay."""
        self._cache = _Cache()
        plans = Remembered(self._assistant.store, _PLANS, workbook_id)
        for key, entry in list(plans.entries.items()):
            plans.put(key, entry | {"workbooks": []})
        plans.save()

    def answer(
        self, batch: Batch, calls: Sequence[Call], progress: Progress
    ) -> Iterator[tuple[Call, Result]]:
        assistant = self._assistant
        workbooks = assistant.workbooks(Context(batch.workbook_id, progress=progress))  # once for all calls
        own = next((workbook for workbook in workbooks if workbook.id == batch.workbook_id), None)
        if own is None:
            raise GedaError("This workbook is not connected to GEDA; open the GEDA pane and press Refresh.")
        cache = self._cache_for((workbooks, assistant.settings, assistant.rates.company_rates()))
        plans = Remembered(assistant.store, _PLANS, own.id)
        digests = {
            at: digest(batch.ranges[at].model_dump_json()) for at in {a for c in calls for a in c.ranges}
        }
        try:
            for call in calls:
                progress.check()
                data = (own.id, *(digests[place] for place in call.ranges))
                answer = cache.answers.get((call.text, *data))
                if answer is None:
                    try:
                        scope = [self._cutout(cache, data, batch, call, own)] if call.ranges else workbooks
                    except GedaError as error:
                        yield call, invalid(str(error))
                        continue
                    answer = self._compute(call, batch, Context(own.id, None, scope, progress), plans)
                    progress.check()  # a stopped request is answered as an error, which is not to be kept
                if answer and answer.status != "error" and len(cache.answers) < _CACHED_ANSWERS:
                    cache.answers[call.text, *data] = answer
                yield call, _result(call, answer, batch.from_1904) if answer else {"unchanged": True}
        finally:
            plans.save()

    def _cache_for(self, basis: object) -> _Cache:
        with self._lock:
            if self._cache.basis != basis:
                self._cache = _Cache(basis)
            return self._cache

    def _cutout(
        self, cache: _Cache, data: tuple[str, ...], batch: Batch, call: Call, own: Workbook
    ) -> Workbook:
        """The same values give the same Sheets, whose tables the assistant then knows already."""
        if cutout := cache.cutouts.get(data):
            return cutout
        cutout = only_these([batch.ranges[place] for place in call.ranges], own, batch.from_1904)
        if len(cache.cutouts) >= _CACHED_RANGES:
            cache.cutouts.clear()
        cache.cutouts[data] = cutout
        return cutout

    def _compute(self, call: Call, batch: Batch, context: Context, plans: Remembered) -> Answer | None:
        """None where only a model could tell, and no cell is waiting."""
        assistant = self._assistant
        # The same words may mean something else over other columns.
        key = digest(call.text, [_heading(batch, place) for place in call.ranges])
        answer = None
        if entry := plans.entries.get(key):
            if closed := sorted(set(entry["workbooks"]) - {book.name for book in context.workbooks or ()}):
                return Answer(
                    status="unanswerable",
                    text=f"Open {', '.join(closed)}, which this was computed from, or press Refresh to "
                    "compute it from the open workbooks.",
                )
            answer = assistant.rerun(entry["plan"], context)
            if any("sql" in step for step in entry["plan"].get("steps", ())):
                return answer  # a model would word it anew, and the cell would change its meaning unseen
        if answer is None or answer.status != "answered":
            model = assistant.model if assistant.settings.uses_model else None
            if model and batch.checking:
                return answer
            with self._pace.turn(model, context.progress):
                answer = assistant.ask(call.text, context=context)
        if answer.offers:
            return _without_a_click(answer, assistant.rules.wordings(answer, assistant.surroundings(context)))
        if answer.status == "answered" and answer.plan and not answer.edits:
            others = {
                source.workbook for source in answer.sources if source.workbook_id != context.workbook_id
            }
            plans.put(key, {"plan": answer.plan, "workbooks": sorted(others)})
        return answer


def _heading(batch: Batch, place: int) -> Any:
    passed = batch.ranges[place]
    first_row = passed.values[0] if passed.values else []
    return passed.address.rpartition("!")[0], [value for value in first_row if isinstance(value, str)]


def _result(call: Call, answer: Answer, from_1904: bool) -> Result:
    if answer.status == "unanswerable":
        return not_available(answer.text)
    if answer.status == "clarify":
        choices = f" Say which in the prompt: {'; '.join(answer.options)}." if answer.options else ""
        return invalid(answer.text + choices)
    if answer.status == "chat":
        return invalid('Ask something about the data, as in =GEDA("total by month").')
    if answer.status == "error":
        return invalid(answer.text)
    if call.function == "EXPLAIN":
        return cells([[_explanation(answer)]])
    if call.function == "FORMULA":
        if answer.formula:
            return cells([[answer.formula]])
        return not_available("No single Excel formula gives this answer; use =GEDA() for it.")
    if answer.edits:
        return invalid("A formula cannot change the workbook; ask for this in the GEDA pane.")
    if answer.value is None and answer.table:
        header: list[Value] = [*answer.table.columns]
        return cells([header, *answer.table.rows], from_1904)
    return cells([[answer.text if answer.value is None else answer.value]], from_1904)


def _explanation(answer: Answer) -> str:
    places = "; ".join(f"[{source.workbook}]{source.sheet}!{source.range}" for source in answer.sources)
    parts = [answer.text, answer.reading and f"Read as: {answer.reading}", places and f"From: {places}"]
    return " ".join(part if part.endswith(".") else f"{part}." for part in (*parts, *answer.notes) if part)


def _without_a_click(offer: Answer, wordings: list[str]) -> Answer:
    """A cell cannot pick a reading, so it says how to ask for one."""
    prompts = " or ".join(f'"{words}"' for words in wordings)
    advice = (
        f"Write {prompts}." if wordings else "Name the columns as their headers do, or ask in the GEDA pane."
    )
    if all(LEAVING_OUT in option for option in offer.options):  # the data lacks something
        return Answer(status="unanswerable", text=f"{offer.text.partition(' Do you mean')[0]} {advice}")
    return Answer(status="clarify", text=f"GEDA is not sure what that means. {advice}")
