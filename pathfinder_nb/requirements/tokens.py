"""The words of requirement prose, which prerequisites and change-of-major rules share."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..core.codes import FoundCode, find_codes, parse_code
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..student.attempts import plain

if TYPE_CHECKING:
    from .tree import Requirement

DEEPEST_NESTING = 20

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
COUNT = rf"(?:{'|'.join(_COUNTS)}|[1-9][0-9]?)"

OR_BETTER = r"or (?:better|higher|above|greater)"
_LETTER = r"(?-i:[A-D][+-]?)(?![\w+-])"
# "C or better", "a grade of C or higher", "a minimum grade of C", "no grade lower than a C".
MINIMUM_GRADE = (
    rf"(?:an? )?(?:(?:minimum )?(?:letter )?grades? of )?(?:an? )?\b{_LETTER}(?: grade)? ?"
    rf"{OR_BETTER}"
    r"|(?:an? )?(?:minimum (?:letter )?grades?(?: of|:)?|minimum of|(?:grades? of )?at least"
    rf"|no grades? (?:lower than|below|less than)) (?:an? )?(?:grade of )?{_LETTER}(?: grade)?"
    r"(?= in\b| for\b| or\b| and\b| required\b| ?(?:[,;:.)]|$))"
    rf"|(?:an? )?(?-i:[B-D][+-]?) minimum(?: grade)?\b"
)
# The mark of an item in a list: "1.", "(a)" or "Option B:".
ENUMERATOR = (
    r"(?:(?<!\S)(?<![A-Z]{3} )(?<!and )(?<!\w, )\(?[1-9a-e][.)](?=\s|$)|\b[Oo]ption \w[:.)])"
)

# Slips of the catalog's, as in "(ECN 001B or ECN 001 BV)" and "C- or better or better".
_SPACE_BEFORE_A_SUFFIX = re.compile(r"(?<=[A-Z]{3} \d{3}) (?=[A-Z]{2}\)|[A-Z] is )")
_DOUBLED = re.compile(r"(?<= or better) or better")
_END_OF_A_SENTENCE = re.compile(r";|(?<!\b[A-Za-z])\.(?= [A-Z(]|$)")
_ENROLLED = r"concurrent(?:ly)? (?:enroll?(?:ment|ed)|registration)"
_THESE = (
    rf"(?:the following|these|the)(?: {COUNT})?(?: (?:options|courses|classes|series|sequences))?"
)
_KINDS = {
    "item": rf"(?-i:{ENUMERATOR})(?=\s)|•|(?<!\S)[*-](?!\S)",
    # "Two of", "any one course from the following:", "12 units from", "choose two:".
    "choice": (
        r"(?P<verb>(?:take|complete|choose|select|pass) )?(?:(?:a )?minimum of |at least |any )?"
        rf"\b(?P<count>{COUNT})(?: (?P<units>units?)| courses?| class(?:es)?)?"
        r"(?:(?: chosen| selected)? (?:(?:out )?of|from(?: among)?|among|(?<=units )in)\b"
        rf"(?: {_THESE})?(?: ?:)?|(?(verb):|(?!)))"
    ),
    "grade_before": rf"(?:{MINIMUM_GRADE}) in(?: (?:each|all|both) of)?\b(?! (?:each|all|both)\b)",
    "grade_for_all": (
        rf"(?:each |all |both )?(?:passed )?with (?:{MINIMUM_GRADE})(?: in (?:each|all|both)\b)?:?"
    ),
    "grade": MINIMUM_GRADE,
    "allowed": (
        r"(?:can|may) be (?:taken )?concurrent(?:ly)?(?: with\b)?"
        r"(?: although prior completion is recommended)?|taken previously or concurrently"
        rf"|(?:(?:prior )?completion(?: of)?|prior|previous) or {_ENROLLED}(?: in)?"
        r"|(?:past or concurrent|concurrent or (?:previous|prior)) enroll?ment in"
        rf"|or {_ENROLLED}(?! in)|or concurrent(?:ly)?(?= ?(?:[;.)]|$))"
    ),
    "together": (
        rf"{_ENROLLED}(?: in| required)?|(?:required|must be taken|taken) concurrently"
        r"(?: with\b)?|concurrently"
    ),
    "filler": (
        r"(?:(?:prior|successful|satisfactory) )?completion of\b|must have (?:completed|taken)"
        r"|\b(?-i:I?P) or better"
        r"|prerequisite(?:\(s\)|s)?:|(?:either|both|courses?|(?<=or )complete)\b"
        r"(?= \(? ?(?-i:[A-Z]{3,4}) ?\d)"
        r"|(?:is |are )?required(?= ?(?:[;.,)]|$))"
    ),
    "example": r"(?:such as|e\.g\.?|(?:for )?example|at the level of)(?![\w.])[,:]?",
    "or": r"and/or\b|or\b",
    "and": r"and\b|&",
    "comma": r",",
    "slash": r"/",
    "stop": r";|(?<=\)):|(?<!\b[a-z])(?<!\bPh)\.+(?=[ );]|$)",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "word": rf"[\d.]+ {OR_BETTER}|" r"\w[\w'’-]*(?:[./](?![A-Z]{3,4} ?\d)\w+)*|\S",
}
_TOKEN = re.compile(
    "|".join(f"(?P<_{kind}>{rule})" for kind, rule in _KINDS.items()), re.IGNORECASE
)


@dataclass(eq=False)
class Token:
    kind: str
    start: int
    end: int
    values: tuple[str, ...] = ()
    """A course's keys, of which there are several if it is cross-listed; a grade; or a choice's
    count and what it counts."""
    inner: list[Token] = field(default_factory=list)
    """What a `group` has between its brackets."""
    tree: Requirement | None = None
    """What a `group` means, if it has been read already."""


def tidied(text: str) -> str:
    """On one line, with plain characters. Tokens are cut from this."""
    one_line = " ".join(plain(html.unescape(text)).split())
    return _DOUBLED.sub("", _SPACE_BEFORE_A_SUFFIX.sub("", one_line))


def sentences_in(text: str) -> list[str]:
    """Of a rule, which semicolons part as full stops do."""
    parts = (part.strip(" .") for part in _END_OF_A_SENTENCE.split(tidied(text)))
    return [part for part in parts if part]


def count_of(word: str) -> int:
    return _COUNTS.get(word.lower()) or int(word)


def letter_in(minimum_grade: str) -> str:
    """Of a match of `MINIMUM_GRADE`. It may open with the article "A"."""
    letters: list[str] = re.findall(r"\b[A-D][+-]?(?![a-z]{3})(?!n\b)", minimum_grade)
    return letters[-1]


def tokenize(text: str) -> list[Token]:
    """Brackets become groups. The catalog has stray ones, which are passed over."""
    levels: list[list[Token]] = [[]]
    opened: list[int] = []
    for token in _with_pairs_joined(text, _flat(text)):
        if token.kind == "open":
            if len(opened) == DEEPEST_NESTING:
                raise InvalidArgumentError(
                    say(
                        f"Brackets may nest {DEEPEST_NESTING} deep at most.",
                        f"括号最多嵌套 {DEEPEST_NESTING} 层。",
                    )
                )
            opened.append(token.start)
            levels.append([])
        elif token.kind != "close":
            levels[-1].append(token)
        elif opened:
            inner = levels.pop()
            levels[-1].append(Token("group", opened.pop(), token.end, inner=inner))
    return [token for level in levels for token in level]


def keys_in(tokens: list[Token]) -> tuple[str, ...]:
    found = (t.values if t.kind == "course" else keys_in(t.inner) for t in tokens)
    return tuple(key for keys in found for key in keys)


def split(tokens: list[Token], kinds: Collection[str]) -> tuple[list[list[Token]], list[str]]:
    """The runs between tokens of those kinds, and the kinds that part them."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in kinds:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs, [token.kind for token in tokens if token.kind in kinds]


