"""Builds a report from only what is known to be fit for its reader."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pandas as pd

from ..consultation.events import (
    SECTIONS,
    Conclusion,
    Doubt,
    FollowUp,
    Section,
    Step,
    TermUse,
    Visual,
)
from ..consultation.log import Log
from ..consultation.privacy import FORMER, FORUM, NOTHING, PERSONAL, Assessment, Exposure, Holds
from ..consultation.state import State, Turn
from ..core.columns import is_text
from ..core.language import Language, Phrase, Public, current_language
from ..evidence.lookups import tool_of, usual_columns
from ..evidence.meanings import columns_of, origins_of, private_columns
from ..evidence.references import citing_nothing
from ..evidence.store import Evidence
from ..evidence.wording import Check, Citation, Fact, citations_in
from ..views.drawing import Drawing
from ..views.labels import label, provenance, web_link
from ..views.subject_charts import charts_in
from ..views.workbench_parts import picture_if_any, still_picture, visual_part
from .choices import Choices
from .omissions import Secrets

# What a report is made of. The writers see nothing else of a consultation.


@dataclass(frozen=True)
class Passage:
    text: str
    is_markdown: bool = False
    figures: tuple[Check, ...] = ()
    terms: tuple[TermUse, ...] = ()
    facts: tuple[Fact, ...] = ()
    pictures: dict[int, Picture] = field(default_factory=dict)
    """By the line that each goes under."""


@dataclass(frozen=True)
class Exchange:
    question: str
    replies: list[str]
    answer: Passage
    facts: list[Fact]
    """Listed in place of an answer that was left out."""
    notices: list[str]
    remark: str
    """How many of its figures were checked."""


@dataclass(frozen=True)
class Entry:
    """An item of the board."""

    passages: list[Passage]
    remarks: str = ""
    """Its evidence, its status and who wrote it."""


@dataclass(frozen=True)
class Picture:
    title: str
    address: str | None
    """The image itself, as a data address. None for one that needs the live workbench."""
    caption: str
    table: list[list[str]]


@dataclass(frozen=True)
class Source:
    id: str
    title: str
    about: str = ""
    notes: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Every row and column that may be shown."""
    excerpt: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The part of it that a reader needs."""
    cited_rows: tuple[int, ...] = ()
    cited_cells: frozenset[tuple[int, str]] = frozenset()
    links: tuple[str, ...] = ()
    link_columns: tuple[str, ...] = ()
    """Only these hold addresses of the source's own. One in a review stays text."""
    picture: Picture | None = None


@dataclass(frozen=True)
class Report:
    language: Language
    is_demo: bool
    exchanges: list[Exchange]
    sections: dict[Section, list[Entry]]
    stale: tuple[Section, ...]
    pictures: dict[Section, Picture]
    sources: list[Source]
    caveats: list[str]
    """Every public warning of the answers and the doubts."""
    citable: State
    """Only what is needed to render citations."""


# A report's charts, drawn as images.


def picture_of_visual(visual: Visual, log: Log, language: Language, *, with_words: bool) -> Picture:
    part = visual_part(visual, log, log.state)
    drawing, address = part["drawing"], still_picture(part)
    title, caption = (drawing["title"], [drawing["caption"]]) if drawing else ("", [])
    if with_words:
        title = part["title"]
        caption += [label(f"origin_{visual.origin}", language) + ".", visual.rationale]
        if visual.assumptions:
            caption += [label("assumptions", language), visual.assumptions]
    if visual.chart is None:
        caption.append(f"⚠ {label('unchecked', language)}")
    if address is None:
        caption.append(label("needs_widget", language))
    caption += [f"[{id_}]" for id_ in visual.evidence_ids]
    table = drawing["table"] if drawing else []
    return Picture(title, address, " ".join(filter(None, caption)), table)


def picture_of_drawing(drawing: Drawing) -> Picture:
    return Picture(drawing["title"], picture_if_any(drawing), drawing["caption"], drawing["table"])


# The evidence that a report lists, copied column by column from what may be shown.

LEFT_OUT = Phrase("(left out)", "（已略去）")

_FIRST_ROWS = 10
_PROVENANCE = ("prov_source", "prov_requested_at", "prov_as_of", "prov_complete", "prov_demo")
_FAILED = Phrase("This look-up failed.", "这次查询失败了。")
_TABLE = Phrase("a table", "表格")
_WORDING = Phrase("a table's title, notes and addresses", "表格的标题、说明和网址")
_POSTS = Phrase("the text of posts", "帖子的文字")
_UNTITLED = Phrase("A table", "表格")


@dataclass
class Uses:
    """What the passages of a report draw from one piece of evidence."""

    rows: set[int] = field(default_factory=set)
    cells: set[tuple[int, str]] = field(default_factory=set)
    facts: dict[Fact, None] = field(default_factory=dict)


