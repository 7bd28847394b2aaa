"""The last answer, where it was one of the close."""

import re

from geda.plans.plan import PREVIOUS, Call, Plan, call

ON_BOOKS = ("budget_variance", "budget_outlook", "account_figure", "explain_variance", "make_pack")
ON_LISTS = ("match_transactions", "age_balances", "price_volume_mix")
_TO_A_SHEET = re.compile(
    r"(?i)(?:please |now |and |then )*(?:put|write|add|copy|save|paste|export|insert) (?:that|this"
    r"|it|these|those|them"
    r"|th(?:e|at|is) (?:result|table|answer))s? (?:in|into|on|onto|to|as) (?:a |its own )?(?:new |separate )?"
    r"(?:sheet|tab|worksheet)(?: (?:called|named|titled) ['\"“]?(?P<name>[^'\"”]+?)['\"”]?)?(?: please)?[.!]?"
)
_AS_A_CHART = re.compile(
    r"(?i)(?:now |and )?(?:chart|plot|graph|draw) (?:it|that|this|them)(?: please)?[.!]?"
)
_ALWAYS_DRAWN = ("explain_variance", "age_balances", "price_volume_mix")


def shown_otherwise(prompt: str, last: Plan | None) -> Plan | None:
    """The last answer on a sheet, or once more for its chart."""
    if not (last and last.calls and last.calls[-1].function in (*ON_BOOKS[:-1], *ON_LISTS)):
        return None
    if match := _TO_A_SHEET.fullmatch(prompt.strip()):
        return Plan(steps=[*last.steps, call("add_sheet", PREVIOUS, name=match["name"])])
    is_drawn = last.calls[-1].arguments.get("by") or last.calls[-1].function in _ALWAYS_DRAWN
    return last if is_drawn and _AS_A_CHART.fullmatch(prompt.strip()) else None


def last_call(last: Plan | None) -> Call | None:
    return last.calls[-1] if last and last.calls and last.calls[-1].function in ON_BOOKS else None
