"""Judges a finished answer: what the model must repair, and what the student must be told."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...answers._results import Check
from ...core.queries._meanings import origins_of
from ...core.text._citations import citations_in
from ...core.text._language import Phrase
from ...core.text._messages import listed
from ..record._events import Ended
from ..record._items import Conclusion, Section
from ._context import Context
from ._intent import beyond_the_sources, is_about_campus

_MOST_REPORTED = 12

_UNVERIFIED = Phrase(
    "Unverified, so do not rely on: {figures}.", "以下内容未能核实，请勿依赖：{figures}。"
)
_EVIDENCE_HAS = Phrase("{text} (the evidence has {value})", "{text}（证据中为 {value}）")
_NO_EVIDENCE = Phrase(
    "This answer rests on no evidence: it is only the model's word.",
    "此回答没有任何证据支持，只是模型自己的说法。",
)
_OLD = Phrase("{id} was fetched {days} days ago", "{id} 获取于 {days} 天前")
_MAY_HAVE_CHANGED = Phrase("{ages}, and may have changed.", "{ages}，可能已有变化。")
_USERS_OWN = Phrase(
    "This uses data from the notebook ({ids}), which is not official.",
    "此回答使用了笔记本中的数据（{ids}），并非官方数据。",
)
_CUT_OFF = Phrase("The model's reply was cut off.", "模型的回答被截断了。")


class Review:
    def __init__(self, context: Context, answer: str, *, cut_off: bool = False) -> None:
        self._context, self._log, self._cut_off = context, context.log, cut_off
        self.answer = answer
        self.verification = context.log.checker.check(answer)

    def faults(self) -> list[str]:
        state = self._log.state
        found = [] if self.answer else ["Write the answer."]
        if not self.verification.ok:
            failures = _failures(self._context, self.verification.figures)
            found.append(f"In the answer, {failures} Write it again.")
        own = (each for each in state.board.conclusions if each.turn == state.turn)
        found += conclusion_faults(self._context, own)
        # An earlier question's stale sections are no reason to hold up small talk.
        if state.board.stale and state.current_lookups:
            found.append(f"These sections are stale: {', '.join(state.board.stale)}.")
        if self._unrecorded():
            found.append("Record what you found as a conclusion that cites it.")
        return found

    def ending(self) -> Ended:
        return Ended(
            status="answered",
            answer=self.answer,
            figures=self.verification.figures,
            notices=tuple(self._notices()),
            stale=self._unrecorded(),
        )

    def _unrecorded(self) -> tuple[Section, ...]:
        """Calling the conclusions reviewed does not stand in for writing one."""
        state = self._log.state
        found_rows = any(each.status == "success" for each in state.current_lookups)
        written = any(c.turn == state.turn and c.evidence_ids for c in state.board.conclusions)
        return ("conclusions",) if found_rows and not written else ()

    def _notices(self) -> Iterator[str]:
        state = self._log.state
        language, question = state.language, state.turns[-1].question
        if failed := [self._named(each) for each in self.verification.figures if not each.ok]:
            yield _UNVERIFIED.say(language, figures=listed(failed))
        ids = dict.fromkeys(c.evidence_id for c in citations_in(self.answer) if state.can_cite(c))
        cited = [state.evidence[id_] for id_ in ids if state.evidence[id_].origin != "student"]
        looked_up = any(each.status != "error" for each in state.current_lookups)
        if not (cited or looked_up) and is_about_campus(question, self.answer):
            yield _NO_EVIDENCE.say(language)
        if own := [each.id for each in cited if each.origin == "notebook"]:
            yield _USERS_OWN.say(language, ids=", ".join(own))
        origins = (origin for each in cited for origin in origins_of(self._log.frames[each.id]))
        for caveat in dict.fromkeys(caveat for origin in origins for caveat in origin.caveats):
            yield caveat.say(language)
        if ages := [
            _OLD.say(language, id=e.id, days=n) for e in cited if (n := e.age_in_days()) > 1
        ]:
            yield _MAY_HAVE_CHANGED.say(language, ages=listed(ages))
        if self._cut_off:
            yield _CUT_OFF.say(language)
        yield from beyond_the_sources(self._context, language)

    def _named(self, check: Check) -> str:
        text = check.text if len(check.text) <= 60 else f"{check.text[:60]}…"
        if check.cell is None or len(check.cell.value) > 40:
            return text
        return _EVIDENCE_HAS.say(self._log.state.language, text=text, value=check.cell.value)


def conclusion_faults(context: Context, conclusions: Iterable[Conclusion]) -> list[str]:
    return [
        f"In {each.id}, {_failures(context, each.figures)} Correct it by its id, or remove it."
        for each in conclusions
        if each.unverified
    ]


def _failures(context: Context, checks: Iterable[Check]) -> str:
    def told(check: Check) -> str:
        is_hidden = check.cell and context.hides([check.cell.evidence_id])
        return str(replace(check, cell=None) if is_hidden else check)

    failed = [told(check) for check in checks if not check.ok]
    return "these failed the check: " + " ".join(failed[:_MOST_REPORTED])
