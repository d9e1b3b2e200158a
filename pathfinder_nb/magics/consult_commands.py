"""`%consult`, and the `%pathfinder` commands that work on consultations."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.errors import InvalidArgumentError, SettingsError
from ..core.language import Phrase, language_of, say
from ..core.settings import ModelName, ask, load_settings
from ..evidence.meanings import privacy_of
from ..requirements.verdicts import READS_THE_WORDS, STATUS_WORDS
from ..sources.coursescope.service import CourseScope
from .binder import (
    Context,
    Flag,
    Word,
    names_in,
    notes_for_warnings,
    phrase,
    show_help,
    show_note,
    variable,
)
from .degree_commands import programs_in
from .waiting import show_turn

if TYPE_CHECKING:
    from ..consultation.engine import Engine


# Hidden entry of the model's API key.


def ask_for_key() -> None:
    if not (model := load_settings().model):
        raise SettingsError(
            say(
                "Name the model first, with %config Pathfinder.model.",
                "请先用 %config Pathfinder.model 指定模型。",
            )
        )
    name = ModelName.parse(model)
    key = ask(say(f"API key for {name}", f"{name} 的 API 密钥"), hidden=True).strip()
    from ..assistant.models import remember_key

    remember_key(name, key)


# `%consult` and `%%consult`.

_FLAG = re.compile(r"\s*(?:--|—|–|－－)(?P<name>[A-Za-z]+)(?:=|\s+|$)")
_VALUE = re.compile(r"""["“'‘](?P<quoted>[^"”'’]+)["”'’]|\S+?(?:\s*[,，]\s*\S+?)*(?=\s|$)""")
_NO_MODEL = Phrase(
    "No model is set, so answers come from the data alone. To add one, use "
    "%config Pathfinder.model = 'deepseek:deepseek-flash' and %pathfinder key.",
    "尚未设置模型，回答只依据数据。如需添加模型，请用 "
    "%config Pathfinder.model = 'deepseek:deepseek-flash' 和 %pathfinder key。",
)


@dataclass
class _Line:
    question: str = ""
    name: str | None = None
    frames: list[str] = field(default_factory=list)


def consult(context: Context, line: str, cell: str) -> None:
    if f"{line}{cell}".strip() in ("", "--help", "-h"):
        show_help(
            "%consult [flags] QUESTION, or %%consult [flags] with the question in the cell",
            "A model researches the question and fills the workbench. With none set, a brief does.",
            {
                "--with FRAME": "Attach the variable FRAME as evidence; commas separate several",
                "--name NAME": "Ask in the consultation NAME, which is started if need be",
            },
        )
        return
    parsed = _parse(line)
    question = f"{parsed.question}\n{cell}".strip()
    if not question:
        raise InvalidArgumentError(
            say("Write a question after the flags.", "请在选项之后写出问题。")
        )
    frames: dict[str, Any] = {name: variable(name, context.variables) for name in parsed.frames}
    if parsed.name:
        context.session.start_if_new(parsed.name)
    engine = context.session.engine(parsed.name)
    if not engine.has_model and not any(turn.reading for turn in engine.log.state.turns):
        show_note(_NO_MODEL.say(load_settings().language or language_of(question)), "public")
    with notes_for_warnings():
        for name, frame in frames.items():
            context.session.consultation(parsed.name).attach(frame, name)
    show_turn(context, engine, engine.asking(question))


def _parse(line: str) -> _Line:
    """Flags count only before the question, which is never split or expanded."""
    parsed = _Line(line)
    while flag := _FLAG.match(parsed.question):
        name, value = flag["name"].lower(), _VALUE.match(parsed.question, flag.end())
        if name not in ("with", "name"):
            raise InvalidArgumentError(
                say(
                    f"There is no --{name[:40]} here. See %consult --help.",
                    f"这里没有 --{name[:40]} 选项。请查看 %consult --help。",
                )
            )
        if not value:
            raise InvalidArgumentError(say(f"--{name} needs a value.", f"--{name} 需要一个值。"))
        text = value["quoted"] or value[0]
        if name == "name":
            parsed.name = text
        else:
            parsed.frames += [each.strip("${} ") for each in re.split("[,，]", text) if each]
        parsed.question = parsed.question[value.end() :]
    return parsed


# The `%pathfinder` commands that work on consultations.


def _workbench(context: Context, name: Word | None = None, *, dock: bool = False) -> object:
    """workbench [NAME] [--dock]
    Show the consultation, here or at the right. `c = %pathfinder workbench` gives it to Python."""
    named = phrase([name]) if name else None
    if not dock:
        return context.session.consultation(named)
    context.session.dock(named)
    return None


def _reply(context: Context, text: str) -> None:
    """reply TEXT
    Answer the clarifying question, in your own words or by an option's number."""

    engine = context.session.engine()
    show_turn(context, engine, engine.replying(text))


def _skip(context: Context) -> None:
    """skip
    Pass over the clarifying question."""
    engine = context.session.engine()
    show_turn(context, engine, engine.skipping())


def _answers(context: Context) -> pd.DataFrame:
    """answers
    List what you have answered so far."""
    return context.session.consultation().answers


def _correct(context: Context, evidence_id: str, text: str) -> None:
    """correct ID TEXT
    Replace one of your answers."""
    new_id = context.session.consultation().correct(evidence_id, text)
    show_note(say(f"Your answer is now {new_id}.", f"你的回答现在是 {new_id}。"))


def _new(context: Context, name: Word | None = None) -> None:
    """new [NAME]
    Start a new consultation. The earlier ones are kept."""
    started = context.session.add(phrase([name]) if name else None)
    show_note(
        say(
            f"The next question starts a new consultation, {started}.",
            f"下一个问题将开始新的咨询：{started}。",
        )
    )


