"""What to measure, and with which statistic."""

from dataclasses import replace

from geda.catalog.amounts import money_columns
from geda.catalog.words import phrase
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.language.vocabulary import SIZES
from geda.rules.passes.counting import count, counted_things
from geda.rules.passes.measurable import STATS, is_figure, likelier
from geda.rules.passes.parse import JOINERS, Parse, is_filler, names_rows
from geda.rules.request import Figure
from geda_functions import Group, Unanswerable
from geda_functions.arguments import Stat

_COUNTS = ("count", "distinct")


def stat_of(mention: Mention) -> Stat:
    if mention.has("high", "low"):
        return "max" if mention.has("high") else "min"
    cue = next((cue for cue in STATS if mention.has(cue)), "variance")
    return "percentile" if cue == "quartile" else cue  # type: ignore[return-value]


def read_figures(parse: Parse) -> None:
    request = parse.request
    over = request.figures[0].over if request.figures else None  # left by the breakdowns
    found: list[tuple[int, Figure]] = []  # each with its place in the prompt
    for cue in parse.cued("count", "headcount") + counted_things(parse):
        if cue not in parse.used and (figure := count(parse, cue)):
            found.append((cue.start, figure))
    found += _named_figures(parse, counted=any(figure.stat in _COUNTS for _, figure in found))
    figures = [figure for _, figure in sorted(found, key=lambda pair: pair[0])]
    figures = _with_loose_stats(parse, figures) or _implied_figures(parse)
    if over:
        if not figures and any(map(names_rows, parse.free())):
            figures = [Figure(stat="count")]
        figures = [_over(parse, figure, over) for figure in figures or [Figure()]]
    if request.spend("per_row"):
        figures = [replace(figure, stat=figure.stat or "mean") for figure in figures]
    named = {figure.of for figure in figures if figure.stat}
    request.figures = list(
        {(f.of, f.stat, f.per, f.n): f for f in figures if f.stat or f.of not in named}.values()
    )


def _named_figures(parse: Parse, counted: bool) -> list[tuple[int, Figure]]:
    """The number columns, each with the statistics before it or before the list that it is in."""
    columns = [m for m in parse.free("column", "table") if is_figure(parse, m)]
    meant = [m for m in columns if (not m.optional and m.kind == "column") or _is_measured(parse, m)]
    if not (meant or counted or parse.cued("by_count")):
        nouns = [m for m in columns if m.kind == "table" and not _is_the_row(parse, m, columns)]
        meant = nouns[:1] or [m for m in columns if m.kind == "column"][:1]
    found: list[tuple[int, Figure]] = []
    stats: list[Mention] = []
    for mention in meant:
        mention = _in_money(parse, mention)
        option = parse.pick(mention, "number", prefer=lambda o: likelier(parse, o.field))
        own, previous = _stats_before(parse, mention), parse.before(mention)
        stats = own or (stats if previous.word in JOINERS or previous.has("versus") else [])
        parse.take(*own)
        implied = mention.optional and not mention.has("amount")
        figure = Figure(
            option.field, per=option.per, label=option.label, phrase=mention.word, implied=implied
        )
        figures = [_with_stat(parse, figure, stat) for stat in stats] or [figure]
        found += [(mention.start, each) for each in figures]
    parse.take(*[m for m in columns if m.optional])
    return found


def _in_money(parse: Parse, mention: Mention) -> Mention:
    """The variance in dollars is Variance Value, and not Variance (units)."""
    amounts = money_columns(parse.entry.stack)
    priced = tuple(o for o in mention.options if o.field in amounts and o.score >= 0.55)
    wanted = parse.request.currency and priced and priced[0] is not mention.options[0]
    return parse.change(mention, options=priced) if wanted else mention


def _is_the_row(parse: Parse, noun: Mention, columns: list[Mention]) -> bool:
    """Neither "the owner of invoice 17" nor "the share of quotes won" is about amounts."""
    following = parse.after(noun, "no", "number", "#")
    asked = any(m.kind == "column" and m.start < noun.start and m not in columns for m in parse.free())
    return asked and following.kind == "value" and not parse.cued("much", *STATS)


def _is_measured(parse: Parse, mention: Mention) -> bool:
    """An everyday word is meant as its column in "total baked and total wasted"."""
    following = parse.after(mention)
    alone = following.kind not in ("column", "table") and not following.has("amount", "count", "rows")
    stated = parse.before(mention).word in ("total", "average") and not mention.plural
    drawn = parse.after(mention, "on").word in ("x", "y")
    totalled = parse.before(mention).word == "total" and alone and phrase(mention.text)[0] in SIZES  # a unit
    return totalled or drawn or (stated and alone and mention.options[0].score > 0.55)


