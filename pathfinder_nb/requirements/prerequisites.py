"""Reads the catalog's prerequisites as a tree."""

from __future__ import annotations

import html
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..core.codes import course_key, parse_code, series_keys
from ..core.errors import InvalidArgumentError
from ..core.language import say
from .tree import AllOf, AnyOf, Condition, Course, Prerequisites, Recommended, Requirement, Unclear

# Cuts a prerequisite's text into courses, grades, connectives, brackets and other words.

DEEPEST_NESTING = 20

_GRADE = r"(?-i:[A-D][+-]?)"
_ENROLLED = r"concurrent(?:ly)? (?:enroll?(?:ment|ed)|registration)"
_KINDS = {
    "course": (
        # An English word is a subject only in capitals, as FOR is.
        r"(?<![\w.])(?P<subjects>(?!(?:and|or|in|of|to|gpa|on|at|a)\b)"
        r"(?:(?-i:[A-Z]{2,4})(?:/(?-i:[A-Z]{3}))*"
        r"|(?!for|the|top|age|any|all)[a-z]{3}(?= ?\d{3}| ?\d+[a-z]{1,3}\b(?<!th|st|nd|rd)|\d)))"
        r" ?0?(?P<number>\d{1,3}(?:abcd?|(?-i:[A-Z]{1,3})|[a-z]{1,2}"
        r"|(?<=\d{3}) (?-i:[A-Z]{2}(?=\))|[A-Z](?= is )))?)(?!\w|\.\d)"
    ),
    # "MAT 21A, 21B", but not "MAT 21A or 8 units".
    "bare": r"\b(?:\d{1,3}(?-i:[A-Z]{1,3})\b|(?<=\w/)\d{2,3}\b(?!\.\d)"
    r"|\d{2,3}(?= ?(?:[,;)]|\.(?!\d)|$| (?:or|and)\b(?! "
    "more))))",
    "grade_before": rf"(?:an? )?(?:grade of )?(?P<leading>{_GRADE}) or (?:better|higher|above) "
    "in\b",
    "grade_for_all": (
        rf"(?:each |all |both )?(?:passed )?with (?:an? )?(?:minimum )?(?:grade of )?(?:an? )?"
        rf"(?P<shared>{_GRADE})(?: grade)? or (?:better|higher|above)"
    ),
    "grade": rf"\b(?P<own>{_GRADE}) ?or (?:better|higher|above)",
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
        r"|prerequisite(?:\(s\)|s)?:|(?:either|both|courses?)\b(?= \(? ?(?-i:[A-Z]{3}) ?\d)"
        r"|(?:is |are )?required(?= ?(?:[;.,)]|$))"
    ),
    "example": r"(?:such as|e\.g\.?|(?:for )?example|at the level of)(?![\w.])[,:]?",
    "or": r"and/or\b|or\b",
    "and": r"and\b|&",
    "comma": r",",
    "slash": r"/",
    "stop": r";|(?<=\)):|(?<!\b[a-z])(?<!\bPh)\.+(?= |\)|$)",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "word": r"\w[\w'’-]*(?:[./](?![A-Z]{3} ?\d)\w+)*|\S",
}
_TOKEN = re.compile(
    "|".join(f"(?P<_{kind}>{rule})" for kind, rule in _KINDS.items()), re.IGNORECASE
)


@dataclass
class Token:
    kind: str
    start: int
    end: int
    values: tuple[str, ...] = ()
    """A course's keys, of which there are several if it is cross-listed; or a grade."""
    inner: list[Token] = field(default_factory=list)
    """What a `group` has between its brackets."""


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


def courses_in(tokens: list[Token]) -> tuple[str, ...]:
    found = (t.values if t.kind == "course" else courses_in(t.inner) for t in tokens)
    return tuple(key for keys in found for key in keys)


def _course_or_series(keys: tuple[str, ...], start: int, end: int) -> Token:
    """`MAT 21ABC` is read as `(MAT 21A and MAT 21B and MAT 21C)`."""
    inner: list[Token] = []
    for same in zip(*map(series_keys, keys), strict=True):
        inner += [Token("and", start, end), Token("course", start, end, same)]
    return inner[1] if len(inner) == 2 else Token("group", start, end, inner=inner[1:])


