"""A consultation as one HTML page, as Markdown, or as a workbook of its evidence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

from ..answers._results import Check
from ..consultation.record._log import Log
from ..core._errors import InvalidArgumentError
from ..core._files import write_file
from ..views._labels import label
from ..views._links import web_link
from ..views._markdown import with_anchors
from ..views._templates import TEMPLATES
from ..views.workbench._parts import sources
from ..views.workbench._static_board import board_values
from ._omissions import Omissions
from ._redaction import redacted
from ._sources import listed_sources
from ._workbook import workbook


def export(log: Log, omissions: Omissions) -> None:
    writers = {".html": _html, ".htm": _html, ".md": _markdown, ".xlsx": workbook}
    if (writer := writers.get(omissions.path.suffix.lower())) is None:
        raise InvalidArgumentError("Name a file that ends in .html, .md or .xlsx.")
    log = redacted(log, omissions)
    language = log.state.language
    small_print = [
        *[label("demo", language)] * (log.state.campus == "demo"),
        label("exported", language, day=f"{datetime.now(UTC):%Y-%m-%d}"),
        label("independent", language),
        omissions.text(language),
    ]
    write_file(omissions.path, writer(log, small_print))


def _values(log: Log, small_print: Sequence[str]) -> dict[str, Any]:
    state = log.state
    parts = {
        key: make(state, *made_from) | {"order": order}
        for order, (key, made_from, make) in enumerate(sources(log, state))
    }
    return board_values(parts, range(state.turn + 1), state.turn) | {
        "holds": (),
        "evidence": (),
        "sources": listed_sources(log),
        "small_print": small_print,
        "language": state.language,
    }


def _html(log: Log, small_print: Sequence[str]) -> bytes:
    values = _values(log, small_print)
    board = with_anchors(TEMPLATES.get_template("workbench.html").render(values))
    notices = files("pathfinder_nb.views").joinpath("static/THIRD-PARTY-LICENSES.txt")
    page = TEMPLATES.get_template("report.html").render(
        values, board=board, web_link=web_link, licences=notices.read_text("utf-8")
    )
    return page.encode(errors="replace")


def _markdown(log: Log, small_print: Sequence[str]) -> bytes:
    values, state = _values(log, small_print), log.state
    say = values["say"]

    def marked(text: str, figures: Sequence[Check] = ()) -> str:
        for end in sorted({each.end for each in figures if not each.ok}, reverse=True):
            text = f"{text[:end]} (⚠ {say('unverified')}){text[end:]}"
        return _inert(text)

    blocks = [f"# {say('report')}", *map(_plain, small_print)]
    for turn, part in zip(state.turns, values["turns"], strict=True):
        blocks.append(f"## {_plain(turn.question)}")
        given = (each for each in values["answers"] if each["turn"] == part["turn"])
        blocks += [_plain(f"{a['question']} {say('you_said')}: {a['text']}") for a in given]
        blocks += [marked(turn.answer, turn.figures), _plain(turn.clarification or "")]
        blocks += [f"> {_plain(notice)}" for notice in turn.notices]
        checked = "figures_checked" if part["figures"]["total"] else "nothing_checked"
        blocks += [say(checked, **part["figures"])] * bool(turn.answer)
    for section in values["sections"]:
        blocks.append(f"## {say(section)}" + f" (⚠ {say('stale')})" * (section in values["stale"]))
        lines = []
        parts = (each for each in values["items"] if each["section"] == section)
        for item, part in zip(getattr(state.board, section), parts, strict=True):
            words = [marked(part["text"], getattr(item, "figures", ()))]
            words += [_inert(getattr(item, "reason", "") or getattr(item, "note", ""))]
            words += [f"{say('to_check')} {_inert(part['check'])}"] * bool(part["check"])
            words += [f"[{id_}]" for id_ in part["evidence_ids"]]
            tags = (part["status"], "by_person" * part["by_person"])
            words += [f"*{say(tag)}*" for tag in tags if tag]
            lines.append("- " + " ".join(" ".join(words).split()))
        blocks.append("\n".join(lines) or say(f"{section}_empty"))
    blocks.append(f"## {say('evidence')}")
    for source in values["sources"]:
        blocks += _source_blocks(source, say("rows_shown", shown=len(source["rows"]), **source))
    return "\n\n".join(filter(None, blocks)).encode(errors="replace") + b"\n"


def _source_blocks(source: dict[str, Any], how_many: str) -> list[str]:
    blocks = [f"### {source['id']}: {_plain(source['title'])}"]
    blocks += map(_plain, [source["about"], *source["notes"]])
    blocks += [f"<{link}>" for link in source["links"]]
    if not source["rows"]:
        return blocks
    table = [["", *map(_plain, source["columns"])], ["---"] * (len(source["columns"]) + 1)]
    for row in source["rows"]:
        cells = (f"<{c.replace('|', '%7C')}>" if web_link(c) else _plain(c) for c in row["cells"])
        table.append([f"{source['id']}.{row['number']}", *cells])
    return [*blocks, "\n".join(f"| {' | '.join(line)} |" for line in table), how_many]


def _plain(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", " ".join(str(text).split()))


def _inert(markdown: str) -> str:
    """Keeps its lists and emphasis, but no viewer can find a tag, a link or an image in it."""
    return re.sub(r"\]([(:])", r"]\\\1", markdown.replace("<", "&lt;"))
