"""A copy of a consultation without forum text, what the student said of themselves, or secrets."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..answers._passages import Span
from ..answers._results import Check
from ..consultation.privacy._personal import holds_personal_matter, is_about_the_reader
from ..consultation.record._items import SECTIONS, Evidence, Visual
from ..consultation.record._log import Log
from ..consultation.record._state import Turn
from ..core.frames._columns import is_text
from ..core.queries._meanings import columns_of, private_columns
from ..core.text._citations import citations_in
from ..core.text._folding import folded
from ..core.text._language import language_of
from ..views._labels import label
from ._omissions import Omissions
from ._secrets import Secrets, merged
from ._sentences import about_oneself, blocks, is_cited_throughout

_ITEM_TEXTS = ("title", "note", "text", "claim", "reason", "next_action", "question")
_RUN_OF_WORDS = 6


def redacted(log: Log, omissions: Omissions) -> Log:
    """Counts in `omissions` what it leaves out. The copy has a state and frames, and no events."""
    state, redactor, copy = log.state, _Redactor(log, omissions), Log()
    sections: dict[str, Any] = {
        name: tuple(filter(None, map(redactor.item, getattr(state.board, name))))
        for name in SECTIONS
    }
    visuals = tuple(filter(None, map(redactor.visual, state.board.visuals)))
    answers = {
        id_: replace(each, text=redactor.secrets.scrubbed(each.text))
        for id_, each in state.answers.items()
        if omissions.personal is None
    }
    copy.frames = {
        id_: redactor.frame(id_, log.frames[id_]) for id_ in state.evidence if id_ in log.frames
    }
    copy.state = replace(
        state,
        board=replace(state.board, visuals=visuals, **sections),
        turns=tuple(map(redactor.turn, state.turns)),
        evidence={id_: redactor.evidence(each) for id_, each in state.evidence.items()},
        answers=answers,
    )
    omissions.secrets += redactor.secrets.count
    return copy


class _Redactor:
    def __init__(self, log: Log, omissions: Omissions) -> None:
        state, self._omissions = log.state, omissions
        self._language = state.language
        self.secrets = Secrets(state.students_words)
        self._hides_personal = omissions.personal is not None and holds_personal_matter(state)
        self._kind_of: dict[str, str] = {}
        self._runs: dict[tuple[str, ...], str] = {}
        for each in state.evidence.values():
            frame = log.frames.get(each.id, pd.DataFrame())
            if each.forum and omissions.forum is not None:
                self._kind_of[each.id] = "forum"
                self._learn("forum", _texts(frame.drop(columns=_kept(frame))), shortest=5)
            elif each.self_reported and self._hides_personal:
                self._kind_of[each.id] = "personal"
                self._learn("personal", frame.get("answer", ()), shortest=1)

    def turn(self, turn: Turn) -> Turn:
        spans = about_oneself(turn.question) if self._hides_personal else []
        self._count(["personal"] * len(spans))
        answer, figures = self._text(turn.answer, turn.figures)
        # A notice repeats each figure that failed, with the value that the evidence has.
        lost = [f.text[:60] for f in turn.figures if not f.ok and f.text not in answer]
        notices = (
            label("some_unverified", turn.language) if any(t in notice for t in lost) else notice
            for notice in turn.notices
        )
        return replace(
            turn,
            question=self._text(self._without(turn.question, spans)[0], by_model=False)[0],
            answer=answer,
            figures=figures,
            notices=tuple(self._text(notice, by_model=False)[0] for notice in notices),
            terms=turn.terms if answer == turn.answer else (),
            clarification=None if self._hides_personal else turn.clarification,
        )

    def item(self, item: Any) -> Any:
        """None for one that rests on private evidence without saying where in its text."""
        texts = {name: getattr(item, name) for name in _ITEM_TEXTS if hasattr(item, name)}
        cited = {each.evidence_id for each in citations_in(" ".join(texts.values()))}
        kinds = self._kinds(set(getattr(item, "evidence_ids", ())) - cited)
        if kinds - ({"forum"} if item.author == "code" else set()):
            return self._count(kinds)
        changes: dict[str, Any] = {}
        for name, text in texts.items():
            changes[name], figures = self._text(text, item.figures if name == "text" else ())
            changes |= {"figures": figures} if name == "text" else {}
        return item.model_copy(update=changes)

    def visual(self, visual: Visual) -> Visual | None:
        whole = visual.model_dump_json()
        kinds = self._kinds(visual.evidence_ids) | self._echoes(whole)
        # A drawing that no evidence fills may plot what the student said.
        kinds |= {"personal"} if self._hides_personal and visual.chart is None else set()
        if kinds or self.secrets.scrubbed(whole) != whole:
            self._count(kinds)
            return None
        return visual

    def evidence(self, evidence: Evidence) -> Evidence:
        kind = self._kind_of.get(evidence.id)
        notes = tuple(map(self.secrets.scrubbed, evidence.notes))
        changes: dict[str, Any] = {"title": self.secrets.scrubbed(evidence.title), "notes": notes}
        if kind == "personal":
            changes = {"title": label("left_out", self._language), "notes": ()}
        return evidence.model_copy(update=changes | ({"lookup": None} if kind else {}))

    def frame(self, id_: str, frame: pd.DataFrame) -> pd.DataFrame:
        if kind := self._kind_of.get(id_):
            self._count([kind])
            frame = frame[_kept(frame)] if kind == "forum" else frame.filter(regex="^prov_[sd]")
        elif self._omissions.personal is not None:
            private = private_columns(frame)
            frame = frame.drop(columns=[name for name in private if private[name] == "personal"])
        frame = frame.copy(deep=False)
        for name in _text_columns(frame):
            values = frame[name].dropna().unique()
            if self.secrets.spans("\n".join(values)):
                frame[name] = frame[name].map(self.secrets.scrubbed, na_action="ignore")
        return frame

    def _text(
        self, text: str, figures: Sequence[Check] = (), *, by_model: bool = True
    ) -> tuple[str, tuple[Check, ...]]:
        secrets = self.secrets.spans(text)
        self.secrets.count += len(secrets)
        private = [
            span for block in blocks(text) for span in self._private(text, block, figures, by_model)
        ]
        return self._without(text, [*secrets, *private], figures)

    def _private(
        self, text: str, block: list[Span], figures: Sequence[Check], by_model: bool
    ) -> list[Span]:
        """Beside a private sentence, one that cites nothing may well come from the same source."""
        found: dict[Span, set[str]] = {}
        for start, end in block:
            sentence, inside = text[start:end], [f for f in figures if start <= f.start < end]
            ids = [c.evidence_id for c in citations_in(sentence)]
            kinds = self._kinds([*ids, *(f.cell.evidence_id for f in inside if f.cell)])
            repeats = is_about_the_reader(sentence) or any(f.verdict == "given" for f in inside)
            kinds |= {"personal"} if self._hides_personal and by_model and repeats else set()
            if kinds := kinds | self._echoes(sentence):
                found[start, end] = kinds
        self._count(kind for kinds in found.values() for kind in kinds)
        uncited = (span for span in block if not is_cited_throughout(text[slice(*span)]))
        return [*found, *uncited] if found and by_model else list(found)

    def _without(
        self, text: str, spans: Iterable[Span], figures: Sequence[Check] = ()
    ) -> tuple[str, tuple[Check, ...]]:
        """Citations of the forum stay, and so lead to its links."""
        spans, left_out = sorted(spans), label("left_out", language_of(text))
        spans += [(a[1], b[0]) for a, b in itertools.pairwise(spans) if text[a[1] : b[0]] == " "]
        for start, end in reversed(merged(spans)):
            cited = dict.fromkeys(citations_in(text[start:end]))
            links = (f" [{c}]" for c in cited if self._kind_of.get(c.evidence_id) == "forum")
            gap = left_out + "".join(links)
            text, shift = text[:start] + gap + text[end:], len(gap) - (end - start)
            after = (f for f in figures if f.start >= end)
            figures = [f for f in figures if f.end <= start]
            figures += [replace(f, start=f.start + shift, end=f.end + shift) for f in after]
        return text, tuple(figures)

    def _kinds(self, evidence_ids: Iterable[str]) -> set[str]:
        return {self._kind_of[id_] for id_ in evidence_ids if id_ in self._kind_of}

    def _learn(self, kind: str, texts: Iterable[object], *, shortest: int) -> None:
        for words in (_words(str(text)) for text in texts):
            if len(words) >= shortest:
                self._runs |= dict.fromkeys(_runs(words, min(len(words), _RUN_OF_WORDS)), kind)

    def _echoes(self, text: str) -> set[str]:
        """The kinds of private text that this repeats word for word, cited or not."""
        words = _words(text) if self._runs else ()
        runs = (run for size in range(1, _RUN_OF_WORDS + 1) for run in _runs(words, size))
        return {self._runs[run] for run in runs if run in self._runs}

    def _count(self, kinds: Iterable[str]) -> None:
        for kind in kinds:
            setattr(self._omissions, kind, getattr(self._omissions, kind) + 1)


def _kept(frame: pd.DataFrame) -> list[str]:
    private = private_columns(frame)
    declared = columns_of(frame)
    return [
        n for n in frame.columns if n.startswith("prov_") or (n in declared and n not in private)
    ]


def _text_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if is_text(frame[name])]


def _texts(frame: pd.DataFrame) -> Iterator[str]:
    return (text for name in _text_columns(frame) for text in frame[name].dropna().unique())


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+", folded(text)))


def _runs(words: tuple[str, ...], size: int) -> Iterator[tuple[str, ...]]:
    return (words[at : at + size] for at in range(len(words) - size + 1))
