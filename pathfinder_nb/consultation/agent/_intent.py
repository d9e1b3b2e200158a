"""Rules of thumb about a student's message. The model judges; these are only its backstop.

They are narrow on purpose: a miss leaves the matter to the model, but a false hit overrules it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...core.text._language import Language, Phrase
from ..record._items import Clarification
from ._context import Context


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE | re.ASCII)


_CODE = re.compile(
    r"(?<![A-Za-z])(?:[A-Z]{2,4}[ -]?\d{1,3}[A-Za-z]{0,2}|[A-Za-z]{3,4} ?\d{1,3}[A-Da-d]"
    r"|[a-z]{3,4}\d{1,3})(?![A-Za-z\d])"
)
_COURSES = r"(?:(?<!of )courses?|class(?:es)?|electives?|GEs?)\b"
_TEACHERS = r"(?:prof(?:essor)?s?|instructors?|teachers?|lecturers?|sections?)\b"
_SHOULD_I = r"\b(?:should|ought|shall) I (?:\w+ ){0,2}?"
_GAP = r"[^.?!。？！]{0,60}"
_FOR_ME = r"(?:(?:best|right|good|better|fit) for me|suits? me|fits? me)\b"
_PRIORITIES = (
    r"\b(?:I (?:care|prefer|value|want|need|like|hate|struggle)|easi(?:er|est)|workload|my gpa)\b",
    r"\b(?:highest|best|top)[- ]rated\b|我(?:更|比较|最)?(?:在意|在乎|看重|希望|喜欢)|给分|轻松"
    r"|评分最高",
)


@dataclass(frozen=True)
class _Advice:
    """A kind of personal request, and the one thing that has to be known to answer it."""

    asked_by: re.Pattern[str]
    settled_by: re.Pattern[str]
    question: Phrase
    reason: Phrase
    options: Phrase

    def clarification(self, language: Language) -> Clarification:
        return Clarification(
            question=self.question.say(language),
            reason=self.reason.say(language),
            options=tuple(self.options.say(language).split("|")),
        )


_CHANGING_MAJOR = _Advice(
    _words(
        rf"{_SHOULD_I}(?:major|minor|(?:switch|change|transfer|declare){_GAP}\bmajors?\b)",
        rf"\bmajors?\b{_GAP}(?:{_SHOULD_I}(?:choose|pick|do|declare|switch)|{_FOR_ME})",
        r"(?:该不该|要不要|应该|应不应该|适不适合|适合)[转换]专业|(?:该|应该)(?:选|转"
        r"|读)去?(?:什么|哪个)专业",
        r"(?:什么|哪个)专业(?:更|比较|最)?适合我",
    ),
    _words(
        r"\bI(?:'ve|’ve| have)? (?:completed|finished|passed|taken|took)\b|my gpa|修[过完]|绩点"
    ),
    Phrase("Why are you thinking about your major?", "你考虑专业问题的主要原因是什么？"),
    Phrase("It decides which majors are worth comparing.", "这决定了哪些专业值得比较。"),
    Phrase(
        "My interests changed|Career prospects|My courses are too hard|I am undeclared",
        "兴趣变了|就业前景|现在的课太难|还没定专业",
    ),
)
_CHOOSING_BETWEEN = _Advice(
    _words(
        rf"\b(?:who|whom|whose|(?:which|what) (?:\w+ ){{0,2}}{_TEACHERS}){_GAP}"
        rf"(?:{_SHOULD_I}(?:take|pick|choose|go)|{_FOR_ME})",
        rf"{_SHOULD_I}(?:take|pick|choose|go with)\b{_GAP}\bor\b",
        r"(?:该|应该)[选跟上](?:哪[个位]|谁)的?(?:教授|老师)|该[选跟]谁|哪[个位](?:教授|老师)(?:更"
        r"|比较|最)?适合我",
        rf"(?:该|应该)选{_GAP}还是",
    ),
    _words(*_PRIORITIES),
    Phrase("What matters most to you in this choice?", "做这个选择时，你最看重什么？"),
    Phrase(
        "The reviews can favour a different one for each.",
        "看重的方面不同，评价给出的答案也可能不同。",
    ),
    Phrase(
        "Clear teaching|A light workload|A good grade|A challenge",
        "讲得清楚|负担轻|成绩好|有挑战性",
    ),
)
_WHAT_TO_TAKE = _Advice(
    _words(
        rf"\b(?:what|which)\b{_GAP}(?:{_SHOULD_I}|\bI should |\bto )(?:take|enroll?|sign up"
        rf"|study)\b",
        rf"\b{_COURSES}{_GAP}(?:{_SHOULD_I}(?:pick|choose)|{_FOR_ME}|for me\W*$)",
        rf"(?:^|[.?!,] |\b(?:you|please) )(?:recommend|suggest)\b{_GAP}\b{_COURSES}",
        rf"\b{_COURSES}{_GAP}\byou (?:recommend|suggest)\b",
        rf"\b(?:help me (?:to )?(?:choose|pick|plan|decide)|plan my)\b{_GAP}"
        rf"\b(?:{_COURSES}|schedule|quarter|semester|year)",
        rf"\b(?:want|need|looking for|find me|give me|any|some) (?:\w+,? ){{0,3}}"
        rf"(?:easy|useful|fun|interesting|good),? (?:\w+ ){{0,2}}{_COURSES}",
        r"我[^。？！]{0,12}[选上修](?:些|点)?(?:什么|哪些|哪几?门|啥)|(?:该|应该)[选上修](?:些"
        r"|点)?(?:什么|哪些|哪几?门|啥)",
        r"(?:^|[，。请我你能]|帮忙|可以)推荐[^。？！]{0,15}课|帮我(?:选|挑|规划|安排"
        r"|排)[^。？！]{0,10}课|课[^。？！]{0,4}适合我",
        r"适合我的[^。？！]{0,6}课|(?:有什么|有没有|有哪些)[^。？！]{0,12}课[^。？！]{0,4}推荐"
        r"|选课建议",
    ),
    _words(
        r"\b(?:I am|I'm|I’m|as) an? [\w\- ]{2,40} (?:major|student)\b|\bmajoring in\b"
        r"|\bmy major is\b",
        r"\bI(?:'ve|’ve| have)? (?:just |already )?(?:completed|finished|passed|taken|took)\b",
        r"\b(?:switch|change|transfer|get)(?:ing)? (?:in)?to\b",
        r"我是[^，。]{1,15}(?:专业|系)|我的专业是|[修上学][过完]|想转",
    ),
    Phrase("What should these courses do for you?", "你选课主要想达到什么目的？"),
    Phrase(
        "Good advice depends on your goal and your major, and I know neither yet.",
        "合适的建议取决于你的目标和专业，而我还不了解这些。",
    ),
    Phrase(
        "Progress in my major|Meet general education|Prepare to change major|Lighten my load",
        "推进本专业的课程|满足通识（GE）要求|为转专业做准备|减轻课业负担",
    ),
)
# "What should I take before ECS 20?" asks for a prerequisite, not for advice.
_ABOUT_A_RULE = _words(
    r"\b(?:before|prior to|prereq\w*|required?|need to|have to)\b|之前|先修|必须|需要"
)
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


def needed_clarification(context: Context) -> Clarification | None:
    """What to ask if the request is personal and the student has said nothing that settles it."""
    state = context.log.state
    advice = _advice_asked_for(state.turns[-1].question) if context.sources.offers("cs") else None
    if advice is None or any(map(advice.settled_by.search, state.students_words)):
        return None
    # An answer settles requests of the kind that it was given for, and no others.
    answered = {state.turns[answer.turn - 1].question for answer in state.answers.values()}
    if any(_advice_asked_for(question) is advice for question in answered):
        return None
    return advice.clarification(state.language)


def _advice_asked_for(question: str) -> _Advice | None:
    if _ABOUT_A_RULE.search(question) and _CODE.search(question):
        return None
    kinds = (_CHANGING_MAJOR, _CHOOSING_BETWEEN, _WHAT_TO_TAKE)
    return next((kind for kind in kinds if kind.asked_by.search(question)), None)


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
