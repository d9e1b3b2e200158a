"""A turn with no model: a brief, or a question that is read and then answered or declined."""

from __future__ import annotations

from collections.abc import Awaitable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from ..advice.briefs import NO_ANSWER, NO_MODEL, write_brief
from ..advice.degree_questions import program_replied
from ..advice.limits import LIMITS
from ..advice.name_sources import Finder
from ..advice.offers import AS_A_PROFESSOR, AS_A_SEARCH, says_no
from ..advice.program_names import program_alone
from ..advice.questions import (
    Before,
    Decision,
    read,
    read_for_the_forum,
    starters,
    summary_of,
)
from ..advice.request import BriefRequest, Choice, Reading, Waiting
from ..advice.time_limit import OutOfTimeError, time_limit
from ..advice.topics import TOPICS, Need
from ..advice.writer import plain
from ..core.errors import PathfinderError, ServiceError
from ..core.language import Language, Phrase, Public, clipped
from ..core.privacy import caveat
from ..evidence.lookups import Research, Sources
from ..requirements.programs.names import LONGEST_NAME
from .brief_items import items_of
from .events import (
    MOST_OPTIONS,
    Clarification,
    Ended,
    Ending,
    Understood,
)
from .log import Log, stopped
from .own_courses import note_courses_told
from .own_programs import is_to_remember, note_programs_told, remember
from .sending import asking_to_send, finder_for
from .state import Turn

_CAN_SHOW = Phrase("We can show instead: {things}.", "我们可以提供的有：{things}。")
_CAN_ANSWER = Phrase(
    "With no model, I can answer from the data about a course, its prerequisites, professors and "
    "grades, about what a degree still needs, changing major, and what to take next. For example: "
    "{examples}",
    "没有模型时，我可以根据数据回答有关课程、先修要求、教授、成绩、毕业要求、转专业和选课计划的问题。"
    "例如：{examples}",
)
_NOT_SURE = Phrase(
    "I am not sure what you are asking, and would rather not guess.",
    "我不确定你想问什么，不想乱猜。",
)
_WHICH_OF_THESE = Phrase("Did you mean one of these?", "你想问的是其中之一吗？")
_PICK_OR_REPHRASE = Phrase(
    "Pick one, or ask again in fewer words.",
    "请选一项，或用更简短的话再问一次。",
)
_UNKNOWN = Phrase(
    "Our sources have no course, professor or major called {names}, so they cannot say. Check the "
    "spelling; they cover UC Davis only.",
    "我们的数据来源中没有名为 {names} 的课程、教授或专业，因此无法回答。请检查拼写；"
    "数据仅涵盖 UC Davis。",
)
_NO_RULE = Phrase(
    "Our sources cannot say, as CourseScope has no change-of-major rule for {names}. Ask that "
    "major's advisor.",
    "CourseScope 没有 {names} 的转专业规定，我们的数据来源无法回答。请咨询该专业的顾问。",
)
_WHICH_NAMESAKE = Phrase("Which {name} do you mean?", "你指的是哪个 {name}？")
_SEVERAL_FIT = Phrase("That name fits more than one.", "符合这个名字的不止一个。")
_WHICH: dict[Need, Phrase] = {
    "course": Phrase("Which course do you mean?", "你问的是哪门课？"),
    "professor": Phrase("Which professor do you mean?", "你问的是哪位教授？"),
    "major": Phrase("Which major do you mean?", "你问的是哪个专业？"),
    "program": Phrase("Which major or minor do you mean?", "你问的是哪个专业或辅修？"),
}
_IT_DECIDES = Phrase("The requirements depend on it.", "修读要求因此而异。")
_OR_TYPE = Phrase("Or type one of these: {names}.", "也可以输入其中之一：{names}。")
_REMEMBERED = Phrase(
    "Remembered with your courses: {programs}. You can change that under My courses.",
    "已和你的课程一起记下：{programs}。可以在“我的课程”中修改。",
)
_NONE_FOUND = Phrase(
    "I did not recognise one in the question.",
    "我没有从问题中认出名称。",
)
_NOT_LOOKED_UP = caveat("Nothing was looked up.", "没有进行查询。")
_PASSED_OVER = Phrase(
    "Not applied: this answer takes no account of {words}.", "未应用：这个回答没有考虑{words}。"
)
_NAMES_FAILED = Phrase(
    "Could not look up the names in the question. {why}", "未能查询问题中的名称。{why}"
)


async def run_brief(log: Log, sources: Sources, request: BriefRequest) -> None:
    await _as_turn(log, _brief_ending(log, sources, request, request.arguments()))


async def _as_turn(log: Log, work: Awaitable[Ended]) -> None:
    """However the work goes, the turn is ended in the log."""
    ending = stopped(log.state)
    try:
        async with time_limit():
            ending = await work
    except OutOfTimeError as error:
        ending = Ended(status="failed", notices=(str(error),))
    except PathfinderError as error:
        ending = Ended(status="failed", notices=(str(error),))
        raise
    finally:
        log.end_turn(ending)


