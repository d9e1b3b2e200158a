"""A plan as a board: live, static, and exported."""

from __future__ import annotations

import base64
import functools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

import pandas as pd
import traitlets

from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Language, Phrase
from ..core.privacy import output_metadata
from ..core.terms import Term
from ..planning.columns import PLAN
from ..planning.request import PlanRequest, WhatIf, unit_cap
from ..student.attempts import IN_PROGRESS
from . import plan_layout
from .documents import Document, Markup, Sheet, Table, as_html, as_page, as_workbook
from .labels import TEMPLATES, date_span, label
from .plan_layout import ROW, Column, arrows_of, columns_of
from .plan_messages import REQUESTS, Card, Change, Choice, Save, View
from .widget import BundledWidget

# The board's fixed words. The page gets them from the kernel, in the board's language.

_WORDS = {
    "plan": Phrase("Course plan", "选课计划"),
    "units": Phrase("{value} units", "{value} 学分"),
    "unit": Phrase("1 unit", "1 学分"),
    "demo": Phrase("Invented campus", "虚构的演示校园"),
    "rating": Phrase("★ {value} of 5 ({n})", "★ {value} / 5（{n}）"),
    "gpa": Phrase("GPA {value}", "绩点 {value}"),
    "minimum": Phrase("{grade} or better", "需 {grade} 或以上"),
    "needs": Phrase("After or with {courses}", "先修或同修：{courses}"),
    "has_assumption": Phrase("assumes", "有假设"),
    "added": Phrase("added", "新增"),
    "moved": Phrase("moved", "已移动"),
    "failed": Phrase("failed", "不及格"),
    "repeated": Phrase("again", "重修"),
    "key_chain": Phrase("the longest chain", "最长的先修链"),
    "key_before": Phrase("must come first", "须先修"),
    "key_with": Phrase("in the same term", "同学期修读"),
    "key_minimum": Phrase("≥ the grade that you need", "≥ 需要达到的成绩"),
    "key_rating": Phrase(
        "★ best-rated recent professor (ratings)", "★ 近期评分最高的教授（评分条数）"
    ),
    "key_gpa": Phrase("GPA: official (letter grades)", "绩点：官方平均绩点（字母成绩人数）"),
    "assumptions": Phrase("What this plan assumes", "本计划的前提假设"),
    "reasons": Phrase("Why each course is there", "每门课的安排理由"),
    "notes": Phrase("Notes", "说明"),
    "term": Phrase("Term", "学期"),
    "course": Phrase("Course", "课程"),
    "why": Phrase("Why", "原因"),
    "rule": Phrase("The rule", "依据"),
    "assumes": Phrase("Assumes", "前提假设"),
    "prerequisites": Phrase("Its own prerequisites", "它自己的先修要求"),
    "colon": Phrase(": ", "："),
    # The controls.
    "max_units": Phrase("Most units a term", "每学期学分上限"),
    "add_summer": Phrase("Add a summer…", "加入夏季学期…"),
    "cautious": Phrase("Cautious plan", "稳妥方案"),
    "every_summer": Phrase("Every summer", "每个夏季学期"),
    "pin": Phrase("Pin here", "固定在本学期"),
    "ban": Phrase("Ban", "排除"),
    "fail": Phrase("What if I fail this?", "如果不及格会怎样？"),
    "fail_current": Phrase("What if I fail…", "如果在修课不及格…"),
    "move_to": Phrase("Move to", "移到"),
    "move": Phrase("Move", "移动"),
    "pinned": Phrase("Pin {course}", "固定 {course}"),
    "placed": Phrase("{course} in {term}", "{course} 排在{term}"),
    "banned": Phrase("Without {course}", "不修 {course}"),
    "failing": Phrase("Fail {course}", "{course} 不及格"),
    "undo": Phrase("Undo: {what}", "撤销：{what}"),
    "save_page": Phrase("Page for an advisor", "给顾问的单页"),
    "save_sheet": Phrase("xlsx", "xlsx"),
    "working": Phrase("Planning…", "正在规划…"),
    "hint": Phrase(
        "Choose a course to see why it is there, and to change it. Keys: arrows choose, Shift+← → "
        "move, P pins, B bans, F fails.",
        "选择一门课，可查看安排理由并作调整。按键：方向键选择，Shift+← → 移动，P 固定，B 排除，"
        "F 假设不及格。",
    ),
}


