"""Reads a text into claims: a figure, who or what it is about, and its citations."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, get_args

from .figures import FOLLOWING, OR_BETTER, Figure, Measures, find_figures, measures_of, shape
from .references import Passage, Reference, Span
from .subjects import KEY_OF, Directory, Mention, Topic, Wanted, years_as_periods
from .wording import (
    CITATION_GROUP,
    CLAUSE_BREAK,
    COURSE,
    FIGURE,
    NAME,
    QUOTATION,
    Citation,
    Table,
    citations_in,
    clean,
    first_clause,
    last_clause,
    mask,
    pattern,
)

# Decides which of the things named in a sentence each figure is about.

_TITLE = r"\s*(?:(?:professor|prof\.?|dr\.?|the|an?|his|her|their)\s+)*"
# "4.2 for Ann", "4.2 on Ann's profile"
_POINTS_AHEAD = pattern(
    r"(?:\b(?:for|from|by|of|to|under|with|in|across|over|on|during|is|teaching|puts?)\s+|的是"
    rf"|属于|来自){_TITLE}(?:{NAME}+['’]s )?$"
)
_HAS_ITS_OWN = pattern(
    r"(?:['’]s?|\s*(?:教授|老师)?的|\s*[(:]"
    rf"|,? (?:at|with|on|who|which|whose)\b)[^,;，；{FIGURE}]{{0,30}}{FIGURE}|\s*{FIGURE}"
)
# "higher than Ann", "requires MAT 21B": named, but not what the sentence is about.
_COMPARED = (
    r"\b(?:than|unlike|like|beats?|beating|outscores?|outranks?|leads?|trails?|tops|edges(?: out)?"
    r"|ahead of|behind|above|below|over|compared (?:to|with)|instead of|not|besides)"
    r"|[比于]|不同于|不像|超过|不如"
)
_REQUIRED = (
    r"\b(?:after|before|follows|requires?|requiring|needs?|pre-?req\w*(?: is| are| of)?:?|builds on"
    r"|pass(?:ed)?|finish(?:ed)?|completed?|taken)|先修课?程?[是为:]?|要求|需要|完成|修[完过]"
)
_IS_COMPARED = pattern(rf"(?:{_COMPARED}){_TITLE}$")
_IS_REQUIRED = pattern(rf"(?:{_REQUIRED})(?: either| both)?{_TITLE}$")
_AND = pattern(rf"\s*(?:教授|老师)?\s*(?:[,、/&和与及或]|,? ?(?:and|or)){_TITLE}")
_VERSUS = pattern(r"\b(?:and|to|vs|versus|against|compared)\b|[,/、和与及比对]")
_IS_THE_OTHER = pattern(rf"{FIGURE}\s*(?:vs\.?|versus|对)\s*$")
_IN_BRACKETS = re.compile(r"\([^()]*\)")


class Attachment:
    """`mentions` are of one topic, and in order. `text` has them and the figures masked."""

    def __init__(
        self, text: str, measures: dict[Figure, Measures], mentions: Sequence[Mention]
    ) -> None:
        self._text, self._mentions = text, mentions
        self._measures, self._figures = measures, list(measures)

    def owners(self, figure: Figure) -> tuple[Mention, ...]:
        """It is about one of these. There are several in "Ann and Bo have 4.2"."""
        if in_order := self._by_order(figure):
            return (in_order,)
        mention = self._pointed_at(figure)
        # In "Bo has more ratings (99 vs. 20)", the 20 is somebody else's.
        if not mention and not _IS_THE_OTHER.search(self._text, 0, figure.start):
            mention = self._nearest(figure)
        return self._joined_with(mention) if mention else ()

    def is_compared(self, mention: Mention) -> bool:
        lead = self._lead(mention)
        in_chinese = re.search(r"[与和跟]\s*$", lead) and "相比" in self._text[mention.end :][:8]
        return mention.topic != "scope" and bool(in_chinese or _IS_COMPARED.search(lead))

    def is_aside(self, mention: Mention) -> bool:
        is_required = mention.topic == "course" and _IS_REQUIRED.search(self._lead(mention))
        return bool(is_required) or self.is_compared(mention)

    def _lead(self, mention: Mention) -> str:
        start = self._joined_with(mention)[0].start
        return self._text[max(0, start - 40) : start]

    def _are_alike(self, one: Figure, other: Figure) -> bool:
        """Two such figures are about two things, since one thing has only one of them."""
        first, second = (self._measures[each] or {"rating"} for each in (one, other))
        return shape(one) == shape(other) and bool(not self._measures[other] or first & second)

    def _by_order(self, figure: Figure) -> Mention | None:
        """Ann and Bo have 4.2 and 3.9; Ann beats Bo, 4.2 to 3.9."""
        before = [each for each in self._mentions if each.end <= figure.start]
        after = self._next(figure)
        start, end = before[-1].end if before else 0, after.start if after else len(self._text)
        peers = [f for f in self._figures if start <= f.start < end and shape(f) == shape(figure)]
        if len(peers) < 2 or not self._are_alike(*peers[:2]):
            return None
        last_figure = max((f.end for f in self._figures if f.end <= start), default=0)
        named = list({m.values: m for m in before if m.start >= last_figure}.values())
        if after and self._pointed_at(peers[-1]):
            named = list(self._joined_with(after)) if len(named) < 2 else []
        between = _IN_BRACKETS.sub("", self._text[peers[0].end : peers[1].start])
        if len(named) < 2 or len(peers) % len(named) or not _VERSUS.search(between):
            return None
        return sorted(named, key=self.is_aside)[peers.index(figure) % len(named)]

    def _next(self, figure: Figure) -> Mention | None:
        return next((each for each in self._mentions if each.start >= figure.end), None)

    def _pointed_at(self, figure: Figure) -> Mention | None:
        if (mention := self._next(figure)) is None or self.is_aside(mention):
            return None
        between = self._text[figure.end : mention.start]
        passed = (f for f in self._figures if figure.end <= f.start < mention.start)
        if "(" not in between and any(shape(f) == shape(figure) for f in passed):
            return None
        between = _IN_BRACKETS.sub("", between)
        if CLAUSE_BREAK.search(between):
            return None
        if "(" in between:
            is_alone = between.rstrip().endswith("(") and self._text[mention.end :][:1] in "),"
            return mention if is_alone else None
        if own := _HAS_ITS_OWN.match(self._text, mention.end):
            rival = next(f for f in self._figures if f.end >= own.end())
            if self._are_alike(figure, rival):
                return None
        is_adverb = self._text.startswith(("overall", "across"), mention.start)
        return (
            mention if is_adverb or not between.strip() or _POINTS_AHEAD.search(between) else None
        )

    def _nearest(self, figure: Figure) -> Mention | None:
        following = self._next(figure)
        for mention in reversed([each for each in self._mentions if each.end <= figure.start]):
            # In "Ann has 4.2 (Bo: 3.9) from 20 reviews", the bracket ends Bo's turn.
            inside, closed, _ = _IN_BRACKETS.sub(
                "", self._text[mention.end : figure.start]
            ).partition(")")
            has_its_own = _HAS_ITS_OWN.match(self._text, mention.end)
            if (closed and FIGURE in inside) or (self.is_aside(mention) and not has_its_own):
                continue
            # In "4.2 for Ann, 3.9 and 10 reviews for Bo", Ann already has her rating.
            earlier = [f for f in self._figures if f.end <= mention.start][-1:]
            since = [f for f in self._figures if mention.end <= f.start <= figure.start]
            is_taken = any(self._are_alike(a, b) for a in earlier for b in since)
            if following and is_taken and self._pointed_at(earlier[0]) == mention:
                return following
            return mention
        # "With 4.2, Ann leads", unless Ann has such a figure of her own.
        later = (f for f in self._figures if f.start >= figure.end)
        if following and not self.is_aside(following):
            end = next(
                (m.start for m in self._mentions if m.start > following.start), len(self._text)
            )
            if not any(f.start < end and self._are_alike(figure, f) for f in later):
                return following
        return None

    def _joined_with(self, mention: Mention) -> tuple[Mention, ...]:
        mentions = self._mentions

        def gap(left: int) -> str:
            return self._text[mentions[left].end : mentions[left + 1].start]

        first = last = mentions.index(mention)
        while first > 0 and _AND.fullmatch(gap(first - 1)):
            first -= 1
        while last + 1 < len(mentions) and _AND.fullmatch(gap(last)):
            last += 1
        # A lone comma makes no list: "Unlike Bo, Ann has 4.2".
        if last > first and re.fullmatch(rf"(?i)\s*,{_TITLE}", gap(last - 1)):
            return (mention,)
        return tuple(mentions[first : last + 1])


# Reads a text into sentences, and each into claims: a figure, its meaning and its citations.

MOST_IN_A_SENTENCE = 60

_PRONOUNS = {
    "professor": pattern(r"\b(?:he|she|his|her|him)\b|(?<!其)[他她](?!们)"),
    "course": pattern(r"^\s*(?:its?\b|它|[这该]门?课)"),
}
_END_OF_QUOTATION = re.compile(rf"{CITATION_GROUP.pattern}|—|\s--\s")


class Cited(NamedTuple):
    start: int
    end: int
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Sentence:
    """Or a table's cell. Its places count from its own start."""

    text: str
    masked: str
    groups: list[Cited]
    references: Mapping[int, Reference]
    mentions: list[Mention]
    figures: list[Figure]

    @property
    def citations(self) -> tuple[Citation, ...]:
        typed = (citation for group in self.groups for citation in group.citations)
        return (*typed, *(each.citation for each in self.references.values() if each.cell))

    def of_topic(self, topic: Topic) -> list[Mention]:
        found = [each for each in self.mentions if each.topic == topic]
        if topic == "scope":  # to name a course is to mean that course's figure
            courses = self.of_topic("course")
            found += [Mention("scope", m.start, m.end, frozenset({"course"})) for m in courses]
        return sorted(found, key=lambda each: each.start)