def _stats_before(parse: Parse, mention: Mention) -> list[Mention]:
    """The statistic words that lead up to a column, as in "min, max and average of the salary"."""

    def passed(m: Mention) -> bool:
        return (
            is_filler(m)
            or m.word == "("
            or m.kind in ("table", "value", "period")
            or (m in parse.used and m.kind != "column")
            or m.has("amount")
            or (m.kind == "column" and m.loose and m not in parse.used and not parse.is_column(m, "number"))
        )

    found: list[Mention] = []
    previous = parse.before(mention, also=passed)
    while parse.is_cue(previous, *STATS[1:], "high", "low") or (
        previous.word == "variance"
        and not parse.cued("versus")
        and not defaults.scenario_values(parse.entry)
        and "budget" not in parse.entry.index.meanings
    ):
        found.insert(0, previous)
        joiner = parse.before(previous)
        if joiner.word not in JOINERS:
            break
        previous = parse.before(joiner, ",")
    if len(found) == 1 and found[0].has("high", "low"):
        return []  # a superlative, which the ranking takes
    return found


def _with_stat(parse: Parse, figure: Figure, cue: Mention) -> Figure:
    if (
        cue.has("sum")
        and cue.word not in ("sum", "sum up", "add up", "total", "in total")
        and not defaults.adds_up(parse.entry, figure.of)
    ):
        return figure  # an overall rate is no sum
    n = parse.request.numbers.get("percentile")
    if cue.has("quartile"):
        which = parse.before(cue)
        n = {"first": 25, "lower": 25, "bottom": 25, "upper": 75, "top": 75}.get(
            which.word, (which.number or 0) * 25
        )
        if not n:
            raise Unanswerable("Say which quartile: the first or the third.")
        parse.take(which)
    return replace(figure, stat=stat_of(cue), n=n if cue.has("percentile", "quartile") else None)


def _may_be_totalled(parse: Parse, figure: Figure) -> bool:
    """A total of prices is money taken, where a total of scores is nothing."""
    field = parse.dataset.fields.get(figure.of or "")
    return defaults.adds_up(parse.entry, figure.of) or bool(field and field.currency)


def _with_loose_stats(parse: Parse, figures: list[Figure]) -> list[Figure]:
    """Statistics that stand apart from their column ("on average"), or have none ("average order value")."""
    for cue in sorted(parse.cued(*STATS[1:]), key=lambda m: m.has("sum")):
        total = cue.has("sum")
        open_ones = [n for n, f in enumerate(figures) if f.stat is None or (f.stat == "sum" and not total)]
        dates = [m for m in parse.free("column") if parse.is_column(m, "date")]
        if total:
            parse.request.cues.add("sum")
        if open_ones and (not total or cue.word == "sum" or _may_be_totalled(parse, figures[open_ones[0]])):
            figures = [_with_stat(parse, f, cue) if n in open_ones else f for n, f in enumerate(figures)]
        elif cue.has("range") and dates:
            name = parse.pick(dates[0], "date").field
            figures += [Figure(name, "min"), Figure(name, "max")]
        elif total and (figures or parse.request.has("by_count")):
            pass
        elif not figures or parse.before(cue).word in JOINERS:
            figures = [*figures, _with_stat(parse, Figure(), cue)]
        elif any(figure.stat in _COUNTS for figure in figures):
            parse.request.cues.add("mean_of_count")
        else:
            continue
        parse.take(cue)
    return figures


def _implied_figures(parse: Parse) -> list[Figure]:
    """What is measured where the prompt names no figure."""
    if graded := [m for m in parse.cued("more", "less", "gt", "lt") if parse.options(m, "number")]:
        options = parse.options(graded[0], "number")  # who is older
        if len(options) == 1 or options[0].score > options[1].score:
            return [Figure(options[0].field)]
    specific = parse.cued("specific")
    if any(not m.has("high", "low") for m in specific):
        raise Unanswerable(f"{parse.entry.name} has no column that tells which is {specific[0].word}.")
    amount = any(m.word not in ("values", "numbers") for m in parse.cued("amount"))
    return [Figure()] if amount or parse.cued("much") else []


def _over(parse: Parse, figure: Figure, over: Group) -> Figure:
    stat = None if figure.stat in ("sum", *_COUNTS) else figure.stat
    if parse.request.spend("mean_of_count"):
        stat = "mean"
    plural = any(names_rows(m) and m.plural for m in parse.free()) and not parse.cued("amount")
    rows = figure.of is None and (figure.stat in _COUNTS or plural)
    return replace(figure, over=over, stat=stat, label="Count" if rows else figure.label)
