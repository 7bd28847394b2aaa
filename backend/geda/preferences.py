"""The settings chosen in the pane. The environment wins over them, and keys live in the keyring."""

from typing import Any, Literal

from pydantic import BaseModel, Field, SecretStr, ValidationError

from geda.errors import GedaError
from geda.models.endpoint import Endpoint
from geda.providers import PROVIDERS, Provider, parts_of
from geda.settings import Settings
from geda.store import Store

_RECORD = ("preferences", "1")  # the key is the record's version
_TOLD = ("preferences", "told what the agent sends")
_SERVICE = "GEDA"
_KEYS = {provider.key_setting for provider in PROVIDERS.values() if provider.key_setting}


class Choices(BaseModel):
    model: str | None = Field(default=None, pattern=rf"^({'|'.join(PROVIDERS)}):\S", max_length=200)
    base_url: str | None = Field(default=None, max_length=500)
    planner: Literal["model", "builtin", "auto"] = "model"
    share_values: bool = True


class Preferences:
    def __init__(self, environment: Settings) -> None:
        self._environment = environment
        self._store = Store(environment.home)

    @property
    def fixed(self) -> set[str]:
        """The settings that the environment has made."""
        names = self._environment.model_fields_set & {*Choices.model_fields, *_KEYS}
        # An address saved for another model must not receive this one's requests.
        return names | {"base_url"} if "model" in names else names

    @property
    def must_ask(self) -> bool:
        """Whether the user has yet to say if a hosted model may be sent cell values."""
        return "share_values" not in self.fixed and self._saved().share_values and not self._store.get(*_TOLD)

    def settings(self, choices: Choices | None = None, key: SecretStr | None = None) -> Settings:
        """With the saved choices, or with others that are being tried."""
        chosen = (choices or self._saved()).model_dump(exclude=self.fixed)
        settings = self._environment.model_copy(update=chosen)
        if (name := _provider(settings).key_setting) and name not in self.fixed:
            setattr(settings, name, key or self._saved_key(settings))
        if chosen.get("model") and settings.model and self.must_ask:  # chosen when a model was sent less
            settings.share_values = not Endpoint.of(settings, settings.model, settings.base_url).is_hosted
        return settings

    def save(self, choices: Choices, key: SecretStr | None = None) -> None:
        settings = self.settings(choices, key)
        if key:
            _keyring("set_password", _account(settings), key.get_secret_value())
            self._store.put("key in keyring", _account(settings), True)
        self._store.put(*_RECORD, self._saved().model_dump() | choices.model_dump(exclude=self.fixed))
        if settings.model and Endpoint.of(settings, settings.model, settings.base_url).is_hosted:
            self._store.put(*_TOLD, True)  # the form says it

    def share(self, share_values: bool) -> None:
        self._store.put(*_RECORD, self._saved().model_dump() | {"share_values": share_values})
        self._store.put(*_TOLD, True)

    def forget_key(self) -> None:
        settings = self.settings()
        if self._saved_key(settings):
            _keyring("delete_password", _account(settings))
        self._store.delete("key in keyring", _account(settings))

    def _saved(self) -> Choices:
        try:
            return Choices.model_validate(self._store.get(*_RECORD) or {})
        except ValidationError:
            return Choices(share_values=False)  # damaged, so assume the careful choice

    def _saved_key(self, settings: Settings) -> SecretStr | None:
        # Opening the keyring can bring up a dialog, so it is opened only where a key was put there.
        if not self._store.get("key in keyring", _account(settings)):
            return None
        try:
            key = _keyring("get_password", _account(settings))
        except GedaError:
            return None  # the built-in planner needs none, and a model's client says that it is missing
        return SecretStr(key) if key else None


def _account(settings: Settings) -> str:
    """A key is kept under its server's address, so that no other server is ever sent it."""
    return settings.base_url or _provider(settings).title


def _provider(settings: Settings) -> Provider:
    return PROVIDERS[parts_of(settings.model)[0] if settings.model else "openai"]


def _keyring(action: str, *arguments: str) -> Any:
    import keyring

    try:
        return getattr(keyring, action)(_SERVICE, *arguments)
    except keyring.errors.KeyringError:
        raise GedaError(
            "The system keyring is locked or missing, so the key cannot be kept there; unlock it, or set "
            "the key in the environment, as OPENAI_API_KEY or the like."
        ) from None
