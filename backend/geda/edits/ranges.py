"""Ranges and tables by what an operation's argument calls them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from geda.answers.steps import Axis, Span
from geda.edits import cells
from geda.edits.blocks import Block, block_at, blocks_of
from geda.edits.host import features_of
from geda.edits.kinds import free_sheet_name
from geda.edits.wording import address, place
from geda.formulas.parsing import BadFormula, parse
from geda.formulas.references import EVERYWHERE
from geda.scene import Place, Scene
from geda.sheets import Box, Sheet, Workbook
from geda.tables.text import fold
from geda_functions import Unanswerable
from geda_functions.engine.wording import listing

_CELL = r"\$?[A-Z]{1,3}\$?[1-9]\d{0,6}"
ADDRESS = re.compile(
    rf"(?i){_CELL}(?::{_CELL}|:\$?[A-Z]{{1,3}})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}"
    rf"|\$?[1-9]\d{{0,6}}:\$?[1-9]\d{{0,6}}"
)
_IN_WORKBOOK = re.compile(r"(?s)('?)\[([^\[\]]+)\](.+)")
_COMMA = re.compile(r"""((?:'(?:[^']|'')*'|\[[^\]]*\]|[^,])+)""")


class Finder:
    """A range is Sheet!A1:B9, Sheet!C:C, Sheet[Header], a sheet, a Table, a defined name or a pivot table.

    [Book.xlsx] may stand before it. Without a sheet it is on the selected one. Left empty, it is
    the selection.
    """

    def __init__(self, scene: Scene, workbooks: Sequence[Workbook]) -> None:
        self.scene, self.workbooks = scene, workbooks

    def cells(self, text: str, create: bool = False) -> Place:
        """With `create`, a sheet that there is not will be added."""
        books, text = self._books_of(text.strip().removeprefix("="))
        if not text:
            return self._selection()
        if whole := self._named(books, text):
            return whole
        owner, _, rest = text.rpartition("!")
        if ADDRESS.fullmatch(rest.strip()):
            book, sheet = self._sheet(books, owner, create)
            box = Box.parse(rest)
            if not cells.within(box, EVERYWHERE):
                raise Unanswerable(f"A sheet has no cell {rest}.")
            return Place(book, sheet, box)
        if match := re.fullmatch(r"(?s)(.*?)!?\[(.+)\]", text):
            return self._column(books, match[1], match[2])
        return (
            self._column(books, owner, rest)
            if owner or not create
            else Place(*self._sheet(books, text, True), Box(0, 0, 0, 0))
        )

    def areas(self, text: str) -> list[Place]:
        """Several ranges of one sheet, with commas between them."""
        with suppress(Unanswerable):
            return [self.cells(text)]
        first, *others = _COMMA.findall(text) or [text]
        found = [self.cells(first)]
        for other in map(str.strip, others):
            found.append(
                replace(found[0], box=Box.parse(other)) if ADDRESS.fullmatch(other) else self.cells(other)
            )
        if any(own.sheet is not found[0].sheet for own in found):
            raise Unanswerable("Give ranges of one sheet at a time.")
        return found

    def sheet(self, text: str) -> Place:
        """Its used cells."""
        books, name = self._books_of(text.strip())
        with suppress(Unanswerable):
            book, sheet = self._sheet(books, name)
            return Place(book, sheet, cells.used(sheet))
        found = self.cells(text)
        return replace(found, box=cells.used(found.sheet))

    def table(self, text: str, has_header: bool = True) -> Block:
        """A sheet stands for its largest table, and a cell or column for the table that it is in."""
        books, name = self._books_of(text.strip())
        at = self.cells(text) if name or self.scene.selected() else self.sheet(text)
        blocks = self.blocks(at.workbook, at.sheet)
        if (
            blocks
            and has_header
            and (not name or self._sheets_called(books, name))
            and at.box == cells.used(at.sheet)
        ):
            return max(blocks, key=lambda block: block.box.height * block.box.width)
        return block_at(at, blocks, has_header)

    def column(self, text: str) -> tuple[Block, int]:
        at = self.cells(text)
        if at.box.width > 1:
            raise Unanswerable(
                f"{place(at.sheet.name, at.box)} is more than one column; name one, like Sheet1[Name]."
            )
        return block_at(at, self.blocks(at.workbook, at.sheet)), at.box.left

    def target(self, text: str, book: Workbook, name: str) -> Place:
        """Where a result goes: by default on a new sheet of about this name."""
        if not text:
            return Place(
                book, Sheet(free_sheet_name(name, (own.name for own in book.sheets)), []), Box(0, 0, 0, 0)
            )
        return self.cells(
            text if text.startswith("[") or len(self.workbooks) == 1 else f"[{book.id}]{text}", create=True
        )

    def whole(self, at: Place) -> Place:
        return replace(at, box=EVERYWHERE)

    def span(self, at: Place, axis: Axis, text: str) -> Span:
        """Rows by number, or columns by header or letter, on that place's sheet."""
        text, is_rows = text.strip(), axis == "rows"
        for block in (
            () if is_rows else sorted(self.blocks(at.workbook, at.sheet), key=lambda own: -own.box.height)
        ):
            if block.has_title(text):
                return block.column(text), block.column(text)
        if re.fullmatch(
            r"[1-9]\d{0,6}(:[1-9]\d{0,6})?" if is_rows else r"[A-Z]{1,3}(:[A-Z]{1,3})?|[a-z](:[a-z])?", text
        ):
            box = Box.parse(text)
            if cells.within(box, EVERYWHERE) and (is_rows or len(text) < 3 or ":" in text):
                return (box.top, box.bottom) if is_rows else (box.left, box.right)
        headers = listing(
            (h for own in self.blocks(at.workbook, at.sheet) for h in own.headers.values()), most=20
        )
        raise Unanswerable(
            f"{at.sheet.name} has no {axis[:-1]} '{text}'{f'; it has {headers}' * (not is_rows)}."
        )

    def line(self, at: Place, axis: Axis, text: str) -> int:
        """One row or column. "end" is the first after the cells."""
        try:
            return self.span(at, axis, text)[0]
        except Unanswerable:
            if text.strip().lower() != "end":
                raise
            return at.sheet.height if axis == "rows" else at.sheet.width

    def every_block(self) -> list[Block]:
        return [
            block for book in self.workbooks for sheet in book.sheets for block in self.blocks(book, sheet)
        ]

    def blocks(self, book: Workbook, sheet: Sheet) -> list[Block]:
        is_original = any(own is sheet for _, own in self.scene.sheets())
        entries = self.scene.catalog.entries.values() if is_original else ()
        return blocks_of(
            book, sheet, [part.table for own in entries for part in own.stack.parts if part.sheet is sheet]
        )

    def home(self, workbook: str = "") -> Workbook:
        """The one of that name; else the one that the job or the user is in, or the only one."""
        scene = self.scene
        if workbook:
            return self._books_of(f"[{workbook}] ")[0][0]
        selection = scene.context.selection
        keys = [
            *(edit.workbook_id for edit in scene.earlier[-1:]),
            scene.context.workbook_id,
            selection and selection.workbook_id,
        ]
        found = [book for key in keys for book in self.workbooks if book.id == key] or self.workbooks
        if not found or (found is self.workbooks and len(found) > 1):
            raise Unanswerable(
                "Say which workbook, like [Sales.xlsx]Sheet1!A1." if found else "No workbook is open."
            )
        return found[0]

    def _books_of(self, text: str) -> tuple[list[Workbook], str]:
        match = _IN_WORKBOOK.fullmatch(text)
        named = [
            b
            for b in self.workbooks
            if match and fold(match[2]) in (fold(b.name), fold(PurePath(b.name).stem), b.id)
        ]
        if match and named:
            return named, (match[1] + match[3]).strip()
        if match and "." in match[2] and "!" in text:
            raise Unanswerable(
                f"{match[2]} is not open; there is {listing(book.name for book in self.workbooks)}."
            )
        return list(self.workbooks), text

    def _nearest(self, found: Sequence[Place], name: str) -> Place:
        if len({own.workbook.id for own in found}) > 1:
            with suppress(Unanswerable):
                found = [own for own in found if own.workbook.id == self.home().id] or found
        here = self.scene.context.selection
        found = [own for own in found if here and own.sheet.name == here.sheet] or found
        if len(found) > 1:
            first = found[0]
            raise Unanswerable(
                f"There is more than one {name}; write it like "
                f"[{first.workbook.name}]{place(first.sheet.name, first.box)}."
            )
        return found[0]

    def _sheets_called(self, books: Sequence[Workbook], name: str) -> list[Place]:
        bare = re.sub(r"(?s)^'(.*)'$", lambda match: match[1].replace("''", "'"), name.strip())
        every = [Place(book, sheet, cells.used(sheet)) for book in books for sheet in book.sheets]
        return [own for own in every if own.sheet.name == bare] or [
            own for own in every if fold(own.sheet.name) == fold(bare)
        ]

    def _sheet(self, books: Sequence[Workbook], name: str, create: bool = False) -> tuple[Workbook, Sheet]:
        found = self._sheets_called(books, name)
        if not name:
            found = [
                Place(b, sheet, Box(0, 0, 0, 0)) for b in books for sheet in b.sheets if not sheet.hidden
            ]
        if found:
            own = self._nearest(found, f"sheet {name}".strip())
            return own.workbook, own.sheet
        if create and name:
            return books[0] if len(books) == 1 else self.home(), Sheet(
                name.strip().strip("'").replace("''", "'"), []
            )
        names = listing(dict.fromkeys(sheet.name for book in books for sheet in book.sheets), most=20)
        raise Unanswerable(f"There is no sheet '{name}'; there is {names or 'no workbook open'}.")

    def _selection(self) -> Place:
        chosen = self.scene.selected()
        found = self._sheets_called(
            [b for b in self.workbooks if chosen and b.id == chosen.workbook.id],
            chosen.sheet.name if chosen else "",
        )
        if not (chosen and found):
            raise Unanswerable("Select the cells, or give their range, like Sheet1!B2:B9.")
        return replace(found[0], box=chosen.box)

    def _named(self, books: Sequence[Workbook], name: str) -> Place | None:
        if found := self._sheets_called(books, name.removesuffix("!")):
            return self._nearest(found, name)
        if "!" in name or ADDRESS.fullmatch(name):
            return None
        for book in books:
            found += [
                Place(book, s, r.box)
                for s in book.sheets
                for r in s.regions
                if r.kind == "table" and fold(r.name) == fold(name)
            ]
            for formula in (
                text for own, text in book.names.items() if fold(own.rpartition("!")[2]) == fold(name)
            ):
                with suppress(BadFormula):
                    if len(parse(formula).pieces) == 1 == len(references := parse(formula).references):
                        found += [
                            replace(s, box=references[0].box)
                            for s in self._sheets_called([book], references[0].sheet or "")
                        ]
            for sheet in (sheet for sheet in book.sheets if sheet.ignored):
                found += [
                    Place(book, sheet, own.box)
                    for own in features_of(book, sheet.name).pivots
                    if fold(own.name) == fold(name)
                ]
        entry = None if found else self.scene.catalog.entries.get(name)
        for part in entry.stack.parts if entry else ():
            sheets = self._sheets_called(
                [book for book in books if book.id == part.workbook_id], part.sheet.name
            )
            blocks = (block for own in sheets for block in self.blocks(own.workbook, own.sheet))
            found += [block.place for block in blocks if block.box.overlaps(part.table.box)][:1]
        return self._nearest(found, name) if found else None

    def _column(self, books: Sequence[Workbook], owner: str, header: str) -> Place:
        if not owner:
            blocks = [block for book in books for sheet in book.sheets for block in self.blocks(book, sheet)]
        elif not self._sheets_called(books, owner) and (named := self._named(books, owner)):
            blocks = [block_at(named, self.blocks(named.workbook, named.sheet))]
        elif ADDRESS.fullmatch(owner.rpartition("!")[2]) and not self._sheets_called(books, owner):
            blocks = [self.table(f"[{books[0].id}]{owner}" if len(books) == 1 else owner)]
        else:
            blocks = sorted(self.blocks(*self._sheet(books, owner)), key=lambda block: -block.box.height)
        if blocks and header.lower() in ("#headers", "#data", "#all"):
            box = {"#headers": blocks[0].box._replace(bottom=blocks[0].box.top), "#all": blocks[0].box}
            return replace(blocks[0].place, box=box.get(header.lower()) or blocks[0].body)
        titled = [own for own in blocks if own.has_title(header)]
        if not (titled or (owner and blocks)):
            raise Unanswerable(
                f"I find no sheet, name or column '{header}'; write a range like Sheet1!B2:B9."
            )
        return self._nearest(
            [own.cells_of(own.column(header)) for own in titled or blocks[:1]], f"column {header}"
        )


def used_part(at: Place) -> Place:
    """Whole rows and columns end where the sheet's cells do."""
    used, box = cells.used(at.sheet), at.box
    if box.bottom == EVERYWHERE.bottom:
        box = box._replace(bottom=max(used.bottom, box.top))
    return replace(
        at, box=box._replace(right=max(used.right, box.left)) if box.right == EVERYWHERE.right else box
    )


def named(*places: Place) -> str:
    return ", ".join([place(places[0].sheet.name, places[0].box), *(address(own.box) for own in places[1:])])
