"""The open workbooks as a sentence may name them."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from geda.formulas.finding import Finder
from geda.formulas.model import Model
from geda.formulas.targets import asking
from geda.plans.plan import Plan, call
from geda.plans.surroundings import Surroundings
from geda.rules.proposal import Proposal
from geda.sheets import Box, Sheet, Workbook
from geda.tables.cells import part_of
from geda.tables.text import fold

_TITLE_ROWS = 5


class Books:
    def __init__(self, around: Surroundings) -> None:
        self.around, self.scene = around, around.scene()
        self.asking = asking(self.scene)
        self.all = sorted(around.workbooks, key=lambda book: book.id != self.asking)
        self._finders: dict[str, Finder] = {}

    @property
    def with_formulas(self) -> list[Workbook]:
        return [book for book in self.all if any(sheet.formulas for sheet in book.sheets)]

    def has_only_tables(self, book: Workbook) -> bool:
        """It has no formula, and no label with a value outside its tables, so nobody need lay it out."""
        entries = self.around.catalog.entries.values()
        boxes = {part.sheet: part.table.box for entry in entries for part in entry.stack.parts}

        def has_more(sheet: Sheet) -> bool:
            whole = Box(0, 0, sheet.height - 1, sheet.width - 1)
            table = boxes.get(sheet, Box(0, 0, -1, -1))
            is_covered = table[1:] == whole[1:] and table.top <= _TITLE_ROWS
            above = part_of(sheet.rows, whole._replace(bottom=table.top - 1)) if is_covered else ()
            return not is_covered or sum(cell not in ("", None) for row in above for cell in row) > 1

        return not any(sheet.formulas or has_more(sheet) for sheet in book.sheets)

    def finder(self, book: Workbook) -> Finder:
        if book.id not in self._finders:
            self._finders[book.id] = Finder(Model(book, self.around.progress))
        return self._finders[book.id]

    def named(self, words: str) -> Workbook | None:
        """By its whole name, or by words that only its name has, such as "v2"."""
        text = re.sub(
            r"^(?:the )?(?:(?:file|workbook) )?| (?:file|workbook|model|version|one)$", "", fold(words)
        ).strip("'\"")
        whole = [b for b in self.all if {text, fold(words)} & {fold(b.name), fold(PurePath(b.name).stem)}]
        wanted = _words(text.replace("version ", "v"))
        partly = [book for book in self.all if wanted and wanted <= _words(PurePath(book.name).stem)]
        return (whole or partly)[0] if len(whole or partly) == 1 else None

    def without_name(self, text: str) -> tuple[str, Sequence[Workbook] | None]:
        """The sentence without "in Plan.xlsx", and that workbook."""
        for book in sorted(self.all, key=lambda book: -len(book.name)):
            stem = re.escape(PurePath(book.name).stem)
            name = (
                rf"(?:{re.escape(book.name)}|{stem} (?:file|workbook"
                rf"|model){f'|{stem}' * (len(self.all) > 1)})"
            )
            if found := re.search(rf"(?i)(?:^| )(?:in|of|for|from|using) (?:the )?{name}(?!\w),?", text):
                return (text[: found.start()] + text[found.end() :]).strip(), [book]
        return text, None

    def proposal(
        self, words: str, function: str, book: Workbook | None, proven: bool, **arguments: object
    ) -> Proposal:
        """A workbook is named only where there is a choice, so that a saved question runs on next month's
        file.
        """
        several = book is not None and len(self.all) > 1
        twins = book is not None and sum(other.name == book.name for other in self.all) > 1
        name = book and several and (book.id if twins else book.name)
        where = f", in {book.name}" if book and len(self.with_formulas) > 1 else ""
        return Proposal(words + where, Plan(steps=[call(function, None, **arguments, workbook=name)]), proven)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))
