"""Settings: arguments first, then `%config Pathfinder`, then `PATHFINDER_*` variables."""

from __future__ import annotations

import getpass
import os
import re
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError

from .errors import SettingsError
from .language import Language, Phrase, language_code, say
from .messages import explain
from .shell import configured


def service_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(
            say(
                "must be an address that starts with http:// or https://",
                "必须是以 http:// 或 https:// 开头的地址",
            )
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            say(
                "must not hold a user name, a password or a query", "不能包含用户名、密码或查询参数"
            )
        )
    return text.rstrip("/")


def is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def can_carry_secrets(address: str) -> bool:
    return urlsplit(address).scheme == "https" or is_loopback(address)


_Address = Annotated[str, AfterValidator(service_address)]


class Settings(BaseModel, str_strip_whitespace=True, frozen=True):
    model: str | None = None
    language: Annotated[Language, BeforeValidator(language_code)] | None = None
    context_tokens: int | None = Field(default=None, ge=4_096, le=2_000_000)
    coursescope_url: _Address = "https://rmp.richis.top"
    cc98_api_url: _Address = "https://api.cc98.org"
    cc98_auth_url: _Address | None = None
    cc98_client_id: str | None = None
    cc98_client_secret: SecretStr | None = None
    data_dir: Path | None = None
    grades: str | None = None
    catalog: str | None = None
    catalog_url: _Address = "https://catalog.ucdavis.edu"
    campus_rules: Path | None = None
    readings: Path | None = None
    turn_timeout: float = Field(default=300, gt=0, le=86_400)
    timeout: float = Field(default=30, gt=0, le=600)


def load_settings(**arguments: object) -> Settings:
    """A value that is None or empty counts as not given."""
    # Read by hand: importing pydantic-settings would add a tenth to the first query.
    values = {name: configured(name) for name in Settings.model_fields}
    values |= {name: value for name, value in arguments.items() if value not in (None, "")}
    try:
        return Settings.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as error:
        # Not chained: pydantic's own text repeats the value, which may hold a password.
        raise SettingsError(
            say(f"Bad setting {explain(error)}", f"设置有误：{explain(error)}")
        ) from None


def timeout_setting(otherwise: float = 30) -> float:
    """Read at each request, so that raising it helps the clients that already exist."""
    return otherwise if configured("timeout") is None else load_settings().timeout


# The setting that names a model: `provider:name`, `provider:name@address` or `name@address`.

_COMPATIBLE = "compatible"
_ALIASES = {"gemini": "google", "claude": "anthropic"}
# Before an address, anything else is part of the model's own name, as in qwen3:8b@http://….
_TAKE_AN_ADDRESS = {"deepseek", "openai", "openai-chat", "anthropic", "google", "ollama"}


class ModelName(NamedTuple):
    provider: str
    name: str
    address: str | None

    @classmethod
    def parse(cls, text: str) -> ModelName:
        whole, *addresses = re.split(r"@(?=https?://)", text.strip(), maxsplit=1)
        provider, _, name = whole.partition(":")
        provider = _ALIASES.get(provider.lower(), provider.lower())
        try:
            address = service_address(addresses[0]) if addresses else None
        except ValueError as error:
            raise SettingsError(
                say(f"The model's address {error}.", f"模型的地址有误：{error}。")
            ) from None
        if address and whole and not (name and provider in _TAKE_AN_ADDRESS):
            return cls(_COMPATIBLE, whole, address)
        if not name or name.startswith("//"):
            # The text is not repeated: it may be a key, pasted in the wrong place.
            raise SettingsError(
                say(
                    "Unknown model. Write PROVIDER:NAME, with deepseek, openai, anthropic, gemini "
                    "or ollama; or NAME@ADDRESS for an OpenAI-compatible server.",
                    "无法识别该模型。请写成 服务商:名称，服务商可以是 deepseek、openai、anthropic、"
                    "gemini 或 ollama；OpenAI 兼容的服务器请写成 名称@地址。",
                )
            )
        return cls(provider, name.strip(), address)

    @property
    def is_compatible_server(self) -> bool:
        return self.provider == _COMPATIBLE

    @property
    def for_library(self) -> str:
        return f"{'openai-chat' if self.is_compatible_server else self.provider}:{self.name}"

    def __str__(self) -> str:
        prefix = "" if self.is_compatible_server else f"{self.provider}:"
        return f"{prefix}{self.name}@{self.address}" if self.address else prefix + self.name


# Hidden entry of a key or a password.

_NOT_PRIVATE = Phrase(
    "This is a public Binder, run by others and not private. Enter nothing that you cannot afford "
    "to lose; leave it empty to cancel.",
    "这是由他人运行的公共 Binder，并不私密。请勿输入任何不能泄露的内容；留空即可取消。",
)

entered_secrets: set[str] = set()
"""The keys that this kernel keeps, so that an export can leave them out. No password is here."""


def is_public_binder() -> bool:
    """BinderHub sets these in every session. Whose hub it is, we cannot tell."""
    return any(os.getenv(f"BINDER_{name}") for name in ("LAUNCH_HOST", "REPO_URL", "SERVICE_HOST"))


def ask(what: str, *, hidden: bool = False) -> str:
    if hidden and is_public_binder():
        print(_NOT_PRIVATE.say(), flush=True)
    try:
        # Looked up now: a kernel replaces both while a cell runs.
        answer = getpass.getpass(f"{what}: ") if hidden else input(f"{what}: ")
    except (NotImplementedError, EOFError):  # the first is a headless kernel's
        raise SettingsError(
            say(f"Nobody is here to type the {what}.", f"现在没有人可以输入{what}。")
        ) from None
    if not answer.strip():
        raise SettingsError(say(f"The {what} was left empty.", f"没有填写{what}。"))
    return answer
