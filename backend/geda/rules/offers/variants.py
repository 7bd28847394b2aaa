"""The readings one step away from a doubtful one: a word taken otherwise, or another figure or shape."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from geda.catalog.catalog import Entry
from geda.catalog.words import phrase
from geda.rules import defaults
from geda.rules.language.columns import named_fields
from geda.rules.language.meanings import CONVERTED, ROWS, option_name
from geda.rules.language.mentions import Mention
from geda.rules.offers.guesses import Guesser, spoken
from geda.rules.planner import Candidate
from geda.rules.request import Figure, Request
from geda_functions import Filter, Group

# Each comes with how far it strays, on the scale of a doubt's weight in search.py.
Meanings = tuple[dict[str, str], float]
Change = tuple[Callable[[Request], object], float]
_GUESSES, _UNRELATED = 4, 0.27
_PARTIES = {"customer", "supplier", "manager", "like company", "like brand"}


def other_meanings(candidate: Candidate, guesser: Guesser) -> Iterator[Meanings]:
    reading = candidate.reading
    doubted = {d.mention.start: d for d in candidate.doubts if d.mention and not d.mention.has("chosen")}
    for run in _runs([m for m in reading.mentions if m.start in doubted], reading.mentions):
        last, text = run[-1], " ".join(m.text for m in run)
        if last.has("unclear"):
            yield {last.word: CONVERTED}, 0.1
        if (
            last.kind in ("number", "period", "currency")
            or last.has("weighty")
            or (
                last.kind == "cue"
                and not last.options
                and phrase(last.text) not in reading.entry.index.values
            )
        ):
            continue
        for option in last.options[:4]:
            if option.field != doubted[last.start].column or doubted[last.start].kind == "word":
                yield {last.word: option_name(option)}, 0.45 + last.options[0].score - option.score
        earlier = next(
            (m for m in reversed(reading.mentions) if m.end <= run[0].start and m.kind == "cue"), None
        )
        counted = earlier is not None and earlier.has(
            "count", "most", "least", "share", "percent", "which", "list"
        )
        if last.plural or counted:
            yield {m.word: ROWS for m in run}, 0.45 if counted and last.plural and not last.options else 0.8
        for option, near in guesser.meanings(text, reading.entry)[:_GUESSES]:
            if near < _UNRELATED + 0.1 * bool(option.value):
                continue
            yield {m.word: option_name(option) for m in run}, max(1.3 - near + 0.2 * bool(option.value), 0.3)
        if earlier and earlier.has("by", "which") and earlier.end >= run[0].start - 1:
            texts = [
                pair
                for pair in guesser.meanings(text, reading.entry)
                if _is_category(reading.entry, pair[0].field) and not pair[0].value
            ]
            yield from (({m.word: option.field for m in run}, 1.05 - near) for option, near in texts[:3])


def _is_category(entry: Entry, name: str) -> bool:
    return entry.dataset.fields[name].kind == "text"


def _runs(doubted: list[Mention], mentions: tuple[Mention, ...]) -> Iterator[list[Mention]]:
    """Each alone, and unknown words that stand together also as one phrase."""
    for at, mention in enumerate(doubted):
        yield [mention]
        if at and doubted[at - 1].end == mention.start and mention.kind == doubted[at - 1].kind == "unknown":
            yield [doubted[at - 1], mention]


def other_requests(candidate: Candidate, guesser: Guesser) -> Iterator[Change]:
    request, entry = candidate.request, candidate.reading.entry
    if request is None or request.team or request.amount:
        return
    yield from _other_figures(candidate, request, guesser)
    yield from _other_sums(candidate, request)
    yield from _other_dates(candidate, request)
    yield from _other_subjects(candidate, request, guesser)
    yield from _durations(candidate, request)
    yield from _other_conditions(candidate, request, guesser)
    yield from _other_thresholds(entry, request)
    kinds = {doubt.kind for doubt in candidate.doubts}
    unsure = 0.1 if "shape" in kinds or candidate.plan is None else 0.8
    if any(item.op == "=" and len(item.values) > 1 for item in request.filters) and not request.groups:
        yield _setting(cues=request.cues | {"each"}), unsure
    if request.has("superlative") and request.subjects and not request.has("single"):
        yield _setting(cues=request.cues | {"single"}), min(unsure, 0.2 if "sum" in kinds else 0.8)
    if request.has("share") and len(every := [*request.part, *request.filters]) > 1:
        for part in [*([item] for item in every), [item for item in every if item.op != "during"]]:
            rest = [item for item in every if item not in part]
            yield _setting(part=part, filters=rest), unsure + 0.2 * any(item.op == "during" for item in part)
    if request.has("growth", "change", "rise", "fall", "difference"):
        relative = request.has("growth", "percent")
        cues = request.cues - {"growth", "percent", "share"} | ({"change"} if relative else {"percent"})
        yield _setting(cues=cues, filters=[*request.filters, *request.part], part=[]), unsure
    if (request.groups or request.subjects) and not request.has("superlative", "chart"):
        yield _setting(groups=[], subjects=[], rows=False, cues=request.cues | {"sum"}), unsure + 0.1
    if "shape" in kinds:
        yield from _as_one_figure(candidate, request)
    if request.filters and not request.groups and entry.dataset.label and not request.has("chart", "column"):
        listing = request.cues - {"much", "sum", "share"} | {"list", "plural"}
        yield _setting(figures=[], subjects=[], rows=True, cues=listing), unsure + 0.4


def _as_one_figure(candidate: Candidate, request: Request) -> Iterator[Change]:
    """Several columns added together, or the extreme without whose it is."""
    fields = candidate.reading.entry.dataset.fields
    names = [figure.of for figure in request.figures if figure.of and figure.of in fields]
    if len(names) > 1 and all(fields[name].additive for name in names):
        added = Figure(" + ".join(f"[{name}]" for name in names), "sum", label=" + ".join(names))
        yield _setting(figures=[added]), -0.05
    if len(names) == 1 and request.has("superlative") and not request.groups:
        lowest = any(m.has("low") for m in candidate.reading.mentions)
        extreme = Figure(names[0], "min" if lowest else "max")
        yield _setting(figures=[extreme], subjects=[], rows=False, sort=None, limit=None, cues=set()), 0.05


def _setting(**parts: object) -> Callable[[Request], object]:
    return lambda request: vars(request).update(parts)


def _doubted_columns(candidate: Candidate) -> set[str | None]:
    return {doubt.column for doubt in candidate.doubts if doubt.kind in ("figure", "link", "sum")}


def _other_figures(candidate: Candidate, request: Request, guesser: Guesser) -> Iterator[Change]:
    """Another column of numbers, or the count, in the place of a figure that is not named outright."""
    entry, doubted = candidate.reading.entry, _doubted_columns(candidate)
    if request.has("column") or len(request.figures) > 2:
        return
    words = _gist(candidate)
    joined = [
        n for n, f in entry.dataset.fields.items() if f.link and f.kind == "number" and not f.identifier
    ]
    names = [*defaults.number_fields(entry), *joined][:40]
    nearness = dict(zip(names, guesser.closeness(words or "amount", list(map(spoken, names))), strict=True))
    counting = any(m.has("count") for m in candidate.reading.mentions)
    for at, figure in enumerate(request.figures or [Figure()]):
        named = figure.of is not None and figure.of not in doubted and not figure.implied
        base = 0.75 if named or (figure.stat == "count" and None not in doubted) else 0.05
        stat = None if figure.stat in ("count", "distinct") else figure.stat
        if request.subjects and not request.figures and not request.has("superlative", "chart"):
            base = 0.6
        elif (
            not request.figures
            and not request.groups
            and not request.has("much", "sum", "superlative", "chart")
        ):
            base = 0.45
        for name in sorted(names, key=lambda name: -nearness[name])[:6]:
            field = entry.dataset.fields[name]
            unlike = counting if field.currency else request.has("money", "much")
            strayed = (
                base
                + 0.5 * (max(nearness.values()) - nearness[name])
                + 0.25 * unlike
                + 0.15 * bool(field.link)
            )
            strayed += 0.2 * (not field.additive and stat != "mean") - 0.1 * (name == entry.index.main_amount)
            charged = stat is None and name in defaults.amounts(entry) and not field.additive
            strayed = max(strayed - 0.3 * charged, 0.01)
            other = replace(
                figure, of=name, stat="sum" if charged else stat, per=None, label=None, implied=False
            )
            yield _setting(figures=[*request.figures[:at], other, *request.figures[at + 1 :]]), strayed
        if figure.stat != "count" and not figure.over:
            figures = [*request.figures[:at], Figure(stat="count"), *request.figures[at + 1 :]]
            yield (
                _setting(figures=figures),
                base + (0 if counting else 0.6 if request.has("much", "money") or stat else 0.15),
            )
    if counting and len(request.figures) == 1 and None in doubted:
        for name in [*defaults.person_columns(entry)[:1], *filter(None, [entry.dataset.label])]:
            yield _setting(figures=[Figure(name, "distinct")]), 0.2
    for at, threshold in enumerate(request.thresholds):
        for name in names[:8] if threshold.figure.of in doubted else ():
            other_test = replace(threshold, figure=replace(threshold.figure, of=name))
            tests = [*request.thresholds[:at], other_test, *request.thresholds[at + 1 :]]
            yield _setting(thresholds=tests), 0.1 + 0.5 * (max(nearness.values()) - nearness[name])


def _other_sums(candidate: Candidate, request: Request) -> Iterator[Change]:
    """A price times its quantity, a rate as a ratio of sums, or the other of total and average."""
    entry, senseless = candidate.reading.entry, {d.column for d in candidate.doubts if d.kind == "sum"}
    figure = request.figures[0] if len(request.figures) == 1 else Figure()
    field = entry.dataset.fields.get(figure.of or "")
    sums = [name for name in defaults.number_fields(entry) if entry.dataset.fields[name].additive]
    for name in senseless:
        if name and entry.dataset.fields[name].kind == "text":  # the lines of a statement
            yield _setting(groups=[*request.groups, Group(column=name)]), -0.4
    if field is None or field.kind != "number" or request.has("column"):
        return
    if not field.additive:
        gain = -0.5 if field.name in senseless else 0.5
        if parts := _ratio_behind(entry, field.name, sums):
            yield (
                _setting(figures=[Figure(parts[0], per=parts[1], label=f"Overall {field.name}")]),
                gain - 0.1,
            )
        for name in (
            [name for name in sums if not entry.dataset.fields[name].currency][:2]
            if not field.percent
            else ()
        ):
            counted = bool(defaults.meanings(entry, name) & {"quantity", "stock", "hours"})
            yield _setting(figures=[Figure(f"[{name}] * [{field.name}]", "sum")]), gain + 0.5 * (not counted)
    if figure.stat is None or field.name in senseless:
        averaged = figure.stat == "mean" or (figure.stat is None and not field.additive)
        yield (
            _setting(figures=[replace(figure, stat="sum" if averaged else "mean")]),
            0.1 if field.name in senseless else 0.7,
        )


def _ratio_behind(entry: Entry, name: str, sums: list[str]) -> tuple[str, str] | None:
    values = {own: entry.dataset.fields[own].load().iloc[:50] for own in (name, *sums[:8])}
    for a, b in permutations(sums[:8], 2):
        for top, text in ((values[a], f"[{a}]"), (values[b] - values[a], f"[{b}] - [{a}]")):
            both = (top / values[b]).to_frame("ratio").assign(own=values[name]).dropna()
            if len(both) and any(
                np.allclose(both["ratio"] * scale, both["own"], rtol=0.02) for scale in (1, 100)
            ):
                return text, f"[{b}]"
    return None


def _other_dates(candidate: Candidate, request: Request) -> Iterator[Change]:
    entry, doubted = candidate.reading.entry, _doubted_columns(candidate)
    dates = [name for name in entry.stack.columns if entry.stack.fields[name].kind == "date"]
    columns = [item.column for item in request.filters] + [
        group.column for group in request.groups + request.subjects
    ]
    used = next((name for name in columns if name in dates), None)
    verbs = any(m.word.endswith("ed") or m.kind == "unknown" for m in candidate.left_out)
    for name in [name for name in dates if name != used][:3] if used else ():
        parts = {
            part: [
                one.model_copy(update={"column": name}) if one.column == used else one
                for one in getattr(request, part)
            ]
            for part in ("filters", "groups", "subjects")
        }
        yield _setting(**parts), 0.1 if used in doubted else 0.35 if verbs else 0.8


def _other_subjects(candidate: Candidate, request: Request, guesser: Guesser) -> Iterator[Change]:
    """Another column for who, which or what, where the prompt names none outright."""
    entry, doubted, mentions = (
        candidate.reading.entry,
        _doubted_columns(candidate),
        candidate.reading.mentions,
    )
    guessed = len(request.subjects) == 1 and request.subjects[0].column in doubted
    if (
        request.groups
        or (request.subjects and not guessed)
        or request.has("column", "sheet", "chart", "yes_no")
    ):
        return
    named = [f for f in request.figures if not f.implied and (f.of or f.stat)]
    ranked = request.has("superlative") or bool(request.thresholds)
    if named and not ranked and not request.has("who", "when", "where"):
        return
    fixed = {item.column for item in request.filters if item.op == "=" and not item.negate}
    names = [name for name, _, _ in named_fields(entry) if name not in fixed]
    names = [name for name in names if entry.dataset.fields[name].kind != "number" or not (ranked or named)]
    people = defaults.person_columns(entry)
    naming = request.has("who") or any("name" in phrase(m.text) for m in mentions)
    pointed = {o.field: o.score for m in mentions if m.kind != "value" for o in reversed(m.options)}
    gist = " ".join(
        m.text for m in mentions if m.kind not in ("value", "period", "number") and m.word.isalpha()
    )

    def strayed(name: str, near: float) -> float:
        field = entry.dataset.fields[name]
        party = name in people or defaults.meanings(entry, name) & _PARTIES or "name" in phrase(name)
        kind = (
            "date"
            if request.has("when")
            else "number"
            if request.has("much")
            else "text"
            if naming or ranked or request.has("where")
            else field.kind
        )
        return (
            0.55
            - near
            - 0.5 * pointed.get(name, 0)
            + 0.8 * (field.kind != kind)
            + 0.3 * field.identifier
            + 0.1 * bool(field.link)
            - 0.25 * bool(party and naming)
        )

    costs = dict(
        zip(names, map(strayed, names, guesser.closeness(gist, list(map(spoken, names)))), strict=True)
    )
    for name in sorted(names, key=costs.__getitem__)[:5]:
        if entry.dataset.fields[name].kind == "number":
            yield _setting(figures=[Figure(name)], subjects=[], rows=False), costs[name]
        else:
            figures = request.figures if ranked else named
            yield (
                _setting(subjects=[Group(column=name)], figures=figures, rows=False),
                costs[name] + 0.3 * (candidate.plan is not None and not guessed and not naming),
            )


def _gist(candidate: Candidate) -> str:
    return " ".join(
        m.text for m in candidate.reading.mentions if m.kind in ("column", "table", "unknown") or m.rank == 1
    )


def _durations(candidate: Candidate, request: Request) -> Iterator[Change]:
    """The days between two dates, for "how long" and "days to close"."""
    entry, mentions = candidate.reading.entry, candidate.reading.mentions
    if not any(m.word in ("days", "how long", "time", "duration") for m in mentions):
        return
    dates = [name for name, field in entry.dataset.fields.items() if field.kind == "date"][:5]
    named = {o.field for m in mentions for o in m.options if o.field in dates}
    for pair in combinations(dates, 2):
        first, last = sorted(
            pair, key=lambda name: entry.dataset.fields[name].load().iloc[:500].dropna().mean()
        )
        days = Figure(f"[{last}] - [{first}]", label=f"Days from {first} to {last}")
        stat = next((f.stat for f in request.figures if f.stat not in (None, "count", "sum")), None)
        tests = [replace(one, figure=days) for one in request.thresholds[:1]]
        parts = (
            {"thresholds": tests}
            if tests
            else {
                "figures": [
                    replace(days, stat=stat or (None if request.has("superlative", "column") else "mean"))
                ]
            }
        )
        subjects = [subject for subject in request.subjects if subject.column not in dates]
        yield _setting(subjects=subjects, **parts), 0.3 - 0.25 * len(named & set(pair))


def _other_thresholds(entry: Entry, request: Request) -> Iterator[Change]:
    """A limit on each row, or on each one's total."""
    if request.thresholds and request.subjects:
        rows = not request.thresholds[0].of_rows
        yield _setting(thresholds=[replace(one, of_rows=rows) for one in request.thresholds]), 0.6
    elif request.thresholds and not request.groups:
        for name in defaults.person_columns(entry)[:1] if request.has("people", "who", "sum") else ():
            tests = [replace(one, of_rows=False) for one in request.thresholds]
            yield _setting(thresholds=tests, subjects=[Group(column=name)], rows=False), 0.4


def _other_conditions(candidate: Candidate, request: Request, guesser: Guesser) -> Iterator[Change]:
    """A word that is left out may ask for the rows where some column is blank, filled or above zero."""
    entry, words = candidate.reading.entry, " ".join(m.text for m in candidate.left_out)
    if not words or request.has("column"):
        return
    samples = {
        name: entry.stack.sample(name) for name in entry.stack.columns if name not in entry.stack.hidden
    }
    names = [
        n
        for n, cells in samples.items()
        if cells.hasnans or (entry.stack.fields[n].kind == "number" and (cells <= 0).any())
    ]
    for name, near in zip(names, guesser.closeness(words, list(map(spoken, names))), strict=True):
        if entry.stack.fields[name].kind == "number":
            tests = [
                (Filter(column=name, op=">", values=[0]), 0.0),
                (Filter(column=name, op="<=", values=[0]), 0.15),
            ]
        else:
            tests = [(Filter(column=name, op="blank", negate=filled), 0.0) for filled in (True, False)]
        for test, rarer in tests:
            yield _setting(filters=[*request.filters, test]), 0.7 - near + rarer
