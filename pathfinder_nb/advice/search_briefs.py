"""Briefs that search: the catalog for courses, and the forum for topics."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..core.codes import parse_code
from ..core.errors import NotFoundError, ServiceError
from ..core.frames import attach_info, info
from ..core.language import Phrase
from ..planning.course_ranking import ENOUGH_GRADES, ENOUGH_RATINGS
from ..planning.finder import CannotApply
from ..planning.professors import PlanSources
from ..planning.searches import NO_RECORD, find_courses
from ..planning.wanted import MINE, Order, Wanted
from ..requirements.degree.audit import A_DRAFT
from ..requirements.evaluator import Student
from ..sources.catalog.index import level_of
from ..sources.catalog.service import ONLY_SOME_WORDS
from ..sources.cc98.columns import POSTS
from ..sources.cc98.post_text import STRUCK_OUT
from ..sources.cc98.ranking import comparable, terms_of
from ..sources.grades.columns import NOT_A_SCHEDULE, NOT_TEACHING
from .catalog_entries import sentence
from .catalog_use import has_the_catalog, with_the_wait
from .comparisons import COURSE, DIFFICULTY, OFFICIAL_GPA, RATING, RATINGS
from .conditions import SEARCH_CONDITIONS, in_words
from .course_briefs import TITLE, UNITS
from .own_record import say_which_record
from .program_briefs import named_programs, own_programs
from .programs import catalog_call, settled, which_major
from .public_text import is_public
from .request import BriefRequest
from .writer import MOST_IN_SIGHT, Empty, Found, Row, Writer, plain, rows_of

# Finding courses.

SEARCH_TITLE = Phrase("Course search", "课程搜索")

_MOST_SHOWN = 10
_SUBJECT_REQUESTS = 11

_PICKS: dict[Order | None, Phrase] = {
    "gpa": Phrase(
        "**{course}**, {title}, leads on official GPA, with {gpa} from {graded_words}; {count}.",
        "按官方平均绩点，首选 **{course}**（{title}）：{gpa}，基于 {graded_words}；{count}。",
    ),
    "rating": Phrase(
        "**{course}**, {title}, leads on rating, with {course_rating} out of 5 from "
        "{course_n_words}; {count}.",
        "按评分，首选 **{course}**（{title}）：{course_rating} 分（满分 5 分），"
        "基于 {course_n_words}；{count}。",
    ),
    "difficulty": Phrase(
        "**{course}**, {title}, leads on ease, with a difficulty of {course_difficulty} out of 5 "
        "from {course_difficulty_n_words}; {count}.",
        "按难度，首选 **{course}**（{title}）：难度 {course_difficulty}（满分 5 分），"
        "基于 {course_difficulty_n_words}；{count}。",
    ),
    None: Phrase(
        "**{course}**, {title}, comes first; {count}.", "首选 **{course}**（{title}）；{count}。"
    ),
}
_FIRST_WITH_ITS_GPA = Phrase(
    "**{course}**, {title}, fits; its official GPA is {gpa}, from {graded_words}. In all, {count}.",
    "**{course}**（{title}）符合条件，官方平均绩点 {gpa}，基于 {graded_words}；{count}。",
)
_FIGURES: dict[Order, tuple[str, str, int]] = {
    "gpa": ("gpa", "graded", ENOUGH_GRADES),
    "rating": ("course_rating", "course_n", ENOUGH_RATINGS),
    "difficulty": ("course_difficulty", "course_difficulty_n", ENOUGH_RATINGS),
}
"""Each order's column, that of its sample, and how large a sample is enough."""
_COUNT = Phrase("the search finds {matches_words}", "共找到 {matches_words}")
_COUNT_OF_THE_SURE = Phrase(
    "the search finds {matches_words}, {sure_matches} of them with no rule left to check",
    "共找到 {matches_words}，其中能确定的有 {sure_matches} 门",
)
_SOME_COMPARED = Phrase(
    "Ratings were compared for only {compared_words}, {which}. A narrower search reaches others.",
    "只比较了{which} {compared_words}的评分。缩小搜索范围，可以比较其他课程。",
)
_MOST_TAKEN = Phrase("among the most taken", "修读人数较多的")
_FIRST_LISTED = Phrase("the first in the catalog", "课程目录中靠前的")
_NO_FIGURE = Phrase(
    "None has the figure that you asked to sort by.", "这些课都没有你想用来排序的数据。"
)
_THIN = Phrase("That is a small sample.", "这个样本很小。")
_HAS_PREREQUISITES = Phrase("{course} has prerequisites {cite}.", "{course} 有先修要求 {cite}。")
_COUNTS_UNDER = Phrase(
    "{course} counts under {section} {cite}.", "{course} 可计入 {section} {cite}。"
)
_UNSURE = Phrase(
    "Check the rules of {courses}: we cannot judge all of them.",
    "请核对 {courses} 的规定：其中有我们无法判断的条件。",
)
_UNSURE_LAST = Phrase(
    "A course is not sure if it has a condition that we cannot judge, such as an instructor's "
    "consent. It is then ranked lower.",
    "带有我们无法判断的条件（如须经教师同意）的课程不算确定，排序也靠后。",
)
_HOW_ORDERED = Phrase(
    "Small samples, internships, very short courses and those that only some may take are ranked "
    "last. A rating or a difficulty is ranked with an allowance for its sample's size.",
    "样本很小的课、实习、学分很少的课和限定选课对象的课排在最后。评分和难度的排序考虑了样本大小。",
)
_CLOSEST_FIRST = Phrase("The closest to your words come first.", "与关键词最相关的排在前面。")
_MOST_TAKEN_FIRST = Phrase(
    "Widely taken courses come first. Ask for easy or well-rated ones to order them otherwise.",
    "修读人数多的课排在前面。也可以要求按容易程度或评分排序。",
)
_NOT_ALL_RATED = Phrase(
    "Where the number of ratings is missing, they were not looked up.",
    "评分条数空缺的课程没有查询评分。",
)
_NOT_APPLIED = Phrase("Not applied: {condition}. {why}", "未应用的条件：{condition}。{why}")
_NO_MATCH = Phrase(
    "No course meets every condition. What empties the list: {conditions}.",
    "没有同时符合所有条件的课程。导致没有结果的条件：{conditions}。",
)
_OR = Phrase("; or ", "；或")
_UNDERGRADUATE = Phrase("undergraduate level", "本科课程")
_NONE_OF_THOSE_COMPARED = Phrase(
    "Only some of the courses had their ratings read. Narrow the search to try others.",
    "只查询了部分课程的评分。缩小搜索范围，可以查看其他课程。",
)
_LOOK_IT_UP = Phrase(
    "Look for {course} in Schedule Builder, to see whether it runs and has seats.",
    "在 Schedule Builder 中查看 {course} 是否开课、是否有名额。",
)
_NEEDS_A_CATALOG = Phrase(
    "Our sources cannot say which courses fit, as CourseScope looks up one course at a time and "
    "the catalog cannot be read now. Try again later, or search Schedule Builder and name the "
    "courses here to compare them.",
    "CourseScope 一次只能查一门课，且目前无法读取课程目录，"
    "所以我们的数据来源无法回答哪些课符合条件。"
    "请稍后再试，或先在 Schedule Builder 中搜索，再在这里列出课程进行比较。",
)
_REVIEWED = Phrase(
    "Among the courses that students have reviewed, these match [{id}].",
    "在有学生评价的课程中，以下这些符合条件 [{id}]。",
)
_NONE_REVIEWED = Phrase(
    "No course that students have reviewed matches, going by codes and titles alone.",
    "仅按课程编号和名称查找，有学生评价的课程中没有符合条件的。",
)
_NOT_RANKED = Phrase(
    "They are not ranked by rating or difficulty. Name a few to compare them.",
    "它们没有按评分或难度排序。列出其中几门，就可以进行比较。",
)


