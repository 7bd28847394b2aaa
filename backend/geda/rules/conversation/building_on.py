"""A prompt's first readings: as a new question, as a change to the last one, or as both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from geda.plans.library import Library
from geda.rules.conversation import follow_up
from geda.rules.conversation.from_plan import request_of
from geda.rules.language.mentions import Reading
from geda.rules.planner import Candidate, Planner
from geda.rules.proof.claim import Doubt
from geda.rules.request import Request
from geda.rules.thread import Thread

_CLEANING = ("clean_copy", "remove_duplicates")
_UNSURE = "That may or may not build on the last question."


@dataclass(frozen=True)
class Before:
    """What came before a prompt."""

    answered: Request | None
    declined: list[Request] | None  # what the last prompt may have meant, if it got no answer
    midway: bool  # there was a prompt at all
    cleaning: bool  # the last answer proposed to drop rows, which the sheet may still have

    @classmethod
    def of(cls, thread: Thread, library: Library) -> "Before":
        answered = thread.request or (request_of(thread.plan, library) if thread.plan else None)
        calls = thread.plan.calls if thread.plan and thread.declined is None else []
        midway = thread.plan is not None or thread.declined is not None
        return cls(answered, thread.declined, midway, any(call.function in _CLEANING for call in calls))

    @property
    def requests(self) -> list[Request]:
        return [*(self.declined or ()), *filter(None, [self.answered])]


def in_conversation(
    alone: list[Candidate], readings: Sequence[Reading], before: Before, planner: Planner
) -> list[Candidate]:
    """`alone` has the prompt as a new question on each likely table. The likeliest comes first."""
    if before.cleaning:
        return _doubted(alone, "I read the sheet as it is, with any repeated rows that it still has.")
    related = _related(alone, readings, before, planner)
    return _on_the_same_row(related, alone, before, planner) or related


def _on_the_same_row(
    related: list[Candidate], alone: list[Candidate], before: Before, planner: Planner
) -> list[Candidate]:
    """After a look-up of one row, a short question that names no other may well be about that row."""
    last = next(iter(before.requests), None)
    own = next((c for c in alone if last and c.reading.entry.name == last.dataset), None)
    if last is None or own is None or own.request is None:
        return []
    stack, new = own.reading.entry.stack, own.request
    row = [
        item
        for item in last.filters
        if item.op == "=" and len(item.values) == 1 and not item.negate
        if item.column in stack.fields and stack.is_unique(item.column)
    ]
    stays = related[0].request is not None and any(item in related[0].request.filters for item in row)
    if stays or not row or not follow_up.names_only_columns(own.reading, new):
        return []

    def keep_the_row(request: Request) -> None:
        request.filters = row
        request.cues -= {"anaphor"}

    kept = planner.changed(own, keep_the_row, -0.2)
    return _doubted([kept, *related], _UNSURE) if kept.plan else []


def _related(
    alone: list[Candidate], readings: Sequence[Reading], before: Before, planner: Planner
) -> list[Candidate]:
    if not before.requests:
        adrift = before.midway and follow_up.is_a_fragment(alone[0].reading, alone[0].request)
        return _doubted(alone, "I could not tell what that builds on.") if adrift else alone
    following, relations = [], set()
    for place, last in enumerate(before.requests):
        reading = next((one for one in readings if one.entry.name == last.dataset), None)
        fits = reading is not None and len(reading.unknown) <= len(alone[0].reading.unknown)
        own = next((c for c in alone if fits and c.reading is reading), alone[0])
        relations.add(relation := follow_up.relation(own.reading, own.request, last))
        if reading and relation != "new":
            following.append(replace(planner.candidate(reading, last), strayed=0.15 * place))
    if relations == {"new"}:
        return _doubted(alone, _UNSURE) if follow_up.has_a_loose_pronoun(alone[0].reading) else alone
    plan, either = following[0].plan if following else None, relations == {"either"}
    if before.declined is not None:
        following = _doubted(following, "The last question got no answer to build on.")
    elif either and (plan is None or (alone[0].plan and alone[0].plan.steps == plan.steps)):
        return [*alone, *_doubted(following, _UNSURE)]
    elif either and alone[0].plan:
        following = _doubted(following, _UNSURE)
    return [*following, *_doubted(alone, _UNSURE, 0.1 if either else 0.9)]


def _doubted(candidates: list[Candidate], why: str, strayed: float = 0) -> list[Candidate]:
    return [replace(one, strayed=one.strayed + strayed).doubted(Doubt("thread", why)) for one in candidates]
