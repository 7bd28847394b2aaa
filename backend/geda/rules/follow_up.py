"""Whether a prompt is a follow-up."""

from geda.rules import analysis_follow_up
from geda.rules.language.mentions import Mention, Reading
from geda.rules.request import Request

_OPENERS = ("and", "but", "or", "no", "also", "plus", "ok", "okay", "so")
_PRONOUNS = ("that", "there", "their", "its", "this", "they", "it")


def continues(reading: Reading, new: Request, last: Request, asked_back: bool) -> bool:
    """Whether a prompt leans on the one before, by its words or by being too little to stand alone."""
    if (decided := analysis_follow_up.continues(reading, new, last, asked_back)) is not None:
        return decided
    if _refers_back(reading, new):
        return True
    first, whole = reading.mentions[0], _is_whole(new)
    if first.word in _OPENERS or first.has("again", "only", "also") or (new.has("only") and not whole):
        detailed = whole and new.filters and (new.groups or new.subjects)
        return not (detailed and first.word in ("now", "ok", "okay", "so"))
    if asked_back:
        return not ((whole and new.has("which", "who", "much", "yes_no")) or len(reading.mentions) > 8)
    if not new.chart and (_adds_an_axis(reading, new, last) or _splits_the_last(first, new, last)):
        return True
    if _only_ranks(new, last):
        return bool(last.groups or last.subjects)
    if asks_about_the_last_row(new, last):
        return True
    if not last.figures and not last.subjects and not last.rows and last.groups:
        return True  # "Group by origin", then what to draw
    return not (_names_a_figure(new) or new.subjects or new.rows or new.amount)


def _names_a_figure(new: Request) -> bool:
    return any(f.of or f.stat == "count" for f in new.figures)


def _is_whole(new: Request) -> bool:
    """Whether a prompt says both what it is about and what it wants to know."""
    figure = _names_a_figure(new)
    asking = new.has("which", "who", "list", "much", "yes_no") or any(f.stat for f in new.figures)
    return bool((figure or new.subjects or new.rows) and (asking or (new.groups and figure)))


def _refers_back(reading: Reading, new: Request) -> bool:
    """ "Of those", "no, I meant", "instead", or a pronoun."""
    pointing = any(
        _points_back(reading, m, new) if m.word in _PRONOUNS else m.has("that") for m in reading.mentions
    )
    return pointing or new.has("correct") or "instead" in reading.prompt.casefold()


def _adds_an_axis(reading: Reading, new: Request, last: Request) -> bool:
    """ "Put the year on the x axis", after a chart or a table."""
    has_axes = last.has("chart", "correlation", "relation", "versus", "compare") or bool(last.groups)
    return has_axes and (new.has("added_group") or any(m.word in ("axis", "axes") for m in reading.mentions))


def _splits_the_last(first: Mention, new: Request, last: Request) -> bool:
    """ "Split by region"; or "add the region", where that can only be to a chart."""
    to_a_chart = last.has("chart") and not new.has("column", "sheet")
    return (
        new.has("splitting") and not any(f.stat for f in new.figures) and (to_a_chart or not first.has("add"))
    )


def _only_ranks(new: Request, last: Request) -> bool:
    """ "Which is the highest?" names nothing that the last answer did not."""
    if not new.has("superlative") or _names_a_figure(new) or new.filters or new.rows:
        return False
    grouped = {group.column for group in last.groups}
    return new.has("guessed_subject") or all(s in last.subjects or s.column in grouped for s in new.subjects)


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
    if word == "they" and previous in ("did", "do", "have") and earlier[0].has("count", "much"):
        return not any(m.kind == "value" for m in earlier) and len(earlier) < 5
    named = any(m.kind in ("column", "table", "value") or m.has("people", "rows") for m in earlier)
    impersonal = word == "it" and previous in ("is", "does", "did") and not new.has("chart")
    return new.has("anaphor") or not (named or impersonal)