async def search(writer: Writer, request: BriefRequest) -> None:
    assert request.search
    if await has_the_catalog(writer, None):
        await _in_the_catalog(writer, request)
    elif is_public(request.search.text or ""):
        await _among_the_reviewed(writer, request.search)
    else:  # its words were meant for a search on this machine
        writer.answer(writer.say(_NEEDS_A_CATALOG))


@dataclass
class CourseSearch:
    """The finder, for the student of a consultation."""

    writer: Writer
    request: BriefRequest
    wanted: Wanted
    programs: list[str] | None
    not_applied: list[str] = field(default_factory=list)

    @classmethod
    async def of(cls, writer: Writer, request: BriefRequest) -> CourseSearch:
        """Raises `Unsettled` if the student must first name a major or a track."""
        assert request.search
        call, name, programs = catalog_call(writer.sources), request.search.counts_for, None
        if name == MINE:
            if not (own := await own_programs(writer, request)):
                raise await which_major(call)
            programs = [await settled(call, each, is_own=True) for each in own]
        elif name:
            programs = await named_programs(writer, request.model_copy(update={"program": [name]}))
        return cls(writer, request, request.search, programs)

    @property
    def is_personal(self) -> bool:
        return bool(self.wanted.open_to_me or self.programs or self.wanted.without)

    async def run(self, limit: int = _MOST_SHOWN) -> pd.DataFrame:
        writer, wanted, clients = self.writer, self.wanted, self.writer.sources
        # The courses that private words find would tell CourseScope of them.
        may_ask = wanted.order or is_public(wanted.text or "")
        reviews = clients.client("cs") if may_ask else None
        return await find_courses(
            catalog_call(clients),
            wanted,
            PlanSources(clients.client("catalog"), clients.client("grades"), reviews),
            Student.of(writer.record(self.request)),
            major=writer.own_major(self.request),
            counts_for=self.programs,
            limit=limit,
        )

    async def run_as_far_as_can_be(self) -> pd.DataFrame:
        """A condition that the sources cannot judge is dropped, and named in `not_applied`."""
        try:
            return await self.run()
        except CannotApply as error:
            given = self.wanted.model_dump(exclude_defaults=True)
            name, value = error.condition, given.pop(error.condition)
            words = _condition_in_words(self.writer, name, value)
            self.not_applied.append(self.writer.say(_NOT_APPLIED, condition=words, why=error.why))
            if (name, value) == ("sort", "gpa") and self.writer.sources.offers("cs"):
                given["sort"] = "difficulty"  # the nearest that reviews can say
            self.wanted = Wanted.of(**given)
            return await self.run_as_far_as_can_be()


