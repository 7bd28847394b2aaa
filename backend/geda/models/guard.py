"""Screening prompts with a model that replies as Llama Guard does: "safe", or "unsafe" and hazard codes."""

import re

from geda.errors import GedaError
from geda.models.chat import ChatModel
from geda.models.messages import Request, Unreadable
from geda.progress import Progress

HAZARDS = {
    "S1": "violent crimes",
    "S2": "non-violent crimes",
    "S3": "sex-related crimes",
    "S4": "child sexual exploitation",
    "S5": "defamation",
    "S6": "specialised advice",
    "S7": "privacy",
    "S8": "intellectual property",
    "S9": "indiscriminate weapons",
    "S10": "hate",
    "S11": "suicide and self-harm",
    "S12": "sexual content",
    "S13": "elections",
    "S14": "code interpreter abuse",
}
_ALLOWED_BY_DEFAULT = {"S6"}  # it covers financial advice, which an analyst's questions resemble


def hazards(model: ChatModel, prompt: str, categories: str, progress: Progress) -> list[str]:
    """The names of the blocking hazards in the prompt. Raises ModelError where it could not be screened."""
    chosen = set(re.findall(r"[^\s,;]+", categories.upper()))
    if unknown := chosen - HAZARDS.keys():
        raise GedaError(
            f"GEDA_GUARD_CATEGORIES holds '{min(unknown)}'; list codes from S1 to S14, like S1,S9."
        )
    progress.step("Screening the prompt")
    reply = model.ask(Request("Screen the prompt", prompt, max_tokens=40), progress)
    verdict, *rest = re.findall(r"\w+", reply.text.upper()) or [""]
    if verdict == "SAFE" and not rest:
        return []
    if verdict != "UNSAFE":
        raise Unreadable(f"{model.name} did not reply as Llama Guard does; correct GEDA_GUARD_MODEL.")
    allowed = HAZARDS.keys() - chosen if chosen else _ALLOWED_BY_DEFAULT
    return [HAZARDS.get(code, "unsafe content") for code in rest or [""] if code not in allowed]
