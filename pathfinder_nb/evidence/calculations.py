"""Statistics and arithmetic on evidence, recorded as derived evidence."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import pandas as pd
from pydantic import ConfigDict, Field

from ..core.frames import ResultInfo, attach_info, info, with_provenance
from ..core.grades import POINTS
from ..core.language import Phrase
from ..stats import summaries
from ..stats.inputs import CUT_OFF
from ..stats.phrases import themes
from ..stats.ranking import compare, estimate
from ..stats.summaries import combine, summarize, trend
from .meanings import columns_of
from .store import Evidence, Frozen, Lookup, Refusal, Store
from .wording import Citation

# Statistics.

STATISTICS: dict[str, tuple[Callable[..., pd.DataFrame], Phrase]] = {
    "estimate": (estimate, Phrase("Adjusted ratings", "校正后的评分")),
    "compare": (compare, Phrase("Ratings compared fairly", "评分的公平比较")),
    "combine": (combine, Phrase("Totals by course", "按课程汇总")),
    "summarize": (summarize, Phrase("Summary", "汇总")),
    "trend": (trend, Phrase("Trend", "趋势")),
    "keywords": (summaries.keywords, Phrase("How often words come up", "关键词出现的比例")),
    "tags": (summaries.tags, Phrase("How often tags come up", "标签出现的比例")),
    "themes": (themes, Phrase("Themes", "主题")),
    "grades": (summaries.grades, Phrase("Self-reported grades", "自报成绩")),
}
_OVER_COURSES = Phrase("Totals over all the courses", "各门课合计")
USERS_DATA = Phrase("It uses the user's own data.", "其中用到了用户自己的数据。")


def plural_of(term: str) -> str:
    """Reviews are matched by whole words, and a model that asks for "exam" means "exams" too."""
    return f"{term.rstrip('*').removesuffix('s')}s"


def analyse_for_model(
    store: Store, statistic: str, id_: str, by: str | None, terms: Sequence[str]
) -> Evidence:
    if statistic not in STATISTICS:
        raise Refusal(f"The statistics are {', '.join(STATISTICS)}.")
    if not store.state.can_cite(Citation(id_, None)) or store.state.evidence[id_].forum:
        raise Refusal(f"There is no evidence {id_[:20]} to analyse.")
    source = store.state.evidence[id_].lookup
    arguments: dict[str, Any] = {"by": by} if by else {}
    if statistic == "keywords":
        arguments["terms"] = {each: [each, plural_of(each)] for each in terms}
    if not store.frames[id_]["prov_complete"].all():
        if source and source.method == "reviews" and source.arguments["limit"] < 1_000:
            raise Refusal(f"{id_} is cut off. Look the reviews up again with all=true.")
        arguments["allow_incomplete"] = True
    if statistic == "estimate":
        arguments.pop("by", None)
    return analyse(store, statistic, id_, arguments)


def compute(lookup: Lookup, frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return STATISTICS[lookup.method][0](frames[lookup.of or ""], **lookup.arguments)


def analyse(store: Store, statistic: str, of: str, arguments: dict[str, Any]) -> Evidence:
    lookup = Lookup(source="pf.stats", method=statistic, of=of, arguments=arguments)
    frame, source = compute(lookup, store.frames), store.state.evidence[of]
    language = store.state.language
    is_one_total = statistic == "combine" and "course" not in frame
    heading = _OVER_COURSES if is_one_total else STATISTICS[statistic][1]
    title = f"{heading.say(language)} · {source.title}"[:400]
    own_data = [USERS_DATA.say(language)] if store.is_users(of) else []
    evidence = store.new_evidence(
        frame,
        title=title,
        origin="derived",
        lookup=lookup,
        notes=tuple(dict.fromkeys([*source.notes, *info(frame).notes, *own_data])),
        campus=source.campus,
        self_reported=source.self_reported,
        requested_at=source.requested_at,
    )
    store.keep_statistic(evidence)
    return evidence


# Arithmetic for the model. Every input is a cell or the student's own figure, never a guess.

_REFERENCE = re.compile(
    r"\[?(?P<id>e\d{1,6})(?:\.(?P<row>\d{1,9}))?\]?[. ](?P<column>[^=]+)(?:=(?P<quoted>[\d.]+))?"
)
_NUMBER = re.compile(r"(?<![A-Za-z\d.])\d+(?:\.\d+)?(?![A-Za-z\d]|\.\d)")
_TITLES = {
    "sum": Phrase("Sum", "求和"),
    "difference": Phrase("Difference", "求差"),
    "mean": Phrase("Mean", "平均值"),
    "gpa": Phrase("GPA", "GPA"),
}
_QUANTITIES = {
    "sum": Phrase("{what}, added up", "{what}合计"),
    "difference": Phrase("{what}, the difference", "{what}之差"),
    "mean": Phrase("{what}, averaged", "{what}的平均值"),
    "gpa": Phrase("GPA, from the grades given", "按所给成绩算出的 GPA"),
}
_FIGURES = Phrase("figures", "数值")
_MOST_SHOWN = 30


class CalculationRequest(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    operation: Literal["sum", "difference", "mean", "gpa"]
    inputs: list[str] = Field(min_length=1, max_length=100)
    grades: list[str] = Field(default=[], max_length=100)


@dataclass(frozen=True)
class _Input:
    """One reference, resolved. A whole column has many values."""

    values: list[object]
    citation: Citation | None = None
    column: str | None = None


def calculate(store: Store, request: CalculationRequest) -> Evidence:
    inputs = [_cells(store, each) or _students_number(store, each) for each in request.inputs]
    graded = [_cells(store, each) or _students_grade(store, each) for each in request.grades]
    numbers = [_number(value) for each in inputs for value in each.values]
    grades = [str(value).strip().upper() for each in graded for value in each.values]
    result, working = _work_out(request.operation, numbers, grades)

    citations = [each.citation for each in (*inputs, *graded) if each.citation]
    sources = [store.state.evidence[id_] for id_ in dict.fromkeys(c.evidence_id for c in citations)]
    complete = all(store.frames[each.id]["prov_complete"].all() for each in sources)
    campus = next((each.campus for each in sources if each.campus), None)
    columns = {each.column for each in inputs if each.column}
    column, language = columns.pop() if len(columns) == 1 else "", store.state.language
    declared = columns_of(pd.DataFrame(columns=[column])).get(column)
    what = (declared and declared.label) or (Phrase("{name}", "{name}") if column else _FIGURES)
    row = {
        "operation": request.operation,
        "of": "gpa" if grades else column,
        "result": round(result, 10),  # without the noise of floats
        "working": working,
        "inputs": "".join(f"[{citation}]" for citation in dict.fromkeys(citations)),
        "quantity": _QUANTITIES[request.operation].say(
            language, what=what.say(language, name=column).lower()
        ),
    }
    frame = with_provenance(
        pd.DataFrame([row]), "derived", complete=complete, demo=campus == "demo"
    )
    notes: tuple[str, ...] = () if complete else (CUT_OFF.say(language),)
    if any(store.is_users(each.id) for each in sources):
        notes += (USERS_DATA.say(language),)
    about = ResultInfo((), 1, None if complete else notes[0], (), notes, {"inputs": request.inputs})
    evidence = store.new_evidence(
        attach_info(frame, about),
        title=f"{_TITLES[request.operation].say(language)}: {working}"[:400],
        origin="derived",
        notes=notes,
        campus=campus,
        self_reported=len(citations) < len(inputs) + len(graded)
        or any(each.self_reported for each in sources),
        **({"requested_at": min(each.requested_at for each in sources)} if sources else {}),
    )
    store.keep(evidence)
    return evidence


def _work_out(operation: str, numbers: Sequence[float], grades: Sequence[str]) -> tuple[float, str]:
    if operation == "gpa":
        return _gpa(numbers, grades)
    if grades:
        raise Refusal("Only gpa takes grades.")
    if len(numbers) < 2 or (operation == "difference" and len(numbers) > 2):
        raise Refusal("A difference takes two numbers; a sum or a mean takes two or more.")
    if operation == "difference":
        return numbers[0] - numbers[1], f"{numbers[0]:g} - {numbers[1]:g}"
    terms = _terms([f"{number:g}" for number in numbers])
    if operation == "sum":
        return math.fsum(numbers), terms
    return math.fsum(numbers) / len(numbers), f"({terms}) / {len(numbers)}"


def _gpa(units: Sequence[float], grades: Sequence[str]) -> tuple[float, str]:
    if len(units) != len(grades) or min(units, default=0) <= 0:
        raise Refusal("gpa takes the units of each course as inputs, and a grade for each.")
    if unknown := [grade for grade in grades if grade not in POINTS]:
        raise Refusal(f"{unknown[0][:20]} earns no grade points. Leave that course out.")
    courses = list(zip(units, grades, strict=True))
    points = math.fsum(weight * POINTS[grade] for weight, grade in courses)
    terms = _terms([f"{weight:g} × {grade}" for weight, grade in courses])
    return points / sum(units), f"({terms}) / {sum(units):g}"


def _terms(terms: Sequence[str]) -> str:
    shown = " + ".join(terms[:_MOST_SHOWN])
    return f"{shown} + …" if len(terms) > _MOST_SHOWN else shown


def _cells(store: Store, reference: str) -> _Input | None:
    if not (match := _REFERENCE.fullmatch(reference.strip("{} "))):
        return None
    citation = Citation(match["id"], int(match["row"]) if match["row"] else None)
    if not store.state.can_cite(citation) or store.state.evidence[match["id"]].forum:
        raise Refusal(f"There is no evidence {citation} to calculate from.")
    frame, column = store.frames[match["id"]], match["column"].strip()
    if column not in frame or (
        column == "question" and store.state.evidence[match["id"]].origin == "student"
    ):
        raise Refusal(f"{reference[:80]} names no column of {match['id']}; write e1.2.column.")
    values = (
        frame[column].dropna() if citation.row is None else frame[column][[citation.row]]
    ).tolist()
    if quoted := match["quoted"]:
        if not any(quoted in _NUMBER.findall(str(value)) for value in values):
            raise Refusal(f"{citation} does not say {quoted} in {column}.")
        return _Input([quoted], citation)
    return _Input(values, citation, column)


def _number(value: object) -> float:
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    if match := re.fullmatch(r"(\d+(?:\.\d+)?)(?: units?)?", str(value)):
        return float(match[1])
    raise Refusal(f"{str(value)[:40]!r} is not one number. For one in a text: e1.2.column=3.0.")


def _students_number(store: Store, text: str) -> _Input:
    if not (_NUMBER.fullmatch(text) and store.checker.was_given(float(text))):
        raise Refusal(f"The student did not give {text[:40]}. Name its cell, as in e1.2.units.")
    return _Input([text])


def _students_grade(store: Store, text: str) -> _Input:
    grade = text.upper().replace("−", "-")
    # A lone "a" is the article, but "b+" is a grade.
    spelling = re.escape(grade) if grade == "A" else f"(?i:{re.escape(grade)})"
    said = "\n".join(store.state.students_words).replace("−", "-")
    if not re.search(rf"(?<![A-Za-z\d]){spelling}(?![A-Za-z\d+-])", said):
        raise Refusal(f"The student did not give the grade {text[:40]}.")
    return _Input([grade])
