"""An Excel formula as a phrase."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geda.catalog.words import read_vocabulary
from geda_functions.engine import wording

_WORDS = read_vocabulary(Path(__file__).with_name("formula_words.toml"))
_PRECEDENCE = {"^": 5, "*": 4, "/": 4, "+": 3, "-": 3, "&": 2}  # comparisons are 1
_SUBTOTALS = {1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 9: "SUM"}
_MATCHES = {
    "0": "the first exact match of",
    "FALSE": "the first exact match of",
    "-1": "the nearest match at or above",
}
_HAS_CLAUSE = re.compile(r", (?:rounded|otherwise|or|in the|without) [^\]]*$")
_CRITERION = re.compile(r'"(<>|>=|<=|>|<|=)(?:([^"]+)"|" followed by (.+))')


def in_words(formula: str, spell: Callable[[str], str]) -> str | None:
    """`spell` gives a reference's words. None where the formula cannot be read."""
    from openpyxl.formula.tokenizer import Tokenizer, TokenizerError

    try:
        tokens = [token for token in Tokenizer(formula).items if token.type != "WHITE-SPACE"][::-1]
        words = _Reader(tokens, spell).operation(1)
    except (TokenizerError, IndexError, KeyError, RecursionError):
        return None
    return None if tokens else words


class _Reader:
    def __init__(self, tokens: list[Any], spell: Callable[[str], str]) -> None:
        self._tokens, self._spell = tokens, spell

    def operation(self, least: int) -> str:
        left, enclose = self._operand()
        while (
            self._next_is("OPERATOR-INFIX") and (level := _PRECEDENCE.get(self._tokens[-1].value, 1)) >= least
        ):
            operator = _WORDS["operators"][self._tokens.pop().value]
            left, enclose = (
                f"{f'[{left}]' if enclose else left} {operator} {self.operation(level + 1)}",
                False,
            )
        return f"[{left}]" if enclose and least > 1 else left

    def _next_is(self, kind: str) -> bool:
        return bool(self._tokens) and self._tokens[-1].type == kind

    def _operand(self) -> tuple[str, bool]:
        """Its words, and whether they need brackets beside an operator."""
        token, enclose = self._tokens.pop(), False
        if token.type == "OPERATOR-PREFIX":
            words, enclose = self._operand()
            return (
                words if token.value == "+" else f"-{words}" if words[0].isdigit() else f"minus {words}"
            ), enclose
        if token.type == "OPERAND":
            words = self._spell(token.value) if token.subtype == "RANGE" else token.value
            words = "an empty text" if words == '""' else words
        elif token.subtype != "OPEN":
            raise KeyError(token.value)
        elif token.type == "FUNC":
            arguments = self._arguments()
            words, enclose = (
                _call(token.value[:-1].upper().removeprefix("_XLFN."), arguments),
                bool(arguments),
            )
        else:
            words, enclose = wording.listing(self._arguments(), most=20), True
        if self._next_is("OPERATOR-POSTFIX"):
            words += self._tokens.pop().value
        return words, enclose

    def _arguments(self) -> list[str]:
        arguments: list[str] = []
        while self._tokens[-1].subtype != "CLOSE":
            if arguments and self._tokens.pop().type != "SEP":
                raise KeyError("separator")
            omitted = self._next_is("SEP") or self._tokens[-1].subtype == "CLOSE"
            words = "0" if omitted else self.operation(1)
            arguments.append(f"[{words}]" if _HAS_CLAUSE.search(words) else words)
        self._tokens.pop()
        return arguments


def _call(name: str, arguments: list[str]) -> str:
    if name == "SUBTOTAL" and arguments[0].isdigit() and int(arguments[0]) % 100 in _SUBTOTALS:
        inner = _call(_SUBTOTALS[int(arguments[0]) % 100], arguments[1:])
        return f"{inner}, without other subtotals and filtered-out rows"
    for template in _WORDS["functions"].get(name, ()):
        numbered = len(set(re.findall(r"\{[0-9]\}", template)))
        rest = arguments[numbered:]
        if numbered + ("{match}" in template) == len(arguments) or re.search("{(all|any|where)}", template):
            return str(template).format(
                *arguments,
                all=wording.listing(arguments, most=20),
                any=wording.listing(arguments, "or", 20),
                where=" and ".join(map(_condition, rest[::2], rest[1::2])),
                match=_MATCHES.get(
                    arguments[-1].upper() if arguments else "", "the nearest match at or below"
                ),
            )
    return f"Excel's {name} function" + f" of {wording.listing(arguments, most=20)}" * bool(arguments)


def _condition(cells: str, criterion: str) -> str:
    match = _CRITERION.fullmatch(criterion)
    return (
        f"{cells} {_WORDS['operators'][match[1]]} {match[2] or match[3]}"
        if match
        else f"{cells} matches {criterion}"
    )
