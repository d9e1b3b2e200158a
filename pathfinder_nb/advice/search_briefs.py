"""Briefs that search: the catalog for courses, and the forum for topics."""

from __future__ import annotations

import pandas as pd

from ..core.codes import parse_code
from ..core.errors import InvalidArgumentError
from ..core.frames import attach_info, info
from ..core.language import Phrase
from ..evidence.lookups import Sources
from ..evidence.store import Lookup
from ..planning.wanted import Wanted
from ..sources.cc98.columns import POSTS
from ..sources.cc98.post_text import STRUCK_OUT
from ..sources.cc98.ranking import comparable, terms_of
from ..sources.grades.columns import NOT_A_SCHEDULE
from ..stats.joins import shortlist
from .catalog_use import has_the_catalog, with_the_wait
from .comparisons import (
    COURSE,
    MOST_ROWS,
    doubt_the_sample,
    has_grade_files,
    say_what_files_would_add,
)
from .course_briefs import TITLE, courses_table, totals_by_course
from .public_text import is_public
from .request import BriefRequest
from .writer import THE_REST, Empty, Found, Row, Writer, plain, rows_of

# Finding courses by their words, subject, general education, level, units or season.

_MOST_SHOWN = 8
_MOST_KEPT = 100
_ENOUGH_GRADES = 100
_EVERY_GPA = Lookup(source="grades", method="distribution", arguments={})
_SUBJECT_REQUESTS = 11
_LEVELS = {"lower": range(100), "upper": range(100, 200), "graduate": range(200, 300)}