def read(
    text: str,
    directory: Directory,
    references: Mapping[int, Reference] = {},
    *,
    is_cell: bool = False,
    quoted: Sequence[Span] = (),
    wary: bool = False,
) -> Sentence:
    """`text` has been cleaned, and its references blanked. `quoted` spans are not read into."""
    groups = list(_citation_groups(text))
    figures = [
        Figure("quotation", a, b, words=text[a:b].strip("\"'‘’“”「」『』")) for a, b in quoted
    ]
    masked = mask(mask(text, (group[:2] for group in groups)), quoted, FIGURE)
    mentions, masked = directory.find(masked, wary=wary)
    for start, reference in references.items():
        end = start + reference.end - reference.start
        masked = mask(masked, [(start, end)], NAME if reference.subject else FIGURE)
        if topic := reference.subject:
            key = KEY_OF[topic](reference.value.words)
            mentions.append(Mention(topic, start, end, frozenset({key})))
        else:
            column = reference.cell.column if reference.cell else None
            figures.append(Figure("reference", start, end, words=column or ""))
    typed, masked = find_figures(masked, bare_grades=is_cell)
    figures = sorted(figures + typed, key=lambda figure: figure.start)
    mentions += years_as_periods(figures, masked)
    return Sentence(text, masked, groups, references, mentions, figures)


