"""The providers of language models. A new one is a line here and a branch in `models/connecting.py`."""

from dataclasses import dataclass
from typing import Literal, TypeGuard

Name = Literal["openai", "anthropic", "google", "azure", "ollama"]


@dataclass(frozen=True)
class Provider:
    title: str
    key_setting: str | None  # the field of `Settings` that holds its key
    key_variable: str
    address: str  # empty where the user must give it
    address_variable: str
    recommended: tuple[str, ...]


PROVIDERS: dict[Name, Provider] = {
    "openai": Provider(
        "OpenAI",
        "api_key",
        "OPENAI_API_KEY",
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        ("gpt-6.1-terra", "gpt-6.1-sol"),
    ),
    "anthropic": Provider(
        "Anthropic",
        "anthropic_key",
        "ANTHROPIC_API_KEY",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("claude-sonnet-4-6", "claude-haiku-4-5"),
    ),
    "google": Provider(
        "Google",
        "google_key",
        "GOOGLE_API_KEY",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("gemini-flash-latest", "gemini-pro-latest"),
    ),
    "azure": Provider("Azure OpenAI", "azure_key", "AZURE_OPENAI_API_KEY", "", "AZURE_OPENAI_ENDPOINT", ()),
    "ollama": Provider(
        "Ollama", None, "OLLAMA_API_KEY", "http://127.0.0.1:11434", "OLLAMA_HOST", ("qwen3:8b", "gpt-oss:20b")
    ),
}
FORMS = ", ".join(f"{name}:NAME" for name in PROVIDERS)


def is_provider(name: str) -> TypeGuard[Name]:
    return name in PROVIDERS


def parts_of(model: str) -> tuple[Name, str]:
    """The provider and the model's own name. Raises ValueError."""
    provider, _, name = model.partition(":")
    if not (is_provider(provider) and name.strip()):
        raise ValueError(f"write it as one of {FORMS}")
    return provider, name
