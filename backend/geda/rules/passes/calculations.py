"""Arithmetic in words or signs, which becomes one mention of a worked-out figure."""

from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention, Option
from geda.rules.passes.dates import read_date_parts, read_durations
from geda.rules.passes.groups import is_few
from geda.rules.passes.parse import BE, EDGE, Parse, is_filler, names_rows
from geda_functions.engine.expressions import bracketed

_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divide": "/"}
_COMPARING = ("gt", "ge", "lt", "le", "none", "not", "used_up", "change", "growth", "rise", "fall")


def read_calculations(parse: Parse) -> None:
    _parts_of_a_figure(parse)
    read_date_parts(parse)
    read_durations(parse)
    _percent_changes(parse)
    _pairs(parse)
    _chains(parse)
    _rounding(parse)


def _expression(parse: Parse, mention: Mention, *kinds: str) -> str:
    if mention.kind == "number":
        return f"{(mention.number or 0) / (100 if mention.percent else 1):.15g}"
    option = parse.pick(mention, *(kinds or ("number", "date")))
    return f"({bracketed(option.field)} / {bracketed(option.per)})" if option.per else bracketed(option.field)


def _is_operand(parse: Parse, mention: Mention) -> bool:
    named = mention.kind in ("column", "table") and bool(parse.options(mention, "number", "date"))
    return named or (mention.kind == "number" and not mention.ordinal and mention not in parse.used)


def _percent_changes(parse: Parse) -> None:
    """The salary after a 3% raise, the price cut by 10%, 5% of the amount."""
    for number in [m for m in parse.free("number") if m.percent]:
        previous, following = parse.before(number, "by"), parse.after(number)
        compared = previous.has("gt", "ge", "lt", "le", "eq", "high", "low") and following.word != "of"
        if compared or following.has("or_more", "or_less"):
            continue
        rate = (number.number or 0) / 100
        ways = {"rise": 1, "more": 1, "plus": 1, "fall": -1, "less": -1, "minus": -1}
        cue = next((m for m in (following, previous) if m.has(*ways)), EDGE)
        sign = next((way for name, way in ways.items() if cue.has(name)), 0)
        applied = previous.word in ("after", "including", "incl") or (
            previous.word == "with" and bool(parse.cued("column"))
        )
        if not sign and applied and following.word in ("discount", "off", "vat", "tax", "bonus"):
            cue, sign = following, -1 if following.word in ("discount", "off") else 1
        columns = [m for m in parse.free("column") if parse.is_column(m, "number") and m is not cue]
        columns = columns or [m for m in parse.free("table") if parse.options(m, "number")]
        target = parse.after(number, "of", also=lambda m: m.kind == "unknown" or m.word == "on")
        if following.word == "of" and target in columns and previous.has("plus", "minus"):
            sign = 0  # "40% of A plus 60% of B"
        if not sign and target in columns and parse.after(number) is not target:
            first = number if parse.after(following) is target else target
            parse.merge(first, target, Option(f"{_expression(parse, target)} * {rate:.15g}", 1))
            parse.take(number)
        elif sign and columns and (applied or parse.cued("column", "if") or cue.has("plus", "minus")):
            nearest = min(columns, key=lambda m: abs(m.start - number.start))
            column = _expression(parse, nearest)
            label = f"{column[1:-1]} {'+' if sign > 0 else '-'}{number.number:g}%"
            parse.merge(nearest, nearest, Option(f"{column} * {1 + sign * rate:.15g}", 1, label=label))
            parse.take(number, *parse.cued("if"), *([cue, previous] if applied else [cue]))


def _pairs(parse: Parse) -> None:
    """The ratio of A to B, the difference between A and B, A per B, A as a percentage of B."""
    for cue in parse.free():
        if cue not in parse.items or cue in parse.used:
            continue
        first = parse.after(cue, "of", "between", "in", also=_is_total)
        second = parse.after(parse.after(first), also=_is_total)
        if option := _pair_after(parse, cue, first, second):
            parse.merge(cue, second, option)
        elif cue.word == "per" or (parse.is_cue(cue, "percent", "share") and parse.before(cue).word == "as"):
            _quotient_around(parse, cue)


