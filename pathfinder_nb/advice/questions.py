"""Decides what a question asks: a brief to run, a limit to state, or something to ask back."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..core.language import Language, Phrase
from .degree_questions import OF_A_DEGREE, topic_meant
from .limits import LIMITS
from .offers import LONGEST_TOPIC, is_all_that_is_said, tells_of_someone, topics_offered
from .public_text import is_public
from .question_names import Finder, Names, Row, names_in, typed_name
from .question_words import (
    FILLER,
    Word,
    asking_sentences,
    examples,
    is_a_question,
    joined,
    pronouns_in,
    says_something,
    sentences_of,
    vocabulary,
    words_in,
)
from .request import DEGREE_FOCUSES, Alternative, BriefRequest, QuestionKind, Reading, Span
from .review_questions import ReviewAsked, review_asked_in
from .topics import FROM, LONGEST_SEARCH, OF_A_PROFESSOR, TOPICS, About, brief_for

# Reads one sentence: what it is about, and which topics it is like.

SURE_ENOUGH = 0.62
"""Below this likeness to the examples, the reader asks rather than answers."""

_SURE_ENOUGH_TO_DECLINE = 0.4
_OPEN_TOPICS = ("search", "forum", "description")
_LEADS_TO_A_TOPIC = ("about", "on", "in", "for", "abt")
_NOT_OF_A_TAKEN_COURSE = ("prerequisites", "plan", "major")
_A_CLASS = (
    "class",
    "course",
    "learn",
    "graduate courses",
    "graduate classes",
    "课",
    "课 程",
    "水 课",
)
_LEAST_COVERED = 0.72
_PARTLY_COVERED = 0.75
# Declining costs a student a moment, and a wrong answer may cost a term.
_BENEFIT_OF_THE_DOUBT = 0.04
_WORD_FOR_WORD = 0.999  # there is then no doubt to give the benefit of


@dataclass(frozen=True)
class Sentence:
    words: list[Word]
    about: About
    scores: dict[str, float]
    """The best first."""

    @property
    def topic(self) -> str:
        return next(iter(self.scores))

    @property
    def score(self) -> float:
        return self.scores[self.topic]

    @property
    def meets_a_limit(self) -> bool:
        """A faint likeness will do, if it rests on a word that a brief would not account for."""
        if self.topic not in LIMITS or self.score < _SURE_ENOUGH_TO_DECLINE:
            return False
        rival = next((topic for topic in self.scores if topic in TOPICS), "overview")
        its_own = examples().features[self.topic] - examples().features[rival]
        return self.score >= SURE_ENOUGH or bool(its_own & examples().features_of(self.words))

    @property
    def unknown_words(self) -> list[Word]:
        return [w for w in self.words if says_something(w) and not examples().has(w)]


def read_sentence(
    text: str,
    words: list[Word],
    names: Names,
    earlier: About,
    earlier_topic: str,
    *,
    is_reply: bool,
) -> Sentence:
    """`earlier` is what the rest of the question names, or else the question before."""
    named = about_of(words, names)
    features = examples().features_of(words)
    places = features & {"COURSE", "PROF", "FIELD"}
    is_instead = is_reply or "instead" in features or words[0].text in ("and", "那")
    if is_instead and places and features <= {*places, "instead"}:
        return _like_the_last(words, named, earlier, earlier_topic)

    pronouns = pronouns_in(words)
    about = _with_what_is_meant(named, earlier, pronouns, is_short=len(features) <= 3)
    features -= {"instead"}
    if about.courses and "course" in pronouns:
        features |= {"COURSE"}
    if about.professors and not named.professors:
        features |= {"PROF"}
    if "DONE" not in features and names.told.courses and "COURSE" not in features:
        features |= {"DONE"}
    scores = _scores(features)

    # "How many units?" and "I'm in CODE 30, is it hard?" may be about a course said before.
    meant = about.courses or (tuple(names.told.courses)[-1:] if is_a_question(words) else ())
    if meant and "COURSE" not in features:
        of_it = _scores(features - {"DONE"} | {"COURSE"})
        if not about.courses:
            of_it = {topic: of_it[topic] for topic in of_it if topic not in _NOT_OF_A_TAKEN_COURSE}
        if max(of_it.values()) > max(scores.values()):
            scores, about = of_it, replace(about, courses=meant)

    with_topic = _with_a_topic(text, words)
    if with_topic != words:
        others = _scores(examples().features_of(with_topic))
        best = max(_OPEN_TOPICS, key=lambda topic: others.get(topic, 0))
        if others.get(best, 0) >= max(scores.values()):
            words, scores = with_topic, scores | {best: others[best] + 0.001}
    if not any(word.meaning in ("classes", "ge") or word.text in _A_CLASS for word in words):
        scores = {topic: score for topic, score in scores.items() if topic != "search"}
    ranked = sorted(scores.items(), key=lambda item: -item[1])
    return Sentence(words, about, dict(ranked))


def about_of(words: list[Word], names: Names) -> About:
    def values(meaning: str, among: list[Word] = words) -> list[str]:
        return list(dict.fromkeys(w.value for w in among if w.meaning == meaning and w.value))

    # In "I'm in econ and want to switch to CS", and "from econ to CS", only CS is asked about.
    wanted = words[:1] + [
        word for before, word in itertools.pairwise(words) if before.text not in FROM
    ]
    onward = list(itertools.dropwhile(lambda word: word.meaning != "switch", wanted))
    fields = values("FIELD", onward) or values("FIELD", wanted)
    programs = (w.program or w.value for w in wanted if w.meaning == "FIELD" and w.value in fields)
    return About(
        courses=tuple(values("COURSE")),
        professors={int(id_): names.professors[int(id_)] for id_ in values("PROF")},
        majors=tuple(names.majors[each] for each in fields if each in names.majors),
        programs=tuple(dict.fromkeys(each for each in programs if not each.isupper())),
    )


def _scores(features: frozenset[str]) -> dict[str, float]:
    """A topic that has no place for a course or a professor cannot be about one."""
    named = features & {"COURSE", "PROF"}
    is_of_a_field = "FIELD" in features or not named
    scores = {}
    for topic, score in examples().scores(features).items():
        if topic in LIMITS:
            is_an_example = score >= _WORD_FOR_WORD
            favoured = score + _BENEFIT_OF_THE_DOUBT
            scores[topic] = favoured if is_an_example else min(favoured, _WORD_FOR_WORD)
        elif topic in DEGREE_FOCUSES and features.isdisjoint(OF_A_DEGREE):
            continue
        elif named <= examples().features[topic] and (topic != "major" or is_of_a_field):
            # Being much like an example is not enough if the question also asks something else.
            is_covered = examples().covered(features, topic) >= _LEAST_COVERED
            scores[topic] = score if is_covered else score * _PARTLY_COVERED
    return scores


def _with_what_is_meant(
    named: About, earlier: About, pronouns: set[str], *, is_short: bool
) -> About:
    """A pronoun points back, and so does a few words' question that names nothing."""
    names_nothing = named == About()
    points_back = names_nothing and (is_short or bool(pronouns))
    # After "is Quillfeather good for CALC 10A", "is it hard" is about the course alone.
    means_person = "professor" in pronouns or (points_back and not earlier.courses)
    return About(
        courses=named.courses or (earlier.courses if points_back or "course" in pronouns else ()),
        professors=named.professors or (earlier.professors if means_person else {}),
        majors=named.majors or (earlier.majors if points_back else ()),
        programs=named.programs or (earlier.programs if points_back else ()),
    )


