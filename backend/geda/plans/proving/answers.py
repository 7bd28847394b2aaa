"""The formula behind an answer with one figure or name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geda.answers import Answer
from geda.plans.check import validated
from geda.plans.library import Library
from geda.plans.outcome import Outcome
from geda.plans.plan import Plan
from geda.plans.proving.blocks import Viewpoint
from geda.plans.proving.conditions import Test
from geda.plans.proving.figures import Figures, Piece, statistic
from geda.plans.proving.syntax import TOO_INVOLVED, Inexpressible, constants, grouped, literal
from geda.plans.proving.terms import Writer
from geda_functions import Ambiguous, Filter, Measure, Unanswerable
from geda_functions.engine import wording

_LONGEST = 8_192  # characters, in Excel
_OUTCOMES = {
    "difference": "{new}-{base}",
    "gap": "ABS({new}-{base})",
    "remainder": "{base}-{new}",
    "growth": "({new}-{base})/ABS({base})",
    "ratio": "{new}/{base}",
}
Arguments = Mapping[str, Any]


def with_formula(
    answer: Answer, plan: Plan, outcome: Outcome, library: Library, asking: str | None
) -> Answer:
    """Where the prompt asked for the formula, the text leads with it or says why there is none."""
    read = {source.workbook_id for source in answer.sources}
    view = Viewpoint(asking or (read.pop() if len(read) == 1 else None))
    try:
        answer.formula = _formula(plan, outcome, library, view)
    except (Inexpressible, Unanswerable, Ambiguous) as reason:
        why = reason if isinstance(reason, Inexpressible) else TOO_INVOLVED
        filled = next((f for edit in answer.edits for f in getattr(edit, "formulas", None) or () if f), None)
        if plan.formula:
            lead = f"{filled}, filled down." if filled else f"There is no formula for this, as {why}."
            answer.text = f"{lead}\n{answer.text}"
        return answer
    if plan.formula:
        answer.text = f"{answer.formula}\n{answer.text}"
    return answer


def _formula(plan: Plan, outcome: Outcome, library: Library, view: Viewpoint) -> str:
    if outcome.result.value is None:
        raise Inexpressible("the answer is more than one figure")
    if any(note.startswith("Converted") for note in outcome.notes):
        raise Inexpressible("the exchange rates are not in the workbook")
    if any(data.dataset.levels is not None for _, data in outcome.reads):
        raise Inexpressible("it depends on the levels of a statistical table")
    if any(data.dropped_rows for _, data in outcome.reads):
        raise Inexpressible("struck or repeated rows are left out")
    first, *rest = plan.calls
    if first.function not in _WRITERS or [call.function for call in rest] not in ([], ["verify"]):
        raise Inexpressible(TOO_INVOLVED)
    write, understood = _WRITERS[first.function]
    arguments = dict(validated(library[first.function], first.arguments))
    if any(
        value for name, value in arguments.items() if name not in ("data", "where", "currency", *understood)
    ):
        raise Inexpressible(TOO_INVOLVED)
    # On copies, since reading rows adds to an answer's sources.
    tables = [
        Figures(entry, replace(data, reads=list(data.reads), notes=list(data.notes), doubts=[]), view)
        for entry, data in outcome.reads
    ]
    text = write(tables, arguments, outcome)
    for call in rest:
        text = f"{grouped(text)}{call.arguments['op'].replace('!=', '<>')}{literal(call.arguments['value'])}"
    if len(text) >= _LONGEST:
        raise Inexpressible("it would be longer than Excel allows")
    return f"={text}"


def _aggregate(tables: list[Figures], arguments: Arguments, outcome: Outcome) -> str:
    figures, where, measures = tables[0], arguments["where"], arguments["measures"]
    if not arguments["groups"]:
        return figures.measure(measures[0], where)
    measure = measures[0]
    if arguments["limit"] and measure.show_as == "share" and not measure.where:
        measure = measure.model_copy(update={"show_as": None})  # ranks the groups alike

    def at_once(labels: list[object]) -> str | None:
        return figures.for_each(measure, where, arguments["groups"][0].column, labels)

    return _of_groups(
        figures, arguments, outcome, lambda own: figures.measure(measure, [*where, own]), at_once
    )


def _of_groups(
    figures: Figures,
    arguments: Arguments,
    outcome: Outcome,
    figure: Callable[[Filter], str],
    at_once: Callable[[list[object]], str | None] = lambda labels: None,
) -> str:
    """The name of the group that comes first, or the figure of the only one."""
    if len(arguments["groups"]) > 1 or any(" tie " in note for note in outcome.notes):
        raise Inexpressible(TOO_INVOLVED)
    groups = figures.groups(arguments["groups"][0], arguments["where"])
    if arguments["limit"] is None and len(groups) == 1:
        return figure(*groups.values())
    if len(groups) == 1:
        raise Inexpressible("there is just one group to choose from")
    labels: list[object] = list(map(wording.plain, groups))
    if arguments["limit"] != 1 or not arguments["sort"] or not all(isinstance(x, str | int) for x in labels):
        raise Inexpressible(TOO_INVOLVED)
    rows = figures.data.select(arguments["where"])
    for measure in [*arguments.get("measures", ()), *arguments.get("sides", ())]:
        used = [rows.evaluate(text).notna() for text in (measure.of, measure.per) if text]
        if any(not known.all() for known in used):  # a group without figures would count as zero
            raise Inexpressible(TOO_INVOLVED)
    places = constants([str(n) for n in range(1, len(groups) + 1)])
    each = at_once(labels) or f"CHOOSE({places},{','.join(map(figure, groups.values()))})"
    place = arguments.get("skip", 0) + 1
    best = f"{'LARGE' if arguments['sort'] == 'descending' else 'SMALL'}({each},{place})"
    names = "{" + ",".join(map(literal, labels)) + "}"
    return f"INDEX({names},1,SUMPRODUCT(MATCH({best},{each},0)))"


def _compare(tables: list[Figures], arguments: Arguments, outcome: Outcome) -> str:
    sides: Sequence[Measure] = arguments["sides"]
    first, kind = tables[0], arguments["outcome"]

    def each(*more: Filter) -> list[str]:
        found = []
        for figures, side in zip([first] * (len(sides) - 1) + [tables[-1]], sides, strict=True):
            time = {first.data.dataset.time: figures.data.dataset.time}
            where = [
                item.model_copy(update={"column": time.get(item.column) or item.column})
                for item in [*arguments["where"], *more]
            ]
            if more and not len(figures.data.select([*where, *side.where], may_be_empty=True)):
                raise Inexpressible(TOO_INVOLVED)
            found.append(
                grouped(figures.measure(side.model_copy(update={"where": []}), [*where, *side.where]))
            )
        return found

    def figure(*more: Filter) -> str:
        base, new = each(*more)
        return _OUTCOMES[kind].format(base=base, new=new)

    if kind in _OUTCOMES and not arguments["groups"]:
        return figure()
    if kind in _OUTCOMES and len(tables) == 1:
        return _of_groups(first, arguments, outcome, figure)
    if (
        kind not in ("larger", "smaller")
        or arguments["groups"]
        or len(sides) > 2
        or outcome.result.table is None
    ):
        raise Inexpressible(TOO_INVOLVED)
    (one, other), names = each(), outcome.result.table.iloc[:, 0].map(literal)
    return f"IF({one}{'>' if kind == 'larger' else '<'}{other},{names[0]},{names[1]})"


def _look_up(tables: list[Figures], arguments: Arguments, outcome: Outcome) -> str:
    figures, sort_by = tables[0], arguments["sort_by"]
    if (
        not arguments["columns"]
        or (arguments["limit"] and not sort_by)
        or (arguments["distinct"] and sort_by)
    ):
        raise Inexpressible(TOO_INVOLVED)
    asked, rows = arguments["columns"][0], figures.data.reads[-1]
    pieces = figures.pieces(arguments["where"])
    if sort_by and arguments["limit"]:
        down, skip = arguments["sort"] == "descending", arguments["skip"]
        stat = ("LARGE" if down else "SMALL") if skip else "max" if down else "min"
        best = statistic(stat, pieces, sort_by, skip + 1)
        if asked == sort_by:
            return best
    filled = rows.evaluate(asked).notna().to_numpy()
    row = rows.index[filled.argmax()]
    piece = next(piece for piece in pieces if np.isin(row, piece.block.index))
    block = piece.block
    if block.part.table.unpivoted:
        if len(block.local) > 1 or sort_by:
            raise Inexpressible(TOO_INVOLVED)
        return block.plain(asked)
    tests = list(piece.tests)
    if sort_by and arguments["limit"]:
        term = piece.term(sort_by)
        test = grouped(Writer(block).compared("=", term, replace(term, text=best, guards=())).text)
        tests.append(Test(None, test, (term.text, best) if piece.own_range(sort_by) else None))
    if not filled.all():
        tests.append(Test(None, Piece(block, []).mask(Writer(block).term(asked))))
    if len(tests) == 1 and tests[0].equals:
        place = f"MATCH({tests[0].equals[1]},{tests[0].equals[0]},0)"
    else:
        place = f"SUMPRODUCT(MATCH(1,1*{Piece(block, tests).mask()},0))" if tests else "1"
    return Writer(block, lambda name: f"INDEX({block.range(name)},{place})").term(asked).text


# Each writer, and the arguments that it does justice to. Any other that is set means no formula.
_WRITERS: dict[str, tuple[Callable[[list[Figures], Arguments, Outcome], str], tuple[str, ...]]] = {
    "aggregate": (_aggregate, ("measures", "groups", "sort", "limit", "skip")),
    "compare": (_compare, ("sides", "outcome", "groups", "sort", "limit", "other")),
    "look_up": (_look_up, ("columns", "distinct", "sort_by", "sort", "limit", "skip")),
}
