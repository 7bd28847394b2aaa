"""Any workbook and any sentence gets an answer or a refusal, and moving cells never leaves a stale value."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from geda.formulas.audit.report import audited, reason_of
from geda.formulas.graph import Spot
from geda.formulas.model import Model
from geda.formulas.recalculation import calculated, recalculate
from geda.formulas.rewriting import Deleted, Inserted, Moved, restructured
from geda.formulas.tracing import dependents, precedents, tree
from geda.formulas.values import unlike
from geda.formulas.versions import Comparison
from geda.formulas.writing import with_values
from geda.rules import formulas, sentences
from geda.sheets import UNCALCULATED, Box, CellError
from geda_functions import Unanswerable
from tests.analysis.asking import ask
from tests.formulas.books import bakery, book_of

plan = cache(bakery)
VALUES = [1.0, 2031.0, 2032.0, 0.07, True, "Total", "Price", "12", " ", date(2030, 1, 1), CellError("#N/A")]
FORMULAS = 'A1*1.3 SUM(A:A) SUM(B1:C1) Empty!A1/0 SUM( Rate+T[x] INDIRECT("A1") A1# S:Empty!B2 [9]a!A1 Loop'
CONTENTS = [*VALUES, "=", ("=B2", CellError("#REF!")), *((f"={text}", 1.0) for text in FORMULAS.split())]
books = st.dictionaries(
    st.builds("{}{}".format, st.sampled_from("ABCDE"), st.integers(1, 6)),
    st.sampled_from(CONTENTS),
    max_size=24,
).map(lambda cells: book_of({"Empty": {}, "S": cells}, {"Rate": "=S!$B$2", "Loop": "=Loop"}))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(books, books)
def test_any_workbook(book, other):
    model = Model(book)
    report = audited(model, weighed=False)
    assert all(reason_of(report, finding) for finding in report.findings)
    for step in (precedents, dependents):
        tree(model, Spot(1, 1, 1).area, step)
    assert list(Comparison(model, Model(book)).differences()) == []
    list(Comparison(model, Model(other)).differences())


WORDS = (
    "if what is the NPV price rent profit 2031 total 5% -3 1.5m . , and by to from up no halve "
    "break-even fix "
    "sensitivity drives need Inputs!B6 Z9 in a year explain formula for audit between steps of $ 0 tax last"
)


def test_any_sentence(monkeypatch):
    def first_reading(*arguments):
        if not (found := formulas.read(*arguments)):
            raise Unanswerable("It is for another reader.")
        return [replace(found[0], proven=True)]

    monkeypatch.setattr(sentences, "READERS", (first_reading,))
    dice, statuses = random.Random(1), Counter()
    for _ in range(250):
        prompt = " ".join(dice.choices(WORDS.split(), k=dice.randint(2, 9)))
        status = ask(plan(), *["NPV if the price is 5"] * (len(prompt) < 20), prompt).status
        assert status != "error", prompt
        statuses[status] += 1
    assert statuses["answered"] > 5


line = st.integers(0, 9)
change = st.one_of(
    st.builds(Inserted, st.sampled_from(["Plan", "Inputs"]), st.sampled_from(["rows", "columns"]), line),
    st.builds(
        lambda s, axis, at: Deleted(s, axis, [(at, at)]),
        st.sampled_from(["Plan", "Inputs"]),
        st.sampled_from(["rows", "columns"]),
        line,
    ),
    st.builds(lambda a, b, c, d: Moved("Plan", Box(a, b, a + 1, b), "Plan", c, d), line, line, line, line),
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(change, min_size=1, max_size=2))
def test_recalculating_after_moves_equals_calculating_anew(changes):
    moved = plan()
    for own in changes:
        moved = restructured(moved, own)
    spots = [Spot(index, *at) for index, sheet in enumerate(moved.sheets) for at in sheet.formulas]
    anew = calculated(with_values(moved, dict.fromkeys(spots, UNCALCULATED)))
    done = recalculate(plan(), moved, changes=changes).workbook
    pairs = [[book.sheets[spot.sheet].cell(*spot[1:]) for book in (done, anew)] for spot in spots]
    assert not unlike(*zip(*(pair for pair in pairs if UNCALCULATED not in pair), ((0, 0)), strict=True))
