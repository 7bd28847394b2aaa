"""Everything that a stretch of the prompt may mean in one dataset, each with a rank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import listed, phrase, spans
from geda.rules.language import vocabulary
from geda.rules.language.columns import Match, named_fields
from geda.rules.language.mentions import Mention, Option
from geda.rules.language.prompt import Prompt
from geda.rules.language.table_names import table_mentions
from geda.rules.language.tokens import tokenize
from geda.rules.language.values import find_values

_CUE = 7.0


# Cues that are also everyday nouns, and give way to a column that has the word in its name.
_NOUNS = frozenset(
    listed(
        "amount, rows, people, rate, share, ratio, headcount, common, column, flag, remaining, convert, "
        "breakdown, colour, bins, list, percent"
    )
)


# Cues that give way to a value of the same name.
_YIELDING = frozenset(
    listed(
        "add, list, flag, again, thanks, help, named, filled, single, distinct, formula, all_time, blank, "
        "used_up, running, filler"
    )
)


STAT_CUES = frozenset(
    listed(
        "sum, mean, median, high, low, count, std, range, difference, change, share, percent, growth, sort"
    )
)
_Spanned = dict[tuple[int, int], list[Match]]


def candidates(prompt: Prompt, entry: Entry, columns: list[Match]) -> list[Mention]:
    return [
        *_literals(prompt, entry),
        *_cues(prompt, entry),
        *_columns(prompt, entry, columns),
        *_written_out(prompt, entry),
        *_values(prompt, entry, columns),
        *table_mentions(prompt, entry),
        *_opposites(prompt, entry),
        *_plain_dates(prompt, entry),
        *(prompt.mention("word", start, end, 1) for start, end, _ in spans(prompt.stems, vocabulary.LIGHT)),
    ]


def _literals(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    for mention in prompt.literals:
        year = mention.kind == "period" and mention.text.isdigit()
        before = [cues for (_, end), cues in prompt.cues.items() if end == mention.start]
        compared = any(cues & {"gt", "ge", "lt", "le", "eq", "closest", "times", "plus"} for cues in before)
        dates = [part.metadata for part in entry.stack.parts]
        covered = year and any(
            (one.first_year or 0) <= int(mention.text) <= (one.last_year or 0) for one in dates
        )
        if (
            not (year and compared and not covered)
            and not _is_a_weight(mention, entry)
            and not _is_a_name(mention, entry)
        ):
            yield mention


def _is_a_name(mention: Mention, entry: Entry) -> bool:
    """Mei is May in Dutch, unless somebody in the table is called so."""
    month = mention.kind == "period" and mention.text.istitle() and mention.word.isalpha()
    foreign = month and not (mention.period or "").casefold().startswith(mention.word)
    return foreign and mention.word in entry.index.containing


def _is_a_weight(mention: Mention, entry: Entry) -> bool:
    """Pounds, where a column is in lb."""
    pounds = mention.kind == "currency" and mention.word.startswith("pound")
    return pounds and any("lb" in own[0].unit for own in entry.index.spellings.values())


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


def _by_span(matches: Iterable[Match]) -> _Spanned:
    grouped: _Spanned = defaultdict(list)
    for match in matches:
        grouped[match.start, match.end].append(match)
    return grouped


def _column_rank(prompt: Prompt, best: Match, optional: bool) -> float:
    if best.exact:
        return 9
    if best.whole and best.end - best.start > 1 and prompt.stems[best.end - 1] == "number":
        return 7.5
    return 2 if best.option.score <= 0.5 and optional else 4 + best.option.score


def _columns(prompt: Prompt, entry: Entry, matches: list[Match]) -> Iterator[Mention]:
    for (start, end), found in _by_span(matches).items():
        best = max(found, key=lambda match: match.option.score)
        optional = all(match.optional for match in found)
        rank = _column_rank(prompt, best, optional)
        # A name's first word may be a cue of its own: "total" is one, unless a column is called Total Sales.
        if (
            not best.whole
            and end - start > 1
            and prompt.cues.get((start, start + 1), frozenset()) & (STAT_CUES - {"sum"})
            and best.option.score < 0.6
        ):
            continue
        mention = prompt.mention("column", start, end, rank, (match.option for match in found))
        own = entry.stack.fields.get(best.option.field)
        plural = prompt.tokens[end - 1].word not in (prompt.stems[end - 1], "s")
        if (
            own
            and (not best.whole or plural)
            and (not optional or (plural and end - start > 1))
            and (own.identifier or own.name == entry.dataset.label)
            and best.option.score > 0.7
            and entry.stack.is_unique(own.name)
        ):
            optional = False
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
    spanned = _by_span(find_values(prompt.words, prompt.countries, entry))
    for (start, end), found in spanned.items():
        typed = prompt.between(start, end)
        beside = _is_beside_its_column(found, typed, columns)
        if _means_the_value(prompt, entry, spanned, found, typed, beside):
            # 0012, 012 and 12 are three parts, and Part-time is not Part Time if the sheet has both.
            literal = [match for match in found if match.option.value == typed]
            mention = prompt.mention(
                "value", start, end, 9.5 if beside else 8, (m.option for m in literal or found)
            )
            yield replace(mention, cues=frozenset(), loose=not any(match.exact for match in found))


def _is_beside_its_column(found: list[Match], typed: str, columns: list[Match]) -> bool:
    """ "Status open", or "open status"."""
    start, end, fields = found[0].start, found[0].end, {match.option.field for match in found}
    return any(
        column.option.field in fields
        and not column.optional
        and (column.option.score > 0.6 or typed.casefold() not in ("yes", "no"))
        and (0 <= start - column.end <= 1 or column.start == end)
        for column in columns
    )


def _means_the_value(
    prompt: Prompt, entry: Entry, spanned: _Spanned, found: list[Match], typed: str, beside: bool
) -> bool:
    """A value that is also a letter, grammar, a cue or a number needs some sign that it is meant."""
    start, end = found[0].start, found[0].end
    as_in_the_sheet = any(typed == match.option.value for match in found)
    capitals = as_in_the_sheet and not typed.islower() and (start > 0 or typed.isupper())
    if len(typed) == 1 and typed.isalpha():
        axis = prompt.stems[start - 1 : start] == ["("] or "axis" in prompt.stems[end : end + 1]
        return beside and (capitals or typed not in "aist") and not axis
    grammar = all(token.word in vocabulary.STOP for token in prompt.tokens[start:end])
    if grammar and not any((start, end) == span[:2] for span in prompt.countries):
        return capitals or (beside and typed.casefold() in ("yes", "no", "other"))
    cues = prompt.cues.get((start, end))
    if cues is not None and cues <= _YIELDING:  # "new customers", where New is a status
        following = prompt.cues.get((end, end + 1), frozenset())
        return beside or (start > 0 and not following & {"column", "sheet"})
    if cues is not None and (not cues <= _NOUNS or "people" in cues):
        members = typed.casefold() == "members" and "member" not in entry.index.name_words
        return members or _outweighs_the_cue(prompt, spanned, start, end, beside, capitals)
    return beside or not typed.replace(".", "").isdigit() or typed[0] == "0" or entry.dataset.time is None


def _outweighs_the_cue(
    prompt: Prompt, spanned: _Spanned, start: int, end: int, beside: bool, capitals: bool
) -> bool:
    """High is a value in "priority high" and in "tickets for high"."""
    cues = prompt.cues[start, end]
    if "that" in cues and not capitals:
        return False
    marked = capitals or prompt.stems[start - 1 : start] in (["in"], ["for"])
    if "sum" in cues:  # "total PO value" is no row's label
        return marked and "column" not in prompt.stems and prompt.stems[start - 1].isalnum()
    return marked or beside or _listed_with_another(prompt, spanned, start, end)


def _listed_with_another(prompt: Prompt, spanned: _Spanned, start: int, end: int) -> bool:
    """Day is a value in "day and night shifts"."""
    fields = {match.option.field for match in spanned[start, end]}
    return any(
        prompt.stems[min(end, last) : max(start, first)][-1:] in (["and"], ["or"], ["vs"], ["versus"])
        and max(start, first) - min(end, last) <= 2
        and any(match.option.field in fields for match in others)
        for (first, last), others in spanned.items()
    )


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
        if word == "outstanding" and "balance" in entry.index.meanings:
            continue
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
