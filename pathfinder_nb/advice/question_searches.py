"""Reads what a question wants of a course: the words to search for, and the finder's conditions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from ..core.codes import has_chinese
from ..core.majors import fields
from .offers import LONGEST_TOPIC
from .question_conditions import Said
from .question_topics import examples
from .question_words import FILLER, PUNCTUATION, Word, joined, listed, says_something, vocabulary

LONGEST_SEARCH = 60

_MOST_WORDS = 6
_MOST_UNITS = 8
"""Of one course. A larger count is of something else."""

_NO_TOPIC = frozenset(
    [
        *("COURSE", "PROF", "FIELD", "DONE", "classes", "major", "minor", "count", "no"),
        *("ge", "area", "level", "unit", "season", "offered", "coming", "without_prerequisites"),
        *("easy", "good", "best", "hour", "day"),
    ]
)
"""These say what kind of course is wanted, and never what it is about."""


def is_a_class(word: Word) -> bool:
    is_a_kind = word.meaning in ("classes", "ge", "area", "level")
    return is_a_kind or word.text in listed("search", "classes")


def with_a_topic(text: str, words: list[Word]) -> list[Word]:
    """With the words to search for, as in "classes about bees" or "bee classes", as TOPIC."""
    is_of_the_forum = any(word.meaning == "forum" for word in words)
    if is_of_the_forum:
        runs = itertools.groupby(words, _may_be_searched_in_the_forum)
        found = next((list(run) for is_searched, run in runs if is_searched), [])
    else:
        found = _in_english(words) or _after_about(words) or _before_classes(words)
    longest = LONGEST_TOPIC if is_of_the_forum else _MOST_WORDS
    if not found or sum(word.is_latin for word in found) > longest:
        return words
    value = text[found[0].start : found[-1].end]
    if found[0].meaning == "theme" and not is_of_the_forum:
        value = found[0].value
    elif len(value) < 2 and not is_of_the_forum:
        return words
    first, last = words.index(found[0]), words.index(found[-1])
    return [*words[:first], joined(found, "TOPIC", value), *words[last + 1 :]]


def _may_be_searched_in_the_forum(word: Word) -> bool:
    return says_something(word) and word.meaning not in ("forum", "review", "find", "cover")


def _is_a_title(word: Word) -> bool:
    return word.meaning == "COURSE" and not any(map(str.isdigit, word.text))


def _in_english(words: list[Word]) -> list[Word]:
    """The catalog is in English, so a Chinese theme is searched for by its translation."""
    return [word for word in words if word.meaning == "theme"][:1]


def _after_about(words: list[Word]) -> list[Word]:
    """Anything may be a topic there, even a word that elsewhere asks something."""

    def goes_on(word: Word) -> bool:
        ends = word.text in PUNCTUATION or word.text in listed("search", "after_a_topic")
        is_free = word.meaning not in _NO_TOPIC or word.is_corrected or _is_a_title(word)
        return is_free and not ends and not word.text[0].isdigit()

    for place, word in enumerate(words):
        if word.text not in listed("search", "before_a_topic") and word.meaning not in (
            "cover",
            "teach",
        ):
            continue
        run = list(itertools.takewhile(goes_on, words[place + 1 :]))
        said = [
            each for each in run if each.meaning not in (FILLER, "cover") and says_something(each)
        ]
        is_weakly_led = word.text in ("in", "for", "with") or not word.is_latin
        if said and not (is_weakly_led and any(map(_asks_something, said))):
            return run[run.index(said[0]) : run.index(said[-1]) + 1]
    return []


def _before_classes(words: list[Word]) -> list[Word]:
    def may_be_searched(word: Word) -> bool:
        return _is_a_title(word) or (says_something(word) and not _asks_something(word))

    for place, word in enumerate(words):
        before = reversed(words[: place - (place > 0 and words[place - 1].text == "的")])
        if is_a_class(word) and (run := list(itertools.takewhile(may_be_searched, before))):
            return run[::-1]
    return []


def _asks_something(word: Word) -> bool:
    if word.meaning or vocabulary().is_everyday(word):
        return bool(word.meaning)
    asking = examples().features["search"] | examples().features["next"]
    return not asking.isdisjoint(examples().features_of([word]))


def wanted_in(words: list[Word], said: Sequence[Said]) -> tuple[dict[str, Any], list[Said]]:
    """The finder's arguments, and those of `said` that they apply."""
    preferably = [a for a, b in itertools.pairwise(words) if a.text == "最 好" and _goes_on(b)]
    meanings = {word.meaning for word in words if word not in preferably}
    refused = list(_refused(words))
    named = [word for word in words if word.meaning == "FIELD" and word not in refused]
    counts = _asks_what_counts(words)
    program = next((w.program or w.value for w in named if not w.value.isupper()), None)
    areas = [word.value for word in words if word.meaning == "area" and word not in refused]
    texts = [w.value for w in words if w.meaning == "TOPIC" and not has_chinese(w.value)]
    subjects = [] if counts and program else list(map(_subject_of, named))
    texts += [word.value for word, subject in zip(named, subjects, strict=False) if not subject]
    wanted: dict[str, Any] = {
        "text": " ".join(texts)[:LONGEST_SEARCH],
        "subject": list(dict.fromkeys(filter(None, subjects))),
        "ge": list(dict.fromkeys(areas)) or (["any"] if "ge" in meanings else []),
        "level": _level_in(words, refused),
        "no_prerequisites": "without_prerequisites" in meanings or _refuses(words, "prerequisite"),
        "open_to_me": _asks_what_is_open(words),
        "counts_for": (program or "mine") if counts else None,
        "without": list(filter(None, map(_subject_of, refused))),
        "sort": _order_in(meanings),
    }
    names = {"units": "units", "season": "season", "term": "season", "next_term": "season"}
    names["threshold"] = "min_rating" if "review" in meanings else "min_gpa"
    applied = {}
    for each in said:  # of two, the later is the one wanted: "I'm at 11 units. Any for 2 units?"
        if each.name in names and (each.name != "units" or each.value <= _MOST_UNITS):
            applied[names[each.name]] = each
    wanted |= {name: each.value for name, each in applied.items()}
    return {name: value for name, value in wanted.items() if value}, list(applied.values())


