"""Which columns of a list of invoices say what is still open, and since when."""

import re
from dataclasses import dataclass

from geda.closing.finding.tables import main_amount
from geda.tables.text import fold
from geda_functions.dataset import Dataset

SETTLED = re.compile(
    r"(?:fully )?(?:paid|closed|settled|cleared|collected|cancell?ed|void(?:ed)?|written off)(?: in full)?"
)
_PAID = r"paid|payments?|received|receipts?|settled|cleared"


@dataclass(frozen=True)
class Invoices:
    issued: str | None
    due: str | None
    amount: str | None  # what is open, or else what was billed
    paid: str | None  # an amount to take from it
    paid_on: str | None
    status: str | None


def invoices_in(dataset: Dataset) -> Invoices:
    def called(kind: str, pattern: str = "") -> list[str]:
        fields = [own for own in dataset.fields.values() if own.kind == kind and not own.link]
        return [
            own.name
            for own in fields
            if re.search(pattern, fold(own.name))
            and (own.additive or kind != "number" or "balance" in fold(own.name))
        ]

    due, paid_on = called("date", r"\bdue\b|maturity|fallig"), called("date", _PAID)
    paid_on = [name for name in paid_on if name not in due]
    issued = [name for name in called("date") if name not in (*due, *paid_on)]
    owed = [
        name
        for name in called("number", r"outstanding|\bopen\b|balance|\bdue\b|unpaid|remaining|\bow(ed|ing)\b")
        if "days" not in fold(name)
    ]
    paid = [name for name in called("number", _PAID) if name not in owed]
    billed = called("number", r"gross|total") or [
        name for name, _ in main_amount([n for n in called("number") if n not in paid])
    ]
    status = called("text", r"status|state|paid") + called("boolean", _PAID)
    first = [
        next(iter(names), None)
        for names in (issued, due, owed or billed, [] if owed else paid, paid_on, status)
    ]
    return Invoices(*first)
