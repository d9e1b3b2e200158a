"""The grammar of course lists in prose, and the reader of the catalog's prerequisites.

Whatever it cannot be sure of becomes a `Condition`.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import say
from .standing import standings_in
from .tokens import Token, keys_in, split, tidied, tokenize
from .tree import (
    NOTHING,
    AtLeast,
    Condition,
    Course,
    Pool,
    Recommended,
    Requirement,
    Standing,
    Unclear,
    all_of,
    any_of,
    changed,
    leaves,
)

LONGEST_TEXT = 5_000

_MOST_ALTERNATIVES = 8
JOINS = ("or", "and", "comma", "slash", "beside")
GRADES = ("grade", "grade_before", "grade_for_all")
_TERMS = (*GRADES, "allowed", "together")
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
_LEAD_IN = re.compile(r"(?i)\b(?:open|restricted|only|to|must|have|be|an?|with)\b|\W")
_COMPLETION = re.compile(r"(?i)(?:prior )?completion of\b")
_POINTS_ELSEWHERE = re.compile(r"(?i)(?:for )?more information\b")
_SEVERAL = re.compile(r"(?i)\b(?:two|three|four|\d|courses|year|series|sequence|completion|if)\b")
_Operand = list[Token]


@dataclass(frozen=True, repr=False)
class Prerequisites:
    text: str
    """The original words."""
    tree: Requirement
    ways_round: tuple[str, ...]
    """Such as "consent of instructor". They never change a verdict."""

    def __repr__(self) -> str:
        lines = [
            say("Catalog: ", "课程目录：") + (self.text or say("none shown", "未列出")),
            say("Read as: ", "解读为：") + str(self.tree),
        ]
        if self.ways_round:
            lines.append(say("Ways round: ", "变通办法：") + "; ".join(self.ways_round))
        return "\n".join(lines)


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
    words = _PAGE_FURNITURE.sub("", tidied(text))
    if words.lower().strip(".") in ("", "none"):
        return Prerequisites(text.strip(), NOTHING, ())
    parser = Parser(words)
    tree = parser.clauses(tokenize(words))
    return Prerequisites(text.strip(), tree, tuple(dict.fromkeys(parser.ways_round)))


@functools.lru_cache(maxsize=50_000)
def read_prerequisites(text: str | None) -> Prerequisites:
    """Parsed once, for every plan and student. A text that is too long or deep is one condition."""
    try:
        return parse(text)
    except InvalidArgumentError:
        return Prerequisites(text or "", Condition(f"{(text or '')[:200]}…"), ())


class Parser:
    """Reads the tokens of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.ways_round: list[str] = []

    def clauses(self, tokens: list[Token]) -> Requirement:
        """Semicolons and full stops mean "and", unless the next word is "or"."""
        parts: list[Requirement] = []
        alternatives = 0
        for clause in self._split_clauses(tokens):
            rest = clause[1:] if clause[0].kind in JOINS else clause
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
            parts = [part for part in parts if part is not NOTHING]
        return _all(parts)

    def _split_clauses(self, tokens: list[Token]) -> list[list[Token]]:
        """Advice after a demand, as in "X required, Y recommended", is a clause of its own."""
        clauses = []
        for clause in split(self._with_choices_whole(tokens), ["stop"])[0]:
            cuts = [
                at
                for at, token in enumerate(clause)
                if token.kind == "comma"
                and _ENDS_A_DEMAND.search(self._words(clause[:at])[-30:])
                and _ADVICE.search(self._text, token.end, clause[-1].end)
            ]
            clauses += [clause[: cuts[-1]], clause[cuts[-1] + 1 :]] if cuts else [clause]
        clauses = [c for c in clauses if c and not _POINTS_ELSEWHERE.match(self._words(c))]
        return self._with_advice_whole(clauses)

    def _with_advice_whole(self, clauses: list[list[Token]]) -> list[list[Token]]:
        """Its list may have semicolons: "completion of X; Y, recommended", "recommended: X; Y"."""
        whole: list[list[Token]] = []
        opening: int | None = None
        for clause in clauses:
            words = self._words(clause)
            is_a_list = bool(keys_in(clause[:3])) and not _INSISTS.search(words)
            follows = bool(whole) and self._text[whole[-1][-1].end : clause[0].start].strip() == ";"
            if not (is_a_list and follows):
                opening = None
            if is_a_list and follows and self._introduces_advice(whole[-1]):
                whole[-1] = whole[-1] + clause
            elif opening is not None and (advice := _ADVICE.search(words)):
                # A first clause is most likely a demand, unless a comma sets the advice apart.
                is_set_apart = re.search(r",(?: \w+ly| are)* $", words[: advice.start()])
                start = opening if opening or is_set_apart else len(whole)
                whole[start:] = [[token for each in (*whole[start:], clause) for token in each]]
                opening = None
            else:
                if is_a_list and _COMPLETION.match(words) and not _ADVICE.search(words):
                    opening = len(whole)
                whole.append(clause)
        return whole

    def _introduces_advice(self, clause: list[Token]) -> bool:
        lead, colon, _ = self._words(clause).partition(":")
        return bool(colon and _ADVICE.search(lead))

    def _with_choices_whole(self, tokens: list[Token]) -> list[Token]:
        """In "two of the following: X; Y; Z" the semicolons part options, and end no clause."""
        if not any(token.kind == "choice" for token in tokens):
            return tokens
        runs, result = split(tokens, ["stop"])[0], []
        stops = [token for token in tokens if token.kind == "stop"]
        is_listing = False
        for run, stop, following in zip(runs, stops, runs[1:], strict=False):
            choices = [at for at, token in enumerate(run) if token.kind == "choice"]
            if choices:
                is_listing = _is_one_option(run[choices[-1] + 1 :])
            option = following[1:] if following and following[0].kind in JOINS else following
            is_listing = is_listing and self._words([stop]) == ";" and _is_one_option(option)
            result += [*run, replace(stop, kind="comma") if is_listing else stop]
        return result + runs[-1]

    def _after_way_round(self, tokens: list[Token]) -> Requirement:
        """In "or equivalent, graduate standing", the standing may be asked of everyone."""
        operands, joins = split(tokens, ["and", "comma"])
        extra = [
            each
            for each in operands[1:]
            if each
            and each[0].kind not in ("or", "course")
            and not self._words(each).startswith("with")
        ]
        self.ways_round.append(self._words(tokens))
        if not joins or not extra:
            return NOTHING
        return Unclear((Condition(self._words(extra[0])), NOTHING))

    def _clause(self, tokens: list[Token]) -> Requirement:
        own_words = " ".join(self._words([t]) for t in tokens if t.kind not in ("group", "allowed"))
        if not _ADVICE.search(own_words):
            return self._list(tokens)
        if _INSISTS.search(own_words):
            return self._opaque(tokens)
        named = [Course(key) for key in dict.fromkeys(keys_in(tokens))]
        either = any(token.kind == "or" for token in tokens)
        return Recommended((_any if either else _all)(named) if named else self._opaque(tokens))

    def _list(self, tokens: list[Token]) -> Requirement:
        if not tokens:
            return NOTHING
        if len(tokens) == 1 and tokens[0].kind == "course":
            return _course(tokens[0])
        if introduced := self._introduced_list(tokens):
            return introduced
        tokens, shared = _without_shared_terms(_unwrapped(tokens))
        if (read := self._with_choices_read(tokens)) is None:
            return self._opaque(tokens)
        tokens = read
        operands, joins = split(tokens, JOINS)
        if "or" in joins:
            # "X or equivalent of Y or Z": the way round runs to the end.
            for at in range(1, len(operands)):
                if joins[at - 1] == "or" and self._is_way_round(operands[at]):
                    before = tokens[: tokens.index(operands[at][0])]
                    tail = tokens[len(before) :]
                    if not keys_in(operands[at]) and keys_in(tail):
                        break
                    head = self._joined(
                        before, *_tidy(operands[:at], joins[: at - 1]), ends_in_or=True
                    )
                    return with_terms(_all([head, self._after_way_round(tail)]), shared)
        return with_terms(self._joined(tokens, *self._without_ways_round(operands, joins)), shared)

    def _with_choices_read(self, tokens: list[Token]) -> list[Token] | None:
        """Each choice, with its options, as one group. None if one is not understood."""
        starts = [at for at, token in enumerate(tokens) if token.kind == "choice"]
        if not any(keys_in(tokens[at:]) for at in starts[:1]):
            return tokens
        result = tokens[: starts[0]]
        for start, following in itertools.pairwise([*starts, len(tokens)]):
            end = self._end_of_options(tokens, start, following)
            tree = self.choice(tokens[start], tokens[start + 1 : end])
            if tree is None:
                return None
            span, inner = (tokens[start].start, tokens[end - 1].end), tokens[start:end]
            result += [Token("group", *span, inner=inner, tree=tree), *tokens[end:following]]
        return result

    def _end_of_options(self, tokens: list[Token], start: int, limit: int) -> int:
        """They run up to the next choice, or to a way round such as "or consent"."""
        ors = (at for at in range(start, limit) if tokens[at].kind == "or")
        end = next((at for at in ors if self._is_way_round(tokens[at + 1 : limit])), limit)
        while tokens[end - 1].kind in JOINS:
            end -= 1
        return end

    def choice(self, choice: Token, tokens: list[Token]) -> Requirement | None:
        """ "Two of" or "12 units from", with its options. None unless all are understood."""
        count, is_of_units = int(choice.values[0]), choice.values[1] == "units"
        tokens, shared = _without_shared_terms(tokens)
        if len(tokens) == 1 and tokens[0].inner:
            tokens = tokens[0].inner
        options = [self.courses(each) for each in self._options(tokens) if each]
        parts = tuple(with_terms(option, shared) for option in options if option is not None)
        if not parts or len(parts) < len(options):
            return None
        if not is_of_units:
            return AtLeast(count, parts, spends=True) if count <= len(parts) else None
        # "6 units of MIC 199" is one course taken again and again, which we do not follow.
        is_flat = len(parts) > 1 and all(isinstance(part, Course) for part in parts)
        return AtLeast(count, parts, "units", spends=True) if is_flat else None

    def _options(self, tokens: list[Token]) -> list[list[Token]]:
        """None at all where it is unclear how the list divides."""
        kinds = [token.kind for token in tokens]
        if "item" in kinds:
            return list(map(_trimmed, split(tokens, ["item"])[0]))
        by_or = list(map(_trimmed, split(tokens, ["or"])[0]))
        if "and" in kinds and "or" in kinds:
            # "X and Y or Z" offers a pair. "X or Y and Z" may ask for Z besides.
            has_and = [any(token.kind == "and" for token in each) for each in by_or]
            return by_or if all(has_and) or (has_and[0] and "comma" not in kinds) else []
        if kinds.count("and") > 1:
            return []
        if "comma" not in kinds or "or" not in kinds:
            return split(tokens, ["or", "and", "comma", "beside"])[0]
        is_shouted = any(token.kind == "or" and self._words([token]) == "OR" for token in tokens)
        if is_shouted and any(token.kind == "comma" for token in by_or[-1]):
            return by_or  # "X, Y OR Z, W"
        # Only the last "or" parts options. An earlier one offers two forms of one.
        *options, last = split(tokens, ["comma"])[0]
        return [*map(_trimmed, options), *split(last, ["or"])[0]]

    def courses(self, tokens: list[Token]) -> Requirement | None:
        """A list in which every word is understood, or else None.

        Items that stand side by side, or in a list that ends with ", and", are each required.
        """
        pairs = [(one.kind, other.kind) for one, other in itertools.pairwise(tokens)]
        commas_mean_and = ("comma", "and") in pairs and ("comma", "or") not in pairs
        stops = ("beside", "item", "comma") if commas_mean_and else ("beside", "item")
        parted: list[Token] = []
        for token in _with_alternatives_grouped(tokens):
            is_operand = token.kind in ("course", "group") and keys_in([token])
            if is_operand and parted and parted[-1].kind in ("course", "group"):
                parted.append(Token("stop", token.start, token.start))
            parted.append(replace(token, kind="stop") if token.kind in stops else token)
        ways_round = len(self.ways_round)
        tree = self.clauses(parted)
        found = [leaf for leaf, _ in leaves(tree)]
        is_plain = all(isinstance(leaf, Course) for leaf in found)
        return tree if found and is_plain and ways_round == len(self.ways_round) else None

    def _introduced_list(self, tokens: list[Token]) -> Requirement | None:
        """As in "a course in ecology, such as X or Y"."""
        lead = list(itertools.takewhile(lambda token: token.kind == "word", tokens))
        rest = tokens[len(lead) :]
        if not lead or not rest:
            return None
        if len(rest) == 1 and rest[0].inner:
            rest = rest[0].inner
        rest = rest[1:] if rest[0].kind == "comma" else rest
        described = self._words(lead)
        if not rest or rest[0].kind != "example" or not _is_plain_list(rest[1:]):
            return None
        if _SEVERAL.search(described) or _CHANGES_THE_SENSE.search(described):
            return None
        # An example will do; so may a course that we cannot recognise.
        named = [Course(key) for key in keys_in(rest)]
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
            return NOTHING
        if not keys_in(tokens):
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
        node = _course(head) if head.kind == "course" else head.tree or self.clauses(head.inner)
        return _all([with_terms(node, terms), *remarks])

    def _is_way_round(self, tokens: list[Token]) -> bool:
        return bool(_WAY_ROUND.match(self._words(tokens)))

    def _opaque(self, tokens: list[Token]) -> Requirement:
        """Class standing is judged, even where the words ask for more."""
        words = self._words(tokens)
        whole, standings = Condition(words, keys_in(tokens)), standings_in(words)
        if not (standings and standings.least) or whole.courses:
            return whole
        standing = Standing(words, standings.least)
        if not _LEAD_IN.sub("", standings.rest):
            return standing
        return whole if standings.has_another_way else all_of([standing, whole])

    def _words(self, tokens: Sequence[Token]) -> str:
        return self._text[tokens[0].start : tokens[-1].end] if tokens else ""