def _use(context: Context, name: Word) -> None:
    """use NAME
    Go back to a consultation."""
    context.session.use(phrase([name]))


def _list(context: Context) -> pd.DataFrame:
    """list
    List the consultations in this kernel."""
    session = context.session
    rows = [
        (name, name == session.name_in_use, len(each.turns), _source_names(session.engine(name)))
        for name, each in session.consultations.items()
    ]
    return pd.DataFrame(rows, columns=["name", "in_use", "questions", "source"]).set_index("name")


def _source_names(engine: Engine) -> str:
    return ", ".join(map(repr, engine.connections.services()))


def _fork(context: Context, name: Word | None = None, *, step: list[Word] | None = None) -> None:
    """fork [NAME] [--step N]
    Go on in a copy of the consultation, as of now or of a step in its history."""
    if step and not phrase(step).isdecimal():
        raise InvalidArgumentError(
            say(
                "--step takes a number from the consultation's history.",
                "--step 后面应是咨询历史中的步骤编号。",
            )
        )
    copy = context.session.consultation().fork(int(phrase(step)) if step else None)
    named = context.session.add(phrase([name]) if name else None, copy)
    show_note(say(f"Now in the copy {named}.", f"现在使用的是副本 {named}。"))


def _save(context: Context, first: Word, *rest: Word) -> None:
    """save FILE
    Save the consultation, with its evidence and your answers."""
    context.session.consultation().save(path := phrase([first, *rest]))
    show_note(say(f"Saved to {path}.", f"已保存到 {path}。"))


def _load(context: Context, first: Word, *rest: Word, name: list[Word] | None = None) -> object:
    """load FILE [--name NAME]
    Open a saved consultation, and go on in it."""
    path = phrase([first, *rest])
    return context.session.load(path, phrase(name) if name else Path(path).stem)


def _recheck(context: Context) -> pd.DataFrame:
    """recheck
    Run the consultation's queries again, and show which cited figures have changed."""
    return context.session.consultation().recheck()


def _key(_: Context, text: str = "") -> None:
    """key
    Type the model's API key, unseen. It is kept in the kernel's memory only."""
    if text:
        raise InvalidArgumentError(
            say(
                "Write only %pathfinder key. A key on this line is saved with the notebook: "
                "delete it.",
                "请只写 %pathfinder key。写在这一行的密钥会随笔记本保存，请把它删掉。",
            )
        )
    ask_for_key()
    show_note(say("The key is kept until the kernel stops.", "密钥会保留到内核停止为止。"))


CONSULTATION_COMMANDS = (
    _workbench,
    _reply,
    _skip,
    _answers,
    _correct,
    _new,
    _use,
    _list,
    _fork,
    _save,
    _load,
    _recheck,
    _key,
)


# The `%pathfinder` commands that need no model.


def _brief(
    context: Context,
    *courses: Word,
    course: Flag = None,
    professor: Flag = None,
    major: Flag = None,
    program: Flag = None,
    plan: Flag = None,
    review: Flag = None,
    my_major: Flag = None,
    subject: Flag = None,
    forum: Flag = None,
    done: Flag = None,
    completed: Flag = None,
    gpa: Flag = None,
    focus: Flag = None,
    language: Flag = None,
) -> None:
    """brief [--course C] [--professor P] [--major M] [--plan TARGETS] [--forum WORDS]
    Fill the workbench from data alone. Commas make a shortlist or a comparison.
    --program P gives progress to a degree, --subject CODE writes an advisor's memo, and
    --review PLAN checks a plan. It also takes --my-major M, --done COURSE=GRADE, --gpa N,
    --focus WORD and --language en|zh."""
    from ..advice.request import BriefRequest

    lists = {"course": course or courses, "professor": professor, "major": major, "plan": plan}
    given: dict[str, Any] = {name: names_in(words) for name, words in lists.items() if words}
    texts = {"subject": subject, "forum": forum, "gpa": gpa, "focus": focus}
    texts |= {"review": review, "my_major": my_major}
    given |= {name: phrase(words) for name, words in texts.items() if words}
    given |= {"program": programs_in(program) or None}
    request = BriefRequest.of(completed=_record(done or completed), **given)
    engine = context.session.engine()
    show_turn(context, engine, engine.briefing(request, phrase(language or [])))


def _prereqs(context: Context, first: Word, *rest: Word, done: Flag = None) -> pd.DataFrame:
    """prereqs COURSE [--done C=GRADE]
    Follow a course's prerequisites back, and check them against the courses that you have done."""
    course: Any = names_in([first, *rest])
    chain = context.session.service(CourseScope).prerequisites(course, _record(done))
    holds = privacy_of(chain)
    for row in chain[chain["depth"] == 0].to_dict("records"):
        note = f"{row['course']}: {_verdict(row)}{_catalogs_words(row)} {READS_THE_WORDS.say()}"
        show_note(note, *holds)
    return chain


def _verdict(row: dict[Any, Any]) -> str:
    if pd.isna(row["status"]):
        return ""
    status = say(f"{row['status']}.", f"{STATUS_WORDS[row['status']].zh}。")
    return f"{status} {row['reasons']} "


def _catalogs_words(row: dict[Any, Any]) -> str:
    if pd.isna(row["prerequisites"]):
        return say("Catalog: none shown.", "课程目录：未列出。")
    return say(f"Catalog: {row['prerequisites']}", f"课程目录：{row['prerequisites']}")


def _record(words: Flag) -> Any:
    return names_in(words) if words else None


BRIEF_COMMANDS = (_brief, _prereqs)
