"""The stretches of a prompt that may name a column: whole, in part, by a synonym or with a slip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.index import Spelling
from geda.catalog.words import listed, phrase, spans, stem
from geda.rules.language import vocabulary
from geda.rules.language.likeness import HINT, Sense, is_unit, weights_of
from geda.rules.language.mentions import Option
from geda.rules.language.tokens import Token

_BRIDGES = {"of", "per", "the", "in", "for", "to", "at", "on", "s", "with", ":", "/", "(", ")", "a"}
_NAMING = {
    "name": 0.05,
    "id": 0.2,
    "code": 0.2,
    "no": 0.2,
    "number": 0.2,
    "#": 0.2,
    "ref": 0.2,
    "tag": 0.2,
    "description": 0.15,
}  # what leaving it out costs
JOINED = 0.06  # a dataset's own column beats a related table's
_TERMS = [(term, dict.fromkeys(map(phrase, listed(term["names"])), True)) for term in concepts.TERMS]


@dataclass(frozen=True)
class Words:
    """A prompt's tokens with what each may mean. The same for every dataset."""

    tokens: Sequence[Token]
    meanings: Sequence[frozenset[str]]
    hints: Sequence[frozenset[str]]
    plain: Sequence[bool]  # grammar or a cue: not enough to name a column in part
    everyday: Sequence[bool]

    @cached_property
    def run_together(self) -> list[list[str]]:
        """From each token on: one, two and three of them as a single word."""
        texts = [token.text.casefold() for token in self.tokens]
        return [list(map(stem, accumulate(texts[start : start + 3]))) for start in range(len(texts))]

    @cached_property
    def senses(self) -> list[Sense]:
        return list(map(Sense, (token.stem for token in self.tokens), self.meanings, self.hints, self.plain))

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> "Words":
        stems = [token.stem for token in tokens]
        hints: list[frozenset[str]] = [frozenset()] * len(stems)
        for start, end, found in spans(stems, concepts.HINTS):
            hints[start:end] = [own | frozenset(found) for own in hints[start:end]]
        light = {n for start, end, _ in spans(stems, vocabulary.LIGHT) for n in range(start, end)}
        plain = [
            word in vocabulary.STOP
            or ((word,) in vocabulary.CUES and word not in ("rate", "ratio"))
            or not word.isalnum()
            for word in stems
        ]
        plain = [
            is_plain and token.word not in ("days", "weeks", "months", "years")
            for is_plain, token in zip(plain, tokens, strict=True)
        ]
        return cls(
            tokens,
            concepts.concepts_of(stems),
            hints,
            plain,
            [n in light or bool(hints[n]) for n in range(len(stems))],
        )


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    option: Option
    whole: bool  # every word of the name is there
    exact: bool  # and none by synonym or slip
    optional: bool
    covered: frozenset[int] = frozenset()  # which of the name's words


def named_fields(entry: Entry) -> Iterator[tuple[str, list[Spelling], float]]:
    for name, spellings in entry.index.spellings.items():
        if name not in entry.stack.hidden:
            yield name, spellings, 0.0
    for join in entry.joins:
        for theirs, name in join.names.items():
            if name != join.key and theirs not in join.other.stack.hidden:
                own = join.other.index.spellings[theirs]
                table = phrase(join.other.name)
                blank = (frozenset[str](),) * len(table)
                longer = [
                    Spelling(table + s.words, blank + s.meanings, name, s.unit)
                    for s in own[:2]
                    if name != theirs
                ]
                yield (
                    name,
                    [*own, *longer],
                    JOINED * (1.6 if entry.dataset.fields[name].kind == "number" else 1),
                )


def find_columns(words: Words, entry: Entry) -> Iterator[Match]:
    for name, spellings, penalty in named_fields(entry):
        partial = entry.dataset.fields[name].absent is not None
        for spelling in spellings:
            named = entry.dataset.fields[name].kind == "text" and "per" not in spelling.words  # Sales Rep
            found = _runs(words, name, spelling, penalty + 0.2 * partial)
            # A mere hint such as "brought in" does not reach an amount in a related table.
            far = penalty and entry.dataset.fields[name].additive and entry.dataset.fields[name].currency
            for match in found:
                per = named and any(token.word == "per" for token in words.tokens[match.start : match.end])
                if not (far and match.optional and match.option.score < HINT) and not per:
                    yield match
    yield from _terms(words, entry)


def _runs(words: Words, name: str, spelling: Spelling, penalty: float) -> Iterator[Match]:
    tokens, size = words.tokens, len(spelling.words)
    weights = [weights_of(sense, spelling) for sense in words.senses]
    yield from _abbreviations(words, name, spelling, penalty)
    for start in range(len(tokens)):
        for end, together in enumerate(words.run_together[start], start + 1):  # Sub-Category, UnitPrice
            if end - start != size and together == spelling.run_together:
                yield Match(start, end, Option(name, 1 - penalty), True, True, False)
        if any(weights[start]):
            for used, found in _growing(words, start, spelling, weights):
                if match := _scored(words, used, found, name, spelling, penalty):
                    yield match
    for at in range(len(tokens)):  # a bare unit: "days" for Lead Time (Days)
        if is_unit(tokens[at].stem, spelling):
            score = 0.25 if spelling.is_rate or any("budget" in own for own in spelling.meanings) else 0.4
            yield Match(at, at + 1, Option(name, score - penalty, likeness=0.8), False, False, True)


