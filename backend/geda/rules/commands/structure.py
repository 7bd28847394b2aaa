"""Which tables and columns there are, and where something stands."""

import re
from itertools import islice

from geda.answers import Answer, AnswerTable, Source, Value
from geda.catalog.catalog import Entry
from geda.catalog.words import phrase
from geda.rules.request import Request
from geda.scene import Scene, unquoted
from geda_functions.engine import wording

_THINGS = "column|field|header|heading|table|sheet|worksheet|tab|workbook|file|dataset|data"
_LISTING = re.compile(
    r"(?i)(?:(?P<count>how many|(?:what is |what's )?the number of|number of|count the)"
    r"|what|which|list|show|name|give)"
    rf"(?: me| are| is| all| of| the| names of| available| open| my)*"
    rf" (?P<things>{_THINGS})s?(?: names)?(?: (?P<rest>.*))?"
)
_GRAMMAR = frozenset(
    phrase(
        "are is there do does can i we you have has see got in of on the this that my our it "
        "available open loaded "
        "exist contain contains data dataset table sheet file workbook here all total "
        "called present access to"
    )
)
_WHERE = re.compile(
    r"(?i)(?:where (?:is|are|does|do|can i find)|where's"
    r"|(?P<cell>(?:in )?(?:which|what) (?:cells?|row|sheet|file|workbook)s? "
    r"(?:is|are|has|have|holds?|contains?|says?|mentions?)"
    r"|locate|find the cells? (?:with|for|containing|holding)))"
    r" (?:the (?:value|text|word) |the )?(?P<text>.+?)"
    r"(?P<tail> column| appear| occur| mentioned| listed| in| in the (?:data|sheet|workbook|file)s?)?"
)
_KINDS = {
    "number": "numbers",
    "date": "dates",
    "boolean": "true or false",
    "year": "years",
    "quarter": "quarters",
    "month": "months",
}
_MOST_PLACES = 200


def columns_and_tables(text: str, scene: Scene, last: Request | None) -> Answer | None:
    match = _LISTING.fullmatch(text)
    if match is None or not scene.catalog.entries:
        return None
    things, entries = match["things"].casefold(), list(scene.catalog.entries.values())
    if things == "data" and not (match["rest"] and text.casefold().startswith(("what", "which"))):
        return None
    words = set(phrase(match["rest"] or "")) - _GRAMMAR
    named = [entry for entry in entries if words <= entry.index.name_words]
    if not named:
        return None
    if things in ("column", "field", "header", "heading"):
        called = [entry for entry in named if words and words <= set(phrase(entry.name))]
        return _columns(
            called or (named if words else _likeliest(entries, scene, last)), bool(match["count"])
        )
    if things in ("sheet", "worksheet", "tab", "workbook", "file"):
        ids = {part.workbook_id for entry in named for part in entry.stack.parts}
        books = [book for book in scene.workbooks if not words or book.id in ids]
        if things in ("workbook", "file"):
            return _listed(
                "workbook", ["Workbook", "Sheets"], [[b.name, len(b.sheets)] for b in books], named, match
            )
        rows: list[list[Value]] = [[sheet.name, book.name] for book in books for sheet in book.sheets]
        return _listed("sheet", ["Sheet", "Workbook"], rows, named, match)
    rows = [
        [
            entry.name,
            part.workbook,
            f"{part.table.sheet}!{part.table.box.address}",
            len(set(part.table.rows[~part.table.is_total].tolist())),
        ]
        for entry in named
        for part in entry.stack.parts
    ]
    return _listed("table", ["Table", "Workbook", "Cells", "Rows"], rows, named, match)


def _likeliest(entries: list[Entry], scene: Scene, last: Request | None) -> list[Entry]:
    here = scene.selected()
    selected = [found[0]] if here and (found := scene.table_at(here)) else []
    asking = [e for e in entries if any(p.workbook_id == scene.context.workbook_id for p in e.stack.parts)]
    return (
        selected or [entry for entry in entries if last and entry.name == last.dataset] or asking or entries
    )


