"""Judges a finished answer: what the model must repair, and what the student must be told."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..assistant.chat import Flaw
from ..core.codes import find_codes
from ..core.language import Phrase
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.privacy import caveat
from ..evidence.meanings import origins_of
from ..evidence.store import Evidence
from ..evidence.verifying import for_model
from ..evidence.wording import CheckedAnswer, citations_in
from .board import UpdateRequest, decide
from .events import Conclusion, Updated
from .finishing import Finish
from .prompt import Context

# A rule of thumb about a student's message. It can only add a warning to an answer.


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE | re.ASCII)


_COURSES = r"(?:(?<!of )courses?|class(?:es)?|electives?|GEs?)\b"
_TEACHERS = r"(?:prof(?:essor)?s?|instructors?|teachers?|lecturers?|sections?)\b"
_CAMPUS = _words(
    rf"\b(?:{_COURSES}|{_TEACHERS}|(?:majors?|minors?|units?|credits?|prereq\w*|gpa|grad(?:es?|ing)"
    r"|exams?|midterms?|teach\w*|taught|rat(?:ed|ings?)|reviews?|quarter|semester|enroll?\w*|campus"
    r"|davis|tuition|degree|department|deadline|advis[eo]r|homework|easy|hard)\b)",
    r"课|教授|老师|专业|学分|先修|绩点|考试|评分|评价|学期|学费|校|给分|难",
)
_A_NAME = re.compile(r"(?:[a-z] |[\u3400-\u9fff] ?)[A-Z][a-z]+|[A-Z][a-z]+ ?[\u3400-\u9fff]")
_COURTESY = _words(r"\b(?:thanks?|thx|hi|hello|hey|bye|goodbye)\b|谢|你好|您好|再见")


def is_about_campus(question: str, answer: str) -> bool:
    if find_codes(answer):
        return True
    if _COURTESY.search(question) and not re.search("[?？吗]", question):
        return False
    asked = bool(find_codes(question) or _CAMPUS.search(question) or _A_NAME.search(question))
    return asked or (bool(_CAMPUS.search(answer)) and not _COURTESY.search(question))


# A model's changes to the board.


async def update_board(context: Context, request: UpdateRequest) -> Updated:
    log = context.log

    def decided() -> tuple[int, Updated]:
        state = log.state
        return state.revision, decide(state, request, log.checker, hidden=context.hidden)

    while True:
        revision, event = await in_thread(decided)
        # Otherwise a person edited the board meanwhile, and may have taken one of these ids.
        if revision == log.state.revision:
            log.add(event)
            return event


# The review.

_NO_EVIDENCE = caveat(
    "This answer rests on no evidence: it is only the model's word.",
    "此回答没有任何证据支持，只是模型自己的说法。",
)
_NOTHING_CITED = caveat(
    "This answer cites none of what was looked up, so compare it with the evidence yourself.",
    "此回答没有引用任何查到的内容，请自行对照证据。",
)
_OLD = Phrase("“{title}” was fetched {days} days ago", "“{title}”获取于 {days} 天前")
_MAY_HAVE_CHANGED = Phrase("{ages}, and may have changed.", "{ages}，可能已有变化。")
_USERS_OWN = Phrase(
    "This uses data from the notebook ({titles}), which is not official.",
    "此回答使用了笔记本中的数据（{titles}），并非官方数据。",
)
_INCOMPLETE = {
    Flaw.CUT_OFF: caveat(
        "The model's reply was cut off, so this answer is incomplete.",
        "模型的回答被截断了，因此并不完整。",
    ),
    Flaw.FILTERED: caveat(
        "The provider's content filter cut off the reply, so this answer is incomplete.",
        "模型服务商的内容过滤截断了回复，因此回答并不完整。",
    ),
}


@dataclass(frozen=True)
class Review:
    finish: Finish
    answer: CheckedAnswer
    notices: tuple[str, ...]
    """That the provider cut it short."""

    @property
    def is_complete(self) -> bool:
        return not self.notices


async def review_of(context: Context, finish: Finish, flaw: Flaw | None) -> Review:
    log, language = context.log, context.log.state.language
    answer = await in_thread(
        lambda: log.checker.answer(finish.answer, language, hidden=context.hidden)
    )
    return Review(finish, answer, (_INCOMPLETE[flaw].say(language),) if flaw in _INCOMPLETE else ())


def conclusion_faults(context: Context, conclusions: Iterable[Conclusion]) -> list[str]:
    return [
        f"In {each.id}: {for_model(each.text, each.figures, context.hidden)} "
        "Correct it by its id, or remove it."
        for each in conclusions
        if each.unverified and each.author == "model"
    ]


def notices_on(context: Context, answer: CheckedAnswer) -> Iterator[str]:
    state = context.log.state
    language = state.language
    ids = dict.fromkeys(c.evidence_id for c in citations_in(answer.text) if state.can_cite(c))
    if cited := [state.evidence[id_] for id_ in ids if state.evidence[id_].origin != "student"]:
        yield from _about_evidence(context, cited)
    elif any(each.status == "success" for each in state.current_lookups):
        yield _NOTHING_CITED.say(language)
    elif all(each.status == "error" for each in state.current_lookups) and is_about_campus(
        state.turns[-1].question, answer.text
    ):
        yield _NO_EVIDENCE.say(language)
    yield from context.limits_met(language)


def _about_evidence(context: Context, cited: list[Evidence]) -> Iterator[str]:
    language = context.log.state.language
    if own := [each.title for each in cited if each.origin == "notebook"]:
        yield _USERS_OWN.say(language, titles=listed(own))
    origins = (origin for each in cited for origin in origins_of(context.log.frames[each.id]))
    for warning in dict.fromkeys(each for origin in origins for each in origin.caveats):
        # That posts are opinion is said each time. The others are standing caveats.
        if (
            any(each.forum for each in cited)
            or warning.say(language) not in context.log.state.notices
        ):
            yield warning.say(language)
    old = [(each.title, days) for each in cited if (days := each.age_in_days()) > 1]
    if ages := [_OLD.say(language, title=title, days=days) for title, days in old]:
        yield _MAY_HAVE_CHANGED.say(language, ages=listed(ages))
