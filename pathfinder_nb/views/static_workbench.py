"""The workbench as a document, for readers with no kernel."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest

from ..consultation.events import SECTIONS, Section
from ..consultation.state import State
from .documents import Block, Figure, Folded, Items, Markup, Paragraph, Styled, Words, as_html
from .labels import label
from .markdown import CHART_PLACE, without_buttons
from .workbench_messages import Control, Evidence, Item, Part, Sheet, Turn, Visual
from .workbench_parts import picture_if_any, still_picture


def static_board(parts: Collection[Part], turns: Collection[int], state: State) -> str:
    """Of the parts that belong to those turns."""
    return without_buttons(as_html(_Layout(parts, turns, state).blocks()))


class _Layout:
    def __init__(self, parts: Collection[Part], turns: Collection[int], state: State) -> None:
        self._overview = next(part for part in parts if part["part"] == "overview")
        self._titles = {part["id"]: part["title"] for part in parts if part["part"] == "evidence"}
        self._shown = [
            part
            for part in parts
            if part["part"] != "overview"
            and part["part"] != "draft"
            and min(part["turn"], state.turn) in turns
        ]
        self._stale = self._overview["stale"] if state.turn in turns else []
        self._said_above = "\n".join(state.turns[number - 1].answer for number in turns if number)
        self._outdated = {n for n, turn in enumerate(state.turns, 1) if turn.is_outdated}

    def blocks(self) -> Iterator[Block]:
        name, is_demo = self._overview["name"], self._overview["demo"]
        title = self._say("consultation", name=name) if name else self._say("unnamed")
        yield Paragraph(
            [Styled("small", title), Styled("em", self._say("demo") if is_demo else "")]
        )
        for part in self._shown:
            if part["part"] == "turn":
                yield from self._turn(part)
        if self._stale or any(part["part"] in ("item", "visual") for part in self._shown):
            for section in SECTIONS:
                yield from self._section(section)
        if evidence := [part for part in self._shown if part["part"] == "evidence"]:
            listed = Items([[Paragraph(self._evidence(each))] for each in evidence])
            yield Folded(self._say("evidence"), [listed])

    def _turn(self, turn: Turn) -> Iterator[Block]:
        own = [part for part in self._shown if part["turn"] == turn["turn"]]
        yield Paragraph(Styled("strong", turn["question"]))
        for part in own:
            if part["part"] == "answer":
                yield Paragraph(f"{part['question']} {self._say('you_said')}: {part['text']}")
        yield from (Paragraph([each, self._say("skipped")]) for each in turn["skipped"])
        if turn["reading"]:
            yield Paragraph(turn["reading"]["summary"], "small print")
        if turn["is_outdated"]:
            yield Paragraph(self._say("outdated"), "warning")
        for html, chart in zip_longest(turn["html"].split(CHART_PLACE), turn["charts"]):
            yield Markup(html)
            if chart:
                yield Figure(chart["title"], picture_if_any(chart), chart["caption"])
        yield Paragraph(self._conditions(turn["controls"]), "small print")
        sheets = [part for part in own if part["part"] == "sheet"]
        yield from (Markup(sheet["html"]) for sheet in sheets)
        yield from (Paragraph(notice, "warning") for notice in turn["notices"])
        if removed := [[Paragraph(["⚠", e["text"], e["reason"]])] for e in turn["removed"]]:
            yield Folded(self._say("taken_out"), [Items(removed)])
        if asked := turn["clarification"]:
            yield Paragraph([Styled("strong", asked["question"]), asked["reason"]])
            yield Items([[Paragraph(option)] for option in asked["options"]], "numbers")
        if turn["status"] == "needs_input":
            yield Paragraph(Styled("em", self._say("how_to_reply")))
        if failed := turn["figures"]["failed"]:
            yield Paragraph(self._say("figures_failed", count=failed), "small print")
        if notes := as_html(self._notes(turn, sheets)):
            title = turn["notes_title_html"] or self._say("notes")
            yield Markup(f"<details><summary>{title}</summary>{notes}</details>")
        yield Paragraph(self._sources(turn["citations"]), "small print")

    def _conditions(self, controls: Sequence[Control]) -> str:
        named = (
            self._say("condition", label=c["label"], value=c["options"].get(c["value"], c["value"]))
            for c in controls
        )
        return " · ".join(named)

    def _notes(self, turn: Turn, sheets: Sequence[Sheet]) -> Iterator[Block]:
        yield Markup(turn["notes_html"])
        yield from (Paragraph(note, "small print") for sheet in sheets for note in sheet["notes"])
        if turn["status"] == "answered":
            counts = {kind: count for kind, count in turn["figures"].items() if count}
            checked: list[Words] = [
                self._say(f"figures_{kind}", count=count)
                for kind, count in counts.items()
                if kind != "failed"
            ]
            remarks = [turn["label"], checked if counts else self._say("no_figures")]
            yield Paragraph([*remarks, self._say("opinions")], "small print")
        if turn["usage"]["calls"]:
            yield Paragraph(self._say("usage", **turn["usage"]), "small print")

    def _section(self, section: Section) -> Iterator[Block]:
        stale = f"⚠ {self._say('stale')}" if section in self._stale else ""
        yield Paragraph([Styled("strong", self._say(section)), stale])
        own = [p for p in self._shown if p["part"] == "item" and p["section"] == section]
        new = [item for item in own if not self._is_repeat(item)]
        items = [self._item(item) for item in new]
        if len(new) < len(own):
            items.insert(0, [Paragraph(self._say("as_above"))])
        yield Items(items or [[Paragraph(self._say(f"{section}_empty"))]])
        for part in self._shown:
            if part["part"] == "visual" and part["section"] == section:
                yield self._visual(part)

    def _is_repeat(self, item: Item) -> bool:
        is_cited_conclusion = item["section"] == "conclusions" and bool(item["citations"])
        return is_cited_conclusion and not item["by_person"] and item["text"] in self._said_above

    def _item(self, item: Item) -> list[Block]:
        lines: list[Block] = [_div(item["html"])]
        lines.append(_div(item["detail_html"]))
        if item["check_html"]:
            lines.append(_div(f"{self._say('to_check')} {item['check_html']}"))
        tags: list[str] = [item["status"]] if item["status"] else []
        if item["by_person"]:
            tags.append("by_person")
        elif item["turn"] in self._outdated:
            tags.append("outdated_tag")
        remarks: list[Words] = [Styled("em", self._say(tag)) for tag in tags]
        if item["section"] != "plan":
            remarks.append(Styled("small", self._sources(item["citations"], item["evidence_ids"])))
        return [*lines, Paragraph(remarks)]

    def _visual(self, visual: Visual) -> Figure:
        image, error = still_picture(visual), visual["error"]
        missing = self._say("render_error", error=error) if error else self._say("needs_widget")
        caption: list[Words] = [
            Styled("em", self._say(f"origin_{visual['origin']}")),
            self._sources([], visual["evidence_ids"]),
            "" if visual["checked"] else f"⚠ {self._say('unchecked')}",
            "" if image else missing,
            visual["drawing"]["caption"] if visual["drawing"] else "",
            visual["rationale"],
        ]
        if visual["assumptions"]:
            caption += [self._say("assumptions"), visual["assumptions"]]
        return Figure(visual["title"], image, Styled("small", caption))

    def _evidence(self, each: Evidence) -> str:
        facts = [self._say("failed") if each["failed"] else self._say("rows", rows=each["rows"])]
        facts.append(each["date"])
        if each["days"] > 1:
            facts.append(self._say("days_old", days=each["days"]))
        return f"{each['title']} ({', '.join(facts)})"

    def _sources(self, numbered: Sequence[str], others: Iterable[str] = ()) -> str:
        """Where nothing can be clicked, each citation's number is explained: "[1][3] Reviews"."""
        numbers = dict.fromkeys([*numbered, *others], "")
        for number, id_ in enumerate(numbered, 1):
            numbers[id_] += f"[{number}]"
        named = (f"{marks} {self._titles.get(id_, '')}".strip() for id_, marks in numbers.items())
        return self._say("source", names="; ".join(named)) if numbers else ""

    def _say(self, name: str, /, **values: object) -> str:
        return label(name, self._overview["language"], **values)


def _div(html: str) -> Markup:
    return Markup(f"<div>{html}</div>" if html else "")
