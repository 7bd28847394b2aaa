"""Explain a formula, trace it, or find where an error starts."""

import re

from geda.catalog.words import phrase
from geda.formulas.finding import SYNONYM
from geda.plans.plan import Plan
from geda.rules.formulas.books import Books
from geda.rules.proposal import Proposal
from geda.sheets import Workbook
from geda_functions import Ambiguous, Unanswerable

_X = r"(?P<cell>.+?)"
_ERROR = r"(?:(?:an? |the |this )?(?:#[\w/]+[!?]?(?: error)?|error))"
_CALCULATED = r"(?:calculated|computed|worked out|derived|determined|built|made up|arrived at)"
_PLAINLY = r"(?: to me| in plain (?:words|english)| in simple terms| step by step)?"
# Each with what it shows, and whether it surely is about a formula.
_FORMS = [
    (re.compile(pattern + _PLAINLY, re.IGNORECASE), show, sure)
    for pattern, show, sure in [
        (
            r"(?:(?:what(?:'s| is)|show(?: me)?|give me|tell me|which is) )?the formula (?:in|of|for"
            rf"|at|behind|used for) {_X}",
            "formula",
            False,
        ),
        (
            rf"(?:what|which) formula (?:is in|is used for|is behind|gives|calculates|computes) {_X}",
            "formula",
            False,
        ),
        (rf"(?:what(?:'s| is)|show(?: me)?) {_X}(?:'s)? formula", "formula", False),
        (
            rf"(?:(?:explain|show me|tell me) )?how (?:is|are|was|were) {_X}(?: being)? {_CALCULATED}"
            r"(?P<when> (?:in|for) .+?)?",
            "explanation",
            True,
        ),
        (
            rf"(?:explain|show me|tell me|describe) how {_X} (?:(?:is|are|was) {_CALCULATED}|works)",
            "explanation",
            True,
        ),
        (
            r"how (?:do|does|did) (?:we|you|i|it|the model) (?:calculate|compute|work out|derive"
            rf"|arrive at|get to) {_X}",
            "explanation",
            False,
        ),
        (
            r"(?:explain|describe|break down|walk me through|help me understand)(?: to me)?"
            rf"(?: what)? {_X}(?: does| is doing| means)?",
            "explanation",
            False,
        ),
        (rf"(?:what|how) (?:does|is) {_X} (?:do|doing|mean|work|calculate|compute)", "explanation", False),
        (rf"where (?:does|do|did) (?:{_ERROR} in )?{_X} (?:come from|start|originate)", "precedents", False),
        (
            rf"why (?:is|does|do) {_X} (?:(?:show|showing|give|giving|return|returning|have|say) )?{_ERROR}",
            "explanation",
            True,
        ),
        (
            r"(?:why (?:is there|do i (?:get|see))|what(?:'s| is)? caus(?:es|ed|ing)|trace"
            rf"|explain) {_ERROR} (?:in|at|of) {_X}",
            "explanation",
            True,
        ),
        (rf"why (?:is|are) {_X} (?:so (?:high|low)|negative|zero|-?[0-9][0-9.,]*%?)", "explanation", False),
        (rf"what(?:'s| is) wrong with {_X}", "explanation", False),
        (
            rf"(?:(?:show|list|trace|find|what are)(?: me)? )?(?:the )?precedents(?: (?:of|for) {_X})?",
            "precedents",
            True,
        ),
        (
            rf"(?:what|which (?:cells|inputs|assumptions)) (?:feeds?|go(?:es)?|flows?) (?:in)?to {_X}",
            "precedents",
            True,
        ),
        (rf"(?:what|which (?:cells|inputs|assumptions)) feeds? {_X}", "precedents", True),
        (
            rf"(?:what|which (?:cells|inputs|assumptions)) (?:does|do) {_X} (?:depend on|rely on|use)",
            "precedents",
            False,
        ),
        (
            rf"(?:(?:show|list|trace|find|what are)(?: me)? )?(?:the )?dependents(?: (?:of|for) {_X})?",
            "dependents",
            False,
        ),
        (
            r"(?:what|which (?:cells|formulas|results)) (?:depends? on|uses?|refers? to|references?"
            rf"|rel(?:y|ies) on|(?:is|are) affected by) {_X}",
            "dependents",
            False,
        ),
        (rf"what (?:does|do) {_X} (?:feed(?: into)?|affect|drive|flow (?:in)?to)", "dependents", False),
        (rf"where (?:is|are) {_X} (?:used|referenced)", "dependents", False),
        (rf"trace {_X}(?: back)?", "explanation", True),
        (r"what(?:'s| is) (?P<cell>(?:this|the selected) formula)", "explanation", True),
    ]
]
_SELECTED = re.compile(
    r"(?i)(?:(?:this|that|the selected|the current|the active|the highlighted|selected|the|my) "
    r"(?P<noun>formula|cell|calculation|error|selection)"
    r"|this(?: number| figure| value| result| total)?)(?: here)?"
)
_WRAPPING = re.compile(
    r"(?i)^(?:the )?(?:(?P<formula>formula|calculation) (?:in|of|for|at|behind) (?:the )?)?"
    r"(?P<cell>cell )?|(?:'s)? (?P<after>formula|calculation)$"
)


