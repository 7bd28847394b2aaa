"""Words that the user makes up: the name of a figure, column or sheet, and the labels of a conditional
column.
"""

from dataclasses import replace
from itertools import takewhile

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda.rules.parse import EDGE, Parse

_ENDS = {*listed("with, that, which, showing, for, to, in, as, and, where, containing, =, :, (, ."), ",", ""}
_FIGURE_CUES = tuple(listed("rise, difference, amount, ratio, percent, rate, share, change, growth"))


def read_labels(parse: Parse) -> None:
    request = parse.request
    editing = bool(parse.cued("column", "sheet", "flag"))
    for cue in parse.cued("named") if editing else ():
        request.name = _taken(parse, _run_after(parse, cue)) or request.name
        parse.take(cue)
    for cue in parse.cued("column") if not request.name and parse.cued("add") else ():
        _name_in_capitals(parse, cue)
    if editing:
        _conditional(parse)
    for formula in [m for m in parse.free("column") if "[" in m.options[0].field and not m.loose]:
        _name_of_formula(parse, formula)
    for cue in parse.cued("column", "sheet") if editing and not request.name else ():
        _name_beside(parse, cue)


def _name_in_capitals(parse: Parse, cue: Mention) -> None:
    """In "a Big Job column", the capitals in mid-sentence are its name."""
    earlier = parse.items[: parse.items.index(cue)][::-1]
    run = list(takewhile(lambda m: m.text[0].isupper() and m.start > 0 and m not in parse.used, earlier))
    if len(run) > 1 and any(m.kind == "unknown" for m in run):
        parse.request.name = _taken(parse, run[::-1])


def _name_of_formula(parse: Parse, formula: Mention) -> None:
    """As in "margin (sales - cost)"."""
    cue = parse.before(formula, ",", "as", "is", "to", "be")
    if cue.has("means") or cue.word in ("(", ":") or formula.text.startswith("("):
        label = _taken(parse, _name_among(parse, parse.items[: parse.items.index(formula)]))
        parse.take(*([cue] if cue.has("means") else []))
        if label:
            parse.change(formula, options=(replace(formula.options[0], label=label[0].upper() + label[1:]),))


def _name_beside(parse: Parse, cue: Mention) -> None:
    """As in "a Bonus column" or "a column Bonus", if the rest says what goes in it."""
    formula = any("[" in m.options[0].field for m in parse.free("column"))
    if not (formula or parse.request.labels or parse.cued("flag", "sheet", "if")):
        return
    previous = parse.before(cue)
    near = [
        m
        for m in (previous, parse.after(cue, "for"))
        if m.kind in ("unknown", "text") and m not in parse.used
    ]
    titled = previous.text.istitle() and previous.start > 0 and previous not in parse.used
    if titled and cue.has("column") and not previous.has("add") and previous.kind != "column":
        near = [parse.change(previous, kind="text", cues=frozenset())]
    if near:
        parse.request.name = _taken(parse, _name_among(parse, near[:1]))


def _taken(parse: Parse, run: list[Mention]) -> str:
    parse.take(*run)
    return " ".join(mention.text for mention in run)


def _run_after(parse: Parse, cue: Mention) -> list[Mention]:
    run: list[Mention] = []
    for mention in parse.items[parse.items.index(cue) + 1 :]:
        if mention.kind == "text":
            return [mention]
        if mention.word in _ENDS or mention.has("if", "means") or len(run) == 4:
            break
        run.append(mention)
    return run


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
    return following.has("if") or (following.word == "for" and mention.kind == "text")
