"""What a word means given the words beside it."""

from collections import defaultdict
from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import phrase, stem
from geda.language import vocabulary
from geda.language.candidates import STAT_CUES
from geda.language.columns import Match, named_fields
from geda.language.mentions import Mention, Option
from geda.language.prompt import Prompt

_CHANGES = ("change", "rise", "fall", "growth", "difference")
_SUBJECTS = ("we", "they", "i", "he", "she")


def by_neighbours(chosen: list[Mention], entry: Entry) -> list[Mention]:
    return [_in_place(mention, chosen[:n], chosen[n + 1 :], entry) for n, mention in enumerate(chosen)]


def _in_place(mention: Mention, earlier: list[Mention], later: list[Mention], entry: Entry) -> Mention:
    previous = earlier[-1] if earlier else None
    if (
        mention.kind == "column"
        and not (previous and previous.has("which", "list"))
        and _is_an_owner(mention, later, entry)
    ):
        return replace(mention, kind="word", options=(), cues=frozenset({"absorbed"}))
    following = next((m for m in later[:3] if m.kind != "word" or m.word not in ("of", "the", "(")), None)
    ranked = any(
        m.has("high", "low", "most", "least", "not", "none", "any", "gt", "ge") for m in (*earlier, *later)
    )
    if mention.kind == "cue" and mention.word == "single" and not ranked:
        return replace(mention, kind="unknown", cues=frozenset())  # as against married, or double
    part = mention.word == "share" and bool(later) and later[0].word == "of"
    if mention.kind == "column" and (part or _is_a_cue(mention, previous, following)):
        return replace(mention, kind="cue", options=())
    if (
        mention.word == "no"
        and not earlier
        and following
        and (following.word == "," or following.has("correct"))
    ):
        return replace(mention, kind="cue", cues=frozenset({"correct"}))
    if mention.word == "grow" and previous and previous.word in ("we", "they"):
        measured = any(m.kind == "period" or m.has("much", "percent") for m in (*earlier, *later))
        return mention if measured else replace(mention, kind="word", cues=frozenset())
    if _has_a_subject(earlier) and (verb := _as_verb(mention, entry)):
        return verb
    if mention.kind == "unknown" and previous and previous.word == "we" and _is_daily_work(mention, earlier):
        return replace(mention, kind="word")
    if mention.kind == "cue" and mention.plural and (noun := _as_verb(mention, entry)):
        return noun  # exports
    if mention.kind == "unknown" and previous and _describes_the_figure(mention, previous, entry):
        return replace(mention, kind="word", rank=1)
    if mention.kind == "unknown" and previous and _is_the_setting(mention, earlier):
        return replace(mention, kind="word")
    if mention.kind == "column" and mention.loose and following and following.word == "us":
        return replace(mention, optional=True)  # "cost us" is a verb
    if (
        mention.word == "cost"
        and following
        and following.word == "us"
        and len(later) > 2
        and later[1].word == "in"
    ):
        return replace(mention, kind="word")
    if mention.kind == "cue" and _counts_time(mention, [*earlier, *later], entry):
        return replace(mention, kind="column", loose=True, cues=frozenset())
    trailing = previous is not None and _adds_nothing(mention, previous, entry)
    if not trailing and mention.kind == "word" and _stands_for_a_thing(mention, earlier, later):
        return replace(mention, kind="unknown")
    if trailing or (
        mention.kind == "column" and following and _qualifies(mention, following, previous, entry)
    ):
        return replace(mention, kind="word", options=(), cues=frozenset({"absorbed"}))
    return mention


def _has_a_subject(earlier: list[Mention]) -> bool:
    """ "We", or a name after "did"."""
    named = any(m.word in ("did", "does", "do") for m in earlier[-4:-1]) and earlier[-1].kind != "cue"
    return named or (bool(earlier) and earlier[-1].word in _SUBJECTS)


