"""Learning from what the user says and picks, and bringing it to bear on later prompts."""

from collections.abc import Mapping

from geda.answers import Answer
from geda.memory import Memory, definition_in, with_definitions
from geda.plans.surroundings import Surroundings
from geda.rules.language.meanings import EVERYWHERE, ROWS, Choices
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.offers.words import not_in_the_data
from geda.rules.request import Request
from geda.rules.thread import Thread
from geda.rules.turn import continued
from geda_functions import Unanswerable


class Learner:
    """What the memory does not keep, the thread does. So what is deleted there is gone at once."""

    def __init__(self, memory: Memory, thread: Thread) -> None:
        self._memory = memory
        self._thread = thread

    def choices(self) -> Choices:
        kept, own = self._memory.choices(), self._thread.choices
        return {name: kept.get(name, {}) | own.get(name, {}) for name in kept | own}

    def choose(self, workbook: str | None, meanings: Mapping[str, str]) -> None:
        """Without a workbook, only for this conversation."""
        for words, meaning in meanings.items():
            if workbook and self._memory.keeps:
                self._memory.choose(workbook, words, meaning)
            else:
                self._thread.choices.setdefault(workbook or EVERYWHERE, {})[words] = meaning

    def forget(self, words: str) -> bool:
        own = [
            one.pop(words.casefold(), None)
            for one in (self._thread.definitions, *self._thread.choices.values())
        ]
        return self._memory.forget(words) or any(own)

    def items(self) -> dict[str, str]:
        return self._memory.items() | self._thread.definitions

    def from_reply(self, reply: str) -> str | None:
        """If the prompt picks an option of GEDA's last question: the prompt to answer now."""
        question = self._thread.question
        option = question.option_in(reply) if question else None
        if question is None or option is None:
            return None
        if question.phrase:
            self.choose(question.workbook, {question.phrase: option})
            return question.prompt
        return question.reworded.get(option, continued(question.prompt, option))

    def from_definition(self, prompt: str, around: Surroundings) -> Answer | None:
        definition = definition_in(prompt)
        if definition is None or not (readings := _read(definition[1], around)):
            return None
        if readings[0].unknown:
            raise Unanswerable(not_in_the_data(readings[0], readings[0].unknown))
        self._define(*definition)
        return Answer(status="chat", text=f"Noted: '{definition[0]}' means {definition[1]}.")

    def from_correction(self, before: Request | None) -> list[str]:
        """After "no, I meant net", the words that were misread mean the column that the user named."""
        now = self._thread.request
        if not (before and now and now.has("correct") and len(before.figures) == len(now.figures) == 1):
            return []
        old, new = before.figures[0], now.figures[0]
        phrase = old.phrase.removeprefix("total ")
        named_outright = (old.of or "").casefold() == phrase
        if not phrase or old.implied or named_outright or not new.of or new.of == old.of or "[" in new.of:
            return []
        self._define(phrase, new.of)
        return [f"From now on '{phrase}' means {new.of}."]

    def applied(self, prompt: str, around: Surroundings) -> tuple[str, list[str]]:
        def applies(phrase: str, meaning: str) -> bool:
            """Not in workbooks that lack what it means, and not inside a name such as Revenue Target."""
            spelled, whole = _read(meaning, around), _read(prompt, around)
            named = [
                m.word
                for one in whole[:1]
                for m in one.mentions
                if m.kind in ("column", "value") and not m.loose
            ]
            longer = any(phrase in words and len(words) > len(phrase) + 1 for words in named)
            return bool(spelled) and not spelled[0].unknown and not longer

        return with_definitions(prompt, self._memory.definitions() | self._thread.definitions, applies)

    def _define(self, phrase: str, meaning: str) -> None:
        if self._memory.keeps:
            self._memory.define(phrase, meaning)
        else:
            self._thread.definitions[phrase] = meaning


def _read(text: str, around: Surroundings) -> list[Reading]:
    return read(Prompt(text, around.today, around.fiscal_start), around.catalog, {}, {})


def notes_on_words(reading: Reading) -> list[str]:
    """On those that were not read as they stand."""
    notes = []
    for m in reading.mentions:
        if m.has("noted"):
            notes.append(f"Took '{m.text}' before the question as background.")
        elif m.has("chosen") and m.kind == "word":
            notes.append(f"Left out '{m.text}', as you told me.")
        elif m.has("chosen") and m.kind != "period":
            meaning = (m.options[0].value or m.options[0].field) if m.options else m.currency or ROWS
            notes.append(f"Took '{m.text}' as {meaning}, as you told me.")
    return notes
