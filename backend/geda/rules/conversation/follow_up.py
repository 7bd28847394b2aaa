"""A prompt inherits only where it is a fragment or points back."""

from typing import Literal

from geda.rules.conversation import analysis_follow_up
from geda.rules.language.mentions import Mention, Reading
from geda.rules.request import Request

Relation = Literal["new", "follows", "either"]
_OPENERS = ("and", "but", "or", "no", "also", "plus", "ok", "okay", "so", "now", "then", ",")
_PREPOSITIONS = (
    "on",
    "in",
    "for",
    "at",
    "from",
    "with",
    "by",
    "per",
    "during",
    "since",
    "excluding",
    "without",
)
_PRONOUNS = ("that", "there", "their", "its", "this", "they", "it")
_ASKING = ("which", "who", "when", "where", "much", "count", "yes_no")


def relation(reading: Reading, new: Request | None, last: Request) -> Relation:
    """`new` is the prompt as it reads alone, if it does."""
    opened, sentence = _is_opened(reading), _is_a_sentence(reading)
    if new is None:
        pointing = any(m.has("that", "again", "only") for m in reading.mentions)
        return "either" if opened or pointing or not sentence else "new"
    if (decided := analysis_follow_up.continues(reading, new, last)) is not None:
        return "follows" if decided else "new"
    if _refers_back(reading, new) or _only_ranks(new, last) or asks_about_the_last_row(new, last):
        return "follows"
    named = _names_a_figure(new) or new.subjects or new.rows or new.amount
    if sentence:
        own = new.subjects or new.rows or any(f.of for f in new.figures) or _has_noun(reading)
        if opened:
            return "either" if own and (new.groups or new.subjects) else "follows"
        counted_again = [f.stat for f in (*new.figures, *last.figures)] == ["count", "count"]
        return "new" if own else "follows" if counted_again else "either"  # "how many were settled?"
    if new.has("column") and any(m.kind == "column" for m in reading.mentions):
        # An earlier question's conditions would leave most of a new column empty.
        return "either" if opened and "=" not in reading.prompt else "new"
    stated = new.subjects or any(f.stat for f in new.figures) or (named and new.has("sheet", "chart"))
    if reading.mentions[0].word in _PREPOSITIONS and not stated:
        return "follows"  # "on tickets opened in May"
    if (
        new.rows
        and (new.filters or new.thresholds)
        and not (new.figures or new.has("list", "superlative", "column"))
    ):
        return "either" if not (opened or new.has("only")) else "follows"
    if opened or new.has("only") or (not new.chart and _extends(reading, new, last)):
        return (
            "either"
            if reading.mentions[0].word in ("now", "ok", "okay", "so") and named and new.groups
            else "follows"
        )
    return (
        "follows"
        if not named
        else "either"
        if new.has("splitting") and not new.has("column", "sheet")
        else "new"
    )


def is_whole(reading: Reading) -> bool:
    """Whether it says both what it is about and what it wants to know."""
    stated = any(
        m.has("sum", "mean", "median", "count", "high", "low") or (m.has("by") and m.start)
        for m in reading.mentions
    )
    return _is_a_sentence(reading) or (
        stated and any(m.kind in ("column", "table") for m in reading.mentions)
    )


def is_a_fragment(reading: Reading, new: Request | None) -> bool:
    """It cannot stand as a first question."""
    if new is None:
        return not is_whole(reading)
    named = _names_a_figure(new) or new.subjects or new.rows or new.amount or new.function
    return (
        _refers_back(reading, new)
        or _is_opened(reading)
        or new.has("only")
        or not (named or is_whole(reading))
    )


def lacks_its_subject(reading: Reading, new: Request) -> bool:
    """ "How many of them", "what about her", with nothing before it."""
    at = next(
        (n for n, m in enumerate(reading.mentions) if m.word in ("of them", "of those", "of these")), None
    )
    named = any(m.kind in ("column", "table", "value") or m.has("people") for m in reading.mentions[:at])
    return (
        new.has("anaphor")
        or (at is not None and not named)
        or reading.mentions[0].word in ("what about", "how about")
    )