def _like_the_last(words: list[Word], named: About, earlier: About, topic: str) -> Sentence:
    """ "What about CODE 20?" asks the last question again, of something else."""
    about = About(
        courses=named.courses or (earlier.courses if named.professors else ()),
        professors=named.professors or (earlier.professors if named.courses else {}),
        majors=named.majors,
        programs=named.programs,
    )
    usual = "professor" if about.professors else "overview" if about.courses else "major"
    if topic in TOPICS:
        takes_them = not about.professors or "professor" in TOPICS[topic].needs
        fits = takes_them and bool(TOPICS[topic].needs) and about.suits(topic)
        fits = fits or (topic in ("progress", "graduation") and bool(about.programs))
    else:
        fits = topic in LIMITS
    return Sentence(words, about, {topic if fits else usual: 1.0})


def _with_a_topic(text: str, words: list[Word]) -> list[Word]:
    """With the words to search for, as in "classes about bees" or "bee classes", as TOPIC."""
    is_forum = any(word.meaning == "forum" for word in words)

    def may_be_searched(word: Word) -> bool:
        is_title = word.meaning == "COURSE" and not any(map(str.isdigit, word.text))
        if is_forum:
            return says_something(word) and word.meaning not in ("forum", "review", "find", "cover")
        is_free = vocabulary().is_everyday(word) or not examples().has(word)
        return is_title or (says_something(word) and is_free and not word.meaning)

    place = 0
    for is_topic, group in itertools.groupby(words, may_be_searched):
        run = list(group)
        before, after = words[:place], words[place + len(run) :]
        place += len(run)
        is_led = bool(before) and (
            before[-1].text in _LEADS_TO_A_TOPIC or before[-1].meaning in ("cover", "teach")
        )
        ends = all(
            word.meaning in (FILLER, "classes") or not says_something(word) for word in after
        )
        is_named = bool(after) and (
            after[0].meaning == "classes" or after[0].text in ("class", "course")
        )
        is_short = sum(word.is_latin for word in run) <= LONGEST_TOPIC
        if is_topic and is_short and (is_forum or is_named or (is_led and ends)):
            return [*before, joined(run, "TOPIC", text[run[0].start : run[-1].end]), *after]
    return words


