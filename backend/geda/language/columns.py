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
from geda.language import vocabulary
from geda.language.likeness import HINT, Sense, is_unit, weights_of
from geda.language.mentions import Option
from geda.language.tokens import Token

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
        harmless = {n for start, end, _ in spans(stems, vocabulary.HARMLESS) for n in range(start, end)}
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
            [n in harmless or bool(hints[n]) for n in range(len(stems))],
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
        if not any(weights[start]):
            continue
        found: dict[int, float] = {}
        used: list[int] = []
        for at in range(start, len(tokens)):
            best = max(weights[at], default=0)
            fresh = [n for n in range(size) if weights[at][n] == best and n not in found]
            if fresh and not (best <= HINT and used):
                found |= dict.fromkeys(
                    fresh if best < 1 and words.meanings[at] | words.hints[at] else fresh[:1], best
                )
            elif used and is_unit(tokens[at].stem, spelling):
                pass
            elif (
                used
                and best
                and at == used[-1] + 1
                and words.meanings[at]
                and words.meanings[at] == words.meanings[at - 1]
                and _one_phrase(words, at)
            ):
                pass  # the rest of a synonym of several words
            elif tokens[at].stem in _BRIDGES and used and at - used[-1] <= 2 and min(found.values()) > HINT:
                continue
            else:
                break
            used.append(at)
            if match := _scored(words, used, found, name, spelling, penalty):
                yield match
    for at in range(len(tokens)):  # a bare unit: "days" for Lead Time (Days)
        if is_unit(tokens[at].stem, spelling):
            score = 0.25 if spelling.is_rate or any("budget" in own for own in spelling.meanings) else 0.4
            yield Match(at, at + 1, Option(name, score - penalty), False, False, True)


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
            yield Match(at, at + 1, Option(name, 0.7 - penalty), True, False, words.everyday[at])


def _one_phrase(words: Words, at: int) -> bool:
    stems = [token.stem for token in words.tokens]
    return any(start < at < end for start, end, _ in spans(stems, concepts.SYNONYMS))


def _scored(
    words: Words, used: list[int], found: dict[int, float], name: str, spelling: Spelling, penalty: float
) -> Match | None:
    content = [
        n for n, word in enumerate(spelling.words) if word not in vocabulary.STOP or word == "no"
    ] or list(found)
    missing = [spelling.words[n] for n in content if n not in found]
    whole = not missing
    edges = [words.tokens[at].stem for at in (used[0], used[-1])]
    typed = [words.tokens[at].stem for at in used]
    if (
        typed[-1] == "no"
        and len(used) > 1
        and (used[-1] - used[-2] > 1 or words.tokens[used[-2]].word != typed[-2])
    ):
        return None  # "incidents with no …" is not Incident No
    if typed[0] in ("per", "by", "%") and spelling.words[0] != typed[0]:
        return None
    if (
        typed[0] in ("no", "number")
        and len(typed) > 1
        and spelling.words[-1] in ("no", "number", "nr", "num", "#")
        and len(spelling.words) == 2
    ):
        return None  # "number of orders" and "no orders" are not Order No
    if whole and spelling.words[0] in ("on", "in", "off", "no", "not", "non") and 0 not in found:
        whole, missing = False, [spelling.words[0]]  # time is not On Time
    if whole and spelling.words[-1] == "via" and len(spelling.words) - 1 not in found:
        whole, missing = False, ["via"]  # nights booked are not Booked Via
    if typed[0] in vocabulary.STOP and typed[0] != spelling.words[0] and typed[0] not in ("yes", "no"):
        return None
    exact = whole and all(weight == 1 for weight in found.values())
    answers = (
        all(word in ("yes", "no") for word in edges) and used[0] > 0 and words.tokens[used[0]].text.istitle()
    )
    phrasal = whole and len(used) > 1 and bool(words.meanings[used[-1]])  # "money out" for Paid Out
    if not (exact or answers or phrasal) and any(word in vocabulary.STOP and word != "no" for word in edges):
        return None
    if (
        not whole
        and not answers
        and (
            all(words.plain[at] and not words.meanings[at] and not words.hints[at] for at in used)
            or all(spelling.words[n].isdigit() for n in found)
        )
    ):
        return None
    if all(words.tokens[at].stem in vocabulary.STOP for at in used) and not (
        answers or words.tokens[used[0]].text.isupper()
    ):
        return None
    planned = any("budget" in spelling.meanings[n] for n in content if n not in found)
    if planned and len(used) > 1:
        return None  # "fees in 2024" is not 2024 Fee Target
    quality = sum(found.values()) / len(found) * (0.7 if planned else 1)
    if not whole and min(found) >= spelling.divisor_start:
        quality = min(quality, HINT)  # pounds are not Price/lb
    if len(missing) == 1 and missing[0] in _NAMING:
        coverage = 1 - _NAMING[missing[0]]
    else:  # the last word of a name says what the thing is
        coverage = (
            1 if whole else 0.5 + 0.2 * (1 - len(missing) / len(content)) + 0.15 * (content[-1] in found)
        )
    everyday = all(words.everyday[at] or words.plain[at] for at in used)
    optional = quality <= HINT or (not exact and everyday and not (whole and len(used) > 1 and quality > 0.9))
    option = Option(name, round(quality * coverage - penalty, 3))
    return Match(used[0], used[-1] + 1, option, whole, exact, optional, frozenset(found))


def _terms(words: Words, entry: Entry) -> Iterator[Match]:
    """Figures such as price per unit, where the dataset has what they are made of."""
    stems = [token.stem for token in words.tokens]
    for term, spellings_of_term in _TERMS:
        found = list(spans(stems, spellings_of_term))
        if not found:
            continue
        fields: dict[str, list[str]] = {}
        for name, spellings, _ in named_fields(entry):
            if entry.dataset.fields[name].kind == "number" and not entry.dataset.fields[name].absent:
                for concept in frozenset().union(*spellings[0].meanings):
                    if entry.dataset.fields[name].additive != (concept in concepts.LEVELS):
                        fields.setdefault(concept, []).append(name)
        fields["budget"] = [name for name in fields.get("budget", ()) if name in entry.stack.fields]
        own = {
            concept for concept, names in fields.items() if any(name in entry.stack.fields for name in names)
        }
        try:
            single = {concept: f"[{names[0]}]" for concept, names in fields.items() if len(names) == 1}
            of, per = (term.get(part, "").format_map(single) for part in ("of", "per"))
        except KeyError:
            continue
        parts = [single[concept] for concept in re.findall(r"{(\w+)}", term["of"])]
        if (
            len(set(parts)) == len(parts)
            and not own & set(listed(term.get("unless", "")))
            and not ("budget" in term["of"] and entry.users)
            and any(f"[{name}]" in of for name in entry.stack.fields)
        ):
            for start, end, _ in found:
                score = 0.9 if end - start > 1 else 0.66
                yield Match(
                    start,
                    end,
                    Option(of, score, per=per or None, label=term["label"]),
                    end - start > 1,
                    False,
                    False,
                )