def names_only_columns(reading: Reading, new: Request) -> bool:
    """It has no condition, breakdown, ranking or statistic of its own."""
    own = new.filters or new.thresholds or new.groups or new.function or new.rows
    stated = any(m.has("sum", "mean", "median", "count", "list") for m in reading.mentions)
    return bool(new.figures or new.subjects) and not (
        own or stated or new.has("superlative", "chart", "column", "sheet")
    )


def has_a_loose_pronoun(reading: Reading) -> bool:
    """It says "it" or "they", and names nothing that they could be."""
    named = any(m.kind in ("value", "table", "number") or m.has("people", "by") for m in reading.mentions)
    return not named and any(m.word in ("it", "its", "they", "their", "he", "she") for m in reading.mentions)


def _is_opened(reading: Reading) -> bool:
    first = reading.mentions[0]
    return first.word in _OPENERS or (first.kind == "cue" and first.has("again", "only", "also"))


def _is_a_sentence(reading: Reading) -> bool:
    first = next((m for m in reading.mentions if m.word not in _OPENERS and not m.has("background")), None)
    return first is not None and first.has(*_ASKING) and first.word not in ("count", "number of")


def _has_noun(reading: Reading) -> bool:
    return any(m.kind == "table" and not m.optional for m in reading.mentions)


def _names_a_figure(new: Request) -> bool:
    return any(f.of or f.stat == "count" for f in new.figures)


def _refers_back(reading: Reading, new: Request) -> bool:
    """ "Of those", "no, I meant", "instead", or a pronoun."""
    pointing = any(
        _points_back(reading, m, new) if m.word in _PRONOUNS else m.has("that") for m in reading.mentions
    )
    return pointing or new.has("correct") or "instead" in reading.prompt.casefold()


def _extends(reading: Reading, new: Request, last: Request) -> bool:
    """ "Put the year on the x axis" or "split by region", after a chart or a table."""
    has_axes = last.has("chart", "correlation", "relation", "versus", "compare") or bool(last.groups)
    if has_axes and (new.has("added_group") or any(m.word in ("axis", "axes") for m in reading.mentions)):
        return True
    grouped = {group.column for group in last.groups}
    if not (last.figures or last.subjects or last.rows) and grouped:
        return True  # "group by origin", then what to draw
    return (
        new.has("splitting")
        and all(f.of in grouped and not f.stat for f in new.figures)
        and not new.has("column", "sheet")
    )


def _only_ranks(new: Request, last: Request) -> bool:
    """ "Which is the highest?" names nothing that the last answer did not."""
    if not new.has("superlative") or _names_a_figure(new) or new.filters or new.rows:
        return False
    shown = {group.column for group in [*last.groups, *last.subjects]}
    return bool(shown) and (new.has("guessed_subject") or all(s.column in shown for s in new.subjects))


def asks_about_the_last_row(new: Request, last: Request) -> bool:
    """ "Who was the customer?", after an answer that named one job."""
    one = last.found is not None and len(last.found.values) == 1
    bare = not (new.filters or new.thresholds or new.figures or new.groups or new.rows)
    return (
        one and bare and len(new.subjects) == 1 and not new.has("plural", "superlative", "list", "distinct")
    )


def _points_back(reading: Reading, pronoun: Mention, new: Request) -> bool:
    """Whether a pronoun has nothing in its own prompt to stand for."""
    earlier = [m for m in reading.mentions if m.start < pronoun.start]
    word, previous = pronoun.word, earlier[-1].word if earlier else ""
    if word == "there":
        existing = previous in ("is", "are", "was", "were")
        return not existing and any(m.kind == "column" or m.has("count") for m in earlier)
    last_word = all(not m.word.isalnum() for m in reading.mentions if m.start > pronoun.start)
    if last_word and word in ("that", "it", "this") and not new.filters:
        return True  # "how many orders was that", "who is the manager on it"
    named = any(m.kind in ("column", "table", "value") or m.has("people", "rows") for m in earlier)
    impersonal = word == "it" and previous in ("is", "does", "did") and not new.has("chart")
    return new.has("anaphor") or not (named or impersonal)
