"""Cuts a question into the parts that ask, and reads each: what it is about, and its topic."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..core.codes import has_chinese
from .degree_questions import OF_A_DEGREE
from .limits import LIMITS, OF_A_LIMIT
from .question_names import Names
from .question_searches import is_a_class, wanted_in, with_a_topic
from .question_topics import examples
from .question_words import (
    Word,
    asking_sentences,
    asks_plainly,
    is_a_question,
    listed,
    opens_a_question,
    pronouns_in,
    says_something,
    sentences_of,
)
from .request import DEGREE_FOCUSES
from .topics import FROM, TOPICS, TRENDS, About

SURE_ENOUGH = 0.45
"""Below this probability the reader says that it is unsure, rather than answers."""

_SURE_ENOUGH_OF_THE_TOPIC = 0.3
_SURE_ENOUGH_TO_SPLIT = 0.6
_SURE_ENOUGH_TO_DECLINE = 0.75
_ODDS_OF_A_SIGN = 4
_MOST_SENTENCES = 8
_OPEN_TOPICS = ("search", "forum", "description")
_NOT_OF_A_TAKEN_COURSE = ("prerequisites", "plan", "major")
_OF_A_SUBJECT = ("search", "next", "gpa")
_NAMES = ("COURSE", "PROF", "FIELD")


@dataclass(frozen=True)
class Part:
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
    def is_sure(self) -> bool:
        """Topics of one kind, such as a course's grades and its failures, get much the same."""
        kind = _kind_of(self.topic)
        alike = sum(score for topic, score in self.scores.items() if _kind_of(topic) == kind)
        if self.topic in LIMITS and not examples().has_a_word_of(LIMITS, self.words):
            # Or the reason might be a false one. Of a course, the sources do hold something.
            is_of_a_course = self.topic == "life" and bool(self.about.courses)
            return self.score >= _SURE_ENOUGH_TO_DECLINE and not is_of_a_course
        return alike >= SURE_ENOUGH and self.score >= _SURE_ENOUGH_OF_THE_TOPIC

    @property
    def meets_a_limit(self) -> bool:
        return self.topic in LIMITS and self.is_sure

    def read_as(self, topic: str) -> Part:
        """As sure as before."""
        others = {name: score for name, score in self.scores.items() if name != self.topic}
        return replace(
            self, scores={topic: self.score} | {n: s for n, s in others.items() if n != topic}
        )


def _kind_of(topic: str) -> str:
    return TOPICS[topic].kind if topic in TOPICS else "limit" if topic in LIMITS else topic