async def _brief_ending(
    log: Log,
    sources: Sources,
    request: BriefRequest,
    given: dict[str, Any],
    *,
    if_empty: Ending = "failed",
) -> Ended:
    """A brief on nothing has failed, but "there is nothing" does answer a question.

    `given` are the request's arguments, to go on with if the student must first be asked.
    """
    brief = await write_brief(request, Research(log, sources), stands_alone=True)
    if brief.choice:
        focus = request.focus or "progress"
        reading = log.state.turns[-1].reading or Reading(kind="degree", topic=focus)
        waiting = Waiting(choice=brief.choice, brief=given)
        log.add(Understood(reading=reading.model_copy(update={"waiting": waiting})))
        asked = asking_to_choose(brief.choice, log.state.language)
        return Ended(status="needs_input", clarification=asked)
    log.add(items_of(brief, log))
    if brief.answer is None:
        return Ended(status="failed" if brief.has_failures else if_empty, notices=brief.notices)
    return Ended(
        status="answered",
        answer=brief.answer.text,
        figures=brief.answer.figures,
        facts=brief.answer.facts,
        notices=(*brief.notices, NO_MODEL.say(log.state.language)),
        caveats=brief.caveats,
        brief=to_jsonable_python(given),
    )


async def answer_from_data(log: Log, sources: Sources, *, is_demo: bool) -> None:
    """Answer the open turn's question, or go on with it after the student's reply."""
    await _as_turn(log, _ending(log, sources, is_demo=is_demo))


async def _ending(log: Log, sources: Sources, *, is_demo: bool) -> Ended:
    state, language = log.state, log.state.language
    turn = state.turns[-1]
    last = question_before(state.own_turns[:-1], language)
    replies = list(state.current_answers.values())
    # A yes lets the words go, and what was asked is read again with them.
    reply = next((each.text for each in reversed(replies) if not each.may_send), None)
    is_refused = bool(replies) and says_no(replies[-1].text)
    known = log.programs
    await note_programs_told(log, sources, state.last_said)
    finder = finder_for(log, sources)
    try:
        if not sources.offers("cs"):
            asked = turn.question if is_refused else reply or turn.question
            decision = read_for_the_forum(asked, finder, language)
        elif is_refused:
            decision = await read(turn.question, finder, last, language, may_ask=False)
        elif turn.reading and turn.reading.waiting and reply:
            decision = await _read_choice(reply, turn.reading, log, sources)
        elif turn.reading and reply:
            decision = await _read_reply(reply, turn.reading, finder, language)
        else:
            decision = await read(turn.question, finder, last, language)
    except ServiceError as error:
        log.add(Understood(reading=Reading(kind="unclear")))
        why = _NAMES_FAILED.say(language, why=error)
        return Ended(status="failed", notices=(NO_ANSWER.say(language), why))
    log.add(Understood(reading=decision.reading))
    if is_refused and not (decision.brief and decision.reading.spans):  # nothing else was asked
        return Ended(status="cancelled", notices=(_NOT_LOOKED_UP.say(language),))
    notices = await note_courses_told(log, sources, decision.reading.completed)
    if decision.brief is None:
        ending = _without_a_brief(decision, language, is_demo=is_demo)
    else:
        request = BriefRequest.of(**decision.brief)
        ending = await _brief_ending(log, sources, request, decision.brief, if_empty="answered")
        if ending.status == "answered":
            notices += _left_unanswered(decision, language)
    is_news = log.programs != known and decision.reading.topic != "my_programs"
    if is_news and ending.status == "answered":
        notices.append(_REMEMBERED.say(language, programs="; ".join(log.programs)))
    return ending.model_copy(update={"notices": (*notices, *ending.notices)})


def question_before(turns: Sequence[Turn], language: Language) -> Before:
    """A brief that was clicked, or changed with a control, is the question before too."""
    for turn in reversed(turns):
        if turn.reading and turn.reading.topic != "hello":
            return Before(turn.reading, turn.brief)
        if turn.brief and BriefRequest.of(**turn.brief).topics[0] in TOPICS:
            return Before(_reading_of(turn.brief, Reading(kind="unclear"), language), turn.brief)
    return Before()


def _left_unanswered(decision: Decision, language: Language) -> list[str]:
    notices = [LIMITS[topic].say(language) for topic in decision.limits]
    if words := decision.reading.not_applied:
        notices.append(_PASSED_OVER.say(language, words=_quoted(words)))
    return notices


