"""Resolves the courses, professors and majors in a question against the sources."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..core.codes import has_chinese, parse_code
from ..core.loop import together
from ..core.majors import fields, major_key, majors_called
from ..core.names import name_key, slips_between
from ..planning.enrolment import is_graduate
from ..sources.catalog.entries import FORM_ENDINGS
from .name_sources import Finder, Row, as_professor
from .offers import Offer, Stretch, offers_in, tells_of_someone, titled_part
from .program_names import may_name_a_program, own_programs_in, with_programs
from .public_text import is_public
from .question_conditions import Said, conditions_in
from .question_told import Told, told_in
from .question_topics import examples
from .question_words import (
    SENTENCE_ENDS,
    TOLD,
    Word,
    asking_sentences,
    candidates_in,
    joined,
    listed,
    pronouns_in,
    says_something,
    sentences_of,
    vocabulary,
    with_the_scene_apart,
    words_in,
)

MOST_COURSES = 12
MOST_SEARCHES = 6  # each search for a name is a request to CourseScope

_MOST_POSSIBLE = 40
_MOST_STAFFS = 3
_SECOND_TRIES = 2
_LONGEST_NAME = 6
_LETTERS_IN_A_NAME = range(2, 31)
# In a longer sentence only a capital or a title makes a word a possible name.
_SHORT_SENTENCE = 14


@dataclass
class Names:
    words: list[Word]
    """The question, with each name as one word whose meaning is COURSE, PROF, FIELD or DONE."""
    told: Told
    conditions: list[Said]
    professors: dict[int, str] = field(default_factory=dict)
    """By id, which is the value of a PROF."""
    majors: dict[str, str] = field(default_factory=dict)
    """The source's title, by the value of a FIELD."""
    unknown: list[Word] = field(default_factory=list)
    """Written as a course or a professor, but no source has it."""
    namesakes: dict[Word, list[Row]] = field(default_factory=dict)
    """The professors or courses that a name could equally mean."""
    unsent: list[Word] = field(default_factory=list)
    """What could be a professor's name, but was not plainly offered as one."""
    own_programs: list[str] = field(default_factory=list)
    """Those that the student says are theirs. The words that say so are left out."""

    def put(self, *named: Word) -> None:
        """In place of the words that they cover."""
        kept = [w for w in self.words if not any(n.start <= w.start < n.end for n in named)]
        self.words = sorted([*kept, *named], key=lambda word: word.start)


async def names_in(
    text: str,
    finder: Finder,
    earlier_course: str | None,
    *,
    is_a_name: bool = False,
    is_of_degrees: bool = False,
    is_of_a_plan: bool = False,
) -> Names:
    """`is_a_name` if the text is the reply to "Which professor do you mean?".

    `is_of_degrees` if the question before was, so that a program's name may stand alone; and
    `is_of_a_plan` likewise, for a cap on units.
    """
    raw, subjects = words_in(text), await finder.subjects()
    conditions = conditions_in(text, is_of_a_plan=is_of_a_plan)
    names = Names(vocabulary().understood(raw), Told(), conditions)
    # These ask nothing, and their numbers must not be taken for courses.
    silent = (each for each in conditions if each.name in ("max_units", "start", "summer"))
    names.put(*(Word(each.start, each.end, "condition", TOLD) for each in silent))
    candidates = candidates_in(text, names.words, earlier_course, subjects, finder.own_courses)
    terms = [each for each in conditions if each.name != "units"]
    candidates = [e for e in candidates if not any(t.start < e.word.end <= t.end for t in terms)]
    names.told = told_in(text, candidates, subjects)
    names.words = with_the_scene_apart(names.words)
    for key, stretch in names.told.stretches.items():
        is_had = key not in (*names.told.unwanted, *names.told.lacking)
        names.put(replace(stretch, meaning="DONE" if is_had else TOLD))

    # What a student has taken is their own affair, so only the other courses are looked up.
    untold = [each for each in candidates if not names.told.covers(each.word)]
    needed = _needed(names.words, [each.word for each in untold], "course")
    asked = [each for each in untold if each.word in needed][:MOST_COURSES]
    keys = await together(finder.course(c.keys, even_if_only_reviewed=c.is_plain) for c in asked)
    found = list(zip(asked, keys, strict=True))
    names.put(*(joined([each.word], "COURSE", key) for each, key in found if key))
    courses = [word for word in names.words if word.meaning == "COURSE"]
    names.conditions = [
        c for c in conditions if not any(w.start <= c.start < w.end for w in courses)
    ]
    for lacking in (each for each, key in found if each.is_plain and not key):
        series = await finder.series(lacking.keys[0])
        names.put(*(joined([lacking.word], "COURSE", key) for key in series[:MOST_COURSES]))
        names.unknown += [] if series else [joined([lacking.word], "COURSE")]
    names.put(*names.unknown)

    names.put(*_subject_codes(names.words, text, subjects))
    if is_of_degrees or may_name_a_program(names.words):
        names.words = with_programs(names.words, text, await finder.programs())
        names.own_programs, names.words = own_programs_in(names.words)
    if any(word.meaning in ("FIELD", "major", "switch") for word in names.words):
        _put_majors(names, raw, await finder.majors())
    if not candidates:
        await _put_introductions(names, finder)
    await _put_people_and_titles(names, text, finder, earlier_course, is_a_name=is_a_name)
    names.put(*_people_refused(names.words))
    names.words = [examples().corrected(word) for word in names.words]
    return names


