"""One suite for files and for live Excel."""

import pytest

from geda.plans.library import Library
from tests.edits.jobs import JOBS
from tests.edits.sites import contents, everything


def test_the_jobs_use_every_operation():
    operations = {name for name, own in Library().items() if own.run.__module__.startswith("geda.edits")}
    assert operations - {call.function for calls, _ in JOBS.values() for call in calls} == set()


@pytest.mark.parametrize("name", JOBS)
def test_a_job_gives_what_its_draft_showed_and_can_be_undone(site, name):
    calls, facts = JOBS[name]
    original, preview = everything(site.book), site.preview(*calls)
    (draft,) = site.desk.drafted(preview.id)
    shown = contents(draft)
    for found, wanted in facts(draft):
        assert found == wanted
    site.desk.apply(preview.id, overwrite=True)
    assert contents(site.book) == shown
    for found, wanted in facts(site.book):
        assert found == wanted
    site.undo()
    assert everything(site.book) == original
