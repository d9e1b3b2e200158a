"""A brief's conditions, such as a cap on units: in words, and as controls that can change them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..core.areas import AREAS
from ..core.errors import InvalidArgumentError
from ..core.language import Language, Phrase, say
from ..core.terms import SEASONS, parse_term
from ..planning.wanted import MINE


class Condition(NamedTuple):
    label: Phrase
    wording: Phrase
    """With a place for the `{value}`, in a list of conditions."""
    choices: Mapping[Any, Phrase] = {}
    """The words for each value. With none, the value is typed."""


class Control(NamedTuple):
    name: str
    """The way to it in the brief's arguments, with dots between."""
    label: str
    value: str
    options: dict[str, str]
    """Each value with its label."""


_AS_IT_IS = Phrase("{value}", "{value}")
_YES, _NO = Phrase("yes", "是"), Phrase("no", "否")
_SEASON = Condition(Phrase("Season", "季节"), Phrase("in {value}", "{value}开课"), SEASONS)
_WITHOUT = Condition(Phrase("Without", "不选"), Phrase("without {value}", "不选 {value}"))


def _switch(label: Phrase, wording: Phrase) -> Condition:
    return Condition(label, wording, {True: _YES, False: _NO})


CONDITIONS = {
    "max_units": Condition(
        Phrase("Most units a term", "每学期学分上限"),
        Phrase("at most {value} units a term", "每学期最多 {value} 学分"),
    ),
    "start": Condition(Phrase("Start", "起始学期"), Phrase("starting {value}", "从{value}开始")),
    "finish_by": Condition(
        Phrase("Finish by", "最晚完成"), Phrase("by {value}", "最晚{value}完成")
    ),
    "summer": Condition(
        Phrase("Summers", "暑期"),
        Phrase("with {value}", "暑期安排为{value}"),
        {True: Phrase("summers", "每年都修"), False: Phrase("no summers", "不修")},
    ),
    "without": _WITHOUT,
    "including": Condition(Phrase("With", "要选"), Phrase("with {value}", "要选 {value}")),
    "season": _SEASON,
    "term": Condition(Phrase("Term", "学期"), Phrase("in {value}", "{value}")),
    "gpa": Condition(Phrase("Your GPA", "你的绩点"), Phrase("a GPA of {value}", "绩点 {value}")),
    "target_gpa": Condition(
        Phrase("GPA to reach", "目标绩点"), Phrase("to reach {value}", "目标 {value}")
    ),
    "next_units": Condition(
        Phrase("Units next term", "下学期学分"), Phrase("in {value} units", "修 {value} 学分")
    ),
    "graded_units": Condition(
        Phrase("Units so far", "已修学分"), Phrase("after {value} units", "已修 {value} 学分")
    ),
    "supposed": Condition(Phrase("Supposing", "假设"), Phrase("supposing {value}", "假设 {value}")),
    "together": _switch(
        Phrase("In the same term", "同学期修读"), Phrase("in the same term", "同学期修读")
    ),
}

_OF_A_PLAN = (
    "max_units",
    "start",
    "finish_by",
    "summer",
    "without",
    "including",
    "supposed",
    "gpa",
)
TAKEN_BY: dict[str, tuple[str, ...]] = {
    "plan": _OF_A_PLAN,
    "graduation": _OF_A_PLAN,
    "switching": ("max_units", "start", "supposed", "gpa"),
    "prerequisites": ("supposed", "without", "season", "term", "together"),
    "major": ("supposed", "gpa"),
    "progress": ("supposed", "gpa"),
    "standing": ("supposed", "gpa", "target_gpa", "next_units", "graded_units"),
    "next": ("supposed", "without"),
    "offerings": ("season", "term"),
    **dict.fromkeys(["teachers", "grades", "failing", "graders"], ("term",)),
    **dict.fromkeys(["overview", "restrictions", "gpa", "near_minors", "unlocks"], ("supposed",)),
    **dict.fromkeys(["credit", "search", "review"], ("supposed",)),
}
"""The conditions that each topic's brief applies."""

ECHOED = ("max_units", "start", "summer", "without", "including", "supposed")
"""Those that a verdict would not show by itself."""

_YOUR_MAJOR = Phrase("your major", "你的专业")

