"""Hands a model the approved wording when it first matters, and checks that it is used.

Both cursors are read from the log, so they survive a save, a load and a fork: text is audited
up to the last model call, and `Delivered` events say what the model has been given.
"""

from __future__ import annotations

import itertools
import json
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pydantic_ai.messages import ToolCallPart

from ..core.codes import has_chinese
from ..core.language import Phrase
from ..core.messages import listed
from ..core.text import folded
from ..evidence.pages import Rows, as_json
from ..evidence.wording import QUOTATION, Check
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
from .log import Log
from .prompt import TURNS_RECALLED, Context, instruction_page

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
        self._said_before = _said_before(log)
        self._is_english = log.state.language == "en" and not has_chinese(log.state.last_said)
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
            lines = [
                ln for ln in self._lines(self._matcher.by_name[name]) if ln not in self._in_context
            ]
            self._in_context.update(lines)
            sent += lines
            new |= dict.fromkeys((line for line in lines if line not in carried), name)
        if new:
            self._log.add(Delivered(terms=tuple(dict.fromkeys(new.values())), lines=tuple(new)))
        return "\n".join([self._marker, *sent]) if sent else ""

    def steer(self, text: str, figures: Sequence[Check] = (), others: Sequence[str] = ()) -> str:
        """A delta that asks for the text again; at most one, and none for a sound one.

        `others` are the texts that go with it, such as conclusions or a question's options.
        """
        if self._has_steered:
            return ""
        whole = "\n".join([text, *others, *(each.text for each in self._conclusions())])
        hits = self._own_hits(whole, figures)
        used = [whole[use.start : use.end] for use in self._uses(whole, hits) if use.is_breach]
        rules = (
            line for hit in hits for term in hit.meaning.approved for line in self._rules(term)
        )
        if not used and self._in_context.issuperset(rules):
            return ""
        self._has_steered = True
        # Not what is in doubt, or 学期 would count as meant from now on.
        self._meet(hit for hit in hits if not (hit.meaning.approved and hit.meaning.forbidden))
        wrong = [f"Forbidden in what you wrote: {as_json(word)}" for word in used]
        again = "It was not shown. Write all of it again."
        return "\n".join([self.delta() or self._marker, *list(dict.fromkeys(wrong))[:20], again])

    def marked(self, ending: Ended) -> Ended:
        """With its terms, and a notice of any breach. The model's words are never changed."""
        hits = self._own_hits(ending.answer, ending.figures)
        uses = list(self._uses(ending.answer, [e for e in hits if e.start >= len(ending.verdict)]))
        if conclusions := self._conclusions_in_breach():
            self._log.add(Updated(conclusions=tuple(conclusions)))
        rest = "\n".join([str(ending.clarification or ""), *self._other_items()])
        everywhere = [(ending.answer, use) for use in uses]
        everywhere += [(each.text, use) for each in conclusions for use in each.breaches]
        everywhere += [(rest, use) for use in self._uses(rest, self._own_hits(rest, ()))]
        language = self._log.state.language
        pairs = dict.fromkeys(
            _SHOULD_BE.say(language, used=text[use.start : use.end], en=use.en, zh=use.zh)
            for text, use in everywhere
            if use.is_breach
        )
        notices = (_BREACH.say(language, pairs=listed(list(pairs))),) if pairs else ()
        first = {(use.en, use.zh): use for use in reversed(uses) if not use.is_breach}
        glossed = [] if self._is_english else list(first.values())
        terms = tuple(use for use in uses if use.is_breach or use in glossed)
        return ending.model_copy(update={"terms": terms, "notices": ending.notices + notices})

    def _lines(self, term: Term) -> list[str]:
        """The term, and then its rules. Each line is delivered once, and again if it changes."""
        known = {name: value for name, value in vars(term).items() if value and name != "rules"}
        if not self._is_english:
            return [as_json(known), *self._rules(term)]
        forbidden = [each for each in term.forbidden if not has_chinese(each)]
        in_english = {"en": term.en} | ({"forbidden": forbidden} if forbidden else {})
        return [as_json(in_english), *self._rules(term)] if forbidden or self._rules(term) else []

    def _rules(self, term: Term) -> list[str]:
        rules = (each for each in term.rules if not (self._is_english and has_chinese(each)))
        return [as_json({"rule": each}) for each in rules]

    def _conclusions(self) -> list[Conclusion]:
        state = self._log.state
        return [e for e in state.board.conclusions if e.turn == state.turn and e.author == "model"]

    def _other_items(self) -> list[str]:
        """The model's steps, follow-ups and doubts of this turn."""
        board, turn = self._log.state.board, self._log.state.turn
        texts = [
            *((each, each.title) for each in board.plan),
            *((each, each.question) for each in board.follow_ups),
            *((each, f"{each.claim}\n{each.next_action}") for each in board.doubts),
        ]
        return [text for each, text in texts if each.turn == turn and each.author == "model"]

    def _audit_what_was_heard(self) -> None:
        hits = [hit for text in self._unaudited for hit in self._matcher.hits(text)]
        self._unaudited = []
        self._meet(hits)
        # A follow-up question is still about what the ones before it named.
        hits += [hit for text in self._said_before for hit in self._matcher.hits(text)]
        self._said_before = []
        self._in_play.update(term for hit in hits for term in hit.meaning.approved)

    def _conclusions_in_breach(self) -> list[Conclusion]:
        """This turn's, each with its breaches."""
        found = []
        for each in self._conclusions():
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
        self._audit_what_was_heard()
        self._is_english &= not has_chinese(answer)
        if not (hits := self._matcher.hits(answer)):
            return []
        # Not by a word like 学期, which is right for one term and wrong for another.
        named = (hit.meaning.approved for hit in hits if not hit.meaning.forbidden)
        self._in_play.update(itertools.chain(*named))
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
                texts.append(replace(context, told=set()).digest(Rows(evidence.id)))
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


def _said_before(log: Log) -> list[str]:
    """What the model is reminded of: the latest exchanges, and the terms that they brought up."""
    turns = log.state.own_turns[-TURNS_RECALLED - 1 :]
    said = [text for turn in turns for text in (turn.question, turn.answer)]
    said += (f"{each.question}\n{each.text}" for each in log.state.own_answers.values())
    return [*said, *(en for each in _recalled_deliveries(log) for en, _ in each.terms)]


def _arguments(text: str) -> str:
    """With Chinese as characters, where a model wrote escapes."""
    try:
        return as_json(json.loads(text))
    except (ValueError, RecursionError):
        return text