@dataclass(frozen=True)
class PartReader:
    text: str
    names: Names
    before: About
    """What the question before was about."""
    last_topic: str
    is_reply: bool

    def parts(self) -> list[Part]:
        """Those that ask. The other sentences count only if none of those is understood."""
        sentences = sentences_of(self.names.words)
        asking = asking_sentences(sentences)[-_MOST_SENTENCES:]
        clauses = [clause for sentence in asking for clause in _clauses_of(sentence)]
        is_alone = len(sentences) == len(clauses) == 1
        parts = [part for each in clauses for part in self._one_or_two(each, is_alone=is_alone)]
        if is_alone or not parts:
            return parts
        # "Can I take CODE 30? What do I still need?" asks one thing.
        parts = parts[:1] + [
            e for e in parts[1:] if not examples().features_of(e.words) <= _asks_again()
        ]
        # "I want to switch to CS. What do I need?" is one question.
        place = sentences.index(asking[0])
        is_vague = len(parts) == 1 and examples().features_of(parts[0].words) <= _says_little()
        if place and is_vague:
            return [self._read(sentences[place - 1] + asking[0], is_alone=False)]
        is_asked = any(map(is_a_question, asking))
        if is_asked and any(each.is_sure and each.topic != "hello" for each in parts):
            return parts
        others = [each for each in sentences if each not in asking][-_MOST_SENTENCES:]
        trials = [*asking, *others, *([sentences[place - 1] + asking[0]] if place else [])]
        read = (self._read(each, is_alone=False) for each in trials)
        best = max(read, key=_likeliest_to_ask)
        return [best] if best.is_sure else parts

    def _one_or_two(self, words: list[Word], *, is_alone: bool) -> list[Part]:
        """ "The units and prerequisites of CODE 30" asks two things."""
        for place, word in enumerate(words[1:-1], 1):
            is_between_names = words[place + 1].meaning in _NAMES
            if word.text not in listed("parts", "joiners") or is_between_names:
                continue
            halves = [self._read(e, is_alone=False) for e in (words[:place], words[place + 1 :])]
            topics = {each.topic for each in halves}
            are_of_a_course = all(e in TOPICS and "course" in TOPICS[e].needs for e in topics)
            are_sure = all(each.score >= _SURE_ENOUGH_TO_SPLIT for each in halves)
            if len(topics - {"overview"}) == 2 and are_of_a_course and are_sure:
                return halves
        return [self._read(words, is_alone=is_alone)]

    def _read(self, words: list[Word], *, is_alone: bool) -> Part:
        named, whole = about_of(words, self.names), about_of(self.names.words, self.names)
        features = examples().features_of(words)
        places = features & set(_NAMES)
        is_instead = self.is_reply or "instead" in features or words[0].text in ("and", "那")
        is_bare = features <= {*places, "instead"}
        if places and is_bare and (is_instead or words[0].text in listed("parts", "narrowing")):
            return self._like_the_last(words, named)

        if "instead" in features and not places and features & {"major", "minor"}:
            return Part(words, self.before, {"overview": 0.0})  # "I meant the other one"

        earlier = self.before if is_alone or whole == About() else whole
        pronouns = pronouns_in(words)
        about = _with_what_is_meant(named, earlier, pronouns)
        implied = ["COURSE"] * bool(about.courses and not named.courses and "course" in pronouns)
        implied += ["PROF"] * bool(about.professors and not named.professors)
        implied += ["FIELD"] * bool(named.courses and about.programs and not named.programs)
        scores = self._scores(words, implied)

        # "How many units?" and "I'm in CODE 30, is it hard?" may be about a course said before.
        meant = about.courses or (self._told_last() if is_a_question(words) else ())
        if meant and "COURSE" not in (*features, *implied):
            scores, about = self._of_a_course(words, implied, scores, about, meant)

        scores = self._apart_from_limits(words, implied) or scores
        searched = with_a_topic(self.text, words)
        if searched != words:
            others = self._apart_from_limits(searched, implied) or self._scores(searched, implied)
            best = max(_OPEN_TOPICS, key=lambda topic: others.get(topic, 0))
            if (
                others.get(best, 0) >= max(scores.values())
                or max(scores, key=scores.__getitem__) == best
            ):
                words, scores = searched, others
        if not any(map(is_a_class, words)) and named == About() and self.last_topic != "search":
            scores = {topic: score for topic, score in scores.items() if topic != "search"}
        return Part(words, about, dict(sorted(scores.items(), key=lambda item: -item[1])))

    def _scores(self, words: list[Word], implied: list[str]) -> dict[str, float]:
        """A topic that has no place for a course or a professor cannot be about one."""
        words = [w for w in words if w.meaning != "instead"]
        words += (Word(0, 0, place.lower(), place) for place in implied)
        features, favoured = examples().features_of(words), _favoured(self.names)
        named = features & {"COURSE", "PROF"}
        favoured.update({OF_A_LIMIT[each] for each in features if each in OF_A_LIMIT})

        def may_be(topic: str) -> bool:
            is_of_a_degree = favoured[topic] or topic == "counts" or features & OF_A_DEGREE
            if topic in DEGREE_FOCUSES and not is_of_a_degree:
                return False
            if topic == "major" and named and "FIELD" not in features:
                return False
            return topic in LIMITS or named <= examples().features[topic]

        odds = {
            topic: score * _ODDS_OF_A_SIGN ** favoured[topic]
            for topic, score in examples().scores(words).items()
            if may_be(topic)
        }
        # What cannot be meant gives only half its share to the rest, as it is still a doubt.
        ruled_out = 1 - sum(each / _ODDS_OF_A_SIGN ** favoured[t] for t, each in odds.items())
        total = sum(odds.values()) + ruled_out / 2
        return {topic: each / total for topic, each in odds.items()}

    def _apart_from_limits(self, words: list[Word], implied: list[str]) -> dict[str, float] | None:
        """In a search or a plan, "no mornings" is a condition. Elsewhere it is the question."""
        others = [word for word in words if word.meaning not in OF_A_LIMIT]
        if len(others) == len(words):
            return None
        scores = self._scores(others, implied)
        topic = max(scores, key=scores.__getitem__)
        can_be_made = topic in ("plan", "graduation") or (
            topic == "search" and wanted_in(others, [])[0]
        )
        return scores if can_be_made and scores[topic] >= _SURE_ENOUGH_TO_SPLIT else None

    def _of_a_course(
        self,
        words: list[Word],
        implied: list[str],
        scores: dict[str, float],
        about: About,
        meant: tuple[str, ...],
    ) -> tuple[dict[str, float], About]:
        """A question that is plain without a course, as on changing major, is not about one."""
        topic = max(scores, key=scores.__getitem__)
        wants_one = topic in TOPICS and "course" in TOPICS[topic].needs
        if (scores[topic] >= SURE_ENOUGH and not wants_one) or (about.majors and topic == "plan"):
            return scores, about
        of_it = self._scores([e for e in words if e.meaning != "DONE"], [*implied, "COURSE"])
        if not about.courses:
            of_it = {each: s for each, s in of_it.items() if each not in _NOT_OF_A_TAKEN_COURSE}
        if scores[topic] > max(of_it.values()):
            return scores, replace(about, courses=meant) if wants_one and topic in of_it else about
        return of_it, replace(about, courses=meant)

    def _told_last(self) -> tuple[str, ...]:
        told = self.names.told
        return tuple(told.to_take) or (*told.courses, *told.supposed)[-1:]

    def _like_the_last(self, words: list[Word], named: About) -> Part:
        """ "What about CODE 20?" asks the last question again, of something else."""
        earlier, topic = self.before, self.last_topic
        about = replace(
            named,
            courses=named.courses or (earlier.courses if named.professors else ()),
            professors=named.professors or (earlier.professors if named.courses else {}),
        )
        if topic == "counts":
            programs = named.programs or earlier.programs
            about = replace(about, courses=named.courses or earlier.courses, programs=programs)
        usual = "professor" if about.professors else "overview" if about.courses else "major"
        if topic in TOPICS:
            takes_them = not about.professors or "professor" in TOPICS[topic].needs
            fits = takes_them and bool(TOPICS[topic].needs) and about.suits(topic)
            fits = fits or (topic in ("progress", "graduation") and bool(about.programs))
            fits = fits or (topic in _OF_A_SUBJECT and not (about.courses or about.professors))
            fits = fits or (topic in TRENDS and not about.professors)
        else:
            fits = topic in LIMITS
        return Part(words, about, {topic if fits else usual: 1.0})