def _with_pairs_joined(text: str, tokens: Iterator[Token]) -> list[Token]:
    """`ECS 32B/36C` is a choice. `PHY 9A/9B`, or two codes side by side, may mean both."""
    joined: list[Token] = []
    for token in tokens:
        before = [each.kind for each in joined[-2:]]
        if token.kind == "course" and before[-1:] == ["course"]:
            joined.append(Token("slash", token.start, token.start))
        elif token.kind == "course" and before == ["course", "slash"]:
            first = joined[-2]
            numbers = {code.number for code in map(parse_code, first.values + token.values) if code}
            if text[token.start].isdigit() and len(numbers) > 1:
                joined[-2:] = [Token("course", first.start, token.end, first.values + token.values)]
                continue
        joined.append(token)
    return joined


def _flat(text: str) -> Iterator[Token]:
    subjects: list[str] = []
    for match in _TOKEN.finditer(text):
        kind = (match.lastgroup or "")[1:]
        if kind == "course":
            subjects = match["subjects"].split("/")
        if kind in ("course", "bare") and subjects:
            keys = tuple(course_key(each + (match["number"] or match[0])) for each in subjects)
            yield _course_or_series(keys, *match.span())
            continue
        if kind in ("word", "bare"):
            kind, subjects = "word", []
        grade = match["leading"] or match["shared"] or match["own"]
        yield Token(kind, *match.span(), (grade,) if grade else ())


# Reads the catalog's words as a tree. Whatever it cannot be sure of becomes a `Condition`.

LONGEST_TEXT = 5_000

_MOST_ALTERNATIVES = 8
_JOINS = ("or", "and", "comma", "slash")
_NOTHING = AllOf()
_PAGE_FURNITURE = re.compile(r"\b(?:Learning Activities|Grade Mode|General Education):.*")
_ADVICE = re.compile(
    r"(?i)\b(?:recommend(?:ed)?|encouraged?|preferred|preferable|desirable|helpful|suggested)\b"
)
_INSISTS = re.compile(
    r"(?i)(?<!not )\b(?:required|must)\b|\b(?:however|(?:although|but)(?! not))\b"
)
_ENDS_A_DEMAND = re.compile(r"(?i)(?:instructor|(?<!not )required|standing|or better)\W*$")
_WAY_ROUND = re.compile(
    r"(?i)(?:(?:the|an?|its|their|by|with) )?(?:equivalents?\b|(?:consent|permission|approval)\b"
    r"|instructor(?:'s)? (?:consent|permission|approval))"
)
# After these, a list of courses is no list of requirements.
_CHANGES_THE_SENSE = re.compile(
    r"(?i)\b(?:such as|e\.?g|i\.?e|example|other than|not|no|except|including|following)\b|:"
)
_ONE_FROM = re.compile(r"(?i)(?:any )?one (?:course )?(?:from|of)(?: the following)? ?:?")
_SEVERAL = re.compile(r"(?i)\b(?:two|three|four|\d|courses|year|series|sequence|completion|if)\b")
_Operand = list[Token]


