"""What a word means given the words beside it."""

from dataclasses import replace
from itertools import pairwise

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import listed, phrase
from geda.rules.language import vocabulary
from geda.rules.language.candidates import STAT_CUES
from geda.rules.language.mentions import Mention

_CHANGES = ("change", "rise", "fall", "growth", "difference")
_SUBJECTS = ("we", "they", "i", "he", "she")
_RANKING = ("high", "low", "most", "least", "not", "none", "any", "gt", "ge")
_AFTER_TEXT = frozenset(listed("method, type, name, category, group, code, class, band"))
_AFTER_NUMBER = frozenset(listed("reading, score, rating, measurement, mark, result, usage"))
_ASKING = frozenset(listed("which, total, sum, highest, lowest"))


def by_neighbours(chosen: list[Mention], entry: Entry) -> list[Mention]:
    return [_in_place(mention, chosen[:n], chosen[n + 1 :], entry) for n, mention in enumerate(chosen)]


def _in_place(mention: Mention, earlier: list[Mention], later: list[Mention], entry: Entry) -> Mention:
    previous = earlier[-1] if earlier else None
    asked_for = previous is not None and previous.has("which", "list")
    if mention.kind == "column" and not asked_for and _is_an_owner(mention, later, entry):
        return mention.absorbed()
    following = next((m for m in later[:3] if m.kind != "word" or m.word not in ("of", "the", "(")), None)
    if other := (_cue_or_not(mention, earlier, later, following) or _verb_or_not(mention, earlier, entry)):
        return other
    if mention.kind == "column" and mention.optional and _ranks_another(mention, earlier, later, entry):
        return replace(mention, optional=False)
    if mention.kind == "cue" and _counts_time(mention, [*earlier, *later], entry):
        return replace(mention, kind="column", loose=True, cues=frozenset())
    if previous and _adds_nothing(mention, previous, entry):
        return mention.absorbed()
    if mention.kind == "word" and _stands_for_a_thing(mention, earlier, later):
        return replace(mention, kind="unknown")
    if mention.kind == "column" and following and _qualifies(mention, following, previous, entry):
        return mention.absorbed()
    return mention


def _cue_or_not(
    mention: Mention, earlier: list[Mention], later: list[Mention], following: Mention | None
) -> Mention | None:
    """Words such as single, share, no and grow are cues only in some company."""
    word, previous = mention.word, earlier[-1] if earlier else None
    if mention.kind == "cue" and word == "single" and not any(m.has(*_RANKING) for m in (*earlier, *later)):
        return replace(mention, kind="unknown", cues=frozenset())  # as against married, or double
    if word == "min" and previous and previous.kind == "number":
        return mention.absorbed()  # minutes
    part = word == "share" and bool(later) and later[0].word == "of"
    if mention.kind == "column" and (part or _is_a_cue(mention, previous, following)):
        return replace(mention, kind="cue", options=())
    if word == "no" and not earlier and following and (following.word == "," or following.has("correct")):
        return replace(mention, kind="cue", cues=frozenset({"correct"}))
    return None


def _verb_or_not(mention: Mention, earlier: list[Mention], entry: Entry) -> Mention | None:
    """Verbs that look like names, and nouns that look like orders, as exports do."""
    verbal = _has_a_subject(earlier) or (mention.kind == "cue" and mention.plural)
    return _as_verb(mention, entry) if verbal else None


def _ranks_another(mention: Mention, earlier: list[Mention], later: list[Mention], entry: Entry) -> bool:
    """In "the age of the best paid employee", the hint is what ranks."""

    def is_figure(one: Mention) -> bool:
        field = entry.dataset.fields.get(one.options[0].field) if one.kind == "column" else None
        return field is not None and field.kind == "number"

    beside = [*earlier[-1:], *[m for m in later[:2] if m.word != "the"][:1]]
    asked = [m for m, then in pairwise(earlier) if is_figure(m) and not m.optional and then.word == "of"]
    other = bool(asked) and asked[0].options[0].field not in {option.field for option in mention.options}
    return other and is_figure(mention) and any(m.has("high", "low", "most", "least") for m in beside)


def _has_a_subject(earlier: list[Mention]) -> bool:
    """ "We", or a name after "did"."""
    named = any(m.word in ("did", "does", "do") for m in earlier[-4:-1]) and earlier[-1].kind != "cue"
    return named or (bool(earlier) and earlier[-1].word in _SUBJECTS)


def _as_verb(mention: Mention, entry: Entry) -> Mention | None:
    """After "we", raise is no increase, make no manufacturer and export no order to save something."""
    if mention.word == "raise":
        return replace(mention, kind="word", cues=frozenset())
    if mention.kind == "cue" and mention.has("people") and not mention.plural:
        return replace(mention, kind="unknown", cues=frozenset())  # "did we hire"
    fields = entry.dataset.fields
    figures = tuple(o for o in mention.options if o.field in fields and fields[o.field].kind == "number")
    if mention.kind == "cue" and mention.has("add") and figures:
        weak = figures[0].score <= 0.5
        return replace(mention, kind="column", options=figures, cues=frozenset(), loose=True, optional=weak)
    if mention.kind == "column" and phrase(mention.text) in vocabulary.LIGHT and not mention.loose:
        if figures[:1] == mention.options[:1] or fields[mention.options[0].field].kind != "text":
            return None
        return replace(mention, kind="column" if figures else "word", options=figures, optional=True)
    return None


