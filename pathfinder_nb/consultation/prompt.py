"""What a model is told: its instructions, the consultation so far, and the approved wording."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from pydantic_ai.messages import ToolCallPart

from ..advice.limits import cannot_say
from ..core.language import Language, Phrase
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.text import folded
from ..evidence.lookups import Sources
from ..evidence.pages import Rows, as_json, describe, digest
from ..evidence.wording import QUOTATION, Check, Citation, citations_in
from ..glossary.glossaries import Audit
from ..glossary.matching import Hit, Matcher, Term
from .events import (
    Asked,
    Conclusion,
    Delivered,
    Ended,
    EvidenceAdded,
    ModelCalled,
    Replied,
    TermUse,
    Updated,
)
from .log import Log, Screen

# What one run of the model works with, and what it may see.


@dataclass(frozen=True)
class Context:
    log: Log
    sources: Sources
    """The user's choice for this run, so it is never saved."""
    screen: Screen

    @property
    def hidden(self) -> frozenset[str]:
        """The ids of the evidence that must be kept from the model."""
        if self.sources.has_opt_in:
            return frozenset()
        return frozenset(id_ for id_, each in self.log.state.evidence.items() if each.forum)

    def hides(self, evidence_ids: Iterable[str]) -> bool:
        """Whether text that rests on this evidence must be kept from the model."""
        cited = (self.log.state.evidence.get(id_) for id_ in evidence_ids)
        return not self.sources.has_opt_in and any(each and each.forum for each in cited)

    def limits_met(self, language: Language) -> list[str]:
        """What the question asks that no source can say, with where to look for it."""
        return cannot_say(self.log.state.turns[-1].question, language, self.sources)

    def digest(self, rows: Rows) -> str:
        if self.hides([rows.evidence_id]):
            return f"{rows.evidence_id} holds forum text, which is not shared with a model."
        return digest(self.log, rows)

    def count_call(self, model: str, input_tokens: int, output_tokens: int) -> None:
        self.log.add(
            ModelCalled(model=model, input_tokens=input_tokens, output_tokens=output_tokens)
        )

    @contextlib.asynccontextmanager
    async def drafting(self) -> AsyncIterator[Callable[[str], None]]:
        checker = await in_thread(lambda: self.log.checker)

        def show(text: str) -> None:
            self.screen.draft = checker.draft(text, self.log.state.language, hidden=self.hidden)

        try:
            yield show
        finally:
            self.screen.draft = ""


# What a model is told at the start of a run. It is rebuilt from the log, and bounded.

_WITHHELD = "[Rests on forum text, which is not shared with a model.]"
TURNS_RECALLED = 6  # older ones cost context, and the model can still reopen their evidence
_LONGEST_RECALLED = 1_500
_ITEMS_LISTED = 12
_LONGEST_LISTED = 240
_ANSWERS_LISTED = 30
_ATTACHMENTS_SHOWN = 3


@functools.cache
def instruction_page(name: str) -> str:
    return files(__package__).joinpath(f"instructions/{name}.md").read_text("utf-8")


def instructions(sources: Sources) -> str:
    pages = [source.instructions for source in sources.clients if source.instructions]
    return "\n".join([*pages, instruction_page("general")])


def opening(context: Context, budget: int, language: str | None) -> str:
    """The question as typed, after as much of the past as fits in `budget` characters."""
    state = context.log.state
    question = state.turns[-1].question
    attached = [e for e in state.own_evidence if e.origin == "notebook" and e.turn >= state.turn]
    parts = [
        f"Attached by the user as {as_json(each.title)}:\n{context.digest(Rows(each.id))}"
        for each in attached[-_ATTACHMENTS_SHOWN:]
    ]
    if state.record_id:
        parts.append(
            "The student's own record of courses taken. brief uses it by itself; do not ask for it."
            f"\n{context.digest(Rows(state.record_id))}"
        )
    if state.programs_id:
        parts.append(
            f"Their own major and minors [{state.programs_id}], which brief uses by itself: "
            f"{as_json(list(context.log.programs))}"
        )
    parts += [f"Tell the student: {each}" for each in context.limits_met("en")]
    parts += filter(None, [render_errors(context)])
    if language:
        parts.append(f"Write in {'Simplified Chinese' if language == 'zh' else 'English'}.")
    replies = [
        f"You asked {as_json(each.question)}. The student answered [{id_}]: {as_json(each.text)}"
        for id_, each in state.answers.items()
        if each.turn == state.turn
    ]
    room = budget - sum(map(len, [*parts, question, *replies]))
    past = _briefing(context, room)
    if past or parts:
        question = f"The student asks:\n{question}"
    return "\n\n".join(filter(None, [past, *parts, question, *replies]))


