"""Each guess about a prompt is usually right. Where several meet, the user is asked before an answer."""

from collections.abc import Iterator

from geda.answers import Answer
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.planner import Candidate

# At two, as many right answers would be held back as wrong ones.
_TOO_MANY = 3
_WEAK = 0.45  # a match by a hint or a unit alone


def is_doubtful(candidate: Candidate, answer: Answer) -> bool:
    """An edit has its preview, and a yes or no is often a count of none."""
    plain = not answer.edits and not isinstance(answer.value, bool)
    return plain and sum(_guesses(candidate, answer)) >= _TOO_MANY


def _guesses(candidate: Candidate, answer: Answer) -> Iterator[int]:
    reading, request, plan = candidate.reading, candidate.request, candidate.plan
    assert request
    assert plan
    fields, calls = reading.entry.dataset.fields, str(plan.calls)

    def used(mention: Mention) -> list[float]:
        names = ((option, fields.get(option.field)) for option in mention.options)
        return [o.score for o, field in names if ((field and field.linked_name) or o.field) in calls]

    def kind(mention: Mention) -> str:
        return getattr(fields.get(mention.options[0].field), "kind", "number")

    def is_figure(mention: Mention) -> bool:
        return kind(mention) in ("number", "year")

    columns = [m for m in reading.mentions if m.kind == "column"]
    passed_over = [m for m in reading.mentions if m.kind == "word" and m.rank]
    weak = [m for m in columns if 0 < max(used(m), default=0) < _WEAK]
    ranked = request.has("superlative")
    named = any(not m.optional and is_figure(m) and used(m) for m in columns)

    yield any(m.optional and is_figure(m) and not used(m) for m in columns) * (1 if named else 2)
    yield max((2 if kind(m) == "text" else 1 for m in weak if kind(m) != "date"), default=0)
    yield any(m.kind == "table" and m.optional and m.rank > 3 for m in reading.mentions)
    yield any(m.plural for m in passed_over)
    yield any(m.word.endswith("ed") for m in passed_over) and not named
    yield any(note.endswith(defaults.TAKEN) for note in plan.notes)
    yield any(note.endswith(defaults.AVERAGED) for note in plan.notes) * (1 if named or ranked else 2)
    yield request.has("guessed_subject") and (ranked or len(request.figures) > 0)
    yield bool(request.subjects) and not (
        ranked or request.has("which", "who", "when", "where", "list", "pivot")
    )
    yield answer.value == 0 or bool(answer.table and not answer.table.rows)
    yield (
        bool(request.figures) and not named and len(reading.entry.siblings) < 6 and bool(reading.entry.users)
    )
