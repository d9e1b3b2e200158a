"""How many tokens a run may use.

Ollama cuts a longer prompt without an error, and its OpenAI route neither tells the size nor can
raise it. Its own routes, beside that one, do tell.
"""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel

from ....core._errors import SettingsError
from ....core.text._language import Phrase

_USUAL_TOKENS = 32_000
_OLLAMA_PORT = 11434
_OLLAMA_DEFAULT_TOKENS = 4_096
_TOO_SMALL = Phrase(
    "Ollama gives this model a context of {size:,} tokens, and a consultation needs at least "
    "{needed:,}. Restart Ollama with OLLAMA_CONTEXT_LENGTH=16384, or raise num_ctx in the model's "
    "Modelfile.",
    "Ollama 只给这个模型 {size:,} 个 token 的上下文，而咨询至少需要 {needed:,} 个。请设置 "
    "OLLAMA_CONTEXT_LENGTH=16384 后重启 Ollama，或在模型的 Modelfile 中调高 num_ctx。",
)


async def context_size(model: Model, setting: int | None, needed: int) -> int:
    wanted = setting or min(model.context_window or _USUAL_TOKENS, _USUAL_TOKENS)
    real = await _ollama_context(model)
    if real is not None and real < needed:
        raise SettingsError(_TOO_SMALL.say(size=real, needed=needed))
    return min(wanted, real or wanted)


async def _ollama_context(model: Model) -> int | None:
    """None for any other server, and for one that does not say."""
    if not isinstance(model, OpenAIChatModel):
        return None
    if model.system != "ollama" and urlsplit(model.base_url).port != _OLLAMA_PORT:
        return None
    root = model.base_url.rstrip("/").removesuffix("/v1")
    client = model.client.with_options(base_url=f"{root}/api", max_retries=0)
    try:
        return await _context(client, model.model_name)
    except (openai.OpenAIError, ValueError):
        return None


async def _context(client: openai.AsyncOpenAI, name: str) -> int | None:
    if size := await _loaded_context(client, name):
        return size
    shown = _object(await client.post("show", body={"model": name}, cast_to=object))
    if shown.get("remote_host"):
        return None
    if declared := re.search(r"^\s*num_ctx\s+(\d+)", str(shown.get("parameters")), re.MULTILINE):
        return int(declared[1])
    # The server's own default is known only once it has loaded the model, as no prompt makes it.
    await client.post("generate", body={"model": name, "stream": False}, cast_to=object)
    return await _loaded_context(client, name) or _OLLAMA_DEFAULT_TOKENS


async def _loaded_context(client: openai.AsyncOpenAI, name: str) -> int | None:
    for each in map(_object, _object(await client.get("ps", cast_to=object)).get("models") or ()):
        is_ours = str(each.get("name")).lower() in (name.lower(), f"{name}:latest".lower())
        if is_ours and isinstance(size := each.get("context_length"), int):
            return size
    return None


def _object(reply: object) -> dict[str, Any]:
    if not isinstance(reply, dict):
        raise ValueError(type(reply).__name__)
    return reply