def _condition_in_words(writer: Writer, name: str, value: object) -> str:
    return plain(in_words({name: value}, writer.language, SEARCH_CONDITIONS))


async def _in_the_catalog(writer: Writer, request: BriefRequest) -> None:
    title = writer.say(SEARCH_TITLE)
    try:
        asked = await CourseSearch.of(writer, request)
    except NotFoundError as error:
        writer.answer(plain(error))
        return
    except ServiceError as error:
        writer.fail(title, error)
        return
    details: dict[str, Any] = {}

    async def work() -> pd.DataFrame:
        frame = await asked.run_as_far_as_can_be()
        about = info(frame)
        details.update(about.details, notes=about.notes)
        # The answer says these in its own words, so they would only be repeated as doubts.
        # That some words were not found stays, since those may then be about a student.
        kept = [*about.failures, *(each for each in about.notes if each in ONLY_SOME_WORDS)]
        return attach_info(frame, replace(about, notes=tuple(kept)))

    is_narrow = asked.wanted.subject or asked.programs
    title = title if is_narrow else with_the_wait(writer, title)
    found = await writer.work_out(title, work, is_personal=asked.is_personal)
    if isinstance(found, Found):
        _say_the_matches(writer, asked, found)
    elif isinstance(found, Empty):
        _say_what_empties(writer, asked.wanted, details)
    else:
        return
    writer.paragraph(writer.sentences(asked.not_applied))
    for phrase in (ONLY_SOME_WORDS, NO_RECORD):
        if phrase.say() in details["notes"]:
            writer.paragraph(writer.say(phrase))
    if asked.wanted.open_to_me or asked.programs:
        say_which_record(writer, request)


