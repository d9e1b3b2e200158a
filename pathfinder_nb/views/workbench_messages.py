"""What the kernel and the workbench's page send each other. Their TypeScript is generated."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, Field, TypeAdapter

from ..consultation.events import Ending, Section
from ..core.language import Language
from ..student.attempts import MOST_COURSES, Credit, Mark
from .drawing import Drawing
from .widget import Request

# What the kernel sends to the workbench's page. `scripts/page_types.py` makes its TypeScript.
#
# A field whose name ends in `html` is already escaped. Every other string is plain text.

ItemStatus = Literal[
    "pending",
    "in_progress",
    "completed",
    "blocked",
    "supported",
    "tentative",
    "unverified",
    "open",
    "resolved",
]


class Overview(TypedDict):
    part: Literal["overview"]
    name: str
    demo: bool
    language: Language
    record: str | None
    """The evidence that holds the student's courses."""
    programs: str | None
    """The evidence that holds their majors and minors."""
    former_turns: int
    """How many questions were asked before the present student came."""
    pending: list[str]
    stale: list[Section]


class Draft(TypedDict):
    part: Literal["draft"]
    html: str


class Question(TypedDict):
    question: str
    reason: str
    options: list[str]


class Alternative(TypedDict):
    label: str
    brief: dict[str, Any]


class Reading(TypedDict):
    summary: str
    alternatives: list[Alternative]


class Control(TypedDict):
    """A condition that the answer applied. With no `options`, its value is typed."""

    name: str
    label: str
    value: str
    options: dict[str, str]
    """Each value with its label."""


class Figures(TypedDict):
    """How many code wrote, how many were typed and found in their row, and how many were not."""

    ticked: int
    matched: int
    failed: int


class Usage(TypedDict):
    calls: int
    input: str
    output: str


class Removed(TypedDict):
    """A model's sentence that failed its check."""

    text: str
    reason: str


class Turn(TypedDict):
    part: Literal["turn"]
    turn: int
    question: str
    language: Language
    status: Ending | Literal["running"]
    html: str
    charts: list[Drawing]
    """One for each empty `<figure>` in `html`."""
    bundle: NotRequired[str]
    """The widget that holds the code for them."""
    notes_title_html: str
    notes_html: str
    """The fold that ends the answer, if it has one. The page's small print joins it."""
    citations: list[str]
    """The evidence behind each citation in `html`, in the order of their numbers."""
    is_outdated: bool
    label: str
    notices: list[str]
    removed: list[Removed]
    skipped: list[str]
    """The clarifying questions that the student passed over."""
    clarification: Question | None
    reading: Reading | None
    controls: list[Control]
    can_ask_again: bool
    is_memo: bool
    figures: Figures
    usage: Usage


class Answer(TypedDict):
    """What the student said to a clarifying question."""

    part: Literal["answer"]
    id: str
    turn: int
    question: str
    text: str


class Item(TypedDict):
    part: Literal["item"]
    id: str | None
    section: Section
    turn: int
    by_person: bool
    status: ItemStatus | None
    text: str
    check: str
    cited: list[str]
    html: str
    citations: list[str]
    detail_html: str
    check_html: str
    evidence_ids: list[str]
    """Those of `cited` that the text does not cite itself."""
    brief: dict[str, Any] | None
    retired: NotRequired[bool]
    """It has left the board, and only its own question's cell still shows it."""


class Visual(TypedDict):
    part: Literal["visual"]
    section: Section
    turn: int
    kind: Literal["echarts", "html", "svg", "canvas"]
    title: str
    origin: Literal["evidence", "scenario", "artifacts"]
    rationale: str
    assumptions: str
    evidence_ids: list[str]
    checked: bool
    error: str | None
    drawing: Drawing | None
    markup: str
    script: str
    data: Any
    height: int
    bundle: NotRequired[str]
    """The widget that holds the code for `drawing`."""
    retired: NotRequired[bool]


class Evidence(TypedDict):
    part: Literal["evidence"]
    id: str
    turn: int
    title: str
    rows: int
    date: str
    days: int
    failed: bool
    is_former: bool
    """It is from before the present student came."""


class Sheet(TypedDict):
    """Evidence that has a picture of its own: a plan of courses, or progress to a degree."""

    part: Literal["sheet"]
    turn: int
    html: str
    notes: list[str]
    """Its small print, which goes with the answer's."""


Part = Overview | Draft | Turn | Answer | Item | Visual | Evidence | Sheet