def _is_plain_list(tokens: list[Token]) -> bool:
    kinds = {token.kind for token in tokens}
    return "course" in kinds and kinds <= {"course", "comma", "or", "and"}


def _term(token: Token) -> dict[str, Any]:
    if token.values:
        return {"minimum": token.values[0]}
    return {"concurrent": "allowed" if token.kind == "allowed" else "required"}


def _without_shared_terms(tokens: list[Token]) -> tuple[list[Token], dict[str, Any]]:
    """ "C or better in X and Y" and "X or Y with a C or better" speak of the whole list."""
    if sum(token.kind in _TERMS for token in tokens) == 1 and keys_in(tokens):
        if tokens[0].kind in ("grade_before", "grade_for_all", "allowed", "together"):
            return tokens[1:], _term(tokens[0])
        if tokens[-1].kind in ("grade_for_all", "together"):
            return tokens[:-1], _term(tokens[-1])
        if [token.kind for token in tokens] == ["course", "comma", "grade"]:
            return tokens[:1], _term(tokens[-1])
    return tokens, {}


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """A last bracket that opens with "or", as in "X (or equivalent)", only continues the list."""
    last = tokens[-1].inner
    return [*tokens[:-1], *last] if len(tokens) > 1 and last and last[0].kind == "or" else tokens


