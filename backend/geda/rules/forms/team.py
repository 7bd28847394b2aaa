"""Calling a team's function that the prompt names, with its arguments filled by type."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from geda.catalog.catalog import Entry
from geda.catalog.words import name_words, phrase, root
from geda.plans.library import Function, Library
from geda.plans.plan import Call
from geda.rules.forms.leftovers import conditions, finished, named_columns
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention, Reading
from geda.rules.passes.parse import NotUnderstood
from geda.rules.passes.understand import understand
from geda.rules.request import Request
from geda_functions import Ambiguous, Filter
from geda_functions.arguments import Role
from geda_functions.engine import wording

_COMPARING = ("gt", "ge", "lt", "le", "eq", "high", "low")


def understand_with(reading: Reading, library: Library, today: date) -> tuple[Reading, Request]:
    """As `understand`, but the words that call a team's function are read as that."""
    function = _meant(reading, library.team.values())
    if function is None:
        return reading, understand(reading, today)
    mentions = list(reading.mentions)
    needs_column = "column" in map(_role, function.hints.values())
    own = _roots(function.name)
    naming = [m for m in mentions if _roots(m.text) <= own and m.kind != "number"]
    _take(mentions, [m for m in naming if not (needs_column and _is_column(m))])
    arguments = _take_arguments(function, mentions)
    _take_descriptions(function, mentions, needs_column)
    reading = replace(reading, mentions=tuple(mentions))
    request = understand(reading, today)
    request.function, request.team, request.arguments = function.name, True, arguments
    request.cues.add(function.name)
    return reading, request


def _take(mentions: list[Mention], taken: Sequence[Mention]) -> None:
    """Make mere words of some mentions, so that no pass reads them."""
    mentions[:] = [
        replace(m, kind="word", options=(), cues=frozenset()) if m in taken else m for m in mentions
    ]


def _take_arguments(function: Function, mentions: list[Mention]) -> dict[str, object]:
    """The choices and numbers that the prompt gives."""
    arguments: dict[str, object] = {}
    for name, hint in function.hints.items():
        if get_origin(hint := _bare(hint)) is Literal:
            said = [(c, m) for c in get_args(hint) for m in mentions if phrase(str(c)) == phrase(m.text)]
            if len(said) == 1:
                arguments[name] = said[0][0]
                _take(mentions, [said[0][1]])
    for name, number in _numbers(function, mentions).items():
        value = number.number or float(number.word if number.word.isdigit() else 0)
        arguments[name] = value / (100 if number.percent else 1)
        _take(mentions, [number])
    return arguments


def _take_descriptions(function: Function, mentions: list[Mention], needs_column: bool) -> None:
    """Words that only say what the function does anyway."""
    docs = [function.summary, *function.examples, *function.hints, *function.argument_docs.values()]
    documented, named = _roots(" ".join(docs)), _roots(" ".join([function.name, *function.hints]))

    def describes(m: Mention) -> bool:
        if m.kind == "unknown":
            return _roots(m.text) <= documented and not m.text.istitle()
        if m.kind == "cue" and m.has("count", "sum", "much"):
            return True
        loose = m.optional or (m.kind == "cue" and not m.has(*_COMPARING, "not", "by"))
        return loose and _roots(m.text) <= named and not (needs_column and m.options)

    _take(mentions, list(filter(describes, mentions)))
    following = [m for m in mentions if m.word != "the"]
    _take(mentions, [m for m, after in pairwise(following) if m.word == "over" and after.kind == "column"])


def team_call(entry: Entry, request: Request, function: Function) -> list[Call]:
    arguments, where, currency = dict(request.arguments), conditions(entry, request), request.currency
    wanted = [name for name, hint in function.hints.items() if _role(hint) == "column"]
    columns = named_columns(request)
    fields = entry.dataset.fields
    while request.groups and len(columns) < len(wanted) and fields[request.groups[0].column].kind == "number":
        columns.append(request.groups.pop(0).column)
    for name in wanted:  # a column that shares a word with an argument's name is that argument's
        alike = [column for column in columns if _roots(name) & _roots(column)]
        if len(alike) == 1:
            arguments[name] = columns.pop(columns.index(alike[0]))
    for name, hint in function.hints.items():
        required = function.arguments.model_fields[name].is_required()
        if name in function.data_arguments[:1]:
            arguments[name] = entry.name
        elif name in wanted and name not in arguments:
            alike = [column for column in entry.stack.columns if _roots(name) <= _roots(column)]
            kinds = {fields[own].kind if own in fields else "number" for own in [*alike[:1], *columns[:1]]}
            named = bool(columns) and len(kinds) == 1
            if named or (required and len(alike) == 1):
                arguments[name] = columns.pop(0) if named else alike[0]
                request.note(f"Took {arguments[name]} as the {name.replace('_', ' ')}.")
        elif _role(hint) == "currency" and currency:
            arguments[name], currency = currency, None
        elif Filter in get_args(_bare(hint)) and name not in arguments:
            arguments[name], where = [item.model_dump() for item in where], []
        if required and name not in arguments:
            raise _lacking(entry, function, name)
    if where or currency or columns:
        left = wording.scope(where) or currency or wording.listing(columns)
        raise NotUnderstood(f"{function.name} has no argument for {left}, and I will not leave that out.")
    return finished(request, Call(function=function.name, arguments=arguments))


