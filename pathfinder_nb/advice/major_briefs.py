"""The brief on changing major: the rule, beside the student's GPA and record. It admits nobody."""

from __future__ import annotations

import re
from collections.abc import Collection

import pandas as pd

from ..core.columns import as_text
from ..core.frames import derived_frame
from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.columns import MAIN_CLAUSES
from ..planning.blockers import NoPlanError
from ..planning.planner import make_plan
from ..planning.professors import PlanSources
from ..requirements.checklists import checklist, shortfalls_in
from ..requirements.checks import worst
from ..requirements.evaluator import Student, evaluate
from ..requirements.major_rules import read_rule
from ..requirements.tree import Clause, OverallGpa, courses_in, nodes_of
from ..student.record import Record
from .catalog_use import catalog_for
from .own_record import GIVE_A_RECORD, say_which_record
from .plan_answers import plan_request
from .request import BriefRequest
from .standing_briefs import say_recovery
from .writer import Found, Row, Writer, plain, rows_of

SHORT_RULE = 300

_MOST_UNMET = 2
_MENTIONS = {
    "pass_fail": re.compile(r"(?i)letter.grade|P/NP|pass(?:ed)?/"),
    "units": re.compile(r"(?i)\bunits?\b"),
}

_RULE = Phrase(
    "To change into {major}, the published rule is {requirements_text}.",
    "转入 {major} 的公开规定是 {requirements_text}。",
)
_MAINLY = Phrase(
    "To change into {major}, the rule asks mainly for this: {clauses}",
    "转入 {major} 的主要条件是：{clauses}",
)
_BESIDES = Phrase("The rule also says: {clauses}", "规定还要求：{clauses}")
_ON_THAT = Phrase(
    "On that, the rule for {major} says: {clauses}", "对此，{major} 的规定是：{clauses}"
)
_NOT_ON_THAT = Phrase(
    "We find nothing on that in the rule for {major} {cite}.",
    "在 {major} 的规定中没有找到这方面的条件 {cite}。",
)
_HAS_MORE = Phrase("It has other conditions too.", "此外还有其他条件。")
_WHOLE_RULE = Phrase("The whole rule", "规定全文")
_WHOLE_CHECKLIST = Phrase("Each condition, against your record", "逐条对照")
_MAIN_TITLE = Phrase("The main conditions: {major}", "主要条件：{major}")
_GPA_UNDER = Phrase(
    "Not yet: your GPA is under what {major} asks for. {reason}",
    "还不行：你的绩点低于 {major} 的要求。{reason}",
)
_GPA_ENOUGH = Phrase(
    "Your GPA is enough for {major}, but it is not the only condition. {reason}",
    "你的绩点达到了 {major} 的要求，但这不是唯一的条件。{reason}",
)
_NO_OVERALL_GPA = Phrase(
    "The rule for {major} sets no overall GPA, so yours does not decide [{id}].",
    "{major} 的规定没有总绩点要求，所以不取决于你的总绩点 [{id}]。",
)
NOT_SHOWN = Phrase(
    "The rule for changing into {major} is not displayed, which does not mean that there is none "
    "{cite}.",
    "转入 {major} 的规定没有显示，但这并不表示没有要求 {cite}。",
)
_LEFT = Phrase(
    "The shortest route into {major} still takes {courses} [{id}].",
    "转入 {major} 的最短路径还需要修 {courses} [{id}]。",
)
_LEFT_FOR_YOU = Phrase(
    "The best route into {major} that is open to you still takes {courses} [{id}].",
    "你可以走的转入 {major} 的最佳路径还需要修 {courses} [{id}]。",
)
_ROUTE = Phrase("A route into {major}", "转入 {major} 的路径")
_AGAIN = Phrase(
    "You have taken {courses}, but not with a grade that the rule accepts [{id}].",
    "你修过 {courses}，但成绩不符合规定 [{id}]。",
)
_NOT_YET = Phrase("Not yet. {why}", "还不行。{why}")
_WOULD_DO = Phrase(
    "To reach the GPA that the rule asks in its courses, {grade_needed} or better in each that is "
    "left would do.",
    "要达到规定对这些课的绩点要求，剩下的每门得 {grade_needed} 或以上即可。",
)
_STANDINGS = {
    "conditional": Phrase(
        "For {major}, it depends on how your courses in progress go [{id}].",
        "能否满足 {major} 的条件，取决于你在修课程的成绩 [{id}]。",
    ),
    "unknown": Phrase(
        "For {major}, we find no condition unmet, but some cannot be judged from what you gave "
        "[{id}].",
        "{major} 的条件中没有发现未满足的，但有些无法根据你提供的情况判断 [{id}]。",
    ),
    "met": Phrase(
        "Your courses and grades meet the published rule for {major} [{id}].",
        "你的课程和成绩满足 {major} 公开的规定 [{id}]。",
    ),
}
_CANNOT_SHOW = Phrase(
    "It has other conditions, which a record cannot show.",
    "规定中另有一些条件，无法根据成绩记录判断。",
)
_NOT_YET_BECAUSE = Phrase(
    "Not yet: you do not meet the rule for {major}. {reason}",
    "还不行：你不符合 {major} 的规定。{reason}",
)
_UNMET = Phrase("Also not met: {clause} {reason}", "另有一项未满足：{clause}{reason}")
_TAKE = Phrase("Take {courses}.", "修读 {courses}。")
_RAISE = Phrase(
    "Raise your overall GPA to what {major} asks for.", "把总绩点提高到 {major} 的要求。"
)
_SEE_AN_ADVISOR = Phrase(
    "Go through the rule with an advisor for {major}.", "与 {major} 的顾问逐条核对规定。"
)
_CHECKLIST = Phrase("Checklist: {major}", "条件清单：{major}")
_HEADINGS = (Phrase("The rule says", "规定原文"), Phrase("Status", "状态"), Phrase("Why", "原因"))
NO_VERDICT = caveat(
    "Only the department can say whether you are eligible.", "是否符合条件只能由院系判定。"
)
_MAY_CHANGE = caveat(
    "The rules may have changed, and they are not the major's whole curriculum.",
    "这些规定可能已有变化，也不是该专业的完整培养方案。",
)
_ASK = caveat("Confirm them with the major's advisor.", "请向该专业的顾问确认。")
_ESTIMATED = Phrase(
    "The record lacks something that a GPA needs.", "成绩记录缺少计算绩点所需的信息。"
)
_GIVE_A_TRANSCRIPT = Phrase("Paste your whole transcript.", "请粘贴完整的成绩单。")


