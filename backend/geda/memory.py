"""What GEDA has learned from its user: definitions, and answers to its own questions."""

import re
from collections.abc import Callable

from geda.store import Store

_DEFINITIONS, _CHOICES = "definition", "choice"
_DEFINING = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:when(?:ever)? (?:i|we) say|by) (.{2,40}?),? (?:i|we) mean (.+)",
        r"(?:define|treat|read) (.{2,40}?) as (.+)",
        r"(?!what|which|how|who)(.{2,40}?) (?:means?|is defined as|stands for|refers to|is short for) "
        r"(?!of |by |per )(.+)",
    )
]
_LEAD_IN = re.compile(
    r"(?i)^(?:please |(?:remember|note)(?: that)?[,:]? |from now on,? |(?:for us|here),? )+"
)
_ARITHMETIC = re.compile(r"(?i) (?:plus|minus|less|times|divided by|multiplied by|[-+*/]) ")


def definition_in(prompt: str) -> tuple[str, str] | None:
    text = _LEAD_IN.sub("", prompt.strip().rstrip(".!"))
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DEFINING)), None)
    if (
        match is None
        or "?" in text
        or len(match[1].split()) > 4
        or re.search(r"(?i)\b(the|i|we|and|show|give)$", match[1])
    ):
        return None
    return match[1].strip(" \"'“”").casefold(), match[2].strip(" \"'“”")


class Memory:
    def __init__(self, store: Store, keeps: bool) -> None:
        self._store = store
        self.keeps = keeps

    def definitions(self) -> dict[str, str]:
        return self._store.items(_DEFINITIONS)

    def choices(self) -> dict[str, str]:
        return self._store.items(_CHOICES)

    def items(self) -> dict[str, str]:
        return self.choices() | self.definitions()

    def define(self, phrase: str, meaning: str) -> None:
        if self.keeps:
            self._store.put(_DEFINITIONS, phrase, meaning)

    def choose(self, phrase: str, option: str) -> None:
        if self.keeps:
            self._store.put(_CHOICES, phrase, option)

    def forget(self, phrase: str) -> bool:
        kinds = (_DEFINITIONS, _CHOICES) if self.keeps else ()
        found = [
            (kind, key)
            for kind in kinds
            for key in self._store.items(kind)
            if key.casefold() == phrase.casefold()
        ]
        for kind, key in found:
            self._store.delete(kind, key)
        return bool(found)


def with_definitions(
    prompt: str, definitions: dict[str, str], applies: Callable[[str, str], bool]
) -> tuple[str, list[str]]:
    """The prompt with each defined phrase spelled out, and a note for each."""
    notes = []
    for phrase, meaning in sorted(definitions.items(), key=lambda item: -len(item[0])):
        pattern = re.compile(rf"(?<!\w){re.escape(phrase.removesuffix('s'))}s?(?!\w)", re.IGNORECASE)
        if (
            pattern.search(prompt)
            and meaning.casefold() not in prompt.casefold()
            and applies(phrase, meaning)
        ):
            spelled = f"({meaning})" if _ARITHMETIC.search(meaning) else meaning
            prompt = pattern.sub(spelled.replace("\\", r"\\"), prompt)
            notes.append(f"'{phrase}' means {meaning}, as you told me.")
    return prompt, notes