def _with_alternatives_grouped(tokens: list[Token]) -> list[Token]:
    """ "X (or Y)" is "(X or Y)"."""
    grouped: list[Token] = []
    for token in tokens:
        if token.inner and token.inner[0].kind == "or" and grouped and grouped[-1].kind == "course":
            first = grouped.pop()
            grouped.append(Token("group", first.start, token.end, inner=[first, *token.inner]))
        else:
            grouped.append(token)
    return grouped


def _is_one_option(tokens: list[Token]) -> bool:
    starts_with_a_course = bool(tokens) and bool(keys_in(tokens[:1]))
    return starts_with_a_course and not any(token.kind in JOINS for token in tokens)


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Without the connectives and stops at either end."""
    kept = [at for at, token in enumerate(tokens) if token.kind not in (*JOINS, "stop")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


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
        _all(
            [_any(run) for run in _runs(parts, joins, cut_at=("and", "comma", "slash", "beside"))]
        ),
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


def _course(token: Token) -> Requirement:
    """One that has several names counts under any of them."""
    return any_of(map(Course, token.values))


def _all(parts: Sequence[Requirement]) -> Requirement:
    """A course that is asked for by name does not also fill a choice such as "two of"."""
    choices = [part for part in parts if isinstance(part, AtLeast) and part.spends]
    if not choices:
        return all_of(parts)
    return all_of([all_of(part for part in parts if part not in choices), *choices], spends=True)


def _any(parts: Sequence[Requirement]) -> Requirement:
    """Advice is no alternative: it would make the whole choice met."""
    advice = [part for part in parts if isinstance(part, Recommended)]
    kept = [part for part in parts if part is not NOTHING and part not in advice]
    return all_of([any_of(kept) if kept else NOTHING, *advice])


def with_terms(tree: Requirement, terms: dict[str, Any]) -> Requirement:
    """Gives a minimum grade or a timing to every course that has none of its own."""
    if not terms:
        return tree
    advised = {leaf for leaf, role in leaves(tree) if role == "recommended"}

    def change(node: Requirement) -> Requirement:
        if isinstance(node, Pool):
            return replace(node, minimum=node.minimum or terms.get("minimum"))
        if not isinstance(node, Course) or node in advised:
            return node
        return replace(node, **{name: getattr(node, name) or terms[name] for name in terms})

    return changed(tree, change)
