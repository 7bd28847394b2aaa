"""Everything that a stretch of the prompt may mean in one dataset, each with a rank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import name_words, phrase, root, spans
from geda.language import vocabulary
from geda.language.columns import Match, named_fields
from geda.language.likeness import is_slip
from geda.language.mentions import Mention, Option
from geda.language.prompt import Prompt
from geda.language.tokens import tokenize
from geda.language.values import find_values

_CUE = 7.0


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
    "remaining",
    "convert",
    "breakdown",
    "colour",
    "bins",
    "list",
    "percent",
}


_LIGHT = {
    "add",
    "list",
    "flag",
    "again",
    "thanks",
    "help",
    "named",
    "filled",
    "single",
    "distinct",
    "formula",
    "all_time",
    "blank",
    "used_up",
    "running",
    "filler",
}


STAT_CUES = {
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


def candidates(prompt: Prompt, entry: Entry, columns: list[Match]) -> list[Mention]:
    return [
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
        fields = {match.option.field for match in found}
        beside = any(
            column.option.field in fields
            and not column.optional
            and (column.option.score > 0.6 or typed.casefold() not in ("yes", "no"))
            and (0 <= start - column.end <= 1 or column.start == end)
            for column in columns
        )
        grammar = all(token.word in vocabulary.STOP for token in prompt.tokens[start:end])
        country = any((start, end) == span[:2] for span in prompt.countries)
        capitals = any(typed == match.option.value and not typed.islower() for match in found) and (
            start > 0 or typed.isupper()
        )
        if len(typed) == 1 and typed.isalpha():
            axis = prompt.stems[start - 1 : start] == ["("] or "axis" in prompt.stems[end : end + 1]
            sure = beside and (capitals or typed not in "aist") and not axis
        elif grammar and not country:
            sure = capitals or (beside and typed.casefold() in ("yes", "no", "other"))
        elif (
            prompt.cues.get((start, end), frozenset({""})) <= _LIGHT
        ):  # "new customers", where New is a status
            sure = beside or (
                start > 0 and not prompt.cues.get((end, end + 1), frozenset()) & {"column", "sheet"}
            )
        elif (start, end) in prompt.cues and (
            not prompt.cues[start, end] <= _NOUNS or prompt.cues[start, end] & {"people"}
        ):
            named = beside and "sum" not in prompt.cues[start, end]  # "total PO value" is no row's label
            sure = capitals or named or prompt.stems[start - 1 : start] in (["in"], ["for"])
            totalling = "sum" in prompt.cues[start, end]
            sure = sure or (not totalling and _listed_with_another(prompt, spanned, start, end))
            sure = sure and not (
                totalling and ("column" in prompt.stems or not prompt.stems[start - 1].isalnum())
            )
            sure = (sure and (capitals or "that" not in prompt.cues[start, end])) or (
                typed.casefold() == "members" and "member" not in entry.index.name_words
            )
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


def _listed_with_another(
    prompt: Prompt, spanned: dict[tuple[int, int], list[Match]], start: int, end: int
) -> bool:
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


def _is_grouped_by(prompt: Prompt, at: int) -> bool:
    return prompt.stems[at - 1 : at] == ["by"] or prompt.tokens[at].word == "run"


def _tables(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    """Words of the dataset's name stand for its rows; those of a related table's name, for what that
    lists.
    """
    own = set(name_words(entry.name))
    others = {word for name in entry.siblings for word in name_words(name)}
    elsewhere = entry.users if len(entry.siblings) < 6 else []
    theirs = {word for user in elsewhere for word in (*user.index.column_words, *name_words(user.name))}
    measures_elsewhere = theirs - entry.index.column_words
    measured = any(field.additive for field in entry.stack.fields.values())
    meanings = frozenset().union(*concepts.concepts_of(sorted(own)))
    for at, stem in enumerate(prompt.stems):
        if stem in vocabulary.STOP or not stem.isalpha():
            continue
        if (
            stem in concepts.SCENARIOS
            and stem not in own
            and stem != "actual"
            and all(p.metadata.scenario != concepts.SCENARIOS[stem] for p in entry.stack.parts)
        ):
            continue  # a budget that this table does not hold
        if (
            stem in own
            or any(is_slip(stem, word) for word in own)
            or (prompt.words.meanings[at] & meanings) - concepts.MONEY
        ):
            yield replace(prompt.mention("table", at, at + 1, 4.97), loose=stem not in own)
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
        elif stem in measures_elsewhere:
            pass  # commission, in a workbook of that name where another sheet has the column
        elif stem in entry.index.name_words or root(stem) in map(root, own):
            yield replace(prompt.mention("table", at, at + 1, 3.2), optional=True)
        elif stem in entry.index.title_words or (
            measured and (prompt.words.meanings[at] | {stem}) & {entry.stack.kind}
        ):
            yield replace(prompt.mention("table", at, at + 1, 1.5), optional=True)
        elif (
            stem in vocabulary.WORK
            and entry.dataset.time in entry.stack.columns
            and not _is_grouped_by(prompt, at)
        ):
            yield prompt.mention("table", at, at + 1, 1.4)
        for join in entry.joins:
            if prompt.words.meanings[at] & concepts.header_concepts(join.other.name) - concepts.MONEY:
                yield prompt.mention("word", at, at + 1, 1.2)  # cars, of the related Vehicles
            label = join.names.get(join.other.stack.dataset.label or "")
            if (
                label
                and name_words(join.other.name) == (stem,)
                and (stem,) not in map(name_words, join.names.values())
            ):
                yield prompt.mention("column", at, at + 1, 4.96, [Option(label, 0.9)])
