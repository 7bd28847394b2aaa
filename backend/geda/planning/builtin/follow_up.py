"""Whether a prompt is a follow-up."""

from geda.language.mentions import Reading
from geda.planning.builtin import analysis_follow_up
from geda.planning.builtin.request import Request

_OPENERS = ("and", "but", "or", "no", "also", "plus", "ok", "okay", "so")


def continues(reading: Reading, new: Request, last: Request, asked_back: bool) -> bool:
    """Whether a prompt leans on the one before, by its words or by being too little to stand alone."""
    if (decided := analysis_follow_up.continues(reading, new, last, asked_back)) is not None:
        return decided
    first = reading.mentions[0]
    figure = any(f.of or f.stat == "count" for f in new.figures)
    whole = (figure or new.subjects or new.rows) and (
        new.has("which", "who", "list", "much", "yes_no")
        or any(f.stat for f in new.figures)
        or (new.groups and figure)
    )
    pointing = [
        m
        for m in reading.mentions
        if m.has("that") and m.word not in ("that", "there", "their", "its", "this", "they", "it")
    ]
    pointing += [
        m
        for m in reading.mentions
        if m.word in ("that", "there", "its", "this", "it", "they", "their")
        and _points_back(reading, m.start, new)
    ]
    if pointing or new.has("correct") or "instead" in reading.prompt.casefold():
        return True
    if first.word in _OPENERS or first.has("again", "only", "also") or (new.has("only") and not whole):
        return not (
            whole
            and new.filters
            and (new.groups or new.subjects)
            and first.word in ("now", "ok", "okay", "so")
        )
    if asked_back:
        return not ((whole and new.has("which", "who", "much", "yes_no")) or len(reading.mentions) > 8)
    if (
        (last.has("chart", "correlation", "relation", "versus", "compare") or last.groups)
        and (new.has("added_group") or any(m.word in ("axis", "axes") for m in reading.mentions))
        and not new.chart
    ):
        return True
    if (
        new.has("splitting")
        and not new.chart
        and not any(f.stat for f in new.figures)
        and (not first.has("add") or (last.has("chart") and not new.has("column", "sheet")))
    ):
        return True
    if (
        new.has("superlative")
        and not figure
        and not new.filters
        and not new.rows
        and all(
            s in [*last.groups, *last.subjects]
            or s.column in {g.column for g in last.groups}
            or new.has("guessed_subject")
            for s in new.subjects
        )
    ):
        return bool(last.groups or last.subjects)
    if asks_about_the_last_row(new, last):
        return True
    if not last.figures and not last.subjects and not last.rows and last.groups:
        return True  # "Group by origin", then what to draw
    return not (figure or new.subjects or new.rows or new.amount)


def asks_about_the_last_row(new: Request, last: Request) -> bool:
    """ "Who was the customer?", after an answer that named one job."""
    one = last.found is not None and len(last.found.values) == 1
    bare = not (new.filters or new.thresholds or new.figures or new.groups or new.rows)
    return (
        one and bare and len(new.subjects) == 1 and not new.has("plural", "superlative", "list", "distinct")
    )


def _points_back(reading: Reading, start: int, new: Request) -> bool:
    """Whether a pronoun has nothing in its own prompt to stand for."""
    earlier = [m for m in reading.mentions if m.start < start]
    word = next(m.word for m in reading.mentions if m.start == start)
    if word == "there":
        return (
            bool(earlier)
            and earlier[-1].word not in ("is", "are", "was", "were")
            and any(m.kind == "column" or m.has("count") for m in earlier)
        )
    last_word = all(not m.word.isalnum() for m in reading.mentions if m.start > start)
    if last_word and word in ("that", "it", "this") and not new.filters:
        return True  # "how many orders was that", "who is the manager on it"
    if (
        word == "they"
        and earlier
        and earlier[0].has("count", "much")
        and earlier[-1].word in ("did", "do", "have")
    ):
        return not any(m.kind == "value" for m in earlier) and len(earlier) < 5
    named = any(m.kind in ("column", "table", "value") or m.has("people", "rows") for m in earlier)
    return new.has("anaphor") or (
        not named
        and not (
            word == "it" and earlier and earlier[-1].word in ("is", "does", "did") and not new.has("chart")
        )
    )