def _is_total(mention: Mention) -> bool:
    return mention.has("sum") and mention.kind == "cue"


def _pair_after(parse: Parse, cue: Mention, first: Mention, second: Mention) -> Option | None:
    """The cue comes before both operands: "multiply A by B", "the ratio of A to B"."""
    link = parse.after(first).word
    sign = next((sign for verb, sign in vocabulary.OPERATING.items() if cue.word.startswith(verb)), None)
    verb = sign and cue.word != "divided by" and (cue.kind != "column" or parse.after(cue).word == "of")
    if verb and link in ("by", "from", "and", "with") and all(_is_operand(parse, m) for m in (first, second)):
        a, b = _expression(parse, first), _expression(parse, second)
        return Option(f"{b} - {a}" if sign == "-" else f"{a} {sign} {b}", 1)
    if link not in ("to", "and", "over") or not all(parse.is_column(m, "number") for m in (first, second)):
        return None
    if parse.is_cue(cue, "ratio"):
        return Option(_expression(parse, first), 1, per=_expression(parse, second))
    if parse.is_cue(cue, "difference") and "budget" not in defaults.meanings(
        parse.entry, first.options[0].field
    ):
        return Option(f"{_expression(parse, first)} - {_expression(parse, second)}", 1)
    return None


def _quotient_around(parse: Parse, cue: Mention) -> None:
    """A per B, where B adds up. Any other B is a breakdown."""
    above = parse.before(
        cue, "as", also=lambda m: is_filler(m) or (m.has("amount", "list") and m.kind == "cue")
    )
    below = parse.after(cue, "of", also=_is_total)
    figures = parse.options(below, "number") if parse.is_column(below, "number") else []
    if not figures or not (defaults.adds_up(parse.entry, figures[0].field) or cue.word != "per"):
        return
    if _is_dividend(parse, above, below) and not parse.cued("chart") and not parse.request.chart:
        option = Option(_expression(parse, above, "number"), 1, per=_expression(parse, below, "number"))
        parse.merge(above, below, option)


def _is_dividend(parse: Parse, above: Mention, below: Mention) -> bool:
    """Not where it is counted, nor where it is averaged for each of a few values of the other."""
    lead = parse.before(above, "of")
    if (
        not parse.options(above, "number")
        or lead.has("count")
        or (names_rows(above) and above.kind != "table")
    ):
        return False
    averaged = lead.has("mean") and is_few(parse, below.options[0].field)
    return not averaged or defaults.adds_up(parse.entry, above.options[0].field)


def _chains(parse: Parse) -> None:
    at = 0
    while at < len(parse.items):
        chain = _chain_from(parse, parse.items[at])
        if sum(m.kind in ("column", "table") for m in chain) and len(chain) >= 3:
            spelled = [_sign(m) or (m.word if m.word in "()" else _operand(parse, m)) for m in chain]
            spelled = (
                spelled[1:-1]
                if spelled[0] == "(" and spelled.count("(") == 1 and spelled[-1] == ")"
                else spelled
            )
            ratio = len(spelled) == 3 and spelled[1] == "/" and all(m.kind != "number" for m in chain)
            ratio = ratio and "TOTAL(" not in "".join(spelled)
            text = " ".join(spelled).replace("( ", "(").replace(" )", ")")
            whole = parse.merge(
                chain[0], chain[-1], Option(spelled[0], 1, per=spelled[2]) if ratio else Option(text, 1)
            )
            _applied_to_all(parse, whole, text)
        at += 1


def _applied_to_all(parse: Parse, whole: Mention, text: str) -> None:
    """A less B, all divided by A."""
    link = parse.after(whole, ",", "and")
    sign = parse.after(link)
    operand = parse.after(sign)
    if link.word in ("all", "then") and _sign(sign) and _is_operand(parse, operand):
        parse.merge(whole, operand, Option(f"({text}) {_sign(sign)} {_operand(parse, operand)}", 1))


