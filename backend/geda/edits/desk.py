"""Preview, Apply, Undo and Redo: one path for every host."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import RLock
from typing import Literal

from geda import limits
from geda.answers.edits import Edit
from geda.answers.steps import Step
from geda.edits.checks import check_unprotected
from geda.edits.draft import Draft, drafted
from geda.edits.guard import marks_of, spared
from geda.edits.history import History, Record, Work
from geda.edits.host import EditHost, Interrupted, NoWayBack
from geda.edits.preview import Preview, State
from geda.edits.previewing import changes_of, error_words, errors
from geda.edits.reach import sheets_of
from geda.edits.staleness import check_fresh, digests, first_changed, stale_sheet, stamped
from geda.edits.wording import description
from geda.errors import GedaError
from geda.sheets import Workbook
from geda_functions.engine.wording import counted, listing


@dataclass(eq=False)
class _Job:
    edits: Sequence[Edit]
    preview: Preview
    again: Callable[[], Sequence[Edit]] | None
    is_discarded: bool = False


class Desk:
    """Safe across threads. Every method raises GedaError."""

    def __init__(self, hosts: Sequence[EditHost], history: History) -> None:
        self._hosts, self.history = hosts, history
        self._jobs: OrderedDict[str, _Job] = OrderedDict()
        self._lock = RLock()

    def preview(self, edits: Sequence[Edit], again: Callable[[], Sequence[Edit]] | None = None) -> Preview:
        """Nothing is written. `again` works the edits out anew, for when they have gone stale."""
        if not edits:
            raise GedaError("This answer proposes no edit.")
        if again and self._stale(edits):
            edits = again()
        books = self._books(edits)
        edits = stamped(edits, (), books)
        draft = self._draft(edits, books)
        changes, notes = changes_of(draft.stages), []
        for key, steps in _steps_by_workbook(draft).items():
            notes += self._host(key).cautions(key, steps)
        preview = Preview(
            id=secrets.token_hex(8),
            summary=_summary(edits),
            changes=changes,
            overwrites=sum(change.overwrites for change in changes),
            notes=list(dict.fromkeys(notes)),
        )
        with self._lock:
            self._jobs[preview.id] = _Job(edits, preview, again)
            if len(self._jobs) > limits.PREVIEWS:
                self._jobs.popitem(last=False)
        return preview

    def again(self, job_id: str) -> Preview:
        job = self._waiting(job_id)
        if job.again is None:
            raise GedaError("This edit cannot be worked out anew by itself; ask again.")
        preview = self.preview(job.again(), job.again)
        job.is_discarded = True
        return preview

    def drafted(self, job_id: str, skip: Collection[int] = ()) -> list[Workbook]:
        """The job's workbooks as they would be."""
        edits = _ticked(self._waiting(job_id), skip)
        return self._draft(edits, self._books(edits)).workbooks

    def discard(self, job_id: str) -> None:
        if job := self._jobs.get(job_id):
            job.is_discarded = True

    def state(self, job_id: str) -> State:
        states = {record.state for record in self.history.records() if record.job == job_id}
        if states:
            return "applied" if "applied" in states else "undone"
        job = self._jobs.get(job_id)
        if job is None:
            return "expired"
        return "discarded" if job.is_discarded else "stale" if self._stale(job.edits) else "waiting"

    def apply(self, job_id: str, skip: Collection[int] = (), overwrite: bool = False) -> list[str]:
        """The whole job or none of it, without the changes in `skip`. `overwrite` is the user's consent."""
        with self._lock:
            edits = _ticked(self._waiting(job_id), skip)
            books = self._books(edits)
            draft = self._draft(edits, books)
            if (lost := sum(stage.overwrites for stage in draft.stages)) and not overwrite:
                raise GedaError(f"This would replace what is in {counted(lost, 'cell')}; confirm that first.")
            done: list[Record] = []
            notes = []
            try:
                for key, steps in _steps_by_workbook(draft).items():
                    own = [stage.edit for stage in draft.stages if stage.book.id == key and stage.edit]
                    record = Record(job=job_id, workbook_id=key, summary=_summary(own))
                    notes += self._carry_out(record, steps)
                    done.append(record)
            except GedaError:
                for record in reversed(done):
                    with suppress(GedaError):
                        self._take_back(record)
                        self.history.drop(record)
                raise
            del self._jobs[job_id]
            for record in done:
                self.history.trim(record.workbook_id)
            return notes + (self._read_back(books) if draft.notes else [])

    def undo(self, workbook_id: str, job: str | None = None) -> list[str]:
        """The workbook's last job; or the job named, in all of its workbooks."""
        with self._lock:
            notes = []
            for record in self._due("undo", workbook_id, job):
                notes += [f"Undone: {record.summary}", *self._take_back(record)]
            return notes

    def redo(self, workbook_id: str, job: str | None = None) -> list[str]:
        with self._lock:
            notes = []
            for record in self._due("redo", workbook_id, job):
                if sheet := first_changed(record.basis, self._workbook(record.workbook_id)):
                    raise GedaError(
                        f"{sheet} has changed since the Undo, so the edit cannot be redone; ask again."
                    )
                notes += [
                    f"Redone: {record.summary}",
                    *self._carry_out(record, self.history.work(record).steps),
                ]
            return notes

    def _due(self, verb: Literal["undo", "redo"], workbook_id: str, job: str | None) -> list[Record]:
        keys = [record.workbook_id for record in self.history.records() if record.job == job] or [workbook_id]
        due = [record for key in keys if (record := self.history.next_to(verb, key))]
        if not due:
            raise GedaError(f"There is no edit to {verb} in {self._workbook(keys[0]).name}.")
        if job and not (due := [record for record in due if record.job == job]):
            raise GedaError(f"This is not the next edit to {verb} in its workbook; {verb} the others first.")
        return due

    def _carry_out(self, record: Record, steps: Sequence[Step]) -> list[str]:
        host, key, work = (
            self._host(record.workbook_id),
            record.workbook_id,
            Work.model_construct(steps=list(steps)),
        )
        check_unprotected(host.workbook(key), steps)
        was, applied = record.model_copy(), record.model_copy(update={"state": "applied"})

        def keep(way_back: bytes) -> None:
            self.history.keep_way_back(applied, way_back)
            self.history.put(applied)

        self.history.keep_work(record, work)
        try:
            notes = host.carry_out(key, steps, keep)
        except Interrupted:
            raise
        except GedaError:
            (self.history.put if was.state == "undone" else self.history.drop)(was)
            raise
        with suppress(GedaError):  # it is done, whether or not the result can be read
            self.history.keep_work(
                record, work.model_copy(update={"marks": marks_of(host.workbook(key), steps)})
            )
        return notes

    def _take_back(self, record: Record) -> list[str]:
        host, key, work = self._host(record.workbook_id), record.workbook_id, self.history.work(record)
        book = host.workbook(key)
        typed = spared(book, work.steps, work.marks) if work.marks else []
        check_unprotected(book, work.steps)
        try:
            notes = host.take_back(key, self.history.way_back(record), typed)
        except NoWayBack:
            self.history.forget([key])
            raise
        record.state = "undone"
        try:
            record.basis = digests(host.workbook(key), sheets_of(work.steps))
        finally:
            self.history.put(record)
        if count := sum(len(run.entries) for step in typed for run in step.runs):
            notes.append(f"Left {counted(count, 'cell')} that you changed afterwards.")
        return notes

    def _read_back(self, before: Sequence[Workbook]) -> list[str]:
        """For a job whose draft could not be calculated in full."""
        found = []
        for book in before:
            with suppress(GedaError):
                had = set(errors(book))
                found += [error for error in errors(self._workbook(book.id)) if error not in had]
        return [error_words(found, "now show" + "s" * (len(found) == 1))] if found else []

    def _draft(self, edits: Sequence[Edit], books: Sequence[Workbook]) -> Draft:
        check_fresh(edits, self._read(edits))
        return drafted(books, edits)

    def _stale(self, edits: Sequence[Edit]) -> bool:
        return stale_sheet(edits, self._read(edits)) is not None

    def _read(self, edits: Sequence[Edit]) -> list[Workbook]:
        keys = {key for edit in edits for key in edit.basis}
        return [host.workbook(key) for key in keys for host in self._hosts if host.holds(key)]

    def _waiting(self, job_id: str) -> _Job:
        job = self._jobs.get(job_id)
        if job is None or job.is_discarded:
            raise GedaError("This edit was already made or its preview has expired; ask again.")
        return job

    def _books(self, edits: Sequence[Edit]) -> list[Workbook]:
        return [self._workbook(key) for key in dict.fromkeys(edit.workbook_id for edit in edits)]

    def _workbook(self, workbook_id: str) -> Workbook:
        return self._host(workbook_id).workbook(workbook_id)

    def _host(self, workbook_id: str) -> EditHost:
        host = next((host for host in self._hosts if host.holds(workbook_id)), None)
        if host is None:
            raise GedaError("That workbook is not open; open it, with the GEDA pane if it is in Excel.")
        return host


def _ticked(job: _Job, skip: Collection[int]) -> list[Edit]:
    left_out = set(skip)
    for number, change in enumerate(job.preview.changes):
        if left_out.intersection(change.needs):
            left_out.add(number)
    if not (edits := [edit for number, edit in enumerate(job.edits) if number not in left_out]):
        raise GedaError("No change is ticked; tick one, or discard the edit.")
    return edits


def _steps_by_workbook(draft: Draft) -> dict[str, Sequence[Step]]:
    return {stage.book.id: stage.overlay.steps for stage in draft.stages}


def _summary(edits: Sequence[Edit]) -> str:
    books = listing(dict.fromkeys(edit.workbook for edit in edits), most=3)
    return description(edits[0]) if len(edits) == 1 else f"{counted(len(edits), 'change')} to {books}."
