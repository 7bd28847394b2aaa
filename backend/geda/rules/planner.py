"""The built-in planner: read the prompt on each likely dataset, and take a clear winner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from geda.plans.library import Function
from geda.plans.plan import PREVIOUS, Call, Plan
from geda.rules import follow_up, merging
from geda.rules.forms import FORMS
from geda.rules.forms.team import team_call, understand_with
from geda.rules.language.mentions import Reading
from geda.rules.parse import BE, NotUnderstood
from geda.rules.request import Request
from geda_functions import Ambiguous, Unanswerable

_TIE = 0.05  # readings this close are both run, and must agree
_NEAR = 0.75  # a reading this close to the best may stand in where the best makes no sense
# A plan that leaves one of these cues unspent would answer another question than the one asked.
_WEIGHTY = {
    "not", "none", "blank", "gt", "ge", "lt", "le", "or_more", "or_less", "more", "less", "negative",
    "superlative", "growth", "rise", "fall", "change", "difference", "ratio", "share", "percent", "rate",
    "over_budget", "under_budget", "running", "moving", "year_to_date", "period_on_period", "mean",
    "median", "std", "range", "percentile", "quartile", "contains", "starts", "ends", "closest",
    "threshold", "mean_of_count", "versus", "correlation", "relation", "minus", "divide", "same", "convert",
    "else", "distribution", "breakdown", "of_top", "of_any", "column", "sheet", "since", "selection",
    "what_if", "remaining", "absolute", "weighted", "time_of_day", "weekday", "week", "month", "quarter",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Candidate:
    """One reading, as far as it got: a plan, or the reason why there is none."""

    reading: Reading
    request: Request | None
    plan: Plan | None = None
    failure: Ambiguous | Unanswerable | None = None
    follows: bool = False


def plan(
    readings: Sequence[Reading],
    functions: Sequence[Function],
    last: Request | None,
    asked_back: bool,
    today: date,
) -> list[Candidate]:
    """The candidates that tie for best. Either all have a plan, or there is one, with its failure."""
    if last and (same := next((r for r in readings if r.entry.name == last.dataset), None)):
        candidate = _candidate(same, functions, last, asked_back, today)
        if candidate.follows and not isinstance(candidate.failure, NotUnderstood):
            return [candidate]
    candidates: list[Candidate] = []
    for reading in readings:
        planned = [candidate for candidate in candidates if candidate.plan]
        if reading.score < readings[0].score - _NEAR or (
            planned and reading.score < planned[0].reading.score - _TIE
        ):
            break
        candidates.append(_candidate(reading, functions, last, asked_back, today))
        if getattr(candidates[-1].failure, "phrase", None) and not planned and reading.score > 0.5:
            return candidates[-1:]
    return [candidate for candidate in candidates if candidate.plan] or candidates[:1]


def _candidate(
    reading: Reading, functions: Sequence[Function], last: Request | None, asked_back: bool, today: date
) -> Candidate:
    request, follows = None, False
    try:
        reading, request = understand_with(reading, functions, today)
        follows = last is not None and follow_up.continues(reading, request, last, asked_back)
        if last and follows:
            if not _fits(last, reading):
                raise NotUnderstood(
                    "That is in another table than the last answer; ask it as a whole question."
                )
            request = merging.counting_units(reading.entry, last, request)
            request = merging.merged(last, request, instead="instead" in reading.prompt.casefold())
            if not asked_back and reading.mentions[0].word == "and" and _asks_the_same(request, last):
                raise NotUnderstood("I could not tell what to change in the last question; ask it in full.")
        elif request.has("anaphor") or (last is None and _leans_on_nothing(reading)):
            raise Ambiguous("Which one do you mean? Name it and ask again.")
        return Candidate(reading, request, _plan(reading, request.copy(), functions), follows=follows)
    except (Ambiguous, Unanswerable) as failure:
        return Candidate(reading, request, failure=failure, follows=follows)


def _asks_the_same(request: Request, last: Request) -> bool:
    return request.cues <= last.cues and replace(request, cues=last.cues, notes=last.notes) == last


def _leans_on_nothing(reading: Reading) -> bool:
    """ "How many of them", where the question before found no answer."""
    at = next((n for n, m in enumerate(reading.mentions) if m.word in ("of them", "of those")), None)
    earlier, words = reading.mentions[:at], [m.word for m in reading.mentions if m.word.isalpha()]
    return words[-2:] in (["for", "those"], ["on", "those"]) or (
        at is not None and not any(m.kind in ("column", "table", "value") or m.has("people") for m in earlier)
    )


def _fits(last: Request, reading: Reading) -> bool:
    columns = {item.column for item in last.filters} | {
        group.column for group in [*last.groups, *last.subjects]
    }
    return last.dataset == reading.entry.name or all(
        column in reading.entry.dataset.fields for column in columns
    )


def _unanswered(reading: Reading, last: Call) -> str | None:
    """Who and which one are not answered by a figure."""
    first, second = (*(m.word for m in reading.mentions[:2]), "")[:2]
    if first not in ("who", "which") or (second in (*BE, "of", "number of") and first == "which"):
        return None
    if _gives_only_amounts(reading, last, first):
        asked_for = reading.mentions[1].kind == "column" and second and first == "which"  # "which price"
        figure = not asked_for
    else:
        figure = last.function == "aggregate" and not last.arguments.get("groups")
    return first if figure and last.arguments["data"] != PREVIOUS else None


def _gives_only_amounts(reading: Reading, last: Call, question: str) -> bool:
    """Whether every column of the answer is money or, for "who", anything else that adds up."""
    fields = [reading.entry.dataset.fields.get(name) for name in last.arguments.get("columns") or ()]
    return bool(fields) and all(
        f and f.kind == "number" and (f.currency or (question == "who" and f.additive)) for f in fields
    )


def _plan(reading: Reading, request: Request, functions: Sequence[Function]) -> Plan:
    if team := next((one for one in functions if request.team and one.name == request.function), None):
        calls = team_call(reading.entry, request, team)
    else:
        calls = next(calls for form in FORMS if (calls := form(reading.entry, request)))
    if left := request.cues & _WEIGHTY:
        words = next((m.text for m in reading.mentions if m.cues & left), None)
        part = f"'{words}'" if words else "all of that"
        raise NotUnderstood(
            f"I could not work {part} into the calculation; try a simpler question, or one step at a time."
        )
    if (word := _unanswered(reading, calls[-1])) and not request.function:
        raise NotUnderstood(f"I could not tell which column says {word}; name the one that you want.")
    return Plan(steps=[*calls], notes=request.notes, formula=request.has("formula"))
