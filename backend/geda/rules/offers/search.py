"""From the doubtful first readings to the best few that run and differ."""

from collections.abc import Iterator, Sequence

from geda.plans.run import Outcome, agree
from geda.rules.language.mentions import Mention
from geda.rules.offers import variants
from geda.rules.offers.words import MOST_OFFERS
from geda.rules.planner import Candidate
from geda.rules.proof.claim import Doubt
from geda.rules.turn import Turn
from geda_functions import Ambiguous

_WEIGHTS = {
    "word": 0.6,
    "link": 0.35,
    "figure": 0.4,
    "shape": 0.7,
    "sum": 0.8,
    "sentence": 0.5,
    "thread": 0.1,
}
_ROUNDS, _BEAM, _MOST_RUNS = 3, 3, 12
_MOST_MENTIONS = 60  # a longer prompt gets its first readings alone
_FAILED = 0.6
_TOO_FAR = 1.6  # behind the best offer


def cost(candidate: Candidate) -> float:
    """Lower is likelier. Words that are left out together count as one."""
    ends = {m.end for m in candidate.left_out if m.kind == "unknown" or m.rank == 1}
    doubts = [
        d
        for d in dict.fromkeys(candidate.doubts)
        if not (d.kind == "word" and d.mention and d.mention.start in ends and not d.mention.has("weighty"))
    ]
    named = {m.start for m in candidate.reading.mentions if m.kind == "column" and not m.loose}
    modifiers = sum(m.end in named and not m.has("weighty") for m in candidate.left_out)  # "aircraft type"
    return (
        candidate.strayed - 0.25 * modifiers + sum(map(_weight, doubts)) + _FAILED * (candidate.plan is None)
    )


def _weight(doubt: Doubt) -> float:
    mention = doubt.mention
    if doubt.slight:
        return 0
    if doubt.kind != "word" or mention is None:
        return _WEIGHTS[doubt.kind]
    if mention.kind in ("value", "period", "number") or mention.has("weighty"):
        return 1.3
    return 0.4 if mention.word.endswith(("ed", "ing", "ly")) or mention.optional else _WEIGHTS["word"]


def best_offers(turn: Turn, first: Sequence[Candidate]) -> list[Candidate]:
    pool, expanded = list(first), set[Candidate]()
    seen = {_key(candidate) for candidate in pool}
    for _ in range(_ROUNDS if len(first[0].reading.mentions) <= _MOST_MENTIONS else 0):
        waiting = sorted((c for c in pool if c not in expanded), key=cost)
        for candidate in [c for c in waiting if not c.changed][:_BEAM]:
            turn.around.progress.check()
            expanded.add(candidate)
            for other in _neighbours(turn, candidate):
                if (key := _key(other)) not in seen:
                    seen.add(key)
                    pool.append(other)
    ranked = sorted((c for c in pool if c.plan), key=cost)
    plain = next((c for c in ranked if c in first and not any(m.has("weighty") for m in c.left_out)), None)
    return _that_run(turn, ranked, plain)


def _key(candidate: Candidate) -> object:
    said = candidate.plan.model_dump_json() if candidate.plan else candidate.reading.prompt
    return said, str(sorted(candidate.meanings.items())), round(cost(candidate), 2)


def _neighbours(turn: Turn, candidate: Candidate) -> Iterator[Candidate]:
    if isinstance(candidate.failure, Ambiguous):
        yield from turn.settled(candidate, candidate.failure)
    for meanings, strayed in variants.other_meanings(candidate, turn.guesser):
        yield turn.meaning(candidate, meanings, strayed)
    for change, strayed in variants.other_requests(candidate, turn.guesser):
        yield turn.planner.changed(candidate, change, strayed + _FAILED * (candidate.plan is None) / 2)
    for mention in _beside_the_question(candidate):
        yield turn.again(candidate, candidate.reading.without([mention]), -1.15)
    if candidate.plan is None or any(doubt.kind == "shape" for doubt in candidate.doubts):
        for mention in filter(_may_obstruct, candidate.reading.mentions):
            yield turn.again(candidate, candidate.reading.without([mention]))


def _may_obstruct(mention: Mention) -> bool:
    return mention.kind in ("column", "value", "cue", "number", "period", "currency") and not mention.has(
        "which", "who", "chosen"
    )


def _that_run(turn: Turn, candidates: list[Candidate], plain: Candidate | None) -> list[Candidate]:
    """`plain` guesses at nothing, so it has the last place if it has no better."""
    found: list[tuple[Candidate, Outcome]] = []
    tried: set[str] = set()
    while candidates and len(found) < MOST_OFFERS and len(tried) < _MOST_RUNS:
        due = plain in candidates and len(found) == MOST_OFFERS - 1
        candidate = candidates.pop(candidates.index(plain) if plain and due else 0)
        assert candidate.plan
        too_far = found and not due and cost(candidate) > cost(found[0][0]) + _TOO_FAR
        if too_far or (steps := str(candidate.plan.steps)) in tried:
            continue
        tried.add(steps)
        outcome = turn.outcome(candidate)
        if isinstance(outcome, Ambiguous) and not candidate.changed:
            candidates = sorted(
                [*(c for c in turn.settled(candidate, outcome) if c.plan), *candidates], key=cost
            )
        elif isinstance(outcome, Outcome) and not any(_same(outcome, other) for _, other in found):
            found.append((candidate, outcome))
    return [candidate for candidate, _ in found]


def _same(one: Outcome, other: Outcome) -> bool:
    kinds = [outcome.result.chart and outcome.result.chart.type for outcome in (one, other)]
    shapes = [None if o.result.table is None else o.result.table.shape for o in (one, other)]
    small = all(shape is None or shape[0] <= 5_000 for shape in shapes)
    return (
        kinds[0] == kinds[1]
        and (shapes[0] == shapes[1] or one.result.value is not None)
        and small
        and agree(one, other)
    )


def _beside_the_question(candidate: Candidate) -> list[Mention]:
    """The Monday of "for the Monday meeting", and a name in an aside."""
    starts = {m.start for m in candidate.left_out}
    named = [m for m in candidate.reading.mentions if m.kind in ("value", "period")]
    return [m for m in named if m.has("aside") or (m.end in starts and m.kind == "period")]
