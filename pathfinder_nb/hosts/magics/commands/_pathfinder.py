"""`%pathfinder`."""

from __future__ import annotations

from ....core._errors import InvalidArgumentError
from ....core.queries._registry import all_sources, service_class
from ....core.text._language import Phrase, say
from .._output import choose, show_help, show_note
from ..parsing._command import Commands, Context
from ..parsing._words import Word, phrase
from . import _advising, _consultations, _planning, _record, _roster, _sharing
from ._files import file_commands
from ._forum import FORUM, share_forum
from ._queries import COURSESCOPE, QueryMagic
from ._status import status

_DEMO_ON = Phrase(
    "The demo campus is on: every course, person and review is invented. "
    "Its subjects are CALC, CODE, COIN, DATA, MOLE and WORD.",
    "演示校园已开启：所有课程、人物和评价均为虚构。学科有 CALC、CODE、COIN、DATA、MOLE 和 WORD。",
)
_DEMO_OFF = Phrase("The demo campus is off.", "演示校园已关闭。")
_ANOTHER_CONSULTATION = Phrase(
    " Demo and real evidence never mix, so the consultation in use is now {now}, not {before}. "
    "To go back, write %pathfinder use {before}.",
    "演示数据与真实数据不能混用，所以当前使用的是 {now}，而不再是 {before}。"
    "要切换回去，请输入 %pathfinder use {before}。",
)


def _demo(context: Context, switch: Word | None = None) -> None:
    """demo [off]
    Use the invented demo campus in every magic, or go back to the real services."""
    choice = phrase([switch]).lower() if switch else "on"
    if choice not in ("on", "off"):
        raise InvalidArgumentError(
            say(
                "Write %pathfinder demo, or %pathfinder demo off.",
                "请写 %pathfinder demo 或 %pathfinder demo off。",
            )
        )
    session = context.session
    before = session.name_in_use
    session.switch_demo(on=choice == "on")
    note = _DEMO_ON.say() if session.demo else _DEMO_OFF.say()
    if before and before != session.name_in_use:
        now = session.name_in_use or say("a new one", "一个新的咨询")
        note += _ANOTHER_CONSULTATION.say(before=before, now=now)
    show_note(note, "public")


def _chart(context: Context, frame: Word, kind: Word | None = None) -> object:
    """chart FRAME [KIND]
    Draw the variable FRAME, with the chart that fits it or any of pf.charts."""
    from ....api import _charts

    charts = {name.replace("_", "-"): getattr(_charts, name) for name in _charts.__all__}
    return choose("chart", kind.text if kind else "auto", charts)(context.value_of(frame))


def _explore(context: Context, frame: Word, *, themes: list[Word] | None = None) -> object:
    """explore FRAME [--themes THEMES]
    Filter and read the reviews or forum hits in the variable FRAME. With the result of
    pf.stats.themes, each theme opens its reviews."""
    from ....api._widgets import explore

    return explore(context.value_of(frame), context.value_of(themes[0]) if themes else None)


def _glossary(
    context: Context, *source: Word, en: list[Word] | None = None, zh: list[Word] | None = None
) -> object:
    """glossary [FILE|URL|default|off] [--en HEADING] [--zh HEADING]
    Use an office's approved wording in every consultation, and show it. The flags say which
    column is which, where the headings do not."""
    from ....api._glossary import Glossary

    session, name = context.session, phrase(source)
    if name.lower() in ("default", "off"):
        session.use_glossary(Glossary() if name.lower() == "default" else None)
    elif name:
        columns = {field: phrase(words) for field, words in {"en": en, "zh": zh}.items() if words}
        session.use_glossary(Glossary.load(name, columns=columns))
    return session.glossary


COMMANDS = Commands(
    "%pathfinder",
    (
        _demo,
        _chart,
        _explore,
        *_record.COMMANDS,
        *_planning.COMMANDS,
        *_roster.COMMANDS,
        *_advising.COMMANDS,
        *_consultations.COMMANDS,
        *_sharing.COMMANDS,
        share_forum,
        _glossary,
        status,
    ),
)


def source_magics() -> dict[str, QueryMagic]:
    """`%pathfinder NAME`, for each source that has no magic of its own."""
    return {
        source.name: QueryMagic(
            f"%pathfinder {source.name}",
            service_class(source),
            file_commands(service_class(source)),
        )
        for source in all_sources()
        if source not in (COURSESCOPE.source, FORUM.source)
    }


def run_command(context: Context, line: str) -> object:
    name, *rest = line.split(maxsplit=1) or ["help"]
    if name.lower() in COMMANDS.by_name:
        return COMMANDS.run(context, line)
    magics = source_magics()
    if name in ("help", "--help", "-h"):
        queries = {f"{each} QUERY": magic.source.description for each, magic in magics.items()}
        see_also = "See also %coursescope, %cc98 and %consult."
        show_help("%pathfinder COMMAND", see_also, COMMANDS.help_rows | queries)
        return None
    chosen = choose("%pathfinder", name, {**COMMANDS.by_name, **magics})
    if isinstance(chosen, QueryMagic):
        return chosen.run(context, "".join(rest))
    return COMMANDS.run(context, line)