async def _read_choice(reply: str, asked: Reading, log: Log, sources: Sources) -> Decision:
    """A reply names the major, degree or track, or is a question of its own."""
    assert asked.waiting
    waiting, finder, language = asked.waiting, finder_for(log, sources), log.state.language
    going_on = asked.model_copy(update={"waiting": None})
    titles = await finder.programs()
    program = program_replied(reply, waiting.choice, titles)
    if program is None and program_alone(reply, titles):  # some other, where one was to be picked
        return Decision(going_on, waiting.brief)
    if program is None:
        decision = await _read_reply(reply, going_on, finder, language)
        is_understood = decision.brief or decision.limits
        if is_understood and decision.reading.topic != "my_programs":
            return decision
        if waiting.choice.name or is_understood:
            return Decision(going_on, waiting.brief)  # which asks again, if it still must
        program = reply[:LONGEST_NAME]  # the brief knows it, or says what is like it
    if is_to_remember(waiting.choice, log):
        await remember(log, sources, [program])
    return Decision(going_on, waiting.brief_with(program))


def asking_to_choose(choice: Choice, language: Language) -> Clarification:
    labels = [label[:200] for label in choice.options]
    reason = _IT_DECIDES.say(language)
    if others := labels[MOST_OPTIONS:]:
        reason += " " + _OR_TYPE.say(language, names="; ".join(others))
    return Clarification(
        question=clipped(choice.question, 600),
        reason=clipped(reason, 600),
        options=tuple(labels[:MOST_OPTIONS]),
        choice=choice,
    )


async def _read_reply(reply: str, asked: Reading, finder: Finder, language: Language) -> Decision:
    """A reply picks an alternative, supplies the missing name, or is a question of its own."""
    for alternative in asked.alternatives:
        if alternative.label.casefold() == reply.casefold():
            return Decision(_reading_of(alternative.brief, asked, language), alternative.brief)
    decision = await read(reply, finder, Before(asked), language, is_reply=True)
    # Spans are places in the turn's question, and the reply is another text.
    reading = decision.reading.model_copy(update={"spans": asked.spans})
    return replace(decision, reading=reading)


def _reading_of(brief: dict[str, Any], asked: Reading, language: Language) -> Reading:
    request = BriefRequest.of(**brief)
    topic = "grades" if request.instructor and not request.focus else request.topics[0]
    changes = {
        "kind": TOPICS[topic].kind,
        "topic": topic,
        "courses": tuple(request.courses) or asked.courses,
        "professors": tuple(request.names.values()),
        "professor_ids": tuple(request.names),
        "majors": tuple(request.major or asked.majors),
        "programs": tuple(request.program or asked.programs),
        "summary": summary_of(request, language),
        "alternatives": tuple(each for each in asked.alternatives if each.brief != brief),
    }
    return asked.model_copy(update=changes)


def _without_a_brief(decision: Decision, language: Language, *, is_demo: bool) -> Ended:
    labels = tuple(each.label for each in decision.reading.alternatives)
    examples = " ".join(f"“{each}”" for each in starters(language, demo=is_demo)[:2])
    instead = _CAN_ANSWER.say(language, examples=examples)
    if labels:
        instead = _CAN_SHOW.say(language, things=Phrase("; ", "；").say(language).join(labels))

    match decision.obstacle:
        case "unsent name" | "unsent search" | "unsent forum search":
            phrase = AS_A_PROFESSOR if decision.obstacle == "unsent name" else AS_A_SEARCH
            service = "CC98" if decision.obstacle == "unsent forum search" else "CourseScope"
            asked = asking_to_send(phrase, decision.words, service, language, others=labels)
            return Ended(status="needs_input", clarification=asked)
        case "namesakes":
            question = _WHICH_NAMESAKE.say(language, name=decision.words[0][:200])
            return _asking(question, _SEVERAL_FIT.say(language), labels)
        case "needs a name":
            question = _WHICH[TOPICS[decision.reading.topic].needs[0]].say(language)
            return _asking(question, _NONE_FOUND.say(language), ())
        case "not understood" if labels:
            question = f"{_NOT_SURE.say(language)} {_WHICH_OF_THESE.say(language)}"
            return _asking(question, _PICK_OR_REPHRASE.say(language), labels)
        case "not understood":
            opening = [_NOT_SURE.say(language)]
        case "unknown name":
            opening = [_UNKNOWN.say(language, names=plain(_quoted(decision.words)))]
        case "no such major":
            opening = [_NO_RULE.say(language, names=plain(", ".join(decision.words)))]
        case _:
            opening = [LIMITS[topic].say(language) for topic in decision.limits]
    return Ended(
        status="answered",
        answer="\n\n".join([*opening, instead]),
        notices=(NO_MODEL.say(language),),
        caveats=tuple(each for each in opening if isinstance(each, Public)),
    )


def _asking(question: str, reason: str, options: tuple[str, ...]) -> Ended:
    asked = Clarification(question=question, reason=reason, options=options)
    return Ended(status="needs_input", clarification=asked)


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{each[:200]}”" for each in words[:8])
