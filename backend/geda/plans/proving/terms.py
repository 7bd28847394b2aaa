"""An expression in Excel's words, for one row or for all rows of a block at once."""

from collections.abc import Callable
from dataclasses import dataclass

from geda.plans.proving.blocks import Block
from geda.plans.proving.syntax import ANY_NUMBER, TOO_INVOLVED, Inexpressible, grouped, literal, product
from geda_functions.engine import expressions
from geda_functions.engine.evaluate import adds_columns
from geda_functions.engine.expressions import Constant, Name, Node

_COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_OF_NUMBERS = ("ABS", "ROUND", "YEAR", "MONTH", "DAY")


@dataclass(frozen=True)
class Term:
    text: str
    kind: str = "number"  # or date, text, truth, mixed
    guards: tuple[str, ...] = ()  # it has a value only where these hold


class Writer:
    """`cell` spells a column of the block: as one row's cell, or, left out, as its whole range."""

    def __init__(self, block: Block, cell: Callable[[str], str] | None = None) -> None:
        self._block, self._cell = block, cell

    def term(self, expression: str) -> Term:
        return self._term(expressions.parse(expression, self._block.data.dataset.fields))

    def all_of(self, tests: tuple[str, ...]) -> str:
        tests = tuple(dict.fromkeys(tests))
        if self._cell is None:
            return product(map(grouped, tests))
        return tests[0] if len(tests) == 1 else f"AND({','.join(tests)})"

    def or_blank(self, term: Term) -> str:
        return f'IF({self.all_of(term.guards)},{term.text},"")' if term.guards else term.text

    def compared(self, op: str, left: Term, right: Term) -> Term:
        kinds = {left.kind, right.kind}
        if len(kinds) > 1 or "mixed" in kinds or ("text" in kinds and op not in ("=", "<>")):
            raise Inexpressible(TOO_INVOLVED)
        test, guards = f"{grouped(left.text)}{op}{grouped(right.text)}", left.guards + right.guards
        if (guards and "(" in test + left.text + right.text) or any(
            s in left.text + right.text for s in "+-*/"
        ):
            test = f"IF({self.all_of(guards)},{test},FALSE)" if guards else test  # spares it the bad cells
            return Term(test, "truth")
        return Term(self.all_of((*guards, test)) if guards else test, "truth")

    def _term(self, node: Node) -> Term:
        if isinstance(node, Constant):
            return Term(literal(node.value), "text" if isinstance(node.value, str) else "number")
        if isinstance(node, Name):
            return self._joined(node.name) if self._block.data.field(node.name).link else self._own(node.name)
        if node.op in ("TOTAL", "AVERAGE", "RUNNING", "RANK"):
            return self.across_rows(node.op, node.operands[0])
        terms = [self._term(operand) for operand in node.operands]
        if node.op in _COMPARISONS:
            return self.compared(node.op, *terms)
        if node.op in ("IF", "AND", "OR", "NOT", "ISBLANK"):
            return self._logic(node.op, terms)
        if node.op in ("&", "UPPER", "LOWER", "LEN", "CONTAINS"):
            return self._textual(node.op, terms)
        if adds_columns(node) and all(term.kind == "number" for term in terms):
            terms = [self._addend(operand, term) for operand, term in zip(node.operands, terms, strict=True)]
        return self._arithmetic(node.op, terms)

    def _addend(self, operand: Node, term: Term) -> Term:
        """A blank adds as 0, and a cell of text or with an error leaves its row without a value."""
        if not isinstance(operand, Name) or self._block.data.field(operand.name).link:
            return term
        if self._block.column(operand.name).skipped:
            return Term(term.text, guards=(f"ISNUMBER({term.text})+ISBLANK({term.text})>0",))
        return Term(f"N({term.text})" if self._cell and self._block.has_blanks(operand.name) else term.text)

    def across_rows(self, op: str, operand: Node) -> Term:
        raise Inexpressible(TOO_INVOLVED)

    def _reference(self, name: str) -> str:
        whole = self._block.plain(name, errors=self._cell is not None and self._kind(name) != "text")
        return self._cell(name) if self._cell else whole

    def _kind(self, name: str) -> str:
        field = self._block.data.field(name)
        if field.kind not in ("number", "year", "date", "text") or field.grain != "day":
            raise Inexpressible(f"GEDA reads {name} differently than Excel would")
        return "number" if field.kind == "year" else field.kind

    def _own(self, name: str) -> Term:
        kind, text = self._kind(name), self._reference(name)
        sure = self._cell is None and not self._block.has_blanks(name)
        return Term(text, kind, () if sure else (f'{text}<>""' if kind == "text" else f"ISNUMBER({text})",))

    def _joined(self, name: str) -> Term:
        kind, joined = self._kind(name), self._block.joined(name)
        values = joined.block.plain(joined.name)
        if self._cell:
            match = f"MATCH({self._cell(joined.key)},{joined.keys},0)"
            text = f"INDEX({values},{match})"
            filled = (
                f'IFERROR({text}<>"",FALSE)' if joined.block.has_blanks(joined.name) else f"ISNUMBER({match})"
            )
            return Term(text, kind, (filled if kind == "text" else f"ISNUMBER({text})",))
        if kind == "text":
            raise Inexpressible(TOO_INVOLVED)
        matching = joined.matching(self._block)
        guards = (f"COUNTIFS({matching},{values},{ANY_NUMBER})>0",) if self._block.has_blanks(name) else ()
        return Term(f"SUMIFS({values},{matching})", kind, guards)

    def _arithmetic(self, op: str, terms: list[Term]) -> Term:
        kinds, guards = [term.kind for term in terms], tuple(g for term in terms for g in term.guards)
        texts = [term.text for term in terms]
        if not set(kinds) <= {"number", "date", "truth"}:
            raise Inexpressible(TOO_INVOLVED)
        if op in ("+", "-", "*", "/"):
            left, right = map(grouped, texts)
            if op == "/" and not right.replace(".", "").isdigit():
                checked = f"IFERROR({right}<>0,FALSE)" if terms[1].guards and "(" in right else f"{right}<>0"
                guards += (checked,)
            elif op == "/" and not float(right):
                raise Inexpressible("it divides by zero")
            return Term(f"{left}{op}{right}", "date" if kinds == ["date", "number"] else "number", guards)
        if op == "QUARTER":
            return Term(f"ROUNDUP(MONTH({texts[0]})/3,0)", "number", guards)
        if op == "TODAY" or (op == "DATE" and all(text.isdigit() for text in texts)):
            return Term(f"{op}({','.join(texts)})", "date")
        if op not in _OF_NUMBERS:
            raise Inexpressible(TOO_INVOLVED)
        return Term(f"{op}({','.join(texts)})", "number", guards)

    def _logic(self, op: str, terms: list[Term]) -> Term:
        if op == "ISBLANK":
            return Term(f"NOT({self.all_of(terms[0].guards)})" if terms[0].guards else "FALSE", "truth")
        tests = terms[:1] if op == "IF" else terms
        if any(test.kind != "truth" for test in tests):
            raise Inexpressible(TOO_INVOLVED)
        texts = tuple(test.text for test in tests)
        if op == "IF":
            text = f"IF({texts[0]},{self.or_blank(terms[1])},{self.or_blank(terms[2])})"
            kind = terms[1].kind if terms[1].kind == terms[2].kind else "mixed"
            lacks = kind in ("number", "date") and any(term.guards for term in terms[1:])
            return Term(text, kind, (f"ISNUMBER({text})",) if lacks else ())
        if self._cell or op == "NOT":
            return Term(f"{op}({','.join(texts)})", "truth")
        return Term(self.all_of(texts) if op == "AND" else f"{'+'.join(map(grouped, texts))}>0", "truth")

    def _textual(self, op: str, terms: list[Term]) -> Term:
        if any(term.kind != "text" for term in terms):
            raise Inexpressible(TOO_INVOLVED)
        if op in ("UPPER", "LOWER"):
            return Term(f"{op}({terms[0].text})", "text", terms[0].guards)
        texts = [self.or_blank(term) if "(" in term.text else term.text for term in terms]
        if op == "CONTAINS":
            return Term(f"ISNUMBER(FIND(LOWER({texts[1]}),LOWER({texts[0]})))", "truth")
        return Term("&".join(texts), "text") if op == "&" else Term(f"LEN({texts[0]})")