def words_in(language: Language) -> dict[str, str]:
    """With their `{places}` still open."""
    return {name: each.zh if language == "zh" else each.en for name, each in _WORDS.items()}


# A plan as HTML. The live board, its static form, the workbench and the page all use it.


_SOURCE = Phrase("Worked out from the catalog as read on {day}.", "根据 {day} 读取的课程目录算出。")
_PERSONAL = Phrase(
    "Worked out from the student's own record, unverified, and the catalog as read on {day}.",
    "根据学生自述（未经核实）的成绩记录和 {day} 读取的课程目录算出。",
)
_CATALOG_DATE = Phrase("The catalog is dated {days}.", "课程目录的日期为 {days}。")


@dataclass(frozen=True)
class Picture:
    """All that is shown of a plan."""

    columns: list[Column]
    summary: Sequence[str]
    changes: Sequence[str]
    warnings: Sequence[str]
    notes: Sequence[str]
    is_personal: bool
    language: Language

    @classmethod
    def of(cls, frame: pd.DataFrame, language: Language, notes: Sequence[str] = ()) -> Picture:
        """A frame that was saved has lost its `pf.info`, so its notes can be given."""
        details: dict[str, Any] = {}
        with suppress(InvalidArgumentError):
            details, notes = info(frame).details, notes or info(frame).notes
        changes, warnings = details.get("changes", ()), details.get("warnings", ())
        is_personal = details.get("is_personal", set(frame.get("prov_source", ())) != {"derived"})
        small_print = [note for note in notes if note not in warnings]
        return cls(
            columns_of(frame, details.get("calendar", ())),
            [line for line in details.get("summary", ()) if line not in changes],
            changes,
            warnings,
            [*small_print, *_source(frame, language, is_personal)],
            is_personal,
            language,
        )

    @property
    def rows(self) -> list[dict[Any, Any]]:
        return [card.row for column in self.columns for card in column.cards]

    @property
    def is_demo(self) -> bool:
        return any(row.get("prov_demo") for row in self.rows)

    @property
    def depth(self) -> int:
        """The most courses in one term."""
        return max((len(column.cards) for column in self.columns), default=0)

    @functools.cached_property
    def assumptions(self) -> dict[str, list[str]]:
        """Each with the courses that it is made for."""
        found: dict[str, list[str]] = {}
        for row in self.rows:
            for line in (row["assumes"] or "").splitlines():
                found[line] = list(dict.fromkeys([*found.get(line, ()), row["course"]]))
        return found

    def html(self, part: str, **options: object) -> str:
        """`part` is a macro of board.html."""
        words, arrows = words_in(self.language), arrows_of(self.columns)
        values = {"plan": self, "words": words, "arrows": arrows, "size": plan_layout}
        macros = TEMPLATES.get_template("board.html").make_module(values)
        return str(getattr(macros, part)(**options))

    def reasons(self) -> str:
        """Why each course is there, and the rule's own words, as a table in HTML."""
        words = words_in(self.language)
        rows = [
            [
                column.term.say(self.language),
                *(card.row[n] or "" for n in ("course", "why", "rule")),
            ]
            for column in self.columns
            for card in column.cards
        ]
        return as_html([Table([words[name] for name in ("term", "course", "why", "rule")], rows)])

    def text(self) -> str:
        words, lines = words_in(self.language), [*self.summary, *self.changes, *self.warnings]
        for column in self.columns:
            units = words["units"].format(value=f"{column.units:g}")
            lines.append(f"{column.term.say(self.language)} · {units}")
            lines += [f"  {card.row['course']:9}{card.row['why']}" for card in column.cards]
        if self.assumptions:
            lines.append(words["assumptions"])
            lines += [f"  {', '.join(keys)}: {line}" for line, keys in self.assumptions.items()]
        return "\n".join([*lines, *self.notes])


