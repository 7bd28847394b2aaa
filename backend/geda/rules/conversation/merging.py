"""A follow-up changes the request before it and keeps the rest."""

from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.catalog.words import listed
from geda.rules.conversation import analysis_follow_up
from geda.rules.conversation.follow_up import asks_about_the_last_row
from geda.rules.conversation.merging_filters import merge_filters
from geda.rules.passes.parse import NotUnderstood
from geda.rules.request import Figure, Request
from geda_functions import Group
from geda_functions.arguments import Stat

_ONE_OFF = frozenset(
    listed(
        "their, sheet, formula, yes_no, again, correct, only, also, that, added_group, anaphor, each_row, "
        "all_time, tabular"
    )
)
# Parts of a request that a follow-up replaces where it gives them.
_REPLACED = tuple(listed("sort, limit, skip, currency, chart, facet, name, part, labels, amount, absent"))


def counting_units(entry: Entry, last: Request, new: Request) -> Request:
    """After a total of hours, "how many of those" are hours too."""
    before = last.figures[0] if len(last.figures) == 1 else Figure()
    field = entry.dataset.fields.get(before.of or "")
    summed = field is not None and field.additive and not field.currency and before.stat in (None, "sum")
    counting = [figure.stat for figure in new.figures] == ["count"] and not new.rows
    return replace(new, figures=[before]) if summed and counting and new.has("that") else new


def merged(last: Request, new: Request, instead: bool) -> Request:
    if new.has("not") and not (new.filters or new.thresholds) and last.filters and new.spend("not"):
        new.filters = [last.filters[-1].model_copy(update={"negate": not last.filters[-1].negate})]
        last = replace(last, filters=last.filters[:-1])  # "and how many were not?"
    return (
        _of_everything(last, new)
        or _about_those_found(last, new)
        or _over_the_last_table(last, new)
        or _extreme_for_mean(last, new, instead)
        or _as_a_share(last, new)
        or _part_by_part(last, new, instead)
    )


def _about_those_found(last: Request, new: Request) -> Request | None:
    """ "And what is their quota?" is about those that the last answer named."""
    if not last.found or not (new.has("their") or asks_about_the_last_row(new, last)):
        return None
    if not (new.figures or new.subjects) or new.has("superlative", "chart", "sheet"):
        return None
    named = {item.column for item in new.filters}
    kept = [item for item in last.filters if item.op == "during" and item.column not in named]
    subjects = [subject for subject in new.subjects if subject.column != last.found.column]
    return replace(
        new, filters=[*kept, last.found, *new.filters], subjects=subjects, cues=new.cues - {"anaphor"}
    )


def _over_the_last_table(last: Request, new: Request) -> Request | None:
    """ "The average of those" is taken over the last table's rows."""
    stats = [f.stat for f in new.figures if f.of is None and f.stat not in (None, "count")]
    of_totals = len(last.groups) == len(last.figures) == 1 and last.figures[0].stat in (None, "sum")
    if not (stats and new.has("that") and of_totals) or new.groups:
        return None
    if last.limit:
        raise NotUnderstood("Ask that as a whole question, such as 'average sales of the top 5 products'.")
    figure = replace(last.figures[0], stat=stats[0], over=last.groups[0] if stats[0] != "sum" else None)
    return replace(
        last.copy(), figures=[figure], groups=[], chart=None, notes=[], cues=set(), sort=None, limit=None
    )


def _extreme_for_mean(last: Request, new: Request, instead: bool) -> Request | None:
    """ "The max instead", after an average."""
    averaged = [f.stat for f in last.figures] == ["mean"] and not last.subjects
    says_more = new.filters or new.figures or new.subjects or new.limit or new.has("which", "who")
    if not (averaged and new.has("superlative")) or says_more or (last.groups and not instead):
        return None
    stat: Stat = "max" if new.sort == "descending" else "min"
    return replace(last.copy(), figures=[replace(last.figures[0], stat=stat)], notes=[])


def _as_a_share(last: Request, new: Request) -> Request | None:
    """ "What is that as a share of all?" makes the last filter the part."""
    part = [item for item in last.filters if item.op != "during"][-1:]
    divided = new.part or last.part or last.groups or new.groups
    if not (new.has("share") and new.has("that") and part) or divided:
        return None
    kept = [item for item in last.filters if item not in part]
    return replace(last.copy(), filters=kept, part=part, cues={"share"}, notes=[])


def _part_by_part(last: Request, new: Request, instead: bool) -> Request:
    request = last.copy()
    request.dataset, request.notes = new.dataset, list(new.notes)
    request.cues = (request.cues - _ONE_OFF) | (new.cues - {"anaphor"})
    merge_filters(request, last, new)
    _merge_subjects(request, last, new, instead)
    if new.groups:
        _merge_groups(request, last, new, instead)
    if new.figures and not _keeps_the_figures(last, new, instead):
        _merge_figures(request, last, new)
    for name in _REPLACED:
        if getattr(new, name):
            setattr(request, name, getattr(new, name))
    request.numbers |= new.numbers
    if new.has("tabular") and not new.has("chart"):
        request.groups += [request.facet] if request.facet and request.facet not in request.groups else []
        request.chart, request.facet = None, None
        request.cues -= {"chart", "stacked", "distribution", "correlation", "relation"}
    analysis_follow_up.carry_over(request, last, new)
    return request


