"""A formula as its pieces: text, and what it points at. The tokenizer is formualizer's."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from geda.errors import GedaError
from geda.formulas import functions_of_excel as excel
from geda.formulas.references import (
    LAST_COLUMN,
    LAST_ROW,
    Call,
    Name,
    Reference,
    TablePart,
    Target,
    in_other_file,
    letters,
    prefix,
    targets,
)

FORMULA_CHARACTERS = 8_192  # Excel's own limit
NESTING = 100  # Excel allows 64 functions inside each other

_STORED_PREFIX = re.compile(r"(?i)_xl(?:fn|ws|pm)\.")


class BadFormula(GedaError):
    """Excel would not accept it."""


class Function(NamedTuple):
    name: str
    mark: str = ""  # the prefix that a file gives a newer one

    def __str__(self) -> str:
        return f"{self.mark}{self.name}("


class Number(NamedTuple):
    text: str
    call: Call = Call()

    def __str__(self) -> str:
        return self.text


class Variable(NamedTuple):
    """Of LET or LAMBDA."""

    name: str

    def __str__(self) -> str:
        return self.name


Piece = str | Function | Number | Variable | Target


class Template:
    """Spells a formula out for another cell, several times quicker than moving each reference."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._rows: list[int] = []
        self._columns: list[int] = []
        self._down, self._right = [-LAST_ROW, LAST_ROW], [-LAST_COLUMN, LAST_COLUMN]
        parts = ["="]
        for piece in pieces:
            if not isinstance(piece, Reference):
                parts.append(_braced(str(piece)))
                continue
            (top, left, bottom, right), (a, b, c, d) = piece.box, piece.fixed
            _narrow(self._down, top, bottom, a, c, LAST_ROW)
            _narrow(self._right, left, right, b, d, LAST_COLUMN)
            corners = self._row(top, a), self._column(left, b), self._row(bottom, c), self._column(right, d)
            parts.append(_braced(prefix(piece.sheet)) + piece.spelled(*corners))
        self._text = "".join(parts)
        self._by_column: dict[int, Callable[..., str]] = {}

    def at(self, down: int, right: int) -> str | None:
        """None where a reference would leave the sheet or turn round."""
        spell = self._by_column.get(right)
        if spell is None:
            if not self._right[0] <= right <= self._right[1]:
                return None
            text = self._text
            for number, column in enumerate(self._columns):
                text = text.replace(f"\0{number}\0", letters(column + right))
            spell = self._by_column[right] = text.format
        if not self._down[0] <= down <= self._down[1]:
            return None
        rows = self._rows
        return spell(rows[0] + down) if len(rows) == 1 else spell(*[row + down for row in rows])

    def downwards(self, down: int, right: int) -> Iterator[str]:
        """From a cell for which `at` has given a text, as far as it would give one."""
        spell, end = self._by_column[right], self._down[1] + 1
        if not self._rows:
            return repeat(spell())
        return map(spell, *[range(row + down, row + end) for row in self._rows])

    def _row(self, row: int, fixed: bool) -> str:
        if not fixed and row + 1 not in self._rows:
            self._rows.append(row + 1)
        return str(row + 1) if fixed else f"{{{self._rows.index(row + 1)}}}"

    def _column(self, column: int, fixed: bool) -> str:
        if not fixed and column not in self._columns:
            self._columns.append(column)
        return letters(column) if fixed else f"\0{self._columns.index(column)}\0"


