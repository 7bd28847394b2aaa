"""Statistics Netherlands (CBS), through its OData v3 feed."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any
from urllib.parse import quote, urlencode, urljoin

from babel.dates import get_month_names

from geda.progress import Progress
from geda.settings import Settings
from geda.sources.opendata.source import Dimension, Listing, Member, OpenTable, Period, Row, Selection, Topic
from geda.sources.web import Missing, Service, Unavailable

Record = dict[str, Any]

_CATALOGUE = "ODataCatalog/Tables"
_LISTED = "Identifier,Title,Summary,Modified,RecordCount,Period,OutputStatus"
_DIMENSIONS = ("Dimension", "TimeDimension", "GeoDimension", "GeoDetail")
_ALTERNATIVES = 25  # in one filter on one column, to keep an address short
_PERIOD = re.compile(r"(\d{4})(\w\w)(\w\w)")
_TOTAL_KEY = re.compile(r"T\d{6}|NL0[01]")
_TOTAL_LABEL = re.compile(r"(?i)\btota(a?l|le)\b|^(the )?ne(d|th)erlands?$")


@cache
def _months() -> dict[str, int]:
    return {name.casefold(): n for code in ("nl", "en") for n, name in get_month_names(locale=code).items()}


class Cbs:
    name = "CBS"
    publisher = "Statistics Netherlands"
    licence = "CC BY 4.0"
    # Digits alone, as in 37556, are an id only where they cannot be a quantity.
    id_pattern = (
        r"\d{4,5}[a-z]{2,5}\d?|(?:^|(?<=table )|(?<=tabel )|(?<=CBS ))\d{5}|\d{5}(?= (?:from|van) CBS)"
    )

    def __init__(self, settings: Settings) -> None:
        self.address = settings.cbs_url.rstrip("/")
        self._service = Service(self.name, self.address, settings)

    def catalogue(self, known: Mapping[str, Listing], progress: Progress) -> list[Listing]:
        with _understood():
            stamps = self._records(_CATALOGUE, progress, select="Identifier,Modified") if known else ()
            current = {record["Identifier"]: record["Modified"] for record in stamps}
            changed = [key for key in current if key not in known or known[key].modified != current[key]]
            if not known or len(changed) > 8 * _ALTERNATIVES:
                return [_listing(record) for record in self._records(_CATALOGUE, progress, select=_LISTED)]
            fresh = {
                record["Identifier"]: _listing(record)
                for condition in _conditions("Identifier", changed)
                for record in self._records(_CATALOGUE, progress, select=_LISTED, filter=condition)
            }
            return [fresh.get(key) or known[key] for key in current if key in fresh or key in known]

    def listing(self, table_id: str, progress: Progress) -> Listing | None:
        (condition,) = _conditions("Identifier", sorted({table_id, table_id.upper(), table_id.lower()}))
        with _understood():
            found = map(_listing, self._records(_CATALOGUE, progress, select=_LISTED, filter=condition))
            return next((one for one in found if one.id.casefold() == table_id.casefold()), None)

    def table(self, listing: Listing, progress: Progress) -> OpenTable:
        def part(name: str) -> list[Record]:
            return list(self._records(f"ODataFeed/odata/{quote(listing.id)}/{quote(name)}", progress))

        with _understood():
            properties = part("DataProperties")
            try:
                groups = {group["ID"]: _tidy(group["Title"]) for group in part("CategoryGroups")}
            except Missing:
                groups = {}
            dimensions = [
                _dimension(one, part(one["Key"]), groups) for one in properties if one["Type"] in _DIMENSIONS
            ]
            return OpenTable(listing=listing, dimensions=dimensions, topics=_topics(properties))

    def rows(self, table: OpenTable, selection: Selection, progress: Progress) -> Iterator[Row]:
        keys = [dimension.key for dimension in table.dimensions]
        # Keys are padded with spaces in some places: filters take them raw, and they match when trimmed.
        raw = {
            one.key: {member.key.strip(): member.key for member in one.members} for one in table.dimensions
        }
        select = ",".join([*keys, *selection.topics]) if len(selection.topics) <= 2 * _ALTERNATIVES else ""
        path = f"ODataFeed/odata/{quote(table.listing.id)}/TypedDataSet"
        with _understood():
            for parts in product(*(_conditions(key, chosen) for key, chosen in selection.members.items())):
                for record in self._records(path, progress, select=select, filter=" and ".join(parts)):
                    members = [raw[key][record[key].strip()] for key in keys]
                    yield [*members, *(record[topic] for topic in selection.topics)]

    def _records(self, path: str, progress: Progress, **options: str) -> Iterator[Record]:
        query = {f"${name}": value for name, value in {"format": "json", **options}.items() if value}
        url = f"{self.address}/{path}?{urlencode(query, quote_via=quote, safe='$,')}"
        seen = set()
        while url not in seen:
            seen.add(url)
            page = json.loads(self._service.get(url, progress))
            yield from page["value"]
            if not page.get("odata.nextLink"):
                return
            url = urljoin(url, page["odata.nextLink"])
        raise Unavailable("CBS keeps sending the same page; try again later.")


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable("CBS sent a reply that GEDA cannot read; try again later.") from None


def _conditions(column: str, keys: Sequence[str]) -> list[str]:
    tests = ["{} eq '{}'".format(column, key.replace("'", "''")) for key in keys]
    return [f"({' or '.join(tests[at : at + _ALTERNATIVES])})" for at in range(0, len(tests), _ALTERNATIVES)]


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())


def _listing(record: Record) -> Listing:
    return Listing(
        id=record["Identifier"],
        title=_tidy(record["Title"]),
        summary=_tidy(record.get("Summary")),
        modified=record.get("Modified") or "",
        rows=record.get("RecordCount"),
        periods=_tidy(record.get("Period")),
        discontinued=record.get("OutputStatus") == "Gediscontinueerd",
    )


def _dimension(column: Record, codes: list[Record], groups: Mapping[int, str]) -> Dimension:
    members = []
    for code in codes:
        key, group = code["Key"], code.get("CategoryGroupID")
        kind = key[:2] if column["Type"].startswith("Geo") else ""  # PV is a province, GM a municipality
        members.append(
            Member(
                key=key,
                label=_tidy(code["Title"]) or key.strip(),
                group=kind or groups.get(group, str(group or "")),  # type: ignore[arg-type]
                period=_period(code) if column["Type"] == "TimeDimension" else None,
            )
        )
    by_key = [member for member in members if _TOTAL_KEY.fullmatch(member.key.strip())]
    by_label = [member for member in members if _TOTAL_LABEL.search(member.label)]
    # Of several totals, only one that heads the list and says no more than "total" can be that of all.
    bare = [member for member in members[:1] if _TOTAL_LABEL.fullmatch(member.label)]
    for member in by_key[:1] or (by_label if len(by_label) == 1 else bare):
        member.is_total = member.period is None
    return Dimension(key=column["Key"], title=_tidy(column["Title"]), members=members)


def _period(code: Record) -> Period | None:
    if not (match := _PERIOD.fullmatch(code["Key"].strip())):
        return None
    year, kind, number = int(match[1]), match[2], int(match[3]) if match[3].isdigit() else 0
    period = Period(length="Other", year=year, provisional="voorlopig" in (code.get("Status") or "").lower())
    if kind == "JJ":
        months = [
            _months()[word] for word in re.findall(r"\w+", code["Title"].casefold()) if word in _months()
        ]
        period.length, period.month = "Year", months[0] if len(months) == 1 else None
    elif kind == "KW" and 1 <= number <= 4:
        period.length, period.quarter = "Quarter", number
    elif kind == "MM" and 1 <= number <= 12:
        period.length, period.month = "Month", number
    return period


def _topics(properties: list[Record]) -> list[Topic]:
    """A title such as "Men" means little without the group that it stands under."""
    groups = {one["ID"]: one for one in properties if one["Type"] == "TopicGroup"}
    topics = []
    for one in (one for one in properties if one["Type"] == "Topic"):
        title, group = _tidy(one["Title"]), _tidy(groups.get(one.get("ParentID"), {}).get("Title"))
        topics.append(
            Topic(
                key=one["Key"],
                title=title if group.casefold() in title.casefold() else f"{group}: {title}",
                unit=_tidy(one.get("Unit")),
                decimals=one.get("Decimals"),
                is_text=one.get("Datatype") == "String",
            )
        )
    return topics
