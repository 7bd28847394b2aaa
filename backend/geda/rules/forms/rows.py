"""Values as they stand in the sheet: a look-up, a list, or the top rows."""

from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.catalog.words import listed
from geda.plans.plan import Call, call
from geda.rules import defaults
from geda.rules.forms.shaping import is_unique, split_thresholds, usual_limit
from geda.rules.passes.parse import NotUnderstood
from geda.rules.request import Figure, Request
from geda_functions import Ambiguous, Filter
from geda_functions.engine import wording
from geda_functions.engine.expressions import bracketed

_SUMMARISING = tuple(
    listed(
        "share, growth, change, running, moving, year_to_date, over_time, common, pivot, distribution, of_top"
    )
)


def _expression(figure: Figure) -> str:
    return f"{bracketed(figure.of or '')} / {bracketed(figure.per)}" if figure.per else figure.of or ""


def rows(entry: Entry, request: Request) -> list[Call] | None:
    """Values as they stand in the sheet, with nothing added up."""
    if request.groups or request.has(*_SUMMARISING):
        return None
    if request.has("sum") and not request.figures and not request.thresholds and request.has("money"):
        return None
    ranked = request.has("superlative") or request.sort is not None
    summed = any(
        f.stat not in (None, "sum") or f.over or (f.stat == "sum" and not request.has("by_date"))
        for f in request.figures
    )
    where, having = split_thresholds(
        entry, request, request.subjects if not request.has("rows_first") else []
    )
    if summed or having or any(subject.step for subject in request.subjects):
        return None
    where = [*request.filters, *where]
    return _ranked_rows(entry, request, where) if ranked else _listed_rows(entry, request, where)


def _ranked_rows(entry: Entry, request: Request, where: list[Filter]) -> list[Call] | None:
    subjects, label = [subject.column for subject in request.subjects], entry.dataset.label
    if not _ranks_single_rows(entry, request, subjects):
        return None
    if request.has("sheet_order") or (not request.figures and request.spend("alphabetical")):
        by = None if request.has("sheet_order") else next(iter(subjects), label)
        columns = [*subjects, *map(_expression, request.figures)] or (
            [] if request.has("whole_rows") or not label else [label]
        )
    else:
        by, columns = _ranking_and_columns(entry, request, subjects)
    limit = request.limit or (usual_limit(request) if request.has("superlative") else None)
    request.spend("superlative", "most")
    where += defaults.implied_filters(entry, request, [], []) if by and not request.has("by_date") else []
    return [
        call(
            "look_up",
            entry.name,
            columns=columns or None,
            where=where,
            distinct=request.has("distinct") and len(columns) == 1,
            sort_by=by,
            sort=request.sort,
            limit=limit,
            skip=request.skip or None,
            currency=request.currency,
        )
    ]


def _asks_for_rows(request: Request, subjects: list[str]) -> bool:
    """ "The largest order", as against "the largest customer"."""
    asked = request.rows or request.has("which_one") or {"who", "row_ranked"} <= request.cues
    return asked and (not subjects or request.has("row_ranked", "rows_first"))


def _ranks_single_rows(entry: Entry, request: Request, subjects: list[str]) -> bool:
    """Whether the rows are ranked as they are, and not totals by some name."""
    each_row = (
        _asks_for_rows(request, subjects)
        or request.has("single", "by_date")
        or any(is_unique(entry, name) for name in subjects)
    )
    by_name = defaults.is_unpivoted(entry) and not request.has("whole_rows", "by_date", "single")
    several = request.limit or request.skip or not request.has("superlative")
    return bool(each_row or (request.figures and several and not subjects)) and not by_name


def _ranking_and_columns(entry: Entry, request: Request, subjects: list[str]) -> tuple[str, list[str]]:
    """The figure to rank by, and the columns to show: none for whole rows."""
    label, rows_asked = entry.dataset.label, _asks_for_rows(request, subjects)
    figures = _with_columns(entry, request, request.figures or [Figure()])
    by, others = _expression(figures[0]), [_expression(f) for f in figures[1:] if not f.implied]
    if len(figures) == 2 and others and request.has("last_ranks") and not request.has("by_date"):
        by, others = others[0], [by]  # "the age of the one with the highest pay"
        subjects = [] if request.has("figure_first") else subjects
    if request.has("whole_rows") and not subjects:
        return by, []
    if request.has("by_date") and not figures[0].implied:
        named = subjects
    elif request.has("figure_first") and len(figures) == 1 and not request.has("plural"):
        named = []
    else:
        named = subjects or ([label] if label and _wants_a_label(request, rows_asked, others) else [])
    first = [label] if label and request.has("rows_first") else []
    columns = list(dict.fromkeys([*first, *named, *others, by])) if named or others else [by]
    if columns == [label, by] and _may_mean_the_figure(entry, request):
        columns.reverse()
    return by, columns


def _wants_a_label(request: Request, rows_asked: bool, others: list[str]) -> bool:
    """Whether to name the top row, which "how much was the largest order?" does not ask for."""
    if request.has("much") and not request.has("which", "who", "plural"):
        return False
    if others and (request.has("by_date") or {"last_ranks", "figure_first"} <= request.cues):
        return False
    return rows_asked or request.has("by_date")