def _citation_groups(text: str) -> Iterator[Cited]:
    for run in re.finditer(rf"(?i)(?:{CITATION_GROUP.pattern}[ ,，、]*)+", text):
        yield Cited(
            run.start(), run.start() + len(run[0].rstrip(" ,，、")), tuple(citations_in(run[0]))
        )


@dataclass(frozen=True)
class Claim:
    figure: Figure
    sentence: Sentence
    citations: tuple[Citation, ...]
    measures: Measures
    about: Wanted
    """Whom and what it is said of. Under `scope`: `course`, `all` or `overall`."""
    header: str
    courses: frozenset[str]
    """Every course that the sentence and its surroundings name."""

    @property
    def before(self) -> str:
        return last_clause(self.sentence.masked[: self.figure.start])

    @property
    def after(self) -> str:
        return self.sentence.masked[self.figure.end :]

    @property
    def wording(self) -> str:
        return f"{self.header} {self.before} {CLAUSE_BREAK.split(self.after[:30])[0]}".lower()


class Document:
    def __init__(self, text: str, references: Sequence[Reference], directory: Directory) -> None:
        self._text = mask(clean(text), ((each.start, each.end) for each in references))
        self._references, self._directory = references, directory
        self._read = functools.cache(self._read_span)
        named = [m for m in directory.find(self._text)[0] if m.topic == "professor" and m.values]
        self._names_nobody = not named and not any(r.subject == "professor" for r in references)

    def sentence(self, passage: Passage) -> Sentence:
        return self._read(passage.span, passage.is_cell, passage.is_quoted)

    def references_in(self, span: Span) -> dict[int, Reference]:
        first, last = (
            bisect.bisect_left(self._references, at, key=lambda r: r.start) for at in span
        )
        return {each.start - span[0]: each for each in self._references[first:last]}

    def _read_span(self, span: Span, is_cell: bool = False, is_quoted: bool = False) -> Sentence:
        start, end = span
        text = self._text[start:end]
        references = self.references_in(span)
        quoted = [match.span() for match in QUOTATION.finditer(text)]
        if is_quoted and (words := _END_OF_QUOTATION.split(text)[0].rstrip()):
            quoted = [(0, len(words))]
        quoted = [(a, b) for a, b in quoted if not any(a <= at <= b for at in references)]
        return read(
            text,
            self._directory,
            references,
            is_cell=is_cell,
            quoted=quoted,
            wary=self._names_nobody,
        )

    def citations(self, passage: Passage) -> tuple[Citation, ...]:
        """Its own, or else those of the lead-in, the row or the header that stand for it."""
        own = self.sentence(passage).citations
        return own or next(filter(None, (self._read(s).citations for s in passage.sources)), ())

    def row_citations(self, passage: Passage) -> tuple[Citation, ...]:
        """Those of a sentence itself, or of the whole row that a cell stands in."""
        spans = [passage.span, *passage.neighbours]
        return tuple(each for span in spans for each in self._read(span).citations)

    def claims(self, passage: Passage, listed: tuple[Citation, ...]) -> Iterator[Claim]:
        sentence = self.sentence(passage)
        if not sentence.figures:
            return
        labels = [self._read(span) for span in passage.labels]
        # A label's own figures have used its words up.
        telling = [each.masked for each in labels if not any(f.decimals for f in each.figures)]
        found = measures_of(sentence.figures, sentence.masked, telling)
        measures = dict(zip(sentence.figures, found, strict=True))
        about: dict[Figure, dict[Topic, frozenset[str]]] = {figure: {} for figure in measures}
        for topic in get_args(Topic):
            attachment = Attachment(sentence.masked, measures, sentence.of_topic(topic))
            implied = self._implied(passage, topic)
            for figure in measures:
                if owners := attachment.owners(figure) or implied:
                    about[figure][topic] = frozenset().union(*(each.values for each in owners))
        # Set against one course's rating, "overall" means all courses.
        scopes = {figure: about[figure].get("scope", ()) for figure in measures}
        in_course = {measures[figure] for figure in measures if {*scopes[figure]} == {"course"}}
        for figure, measure in measures.items():
            if "overall" in scopes[figure] and in_course & {measure, frozenset()}:
                about[figure]["scope"] = frozenset({"all"})
        around = [sentence, *labels, *map(self._read, passage.neighbours)]
        courses = frozenset(key for s in around for m in s.of_topic("course") for key in m.values)
        header = labels[0].masked if labels and passage.is_cell else ""
        for figure, measure in measures.items():
            cited = _citations(sentence, figure) or self.citations(passage) or listed
            if not (passage.is_header and figure.kind == "grade"):  # it heads that grade's counts
                yield Claim(figure, sentence, cited, measure, about[figure], header, courses)

    def _implied(self, passage: Passage, topic: Topic) -> Sequence[Mention]:
        """The one thing of this topic that the surroundings name."""
        spans = [*passage.labels[:1], *passage.neighbours, *passage.labels[1:]]
        pronoun = _PRONOUNS.get(topic)
        if passage.previous and pronoun and pronoun.search(self.sentence(passage).masked):
            spans.insert(0, passage.previous)
        for other in map(self._read, spans):
            mentions = other.of_topic(topic)[:MOST_IN_A_SENTENCE]
            is_aside = Attachment(other.masked, {}, mentions).is_aside
            named = {each.values: each for each in mentions if not is_aside(each)}
            if frozenset({"all"}) in named:
                named.pop(frozenset({"overall"}), None)
            if named:
                return list(named.values()) if len(named) == 1 else ()
        return ()


