from benchmarks.soak import soak


def test_a_short_soak_has_no_wrong_stale_or_misdirected_answer(home):
    report = soak(workbooks=6, requests=200, home=home)
    assert report.wrong == []
    assert set(report.requests) == {
        "question",
        "follow-up",
        "breakdown",
        "formula",
        "preview",
        "edit",
        "agent",
        "operation",
    }