def _is_daily_work(verb: Mention, earlier: list[Mention]) -> bool:
    """The verb of "how many weddings did we cater" says no more than that there are rows."""
    helped = len(earlier) > 1 and earlier[-2].word in ("did", "do", "have")
    return (
        helped
        and verb.word not in vocabulary.MARKING
        and not verb.word.startswith(("re", "un", "mis", "over"))
    )


def _as_verb(mention: Mention, entry: Entry) -> Mention | None:
    """After "we", raise is no increase, make no manufacturer and export no order to save something."""
    if mention.word == "raise":
        return replace(mention, kind="word", cues=frozenset())
    fields = entry.dataset.fields
    figures = tuple(o for o in mention.options if o.field in fields and fields[o.field].kind == "number")
    if mention.kind == "cue" and mention.has("add") and figures:
        weak = figures[0].score <= 0.5
        return replace(mention, kind="column", options=figures, cues=frozenset(), loose=True, optional=weak)
    if mention.kind == "column" and phrase(mention.text) in vocabulary.HARMLESS and not mention.loose:
        if figures[:1] == mention.options[:1] or fields[mention.options[0].field].kind != "text":
            return None
        return replace(mention, kind="column" if figures else "word", options=figures, optional=True)
    return None


def _describes_the_figure(verb: Mention, previous: Mention, entry: Entry) -> bool:
    """The "washed" of "weight washed", but not the "refunded" of "amount refunded"."""
    field = entry.dataset.fields.get(previous.options[0].field) if previous.kind == "column" else None
    measured = field is not None and field.kind == "number" and not field.currency
    return (
        measured
        and verb.word.endswith("ed")
        and verb.word not in vocabulary.MARKING
        and verb.word[:2] not in ("re", "un")
    )


def _is_the_setting(mention: Mention, earlier: list[Mention]) -> bool:
    """The farm in "the whole farm", or the desk in "the airport desk"."""
    word, previous = stem(mention.word), earlier[-1]
    if previous.kind == "value":
        return word in vocabulary.SORTS
    whole = previous.word in ("the", "our", "my", "whole", "entire")
    asked = any(m.has("which") or (m.has("by") and m.word != "across") for m in earlier[-2:])
    return word in vocabulary.UNDERTAKINGS and word == mention.word and whole and not asked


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
    if mention.has("percent") and following.kind == "table" and not mention.loose:
        return False
    return following.kind in ("column", "table") or following.has("count", "rows", "people")


def _is_an_owner(mention: Mention, later: list[Mention], entry: Entry) -> bool:
    """The vendor in "vendor's state" or "vendor state", where State comes from the list of vendors."""
    following = next((m for m in later[:2] if m.word != "s"), None)
    if following is None or following.kind != "column" or mention.plural:
        return False
    owned = entry.dataset.fields.get(following.options[0].field)
    return bool(owned and owned.link and owned.kind == "text" and owned.link.key == mention.options[0].field)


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
    field = (
        entry.dataset.fields.get(previous.options[0].field)
        if previous.kind == "column" and previous.end == mention.start
        else None
    )
    if field and field.kind == "date" and mention.word in ("date", "dates"):
        return True
    if (
        field
        and field.kind == "text"
        and mention.kind == "unknown"
        and mention.word.removesuffix("s")
        in ("method", "type", "name", "category", "group", "code", "class", "band")
    ):
        return True
    if (
        field
        and field.kind == "number"
        and previous.options[0].score > 0.55
        and not (previous.loose and field.additive and mention.word.startswith(("rating", "score")))
        and mention.kind == "unknown"
        and mention.word.removesuffix("s")
        in ("reading", "score", "rating", "measurement", "mark", "result", "usage")
    ):
        return True
    meanings = concepts.header_concepts(mention.text) & {"cost", "amount", "sales", "like fee", "price"}
    own = concepts.header_concepts(field.name) & {"cost", "sales", "profit"} if field else frozenset()
    if "price" in meanings and (mention.kind != "unknown" or own):
        return False
    fits = (
        field is not None
        and field.currency is not None
        and previous.options[0].score > 0.55
        and (not own or bool(own & meanings) or "amount" in meanings)
    )
    return bool(meanings) and fits and (mention.kind in ("unknown", "table", "word") or mention.loose)


