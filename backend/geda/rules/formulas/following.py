"""A fragment that goes on from the last what-if, goal seek or look-up: "and at 8%?", "what about IRR?"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from geda.formulas.trials import Change
from geda.rules.formulas.clauses import Clause, meanings, pairings, with_periods
from geda.rules.formulas.mentions import mentions
from geda.rules.formulas.sentence import Reading, Sentence
from geda.rules.formulas.trying import changed, goals_of
from geda_functions.engine import wording


def followed(said: Sentence) -> Iterator[Reading]:
    if not (said.follows and said.earlier):
        return
    function, amounts = said.earlier.function, sum(own.kind == "amount" for own in said.found)
    arguments = {name: value for name, value in said.earlier.arguments.items() if name != "workbook"}
    if function == "what_if" and said.labels and not amounts:
        yield from _other_results(said, arguments)
    elif function == "goal_seek" and amounts == 1 and not said.labels:
        for clause in _clause(said, arguments["output"]):
            for result in meanings(said.finder, clause.label, "result"):
                for goal in goals_of(said, clause, result):
                    aim = f"{arguments['output']} {said.model.shown(result.spots[0], goal)}"
                    yield (
                        f"Find the {arguments['input']} that makes {aim}",
                        function,
                        arguments | {"goal": goal},
                    )
    elif function in ("what_if", "look_up_label") and amounts == 1 and len(said.labels) <= 1:
        yield from _other_change(said, arguments)


def _other_results(said: Sentence, arguments: dict[str, Any]) -> Iterator[Reading]:
    for asked in product(*(meanings(said.finder, label, "result") for label in said.labels)):
        if all(said.model.formula(own.spots[-1]) for own in asked):
            names = [said.name(own, "result") for own in asked]
            words = f"Show {wording.listing(names)} with {wording.listing(arguments['changes'])}"
            yield words, "what_if", arguments | {"outputs": names}


def _other_change(said: Sentence, arguments: dict[str, Any]) -> Iterator[Reading]:
    """Another amount for the same input, or another input for the same results."""
    texts = arguments.get("changes", [])
    looked_up = f"{arguments.get('label', '')} {arguments.get('period', '')}".strip()
    outputs = arguments.get("outputs") or [looked_up] * bool(looked_up)
    shown = wording.listing(outputs) or "the results"
    for clause in _clause(said, Change.parse(texts[0]).cell if len(texts) == 1 else ""):
        if not (said.labels or clause.direction or clause.link == "to" or "=" in texts[0]):
            clause = replace(clause, direction=-1 if re.search(r" -[0-9]", texts[0]) else 1)
        for cells, new, words in changed(said, [clause]):
            if said.labels and not said.finder.is_input(cells[0].item):
                continue
            others = [text for text in texts if Change.parse(text).cell != Change.parse(new[0]).cell]
            yield (
                f"Show {shown} with {words[0]}{' only' * bool(others)}",
                "what_if",
                {"changes": new, "outputs": outputs},
            )
            if others:
                both = f"Show {shown} with {words[0]} as well as {wording.listing(others)}"
                yield both, "what_if", {"changes": others + new, "outputs": outputs}


def _clause(said: Sentence, subject: str) -> list[Clause]:
    """The fragment's amount with its own label, or else with the earlier `subject`."""
    found = said.found
    if not said.labels:
        labels = [
            own for own in with_periods(mentions(subject, said.finder), said.finder) if own.kind == "label"
        ]
        found = [*labels[:1], *(own for own in found if own.cue not in ("joint", "suppose"))]
    return next(pairings(found), [])