def _braced(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _narrow(reach: list[int], first: int, last: int, first_fixed: bool, last_fixed: bool, end: int) -> None:
    """To the shifts that keep this range on the sheet and the right way round."""
    if not first_fixed:
        reach[:] = max(reach[0], -first), min(reach[1], (last if last_fixed else end) - first)
    if not last_fixed:
        reach[:] = max(reach[0], (first if first_fixed else 0) - last), min(reach[1], end - last)


@dataclass(frozen=True)
class Formula:
    pieces: tuple[Piece, ...]  # without the leading =

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, Reference))

    @property
    def names(self) -> tuple[Name, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, Name))

    @property
    def tables(self) -> tuple[TablePart, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, TablePart))

    @property
    def numbers(self) -> tuple[Number, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, Number))

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(piece.name.upper() for piece in self.pieces if isinstance(piece, Function))

    @property
    def outermost(self) -> str:
        """The function that holds all the rest, if there is one."""
        depth = 0
        for piece in self.pieces[:-1]:
            depth += (isinstance(piece, Function) or piece == "(") - (piece == ")")
            if not depth:
                return ""
        return self.pieces[0].name.upper() if self.pieces and isinstance(self.pieces[0], Function) else ""

    @property
    def outside(self) -> str | None:
        """Why it reaches outside the workbook, if it does."""
        if reaching := sorted(self.functions & excel.OUTSIDE):
            return f"{reaching[0]} reaches outside the workbook"
        for at, piece in enumerate(self.pieces):
            if isinstance(piece, Name) and "|" in piece.name:
                return "it starts another program (DDE)"
            if isinstance(piece, Target) and in_other_file(piece.sheet):
                return "it links to another workbook"
            if isinstance(piece, Function) and re.search(r"[!|]", piece.name):
                return "it calls a function of another workbook"
            if isinstance(piece, Function) and piece.name.upper() == "HYPERLINK":
                address = [str(p) for p in self.pieces[at + 1 :] if not str(p).isspace()][:2]
                # An address that starts with # stays in the workbook, however it goes on.
                if not (address[0].startswith('"#') or (address[0][0] == '"' and address[1] in ",)")):
                    return "it builds a link's address from cells"
        return None

    def needs_array(self, single: Callable[[Name], bool] = lambda _: False) -> bool:
        """Whether today's Excel might calculate it otherwise than one without dynamic arrays. It errs
        towards yes. `single` tells the names that stand for one value.
        """
        whole_line = any(n.call.function == "INDEX" and n.text == "0" for n in self.numbers)
        spilling = bool(self.functions & excel.RETURN_ARRAYS) or "#" in self.pieces or whole_line
        return spilling or self.has_loose_range(single, excel.takes_range)

    def has_loose_range(self, single: Callable[[Name], bool], takes: Callable[[str, int], bool]) -> bool:
        """Whether several values stand anywhere but as a whole argument of a function that `takes` them."""
        pieces = [piece for piece in self.pieces if not str(piece).isspace()]
        for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
            if piece == "{":
                return True
            if not isinstance(piece, Target) or before == "@":
                continue
            if isinstance(piece, Reference):
                several = piece.form != "cell" or ":" in (before, after)
            elif isinstance(piece, TablePart):
                several = piece.items[0] != ["#this row"] or len(piece.items[1]) != 1
            else:
                several = not single(piece)
            alone = (isinstance(before, Function) or before == ",") and after in (",", ")")
            if several and not (alone and takes(piece.call.function, piece.call.argument)):
                return True
        return False

    @cached_property
    def template(self) -> "Template":
        return Template(self.pieces)

    def with_references(self, change: Callable[[Reference], Reference | None]) -> str:
        """Its text. A reference that becomes None is lost."""
        return "".join(
            [
                str(change(p) or prefix(p.sheet) + "#REF!") if type(p) is Reference else str(p)
                for p in self.pieces
            ]
        )

    def __str__(self) -> str:
        return "=" + "".join(map(str, self.pieces))


@lru_cache(4_096)
def parse(formula: str) -> Formula:
    """The leading = is optional."""
    text = "=" + formula.removeprefix("=")
    if len(text) > 2 * FORMULA_CHARACTERS:  # files add their prefixes
        raise BadFormula(f"A formula can have {FORMULA_CHARACTERS:,} characters; shorten it.")
    if "\0" in text:
        raise BadFormula("A formula cannot hold a null character; remove it.")
    library = _library()
    try:
        data, tokens = text.encode(), list(library.tokenize(text))
    except (library.TokenizerError, UnicodeError) as error:
        raise _bad(text, error) from None
    kinds, forms = library.TokenType, library.TokenSubType
    pieces: list[Piece] = []
    calls, end = [Call()], 1
    for token in tokens:
        # The tokenizer passes over the sheet of Data!#REF!, so the text comes from the formula itself.
        own, end, kind, form = data[end : token.end].decode(), token.end, token.token_type, token.subtype
        if form == forms.Range and re.match(r"[\w.]+\|", own):
            pieces.append(Name(None, own))  # program|topic!item
        elif form == forms.Range:
            pieces += targets(_STORED_PREFIX.sub("", own) if own[0] == "_" else own, calls[-1])
        elif form == forms.Number:
            pieces.append(Number(own, calls[-1]))
        elif form == forms.Open and kind == kinds.Func:
            before, colon, written = own[:-1].rpartition(":")
            name = _STORED_PREFIX.sub("", written)
            pieces += [*targets(before, calls[-1]), *colon, Function(name, written.removesuffix(name))]
            calls.append(Call(name.upper(), 0, len(pieces)))
        else:
            pieces.append(own)
            if form == forms.Open:
                calls.append(Call("{") if kind == kinds.Array else calls[-1])
            elif form == forms.Close and len(calls) > 1:
                calls.pop()
            elif form == forms.Arg:
                calls[-1] = calls[-1]._replace(argument=calls[-1].argument + 1)
        if len(calls) > NESTING:
            raise BadFormula("The formula has too many brackets inside each other; split it.")
    return Formula(tuple(_with_variables(pieces)))