class Cited(defaultdict[str, Uses]):
    def __init__(self) -> None:
        super().__init__(Uses)

    def add_text(self, text: str, figures: Iterable[Check] = ()) -> None:
        for citation in citations_in(text):
            self[citation.evidence_id].rows.add(citation.row or 1)
        for cell in (figure.cell for figure in figures):
            if cell and cell.row:
                self[cell.evidence_id].rows.add(cell.row)
                self[cell.evidence_id].cells.add((cell.row, cell.column or ""))

    def add_fact(self, fact: Fact) -> None:
        self.add_text(f"[{fact.citation}]")
        self[place_of(fact).evidence_id].facts[replace(fact, beside=True)] = None


def place_of(fact: Fact) -> Citation:
    return citations_in(f"[{fact.citation}]")[0]


@dataclass(frozen=True)
class Lister:
    choices: Choices
    secrets: Secrets
    language: Language

    def source(
        self, evidence: Evidence, frame: pd.DataFrame | None, exposure: Exposure, uses: Uses
    ) -> Source | None:
        """None for one that is left out, unless something that stays cites it."""
        admit, turn = self.choices.admit, evidence.turn
        named = f"{evidence.id}: {evidence.title}"
        notes = _public(evidence.notes)
        source = Source(evidence.id, LEFT_OUT.say(self.language), cited_rows=(*sorted(uses.rows),))
        if not admit(exposure.rows, turn, _TABLE, named):
            return source if uses.rows else None
        has_wording = admit(exposure.wording, turn, _WORDING, named)
        title = evidence.title if has_wording else self._plain_title(evidence)
        notes = list(evidence.notes) if has_wording else notes
        source = replace(source, title=self.secrets.scrubbed(title), facts=_longest(uses.facts))
        if frame is None:
            about = _FAILED.say(self.language)
            return replace(source, about=about, notes=tuple(map(self.secrets.scrubbed, notes)))
        about = provenance(frame, self.language)
        notes += [each.say(self.language) for o in origins_of(frame) for each in o.caveats]
        frame = frame[self._columns(evidence, frame, has_wording=has_wording)]
        frame = self._scrubbed(evidence, frame)
        link_columns = _link_columns(evidence, frame)
        return replace(
            source,
            about=about,
            notes=tuple(map(self.secrets.scrubbed, dict.fromkeys(notes))),
            frame=frame,
            excerpt=_excerpt(evidence, frame, uses),
            cited_cells=frozenset(uses.cells),
            links=_first_links(frame[list(link_columns)]),
            link_columns=link_columns,
        )

    def _plain_title(self, evidence: Evidence) -> str:
        tool = tool_of(evidence.lookup) if evidence.lookup else None
        return (tool.query.title if tool else _UNTITLED).say(self.language)

    def _columns(self, evidence: Evidence, frame: pd.DataFrame, *, has_wording: bool) -> list[str]:
        """One that nothing declares is shown only where personal matter is."""
        declared, private = columns_of(frame), private_columns(frame)
        shows_personal = self.choices.allows(PERSONAL, evidence.turn)
        hides_posts = evidence.forum and not self.choices.admit(
            FORUM, evidence.turn, _POSTS, f"{evidence.id}: {evidence.title}"
        )

        def is_shown(name: str) -> bool:
            if name == "prov_url":  # an attached frame's may hold the words of an unseen search
                return has_wording and (shows_personal or evidence.origin != "notebook")
            if name in _PROVENANCE or (name in declared and name not in private):
                return True
            if hides_posts:
                return False
            return shows_personal or private.get(name) == "forum"

        return list(filter(is_shown, frame.columns))

    def _scrubbed(self, evidence: Evidence, frame: pd.DataFrame) -> pd.DataFrame:
        """Of a public source's rows, only the address can hold a key of the user's."""
        is_published = evidence.origin == "lookup" and not evidence.forum
        names = frame.columns.intersection(["prov_url"]) if is_published else frame.columns
        texts = (name for name in names if is_text(frame[name]))
        cleaned = {
            name: frame[name].map(self.secrets.scrubbed, na_action="ignore")
            for name in texts
            if self.secrets.spans("\n".join(frame[name].dropna().unique()))
        }
        return frame.assign(**cleaned).rename(columns=self.secrets.scrubbed)


def _longest(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """A row's line grows with the columns that a sentence used, so one may begin another."""
    by_row: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda each: -len(each.text)):
        if not any(fact.text in longer.text for longer in by_row[fact.citation]):
            by_row[fact.citation].append(fact)
    kept = (fact for lines in by_row.values() for fact in lines)
    return tuple(sorted(kept, key=lambda each: place_of(each).row or 0))