def _with_columns(entry: Entry, request: Request, figures: list[Figure]) -> list[Figure]:
    """A figure that names no column is of the main one."""
    return [f if f.of else replace(f, of=defaults.main_figure(entry, request)) for f in figures]


def _may_mean_the_figure(entry: Entry, request: Request) -> bool:
    """ "The largest payment" is more its amount than its number, so both are given."""
    label = entry.dataset.label or ""
    coded = entry.dataset.fields[label].identifier or (request.has("single") and not is_unique(entry, label))
    picking = (
        request.has("which_first", "who", "plural", "by_date", "ranked_by")
        or request.subjects
        or request.limit
    )
    return coded and not picking and request.has("superlative")


def _listed_rows(entry: Entry, request: Request, where: list[Filter]) -> list[Call] | None:
    subjects = [subject.column for subject in request.subjects]
    no_figure_meant = subjects or (request.rows and not request.has("much"))
    figures = [figure for figure in request.figures if not (figure.implied and no_figure_meant)]
    each = request.spend("each_row")
    if any(figure.of is None for figure in figures):
        figures = _with_columns(entry, request, figures)
    columns = _listed_columns(entry, request, figures, where, each)
    if columns is None:
        return None
    _refuse_empty_question(entry, request, columns, where)
    distinct = bool(columns) and (not figures or request.has("distinct")) and not request.has("rows_first")
    where += [item for item in defaults.implied_filters(entry, request, [], []) if item.op == "=" and figures]
    return [
        call(
            "look_up",
            entry.name,
            columns=list(dict.fromkeys(columns)) or None,
            where=where,
            distinct=distinct,
            limit=request.limit,
            currency=request.currency,
        )
    ]


def _listed_columns(
    entry: Entry, request: Request, figures: list[Figure], where: list[Filter], each: bool
) -> list[str] | None:
    """The columns to show: an empty list for whole rows, and None where this is no look-up."""
    subjects, label = [subject.column for subject in request.subjects], entry.dataset.label
    named = [*subjects, *map(_expression, figures)]
    labelled = each or request.has("rows_first")
    listing = each or (
        request.rows and request.has("list", "which", "who", "plural") and not request.has("much")
    )
    if figures and not request.has("distinct"):
        wanted_rows = labelled or (listing and request.has("list") and request.has("plural"))
        if not wanted_rows and not _is_look_up(entry, request, figures, where):
            return None
        return [label, *named] if wanted_rows and label and not subjects else named
    if named:
        return [label, *named] if label and labelled else named
    if listing and label and not request.has("whole_rows") and is_unique(entry, label):
        return [label]
    if defaults.is_unpivoted(entry) and not request.has("whole_rows"):
        return None
    if listing or request.has("list") or _picks_out_rows(entry, request, where):
        return []
    raise NotUnderstood(f"I could not tell what you want to know about {entry.name}.")


def _picks_out_rows(entry: Entry, request: Request, where: list[Filter]) -> bool:
    """ "Orders from Spain" or "invoice 1042", with nothing asked about them."""
    if not where or request.has("who", "when", "where", "which_one"):
        return False
    return request.rows or any(is_unique(entry, item.column) for item in where)


def _refuse_empty_question(entry: Entry, request: Request, columns: list[str], where: list[Filter]) -> None:
    """The answer would only repeat the prompt, or list many where "who is the manager?" expects one."""
    given = {item.column for item in where if item.op == "=" and not item.negate and len(item.values) == 1}
    if columns and given.issuperset(columns):
        raise NotUnderstood(
            f"I could not tell what you want to know about {wording.scope(where)}; name the column."
        )
    one = request.has("just_one") and not request.has("plural", "distinct", "list_word")
    if one and request.subjects and not where:
        subject = request.subjects[0].column
        if entry.dataset.fields[subject].load().nunique() > 1:
            raise Ambiguous(f"{subject} of what? Name it and ask again.")


def _is_look_up(entry: Entry, request: Request, figures: list[Figure], where: list[Filter]) -> bool:
    """Whether a figure without a statistic means the value in the sheet, and not a total or an average."""
    if request.subjects:
        return any(is_unique(entry, subject.column) for subject in request.subjects) or not any(
            defaults.adds_up(entry, f.of) for f in figures
        )
    if any(
        item.op == "=" and not item.negate and is_unique(entry, item.column) for item in where
    ) and not request.has("sum"):
        return all(len(item.values) == 1 for item in where) or not request.has("compare", "versus")
    if any(figure.per or defaults.adds_up(entry, figure.of) for figure in figures):
        return False
    time = entry.dataset.time
    versioned = time is not None and entry.dataset.fields[time].until is not None
    found = defaults.peek(entry, where)
    return (
        versioned
        or (request.has("list") and not request.has("which"))
        or all(found.evaluate(_expression(f)).nunique() <= 1 for f in figures)
    )
