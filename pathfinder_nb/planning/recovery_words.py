"""The way back to a GPA, in words. Each place is a column, which a brief can cite."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..core.columns import Schema
from ..core.language import Phrase
from ..student.campus import campus_rules
from ..student.record import Record
from ..student.standing import (
    CAUSES,
    EACH_QUARTER,
    STANDING_NOW,
    STANDINGS,
    Verdict,
    cells_of_a_standing,
    standing_of,
)
from .recovery import BEST, RECOVERY, rest_of_the_term, way_back
from .request import sentences

_NEEDS = {
    "next term": Phrase(
        "To reach {target_gpa} overall, a next term of {units_to_come} units must average "
        "{needed_gpa}",
        "要使总绩点达到 {target_gpa}，下学期的 {units_to_come} 学分须平均达到 {needed_gpa}",
    ),
    "in progress": Phrase(
        "To reach {target_gpa} overall, the {units_to_come} units in progress must average "
        "{needed_gpa}",
        "要使总绩点达到 {target_gpa}，在修的 {units_to_come} 学分须平均达到 {needed_gpa}",
    ),
    "such courses": Phrase(
        "To reach that, {units_to_come} more units that count for it must average {needed_gpa}",
        "要达到这个绩点，再修的 {units_to_come} 个同类学分须平均达到 {needed_gpa}",
    ),
    "courses left": Phrase(
        "To reach that, the {units_to_come} units still to come must average {needed_gpa}",
        "要达到这个绩点，余下的 {units_to_come} 学分须平均达到 {needed_gpa}",
    ),
}
_THE_REST = Phrase(
    "The term is not over. For good standing, its other {units_to_come} units must average "
    "{needed_gpa}",
    "本学期尚未结束。要保持或恢复良好的学业状况，其余 {units_to_come} 学分须平均达到 {needed_gpa}",
)
_NOTHING_TO_COME = Phrase("None of its courses is left to take", "其中的课程都已修完")
_STOP = Phrase(".", "。")
_MORE_THAN_AN_A = Phrase(", which is more than straight A's.", "，即使全部得 A 也达不到。")
_OVER = Phrase(
    "The GPA over {counted} is under {target_gpa}.", "{counted} 的绩点低于 {target_gpa}。"
)
_REPEATS = Phrase(
    "Repeating {best_repeats} would raise the GPA most, since the new grade replaces the old "
    "(units left for that: {repeat_units_left}).",
    "重修 {best_repeats} 提高得最多，因为新成绩会替换原成绩"
    "（剩余可替换学分：{repeat_units_left}）。",
)
_WITH_THEM = Phrase(
    "With those repeats among {units_with_repeats} units, the average needed is "
    "{needed_with_repeats}",
    "如果 {units_with_repeats} 学分中包含这些重修课，所需的平均绩点是 {needed_with_repeats}",
)
_WITH_THE_FIRST = Phrase(
    "They cannot all be taken at once. With {first_repeats} among {units_with_repeats} units, the "
    "average needed is {needed_with_repeats}",
    "这些课无法在同一学期修完。如果 {units_with_repeats} 学分中包含 {first_repeats}，"
    "所需的平均绩点是 {needed_with_repeats}",
)
_NO_REPEATS = Phrase(
    "There is no low grade that a repeat could still replace.", "没有还能靠重修替换的低分。"
)
_ONE_TERM_CAN = Phrase("One term can do it.", "一个学期可以做到。")
_ONLY_A_FULL_TERM = Phrase(
    "One term can do it only with a heavy load and top grades: an A in all of {most_units} units "
    "gives {best_gpa}.",
    "只有多修学分并取得高分，一个学期才做得到：{most_units} 学分全部得 A，绩点是 {best_gpa}。",
)
_ONE_TERM_CANNOT = Phrase(
    "One term cannot do it: an A in all of {most_units} units gives {best_gpa}.",
    "一个学期做不到：{most_units} 学分全部得 A，绩点也只有 {best_gpa}。",
)
_OUT_OF_REACH = Phrase(
    "These courses cannot reach it: the best grades give {best_gpa}.",
    "靠这些课程无法达到：最好的成绩也只有 {best_gpa}。",
)
_HOW_LONG = Phrase(
    "At full time with straight A's, the number of terms is {terms_needed}.",
    "即使全部得 A，按全日制也需要 {terms_needed} 个学期。",
)


def recovery_in_words(cells: Mapping[str, Any]) -> list[Phrase]:
    if "target_gpa" not in cells:
        return [_REPEATS]
    if "grades_of" not in cells:
        return [_ended(_THE_REST, cells["needed_gpa"])]
    needed, with_repeats = cells["needed_gpa"], cells.get("needed_with_repeats")
    opening = _NOTHING_TO_COME if needed is None else _NEEDS[cells["grades_of"]]
    said = [_OVER] if cells.get("counted") else []
    said.append(_ended(opening, needed))
    if "best_repeats" in cells:
        said.append(_REPEATS if cells["best_repeats"] else _NO_REPEATS)
    if with_repeats is not None:
        are_all = cells["first_repeats"] == cells["best_repeats"]
        said.append(_ended(_WITH_THEM if are_all else _WITH_THE_FIRST, with_repeats))
    is_in_reach = cells["best_gpa"] >= cells["target_gpa"]
    if cells["grades_of"] == "courses left":
        return said if is_in_reach else [*said, _OUT_OF_REACH]
    if not is_in_reach:
        return [*said, _ONE_TERM_CANNOT, *([_HOW_LONG] if cells.get("terms_needed") else [])]
    is_usual = min(each for each in (needed, with_repeats) if each is not None) <= BEST
    return [*said, _ONE_TERM_CAN if is_usual else _ONLY_A_FULL_TERM]


def _ended(opening: Phrase, needed: float | None) -> Phrase:
    end = _MORE_THAN_AN_A if needed and needed > BEST else _STOP
    return Phrase(opening.en + end.en, opening.zh + end.zh)


# For a page or a magic, which cite nothing.

_WITH_ITS_CAUSE = Phrase("{standing}: {why}", "{standing}：{why}")
_NO_TERMS = Phrase(
    "The record has no terms, so this goes by the overall GPA of {gpa:.3f} alone.",
    "记录中没有学期，因此只按总绩点 {gpa:.3f} 判断。",
)
_REACHED = Phrase(
    "The overall GPA of {gpa:.3f} reaches {target:g}.", "总绩点 {gpa:.3f} 已达到 {target:g}。"
)


def recovery_as_text(cells: Mapping[str, Any]) -> str:
    written = _written(RECOVERY, cells)
    return sentences(each.say(**written) for each in recovery_in_words(cells))


def verdict_as_text(verdict: Verdict) -> str:
    """Such as "On probation: the overall GPA is under 2.000"."""
    words = STANDINGS[verdict.standing].say()
    if verdict.cause:
        cells = cells_of_a_standing(verdict, ()) | {"term": verdict.term and verdict.term.say()}
        why = CAUSES[verdict.cause].say(**_written(STANDING_NOW, cells))
        words = _WITH_ITS_CAUSE.say(standing=words, why=why)
    return words[0].upper() + words[1:]


def standing_as_text(
    record: Record, target: float | None = None, units: float | None = None
) -> Iterator[str]:
    """The standing, and the way to the target or else to good standing."""
    verdict, gpa = standing_of(record.counted), record.gpa()
    good = campus_rules().academic_standing.good_gpa
    if verdict:
        yield verdict_as_text(verdict) + _STOP.say()
    if verdict and gpa is not None and not any(each.term for each in record.attempts):
        yield _NO_TERMS.say(gpa=gpa)
    if rest := rest_of_the_term(record):
        yield recovery_as_text(rest)
    elif verdict and verdict.severity and (gpa is None or gpa >= good):
        yield EACH_QUARTER.say(good_gpa=f"{good:.3f}")
    if target is not None and gpa is not None and gpa >= target:
        yield _REACHED.say(gpa=gpa, target=target)
    if way := way_back(record, good if target is None else target, units):
        yield recovery_as_text(way)


def _written(schema: Schema, cells: Mapping[str, Any]) -> dict[str, str]:
    shapes = {"own grade points": ".3f", "units": "g"}
    return {
        column.name: format(cells[column.name], shapes.get(column.unit or "", ""))
        for column in schema.columns
        if cells.get(column.name) is not None
    }