def _citations(sentence: Sentence, figure: Figure) -> tuple[Citation, ...]:
    """The next citation, unless this sentence puts each one before its figures."""
    groups, figures = sentence.groups, sentence.figures
    if not groups or sentence.references:
        return sentence.citations
    before = [group for group in groups if group.end <= figure.start]
    after = [group for group in groups if group.start >= figure.end]
    they_lead = groups[0].end <= figures[0].start and groups[-1].end <= figures[-1].start
    if before and (they_lead or not after):
        return before[-1].citations
    # "4.2 [e1.1] from 20 reviews, and Bo has 3.9 [e1.2]"
    if before and not CLAUSE_BREAK.search(sentence.masked, before[-1].end, figure.start):
        return before[-1].citations + after[0].citations
    return after[0].citations if after else sentence.citations


# Whether a figure is plainly offered as a value from the evidence. No other raises an alarm.
#
# "Take 2 courses", "aim for 3.3" and "1 in 6 gets an A" may be right or wrong: no cell says.

FEW = 12

_TO = r"\s*(?:-|~|to|or|到|至|或)\s*"
_A_NOUN = pattern(
    r"[\s-]*(?!(?:and|or|but|from|in|for|with|on|at|across|over|while|whereas|versus|vs|so|to|is"
    r"|total|overall|respectively)\b|of them\s*[),.]|[分和与而及])[a-z\u3400-\u9fff]"
)
_ANOTHER_UNIT = pattern(
    rf"(?:{_TO}{FIGURE}+)?[\s+-]*(?:hours?|hrs?|minutes?|mins?|days?|weeks?|pages?|[ap]\.?m\b"
    r"|years?|times|×|分制|个?(?:小时|分钟|天|周|页|倍))"
)
_SOME_OF = pattern(rf"\s*(?:out )?of (?:[\w{NAME}'’]+ )?{FIGURE}")
_HAS = pattern(
    r"(?:\b(?:has|have|is|from|for|rate[sd]?|g[ai]ves?)\b|[(有给打为是])[^\d\x03]{0,14}$"
)
_LABEL = pattern(r"(?:^|of|at|was|rating|difficulty|[:=\u3400-\u9fff])\s*$")
_OUT_OF_FIVE = pattern(r"\s*(?:/\s*5\b|分的评)")
_IS_THE_TOTAL = pattern(rf"{FIGURE} of (?:the )?$")
_SOME_OR_EACH = pattern(
    r"\b(?:who|that|each|per|a year|gave|got|earned|received|more|fewer)\b|[是给拿每]"
)
_A_LOAD = pattern(r"\b(?:quarter|term|semester|load|schedule|full-time|cap|limit)\b|学期|每季")
_SPEAKS_OF_ONE = pattern(rf"^\s*$|[{NAME}{COURSE}他她它]|\b(?:he|she|his|her|its?|they|their)\b")
_DENIES = r"\b(?:no|not|never|neither|none|nobody)\b|n['’]t|没"
_SUPPOSES = (
    r"\b(?:if|suppos\w+|assum\w+|aim\w*|want|budget|room for|would need)\b|[如若]|假设|建议|争取"
)
_IS_NOT_ASSERTED = pattern(rf"(?:{_DENIES}|{_SUPPOSES})[^:{NAME}{COURSE}]*$")
_BOUNDS_A_CHOICE = pattern(rf"{_DENIES}|{_SUPPOSES}|\b(?:any\w*|only \w+)\b")
_SEASON = pattern(r"(?:fall|winter|spring|summer)(?: \w+)? $")
_DATES_A_RECORD = pattern(
    r"review|rat(?:ed|ing)|comment|post|wr[io]t|\bdate|taught|\blast|latest|recent|since|as of|data"
    r"|through|评[价论分]|发[布表]|写|最[近新早后]|截至|教过"
)
_SPEECH = pattern(r"^\W*\x03|sa(?:id|ys)\b|wr[io]te|review|student|comment|note[sd]|[说写称评提]")
_SUGGESTS_WORDS = pattern(r"(?:\b(?:ask|e-?mail|search for|ask \w+)|可以问|问问)\W*$")
_NEEDED = pattern(r"(?:least|minimum|grade|with|need|至少|不低于|成绩)\W*(?:of )?(?:an? )?$")


