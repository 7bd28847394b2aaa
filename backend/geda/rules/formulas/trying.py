"""What-if and goal seek. The formulas tell which: a figure given for a cell that feeds the one asked about is
a what-if, and a figure for one that is fed by it is a goal.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, takewhile

from geda.catalog.words import phrase
from geda.formulas.finding import RESPELLED
from geda.formulas.trials import Change
from geda.rules.formulas.clauses import Cells, Clause, changes, meanings, pairings
from geda.rules.formulas.mentions import PROFITS, Mention, is_literal
from geda.rules.formulas.sentence import READINGS, Reading, Sentence
from geda_functions.engine import wording

_DIFFERENCE = re.compile(
    r"(?i)\bby how much\b|\bhow much (?:higher|lower|more|less)\b|\bwhat(?:'s| is| would be) the "
    r"(?:change|difference|increase|decrease|drop|fall|rise) in\b"
)
_ASKING = {"what", "which", "how", "much", "many", "level", "value", "of", "the", "a", "our", "is", "s"}


def trials(said: Sentence) -> Iterator[Reading]:
    _drop_present_values(said)
    amounts = [own for own in said.found if own.kind == "amount"]
    if not said.labels or not (amounts or "break_even" in said.cues):
        return
    # "Top 3 by revenue" and "sales in June 2022" have labels and amounts too.
    if not said.explicit and (not said.sure or any(map(_is_year, amounts))):
        return
    for at, clauses in enumerate(pairings(said.found)):
        clauses = _each(said, _shared(said, clauses))
        free = [
            own
            for own in said.labels
            if all(own.text != clause.label.text or own.key != clause.label.key for clause in clauses)
        ]
        sought = [own for own in free if _is_sought(said, own)]
        seeks = list(islice(_goal_seeks(said, clauses, free, sought), READINGS))
        readings = seeks or [
            *_as_growth(said, clauses, free),
            *islice(_what_ifs(said, clauses, free), READINGS),
        ]
        if readings:
            # With one amount, the other pairing is as good if it is the only one that the formulas allow.
            said.sure &= not any(clause.strained for clause in clauses) and not (at and len(amounts) > 1)
            yield from readings
            return
    for clauses in islice(pairings(said.found), 1):
        free = [own for own in said.labels if all(own is not clause.label for clause in clauses)]
        if guesses := list(islice(_goal_seeks(said, clauses, free, free), READINGS)):
            said.sure = False
            yield from guesses
        elif said.sure and len(clauses) == len(free) == 1 and not clauses[0].strained:
            yield from _unrelated(said, clauses[0], free[0])


def _is_sought(said: Sentence, label: Mention) -> bool:
    """The sentence asks for it, as in "what price" and "the price required". One in an "if" is given."""
    before = [own.text.casefold() for own in said.found[: said.found.index(label)]][::-1]
    asking = list(takewhile(lambda word: word in _ASKING, before))
    if before[len(asking) : len(asking) + 1] in (["if"], ["suppose"], ["assume"], ["assuming"]):
        return False
    return bool({"what", "which", "how"} & {*asking} or {"seek", "break_even"} & said.cues)


def _each(said: Sentence, clauses: list[Clause]) -> list[Clause]:
    """ "Prices go up 5%" is about all of a few prices."""
    found = []
    for clause in clauses:
        matches = said.finder.best(clause.label.matches, "input")
        plural = clause.label.text.casefold().endswith("s") and not any(
            m.item.label.casefold().endswith("s") for m in matches
        )
        every = (
            plural
            and 1 < len(matches) <= 5
            and clause.direction
            and all(said.finder.is_input(m.item) for m in matches)
        )
        found += (
            [replace(clause, label=replace(clause.label, matches=[m])) for m in matches]
            if every
            else [clause]
        )
    return found


def _as_growth(said: Sentence, clauses: list[Clause], free: list[Mention]) -> Iterator[Reading]:
    """ "Sales grow 5%" may be about the input called Sales growth."""
    for at, clause in enumerate(clauses if re.search(r"(?i)\bgr[oe]w(?:s|ing)?\b", said.text) else ()):
        matches = said.finder.matches((*phrase(clause.label.text), "growth")) or said.finder.matches(
            ("growth",)
        )
        if matches and clause.amount.form == "percent" and clause.link != "to":
            growth = Clause(Mention("label", "", matches=matches), clause.amount, 0, "to")
            yield from _what_ifs(said, [*clauses[:at], growth, *clauses[at + 1 :]], free)


def _unrelated(said: Sentence, clause: Clause, free: Mention) -> Iterator[Reading]:
    """An input and a result that no formula links. The function says so."""
    given, asked = (meanings(said.finder, label, "any") for label in (clause.label, free))
    if len(given) != 1 or len(asked) != 1:
        return
    (given_cells,), (asked_cells,) = given, asked
    typed = [len(own.spots) == 1 and said.finder.is_input(own.item) for own in (given_cells, asked_cells)]
    if typed == [True, False] and said.explicit and said.model.formula(asked_cells.spots[-1]):
        for _, texts, words in changed(said, [clause]):
            arguments: dict[str, object] = {"changes": texts, "outputs": [said.name(asked_cells, "result")]}
            yield f"Show {said.title(asked_cells)} with {words[0]}", "what_if", arguments
    elif (
        typed == [False, True]
        and _is_sought(said, free)
        and len(given_cells.spots) == 1
        and said.model.formula(given_cells.spots[0])
    ):
        arguments = {"input": said.name(asked_cells, "input"), "output": said.name(given_cells, "result")}
        yield f"Find the {said.title(asked_cells)}", "goal_seek", arguments | {"goal": clause.amount.number}


def _what_ifs(said: Sentence, clauses: list[Clause], free: list[Mention]) -> Iterator[Reading]:
    if not clauses or "break_even" in said.cues or not (free or said.explicit):
        return
    if "seek" in said.cues:
        said.sure = False
    for given, texts, words in changed(said, clauses):
        reached = said.model.graph.downstream(spot.area for cells in given for spot in cells.periods)
        options = [meanings(said.finder, label, "result") for label in free]
        fed = [[own for own in option if any(spot in reached for spot in own.spots)] for option in options]
        # "Revenue with a quantity of 5" picks rows of a list. Only a supposition changes a whole column.
        listed = any(cells.item.down and len(cells.spots) > 1 for cells in given)
        if not reached or (listed and not any(c.direction or c.amount.form == "factor" for c in clauses)):
            continue
        if not all(any(spot in said.model.read for spot in own.periods) for own in given):
            continue
        if not said.explicit and not all(
            said.finder.is_input(own.item) and len(own.spots) == 1 for own in given
        ):
            continue
        for outputs in product(
            *(
                own or [o for o in option if said.model.formula(o.spots[-1])][: len(free) > 1]
                for own, option in zip(fed, options, strict=True)
            )
        ):
            names = ["total " * own.summed + said.name(own, "result") for own in outputs]
            shown = (
                wording.listing("total " * own.summed + said.title(own) for own in outputs) or "the results"
            )
            difference = len(names) == 1 and bool(_DIFFERENCE.search(said.text))
            arguments = {"changes": texts, "outputs": names, "difference": difference}
            yield f"Show {shown} with {wording.listing(words)}", "what_if", dict(arguments)


def _goal_seeks(
    said: Sentence, clauses: list[Clause], free: list[Mention], sought: list[Mention]
) -> Iterator[Reading]:
    even = "break_even" in said.cues
    for varied in sought:
        others = [label for label in free if label is not varied]
        for cells in (own for own in meanings(said.finder, varied, "input") if len(own.spots) == 1):
            reached = said.model.graph.downstream([cells.spots[0].area])
            goals = [
                c
                for c in clauses
                if any(s in reached for own in meanings(said.finder, c.label, "result") for s in own.spots)
            ]
            if len(goals) + len(others) > 1 or not (goals or even):
                continue
            label = goals[0].label if goals else others[0] if others else None
            results = meanings(said.finder, label, "result") if label else _profits(said)
            fed = [replace(own, spots=tuple(s for s in own.spots if s in reached)) for own in results]
            # With several kinds of profit to offer, each is offered once.
            spots = [s for own in fed if own.spots for s in said.single(own)[: 1 if len(fed) > 1 else 2]]
            if not label and (key := next((own for own in said.found if own.kind == "period"), None)):
                spots = [s for own in results for s in said.finder.at_key(own.item, key.key) if s in reached]
                said.sure = all(own.kind != "unknown" for own in said.found) and is_literal(varied)
            for spot, (_, texts, words) in product(
                dict.fromkeys(spots), changed(said, [c for c in clauses if c not in goals])
            ):
                item = next(own.item for own in results if spot in own.item.cells)
                result = Cells(item, (spot,))
                for goal in goals_of(said, goals[0], result) if goals else [0.0]:
                    given = f", with {wording.listing(words)}" * bool(words)
                    yield (
                        f"Find the {said.title(cells)} that makes {said.title(result)} "
                        f"{said.model.shown(spot, goal)}{given}",
                        "goal_seek",
                        {
                            "input": said.name(cells, "input"),
                            "output": said.name(result, "result"),
                            "goal": goal,
                            "changes": texts,
                        },
                    )


def goals_of(said: Sentence, clause: Clause, result: Cells) -> list[float]:
    """A goal is as it is said, even where the result is negative now."""
    now, amount = said.model.number(result.spots[0]) or 0, clause.amount
    if (
        amount.form == "plain"
        and not said.model.heading(result.spots[0]).percent
        and (clause.link == "to" or not clause.direction)
        and now < 0
    ):
        return [amount.number]
    found = [Change.parse(f"x {text}") for text, _ in changes(said.finder, clause, result)]
    return [own.value if isinstance(own.value, float) else now * own.factor + own.step for own in found]


def changed(said: Sentence, clauses: Sequence[Clause]) -> Iterator[tuple[list[Cells], list[str], list[str]]]:
    """Each way to read them all: the cells, the arguments, and the words."""
    each = [
        [
            (cells, f"{said.name(cells, 'input')} {text}", f"{said.title(cells)} {words}")
            for cells in meanings(said.finder, clause.label, "input")
            for text, words in changes(said.finder, clause, cells)
        ]
        for clause in clauses
    ]
    for chosen in islice(product(*each), READINGS):
        yield [own[0] for own in chosen], [own[1] for own in chosen], [own[2] for own in chosen]


def _drop_present_values(said: Sentence) -> None:
    """ "From 50 to 55" says no more than "to 55", if 50 is what some label of the sentence holds."""
    for cue, amount in list(zip(said.found, said.found[1:], strict=False)):
        if cue.cue == "from" and amount.kind == "amount":
            held = [said.model.number(match.item.first) for label in said.labels for match in label.matches]
            said.sure &= any(own is not None and abs(own - amount.number) < 1e-9 for own in held)
            said.found = [own for own in said.found if own is not cue and own is not amount]


def _shared(said: Sentence, clauses: list[Clause]) -> list[Clause]:
    """In "price and volume fall 5%" both do."""
    found = list(clauses)
    for clause in found:
        at = said.found.index(clause.label)
        for step in (-1, 1):
            words = [
                own
                for own in (said.found[:at][::-1] if step < 0 else said.found[at + 1 :])
                if own.text.casefold() != "the"
            ][:2]
            if len(words) == 2 and words[0].text.casefold() == "and" and words[1].kind == "label":
                typed = all(
                    said.finder.is_input(own.item) for own in meanings(said.finder, words[1], "input")
                )
                if typed and all(words[1] is not own.label for own in found):
                    found.append(replace(clause, label=words[1]))
    return found


def _profits(said: Sentence) -> list[Cells]:
    fitting = (
        m
        for name in PROFITS
        for m in said.finder.best(said.finder.matches(name), "result")
        if m.fit >= RESPELLED
    )
    items = dict.fromkeys(match.item for match in fitting if said.model.formula(match.item.periods[-1]))
    return [Cells(item, tuple(item.cells)) for item in items] or said.results()


def _is_year(amount: Mention) -> bool:
    return amount.text.isdigit() and 1990 <= amount.number <= 2100
