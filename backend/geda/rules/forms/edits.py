"""A new column or a new sheet."""

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.comparisons import comparison
from geda.rules.forms.questions import summary, unmatched
from geda.rules.forms.rows import rows
from geda.rules.request import Figure, Request
from geda_functions import Ambiguous, Filter
from geda_functions.engine import periods, wording
from geda_functions.engine.expressions import bracketed, quoted
from geda_functions.engine.filters import alternatives, is_computed

_Column = tuple[str, str | None, bool]  # its expression, its header, and whether it is a percentage


def new_sheet(entry: Entry, request: Request) -> list[Call] | None:
    if not request.spend("sheet"):
        return None
    if request.subjects and request.figures and not request.rows and not request.has("superlative"):
        request.groups, request.subjects = [*request.groups, *request.subjects], []
    if request.rows and not request.figures and not request.subjects:
        request.cues |= {"whole_rows", "list"}
    calls = (
        unmatched(entry, request)
        or comparison(entry, request)
        or rows(entry, request)
        or summary(entry, request)
    )
    return [*(calls or []), call("add_sheet", PREVIOUS, name=request.name)]


def new_column(entry: Entry, request: Request) -> list[Call] | None:
    if not _asks_for_a_column(request):
        return None
    files = _table_filters(entry, request)
    conditions = [item for item in request.filters if item not in files]
    conditions += [threshold.on_rows for threshold in request.thresholds]
    figures = [figure for figure in request.figures if figure.of]
    figures = [figure for figure in figures if "[" in (figure.of or "")] or figures
    looked_up = _looked_up(entry, request, figures)
    testing = request.has("flag", "if", "whether") or not (figures or looked_up)
    if request.labels or (conditions and testing):
        expression, header, percent = _conditional(request, conditions)
        conditions = []
    elif len(set(looked_up)) == 1 and not any("[" in (figure.of or "") for figure in figures):
        expression, header, percent = looked_up[0], request.name, False
    else:
        expression, header, percent = _calculated(entry, request, figures)
    if "decimals" in request.numbers:
        places = request.numbers["decimals"] + 2 * percent
        expression = f"ROUND({expression}, {places:g})"
    request.spend("column", "beside", "flag", "if", "each_row")
    if len(entry.stack.parts) > 1 and not request.has("all"):
        _need_one_table(entry, [*files, *conditions])
    return [
        call(
            "add_column",
            entry.name,
            expression=expression,
            header=header,
            where=[*files, *conditions],
            percent=percent,
            currency=request.currency,
        )
    ]


def _asks_for_a_column(request: Request) -> bool:
    """ "Add a column", "add the margin beside it" or "flag orders above 500"."""
    beside = request.has("beside") and request.has("add")
    flagging = request.has("flag") and bool(request.thresholds or request.filters)
    return (request.has("column") or beside or flagging) and not request.has("sheet")


def _table_filters(entry: Entry, request: Request) -> list[Filter]:
    """The filters that choose among stacked tables, such as the year of a file."""
    by_year = "Year" in entry.stack.facts or len(entry.stack.parts) > 1
    facts = {*entry.stack.facts, *([entry.dataset.time] if by_year else [])}
    return [
        item
        for item in request.filters
        if item.column in facts and (item.op == "=" or len(str(item.values[0])) == 4)
    ]


def _looked_up(entry: Entry, request: Request, figures: list[Figure]) -> list[str]:
    """The named columns that come from a related table."""
    fields = entry.dataset.fields
    names = [group.column for group in [*request.subjects, *request.groups]]
    names += [figure.of for figure in figures if figure.of and figure.of in fields]
    return [name for name in names if fields[name].link]


def _conditional(request: Request, conditions: list[Filter]) -> _Column:
    *thens, otherwise = request.labels or ["Yes", "No"]
    if not conditions:
        raise Ambiguous("On what condition? For example: Large if the amount is above 1000, otherwise Small.")
    if len(thens) not in (1, len(conditions)):
        raise Ambiguous(
            "Give one condition for each label, as in: High if above 100, Medium if above 50, else Low."
        )
    tests = [_test(conditions)] if len(thens) == 1 else [_test([condition]) for condition in conditions]
    expression = _label(otherwise)
    for test, then in zip(tests[::-1], thens[::-1], strict=True):
        expression = f"IF({test}, {_label(then)}, {expression})"
    return expression, request.name or wording.scope(conditions), False


