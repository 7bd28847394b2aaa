"""The column that who, when, where or why asks for, where the prompt names none."""

from geda.catalog.words import listed, name_words, root
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.language.reading import lists_people
from geda.rules.passes.parse import Parse, names_rows
from geda.rules.passes.tests import yes_and_no
from geda.rules.request import Figure
from geda_functions import Group

_PERSONS = {"employee", "seller", "manager", "customer", "supplier"}
_BUYING = frozenset(
    listed("bought, ordered, paid, purchased, spent, owed, owes, booked, donated, billed, invoiced")
)
_WORKING = frozenset(
    listed("sold, took, did, made, drove, taught, wrote, won, saw, written, ran, led, driving, owns, runs")
)
_KINDS = ("class", "type", "category", "group", "segment", "tier")
_PLACES = {"like destination", "location", "store", "region", "country"}


def implied_column(parse: Parse) -> list[str]:
    """Why asks for the reason; "the names of" and "invoice numbers" for what the rows are called."""
    entry, label, words = parse.entry, parse.dataset.label, [m.word for m in parse.items]
    if words[0] == "why":
        reasons = [name for name in entry.stack.fields if "like reason" in defaults.meanings(entry, name)]
        return reasons[:1]
    if parse.request.groups or parse.cued("sheet"):
        return []
    codes = [m for m in parse.items if m.kind == "table" and m.word.endswith((" numbers", " nos", " ids"))]
    named = label and words[:2] == ["names", "of"] and not parse.dataset.fields[label].identifier
    return [m.options[0].field for m in codes[:1] if m.options] or ([label] if label and named else [])


def _dates_meant(parse: Parse) -> list[str]:
    """Of one row with several dates, all are shown unless the prompt's verb picks one."""
    time, fields = parse.dataset.time or "", parse.entry.stack.fields
    one_row = any(item.op == "=" and parse.is_unique(item.column) for item in parse.request.filters)
    dates = [name for name in parse.entry.stack.columns if fields[name].kind == "date"]
    return dates if one_row and 1 < len(dates) <= 4 and not parse.request.figures else [time]


def _doer(parse: Parse, fixed: set[str]) -> str | None:
    """Who baked it is the Baker; who logged or closed it, the one column of staff."""
    words = [m.word for m in parse.items]
    if _names_of_people(parse) or _BUYING & set(words):
        return None
    verbs = {root(word) for word in words if word.endswith("ed")}
    texts = [name for name, field in parse.dataset.fields.items() if field.kind == "text"]
    named = [name for name in texts if name.endswith(("er", "or")) and root(name_words(name)[-1]) in verbs]
    named += [
        name for name in texts if name_words(name)[1:] == ("by",) and root(name_words(name)[0]) in verbs
    ]
    names = [name for name in named or defaults.person_columns(parse.entry) if name not in fixed]
    own = all(name in parse.entry.stack.fields for name in names)
    others = any(defaults.meanings(parse.entry, name) & {"customer", "supplier"} for name in texts)
    acted = verbs or _WORKING & set(words) or (parse.request.has("superlative") and own and not others)
    return names[0] if len(names) == 1 and acted and "we" not in words else None


def _is_verb_of(parse: Parse, figure: Figure, doer: str) -> bool:
    ranked = parse.request.has("superlative") or bool(parse.request.thresholds)
    return not ranked and figure.stat is None and root(figure.phrase) == root(name_words(doer)[-1])


def _names_of_people(parse: Parse) -> str | None:
    """The column of names, in a table of people."""
    label = parse.dataset.label
    return (
        label if lists_people(parse.entry) and label and not parse.dataset.fields[label].identifier else None
    )


def by_question_word(parse: Parse) -> None:
    request = parse.request
    asking = next((m for m in parse.cued("who", "when", "where") if _opens_a_question(parse, m)), None)
    if asking is None:
        return
    who = asking.has("who")
    if who and any(len(item.values) > 1 for item in request.filters) and parse.cued("more", "less"):
        return  # "who sold more, A or B?"
    fixed = {f.column for f in request.filters if f.op == "=" and len(f.values) == 1 and not f.negate}
    if asking.has("when") and parse.dataset.time and not request.has("by_date"):
        request.subjects += [Group(column=name) for name in _dates_meant(parse)]
    elif who and (doer := _doer(parse, fixed)):
        request.subjects.append(Group(column=doer))
        request.figures = [figure for figure in request.figures if not _is_verb_of(parse, figure, doer)]
        request.rows = False
    elif who and (label := _names_of_people(parse)) and label not in fixed:
        request.rows = parse.is_unique(label)
        request.subjects += [] if request.rows else [Group(column=label)]
    elif not asking.has("when") and (who or not request.figures or request.has("common")):
        _guess_subject(parse, asking, fixed)


def _opens_a_question(parse: Parse, word: Mention) -> bool:
    """The who of "customers who ordered" asks nothing."""
    early = (
        word.start <= 3
        and parse.before(word).word not in ("those", "ones", "these")
        and not any(names_rows(m) for m in parse.items if m.start < word.start)
    )
    return early or parse.before(word, "me", "know", "and").word in (",", ".", ":", "tell", "show")


def _guess_subject(parse: Parse, asking: Mention, fixed: set[str]) -> None:
    request, label, who = parse.request, parse.dataset.label, asking.has("who")
    names = _people_or_places(parse, who, fixed)
    if not names and who and label and not parse.is_unique(label) and label not in fixed:
        names = [label]
    if names:
        request.cues.add("guessed_subject")
        request.subjects.append(Group(column=names[0]))
    request.rows = not names


def _people_or_places(parse: Parse, who: bool, fixed: set[str]) -> list[str]:
    """The columns that could say who, or else where. The table's own come before a related table's."""
    request, entry, own = parse.request, parse.entry, parse.entry.stack.fields
    texts = [
        name
        for name, field in parse.dataset.fields.items()
        if field.kind == "text" and name not in fixed and not yes_and_no(parse, name)
    ]
    names = [name for name in texts if defaults.meanings(entry, name) & (_PERSONS if who else _PLACES)]
    names = [name for name in names if "identifier" not in defaults.meanings(entry, name)]
    rosters = [join for join in entry.joins if who and lists_people(join.other)]
    staff = [join.names.get(join.other.stack.dataset.label or "") for join in rosters]
    names = [name for name in names if name in own] or [n for n in staff if n and n in texts] or names
    names = [name for name in names if name_words(name)[-1] not in _KINDS] or names
    buying = any(m.word in _BUYING for m in parse.items)
    if names and who and not (buying or request.figures or request.has("superlative")):
        persons = [name for name in defaults.person_columns(entry) if name in texts and name in own]
        return list(dict.fromkeys([*names, *persons]))
    return names