def _rounding(parse: Parse) -> None:
    """Of a new column: "rounded to two decimals"."""
    for verb in [m for m in parse.items if m.word == "rounded" and parse.cued("column", "name")]:
        number = parse.after(verb, "to")
        span = [m for m in parse.items if number.end <= m.start < number.end + 2]
        unit = [m for m in span if set(m.word.split()) <= set(vocabulary.ROUNDING)]
        if number.number in range(10) and unit:
            parse.request.numbers["decimals"] = number.number or 0
            parse.take(verb, number, *unit)


def _is_limit(parse: Parse, mention: Mention) -> bool:
    """A balance over its limit is no ratio."""
    possessed = parse.items[parse.items.index(mention) - 1].word in ("its", "their", "his", "her")
    return possessed or not {"limit", "cap", "threshold", "allowance"}.isdisjoint(mention.word.split())


def _sign(mention: Mention) -> str | None:
    return next((sign for cue, sign in _SIGNS.items() if mention.has(cue) and mention.kind == "cue"), None)


def _chain_from(parse: Parse, mention: Mention) -> list[Mention]:
    """The longest well-formed run of operands, signs and brackets that starts here."""
    chain: list[Mention] = []
    complete, depth, wants_operand = 0, 0, True
    while mention is not EDGE:
        if wants_operand and mention.word == "(" and depth < 10:  # or a row of brackets takes minutes
            depth += 1
        elif wants_operand and _is_operand(parse, mention):
            if chain and chain[-1].word == "over" and (mention.kind == "number" or _is_limit(parse, mention)):
                break  # a threshold
            wants_operand = False
        elif not wants_operand and mention.word == ")" and depth:
            depth -= 1
        elif (
            not wants_operand
            and _sign(mention)
            and not (mention.word == "+" and chain[-1].kind == "number" and len(chain) == 1)
            and not (mention.word in ("x", "over") and parse.request.has("chart"))
        ):
            wants_operand = True
        else:
            break
        chain.append(mention)
        complete = len(chain) if not depth and not wants_operand and any(map(_sign, chain)) else complete
        mention = parse.after(mention, *["of"] * wants_operand, also=_is_total if wants_operand else None)
    return chain[:complete]


def _operand(parse: Parse, mention: Mention) -> str:
    """In a new column, "total revenue" beside the row's own is that of all rows."""
    same = [
        m
        for m in parse.items
        if m.options and mention.options and m.options[0].field == mention.options[0].field
    ]
    totalled = (
        len(same) > 1
        and parse.cued("column", "name")
        and (
            _is_total(parse.before(mention, "of"))
            or (mention.word.startswith("total ") and not all(m.word.startswith("total ") for m in same))
        )
    )
    text = _expression(parse, mention)
    return f"TOTAL({text})" if totalled else text


def _parts_of_a_figure(parse: Parse) -> None:
    """What share of the budget has been spent: one column over another."""
    sums = [m for m in parse.free("column") if _is_a_sum(parse, m)]
    for cue in parse.cued("share", "percent") if len(sums) == 2 and not parse.cued(*_COMPARING) else ():
        whole, part = sums
        between = parse.span(whole, part)[1:-1]
        linked = any(m.word in (*BE, "get", "gets", "got", "as", "end up", "ended up") for m in between)
        asked = cue.end <= whole.start and parse.after(cue).word == "of" and parse.before(cue).has("which")
        if asked and linked and whole.options[0].field != part.options[0].field:
            below = _expression(parse, whole, "number")
            parse.merge(part, part, Option(_expression(parse, part, "number"), 1, per=below))
            parse.take(cue)


def _is_a_sum(parse: Parse, mention: Mention) -> bool:
    if not parse.is_column(mention, "number") or (mention.optional and mention.options[0].score < 0.55):
        return False
    compared = any(m.kind == "number" for m in parse.items)
    return defaults.adds_up(parse.entry, mention.options[0].field) and not compared