def _say_the_matches(writer: Writer, asked: CourseSearch, found: Found) -> None:
    wanted, first = asked.wanted, found.rows[0]
    pick, remarks = _pick(wanted.order, first)
    count = writer.say(_COUNT if first["sure_matches"] is None else _COUNT_OF_THE_SURE, first)
    writer.answer(writer.say(pick, first, course=first["course"], count=count), sure=not remarks)
    columns = {"title": TITLE, "units": UNITS, "gpa": OFFICIAL_GPA}
    if wanted.order == "difficulty":
        columns |= {"course_difficulty": DIFFICULTY, "course_difficulty_n": RATINGS}
    else:
        columns |= {"course_rating": RATING, "course_n": RATINGS}
    lines = ([row["course"], *map(row.in_table, columns)] for row in found.rows)
    writer.short_table([COURSE, *columns.values()], lines)

    said = list(map(writer.say, remarks))
    if first["prerequisites"] and not wanted.open_to_me:
        said.append(writer.say(_HAS_PREREQUISITES, first, course=first["course"]))
    if first["restriction"]:
        said.append(sentence(writer, first, "restriction"))
    if first["counts_for"]:
        section = plain(first["counts_for"].partition(": ")[0])
        said.append(writer.say(_COUNTS_UNDER, first, course=first["course"], section=section))
    if first["compared"] is not None:
        which = writer.say(_MOST_TAKEN if writer.sources.offers("grades") else _FIRST_LISTED)
        said.append(writer.say(_SOME_COMPARED, first, which=which))
    if unsure := [row["course"] for row in found.rows[:MOST_IN_SIGHT] if row["is_sure"] is False]:
        said.append(writer.say(_UNSURE, courses=writer.joined(unsure)))
    writer.paragraph(writer.sentences(said))

    rated = [row["course_n"] is not None for row in found.rows]
    writer.uses_reviews |= any(rated)
    has_grades = writer.sources.offers("grades")
    notes = {
        _HOW_ORDERED: wanted.order,
        _CLOSEST_FIRST: not wanted.order and wanted.text,
        _MOST_TAKEN_FIRST: not wanted.order and not wanted.text and has_grades,
        _UNSURE_LAST: first["sure_matches"] is not None,
        _NOT_ALL_RATED: any(rated) and not all(rated),
        NOT_TEACHING: wanted.order == "gpa",
        NOT_A_SCHEDULE: wanted.season and has_grades,
        A_DRAFT: asked.programs,
    }
    for phrase in (phrase for phrase, applies in notes.items() if applies):
        writer.note(writer.say(phrase))
    writer.next_step(writer.say(_LOOK_IT_UP, course=first["course"]))
    writer.follow_up(course=first["course"])
    writer.follow_up(course=first["course"], focus="professors")
    if len(found.rows) > 1:
        writer.follow_up(course=[row["course"] for row in found.rows[:MOST_IN_SIGHT]])


def _pick(order: Order | None, first: Row) -> tuple[Phrase, list[Phrase]]:
    """The verdict's words, and what weakens it."""
    unranked = _PICKS[None] if first["gpa"] is None else _FIRST_WITH_ITS_GPA
    if order is None:
        return unranked, []
    figure, sample, enough = _FIGURES[order]
    if first[figure] is None:
        return unranked, [_NO_FIGURE]
    return _PICKS[order], [_THIN] if first[sample] < enough else []


def _say_what_empties(writer: Writer, wanted: Wanted, details: dict[str, Any]) -> None:
    given, blamed = wanted.model_dump(exclude_defaults=True), details["emptied_by"]
    words = (
        _condition_in_words(writer, name, given[name])
        if name in given
        else writer.say(_UNDERGRADUATE)
        for name in blamed
    )
    writer.answer(writer.say(_NO_MATCH, conditions=writer.say(_OR).join(words)))
    if "compared" in details:
        writer.paragraph(writer.say(_NONE_OF_THOSE_COMPARED))
    for name in blamed:
        others = {each: value for each, value in given.items() if each != name}
        if wider := others if name in given else others | {"level": "graduate"}:
            writer.follow_up(search=wider)


