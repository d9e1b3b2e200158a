"""From a model's name to a model, and from a provider's failure to a safe sentence."""

from __future__ import annotations

import os
from typing import Any

import pydantic_ai
from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.settings import ModelSettings

from ...core._errors import SettingsError
from ...core._model_name import ModelName
from ...core._secrets import entered_secrets
from ...core.text._language import Language, Phrase

pydantic_ai.BANNER_ENABLED = False
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")

_LOCAL_OLLAMA = "http://127.0.0.1:11434/v1"


class BrokenStream(Exception):
    """The reply ended before the provider said that it was complete."""


_CAUSES: dict[type[Exception], Phrase] = {
    exceptions.ModelAuthenticationError: Phrase(
        "The model's provider refused the API key.", "模型服务商拒绝了 API 密钥。"
    ),
    exceptions.ModelQuotaExceededError: Phrase(
        "The account at the model's provider is out of credit.", "模型服务商的账户余额不足。"
    ),
    exceptions.ModelRateLimitError: Phrase(
        "The model's provider asks you to slow down. Try again soon.", "请求过于频繁，请稍后再试。"
    ),
    exceptions.ModelNotFoundError: Phrase(
        "The provider has no model of that name.", "服务商没有这个名称的模型。"
    ),
    exceptions.ModelContextWindowExceededError: Phrase(
        "The question and its evidence overflow the model. Lower PATHFINDER_CONTEXT_TOKENS.",
        "问题和证据超出了模型的容量。请调低 PATHFINDER_CONTEXT_TOKENS。",
    ),
    exceptions.ModelTimeoutError: Phrase("The model did not reply in time.", "模型未能及时回复。"),
    exceptions.ModelConnectionError: Phrase(
        "The model could not be reached, or the connection broke.", "无法连接模型，或连接中断。"
    ),
    exceptions.UsageLimitExceeded: Phrase(
        "The model used all its steps or tokens without answering.",
        "模型用尽了步数或 token，仍未作答。",
    ),
    exceptions.UnexpectedModelBehavior: Phrase(
        "The model gave no usable reply.", "模型没有给出可用的回复。"
    ),
    BrokenStream: Phrase(
        "The model's reply broke off. Ask again.", "模型的回复中断了，请再问一次。"
    ),
    exceptions.ModelHTTPError: Phrase("The provider of the model failed.", "模型服务商出错。"),
}
_OTHER_CAUSE = Phrase("The turn failed with {name}.", "本轮因 {name} 失败。")

# Typed in, and kept out of the environment, where subprocesses and %env would see them.
_entered_keys: dict[tuple[str, str | None], str] = {}


def remember_key(name: ModelName, key: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise SettingsError("That is not an API key: it has characters that no key has.")
    _entered_keys[name.provider, name.address] = key
    entered_secrets.add(key)


def resolve_model(model: Model | str) -> Model:
    if isinstance(model, Model):
        return model
    if not isinstance(model, str):
        raise SettingsError("A model is a name, such as 'ollama:NAME', or a pydantic-ai model.")
    name = ModelName.parse(model)
    try:
        provider = _provider(name)
        inferred = infer_model(name.for_library, lambda _: provider)
    except (exceptions.UserError, ImportError, ValueError, TypeError) as error:
        hint = " In a notebook, %pathfinder key asks for it unseen." * ("API_KEY" in str(error))
        raise SettingsError(f"The model cannot be used: {error}{hint}") from None
    if not isinstance(inferred, OpenAIChatModel):
        return inferred
    # Otherwise a stream that ends half-way through a sentence passes for a whole answer.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    return type(inferred)(name.name, provider=provider, profile=profile)


def _provider(name: ModelName) -> Provider[Any]:
    key, address = _entered_keys.get((name.provider, name.address)), name.address
    if name.is_compatible_server:
        # Never OPENAI_API_KEY, which was not meant for this address.
        key = key or os.getenv("PATHFINDER_MODEL_KEY") or "none"
    if name.provider == "ollama":
        address = address or os.getenv("OLLAMA_BASE_URL") or _LOCAL_OLLAMA
    given = {"api_key": key, "base_url": address}
    kind = infer_provider_class(name.for_library.partition(":")[0])
    return kind(**{option: value for option, value in given.items() if value})


def settings_for(model: Model) -> ModelSettings:
    # Ollama's chat endpoint samples at 1.0 whatever the model's own setting, and small models
    # then lose the tool format. Hosted reasoning models refuse a temperature.
    return {"temperature": 0} if model.system == "ollama" else {}


def describe_failure(error: Exception, language: Language) -> str:
    """In our own words only: a provider's error can repeat the API key."""
    cause = next((text for kind, text in _CAUSES.items() if isinstance(error, kind)), _OTHER_CAUSE)
    status = f" (HTTP {error.status_code})" if isinstance(error, exceptions.ModelHTTPError) else ""
    return cause.say(language, name=type(error).__name__) + status
