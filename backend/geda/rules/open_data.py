"""Prompts that name a source of open data: finding, describing, importing and questioning its tables."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle

from geda.answers import Answer
from geda.plans.answer import answer_of
from geda.plans.plan import Plan, call
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.thread import OpenQuestion, Thread
from geda.rules.translation import Unclear, translated
from geda.sources.opendata import tidy
from geda.sources.opendata.choosing import choose, expected_rows
from geda.sources.opendata.library import Hit, Opened
from geda.sources.opendata.source import Row, Selection
from geda_functions import Ambiguous, Unanswerable

_WHOLE_TABLE_ROWS = 30_000  # a question on a larger table fetches only what it needs
_CLEAR_LEAD = 0.05  # of the best table over the next

_NOUN = r"(?:figures|data|numbers|statistics|stats|(?:data ?sets?|tables?)|cijfers|gegevens|tabel(?:len)?)"
_LEAD = r"^\W*(?:(?:please|can you|could you|i (?:want|need|would like)(?: to)?)\s+)*"
_IMPORT = re.compile(
    rf"(?i){_LEAD}(?:find|get|import|load|fetch|download|bring in|pull(?: in)?|add"
    r"|zoek|vind|haal|importeer)\b(?: me| for| the| some| naar| de)*"
)
_SEARCH = re.compile(rf"(?i){_LEAD}(?:search|look for|list|(?:which|what|welke)(?=.* (?:tables|tabellen)\b))")
_DESCRIBE = re.compile(rf"(?i){_LEAD}(?:describe|beschrijf|what(?: is|'s) in|tell me about)\b")
_FILLER = re.compile(
    rf"(?i)^(?:\W|(?:{_NOUN}|on|about|for|of|over|are|there|does|do|have|has|the|a)\b)+"
    r"|\b(?:in|in)?to (?:a |this |my |the )?(?:new )?(?:sheet|workbook)\W*$"
)
_YEARS = re.compile(
    r"(?i)\b(?:(since|from|vanaf|sinds)|in|for|between|voor) ((?:19|20)\d\d)"
    r"(?:\s*(-|–|to|until|through|tot|t/m|and)\s*((?:19|20)\d\d))?\b"
)
_FOLLOW_UP = re.compile(r"(?i)^\W*(?:and|but|what about|how about|now|same|only|by|in|for)\b")

Ask = Callable[[str, Surroundings], Answer]


def with_open_data(prompt: str, thread: Thread, around: Surroundings, ask: Ask) -> Answer:
    """`ask` answers a prompt from the workbooks of a context, and gets all that are not about open data."""
    question = thread.question
    chosen = question.reworded.get(question.option_in(prompt) or "") if question else None
    if chosen:
        prompt, thread.question = chosen, None
    try:
        return _Turn(thread, around, ask).answer(prompt, bool(chosen)) or ask(prompt, around)
    except Unclear as doubt:
        thread.question = OpenQuestion(prompt, doubt.options, None, doubt.prompts, None)
        raise


class _Turn:
    def __init__(self, thread: Thread, around: Surroundings, ask: Ask) -> None:
        self._thread, self._around, self._ask = thread, around, ask
        self._context, self._library, self._progress = around.context, around.open_data, around.progress

    def answer(self, prompt: str, is_choice: bool) -> Answer | None:
        """None where the prompt is not about open data. `is_choice` if it settles what GEDA asked."""
        last, self._thread.open_data = self._thread.open_data, None
        if self._context.open_table:
            return self._question(self._context.open_table, prompt, last[1] if last else "")
        if self._context.workbooks is not None:
            return None
        table, rest = self._addressed(prompt)
        if rest is None:
            is_reply = is_choice or (self._thread.question and self._thread.question.option_in(prompt))
            return (
                self._question(last[0], prompt, last[1])
                if last and (is_reply or _FOLLOW_UP.match(prompt))
                else None
            )
        verb = _SEARCH.match(prompt) or _DESCRIBE.match(prompt) or _IMPORT.match(prompt)
        subject = _FILLER.sub("", rest[verb.end() :] if verb else rest).strip(" ?.")
        if verb and verb.re is _SEARCH and not table:
            return self._call("search_open_data", subject=_YEARS.sub("", subject).strip() or subject)
        is_import = (
            (verb and verb.re is not _DESCRIBE) or re.match(rf"(?i)\W*\S+ {_NOUN}\b", prompt) or not subject
        )
        notes: list[str] = []
        if not table:
            table, notes = self._find(prompt, subject)
        if verb and verb.re is _DESCRIBE:
            answer = self._call("describe_open_data", table=table)
        else:
            answer = self._import(table, prompt) if is_import else self._question(table, rest, "")
        answer.notes += notes
        return answer

    def _addressed(self, prompt: str) -> tuple[str | None, str | None]:
        """The table that the prompt names, and its other words. Both are None if it names no source."""
        sources = self._library.sources
        names = [name for source in sources for name in (source.name, source.publisher)]
        anyone = "|".join([*map(re.escape, names), "statline", "open[- ]data"])
        ids = "|".join(f"{re.escape(source.name)}:[\\w-]+|{source.id_pattern}" for source in sources)
        linked = r"(?:according to|from|in|at|on|of|volgens|van|bij)(?: the| het)?"
        table = re.search(
            rf"(?i)\(?(?:\b{linked} )?(?:\b(?:{anyone}) )?(?:\btable )?\b({ids})\b\)?[,:]?", prompt
        )
        source = re.search(
            rf"(?i)(?:\b{linked} )?\b({anyone})\b(?![:]\w)(?:'s)?(?:[ -]{_NOUN})?[,:]?", prompt
        )
        if table and not (source or ":" in table[1] or re.search(r"(?i)(ned|eng)$", table[1])):
            table = None  # "2023Q" and "1200kg" look like ids too
        if not (named := table or source):
            return None, None
        is_fetching = _IMPORT.match(prompt) and (table or re.search(rf"(?i)\b{_NOUN}\b", prompt))
        is_plain = is_fetching and re.search(rf"(?i)\b{_NOUN} (?:on|about|over)\b", prompt)
        if not is_plain and self._is_in_workbooks(named[1], imports_count=not is_fetching):
            return None, None
        rest = prompt
        for match in filter(None, (table, source)):  # blanked, so that places in the prompt still hold
            rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
        return (table[1] if table else None), rest

    def _is_in_workbooks(self, word: str, imports_count: bool) -> bool:
        """CBS may be the user's customer, or the name of a sheet that was imported before."""
        word = word.rpartition(":")[2].casefold()
        catalog = self._around.catalog
        for stack in (entry.stack for entry in catalog.entries.values()):
            texts = [field for field in stack.fields.values() if field.kind == "text"]
            names = [*stack.fields, *(value for field in texts for value in field.load().cat.categories)]
            if stack.dataset.levels is None or (imports_count and re.search(r"\d", word)):
                names += [name for part in stack.parts for name in part.names.values()]
            if re.search(rf"(?i)\b{re.escape(word)}\b", "\n".join(map(str, names))):
                return True
        return False

    def _search(self, subject: str) -> tuple[list[Hit], list[str]]:
        hits = self._library.search(_YEARS.sub("", subject).strip() or subject, progress=self._progress)
        if not hits.tables:
            raise Unanswerable(
                " ".join([f"I found no open-data table on '{subject}'; try other words.", *hits.notes])
            )
        return hits.tables, hits.notes

    def _find(self, prompt: str, subject: str) -> tuple[str, list[str]]:
        (best, *others), notes = self._search(subject)
        close = [hit for hit in others[:3] if best.score - hit.score < _CLEAR_LEAD]
        if close:
            prompts = {
                f"{h.title} ({h.table})": f"{prompt.rstrip(' ?.')} ({h.table})" for h in (best, *close)
            }
            raise Unclear(f"Several tables are about {subject}. Which do you mean?", prompts)
        also = [f"{hit.title} ({hit.table})" for hit in others[:2]]
        return best.table, [*notes, *([f"Less close: {'; '.join(also)}."] if also else [])]

    def _call(self, function: str, **arguments: object) -> Answer:
        plan = Plan(steps=[call(function, **arguments)])  # type: ignore[arg-type]
        return answer_of(plan, run(plan, self._around), self._around)

    def _import(self, table: str, prompt: str) -> Answer:
        opened = self._library.open(table, self._progress)
        filters = [*_period_filters(opened, prompt), *_member_filters(opened, prompt)]
        return self._call("import_open_data", table=table, filters=filters)

    def _question(self, table: str, prompt: str, before: str) -> Answer:
        prompt = " ".join(prompt.split())
        opened = self._library.open(table, self._progress)
        asked = f"{before} {prompt}"[-1_000:]
        self._thread.open_data = opened.name, asked
        selection = choose(opened.table)
        if expected_rows(opened.table, selection) > _WHOLE_TABLE_ROWS:
            selection = self._needed(opened, asked)
        sheet, notes = self._library.sheet(opened, selection, self._progress)
        answer = self._ask(prompt, self._around.of([tidy.as_workbook(opened.name, sheet)]))
        if answer.edits:
            raise Unanswerable(f"That needs the table in a workbook; first ask to import {opened.name}.")
        answer.notes += [f"{sheet.preamble[0]}. {sheet.preamble[1]}", *notes]
        answer.formula = answer.plan = None  # neither works without the sheet
        return answer

    def _needed(self, opened: Opened, prompt: str) -> Selection:
        """Reads the prompt against a sheet that has every name and no real figure."""
        table, selection = opened.table, choose(opened.table)
        members = zip(
            *(cycle(member.key for member in one.members) for one in table.dimensions), strict=False
        )
        count = max(3, *(len(one.members) for one in table.dimensions))
        rows: list[Row] = [[*next(members), *(0.5 + n for _ in table.topics)] for n in range(count)]
        book = tidy.as_workbook(
            f"{opened.name} names", tidy.tidy_sheet(opened.source, table, selection, rows, 1e9)
        )
        around = self._around.of([book])
        with suppress(Ambiguous):  # it is asked again on the real rows
            prompt = translated(prompt, around, around.settings)[0]
        (reading,) = read(Prompt(prompt, around.today, around.fiscal_start), around.catalog, {}, {})
        fields, headers = reading.entry.dataset.fields, tidy.headers(table)
        named = [
            (fields[o.field].header, o.value)
            for m in reading.mentions
            for o in m.options
            if o.field in fields
        ]
        if topics := [topic.key for topic in table.topics if (headers[topic.key], None) in named]:
            selection.topics = topics
        for dimension in (one for one in table.dimensions if not one.is_time):
            header, labels = headers[dimension.key], tidy.labels(dimension)
            values = [key for key, label in labels.items() if (header, label) in named]
            totals = [member.key for member in dimension.members if member.is_total]
            is_whole = (header, None) in named or reading.unknown or (values and len(labels) <= 50)
            if (values or totals) and not is_whole and not (values and _is_open_ended(reading)):
                selection.members[dimension.key] = list(dict.fromkeys([*totals, *values]))
        years = [int(year) for m in reading.mentions for year in re.findall(r"\d{4}", m.period or "")]
        if years and expected_rows(table, selection) > _WHOLE_TABLE_ROWS and not _is_open_ended(reading):
            # With the year before, which growth is measured against.
            selection.members |= choose(table, [f"Period={min(years) - 1}..{max(years)}"]).members
        return selection


