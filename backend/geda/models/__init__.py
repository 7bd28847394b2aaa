"""Language and embedding models."""

import os

# Pydantic AI would print a banner, and ask its makers' server for updates.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime starts its own on import
