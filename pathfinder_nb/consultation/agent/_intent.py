"""Rules of thumb about a student's message. The model judges; these are only its backstop.

They are narrow on purpose: a miss leaves the matter to the model, but a false hit overrules it.
"""

from __future__ import annotations

import re

from ...core.text._language import Language, Phrase
from ._context import Context


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE | re.ASCII)


_CODE = re.compile(
    r"(?<![A-Za-z])(?:[A-Z]{2,4}[ -]?\d{1,3}[A-Za-z]{0,2}|[A-Za-z]{3,4} ?\d{1,3}[A-Da-d]"
    r"|[a-z]{3,4}\d{1,3})(?![A-Za-z\d])"
)
_COURSES = r"(?:(?<!of )courses?|class(?:es)?|electives?|GEs?)\b"
_TEACHERS = r"(?:prof(?:essor)?s?|instructors?|teachers?|lecturers?|sections?)\b"
_GAP = r"[^.?!。？！]{0,60}"
_ABOUT_A_FACT = _words(
    r"\b(?:units?|credits?|prereq\w*|ratings?|rated|how many|who (?:teaches|taught))\b|学分|先修"
    r"|评分|谁教"
)
_FIRST_PERSON = _words(r"\b(?:I|my)\b|\bfor me\b|我")
_CAMPUS = _words(
    rf"\b(?:{_COURSES}|{_TEACHERS}|(?:majors?|minors?|units?|credits?|prereq\w*|gpa|grad(?:es?|ing)"
    r"|exams?|midterms?|teach\w*|taught|rat(?:ed|ings?)|reviews?|quarter|semester|enroll?\w*|campus"
    r"|davis|tuition|degree|department|deadline|advis[eo]r|homework|easy|hard)\b)",
    r"课|教授|老师|专业|学分|先修|绩点|考试|评分|评价|学期|学费|校|给分|难",
)
_A_NAME = re.compile(r"(?:[a-z] |[\u3400-\u9fff] ?)[A-Z][a-z]+|[A-Z][a-z]+ ?[\u3400-\u9fff]")
_COURTESY = _words(r"\b(?:thanks?|thx|hi|hello|hey|bye|goodbye)\b|谢|你好|您好|再见")

_COMING_TERM = (
    r"(?:next|this|coming|upcoming) (?:term|quarter|semester|year|fall|winter|spring|summer)"
)
_OUT_OF_SCOPE = {
    _words(
        rf"\b(?:teach(?:es|ing)?|taught|offered)\b{_GAP}\b{_COMING_TERM}"
        rf"|{_COMING_TERM}{_GAP}\bteach",
        r"\bwho(?: will|'ll|’ll| is going to) (?:be )?teach",
        rf"[下这本]个?(?:学期|学年|季度){_GAP}(?:谁(?:来|会)?[教上讲]|开不开|开课|开吗"
        rf"|哪[个位](?:老师|教授)[来会]?[教上])",
    ): Phrase(
        "The sources do not say who will teach a course, or when it is offered; reviews show only "
        "who has taught it. Look in Schedule Builder, or ask the department.",
        "数据来源不包含未来由谁授课、何时开课的信息，评价只反映以往的任课情况。请查看 Schedule "
        "Builder，或询问院系。",
    ),
    _words(
        r"\btime ?table|\bwhat (?:time|days?|room)\b|academic calendar|(?:time|schedule) conflict",
        rf"\b(?:when|where) (?:does|do|is|are)\b{_GAP}\b(?:meet|held|lectures?|finals?|start"
        rf"|begin)\b",
        r"上课(?:时间|地点)|几点|(?:星期|周)几|什么时候(?:上课|开学|考试)|课表|时间表|校历"
        r"|哪个教室|在哪里?上课",
    ): Phrase(
        "The sources have no timetable or calendar. Look in Schedule Builder, or on the "
        "registrar's site.",
        "数据来源不包含课表或校历。请查看 Schedule Builder 或教务处（Registrar）网站。",
    ),
    _words(
        r"\bseats?\b|wait ?list|\b(?:spots?|spaces?) (?:left|open|available)|\bopen spots?\b",
        r"\bfull\s*(?:\?|yet|already)|名额|余量|空位|候补|满了|满员|还有位[置子]",
    ): Phrase(
        "The sources know nothing of seats or waiting lists. Look in Schedule Builder.",
        "数据来源不包含名额或候补信息。请查看 Schedule Builder。",
    ),
    _words(
        rf"degree (?:audit|progress|check)|\b(?:I|my)\b{_GAP}\b(?:to graduate|graduate on time)",
        r"\b(?:can|will) I graduate|学位审核|毕业审核|(?:能|可以)(?:不能|按时|顺利)?毕业"
        r"|毕业还[差需缺]",
    ): Phrase(
        "The sources cannot audit a degree. Use MyDegree, and see your major's advisor.",
        "数据来源无法进行学位审核。请使用 MyDegree，并咨询你的专业顾问。",
    ),
}


def is_plain_lookup(question: str) -> bool:
    about_a_fact = _CODE.search(question) and _ABOUT_A_FACT.search(question)
    return bool(about_a_fact) and not _FIRST_PERSON.search(question)


def is_about_campus(question: str, answer: str) -> bool:
    if _CODE.search(answer):
        return True
    if _COURTESY.search(question) and not re.search("[?？吗]", question):
        return False
    asked = any(cue.search(question) for cue in (_CODE, _CAMPUS, _A_NAME))
    return asked or (bool(_CAMPUS.search(answer)) and not _COURTESY.search(question))


def beyond_the_sources(context: Context, language: Language) -> list[str]:
    question = context.log.state.turns[-1].question if context.sources.offers("cs") else ""
    return [phrase.say(language) for cue, phrase in _OUT_OF_SCOPE.items() if cue.search(question)]
