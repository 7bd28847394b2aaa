"""An order gives that order's operation. A what-if, a question on a formula or one in another language is
nothing that a table's rules can prove.
"""

import re
from collections.abc import Iterator

from geda.rules.language import vocabulary
from geda.rules.proof.claim import Claim, Doubt

_OPENING = re.compile(
    r"(?i)\W*(?:(?:please|pls|now|and|then|also|ok|okay|just|kindly|let'?s|(?:can|could|would|will) you"
    r"|i (?:want|need|would like)(?: you)? to)\W+)*(\w+)\W*(\w*)"
)
_HOW = re.compile(
    r"(?i)\bhow (?:is|are|was|were|do|does|did)\b.{0,200}\b(?:calculat|comput|deriv|work(?:ed)? out|built)"
    r"|\b(?:what is|what's|explain|show) the formula\b|\bwhere does\b.{0,200}\bcome from\b"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:suppos|assum|what happens|would (?!you|like)|breaks?.?even)"
    r"|(?<!me )(?<!know )(?<!check )\bif\b"
)
_CHANGING = re.compile(
    r"(?i:^(?:please )?(?:top up|make (?-i:[A-Z])\S*(?: \S+)? the)\b|\bshould\b.{0,200}\b(?:changed|updated"
    r"|set) to\b)"
)
_DRAWN = re.compile(r"(?i)chart|plot|graph|histogram|\bpie\b|axis|diagram|scatter")
_MAKING = ("add", "append", "insert", "create", "put", "write", "copy")
_ALSO_NOUNS = ("change", "increase", "decrease", "turn", "drop")  # "change in sales"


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
    prompt, verb = claim.reading.prompt, order_in(claim.reading.prompt)
    words = [m.word for m in claim.mentions if m.kind in ("word", "cue") and not m.has("absorbed", "chosen")]
    if any(
        word in vocabulary.FOREIGN or (word.isalpha() and not word.isascii())
        for word in " ".join(words).split()
    ):
        yield Doubt("sentence", "Without a model I read only English.")
    if _HOW.search(prompt):
        yield Doubt("sentence", "That asks how a figure comes about.")
    if _SUPPOSING.search(prompt) and not claim.is_a("add_column", "forecast"):
        yield Doubt("sentence", "That supposes a change to the figures.")
    if verb and not claim.team and not _is_carried_out(claim, verb):
        yield Doubt("sentence", f"I could not tell what to {verb}.")
    if _CHANGING.search(prompt) and not claim.edits:
        yield Doubt("sentence", "That may be an order to change cells.")
    if claim.edits and not verb and claim.mentions[0].has("which", "who", "much", "count", "yes_no"):
        yield Doubt("sentence", "That may be a question, and no order.")


def _is_carried_out(claim: Claim, verb: str) -> bool:
    first = claim.mentions[0]
    if (
        first.kind in ("column", "value")
        and not first.loose
        and claim.used(first)
        and not first.has("add", "flag")
    ):
        return True  # no verb, but a name in the data
    match claim.functions[-1]:
        case "clean_copy":
            return True
        case "add_column":
            flagging = verb in ("flag", "mark", "tag", "label")
            return claim.says("column", "beside") or (
                (verb in _MAKING or flagging) and not claim.has_word("row")
            )
        case "add_sheet":
            return verb in _MAKING
        case "plot" if claim.earlier and not claim.has_word("bars"):
            return verb in (*_MAKING, "change", "turn", "colour", "color")
        case "plot":
            return verb in _MAKING and _DRAWN.search(claim.reading.prompt) is not None
    if verb in ("change", "swap") and claim.earlier:  # "change North to South" changes the last question
        return not any(m.kind == "number" for m in claim.mentions)
    return verb == "create" and not claim.says("pivot")
