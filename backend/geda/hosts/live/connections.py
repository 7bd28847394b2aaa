"""The add-ins that are connected, by workbook. Nothing here blocks but `workbooks`."""

import threading
from collections.abc import Sequence

from pydantic import BaseModel

from geda import limits
from geda.errors import GedaError
from geda.hosts.live.excel.addin import AddinDriver
from geda.hosts.live.excel.link import Link, LinkLost
from geda.hosts.live.reading.mirror import EventKind
from geda.hosts.live.session import Session
from geda.progress import Progress
from geda.sheets import Workbook


class Event(BaseModel):
    kind: EventKind
    sheet: str = ""
    address: str = ""


class Connections:
    def __init__(self, host: object) -> None:
        self._host = host
        self._open: dict[str, tuple[AddinDriver, Session]] = {}  # replaced, never changed
        self._told: dict[Link, set[str]] = {}
        self._lock = threading.Lock()

    def join(self, link: Link) -> None:
        key = link.workbook_id
        with self._lock:
            if sum(len(driver.links) for driver, _ in self._open.values()) >= limits.CONNECTED_WORKBOOKS:
                raise GedaError(f"GEDA serves {limits.CONNECTED_WORKBOOKS} workbooks at once; close some.")
            if key not in self._open:
                driver = AddinDriver()
                self._open = self._open | {key: (driver, Session(key, driver, self._host, has_events=True))}
            driver, session = self._open[key]
            others, driver.links = driver.links, (*driver.links, link)
            session.mirror.distrust()
        for other in others:  # after Save As, it is another workbook than the one it began in
            other.send({"type": "identify"})
        self._announce("opened")

    def leave(self, link: Link) -> None:
        link.close()
        key = link.workbook_id
        with self._lock:
            driver, _ = self._open[key]
            driver.links = tuple(other for other in driver.links if other is not link)
            self._told.pop(link, None)
            if not driver.links:
                self._open = {other: entry for other, entry in self._open.items() if other != key}

    def notice(self, link: Link, events: Sequence[Event]) -> None:
        _, session = self._open[link.workbook_id]
        for event in events:
            session.mirror.notice(event.kind, event.sheet, event.address)
        kinds = {event.kind for event in events}
        if kinds - {"outline", "hidden"}:
            self._announce("calculated" if kinds == {"calculated"} else "edited")

    def listen(self, link: Link) -> None:
        """The add-in has dealt with the last news of changed data, and wants the next."""
        with self._lock:
            self._told.pop(link, None)

    def sessions(self) -> dict[str, Session]:
        return {key: session for key, (_, session) in self._open.items()}

    def places(self) -> set[tuple[str, str]]:
        """The name and address of each workbook. One that was never saved has no address."""
        return {(link.name, link.url) for driver, _ in self._open.values() for link in driver.links}

    def workbooks(self, progress: Progress) -> list[Workbook]:
        workbooks = []
        for driver, session in self._open.values():
            link = driver.links[-1:]
            try:
                workbooks.append(session.workbook(progress))
            except LinkLost:
                if set(driver.links) - set(link):  # its other instance, or the pane after a reload
                    workbooks.append(session.workbook(progress))
                else:
                    raise
        return workbooks

    def _announce(self, cause: str) -> None:
        """Any workbook's =GEDA() cells may rest on this data. Each add-in is told once until it listens."""
        with self._lock:
            for link in (link for driver, _ in self._open.values() for link in driver.links):
                told = self._told.setdefault(link, set())
                if cause not in told:
                    told.add(cause)
                    link.send({"type": "dataChanged", "cause": cause})