def about_of(words: list[Word], names: Names) -> About:
    def values(meaning: str, among: list[Word] = words) -> list[str]:
        return list(dict.fromkeys(w.value for w in among if w.meaning == meaning and w.value))

    # In "I'm in econ and want to switch to CS", and "from econ to CS", only CS is asked about.
    wanted = words[:1] + [
        word for before, word in itertools.pairwise(words) if before.text not in FROM
    ]
    # In "does Psychology need a statistics class", statistics is no program.
    of_classes = [
        a for a, b in itertools.pairwise(words) if is_a_class(b) or b.text == "requirement"
    ]
    if values("COURSE") or any(w.meaning == "FIELD" and w not in of_classes for w in wanted):
        wanted = [word for word in wanted if word.meaning != "FIELD" or word not in of_classes]
    # Nor is it in "what statistics does Psychology need".
    for a, b, c in zip(words, words[1:], words[2:], strict=False):
        if a.text in ("what", "which", "much") and c.text.split()[0] in ("do", "does"):
            wanted = [word for word in wanted if word != b]
    onward = list(itertools.dropwhile(lambda word: word.meaning != "switch", wanted))
    fields = values("FIELD", onward) or values("FIELD", wanted)
    programs = (w.program or w.value for w in wanted if w.meaning == "FIELD" and w.value in fields)
    return About(
        courses=tuple(values("COURSE")),
        professors={int(id_): names.professors[int(id_)] for id_ in values("PROF")},
        majors=tuple(names.majors[each] for each in fields if each in names.majors),
        programs=tuple(dict.fromkeys(each for each in programs if not each.isupper())),
    )