def _growing(
    words: Words, start: int, spelling: Spelling, weights: Sequence[Sequence[float]]
) -> Iterator[tuple[list[int], dict[int, float]]]:
    """A run as it grows in place: the tokens used, and the weight of each word of the name found."""
    used: list[int] = []
    found: dict[int, float] = {}
    for at in range(start, len(words.tokens)):
        best, word = max(weights[at], default=0), words.tokens[at].stem
        fresh = [n for n, weight in enumerate(weights[at]) if weight == best and n not in found]
        if fresh and not (best <= HINT and used):
            synonym = best < 1 and words.meanings[at] | words.hints[at]  # may stand for several words
            found |= dict.fromkeys(fresh if synonym else fresh[:1], best)
        elif not used:
            break
        elif not (
            is_unit(word, spelling) or (best and at == used[-1] + 1 and _continues_a_synonym(words, at))
        ):
            foreign = word in "/()" and word not in spelling.text and not spelling.unit
            if word in _BRIDGES and not foreign and at - used[-1] <= 2 and min(found.values()) > HINT:
                continue
            break
        used.append(at)
        yield used, found


def _abbreviations(words: Words, name: str, spelling: Spelling, penalty: float) -> Iterator[Match]:
    """A header in capitals may be the initials of a phrase (MRR), or a word with letters left out (PTS)."""
    letters = spelling.text.casefold()
    if not (letters.isalpha() and 2 <= len(letters) <= 4) or letters in vocabulary.KNOWN:
        return
    tokens = words.tokens
    for at, token in enumerate(tokens):
        run = tokens[at : at + len(letters)]
        strange = all(own.stem not in vocabulary.KNOWN for own in run[-1:]) and spelling.text.isupper()
        if (
            "".join(own.word[0] for own in run) == letters
            and sum(words.plain[at : at + len(letters)]) <= spelling.text.isupper() * len(letters) // 3
            and (len(letters) > 2 or strange)
            and token.word != letters
        ):
            yield Match(at, at + len(letters), Option(name, 0.74 - penalty), True, False, False)
        rest = iter(token.word)
        if (
            spelling.text.isupper()
            and 2 < len(letters) <= len(token.word) - 2 <= len(letters) + 3
            and token.word[0] == letters[0]
            and not words.plain[at]
            and all(letter in rest for letter in letters)
        ):
            yield Match(
                at, at + 1, Option(name, 0.7 - penalty, likeness=HINT), True, False, words.everyday[at]
            )


def _continues_a_synonym(words: Words, at: int) -> bool:
    """Whether a token is the rest of a synonym of several words."""
    if not words.meanings[at] or words.meanings[at] != words.meanings[at - 1]:
        return False
    stems = [token.stem for token in words.tokens]
    return any(start < at < end for start, end, _ in spans(stems, concepts.SYNONYMS))


def _scored(
    words: Words, used: list[int], found: dict[int, float], name: str, spelling: Spelling, penalty: float
) -> Match | None:
    typed = [words.tokens[at].stem for at in used]
    if _is_another_phrase(words, used, typed, spelling):
        return None
    content = [n for n, word in enumerate(spelling.words) if word not in vocabulary.STOP or word == "no"]
    content = content or list(found)
    missing = [spelling.words[n] for n in content if n not in found] or _missing_particle(spelling, found)
    whole = not missing
    exact = whole and all(weight == 1 for weight in found.values())
    only_digits = not whole and all(spelling.words[n].isdigit() for n in found)
    weak = only_digits or _says_too_little(words, used, typed, whole, exact)
    if weak and not _is_an_answer(words, used, typed):
        return None
    planned = any("budget" in spelling.meanings[n] for n in content if n not in found)
    if planned and len(used) > 1:
        return None  # "fees in 2024" is not 2024 Fee Target
    if typed[0] in vocabulary.SIZES and "per" in spelling.words[: min(found)]:
        return None  # kilos are no Price per kg
    quality = sum(found.values()) / len(found) * (0.7 if planned else 1)
    if not whole and min(found) >= spelling.divisor_start:
        quality = min(quality, HINT)  # pounds are not Price/lb
    everyday = all(words.everyday[at] or words.plain[at] for at in used)
    optional = quality <= HINT or (not exact and everyday and not (whole and len(used) > 1 and quality > 0.9))
    optional = optional and not (
        min(found.values()) == 1
        and quality > HINT
        and typed[0].endswith("ed")
        and typed[0] == spelling.words[0]
    )
    score = round(quality * _coverage(content, missing, found) - penalty, 3)
    likeness = min(quality, *found.values()) if quality <= HINT else min(found.values())
    option = Option(name, score, likeness=likeness, unsaid=tuple(missing), headless=content[-1] not in found)
    return Match(used[0], used[-1] + 1, option, whole, exact, optional, frozenset(found))


