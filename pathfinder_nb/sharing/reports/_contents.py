"""Builds a report piece by piece, from only what is known to be fit for its reader."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from ...answers._results import Check, Fact
from ...consultation.privacy._assessment import Assessment
from ...consultation.privacy._evidence import FORUM, NOTHING, PERSONAL, Holds
from ...consultation.record._items import (
    SECTIONS,
    Conclusion,
    Doubt,
    Evidence,
    FollowUp,
    Section,
    Step,
    TermUse,
    Visual,
)
from ...consultation.record._log import Log
from ...consultation.record._state import State, Turn
from ...core.text._citations import citations_in
from ...core.text._language import Language, Phrase, current_language
from ...views._labels import label
from ...views.charts._drawing import Drawing
from .._secrets import Secrets
from ._caveats import caveats_in
from ._choices import Choices
from ._pictures import picture_of_drawing, picture_of_visual
from ._shapes import Entry, Exchange, Passage, Picture, Report, Source
from ._sources import LEFT_OUT, Cited, Lister, place_of

_QUESTION = Phrase("the question", "问题")
_REPLY = Phrase("a reply to a clarifying question", "对追问的回答")
_ANSWER = Phrase("the wording of the answer", "回答的文字")
_ITEM = Phrase("an item on the board", "工作板上的条目")
_CHART = Phrase("a chart", "图表")
_NUMBERED = Phrase("Question {number} (left out)", "第 {number} 个问题（已略去）")
_ONLY_FACTS = Phrase(
    "The wording of this answer is left out, as it may repeat private matter.",
    "这个回答的文字可能涉及不宜公开的内容，已略去。",
)
_OUTDATED = Phrase(
    "This advice was given before the student corrected an answer.",
    "这条建议是在学生更正回答之前给出的。",
)


class Builder:
    """What it turns away is listed in `choices`, and the keys it removes counted in `secrets`."""

    def __init__(self, log: Log, choices: Choices, *, draws: bool) -> None:
        self._log, self._choices, self._draws = log, choices, draws
        self._found = Assessment(log)
        self._state = self._found.state
        self._cited = Cited()
        self.language = language_of_report(self._state)
        self.secrets = Secrets(self._state.students_words)

    def report(self) -> Report:
        state, replies = self._state, defaultdict(list)
        for each in state.answers.values():
            replies[each.turn].append(f"{each.question} {self._say('you_said')}: {each.text}")
        exchanges = [self._exchange(n, turn, replies[n]) for n, turn in enumerate(state.turns, 1)]
        sections = {name: self._entries(name) for name in SECTIONS}
        pictures = {each.section: self._picture(each) for each in state.board.visuals}
        sources = [self._source(each) for each in state.evidence.values()]
        return Report(
            language=self.language,
            is_demo=state.campus == "demo",
            exchanges=exchanges,
            sections=sections,
            stale=state.board.stale,
            pictures={name: picture for name, picture in pictures.items() if picture},
            sources=sources,
            citable=State(
                turns=(Turn("", self.language),),
                evidence={each.id: _bare(state.evidence[each.id], each.title) for each in sources},
                withdrawn=state.withdrawn,
            ),
        )

    def _exchange(self, number: int, turn: Turn, replies: list[str]) -> Exchange:
        admit, scrubbed = self._choices.admit, self.secrets.scrubbed
        question = scrubbed(turn.question)
        if not admit(self._found.questions[number], number, _QUESTION, question):
            question = _NUMBERED.say(self.language, number=number)
        replies = [scrubbed(each) for each in replies if admit(PERSONAL, number, _REPLY, each)]
        facts = self._facts(turn.facts)
        if not admit(self._found.prose(number), number, _ANSWER, turn.text):
            answer = Passage(_ONLY_FACTS.say(self.language))
            return Exchange(question, replies, answer, facts, caveats_in([turn.text]), "")
        notices = [*turn.notices, str(turn.clarification or "")]
        if turn.is_outdated:
            notices.append(_OUTDATED.say(self.language))
        answer = self._markdown(turn.answer, turn.figures, turn.terms, facts)
        remark = self._checked(turn.figures) if turn.answer else ""
        return Exchange(question, replies, answer, [], [scrubbed(n) for n in notices if n], remark)

    def _checked(self, figures: Iterable[Check]) -> str:
        counts = Counter(
            "figures_ticked"
            if each.has_tick
            else "figures_matched"
            if each.ok
            else "figures_failed"
            for each in figures
            if each.verdict != "given"
        )
        said = [
            self._say(name, count=count) for name, count in sorted(counts.items(), reverse=True)
        ]
        return " ".join([*(said or [self._say("no_figures")]), self._say("opinions")])

    def _entries(self, section: Section) -> list[Entry]:
        """What stands in for the items that were left out is said once."""
        entries, is_short = [], False
        stand_ins: dict[str, None] = {}
        for item in getattr(self._state.board, section):
            facts = self._facts(item.facts) if isinstance(item, Conclusion) else []
            texts = _texts(item)
            if self._choices.admit(self._found.item(item), item.turn, _ITEM, " ".join(texts)):
                entries.append(self._entry(item, facts))
                continue
            is_short = True
            for fact in facts:
                stand_ins[f"{fact.text} [{fact.citation}]"] = None
            if isinstance(item, Doubt) and caveats_in([item.claim]):
                stand_ins[" ".join(caveats_in(texts))] = None
        if is_short:
            stand_ins[LEFT_OUT.say(self.language)] = None
        return entries + [Entry([Passage(text)]) for text in stand_ins]

    def _entry(self, item: Step | Conclusion | FollowUp | Doubt, facts: list[Fact]) -> Entry:
        texts = _texts(item)
        tags: list[str] = []
        if isinstance(item, Doubt):
            texts[-1] = f"{self._say('to_check')} {texts[-1]}"
        if isinstance(item, Conclusion):
            passages = [self._markdown(item.text, item.figures, (), facts)]
            tags.append("unverified" if item.unverified else item.confidence)
        elif item.author == "code":
            passages = [self._plain(text) for text in texts]
        else:
            passages = [self._markdown(text) for text in texts]
        if isinstance(item, Step | Doubt):
            tags.append(item.status)
        if item.author == "person":
            tags.append("by_person")
        cited = {each.evidence_id for each in citations_in(" ".join(texts))}
        listed = () if isinstance(item, FollowUp) else item.evidence_ids
        ids = [id_ for id_ in listed if id_ not in cited and id_ in self._state.evidence]
        remarks = [*(f"[{id_}]" for id_ in ids), *map(self._say, tags)]
        return Entry(passages, self._plain(" ".join(remarks)).text)

    def _picture(self, visual: Visual) -> Picture | None:
        """One that the kernel fills in can do without the model's words. Any other is prose."""
        evidence = [self._state.evidence[id_] for id_ in visual.evidence_ids]
        words = self._found.item(visual)
        holds = NOTHING.union(*map(self._of_whole, evidence), NOTHING if visual.chart else words)
        if not self._choices.admit(holds, visual.turn, _CHART, visual.title) or not self._draws:
            return None
        with_words = self._choices.allows(words, visual.turn)
        picture = picture_of_visual(visual, self._log, self.language, with_words=with_words)
        return None if self._has_secret(f"{visual.model_dump_json()} {picture.table}") else picture

    def _source(self, evidence: Evidence) -> Source:
        lister = Lister(self._choices, self.secrets, self.language)
        frame, uses = self._log.frames.get(evidence.id), self._cited[evidence.id]
        source = lister.source(evidence, frame, self._found.exposure(evidence), uses)
        if evidence.drawing is None:
            return source
        holds, title = self._of_whole(evidence), evidence.title
        if not self._choices.admit(holds, evidence.turn, _CHART, title) or not self._draws:
            return source
        if self._has_secret(json.dumps(evidence.drawing)):
            return source
        return replace(source, picture=picture_of_drawing(cast(Drawing, evidence.drawing)))

    def _of_whole(self, evidence: Evidence) -> Holds:
        exposure = self._found.exposure(evidence)
        return exposure.rows | exposure.selection | (FORUM if evidence.forum else NOTHING)

    def _facts(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those of rows that may be shown."""
        shown = []
        for fact in facts:
            evidence = self._state.evidence[place_of(fact).evidence_id]
            holds = self._found.exposure(evidence).rows | (FORUM if evidence.forum else NOTHING)
            if self._choices.allows(holds, evidence.turn):
                text = self.secrets.scrubbed(fact.text)
                shown.append(Fact(text, fact.citation, fact.source, fact.beside))
                self._cited.add_fact(shown[-1])
        return shown

    def _markdown(
        self,
        text: str,
        figures: tuple[Check, ...] = (),
        terms: tuple[TermUse, ...] = (),
        facts: Iterable[Fact] = (),
    ) -> Passage:
        self._cited.add_text(text, figures)
        return Passage(self.secrets.masked(text), True, figures, terms, tuple(facts))

    def _plain(self, text: str) -> Passage:
        self._cited.add_text(text)
        return Passage(self.secrets.scrubbed(text))

    def _has_secret(self, text: str) -> bool:
        return self.secrets.scrubbed(text) != text

    def _say(self, name: str, **values: Any) -> str:
        return label(name, self.language, **values)


def language_of_report(state: State) -> Language:
    """That of most questions. A brief has only its subject to go by, and a forum's is Chinese."""
    searched = {each.turn for each in state.evidence.values() if each.forum}
    asked = [turn for turn in state.turns if turn.reading or not turn.is_brief]
    others = [turn for number, turn in enumerate(state.turns, 1) if number not in searched]
    counts = Counter(turn.language for turn in asked or others)
    return counts.most_common(1)[0][0] if counts else current_language()


def _texts(item: Step | Conclusion | FollowUp | Doubt) -> list[str]:
    match item:
        case Step():
            texts = [item.title, item.note]
        case Conclusion():
            texts = [item.text]
        case FollowUp():
            texts = [item.question, item.reason]
        case Doubt():
            texts = [item.claim, item.reason, item.next_action]
    return list(filter(None, texts))


def _bare(evidence: Evidence, title: str) -> Evidence:
    return Evidence(
        id=evidence.id,
        turn=evidence.turn,
        title=title,
        status=evidence.status,
        requested_at=evidence.requested_at,
        rows=evidence.rows,
    )
