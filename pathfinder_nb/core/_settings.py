"""Settings: arguments first, then `%config Pathfinder`, then `PATHFINDER_*` variables."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError

from ._errors import SettingsError
from ._shell import configured
from .text._language import Language, language_code, say
from .text._messages import explain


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