def plan_html(frame: pd.DataFrame, language: Language, notes: Sequence[str] = ()) -> str:
    """With its own styles and no script. Without its styles it is still a list of terms."""
    return Picture.of(frame, language, notes).html("whole")


def _source(frame: pd.DataFrame, language: Language, is_personal: bool) -> list[str]:
    lines = []
    if day := date_span(frame, "prov_requested_at"):
        lines.append((_PERSONAL if is_personal else _SOURCE).say(language, day=day))
    if days := date_span(frame, "prov_as_of"):
        lines.append(_CATALOG_DATE.say(language, days=days))
    if any(frame.get("prov_demo", ())):
        lines.append(label("demo_rows", language))
    return [" ".join(lines)] if lines else []


# A plan as one page to print, or as a workbook.

# In CSS pixels: what both Letter and A4 leave when turned sideways, and what each part takes.
_PAGE_WIDTH, _PAGE_HEIGHT = 975, 700
_COLUMN_WIDTH, _HEADINGS, _LINE, _LETTER = 176, 250, 22, 7.5
_WIDEST_CELL = 60


def page(frame: pd.DataFrame, language: Language) -> bytes:
    picture = Picture.of(frame, language)
    style = picture.html("page_style", zoom=_zoom_to_fit(picture))
    blocks = [Markup(picture.html("printed"))]
    return as_page(Document(words_in(language)["plan"], language, blocks, style))


def _zoom_to_fit(picture: Picture) -> float:
    """CSS cannot shrink a page to its content, so the content's height is estimated."""
    texts = [*picture.summary, " ".join(picture.changes), *picture.warnings]
    texts += [*picture.assumptions, *picture.notes]
    rules = [line for row in picture.rows for line in (row["rule"] or " ").splitlines()]

    def lines(text: str, width: float) -> int:
        # By bytes, since a Chinese character is wider than a letter.
        return math.ceil(len(text.encode(errors="replace")) * _LETTER / width)

    def fits(zoom: float) -> bool:
        width = _PAGE_WIDTH / zoom
        count = sum(lines(text, width) for text in texts)
        count += sum(lines(rule, width * 0.55) for rule in rules)
        height = _HEADINGS + picture.depth * ROW + count * _LINE
        return height * zoom <= _PAGE_HEIGHT and len(picture.columns) * _COLUMN_WIDTH <= width

    return next((percent / 100 for percent in range(100, 10, -1) if fits(percent / 100)), 0.1)


def workbook(frame: pd.DataFrame, language: Language) -> bytes:
    picture, words = Picture.of(frame, language), words_in(language)
    labels = {column.name: column.label.say(language) for column in PLAN.columns if column.label}
    headings = [labels.get(name, name) for name in frame.columns]
    widths = [
        min(max(len(str(value)) for value in [heading, *frame[name].dropna()]) + 3, _WIDEST_CELL)
        for name, heading in zip(frame.columns, headings, strict=True)
    ]
    rows = Sheet(words["plan"], [headings, *frame.itertuples(index=False)], "C2", widths)
    notes = [*picture.summary, *picture.changes, *picture.warnings, *picture.notes]
    return as_workbook([rows, Sheet(words["notes"], ([line] for line in notes))])


FORMATS = {"html": page, "xlsx": workbook}


# The live board. The kernel draws it and plans again; the page only chooses and asks.

_LATER_TERMS = 4


