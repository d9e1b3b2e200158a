"""What a click in the workbench does."""

from __future__ import annotations

from functools import partial
from typing import assert_never

from ..advice.questions import starters
from ..advice.request import BriefRequest
from ..consultation.engine import Engine, Job
from ..core.errors import InvalidArgumentError
from ..core.files import path_of
from ..core.hints import without_hints
from ..core.language import current_language, say
from ..core.settings import is_public_binder
from . import workbench_messages as requests
from .workbench import Views, Workbench
from .workbench_messages import EvidencePage, LeftOut, NoModel, Omission
from .workbench_parts import evidence_page, report_error
from .workbench_record import programs_text, record_page, save_programs, save_record


def views_of(engine: Engine) -> Views:
    if engine.runner.views is None:
        engine.runner.views = Views(engine.log, engine.screen, partial(_respond, engine))
    return engine.runner.views


def _respond(engine: Engine, view: Workbench, request: requests.AnyRequest) -> object:
    def start(job: Job) -> None:
        engine.runner.start(job, lambda: view.adopt(engine.log.state.turn))

    match request:
        case requests.Greet():
            view.note_seen()
            return None if engine.has_model else _no_model(engine)
        case requests.Leave():
            view.call_roll()
        case requests.Ask():
            start(engine.asking(request.text))
        case requests.Reply():
            start(engine.replying(request.text))
        case requests.Skip():
            start(engine.skipping())
        case requests.Retry():
            start(engine.retrying())
        case requests.RunBrief():
            brief, offered_in = BriefRequest.of(**request.brief), _offered_in(engine, request)
            start(engine.briefing(brief, current_language(), offered_in))
        case requests.AskAgain():
            start(engine.asking_again(request.turn, request.changes))
        case requests.Stop():
            engine.stop()
        case requests.Correct():
            engine.correct(request.id, request.text)
        case requests.AddItem():
            engine.add(request.section, request.fields)
        case requests.EditItem():
            engine.edit(request.id, request.fields)
        case requests.RemoveItem():
            engine.remove(request.id)
        case requests.ShowRows():
            return _rows(engine, request)
        case requests.RenderFailed():
            report_error(engine.log, engine.screen, request.section, request.error)
        case requests.ShowRecord():
            return record_page(engine).model_dump()
        case requests.SaveRecord():
            save_record(engine, request)
            return record_page(engine).model_dump()
        case requests.ShowPrograms():
            return programs_text(engine)
        case requests.SavePrograms():
            save_programs(engine, request.text)
            return programs_text(engine)
        case requests.NextStudent():
            engine.next_student()
        case requests.PreviewReport():
            return _left_out(engine, request)
        case requests.SaveReport():
            return _save_report(engine, request)
        case _:
            assert_never(request)
    return None


def _offered_in(engine: Engine, request: requests.RunBrief) -> int:
    """It is a follow-up, or else another reading of the latest question."""
    state = engine.log.state
    offers = (each.turn for each in state.whole_board.follow_ups if each.brief == request.brief)
    return next(offers, state.turn)


def _no_model(engine: Engine) -> NoModel:
    questions = starters(current_language(), demo=engine.is_demo)
    return {"starters": questions, "is_public": is_public_binder()}


def _rows(engine: Engine, request: requests.ShowRows) -> EvidencePage:
    log = engine.log
    if request.id not in log.frames:
        raise InvalidArgumentError(say("That look-up gave no rows.", "这次查询没有得到数据。"))
    evidence, frame = log.state.evidence[request.id], log.frames[request.id]
    return evidence_page(evidence, frame, request, engine.screen.name)


def _left_out(engine: Engine, request: requests.PreviewReport) -> list[LeftOut]:
    """A turn that was put back stays in the list, so that it can be taken out again."""
    from ..sharing.reports import preview

    if request.audience == "memo":
        return []
    is_for_student = request.audience == "student"
    rows = preview(engine.log, keep_personal=is_for_student, put_back=request.put_back)
    by_turn: dict[int, list[Omission]] = {turn: [] for turn in request.put_back}
    for row in rows.to_dict("records"):
        omission: Omission = {"what": row["what"], "why": row["why"], "text": row["text"]}
        by_turn.setdefault(int(row["turn"]), []).append(omission)
    # All that a student's own report lacks is an earlier student's, or the text of posts.
    last = engine.log.state.former_turns if is_for_student else engine.log.state.turn + 1
    return [
        {"turn": turn, "omissions": omissions, "can_put_back": 0 < turn <= last}
        for turn, omissions in sorted(by_turn.items())
    ]


def _save_report(engine: Engine, request: requests.SaveReport) -> str:
    from ..sharing.reports import export

    omissions = export(
        engine.log,
        path_of(request.path),
        keep_personal=request.audience == "student",
        put_back=request.put_back,
        memo=request.audience == "memo",
    )
    return without_hints(repr(omissions))