def _subject_codes(words: list[Word], text: str, subjects: Collection[str]) -> Iterator[Word]:
    """As in "ARE classes". One that is a word too must have its capitals, unless all do."""
    is_shouted = text.isupper() and not has_chinese(text)
    for word in words:
        is_in_capitals = text[word.start : word.end].isupper() and not is_shouted
        is_a_word = word.meaning or examples().has(word) or vocabulary().is_everyday(word)
        is_taken = word.meaning.isupper() or word.meaning in ("area", "award")
        if word.text.upper() in subjects and not is_taken and (is_in_capitals or not is_a_word):
            yield joined([word], "FIELD", word.text.upper())


async def _put_introductions(names: Names, finder: Finder) -> None:
    """ "Intro psych" is General Psychology, though "intro psych classes" are many."""
    words = names.words
    for lead, study, after in zip(words, words[1:], [*words[2:], None], strict=False):
        if lead.text not in listed("search", "introducing") or study.value not in fields():
            continue
        if after and after.meaning in ("classes", "level"):
            continue
        titles = (f"{each} {study.value}" for each in listed("search", "introductions"))
        starts = tuple(map(_letters, titles))
        rows = [
            row
            for row in await finder.titled(study.value, subject=fields()[study.value].subject)
            if _letters(row["title"].partition(":")[0]) in starts
            and not row["course"].endswith(FORM_ENDINGS)
        ]
        _put_one(names, [lead, study], rows, staff=[])


def _people_refused(words: list[Word]) -> Iterator[Word]:
    """As in "the best other than Dr. Young". No brief can leave one out, and so it will say."""
    said = [word for word in words if word.meaning != "professor" and word.text != "than"]
    for before, word in itertools.pairwise(said):
        if word.meaning == "PROF" and before.text in listed("search", "refusing"):
            yield joined([before, word], "refused")


def _needed(words: list[Word], found: list[Word], kind: str) -> list[Word]:
    """Those in the sentences that ask, and the scene's too if the question leans on them."""
    asking = asking_sentences(sentences_of(words))
    own = [w for w in found if any(s[0].start <= w.start < s[-1].end for s in asking)]
    names_nothing = not own and (kind == "course" or not _names_something(asking))
    return found if names_nothing or any(kind in pronouns_in(each) for each in asking) else own


def _names_something(sentences: list[list[Word]]) -> bool:
    return any(word.meaning in ("COURSE", "FIELD") for each in sentences for word in each)


