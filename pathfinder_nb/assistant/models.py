"""From a model's name to a model, and from a provider's failure to a safe sentence."""

from __future__ import annotations

import os
from typing import Any, cast
from urllib.parse import urlsplit

import pydantic_ai
from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.settings import ModelSettings

from ..core.errors import SettingsError
from ..core.language import Phrase, say
from ..core.settings import ModelName, entered_secrets

pydantic_ai.BANNER_ENABLED = False
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")

OLLAMA_PORT = 11434

_LOCAL_OLLAMA = f"http://127.0.0.1:{OLLAMA_PORT}"


class BrokenStream(Exception):
    """The reply ended before the provider said that it was complete."""


class RanOutOfRoom(Exception):
    """The reply reached the provider's length limit before any of it was an answer."""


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
        "The provider has no model of that name, or its address is wrong; most end in /v1.",
        "服务商没有这个名称的模型，或者地址有误；地址通常以 /v1 结尾。",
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
    exceptions.ContentFilterError: Phrase(
        "The provider's content filter stopped the reply, so there is no answer.",
        "模型服务商的内容过滤中止了回复，因此没有回答。",
    ),
    RanOutOfRoom: Phrase(
        "The model's reply was cut off at its length limit before it had an answer.",
        "模型的回复达到长度上限而被截断，尚未给出回答。",
    ),
    exceptions.UnexpectedModelBehavior: Phrase(
        "The model gave no usable reply.", "模型没有给出可用的回复。"
    ),
    BrokenStream: Phrase(
        "The model's reply broke off. Ask again.", "模型的回复中断了，请再问一次。"
    ),
    exceptions.ModelHTTPError: Phrase("The provider of the model failed.", "模型服务商出错。"),
}
_NOT_IN_THE_REGION = Phrase(
    "The model's provider does not serve your country or region.",
    "模型服务商不向你所在的国家或地区提供服务。",
)
_NOT_ALLOWED = Phrase(
    "The model's provider does not allow this request from your account or region.",
    "模型服务商不允许你的账户或所在地区发出这个请求。",
)
_OTHER_CAUSE = Phrase("The turn failed with {name}.", "本轮因 {name} 失败。")
_UNUSABLE = Phrase(
    "The model cannot be used: {error} If it needs a key, %pathfinder key asks for it unseen.",
    "无法使用该模型：{error} 如需密钥，可用 %pathfinder key 以不显示的方式输入。",
)

# Typed in, and kept out of the environment, where subprocesses and %env would see them.
_entered_keys: dict[tuple[str, str | None], str] = {}


def remember_key(name: ModelName, key: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(
            say(
                "That is not an API key: it has characters that no key has.",
                "这不是 API 密钥：其中有密钥不会包含的字符。",
            )
        )
    _entered_keys[name.provider, name.address] = key
    entered_secrets.add(key)


def resolve_model(model: Model | str) -> Model:
    if isinstance(model, Model):
        return model
    if not isinstance(model, str):
        raise SettingsError(
            say(
                "A model is a name, such as 'ollama:NAME', or a pydantic-ai model.",
                "模型须是名称（如 'ollama:NAME'）或 pydantic-ai 模型。",
            )
        )
    name = ModelName.parse(model)
    try:
        provider = _provider(name)
        inferred = infer_model(name.for_library, lambda _: provider)
    except (exceptions.UserError, ImportError, ValueError, TypeError) as error:
        raise SettingsError(_UNUSABLE.say(error=error)) from None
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
    if address and (name.provider == "ollama" or urlsplit(address).port == OLLAMA_PORT):
        # Ollama's own manual gives its address without the path of its OpenAI route.
        address = address.rstrip("/").removesuffix("/v1").removesuffix("/api") + "/v1"
    given: dict[str, Any] = {"api_key": key, "base_url": address}
    if name.for_library.startswith("google"):
        from google.genai.types import HttpRetryOptions

        # The other providers' libraries do this unasked.
        given["retry_options"] = HttpRetryOptions(attempts=3, initial_delay=0.5, max_delay=8)
    kind = infer_provider_class(name.for_library.partition(":")[0])
    return kind(**{option: value for option, value in given.items() if value})


def settings_for(model: Model) -> ModelSettings:
    settings: dict[str, Any] = {}
    if model.system == "ollama":
        # Its chat route samples at 1.0 whatever the model's own setting, and small models then
        # lose the tool format. Hosted reasoning models refuse a temperature.
        settings["temperature"] = 0
    if model.system == "anthropic":
        # The first mark is shared by every question; the second follows the growing history.
        settings |= {"anthropic_cache_instructions": True, "anthropic_cache": True}
    if isinstance(
        model.wrapped if isinstance(model, WrapperModel) else model, OpenAIResponsesModel
    ):
        # Otherwise OpenAI keeps each request, and requests hold students' grades.
        settings["openai_store"] = False
    return cast("ModelSettings", settings)


def describe_failure(error: Exception) -> str:
    """In our own words only: a provider's error can repeat the API key."""
    cause = next((text for kind, text in _CAUSES.items() if isinstance(error, kind)), _OTHER_CAUSE)
    if not isinstance(error, exceptions.ModelHTTPError):
        return cause.say(name=type(error).__name__)
    if error.status_code == 403 and isinstance(error, exceptions.ModelAuthenticationError):
        is_the_region = "unsupported_country_region_territory" in str(error.body)
        cause = _NOT_IN_THE_REGION if is_the_region else _NOT_ALLOWED
    return f"{cause.say()} (HTTP {error.status_code})"
