"""Audit, fix, check every sheet, and compare two versions."""

import re

from geda.plans.plan import Plan, call
from geda.rules.formulas.books import Books
from geda.rules.proposal import Proposal
from geda.sheets import Workbook
from geda.tables.text import fold

_THE = (
    r"(?:(?:this|the|my|our|these|that|all|all the|all my|all of the|every|each) )?(?:(?:whole"
    r"|entire|current) )?"
)
_WHOLE = (
    rf"(?:{_THE}(?:financial )?(?:workbook|spreadsheet|model|file|sheet|tab|worksheet)s?|everything|it|this"
    r"|here|anywhere)"
)
_FORMULAS = r"(?:formulas?|formulae|calculations?|logic)"
_FAULTS = r"(?:errors?|mistakes?|problems?|issues?|bugs?|faults?|risks?|inconsistenc(?:y|ies))"
_OF_FORMULAS = (
    rf"(?:(?:formula|calculation|modell?ing) {_FAULTS}|(?:broken|inconsistent|overwritten|wrong|faulty"
    rf"|bad) (?:{_FORMULAS}|links?|references?)"
    r"|hard[- ]?cod(?:ed (?:numbers?|values?|cells?|constants?|inputs?)|es|ing)|circular (?:references?"
    r"|refs?)|circularity"
    r"|external links?|#(?:ref|div/0|n/a|value|name)[!?]?(?: errors?)?)"
)
_FINDING = (
    r"(?:(?:are|is) there|(?:does|do) (?P<has>.+?) (?:have|contain)|do (?:i|we) have|do you see|find"
    r"|show(?: me)?|list|spot|detect"
    r"|identify|flag|(?:check|look|scan|search|test)(?: (?P<checked>.+?))? for|where are|what are)? ?"
    r"(?:any |all |all the |the )?"
)
_PLACE = r"(?: (?:in|on|with|of|across|throughout) (?P<scope>.+)| anywhere| here)?"
_AUDIT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:(?:run|do|perform|give me|start) )?(?:an? )?(?:(?:full|quick) )?(?:(?:formula|model"
        r"|workbook|spreadsheet) )?audit(?: (?:of |on )?(?P<scope>.+?))?"
        rf"(?: for (?:{_FAULTS}|{_OF_FORMULAS}))?",
        rf"(?:check|review|inspect|verify|validate|test|debug|sanity[- ]check|double[- ]check) {_THE}"
        rf"(?:{_FORMULAS}|model)(?: for {_FAULTS})?{_PLACE}",
        rf"{_FINDING}{_OF_FORMULAS}(?:(?:,| and| or)+ {_OF_FORMULAS})*{_PLACE}",
        rf"{_FINDING}(?:{_FAULTS}|(?:anything|something) wrong) (?:in|with) {_THE}(?:{_FORMULAS}"
        rf"|model){_PLACE}",
        rf"(?:are|is) {_THE}(?:{_FORMULAS}|model)(?: in (?P<scope>.+?))? (?:right|correct|ok|okay|sound"
        r"|consistent|reliable|broken)",
        rf"(?:what(?:'s| is) wrong with|can i trust) {_THE}(?:{_FORMULAS}|model)",
        r"which (?:cells|formulas) (?:are|look) (?:wrong|broken|inconsistent|hard[- ]?coded"
        rf"|overwritten){_PLACE}",
    )
]
_CHECK = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:check|review|inspect|validate|sanity[- ]check) (?:{_THE}data|(?=(?P<scope>{_WHOLE}))"
        rf"(?P=scope))(?: for (?:any )?{_FAULTS})?",
        rf"{_FINDING}(?:data )?{_FAULTS}(?: (?:or|and) {_FAULTS})?{_PLACE}",
        rf"(?:is there |is )?(?:anything|something|what(?:'s| is)) wrong{_PLACE}",
        r"(?:run |do )?(?:an? )?(?:data(?: quality)?|health|sanity) check",
    )
]
_FIX = re.compile(
    rf"(?i)(?:fix|repair|mend|correct|restore) (?:(?P<all>{_THE}(?:findings?|{_FORMULAS}|{_OF_FORMULAS}"
    r"|model)(?: (?:that )?(?:you|the audit) found)?)"
    r"|(?:the formula in |cell )?(?P<place>(?:.+!)?\$?[a-z]{1,3}\$?[0-9]+(?::[a-z]{1,3}[0-9]+)?))"
)
_COMPARE = re.compile(
    r"(?i)(?:compare|diff|what(?:'s| has| is)? (?:changed|different)|what (?:are|is) the "
    r"(?:differences?|changes)|(?:show|list)(?: me)? the "
    r"(?:differences|changes)|differences|changes)(?: (?:the formulas )?(?:between |from |of |in )?"
    r"(?P<what>.+))?"
)
_BOTH = re.compile(
    r"(?i)(?:(?:the|these|those|my|both) )?(?:two |2 )?(?P<noun>versions|models|workbooks|files"
    r"|spreadsheets)(?: of (?:the|this) \w+)?"
    r"|(?:since|with|to) the (?:last|previous|old|earlier) version|the (?:new|latest) version"
)