_TITLE = Phrase("Catalog search", "课程目录搜索")
_MATCHES = Phrase(
    "The search finds {count}; {order} is {course}, {title}.",
    "搜索到{count}，{order}是 {course}（{title}）。",
)
_CLOSEST = Phrase("the closest match", "最相关的")
_HIGHEST_GPA = Phrase("the one with the highest official GPA", "官方平均绩点最高的")
_MOST_TAKEN = Phrase("the one that most students take", "修读人数最多的")
_FIRST = Phrase("the first in the catalog's order", "按目录顺序排在最前的")
_NO_MATCH = Phrase(
    "No course in the catalog meets all of those conditions.",
    "课程目录中没有同时符合这些条件的课程。",
)
_NEEDS_SEASONS = Phrase(
    "Our sources cannot say which courses run in a season, as no grade files are loaded.",
    "没有加载成绩文件，我们的数据来源无法回答哪些课在某个季节开课。",
)
_BY_GPA = Phrase(
    "Nothing official says how easy a course is. These are in order of official GPA, with the "
    "courses that few have taken last.",
    "没有官方数据能说明一门课有多容易。这里按官方平均绩点排序，修读人数很少的课排在最后。",
)
_NOT_BY_RATING = Phrase(
    "These are not the best or the easiest of all that match: ratings are read only for the "
    "courses shown. Narrow the search to compare others.",
    "这些并不是所有符合条件的课程中最好或最容易的：只查询了所列课程的评分。缩小搜索范围，可以比较其他课程。",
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
        await _in_the_catalog(writer, request.search)
    elif is_public(request.search.text or ""):
        await _among_the_reviewed(writer, request.search)
    else:  # its words were meant for a search on this machine
        writer.answer(writer.say(_NEEDS_A_CATALOG))


async def _in_the_catalog(writer: Writer, wanted: Wanted) -> None:
    if wanted.offered and not writer.can("grades_distribution"):
        writer.answer(writer.say(_NEEDS_SEASONS))
        say_what_files_would_add(writer)
        return
    title = writer.say(_TITLE) if wanted.subject else with_the_wait(writer, writer.say(_TITLE))
    try:
        found = await writer.work_out(title, lambda: _matches(writer.sources, wanted))
    except InvalidArgumentError as error:  # such as a catalog that has no general education
        writer.answer(plain(error))
        return
    if isinstance(found, Empty):
        writer.answer(writer.say(_NO_MATCH))
    if not isinstance(found, Found):
        return
    shown = {row["course"]: row for row in found.rows[:_MOST_SHOWN]}
    ratings: dict[str, Row] = {}
    if wanted.first:
        professors = await writer.look_up("course_professors", course=list(shown))
        totals = rows_of(totals_by_course(writer, professors))
        ratings = {row["course"]: row for row in totals if row["course_n"]}
        if isinstance(professors, Found):
            doubt_the_sample(writer, professors)
    first = next(iter(shown.values()))
    order = _order(wanted, has_grades=has_grade_files(writer))
    about = {"count": found.count, "course": first["course"], "order": writer.say(order)}
    writer.answer(writer.say(_MATCHES, first, **about))
    grades = {key: row for key, row in shown.items() if row.get("gpa")}
    courses_table(writer, list(shown), shown, ratings, grades)
    if wanted.first:
        writer.paragraph(writer.say(_BY_GPA if order is _HIGHEST_GPA else _NOT_BY_RATING))
    if len(found.rows) > len(shown):
        writer.paragraph(writer.say(THE_REST, id=found.id))
    if wanted.offered:
        writer.paragraph(writer.say(NOT_A_SCHEDULE))
    for course in shown:
        writer.follow_up(course=course)


async def _matches(sources: Sources, wanted: Wanted) -> pd.DataFrame:
    """The whole catalog is searched and ordered, and only then cut."""
    conditions = wanted.model_dump(exclude={"first", "offered"}, exclude_defaults=True)
    if wanted.ge == "any":
        del conditions["ge"]
    if wanted.first and not wanted.level:
        conditions["level"] = "undergraduate"
    rows = await sources.run(Lookup(source="catalog", method="search", arguments=conditions))
    about, rows = info(rows), rows[rows["ends"].isna()]
    if wanted.ge == "any":
        rows = rows[rows["general_education"].notna()]
    if grades := sources.client("grades"):
        if wanted.offered:
            seasons = await grades.seasons()
            rows = rows[[wanted.offered in seasons.get(key, ()) for key in rows["course"]]]
        if len(rows):
            rows = shortlist(rows, await sources.run(_EVERY_GPA), None)
            rows = _in_order(rows, _order(wanted, has_grades=True))
    is_cut = len(rows) > _MOST_KEPT
    rows = rows.head(_MOST_KEPT).assign(prov_complete=not is_cut).reset_index(drop=True)
    return attach_info(rows, about)


def _order(wanted: Wanted, *, has_grades: bool) -> Phrase:
    if has_grades and wanted.first == "easiest":
        return _HIGHEST_GPA
    if wanted.text:
        return _CLOSEST
    return _MOST_TAKEN if has_grades else _FIRST


def _in_order(rows: pd.DataFrame, order: Phrase) -> pd.DataFrame:
    if order is _CLOSEST:
        return rows
    weight = rows["graded"].fillna(0)
    if order is _HIGHEST_GPA:
        weight = rows["gpa"].where(weight >= _ENOUGH_GRADES)
    return rows.loc[weight.sort_values(ascending=False, kind="stable").index]


async def _among_the_reviewed(writer: Writer, wanted: Wanted) -> None:
    needs_entries = wanted.ge or wanted.units or wanted.no_prerequisites or wanted.offered
    if needs_entries or not (wanted.text or wanted.subject):
        writer.answer(writer.say(_NEEDS_A_CATALOG))
        return
    if wanted.text:
        found = await writer.look_up("search", q=wanted.text, type="course", limit=100)
    else:
        found = await writer.look_up(
            "subject_courses", subject=wanted.subject, budget=_SUBJECT_REQUESTS
        )
    rows = [row for row in rows_of(found) if row["in_catalog"] and _fits(row, wanted)]
    if isinstance(found, Found) and rows:
        writer.answer(writer.say(_REVIEWED, id=found.id))
        lines = [[row["course"], row.in_table("title")] for row in rows[: 2 * MOST_ROWS]]
        writer.paragraph(writer.table([COURSE, TITLE], lines))
        if len(rows) > len(lines):
            writer.paragraph(writer.say(THE_REST, id=found.id))
        writer.paragraph(writer.say(_NOT_RANKED))
        writer.follow_up(course=[row["course"] for row in rows[:MOST_ROWS]])
    elif isinstance(found, Found | Empty):
        writer.answer(writer.say(_NONE_REVIEWED))


def _fits(row: Row, wanted: Wanted) -> bool:
    code = parse_code(row["course"])
    if code is None or wanted.subject not in (None, code.subject):
        return False
    return wanted.level is None or code.number in _LEVELS[wanted.level]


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