def render_errors(context: Context) -> str:
    """Each is reported once. A script wrote it, so it goes as data."""
    errors = {
        section: context.screen.render_errors.pop(section)
        for section in list(context.screen.render_errors)
    }
    return f"These visuals could not be drawn: {as_json(errors)}" if errors else ""


def last_chance(context: Context, budget: int, language: str | None) -> str:
    """The question with this turn's results, for a call that has no tools."""
    state, results = context.log.state, ""
    for each in state.own_evidence:
        if each.turn == state.turn and each.status != "error" and each.origin != "notebook":
            text = f"{each.title}\n{context.digest(Rows(each.id))}\n\n"
            if len(results) + len(text) <= budget * 2 // 3:
                results += text
    question = opening(context, budget // 3, language)
    # A model that is told to answer from results that are not there makes the answer up.
    task = "Guess no fact: say what you could not look up."
    if results:
        task = "Write the answer now, from the results above."
    return f"{results}{question}\n\nNo tools are left. {task}"


def _briefing(context: Context, room: int) -> str:
    """Past exchanges go in as data. As messages, DeepSeek would want their reasoning back."""
    for share in (1, 2, 3, 6, 12):
        past = {name: items for name, items in _past(context, share).items() if items}
        text = f"The consultation so far, as data: {as_json(past)}" if past else ""
        if len(text) <= room:
            break
    return text


def _past(context: Context, share: int) -> dict[str, Any]:
    """With lists `share` times shorter than usual."""
    state = context.log.state
    board, most = state.board, _ITEMS_LISTED // share

    def told(text: str, ids: Iterable[str] = (), longest: int = _LONGEST_LISTED) -> str:
        cited = [*ids, *(citation.evidence_id for citation in citations_in(text))]
        return _WITHHELD if context.hides(cited) else _cut(text, longest)

    turns = state.own_turns[:-1][-max(1, TURNS_RECALLED // share) :]
    conclusions = board.conclusions[-most:]
    doubts = _last((each for each in reversed(board.doubts) if each.status == "open"), most)
    cited = [c.evidence_id for turn in turns for c in citations_in(turn.answer)]
    cited += [id_ for conclusion in conclusions for id_ in conclusion.evidence_ids]
    ids = dict.fromkeys([*cited[-4 * most :], *_last(reversed(list(state.evidence)), most)])
    evidence = [state.evidence[id_] for id_ in ids if state.can_cite(Citation(id_, None))]
    answers = [(id_, each) for id_, each in state.own_answers.items() if each.turn < state.turn]
    return {
        "exchanges": [
            [_cut(turn.question, _LONGEST_RECALLED), told(turn.text, (), _LONGEST_RECALLED)]
            for turn in turns
        ],
        "the student's answers": {
            id_: [_cut(each.question), _cut(each.text, 600)]
            for id_, each in answers[-max(6, _ANSWERS_LISTED // share) :]
        },
        f"evidence (read_evidence opens any up to e{len(state.evidence)})": {
            each.id: f"{_cut(each.title, 100)}; {describe(each)}"
            for each in evidence
            if each.origin != "student"
        },
        "plan": {
            each.id: [told(each.title, each.evidence_ids), each.status]
            for each in state.current_plan[:24]
        },
        "conclusions": {
            each.id: told(each.text, each.evidence_ids) + _remarks_on(each) for each in conclusions
        },
        "open doubts": {each.id: told(each.claim, each.evidence_ids) for each in doubts},
    }


def _remarks_on(conclusion: Conclusion) -> str:
    remarks = " (unverified)" if conclusion.unverified else ""
    return f"{remarks} (the user's)" if conclusion.author == "person" else remarks


def _last(newest_first: Iterable[Any], most: int) -> list[Any]:
    return list(itertools.islice(newest_first, most))[::-1]


def _cut(text: str, longest: int = _LONGEST_LISTED) -> str:
    return text if len(text) <= longest else f"{text[:longest]}[CUT]"


# Hands a model the approved wording when it first matters, and checks that the answer uses it.
#
# Both cursors are read from the log, so they survive a save, a load and a fork: text is audited
# up to the last model call, and `Delivered` events say what the model has been given.

_LONGEST_DELTA = 12_000
# Glossary notes carry a random marker, so that a review cannot imitate one. It is shared until
# it leaks, so that a provider can cache the instructions across consultations.
_FIRST_MARKER = secrets.token_hex(6)
# 第一个单元 names a chapter. It gives no amount, so it translates nothing.
_ORDINAL = re.compile(r"第\s*[\d一二三四五六七八九十两几]+\s*个?$")
_BREACH = Phrase("Not the approved wording: {pairs}.", "以下用词不符合术语表：{pairs}。")
_SHOULD_BE = Phrase("{used} should be {en} / {zh}", "{used} 应为 {zh}（{en}）")


class Wording:
    """For one run. With no catalog it says nothing."""

    def __init__(self, context: Context, audit: Audit) -> None:
        self._log = log = context.log
        self._audit = audit
        self._matcher = Matcher(())
        self._unaudited = [log.state.turns[-1].question, *_since_the_last_call(context)]
        self._heard = [*self._unaudited, *log.state.students_words]
        self._met: dict[tuple[str, str], None] = {}
        self._in_play: set[Term] = set()
        """The terms that came up by a name of their own, and not only by a forbidden word."""
        self._earlier = _recalled_deliveries(log)
        self._in_context: set[str] = set()
        self._has_steered = False
        audit.marker = audit.marker or _FIRST_MARKER
        if any(audit.marker in text for text in self._heard):
            audit.marker = secrets.token_hex(6)
        self._marker = f"[terms {audit.marker}]"

    @property
    def protocol(self) -> str:
        return instruction_page("terms").format(marker=self._marker) if self._audit.catalog else ""

    async def refresh(self) -> None:
        if self._audit.catalog:
            self._matcher = await self._audit.catalog.current()

    def hear(self, reasoning: str, calls: Iterable[ToolCallPart], results: Iterable[str]) -> None:
        if self._audit.reasoning:
            self._unaudited.append(reasoning)
        if self._audit.tool_arguments:
            self._unaudited += [_arguments(call.args_as_json_str()) for call in calls]
        # Rows are JSON, whose line break would join the word after it.
        texts = [result.replace("\\n", " ") for result in results]
        self._unaudited += texts
        self._heard += texts

    def forget_context(self) -> None:
        self._in_context.clear()

    def delta(self) -> str:
        """What the model should know by now and does not have before it."""
        self._audit_what_was_heard()
        # The prompt is rebuilt for each question, so what recent ones were given is carried over.
        names = dict.fromkeys([*self._met, *(name for e in self._earlier for name in e.terms)])
        carried = {line for event in self._earlier for line in event.lines}
        sent: list[str] = []
        new: dict[str, tuple[str, str]] = {}
        for name in (each for each in names if each in self._matcher.by_name):
            if sum(map(len, sent)) > _LONGEST_DELTA:
                break
            lines = [ln for ln in _lines(self._matcher.by_name[name]) if ln not in self._in_context]
            self._in_context.update(lines)
            sent += lines
            new |= dict.fromkeys((line for line in lines if line not in carried), name)
        if new:
            self._log.add(Delivered(terms=tuple(dict.fromkeys(new.values())), lines=tuple(new)))
        return "\n".join([self._marker, *sent]) if sent else ""

    def steer(self, answer: str, figures: Sequence[Check]) -> str:
        """A delta that asks for the answer again; at most one, and none for a sound answer."""
        if self._has_steered:
            return ""
        self._audit_what_was_heard()
        hits = self._own_hits(answer, figures)
        used = [answer[use.start : use.end] for use in self._uses(answer, hits) if use.is_breach]
        used += [
            each.text[use.start : use.end]
            for each in self._conclusions_in_breach()
            for use in each.breaches
        ]
        terms = (term for hit in hits for term in hit.meaning.approved)
        if not used and all(line in self._in_context for t in terms for line in _lines(t)[1:]):
            return ""
        self._has_steered = True
        # Not what is in doubt, or 学期 would count as meant from now on.
        self._meet(hit for hit in hits if not (hit.meaning.approved and hit.meaning.forbidden))
        wrong = [f"Forbidden in your answer: {as_json(word)}" for word in used]
        again = "Write the whole answer again, and correct any conclusion likewise."
        return "\n".join([self.delta() or self._marker, *list(dict.fromkeys(wrong))[:20], again])

    def marked(self, ending: Ended) -> Ended:
        """With its terms, and a notice of any breach. The answer itself is never changed."""
        uses = list(self._uses(ending.answer, self._own_hits(ending.answer, ending.figures)))
        if conclusions := self._conclusions_in_breach():
            self._log.add(Updated(conclusions=tuple(conclusions)))
        everywhere = [(ending.answer, use) for use in uses]
        everywhere += [(each.text, use) for each in conclusions for use in each.breaches]
        first = {(use.en, use.zh): use for use in reversed(uses) if not use.is_breach}
        language = self._log.state.language
        pairs = dict.fromkeys(
            _SHOULD_BE.say(language, used=text[use.start : use.end], en=use.en, zh=use.zh)
            for text, use in everywhere
            if use.is_breach
        )
        notices = (_BREACH.say(language, pairs=listed(list(pairs))),) if pairs else ()
        terms = tuple(use for use in uses if use.is_breach or first[use.en, use.zh] is use)
        return ending.model_copy(update={"terms": terms, "notices": ending.notices + notices})

    def _audit_what_was_heard(self) -> None:
        hits = [hit for text in self._unaudited for hit in self._matcher.hits(text)]
        self._unaudited = []
        self._meet(hits)
        self._in_play.update(term for hit in hits for term in hit.meaning.approved)

    def _conclusions_in_breach(self) -> list[Conclusion]:
        """This turn's, each with its breaches."""
        state, found = self._log.state, []
        for each in state.board.conclusions:
            if each.turn == state.turn and each.author == "model":
                uses = self._uses(each.text, self._own_hits(each.text, each.figures))
                if breaches := tuple(use for use in uses if use.is_breach):
                    found.append(each.model_copy(update={"breaches": breaches}))
        return found

    def _meet(self, hits: Iterable[Hit]) -> None:
        for hit in hits:
            terms = hit.meaning.approved or hit.meaning.forbidden
            self._met |= dict.fromkeys((term.en, term.zh) for term in terms)

    def _own_hits(self, answer: str, figures: Sequence[Check]) -> list[Hit]:
        """Those outside quotations that are word for word."""
        if not (hits := self._matcher.hits(answer)):
            return []
        heard = folded("\n".join(self._heard))
        quoted = [m.span() for m in QUOTATION.finditer(answer) if folded(m[0][1:-1]) in heard]
        quoted += [(each.start, each.end) for each in figures if each.ok]
        exempt = {position for start, end in quoted for position in range(start, end)}
        return [hit for hit in hits if not {hit.start, hit.end - 1} <= exempt]

    def _uses(self, text: str, hits: Sequence[Hit]) -> Iterator[TermUse]:
        named = {term for hit in hits for term in hit.meaning.approved}
        for start, end, meaning in hits:
            wrong = [term for term in meaning.forbidden if term in self._in_play]
            if _ORDINAL.search(text[max(0, start - 8) : start]):
                wrong = []
            if meaning.approved:
                # 学期 is right for semester, and wrong only where the subject is a quarter.
                is_meant = any((term.en, term.zh) in self._met for term in meaning.approved)
                wrong = [] if is_meant else [term for term in wrong if term not in named]
            elif not wrong:
                continue
            term = (wrong or meaning.approved)[0]
            about = {name: getattr(term, name) for name in ("en", "zh", "status", "conditions")}
            yield TermUse(start=start, end=end, is_breach=bool(wrong), **about)


def _since_the_last_call(context: Context) -> list[str]:
    texts, former = [], context.log.state.former
    for event in reversed(context.log.events):
        match event:
            case ModelCalled():
                break
            case Replied() | EvidenceAdded() if event.evidence.id in former:
                break
            case Replied():
                texts.append(event.text)
            case EvidenceAdded(evidence=evidence) if evidence.origin == "notebook":
                texts.append(context.digest(Rows(evidence.id)))
    return texts[::-1]


def _recalled_deliveries(log: Log) -> list[Delivered]:
    found, questions = [], 0
    for event in reversed(log.events):
        if isinstance(event, Asked):
            questions += 1
        if questions > TURNS_RECALLED or questions == len(log.state.own_turns):
            break
        if isinstance(event, Delivered):
            found.append(event)
    return found


def _lines(term: Term) -> list[str]:
    """The term, and then its rules. Each line is delivered once, and again if it changes."""
    known = {name: value for name, value in vars(term).items() if value and name != "rules"}
    return [as_json(known), *(as_json({"rule": rule}) for rule in term.rules)]


def _arguments(text: str) -> str:
    """With Chinese as characters, where a model wrote escapes."""
    try:
        return as_json(json.loads(text))
    except (ValueError, RecursionError):
        return text
