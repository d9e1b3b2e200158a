"""Judges a finished answer: what the model must repair, and what the student must be told."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...answers._answer import for_model, for_student
from ...answers._results import CheckedAnswer
from ...core._loop import in_thread
from ...core._privacy import caveat
from ...core.queries._meanings import origins_of
from ...core.text._citations import citations_in
from ...core.text._language import Phrase
from ...core.text._messages import listed
from ..record._events import Ended
from ..record._items import Conclusion, Evidence
from ._board import lacks_conclusion
from ._context import Context
from ._intent import is_about_campus
from .chat._chat import Flaw

_NO_EVIDENCE = caveat(
    "This answer rests on no evidence: it is only the model's word.",
    "此回答没有任何证据支持，只是模型自己的说法。",
)
_NOTHING_CITED = caveat(
    "This answer cites none of what was looked up, so compare it with the evidence yourself.",
    "此回答没有引用任何查到的内容，请自行对照证据。",
)
_OLD = Phrase("“{title}” was fetched {days} days ago", "“{title}”获取于 {days} 天前")
_MAY_HAVE_CHANGED = Phrase("{ages}, and may have changed.", "{ages}，可能已有变化。")
_USERS_OWN = Phrase(
    "This uses data from the notebook ({titles}), which is not official.",
    "此回答使用了笔记本中的数据（{titles}），并非官方数据。",
)
_INCOMPLETE = {
    Flaw.CUT_OFF: caveat(
        "The model's reply was cut off, so this answer is incomplete.",
        "模型的回答被截断了，因此并不完整。",
    ),
    Flaw.FILTERED: caveat(
        "The provider's content filter cut off the reply, so this answer is incomplete.",
        "模型服务商的内容过滤截断了回复，因此回答并不完整。",
    ),
}


@dataclass(frozen=True)
class Review:
    context: Context
    written: str
    """As the model wrote it, with its references."""
    answer: CheckedAnswer
    notices: tuple[str, ...]
    is_complete: bool

    def faults(self) -> list[str]:
        state, found = self.context.log.state, []
        if failed := for_model(self.answer.text, self.answer.figures, self.context.hidden):
            found.append(f"In the answer: {failed} Write it again.")
        own = (each for each in state.board.conclusions if each.turn == state.turn)
        return found + conclusion_faults(self.context, own)

    def ending(self, *more_notices: str) -> Ended:
        return Ended(
            status="answered",
            answer=self.answer.text,
            figures=self.answer.figures,
            facts=self.answer.facts,
            notices=(*self.notices, *more_notices),
            stale=("conclusions",) if lacks_conclusion(self.context.log.state) else (),
        )


async def review_of(context: Context, written: str, flaw: Flaw | None) -> Review:
    def reviewed() -> Review:
        language = context.log.state.language
        answer = context.log.checker.answer(written, language, hidden=context.hidden)
        notices = list(_notices(context, answer))
        if flaw in _INCOMPLETE:
            notices.insert(0, _INCOMPLETE[flaw].say(language))
        return Review(context, written, answer, tuple(notices), flaw not in _INCOMPLETE)

    return await in_thread(reviewed)


def conclusion_faults(context: Context, conclusions: Iterable[Conclusion]) -> list[str]:
    return [
        f"In {each.id}: {for_model(each.text, each.figures, context.hidden)} "
        "Correct it by its id, or remove it."
        for each in conclusions
        if each.unverified and each.author == "model"
    ]


def _notices(context: Context, answer: CheckedAnswer) -> Iterator[str]:
    state = context.log.state
    language = state.language
    if failed := for_student(answer.text, answer.figures, language):
        yield failed
    ids = dict.fromkeys(c.evidence_id for c in citations_in(answer.text) if state.can_cite(c))
    if cited := [state.evidence[id_] for id_ in ids if state.evidence[id_].origin != "student"]:
        yield from _about_evidence(context, cited)
    elif any(each.status == "success" for each in state.current_lookups):
        yield _NOTHING_CITED.say(language)
    elif all(each.status == "error" for each in state.current_lookups) and is_about_campus(
        state.turns[-1].question, answer.text
    ):
        yield _NO_EVIDENCE.say(language)
    yield from context.limits_met(language)


def _about_evidence(context: Context, cited: list[Evidence]) -> Iterator[str]:
    language = context.log.state.language
    if own := [each.title for each in cited if each.origin == "notebook"]:
        yield _USERS_OWN.say(language, titles=listed(own))
    origins = (origin for each in cited for origin in origins_of(context.log.frames[each.id]))
    for warning in dict.fromkeys(each for origin in origins for each in origin.caveats):
        yield warning.say(language)
    old = [(each.title, days) for each in cited if (days := each.age_in_days()) > 1]
    if ages := [_OLD.say(language, title=title, days=days) for title, days in old]:
        yield _MAY_HAVE_CHANGED.say(language, ages=listed(ages))
