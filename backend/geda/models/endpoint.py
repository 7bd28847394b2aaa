"""Where a model is, and the key for it."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from geda.models.addresses import checked, is_local, shown
from geda.providers import PROVIDERS, Name, parts_of
from geda.settings import Settings

_OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Endpoint:
    provider: Name
    model: str
    typed: str  # the address as it was given
    key: str = field(repr=False)
    context: int
    prefix: str = "GEDA_"  # of its settings

    @classmethod
    def of(cls, settings: Settings, name: str, url: str | None, prefix: str = "GEDA_") -> "Endpoint":
        provider, model = parts_of(name)
        about = PROVIDERS[provider]
        given = url or (settings.azure_endpoint if provider == "azure" else None)
        key = getattr(settings, about.key_setting) if about.key_setting else None
        address = given or os.environ.get(about.address_variable) or about.address
        secret = key.get_secret_value().strip() if key else ""
        return cls(provider, model, address.strip(), secret, settings.model_context, prefix)

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def url(self) -> str:
        """With a scheme and without a closing slash. Raises ModelDown."""
        parts = urlsplit(checked(self.typed, f"{self.prefix}BASE_URL"))
        if self.provider == "ollama" and "://" not in self.typed and parts.port is None:
            parts = parts._replace(netloc=f"{parts.netloc}:{_OLLAMA_PORT}")
        if parts.hostname == "0.0.0.0":  # where a server listens; Windows cannot dial it
            parts = parts._replace(netloc=parts.netloc.replace("0.0.0.0", "127.0.0.1"))
        return parts.geturl().rstrip("/")

    @property
    def shown(self) -> str:
        return shown(self.typed)

    @property
    def is_usual(self) -> bool:
        """Whether it is the provider's own service."""
        return self.shown == PROVIDERS[self.provider].address

    @property
    def is_hosted(self) -> bool:
        """Whether what it is sent leaves this machine."""
        is_cloud = self.provider == "ollama" and self.model.endswith("cloud")
        return is_cloud or not is_local(self.shown)
