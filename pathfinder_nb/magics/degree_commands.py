"""The `%pathfinder` commands for a degree: progress, a comparison of programs, and near minors."""

from __future__ import annotations

import contextlib
import itertools
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from ..core.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError, PathfinderWarning
from ..core.frames import info
from ..core.language import Phrase
from ..core.services import default_service
from ..requirements.programs.names import Title, split_track
from ..sources.catalog.service import Catalog
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from .binder import Context, Flag, Word, each_value, names_in, phrase, show_note

_NO_MAJOR = Phrase(
    "No major is named, so this has only the university's requirements and general education. "
    "Name yours, as in %pathfinder my-major Economics.",
    "没有指定专业，所以这里只有全校要求和通识教育要求。请写出你的专业，"
    "例如 %pathfinder my-major Economics。",
)
_REMEMBERED = Phrase(
    "Remembered with your courses: {programs}.", "已和你的课程一起记下：{programs}。"
)
_NONE_REMEMBERED = Phrase(
    "No major is remembered. Name yours, as in %pathfinder my-major Economics.",
    "还没有记下专业。请写出你的专业，例如 %pathfinder my-major Economics。",
)
_NO_RECORD = Phrase(
    "There is no record yet. Give yours with %pathfinder record, or with --done COURSE=GRADE.",
    "还没有成绩记录。请用 %pathfinder record 或 --done 课程=成绩 给出。",
)
_ONE_PROGRAM = Phrase(
    "--degree and --track go with one program's name. For several, write each in full, as in "
    "Economics AB: Policy; Statistics minor.",
    "--degree 和 --track 只能与一个专业名称连用。如有多个专业，请分别写全，"
    "例如 Economics AB: Policy; Statistics minor。",
)
_NAME_A_TRACK = Phrase(
    " Put yours after a colon, as in {name}: {track}",
    "请把你的方向写在冒号后，例如 {name}: {track}",
)
_USE_SEMICOLONS = Phrase(
    " If you meant several, put a semicolon between them.", "如果是多个专业，请用分号隔开。"
)
_THE_RULE = Phrase(". The rule for changing into it: {status}.", "。转入该专业的规定：{status}。")
_NO_MINOR = Phrase(
    "No minor is within three courses of this record.",
    "按这份成绩记录，没有哪个辅修能在三门课以内完成。",
)


def _my_major(context: Context, *programs: Word) -> None:
    """my-major [PROGRAM; ...|clear]
    Show your majors and minors, or set them for the consultation in use. They are kept with your
    record, and serve wherever you name no other."""
    consultation = context.session.consultation()
    if named := programs_in(programs):
        is_cleared = len(programs) == 1 and programs[0].text.lower() == "clear"
        with _mistaken_commas(named):
            consultation.programs = None if is_cleared else named
    if own := "; ".join(consultation.programs):
        show_note(_REMEMBERED.say(programs=own), "personal")
    else:
        show_note(_NONE_REMEMBERED.say(), "public")


def _progress(
    context: Context,
    *programs: Word,
    program: Flag = None,
    degree: Flag = None,
    track: Flag = None,
    record: Flag = None,
    done: Flag = None,
    substitutions: Flag = None,
    waivers: Flag = None,
    advisor: Flag = None,
    gpa: Flag = None,
    export: Flag = None,
) -> pd.DataFrame:
    """progress [PROGRAM; ...] [--degree AB|BS|Minor] [--track T] [--export FILE]
    What your record has met of a degree, and what is left: a draft from the published catalog, and
    never the registrar's audit. Put a semicolon between programs, or give each a --program. It
    takes --done C=GRADE, --record $r and --gpa N, and an advisor's --substitutions REQUIRED=TAKEN,
    --waivers C and --advisor NAME."""
    from ..planning import progress

    chosen = programs_chosen(context, programs_in(programs, program), degree, track)
    lists = {"substitutions": substitutions, "waivers": waivers}
    given: dict[str, Any] = {name: names_in(words) for name, words in lists.items() if words}
    given |= {"advisor": phrase(advisor or []) or None, "gpa": phrase(gpa or []) or None}
    student, catalog = context.record_given(record or done), context.session.service(Catalog)
    with _no_warnings():
        made = progress(student, catalog, chosen, **given)
    if student is None:
        show_note(_NO_RECORD.say(), "public")
    if not chosen:
        show_note(_NO_MAJOR.say(), "public")
    if export:
        made.export(phrase(export))
    return made


