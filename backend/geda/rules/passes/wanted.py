"""Whether a noun that is left over is asked for, or only makes the sentence."""

from geda.rules.language.mentions import Mention
from geda.rules.passes.groups import step_of
from geda.rules.passes.parse import EDGE, Parse
from geda_functions.dataset import Field


def is_asked(parse: Parse, mention: Mention) -> bool:
    previous = parse.before(
        mention, "is", "was", "are", "were", also=lambda m: m.kind in ("number", "period", "value")
    )
    if (
        step_of(mention)
        and previous.kind in ("column", "table")
        and parse.before(previous).has("high", "low")
    ):
        return True  # "the best sales month"
    if previous.word == "of" and parse.before(previous).word in ("name", "names"):
        return True
    return (
        previous.has("which", "high", "low", "common", "rare", "distinct")
        or parse.after(mention).has("pivot")
        or (bool(step_of(mention)) and bool(parse.request.chart or parse.cued("chart", "pivot")))
    )


def is_wanted(parse: Parse, mention: Mention, named: list[Mention]) -> bool:
    """False for the noun in "how long do patients wait" or "from Enterprise accounts"."""
    request, asked = parse.request, is_asked(parse, mention)
    if mention.loose and mention.word.endswith("ed") and not asked:
        return False
    if parse.before(mention).word == "all" and parse.before(parse.before(mention)).has("sum"):
        return False
    previous = parse.before(mention, "of", "me", "each", also=_is_quantifier)
    leading = parse.before(mention, "all", "me", "of", also=lambda m: m.kind in ("value", "period", "number"))
    if leading is EDGE:
        return previous.kind != "value" or request.has("superlative") or bool(request.thresholds)
    if asked or leading.has("list", "sort", "compare", "chart", "sheet", "pivot"):
        return True
    if previous.word == "any":
        request.cues |= {"of_any"} if any(figure.over for figure in request.figures) else set()
        return False
    if previous.word == "all" or (previous.kind == "value" and previous.end == mention.start):
        return request.has("superlative") and mention is named[0]
    paired = previous.word in ("and", ",", "with") or parse.after(mention).word in ("and", ",")
    if paired or (mention is named[0] and _lacks_something_to_rank(parse, named)):
        return True
    if _is_party(parse, mention, previous) or _is_everyday_word(parse, mention, previous):
        return False
    return not _asks_for_one_figure(parse)


def _is_quantifier(mention: Mention) -> bool:
    return mention.kind in ("number", "period") or (mention.has("all", "distinct") and mention.word != "all")


def _lacks_something_to_rank(parse: Parse, named: list[Mention]) -> bool:
    """The prompt ranks or sifts, and no "which" says what."""
    request = parse.request
    ranked = (
        (request.has("superlative", "share") and not request.part) or request.thresholds or request.absent
    )
    counts_rows = not request.has("superlative") and any(f.stat == "count" for f in request.figures)
    return bool(ranked) and not counts_rows and not any(is_asked(parse, m) for m in named)


def _field(parse: Parse, mention: Mention) -> Field | None:
    return parse.dataset.fields.get(mention.options[0].field) if mention.options else None


def _is_party(parse: Parse, mention: Mention, previous: Mention) -> bool:
    """It names what the rows are about, as in "sales to customers"."""
    field = _field(parse, mention)
    if field is None:
        return False
    related = [join.names.get(join.other.stack.dataset.label or "") for join in parse.entry.joins]
    if field.identifier or field.name in (parse.dataset.label, *related):
        return True
    plural = mention.plural and mention.kind == "column" and not parse.request.has("superlative")
    return plural and previous.word in ("to", "from", "at", "do", "did", "with", "on")


def _is_everyday_word(parse: Parse, mention: Mention, previous: Mention) -> bool:
    """It only happens to match a column: "we ship", "delivered", "its staff"."""
    field = _field(parse, mention)
    kind = field.kind if field else None
    return (
        mention.optional
        or (mention.loose and kind == "text" and previous.kind in ("value", "column"))
        or (kind == "date" and mention.word.split()[0].endswith("ed"))
        or (mention.loose and parse.before(mention).word in ("we", "they", "i"))
        or parse.before(mention, "by").word in ("its", "their")
    )


def _asks_for_one_figure(parse: Parse) -> bool:
    """A table or a chart has room for one more column, where a single figure has none."""
    request = parse.request
    tabular = parse.cued("chart", "pivot", "sheet", "column") or request.has("chart", "column", "share")
    if tabular or request.chart:
        return False
    return bool(
        request.has("superlative") or (request.figures and request.figures[0].stat) or parse.cued("much")
    )
