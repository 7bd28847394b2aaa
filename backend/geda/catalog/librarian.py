"""Keeping the catalog current while doing again only what a change touches."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from geda.catalog.catalog import Catalog
from geda.catalog.metadata import Metadata, MetadataCache, checksum_of, describe
from geda.catalog.parts import Part, same_shaped
from geda.catalog.stack import Stack
from geda.errors import GedaError
from geda.progress import SILENT, Progress
from geda.sheets import Box, Region, Sheet, Workbook
from geda.store import Store
from geda.tables import Follower, find_tables
from geda.tables.table import Table

_RANGES = "chosen range"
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


def check_range(sheet: Sheet, address: str, header_rows: int) -> None:
    """Raises unless it holds a table."""
    box = Box.parse(address)
    tables = find_tables(replace(sheet, regions=[Region("chosen", "", box, header_rows)]))
    if not any(table.box.overlaps(box) and len(table.frame) for table in tables):
        under = " under its header" if header_rows else ""
        raise GedaError(
            f"{sheet.name}!{box.address} has no filled cells{under}; choose the table's own range."
        )


class Librarian:
    def __init__(self, cache: Path, store: Store) -> None:
        self._store = store
        self._metadata = MetadataCache(cache)
        self._followers: _Slots[Follower] = _Slots(50)
        self._parts: _Slots[list[Part]] = _Slots(1_000)
        self._stacks: _Slots[Stack] = _Slots(1_000)
        self._catalogs: _Slots[Catalog] = _Slots(4)

    def choose_range(
        self,
        workbook_id: str,
        sheet: str,
        address: str | None,
        header_rows: int = 1,
        replacing: str | None = None,
    ) -> None:
        """The user's correction of where one of a sheet's tables is.

        It takes the place of those that overlap it or the range `replacing`. With neither, all are dropped.
        """
        boxes = [Box.parse(one) for one in (address, replacing) if one]
        for key, record in self._store.items(_RANGES).items():
            is_ours = (record["workbook_id"], record["sheet"]) == (workbook_id, sheet)
            if is_ours and (not boxes or any(Box.parse(record["range"]).overlaps(box) for box in boxes)):
                self._store.delete(_RANGES, key)
        if address:
            place = boxes[0].address
            record = {"workbook_id": workbook_id, "sheet": sheet, "range": place, "header_rows": header_rows}
            self._store.put(_RANGES, f"{workbook_id}!{sheet}!{place}", record)

    def forget(self, workbook_id: str) -> None:
        """The corrections to a workbook that is gone."""
        for key, record in self._store.items(_RANGES).items():
            if record["workbook_id"] == workbook_id:
                self._store.delete(_RANGES, key)

    def catalog(self, workbooks: Sequence[Workbook], progress: Progress = SILENT) -> Catalog:
        chosen = defaultdict[tuple[str, str], list[Region]](list)
        for record in self._store.items(_RANGES).values():
            region = Region("chosen", "", Box.parse(record["range"]), record["header_rows"])
            chosen[record["workbook_id"], record["sheet"]].append(region)
        parts = [
            part
            for workbook in workbooks
            for sheet in workbook.sheets
            for part in self._parts_of(workbook, sheet, chosen[workbook.id, sheet.name], progress)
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
        self, workbook: Workbook, sheet: Sheet, regions: list[Region], progress: Progress
    ) -> list[Part]:
        def read() -> list[Part]:
            progress.step(f"Finding the tables in {workbook.name}, {sheet.name}")
            follower = self._followers.get((workbook.id, sheet.name), None, Follower)
            marked = replace(sheet, regions=[*regions, *sheet.regions]) if regions else sheet
            tables = follower.find_tables(marked)
            return [
                Part(workbook.id, workbook.name, sheet, table, self._describe(workbook.name, table))
                for table in tables
                if len(table.frame)
            ]

        return self._parts.get((workbook.id, sheet.name), (sheet, workbook.name, regions), read)

    def _describe(self, workbook: str, table: Table) -> Metadata:
        checksum = checksum_of(workbook, table)
        cached = self._metadata.get(checksum)
        metadata = cached if cached and not cached.filled_by else describe(workbook, table, checksum)
        if metadata != cached:
            self._metadata.put(metadata)
        return metadata