def _course_or_series(code: FoundCode) -> Token:
    """`MAT 21ABC` is read as `(MAT 21A and MAT 21B and MAT 21C)`."""
    inner: list[Token] = []
    for keys in code.courses:
        inner += [Token("and", code.start, code.end), Token("course", code.start, code.end, keys)]
    return inner[1] if len(inner) == 2 else Token("group", code.start, code.end, inner=inner[1:])


def _with_pairs_joined(text: str, tokens: Iterator[Token]) -> list[Token]:
    """`ECS 32B/36C` is a choice. `PHY 9A/9B`, or two codes side by side, may mean both."""
    joined: list[Token] = []
    for token in tokens:
        before = [each.kind for each in joined[-2:]] if token.kind == "course" else []
        if before[-1:] == ["course"]:
            joined.append(Token("beside", token.start, token.start))
        elif before == ["course", "slash"]:
            first = joined[-2]
            numbers = {code.number for code in map(parse_code, first.values + token.values) if code}
            if text[token.start].isdigit() and len(numbers) > 1:
                joined[-2:] = [Token("course", first.start, token.end, first.values + token.values)]
                continue
        joined.append(token)
    return joined


def _flat(text: str) -> Iterator[Token]:
    codes = {code.start: code for code in find_codes(text, loosely=True)}
    position, is_in_a_list = 0, False
    while match := _TOKEN.search(text, position):
        kind, code = (match.lastgroup or "")[1:], codes.get(match.start())
        if code and kind not in ("item", "choice") and _is_a_course(code, text, is_in_a_list):
            token, is_in_a_list = _course_or_series(code), True
        else:
            token = Token(kind, *match.span(), _values_of(kind, match))
            is_in_a_list = is_in_a_list and kind != "word"
        position = token.end + text.startswith(" ", token.end)  # no kind starts at a space
        yield token


def _is_a_course(code: FoundCode, text: str, is_in_a_list: bool) -> bool:
    if code.form == "full":
        # The catalog has "Mat 108" too, where "age 18" would be no course.
        return code.is_sure or bool(re.fullmatch(r"\w{3} \d{3}", text[code.start : code.end]))
    is_padded = text.startswith("0", code.start)
    return is_in_a_list and (code.form == "listed" or is_padded or not code.number.isdigit())


def _values_of(kind: str, match: re.Match[str]) -> tuple[str, ...]:
    if kind == "choice":
        return str(count_of(match["count"])), "units" if match["units"] else "parts"
    return (letter_in(match[0]),) if kind.startswith("grade") else ()