def _stands_for_a_thing(mention: Mention, earlier: list[Mention], later: list[Mention]) -> bool:
    """An everyday word is not harmless where it is what to count, measure or group by: "average wait"."""
    previous = next((m for m in reversed(earlier) if m.word not in ("the", "our", "of", "my")), None)
    if (
        not mention.rank
        or previous is None
        or previous.kind != "cue"
        or mention.word.endswith(("ed", "ly", "paid", "spent", "sold"))
    ):
        return False
    asked = previous.has("count", "mean", "median", "by") or previous.word in (
        "which",
        "total",
        "sum",
        "highest",
        "lowest",
    )
    described = (
        bool(later)
        and later[0].kind in ("column", "table", "value", "cue", "period")
        and later[0].start == mention.end
        and not later[0].has("by")
    )
    return (
        asked
        and not described
        and previous.word != "on average"
        and phrase(mention.text) not in vocabulary.GENERIC_NOUNS
        and mention.word not in ("whole", "entire", "given", "calendar", "won")
    )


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
        and mention.options[0].score < 0.96
        and singular
        and second.kind == "text"
        and first is not second
    )


def joined_up(prompt: Prompt, entry: Entry, chosen: list[Mention], matches: list[Match]) -> list[Mention]:
    """Parts of one column's name that stand apart: "the silicone price", "price ... for Perth"."""

    def covered(mention: Mention, field: str) -> frozenset[int]:
        return frozenset().union(
            *(
                m.covered
                for m in matches
                if m.option.field == field
                and (m.start, m.end) == (mention.start, mention.end)
                and not m.whole
            )
        )

    def tied(mention: Mention) -> list[Option]:
        return [option for option in mention.options if option.score >= mention.options[0].score - 0.16]

    for mention in [m for m in chosen if m.kind == "column" and len(tied(m)) > 1]:
        if mention not in chosen:
            continue
        gains: dict[str, list[Mention]] = defaultdict(list)
        for option in tied(mention):
            own = covered(mention, option.field)
            words = next((s[0].words for name, s, _ in named_fields(entry) if name == option.field), ())
            for other in chosen:
                if (
                    other is not mention
                    and own
                    and other.kind == "column"
                    and other.loose
                    and covered(other, option.field) - own
                ):
                    gains[option.field].append(other)
                elif other is not mention and own and other.kind != "column" and other.kind != "value":
                    stem = prompt.stems[other.start]
                    if (
                        other.end - other.start == 1
                        and stem in words
                        and (stem not in vocabulary.STOP or other.text.istitle())
                        and words.index(stem) not in own
                    ):
                        gains[option.field].append(other)
        most = max(map(len, gains.values()), default=0)
        best = [option for option in tied(mention) if most and len(gains[option.field]) == most]
        if best and len(best) < len(tied(mention)) + any(m.kind == "column" for m in gains[best[0].field]):
            absorbed = [m for option in best for m in gains[option.field]]
            several = len({id(m) for m in absorbed}) > most  # "the price of A and B" names two columns
            if several:
                kept = {
                    id(m): replace(
                        m, options=tuple(replace(o, score=0.95) for o in best if m in gains[o.field])
                    )
                    for m in absorbed
                    if m.kind == "column"
                }
                if kept:
                    chosen = [
                        replace(m, kind="word", options=()) if m is mention else kept.get(id(m), m)
                        for m in chosen
                    ]
                continue
            narrowed = replace(
                mention,
                options=tuple(replace(o, score=min(o.score + 0.2, 0.95)) for o in best),
                optional=False,
            )
            chosen = [
                narrowed
                if m is mention
                else replace(m, kind="word", options=(), cues=frozenset({"absorbed"}))
                if m in absorbed
                else m
                for m in chosen
            ]
    return chosen