SEARCH_CONDITIONS = {
    "text": Condition(Phrase("Words", "关键词"), Phrase("about “{value}”", "关于“{value}”")),
    "subject": Condition(Phrase("Subject", "学科"), Phrase("in {value}", "学科为 {value}")),
    "ge": Condition(
        Phrase("General education", "通识类别"),
        Phrase("GE in {value}", "通识类别为{value}"),
        {"any": Phrase("any area", "任意一类")} | AREAS,
    ),
    "level": Condition(
        Phrase("Level", "层次"),
        _AS_IT_IS,
        {
            "lower": Phrase("lower division", "低年级课程"),
            "upper": Phrase("upper division", "高年级课程"),
            "graduate": Phrase("graduate level", "研究生课程"),
        },
    ),
    "units": Condition(Phrase("Units", "学分"), Phrase("{value} units", "{value} 学分")),
    "season": _SEASON,
    "no_prerequisites": _switch(
        Phrase("No prerequisites", "无先修要求"), Phrase("no prerequisites", "无先修要求")
    ),
    "open_to_me": _switch(Phrase("Open to me", "我能选"), Phrase("open to you", "你能选")),
    "counts_for": Condition(
        Phrase("Counts for", "计入"), Phrase("counting for {value}", "可计入 {value}")
    ),
    "without": _WITHOUT,
    "min_gpa": Condition(
        Phrase("Lowest official GPA", "官方绩点下限"),
        Phrase("an official GPA of {value} or more", "官方平均绩点不低于 {value}"),
    ),
    "min_rating": Condition(
        Phrase("Lowest rating", "评分下限"), Phrase("rated {value} or more", "评分不低于 {value}")
    ),
    "sort": Condition(
        Phrase("Order", "排序"),
        _AS_IT_IS,
        {
            "gpa": Phrase("highest official GPA first", "官方平均绩点高的在前"),
            "rating": Phrase("best rated first", "评分高的在前"),
            "difficulty": Phrase("least difficult first", "难度低的在前"),
        },
    ),
}


def in_words(
    given: Mapping[str, Any], language: Language, known: Mapping[str, Condition] = CONDITIONS
) -> str:
    """Such as "at most 12 units a term, without ECS20"."""
    said = (
        condition.wording.say(language, value=_spoken(condition, given[name], language))
        for name, condition in known.items()
        if name in given
    )
    return Phrase(", ", "，").say(language).join(said)


def controls_of(
    brief: Mapping[str, Any], language: Language, within: str = ""
) -> Iterator[Control]:
    search = brief.get("search") or {}
    for given, known, prefix in ((brief, CONDITIONS, ""), (search, SEARCH_CONDITIONS, "search.")):
        for name, condition in known.items():
            if given.get(name) is not None:
                yield _control(within + prefix + name, condition, given[name], language)
    for place, part in enumerate(brief.get("also", ())):
        yield from controls_of(part, language, f"also.{place}.")


def with_control_set(brief: Mapping[str, Any], name: str, typed: str) -> dict[str, Any]:
    """The brief's arguments with one condition changed. With nothing typed, it is dropped."""
    if name not in {each.name for each in controls_of(brief, "en")}:
        raise InvalidArgumentError(
            say("That answer has no such condition.", "该回答没有这个条件。")
        )
    changed: dict[str, Any] = _replaced(brief, name.split("."), typed.strip())
    return changed


def _replaced(within: Any, path: list[str], typed: str) -> Any:
    step, *rest = path
    if not isinstance(within, Mapping):
        return [_replaced(e, rest, typed) if str(at) == step else e for at, e in enumerate(within)]
    others = {name: value for name, value in within.items() if name != step}
    if rest:
        return others | {step: _replaced(within[step], rest, typed)}
    return others | {step: typed} if typed else others


def _control(name: str, condition: Condition, value: Any, language: Language) -> Control:
    options = {_typed(each): words.say(language) for each, words in condition.choices.items()}
    if options:  # several areas at once are no single choice
        options.setdefault(_typed(value), _spoken(condition, value, language))
    return Control(name, condition.label.say(language), _typed(value), options)


def _typed(value: Any) -> str:
    """As the brief reads it back."""
    if isinstance(value, Mapping):
        return ", ".join(f"{course}: {grade}" for course, grade in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _spoken(condition: Condition, value: Any, language: Language) -> str:
    if condition.choices:
        each_value = value if isinstance(value, list | tuple) else [value]
        words = (condition.choices.get(each, Phrase(str(each), str(each))) for each in each_value)
        return " + ".join(each.template(language) for each in words)
    if value == MINE:
        return _YOUR_MAJOR.say(language)
    term = parse_term(value) if isinstance(value, str) else None
    return term.say(language) if term else _typed(value)
