"""A typed calculation is kept whole."""

import re
from collections import Counter
from collections.abc import Iterator

from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt

_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divide": "/"}
_TYPED_SIGN = re.compile(r"(?<=[\w)%]) ?([*/+]|(?<= )-(?= ))")


def changed_formulas(claim: Claim) -> Iterator[Doubt]:
    written = [re.sub(r"\[[^\]]*\]", "x", text) for text in dict.fromkeys(claim.formulas)]
    typed = _signs_in_words(claim) | _signs_after_equals(claim)
    lost = any(" ".join(written).count(f" {sign} ") < count for sign, count in typed.items())
    bracketed = len(typed) > 1 and "(" in claim.reading.prompt.partition("=")[2]
    if (lost and not claim.is_a("compare")) or (bracketed and "(" not in "".join(written)):
        yield Doubt("shape", "I could not keep the calculation as it was typed.")
    tested = [name for text in claim.formulas for name in re.findall(r"ISBLANK\(\[([^\]]+)\]", text)]
    labelling = any(text.startswith("IF(") and '"' in text for text in claim.formulas)
    if (labelling and claim.says("count", "much")) or not all(
        claim.fields[name].load().hasnans for name in tested
    ):
        yield Doubt("shape", "I could not tell how the new column is calculated.")
    if any(re.search(r"(\[[^\]]+\]) [-/] \1", text) for text in claim.formulas):
        yield Doubt("shape", "That would set a column against itself.")


def _signs_in_words(claim: Claim) -> Counter[str]:
    def is_operand(m: Mention) -> bool:
        field = claim.field(m.options[0]) if m.options else None
        figure = m.kind in ("column", "table") and bool(m.options) and (field is None or field.kind != "text")
        return figure or m.kind == "number" or m.word in ("(", ")") or m.has("sum")

    def is_arithmetic(sign: Mention) -> bool:
        before, after = claim.before(sign), claim.after(sign)
        at_least = sign.has("or_more") and before.kind == "number" and not claim.edits  # "10+ years"
        is_plain = sign.word in ("divided by", "multiplied by")  # whatever stands before it
        between = (is_plain or (is_operand(before) and not before.has("sum"))) and is_operand(after)
        return between and sign.word not in ("over", "x") and not (after.percent or at_least)

    return Counter(sign for cue, sign in _SIGNS.items() for m in claim.cued(cue) if is_arithmetic(m))


def _signs_after_equals(claim: Claim) -> Counter[str]:
    """From the text itself, in case a name was read across one."""
    names = [m.text for m in claim.mentions if m.kind in ("value", "text", "period")]
    names += [
        m.options[0].field for m in claim.mentions if m.kind == "column" and "[" not in m.options[0].field
    ]
    return Counter(_TYPED_SIGN.findall(claim.reading.prompt.partition("=")[2])) - Counter("".join(names))
