"""Wording in which the words of the close do another job. Its reading is then only offered."""

import re

from geda.plans.plan import Call, Plan
from geda.rules.closing.earlier import last_call

_ON_ANY_BOOKS = re.compile(
    r"(?i)^\W*(?:please )?change (?:the|our|my)\b"  # an order, and no change over time
    r"|\brunning (?:total|sum)\b"
    r"|\bline (?:chart|graph|plot)\b"  # no line of a statement
    r"|\bby how many\b"  # an amount, and no count
    r"|(?<!over )(?<!under )\bbudgets? (?:of |is )?(?:below|under|above|over|(?:less|more) than) \W?\d"
)
_AN_EXTREME = re.compile(r"(?i)^\W*what(?:['’]?s| is| was) the (?:most|least)\b")
_OF_THE_WHOLE = re.compile(r"(?i)\bof (?:the |our )?(?:total|whole|overall|entire) budget\b")
_USING = re.compile(r"(?i)\b(?:use|spen|consum|utili|burn|gone|left|remain)")
_AGE_BANDS = re.compile(r"(?i)\b(?:age|ageing|aging|bucket)\b")


def is_anothers(prompt: str, step: Call, last: Plan | None) -> bool:
    given = step.arguments
    if step.function == "age_balances":  # the list has its own bands
        return bool(_AGE_BANDS.search(str(given.get("by") or "")))
    if step.function == "account_figure":
        is_bare = not any(map(given.get, ("only", "period", "by")))
        follows_a_table = last is not None and last_call(last) is None
        if (is_bare and follows_a_table) or (given.get("top") and _AN_EXTREME.search(prompt)):
            return True
    if step.function == "budget_outlook" and _OF_THE_WHOLE.search(prompt) and not _USING.search(prompt):
        return True
    return bool(_ON_ANY_BOOKS.search(prompt))