def _link_columns(evidence: Evidence, frame: pd.DataFrame) -> tuple[str, ...]:
    is_edited = evidence.origin == "notebook" and not (evidence.known_public or evidence.forum)
    return () if is_edited else tuple(name for name in frame.columns if name.endswith("url"))


def _first_links(addresses: pd.DataFrame) -> tuple[str, ...]:
    first = addresses.filter(["catalog_url", "source_url", "prov_url"]).head(3)
    return tuple(filter(None, dict.fromkeys(map(web_link, first.to_numpy().ravel()))))


def _excerpt(evidence: Evidence, frame: pd.DataFrame, uses: Uses) -> pd.DataFrame:
    named = sorted(column for _, column in uses.cells if column in frame)
    links = ["url"] if "url" in frame else []
    columns = list(dict.fromkeys([*usual_columns(evidence, frame), *named, *links]))
    wanted = {*range(1, _FIRST_ROWS + 1), *uses.rows} if columns else set()
    return frame.loc[frame.index.isin(wanted), columns]


# Building it, piece by piece.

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
        self.language = language_of_report(self._state, is_for_one=choices.keep_personal)
        replies = (each.text for each in self._state.answers.values())
        self.secrets = Secrets([*(turn.question for turn in self._state.turns), *replies])

    def report(self) -> Report:
        state, replies = self._state, defaultdict(list)
        for each in state.answers.values():
            replies[each.turn].append(f"{each.question} {self._say('you_said')}: {each.text}")
        turns = {
            number: turn
            for number, turn in enumerate(state.turns, 1)
            if number > state.former_turns
            or self._choices.admit(FORMER, number, _QUESTION, turn.question)
        }
        exchanges = [self._exchange(n, turn, replies[n]) for n, turn in turns.items()]
        sections = {name: self._entries(name) for name in SECTIONS}
        pictures = {each.section: self._picture(each) for each in self._items("visuals")}
        sources = list(filter(None, map(self._source, state.evidence.values())))
        shown = (turn for number, turn in turns.items() if self._shows_question(number))
        doubts = (each for each in self._items("doubts") if self._shows_question(each.turn))
        said = [text for turn in shown for text in (*turn.caveats, *turn.notices)]
        return Report(
            language=self.language,
            is_demo=state.campus == "demo",
            exchanges=exchanges,
            sections=sections,
            stale=state.board.stale,
            pictures={name: picture for name, picture in pictures.items() if picture},
            sources=sources,
            caveats=_public([*said, *(text for each in doubts for text in _texts(each))]),
            citable=self._citable(sources),
        )

    def memo(self, number: int) -> Report:
        """That turn alone, in its own language, with the sources that it cites."""
        turn, sources = self._state.turns[number - 1], []
        self.language = turn.language
        exchange = self._exchange(number, turn, [])
        for id_ in dict.fromkeys(each.evidence_id for each in citations_in(exchange.answer.text)):
            evidence = self._state.evidence[id_]
            given = self._log.frames[(evidence.lookup and evidence.lookup.of) or id_]
            if source := self._source(evidence):
                sources.append(replace(source, about=provenance(given, self.language)))
        is_demo, citable = self._state.campus == "demo", self._citable(sources)
        return Report(self.language, is_demo, [exchange], {}, (), {}, sources, [], citable)

    def _citable(self, sources: list[Source]) -> State:
        state = self._state
        return State(
            turns=(Turn("", self.language),),
            evidence={each.id: _bare(state.evidence[each.id], each.title) for each in sources},
            withdrawn=state.withdrawn,
        )

    def _shows_question(self, number: int) -> bool:
        """If not, even the public rows and caveats of its answer would tell what it was about."""
        return self._choices.allows(self._found.questions.get(number, NOTHING), number)

    def _items(self, section: str) -> list[Any]:
        """Of the board. An earlier student's are no part of the present one's report."""
        own = set(map(id, getattr(self._state.board, section)))
        return [
            item
            for item in getattr(self._state.whole_board, section)
            if id(item) in own or self._choices.allows(FORMER, item.turn)
        ]

    def _exposure(self, evidence: Evidence) -> Exposure:
        exposure = self._found.exposure(evidence)
        is_former = evidence.id in self._state.former
        return replace(exposure, rows=exposure.rows | FORMER) if is_former else exposure

    def _exchange(self, number: int, turn: Turn, replies: list[str]) -> Exchange:
        admit, scrubbed = self._choices.admit, self.secrets.scrubbed
        question = scrubbed(turn.question)
        if not (is_shown := admit(self._found.questions[number], number, _QUESTION, question)):
            question = _NUMBERED.say(self.language, number=number)
        replies = [scrubbed(each) for each in replies if admit(PERSONAL, number, _REPLY, each)]
        facts = self._facts(turn.facts) if is_shown else []
        if not admit(self._found.prose(number), number, _ANSWER, turn.text):
            if not is_shown:
                return Exchange(question, replies, Passage(""), [], [], "")
            caveats = _public([*turn.caveats, *turn.notices])
            answer = Passage(_ONLY_FACTS.say(self.language))
            return Exchange(question, replies, answer, facts, caveats, "")
        notices = [*turn.notices, str(turn.clarification or "")]
        if turn.is_outdated:
            notices.append(_OUTDATED.say(self.language))
        answer = self._markdown(turn.answer, turn.figures, turn.terms, facts)
        charts = charts_in(turn, self._log.frames) if self._draws else {}
        answer = replace(answer, pictures={at: picture_of_drawing(e) for at, e in charts.items()})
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
        for item in self._items(section):
            texts, holds = _texts(item), self._found.item(item)
            is_shown = self._choices.admit(holds, item.turn, _ITEM, " ".join(texts))
            is_short |= not is_shown
            if not (is_shown or self._shows_question(item.turn)):
                continue
            facts = self._facts(item.facts) if isinstance(item, Conclusion) else []
            if is_shown:
                entries.append(self._entry(item, facts))
                continue
            for fact in facts:
                stand_ins[f"{citing_nothing(fact.text)} [{fact.citation}]"] = None
            if isinstance(item, Doubt) and isinstance(item.claim, Public):
                stand_ins[" ".join(_public(texts))] = None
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
            texts = [citing_nothing(text) for text in texts]  # they may hold a source's words
            passages = [self._plain(text) for text in texts]
        else:
            passages = [self._markdown(text) for text in texts]
        if isinstance(item, Step | Doubt):
            tags.append(item.status)
        if item.author == "person":
            tags.append("by_person")
        if self._state.is_outdated(item):
            tags.append("outdated_tag")
        cited = {each.evidence_id for each in citations_in(" ".join(texts))}
        listed = () if isinstance(item, FollowUp) else item.evidence_ids
        ids = [id_ for id_ in listed if id_ not in cited and id_ in self._state.evidence]
        remarks = [*(f"[{id_}]" for id_ in ids), *map(self._say, tags)]
        return Entry(passages, self._plain(" ".join(remarks)).text)

    def _picture(self, visual: Visual) -> Picture | None:
        """One that the kernel fills in can do without the model's words. Any other is prose."""
        evidence = [self._state.evidence[id_] for id_ in visual.evidence_ids]
        words = self._found.item(visual)
        asked = self._found.questions.get(visual.turn, NOTHING)
        holds = NOTHING.union(*map(self._of_whole, evidence), asked if visual.chart else words)
        if not self._choices.admit(holds, visual.turn, _CHART, visual.title) or not self._draws:
            return None
        with_words = self._choices.allows(words, visual.turn)
        picture = picture_of_visual(visual, self._log, self.language, with_words=with_words)
        return None if self._has_secret(f"{visual.model_dump_json()} {picture.table}") else picture

    def _source(self, evidence: Evidence) -> Source | None:
        lister = Lister(self._choices, self.secrets, self.language)
        frame, uses = self._log.frames.get(evidence.id), self._cited[evidence.id]
        source = lister.source(evidence, frame, self._exposure(evidence), uses)
        if source is None or evidence.drawing is None:
            return source
        holds, title = self._of_whole(evidence), evidence.title
        if not self._choices.admit(holds, evidence.turn, _CHART, title) or not self._draws:
            return source
        if self._has_secret(json.dumps(evidence.drawing)):
            return source
        return replace(source, picture=picture_of_drawing(cast(Drawing, evidence.drawing)))

    def _of_whole(self, evidence: Evidence) -> Holds:
        return self._exposure(evidence).rows | (FORUM if evidence.forum else NOTHING)

    def _facts(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those of rows that may be shown."""
        shown = []
        for fact in facts:
            evidence = self._state.evidence[place_of(fact).evidence_id]
            if self._choices.allows(self._of_whole(evidence), evidence.turn):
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


def language_of_report(state: State, *, is_for_one: bool) -> Language:
    """That of most questions. A brief has only its subject to go by, and a forum's is Chinese."""
    searched = {each.turn for each in state.evidence.values() if each.forum}
    turns = list(enumerate(state.turns, 1))[state.former_turns if is_for_one else 0 :]
    asked = [turn for _, turn in turns if turn.reading or not turn.is_brief]
    others = [turn for number, turn in turns if number not in searched]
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


def _public(texts: Iterable[str]) -> list[str]:
    """The warnings that a report keeps even from what it leaves out."""
    return list(dict.fromkeys(text for text in texts if isinstance(text, Public)))


def _bare(evidence: Evidence, title: str) -> Evidence:
    return Evidence(
        id=evidence.id,
        turn=evidence.turn,
        title=title,
        status=evidence.status,
        requested_at=evidence.requested_at,
        rows=evidence.rows,
    )
