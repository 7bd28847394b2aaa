"""Arithmetic on columns, written as in Excel, parsed into a small tree. Nothing is ever `eval`ed."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from geda_functions.errors import Unanswerable

# Each function's least and most arguments. TOTAL, RUNNING and RANK look at all of the rows.
FUNCTIONS = {
    "IF": (3, 3), "AND": (1, 20), "OR": (1, 20), "NOT": (1, 1), "ISBLANK": (1, 1), "CONTAINS": (2, 2),
    "ABS": (1, 1), "ROUND": (2, 2), "UPPER": (1, 1), "LOWER": (1, 1), "LEN": (1, 1),
    "YEAR": (1, 1), "QUARTER": (1, 1), "MONTH": (1, 1), "DAY": (1, 1), "DATE": (3, 3), "TODAY": (0, 0),
    "TOTAL": (1, 1), "AVERAGE": (1, 1), "RUNNING": (1, 1), "RANK": (1, 1),
}  # fmt: skip
PRECEDENCE = {"=": 1, "<>": 1, "<": 1, "<=": 1, ">": 1, ">=": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4}
_MOST_TOKENS = 200
_TOKEN = re.compile(r'\[[^\]]+\]|"(?:[^"]|"")*"|[0-9]*\.?[0-9]+(?:e[+-]?[0-9]+)?|[A-Za-z]+|<>|<=|>=|\S')


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Apply:
    """An operator or a function."""

    op: str
    operands: tuple["Node", ...]


Node = Name | Constant | Apply


def parse(text: str, columns: Container[str]) -> Node:
    return Name(text) if text in columns or not re.search(r"[\[(]|^[-0-9.]+$", text) else _parse(text)


def names(node: Node) -> list[str]:
    if isinstance(node, Apply):
        return list(dict.fromkeys(name for operand in node.operands for name in names(operand)))
    return [node.name] if isinstance(node, Name) else []


def bracketed(text: str) -> str:
    """An expression in a form that can stand inside another."""
    return f"({text})" if "[" in text and not re.fullmatch(r"\[[^\]]+\]", text) else f"[{text.strip('[]')}]"


def quoted(value: str | float | bool) -> str:
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) else f"{float(value):.15g}"


@lru_cache(maxsize=512)
def _parse(text: str) -> Node:
    tokens = _TOKEN.findall(text)[::-1]
    wrong = Unanswerable(f"I cannot read the calculation '{text[:200]}'; write it like [Price] * [Qty].")

    def take(expected: str | None = None) -> str:
        if not tokens or expected not in (None, tokens[-1]):
            raise wrong
        return str(tokens.pop())

    def operation(least: int) -> Node:
        left = operand()
        while tokens and PRECEDENCE.get(tokens[-1], 0) >= least:
            op = take()
            left = Apply(op, (left, operation(PRECEDENCE[op] + 1)))
        return left

    def operand() -> Node:
        token = take()
        if token == "-":
            return Apply("-", (Constant(0.0), operand()))
        if token == "(":
            inner = operation(1)
            take(")")
            return inner
        if token.upper() in FUNCTIONS:
            return call(token.upper())
        if len(token) > 1 and token[0] in '["':
            return Name(token[1:-1]) if token[0] == "[" else Constant(token[1:-1].replace('""', '"'))
        if token[-1] not in "0123456789":
            raise wrong
        return Constant(float(token))

    def call(function: str) -> Node:
        take("(")
        operands: list[Node] = []
        while tokens and tokens[-1] != ")":
            if operands:
                take(",")
            operands.append(operation(1))
        take(")")
        least, most = FUNCTIONS[function]
        if not least <= len(operands) <= most:
            raise wrong
        return Apply(function, tuple(operands))

    if len(tokens) > _MOST_TOKENS:
        raise wrong
    tree = operation(1)
    if tokens:
        raise wrong
    return tree
