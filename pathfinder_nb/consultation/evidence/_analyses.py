"""Statistics on a consultation's evidence, recorded as derived evidence."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ...analysis.statistics import _ranking, _shares, _summaries, _themes
from ...core._errors import InvalidArgumentError
from ...core.frames._info import info
from ...core.text._citations import Citation
from ...core.text._language import Phrase
from ..board._bookkeeping import free_step_id, plan_query, settle_query
from ..board._refusal import Refusal
from ..record._events import EvidenceAdded
from ..record._items import Evidence, Frozen, Lookup
from ..record._log import Log
from ._digest import digest

STATISTICS: dict[str, tuple[Callable[..., pd.DataFrame], Phrase]] = {
    "estimate": (_ranking.estimate, Phrase("Adjusted ratings", "校正后的评分")),
    "compare": (_ranking.compare, Phrase("Ratings compared fairly", "评分的公平比较")),
    "combine": (_summaries.combine, Phrase("Totals by course", "按课程汇总")),
    "summarize": (_summaries.summarize, Phrase("Summary", "汇总")),
    "trend": (_summaries.trend, Phrase("Trend", "趋势")),
    "keywords": (_shares.keywords, Phrase("How often words come up", "关键词出现的比例")),
    "tags": (_shares.tags, Phrase("How often tags come up", "标签出现的比例")),
    "themes": (_themes.themes, Phrase("Themes", "主题")),
    "grades": (_shares.grades, Phrase("Self-reported grades", "自报成绩")),
}
USERS_DATA = Phrase("It uses the user's own data.", "其中用到了用户自己的数据。")


class AnalysisRequest(Frozen):
    statistic: str
    evidence_id: str
    by: str | None = None
    terms: tuple[str, ...] = ()


def analyse_for_model(log: Log, request: AnalysisRequest) -> str:
    id_ = request.evidence_id.strip("[]")
    if request.statistic not in STATISTICS:
        raise Refusal(f"The statistics are {', '.join(STATISTICS)}.")
    if not log.state.can_cite(Citation(id_, None)) or log.state.evidence[id_].forum:
        raise Refusal(f"There is no evidence {id_[:20]} to analyse.")
    source = log.state.evidence[id_].lookup
    arguments: dict[str, Any] = {"by": request.by} if request.by else {}
    if request.statistic == "keywords":
        arguments["terms"] = {", ".join(request.terms): list(request.terms)}
    if not log.frames[id_]["prov_complete"].all():
        if source and source.method == "reviews" and source.arguments["limit"] < 1_000:
            raise Refusal(f"{id_} is cut off. Look the reviews up again with all=true.")
        arguments["allow_incomplete"] = True
    if request.statistic == "estimate":
        arguments.pop("by", None)
    try:
        evidence = analyse(log, request.statistic, id_, arguments)
    except InvalidArgumentError as error:
        raise Refusal(str(error)) from None
    return digest(log, evidence.id)


def compute(lookup: Lookup, frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return STATISTICS[lookup.method][0](frames[lookup.of or ""], **lookup.arguments)


def analyse(log: Log, statistic: str, of: str, arguments: dict[str, Any]) -> Evidence:
    lookup = Lookup(source="pf.stats", method=statistic, of=of, arguments=arguments)
    frame, source = compute(lookup, log.frames), log.state.evidence[of]
    language = log.state.language
    title = f"{STATISTICS[statistic][1].say(language)} · {source.title}"[:400]
    own_data = [USERS_DATA.say(language)] if log.is_users(of) else []
    evidence = log.new_evidence(
        frame,
        title=title,
        origin="derived",
        lookup=lookup,
        notes=tuple(dict.fromkeys([*source.notes, *info(frame).notes, *own_data])),
        campus=source.campus,
        self_reported=source.self_reported,
        requested_at=source.requested_at,
    )
    step_id = free_step_id(log.state)
    log.add(plan_query(log.state, step_id, title))
    log.add(EvidenceAdded(evidence=evidence))
    log.add(settle_query(log.state, step_id, evidence))
    return evidence