def _merge_subjects(request: Request, last: Request, new: Request, instead: bool) -> None:
    if new.has("superlative", "who") and new.spend("guessed_subject") and last.groups:
        new.subjects = []  # "who is top?" of the last table
    if _ranks_the_last_table(last, new):
        asked = [g for g in last.groups if g.column in {s.column for s in new.subjects}] or last.groups
        request.subjects, request.groups = (last.subjects, last.groups) if last.subjects else (asked, [])
        request.cues -= {"chart", "plural", "pivot", "over_time"} - new.cues
        request.chart, request.limit = None, request.limit if new.has("again") else None
    elif _lists_those_counted(last, new):
        request.subjects = [Group(column=last.figures[0].of)] if last.figures[0].of else []
        request.figures, request.rows = [], not request.subjects
        request.cues |= {"plural", "list"}
    elif _asks_for_other_things(new) and not _only_narrows(last, new):
        if last.has("chart"):
            request.groups = new.subjects if instead else [*request.groups, *new.subjects]
        else:
            request.subjects, request.rows = new.subjects, new.rows or (last.rows and last.has("superlative"))
            if not new.figures and not new.has("superlative") and not last.has("superlative"):
                request.figures, request.groups = [], []


def _ranks_the_last_table(last: Request, new: Request) -> bool:
    """ "When was the peak?", after a table by month."""
    shown = {group.column for group in [*last.groups, *last.subjects]}
    nothing_new = not new.groups and all(subject.column in shown for subject in new.subjects)
    return new.has("superlative") and bool(shown) and nothing_new


def _lists_those_counted(last: Request, new: Request) -> bool:
    """ "Which ones?", after a count."""
    counted = bool(last.figures) and last.figures[0].stat in ("count", "distinct")
    pointing = new.has("which", "who", "list") and new.has("that", "which_one")
    return counted and pointing and not (new.figures or new.subjects)


def _asks_for_other_things(new: Request) -> bool:
    """ "Which customers?" or "list the orders"."""
    return bool(new.subjects) or (new.rows and not new.figures and new.has("which", "who", "list"))


def _only_narrows(last: Request, new: Request) -> bool:
    """The clients in "just for council clients" are not asked for."""
    narrowing = new.has("only") or all(item.negate for item in new.filters)
    return bool(narrowing and new.filters and last.figures) and not new.has("which", "who", "list")


def _merge_groups(request: Request, last: Request, new: Request, instead: bool) -> None:
    if instead and last.has("superlative") and last.subjects:
        request.subjects = new.groups
    elif not instead and (new.has("added_group", "also", "breakdown", "splitting") or not last.figures):
        request.groups = list(dict.fromkeys([*request.groups, *new.groups]))
    else:
        request.groups = new.groups


def _keeps_the_figures(last: Request, new: Request, instead: bool) -> bool:
    """Whether a follow-up's figures only name an axis, a condition or a rank, and nothing to work out."""
    axes = {group.column for group in last.groups}
    redrawn = last.has("chart", "compare") and all(f.stat is None and f.of in axes for f in new.figures)
    narrowed = (
        new.has("only")
        and all(f.stat in (None, "count") for f in new.figures)
        and bool(new.filters or new.thresholds)
    )
    ranked = new.has("superlative") and not any(f.of for f in new.figures)
    return (redrawn and not instead) or (bool(last.figures) and (narrowed or ranked))


def _merge_figures(request: Request, last: Request, new: Request) -> None:
    before = last.figures[0] if last.figures else Figure()
    figures = [_inherited(figure, before, new) for figure in new.figures]
    drawn_twice = last.has("chart") and last.chart == "scatter" and len(last.figures) < 2
    request.figures = [*last.figures, *figures] if new.has("also") or drawn_twice else figures
    was_a_list = not last.figures and not last.has("superlative", "chart", "column")
    if was_a_list and not new.subjects:
        if figures[0].stat == "count" and last.subjects:
            request.figures = [Figure(last.subjects[0].column, "distinct")]
        request.subjects, request.rows = [], False
        request.cues -= {"plural", "list", "list_word", "who"} - new.cues


def _inherited(figure: Figure, before: Figure, new: Request) -> Figure:
    """A figure takes the column or the statistic that it leaves open from the one before."""
    counting = before.stat in ("count", "distinct")
    if figure.of is None and figure.stat != "count":
        return figure if counting else replace(before, stat=figure.stat or before.stat)
    if figure.stat == "count" and before.stat == "distinct" and not new.rows and new.has("that"):
        return before
    keeps = (
        not counting
        and not new.has("superlative")
        and figure.of != before.of
        and (before.stat != "sum" or new.has("sum"))
    )
    return replace(
        figure,
        stat=figure.stat or (before.stat if keeps else None),
        over=figure.over or (before.over if keeps else None),
    )


def _of_everything(last: Request, new: Request) -> Request | None:
    """ "And in total?" drops the breakdown or, where there is none, the filters."""
    bare = new.figures == [Figure(stat="sum")] and not (
        new.filters or new.groups or new.subjects or new.thresholds
    )
    if (
        not (bare and last.figures)
        or new.has("that", "much", "amount", "money", "which")
        or last.figures[0].stat == "mean"
    ):
        return None
    split = bool(last.groups or last.subjects)
    return Request(
        last.dataset, figures=last.figures, filters=last.filters if split else [], currency=last.currency
    )
