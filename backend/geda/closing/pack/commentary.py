"""Sentences whose figures, and whose "over" or "under", are formulas on the report's own cells."""

from geda.closing.pack.page import quoted
from geda.formulas.references import letters
from geda_functions.engine.wording import SYMBOLS


class Commentator:
    def __init__(self, currency: str | None, largest: float) -> None:
        self._symbol = SYMBOLS.get(currency, f"{currency} ") if currency else ""
        self._digits = 0 if largest >= 1_000 else 1 if largest >= 100 else 2

    def amount(self, figure: str) -> str:
        """FIXED, since the format codes of TEXT differ from language to language."""
        digits = f"FIXED(ABS({figure}),{self._digits})"
        return f"{quoted(self._symbol)}&{digits}" if self._symbol else digits

    def signed(self, figure: str) -> str:
        return f'IF({figure}<0,"-","")&{self.amount(figure)}'

    def standing(self, row: int, left: int, sign: int, against: str, with_share: bool = True) -> str:
        """Such as "9,783 (19.0%) over budget", from the actual and the base that stand from `left` on."""
        now, base = (f"{letters(left + at)}{row + 1}" for at in range(2))
        gap, is_plan = f"({now}-{base})", against in ("budget", "forecast")
        more, less = (("over", "under") if is_plan else ("above", "below"))[::sign]
        share = f'&IF({base}=0,""," ("&FIXED(100*ABS({gap}/{base}),1)&"%)")' * with_share
        way = f"IF({gap}>0,{quoted(f' {more} {against}')},{quoted(f' {less} {against}')})"
        level = quoted(f"on {against}" if is_plan else f"level with {against}")
        return f"IF(ABS({gap})<0.005,{level},{self.amount(gap)}{share}&{way})"


def sentence(*parts: str) -> str:
    return "=" + "&".join(parts)