def _calculated(entry: Entry, request: Request, figures: list[Figure]) -> _Column:
    if len(figures) == 1 or (not figures and (request.currency or request.has("share", "running"))):
        return _from_one_figure(entry, request, figures[0] if figures else Figure())
    if len(figures) > 1 and {figure.stat for figure in figures} in ({"mean"}, {"sum"}):  # across each row
        total = " + ".join(bracketed(figure.of or "") for figure in figures)
        if figures[0].stat == "mean":
            return f"({total}) / {len(figures)}", request.name or "Average", False
        return total, request.name or "Total", False
    raise Ambiguous("How should the new column be calculated? For example: Margin = Price minus Cost.")


def _from_one_figure(entry: Entry, request: Request, figure: Figure) -> _Column:
    expression = figure.of or defaults.main_figure(entry, request, money=True)
    if figure.per:
        expression = f"{bracketed(expression)} / {bracketed(figure.per)}"
    expression, label = _across_rows(request, expression)
    percent = "TOTAL(" in expression or request.spend("percent", "share")
    if expression in entry.stack.fields and not request.currency:
        raise Ambiguous(f"{entry.name} already has {expression}. How should the new column be calculated?")
    return expression, request.name or figure.label or label, percent


def _need_one_table(entry: Entry, where: list[Filter]) -> None:
    found = defaults.peek(entry, where)
    names = [name for name in entry.stack.varying_facts if found[name].nunique() > 1]
    if (
        not entry.stack.varying_facts
        and len(set(entry.stack.starts.searchsorted(found.index, side="right"))) > 1
    ):
        years = dict.fromkeys(str(part.metadata.first_year) for part in entry.stack.parts)
        raise Ambiguous("Which table should get the column?", [*years, "All of them"])
    if names:
        choices = dict.fromkeys(
            " ".join(str(wording.plain(v)) for v in row)
            for row in zip(*(found[name] for name in names), strict=True)
        )
        raise Ambiguous("Which table should get the column?", [*list(choices)[:15], "All of them"])


def _across_rows(request: Request, expression: str) -> tuple[str, str | None]:
    inner, name = bracketed(expression), wording.unbracketed(expression)
    if expression == name and request.spend("share"):
        return f"{inner} / TOTAL({inner})", f"Share of {name}"
    if request.spend("running"):
        return f"RUNNING({inner})", f"Running total of {name}"
    if request.spend("sort"):
        return f"RANK({inner})", f"Rank by {name}"
    return expression, None


def _label(text: str) -> str:
    return text if text.replace(".", "", 1).isdigit() else quoted(text)


def _test(conditions: list[Filter]) -> str:
    def joined(function: str, tests: list[str]) -> str:
        return tests[0] if len(tests) == 1 else f"{function}({', '.join(tests)})"

    def one(condition: Filter) -> str:
        column = bracketed(condition.column)
        values = [str(value) if is_computed(value) else quoted(value) for value in condition.values]
        if condition.op == "blank":
            test = f"ISBLANK({column})"
        elif condition.op == "between":
            test = f"AND({column} >= {values[0]}, {column} <= {values[1]})"
        elif condition.op == "contains":
            test = f"CONTAINS({column}, {values[0]})"
        elif condition.op == "during" or (
            condition.op != "="
            and isinstance(condition.values[0], str)
            and not is_computed(condition.values[0])
        ):
            test = joined("OR", [_dated(column, condition.op, str(value)) for value in condition.values])
        else:
            test = joined("OR", [f"{column} {condition.op.replace('!=', '<>')} {value}" for value in values])
        return f"NOT({test})" if condition.negate else test

    return joined("AND", [joined("OR", list(map(one, run))) for run in alternatives(conditions)])


def _dated(column: str, op: str, text: str) -> str:
    period = periods.parse(text)
    if period.yearless or op in ("starts", "ends"):
        raise Ambiguous("Give the condition with a full date or year, such as 'after 1 March 2024'.")
    first, last = (f"DATE({day.year}, {day.month}, {day.day})" for day in period[:2])
    tests = {
        "<": f"{column} < {first}",
        ">=": f"{column} >= {first}",
        ">": f"{column} >= {last} + 1",
        "<=": f"{column} < {last} + 1",
    }
    return tests.get(op, f"AND({tests['>=']}, {tests['<=']})")