def _columns(entries: list[Entry], count: bool) -> Answer:
    rows: list[list[Value]] = []
    sentences = []
    for entry in entries:
        own = _headers(entry)
        rows += [[name, holds, *[entry.name] * (len(entries) > 1)] for name, holds in own]
        sentences.append(
            f"{entry.name} has {wording.counted(len(own), 'column')}: "
            f"{wording.listing((n for n, _ in own), most=15)}."
        )
    return Answer(
        status="answered",
        text=" ".join(sentences[:3]) + f" {len(sentences) - 3} more tables follow." * (len(sentences) > 3),
        value=len(rows) if count and len(entries) == 1 else None,
        table=AnswerTable(columns=["Column", "Holds", "Table"][: len(rows[0])], rows=rows),
        sources=_sources(entries),
        reading="The tables' columns",
        show="text" if count else "table",
    )


def _headers(entry: Entry) -> list[tuple[str, str]]:
    """As they stand in the sheet, where periods across the top are columns too."""
    part = entry.stack.parts[0]
    table = part.table
    if table.unpivoted:
        row = table.box.top + table.header_rows - 1
        kinds = {column.at: column.kind for column in table.columns if isinstance(column.at, int)}
        found = [
            (str(wording.plain(part.sheet.cell(row, at)) or ""), kinds.get(at, "number"))
            for at in range(table.box.left, table.box.right + 1)
        ]
    else:
        found = [
            (entry.stack.fields[name].header, entry.stack.fields[name].kind)
            for name, columns in entry.stack.columns.items()
            if any(column and column.at is not None for column in columns)
        ]
    return [(name, _KINDS.get(kind, "text")) for name, kind in found]


def _listed(
    noun: str, columns: list[str], rows: list[list[Value]], entries: list[Entry], match: re.Match[str]
) -> Answer:
    return Answer(
        status="answered",
        text=f"I see {wording.counted(len(rows), noun)}: "
        f"{wording.listing(dict.fromkeys(row[0] for row in rows))}.",
        value=len(rows) if match["count"] else None,
        table=AnswerTable(columns=columns, rows=rows),
        sources=_sources(entries),
        reading=f"The open {noun}s",
        show="text" if match["count"] else "table",
    )


def _sources(entries: list[Entry]) -> list[Source]:
    return [
        Source(
            workbook=part.workbook,
            workbook_id=part.workbook_id,
            sheet=part.table.sheet,
            range=part.table.box.address,
        )
        for entry in entries
        for part in entry.stack.parts
    ]


def where_is(text: str, scene: Scene, last: Request | None) -> Answer | None:
    """The cell. Where the thing's own table has a column of places, "where is X" asks for that."""
    match = _WHERE.fullmatch(text)
    if match is None:
        return None
    wanted, quoted = unquoted(match["text"])
    found = list(islice(scene.holding(wanted, scene.sheets()), _MOST_PLACES + 1))
    if not found:
        return None
    owners = [
        own[0]
        for place in found[:5]
        if (own := scene.table_at(place)) and place.box.top >= own[1].table.box.top + own[1].table.header_rows
    ]
    placed = any(entry.index.meanings & {"location", "store", "region", "country"} for entry in owners)
    if placed and not (quoted or match["cell"] or match["tail"]):
        return None
    several = len(scene.workbooks) > 1
    names = [f"{place}{f' of {place.workbook.name}' * several}" for place in found]
    size = f"more than {_MOST_PLACES}" if len(found) > _MOST_PLACES else len(found)
    found = found[:_MOST_PLACES]
    return Answer(
        status="answered",
        text=f"'{wanted}' is in {names[0]}."
        if len(found) == 1
        else f"'{wanted}' is in {size} cells, first in {names[0]}.",
        value=str(found[0]) if len(found) == 1 else None,
        table=AnswerTable(columns=["Cell", "Workbook"], rows=[[str(p), p.workbook.name] for p in found])
        if len(found) > 1
        else None,
        sources=[place.source for place in found],
        reading=f"Cells that hold '{wanted}'",
        show="text" if len(found) == 1 else "table",
    )
