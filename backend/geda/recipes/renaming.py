"""A saved plan, pointed at other tables, sheets and cells than those it was made for."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from geda.edits.ranges import ADDRESS
from geda.formulas.references import prefix
from geda.formulas.rewriting import Renamed, rewritten
from geda.plans.library import Library
from geda.plans.plan import Call, Plan, Query, Step
from geda.recipes.inputs import Found, input_of
from geda.recipes.recipe import Input
from geda.sheets import Box
from geda.tables.text import fold
from geda_functions import Unanswerable

# The arguments of operations that name cells.
_PLACES = ("range", "table", "column", "to", "cell", "sheet", "source", "lookup", "workbook")
_PLACE = re.compile(
    r"(?s)(?:\[(?P<book>[^\[\]]+\.\w+)\])?(?P<owner>'(?:[^']|'')+'|[^!\[]*)(?P<rest>[!\[].*)?"
)


def tables_named(plan: Plan, library: Library) -> list[str]:
    names: list[str] = []

    def seen(name: str) -> str:
        names.append(name)
        return name

    with_tables(plan, library, seen)
    return [name for name in dict.fromkeys(names) if name not in (step.name for step in plan.steps)]


def with_tables(plan: Plan, library: Library, renamed: Callable[[str], str]) -> Plan:
    """Each tidy table that a step names goes through `renamed`. Python code stays as it is."""

    def changed(step: Step) -> Step:
        if isinstance(step, Query):
            return step.model_copy(update={"sql": _query(step.sql, renamed)})
        if not isinstance(step, Call) or step.function not in library:
            return step
        function = library[step.function]
        roles = [*function.data_arguments, *["table"] * ("signs" in function.parameters)]
        names = {role: renamed(step.arguments[role]) for role in roles if step.arguments.get(role)}
        return step.model_copy(update={"arguments": step.arguments | names})

    return plan.model_copy(update={"steps": list(map(changed, plan.steps))}, deep=True)


def _query(sql: str, renamed: Callable[[str], str]) -> str:
    """In its text, so that all else stays as the user saw it. The old name stays on as an alias."""
    from geda.plans.sql.parsing import parse

    for table in sorted(parse(sql).tables, key=lambda own: -own.this.meta.get("start", 0)):
        if (name := renamed(table.name)) != table.name:
            start, end = table.this.meta["start"], table.this.meta["end"] + 1
            alias = "" if table.alias else f" AS {sql[start:end]}"
            sql = sql[:start] + '"' + name.replace('"', '""') + '"' + alias + sql[end:]
    return sql


def with_places(plan: Plan, library: Library, successors: Sequence[tuple[Input, Found]]) -> Plan:
    """A range down a table's rows goes down its successor's, in the columns with the same headers."""
    pairs = [(saved, input_of(found)) for saved, found in successors]

    def changed(step: Step) -> Step:
        if not isinstance(step, Call) or not is_on_cells(step, library):
            return step
        arguments: dict[str, Any] = dict(step.arguments)
        for name, value in step.arguments.items():
            if name in _PLACES and isinstance(value, str):
                arguments[name] = _place(value, pairs)
            elif name == "formula" and isinstance(value, str):
                for old, new in pairs:
                    arguments[name] = rewritten(arguments[name], "", Renamed(old.sheet, new.sheet))
        return step.model_copy(update={"arguments": arguments})

    return plan.model_copy(update={"steps": list(map(changed, plan.steps))})


def is_on_cells(step: Call, library: Library) -> bool:
    function = library.get(step.function)
    return bool(function and function.scene_argument and "signs" not in function.parameters)


def fixed_rows(step: Call, inputs: Sequence[Input]) -> str | None:
    """A range of only some of a table's rows, which will hold other data next month."""
    for text in (own for name, own in step.arguments.items() if name in _PLACES and isinstance(own, str)):
        owner, box = _parts(text)[1], _box(text)
        for saved in (saved for saved in inputs if box and fold(owner) in (fold(saved.sheet), "")):
            table = Box.parse(saved.range)
            assert box
            if box.overlaps(table._replace(top=table.top + 1)) and not _runs_down(box, table):
                return text
    return None


def _parts(text: str) -> tuple[str, str, str]:
    """Its workbook, its sheet or table, and the rest."""
    match = _PLACE.fullmatch(text.strip())
    if match is None or ADDRESS.fullmatch(text.strip()):
        return "", "", f"!{text.strip()}"
    owner = match["owner"]
    return (
        match["book"] or "",
        owner[1:-1].replace("''", "'") if owner[:1] == "'" else owner,
        match["rest"] or "",
    )


def _box(text: str) -> Box | None:
    rest = _parts(text)[2]
    return Box.parse(rest[1:]) if rest[:1] == "!" and ADDRESS.fullmatch(rest[1:]) else None


def _runs_down(box: Box, table: Box) -> bool:
    return box.top <= table.top + 1 and box.bottom >= table.bottom - 1


def _place(text: str, pairs: Sequence[tuple[Input, Input]]) -> str:
    book, owner, rest = _parts(text)
    books: Mapping[str, str] = {old.workbook: new.workbook for old, new in pairs}
    if text in books:
        return books[text]
    lead = f"[{books.get(book, book)}]" * bool(book)
    for old, new in (pair for pair in pairs if book in ("", pair[0].workbook)):
        if fold(owner) == fold(old.sheet) and (box := _box(text)):
            if box.overlaps(Box.parse(old.range)):
                rest = f"!{_moved(box, old, new).address}"
            return lead + prefix(new.sheet) + rest[1:]
        if fold(owner) in (fold(old.sheet), fold(old.table)):
            return lead + (new.sheet if fold(owner) == fold(old.sheet) else new.table) + rest
    return lead + text.strip().removeprefix(f"[{book}]")


def _moved(box: Box, old: Input, new: Input) -> Box:
    before, after = Box.parse(old.range), Box.parse(new.range)
    places = {fold(header): at for at, header in new.headers.items()}

    def column(at: int, edge: int) -> int:
        if box.left <= before.left and before.right <= box.right:
            return edge
        if (header := old.headers.get(at)) and fold(header) not in places:
            raise Unanswerable(f"{new.sheet} in {new.workbook} has no column {header} any more.")
        return places[fold(header)] if header else at

    top = max(0, box.top + after.top - before.top)
    bottom = (
        after.bottom - max(0, before.bottom - box.bottom) if _runs_down(box, before) else top + box.height - 1
    )
    return Box(top, column(box.left, after.left), bottom, column(box.right, after.right))
