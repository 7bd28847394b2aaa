"""Keeping the catalog current while doing again only what a change touches."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from geda.catalog.catalog import Catalog
from geda.catalog.chosen import ChosenRanges, Record, region_of
from geda.catalog.metadata import Metadata, MetadataCache, checksum_of, describe, without_span
from geda.catalog.parts import Part, same_shaped
from geda.catalog.stack import Stack
from geda.progress import SILENT, Progress
from geda.sheets import Sheet, Workbook
from geda.store import Store
from geda.tables import Follower
from geda.tables.table import Table

_Value = TypeVar("_Value")


class _Slots(Generic[_Value]):
    """The latest value for each place, so that an edited sheet replaces its old self in memory."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._slots: OrderedDict[object, tuple[object, _Value]] = OrderedDict()
        self._lock = Lock()

    def get(self, place: object, version: object, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            known = self._slots.get(place)
        if known is None or known[0] != version:
            known = version, make()  # outside the lock: a large sheet must not hold up other requests
        with self._lock:
            self._slots[place] = known
            self._slots.move_to_end(place)
            if len(self._slots) > self._most:
                self._slots.popitem(last=False)
        return known[1]


def _name_for(workbook: Workbook) -> str:
    """A span of years in the name of a file with several sheets is that of its records, not of its lists."""
    return workbook.name if len(workbook.sheets) == 1 else without_span(workbook.name)


class Librarian:
    def __init__(self, cache: Path, store: Store) -> None:
        self.ranges = ChosenRanges(store)
        self._metadata = MetadataCache(cache)
        self._followers: _Slots[Follower] = _Slots(50)
        self._parts: _Slots[list[Part]] = _Slots(1_000)
        self._stacks: _Slots[Stack] = _Slots(1_000)
        self._catalogs: _Slots[Catalog] = _Slots(4)

    def catalog(self, workbooks: Sequence[Workbook], progress: Progress = SILENT) -> Catalog:
        chosen = self.ranges.by_sheet()
        parts = [
            part
            for workbook in workbooks
            for sheet in workbook.sheets
            for part in self._parts_of(workbook, sheet, chosen.get((workbook.id, sheet.name), []), progress)
        ]
        return self._catalogs.get(
            tuple(workbook.id for workbook in workbooks), parts, lambda: self._stacked(parts)
        )

    def _stacked(self, parts: list[Part]) -> Catalog:
        stacks = []
        for members in same_shaped(parts):
            own = [part for part, _ in members]
            place = own[0].workbook_id, own[0].table.sheet, own[0].table.box[:2]
            stacks.append(self._stacks.get(place, own, partial(Stack, members)))
        return Catalog(stacks)

    def _parts_of(
        self, workbook: Workbook, sheet: Sheet, chosen: list[Record], progress: Progress
    ) -> list[Part]:
        def read() -> list[Part]:
            progress.step(f"Finding the tables in {workbook.name}, {sheet.name}")
            follower = self._followers.get((workbook.id, sheet.name), None, Follower)
            regions = [region_of(record, sheet) for record in chosen]
            marked = replace(sheet, regions=[*regions, *sheet.regions]) if regions else sheet
            tables = follower.find_tables(marked)
            return [
                Part(workbook.id, workbook.name, sheet, table, self._describe(_name_for(workbook), table))
                for table in tables
                if len(table.frame)
            ]

        return self._parts.get(
            (workbook.id, sheet.name), (sheet, workbook.name, _name_for(workbook), chosen), read
        )

    def _describe(self, workbook: str, table: Table) -> Metadata:
        checksum = checksum_of(workbook, table)
        cached = self._metadata.get(checksum)
        metadata = cached if cached and not cached.filled_by else describe(workbook, table, checksum)
        if metadata != cached:
            self._metadata.put(metadata)
        return metadata
