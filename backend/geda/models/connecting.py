"""Each provider as a model of Pydantic AI. A provider's library is imported only when it is used."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, assert_never
from urllib.parse import parse_qsl, urlsplit

import httpx2
import truststore
from pydantic_ai.models import Model

from geda.models.addresses import is_local
from geda.models.endpoint import Endpoint
from geda.models.messages import ModelDown
from geda.providers import PROVIDERS

# Anthropic demands a cap. The others get none: thinking counts against it, and the time limit ends a ramble.
_ANTHROPIC_TOKENS = 16_000


@asynccontextmanager
async def connected(endpoint: Endpoint) -> AsyncIterator[Model]:
    """It never retries: `watched.py` does, in one way for all."""
    url, about = endpoint.url, PROVIDERS[endpoint.provider]
    if about.key_setting and not endpoint.key and (endpoint.is_usual or endpoint.provider == "azure"):
        raise ModelDown(
            f"No key is set for {about.title}; paste one in Settings, or set {about.key_variable}."
        )
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise ModelDown(f"{about.key_variable} holds characters that no key has; copy the key again.")
    timeout = httpx2.Timeout(3600, connect=10)
    async with httpx2.AsyncClient(timeout=timeout, trust_env=not is_local(url), verify=_trust()) as http:
        yield _model(endpoint, http)


async def model_names(model: Any, endpoint: Endpoint) -> list[str]:
    if endpoint.provider == "ollama":
        return list(await model.names())
    if endpoint.provider == "google":
        found = await model.client.aio.models.list()
        return sorted([one.name.removeprefix("models/") async for one in found])
    return sorted(one.id for one in (await model.client.models.list()).data or [])


def _model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    key = endpoint.key or "none"
    match endpoint.provider:
        case "openai" | "azure":
            return _openai(endpoint, key, http)
        case "anthropic":
            from anthropic import AsyncAnthropic
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            client = AsyncAnthropic(
                api_key=key, base_url=endpoint.url.removesuffix("/v1"), http_client=http, max_retries=0
            )
            return AnthropicModel(
                endpoint.model,
                provider=AnthropicProvider(anthropic_client=client),
                settings={"max_tokens": _ANTHROPIC_TOKENS, "cache": True},
            )
        case "google":
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            google = GoogleProvider(api_key=key, base_url=endpoint.url, http_client=http)
            return GoogleModel(endpoint.model, provider=google)
        case "ollama":
            from geda.models.ollama import OllamaModel

            return OllamaModel(endpoint, _trust())
        case other:
            assert_never(other)


def _openai(endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> Model:
    """Azure's portal gives a whole deployment address, with its `?api-version=`."""
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    parts = urlsplit(endpoint.url)
    query = dict(parse_qsl(parts.query))
    base = parts._replace(query="").geturl().rstrip("/").removesuffix("/chat/completions")
    is_azure = endpoint.provider == "azure" or "api-version" in query
    if is_azure and "/deployments/" not in base:
        path = f"deployments/{endpoint.model}" if "api-version" in query else "v1"
        base = f"{base.partition('/openai/')[0].removesuffix('/openai')}/openai/{path}"
    client = AsyncOpenAI(
        api_key=key,
        base_url=base,
        default_query=query,
        default_headers={"api-key": key} if is_azure else None,
        http_client=http,
        max_retries=0,
    )
    provider = OpenAIProvider(openai_client=client)
    if endpoint.is_usual:  # its reasoning models take tools only here
        unkept = OpenAIResponsesModelSettings(openai_store=False)
        return OpenAIResponsesModel(endpoint.model, provider=provider, settings=unkept)
    return OpenAIChatModel(endpoint.model, provider=provider)


@cache
def _trust() -> ssl.SSLContext:
    """The system's certificates, among which a company's proxy has its own."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