def check(formula: str) -> None:
    """Raises `BadFormula` unless the grammar is right as well; `parse` only needs its tokens to be."""
    parse(formula)
    _parsed(formula)


def tree(formula: str) -> dict[str, Any]:
    """Its syntax tree, as formualizer gives it."""
    return dict(_parsed(formula).to_dict())


def _parsed(formula: str) -> Any:
    library = _library()
    try:
        return library.parse("=" + formula.removeprefix("="))
    except (library.ParserError, library.TokenizerError) as error:
        raise _bad(formula, error) from None


def shifted(formula: str, down: int, right: int) -> str:
    """As Excel fills or copies it."""
    if not (down or right):
        return formula
    parsed = parse(formula)
    text = parsed.template.at(down, right) or "=" + parsed.with_references(lambda r: r.shifted(down, right))
    return text if formula.startswith("=") else text[1:]


def needs_array(formula: str, names: Mapping[str, str] | None = None) -> bool:
    """Whether a file must mark it as a dynamic array for Excel to calculate it as if it had been typed."""
    one_value = r"=(?:[^:,(){}\[]+!)?[$\w.+-]+"
    single = {name.casefold() for name, text in (names or {}).items() if re.fullmatch(one_value, text)}
    return parse(formula).needs_array(lambda name: name.name.casefold() in single)


def outside(formula: str) -> str | None:
    """Why it reaches outside the workbook, if it does. Such a formula is never calculated."""
    return parse(formula).outside


def stored_form(formula: str | Formula, table: str = "") -> str:
    """As an xlsx file holds it. `table` is the Excel Table around it, which [@Price] leaves unsaid."""
    written: list[str] = []
    pieces = (parse(formula) if isinstance(formula, str) else formula).pieces
    for at, piece in enumerate(pieces):
        text = str(piece)
        if isinstance(piece, Function):
            text = text if piece.mark else excel.stored_name(piece.name) + "("
        elif isinstance(piece, Variable):
            text = "_xlpm." + text
        elif isinstance(piece, TablePart):
            inner = piece.part[2:-1]
            row = f"[[#This Row],{inner if inner[:1] == '[' else f'[{inner}]'}]" if inner else "[#This Row]"
            text = str(
                piece._replace(table=piece.table or table, part=row if piece.part[1] == "@" else piece.part)
            )
        elif piece == "#" and at and isinstance(pieces[at - 1], Target):
            text = f"_xlfn.ANCHORARRAY({written.pop()})"
        if isinstance(piece, Target | Function) and written[-1:] == ["@"]:
            # A file's formulas intersect by default, so before a function the sign can go.
            written.pop()
            text = text if isinstance(piece, Function) else f"_xlfn.SINGLE({text})"
        written.append(text)
    return "".join(written)


def _with_variables(pieces: list[Piece]) -> list[Piece]:
    """A name that is a whole argument of LET or LAMBDA, and not its last, is declared there."""
    declared = set()
    for at, piece in enumerate(pieces):
        if isinstance(piece, Name) and piece.call.function in ("LET", "LAMBDA") and piece.sheet is None:
            following = next((p for p in pieces[at + 1 :] if not str(p).isspace()), "")
            if following == "," and (piece.call.function == "LAMBDA" or piece.call.argument % 2 == 0):
                declared.add(piece.name.casefold())
    if not declared:
        return pieces
    found: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Name | Function) and piece.name.casefold() in declared:
            found += [Variable(piece.name), *"(" * isinstance(piece, Function)]
        else:
            found.append(piece)
    return found


def _bad(formula: str, error: Exception) -> BadFormula:
    cause = re.sub(r"^\w+ at position \d+: | at position.*|: TokenSpan.*", "", str(error))
    shown = formula if len(formula) < 80 else formula[:77] + "..."
    return BadFormula(f"{shown} is not a valid formula ({cause[:1].lower()}{cause[1:80]}); check it.")


@cache
def _library() -> Any:
    import formualizer

    return formualizer