def read(text: str, books: Books, last: Plan | None) -> list[Proposal]:
    text, named = books.without_name(text)
    for pattern, show, sure in _FORMS if len(text) < 200 else ():
        if found := pattern.fullmatch(text):
            words = (found["cell"] or "this cell") + (found.groupdict().get("when") or "")
            if show == "formula" and words.casefold() in ("the", "that") and last:
                return []  # of the last answer
            if proposals := _about(words, show, sure, books, list(named or books.all)):
                return proposals
    return []


def _about(words: str, show: str, sure: bool, books: Books, among: list[Workbook]) -> list[Proposal]:
    def proposal(cell: str, title: str, book: Workbook | None, proven: bool) -> Proposal:
        opening = {"dependents": "Show what depends on", "formula": "Show the formula for"}.get(
            show, "Explain the formula for"
        )
        return books.proposal(f"{opening} {title}", "explain_formula", book, proven, cell=cell, show=show)

    here, wrapped = (
        books.scene.selected(),
        [own for found in _WRAPPING.finditer(words) for own in found.groups() if own],
    )
    bare = _WRAPPING.sub("", words)
    if (
        selected := _SELECTED.fullmatch(words)
        or _SELECTED.fullmatch(bare)
        or _SELECTED.fullmatch(f"the {bare}")
    ):
        if selected["noun"] == "error" and not (here and here.formula):
            return [books.proposal("Audit the workbook", "audit_workbook", None, True)]
        if here and (selected["noun"] or here.formula or show == "dependents"):
            return [proposal(f"{here.sheet.name}!{here.box.address}", "the selection", here.workbook, True)]
        if selected["noun"] or wrapped:
            raise Ambiguous(
                "Select the cell with the formula, or give its address, like 'explain the formula in D5'."
            )
        return []
    if on_sheet := re.fullmatch(r"(?i)(\$?[a-z]{1,3}\$?[0-9]+) (?:on|in|of) (.+)", bare):
        sheets = books.scene.within(on_sheet[2])
        bare = f"{sheets[0][1].name}!{on_sheet[1]}" if len(sheets) == 1 else bare
    found: list[tuple[int, Proposal]] = []
    for book in (book for book in among if wrapped or "!" in bare or book in books.with_formulas):
        finder = books.finder(book)
        home = book.sheets.index(here.sheet) if here and here.workbook is book else None
        named_alike = re.fullmatch(r"(?i)q[1-4]|h[12]|fy[0-9]+", bare) and not wrapped
        if not named_alike and (area := finder.area(bare, home)):
            if wrapped or "!" in bare or not any(books.scene.holding(bare, books.scene.sheets())):
                found.append((9, proposal(finder.model.place(area), finder.model.title(area), book, True)))
        elif len(phrase(bare)) <= 12:
            for fit, item, spots in finder.cells(bare, "any" if show == "dependents" else "result"):
                model, name = (
                    finder.model,
                    finder.words_for(item, spots, "any" if show == "dependents" else "result"),
                )
                linked = (
                    any(s in model.read for s in spots)
                    if show == "dependents"
                    else any(map(model.formula, spots))
                )
                if linked or ((sure or wrapped or show == "formula") and len(item.cells) == 1):
                    title = (
                        model.title(spots[0])
                        if len(spots) == 1
                        else f"{item.label} ({book.sheets[spots[0].sheet].name})"
                    )
                    found.append((fit, proposal(name, title, book, fit >= SYNONYM)))
        if found and book.id == books.asking:
            break
    if not found and "!" in bare and (sure or wrapped):
        raise Unanswerable(f"There is no sheet '{bare.rpartition('!')[0].strip(chr(39))}'.")
    best = [
        own
        for fit, own in found
        if fit == max(fit for fit, _ in found) and (fit >= SYNONYM or sure or wrapped)
    ]
    return best if len(best) == 1 else [Proposal(own.words, own.plan) for own in best]
