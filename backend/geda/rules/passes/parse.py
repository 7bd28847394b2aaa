"""A reading that the passes use up, mention by mention."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from geda.rules.language.likeness import HINT
from geda.rules.language.meanings import option_name
from geda.rules.language.mentions import Mention, Option, Reading
from geda.rules.request import Request
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

EDGE = Mention("word", -1, -1, "")  # before the first mention and after the last
ARTICLES = frozenset({"the", "a", "an", "our", "my", "their", "its", "s", "his", "her"})
BE = frozenset({"is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "having"})
JOINERS = frozenset({"and", "or", ",", "/", "+", "plus", "und", "et", "nor", "&"})
DATES = ("date", "year", "quarter", "month")
_TIE = 0.045


class NotUnderstood(Unanswerable):
    """The words, and not the data, are what failed: a language model may do better."""


class Reworded(Ambiguous):
    """Each option stands for the prompt in other words."""

    def __init__(self, question: str, prompts: dict[str, str]) -> None:
        super().__init__(question, prompts)
        self.prompts = prompts


class Parse:
    def __init__(self, reading: Reading, today: date) -> None:
        self.today = today
        self.prompt = reading.prompt
        self.entry = reading.entry
        self.dataset = reading.entry.dataset
        self.items = list(reading.mentions)
        self.used: set[Mention] = set()
        self.request = Request(reading.entry.name)
        self.places: dict[int, Mention] = {}  # a filter's position in the request → its first mention

    def free(self, *kinds: str) -> list[Mention]:
        return [m for m in self.items if m not in self.used and (not kinds or m.kind in kinds)]

    def cued(self, *cues: str) -> list[Mention]:
        return [m for m in self.free() if self.is_cue(m, *cues)]

    def is_cue(self, mention: Mention, *cues: str) -> bool:
        """A column that shares its name with a cue counts as the column, unless the match is a weak one."""
        return (
            mention.has(*cues) and mention not in self.used and (mention.kind != "column" or mention.optional)
        )

    def take(self, *mentions: Mention) -> None:
        self.used.update(mention for mention in mentions if mention is not EDGE)

    def after(self, mention: Mention, *skip: str, also: Callable[[Mention], bool] | None = None) -> Mention:
        return self._next(
            self.items[self.items.index(mention) + 1 :] if mention is not EDGE else [], skip, also
        )

    def before(self, mention: Mention, *skip: str, also: Callable[[Mention], bool] | None = None) -> Mention:
        return self._next(
            self.items[: self.items.index(mention)][::-1] if mention is not EDGE else [], skip, also
        )

    def span(self, first: Mention, last: Mention) -> list[Mention]:
        return self.items[self.items.index(first) : self.items.index(last) + 1]

    def merge(self, first: Mention, last: Mention, option: Option) -> Mention:
        """Replace a stretch by one mention of a worked-out figure."""
        span = self.span(first, last)
        merged = Mention("column", first.start, last.end, " ".join(m.text for m in span), (option,))
        start = self.items.index(first)
        self.items[start : start + len(span)] = [merged]
        return merged

    def change(self, mention: Mention, **changes: object) -> Mention:
        changed = replace(mention, **changes)  # type: ignore[arg-type]
        self.items[self.items.index(mention)] = changed
        return changed

    def is_unique(self, name: str) -> bool:
        return name in self.entry.stack.fields and self.entry.stack.is_unique(name)

    def kind_of(self, option: Option) -> str:
        field = self.dataset.fields.get(option.field)
        return field.kind if field else "number"

    def options(self, mention: Mention, *kinds: str) -> list[Option]:
        """The columns of those kinds that a free mention may mean, short of a much better one of another
        kind.
        """
        if mention in self.used or mention.kind not in ("column", "table", "cue") or not mention.options:
            return []
        floor = 0.9 if mention.options[0].score > 0.93 else mention.options[0].score - 0.36
        return [o for o in mention.options if (not kinds or self.kind_of(o) in kinds) and o.score >= floor]

    def is_column(self, mention: Mention, *kinds: str) -> bool:
        """Whether the likeliest meaning of a mention is a column of those kinds."""
        found = self.options(mention, *kinds) if mention.kind == "column" else []
        return bool(found) and found[0].score >= mention.options[0].score - 0.1

    def pick(self, mention: Mention, *kinds: str, prefer: Callable[[Option], bool] | None = None) -> Option:
        """Use a mention up as one column. A tie becomes a question."""
        options = self.options(mention, *kinds)
        if not options:
            raise Unanswerable(f"'{mention.text}' is not the kind of column that this needs.")
        if prefer:
            named = (
                options[0].likeness > HINT and not options[0].unsaid
            )  # "spent" is Spend before it is Revenue
            near = [
                o for o in options if o.score > options[0].score - 0.2 and (o.likeness > HINT or not named)
            ]
            options = list(filter(prefer, near)) or options
        tied = [option for option in options if option.score > options[0].score - _TIE]
        tied = [option for option in tied if option.field in self.entry.stack.fields] or tied
        if len(tied) > 1:
            raise self.which(mention, tied)
        self.take(mention)
        option = tied[0]
        if option.label and mention.loose:
            meaning = wording.unbracketed(option.field + (f" / {option.per}" if option.per else ""))
            self.request.note(f"{option.label} is taken as {meaning}.")
        elif (
            option.score < 0.75
            and not option.label
            and mention.kind == "column"
            and self.kind_of(option) == "number"
        ):
            self.request.note(f"Read '{mention.text}' as {option.field}.")
        return option

    def which(self, mention: Mention, tied: list[Option]) -> Ambiguous:
        plain = [option.value or option_name(option) for option in tied]
        names = plain if len(set(plain)) == len(plain) else list(map(option_name, tied))
        question = f"By '{mention.text}', do you mean {wording.listing(names, 'or')}?"
        return Ambiguous(question, names[:12], mention.word)

    @staticmethod
    def _next(items: list[Mention], skip: tuple[str, ...], also: Callable[[Mention], bool] | None) -> Mention:
        def passed(m: Mention) -> bool:
            grammar = m.kind in ("word", "cue") and (m.word in ARTICLES or m.word in skip)
            return grammar or (also is not None and also(m))

        return next((mention for mention in items if not passed(mention)), EDGE)


def is_filler(mention: Mention) -> bool:
    return mention.kind == "word" and mention.word not in (*JOINERS, "?", ".", ";", "but")


def names_rows(mention: Mention) -> bool:
    """Orders in a table of orders; or rows, records, people."""
    return mention.kind == "table" or (
        mention.has("rows", "people") and (mention.kind == "cue" or mention.optional)
    )