def _compare(
    context: Context,
    *programs: Word,
    program: Flag = None,
    record: Flag = None,
    done: Flag = None,
    start: Flag = None,
    max_units: Flag = None,
) -> pd.DataFrame:
    """compare PROGRAM; PROGRAM ... [--start TERM] [--max-units N] [--done C=GRADE]
    What if I switch? For each major or minor: the units that count, those left, the last term, and
    the rule for changing into it. Your own, from my-major, come first."""
    from ..planning import compare

    session, student = context.session, context.record_given(record or done)
    texts = {"start": start, "max_units": max_units}
    given: dict[str, Any] = {name: phrase(words) for name, words in texts.items() if words}
    grades, rules = default_service(Grades, demo=session.demo), session.service(CourseScope)
    catalog, named = session.service(Catalog), programs_in(programs, program)
    with _mistaken_commas(named), _no_warnings():
        compared = compare(student, catalog, named, grades, rules, major=session.programs, **given)
    _show_in_words(compared)
    if student is None:
        show_note(_NO_RECORD.say(), "public")
    return compared


def _minors(context: Context, *, record: Flag = None, done: Flag = None) -> pd.DataFrame:
    """minors [--done C=GRADE]
    The minors that your record is within three courses of."""
    from ..planning import near_minors

    student = context.record_given(record or done)
    if student is None:  # before every minor's page is read for nothing
        raise InvalidArgumentError(_NO_RECORD.say())
    with _no_warnings():
        near = near_minors(student, context.session.service(Catalog))
    if near.empty:
        show_note(_NO_MINOR.say(), "personal")
    _show_in_words(near)
    return near


DEGREE_COMMANDS = (_my_major, _progress, _compare, _minors)


def _show_in_words(frame: pd.DataFrame) -> None:
    """A wide frame hides most of its columns, and these words are the answer."""
    from ..evidence.wording import Table, fact_line

    table = Table("", frame, {})
    for row in range(len(frame)):
        line = fact_line(table, row)
        if "may_change" in frame and pd.notna(status := frame["may_change"].iloc[row]):
            line += _THE_RULE.say(status=table.columns["may_change"].choices[status].say())
        show_note(line, "personal")
    for note in info(frame).notes:
        show_note(note, "personal")


def _no_warnings() -> contextlib.AbstractContextManager[None]:
    """Each is among the result's notes, which its page or `_show_in_words` gives."""
    return warnings.catch_warnings(action="ignore", category=PathfinderWarning)


# From the words of a line to programs.


def programs_chosen(
    context: Context, named: list[Any], degree: Flag, track: Flag
) -> list[pd.DataFrame]:
    """Each as `Catalog.program` gives it. With none named, they are the student's own."""
    named = named or context.session.programs
    if (degree or track) and not (len(named) == 1 and isinstance(named[0], str)):
        raise InvalidArgumentError(_ONE_PROGRAM.say())
    catalog = context.session.service(Catalog)
    return [
        _read(catalog, each, degree, track) if isinstance(each, str) else each for each in named
    ]


def _read(catalog: Catalog, name: str, degree: Flag, track: Flag) -> pd.DataFrame:
    try:
        with _mistaken_commas([name]):
            return catalog.program(name, phrase(degree or []) or None, phrase(track or []) or None)
    except AmbiguousNameError as error:
        first = str(error.candidates[0])
        if track or Title.of(first):  # a candidate then goes where the words that were typed are
            raise
        how = _NAME_A_TRACK.say(name=split_track(name)[0].strip(), track=first)
        raise AmbiguousNameError(f"{error}{how}", candidates=error.candidates) from None


@contextlib.contextmanager
def _mistaken_commas(named: list[Any]) -> Iterator[None]:
    """Every other list on a line is parted by commas, so people will try them here."""
    try:
        yield
    except NotFoundError as error:
        if any(isinstance(each, str) and "," in each for each in named):
            error.args = (f"{error}{_USE_SEMICOLONS.say()}",)
        raise


def programs_in(*given: Sequence[Word] | None) -> list[Any]:
    """Semicolons, quotes and variables part programs. Commas do not, since titles have them."""
    found: list[Any] = []
    for value in (value for words in given for value in each_value(words or [])):
        for is_whole, run in itertools.groupby(value, key=lambda word: word.kind == "whole"):
            if is_whole:
                found += (each for word in run for each in _items(word.value))
            else:
                names = (name.strip(", ") for name in re.split("[;；]", phrase(run)))
                found += filter(None, names)
    return found


def _items(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | pd.Series) else [value]
