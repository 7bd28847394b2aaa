"""The workbooks of an invented harbour and an invented bakery, and their figures as plain lists."""

import random
from datetime import date

import openpyxl

SITES = ["North Quay", "Dry Dock", "IT"]
ACCOUNTS = {"Wages": 20_000, "Fuel": 6_000, "Repairs & maintenance": 3_000}
INCOME = {"Mooring revenue": 26_000, "Crane hire income": 9_000}


def save(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.replace("_", " "))
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    return path


def planned(site, account, month):
    return (ACCOUNTS | INCOME)[account] * (1 + SITES.index(site)) + 100 * month


def postings(months, accounts=ACCOUNTS):
    """Journal, day, site, account, supplier and amount. Legal fees have no budget, and IT buys no fuel."""
    rows = []
    for month in months:
        chance = random.Random(month)
        for site in SITES:
            for account in (own for own in accounts if (site, own) != ("IT", "Fuel")):
                for supplier in ("Alder", "Birch"):
                    amount = round(planned(site, account, month) / 2 * chance.uniform(0.85, 1.2), 2)
                    rows.append((date(2031, month, chance.randint(2, 28)), site, account, supplier, amount))
        rows.append((date(2031, month, 27), "Dry Dock", "Legal fees", "Cedar", 750.0 * month))
    return [(f"J{number:04}", *row) for number, row in enumerate(rows, 1)]


def budget_rows(accounts=ACCOUNTS):
    rows = [
        ["Budget 2031"],
        [],
        ["Cost centre", "Nominal", *(date(2031, m, 1) for m in range(1, 13)), "Total"],
    ]
    for site in SITES:
        for account in accounts:
            amounts = [planned(site, account, month) for month in range(1, 13)]
            rows.append([site, account, *amounts, sum(amounts)])
    return [*rows, ["Total", None, *(sum(row[at] for row in rows[3:]) for at in range(2, 15))]]


HEADER = ["Journal", "Date", "Site", "Account", "Supplier", "Amount (EUR)"]


def harbour(path, months=range(1, 6), header=HEADER, rows=None, sheet="Ledger"):
    ledger = [["Saltmarsh Harbour, general ledger"], [], header, *(rows or postings(months))]
    return save(path, **{sheet: ledger, "Budget": budget_rows()})


def trading(path):
    """With income, kept as credits."""
    rows = [
        (*row[:5], *((None, row[5]) if row[3] in INCOME else (row[5], None)))
        for row in postings(range(1, 6), ACCOUNTS | INCOME)
    ]
    return save(path, GL=[[*HEADER[:5], "Debit", "Credit"], *rows], Plan=budget_rows(ACCOUNTS | INCOME))


# Actual, budget and prior year. A tuple of labels is a total, with a minus before what it takes away.
BAKERY = {
    "Shop sales": (91_400, 88_000, 80_100),
    "Wholesale": (52_300, 60_000, 49_900),
    "Turnover": ("Shop sales", "Wholesale"),
    "Flour and butter": (41_200, 39_000, 35_500),
    "Packaging": (6_100, 7_000, 5_800),
    "Cost of sales": ("Flour and butter", "Packaging"),
    "Gross profit": ("Turnover", "-Cost of sales"),
    "Wages": (44_900, 43_000, 40_000),
    "Premises": (12_000, 12_000, 11_500),
    "Vans": (5_300, 4_200, 4_000),
    "Total overheads": ("Wages", "Premises", "Vans"),
    "Operating profit": ("Gross profit", "-Total overheads"),
    "Grant income": (2_000, 500, 0),
    "Interest": (900, 1_000, 1_100),
    "Net profit": ("Operating profit", "Grant income", "-Interest"),
}
COSTS = {
    "Flour and butter",
    "Packaging",
    "Cost of sales",
    "Wages",
    "Premises",
    "Vans",
    "Total overheads",
    "Interest",
}


def figure(label, column=0):
    own = BAKERY[label.lstrip("-")]
    value = sum(figure(part, column) for part in own) if isinstance(own[0], str) else own[column]
    return -value if label[0] == "-" else value


