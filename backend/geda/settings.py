"""Configuration: the environment, then a trusted `.env`, then what was chosen in the pane."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator

from geda.errors import GedaError
from geda.home import cache_folder, home_folder
from geda.providers import parts_of

# The providers' own names. Of two for one setting, the later wins.
_USUAL_NAMES = {
    "OPENAI_API_KEY": "api_key",
    "ANTHROPIC_API_KEY": "anthropic_key",
    "GEMINI_API_KEY": "google_key",
    "GOOGLE_API_KEY": "google_key",
    "AZURE_OPENAI_API_KEY": "azure_key",
    "AZURE_OPENAI_ENDPOINT": "azure_endpoint",
}


class Settings(BaseModel):
    """What is not given comes from the environment. pydantic-settings would add 45 ms to every start."""

    home: Path = Field(default_factory=home_folder)
    token: SecretStr | None = None
    allowed_hosts: str = ""

    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    anthropic_key: SecretStr | None = None
    google_key: SecretStr | None = None
    azure_key: SecretStr | None = None
    azure_endpoint: str | None = None
    planner: Literal["model", "builtin", "auto"] = "model"
    share_values: bool = True  # False keeps every cell value from the model
    embeddings: str | None = None
    model_timeout: float = Field(default=180, gt=0)  # seconds for one reply
    model_context: int = Field(default=16384, ge=2048)  # tokens that Ollama is asked to hold
    guard_model: str | None = None
    guard_base_url: str | None = None
    guard_categories: str = ""  # those that block, like "S1,S9"; empty is all but S6, specialised advice
    vision_model: str | None = None
    vision_base_url: str | None = None

    code: Literal["off", "sql", "python"] = "sql"  # what a model may write
    code_rounds: int = Field(default=3, ge=0, le=25)  # replies in a row that may fail, after the first
    code_seconds: float = Field(default=20, gt=0)
    code_memory_mb: int = Field(default=1024, ge=128)
    gateway_url: str | None = None  # Jupyter Enterprise Gateway, in place of a local kernel
    gateway_token: SecretStr | None = None
    gateway_ca: Path | None = None
    gateway_kernel: str = "python3"
    gateway_user: str = "geda"

    functions: Path | None = None  # a folder of the team's own functions
    fiscal_year_start: int = Field(default=1, ge=1, le=12)

    offline: bool = False
    cbs_url: str = "https://opendata.cbs.nl"
    ecb_url: str = "https://data-api.ecb.europa.eu"
    service_timeout: float = Field(default=60, gt=0)  # seconds of silence from an open-data service
    open_data_cache_mb: float = Field(default=500, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _with_environment(cls, given: dict[str, Any]) -> dict[str, Any]:
        return _by_field(os.environ) | given

    @field_validator("model", "guard_model", "vision_model")
    @classmethod
    def _names_its_provider(cls, model: str | None) -> str | None:
        if model:
            parts_of(model)
        return model or None

    @property
    def uses_model(self) -> bool:
        return self.model is not None and self.planner != "builtin"

    @property
    def cache(self) -> Path:
        return cache_folder(self.home)


def _by_field(variables: Mapping[str, str]) -> dict[str, str]:
    found = {name.upper(): value for name, value in variables.items() if value}
    own = {name[5:].lower(): value for name, value in found.items() if name.startswith("GEDA_")}
    return own | {field: found[name] for name, field in _USUAL_NAMES.items() if name in found}


def load_settings() -> Settings:
    settings = own_settings()
    if not Path(".env").is_file():
        return settings
    from geda.folder_settings import FolderSettings

    folder = FolderSettings(Path(), settings.home)
    values = _by_field(folder.values())
    if ignored := folder.ignored:
        print(
            f"{folder.path} is not trusted, so GEDA ignores its {', '.join(ignored)}. "
            "If the file is yours, run `geda trust`.",
            file=sys.stderr,
        )
    if any(name.endswith(("_BASE_URL", "_GUARD_MODEL", "_ENDPOINT")) for name in ignored):
        values["planner"] = (
            "builtin"  # without its own server or guard, a model could be sent what it must not
        )
    return own_settings(**values)


def own_settings(**given: Any) -> Settings:
    try:
        return Settings(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise GedaError(f"The setting GEDA_{str(problem['loc'][0]).upper()} is wrong: {reason}.") from None
