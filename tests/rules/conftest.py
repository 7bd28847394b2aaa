from datetime import date

import pytest

from geda.assistant import Assistant, Context, Conversation
from geda.settings import Settings
from tests.analysis.asking import book

VISITS = [
    ["Visit", "Date", "Owner", "Species", "Vet", "Fee (EUR)", "Paid"],
    ["V-1", date(2024, 3, 1), "Garcia", "Cat", "Dr Eva Novak", 40, "Yes"],
    ["V-2", date(2024, 3, 9), "Garcia", "Dog", "Dr Tom Reyes", 90, "No"],
    ["V-3", date(2024, 4, 2), "Lind", "Cat", "Dr Eva Novak", 60, "No"],
    ["V-4", date(2024, 4, 5), "Moss", "Dog", "Dr Tom Reyes", 25, "Yes"],
    ["V-5", date(2024, 5, 7), "Lind", "Rabbit", "Dr Tom Reyes", 35, "Yes"],
]
ORDERS = [
    ["Order", "Region", "Status", "Qty", "Unit Price", "Unit Cost", "Revenue", "Profit", "Margin %", "Bonus"],
    ["O-1", "North", "Paid", 2, 10, 6, 20, 8, 0.4, 1],
    ["O-2", "South", "Open", 10, 20, 18, 200, 20, 0.1, None],
    ["O-3", "North", "Open", 4, 10, 5, 40, 20, 0.5, 3],
    ["O-4", "South", "Paid", 2, 20, 15, 40, 10, 0.25, None],
]
BOOKS = {
    "visits": book("Clinic.xlsx", Visits=VISITS),
    "orders": book("Shop.xlsx", Orders=ORDERS),
    "invoices": book(
        "Invoices.xlsx",
        Invoices=[
            ["Invoice", "Date", "Currency", "Net Amount"],
            ["I-1", date(2023, 3, 1), "EUR", 500],
            ["I-2", date(2023, 3, 2), "USD", 1000],
            ["I-3", date(2023, 3, 3), "GBP", 200],
        ],
    ),
    "statement": book(
        "Accounts.xlsx",
        Accounts=[["Account", "Amount"], ["Shop sales", 90], ["Web sales", 30], ["Rent", 40], ["Wages", 50]],
    ),
}


class Chat:
    """One conversation on one of the small workbooks."""

    def __init__(self, assistant, name):
        self.assistant, self.conversation = assistant, Conversation()
        self.context = Context(workbooks=[BOOKS[name] if isinstance(name, str) else name])

    def __call__(self, *prompts):
        return [self.assistant.ask(prompt, self.conversation, self.context) for prompt in prompts][-1]

    def pick(self, offer, words):
        """Clicks the first option that has these words."""
        return self(next(option for option in offer.options if words in option))


@pytest.fixture
def assistant():
    return Assistant(Settings(), [])


@pytest.fixture
def chat(assistant):
    return lambda name: Chat(assistant, name)