def _likeliest_to_ask(part: Part) -> tuple[bool, bool, float]:
    names_something = any(word.meaning in _NAMES for word in part.words)
    return part.is_sure and part.topic != "hello", names_something, part.score


def _asks_again() -> frozenset[str]:
    return listed("parts", "again")


def _says_little() -> frozenset[str]:
    return listed("parts", "vague")


def _clauses_of(sentence: list[Word]) -> Iterator[list[Word]]:
    """As in "How hard is CODE 30, and who teaches it?"."""
    start = 0
    for place, word in enumerate(sentence[:-1]):
        before, after = sentence[start:place], sentence[place + 1 :]
        if word.text not in listed("parts", "breaks") or not any(map(says_something, before)):
            continue
        after = list(itertools.dropwhile(lambda w: w.text in listed("parts", "breaks"), after))
        clause = list(itertools.takewhile(lambda each: each.text != ",", after))
        if not clause:
            continue
        is_chinese = any(has_chinese(each.text[0]) for each in clause)
        if asks_plainly(before) and (
            opens_a_question(clause[0]) or (is_chinese and is_a_question(clause))
        ):
            yield before
            start = place + 1
    yield sentence[start:]


def _favoured(names: Names) -> Counter[str]:
    """The topics that the question's conditions and grades are signs of, each as often."""
    said, told = {each.name for each in names.conditions}, names.told
    meanings = {word.meaning for word in names.words}
    signs = [
        (said & {"max_units", "start", "finish_by", "summer"}, ("plan", "graduation", "switching")),
        ("gpa" in said and "FIELD" in meanings, ("major",)),
        ("gpa" in said and meanings.isdisjoint(_NAMES), ("standing",)),
        ("threshold" in said, ("gpa", "standing", "search", "major")),
        (told.supposed and "COURSE" not in meanings, ("gpa",)),
        (told.supposed, ("major", "prerequisites", "graduation", "plan")),
        (told.unwanted or told.lacking, ("prerequisites", "plan", "graduation", "search")),
        (told.courses and "COURSE" in meanings, ("prerequisites", "credit", "plan")),
    ]
    return Counter(topic for is_there, topics in signs if is_there for topic in topics)


def _with_what_is_meant(named: About, earlier: About, pronouns: set[str]) -> About:
    """A pronoun points back, and so does a question that names nothing."""
    points_back = named == About()
    # After "is Quillfeather good for CALC 10A", "is it hard" is about the course alone.
    means_person = "professor" in pronouns or (points_back and not earlier.courses)
    means_program = points_back or (bool(named.courses) and "course" in pronouns)
    return About(
        courses=named.courses or (earlier.courses if points_back or "course" in pronouns else ()),
        professors=named.professors or (earlier.professors if means_person else {}),
        majors=named.majors or (earlier.majors if points_back else ()),
        programs=named.programs or (earlier.programs if means_program else ()),
    )