def _is_another_phrase(words: Words, used: list[int], typed: list[str], spelling: Spelling) -> bool:
    """Whether a run has words of the name, but opens or ends in a way that means something else."""
    first, name = typed[0], spelling.words
    if len(used) > 1:
        if typed[-1] == "no" and (used[-1] - used[-2] > 1 or words.tokens[used[-2]].word != typed[-2]):
            return True  # "incidents with no …" is not Incident No
        if first in ("no", "number") and len(name) > 1 and name[-1] in ("no", "number", "nr", "num", "#"):
            return True  # "number of orders" and "no orders" are not Order No
        between = {token.word for token in words.tokens[used[0] : used[-1]]} - set(name)
        if "to" in between or {"/", ")"} <= between:
            return True  # "from invoice date to payment date" has no Payment Date before its end
    grammar = first in ("per", "by", "%") or (first in vocabulary.STOP and first not in ("yes", "no"))
    return grammar and first != name[0]


def _missing_particle(spelling: Spelling, found: dict[int, float]) -> list[str]:
    """Grammar that a name cannot do without: time is not On Time, and nights booked are not Booked Via."""
    if spelling.words[0] in ("on", "in", "off", "no", "not", "non") and 0 not in found:
        return [spelling.words[0]]
    return ["via"] if spelling.words[-1] == "via" and len(spelling.words) - 1 not in found else []


def _is_an_answer(words: Words, used: list[int], typed: list[str]) -> bool:
    """A Yes or No with a capital, within the sentence, may head a column."""
    yes_or_no = typed[0] in ("yes", "no") and typed[-1] in ("yes", "no")
    return yes_or_no and used[0] > 0 and words.tokens[used[0]].text.istitle()


def _says_too_little(words: Words, used: list[int], typed: list[str], whole: bool, exact: bool) -> bool:
    """Whether a run leans on grammar or cues too much to name a column."""
    phrasal = whole and len(used) > 1 and bool(words.meanings[used[-1]])  # "money out" for Paid Out
    if not (exact or phrasal) and any(w in vocabulary.STOP and w != "no" for w in (typed[0], typed[-1])):
        return True
    if not whole and all(words.plain[at] and not words.meanings[at] and not words.hints[at] for at in used):
        return True
    return all(word in vocabulary.STOP for word in typed) and not words.tokens[used[0]].text.isupper()


def _coverage(content: list[int], missing: list[str], found: dict[int, float]) -> float:
    """How much of a name is there. Its last word counts most, since that says what the thing is."""
    if not missing:
        return 1
    if len(missing) == 1 and missing[0] in _NAMING:
        return 1 - _NAMING[missing[0]]
    return 0.5 + 0.2 * (1 - len(missing) / len(content)) + 0.15 * (content[-1] in found)


def _terms(words: Words, entry: Entry) -> Iterator[Match]:
    """Figures such as price per unit, where the dataset has what they are made of."""
    stems = [token.stem for token in words.tokens]
    for term, spellings in _TERMS:
        found = list(spans(stems, spellings))
        if found and (formula := _formula(term, entry)):
            of, per = formula
            for start, end, _ in found:
                several = end - start > 1
                option = Option(of, 0.9 if several else 0.66, per=per or None, label=term["label"])
                yield Match(start, end, option, several, False, False)


def _formula(term: dict[str, str], entry: Entry) -> tuple[str, str] | None:
    """A term's figure and divisor in this dataset's columns, if each part is one column of its own."""
    fields = _figures_by_concept(entry)
    single = {concept: f"[{names[0]}]" for concept, names in fields.items() if len(names) == 1}
    try:
        of, per = (term.get(part, "").format_map(single) for part in ("of", "per"))
    except KeyError:
        return None
    own = {concept for concept, names in fields.items() if any(name in entry.stack.fields for name in names)}
    parts = [single[concept] for concept in re.findall(r"{(\w+)}", term["of"])]
    usable = (
        len(set(parts)) == len(parts)
        and not own & set(listed(term.get("unless", "")))
        and not ("budget" in term["of"] and entry.users)
        and any(f"[{name}]" in of for name in entry.stack.fields)
    )
    return (of, per) if usable else None


def _figures_by_concept(entry: Entry) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, spellings, _ in named_fields(entry):
        field = entry.dataset.fields[name]
        if field.kind == "number" and not field.absent:
            for concept in frozenset().union(*spellings[0].meanings):
                if field.additive != (concept in concepts.LEVELS):
                    fields.setdefault(concept, []).append(name)
    fields["budget"] = [name for name in fields.get("budget", ()) if name in entry.stack.fields]
    return fields
