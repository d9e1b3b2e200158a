"""Decides what a question asks: a brief to run, a limit to state, or something to ask back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from ...core.text._language import Language, Phrase
from ..briefs._request import BriefRequest
from ..record._reading import Alternative, QuestionKind, Reading, Span
from ._examples import examples
from ._finder import Finder, Row
from ._names import Names, names_in
from ._sentence import SURE_ENOUGH, Sentence, about_of, is_a_question, read_sentence
from ._topics import TOPICS, About, brief_for
from ._words import Word, sentences_of

LONGEST_READ = 2_000

_MOST_ALTERNATIVES = 4
_MOST_SENTENCES = 8
_SAYS_LITTLE = frozenset(["need", "classes", "can", "eligible", "tips", "recommend"])
_ONESELF = ("i", "im", "ive", "我")

_READ_AS = Phrase("I read this as: {what}.", "我的理解是：{what}。")
_READ_AS_A_LIMIT = Phrase(
    "I read this as something that our sources do not hold.",
    "我的理解是：这个问题不在我们的数据范围内。",
)
_NAMESAKE = Phrase("{professor} ({department})", "{professor}（{department}）")

Obstacle = Literal[
    "not understood", "unknown name", "no such major", "namesakes", "needs a name", "greeting"
]


@dataclass(frozen=True)
class Decision:
    reading: Reading
    brief: dict[str, Any] | None = None
    limits: tuple[str, ...] = ()
    obstacle: Obstacle | None = None
    words: tuple[str, ...] = ()
    """Those that the obstacle is about or, beside a brief, those that were passed over."""


async def read(
    question: str,
    finder: Finder,
    last: Reading | None,
    language: Language,
    *,
    is_reply: bool = False,
) -> Decision:
    """`last` is the reading of the question before, which a follow-up leans on."""
    last = last or Reading(kind="unclear")
    text = question[:LONGEST_READ]
    names = await names_in(text, finder, next(reversed(last.courses), None))
    names.words = _with_the_scene_apart(names.words)
    reader = _Reader(text, names, last, language)
    sentences = [
        read_sentence(text, words, names, reader.earlier, last.topic, is_reply=is_reply)
        for words in _asking_sentences(names.words)
    ]
    return reader.decide(sentences, is_cut=len(question) > LONGEST_READ)


def summary_of(request: BriefRequest, language: Language) -> str:
    return _READ_AS.say(language, what=request.described(language))


def _with_the_scene_apart(words: list[Word]) -> list[Word]:
    """The comma of "I'm taking it next term, is it hard?" ends a sentence."""
    result = []
    for sentence in sentences_of(words):
        commas = [place for place, word in enumerate(sentence[:-1]) if word.text == ","]
        if commas and sentence[0].text in _ONESELF and is_a_question(sentence[commas[-1] + 1 :]):
            sentence[commas[-1]] = replace(sentence[commas[-1]], text=".")
        result += sentence
    return result


def _asking_sentences(words: list[Word]) -> list[list[Word]]:
    """The rest of a long message only sets the scene."""
    sentences = sentences_of(words)
    marked = [each for each in sentences if each[-1].text == "?"]
    if marked and sentences[-1] not in marked and is_a_question(sentences[-1]):
        marked.append(sentences[-1])  # people leave out the last question mark
    asking = marked or [each for each in sentences if is_a_question(each)] or sentences[-1:]
    if len(asking) == 1 and (place := sentences.index(asking[0])) > 0:
        # "I want to switch to CS. What do I need?" is one question.
        said = examples().features_of(asking[0])
        if said <= _SAYS_LITTLE:
            return [sentences[place - 1] + asking[0]]
    return asking[-_MOST_SENTENCES:]


class _Reader:
    def __init__(self, text: str, names: Names, last: Reading, language: Language) -> None:
        self._text, self._names, self._language = text, names, language
        self._completed = last.completed | names.told.courses
        self._named = about_of(names.words, names)
        before = About(
            last.courses, dict(zip(last.professor_ids, last.professors, strict=True)), last.majors
        )
        has_names = any(word.meaning in ("COURSE", "PROF", "FIELD") for word in names.words)
        sets_the_scene = has_names and len(sentences_of(names.words)) > 1
        self.earlier = self._named if sets_the_scene else before

    def decide(self, sentences: list[Sentence], *, is_cut: bool) -> Decision:
        limits = [each for each in sentences if each.meets_a_limit]
        rest = sorted((s for s in sentences if s not in limits), key=lambda each: -each.score)
        if limits:
            reading = self._reading("unanswerable", limits[0], [*rest, *limits])
            summary = _READ_AS_A_LIMIT.say(self._language)
            topics = tuple(dict.fromkeys(each.topic for each in limits))
            return Decision(reading.model_copy(update={"summary": summary}), limits=topics)
        if not rest:
            return Decision(Reading(kind="unclear"), obstacle="not understood")
        best = next((each for each in rest if each.topic != "hello"), rest[0])
        unclear = self._reading("unclear", best, rest)
        if self._names.unknown:
            return Decision(
                unclear, obstacle="unknown name", words=self._typed(self._names.unknown)
            )
        if is_cut or best.score < SURE_ENOUGH:
            return Decision(unclear.model_copy(update={"topic": ""}), obstacle="not understood")
        if best.topic == "hello":
            return Decision(unclear, obstacle="greeting")
        if self._names.namesakes and TOPICS[best.topic].needs:
            return self._which_one(best, unclear)
        if not best.about.suits(best.topic):
            fields = tuple(word.value for word in best.words if word.meaning == "FIELD")
            if fields and "major" in TOPICS[best.topic].needs:
                as_named = {"kind": TOPICS[best.topic].kind, "majors": fields[-1:]}
                reading = unclear.model_copy(update=as_named | {"alternatives": ()})
                return Decision(reading, obstacle="no such major", words=fields[-1:])
            return Decision(unclear, obstacle="needs a name")
        return self._answer(best, rest)

    def _answer(self, best: Sentence, sentences: list[Sentence]) -> Decision:
        brief = self._brief(best.topic, best)
        if brief.get("search") == {} or brief.get("forum") == "":
            return Decision(self._reading("unclear", best, sentences), obstacle="not understood")
        reading = self._reading(TOPICS[best.topic].kind, best, sentences, besides=brief)
        summary = summary_of(BriefRequest.of(**brief), self._language)
        reading = reading.model_copy(update={"summary": summary})
        passed_over = self._typed([word for word in best.unknown_words if word.is_latin])
        others = [each.words for each in sentences if each is not best and each.topic != "hello"]
        passed_over += tuple(self._text[each[0].start : each[-1].end] for each in others)
        return Decision(reading, brief, words=passed_over)

    def _which_one(self, sentence: Sentence, unclear: Reading) -> Decision:
        word, rows = next(iter(self._names.namesakes.items()))
        choices = tuple(self._choice(sentence, row) for row in rows[:6])
        reading = unclear.model_copy(update={"alternatives": choices})
        return Decision(reading, obstacle="namesakes", words=self._typed([word]))

    def _choice(self, sentence: Sentence, row: Row) -> Alternative:
        about = sentence.about
        if row["kind"] == "professor":
            about = replace(
                about, professors=about.professors | {row["professor_id"]: row["professor"]}
            )
            department = row["department"] or row["professor_id"]
            label = _NAMESAKE.say(self._language, professor=row["professor"], department=department)
        else:
            about = replace(about, courses=(*about.courses, row["course"]))
            label = f"{row['course']} {row['title']}"
        return Alternative(
            label=label, brief=self._brief(sentence.topic, replace(sentence, about=about))
        )

    def _reading(
        self,
        kind: QuestionKind,
        sentence: Sentence,
        sentences: list[Sentence],
        besides: dict[str, Any] | None = None,
    ) -> Reading:
        is_about_nothing = sentence.topic in TOPICS and not TOPICS[sentence.topic].needs
        about = About() if is_about_nothing and kind != "unclear" else sentence.about
        if kind in ("unclear", "unanswerable") and self._named != About():
            about = self._named
        return Reading(
            kind=kind,
            topic=sentence.topic,
            courses=about.courses,
            professors=tuple(about.professors.values()),
            professor_ids=tuple(about.professors),
            majors=about.majors,
            alternatives=self._alternatives(sentences, about, besides),
            spans=self._spans(),
            completed=self._completed,
        )

    def _alternatives(
        self, sentences: list[Sentence], about: About, besides: dict[str, Any] | None
    ) -> tuple[Alternative, ...]:
        """What each sentence is most like, and then the usual questions about what is named."""
        likely = [
            (topic, sentence)
            for sentence in sentences
            for topic, score in sentence.scores.items()
            if score >= SURE_ENOUGH and topic in TOPICS and TOPICS[topic].needs
        ]
        usual = sorted(TOPICS, key=lambda topic: "professor" not in TOPICS[topic].needs[:1])
        likely += [(t, replace(sentences[0], about=about)) for t in usual if TOPICS[t].needs]
        found = {}
        for topic, sentence in likely:
            if sentence.about.suits(topic) and (brief := self._brief(topic, sentence)) != besides:
                words = BriefRequest.of(**brief).described(self._language)
                found[words] = Alternative(label=(words[0].upper() + words[1:])[:200], brief=brief)
        return tuple(found.values())[:_MOST_ALTERNATIVES]

    def _brief(self, topic: str, sentence: Sentence) -> dict[str, Any]:
        told = {"completed": self._completed, "gpa": self._names.told.gpa}
        brief = brief_for(topic, sentence.about, sentence.words)
        return brief | {name: value for name, value in told.items() if value}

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