# Reads the whole question.

LONGEST_READ = 2_000

_MOST_ALTERNATIVES = 4
_MOST_SENTENCES = 8
_WORTH_ASKING = 0.45
_SAYS_LITTLE = frozenset(["need", "classes", "can", "eligible", "tips", "recommend"])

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
    may_ask: bool = True,
) -> Decision:
    """`last` is the reading of the question before, which a follow-up leans on.

    Without `may_ask`, a name that was not offered is passed over.
    """
    last = last or Reading(kind="unclear")
    text = question[:LONGEST_READ]
    if asked := review_asked_in(question):
        return await _review(asked, finder, last, language)
    wants_a_name = is_reply and last.topic in TOPICS and TOPICS[last.topic].needs == OF_A_PROFESSOR
    course, is_of_degrees = next(reversed(last.courses), None), last.topic in DEGREE_FOCUSES
    names = await names_in(
        text, finder, course, is_a_name=wants_a_name, is_of_degrees=is_of_degrees
    )
    if not may_ask:
        names.put(*(replace(word, meaning=FILLER) for word in names.unsent))
        names.unsent = []
    reader = _Reader(text, names, last, language, finder, is_reply=is_reply)
    return reader.decide(is_cut=len(question) > LONGEST_READ)


async def _review(
    asked: ReviewAsked, finder: Finder, last: Reading, language: Language
) -> Decision:
    told = (
        (await names_in(asked.before[:LONGEST_READ], finder, None)).told.courses
        if asked.before
        else {}
    )
    completed = last.completed | told
    brief = {"review": asked.plan} | ({"completed": completed} if completed else {})
    summary = summary_of(BriefRequest.of(**brief), language)
    return Decision(Reading(kind="plan", summary=summary, completed=completed), brief)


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


def _asking_sentences(words: list[Word]) -> list[list[Word]]:
    sentences = sentences_of(words)
    asking = asking_sentences(sentences)
    if len(asking) == 1 and (place := sentences.index(asking[0])) > 0:
        # "I want to switch to CS. What do I need?" is one question.
        said = examples().features_of(asking[0])
        if said <= _SAYS_LITTLE:
            return [sentences[place - 1] + asking[0]]
    return asking[-_MOST_SENTENCES:]


