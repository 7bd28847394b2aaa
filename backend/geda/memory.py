"""What GEDA has learned from its user: definitions, and answers to its own questions."""

import json
import re
from collections.abc import Callable, Iterator

from geda.store import Store

# A meaning is kept under [workbook, words] as JSON. Earlier releases kept choices, for all workbooks.
_DEFINITIONS, _MEANINGS, _CHOICES = "definition", "meaning", "choice"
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

    def choices(self) -> dict[str, dict[str, str]]:
        """For each workbook, what words mean there. Those under "" hold everywhere."""
        found = {"": self._store.items(_CHOICES)}
        for key, meaning in self._store.items(_MEANINGS).items():
            workbook, words = json.loads(key)
            found.setdefault(workbook, {})[words] = meaning
        return found

    def items(self) -> dict[str, str]:
        return {label: meaning for _, _, label, meaning in self._records()}

    def define(self, phrase: str, meaning: str) -> None:
        if self.keeps:
            self._store.put(_DEFINITIONS, phrase, meaning)

    def choose(self, workbook: str, phrase: str, meaning: str) -> None:
        if self.keeps:
            self._store.put(_MEANINGS, json.dumps([workbook, phrase]), meaning)

    def forget(self, phrase: str) -> bool:
        """By its label in `items`, or by its words alone in every workbook."""
        found = [
            (kind, key)
            for kind, key, label, _ in (self._records() if self.keeps else ())
            if phrase.casefold()
            in (label.casefold(), json.loads(key)[1].casefold() if kind == _MEANINGS else None)
        ]
        for kind, key in found:
            self._store.delete(kind, key)
        return bool(found)

    def _records(self) -> Iterator[tuple[str, str, str, str]]:
        """Each with its kind, key, label and meaning."""
        for kind in (_CHOICES, _MEANINGS, _DEFINITIONS):
            for key, meaning in self._store.items(kind).items():
                yield (
                    kind,
                    key,
                    "{1} (in {0})".format(*json.loads(key)) if kind == _MEANINGS else key,
                    meaning,
                )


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
