"""What a plan must do for each of the words that direct it: "average", "not", "new", "each day"."""

from collections.abc import Callable

from geda.catalog.words import name_words, phrase
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.language.names import asks_for_a_column
from geda.rules.proof.claim import Claim

_Role = Callable[[Claim, Mention], object]
_PAUSES = ("", ",", ".", "!", "?", ":", "-")
_LIGHT = ("need", "put", "bring", "make")
_LEADING = ("i", "we", "you", "to", "please", "and", "then", "now", "also", "just", "me", "us")


def cue_has_role(claim: Claim, mention: Mention) -> bool:
    """In any of its senses. One that is not listed is grammar, or is doubted if no form spends it."""
    if claim.team:
        return True
    roles = _ROLES if claim.is_a("aggregate", "look_up", "compare", "plot") else _OF_ANY_PLAN
    senses = mention.cues - {"chosen", "aside", "specific"}
    return not senses or any(cue not in roles or roles[cue](claim, mention) for cue in senses)


def _statistic(*stats: str) -> _Role:
    return lambda claim, _: any(m.stat in stats for m in claim.measures) or _is_in_a_name(claim, _)


def _is_in_a_name(claim: Claim, mention: Mention) -> bool:
    return any(set(phrase(mention.text)) <= set(name_words(name)) for name in claim.columns)


def _averages(claim: Claim, mention: Mention) -> object:
    ratios = any(
        m.per or m.stat in ("mean", "median") or m.show_as == "moving average" for m in claim.measures
    )
    return ratios or claim.formulas or _is_in_a_name(claim, mention) or claim.argument("kind") == "scatter"


def _negates(claim: Claim, _: Mention) -> object:
    tests = (item.negate or item.op in ("blank", "!=") or item.values == [0] for item in claim.filters)
    return any(tests) or claim.is_a("verify") or claim.argument("having") or "NOT(" in "".join(claim.formulas)


def _opens_an_order(claim: Claim, mention: Mention) -> bool:
    """As a verb. Elsewhere "returns", "state" and "own" are content."""
    return claim.before(mention).word in (*_PAUSES, *_LEADING) and not mention.plural


def _lists(claim: Claim, mention: Mention) -> bool:
    noun = mention.plural or claim.before(mention).has("by", "count", "which", "sum", "mean")
    return not noun or mention.word.startswith(("name", "get", "give", "show", "tell"))


def _adds(claim: Claim, mention: Mention) -> object:
    drawn = claim.is_a("plot") and mention.word not in ("new", "extra", "additional", "own")
    return (
        claim.edits
        or drawn
        or (_opens_an_order(claim, mention) and mention.word != "new")
        or mention.word in _LIGHT
    )


def _is_courtesy(claim: Claim, mention: Mention) -> bool:
    return (
        claim.before(mention).word in (*_PAUSES, "you", "please") or claim.after(mention).word in _PAUSES[1:]
    )


def _has_people(claim: Claim, mention: Mention) -> object:
    named = set(phrase(mention.text)) <= claim.entry.index.name_words
    counted = any(measure.stat == "distinct" or measure.of for measure in claim.measures) and claim.says(
        "count"
    )
    grouped = claim.shown or claim.groups
    of_rows = claim.says("count", "share", "percent") and not claim.says("distinct")
    return named or counted or grouped or claim.is_of_people or of_rows


def _goes_by_time(claim: Claim, mention: Mention) -> object:
    timed = any(
        group.step or claim.fields[group.column].kind != "text"
        for group in claim.groups
        if group.column in claim.fields
    )
    own = claim.formulas or _is_in_a_name(claim, mention) or claim.of_one_row
    stated = any(item.op in ("during", "<", ">", "<=", ">=") for item in claim.filters) and not claim.before(
        mention
    ).has("by")
    shown = any(
        claim.fields[name].kind not in ("text", "number") for name in claim.shown if name in claim.fields
    )
    yearly = mention.has("year", "whole_year") and (_is_one_year(claim) or defaults.is_roster(claim.entry))
    return (
        timed
        or own
        or stated
        or shown
        or yearly
        or mention.word in claim.entry.index.title_words | claim.entry.index.name_words
    )


def _is_one_year(claim: Claim) -> bool:
    time = claim.entry.dataset.time
    dates = claim.fields[time].load().dropna() if time else None
    return dates is None or dates.empty or (dates.max() - dates.min()).days < 366


def _compares(claim: Claim, _: Mention) -> object:
    several = claim.groups or len(claim.measures) > 1 or len(claim.shown) > 1 or claim.formulas
    return several or claim.is_a("compare", "plot") or any(len(item.values) > 1 for item in claim.filters)


def _narrows(claim: Claim, mention: Mention) -> object:
    """ "Customers who only bought tea" is more than a filter."""
    verb = claim.after(mention).word.endswith(("ed", "ought", "old")) and claim.after(mention).kind != "value"
    follows = claim.before(mention).kind == "period" or claim.after(mention).word == ","  # "2024 only"
    return (
        claim.earlier
        or mention.word != "only"
        or (follows and claim.filters)
        or not (verb or claim.says("which", "who", "count"))
    )


def _makes_a_column(claim: Claim, mention: Mention) -> object:
    is_new = claim.before(mention).word == "new" or asks_for_a_column(claim.mentions, mention)
    return claim.is_a("add_column", "plot") or not is_new or claim.says("pivot")


def _makes_a_sheet(claim: Claim, mention: Mention) -> bool:
    """A new one, where "the Plans tab" is there already."""
    words = [m.word for m in claim.mentions if mention.start - 4 <= m.start < mention.start]
    article = next((word for word in reversed(words) if word in ("the", "a", "an", "new", "separate")), "")
    return article != "the" if claim.is_a("add_sheet") else claim.edits or article not in ("new", "separate")


_OF_ANY_PLAN: dict[str, _Role] = {
    "column": _makes_a_column,
    "sheet": _makes_a_sheet,
}
_ROLES: dict[str, _Role] = {
    **_OF_ANY_PLAN,
    **{stat: _statistic(stat) for stat in ("median", "std", "percentile")},
    **dict.fromkeys(("not", "none"), _negates),
    **dict.fromkeys(("thanks", "greeting", "help", "goodbye"), _is_courtesy),
    **dict.fromkeys(("day", "year", "whole_year", "fiscal_year"), _goes_by_time),
    **dict.fromkeys(("compare", "versus"), _compares),
    **dict.fromkeys(
        ("chart", "bar", "line", "pie", "horizontal", "bins"), lambda claim, _: claim.is_a("plot")
    ),
    "times": lambda claim, m: (
        m.word != "time" or claim.formulas or any(not claim.fields[name].currency for name in claim.figures)
    ),
    "mean": _averages,
    "list": _lists,
    "add": _adds,
    "people": _has_people,
    "only": _narrows,
    "flag": lambda claim, m: claim.edits or claim.after(m, "as").kind == "value",
    "filled": lambda claim, _: any(item.op == "blank" for item in claim.filters),
    "used_up": lambda claim, m: (
        m.word.startswith("use") or claim.is_a("compare") or claim.after(m).kind == "number"
    ),
    "amount": lambda claim, m: (
        claim.figures or claim.formulas or m.word in ("values", "numbers", "figure", "figures")
    ),
    "running": lambda claim, m: m.word != "running" or not claim.is_a_verb(m),
}
