"""Sensitivity tables, and what drives a result."""

import re
from collections.abc import Iterator
from itertools import product

from geda.formulas.graph import Spot
from geda.rules.formulas.clauses import Cells, meanings
from geda.rules.formulas.mentions import Mention
from geda.rules.formulas.sentence import Reading, Sentence
from geda_functions.engine import wording


def lists_values(said: Sentence) -> bool:
    """As in "NPV at a discount rate of 8%, 10% and 12%"."""
    kinds = "".join(own.kind[0] for own in said.found if own.kind != "cue")
    plain = not {"up", "down", "by", "from", "seek", "break_even"} & said.cues
    return plain and re.fullmatch(r"lla{2,}|la{2,}l", kinds) is not None and said.sure


def sensitivity(said: Sentence) -> Iterator[Reading]:
    typed = [
        own
        for own in said.labels
        if all(said.finder.is_input(c.item) for c in meanings(said.finder, own, "input"))
    ]
    asked = [own for own in said.labels if own not in typed]
    if not typed:
        yield from drivers(said)
    if len(typed) not in (1, 2) or len(asked) > 1:
        return
    results = meanings(said.finder, asked[0], "result") if asked else said.results()
    for result, inputs in product(results, product(*(meanings(said.finder, own, "input") for own in typed))):
        for spot in said.single(result) if all(len(own.spots) == 1 for own in inputs) else ():
            output = Cells(result.item, (spot,))
            arguments: dict[str, object] = {"output": said.name(output, "result")}
            for prefix, label, cells in zip(("", "second_"), typed, inputs, strict=False):
                arguments |= {
                    f"{prefix}input": said.name(cells, "input"),
                    f"{prefix}values": _values(said, label, typed, cells),
                }
            yield (
                f"Tabulate {said.title(output)} by {wording.listing(map(said.title, inputs))}",
                "sensitivity_table",
                arguments,
            )


def _values(said: Sentence, label: Mention, typed: list[Mention], cells: Cells) -> list[float]:
    """The amounts after an input's label: a list, or from one to another."""
    start = 0 if len(typed) == 1 else said.found.index(label)
    end = next(
        (said.found.index(own) for own in typed if said.found.index(own) > start and own is not label),
        len(said.found),
    )
    own = said.found[start:end]
    amounts = [m for m in own if m.kind == "amount"]
    share = said.model.heading(cells.spots[0]).percent
    if len(typed) > 1 and any(m.kind == "amount" for m in said.found[: said.found.index(typed[0])]):
        said.sure = False
    if (
        any(m.form not in ("plain", "percent") or (m.form == "percent" and not share) for m in amounts)
        or len(amounts) == 1
    ):
        said.sure = False
        return []
    numbers = [
        m.number / 100
        if share and m.form == "plain" and (m.number >= 1 or any(o.form == "percent" for o in amounts))
        else m.number
        for m in amounts
    ]
    stepped = len(numbers) == 3 and any(m.cue == "step" for m in own)
    spanning = len(numbers) == 2 and any(
        m.cue in ("from", "between") or m.text in ("to", "-")
        for m in own[max(0, own.index(amounts[0]) - 1) : own.index(amounts[1])]
    )
    if not (stepped or spanning):
        return numbers
    count = int(abs(numbers[1] - numbers[0]) / numbers[2] + 1e-9) if stepped and numbers[2] > 0 else 4
    step = (
        (numbers[2] if numbers[1] > numbers[0] else -numbers[2]) if stepped else (numbers[1] - numbers[0]) / 4
    )
    return [float(f"{numbers[0] + n * step:.12g}") for n in range(min(count, 1_000) + 1)]


def drivers(said: Sentence) -> Iterator[Reading]:
    amounts = [own for own in said.found if own.kind == "amount"]
    if len(said.labels) > 1 or len(amounts) > 1 or any(own.form != "percent" for own in amounts):
        return
    text = " ".join(own.text for own in said.found).casefold()
    plainly = re.search(r"tornado|sensitiv|assumption|input", text)
    if not plainly and not (said.sure and said.labels):
        return  # "what drives sales by region?" is about a table
    for result in meanings(said.finder, said.labels[0], "result") if said.labels else said.results():
        for spot in said.single(result) if plainly or not result.item.down else ():
            if said.model.formula(spot) and (plainly or _has_assumptions(said, spot)):
                output = Cells(result.item, (spot,))
                arguments = {
                    "output": said.name(output, "result"),
                    "change": abs(amounts[0].number) if amounts else None,
                }
                yield f"Rank the inputs that move {said.title(output)}", "rank_drivers", dict(arguments)


def _has_assumptions(said: Sentence, spot: Spot) -> bool:
    behind = said.model.graph.upstream([spot.area])
    single = (item for item in said.model.items if len(item.cells) == 1 and said.finder.is_input(item))
    return any(
        behind.of(p.block.sheet, p.box).any()
        for item in single
        for _, p in said.model.graph.readers(item.first.area)
    )