def parse(text: str | None) -> Prerequisites:
    """A catalog's prerequisite text as a `tree`, with its `ways_round` and the original `text`."""
    if not isinstance(text, str) and pd.api.types.is_scalar(text) and pd.isna(text):
        text = ""
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise InvalidArgumentError(
            say(
                f"Give one text, of at most {LONGEST_TEXT:,} characters.",
                f"请提供一段文本，最多 {LONGEST_TEXT:,} 个字符。",
            )
        )
    plain = " ".join(unicodedata.normalize("NFKC", html.unescape(text)).split())
    plain = _PAGE_FURNITURE.sub("", re.sub("[−–‑]", "-", re.sub("[\u200b\ufeff]", "", plain)))
    parser = _Parser(plain)
    tree = _NOTHING if plain.lower().strip(".") == "none" else parser.clauses(tokenize(plain))
    return Prerequisites(text.strip(), tree, tuple(dict.fromkeys(parser.ways_round)))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self.ways_round: list[str] = []

    def clauses(self, tokens: list[Token]) -> Requirement:
        """Semicolons and full stops mean "and", unless the next word is "or"."""
        parts: list[Requirement] = []
        alternatives = 0
        for clause in self._split_clauses(tokens):
            rest = clause[1:] if clause[0].kind in _JOINS else clause
            if clause[0].kind != "or" or not parts or _ADVICE.search(self._words(rest)):
                parts.append(self._clause(rest))
            elif self._is_way_round(rest):
                parts.append(self._after_way_round(rest))
            elif rest and alternatives == _MOST_ALTERNATIVES:
                return self._opaque(tokens)
            elif rest:
                alternatives += 1
                other = self._clause(rest)
                of_all = _any([_all(parts), other])
                of_last = _all([*parts[:-1], _any([parts[-1], other])])
                parts = [Unclear((of_all, of_last)) if len(parts) > 1 else of_all]
            parts = [part for part in parts if part is not _NOTHING]
        return _all(parts)

    def _split_clauses(self, tokens: list[Token]) -> list[list[Token]]:
        """Advice after a demand, as in "X required, Y recommended", is a clause of its own."""
        clauses = []
        for clause in _split(tokens, ["stop"])[0]:
            cuts = [
                at
                for at, token in enumerate(clause)
                if token.kind == "comma"
                and _ENDS_A_DEMAND.search(self._words(clause[:at])[-30:])
                and _ADVICE.search(self._text, token.end, clause[-1].end)
            ]
            clauses += [clause[: cuts[-1]], clause[cuts[-1] + 1 :]] if cuts else [clause]
        return [clause for clause in clauses if clause]

    def _after_way_round(self, tokens: list[Token]) -> Requirement:
        """In "or equivalent, graduate standing", the standing may be asked of everyone."""
        operands, joins = _split(tokens, ["and", "comma"])
        extra = [
            each
            for each in operands[1:]
            if each
            and each[0].kind not in ("or", "course")
            and not self._words(each).startswith("with")
        ]
        self.ways_round.append(self._words(tokens))
        if not joins or not extra:
            return _NOTHING
        return Unclear((Condition(self._words(extra[0])), _NOTHING))

    def _clause(self, tokens: list[Token]) -> Requirement:
        own_words = " ".join(self._words([t]) for t in tokens if t.kind not in ("group", "allowed"))
        if not _ADVICE.search(own_words):
            return self._list(tokens)
        if _INSISTS.search(own_words):
            return self._opaque(tokens)
        named = [Course(key) for key in dict.fromkeys(courses_in(tokens))]
        either = any(token.kind == "or" for token in tokens)
        return Recommended((_any if either else _all)(named) if named else self._opaque(tokens))

    def _list(self, tokens: list[Token]) -> Requirement:
        if not tokens:
            return _NOTHING
        if introduced := self._introduced_list(tokens):
            return introduced
        tokens, shared = _without_shared_terms(_unwrapped(tokens))
        operands, joins = _split(tokens, _JOINS)
        if "or" in joins:
            # "X or equivalent of Y or Z": the way round runs to the end.
            for at in range(1, len(operands)):
                if joins[at - 1] == "or" and self._is_way_round(operands[at]):
                    before = tokens[: tokens.index(operands[at][0])]
                    tail = tokens[len(before) :]
                    if not courses_in(operands[at]) and courses_in(tail):
                        break
                    head = self._joined(
                        before, *_tidy(operands[:at], joins[: at - 1]), ends_in_or=True
                    )
                    return _with(_all([head, self._after_way_round(tail)]), shared)
        return _with(self._joined(tokens, *self._without_ways_round(operands, joins)), shared)

    def _introduced_list(self, tokens: list[Token]) -> Requirement | None:
        """ "One course from X, Y", or "a course in ecology, such as X or Y"."""
        lead = list(itertools.takewhile(lambda token: token.kind == "word", tokens))
        rest = tokens[len(lead) :]
        if not lead or not rest:
            return None
        has_and = any(token.kind == "and" for token in rest)
        if _ONE_FROM.fullmatch(self._words(lead)) and _is_plain_list(rest) and not has_and:
            return _any([Course(key) for key in courses_in(rest)])
        if len(rest) == 1 and rest[0].inner:
            rest = rest[0].inner
        rest = rest[1:] if rest[0].kind == "comma" else rest
        described = self._words(lead)
        if not rest or rest[0].kind != "example" or not _is_plain_list(rest[1:]):
            return None
        if _SEVERAL.search(described) or _CHANGES_THE_SENSE.search(described):
            return None
        # An example will do; so may a course that we cannot recognise.
        named = [Course(key) for key in courses_in(rest)]
        is_a_choice = len(named) == 1 or {t.kind for t in rest} & {"or", "and"} == {"or"}
        examples = _any(named) if is_a_choice else Unclear((_all(named), _any(named)))
        return _any([examples, Condition(described)])

    def _without_ways_round(
        self, operands: list[_Operand], joins: list[str]
    ) -> tuple[list[_Operand], list[str]]:
        """Those that stand first or in the middle of a list of alternatives."""
        operands, joins = _tidy(operands, joins)
        others = [each for each in operands if not self._is_way_round(each)]
        if set(joins) != {"or"} or not others:
            return operands, joins
        self.ways_round += [self._words(each) for each in operands if self._is_way_round(each)]
        return others, joins[: len(others) - 1]

    def _joined(
        self,
        tokens: list[Token],
        operands: list[_Operand],
        joins: list[str],
        *,
        ends_in_or: bool = False,
    ) -> Requirement:
        if not operands:
            return _NOTHING
        if not courses_in(tokens):
            return self._opaque([operands[0][0], operands[-1][-1]])
        parts = [self._operand(each) for each in operands]
        for part in parts:
            if isinstance(part, Condition) and (
                part.courses or _CHANGES_THE_SENSE.search(part.text)
            ):
                return self._opaque(tokens)
        if ends_in_or and set(joins) == {"comma"}:
            return Unclear((_all(parts), _any(parts)))
        return _combined(parts, joins)

    def _operand(self, tokens: _Operand) -> Requirement:
        if introduced := self._introduced_list(tokens):
            return introduced
        core = [token for token in tokens if token.kind != "filler"]
        terms: dict[str, Any] = {}
        if len(core) > 1 and core[0].kind in _TERMS:
            terms |= _term(core.pop(0))
        if not core or core[0].kind not in ("course", "group"):
            return self._opaque(tokens)
        head, *rest = core
        remarks = []
        for token in rest:
            only = token.inner[0] if len(token.inner) == 1 else token
            if only.kind in _TERMS:
                terms |= _term(only)
            elif token.kind == "group" and _ADVICE.search(self._words([token])):
                remarks.append(self.clauses(token.inner))
            elif token.inner and self._words(token.inner).startswith("may be waived"):
                self.ways_round.append(self._words(token.inner))
            else:
                return self._opaque(tokens)
        node = self.clauses(head.inner) if head.inner else _any([Course(k) for k in head.values])
        return _all([_with(node, terms), *remarks])

    def _is_way_round(self, tokens: list[Token]) -> bool:
        return bool(_WAY_ROUND.match(self._words(tokens)))

    def _opaque(self, tokens: list[Token]) -> Condition:
        return Condition(self._words(tokens), courses_in(tokens))

    def _words(self, tokens: Sequence[Token]) -> str:
        return self._text[tokens[0].start : tokens[-1].end] if tokens else ""


