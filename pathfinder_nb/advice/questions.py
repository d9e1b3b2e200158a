"""Decides what a question asks: a brief to run, a limit to state, or something to ask back."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from ..core.language import Language, Phrase
from ..core.terms import current_term, term_of
from .conditions import TAKEN_BY
from .degree_questions import topic_meant
from .name_sources import Finder, Row
from .offers import is_all_that_is_said, tells_of_someone, topics_offered
from .public_text import is_public
from .question_briefs import OF_A_PLAN, PLANS, Briefing
from .question_names import Names, names_in, typed_name
from .question_parts import SURE_ENOUGH, Part, PartReader, about_of
from .question_searches import LONGEST_SEARCH, wanted_in
from .question_told import Told
from .question_topics import examples
from .question_words import FILLER, Word, listed, sentences_of, vocabulary, words_in
from .request import (
    DEGREE_FOCUSES,
    MOST_PARTS,
    Alternative,
    BriefRequest,
    QuestionKind,
    Reading,
    Span,
)
from .review_questions import ReviewAsked, review_asked_in
from .topics import OF_A_PROFESSOR, TOPICS, TRENDS, About

LONGEST_READ = 2_000

_MOST_ALTERNATIVES = 3
_MOST_UNSENT = 4
_WORTH_ASKING = 0.1
_WORTH_OFFERING = 0.15
_OF_ANOTHER_GOAL = ("graduate", "major", "ge", "area", "TOPIC")
_AS_A_PLAN = {
    **dict.fromkeys(["overview", "prerequisites", "offerings", "major"], "plan"),
    **dict.fromkeys(["progress", "requirements", "next"], "graduation"),
}
"""What these ask once they come with a cap on units, a start or a deadline."""

_READ_AS = Phrase("I read this as: {what}.", "我的理解是：{what}。")
_READ_AS_A_LIMIT = Phrase(
    "I read this as something that our sources do not hold.",
    "我的理解是：这个问题不在我们的数据范围内。",
)
_NAMESAKE = Phrase("{professor} ({department})", "{professor}（{department}）")

Obstacle = Literal[
    "not understood",
    "unknown name",
    "no such major",
    "namesakes",
    "needs a name",
    "greeting",
    "unsent name",
    "unsent search",
    "unsent forum search",
]


@dataclass(frozen=True)
class Decision:
    reading: Reading
    brief: dict[str, Any] | None = None
    limits: tuple[str, ...] = ()
    """The topics of the parts that no source can answer."""
    obstacle: Obstacle | None = None
    words: tuple[str, ...] = ()
    """Those that the obstacle is about."""


class Before(NamedTuple):
    """The question before, which a follow-up leans on."""

    reading: Reading = Reading(kind="unclear")
    brief: dict[str, Any] | None = None


async def read(
    question: str,
    finder: Finder,
    before: Before,
    language: Language,
    *,
    is_reply: bool = False,
    may_ask: bool = True,
) -> Decision:
    """Without `may_ask`, a name that was not offered is passed over."""
    text, last = question[:LONGEST_READ], before.reading
    if asked := review_asked_in(question):
        return await _review(asked, finder, language)
    names = await names_in(
        text,
        finder,
        next(reversed(last.courses), None),
        is_a_name=is_reply and last.topic in TOPICS and TOPICS[last.topic].needs == OF_A_PROFESSOR,
        is_of_degrees=last.topic in DEGREE_FOCUSES or (is_reply and last.topic == "major"),
        is_of_a_plan=last.topic in PLANS,
    )
    if not may_ask:
        names.put(*(replace(word, meaning=FILLER) for word in names.unsent))
        names.unsent = []
    reader = _Reader(text, names, before, language, finder, is_reply=is_reply)
    return reader.decide(is_cut=len(question) > LONGEST_READ)


async def _review(asked: ReviewAsked, finder: Finder, language: Language) -> Decision:
    told = (
        (await names_in(asked.before[:LONGEST_READ], finder, None)).told if asked.before else Told()
    )
    brief = {"review": asked.plan} | ({"supposed": told.supposed} if told.supposed else {})
    summary = summary_of(BriefRequest.of(**brief), language)
    return Decision(Reading(kind="plan", summary=summary, completed=told.courses), brief)


def read_for_the_forum(question: str, finder: Finder, language: Language) -> Decision:
    """Where the forum is the only source, every question is a search of it."""
    searched = question.strip("?？。 ")[:LONGEST_SEARCH] or question[:LONGEST_SEARCH]
    words = vocabulary().understood(words_in(searched))
    topics = list(topics_offered(words, searched, is_all_a_search=True))
    rest = (
        searched.replace(topics[0], " ") if topics and len(sentences_of(words)) == 1 else searched
    )
    if searched not in finder.may_send and (finder.was_told(searched) or not is_public(rest)):
        return Decision(Reading(kind="unclear"), obstacle="unsent forum search", words=(searched,))
    summary = summary_of(BriefRequest.of(forum=searched), language)
    return Decision(Reading(kind="forum", topic="forum", summary=summary), {"forum": searched})


def summary_of(request: BriefRequest, language: Language) -> str:
    return _READ_AS.say(language, what=request.described(language))


class _Reader:
    def __init__(
        self,
        text: str,
        names: Names,
        before: Before,
        language: Language,
        finder: Finder,
        *,
        is_reply: bool,
    ) -> None:
        self._text, self._names, self._before, self._language = text, names, before, language
        self._finder, self._is_reply = finder, is_reply
        self._named, last = about_of(names.words, names), before.reading
        professors = dict(zip(last.professor_ids, last.professors, strict=True))
        self._earlier = About(last.courses, professors, last.majors, last.programs)

    def parts(self) -> list[Part]:
        topic = self._before.reading.topic
        reader = PartReader(self._text, self._names, self._earlier, topic, self._is_reply)
        return list(map(self._as_meant, reader.parts()))

    def _as_meant(self, part: Part) -> Part:
        """Some topics are worded alike, and who asks or on what conditions decides between them."""
        names, said = self._names, examples().features_of(self._names.words)
        if names.own_programs and said <= {"hello"}:
            return replace(part, scores={"my_programs": 1.0})
        topic = part.topic
        if any(each.name in OF_A_PLAN for each in names.conditions):
            topic = _AS_A_PLAN.get(topic, topic)
        if topic == "gpa" and any(each.name == "threshold" for each in names.conditions):
            topic = "standing"
        is_of_a_gpa = "probation" not in said and said & {"gpa", "need", "recover"}
        if topic == "standing" and is_of_a_gpa and (self._named.majors or "major" in said):
            topic = "major" if self._named.majors else "progress"  # each has a GPA of its own
        if topic == "plan" and not (part.about.courses or part.about.programs):
            topic = "graduation"
        if topic == "next" and wanted_in(part.words, [])[0].keys() - {"subject", "open_to_me"}:
            topic = "search"
        if topic == "graders" and len(part.about.courses) > 1 and not said & {"who", "professor"}:
            topic = "grades"
        if topic in TRENDS:
            is_of_one = wanted_in(part.words, [])[0].get("subject") and not self._named.courses
            topic = "subject_trends" if is_of_one else "grade_trends"
        if topic == "overview" and self._named.professors:
            topic, part = "professor", replace(part, about=self._named)
        if topic == "future_teachers" and self._is_of_a_past_term():
            topic = "teachers"
        own = [*names.own_programs, *self._finder.own_programs]
        last_topic = self._before.reading.topic
        topic, about = topic_meant(topic, part.words, part.about, self._named, own, last_topic)
        return replace(part.read_as(topic), about=about)

    def _is_of_a_past_term(self) -> bool:
        terms = (term_of(each.value) for each in self._names.conditions if each.name == "term")
        return any(each < current_term() for each in terms)

    def decide(self, *, is_cut: bool) -> Decision:
        parts = self.parts()
        if not is_cut and parts and (revised := self._revision(parts)):
            return revised
        decision = self._decided(parts, is_cut=is_cut)
        if is_cut or self._names.unknown or not self._names.unsent:
            return decision
        obstacle, words = self._worth_asking(parts)
        if not words and decision.obstacle == "not understood":
            words = self._lone_names()
        if not words:
            return decision
        reading = self._reading("unclear", parts).model_copy(update={"topic": ""})
        typed = tuple(typed_name(word, self._text) for word in words)
        is_a_code = all(map(str.isupper, typed))  # CHE or ADHD, which is no surname
        return Decision(reading, obstacle="unsent search" if is_a_code else obstacle, words=typed)

    def _revision(self, parts: list[Part]) -> Decision | None:
        """ "With summers?" and "oh, I also got a B in it" ask the last question again, changed."""
        (last, brief), names, part = self._before, self._names, parts[0]
        if (
            brief is None
            or last.topic not in TOPICS
            or self._named.courses
            or self._named.professors
        ):
            return None
        if last.topic == "next" and brief.get("search"):  # it is a search of what is open
            last = last.model_copy(update={"kind": "search", "topic": "search"})
            brief = {"search": brief["search"] | {"open_to_me": True}}
        briefing, words = Briefing(self._text, names), names.words
        changes = briefing.conditions_for(replace(part, words=words, about=About()), last.topic)
        supposed = brief.get("supposed") or {}
        if (grade := names.told.loose_grade) and len(supposed) == 1:
            changes["supposed"] = dict.fromkeys(supposed, grade.value)
            briefing.applied.add(grade.value)
        elif "supposed" in changes:
            changes["supposed"] = supposed | changes["supposed"]
        completed = names.told.courses
        if names.told.corrected_grade and len(last.completed) == 1:
            completed = dict.fromkeys(last.completed, names.told.corrected_grade)
        if "without" in changes:
            changes["without"] = [*brief.get("without", ()), *changes["without"]]
        asks_anew = part.is_sure and part.topic != last.topic and not self._says_little(words)
        if last.topic in PLANS and not changes.keys().isdisjoint(OF_A_PLAN):
            asks_anew = asks_anew and any(w.meaning in _OF_ANOTHER_GOAL for w in words)
        if last.topic == "search":
            wanted = briefing.search_in(words)
            is_another = any(
                w.meaning in ("TOPIC", "ge") or w.meaning == "classes" for w in part.words
            )
            is_narrowed = words[0].text in listed("parts", "narrowing") or not is_another
            asks_anew = not is_narrowed or (
                asks_anew and part.topic not in listed("parts", "of_results")
            )
            changes |= {"search": brief["search"] | wanted} if wanted else {}
        elif self._named != About():
            return None
        if asks_anew or not (changes or (completed and "supposed" in TAKEN_BY.get(last.topic, ()))):
            return None
        if changes.keys() & {"season", "term"}:
            brief = {name: value for name, value in brief.items() if name not in ("season", "term")}
        update = {
            "summary": summary_of(BriefRequest.of(**brief | changes), self._language),
            "spans": self._spans(),
            "alternatives": (),
            "completed": completed,
            "not_applied": tuple(briefing.not_applied([part.read_as(last.topic)], [])),
            "waiting": None,
        }
        return Decision(last.model_copy(update=update), brief | changes)

    def _says_little(self, words: list[Word]) -> bool:
        return examples().features_of(words) <= listed("parts", "of_a_change")

    def _decided(self, parts: list[Part], *, is_cut: bool) -> Decision:
        if not parts:
            return Decision(Reading(kind="unclear"), obstacle="not understood")
        declined = [each for each in parts if each.meets_a_limit]
        sure = [each for each in parts if each.is_sure and each.topic in TOPICS]
        answerable = [each for each in sure if each.about.suits(each.topic)]
        limits = tuple(dict.fromkeys(each.topic for each in declined))
        is_in_doubt = is_cut or self._names.unknown or self._names.namesakes
        if declined and (is_in_doubt or not answerable):
            reading = self._reading("unanswerable", [*declined, *parts])
            summary = _READ_AS_A_LIMIT.say(self._language)
            return Decision(reading.model_copy(update={"summary": summary}), limits=limits)
        best = next(iter(answerable or sure), max(parts, key=lambda each: each.score))
        unclear = self._reading("unclear", [best, *parts])
        if self._names.unknown:
            words = self._typed(self._names.unknown)
            return Decision(unclear, obstacle="unknown name", words=words)
        if not is_cut and best.is_sure and best.topic == "hello":
            return Decision(unclear, obstacle="greeting")
        if is_cut or not sure:
            return Decision(unclear.model_copy(update={"topic": ""}), obstacle="not understood")
        if self._names.namesakes and TOPICS[best.topic].needs:
            return self._which_one(best, unclear)
        if answerable:
            return replace(self._answer(answerable[:MOST_PARTS], declined, parts), limits=limits)
        fields = tuple(word.value for word in best.words if word.meaning == "FIELD")
        if fields and "major" in TOPICS[best.topic].needs:
            as_named = {"kind": TOPICS[best.topic].kind, "majors": fields[-1:]}
            reading = unclear.model_copy(update=as_named)
            return Decision(reading, obstacle="no such major", words=fields[-1:])
        return Decision(unclear, obstacle="needs a name")

    def _worth_asking(self, parts: list[Part]) -> tuple[Obstacle, list[Word]]:
        """The unsent words that, as a professor or a course, would make the question clearer."""
        unsent = self._capitalised() if self._names.professors else self._names.unsent
        unsent = unsent[:_MOST_UNSENT]
        trials: list[tuple[Obstacle, list[Word]]] = [("unsent name", [each]) for each in unsent]
        if any(word.meaning == "or" or word.text == "than" for word in self._names.words):
            trials += [("unsent name", [*pair]) for pair in itertools.combinations(unsent, 2)]
        if not self._finder.has_a_catalog and not self._named.courses:
            trials += [("unsent search", [replace(each, meaning="COURSE")]) for each in unsent]
        now = (each.score for each in parts if each.about.suits(each.topic) and each.is_sure)
        to_beat = max([*now, SURE_ENOUGH]) + _WORTH_ASKING
        best: tuple[Obstacle, list[Word]] = "unsent name", []
        for trial in trials:
            if (score := self._score_supposing(trial[1])) > to_beat:
                to_beat, best = score, trial
        return best

    def _capitalised(self) -> list[Word]:
        return [word for word in self._names.unsent if self._text[word.start].isupper()]

    def _lone_names(self) -> list[Word]:
        """Those of a question that names nothing else, and tells of nobody."""
        words = self._names.words
        if any(word.meaning.isupper() or tells_of_someone(word) for word in words):
            return []
        unsent = self._names.unsent
        return self._capitalised() or (unsent if len(unsent) == 1 else [])

    def _score_supposing(self, words: list[Word]) -> float:
        """Of the best reading that is about them, were a source to know them."""
        numbered = {-place: word for place, word in enumerate(words, 1)}
        professors = self._names.professors | {id_: word.text for id_, word in numbered.items()}
        supposed = replace(self._names, professors=professors)
        supposed.put(*(replace(word, value=str(id_)) for id_, word in numbered.items()))
        reader = _Reader(
            self._text, supposed, self._before, self._language, self._finder, is_reply=False
        )
        answerable = (each for each in reader.parts() if each.topic in TOPICS)
        of_them = (s for s in answerable if -1 in s.about.professors or "-1" in s.about.courses)
        return max((each.score for each in of_them), default=0)

    def _is_offered(self, topic: Word, part: Part) -> bool:
        """Whether the words were plainly given to search for, and tell of nobody."""
        words, typed = part.words, topic.value[:LONGEST_SEARCH]
        before = words[: words.index(topic)]
        is_someones = "'" in typed or "’" in typed or bool(before and before[-1].text == "for")
        is_forum = any(word.meaning == "forum" for word in words)
        stands_alone = is_all_that_is_said([topic], self._names.words, self._text)
        return stands_alone and (is_forum or not is_someones) and not self._finder.was_told(typed)

    def _answer(self, answered: list[Part], declined: list[Part], parts: list[Part]) -> Decision:
        briefing, briefs, spans = Briefing(self._text, self._names), [], self._spans()
        for part in answered:
            brief = self._inherited(part) | briefing.brief_for(part, part.topic)
            if brief.get("search") == {} or not brief:
                continue
            topic = next((word for word in part.words if word.meaning == "TOPIC"), None)
            if topic and self._is_offered(topic, part):
                if part.topic == "search":
                    spans += (
                        Span(start=topic.start, end=topic.end, kind="topic", name=topic.value),
                    )
            elif topic and (obstacle := self._would_send(part.topic, topic.value[:LONGEST_SEARCH])):
                unclear = self._reading("unclear", [part, *parts])
                return Decision(unclear, obstacle=obstacle, words=(topic.value[:LONGEST_SEARCH],))
            briefs += [brief] * (brief not in briefs)
        if not briefs:
            unclear = self._reading("unclear", parts).model_copy(update={"topic": ""})
            return Decision(unclear, obstacle="not understood")
        brief = briefs[0] | ({"also": briefs[1:]} if briefs[1:] else {})
        passed_over = [e for e in parts if e not in (*answered, *declined) and e.topic != "hello"]
        not_applied = briefing.not_applied(answered, [*declined, *passed_over])
        not_applied += [
            self._text[each.words[0].start : each.words[-1].end] for each in passed_over
        ]
        reading = self._reading(TOPICS[answered[0].topic].kind, [*answered, *parts], besides=briefs)
        update = {
            "summary": summary_of(BriefRequest.of(**brief), self._language),
            "spans": spans,
            "not_applied": tuple(not_applied),
        }
        return Decision(reading.model_copy(update=update), brief)

    def _inherited(self, part: Part) -> dict[str, Any]:
        """ "What about CODE 20?" keeps the conditions of the question before."""
        last, brief = self._before
        if brief is None or len(part.scores) > 1 or part.topic != last.topic:
            return {}
        kept = (*TAKEN_BY.get(part.topic, ()), "worst_first")
        return {name: value for name, value in brief.items() if name in kept}

    def _would_send(self, topic: str, typed: str) -> Obstacle | None:
        """A catalog is searched on this machine."""
        if typed in self._finder.may_send:
            return None
        if topic == "forum":
            return "unsent forum search"
        return "unsent search" if topic == "search" and not self._finder.has_a_catalog else None

    def _which_one(self, part: Part, unclear: Reading) -> Decision:
        word, rows = next(iter(self._names.namesakes.items()))
        choices = tuple(self._choice(part, row) for row in rows[:6])
        reading = unclear.model_copy(update={"alternatives": choices})
        return Decision(reading, obstacle="namesakes", words=self._typed([word]))

    def _choice(self, part: Part, row: Row) -> Alternative:
        about = part.about
        if row["kind"] == "professor":
            about = replace(
                about, professors=about.professors | {row["professor_id"]: row["professor"]}
            )
            department = row["department"] or abs(row["professor_id"])
            label = _NAMESAKE.say(self._language, professor=row["professor"], department=department)
        else:
            about = replace(about, courses=(*about.courses, row["course"]))
            label = f"{row['course']} {row['title']}"
        briefing = Briefing(self._text, self._names)
        return Alternative(
            label=label, brief=briefing.brief_for(replace(part, about=about), part.topic)
        )

    def _reading(
        self, kind: QuestionKind, parts: list[Part], besides: Sequence[dict[str, Any]] = ()
    ) -> Reading:
        """Of the first of the parts."""
        topic = parts[0].topic
        is_about_nothing = topic in TOPICS and not TOPICS[topic].needs
        about = (
            About() if is_about_nothing and kind not in ("unclear", "degree") else parts[0].about
        )
        if kind in ("unclear", "unanswerable") and self._named != About():
            about = self._named
        return Reading(
            kind=kind,
            topic=topic,
            courses=about.courses,
            professors=tuple(about.professors.values()),
            professor_ids=tuple(about.professors),
            majors=about.majors,
            programs=about.programs,
            alternatives=self._alternatives(parts, about, besides),
            spans=self._spans(),
            completed=self._names.told.courses,
        )

    def _alternatives(
        self, parts: list[Part], about: About, besides: Sequence[dict[str, Any]]
    ) -> tuple[Alternative, ...]:
        """What each part is most like, and then the usual questions about what is named."""
        likely = [
            (topic, part)
            for part in parts
            for topic, score in part.scores.items()
            if score >= _WORTH_OFFERING and topic in TOPICS and TOPICS[topic].needs
        ]
        usual = sorted(TOPICS, key=lambda topic: "professor" not in TOPICS[topic].needs[:1])
        likely += [(t, replace(parts[0], about=about)) for t in usual if TOPICS[t].needs]
        found = {}
        for topic, part in (each for each in likely if each[1].about.suits(each[0])):
            if (brief := Briefing(self._text, self._names).brief_for(part, topic)) not in besides:
                words = BriefRequest.of(**brief).described(self._language)
                found[words] = Alternative(label=(words[0].upper() + words[1:])[:200], brief=brief)
        return tuple(found.values())[:_MOST_ALTERNATIVES]

    def _spans(self) -> tuple[Span, ...]:
        spans = []
        for word in self._names.words:
            place = {"start": word.start, "end": word.end}
            if word.meaning == "COURSE" and word.value:
                spans.append(Span(**place, kind="course", name=word.value))
            elif word.meaning == "PROF" and word.value:
                name = self._names.professors[int(word.value)]
                spans.append(Span(**place, kind="professor", name=name))
            elif word.meaning == "FIELD" and word.value in self._names.majors:
                spans.append(Span(**place, kind="major", name=self._names.majors[word.value]))
            elif word.meaning == "FIELD":
                spans.append(Span(**place, kind="subject", name=word.value))
        return tuple(spans)

    def _typed(self, words: list[Word]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._text[word.start : word.end] for word in words))


# Questions that show a newcomer what can be asked with no model.

_QUESTIONS = (
    Phrase("Who is the best professor for {easy}?", "{easy} 哪位教授评价最好？"),
    Phrase("What are the prerequisites of {later}?", "{later} 的先修要求是什么？"),
    Phrase("What is the fastest way to get to {later}?", "最快多久能上 {later}？"),
    Phrase("How do I switch to Computer Science?", "怎么转计算机专业？"),
    Phrase("What do I still need for a Computer Science degree?", "计算机专业毕业还差什么？"),
)


def starters(language: Language, *, demo: bool) -> list[str]:
    easy, later = ("CALC 10A", "CODE 120") if demo else ("MAT 21A", "ECS 122A")
    return [question.say(language, easy=easy, later=later) for question in _QUESTIONS]
