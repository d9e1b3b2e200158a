"""Pieces of error messages, kept to one line."""

from collections.abc import Sequence

from pydantic import ValidationError

from .language import say

# pydantic words its own faults in English only. These are by its names for them.
_FAULTS_IN_CHINESE = {
    "missing": "缺少这一项",
    "extra_forbidden": "没有这一项",
    "greater_than": "须大于 {gt}",
    "greater_than_equal": "不能小于 {ge}",
    "less_than": "须小于 {lt}",
    "less_than_equal": "不能大于 {le}",
    "literal_error": "须是 {expected}",
    "string_too_short": "至少要有 {min_length} 个字符",
    "string_too_long": "最多 {max_length} 个字符",
    "too_long": "最多 {max_length} 项",
    "int_parsing": "须是整数",
    "int_from_float": "须是整数",
    "float_parsing": "须是数字",
    "value_error": "{error}",
}


def explain(error: ValidationError) -> str:
    """Name the first faulty field and its fault. The value is left out: it may be secret."""
    first = error.errors(include_url=False)[0]
    en = first["msg"].removeprefix("Value error, ").rstrip(".")
    zh = _FAULTS_IN_CHINESE.get(first["type"], "类型或格式不对").format(**first.get("ctx", {}))
    fault = say(f"{en}.", f"{zh.rstrip('。')}。")
    place = ".".join(str(step) for step in first["loc"])
    return f"{place}: {fault}" if place else fault


def listed(names: Sequence[str], most: int = 10) -> str:
    """Names for a message, with a count in place of the tail of a long list."""
    shown, more = "; ".join(names[:most]), len(names) - most
    return shown + say(f"; and {more} more", f"；另有 {more} 个") if more > 0 else shown


def did_you_mean(close: Sequence[str], otherwise: str) -> str:
    """The first of the `close` spellings, or else where to look for help."""
    if close:
        return say(f"Did you mean {close[0]}?", f"你是不是想写 {close[0]}？")
    return say(f"See {otherwise}.", f"请查看 {otherwise}。")
