"""From a model's name to a model, and from a provider's failure to a safe sentence."""

from __future__ import annotations

import os

import pydantic_ai
from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model
from pydantic_ai.settings import ModelSettings

from ..core._errors import SettingsError

pydantic_ai.BANNER_ENABLED = False
os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")

_CAUSES: dict[type[Exception], str] = {
    exceptions.ModelAuthenticationError: "The model's provider refused the API key.",
    exceptions.ModelQuotaExceededError: "The account at the model's provider is out of credit.",
    exceptions.ModelRateLimitError: "The model's provider asks you to slow down. Try again soon.",
    exceptions.ModelNotFoundError: "The provider has no model of that name.",
    exceptions.ModelContextWindowExceededError: "The question and its evidence overflow the model.",
    exceptions.ModelTimeoutError: "The model did not reply in time.",
    exceptions.ModelConnectionError: "The model could not be reached. Check its address.",
    exceptions.UsageLimitExceeded: "The model used all its steps without answering.",
    exceptions.UnexpectedModelBehavior: "The model gave no usable reply.",
}


def resolve_model(model: Model | str) -> Model:
    try:
        return infer_model(model)
    except (exceptions.UserError, ImportError) as error:
        raise SettingsError(f"The model cannot be used: {error}") from None


def settings_for(model: Model) -> ModelSettings:
    # Ollama's chat endpoint samples at 1.0 whatever the model's own setting, and small models
    # then lose the tool format. Hosted reasoning models refuse a temperature.
    return {"temperature": 0} if model.system == "ollama" else {}


def describe_failure(error: Exception) -> str:
    """In our own words only: a provider's error can repeat the API key."""
    cause = next((text for kind, text in _CAUSES.items() if isinstance(error, kind)), None)
    if isinstance(error, exceptions.ModelHTTPError):
        return f"{cause or 'The provider of the model failed.'} (HTTP {error.status_code})"
    return cause or f"The model failed with {type(error).__name__}."
