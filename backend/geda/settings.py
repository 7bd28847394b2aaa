"""Configuration: the environment, then `.env`, then what was chosen in the pane."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from geda.errors import GedaError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="GEDA_", env_file=".env", env_ignore_empty=True, extra="ignore", populate_by_name=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("GEDA", appauthor=False))
    token: SecretStr | None = None
    allowed_hosts: str = ""

    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    planner: Literal["model", "builtin", "auto"] = "model"
    share_values: bool = True  # False keeps every cell value from the model
    embeddings: str | None = None

    functions: Path | None = None  # a folder of the team's own functions
    fiscal_year_start: int = Field(default=1, ge=1, le=12)

    offline: bool = False
    cbs_url: str = "https://opendata.cbs.nl"
    ecb_url: str = "https://data-api.ecb.europa.eu"

    @field_validator("model")
    @classmethod
    def _names_its_provider(cls, model: str | None) -> str | None:
        provider, _, name = (model or "").partition(":")
        if model and not (provider in ("ollama", "openai") and name):
            raise ValueError("write it as ollama:NAME or openai:NAME")
        return model or None

    @property
    def uses_model(self) -> bool:
        return self.model is not None and self.planner != "builtin"

    @property
    def cache(self) -> Path:
        """Everything in here can be rebuilt."""
        return self.home / "cache"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise GedaError(f"The setting GEDA_{str(problem['loc'][0]).upper()} is wrong: {reason}.") from None