def _put_majors(names: Names, raw: Sequence[Word], majors: list[Row]) -> None:
    titles = [row["major"] for row in majors if row["major"]]
    codes = {row["major_code"].lower(): row["major"] for row in majors if row["major_code"]}
    courses = [word for word in names.words if word.meaning in ("COURSE", "DONE")]
    kept = [word for word in names.words if word not in courses and word.meaning != TOLD]
    free = [word for word in raw if any(each.start <= word.start < each.end for each in kept)]
    # The longest comes last, and so replaces a shorter title inside it.
    for run in reversed(_runs(free)):
        spelled = " ".join(word.text for word in run)
        title = next(iter(majors_called(spelled, titles)), codes.get(spelled))
        is_padded = not (major_key(run[0].text) and major_key(run[-1].text))  # as "in math" is
        if title and not is_padded and not _is_inside_a_field(run, names.words):
            names.put(joined(run, "FIELD", title))
    for word in names.words:
        if word.meaning == "FIELD" and (called := majors_called(word.value, titles)):
            names.majors[word.value] = called[0]


def _is_inside_a_field(run: Sequence[Word], words: Sequence[Word]) -> bool:
    fields = (word for word in words if word.meaning == "FIELD")
    return any(each.start <= run[0].start and run[-1].end <= each.end for each in fields)


async def _put_people_and_titles(
    names: Names, text: str, finder: Finder, earlier_course: str | None, *, is_a_name: bool
) -> None:
    """First among the names that we hold. Only then is CourseScope asked, for what was offered."""
    possible = _possible_names(names.words, text)[:_MOST_POSSIBLE]
    if not possible:
        return
    courses = [word.value for word in names.words if word.meaning == "COURSE" and word.value]
    meant = (courses or [*filter(None, [earlier_course])])[:_MOST_STAFFS]
    staff = [row for rows in await together(map(finder.professors_of, meant)) for row in rows]
    titles = await together(map(finder.titled, _queries(possible, names.words, text)))
    held = [*finder.professors_met(), *staff, *itertools.chain(*titles)]
    _put_hits(names, text, possible, _distinct(held), staff, by_first_name=False)

    possible = _needed(names.words, [w for w in possible if w in names.words], "professor")
    offered = await _offered(names.words, possible, text, finder, is_a_name=is_a_name)
    hits = await _search(finder, _queries(offered, names.words, text))
    _put_hits(names, text, offered, hits, staff, by_first_name=True)
    on_file = enumerate(await finder.instructors(), 1)
    unrated = [
        as_professor({"professor_id": -number, "professor": name}) for number, name in on_file
    ]
    _put_hits(names, text, offered, unrated, staff, by_first_name=False)
    for stretch in _stretches(names.words, offered):
        reads_as_a_name = text[stretch[0].start].isupper() or not is_public(stretch[0].text)
        is_titled = reads_as_a_name and titled_part(stretch, names.words, text)
        if is_titled or _typed(stretch, text) in finder.may_send:
            names.unknown.append(joined(stretch, "PROF"))
            names.put(names.unknown[-1])
    doubted = _stretches(names.words, [word for word in possible if word not in offered])
    names.unsent = [joined(_like_a_name(stretch, text), "PROF") for stretch in doubted]


async def _offered(
    words: list[Word], possible: list[Word], text: str, finder: Finder, *, is_a_name: bool
) -> list[Word]:
    """The words that may be sent in a search for a professor."""
    offered: list[Word] = []
    instructors = await finder.instructors() if possible else []
    # Where we know who teaches, a word that is none of them needs a plainer sign.
    enough = Offer.PLAIN if instructors else Offer.LIKELY
    for sentence in sentences_of(words):
        for stretch, offer in offers_in(_stretches(sentence, possible), sentence, words, text):
            name = _like_a_name(stretch, text)
            is_new = not finder.was_told(_typed(stretch, text))
            is_the_reply = is_a_name and stretch == list(filter(says_something, words))
            is_agreed = _typed(name, text) in finder.may_send
            if is_the_reply or (is_new and offer >= enough):
                offered += stretch
            elif is_agreed or (is_new and _teaches(name, sentence, instructors)):
                offered += name
            else:
                offered += titled_part(stretch, sentence, text)
    return offered


def _teaches(name: Stretch, sentence: list[Word], instructors: list[str]) -> bool:
    """A student may share an instructor's surname, so the sentence must tell of nobody else."""
    if any(map(tells_of_someone, sentence)):
        return False
    typed = _letters(" ".join(word.text for word in name))
    return not _every_form(tuple(instructors)).isdisjoint([typed, typed.removesuffix("s")])


