"""Turns the words of a line into the arguments of a query."""

from __future__ import annotations

import difflib
import itertools
import re
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from ....core._errors import InvalidArgumentError
from ....core.queries._arguments import Words, items_of
from ....core.queries._query import Parameter, Query
from ....core.text._language import say
from ....core.text._messages import did_you_mean
from ._words import Word, phrase

_NUMBER = r"\d{1,3}[^\W\d]{0,3}"
_SUBJECT = r"[^\W\d]{2,4}"


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def positional(query: Query[Any, ...]) -> list[Parameter]:
    return [each for each in query.parameters if each.required] or query.parameters[:1]


def bind(query: Query[Any, ...], words: Iterable[Word]) -> dict[str, object]:
    arguments: dict[str, object] = {}
    loose: deque[Word] = deque()
    rest = deque(words)
    while rest:
        word = rest.popleft()
        if word.kind == "flag":
            _bind_flag(query, word.text, rest, arguments)
        else:
            loose.append(word)
    unfilled = [each for each in positional(query) if each.name not in arguments]
    for parameter in unfilled:
        if loose:
            arguments[parameter.name] = _take(parameter, loose, last=parameter is unfilled[-1])
        elif parameter.required:
            raise InvalidArgumentError(
                say(
                    f"Give {parameter.name.upper()}: {parameter.description}.",
                    f"缺少 {parameter.name.upper()}，请查看 --help。",
                )
            )
    if loose:
        extra = " ".join(word.text for word in loose)
        raise InvalidArgumentError(
            say(
                f"{extra!r} is left over. Put a value with spaces in quotes.",
                f"多出了 {extra!r}。含空格的值请加引号。",
            )
        )
    return arguments


def _bind_flag(
    query: Query[Any, ...], name: str, rest: deque[Word], arguments: dict[str, object]
) -> None:
    parameters = {each.name: each for each in query.parameters}
    value: object
    if name == "all" and query.is_paged:
        name, value = "limit", None
    elif name not in parameters:
        close = difflib.get_close_matches(name, parameters, n=1)
        hint = did_you_mean([flag_of(each) for each in close], "--help")
        raise InvalidArgumentError(
            say(f"There is no {flag_of(name)} here. {hint}", f"这里没有 {flag_of(name)}。{hint}")
        )
    elif parameters[name].words is Words.SWITCH:
        value = True
    elif not rest or rest[0].kind in ("flag", "comma"):
        raise InvalidArgumentError(
            say(f"{flag_of(name)} needs a value.", f"{flag_of(name)} 缺少值。")
        )
    else:
        value = _take(parameters[name], rest, last=False)
    if name not in arguments:
        arguments[name] = value
    elif parameters[name].words in (Words.NAMES, Words.COURSES, Words.EACH):
        arguments[name] = _flattened([arguments[name], value])
    else:
        raise InvalidArgumentError(
            say(f"{flag_of(name)} is set twice.", f"{flag_of(name)} 设置了两次。")
        )


def _take(parameter: Parameter, words: deque[Word], *, last: bool) -> object:
    available = list(itertools.takewhile(lambda word: word.kind != "flag", words))
    count = len(available)
    if parameter.words is Words.ONE:
        count = 1
    elif parameter.words is Words.COURSES and not last:
        count = _course_words(available)
    elif parameter.words is Words.NAMES and not last:
        count = _name_words(available)
    taken = [words.popleft() for _ in range(count)]
    if len(taken) == 1:
        return taken[0].value
    if parameter.words is Words.PHRASE:
        return phrase(taken)
    if parameter.words is Words.EACH:
        return _flattened(word.value for word in taken if word.kind != "comma")
    return names_in(taken)


def names_in(words: Sequence[Word]) -> object:
    """A list split at commas and quotes; or a lone word's own value, which may be any variable."""
    return words[0].value if len(words) == 1 else _flattened(_joined(words))


def _joined(words: Sequence[Word]) -> Iterable[object]:
    for kind, run in itertools.groupby(words, key=lambda word: word.kind):
        if kind == "plain":
            yield " ".join(word.text for word in run)
        elif kind == "whole":
            yield from (word.value for word in run)


def _flattened(values: Iterable[object]) -> list[object]:
    try:
        return [item for value in values for item in items_of(value)]
    except ValueError as error:
        raise InvalidArgumentError(f"{error}.".capitalize()) from None


def _name_words(words: Sequence[Word]) -> int:
    """Names run on until a quoted word stands next to another word with no comma between."""
    for count, pair in enumerate(itertools.pairwise(words), 1):
        kinds = {word.kind for word in pair}
        if "whole" in kinds and "comma" not in kinds:
            return count
    return len(words)


def _course_words(words: Sequence[Word]) -> int:
    """How many of the leading words are courses: two of `ECS 20 Ty Feng`."""
    count = _one_course(words[:3]) or 1
    while count < len(words):
        if words[count].kind == "comma":
            count += 1 + (_one_course(words[count + 1 : count + 4]) or 1)
        elif more := _one_course(words[count : count + 3]):
            count += more
        else:
            break
    return min(count, len(words))


def _one_course(words: Sequence[Word]) -> int:
    plain = [word.text for word in itertools.takewhile(lambda w: w.kind == "plain", words)]
    for count in range(len(plain), 0, -1):
        if re.fullmatch(
            rf"{_SUBJECT}[ -]?(?:{_NUMBER}|\d{{1,3}} [^\W\d])", " ".join(plain[:count])
        ):
            return count
    return 0
