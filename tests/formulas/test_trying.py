"""What-if, goal seek, sensitivity and look-ups, asked in plain words."""

from functools import cache

import pytest
from pytest import approx

from geda.formulas.recalculation import calculated
from geda.formulas.seeking import solutions
from tests.analysis.asking import ask, column
from tests.formulas.books import bakery, book_of, filled, present_value

plan = cache(bakery)


@pytest.mark.parametrize(
    ("prompt", "value"),
    [
        ("NPV if the loaf price is 4.50", present_value(price=4.5)),
        ("What happens to the net present value if the price goes up 5%?", present_value(price=4.2)),
        ("suppose rent falls by 2k a year. NPV?", present_value(rent=18_000)),
        ("npv at a 10% discount rate with no loaf growth", present_value(discount=0.1, growth=0)),
        ("raise the price by 10% and the rent by 5%: what is NPV", present_value(price=4.4, rent=21_000)),
        ("What's the impact on NPV of a 10% increase in rent?", present_value(rent=22_000)),
        ("how far can the price fall before the profit in 2030 turns negative", 3.5),
        ("how much higher is NPV if the price is 5", present_value(price=5) - present_value()),
        ("NPV if the rent is cut by a quarter", present_value(rent=15_000)),
        ("NPV if the tax rate rises 3 points", present_value(tax=0.28)),
        ("If flour per loaf doubles, what is the profit in 2030?", -10_000),
        ("2031 profit if Inputs!B6 goes from 4 to 5", 18_500),
        ("total sales if loaves are 10% lower", 0.9 * 4 * 61_051),
        ("What loaf price gives a profit of 10,000 in 2030?", 4.5),
        ("break-even rent for profit in 2030", 25_000),
        ("what price do I need for a 2030 profit of 0 if rent is 30,000", 4.5),
        ("Which discount rate does the model use?", 0.08),
        ("what is the NPV", present_value()),
        ("sales in FY31", 44_000),
    ],
)
def test_a_figure(prompt, value):
    answer = ask(plan(), prompt)
    assert (answer.status, answer.value, answer.edits) == ("answered", approx(value), []) and answer.sources


@pytest.mark.parametrize(
    "prompt",
    [
        "NPV if the tax rate goes up 2%",  # points, or of itself
        "NPV if the rent is 2,000 a month",
        "NPV if the price does not rise 5%",
        "NPV if the price rises 5% in 2032",
        "NPV if the price is above 5",
        "NPV if the price rises 5% a year",
        "Is NPV more than 10,000 if the price is 5?",
        "NPV if the price of cake rises 5%",
        "What is the break-even price?",  # of which result
    ],
)
def test_without_a_proof_there_is_no_figure(prompt):
    assert ask(plan(), prompt).status != "answered"


def test_an_amount_in_another_currency_is_not_taken():
    book = bakery(Inputs_C6="EUR")
    assert [ask(book, f"NPV if the price is {sign}5").status == "answered" for sign in "€£"] == [True, False]


def test_an_offer_can_be_taken():
    offer = ask(plan(), prompt := "NPV if the tax rate goes up 2%").options[0]
    assert ask(plan(), prompt, offer).value == approx(present_value(tax=0.27))


def test_going_on():
    first = "NPV if the discount rate is 10%"
    assert ask(plan(), first, "and at 12%?").value == approx(present_value(discount=0.12))
    assert ask(plan(), "NPV if the price is 5", "what about profit in 2030?").value == 15_000


def test_a_typed_number_that_blocks_the_change_is_named():
    answer = ask(bakery(Plan_D3=48_400.0), "NPV if the price goes up 5%")
    assert "Plan!D3) does not follow this change" in answer.notes[0]


def test_no_figure_from_a_model_that_cannot_be_reproduced():
    answer = ask(bakery(Plan_D3=("=D2*Inputs!$B$6", 1.0)), "NPV if the price goes up 5%")
    assert answer.status == "unanswerable" and "Plan!D3 could not be calculated" in answer.text


def test_a_scenario_by_its_name():
    cells = {
        "A1": "Scenario",
        "B1": "Low",
        "A3": "Case",
        "B3": "Low",
        "C3": "High",
        "A4": "Guests",
        "B4": 5.0,
        "C4": 9.0,
    }
    cells |= {"A6": "Takings", "B6": "=HLOOKUP(B1,B3:C4,2,FALSE)*10"}
    assert ask(calculated(book_of({"S": cells})), "takings if the scenario is high").value == 90


def test_the_total_of_a_list_that_has_none():
    cells = {"A1": "Item", "B1": "Price", "C1": "Units", "D1": "Takings", **filled("D2", "D4", "=B2*C2")}
    for row in (2, 3, 4):
        cells |= {f"A{row}": f"Item {'xyz'[row - 2]}", f"B{row}": 10.0, f"C{row}": float(row)}
    assert ask(calculated(book_of({"S": cells})), "total takings if prices go up 10%").value == approx(99)


def test_a_goal_out_of_reach():
    answer = ask(plan(), "what tax rate gives a tax of 1,000 in 2030 if the rent is 90,000")
    assert answer.status == "unanswerable" and answer.text.startswith("No value of Tax rate")
    assert "does not depend on" in ask(plan(), "what oven gives sales of 5 in 2030").text


def test_several_solutions_are_all_given():
    cells = {"A1": "Price", "B1": 30.0, "A2": "Demand", "B2": "=100-B1", "A3": "Takings", "B3": "=B1*B2"}
    answer = ask(calculated(book_of({"S": cells})), "what price gives takings of 2,475?")
    assert answer.value is None and column(answer, "Price") == [approx(45), approx(55)]


@pytest.mark.parametrize(
    ("result", "goal", "roots"),
    [
        (lambda x: None if x == 3 else 1 / (x - 3), 0, []),
        (lambda x: x // 2, 2.5, [(6, "jump")]),
        (lambda x: max(0, x - 7), 0, [(7, "edge")]),
        (lambda x: x + 50, 0, [(-50, "exact")]),
    ],
)
def test_awkward_curves(result, goal, roots):
    found = solutions(result, goal, 10, share=False).roots
    assert [(root.value, root.kind) for root in found] == [(approx(value), kind) for value, kind in roots]


def test_sensitivity_tables():
    one = ask(plan(), "sensitivity of NPV to the discount rate from 6% to 10% in steps of 2%")
    assert one.table.rows == [[rate, approx(present_value(discount=rate))] for rate in (0.06, 0.08, 0.1)]
    two = ask(plan(), "How sensitive is NPV to the price and the rent?")
    assert (
        two.table.rows[0][-1] == approx(present_value(price=3.2, rent=24_000)) and len(two.chart.series) == 5
    )


def test_a_tornado():
    answer = ask(plan(), "What drives NPV?")
    assert answer.chart.x[:2] == ["Loaf price", "Loaves in the first year"] and answer.chart.horizontal
    assert answer.chart.series[1].values[0] == approx(present_value(price=4.4) - present_value())


def test_an_input_that_one_period_does_not_use():
    book = bakery(Plan_F8="=MAX(0,F7)*0.19")
    assert [ask(book, f"what is the tax rate in {year}?").value for year in (2033, 2034)] == [0.25, 0.19]