@functools.lru_cache(maxsize=2)
def _every_form(instructors: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_forms_of, instructors))


def _put_hits(
    names: Names,
    text: str,
    possible: list[Word],
    hits: list[Row],
    staff: list[Row],
    *,
    by_first_name: bool,
) -> None:
    """A first name that was not offered as a professor's is more likely a student's."""
    subjects = {
        code.subject for row in hits if row["in_catalog"] and (code := parse_code(row["course"]))
    }
    for run in _runs(names.words) if hits and possible else ():
        is_open = any(word in possible for word in run) and all(w in names.words for w in run)
        if is_open and not _is_part_of_a_name(run, names.words, possible, text):
            _put_one(names, run, _fitting(run, hits, by_first_name=by_first_name), staff)
    for word in possible:
        if word in names.words and word.text.upper() in subjects:
            names.put(joined([word], "FIELD", word.text.upper()))


def _is_part_of_a_name(run: Stretch, words: list[Word], possible: list[Word], text: str) -> bool:
    """Maria Garcia is not Professor David Garcia."""
    first, last = words.index(run[0]), words.index(run[-1])
    beside = [*words[max(0, first - 1) : first], *words[last + 1 : last + 2]]
    is_capitalised = (w in possible and text[w.start].isupper() and w.start > 0 for w in beside)
    return text[run[0].start].isupper() and any(is_capitalised)


def _put_one(names: Names, run: Stretch, rows: list[Row], staff: list[Row]) -> None:
    teachers = {row["professor_id"] for row in staff}
    rows = [row for row in rows if row["professor_id"] in teachers] or rows
    if not rows:
        return
    meaning = "PROF" if rows[0]["kind"] == "professor" else "COURSE"
    if len(rows) > 1:
        names.namesakes[joined(run, meaning)] = rows
        names.put(joined(run, meaning))
    elif meaning == "PROF":
        names.professors[rows[0]["professor_id"]] = rows[0]["professor"]
        names.put(joined(run, meaning, str(rows[0]["professor_id"])))
    else:
        names.put(joined(run, meaning, rows[0]["course"]))


def _stretches(words: Sequence[Word], chosen: Collection[Word]) -> list[Stretch]:
    groups = itertools.groupby(words, chosen.__contains__)
    return [list(run) for is_chosen, run in groups if is_chosen]


def _like_a_name(stretch: Stretch, text: str) -> Stretch:
    """In "advisee Jane Doe", the words with capitals."""
    runs = _stretches(stretch, [word for word in stretch if text[word.start].isupper()])
    return (runs[-1] if runs else stretch)[-_LONGEST_NAME:]


def _typed(stretch: Stretch, text: str) -> str:
    return typed_name(joined(stretch, "PROF"), text)


def typed_name(word: Word, text: str) -> str:
    return re.sub("['’]s$", "", text[word.start : word.end])


def _possible_names(words: Sequence[Word], text: str) -> list[Word]:
    """The surest first. An ordinary word counts only if it is written as a name."""
    ranked = []
    for sentence in sentences_of(words):
        is_short = sum(word.is_latin for word in sentence) <= _SHORT_SENTENCE
        for before, word in zip([None, *sentence], sentence, strict=False):
            if (
                not word.is_latin
                or word.meaning.isupper()
                or len(word.text) not in _LETTERS_IN_A_NAME
            ):
                continue
            has_title = _has_title(word, sentence)
            has_capital = text[word.start].isupper() and not text[word.start : word.end].isupper()
            if examples().has(word) and (word.meaning or not vocabulary().is_everyday(word)):
                is_possible = has_title and has_capital
            elif vocabulary().is_everyday(word) or is_public(word.text):
                stands_out = (
                    has_capital
                    and before is not None
                    and before.text not in listed("offers", "determiners")
                )
                is_possible = has_title or stands_out
            else:
                is_possible = has_title or has_capital or (is_short and not _is_an_adverb(word))
            if is_possible:
                ranked.append((not has_title, not has_capital, word.start, word))
    return [each[-1] for each in sorted(ranked)]


