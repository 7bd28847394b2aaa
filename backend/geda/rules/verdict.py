"""What becomes of a prompt: a proven answer, a short question, a refusal or offers."""

from dataclasses import dataclass

from geda.plans.check import InvalidPlan
from geda.plans.run import Outcome, agree
from geda.rules.defaults import NoFigure
from geda.rules.language.meanings import choices_for
from geda.rules.language.mentions import Mention
from geda.rules.offers.words import not_in_the_data
from geda.rules.planner import Candidate
from geda.rules.proof.claim import Doubt
from geda.rules.turn import Turn
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

_TIE = 0.03  # readings that stray no more than this from each other are all run, and must agree
_NEAR = 0.45  # one that strays this little may stand in where the best makes no sense
_FAR = 0.85
_ALIKE = 0.6  # a name this close to something in the data may be another word for it


@dataclass(frozen=True)
class Proven:
    candidate: Candidate
    outcome: Outcome


@dataclass(frozen=True)
class Stopped:
    """All is understood, but the data lacks it or leaves one thing open."""

    candidate: Candidate
    reason: Ambiguous | Unanswerable


def proven(turn: Turn, first: list[Candidate]) -> Proven | Stopped | None:
    """It needs no embedding model."""
    best = first[0]
    if best.plan is None and not isinstance(best.failure, Ambiguous):
        best = next((c for c in first if c.plan and c.strayed <= best.strayed + _NEAR), best)
    if isinstance(best.failure, Ambiguous):
        others = [
            c for c in first if c.proven and c.strayed <= best.strayed + _NEAR and not best.failure.phrase
        ]
        if not others:
            settled = next(turn.settled(best, best.failure), None)
            alone = not (best.doubts or isinstance(best.failure, NoFigure)) and (
                settled is None or settled.proven
            )
            return Stopped(best, best.failure) if alone else None
        best = others[0]
    tied = [c for c in first if c.plan and abs(c.strayed - best.strayed) <= _TIE and c.last is best.last]
    return _agreed(turn, tied) if any(c.proven for c in tied) else None


def _agreed(turn: Turn, tied: list[Candidate]) -> Proven | Stopped | None:
    names = [candidate.reading.entry.name for candidate in tied]
    phrase = "which table: " + " / ".join(sorted(names))
    chosen = choices_for(tied[0].reading.entry, turn.choices).get(phrase)
    tied = sorted([c for c in tied if c.reading.entry.name == chosen] or tied, key=lambda c: not c.proven)
    best, outcomes = tied[0], [turn.outcome(candidate) for candidate in tied]
    worked = [
        (c, outcome)
        for c, outcome in zip(tied, outcomes, strict=True)
        if not isinstance(outcome, Unanswerable)
    ]
    best, outcome = next(iter(worked), (best, outcomes[0]))
    if not best.proven:
        return None
    if not isinstance(outcome, Outcome):
        return (
            None
            if isinstance(outcome, InvalidPlan) and "no column" in str(outcome)
            else Stopped(best, outcome)
        )
    if _is_nothing(best, outcome):
        return None
    differing = [c for c, other in worked[1:] if not agree(outcome, other)]
    if any(candidate.proven for candidate in differing):
        return Stopped(
            best, Ambiguous(f"Which table do you mean: {wording.listing(names, 'or')}?", names, phrase)
        )
    return None if differing else Proven(best, outcome)


def _is_nothing(candidate: Candidate, outcome: object) -> bool:
    """Zero or no rows, from more than values that were typed out: often a condition was misread."""
    request = candidate.request
    if request is None or request.function or not isinstance(outcome, Outcome) or outcome.result.edits:
        return False
    table, value = outcome.result.table, outcome.result.value
    empty = (value == 0 and not isinstance(value, bool)) or (table is not None and table.empty)
    read = request.thresholds or any(item.op != "=" or item.negate for item in request.filters)
    loose = any(m.loose for m in candidate.reading.mentions) or candidate.last is not None
    return bool(empty and (read or (loose and request.filters)))


def offers(turn: Turn, first: list[Candidate]) -> tuple[str, list[Candidate]]:
    """Why there is no proof, and the readings on offer. There are none where the data surely lacks a name."""
    best = first[0]
    unknown = [m for m in best.reading.unknown if any(m.start == own.start for own in best.left_out)]
    why = not_in_the_data(best.reading, unknown) if unknown else _reason(best)
    if best.proven and _is_nothing(best, turn.outcome(best)):
        why = "No row fits the question as I read it."
    if any(_is_a_missing_name(turn, best, mention) for mention in unknown):
        return why, []
    from geda.rules.offers.search import best_offers  # a proof does not wait for it to load

    return why, best_offers(turn, first)


def _reason(candidate: Candidate) -> str:
    doubts: list[Doubt] = sorted(candidate.doubts, key=lambda doubt: doubt.kind != "sentence")
    return doubts[0].why if doubts else str(candidate.failure or "That can be read in more than one way.")


def _is_a_missing_name(turn: Turn, candidate: Candidate, mention: Mention) -> bool:
    """A capital in mid-sentence, where a value would stand, and nothing like it in the table."""
    reading = candidate.reading
    earlier = [m for m in reading.mentions if m.end <= mention.start and m.word != "the"]
    placed = (
        "left_out" not in mention.cues
        and bool(earlier)
        and earlier[-1].word in ("for", "in", "at", "from", "of", "did", "does", "to", "with")
    )
    if not (placed and (mention.text.istitle() or mention.has("country"))) or "column" in reading.cues:
        return False
    return all(near < _ALIKE for _, near in turn.guesser.meanings(mention.text, reading.entry)[:1])


def instead(turn: Turn, first: list[Candidate], stopped: Stopped) -> list[Candidate]:
    """Where the data has nothing for a reading: close ones, such as another table's or another date's."""
    entry = stopped.candidate.reading.entry
    dates = [name for name in entry.stack.columns if entry.stack.fields[name].kind == "date"]
    request = stopped.candidate.request
    if isinstance(stopped.reason, Ambiguous) or not (
        len(first) > 1 or len(dates) > 1 or (request and request.thresholds)
    ):
        return []
    from geda.rules.offers.search import best_offers, cost

    return [
        c
        for c in best_offers(turn, first)
        if cost(c) < _FAR and not any(m.has("weighty") for m in c.left_out)
    ]
