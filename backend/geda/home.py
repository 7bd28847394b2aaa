"""GEDA's per-user folder, found without loading the settings."""

import os
from pathlib import Path

import platformdirs

SETTING_PREFIXES = ("GEDA_", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "AZURE_", "OLLAMA_")


def home_folder() -> Path:
    return Path(os.environ.get("GEDA_HOME") or platformdirs.user_data_path("GEDA", appauthor=False))


def cache_folder(home: Path) -> Path:
    """Everything in here can be rebuilt."""
    return home / "cache"


def running_file(home: Path) -> Path:
    """It says how to reach the backend that is running."""
    return home / "running.json"