class PlanBoard(BundledWidget):
    _bundle_name = "plan"
    _words = traitlets.Dict().tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        plan: pd.DataFrame,
        request: PlanRequest,
        replan: Callable[[PlanRequest], pd.DataFrame],
        language: Language,
    ) -> None:
        self.plan = plan
        """The plan that is shown now, with the changes made on the board."""
        self._request, self._replan, self._language = request, replan, language
        super().__init__(_words=words_in(language), _view=self._drawn())

    def __repr__(self) -> str:
        return Picture.of(self.plan, self._language).text()

    def _static_form(self) -> tuple[str, str]:
        picture = Picture.of(self.plan, self._language)
        return picture.html("whole"), picture.text()

    def _output_metadata(self) -> dict[str, Any]:
        return output_metadata("personal" if self._request.is_personal else "public")

    def _respond(self, request: dict[str, Any]) -> str | None:
        asked = REQUESTS.validate_python(request)
        if isinstance(asked, Save):
            return base64.b64encode(FORMATS[asked.format](self.plan, self._language)).decode()
        changed = self._changed_by(asked)
        # If there is no such plan, the error is shown and the board stays as it was.
        self.plan, self._request = self._replan(changed), changed
        self._view = dict(self._drawn())
        return None

    def _changed_by(self, asked: Change) -> PlanRequest:
        if asked.kind == "cap":
            return replace(self._request, max_units=unit_cap(asked.value))
        if asked.kind == "undo":
            what_if = self._request.what_if
            return replace(self._request, what_if=self._undos().get(asked.value, what_if))
        return self._request.changed_by(WhatIf.of(**{asked.kind: asked.value}))

    def _undos(self) -> dict[str, WhatIf]:
        """Each change in words, with what would be left without it."""
        now, language = self._request.what_if, self._language
        words, undos = words_in(language), {}
        for key, term in now.placed.items():
            name = words["pinned"].format(course=key)
            if term is not None:
                name = words["placed"].format(course=key, term=term.say(language))
            undos[name] = now.without_course(key)
        for key in now.bans:
            undos[words["banned"].format(course=key)] = now.without_course(key)
        for key in now.fails:
            others = tuple(each for each in now.fails if each != key)
            undos[words["failing"].format(course=key)] = replace(now, fails=others)
        for year in now.summers:
            years = tuple(each for each in now.summers if each != year)
            undos[Term.of(year, "summer").say(language)] = replace(now, summers=years)
        if now.every_summer:
            undos[words["every_summer"]] = replace(now, every_summer=False)
        if now.cautious:
            undos[words["cautious"]] = replace(now, cautious=False)
        return undos

    def _drawn(self) -> View:
        request, language = self._request, self._language
        picture = Picture.of(self.plan, language)
        terms = request.calendar(len(picture.columns) + _LATER_TERMS)
        springs = (term for term in terms[: len(picture.columns)] if term.season == "spring")
        summers = [Term.of(term.year, "summer") for term in springs]
        taking = (key for key, grade in request.student.completed.items() if grade == IN_PROGRESS)
        current = [key for key in taking if key not in request.what_if.fails]

        def choice(term: Term) -> Choice:
            return {"value": str(term), "label": term.say(language)}

        return {
            "language": language,
            "head_html": picture.html("styles") + picture.html("head"),
            "board_html": picture.html("board", live=True),
            "foot_html": picture.html("foot"),
            "cards": [list(map(_card, column.cards)) for column in picture.columns],
            "terms": list(map(choice, terms)),
            "summers": [choice(term) for term in summers if term not in terms],
            "in_progress": [{"value": key, "label": key} for key in current],
            "max_units": request.max_units,
            "undos": list(self._undos()),
            "offers_cautious": info(self.plan).details["has_cautious_plan"],
        }


def _card(placed: plan_layout.Card) -> Card:
    cells = {name: value for name, value in placed.row.items() if name in Card.__required_keys__}
    return cast(Card, {"name": placed.name, **cells})