def read(text: str, books: Books) -> list[Proposal]:
    if len(text) > 200:
        return []
    for patterns, function in ((_AUDIT, "audit_workbook"), (_CHECK, "check_data")):
        for found in filter(None, (pattern.fullmatch(text) for pattern in patterns)):
            scopes = [own for own in found.groupdict().values() if own]
            if proposal := _checking(function, scopes[0] if scopes else "", books):
                return [proposal]
    return _fixing(text, books) or _comparing(text, books)


def _checking(function: str, scope: str, books: Books) -> Proposal | None:
    scope = re.sub(rf"(?i)^{_THE}{_FORMULAS}(?: (?:in|of|on) |$)", "", scope)
    here, data = books.scene.selected(), re.fullmatch(rf"(?i){_THE}data", scope)
    if function == "check_data" or data:
        if re.search(r"(?i)model", scope):
            return _checking("audit_workbook", scope, books)
        # "This sheet" may be one table, which the table's own check knows better.
        one_sheet = re.search(r"(?i)(?:this|current|that) (?:sheet|tab|worksheet)$", scope)
        if scope and not data and (one_sheet or not re.fullmatch(f"(?i){_WHOLE}", scope)):
            own = (
                here and here.sheet.formulas
                if one_sheet
                else any(s.formulas for _, s in books.scene.within(scope))
            )
            return _checking("audit_workbook", scope, books) if own else None
        return Proposal("Check every sheet", Plan(steps=[call("check_data")]), True)
    if here and re.fullmatch(r"(?i)(?:this|the current) (?:sheet|tab|worksheet)", scope):
        return books.proposal("Audit the sheet", function, here.workbook, True, sheet=here.sheet.name)
    if not scope or re.fullmatch(f"(?i){_WHOLE}", scope):
        return books.proposal("Audit the workbook", function, None, True)
    sheets = books.scene.within(scope)
    if len(sheets) == 1 and fold(sheets[0][1].name) in fold(scope):
        return books.proposal("Audit the sheet", function, sheets[0][0], True, sheet=sheets[0][1].name)
    book = books.named(scope)
    return books.proposal("Audit the workbook", function, book, True) if book else None


def _fixing(text: str, books: Books) -> list[Proposal]:
    text, named = books.without_name(text)
    found = _FIX.fullmatch(text)
    if not found or not books.with_formulas:
        return []
    places = [found["place"]] if found["place"] else []
    return [
        books.proposal(
            "Fix what the audit finds", "fix_findings", named[0] if named else None, True, places=places
        )
    ]


def _comparing(text: str, books: Books) -> list[Proposal]:
    found = _COMPARE.fullmatch(text)
    if not found or len(books.all) < 2:
        return []
    what, both = found["what"] or "", _BOTH.fullmatch(found["what"] or "")
    pairs: list[tuple[Workbook, Workbook]] = []
    for joint in re.finditer(r"(?i) (?:and|with|to|against|vs\.?|versus) ", what):
        one, other = books.named(what[: joint.start()]), books.named(what[joint.end() :])
        if one and other and one is not other:
            pairs.append((one, other) if re.search(r"(?i)\bfrom ", text) else _by_age(one, other))
    if (both or not what) and len(books.all) == 2:
        pairs.append(_by_age(*books.all))
    # Two lists without formulas are for reconciling, and two months' files for comparing figures.
    return [
        Proposal(
            f"List what changed from {old.name} to {new.name}",
            Plan(steps=[call("compare_versions", old=old.name, new=new.name)]),
            True,
        )
        for old, new in pairs[:1]
        if old.name != new.name
        and {sheet.name for sheet in old.sheets if sheet.formulas} & {sheet.name for sheet in new.sheets}
        and (what or "compare" not in text.casefold())
    ]


def _by_age(one: Workbook, other: Workbook) -> tuple[Workbook, Workbook]:
    """By their names. The answer says which was taken for which."""

    def age(book: Workbook) -> object:
        name = fold(book.name).rpartition(".")[0] or fold(book.name)
        era = bool(re.search(r"new|final|latest|revised|updated|after", name)) - bool(
            re.search(r"old|orig|prev|before|draft", name)
        )
        return era, [int(number) for number in re.findall(r"[0-9]{1,12}", name)], len(name), name

    return (one, other) if age(one) <= age(other) else (other, one)  # type: ignore[operator]
