"""Whether a plan has a number, a period or a currency that the prompt gives."""

from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim
from geda_functions import Unanswerable
from geda_functions.engine import periods


def has_number(claim: Claim, mention: Mention) -> bool:
    if mention.ordinal and (claim.argument("skip") or any(measure.n for measure in claim.measures)):
        return True
    size, written = abs(mention.number or 0), " ".join(claim.parts(str))
    numbers = [abs(part) for part in (*claim.parts(int), *claim.parts(float))]
    ways = (size, size / 100, 1 + size / 100, 1 - size / 100)
    return any(f"{way:.15g}" in written or any(abs(way - own) < 1e-9 for own in numbers) for way in ways)


def has_currency(claim: Claim, mention: Mention) -> bool:
    stated = {field.currency for field in claim.fields.values()}
    unstated = stated == {None} and mention.currency == "USD"
    return mention.currency in (*claim.parts(str), *stated) or unstated or len(mention.text) == 1


def has_period(claim: Claim, mention: Mention) -> bool:
    texts, ways = claim.parts(str), [mention.period or "", *(option.field for option in mention.options)]
    if mention.has("earlier") or any(way in text for way in (*ways, mention.text) for text in texts):
        return True
    if mention.text.isdigit() and float(mention.text) in (*claim.parts(float), *claim.parts(int)):
        return True
    ends = [end for text in texts for end in text.split("..")]
    return "DATE(" in "".join(claim.formulas) or any(_shares_an_end(way, end) for way in ways for end in ends)


def _shares_an_end(period: str, text: str) -> bool:
    try:
        wanted, own = periods.parse(period), periods.parse(text)
    except Unanswerable:
        return False
    size = 5 if wanted.yearless else 0
    return any(str(a)[size:] == str(b)[size:] for a, b in zip(own[:2], wanted[:2], strict=True))
