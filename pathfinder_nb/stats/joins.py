"""Official grades, ratings and catalog entries side by side."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.areas import codes_in
from ..core.columns import COURSE, DERIVED, Column, Kind, Schema
from ..core.errors import InvalidArgumentError
from ..core.frames import ResultInfo, attach_info, declare_public, info, with_provenance
from ..core.language import Phrase, say
from ..core.names import name_key
from ..core.services import DEMO_AND_REAL
from ..sources.catalog.columns import ENTRIES
from ..sources.catalog.entries import read_units
from ..sources.coursescope.frames import COURSE_PROFESSORS
from ..sources.grades.columns import GPA, GRADED, INSTRUCTOR, LAST_TERM, NOT_TEACHING

# The columns of the joined frames. Each keeps its source's name, and says whose figure it is.


def _from_reviews(name: str) -> Column:
    return replace(COURSE_PROFESSORS.by_name[name], path="")


_RATING = replace(
    _from_reviews("course_rating"),
    label=Phrase("Reviewers' rating", "评价者的评分"),
    wording=Phrase("rated {value} of 5 by reviewers", "评价者评分 {value}（满分 5）"),
)
_RATINGS = _from_reviews("course_n")

BESIDE_RATINGS = Schema(
    DERIVED,
    (
        COURSE,
        replace(INSTRUCTOR, meaning="The registrar's name, or else CourseScope's"),
        Column(
            "link",
            Kind.TEXT,
            "`linked`, `ambiguous`, `grades only` or `ratings only`",
            label=Phrase("Found in", "数据来源"),
            choices={
                "linked": Phrase("the same name in both sources", "两个来源中姓名一致"),
                "ambiguous": Phrase(
                    "several reviewed professors have this name, so none is linked",
                    "有多位同名教授被评价，因此未作关联",
                ),
                "grades only": Phrase("no ratings found under this name", "未找到该姓名下的评分"),
                "ratings only": Phrase(
                    "not linked to a name in the grade files", "未关联到成绩文件中的姓名"
                ),
            },
        ),
        *(GPA, GRADED, LAST_TERM, _RATING, _RATINGS),
        *map(_from_reviews, ("course_difficulty", "professor_id")),
    ),
    fact=("gpa", "graded", "last_term", "course_rating", "course_n", "link"),
    counted=Phrase("{value} instructor{s}", "{value} 位教师"),
)

SHORTLIST = Schema(
    DERIVED,
    (
        *ENTRIES.columns,
        *(GPA, GRADED, LAST_TERM),
        replace(_RATING, meaning="The mean of every professor's ratings in this course"),
        _RATINGS,
    ),
    shown=("course", "title", "units", "prerequisites", "gpa", "course_rating", "course_n"),
    fact=("title", "units", "prerequisites", "gpa", "graded", "course_rating", "course_n"),
    counted=ENTRIES.counted,
)

COMPARED = ("title", "units", "prerequisites", "general_education", "description")


def _version(name: str, where: Phrase) -> Column:
    return Column(
        name,
        Kind.TEXT,
        f"What {where.en} says; missing if nothing",
        label=Phrase(f"In {where.en}", where.zh),
        wording=Phrase(f"{where.en} says {{value}}", f"{where.zh}写的是{{value}}"),
        missing=Phrase(f"{where.en} lists none", f"{where.zh}未列出"),
        measure="rule",
        prose=True,
    )


def _date(name: str, meaning: str, label: Phrase) -> Column:
    wording = Phrase(f"{label.en[0].lower()}{label.en[1:]} {{value}}", f"{label.zh} {{value}}")
    return Column(name, Kind.TIME, meaning, label=label, wording=wording)


DIFFERENCES = Schema(
    DERIVED,
    (
        COURSE,
        Column(
            "field",
            Kind.TEXT,
            "The column of the catalog in which they differ",
            label=Phrase("What differs", "不同之处"),
            choices={
                "title": Phrase("the titles differ", "名称不同"),
                "units": Phrase("the units differ", "学分不同"),
                "prerequisites": Phrase("the prerequisites differ", "先修要求不同"),
                "general_education": Phrase("general education differs", "通识类别不同"),
                "description": Phrase("the descriptions differ", "课程简介不同"),
            },
        ),
        _version("in_file", Phrase("the catalog itself", "课程目录原文")),
        _version("in_coursescope", Phrase("CourseScope", "CourseScope ")),
        _date("file_as_of", "When the file was saved", Phrase("File dated", "文件日期")),
        _date(
            "coursescope_as_of",
            "When CourseScope read the catalog",
            Phrase("Read by CourseScope on", "CourseScope 读取日期"),
        ),
    ),
    counted=Phrase("{value} difference{s}", "{value} 处不同"),
)


# Checks the frames that are joined, and gives the result what it inherits from them.


def with_columns(frame: object, *needs: str, like: str) -> pd.DataFrame:
    """`like` is a call that gives such a frame."""
    if not isinstance(frame, pd.DataFrame) or not set(needs) <= set(frame.columns):
        names = ", ".join(needs)
        raise InvalidArgumentError(
            say(
                f"This needs a frame with the columns {names}, such as {like} gives.",
                f"这里需要含有 {names} 列的表，例如 {like} 的结果。",
            )
        )
    return frame


def joined(
    rows: pd.DataFrame, schema: Schema, inputs: Sequence[pd.DataFrame], *caveats: Phrase
) -> pd.DataFrame:
    campuses = {bool(each) for frame in inputs for each in frame.get("prov_demo", ())}
    if len(campuses) > 1:
        raise InvalidArgumentError(DEMO_AND_REAL.say())
    complete = all(all(frame.get("prov_complete", ())) for frame in inputs)
    dtypes = {column.name: column.kind.dtype for column in schema.columns if column.name in rows}
    result = rows[list(dtypes)].astype(dtypes).reset_index(drop=True)
    result = with_provenance(result, "derived", complete=complete, demo=True in campuses)
    days = [day for frame in inputs for day in frame.get("prov_as_of", ()) if pd.notna(day)]
    result["prov_as_of"] = pd.Series(min(days, default=None), result.index, Kind.TIME.dtype)

    known = []
    for frame in inputs:
        with suppress(InvalidArgumentError):
            known.append(info(frame))
    notes = [*(note for each in known for note in each.notes), *(each.say() for each in caveats)]
    cut_off = say("It covers only the rows that were read.", "只包含已读取的数据行。")
    about = ResultInfo(
        requests=tuple(reply for each in known for reply in each.requests),
        total=len(result),
        stop_reason=None if complete else cut_off,
        resume=(),
        notes=tuple(dict.fromkeys(notes)),
    )
    return attach_info(declare_public(result, *inputs), about)


# Where a catalog file and CourseScope's copy of the catalog disagree.


def differences(in_file: pd.DataFrame, in_coursescope: pd.DataFrame) -> pd.DataFrame:
    """A row for each field that differs, of the courses that both have. Neither is preferred."""
    needs = ("course", *COMPARED, "prov_as_of")
    files = with_columns(in_file, *needs, like="Catalog.courses()").to_dict("records")
    others = with_columns(in_coursescope, *needs, like="CourseScope.catalog()").to_dict("records")
    by_course = {row["course"]: row for row in others}
    rows = [
        (
            ours["course"],
            field,
            ours[field],
            theirs[field],
            ours["prov_as_of"],
            theirs["prov_as_of"],
        )
        for ours in files
        if (theirs := by_course.get(ours["course"]))
        for field in COMPARED
        if _meaning(field, ours[field]) != _meaning(field, theirs[field])
    ]
    frame = pd.DataFrame(rows, columns=list(DIFFERENCES.by_name), dtype=object)
    return joined(frame, DIFFERENCES, [in_file, in_coursescope])


def _meaning(field: str, cell: object) -> object:
    """What is left when case, spacing, a last full stop and the order of areas are set aside."""
    text = html.unescape(cell).strip() if isinstance(cell, str) else ""
    if field == "units":
        return read_units(text)
    if field == "general_education":
        return codes_in(text)
    return re.sub(r"\s", "", text).casefold().rstrip(".")


# The registrar's instructors beside CourseScope's professors. The two share no id.

_OFFICIAL = ["course", "instructor", "gpa", "graded", "last_term"]
_OPINION = ["course", "professor", "professor_id", "course_rating", "course_n", "course_difficulty"]


def beside_ratings(grades: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """A row for each instructor of a course, in either source.

    Two are linked only if they have the same full name, and no other professor who was reviewed
    for that course has it. A nickname, an initial or a middle name leaves both unlinked.
    """
    like = 'distribution(by=["course", "instructor"])'
    official = with_columns(grades, *_OFFICIAL, like=like)[_OFFICIAL]
    opinion = with_columns(ratings, *_OPINION, like="course_professors()")[_OPINION]
    opinion = opinion.drop_duplicates(["course", "professor_id"])
    theirs, ours = _keys(opinion, "professor"), _keys(official, "instructor")
    namesakes = ours.map(theirs.dropna().value_counts()).fillna(0)
    is_linked = (namesakes == 1) & ~ours.duplicated(keep=False)

    partners = opinion.set_axis(pd.Index(theirs))[theirs.isin(ours[is_linked]).to_numpy()]
    rows = official.assign(
        link=np.select([is_linked, namesakes > 0], ["linked", "ambiguous"], "grades only"),
        **{name: partners[name].reindex(ours).array for name in _OPINION[2:]},
    )
    others = opinion[~theirs.isin(partners.index)].rename(columns={"professor": "instructor"})
    rows = rows.sort_values("graded", ascending=False, kind="stable")
    parts = [*rows.to_dict("records"), *others.assign(link="ratings only").to_dict("records")]
    both = pd.DataFrame(parts, columns=rows.columns).sort_values("course", kind="stable")
    return joined(both, BESIDE_RATINGS, [grades, ratings], NOT_TEACHING)


def _keys(rows: pd.DataFrame, name: str) -> pd.Series:
    """Missing without a name."""
    pairs = zip(rows["course"], rows[name], strict=True)
    keys = [f"{course} {name_key(who)}" if pd.notna(who) else None for course, who in pairs]
    return pd.Series(keys, rows.index, dtype=object)


# A few courses with their official grades and their ratings.

_OFFICIAL_FIGURES = ("gpa", "graded", "last_term")


def shortlist(
    courses: pd.DataFrame, grades: pd.DataFrame | None, ratings: pd.DataFrame | None
) -> pd.DataFrame:
    """`grades` has a row a course, and `ratings` a row for each professor of a course."""
    rows = with_columns(courses, "course", like="Catalog.search()").copy()
    if grades is not None:
        by_course = with_columns(grades, "course", *_OFFICIAL_FIGURES, like="distribution()")
        for name in _OFFICIAL_FIGURES:
            rows[name] = by_course.set_index("course")[name].reindex(rows["course"]).array
    if ratings is not None:
        with_columns(ratings, "course", "course_rating", "course_n", like="course_professors()")
        rated = ratings.dropna(subset=["course_rating", "course_n"])
        counts = rated["course_n"].astype(float)
        count = counts.groupby(rated["course"]).sum()
        total = (rated["course_rating"] * counts).groupby(rated["course"]).sum()
        rows["course_rating"] = (total / count).reindex(rows["course"]).to_numpy()
        rows["course_n"] = count.reindex(rows["course"]).to_numpy()
    inputs = [frame for frame in (courses, grades, ratings) if frame is not None]
    return joined(rows, SHORTLIST, inputs, *([] if grades is None else [NOT_TEACHING]))
