"""The campus's rules, from our data file or from an office's own."""

from __future__ import annotations

import functools
import re
import string
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, PositiveFloat, ValidationError

from ..core.codes import parse_code
from ..core.errors import FileError
from ..core.files import path_of, read_file
from ..core.grades import POINTS
from ..core.language import Phrase, say
from ..core.messages import explain
from ..core.names import name_key
from ..core.shell import configured

_OURS = Path(__file__).with_name("campus.toml")
_LARGEST_FILE = 2**20
_FAULT = Phrase("The campus's rules in {name} cannot be used.", "{name} 中的校规无法使用。")

_Model = TypeVar("_Model", bound=BaseModel)

AP, PLACEMENT_EXAM = "AP ", " placement exam"
"""What stands before or after an exam's name, in a record."""
PLACEMENT = re.compile(
    r"(?<!advanced )\bplacement(?: by)? (?:exam(?:ination)?|test|requirement)s?\b"
    r"|(?<!advanced )\bplacement\b(?=\W*$|\W+(?:pass|fail|n?p\b))|(?:分级|分班|定级)(?:考试|测试)",
    re.IGNORECASE,
)


def _key(written: str) -> str:
    code = parse_code(written)
    if not code or not code.subject:
        raise ValueError(say(f"{written} is not a course code", f"{written} 不是课程代码"))
    return code.key


def _letter(written: str) -> str:
    if written not in POINTS:
        raise ValueError(say(f"{written} is not a letter grade", f"{written} 不是字母成绩"))
    return written


_Key = Annotated[str, AfterValidator(_key)]
_Letter = Annotated[str, AfterValidator(_letter)]
_Words = Annotated[str, Field(pattern=r"\w")]
_Areas = Annotated[tuple[_Words, ...], Field(min_length=1)]
_Score = Annotated[int, Field(ge=1, le=5)]


@functools.lru_cache(maxsize=1024)
def _pattern(words: str) -> str:
    """For the same words with any spacing or punctuation. Chinese has no spaces to go by."""
    letters = (map(re.escape, word) for word in re.findall(r"\w+", words))
    spelled = (r"\.?".join(word) for word in letters)
    spaced = r"\W{0,3}".join("(?:and|&)" if word == r"a\.?n\.?d" else word for word in spelled)
    ending = "(?![a-z0-9])" if words[-1].isdigit() else "(?![a-z])"
    return f"(?<![a-z]){spaced}{ending}" if words.isascii() else spaced


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class ClassStanding(_Section, frozen=True):
    freshman: float
    sophomore: float
    junior: float
    senior: float


class Load(_Section, frozen=True):
    full_time: PositiveFloat
    on_pace: PositiveFloat
    most: PositiveFloat


class AcademicStanding(_Section, frozen=True):
    good_gpa: PositiveFloat
    lowest_gpa: PositiveFloat
    incomplete_units: PositiveFloat
    minimum_progress: PositiveFloat
    declare_by: PositiveFloat
    change_by: PositiveFloat


class PlacementExam(_Section, frozen=True):
    words: Annotated[tuple[_Words, ...], Field(min_length=1)]
    subjects: tuple[str, ...]


class Repeats(_Section, frozen=True):
    highest_grade: _Letter
    replaceable_units: Annotated[float, Field(ge=0)]
    repeatable_numbers: frozenset[int]


class EntryLevelWriting(_Section, frozen=True):
    highest_grade: _Letter
    courses: frozenset[_Key]


class Courses(_Section, frozen=True):
    form_suffixes: tuple[Annotated[str, Field(pattern="^[A-Z]$")], ...]


class Transfer(_Section, frozen=True):
    semester_unit: PositiveFloat
    uc_campuses: tuple[_Words, ...]

    def names_a_uc(self, text: str) -> bool:
        """Another campus. A town's name alone is none, as in "Berkeley City College"."""
        before = r"(?:\buc|\buniversity of california)\W*(?:at )?"
        return any(
            re.search(("" if name.isupper() else before) + rf"\b{re.escape(name)}\b", text, re.I)
            for name in self.uc_campuses
        )


class Equivalent(_Section, frozen=True):
    scores: frozenset[_Score]
    courses: Annotated[tuple[_Key, ...], Field(min_length=1)]
    may_still_be_taken: bool = False


class ApExam(_Section, frozen=True):
    words: tuple[_Words, ...] = ()
    units: Annotated[float, Field(ge=0, le=30)]
    group: str | None = None
    stands_for: tuple[Equivalent, ...] = ()


