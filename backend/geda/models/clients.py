"""From settings to models. Nothing here touches the network or imports a provider's library until asked."""

from typing import Literal

from geda.models import schemas
from geda.models.chat import ChatModel
from geda.models.messages import Message, ModelError, Request, Server, Unreadable
from geda.models.ollama_server import OllamaServer
from geda.models.openai_server import OpenAIServer
from geda.progress import SILENT, Progress
from geda.settings import Settings


def connect(settings: Settings) -> ChatModel | None:
    """The model that plans and writes code, unless none is set or the planner is `builtin`."""
    if settings.model is None or settings.planner == "builtin":
        return None
    return _model(settings, settings.model, settings.base_url, "GEDA_")


def connect_helper(settings: Settings, role: Literal["guard", "vision"]) -> ChatModel | None:
    """On the main model's server, unless it has an address or a provider of its own."""
    name, url = getattr(settings, f"{role}_model"), getattr(settings, f"{role}_base_url")
    if name is None or settings.planner == "builtin":
        return None
    shares_server = (settings.model or name).partition(":")[0] == name.partition(":")[0]
    return _model(
        settings, name, url or (settings.base_url if shares_server else None), f"GEDA_{role.upper()}_"
    )


def list_models(settings: Settings, provider: Literal["ollama", "openai"] = "ollama") -> list[str]:
    """What the provider's server offers, written for GEDA_MODEL. Raises ModelError."""
    url = settings.base_url if (settings.model or provider).startswith(provider) else None
    return [f"{provider}:{name}" for name in _model(settings, f"{provider}:", url, "GEDA_").models()]


def try_model(settings: Settings, progress: Progress = SILENT) -> str:
    """Send one small request that holds no data, and say how it went. Raises ModelError."""
    if settings.model is None:
        raise ModelError("No model is set; set GEDA_MODEL to ollama:NAME or openai:NAME.")
    model = _model(settings, settings.model, settings.base_url, "GEDA_")
    schema = schemas.record({"ready": schemas.choice(["yes"])})
    reply = model.ask(
        Request("Test", [Message("user", 'Reply in JSON: {"ready": "yes"}')], schema, 50), progress
    )
    if "ready" not in reply.json():
        raise Unreadable(f"{model.name} replies, but not in the form it was asked for; try a larger model.")
    return f"{model.name} at {model.server.address} replied in {reply.seconds:.1f} s."


def _model(settings: Settings, name: str, url: str | None, prefix: str) -> ChatModel:
    provider, _, model = name.partition(":")
    server: Server
    if provider == "ollama":
        server = OllamaServer(model, url, settings.model_context, f"{prefix}BASE_URL")
    else:
        key = settings.api_key.get_secret_value() if settings.api_key else None
        server = OpenAIServer(model, url, key, f"{prefix}BASE_URL")
    return ChatModel(name, server, settings.model_timeout, f"{prefix}MODEL")
