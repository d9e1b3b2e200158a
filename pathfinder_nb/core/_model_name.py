"""The setting that names a model: `provider:name`, `provider:name@address` or `name@address`."""

from __future__ import annotations

import re
from typing import NamedTuple

from ._errors import SettingsError
from ._settings import service_address
from .text._language import say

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
