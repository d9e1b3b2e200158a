"""Binds the words of a magic's line to a command's arguments, and says what is wrong with them."""

from __future__ import annotations

import ast
import contextlib
import inspect
import itertools
import re
import sys
import textwrap
import warnings
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, TypeVar

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..core.arguments import Words, items_of
from ..core.errors import InvalidArgumentError, PathfinderWarning
from ..core.language import Public, say
from ..core.messages import did_you_mean
from ..core.names import closest
from ..core.privacy import Privacy, output_metadata
from ..core.queries import Parameter, Query
from .session import Session

# Splits a magic's line into words as people type them, the same on every platform.

LONGEST_LINE = 50_000

_COMMAS = ",，、"
_ENDS_A_WORD = rf"(?=[\s{_COMMAS}]|$)"
_NAME = r"[^\W\d]\w*"
_STEP = re.compile(rf"""\.(?P<attribute>{_NAME})|\[(?P<item>-?\d+|"[^"\\]*"|'[^'\\]*')\]""")
_PATH = rf"""{_NAME}(?:\.{_NAME}|\[(?:-?\d+|"[^"\\]*"|'[^'\\]*')\])*"""
# A quote opens only at the start of a word and closes only at the end, so O'Neil needs no escape.
_WORD = re.compile(
    rf"""
      (?P<comment>\#(?:\s.*)?$)
    | (?P<comma>[{_COMMAS}])
    | (?P<flag>(?:--|—|–|－－)[A-Za-z][\w-]*|-h(?!\S))=?
    | ["“”＂](?P<double>.*?)["“”＂]{_ENDS_A_WORD}
    | ['‘’](?P<single>.*?)['‘’]{_ENDS_A_WORD}
    | (?P<unclosed>["“”＂'‘’])
    | (?:\$(?P<dollar>{_PATH})|\{{\ *(?P<braced>{_PATH})\ *\}}){_ENDS_A_WORD}
    | (?P<expression>[^\s{_COMMAS}{{]*\{{[^{{}}]*\}}|\${_NAME}[.\[(]\S+)
    | (?P<plain>[^\s{_COMMAS}]+)
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Word:
    kind: Literal["plain", "whole", "flag", "comma"]
    """A `whole` word, quoted or from a variable, is never joined to its neighbours."""
    text: str
    value: object = None


Flag = list[Word] | None
"""A command's flag, as the words that follow it."""

_FLAG_AGAIN = Word("comma", "--", ",")
"""It stands between the values of a flag that is given twice."""


def split_words(line: str, variables: Mapping[str, object]) -> list[Word]:
    if len(line) > LONGEST_LINE:
        raise InvalidArgumentError(
            say(
                f"A line has at most {LONGEST_LINE:,} characters. Pass a long list as $variable.",
                f"一行最多 {LONGEST_LINE:,} 个字符。长列表请用 $变量 传入。",
            )
        )
    words = []
    for match in _WORD.finditer(line):
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "unclosed":
            raise InvalidArgumentError(
                say(
                    f"A quote is not closed: {line[match.start() :][:40]}",
                    f"引号没有闭合：{line[match.start() :][:40]}",
                )
            )
        if kind == "expression":
            raise InvalidArgumentError(
                say(
                    f"{text[:40]} is not filled in. A whole word can be $name, {{row.course}} or "
                    "{names[0]}: work out anything else in a variable first. If it is text, put "
                    "it in quotes.",
                    f"{text[:40]} 无法代入。一个完整的词可以写成 $name、{{row.course}} 或 "
                    "{names[0]}；其他表达式请先存入变量。如果它是文字，请加引号。",
                )
            )
        if kind in ("dollar", "braced"):
            words.append(Word("whole", match[0], _value_at(text, variables)))
        elif kind in ("double", "single"):
            words.append(Word("whole", text, text))
        elif kind == "flag":
            name = text.lstrip("-—–－").lower().replace("-", "_")
            words.append(Word("flag", "help" if name == "h" else name))
        elif kind != "comment":
            words.append(Word("comma" if kind == "comma" else "plain", text, text))
    return words


def variable(name: str, variables: Mapping[str, object]) -> object:
    if name not in variables:
        raise InvalidArgumentError(
            say(
                f"There is no variable {name}. If it is text, put it in quotes.",
                f"没有 {name} 这个变量。如果它是文字，请加引号。",
            )
        )
    return variables[name]


def _value_at(path: str, variables: Mapping[str, object]) -> object:
    """A variable, or an attribute or item of one. Nothing is called."""
    name = re.split(r"[.\[]", path, maxsplit=1)[0]
    value: Any = variable(name, variables)
    for step in _STEP.finditer(path):
        try:
            if step["attribute"]:
                value = getattr(value, step["attribute"])
            else:
                value = value[ast.literal_eval(step["item"])]
        except (AttributeError, LookupError, TypeError, SyntaxError):
            whole = path[: step.start()]
            raise InvalidArgumentError(
                say(f"{whole} has no {step[0]}.", f"{whole} 没有 {step[0]}。")
            ) from None
    if callable(value) and path != name:
        raise InvalidArgumentError(
            say(
                f'{path} is a method, not a value. For a column, write {{row["name"]}}.',
                f'{path} 是方法，不是值。要取某一列，请写成 {{row["name"]}}。',
            )
        )
    return value


def phrase(words: Iterable[Word]) -> str:
    return " ".join(str(word.value) for word in words).replace(" ,", ",")


def each_value(flag: Sequence[Word]) -> list[list[Word]]:
    """The words of each time that a flag was given."""
    runs = itertools.groupby(flag, key=lambda word: word is _FLAG_AGAIN)
    return [list(run) for is_between, run in runs if not is_between]


def asks_for_help(words: list[Word]) -> bool:
    return Word("flag", "help") in words


# Turns the words of a line into the arguments of a query.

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
        close = closest(name, parameters)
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


# What the magics say besides their results: notes, help, and what is wrong with a command.

T = TypeVar("T")

_WIDTH = 80
_WIDEST_NAME = 26
_NOTE_STYLE = "border-left: 3px solid orange; padding-left: 8px"


def show_note(text: str, *holds: Privacy) -> None:
    """Without a privacy class, `share` drops it."""
    if get_ipython() is None:
        print(f"Note: {text}", file=sys.stderr)
        return
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="{_NOTE_STYLE}">{escape(text)}</div>'
    note = {"text/html": html, "text/plain": f"Note: {text}"}
    display(note, raw=True, metadata=output_metadata(*holds))


@contextlib.contextmanager
def notes_for_warnings() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=PathfinderWarning) as found:
        yield
    for warning in found:
        text, *_ = getattr(warning.message, "args", [""])
        holds: list[Privacy] = ["public"] if isinstance(text, Public) else []
        show_note(str(warning.message), *holds)