def _level_in(words: list[Word], refused: list[Word]) -> str | None:
    level = next((word for word in words if word.meaning == "level"), None)
    if level and level in refused:
        return {"upper": "lower", "lower": "upper"}.get(level.value)
    return level.value if level else None


def _goes_on(word: Word) -> bool:
    """After 最好, which then means "preferably" and not "the best"."""
    return word.text not in (*PUNCTUATION, "的") and not is_a_class(word)


def _order_in(meanings: set[str]) -> str | None:
    if "workload" in meanings or {"no", "hard"} <= meanings:
        return "difficulty"
    if meanings & {"easy", "gpa", "grade", "top_grade"}:
        return "gpa"
    return "rating" if meanings & {"good", "best", "review"} else None


def _refuses(words: list[Word], meaning: str) -> bool:
    """As "that don't have any prerequisites" does."""
    said = [word.meaning for word in words if word.meaning not in (FILLER, "need")]
    return any(a in ("no", "skip") and b == meaning for a, b in itertools.pairwise(said))


def _asks_what_counts(words: list[Word]) -> bool:
    """ "For my major" does, but not "for non-majors" or "in the department"."""
    return any(
        word.meaning in ("major", "minor", "graduate")
        and word.text not in listed("search", "not_a_program")
        and before.text not in listed("search", "refusing")
        for before, word in itertools.pairwise([*words[:1], *words])
    )


def _asks_what_is_open(words: list[Word]) -> bool:
    said = f" {' '.join(word.text for word in words)} "
    is_said = any(f" {each} " in said for each in listed("search", "open"))
    meanings = {word.meaning for word in words}
    is_said |= " i " in said and "can" in meanings and not meanings.isdisjoint(["take", "enroll"])
    return is_said or any(word.meaning == "eligible" for word in words if word.is_latin)


def _refused(words: list[Word]) -> Iterator[Word]:
    """The subjects, areas and levels after "not" or "outside"."""
    is_refusing = False
    for word, after in itertools.zip_longest(words, words[1:]):
        if word.text == "other" and not (after and after.text == "than"):
            is_refusing = False  # "what other classes" refuses nothing
        elif word.meaning in ("FIELD", "area", "level"):
            yield from [word] * is_refusing
        elif word.meaning == "no" or word.text in listed("search", "refusing"):
            is_refusing = True
        elif word.meaning not in (FILLER, "or", "need"):
            is_refusing = False


def _subject_of(word: Word) -> str | None:
    if word.meaning != "FIELD":
        return None
    if word.value in fields():
        return fields()[word.value].subject
    return word.value if word.value.isupper() else None  # a program's title is no subject
