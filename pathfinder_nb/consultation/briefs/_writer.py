"""What every recipe works with: its look-ups, and the answer and board that it is writing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic_core import to_jsonable_python

from ...answers._references import escaped
from ...answers._results import CheckedAnswer
from ...core._privacy import caveat
from ...core.frames._provenance import with_provenance
from ...core.text._citations import citations_in
from ...core.text._language import Phrase
from ..evidence._research import Research
from ..record._events import Updated
from ..record._items import SECTIONS, Conclusion, Doubt, FollowUp, Section, Visual
from ..record._log import Log
from ._outcomes import Found, Row
from ._request import BriefRequest
from ._schemas import COVERAGE_YEARS
from ._steps import Steps

_MOST_FOLLOW_UPS = 6

_METHOD = Phrase("How this was worked out", "计算方法与误差范围")
_COVERAGE_TITLE = Phrase("What CourseScope covers", "CourseScope 的收录范围")
_COVERAGE = Phrase(
    "CourseScope holds no reviews from before {reviews_year}, and no professor who has had no "
    "review since {professors_year} {cite}.",
    "CourseScope 不含 {reviews_year} 年以前的评价，也不含 {professors_year} 年以来"
    "没有任何评价的教授 {cite}。",
)
_GAPS = caveat(
    "**Part of this could not be looked up, so the answer may be incomplete.**",
    "**有部分内容查询失败，因此回答可能不完整。**",
)


class Writer(Steps):
    """Text is written in references, which `publish` has the checker write out."""

    def __init__(self, log: Log, research: Research) -> None:
        super().__init__(log, research)
        self.notices: list[str] = []
        self.uses_reviews = False
        self.has_shown_courses = False
        self._headline = ""
        self._paragraphs: list[str] = []
        self._method: list[str] = []
        self._claims: dict[str, bool] = {}
        self._doubts: list[dict[str, Any]] = []
        self._follow_ups: dict[str, FollowUp] = {}
        self._visuals: dict[Section, Visual] = {}
        self._stamp: dict[str, Any] = {"author": "code", "turn": log.state.turn}

    def say(self, phrase: Phrase, row: Row | None = None, /, **values: object) -> str:
        """The phrase's places are the row's columns, and `values`."""
        return phrase.say(self.language, **(row.places if row else {}) | values)

    def joined(self, items: Iterable[str]) -> str:
        return self.say(Phrase(", ", "、")).join(items)

    def sentences(self, items: Iterable[str]) -> str:
        return self.say(Phrase(" ", "")).join(filter(None, items))

    def answer(self, text: str, *, sure: bool = True) -> None:
        """The one sentence that answers the question. Any later one is an ordinary finding."""
        if not self._headline:
            self._headline = text
            self.conclude(text, sure=sure)
        elif text != self._headline:
            self.finding(text, sure=sure)

    def finding(self, text: str, *, sure: bool = True) -> None:
        """A paragraph of the answer that is a conclusion too."""
        self.paragraph(text)
        self.conclude(text, sure=sure)

    def paragraph(self, text: str) -> None:
        if text and text not in self._paragraphs:
            self._paragraphs.append(text)

    def method(self, text: str) -> None:
        """For the part of the answer that opens on a click."""
        if text not in self._method:
            self._method.append(text)

    def conclude(self, text: str, *, sure: bool = True) -> None:
        """On the board only. A sentence that rests on no row is no conclusion."""
        self._claims[text] = sure

    def notice_once(self, phrase: Phrase) -> None:
        """Under the answer, unless an earlier turn has said it."""
        said = {*self.notices, *(each for turn in self._log.state.turns for each in turn.notices)}
        if said.isdisjoint(phrase):
            self.notices.append(self.say(phrase))

    def say_coverage(self) -> None:
        """Which reviews CourseScope lacks. It is said once in a consultation."""
        titles = (each.title for each in self._log.state.evidence.values())
        if self.uses_reviews and self.has_content and set(_COVERAGE_TITLE).isdisjoint(titles):
            frame = with_provenance(pd.DataFrame([COVERAGE_YEARS], dtype="Int64"), "derived")
            years = self.add_evidence(frame, self.say(_COVERAGE_TITLE), origin="derived")
            self.paragraph(self.say(_COVERAGE, years.rows[0]))

    def doubt(self, claim: Phrase, check: Phrase, about: Found | None, reason: str = "") -> None:
        doubt = {"claim": self.say(claim), "reason": reason[:1_800], "next_action": self.say(check)}
        if not any(doubt.items() <= each.items() for each in self._doubts):
            self._doubts.append(doubt | {"evidence_ids": (about.id,) if about else ()})

    def follow_up(self, **brief: Any) -> None:
        """Offer another brief, by its arguments."""
        words = BriefRequest.of(**brief).described(self.language)
        question = words[0].upper() + words[1:400]
        as_saved = to_jsonable_python(brief)
        self._follow_ups[question] = FollowUp(question=question, brief=as_saved, **self._stamp)

    def chart(self, name: str, title: Phrase, of: Found, section: Section = "conclusions") -> None:
        visual = Visual(
            section=section,
            title=self.say(title),
            origin="evidence",
            chart=name,
            evidence_ids=(of.id,),
            **self._stamp,
        )
        self._visuals.setdefault(section, visual)

    def table(self, headings: Sequence[Phrase], rows: Iterable[Sequence[str | None]]) -> str:
        """In Markdown, without the columns that have no value."""
        lines = [[self.say(heading) for heading in headings], ["---"] * len(headings), *rows]
        kept = [place for place in range(len(headings)) if any(line[place] for line in lines[2:])]
        return "\n".join(f"| {' | '.join(line[i] or '–' for i in kept)} |" for line in lines)

    @property
    def has_content(self) -> bool:
        return bool(self._headline or self._paragraphs)

    async def written(self) -> CheckedAnswer:
        """The answer first, then what could not be looked up, the reasons and the method."""
        failures = "\n".join(f"- {plain(each)}" for each in dict.fromkeys(self.failures))
        parts = [self._headline]
        if failures:
            parts += [self.say(_GAPS), failures]
        parts += self._paragraphs
        if self._method:
            parts += [f"::: details {self.say(_METHOD)}", *self._method, ":::"]
        text = "\n\n".join(filter(None, parts))
        written = await self._log.checker.answer_off_loop(text, self.language, by_code=True)
        # A status code or a timeout in an error's message is no claim about a course.
        start = written.text.find(failures)
        figures = (each for each in written.figures if not 0 <= each.start - start < len(failures))
        return replace(written, figures=tuple(figures))

    async def publish(self, *, is_whole_turn: bool) -> None:
        """Put the conclusions, doubts, follow-ups and charts on the board."""
        prefix = f"b{len(self._log.events)}-"
        made = [
            await self._conclusion(f"{prefix}c{number}", text, sure)
            for number, (text, sure) in enumerate(self._claims.items(), 1)
        ]
        self._log.add(
            Updated(
                conclusions=tuple(each for each in made if each.evidence_ids),
                doubts=tuple(
                    Doubt(id=f"{prefix}d{number}", **doubt, **self._stamp)
                    for number, doubt in enumerate(self._doubts, 1)
                ),
                follow_ups=tuple(self._follow_ups.values())[:_MOST_FOLLOW_UPS],
                visuals=tuple(self._visuals.values()),
                # A model may have made other look-ups, which only it can account for.
                synced=SECTIONS if is_whole_turn else (),
            )
        )

    async def _conclusion(self, id_: str, text: str, sure: bool) -> Conclusion:
        written = await self._log.checker.answer_off_loop(text, self.language, by_code=True)
        ids = dict.fromkeys(each.evidence_id for each in citations_in(written.text))
        cited = [self._log.state.evidence[each] for each in ids if each in self._log.frames]
        sure = sure and all(figure.ok for figure in written.figures)
        sure = sure and not any(each.self_reported or each.forum for each in cited)
        return Conclusion(
            id=id_,
            text=written.text,
            confidence="supported" if sure else "tentative",
            evidence_ids=tuple(each.id for each in cited)[:40],
            figures=written.figures,
            facts=written.facts,
            **self._stamp,
        )


def plain(text: object) -> str:
    """A name on one line, such that Markdown reads nothing into it."""
    return escaped(" ".join(str(text).split()))
