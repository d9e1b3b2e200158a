"""Reads one sentence: what it is about, and which topics it is like."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

from ._examples import examples, says_something
from ._limits import LIMITS
from ._names import Names
from ._topics import TOPICS, About
from ._words import FILLER, Word, joined, vocabulary

SURE_ENOUGH = 0.62
"""Below this likeness to the examples, the reader asks rather than answers."""

_SURE_ENOUGH_TO_DECLINE = 0.4
_OPEN_TOPICS = ("search", "forum", "description")
_LEADS_TO_A_TOPIC = ("about", "on", "in", "for", "abt")
_NOT_OF_A_TAKEN_COURSE = ("prerequisites", "plan", "major")
_A_CLASS = ("class", "course", "learn", "课", "课 程", "水 课")
_LONGEST_TOPIC = 4
_LEAST_COVERED = 0.72
_PARTLY_COVERED = 0.75
# Declining costs a student a moment, and a wrong answer may cost a term.
_BENEFIT_OF_THE_DOUBT = 0.04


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

    pronouns = {kind for kind, _, _ in vocabulary().pronouns.find(words)}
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


def is_a_question(words: list[Word]) -> bool:
    return words[-1].text == "?" or any(map(vocabulary().asks, words))


def about_of(words: list[Word], names: Names) -> About:
    def values(meaning: str, among: list[Word] = words) -> list[str]:
        return list(dict.fromkeys(w.value for w in among if w.meaning == meaning and w.value))

    # In "I'm in econ and want to switch to CS", and "from econ to CS", only CS is asked about.
    wanted = words[:1] + [
        word for before, word in itertools.pairwise(words) if before.text != "from"
    ]
    onward = list(itertools.dropwhile(lambda word: word.meaning != "switch", wanted))
    fields = values("FIELD", onward) or values("FIELD", wanted)
    return About(
        courses=tuple(values("COURSE")),
        professors={int(id_): names.professors[int(id_)] for id_ in values("PROF")},
        majors=tuple(names.majors[each] for each in fields if each in names.majors),
    )


def _scores(features: frozenset[str]) -> dict[str, float]:
    """A topic that has no place for a course or a professor cannot be about one."""
    named = features & {"COURSE", "PROF"}
    is_of_a_field = "FIELD" in features or not named
    scores = {}
    for topic, score in examples().scores(features).items():
        if topic in LIMITS:
            scores[topic] = score + _BENEFIT_OF_THE_DOUBT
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
    )


def _like_the_last(words: list[Word], named: About, earlier: About, topic: str) -> Sentence:
    """ "What about CODE 20?" asks the last question again, of something else."""
    about = About(
        courses=named.courses or (earlier.courses if named.professors else ()),
        professors=named.professors or (earlier.professors if named.courses else {}),
        majors=named.majors,
    )
    usual = "professor" if about.professors else "overview" if about.courses else "major"
    if topic in TOPICS:
        takes_them = not about.professors or "professor" in TOPICS[topic].needs
        fits = takes_them and bool(TOPICS[topic].needs) and about.suits(topic)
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
        is_short = sum(word.is_latin for word in run) <= _LONGEST_TOPIC
        if is_topic and is_short and (is_forum or is_named or (is_led and ends)):
            return [*before, joined(run, "TOPIC", text[run[0].start : run[-1].end]), *after]
    return words
