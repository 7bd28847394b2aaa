"""All sources behind one door, with the cache in front of them."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import entry_points
from threading import Lock

from pydantic import BaseModel

from geda import limits
from geda.answers import SheetEdit
from geda.errors import GedaError
from geda.models.embeddings import load_embedder
from geda.progress import SILENT, Progress
from geda.settings import Settings
from geda.sources.opendata.cache import DiskCache, Kept
from geda.sources.opendata.cbs import Cbs
from geda.sources.opendata.choosing import choose, expected_rows
from geda.sources.opendata.description import TableDescription, described
from geda.sources.opendata.levels import mark_levels
from geda.sources.opendata.search import scores
from geda.sources.opendata.source import Listing, OpenTable, Row, Selection, Source
from geda.sources.opendata.tidy import tidy_sheet
from geda.sources.web import Unavailable
from geda_functions.engine.wording import listing as spelled

PLUG_INS = "geda.open_data"
_RELATED = 0.3  # a table that scores less has nothing to do with the query
_ABOVE_THE_ROWS = 6  # the title lines and the header

_log = logging.getLogger(__name__)


class Hit(BaseModel):
    table: str
    title: str
    summary: str
    source: str
    rows: int | None
    periods: str
    score: float


class Hits(BaseModel):
    tables: list[Hit]
    notes: list[str]


@dataclass(frozen=True)
class Opened:
    name: str  # "cbs:83583NED"
    source: Source
    table: OpenTable
    notes: list[str]


class OpenData:
    """Safe across threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.cache / "open-data"
        self._catalogues = DiskCache(self._folder / "catalogues")
        self._tables = DiskCache(self._folder / "tables", settings.open_data_cache_mb * 2**20)
        self._indexing = Lock()

    @cached_property
    def sources(self) -> list[Source]:
        sources: list[Source] = [Cbs(self._settings)]
        for plug_in in entry_points(group=PLUG_INS):
            try:
                sources.append(plug_in.load()(self._settings))
            except Exception as error:  # somebody else's code must not take the other sources down
                _log.warning("The open-data plug-in %s is left out: %r", plug_in.name, error)
        return sources

    def search(self, query: str, limit: int = 8, progress: Progress = SILENT) -> Hits:
        query = query.strip()
        if not 0 < len(query) <= limits.PROMPT_CHARACTERS:
            raise GedaError("Say in a few words what the figures should be about, such as 'house prices'.")
        found: list[tuple[Source, Listing]] = []
        notes: list[str] = []
        with self._indexing:
            for source in self.sources:
                try:
                    found += [(source, listing) for listing in self._catalogue(source, notes, progress)]
                except Unavailable as fault:
                    notes.append(str(fault))
            if not found:
                raise Unavailable(" ".join(notes))
            embedder = load_embedder(self._settings, progress, multilingual=True)
            closeness = scores(query, [listing for _, listing in found], embedder, self._folder, progress)
        hits = [
            Hit(
                table=_name(source, listing),
                source=source.name,
                score=1 if listing.id.casefold() == query.casefold() else round(score, 3),
                **listing.model_dump(include={"title", "summary", "rows", "periods"}),
            )
            for (source, listing), score in zip(found, closeness, strict=True)
        ]
        least = _RELATED if embedder.semantic else _RELATED / 2
        best = sorted((hit for hit in hits if hit.score >= least), key=lambda hit: -hit.score)
        return Hits(tables=best[:limit], notes=[*notes, *filter(None, [embedder.notice])])

    def identify(self, name: str) -> tuple[Source, str] | None:
        """The source and id in "cbs:83583NED" or "83583NED"."""
        prefix, _, table_id = name.strip().rpartition(":")
        for source in self.sources:
            is_named = prefix.casefold() == source.name.casefold() and re.fullmatch(
                r"\w[\w.-]{0,80}", table_id
            )
            if is_named or (not prefix and re.fullmatch(source.id_pattern, table_id, re.IGNORECASE)):
                return source, table_id
        return None

    def open(self, name: str, progress: Progress = SILENT) -> Opened:
        unknown = GedaError(f"There is no open-data table '{name[:80]}'; search for one by its subject.")
        if not (identified := self.identify(name)):
            raise unknown
        source, table_id = identified
        key = source.address, table_id.casefold()
        kept = self._tables.get(*key)
        table = OpenTable.model_validate(kept.value) if kept else None
        notes = [self._offline(source, kept)] if kept and self._settings.offline else []
        if not (table and kept and (kept.is_fresh or notes)):
            try:
                progress.step(f"Fetching the description of {table_id}")
                if not (listing := source.listing(table_id, progress)):
                    raise unknown
                if table is None or table.listing != listing:
                    table = fresh = source.table(listing, progress)
                    mark_levels(fresh, lambda selection: self._rows(source, fresh, selection, progress))
                self._tables.put(table.model_dump(), *key)
            except Unavailable:
                if not kept:
                    raise
                table, notes = OpenTable.model_validate(kept.value), [self._offline(source, kept)]
        return Opened(_name(source, table.listing), source, table, notes)

    def describe(self, name: str, progress: Progress = SILENT) -> TableDescription:
        opened = self.open(name, progress)
        return described(opened.name, opened.source, opened.table, opened.notes)

    def get(
        self, name: str, filters: Sequence[str] = (), progress: Progress = SILENT
    ) -> tuple[SheetEdit, list[str]]:
        opened = self.open(name, progress)
        return self.sheet(opened, choose(opened.table, filters), progress)

    def sheet(self, opened: Opened, selection: Selection, progress: Progress) -> tuple[SheetEdit, list[str]]:
        """A sheet for no workbook in particular, and what the user should know."""
        source, table = opened.source, opened.table
        _check_size(table, selection, expected_rows(table, selection))
        key = source.address, table.listing.id, selection.model_dump_json()
        kept = self._tables.get(*key) or self._part_of_whole(opened, selection)
        notes = [self._offline(source, kept)] if kept and opened.notes else []
        if not (kept and kept.value["table"] == table.listing.modified):
            rows = list(self._rows(source, table, selection, progress))
            if not rows:
                raise GedaError(
                    f"{source.name} sent no rows for this; widen the filters, or try again later."
                )
            kept, notes = (
                self._tables.put({"table": table.listing.modified, "rows": rows}, *key),
                opened.notes,
            )
        rows, listed = kept.value["rows"], table.listing.rows
        if listed and not selection.members and len(rows) != listed:
            notes = [*notes, f"{source.name} lists {listed:,} rows for this table but sent {len(rows):,}."]
        return tidy_sheet(source, table, selection, rows, kept.fetched), notes

    def _part_of_whole(self, opened: Opened, selection: Selection) -> Kept | None:
        table = opened.table
        whole = self._tables.get(opened.source.address, table.listing.id, choose(table).model_dump_json())
        if whole is None or whole.value["table"] != table.listing.modified:
            return None
        width = len(table.dimensions)
        places = [at for at, topic in enumerate(table.topics, width) if topic.key in selection.topics]
        rows = [
            [*row[:width], *(row[at] for at in places)]
            for row in _within(table, selection, whole.value["rows"])
        ]
        return Kept(whole.value | {"rows": rows}, whole.fetched) if rows else None

    def _rows(
        self, source: Source, table: OpenTable, selection: Selection, progress: Progress
    ) -> Iterator[Row]:
        expected, seen = expected_rows(table, selection), set()
        message = f"Fetching {expected:,} rows from {source.name}"
        progress.step(message, 0)
        for row in _within(table, selection, source.rows(table, selection, progress)):
            if (members := tuple(row[: len(table.dimensions)])) in seen:
                raise Unavailable(f"{source.name} sent some rows twice; try again later.")
            seen.add(members)
            if len(seen) % 2_000 == 0:
                _check_size(table, selection, len(seen))
                progress.step(message, min(1, len(seen) / expected))
            yield row

    def _catalogue(self, source: Source, notes: list[str], progress: Progress) -> list[Listing]:
        kept = self._catalogues.get(source.address)
        listings = [Listing.model_validate(one) for one in kept.value] if kept else []
        if kept and kept.is_fresh and not self._settings.offline:
            return listings
        try:
            progress.step(f"Fetching the catalogue of {source.name}", 0)
            if not (fresh := source.catalogue({one.id: one for one in listings}, progress)):
                raise Unavailable(f"{source.name} sent an empty catalogue; try again later.")
        except Unavailable:
            if not kept:
                raise
            notes.append(self._offline(source, kept))
            return listings
        self._catalogues.put([one.model_dump() for one in fresh], source.address)
        return fresh

    def _offline(self, source: Source, kept: Kept) -> str:
        cause = "GEDA is offline" if self._settings.offline else f"{source.name} is not available"
        return f"{cause}, so this is the cached copy of {kept.age}."


def _name(source: Source, listing: Listing) -> str:
    return f"{source.name.lower()}:{listing.id}"


def _within(table: OpenTable, selection: Selection, rows: Iterable[Row]) -> Iterator[Row]:
    chosen = {
        at: set(selection.members[one.key])
        for at, one in enumerate(table.dimensions)
        if one.key in selection.members
    }
    return (row for row in rows if all(row[at] in keys for at, keys in chosen.items()))


def _check_size(table: OpenTable, selection: Selection, rows: int) -> None:
    columns = 2 * len(table.dimensions) + 3 + len(selection.topics)  # with levels and the parts of a period
    if rows > limits.SHEET_ROWS - _ABOVE_THE_ROWS:
        size = f"{rows:,} rows, more than a sheet holds"
    elif rows * columns > limits.OPEN_DATA_CELLS:
        size = f"{rows:,} rows of {columns} columns, over the {limits.OPEN_DATA_CELLS:,} cells of one import"
    else:
        return
    names = ["Period" if one.is_time else one.title for one in table.dimensions]
    raise GedaError(f"That is {size}; filter {table.listing.id} on {spelled([*names, 'Columns'], 'or')}.")
