"""Links between whole runs must give what following each cell would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from geda.formulas.circles import circles
from geda.formulas.graph import Area, Graph, Spot
from geda.formulas.parsing import parse
from geda.formulas.runs import runs_of
from geda.sheets import cell_address
from tests.formulas.books import book_of, filled

SIDE = 6
place = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))
corner = st.builds(
    lambda at, a, b: f"{a}{'ABCDEF'[at[1]]}{b}{at[0] + 1}",
    place,
    st.sampled_from(["", "$"]),
    st.sampled_from(["", "$"]),
)
term = corner | st.builds("SUM({}:{})".format, corner, corner)
run = st.tuples(place, place, st.lists(term, min_size=1, max_size=2).map("+".join))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(run, min_size=1, max_size=4), place)
def test_dependents_precedents_and_circles(runs, start):
    cells = {"L12": 1.0}
    for first, last, formula in runs:
        cells |= filled(cell_address(*first), cell_address(*last), f"={formula}")
    book = book_of({"S": cells})
    formulas = {Spot(0, *at): text for at, text in book.sheets[0].formulas.items()}
    reads = {
        spot: {s for r in parse(text).references for s in Area(0, r.box).spots()}
        for spot, text in formulas.items()
    }

    def behind(spot):
        found, waiting = set(), [spot]
        while waiting:
            fresh = reads.get(waiting.pop(), set()) - found
            found |= fresh
            waiting += fresh
        return found

    graph, origin = Graph(book), Spot(0, *start)
    spelled = {s: str(r.shape.at(*s[1:])) for r in runs_of(book.sheets[0]) for s in Area(0, r.box).spots()}
    assert spelled == {spot: str(parse(text)) for spot, text in formulas.items()}
    assert set(graph.downstream([origin.area]).spots()) == {
        spot for spot in formulas if origin in behind(spot)
    }
    assert set(graph.upstream([origin.area]).spots()) == (behind(origin) | {origin}) & set(formulas)
    assert {s for circle in circles(graph) for s in circle} == {s for s in formulas if s in behind(s)}