_TERMS = ("grade", "grade_before", "grade_for_all", "allowed", "together")


def _is_plain_list(tokens: list[Token]) -> bool:
    kinds = {token.kind for token in tokens}
    return "course" in kinds and kinds <= {"course", "comma", "or", "and"}


def _term(token: Token) -> dict[str, Any]:
    if token.values:
        return {"minimum": token.values[0]}
    return {"concurrent": "allowed" if token.kind == "allowed" else "required"}


def _without_shared_terms(tokens: list[Token]) -> tuple[list[Token], dict[str, Any]]:
    """ "C or better in X and Y" and "X or Y with a C or better" speak of the whole list."""
    if sum(token.kind in _TERMS for token in tokens) == 1 and courses_in(tokens):
        if tokens[0].kind in ("grade_before", "allowed", "together"):
            return tokens[1:], _term(tokens[0])
        if tokens[-1].kind in ("grade_for_all", "together"):
            return tokens[:-1], _term(tokens[-1])
    return tokens, {}


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """A last bracket that opens with "or", as in "X (or equivalent)", only continues the list."""
    last = tokens[-1].inner
    return [*tokens[:-1], *last] if len(tokens) > 1 and last and last[0].kind == "or" else tokens


def _split(tokens: list[Token], kinds: Collection[str]) -> tuple[list[_Operand], list[str]]:
    operands: list[_Operand] = [[]]
    for token in tokens:
        if token.kind in kinds:
            operands.append([])
        else:
            operands[-1].append(token)
    return operands, [token.kind for token in tokens if token.kind in kinds]


