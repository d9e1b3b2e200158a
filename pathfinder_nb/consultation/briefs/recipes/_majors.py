"""The brief on changing major. It sets the rules beside the student's record, and never judges."""

from __future__ import annotations

from ....core._privacy import caveat
from ....core.text._language import Phrase
from .._fields import official_title
from .._outcomes import Found, Row
from .._request import BriefRequest
from .._writer import Writer, plain

_RULE = Phrase(
    "To change into {major}, the published rule is {requirements_text}.",
    "转入 {major} 的公开规定是 {requirements_text}。",
)
_NOT_SHOWN = Phrase(
    "The rule for changing into {major} is not displayed, which does not mean that there is none "
    "{cite}.",
    "转入 {major} 的规定没有显示，但这并不表示没有要求 {cite}。",
)
_NO_VERDICT = caveat(
    "Only the department can say whether you are eligible.", "是否符合条件只能由院系判定。"
)
_MAY_CHANGE = caveat(
    "The rules may have changed, and they are not the major's whole curriculum.",
    "这些规定可能已有变化，也不是该专业的完整培养方案。",
)
_ASK = caveat("Confirm them with the major's advisor.", "请向该专业的顾问确认。")


async def change_of_major(writer: Writer, request: BriefRequest) -> None:
    rules = await writer.look_up("major_requirements", major=[*map(official_title, request.major)])
    if not isinstance(rules, Found):
        return
    for rule in rules.rows:
        phrase = _RULE if rule["requirements_known"] else _NOT_SHOWN
        text = writer.say(phrase, rule, major=name_of(rule))
        writer.answer(text, sure=bool(rule["requirements_known"]))
    writer.paragraph(writer.say(_NO_VERDICT))
    writer.doubt(_MAY_CHANGE, _ASK, rules)


def name_of(rule: Row) -> str:
    return plain(f"{rule['major'] or rule['major_code']} {rule['degree'] or ''}")