def _is_an_adverb(word: Word) -> bool:
    """By its length too, as Kelly and Daly are names."""
    return word.text.endswith("ly") and len(word.text) > _LONGEST_NAME


def _has_title(word: Word, words: Sequence[Word]) -> bool:
    """As in "Dr. Young" and "Young 老师"."""
    place = words.index(word)
    before, after = words[max(0, place - 1) : place], words[place + 1 : place + 2]
    titles = [each for each in before if each.is_latin and not each.text.endswith("s")]
    titles += [each for each in after if not each.is_latin]
    return any(each.meaning == "professor" for each in titles)


def _searchable(word: Word, text: str) -> str:
    """The service matches neither an accent nor a missing apostrophe."""
    pieces = re.findall("[a-z]+", text[word.start : word.end].lower())
    return max(pieces, key=len, default=word.text)


def _queries(chosen: list[Word], words: list[Word], text: str) -> list[str]:
    """Each word, and then each run of them that could be a course's title."""
    in_titles = [*chosen, *(word for word in words if word.meaning == "FIELD")]
    runs = (run for run in _stretches(words, in_titles) if 1 < len(run) <= _LONGEST_NAME)
    titles = (
        " ".join(w.text for w in run)[:100] for run in runs if not set(run).isdisjoint(chosen)
    )
    queries = dict.fromkeys([*(_searchable(word, text) for word in chosen), *titles])
    return list(queries)[: MOST_SEARCHES - _SECOND_TRIES]


async def _search(finder: Finder, queries: list[str]) -> list[Row]:
    found = await together(map(finder.named, queries))
    # The middle of a name still finds it after a slip, and finds O'Neil from "oneil".
    missed = [query for query, rows in zip(queries, found, strict=True) if not rows]
    middles = [query[1:4] for query in missed if query.isalpha() and len(query) >= 5]
    found += await together(map(finder.named, middles[:_SECOND_TRIES]))
    return _distinct(itertools.chain(*found))


def _distinct(hits: Iterable[Row]) -> list[Row]:
    return list({(row["course"], row["professor_id"]): row for row in hits}.values())


def _fitting(run: Sequence[Word], hits: list[Row], *, by_first_name: bool) -> list[Row]:
    """Whole names come before surnames, and those before slips, first names and titles."""
    typed = _letters(" ".join(word.text for word in run))
    people = [(row, _forms_of(row["professor"])) for row in hits if row["kind"] == "professor"]
    listed_ = (row for row in hits if row["in_catalog"] and not is_graduate(row["course"]))
    courses = [(row, _letters(row["title"] or "")) for row in listed_]
    tiers = [
        [row for row, forms in people if typed in forms],
        [row for row, title in courses if title == typed],
        [row for row, title in courses if len(run) > 1 and title.startswith(typed)],
        [row for row, forms in people if any(_is_slip(typed, form) for form in forms)],
        [
            row
            for row, _ in people
            if by_first_name and typed == _letters(row["professor"].split()[0])
        ],
    ]
    return next(filter(None, tiers), [])


@functools.lru_cache(maxsize=10_000)
def _forms_of(name: str) -> set[str]:
    first, *rest = name.split()
    last = " ".join(rest)
    return {_letters(each) for each in (name, last, f"{last} {first}", name.split()[-1])}


def _is_slip(typed: str, name: str) -> bool:
    return typed == f"{name}s" or (len(name) >= 9 and slips_between(typed, name) <= 1)


def _letters(text: str) -> str:
    """Without case, accents, spaces, marks or "and"."""
    return "".join(word for word in name_key(text).split() if word != "and")


def _runs(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Every stretch that could be one name, the longest first."""
    runs = (
        words[start : start + length]
        for length in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words) - length + 1)
    )
    return [
        run
        for run in runs
        if run[0].is_latin
        and run[-1].is_latin
        and "and" not in (run[0].text, run[-1].text)
        and not any(word.text in SENTENCE_ENDS for word in run)
        and all(word.is_latin or word.text == "," for word in run)
    ]