def _is_open_ended(reading: Reading) -> bool:
    return bool(
        re.search(r"(?i)\b(since|after|before|until|from|not|except|excluding|without)\b", reading.prompt)
    )


def _period_filters(opened: Opened, prompt: str) -> list[str]:
    if not any(dimension.is_time for dimension in opened.table.dimensions):
        return []
    filters = []
    for match in _YEARS.finditer(prompt):
        since, first, link, last = match.groups()
        both = last and link.lower() == "and" and not match[0].lower().startswith("between")
        filters.append(
            f"Period={first}" + (f"|{last}" if both else f"..{last or ''}" if last or since else "")
        )
    return filters


def _member_filters(opened: Opened, prompt: str) -> list[str]:
    """Labels that follow "in" or "for". The sheet says which of them filtered it."""
    scope = re.search(r"(?i)\b(?:in|for|only|voor)\b(.*)", prompt)
    if not scope or re.search(r"(?i)\b(not|except|excluding|without|behalve|zonder)\b", prompt):
        return []
    return [
        f"{dimension.key}={member.key}"
        for dimension in opened.table.dimensions
        for member in dimension.members
        if not member.period and len(label := tidy.without_code(member.label)) > 2
        if re.search(rf"(?i)(?<!\w){re.escape(label)}(?!\w)", scope[1])
    ]