class Heading(TypedDict):
    name: str
    label: str


class Row(TypedDict):
    number: int
    cells: list[str]


class EvidencePage(TypedDict):
    title: str
    fact: str
    """What code says of the cited row."""
    source: str
    notes: list[str]
    links: list[str]
    input: str | None
    """The evidence that this was worked out from."""
    columns: list[Heading]
    rows: list[Row]
    previous: int | None
    next: int | None
    python: str


class NoModel(TypedDict):
    """What the input box says of itself when no model is set."""

    starters: list[str]
    is_public: bool


class RecordRow(BaseModel):
    """It goes both ways."""

    term: str
    course: str
    grade: str
    units: str
    credit: Credit
    mark: Mark | None
    note: str
    unread: str
    """The line that was not understood, if this row stands for one."""


class RecordPage(BaseModel):
    rows: list[RecordRow]
    summary: str
    notes: list[str]
    grades: list[str]
    """To offer in a row's cell."""
    credits: dict[str, str]


class Omission(TypedDict):
    what: str
    why: str
    text: str


class LeftOut(TypedDict):
    """What a report would leave out of one turn."""

    turn: int
    omissions: list[Omission]
    can_put_back: bool


# What the workbench's page can ask of the kernel. Each request names the type of its reply.

Audience = Literal["student", "public", "memo"]


class Greet(Request[NoModel | None]):
    """A view is on the page, so someone can answer a clarifying question."""

    action: Literal["greet"]


class Leave(Request[None]):
    """A view has gone from the page."""

    action: Literal["leave"]


class Ask(Request[None]):
    action: Literal["ask"]
    text: str


class Reply(Request[None]):
    action: Literal["reply"]
    text: str


class Skip(Request[None]):
    action: Literal["skip"]


class Retry(Request[None]):
    action: Literal["retry"]


class RunBrief(Request[None]):
    action: Literal["brief"]
    brief: dict[str, Any]


class AskAgain(Request[None]):
    """With the record as it is now. `changes` are controls' new values; an empty one drops it."""

    action: Literal["ask_again"]
    turn: int
    changes: dict[str, str] = Field(default={}, max_length=40)


class Stop(Request[None]):
    """It also lets a cell that is waiting for an answer end."""

    action: Literal["stop"]


class Correct(Request[None]):
    action: Literal["correct"]
    id: str
    text: str


class AddItem(Request[None]):
    action: Literal["add_item"]
    section: Section
    fields: dict[str, Any]


class EditItem(Request[None]):
    action: Literal["edit_item"]
    id: str
    fields: dict[str, Any]


class RemoveItem(Request[None]):
    action: Literal["remove_item"]
    id: str


class ShowRows(Request[EvidencePage]):
    action: Literal["rows"]
    id: str
    row: int | None = None
    column: str | None = None
    start: int | None = None


class RenderFailed(Request[None]):
    action: Literal["render_failed"]
    section: Section
    error: str


class ShowRecord(Request[RecordPage]):
    action: Literal["show_record"]


class SaveRecord(Request[RecordPage]):
    action: Literal["save_record"]
    rows: list[RecordRow] = Field(default=[], max_length=2 * MOST_COURSES)
    text: str = ""
    is_correction: bool = False


class ShowPrograms(Request[str]):
    """The student's majors and minors, with semicolons between."""

    action: Literal["show_programs"]


class SavePrograms(Request[str]):
    action: Literal["save_programs"]
    text: str = Field(max_length=3_000)


class NextStudent(Request[None]):
    action: Literal["next_student"]


class PreviewReport(Request[list[LeftOut]]):
    action: Literal["preview_report"]
    audience: Audience
    put_back: list[int]


class SaveReport(Request[str]):
    action: Literal["save_report"]
    audience: Audience
    path: str
    put_back: list[int]


AnyRequest = (
    Greet
    | Leave
    | Ask
    | Reply
    | Skip
    | Retry
    | RunBrief
    | AskAgain
    | Stop
    | Correct
    | AddItem
    | EditItem
    | RemoveItem
    | ShowRows
    | RenderFailed
    | ShowRecord
    | SaveRecord
    | ShowPrograms
    | SavePrograms
    | NextStudent
    | PreviewReport
    | SaveReport
)
REQUESTS: TypeAdapter[AnyRequest] = TypeAdapter(
    Annotated[AnyRequest, Field(discriminator="action")]
)
