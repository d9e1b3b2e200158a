"""Hidden entry of the model's API key."""

from ..core._errors import SettingsError
from ..core._model_name import ModelName
from ..core._secrets import ask
from ..core._settings import load_settings
from ..core.text._language import say


def ask_for_key() -> None:
    if not (model := load_settings().model):
        raise SettingsError(
            say(
                "Name the model first, with %config Pathfinder.model.",
                "请先用 %config Pathfinder.model 指定模型。",
            )
        )
    name = ModelName.parse(model)
    key = ask(say(f"API key for {name}", f"{name} 的 API 密钥"), hidden=True).strip()
    from ..consultation.agent._models import remember_key

    remember_key(name, key)