def show_help(usage: str, description: str, rows: Mapping[str, str]) -> None:
    print(f"Usage: {usage}\n\n{description}\n")
    indent = min(max(map(len, rows), default=0), _WIDEST_NAME) + 4
    for name, meaning in rows.items():
        first = f"  {name}".ljust(indent)
        if len(name) > _WIDEST_NAME:
            print(first)
            first = " " * indent
        text = " ".join(meaning.split())
        print(textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * indent))


def choose(magic: str, typed: str, commands: Mapping[str, T]) -> T:
    name = typed.lower().replace("_", "-")
    if name in commands:
        return commands[name]
    close = closest(name, commands)
    hint = did_you_mean(close, f"{magic} --help")
    raise InvalidArgumentError(
        say(
            f"{magic} has no command {typed[:40]!r}. {hint}",
            f"{magic} 没有 {typed[:40]!r} 这个命令。{hint}",
        )
    )


# A subcommand is a function. Its first line of documentation is its usage, the rest its help.
#
# Its parameters say how the line is read: a positional one takes a word, a keyword-only one is a
# flag, and one named `text` takes the rest of the line exactly as typed.

Command = Callable[..., object]


@dataclass(frozen=True)
class Context:
    session: Session
    variables: Mapping[str, object]
    awaited: list[Awaitable[None]] | None = None
    """What the running cell will wait for; None if it cannot wait."""

    def value_of(self, word: Word) -> Any:
        return variable(word.text, self.variables) if word.kind == "plain" else word.value

    def record_given(self, words: Flag) -> Any:
        """That of a flag, or else the consultation's."""
        if not words:
            return self.session.engine().record if self.session.name_in_use else None
        return self.value_of(words[0]) if self._is_a_variable(words) else names_in(words)

    def object_or_text(self, words: Sequence[Word]) -> Any:
        """A variable's value, or else what was typed."""
        if self._is_a_variable(words):
            return self.value_of(words[0])
        return words[0].value if len(words) == 1 else phrase(words)

    def _is_a_variable(self, words: Sequence[Word]) -> bool:
        return len(words) == 1 and words[0].kind == "plain" and words[0].text in self.variables


class Commands:
    def __init__(self, magic: str, commands: Iterable[Command]) -> None:
        self._magic = magic
        self.by_name = {_usage_and_help(command)[0].split()[0]: command for command in commands}

    @property
    def help_rows(self) -> dict[str, str]:
        return dict(_usage_and_help(command) for command in self.by_name.values())

    @property
    def flags(self) -> dict[str, list[str]]:
        return {
            name: [
                flag_of(each.name)
                for each in inspect.signature(command).parameters.values()
                if each.kind is each.KEYWORD_ONLY
            ]
            for name, command in self.by_name.items()
        }

    def run(self, context: Context, line: str) -> object:
        name, *rest = line.split(maxsplit=1)
        command, text = choose(self._magic, name, self.by_name), "".join(rest).strip()
        usage, meaning = _usage_and_help(command)
        if text in ("--help", "-h"):
            show_help(f"{self._magic} {usage}", meaning, {})
            return None
        signature = inspect.signature(command)
        words, flags = _read(signature, text, context)
        try:
            signature.bind(context, *words, **flags)
        except TypeError:
            raise InvalidArgumentError(
                say("Write ", "请写成 ") + f"{self._magic} {usage}."
            ) from None
        with notes_for_warnings():
            return command(context, *words, **flags)


def _read(
    signature: inspect.Signature, line: str, context: Context
) -> tuple[list[Any], dict[str, Any]]:
    if "text" in signature.parameters:
        return list(line.split(maxsplit=len(signature.parameters) - 2)), {}
    words: list[Word] = []
    flags: dict[str, Any] = {}
    into, rest = words, deque(split_words(line, context.variables))
    while rest:
        word = rest.popleft()
        if word.kind != "flag":
            into.append(word)
        elif (flag := signature.parameters.get(word.text)) and flag.default is False:
            flags[word.text], into = True, words
        elif rest and rest[0].kind != "flag":
            into = flags.setdefault(word.text, [])
            if into:
                into.append(_FLAG_AGAIN)
        else:
            raise InvalidArgumentError(
                say(
                    f"--{word.text} needs a value, or is no flag here.",
                    f"--{word.text} 缺少值，或者这里没有这个选项。",
                )
            )
    return words, flags


def _usage_and_help(command: Command) -> tuple[str, str]:
    usage, _, meaning = (inspect.getdoc(command) or "").partition("\n")
    return usage, meaning