async def change_of_major(writer: Writer, request: BriefRequest) -> None:
    rules = await look_up_rules(writer, request.major)
    record = writer.record(request)
    for rule in rules:
        if request.rule_on and rule["requirements_known"]:
            _say_its_words_on(writer, rule, _MENTIONS[request.rule_on])
        if not rule["requirements_known"]:
            writer.answer(writer.say(NOT_SHOWN, rule, major=name_of(rule)), sure=False)
        elif record is not None:
            checked = check(writer, rule, record, request.gpa)
            route = await _route_from_ones_major(writer, request, rule, checked)
            _say_checklist(writer, rule, checked, record.completed, route)
            clauses = evaluate(read_rule(rule["requirements_text"]), Student(record, request.gpa))
            say_recovery(writer, record, shortfalls_in(clauses))
        elif request.gpa is not None:
            _say_of_a_gpa(writer, rule, check(writer, rule, None, request.gpa))
        else:
            _say_rule(writer, rule, _MAINLY)
    if known := [rule for rule in rules if rule["requirements_known"]]:
        say_which_record(writer, request)
        if record is None:
            writer.next_step(writer.say(GIVE_A_RECORD))
        for major in dict.fromkeys(rule["major"] or rule["major_code"] for rule in known):
            writer.follow_up(plan=major)
            writer.follow_up(focus="requirements" if record is None else "progress", program=major)
    for major in dict.fromkeys(rule["major"] or rule["major_code"] for rule in rules):
        writer.next_step(writer.say(_SEE_AN_ADVISOR, major=major))
    if rules:
        writer.qualify(writer.say(NO_VERDICT))


async def look_up_rules(writer: Writer, majors: list[str]) -> list[Row]:
    """One for each degree of each major."""
    rules = await writer.look_up("major_requirements", major=majors)
    if isinstance(rules, Found):
        writer.doubt(_MAY_CHANGE, _ASK, rules)
    return rows_of(rules)


