"""An order gives that order's operation. A what-if, or a question on a formula or in another language, is
nothing that a table's rules can prove.
"""

import re
from collections.abc import Iterator

from geda.rules.language import vocabulary
from geda.rules.proof.claim import Claim, Doubt

_COURTESY = r"(?:(?:please|pls|now|and|then|also|ok|okay|just|kindly|(?:can|could|would|will) you|i (?:want|need|would like)(?: you)? to|let'?s)\W+)*"
_OPENING = re.compile(rf"(?i)\W*{_COURTESY}(\w+)\W*(\w*)")
_HOW = re.compile(
    r"(?i)\bhow (?:is|are|was|were|do|does|did)\b.*\b(?:calculat|comput|deriv|work(?:ed)? out|built)"
    r"|\b(?:what is|what's|explain|show) the formula\b|\bwhere does\b.*\bcome from\b"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:what if|suppos\w+|assum\w+|what happens|would (?!you|like)|break.?even|breaks? even)|(?<!me )(?<!know )(?<!check )\bif\b"
)
_DRAWN = re.compile(r"(?i)\b(?:chart|plot|graph|histogram|pie|axis|diagram|scatter|\w+(?:chart|plot|graph))")
_EDITS = ("add_column", "add_sheet", "clean_copy")
_MAKING = ("add", "append", "insert", "create", "put", "write", "copy")
_ALSO_NOUNS = ("change", "increase", "decrease", "turn", "drop")  # "change in sales", "add up"


def order_in(prompt: str) -> str | None:
    """The verb, if the prompt is an order to change the workbook."""
    match = _OPENING.match(prompt)
    verb, following = (match[1].casefold(), match[2].casefold()) if match else ("", "")
    noun = verb in _ALSO_NOUNS and following in ("in", "of", "from", "between", "over", "by")
    verb = {("add", "up"): "", ("set", "up"): "create"}.get((verb, following), verb)
    return verb if verb in vocabulary.ORDERS and not noun else None


def is_for_another_reader(prompt: str) -> bool:
    return bool(order_in(prompt) or _HOW.search(prompt) or _SUPPOSING.search(prompt))


def other_sentences(claim: Claim) -> Iterator[Doubt]:
    prompt, last = claim.reading.prompt, claim.functions[-1]
    words = [m for m in claim.mentions if m.kind in ("word", "cue") and not m.has("absorbed", "chosen")]
    if any(
        vocabulary.FOREIGN.intersection(m.word.split()) or (m.word.isalpha() and not m.word.isascii())
        for m in words
    ):
        yield Doubt("sentence", "Without a model I read only English.")
    if _HOW.search(prompt):
        yield Doubt("sentence", "That asks how a figure comes about.")
    if _SUPPOSING.search(prompt) and last not in ("add_column", "forecast"):
        yield Doubt("sentence", "That supposes a change to the figures.")
    verb = order_in(prompt)
    if verb and not claim.team and not _is_carried_out(claim, verb):
        yield Doubt("sentence", f"I could not tell what to {verb}.")
    if last in _EDITS and not verb and claim.mentions[0].has("which", "who", "much", "count", "yes_no"):
        yield Doubt("sentence", "That may be a question, and no order.")


def _is_carried_out(claim: Claim, verb: str) -> bool:
    last, first = claim.functions[-1], claim.mentions[0]
    if first.kind in ("column", "value", "table") and not first.loose and not first.has("add", "flag"):
        return True  # the name of something in the data
    if last == "clean_copy":
        return True
    if last == "add_column":
        return (
            verb in (*_MAKING, "flag", "mark", "tag", "label")
            and not claim.has_word("row", "total row")
            or claim.says("column", "beside")
        )
    if last == "add_sheet":
        return verb in _MAKING
    if last == "plot":
        return (
            bool(_DRAWN.search(claim.reading.prompt))
            and verb in _MAKING
            or claim.earlier is not None
            and not claim.has_word("bars")
            and verb in (*_MAKING, "change", "turn", "colour", "color")
        )
    reworded = (
        claim.earlier is not None
        and verb in ("change", "swap")
        and not any(m.kind == "number" for m in claim.mentions)
    )
    return reworded or (verb == "create" and not claim.says("pivot"))
