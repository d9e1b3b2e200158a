"""The evidence that a report lists, copied column by column from what may be shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from ...answers._results import Check, Fact
from ...consultation.evidence._lookups import tool_of, usual_columns
from ...consultation.privacy._evidence import FORUM, PERSONAL, Exposure
from ...consultation.record._items import Evidence
from ...core.frames._columns import is_text
from ...core.queries._meanings import columns_of, origins_of, private_columns
from ...core.text._citations import Citation, citations_in
from ...core.text._language import Language, Phrase
from ...views._captions import provenance
from ...views._links import web_link
from .._secrets import Secrets
from ._caveats import caveats_in
from ._choices import Choices
from ._shapes import Source

LEFT_OUT = Phrase("(left out)", "（已略去）")

_FIRST_ROWS = 10
_PROVENANCE = ("prov_source", "prov_requested_at", "prov_as_of", "prov_complete", "prov_demo")
_FAILED = Phrase("This look-up failed.", "这次查询失败了。")
_TABLE = Phrase("a table", "表格")
_UNCITED_ROWS = Phrase("a table, but for its cited rows", "表格中未被引用的行")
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
    ) -> Source:
        admit, turn = self.choices.admit, evidence.turn
        named = f"{evidence.id}: {evidence.title}"
        notes = caveats_in(evidence.notes)
        source = Source(evidence.id, LEFT_OUT.say(self.language), cited_rows=(*sorted(uses.rows),))
        if not admit(exposure.rows, turn, _TABLE, named):
            return replace(source, notes=tuple(notes))
        is_whole = admit(exposure.selection, turn, _UNCITED_ROWS, named)
        has_wording = admit(exposure.wording, turn, _WORDING, named if is_whole else "")
        title = evidence.title if has_wording else self._plain_title(evidence)
        notes = list(evidence.notes) if has_wording else notes
        source = replace(source, title=self.secrets.scrubbed(title), facts=_longest(uses.facts))
        if frame is None:
            about = _FAILED.say(self.language)
            return replace(source, about=about, notes=tuple(map(self.secrets.scrubbed, notes)))
        about = provenance(frame, self.language)
        notes += [each.say(self.language) for o in origins_of(frame) for each in o.caveats]
        frame = frame if is_whole else frame[frame.index.isin(uses.rows)]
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