def bakery(path, formulas=True, negative_costs=False, gaps=False):
    rows = [
        ["Crumb & Co"],
        ["Profit and loss, March 2031 (GBP)"],
        [],
        [None, "Actual", "Budget", "Last year"],
    ]
    places = {}
    for label, own in BAKERY.items():
        if gaps and label in ("Shop sales", "Flour and butter", "Wages"):
            rows += [[], [{"Shop sales": "INCOME", "Wages": "OVERHEADS"}.get(label, "DIRECT")]]
        places[label] = len(rows) + 1
        values = [figure(label, at) * (-1 if negative_costs and label in COSTS else 1) for at in range(3)]
        if formulas and isinstance(own[0], str):
            signs = ["-" if part[0] == "-" and not negative_costs else "+" for part in own]
            cells = [f"{sign}#{places[part.lstrip('-')]}" for sign, part in zip(signs, own, strict=True)]
            values = ["=" + "".join(cells).lstrip("+").replace("#", letter) for letter in "BCD"]
        rows.append([label, *values])
        if gaps and label == "Gross profit":
            rows.append(["Gross margin %", *(figure(label, at) / figure("Turnover", at) for at in range(3))])
    return save(path, Results=rows)


def bank(path):
    """The bank has a fee, the cash book a cheque that has not cleared, and three receipts were paid in
    as one.
    """
    statement = [
        ("Date", "Description", "Amount"),
        (date(2031, 3, 3), "ALDER LTD", 1200.0),
        (date(2031, 3, 6), "BIRCH", -480.5),
        (date(2031, 3, 10), "DEPOSIT", 900.0),
        (date(2031, 3, 14), "CEDAR", -99.98),
        (date(2031, 3, 28), "DOGWOOD", 310.0),
        (date(2031, 3, 31), "BANK FEE", -15.0),
    ]
    cash = [
        ("Entry", "Posted", "Name", "Debit", "Credit"),
        ("C1", date(2031, 3, 1), "Alder", 1200.0, None),
        ("C2", date(2031, 3, 4), "Birch", None, 480.5),
        ("C3", date(2031, 3, 8), "Elm", 250.0, None),
        ("C4", date(2031, 3, 9), "Fir", 275.0, None),
        ("C5", date(2031, 3, 9), "Gum", 375.0, None),
        ("C6", date(2031, 3, 13), "Cedar", None, 100.0),
        ("C7", date(2031, 3, 20), "Dogwood", 310.0, None),
        ("C8", date(2031, 3, 30), "Hazel", None, 640.0),
    ]
    return save(path, Bank=statement, Cash_book=cash)


def invoices(path):
    rows = [
        ("Invoice", "Customer", "Invoice date", "Due date", "Amount", "Paid"),
        ("I1", "Alder", date(2030, 10, 1), date(2030, 10, 31), 1000, 400),
        ("I2", "Birch", date(2030, 12, 1), date(2030, 12, 31), 2000, 0),
        ("I3", "Alder", date(2031, 1, 15), date(2031, 2, 14), 300, 0),
        ("I4", "Cedar", date(2031, 1, 30), date(2031, 3, 1), 50, 0),
        ("I5", "Birch", date(2031, 3, 1), date(2031, 3, 31), 700, 0),
        ("I6", "Cedar", date(2031, 2, 1), date(2031, 3, 3), 900, 900),
        ("I7", "Cedar", date(2031, 4, 2), date(2031, 5, 2), 80, 0),
    ]
    return save(path, Receivables=rows)


def loaves(path):
    rows = [
        ("Date", "Product", "Units", "Revenue"),
        (date(2030, 6, 1), "Rye", 100, 300),
        (date(2030, 6, 1), "Spelt", 100, 500),
        (date(2031, 6, 1), "Rye", 100, 350),
        (date(2031, 6, 1), "Spelt", 200, 1000),
    ]
    return save(path, Sales=rows)