def is_threshold(claim: Claim) -> bool:
    """As in "anything above 3". It is not looked for, lest it be shown as a match by chance."""
    is_rule = "gpa" in claim.measures or ("units" in claim.measures and claim.citations)
    if claim.figure.hedge not in ("over", "under") or claim.header or is_rule:
        return False
    return not _SPEAKS_OF_ONE.search(claim.before) or bool(_BOUNDS_A_CHOICE.search(claim.before))


def counts_something_else(claim: Claim) -> bool:
    """As in "2 midterms" or "10 hours". Only a column of that name, or a text, can bear it out."""
    figure = claim.figure
    if figure.kind == "number" and _ANOTHER_UNIT.match(claim.after):
        return True
    is_small = figure.is_whole and figure.number <= FEW and not claim.measures
    has_a_noun = _A_NOUN.match(claim.after) and not _SOME_OF.match(claim.after)
    return bool(is_small and (_fills_a_cell(claim) or has_a_noun))


def is_offered_as_value(claim: Claim, tables: Sequence[Table]) -> bool:
    """`tables` are those that it cites."""
    figure, words, masked = claim.figure, claim.figure.words, claim.sentence.masked
    if figure.kind != "quotation" and _IS_NOT_ASSERTED.search(claim.before):
        return False
    match figure.kind:
        case "quotation" if len(words.split()) <= 2 and (words.isascii() or len(words) <= 4):
            # An "easy A" is a scare quote, unless it cites what a person wrote.
            is_opinion = any(t.origin.standing == "opinion" and t.measuring("when") for t in tables)
            return is_opinion and not _IS_NOT_ASSERTED.search(claim.before)
        case "quotation":
            is_suggested = _SUGGESTS_WORDS.search(masked, 0, figure.start)
            return not is_suggested and bool(tables or _SPEECH.search(masked))
        case "grade" if any(t.measuring("prerequisites", "rule", "grade") for t in tables):
            # In "a D is too low, as it needs a C-", only the second is said to be the rule's.
            is_the_only_one = sum(each.kind == "grade" for each in claim.sentence.figures) == 1
            is_needed = OR_BETTER.match(claim.after) or _NEEDED.search(claim.before)
            return bool(is_needed or (claim.courses and is_the_only_one))
        case "grade":
            is_needed = OR_BETTER.match(claim.after) or _NEEDED.search(claim.before)
            return bool(is_needed and not any(table.measuring("gpa") for table in tables))
        case "date" if _SEASON.search(claim.before) and figure.day[0] >= datetime.now(UTC).year:
            return False
        case "date":
            has_periods = any("period" in table.subjects for table in tables)
            is_dating = len(figure.day) == 3 or has_periods or _DATES_A_RECORD.search(claim.wording)
            return bool(is_dating and (tables or "professor" in claim.about))
        case "percent":
            is_of_something = tables or "professor" in claim.about or "course" in claim.about
            return bool(claim.measures or (is_of_something and figure.number != 100))
    return _is_count_offered(claim, tables) if figure.is_whole else _is_score_offered(claim, tables)