def check(writer: Writer, rule: Row, record: Record | None, gpa: float | None) -> Found:
    title = writer.say(_CHECKLIST, major=name_of(rule))
    frame = without_lists(checklist(rule.cells, record, gpa=gpa))
    checked = writer.add_evidence(frame, title, origin="derived", self_reported=True)
    if record and record.notes:
        writer.doubt(_ESTIMATED, _GIVE_A_TRANSCRIPT, checked, " ".join(record.notes))
    return checked


def without_lists(frame: pd.DataFrame) -> pd.DataFrame:
    """A checklist as a consultation can save it."""
    for name in ("remaining", "applied"):
        frame[name] = as_text(frame[name].map(", ".join).replace("", None))
    return frame


def name_of(rule: Row) -> str:
    return plain(f"{rule['major'] or rule['major_code']} {rule['degree'] or ''}")


def _clauses_of(rule: Row) -> list[Clause]:
    """In the order of a checklist's rows."""
    return [each for each in read_rule(rule["requirements_text"]).parts if isinstance(each, Clause)]


def _is_on_overall_gpa(clause: Clause) -> bool:
    """And on nothing else, so that its status is the GPA's."""
    checks = (each for node in nodes_of(clause) if isinstance(node, Clause) for each in node.checks)
    return any(isinstance(each, OverallGpa) for each in checks) and not courses_in(clause)


def _say_rule(writer: Writer, rule: Row, opening: Phrase, *, with_gpa: bool = True) -> None:
    """A long rule's clauses on courses and the overall GPA, with the whole of it on a click."""
    clauses, major = _clauses_of(rule), name_of(rule)
    main = [e.words for e in clauses if courses_in(e) or (with_gpa and _is_on_overall_gpa(e))]
    if len(rule["requirements_text"]) <= SHORT_RULE or not main:
        writer.answer(writer.say(_RULE, rule, major=major))
        return
    quoted = _quoted(writer, rule, main)
    more = writer.say(_HAS_MORE) if len(main) < len(clauses) else ""
    writer.answer(writer.sentences([writer.say(opening, major=major, clauses=quoted), more]))
    with writer.folded(_WHOLE_RULE):
        writer.paragraph(rule.value("requirements_text"))


def _say_its_words_on(writer: Writer, rule: Row, mention: re.Pattern[str]) -> None:
    """Found by their words, since an exception, such as a petition, sets no condition."""
    words = [each.words for each in _clauses_of(rule) if mention.search(each.words)]
    quoted = _quoted(writer, rule, words) if words else ""
    phrase = _ON_THAT if words else _NOT_ON_THAT
    writer.answer(writer.say(phrase, rule, major=name_of(rule), clauses=quoted))


def _quoted(writer: Writer, rule: Row, clauses: list[str]) -> str:
    about = {"major": rule["major"], "prov_url": rule["prov_url"]}
    rows = [about | {"main_clause": each} for each in clauses]
    frame = derived_frame(MAIN_CLAUSES, rows, complete=True, demo=rule["prov_demo"])
    title = writer.say(_MAIN_TITLE, major=name_of(rule))
    found = writer.add_evidence(frame, title, origin="derived")
    return "; ".join(row.value("main_clause") for row in found.rows) + writer.say(Phrase(".", "。"))


def _row_on_overall_gpa(rule: Row, checked: Found) -> Row | None:
    pairs = zip(_clauses_of(rule), checked.rows, strict=True)
    return next((row for clause, row in pairs if _is_on_overall_gpa(clause)), None)


def _say_of_a_gpa(writer: Writer, rule: Row, checked: Found) -> None:
    """With no record, nothing is known of the courses, so they are not called unmet."""
    row, major = _row_on_overall_gpa(rule, checked), name_of(rule)
    if row and row["status"] in ("met", "unmet"):
        writer.answer(
            writer.say(_GPA_ENOUGH if row["status"] == "met" else _GPA_UNDER, row, major=major)
        )
        if row["status"] == "unmet":
            writer.next_step(writer.say(_RAISE, major=rule["major"]))
    elif not any(isinstance(c, OverallGpa) for each in _clauses_of(rule) for c in each.checks):
        writer.answer(writer.say(_NO_OVERALL_GPA, major=major, id=checked.id))
    else:
        _say_checklist(writer, rule, checked)
        return
    _say_rule(writer, rule, _BESIDES, with_gpa=False)