def _tidy(operands: list[_Operand], joins: list[str]) -> tuple[list[_Operand], list[str]]:
    """Drops empty operands. In "X, Y, or Z" the last word says what the commas mean."""
    kept: list[_Operand] = []
    kept_joins: list[str] = []
    after_comma = False
    for operand, join in zip(operands, ["", *joins], strict=True):
        if operand and kept:
            if after_comma and set(kept_joins) <= {"comma"}:
                kept_joins = [join] * len(kept_joins)
            kept_joins.append(join)
        if operand:
            kept.append(operand)
        after_comma = not operand and join == "comma"
    return kept, kept_joins


def _combined(parts: list[Requirement], joins: list[str]) -> Requirement:
    if set(joins) <= {"and", "comma"}:
        return _all(parts)
    if set(joins) == {"or"}:
        return _any(parts)
    readings = [
        _all([_any(run) for run in _runs(parts, joins, cut_at=("and", "comma", "slash"))]),
        _any([_all(run) for run in _runs(parts, joins, cut_at=("or",))]),
        _all([_any(run) for run in _runs(parts, joins, cut_at=("and", "comma"))]),
    ]
    if "and" not in joins and joins[-1] == "or":
        readings.append(_any(parts))
    return Unclear(tuple(readings))


def _runs(
    parts: list[Requirement], joins: list[str], cut_at: Collection[str]
) -> list[list[Requirement]]:
    runs = [[parts[0]]]
    for join, part in zip(joins, parts[1:], strict=True):
        if join in cut_at:
            runs.append([])
        runs[-1].append(part)
    return runs


def _all(parts: Sequence[Requirement]) -> Requirement:
    kept = tuple(part for part in parts if part is not _NOTHING)
    return AllOf(kept) if len(kept) > 1 else next(iter(kept), _NOTHING)


def _any(parts: Sequence[Requirement]) -> Requirement:
    """Advice is no alternative: it would make the whole choice met."""
    kept = tuple(p for p in parts if p is not _NOTHING and not isinstance(p, Recommended))
    choice = AnyOf(kept) if len(kept) > 1 else next(iter(kept), _NOTHING)
    return _all([choice, *(part for part in parts if isinstance(part, Recommended))])


def _with(node: Requirement, terms: dict[str, Any]) -> Requirement:
    """Gives a minimum grade or a timing to every course that has none of its own."""
    done: dict[Requirement, Requirement] = {_NOTHING: _NOTHING}

    def visit(node: Requirement) -> Requirement:
        if node not in done:
            match node:
                case Course():
                    done[node] = replace(
                        node, **{k: getattr(node, k) or v for k, v in terms.items()}
                    )
                case AllOf() | AnyOf():
                    done[node] = replace(node, parts=tuple(map(visit, node.parts)))
                case Unclear():
                    done[node] = Unclear(tuple(map(visit, node.readings)))
        return done.get(node, node)

    return visit(node) if terms else node