def _is_score_offered(claim: Claim, tables: Sequence[Table]) -> bool:
    figure = claim.figure
    grades = (each for each in claim.sentence.figures if each.kind == "grade")
    if any(claim.sentence.text[each.end : figure.start].strip() == "(" for each in grades):
        return False  # "a B (3.0)"
    if "gpa" in claim.measures and figure.number == 4 and not tables:
        return False  # the top of the scale
    if "low" in claim.measures and not _is_in_a_range(claim):
        return False
    if claim.measures & {"sd", "low"} and tables:
        return any(table.measuring(*claim.measures) for table in tables)
    is_a_range = re.search(r"\bbetween\b[^,;]*$", claim.sentence.masked[: figure.start])
    return bool(claim.measures or not is_a_range)


def _is_count_offered(claim: Claim, tables: Sequence[Table]) -> bool:
    """Most whole numbers are incidental, so one needs words of its own that make it a value."""
    number, measures, before, after = claim.figure.number, claim.measures, claim.before, claim.after
    is_whole_frame = any(citation.row is None for citation in claim.citations)
    counts_rows = is_whole_frame and not any(table.measuring("count") for table in tables)
    if "rows" in measures or ("count" in measures and counts_rows and number <= 5):
        # Some of the rows may be meant, so only more than all of them is surely wrong.
        return is_whole_frame and all(number > len(table) != 1 for table in tables)
    if any(table.measuring("whole") for table in tables):
        return True
    if _is_in_a_range(claim):
        return False
    if _OUT_OF_FIVE.match(claim.sentence.text, claim.figure.end):
        return True
    if _IS_THE_TOTAL.search(before) and any(table.measuring("count") for table in tables):
        return not re.search(r"\b(?:who|that)\b", first_clause(after))
    if not (noun := FOLLOWING.match(after)):
        is_alone = not _A_NOUN.match(after) and not claim.figure.hedge
        is_offered = (
            _HAS.search(before) or _fills_a_cell(claim) or (measures and _LABEL.search(before))
        )
        return bool(is_alone and is_offered and (measures or tables))
    if "units" in measures and number >= FEW:
        has_a_cap = any(t.measuring("rule") and t.origin.standing == "official" for t in tables)
        return not _A_LOAD.search(claim.wording) and bool(has_a_cap or claim.courses)
    return "units" in measures or not _SOME_OR_EACH.search(first_clause(after[noun.end() :])[:12])


def _is_in_a_range(claim: Claim) -> bool:
    return bool(re.search(f"{FIGURE}{_TO}$", claim.before) or re.match(_TO + FIGURE, claim.after))


def _fills_a_cell(claim: Claim) -> bool:
    return bool(claim.header.strip()) and not claim.sentence.masked.strip(f" {FIGURE}")
