"""An Excel formula as a phrase."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geda.catalog.words import read_vocabulary
from geda.formulas.parsing import BadFormula, parse, tree
from geda.formulas.references import Target
from geda.tables.text import shown
from geda_functions.engine import wording

_WORDS = read_vocabulary(Path(__file__).with_name("phrasing.toml"))
_PRECEDENCE = {":": 6, "^": 5, "*": 4, "/": 4, "+": 3, "-": 3, "&": 2}  # comparisons are 1
_SUBTOTALS = {1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 9: "SUM"}
_MATCHES = {
    "0": "the first exact match of",
    "FALSE": "the first exact match of",
    "-1": "the nearest match at or above",
}
_HAS_CLAUSE = re.compile(r", (?:rounded|otherwise|or|in the|without) [^\]]*$")
_CRITERION = re.compile(r'"(<>|>=|<=|>|<|=)(?:([^"]+)"|" followed by (.+))')


def in_words(formula: str, spell: Callable[[Target], str]) -> str | None:
    """`spell` gives the words for what it points at. None where the formula cannot be read."""
    try:
        pieces = parse(formula).pieces
        stand_ins = [f"_{at}" if isinstance(piece, Target) else str(piece) for at, piece in enumerate(pieces)]
        targets = {f"_{at}": piece for at, piece in enumerate(pieces) if isinstance(piece, Target)}
        return _words(
            tree("".join(stand_ins)), lambda name: spell(targets[name]) if name in targets else name
        )
    except (BadFormula, KeyError, RecursionError):
        return None


def _words(node: Any, spell: Callable[[str], str]) -> str:
    def inner(part: Any, least: int) -> str:
        """In brackets, where it would otherwise run into its neighbours."""
        loose = part["node_type"] == "BinaryOp" and _PRECEDENCE.get(part["operator"], 1) < least
        return f"[{_words(part, spell)}]" if loose or part.get("args") else _words(part, spell)

    match node["node_type"]:
        case "Reference":
            return spell(node["reference"])
        case "Literal":
            value = node["value"]
            if isinstance(value, str):
                return value if value.startswith("#") else f'"{value}"' if value else "an empty text"
            return shown(value)
        case "Omitted":
            return "0"
        case "Array":
            return wording.listing((_words(cell, spell) for row in node["rows"] for cell in row), most=20)
        case "UnaryOp":
            words, sign = inner(node["operand"], 6), node["operator"]
            if sign == "-":
                return f"-{words}" if words[0].isdigit() else f"minus {words}"
            return {"%": f"{words}%", "#": f"all that {words} spills"}.get(sign, words)
        case "BinaryOp":
            level = _PRECEDENCE.get(node["operator"], 1)
            operator = _WORDS["operators"][node["operator"]]
            return f"{inner(node['left'], level)} {operator} {inner(node['right'], level + 1)}"
    arguments = [_words(argument, spell) for argument in node["args"]]
    return _call(node["name"].upper(), [f"[{own}]" if _HAS_CLAUSE.search(own) else own for own in arguments])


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
