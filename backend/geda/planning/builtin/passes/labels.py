"""Words that the user makes up: the name of a figure, column or sheet, and the labels of a conditional
column.
"""

from dataclasses import replace
from itertools import takewhile

from geda.language.mentions import Mention
from geda.planning.builtin.parse import EDGE, Parse

_ENDS = {
    "with",
    "that",
    "which",
    "showing",
    "for",
    "to",
    "in",
    "as",
    "=",
    ",",
    ":",
    "(",
    ".",
    "and",
    "where",
    "containing",
    "",
}


def read_labels(parse: Parse) -> None:
    request = parse.request
    editing = bool(parse.cued("column", "sheet", "flag"))
    for cue in parse.cued("named") if editing else ():
        request.name = _taken(parse, _run_after(parse, cue)) or request.name
        parse.take(cue)
    for cue in parse.cued("column") if not request.name and parse.cued("add") else ():
        # "a Big Job column": capitals in mid-sentence are its name, if the rest says what goes in it
        earlier = parse.items[: parse.items.index(cue)][::-1]
        run = list(takewhile(lambda m: m.text[0].isupper() and m.start > 0 and m not in parse.used, earlier))[
            ::-1
        ]
        if len(run) > 1 and any(m.kind == "unknown" for m in run):
            request.name = _taken(parse, run)
    if editing:
        _conditional(parse)
    for formula in [m for m in parse.free("column") if "[" in m.options[0].field and not m.loose]:
        cue = parse.before(formula, ",", "as", "is", "to", "be")
        opening = formula.text.startswith("(")
        if cue.has("means") or cue.word in ("(", ":") or opening:
            earlier = parse.items[: parse.items.index(formula)]
            label = _taken(parse, _name_among(parse, earlier))
            parse.take(*([cue] if cue.has("means") else []))
            if label:
                parse.change(
                    formula, options=(replace(formula.options[0], label=label[0].upper() + label[1:]),)
                )
    for cue in parse.cued("column", "sheet") if editing and not request.name else ():
        # "a Bonus column", or "a column Bonus"
        defined = (
            any("[" in m.options[0].field for m in parse.free("column"))
            or request.labels
            or parse.cued("flag", "sheet", "if")
        )
        near = [
            m
            for m in (parse.before(cue), parse.after(cue, "for"))
            if m.kind in ("unknown", "text") and m not in parse.used
        ]
        titled = (
            parse.before(cue).text.istitle()
            and parse.before(cue).start > 0
            and parse.before(cue) not in parse.used
            and not parse.before(cue).has("add")
            and cue.has("column")
        )
        if titled and defined and parse.before(cue).kind != "column":
            near = [parse.change(parse.before(cue), kind="text", cues=frozenset())]
        if near and defined:
            request.name = _taken(parse, _name_among(parse, [near[0]]))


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
            m.kind in ("unknown", "text")
            or defined
            or (
                m.kind == "cue"
                and m.has(
                    "rise", "difference", "amount", "ratio", "percent", "rate", "share", "change", "growth"
                )
            )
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

    def word(mention: Mention) -> bool:
        return (
            mention is not EDGE
            and mention not in parse.used
            and (
                mention.kind in ("text", "unknown", "number")
                or (mention.text.istitle() and mention.start > 0)
                or mention.word in ("yes", "no")
            )
        )

    def before_condition(mention: Mention) -> bool:
        following = parse.after(mention, ",")
        return word(mention) and (following.has("if") or (following.word == "for" and mention.kind == "text"))

    otherwise = parse.cued("else")
    labels = [
        m
        for m in parse.items
        if before_condition(m)
        and not parse.after(m).has("else")
        and not parse.before(m).has("gt", "ge", "lt", "le")
    ]
    labels = (
        labels
        or [
            parse.after(m)
            for m in parse.items
            if m.word in ("as", "then", "says", "saying")
            and word(parse.after(m))
            and parse.after(m).kind != "number"
        ][:1]
    )
    if not labels:
        return
    sides = (parse.after(otherwise[0], ",", "as"), parse.before(otherwise[0])) if otherwise else ()
    other = next((m for m in sides if word(m) and m not in labels), EDGE)
    parse.request.labels = [mention.text for mention in (*labels, other)]
    parse.take(*labels, other, *parse.cued("if"), *otherwise)
