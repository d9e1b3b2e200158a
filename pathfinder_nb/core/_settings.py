"""Settings: arguments first, then `%config Pathfinder`, then `PATHFINDER_*` variables."""

from __future__ import annotations

import sys
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ._errors import SettingsError
from ._messages import explain


def _service_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("must not hold a user name, a password or a query")
    return text.rstrip("/")


_Address = Annotated[str, AfterValidator(_service_address)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PATHFINDER_", env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    model: str | None = None
    coursescope_url: _Address = "https://rmp.richis.top"
    cc98_api_url: _Address = "https://api.cc98.org"
    timeout: float = Field(default=30, gt=0, le=600)


def load_settings(**arguments: object) -> Settings:
    """An argument of None counts as not given."""
    given = {**_notebook_config(), **{k: v for k, v in arguments.items() if v is not None}}
    try:
        return Settings(**{k: v for k, v in given.items() if v not in (None, "")})
    except ValidationError as error:
        # Not chained: pydantic's own text repeats the value, which may hold a password.
        raise SettingsError(f"Bad setting {explain(error)}") from None


def _notebook_config() -> dict[str, Any]:
    # Looked up, not imported: a script has no %config and should not pay for IPython.
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return dict(shell.config.get("Pathfinder", {})) if shell else {}
