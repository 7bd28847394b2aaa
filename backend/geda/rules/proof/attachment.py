"""Each part of the plan stands where the sentence puts it: a number by its column, a group after its word."""

from collections.abc import Iterator

from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.warrants import is_the_only_figure
from geda_functions.arguments import Having

_COMPARING = ("gt", "ge", "lt", "le", "eq", "or_more", "or_less", "not", "sum", "mean", "amount", "that")
_UNITS = ("day", "week", "month", "year")
_ASIDE = ("going by", "based on", "according to", "depending on", "among")


def misplaced(claim: Claim) -> Iterator[Doubt]:
    if not claim.team:
        yield from _numbers(claim)
        yield from (Doubt("shape", why) for check in (_groups, _kept) for why in check(claim))


def _numbers(claim: Claim) -> Iterator[Doubt]:
    """In "average visits for members over 60", it is not the visits that are over 60."""
    tests = [(item.column, item.values) for item in claim.filters if item.op != "during"]
    tests += [(test.measure.of or "", [test.value]) for test in claim.parts(Having)]
    for name, values in tests:
        numbers = [m for m in claim.mentions if m.kind == "number" and _is_among(m, values)]
        if name in claim.figures and numbers and not any(_belongs(claim, m, name) for m in numbers):
            yield Doubt("figure", f"'{numbers[0].text}' may not be meant of {name}.", column=name)


def _is_among(number: Mention, values: list[str | float | bool]) -> bool:
    return number.number in values or (number.number or 0) / 100 in values


def _belongs(claim: Claim, number: Mention, name: str) -> bool:
    field = claim.fields[name]
    earlier = [m for m in reversed(claim.mentions) if m.start < number.start]
    later = [m for m in claim.mentions if m.start > number.start]
    for side in (earlier, later):
        nearest = next((m for m in side if _names(m, name) or not _only_links(m)), None)
        if nearest and _names(nearest, name):
            return True
    large = (number.number or 0) >= 1000 and is_the_only_figure(claim, field)
    marked = large or (number.currency and field.currency) or (number.percent and field.percent)
    rivals = [
        own
        for own in claim.figures
        if own != name and bool(claim.fields[own].currency) == bool(field.currency)
    ]
    named = any(_names(m, name) for m in claim.mentions) and not rivals
    inherited = (
        claim.earlier is not None and name in claim.earlier.columns and not any(m.options for m in earlier)
    )
    return inherited or bool(marked and (named or is_the_only_figure(claim, field)))


def _names(mention: Mention, name: str) -> bool:
    return mention.kind != "value" and any(option.field == name for option in mention.options)


def _only_links(mention: Mention) -> bool:
    grammar = mention.kind == "word" and not mention.has("left_out")
    return (
        grammar or mention.kind == "number" or (mention.kind == "cue" and mention.has(*_COMPARING, *_UNITS))
    )


def _groups(claim: Claim) -> Iterator[str]:
    if not claim.is_a("aggregate", "compare"):
        return
    own = [group for group in claim.groups if not (claim.earlier and group in claim.earlier.groups)]
    cues = [cue.word for cue in claim.cued("by")]
    if own and cues and all(word in _ASIDE for word in cues) and not claim.argument("limit"):
        yield f"'{cues[0]}' may not ask for a breakdown."
    several = [item for item in claim.filters if item.op == "=" and len(item.values) > 1 and not item.negate]
    pooled = several and claim.functions == ["aggregate"] and not claim.groups and not claim.says("sum")
    if pooled and any(measure.stat not in ("sum", "count", "distinct") for measure in claim.measures):
        yield f"That may ask for each {several[0].column} on its own."


def _kept(claim: Claim) -> Iterator[str]:
    """A follow-up that names no figure keeps the last one."""
    figures = {measure.of for measure in claim.earlier.first_measures} if claim.earlier else set()
    named = any((option := claim.used(m)) and option.field in claim.figures for m in claim.mentions)
    asking = claim.says("count", "much", "amount") or any(
        m.has("which", "who", "when", "list") for m in claim.mentions[:2]
    )
    if figures and not (named or asking or figures & {measure.of for measure in claim.measures}):
        yield "That would drop the figure of the last answer."