class ApCredit(_Section, frozen=True):
    confirmed: bool
    lowest_score: _Score
    meets: _Letter
    exams: dict[_Words, ApExam]

    def exam_named(self, text: str) -> tuple[str | None, str]:
        """The exam with the longest name in the text, and the text without that name."""
        names = [(word, name) for name, exam in self.exams.items() for word in (name, *exam.words)]
        for word, name in sorted(names, key=lambda pair: -len(pair[0])):
            if found := re.search(_pattern(word), text, re.IGNORECASE):
                return name, f"{text[: found.start()]} {text[found.end() :]}"
        return None, text

    def equivalents(self, exam: str, score: int) -> list[Equivalent]:
        found = self.exams.get(exam.removeprefix(AP))
        return [each for each in found.stands_for if score in each.scores] if found else []

    def group_of(self, exam: str) -> str:
        found = self.exams.get(exam.removeprefix(AP))
        return (found and found.group) or exam

    def may_still_be_taken(self, key: str) -> bool:
        equivalents = (each for exam in self.exams.values() for each in exam.stands_for)
        return any(each.may_still_be_taken and key in each.courses for each in equivalents)


class College(_Section, frozen=True):
    name: str
    upper_division: PositiveFloat | None = None
    has_a_ceiling: bool = True
    confirmed: bool = True
    group: str | None = None
    majors: tuple[str, ...] = ()


class DegreeRules(_Section, frozen=True):
    units: Annotated[float, Field(gt=0, le=400)]
    gpa: PositiveFloat
    ceiling: PositiveFloat
    lower_division_transfer: PositiveFloat
    pass_share: Annotated[float, Field(ge=0, le=1)]
    colleges: Annotated[tuple[College, ...], Field(min_length=1)]


class Breadth(_Section, frozen=True):
    units: PositiveFloat
    least: PositiveFloat
    most: PositiveFloat
    areas: _Areas


class Literacy(_Section, frozen=True):
    units: PositiveFloat
    areas: _Areas
    often_in: tuple[str, ...] = ()
    confirmed: bool = True


class Composition(_Section, frozen=True):
    units: PositiveFloat
    confirmed: bool
    courses: frozenset[_Key]
    series: frozenset[_Key] = frozenset()

    def has(self, key: str) -> bool:
        return key in self.courses or key.rstrip(string.ascii_uppercase) in self.series


class GeneralEducation(_Section, frozen=True):
    breadth: Breadth
    literacies: tuple[Literacy, ...]
    composition: Composition


def _ours(section: str) -> Any:
    """For a section that an office's copy lacks."""
    return getattr(_our_rules(), section)


class CampusRules(_Section, frozen=True):
    format: Literal[1]
    standing: ClassStanding
    load: Load
    major_groups: dict[str, tuple[str, ...]] = {}
    placement_exams: dict[_Words, PlacementExam]
    repeats: Repeats
    entry_level_writing: EntryLevelWriting
    courses: Courses
    transfer: Transfer
    ap: ApCredit
    academic_standing: AcademicStanding = Field(default_factory=lambda: _ours("academic_standing"))
    degree: DegreeRules = Field(default_factory=lambda: _ours("degree"))
    general_education: GeneralEducation = Field(default_factory=lambda: _ours("general_education"))

    def college_of(self, major: str) -> College:
        for college in self.degree.colleges:
            own = (*college.majors, *self.major_groups.get(college.group or "", ()))
            if name_key(major) in map(name_key, own):
                return college
        return self.degree.colleges[0]

    def placement_exams_in(self, text: str) -> tuple[set[str], str]:
        """The exams named right beside the word "placement", and the text without them.

        "High school chemistry and the Mathematics Placement Requirement" names only one.
        """
        exams = self.placement_exams
        name = "|".join(_pattern(word) for key in exams for word in (key, *exams[key].words))
        names = rf"(?:{name})(?:(?: and | ?[&/和] ?)(?:{name}))*"
        whole = re.compile(rf"(?:{names} ?)?(?:{PLACEMENT.pattern})(?: (?:in|for) {names})?", re.I)
        found = " ".join(each[0] for each in whole.finditer(text))
        return self.exams_named(found), whole.sub(" ", text)

    def exams_named(self, text: str) -> set[str]:
        """The placement exams whose subject the text names."""
        return {
            name
            for name, exam in self.placement_exams.items()
            for word in (name, *exam.words)
            if re.search(_pattern(word), text, re.IGNORECASE)
        }


def campus_rules() -> CampusRules:
    place = configured("campus_rules")
    return _our_rules() if place is None else read_data_file(path_of(place), CampusRules, _FAULT)


@functools.cache
def _our_rules() -> CampusRules:
    return read_data_file(_OURS, CampusRules, _FAULT)


def read_data_file(path: Path, model: type[_Model], fault: Phrase) -> _Model:
    """TOML that an office may edit, so it is read anew once it has changed."""
    changed_at = path.stat().st_mtime_ns if path.is_file() else 0
    found: _Model = _read(path, changed_at, model, fault)
    return found


@functools.lru_cache(maxsize=8)
def _read(path: Path, _changed_at: int, model: type[BaseModel], fault: Phrase) -> Any:
    try:
        text = read_file(path, _LARGEST_FILE).decode("utf-8-sig")
        return model.model_validate(tomllib.loads(text))
    except ValidationError as error:
        cause = explain(error)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        cause = f"{error}."
    raise FileError(fault.say(name=path.name) + say(" ", "") + cause)