def _meant(reading: Reading, functions: Iterable[Function]) -> Function | None:
    """All words of its name are there, and the data and the grammar do not account for them all."""
    words = _roots(reading.prompt)
    foreign = _roots(
        " ".join(m.text for m in reading.mentions if m.kind == "unknown" or any(o.label for o in m.options))
    )
    fitting = [
        (len(own), function)
        for function in functions
        if not function.own
        and (own := _roots(function.name)) <= words
        and (own & foreign or ("_" in function.name and function.name in reading.prompt))
    ]
    best = [function for size, function in fitting if size == max(size for size, _ in fitting)]
    if len(best) > 1:
        raise NotUnderstood(
            f"That fits {wording.listing((f.name for f in best), 'or')}; use the words of just one."
        )
    return best[0] if best else None


def _numbers(function: Function, mentions: list[Mention]) -> dict[str, Mention]:
    """Each goes to the argument named beside it. One that is left goes to the one argument that is."""
    names = [name for name, hint in function.hints.items() if _bare(hint) in (int, float)]
    words = [m for m in mentions if m.word not in ("of", "a", "an", "the", "is", "=", ":")]
    found: dict[str, Mention] = {}
    free = []
    for before, mention, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if not (mention.kind == "number" or (mention.kind == "period" and mention.word.isdigit())):
            continue
        near = [
            [n for n in names if m and n not in found and _roots(m.text) & _roots(n)] for m in (before, after)
        ]
        if len(own := near[0] or near[1]) == 1:
            found[own[0]] = mention
        elif not function.data_arguments or (
            mention.kind == "number" and not (before and before.has(*_COMPARING))
        ):
            free.append(mention)
    for sign in (True, False):  # a percentage is a rate
        numbers = [m for m in free if m.percent == sign]
        rest = [name for name in names if name not in found]
        fitting = [name for name in rest if bool(_roots(name) & _roots("rate percent share")) == sign] or rest
        needed = [name for name in fitting if function.arguments.model_fields[name].is_required()] or fitting
        if len(numbers) == len(needed) == 1:
            found[needed[0]] = numbers[0]
    return found


def _lacking(entry: Entry, function: Function, name: str) -> Ambiguous:
    hint, spoken = _bare(function.hints[name]), name.replace("_", " ")
    about = function.argument_docs.get(name, "").rstrip(".")
    choices = f" ({wording.listing(get_args(hint), 'or')})" if get_origin(hint) is Literal else ""
    question = f"{function.name} needs the {spoken}{f': {about}' * bool(about)}{choices}."
    if _role(function.hints[name]) == "column":
        return Ambiguous(f"{question} Which column is it?", list(entry.stack.columns)[:12])
    return Ambiguous(f"{question} Ask again with '{spoken}' and its value.")


def _roots(text: str) -> set[str]:
    return {root(word) for word in name_words(text) if word not in vocabulary.STOP}


def _is_column(mention: Mention) -> bool:
    return mention.kind == "column" and not mention.loose


def _bare(hint: Any) -> Any:
    """Without its `| None`."""
    parts = [part for part in get_args(hint) if part is not NoneType]
    return parts[0] if get_origin(hint) in (Union, UnionType) and len(parts) == 1 else hint


def _role(hint: Any) -> str | None:
    hint = _bare(hint)
    roles = (
        [mark.name for mark in get_args(hint) if isinstance(mark, Role)]
        if get_origin(hint) is Annotated
        else []
    )
    return next(("column" if role == "expression" else role for role in roles), None)