async def _route_from_ones_major(
    writer: Writer, request: BriefRequest, rule: Row, checked: Found
) -> Found | None:
    """A plan, if it goes round the checklist's way, whose courses may be held for majors."""
    left = _left_in(checked)
    if not (left and writer.own_major(request)):
        return None
    asked = plan_request(writer, request, checked.frame)
    sources = PlanSources(await catalog_for(writer, left[:1]), writer.sources.client("grades"))
    title = writer.say(_ROUTE, major=name_of(rule))
    try:
        plan = await writer.work_out(title, lambda: make_plan(asked, sources), is_personal=True)
    except NoPlanError as error:
        writer.notices.append(str(error))
        return None
    is_another = isinstance(plan, Found) and not {*left} <= {*plan.frame["course"]}
    return plan if isinstance(plan, Found) and is_another else None


def _left_in(checked: Found) -> list[str]:
    lists = (row["remaining"].split(", ") for row in checked.rows if row["remaining"])
    return list(dict.fromkeys(course for courses in lists for course in courses))


def _say_checklist(
    writer: Writer,
    rule: Row,
    checked: Found,
    taken: Collection[str] = (),
    plan: Found | None = None,
) -> None:
    rows, about = checked.rows, {"major": name_of(rule), "id": checked.id}
    on_gpa = _row_on_overall_gpa(rule, checked)
    is_under = on_gpa is not None and on_gpa["status"] == "unmet"
    if on_gpa and is_under:
        writer.answer(writer.say(_GPA_UNDER, on_gpa, **about))
        writer.next_step(writer.say(_RAISE, major=rule["major"]))
    left = [row["course"] for row in plan.rows] if plan else _left_in(checked)
    if left:
        way = {"major": about["major"], "id": (plan or checked).id, "courses": writer.joined(left)}
        route = writer.say(_LEFT_FOR_YOU if plan else _LEFT, **way)
        grades = (writer.say(_WOULD_DO, row) for row in rows if row["grade_needed"] and not plan)
        writer.answer(route if is_under else writer.say(_NOT_YET, why=route))
        again = [course for course in left if course in taken]
        retakes = writer.say(_AGAIN, courses=writer.joined(again), **about) if again else ""
        writer.paragraph(writer.sentences([retakes, next(grades, "")]))
        writer.next_step(writer.say(_TAKE, courses=writer.joined(left)))
        writer.follow_up(course=left[:12])
    # Such as a P where a letter is needed, which taking the courses does not put right.
    stuck = [r for r in rows if r["status"] == "unmet" and r is not on_gpa and not r["remaining"]]
    for row in stuck[:_MOST_UNMET]:
        writer.answer(writer.say(_UNMET if left or is_under else _NOT_YET_BECAUSE, row, **about))
    if not (left or is_under or stuck):
        _say_how_the_courses_stand(writer, rule, checked)
    with writer.folded(_WHOLE_CHECKLIST):
        lines = [
            [row.value("clause"), row.worded("status"), row.in_table("reason")] for row in rows
        ]
        writer.paragraph(writer.table(_HEADINGS, lines))


def _say_how_the_courses_stand(writer: Writer, rule: Row, checked: Found) -> None:
    """Nothing is unmet. The clauses on courses and GPA decide, as a record cannot show the rest."""
    pairs = zip(_clauses_of(rule), checked.rows, strict=True)
    main = [row for clause, row in pairs if courses_in(clause) or _is_on_overall_gpa(clause)]
    status = worst(row["status"] for row in main or checked.rows)
    verdict = writer.say(_STANDINGS[status], major=name_of(rule), id=checked.id)
    is_more_to_ask = status == "met" and any(row["status"] != "met" for row in checked.rows)
    writer.answer(writer.sentences([verdict, writer.say(_CANNOT_SHOW) if is_more_to_ask else ""]))
    deciding = [row for row in main if row["status"] == status and row["reason"]]
    writer.paragraph(writer.sentences(row.value("reason") for row in deciding[-1:]))
