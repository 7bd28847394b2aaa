"""Learning from what the user says, and bringing it to bear on later prompts."""

from geda.answers import Answer
from geda.memory import Memory, definition_in, with_definitions
from geda.plans.surroundings import Surroundings
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.request import Request
from geda.rules.thread import Thread
from geda.rules.understand import not_in_the_data


class Learner:
    def __init__(self, memory: Memory, thread: Thread) -> None:
        self._memory = memory
        self._thread = thread

    def choices(self) -> dict[str, str]:
        return self._memory.choices() | self._thread.choices

    def choices_used(self, reading: Reading) -> list[str]:
        return [
            f"Took '{m.text}' as {m.options[0].value or m.options[0].field}, as you told me."
            for m in reading.mentions
            if m.has("chosen") and m.word not in self._thread.choices
        ]

    def from_reply(self, reply: str) -> str:
        """If the prompt picks an option of GEDA's last question: the prompt to answer now."""
        question = self._thread.question
        option = question.option_in(reply) if question else None
        if question is None or option is None:
            return reply
        if question.phrase:
            self._thread.choices[question.phrase] = option
            if not question.phrase.startswith("["):  # how dates are written differs from file to file
                self._memory.choose(question.phrase, option)
        elif question.request and not question.reworded:
            return option
        self._thread.question = None
        return (
            question.prompt
            if question.phrase
            else question.reworded.get(option, f"{question.prompt.rstrip('?. ')}, {option}")
        )

    def from_definition(self, prompt: str, around: Surroundings) -> Answer | None:
        definition = definition_in(prompt)
        if definition is None or not (readings := _read(definition[1], around)):
            return None
        if readings[0].unknown:
            raise not_in_the_data(readings[0], readings[0].unknown)
        phrase, meaning = definition
        self._thread.definitions[phrase] = meaning
        self._memory.define(phrase, meaning)
        return Answer(status="chat", text=f"Noted: '{phrase}' means {meaning}.")

    def from_correction(self, before: Request | None) -> list[str]:
        """After "no, I meant net", the words that were misread mean the column that the user named."""
        now = self._thread.request
        if not (before and now and now.has("correct") and len(before.figures) == len(now.figures) == 1):
            return []
        old, new = before.figures[0], now.figures[0]
        named_outright = (old.of or "").casefold() == old.phrase.removeprefix("total ")
        if not old.phrase or old.implied or named_outright or not new.of or new.of == old.of or "[" in new.of:
            return []
        phrase = old.phrase.removeprefix("total ")
        self._thread.definitions[phrase] = new.of
        self._memory.define(phrase, new.of)
        return [f"From now on '{phrase}' means {new.of}."]

    def applied(self, prompt: str, around: Surroundings) -> tuple[str, list[str]]:
        def applies(phrase: str, meaning: str) -> bool:
            """Not in workbooks that lack what it means, and not inside a longer name such as Revenue
            Target.
            """
            spelled, whole = _read(meaning, around), _read(prompt, around)
            named = (
                [m.word for m in whole[0].mentions if m.kind in ("column", "value") and not m.loose]
                if whole
                else []
            )
            return (
                bool(spelled)
                and not spelled[0].unknown
                and not any(phrase in words and len(words) > len(phrase) + 1 for words in named)
            )

        return with_definitions(prompt, self._memory.definitions() | self._thread.definitions, applies)


def _read(text: str, around: Surroundings) -> list[Reading]:
    return read(Prompt(text, around.today, around.fiscal_start), around.catalog, {}, {})
