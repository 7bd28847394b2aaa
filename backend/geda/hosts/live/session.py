"""One open workbook: its mirror, and the jobs that are carried out in it."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import TypeAdapter

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits.host import Features, Interrupted, NoWayBack
from geda.errors import GedaError
from geda.hosts.live.editing.actions import Action, actions_for
from geda.hosts.live.editing.cautions import cautions
from geda.hosts.live.editing.way_back import References, WayBack
from geda.hosts.live.excel.driver import Driver
from geda.hosts.live.excel.link import LinkLost
from geda.hosts.live.reading.mirror import Mirror
from geda.hosts.live.reading.sheet_copy import SheetCopy
from geda.progress import SILENT, Progress
from geda.sheets import Box, Position, Workbook

_TOUCH_NO_CELL = (
    s.AddRule, s.ClearRules, s.Validate, s.SetComment, s.SetPage,
    s.AddChart, s.ChangeChart, s.AddPicture, s.DeleteDrawing,
)  # fmt: skip


class Session:
    def __init__(self, workbook_id: str, driver: Driver, host: object, has_events: bool) -> None:
        self.mirror, self.driver = Mirror(workbook_id, driver, host), driver
        self._editing = threading.RLock()
        self._has_events = has_events
        self._features: dict[str, tuple[int, Features]] = {}

    def workbook(self, progress: Progress = SILENT) -> Workbook:
        if not self._has_events:
            self.mirror.distrust()
        return self.mirror.workbook(progress)

    def copy(self, sheet: str) -> SheetCopy:
        book = self.mirror.workbook()
        for copy in self.mirror.copies.values():
            if copy.outline.name == sheet:
                return copy
        raise GedaError(f"{book.name} has no sheet named {sheet} any more; ask again.")

    def features(self, sheet: str) -> Features:
        """No event tells of these, so they last only until the next one, or the next question."""
        read_at, features = self._features.get(sheet, (-1, Features()))
        if read_at != (now := self.mirror.notices):
            found = self.driver.features(self.driver.open().sheets[self.copy(sheet).outline.name])
            features = TypeAdapter(Features).validate_python(found)
            self._features[sheet] = now, features
        return features

    def looks(self, sheet: str, box: Box) -> dict[Position, Look]:
        return self.driver.looks(self.copy(sheet).outline.name, box)

    def cautions(self, steps: Sequence[s.Step]) -> list[str]:
        return [*self.driver.check(steps), *cautions(self.mirror.workbook(), steps, self.features)]

    def carry_out(self, steps: Sequence[s.Step], keep: Callable[[bytes], None]) -> list[str]:
        with self._editing:
            self.driver.check(steps)
            before = self.workbook()
            way = WayBack.start(secrets.token_hex(8), before, steps)
            keep(way.packed())  # first, so that a job whose reply is lost can be undone
            try:
                way.actions = self.driver.carry_out(way.job, actions_for(steps, self.mirror.from_1904))
            except LinkLost:
                self.mirror.distrust()
                raise Interrupted(
                    f"The connection to {before.name} was lost during the edit, which Excel makes in full or "
                    "not at all; look at the sheet, and use Undo or ask again."
                ) from None
            except GedaError:
                self.mirror.distrust()
                with suppress(GedaError):
                    self._repair(way, before)
                raise
            self._expect(steps)
            keep(way.packed())
            if way.moves:
                with suppress(GedaError):  # the edit is made, even if the user has begun typing already
                    way.after = References.of(self.workbook())
                    keep(way.packed())
            return []

    def take_back(self, way_back: bytes, then: Sequence[s.Step]) -> list[str]:
        with self._editing:
            way, lately = WayBack.unpacked(way_back), self.workbook()
            actions = self.driver.way_back(way.job) if way.actions is None else way.actions
            if actions is None:
                raise NoWayBack(
                    "The way back was lost with the connection; if the edit was made, undo it by hand."
                )
            try:
                self.driver.take_back(actions)
            finally:
                self._expect_back(actions)
            self._repair(way, lately)
            if then:
                self.driver.carry_out(secrets.token_hex(8), actions_for(then, self.mirror.from_1904))
                self._expect(then)
            return []

    def _repair(self, way: WayBack, lately: Workbook) -> None:
        if way.moves and (repairs := way.repairs(lately, self.workbook())):
            actions = [own if isinstance(own, dict) else actions_for([own], False)[0] for own in repairs]
            try:
                self.driver.take_back(actions)
            finally:
                self.mirror.distrust()

    def _expect(self, steps: Sequence[s.Step]) -> None:
        """Excel's events about a job may come later than the next question."""
        changes: list[tuple[str, Box | None]] = []
        for step in steps:
            if isinstance(step, s.Write):
                changes += [(step.sheet, run.box) for run in step.runs]
            elif isinstance(step, s.SetLook | s.ClearLook | s.CopyLook | s.SetLink):
                changes.append((step.sheet, step.box))
            elif isinstance(step, s.Size) and step.axis == "columns":
                continue
            elif not isinstance(step, _TOUCH_NO_CELL):
                changes.append((step.sheet, None))
        renames = any(isinstance(step, s.SetSheet | s.Move) for step in steps)
        self.mirror.distrust() if renames else self.mirror.expect(changes)

    def _expect_back(self, actions: Sequence[Action]) -> None:
        if any(action["step"] in ("set_sheet", "move") for action in actions):
            self.mirror.distrust()
        else:
            self.mirror.expect([(action["sheet"], None) for action in actions])
