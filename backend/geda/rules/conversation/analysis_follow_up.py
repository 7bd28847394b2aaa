"""When an analysis leans on the request before it, and how long it stays the subject."""

from geda.rules.language.analyses import names_data
from geda.rules.language.mentions import Reading
from geda.rules.request import Request

_OF_A_FIGURE = ("forecast", "explain_change", "find_outliers")
_WHOLE = ("data", "table", "dataset", "sheet", "file", "workbook")


def continues(reading: Reading, new: Request, last: Request) -> bool | None:
    """None leaves it to the usual signs."""
    if new.function is None:
        return None
    named = any(m.kind != "value" and names_data(m) for m in reading.mentions)
    if named or new.team or last.team or any(m.word in _WHOLE for m in reading.mentions):
        return False
    if new.function == "find_highlights":
        tabled = last.groups or last.chart or last.has("over_time") or (last.limit or 1) > 1
        return bool(tabled) and last.function in (None, new.function) and not new.filters
    if new.function in _OF_A_FIGURE and last.function in (None, new.function):
        return bool(last.figures or last.function) and (new.function != "find_outliers" or bool(last.groups))
    return any(m.word in ("that", "those", "them", "it") for m in reading.mentions)


def carry_over(request: Request, last: Request, new: Request) -> None:
    """`request` is the two merged."""
    if new.function:
        request.function, request.team = new.function, new.team
        request.cues = request.cues - ({"trend", "counted"} - new.cues) | {"of_result"}
        if new.function in ("clean_copy", "check_data", "describe"):
            request.groups, request.chart, request.sort, request.limit = [], None, None, None
            request.figures = [figure for figure in request.figures if figure.stat in (None, "sum")]
            request.cues -= {"chart", "superlative"}
    elif last.function in ("find_highlights", "correlate", "describe") and (
        new.has("chart", "superlative") or new.groups or any(figure.stat for figure in new.figures)
    ):
        request.function = None
    if new.has("which", "list"):
        request.cues.discard("counted")
    request.arguments |= new.arguments
