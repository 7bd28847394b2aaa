"""How the prompt was read, in one line: measure, filters, breakdown and files."""

from collections.abc import Sequence

from geda.answers import Source
from geda.plans.check import validated
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda_functions import Filter, Group, Measure
from geda_functions.engine import wording


def reading_of(plan: Plan, library: Library, sources: Sequence[Source]) -> str:
    clauses = []
    for call in plan.calls:
        arguments = dict(validated(library[call.function], call.arguments))
        lists = {
            name: value for name, value in arguments.items() if isinstance(value, list | tuple) and value
        }
        measures = [m for value in lists.values() for m in value if isinstance(m, Measure)]
        groups = [g for value in lists.values() for g in value if isinstance(g, Group)]
        filters = [f for f in lists.get("where", ()) if isinstance(f, Filter)]
        raw = arguments.get("kind") in ("scatter", "histogram", "box")
        subject = [wording.unbracketed(m.of or "") if raw else _measure(m) for m in measures]
        subject += [
            wording.unbracketed(name)
            for name in [*lists.get("columns", ()), arguments.get("expression")]
            if name
        ]
        words = [wording.listing(subject) or call.function.replace("_", " ")]
        words += [f"by {wording.listing(map(wording.group_name, groups))}"] if groups else []
        words += [f"where {wording.conditions(filters)}"] if filters else []
        words += [f"keeping {_measure(h.measure)} {h.op} {h.value:,g}" for h in lists.get("having", ())]
        end = "lowest" if arguments.get("sort") == "ascending" else "highest"
        order = f" by {wording.unbracketed(by)}" if (by := arguments.get("sort_by")) else ""
        words += (
            [f"({end} {arguments['limit']}{order})"]
            if arguments.get("limit") and arguments.get("sort")
            else []
        )
        words += [f"in {arguments['currency']}"] if arguments.get("currency") else []
        clauses.append(" ".join(words))
    files = wording.listing(dict.fromkeys(source.workbook for source in sources), most=3)
    line = ", then ".join(clauses) + (f"; from {files}" if files else "")
    return line[0].upper() + line[1:]


def _measure(measure: Measure) -> str:
    name = wording.measure_name(measure.model_copy(update={"label": None}))
    if measure.of is None:
        return name.replace("Count", "count of rows", 1)
    return f"sum of {name}" if measure.stat == "sum" and not measure.show_as else name
