"""Which amount goes with which label, and what it does to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from geda.catalog.places import CURRENCIES, currency_in
from geda.catalog.words import phrase
from geda.formulas.finding import RESPELLED, Finder, Match, Role, asks_for_total
from geda.formulas.graph import Spot
from geda.formulas.model import Item
from geda.rules.formulas.mentions import Mention

_PARTING = ("joint", "suppose", "seek", "break_even")
_PER = {
    "year": "year annum annual yearly pa",
    "month": "month monthly",
    "week": "week weekly",
    "day": "day daily",
}


@dataclass(frozen=True)
class Cells:
    """One meaning of a label."""

    item: Item
    spots: tuple[Spot, ...]
    summed: bool = False  # their total is asked for, and the sheet has none

    @property
    def periods(self) -> Sequence[Spot]:
        return self.item.periods if len(self.spots) > 1 else self.spots


@dataclass(frozen=True)
class Clause:
    label: Mention
    amount: Mention
    direction: int = 0
    link: str = ""  # "to" or "by"
    strained: bool = False  # the two stand in different parts of the sentence


def meanings(finder: Finder, label: Mention, role: Role) -> list[Cells]:
    matches = [match for match in label.matches if not label.key or finder.at_key(match.item, label.key)]
    found = []
    for item in (match.item for match in finder.best(matches, role)):
        whole = not label.key and asks_for_total(phrase(label.text), item)
        spots = (
            finder.at_key(item, label.key)
            if label.key
            else [item.total]
            if whole and item.total
            else item.cells
        )
        found.append(Cells(item, tuple(spots), whole and not item.total))
    return found


def with_periods(found: list[Mention], finder: Finder) -> list[Mention]:
    """Gives each period to the nearest label in its part of the sentence that has it. Units that the label
    agrees with go too, as in "6,000 a month".
    """
    kept = list(found)
    for at, own in enumerate(found):
        labels = sorted(
            (n for n, other in enumerate(found) if other.kind == "label" and not other.key),
            key=lambda n: (_partings(found, at, n), abs(n - at)),
        )
        if own.kind == "period":
            fitting = [n for n in labels if any(finder.at_key(m.item, own.key) for m in _closest(found[n]))]
            # "Price up 5% in 2027, what is EBIT?" may mean either.
            if fitting and _partings(found, at, fitting[0]) <= _partings(found, at, labels[0]):
                found[fitting[0]].key = own.key
                kept.remove(own)
        elif (
            own.kind != "cue"
            and at > 1
            and found[at - 1].text.casefold() in ("a", "per", "each")
            and found[at - 2].kind == "amount"
        ):
            near = [n for n in labels if n != at]
            item = found[near[0]].matches[0].item if near else None
            said = {*phrase(f"{item.label} {item.unit}")} if item else set()
            unsaid = not said & {word for words in _PER.values() for word in words.split()}
            # "5% a year" on a price compounds, which one input cannot.
            compounds = found[at - 2].form == "percent" and not (
                item and finder.model.heading(item.first).percent
            )
            if compounds:
                own.kind = "unknown"
            elif said & {*_PER.get(own.text.casefold(), "").split(), *phrase(own.text)} or (
                unsaid and finder.steps == {own.text.casefold()}
            ):
                kept = [other for other in kept if other not in (own, found[at - 1])]
            else:
                own.kind = "unknown"
    return kept


def _closest(label: Mention) -> list[Match]:
    """ "Tax rate in 2029" is about the tax rate, though only the tax has years."""
    return [match for match in label.matches if match.fit >= min(RESPELLED, label.matches[0].fit)]


def pairings(found: list[Mention]) -> Iterator[list[Clause]]:
    """Each amount with the label before or after it. The most natural come first."""
    labels = [at for at, own in enumerate(found) if own.kind == "label"]
    amounts = [at for at, own in enumerate(found) if own.kind == "amount"]
    turns = [at for at, own in enumerate(found) if own.cue in ("up", "down")]
    if len(amounts) > 6:
        return
    choices = [[*[n for n in labels if n < at][-1:], *[n for n in labels if n > at][:1]] for at in amounts]

    def cost(chosen: tuple[int, ...]) -> float:
        return sum(
            10 * _partings(found, at, n) + abs(n - at) + (n > at) * 0.5
            for at, n in zip(amounts, chosen, strict=True)
        )

    for chosen in sorted((own for own in product(*choices) if len(set(own)) == len(own)), key=cost):
        pairs = list(zip(amounts, chosen, strict=True))
        clauses: list[Clause] = []
        for at, n in pairs:
            far = [[_distance(found, place, *pair) for pair in pairs] for place in turns]
            own = pairs.index((at, n))
            ways = {
                found[place].cue
                for place, each in zip(turns, far, strict=True)
                if each[own] == min(each) < 10
            }
            link = found[at - 1].cue if at and found[at - 1].cue in ("to", "by") else ""
            clause = Clause(
                found[n],
                found[at],
                2 if len(ways) > 1 else ("up" in ways) - ("down" in ways),
                link,
                _partings(found, at, n) > 0,
            )
            # In "raise the price by 5% and wages by 3%" one verb serves both.
            if clauses and not ways and link == "by" and not found[at].signed:
                clause = replace(clause, direction=clauses[-1].direction)
            clauses.append(clause)
        yield clauses


def changes(finder: Finder, clause: Clause, cells: Cells) -> list[tuple[str, str]]:
    """What the clause may do to these cells, the likeliest first: as an argument ends, and in words."""
    model, amount, spot = finder.model, clause.amount, cells.periods[0]
    now, share, number = model.number(spot) or 0, model.heading(spot).percent, amount.number

    def to(value: float) -> tuple[str, str]:
        return f"= {value:.15f}".rstrip("0").rstrip(".") if abs(
            value
        ) < 1 else f"= {value:.15g}", f"at {model.shown(spot, value)}"

    def by(step: float, ending: str, size: str) -> tuple[str, str]:
        turning = now < 0 and not ending and len(cells.spots) == 1
        return f"{step:+.12g}{ending}", to(now + step)[
            1
        ] if turning else f"{'up' if step > 0 else 'down'} by {size}"

    def relative(step: float) -> tuple[str, str]:
        return by(step * 100, "%", f"{abs(step) * 100:.6g}%{' of itself' * share}")

    def points(step: float) -> tuple[str, str]:
        return by(step * 100, " points", f"{abs(step) * 100:.6g} percentage points")

    if amount.form == "text" or cells.item.text:
        return [(f"= {amount.text}", f"set to {amount.text}")] * (amount.form == "text" and cells.item.text)
    if amount.form == "none":
        return [to(0)]
    if amount.form == "factor":
        return [relative(number - 1)] if clause.direction in (0, 1 if number > 1 else -1) else []
    if clause.direction == 2 or (amount.money and (share or _is_foreign(finder, amount, cells))):
        return []
    moving = clause.link != "to" and (
        clause.direction or amount.text[0] == "+" or (amount.signed and amount.form != "plain" and not share)
    )
    if moving or (clause.link == "by" and amount.signed):
        step = number if amount.signed else number * clause.direction
        if amount.form == "points":
            return [points(step)] if share else [by(step * 100, "", f"{abs(step) * 100:.6g}")]
        if amount.form == "percent":
            return [points(step), relative(step)] if share else [relative(step)]
        if share:
            return [points(step / 100), points(step)] if abs(step) < 1 else [points(step / 100)]
        # A cost that is kept as a negative number rises away from zero.
        return [
            by(own * size, "", model.shown(spot, abs(own * size)))
            for size in _scales(step, now, amount, True)
            for own in ([-step, step] if now < 0 else [step])
        ]
    if clause.link == "by" or amount.form == "points":
        steps = [
            points
            if amount.form == "points"
            else relative
            if amount.form == "percent"
            else lambda own: by(own, "", model.shown(spot, abs(own)))
        ]
        return [steps[0](number), steps[0](-number)]
    if amount.form == "percent":
        if share or (not model.book.sheets[spot.sheet].formats.get(spot[1:]) and abs(now) < 1):
            return [to(number)]
        in_percent = "%" in f"{cells.item.label} {cells.item.unit}"
        return (
            [to(number * 100)] if in_percent else [relative(number), relative(-number), relative(number - 1)]
        )
    if share and abs(number) > 1:
        return [to(number / 100), *[to(number)] * (abs(number) < 3)]
    return [
        to(own * size)
        for size in _scales(number, now, amount, False)
        for own in ([-number, number] if now < 0 < number else [number])
    ]


def _is_foreign(finder: Finder, amount: Mention, cells: Cells) -> bool:
    """In another currency than the cell's. Any dollar may be written $."""
    item = cells.item
    own = finder.model.heading(item.first).currency or currency_in(f"{item.label} {item.unit} {item.around}")
    said = currency_in(amount.money.upper()) or CURRENCIES.get(phrase(amount.money))
    return bool(own and said and own != said and not (amount.money in ("$", "dollars") and own.endswith("D")))


def _scales(number: float, now: float, amount: Mention, step: bool) -> list[float]:
    """A model may be in thousands or millions, where the user speaks in units."""
    ratio = abs(number / now) if now and number else 1
    if ratio > (20 if step else 100) and (amount.scaled or abs(number) >= 1_000):
        return [1e-6 if ratio > 1e5 else 1e-3, 1]
    return [1]


def _partings(found: list[Mention], one: int, other: int) -> int:
    between = found[min(one, other) + 1 : max(one, other)]
    return sum(own.cue in _PARTING and own.text.casefold() not in ("were", "(", ")") for own in between)


def _distance(found: list[Mention], place: int, one: int, other: int) -> float:
    """Of a word from the pair at these two places."""
    low, high = sorted((one, other))
    if low < place < high:
        return 0
    near = low if place < low else high
    return 10 * _partings(found, place, near) + min(abs(place - near), 9)