async def _among_the_reviewed(writer: Writer, wanted: Wanted) -> None:
    needs_entries = wanted.model_dump(
        exclude={"text", "subject", "level", "sort"}, exclude_defaults=True
    )
    if needs_entries or not (wanted.text or wanted.subject):
        writer.answer(writer.say(_NEEDS_A_CATALOG))
        return
    if wanted.text:
        found = await writer.look_up("search", q=wanted.text, type="course", limit=100)
    else:
        found = await writer.look_up(
            "subject_courses", subject=list(wanted.subject), budget=_SUBJECT_REQUESTS
        )
    rows = [row for row in rows_of(found) if row["in_catalog"] and _fits(row, wanted)]
    if isinstance(found, Found) and rows:
        writer.answer(writer.say(_REVIEWED, id=found.id))
        writer.short_table([COURSE, TITLE], ([r["course"], r.in_table("title")] for r in rows))
        writer.paragraph(writer.say(_NOT_RANKED))
        writer.follow_up(course=[row["course"] for row in rows[:MOST_IN_SIGHT]])
    elif isinstance(found, Found | Empty):
        writer.answer(writer.say(_NONE_REVIEWED))


def _fits(row: Row, wanted: Wanted) -> bool:
    code = parse_code(row["course"])
    if code is None or (wanted.subject and code.subject not in wanted.subject):
        return False
    return wanted.level in (None, level_of(code.key))


# A brief on what the forum says: the best-matching topics, quoted by floor.

_TOPICS_READ = 3
_REPLIES_QUOTED = 2
_READ_WITHIN = {"budget": 15, "limit": 150, "max_characters": 1_200_000}
_STAYS_ON_ITS_SUBJECT = 20
"""In a topic of up to this many floors, a reply is on the subject even without its words."""

_BEST_TOPIC = Phrase(
    "The forum topic that matches best is {title}, and what follows is its members' opinion.",
    "论坛上最相关的帖子是 {title}，以下内容均为网友的个人看法。",
)
_POST = Phrase("Floor {floor}: {passage}", "{floor} 楼：{passage}")
_ONLY_WEAK = Phrase(
    "No topic that was found has all the words.", "找到的帖子都没有包含全部关键词。"
)
_TRY_OTHERS = Phrase("Try other words, or fewer.", "请换个说法，或减少关键词。")
_OVER_TIME = Phrase("Topics found, by date", "找到的帖子的时间分布")


async def forum_brief(writer: Writer, request: BriefRequest) -> None:
    hits = await writer.look_up("forum_search", keyword=request.forum)
    if not isinstance(hits, Found):
        return
    strong = [row for row in hits.rows if row["match"] != "weak"]
    if strong:
        writer.answer(writer.say(_BEST_TOPIC, strong[0]), sure=False)
    else:
        writer.answer(writer.say(_ONLY_WEAK))
        writer.doubt(_ONLY_WEAK, _TRY_OTHERS, hits)
    terms = terms_of(request.forum or "", None)
    for topic in (strong or hits.rows)[:_TOPICS_READ]:
        writer.paragraph(f"### {topic.value('title')}")
        posts = await writer.look_up(
            "forum_read", topic=topic["topic_id"], around=" ".join(terms)[:60], **_READ_WITHIN
        )
        for post in _worth_quoting(rows_of(posts), terms):
            writer.finding(writer.say(_POST, post), sure=False)
        if isinstance(posts, Found) and (unread := info(posts.frame).stop_reason):
            writer.notices.append(unread)
    for warning in POSTS.caveats:
        writer.paragraph(writer.say(warning))
    if hits.frame["created_at"].notna().any():
        writer.chart("forum_hits", _OVER_TIME, hits, "plan")


def _worth_quoting(posts: list[Row], terms: list[str]) -> list[Row]:
    """The opening post, and the replies that have the most terms and then say the most."""

    def terms_in(row: Row) -> int:
        return sum(comparable(term) in comparable(row["text"]) for term in terms)

    shown = [row for row in posts if row["state"] == "shown" and _says_something(row["text"])]
    replies = [row for row in shown if row["floor"] > 1]
    if len(posts) > _STAYS_ON_ITS_SUBJECT:
        replies = [row for row in replies if terms_in(row)]
    best = sorted(replies, key=lambda row: (terms_in(row), len(row["text"])))[-_REPLIES_QUOTED:]
    return [row for row in shown if row["floor"] == 1 or row in best]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text.replace(STRUCK_OUT, "")))
