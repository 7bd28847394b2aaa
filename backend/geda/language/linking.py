"""A prompt as mentions of one dataset: of all that its words may mean, the longest and surest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import name_words, phrase, root, spans
from geda.language import vocabulary
from geda.language.asides import without_asides
from geda.language.columns import Match, Words, find_columns, is_slip, named_fields
from geda.language.mentions import Mention, MentionKind, Option
from geda.language.numbers import find_numbers, find_quotes
from geda.language.periods import find_periods
from geda.language.tokens import Token, spelled_out, tokenize
from geda.language.values import find_countries, find_loose_values, find_values

_CUE = 7.0
_CODE = re.compile(r"[A-Z]+-?[0-9]")
_AUXILIARIES = {"is", "are", "was", "were", "do", "does", "did", "has", "have", "had", "will"}
# Cues that are also everyday nouns, and give way to a column that has the word in its name.
_NOUNS = {
    "amount",
    "rows",
    "people",
    "rate",
    "share",
    "ratio",
    "headcount",
    "common",
    "column",
    "flag",
    "convert",
    "breakdown",
    "colour",
    "bins",
    "list",
    "percent",
}
_STATS = {
    "sum",
    "mean",
    "median",
    "high",
    "low",
    "count",
    "std",
    "range",
    "difference",
    "change",
    "share",
    "percent",
    "growth",
    "sort",
}


class Prompt:
    """What can be told from the words alone, before any dataset is looked at."""

    def __init__(self, text: str, today: date, fiscal_start: int = 1) -> None:
        self.text = spelled_out(text)
        self.tokens = _mended(tokenize(self.text))
        self.words = Words.of(self.tokens)
        self.countries = list(find_countries(self.words))
        self.stems = [token.stem for token in self.tokens]
        self.cues = {(start, end): cues for start, end, cues in spans(self.stems, vocabulary.CUES)}
        self.literals = [
            *find_periods(self.text, self.tokens, today, fiscal_start),
            *find_numbers(self.text, self.tokens),
            *find_quotes(self.text, self.tokens),
        ]

    def between(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def mention(
        self, kind: MentionKind, start: int, end: int, rank: float, options: Iterable[Option] = ()
    ) -> Mention:
        best: dict[tuple[str, str | None], Option] = {}
        for option in sorted(options, key=lambda option: -option.score):
            best.setdefault((option.field, option.value), option)
        cues = self.cues.get((start, end), frozenset())
        return Mention(kind, start, end, self.between(start, end), tuple(best.values()), cues, rank=rank)

    @property
    def asks_yes_or_no(self) -> bool:
        first = [word for word in self.stems if word.isalnum()][:2]
        choosing = any(
            cues & {"which", "who", "much"} and start < 4 for (start, _), cues in self.cues.items()
        )
        return (
            bool(first)
            and first[0] in _AUXILIARIES
            and first[-1] not in ("you", "the" if first[0] == "do" and "same" in self.stems else "")
            and not choosing
        )


def _mended(tokens: list[Token]) -> list[Token]:
    """Swapped letters in the words of the grammar: mnay, teh, avreage."""

    def mend(token: Token) -> Token:
        word = token.stem
        if (
            word in vocabulary.KNOWN
            or (len(word) < 4 and word not in ("teh", "adn"))
            or not token.text.islower()
        ):
            return token
        swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
        meant = next(
            (
                swap
                for swap in swaps
                if swap in vocabulary.STOP or (len(swap) > 3 and (swap,) in vocabulary.CUES)
            ),
            None,
        )
        return replace(token, stem=meant, word=meant) if meant else token

    return [mend(token) for token in tokens]


def link(prompt: Prompt, entry: Entry, choices: Mapping[str, str]) -> tuple[Mention, ...]:
    columns = list(find_columns(prompt.words, entry))
    candidates = [
        *_literals(prompt, entry),
        *_cues(prompt, entry),
        *_columns(prompt, entry, columns),
        *_written_out(prompt, entry),
        *_values(prompt, entry, columns),
        *_tables(prompt, entry),
        *_opposites(prompt, entry),
        *_plain_dates(prompt, entry),
        *(
            prompt.mention("word", start, end, 1)
            for table in (vocabulary.HARMLESS, concepts.HINTS)
            for start, end, _ in spans(prompt.stems, table)
        ),
    ]
    chosen = _longest_first(candidates)
    chosen = _with_loose_values(prompt, entry, chosen)
    chosen = _with_the_rest(prompt, chosen)
    chosen = _joined_up(prompt, entry, _demoted(chosen, entry), columns)
    chosen = without_asides(chosen)
    return tuple(_chosen(mention, choices) for mention in chosen)


def _literals(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    for mention in prompt.literals:
        year = mention.kind == "period" and mention.text.isdigit()
        before = [cues for (_, end), cues in prompt.cues.items() if end == mention.start]
        compared = any(cues & {"gt", "ge", "lt", "le", "eq", "closest", "times", "plus"} for cues in before)
        dates = [part.metadata for part in entry.stack.parts]
        covered = year and any(
            (one.first_year or 0) <= int(mention.text) <= (one.last_year or 0) for one in dates
        )
        if not (year and compared and not covered):
            yield mention


def _cues(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    for (start, end), cues in prompt.cues.items():
        if (
            cues & {"or_more", "or_less"}
            and end - start > 1
            and any(m.start == end and m.kind == "number" for m in prompt.literals)
        ):
            continue  # "open and over 500"
        about = vocabulary.adjective_concepts(tuple(prompt.stems[start:end]))
        options = [
            Option(name, 0.7 - penalty - 0.03 * about.index(concept))
            for name, spellings, penalty in (named_fields(entry) if about else ())
            for concept in about
            if entry.dataset.fields[name].kind == "number"
            and concept in frozenset().union(*spellings[0].meanings)
        ]
        if (
            not options and concepts.MONEY.intersection(about) and "profit" not in about
        ):  # the dearest, by any amount
            options = [Option(name, 0.55) for name, field in entry.stack.fields.items() if field.currency]
        mention = prompt.mention("cue", start, end, 3.5 if cues <= _NOUNS else _CUE, options)
        specific = bool(about) and tuple(prompt.stems[start:end]) not in vocabulary.PLAIN_DEGREES
        more = (
            {"over_time"}
            if mention.word == "over the years"
            else {"specific"}
            if specific and not options
            else set()
        )
        yield replace(mention, cues=cues | more)


def _by_span(matches: Iterable[Match]) -> dict[tuple[int, int], list[Match]]:
    grouped: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in matches:
        grouped[match.start, match.end].append(match)
    return grouped


def _columns(prompt: Prompt, entry: Entry, matches: list[Match]) -> Iterator[Mention]:
    for (start, end), found in _by_span(matches).items():
        best = max(found, key=lambda match: match.option.score)
        optional = all(match.optional for match in found)
        rank = (
            9
            if best.exact
            else 7.5
            if best.whole and end - start > 1 and prompt.stems[end - 1] == "number"
            else 2
            if best.option.score <= 0.5 and optional
            else 4 + best.option.score
        )
        # A name's first word may be a cue of its own: "total" is one, unless a column is called Total Sales.
        if (
            not best.whole
            and end - start > 1
            and prompt.cues.get((start, start + 1), frozenset()) & (_STATS - {"sum"})
            and best.option.score < 0.6
        ):
            continue
        mention = prompt.mention("column", start, end, rank, (match.option for match in found))
        own = entry.stack.fields.get(best.option.field)
        plural = prompt.tokens[end - 1].word != prompt.stems[end - 1]
        if (
            own
            and (not best.whole or plural)
            and not optional
            and (own.identifier or own.name == entry.dataset.label)
            and best.option.score > 0.7
            and entry.stack.is_unique(own.name)
        ):
            mention = replace(mention, kind="table")  # students, where each row has its own Student Name
        yield replace(mention, optional=optional, loose=not best.exact)


def _written_out(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    """The headers of statistical tables hold years that are no period, as in "CPI (2015=100)"."""
    words = [token.word for token in prompt.tokens]
    for name in entry.stack.columns if entry.stack.dataset.levels is not None else ():
        own = [token.word for token in tokenize(name)]
        for start in range(len(words)) if len(own) > 2 else ():
            if words[start : start + len(own)] == own:
                yield prompt.mention("column", start, start + len(own), 9, [Option(name, 1)])


def _values(prompt: Prompt, entry: Entry, columns: list[Match]) -> Iterator[Mention]:
    for (start, end), found in _by_span(find_values(prompt.words, prompt.countries, entry)).items():
        typed = prompt.between(start, end)
        fields = {match.option.field for match in found}
        beside = any(
            column.option.field in fields
            and not column.optional
            and (0 <= start - column.end <= 1 or column.start == end)
            for column in columns
        )
        grammar = all(stem in vocabulary.STOP for stem in prompt.stems[start:end])
        country = any((start, end) == span[:2] for span in prompt.countries)
        capitals = any(typed == match.option.value and not typed.islower() for match in found) and (
            start > 0 or typed.isupper()
        )
        if len(typed) == 1 and typed.isalpha():
            sure = beside and (capitals or typed not in "aist")
        elif grammar and not country:
            sure = capitals or (beside and typed.casefold() in ("yes", "no", "other"))
        elif (start, end) in prompt.cues and (
            not prompt.cues[start, end] <= _NOUNS or prompt.cues[start, end] & {"people"}
        ):
            sure = capitals or beside or prompt.stems[start - 1 : start] in (["in"], ["for"])
        else:
            sure = (
                beside
                or not typed.replace(".", "").isdigit()
                or typed[0] == "0"
                or entry.dataset.time is None
            )
        if sure:
            # 0012, 012 and 12 are three parts, and Part-time is not Part Time if the sheet has both.
            literal = [match for match in found if match.option.value == typed]
            mention = prompt.mention(
                "value", start, end, 9.5 if beside else 8, (m.option for m in literal or found)
            )
            yield replace(mention, cues=frozenset(), loose=not any(match.exact for match in found))


def _plain_dates(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    """The word date names the column that dates the rows, whatever its header."""
    for at, word in enumerate(prompt.stems):
        if word == "date" and entry.dataset.time:
            yield replace(
                prompt.mention("column", at, at + 1, 4.1, [Option(entry.dataset.time, 0.55)]), loose=True
            )


def _opposites(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    """Unpaid, where the data says Paid; late, where it has a column On Time."""
    for at, word in enumerate(prompt.stems):
        bare = [
            word[len(prefix) :]
            for prefix in ("un", "in", "non")
            if word.startswith(prefix) and len(word) > len(prefix) + 3
        ]
        for words in map(phrase, [*bare, *vocabulary.OPPOSITES.get(word, ())]):
            columns = [
                Option(name, 0.85 - penalty)
                for name, spellings, penalty in named_fields(entry)
                if spellings[0].words == words
            ]
            values = [Option(name, 0.85, value) for name, value in entry.index.values.get(words, ())]
            if columns or values:
                yield replace(
                    prompt.mention(
                        "value" if values else "column",
                        at,
                        at + 1,
                        7.6 if (word,) in vocabulary.CUES else 4.85,
                        values or columns,
                    ),
                    cues=frozenset({"opposite"}),
                )


def _tables(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    """Words of the dataset's name stand for its rows; those of a related table's name, for what that lists."""
    own = set(name_words(entry.name))
    others = {word for name in entry.siblings for word in name_words(name)}
    measured = any(field.additive for field in entry.stack.fields.values())
    meanings = frozenset().union(*concepts.concepts_of(sorted(own)))
    for at, stem in enumerate(prompt.stems):
        if stem in vocabulary.STOP or not stem.isalpha():
            continue
        if (
            stem in own
            or any(is_slip(stem, word) for word in own)
            or (prompt.words.meanings[at] & meanings) - concepts.MONEY
        ):
            yield replace(prompt.mention("table", at, at + 1, 4.97), optional=False)
        elif (
            stem in entry.index.name_words
            and prompt.tokens[at].word != stem
            and not prompt.words.meanings[at] & concepts.MONEY
            and stem not in others
        ):
            yield prompt.mention(
                "table", at, at + 1, 4.72
            )  # the plural in the file's name is what its rows are
        elif (
            stem in others
            and prompt.tokens[at].word != stem
            and not prompt.words.meanings[at] & concepts.MONEY
        ):
            pass  # the rows of another table
        elif stem in entry.index.name_words or root(stem) in map(root, own):
            yield replace(prompt.mention("table", at, at + 1, 3.2), optional=True)
        elif stem in entry.index.title_words or (
            measured and (prompt.words.meanings[at] | {stem}) & {entry.stack.kind}
        ):
            yield replace(prompt.mention("table", at, at + 1, 1.5), optional=True)
        for join in entry.joins:
            label = join.names.get(join.other.stack.dataset.label or "")
            if label and name_words(join.other.name) == (stem,):
                yield prompt.mention("column", at, at + 1, 4.96, [Option(label, 0.9)])


def _longest_first(candidates: list[Mention]) -> list[Mention]:
    taken: set[int] = set()
    chosen = []
    # A run of everyday words never outweighs a name.
    for mention in sorted(
        candidates,
        key=lambda m: (m.kind == "word" and m.end - m.start < 3, m.start - m.end, -m.rank, m.start),
    ):
        span = range(mention.start, mention.end)
        if taken.isdisjoint(span):
            taken.update(span)
            twins = [
                m
                for m in candidates
                if (m.start, m.end) == (mention.start, mention.end) and m.kind == "column"
            ]
            if (
                mention.kind in ("table", "column", "cue")
                and twins
                and not (mention.kind == "cue" and mention.options)
            ):
                options = {o.field: o for m in [mention, *twins][::-1] for o in m.options}
                mention = replace(mention, options=tuple(sorted(options.values(), key=lambda o: -o.score)))
            chosen.append(mention)
    return sorted(chosen, key=lambda mention: mention.start)


def _with_loose_values(prompt: Prompt, entry: Entry, chosen: list[Mention]) -> list[Mention]:
    """Around each word that is still unexplained, the longest stretch that fits some value."""
    grammar = [  # in SO-1042 and A17, the letters are none
        token.stem in vocabulary.STOP and not _CODE.match(prompt.text, token.start) for token in prompt.tokens
    ]
    for at, stem in enumerate(prompt.stems):
        holder = next((m for m in chosen if m.start <= at < m.end), None)
        proper = at > 0 and prompt.tokens[at].text.istitle() and holder is not None and holder.rank < 3
        if (holder and not proper) or grammar[at] or not stem.isalnum():
            continue
        stretches = [
            (a, b)
            for a in range(max(at - 3, 0), at + 1)
            for b in range(at + 1, min(at + 5, len(prompt.stems) + 1))
        ]
        for start, end in sorted(stretches, key=lambda s: s[0] - s[1]):
            cuts = any(m.start < start < m.end or m.start < end < m.end for m in chosen if m.kind != "word")
            if (
                not cuts
                and not (grammar[start] or grammar[end - 1])
                and (options := find_loose_values(prompt.text, prompt.words, start, end, entry))
            ):
                mention = replace(
                    prompt.mention("value", start, end, 3, options), loose=True, cues=frozenset()
                )
                chosen = [m for m in chosen if m.end <= start or m.start >= end] + [mention]
                break
    return chosen


def _with_the_rest(prompt: Prompt, chosen: list[Mention]) -> list[Mention]:
    taken = {at for mention in chosen for at in range(mention.start, mention.end)}
    for at, stem in enumerate(prompt.stems):
        if at in taken:
            continue
        country = next(
            (
                end
                for start, end, _ in prompt.countries
                if start == at and taken.isdisjoint(range(start, end))
            ),
            None,
        )
        if not country and (stem in vocabulary.STOP or not stem.isalnum()):
            chosen.append(prompt.mention("word", at, at + 1, 0))
            continue
        slips = [
            cues
            for words, cues in vocabulary.CUES.items()
            if len(words) == 1 and len(stem) > 5 and is_slip(stem, words[0])
        ]
        mention = prompt.mention("cue" if slips else "unknown", at, country or at + 1, 0)
        taken.update(range(at, mention.end))
        chosen.append(replace(mention, cues=slips[0] if slips else frozenset({"country"} if country else ())))
    return sorted(chosen, key=lambda mention: mention.start)


def _demoted(chosen: list[Mention], entry: Entry) -> list[Mention]:
    """A column called Total or Count is a cue after all where another column follows it."""
    result = []
    for n, mention in enumerate(chosen):
        later = [m for m in chosen[n + 1 : n + 4] if m.kind != "word" or m.word not in ("of", "the", "(")]
        names_next = (
            bool(later)
            and (later[0].kind in ("column", "table") or later[0].has("count", "rows", "people"))
            and not later[0].optional
        )
        if (
            mention.kind == "column"
            and mention.has(*_STATS)
            and names_next
            and not (mention.has("percent") and later[0].kind == "table" and not mention.loose)
        ):
            mention = replace(mention, kind="cue", options=())
        elif (
            mention.kind == "column"
            and mention.has("rate", "ratio")
            and mention.loose
            and n
            and chosen[n - 1].kind != "cue"
            and chosen[n - 1].word not in vocabulary.STOP
            and mention.end - mention.start == 1
        ):
            mention = replace(mention, kind="cue", options=())  # "pass rate"
        elif mention.word == "no" and n == 0 and len(chosen) > 1 and chosen[1].word == ",":
            mention = replace(mention, kind="cue", cues=frozenset({"correct"}))
        elif (
            mention.word == "grow"
            and n
            and chosen[n - 1].word in ("we", "they")
            and not any(m.kind == "period" or m.has("much", "percent") for m in chosen)
        ):
            mention = replace(mention, kind="word", cues=frozenset())
        elif (
            mention.kind == "column" and mention.loose and later and later[0].word == "us"
        ):  # "cost us" is a verb
            mention = replace(mention, optional=True)
        elif n and _adds_nothing(mention, chosen[n - 1], entry):
            mention = replace(mention, kind="word", options=(), cues=frozenset({"absorbed"}))
        elif mention.kind == "word" and _stands_for_a_thing(mention, chosen[:n], chosen[n + 1 :]):
            mention = replace(mention, kind="unknown")
        elif (
            mention.word in ("date", "dates")
            and n
            and chosen[n - 1].kind == "column"
            and chosen[n - 1].end == mention.start
            and any(
                getattr(entry.dataset.fields.get(o.field), "kind", "") == "date"
                for o in chosen[n - 1].options[:1]
            )
        ):
            mention = replace(mention, kind="word", options=(), cues=frozenset({"absorbed"}))
        elif (
            mention.kind == "column"
            and later
            and _qualifies(mention, later[0], chosen[n - 1] if n else None, entry)
        ):
            mention = replace(mention, kind="word", options=(), cues=frozenset({"absorbed"}))
        result.append(mention)
    return result


def _adds_nothing(mention: Mention, previous: Mention, entry: Entry) -> bool:
    """The second word of "labour cost", where the column is just Labour, or of "payment method"."""
    field = (
        entry.dataset.fields.get(previous.options[0].field)
        if previous.kind == "column" and previous.end == mention.start
        else None
    )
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
        and mention.kind == "unknown"
        and mention.word.removesuffix("s") in ("reading", "score", "rating", "measurement", "mark", "result")
    ):
        return True
    meanings = concepts.header_concepts(mention.text) & {"cost", "amount", "sales", "like fee"}
    own = concepts.header_concepts(field.name) & {"cost", "sales", "profit"} if field else frozenset()
    fits = (
        field is not None
        and field.currency is not None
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
    singular = not mention.word.endswith("s") and not (
        previous and previous.has("which") and following.word.endswith("s")
    )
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


def _joined_up(prompt: Prompt, entry: Entry, chosen: list[Mention], matches: list[Match]) -> list[Mention]:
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


def _chosen(mention: Mention, choices: Mapping[str, str]) -> Mention:
    """A tie that the user has settled before."""
    choice = choices.get(mention.word)
    picked = tuple(
        replace(o, score=1) for o in mention.options if choice in (option_name(o), o.value or o.field)
    )
    return (
        replace(mention, options=picked, loose=False, cues=mention.cues | {"chosen"})
        if picked and len(mention.options) > 1
        else mention
    )


def option_name(option: Option) -> str:
    return f"{option.value} ({option.field})" if option.value is not None else option.label or option.field
