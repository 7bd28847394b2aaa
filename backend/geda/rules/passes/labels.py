"""Words that the user makes up: the name of a figure, column or sheet, and the labels of a conditional
column.
"""

from dataclasses import replace

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda.rules.passes.parse import EDGE, Parse

_FIGURE_CUES = tuple(listed("rise, difference, amount, ratio, percent, rate, share, change, growth"))


def read_labels(parse: Parse) -> None:
    request = parse.request
    for name in parse.cued("name"):
        request.name = name.text
        request.cues |= name.cues & {"column"}
        parse.take(name, *parse.cued("named"))
    if parse.cued("column", "flag") or request.has("column"):
        _conditional(parse)
    for formula in [m for m in parse.free("column") if "[" in m.options[0].field and not m.loose]:
        _name_of_formula(parse, formula)


def _name_of_formula(parse: Parse, formula: Mention) -> None:
    """As in "margin (sales - cost)"."""
    cue = parse.before(formula, ",", "as", "is", "to", "be")
    if cue.has("means") or cue.word in ("(", ":") or formula.text.startswith("("):
        parse.take(*([cue] if cue.has("means") else []))
        run = [] if parse.request.name else _name_among(parse, parse.items[: parse.items.index(formula)])
        if label := " ".join(mention.text for mention in run):
            parse.take(*run)
            parse.change(formula, options=(replace(formula.options[0], label=label[0].upper() + label[1:]),))


def _name_among(parse: Parse, mentions: list[Mention]) -> list[Mention]:
    """The last stretch that reads as a name: quoted, unknown, or a figure that is being defined."""

    def naming(m: Mention) -> bool:
        defined = (
            m.kind == "column"
            and (m.loose or bool(parse.cued("column")))
            and bool(parse.options(m, "number"))
        )
        return m not in parse.used and (
            m.kind in ("unknown", "text") or defined or (m.kind == "cue" and m.has(*_FIGURE_CUES))
        )

    last = next((mention for mention in reversed(mentions) if naming(mention)), None)
    if last is None:
        return []
    first = last
    while (previous := parse.before(first)).end == first.start and (
        naming(previous)
        or (previous.kind == "column" and first.kind == "cue")
        or (previous.text.istitle() and previous.start > 0 and not previous.has("column"))
    ):
        first = previous
    return parse.span(first, last)


def _conditional(parse: Parse) -> None:
    """High if the amount is above 500, otherwise Low."""
    otherwise = parse.cued("else")
    said = [parse.after(m) for m in parse.items if m.word in ("as", "then", "says", "saying")]
    labels = [m for m in parse.items if _may_be_label(parse, m) and _leads_a_condition(parse, m)]
    labels = labels or [m for m in said if _may_be_label(parse, m) and m.kind != "number"][:1]
    if not labels:
        return
    sides = (parse.after(otherwise[0], ",", "as"), parse.before(otherwise[0])) if otherwise else ()
    other = next((m for m in sides if _may_be_label(parse, m) and m not in labels), EDGE)
    parse.request.labels = [mention.text for mention in (*labels, other)]
    parse.take(*labels, other, *parse.cued("if"), *otherwise)


def _may_be_label(parse: Parse, mention: Mention) -> bool:
    titled = mention.text.istitle() and mention.start > 0
    made_up = titled or mention.kind in ("text", "unknown", "number") or mention.word in ("yes", "no")
    return made_up and mention not in parse.used


def _leads_a_condition(parse: Parse, mention: Mention) -> bool:
    """The High of "High if", but not the 500 of "above 500 if"."""
    if parse.after(mention).has("else") or parse.before(mention).has("gt", "ge", "lt", "le"):
        return False
    following = parse.after(mention, ",")
    return following.has("if") or (
        following.word == "for"
        and (mention.kind == "text" or (mention.text.istitle() and bool(parse.cued("else"))))
    )
