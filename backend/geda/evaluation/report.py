"""The scores as one HTML page that needs no other file and runs no script."""

from collections.abc import Iterable, Sequence
from html import escape

from geda.evaluation.scores import HEADINGS, Outcome, Score, summarise

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>GEDA evaluation</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; margin: .5rem 0 1.5rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
.scores td + td { white-space: nowrap }
.misses td:nth-child(n + 3) { overflow-wrap: anywhere; width: 27% }
summary { cursor: pointer; font-weight: 600; margin: .5rem 0 }
.bar { display: flex; width: 8rem; height: .8rem; margin-top: .3rem }
.right { background: #2e7d5b } .wrong { background: #c4432b } .declined { background: #9aa0a6 }
</style>
<h1>GEDA evaluation</h1>
<p>A case is right, wrong (an answer, but not the expected one) or declined (a question back, a refusal or an
error where an answer was due). Times are those of each case's last turn.</p>
"""


def render(outcomes: Sequence[Outcome]) -> str:
    scores = summarise(outcomes)
    overall = [[*_scored(entrant, own.all), escape(own.credit())] for entrant, own in scores.items()]
    page = [_HEAD, _table("scores", ["Planner", "Shares", *HEADINGS, "Right answers by"], overall)]
    for entrant, own in scores.items():
        misses = [
            outcome for outcome in outcomes if outcome.entrant == entrant and outcome.verdict != "right"
        ]
        misses.sort(key=lambda outcome: outcome.verdict != "wrong")
        by_tag = _table("scores", ["Tag", "Shares", *HEADINGS], (_scored(*tag) for tag in own.tags.items()))
        listed = _table("misses", ["Case", "Verdict", "Turns", "Expected", "Answer"], map(_missed, misses))
        page += [
            f"<h2>{escape(entrant)}</h2>",
            f"<details open><summary>By tag</summary>{by_tag}</details>" if own.tags else "",
            f"<details><summary>Misses ({len(misses)})</summary>{listed}</details>" if misses else "",
        ]
    return "\n".join([*page, "</html>\n"])


def _scored(name: str, score: Score) -> list[str]:
    counts = {"right": score.right, "wrong": score.wrong, "declined": score.declined}
    bar = "".join(
        f'<span class="{verdict}" style="flex: {count}"></span>' for verdict, count in counts.items()
    )
    return [escape(name), f'<div class="bar" aria-hidden="true">{bar}</div>', *map(escape, score.cells())]


def _missed(outcome: Outcome) -> list[str]:
    answer = [f"{outcome.status}, by {outcome.planner}: {outcome.text}", outcome.reading]
    cells: list[list[str]] = [[outcome.case], [outcome.verdict], outcome.turns, [outcome.expected], answer]
    return ["<br>".join(map(escape, filter(None, lines))) for lines in cells]


def _table(kind: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>'