def _is_a_cue(mention: Mention, previous: Mention | None, following: Mention | None) -> bool:
    """A column called Total is a cue where another column follows it, and so is the rate in "pass rate"."""
    if (
        mention.has("rate", "ratio")
        and mention.loose
        and mention.end - mention.start == 1
        and previous
        and previous.kind != "cue"
        and previous.word not in (*vocabulary.STOP, "hourly")
    ):
        return True
    if mention.has("percent") and mention.loose and following and following.has(*_CHANGES):
        return True
    if not mention.has(*STAT_CUES) or following is None or following.optional:
        return False
    return following.kind in ("column", "table") or following.has("count", "rows", "people")


def _is_an_owner(mention: Mention, later: list[Mention], entry: Entry) -> bool:
    """The vendor in "vendor's state" or "vendor state", where State comes from the list of vendors."""
    following = next((m for m in later[:2] if m.word != "s"), None)
    if following is None or following.kind != "column" or mention.plural:
        return False
    owned = entry.dataset.fields.get(following.options[0].field)
    keys = {option.field for option in mention.options}
    return bool(owned and owned.link and owned.kind == "text" and owned.link.key in keys)


def _counts_time(mention: Mention, chosen: list[Mention], entry: Entry) -> bool:
    """Whether "days" means a column such as Working Days, and not the time between two dates."""
    field = entry.dataset.fields.get(mention.options[0].field) if mention.options else None
    spanning = any(
        m.word in ("between", "since", "until", "after", "before")
        or (m.has("which", "by") and m.end == mention.start)
        for m in chosen
    )
    plural = mention.word in ("days", "weeks", "months", "years")
    return (
        plural
        and field is not None
        and field.kind == "number"
        and mention.options[0].score > 0.55
        and not spanning
    )


def _adds_nothing(mention: Mention, previous: Mention, entry: Entry) -> bool:
    """The second word of "labour cost", where the column is just Labour, or of "payment method"."""
    touching = previous.kind == "column" and previous.end == mention.start
    field = entry.dataset.fields.get(previous.options[0].field) if touching else None
    if field is None:
        return False
    unknown = mention.word.removesuffix("s") if mention.kind == "unknown" else None
    if field.kind == "date" and mention.word in ("date", "dates"):
        return True
    if field.kind == "text" and unknown in _AFTER_TEXT:
        return True
    if previous.options[0].score <= 0.55:
        return False
    rated = previous.loose and field.additive and mention.word.startswith(("rating", "score"))
    if field.kind == "number" and unknown in _AFTER_NUMBER and not rated:
        return True
    return field.currency is not None and _is_the_same_money(mention, field.name)


def _is_the_same_money(mention: Mention, column: str) -> bool:
    """Whether a word for money fits the column before it: "labour cost", but not "sales cost"."""
    meanings = concepts.header_concepts(mention.text) & {"cost", "amount", "sales", "like fee", "price"}
    own = concepts.header_concepts(column) & {"cost", "sales", "profit"}
    if "price" in meanings and (mention.kind != "unknown" or own):
        return False
    fits = not own or bool(own & meanings) or "amount" in meanings
    return bool(meanings) and fits and (mention.kind in ("unknown", "table", "word") or mention.loose)


def _stands_for_a_thing(mention: Mention, earlier: list[Mention], later: list[Mention]) -> bool:
    """A light word is content where it is what to count, measure or group by: "average run"."""
    previous = next((m for m in reversed(earlier) if m.word not in ("the", "our", "of", "my")), None)
    if not mention.rank or mention.cues or previous is None or previous.kind != "cue":
        return False
    asked = previous.has("count", "mean", "median", "by") or previous.word in _ASKING
    described = bool(later) and later[0].kind not in ("word", "unknown") and not later[0].has("by")
    light = phrase(mention.text) in vocabulary.GENERIC_NOUNS or mention.word.endswith(("ed", "ly", "en"))
    return asked and not (described or light or previous.word == "on average")


def _qualifies(mention: Mention, following: Mention, previous: Mention | None, entry: Entry) -> bool:
    """Whether a word only says whose the next column is: the product in "product category"."""
    if (
        following.kind != "column"
        or following.start != mention.end
        or following.optional
        or following.word.endswith("ed")
        or mention.word.endswith("ed")
    ):
        return False
    first, second = (entry.dataset.fields.get(m.options[0].field) for m in (mention, following))
    related = (
        first
        and second
        and (
            getattr(first.link, "dataset", None) == getattr(second.link, "dataset", None)
            or (second.link and second.link.key == first.name)
        )
    )
    singular = not mention.plural and not (previous and previous.has("which") and following.plural)
    if second and second.kind == "number":  # "course fee", where Fee belongs to the courses
        asked = previous is not None and previous.has("which", "by", "high", "low", "list")
        return bool(related and second.link and first and first.kind == "text" and singular and not asked)
    return bool(
        related
        and second
        and (mention.loose or getattr(first, "name", None) == getattr(second.link, "key", ""))
        and singular
        and second.kind == "text"
        and first is not second
    )