class _Reader:
    def __init__(
        self,
        text: str,
        names: Names,
        last: Reading,
        language: Language,
        finder: Finder,
        *,
        is_reply: bool,
    ) -> None:
        self._text, self._names, self._last, self._language = text, names, last, language
        self._finder, self._is_reply = finder, is_reply
        self._completed = last.completed | names.told.courses
        self._named = about_of(names.words, names)
        professors = dict(zip(last.professor_ids, last.professors, strict=True))
        before = About(last.courses, professors, last.majors, last.programs)
        has_names = any(word.meaning in ("COURSE", "PROF", "FIELD") for word in names.words)
        sets_the_scene = has_names and len(sentences_of(names.words)) > 1
        self._earlier = self._named if sets_the_scene else before

    def sentences(self) -> list[Sentence]:
        text, names, topic = self._text, self._names, self._last.topic
        return [
            self._as_meant(
                read_sentence(text, words, names, self._earlier, topic, is_reply=self._is_reply)
            )
            for words in _asking_sentences(names.words)
        ]

    def _as_meant(self, sentence: Sentence) -> Sentence:
        """Questions on majors are much alike, and who asks can decide between them."""
        if self._names.own_programs and examples().features_of(self._names.words) <= {"hello"}:
            return replace(sentence, scores={"my_programs": 1.0})
        own = [*self._names.own_programs, *self._finder.own_programs]
        topic, about = topic_meant(
            sentence.topic, sentence.words, sentence.about, self._named, own, self._last.topic
        )
        others = {name: score for name, score in sentence.scores.items() if name != topic}
        return Sentence(sentence.words, about, {topic: sentence.score} | others)

    def decide(self, *, is_cut: bool) -> Decision:
        sentences = self.sentences()
        decision = self._decided(sentences, is_cut=is_cut)
        if is_cut or self._names.unknown or not self._names.unsent:
            return decision
        obstacle, words = self._worth_asking(sentences)
        if not words and decision.obstacle == "not understood":
            words = self._lone_names()
        if not words:
            return decision
        reading = self._reading("unclear", sentences[0], sentences).model_copy(update={"topic": ""})
        typed = tuple(typed_name(word, self._text) for word in words)
        is_a_code = all(map(str.isupper, typed))  # CHE or ADHD, which is no surname
        return Decision(reading, obstacle="unsent search" if is_a_code else obstacle, words=typed)

    def _decided(self, sentences: list[Sentence], *, is_cut: bool) -> Decision:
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
                reading = unclear.model_copy(update=as_named)
                return Decision(reading, obstacle="no such major", words=fields[-1:])
            return Decision(unclear, obstacle="needs a name")
        return self._answer(best, rest)

    def _worth_asking(self, sentences: list[Sentence]) -> tuple[Obstacle, list[Word]]:
        """The unsent words that, as a professor or a course, would make the question clearer."""
        unsent = self._capitalised() if self._names.professors else self._names.unsent
        unsent = unsent[:_MOST_ALTERNATIVES]
        trials: list[tuple[Obstacle, list[Word]]] = [("unsent name", [each]) for each in unsent]
        if any(word.meaning == "or" or word.text == "than" for word in self._names.words):
            trials += [("unsent name", [*pair]) for pair in itertools.combinations(unsent, 2)]
        if not self._finder.has_a_catalog and not self._named.courses:
            trials += [("unsent search", [replace(each, meaning="COURSE")]) for each in unsent]
        now = (each.score for each in sentences if each.about.suits(each.topic))
        to_beat = max([*now, _WORTH_ASKING])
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
            self._text, supposed, self._last, self._language, self._finder, is_reply=False
        )
        answerable = (each for each in reader.sentences() if each.topic in TOPICS)
        of_them = (s for s in answerable if -1 in s.about.professors or "-1" in s.about.courses)
        return max((each.score for each in of_them), default=0)

    def _is_offered(self, topic: Word, sentence: Sentence) -> bool:
        """Whether the words were plainly given to search for, and tell of nobody."""
        words, typed = sentence.words, topic.value[:LONGEST_SEARCH]
        before = words[: words.index(topic)]
        is_someones = "'" in typed or "’" in typed or bool(before and before[-1].text == "for")
        is_forum = any(word.meaning == "forum" for word in words)
        stands_alone = is_all_that_is_said([topic], self._names.words, self._text)
        return stands_alone and (is_forum or not is_someones) and not self._finder.was_told(typed)

    def _answer(self, best: Sentence, sentences: list[Sentence]) -> Decision:
        brief = self._brief(best.topic, best)
        if brief.get("search") == {} or brief.get("forum") == "":
            return Decision(self._reading("unclear", best, sentences), obstacle="not understood")
        topic = next((word for word in best.words if word.meaning == "TOPIC"), None)
        is_sent = best.topic == "forum" or (
            best.topic == "search" and not self._finder.has_a_catalog
        )
        is_offered = topic is not None and self._is_offered(topic, best)
        typed = topic.value[:LONGEST_SEARCH] if topic else ""
        if typed and is_sent and not (is_offered or typed in self._finder.may_send):
            obstacle: Obstacle = "unsent forum search" if best.topic == "forum" else "unsent search"
            unclear = self._reading("unclear", best, sentences)
            return Decision(unclear, obstacle=obstacle, words=(typed,))
        reading = self._reading(TOPICS[best.topic].kind, best, sentences, besides=brief)
        summary = summary_of(BriefRequest.of(**brief), self._language)
        spans = reading.spans
        if topic and is_offered and best.topic == "search":
            spans += (Span(start=topic.start, end=topic.end, kind="topic", name=topic.value),)
        reading = reading.model_copy(update={"summary": summary, "spans": spans})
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
        about = (
            About() if is_about_nothing and kind not in ("unclear", "degree") else sentence.about
        )
        if kind in ("unclear", "unanswerable") and self._named != About():
            about = self._named
        return Reading(
            kind=kind,
            topic=sentence.topic,
            courses=about.courses,
            professors=tuple(about.professors.values()),
            professor_ids=tuple(about.professors),
            majors=about.majors,
            programs=about.programs,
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
        told: dict[str, Any] = {"completed": self._completed, "gpa": self._names.told.gpa}
        brief = brief_for(topic, sentence.about, sentence.words)
        if topic in DEGREE_FOCUSES and self._names.own_programs:
            told["my_major"] = self._names.own_programs[0]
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
