"""A report's charts, drawn as images."""

from __future__ import annotations

from ...consultation.record._items import Visual
from ...consultation.record._log import Log
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language
from ...views._labels import label
from ...views._svg import picture
from ...views.charts._drawing import Drawing
from ...views.workbench._visuals import still_picture, visual_part
from ._shapes import Picture


def picture_of_visual(visual: Visual, log: Log, language: Language, *, with_words: bool) -> Picture:
    part = visual_part(visual, log, log.state)
    drawing, address = part["drawing"], still_picture(part)
    title, caption = (drawing["title"], [drawing["caption"]]) if drawing else ("", [])
    if with_words:
        title = part["title"]
        caption += [label(f"origin_{visual.origin}", language) + ".", visual.rationale]
        if visual.assumptions:
            caption += [label("assumptions", language), visual.assumptions]
    if visual.chart is None:
        caption.append(f"⚠ {label('unchecked', language)}")
    if address is None:
        caption.append(label("needs_widget", language))
    caption += [f"[{id_}]" for id_ in visual.evidence_ids]
    table = drawing["table"] if drawing else []
    return Picture(title, address, " ".join(filter(None, caption)), table)


def picture_of_drawing(drawing: Drawing) -> Picture:
    try:
        address = picture(drawing)
    except InvalidArgumentError:
        address = None
    return Picture(drawing["title"], address, drawing["caption"], drawing["table"])
