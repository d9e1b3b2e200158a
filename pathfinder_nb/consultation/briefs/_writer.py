"""What every recipe works with: look-ups that may fail, and the board that it is filling."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...core.frames._columns import Kind
from ...core.frames._provenance import with_provenance
from ...core.text._citations import citations_in
from ...core.text._language import Phrase
from ..evidence._analyses import analyse
from ..evidence._research import Research
from ..record._events import EvidenceAdded, Updated
from ..record._items import SECTIONS, Conclusion, Doubt, FollowUp, Section, Visual
from ..record._log import Log

Row = dict[Any, Any]

_LONGEST_CONCLUSION = 1_800
_YOUR_RECORD = Phrase("Your courses and GPA", "你的课程和 GPA")


@dataclass(frozen=True)
class Found:
    id: str
    frame: pd.DataFrame

    @property
    def rows(self) -> list[Row]:
        """With None for what is missing, and the row's citation under `cite`."""
        return [
            {name: None if pd.isna(value) else value for name, value in row.items()}
            | {"cite": f"[{self.id}.{number}]"}
            for number, row in enumerate(self.frame.to_dict("records"), 1)
        ]


class Writer:
    def __init__(self, log: Log, research: Research) -> None:
        self._log, self._research = log, research
        self.language = log.state.language
        self.paragraphs: list[str] = []
        self._names: dict[int, str] = {}
        self._conclusions: list[Conclusion] = []
        self._doubts: list[Doubt] = []
        self._follow_ups: list[FollowUp] = []
        self._visuals: dict[Section, Visual] = {}
        self._stamp: dict[str, Any] = {"author": "code", "turn": log.state.turn}

    async def look_up(self, method: str, **arguments: Any) -> Found | None:
        """None if there are no rows. The reason is then on the board as a doubt."""
        given = {name: _single(value) for name, value in arguments.items() if value is not None}
        evidence = await self._research.fetch(method, given)
        if not evidence.rows:
            return None
        frame = self._log.frames[evidence.id]
        if "professor" in frame:
            self._names |= dict(frame[["professor_id", "professor"]].dropna().to_numpy())
        return Found(evidence.id, frame)

    def analyse(self, statistic: str, of: Found, **arguments: Any) -> Found:
        if not of.frame["prov_complete"].all():
            arguments["allow_incomplete"] = True  # the look-up has left a doubt that says so
        id_ = analyse(self._log, statistic, of.id, arguments).id
        return Found(id_, self._log.frames[id_])

    def record(self, completed: dict[str, str], gpa: float | None) -> Found:
        """The student's own account, as self-reported evidence."""
        rows: list[Row] = [{"course": key, "grade": grade} for key, grade in completed.items()]
        rows += [{"gpa": gpa}] * (gpa is not None)
        kinds = {"course": Kind.TEXT.dtype, "grade": Kind.TEXT.dtype, "gpa": "float64"}
        frame = with_provenance(pd.DataFrame(rows, columns=list(kinds)).astype(kinds), "student")
        title = self.say(_YOUR_RECORD)
        evidence = self._log.new_evidence(frame, title=title, origin="student", self_reported=True)
        self._log.add(EvidenceAdded(evidence=evidence))
        return Found(evidence.id, frame)

    def name(self, row: Row) -> str:
        return self._names.get(row["professor_id"]) or f"id {row['professor_id']}"

    def say(self, phrase: Phrase, **values: object) -> str:
        return phrase.say(self.language, **values)

    def conclude(self, text: str, *, sure: bool = True, lead: bool = False) -> None:
        """A `lead` conclusion is part of the answer too."""
        self.paragraphs += [text] * lead
        text = text[:_LONGEST_CONCLUSION].strip()
        figures = self._log.checker.check(text).figures
        ids = tuple(dict.fromkeys(each.evidence_id for each in citations_in(text)))
        cited = [self._log.state.evidence[id_] for id_ in ids if id_ in self._log.frames]
        sure = sure and all(each.ok for each in figures)
        sure = sure and not any(each.self_reported or each.forum for each in cited)
        self._conclusions.append(
            Conclusion(
                id=f"c{len(self._conclusions) + 1}",
                text=text,
                confidence="supported" if sure else "tentative",
                evidence_ids=tuple(each.id for each in cited),
                figures=figures,
                **self._stamp,
            )
        )

    def doubt(self, claim: Phrase, check: Phrase, about: Found | None, reason: str = "") -> None:
        self._doubts.append(
            Doubt(
                id=f"d{len(self._doubts) + 1}",
                claim=self.say(claim),
                reason=reason[:1_800],
                next_action=self.say(check),
                evidence_ids=(about.id,) if about else (),
                **self._stamp,
            )
        )

    def follow_up(self, question: str, **brief: object) -> None:
        self._follow_ups.append(FollowUp(question=question[:400], brief=brief, **self._stamp))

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

    def table(self, header: Phrase | str, rows: Iterable[Sequence[object]]) -> None:
        names = (header if isinstance(header, str) else self.say(header)).split("|")
        lines = [names, ["---"] * len(names), *rows]
        cells = (("–" if cell is None else str(cell) for cell in line) for line in lines)
        self.paragraphs.append("\n".join(f"| {' | '.join(line)} |" for line in cells))

    def publish(self) -> None:
        state, prefix = self._log.state, f"b{len(self._log.events)}-"
        self._log.add(
            Updated(
                conclusions=tuple(
                    c.model_copy(update={"id": prefix + c.id}) for c in self._conclusions
                ),
                doubts=tuple(d.model_copy(update={"id": prefix + d.id}) for d in self._doubts),
                follow_ups=tuple(self._follow_ups[:6]),
                visuals=tuple(self._visuals.values()),
                # A model may have made other look-ups, which only it can account for.
                synced=SECTIONS if state.turns[-1].is_brief else (),
            )
        )


def plain(text: object) -> str:
    """A source's words on one line, so that Markdown reads nothing into them."""
    escaped = re.sub(r"[\\|*_`~]", r"\\\g<0>", " ".join(str(text).split()))
    return re.sub(r"[\[【](?=\s*[eE]\d)", "(", escaped)


def quoted(text: str | None, longest: int = 4_000) -> str | None:
    if text is None:
        return None
    if len(text) > longest:
        text = f"{text[:longest].rpartition(' ')[0] or text[:longest]} …"
    return "“" + re.sub('[“”"]', "'", plain(text)) + "”"


def decimal(value: float | None) -> str | None:
    return None if value is None else f"{value:.2f}"


def _single(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value
