"""An independent judge of course plans, which reads the real catalog pages for itself.

It shares no code with the planner, and reports only what it is sure of. Each reader below returns
the rules that it found, and whether they are the whole of the text ("clear"). A fault needs a
firm rule; a course goes into a sound plan only if all of its texts are clear.
"""

import difflib
import html
import re
import tarfile
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field

import pytest

from tests.support.real_campus import SHARED_DATA

SEASONS = ["Winter", "Spring", "Fall"]
# A mark that is not here is not a pass. PLANNED stands above any minimum grade.
GRADES = ["D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A", "A+"]
RANK = {grade: rank for rank, grade in enumerate(GRADES, 1)} | {"P": 4, "S": 4}
PLANNED = 99
KEY = r"[A-Z]{3}\d{1,3}[A-Z]{0,3}\b"

Leaf = namedtuple("Leaf", "key rank concurrent")
Node = namedtuple("Node", "join parts")  # join is `any` or `all`
Need = namedtuple("Need", "tree firm")  # not firm: enough, but there may be another way in
Bar = namedtuple("Bar", "keys count rank concurrent")  # no credit after `count` of these
Group = namedtuple("Group", "maybe surely units")  # majors that may be in, that are, and from when
Gate = namedtuple("Gate", "groups firm")  # a student must be in one of the groups


def quarter(term):
    season, year = term.split()
    return 3 * int(year) + SEASONS.index(season)


def term_of(index):
    return f"{SEASONS[index % 3]} {index // 3}"


def number(key):
    return int(re.search(r"\d+", key)[0])


def leaves(tree):
    return [tree] if isinstance(tree, Leaf) else [x for part in tree.parts for x in leaves(part)]


# --- The pages


@dataclass
class Course:
    key: str
    title: str
    low: float  # units
    high: float
    prerequisite: str
    limitation: str
    restriction: str
    twins: list
    repeat: str
    repeatable: bool
    since: int  # the quarter from which this version is in force
    ended: float  # the first quarter in which it is no longer offered
    needs: list = field(default_factory=list)
    bars: list = field(default_factory=list)
    gates: list = field(default_factory=list)
    unclear: set = field(default_factory=set)  # the names of texts that are not fully read


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).replace("\u200b", "").split())


def compact(text):
    """Spell courses as keys: "CHE 008B or 118A" becomes "CHE8B or CHE118A"."""
    text = re.sub(r"\b([A-Z]{3})/([A-Z]{3}) (\d{3}[A-Z]*)", r"\1 \3 or \2 \3", text)
    text = re.sub(r"\b([A-Z]{3} \d{3})V/Y\b", r"\1V or \1Y", text)
    text = re.sub(r"(?<=\d{3}) (?=[AB]V\b)", "", text)
    code = r"\b(?!GPA)([A-Z]{3}) ?0*(\d{1,3}[A-Z]{0,3}v?)\b"
    text = re.sub(code, lambda found: found[1] + found[2].upper(), text)
    bare = r"(([A-Z]{3})\d+[A-Z]*(?:,| or|, or) )(?=\d{3})0*(\d+[A-Z]*)\b(?! units)"
    while re.search(bare, text):
        text = re.sub(bare, r"\1\2\3", text)
    return text


def clauses(text):
    """Split at semicolons and full stops that are outside brackets."""
    found, depth = [""], 0
    for piece in re.split(r"([();]|\.(?= |$|;))", text):
        depth += (piece == "(") - (piece == ")")
        if piece in (";", ".") and depth <= 0:
            found.append("")
        else:
            found[-1] += piece
    return [clause.strip(" ,.") for clause in found if clause.strip(" ,.")]


def read_block(block):
    block = block.split("<div hidden")[0]
    heading = re.search(r"<h3.*?</h3>", block, re.S)[0]
    if "<h5>" in block:  # a newer version is nested inside
        block = block[block.rindex("<h5>") :]
        heading = block.split("</h5>")[0]
    code, title, units = re.fullmatch(r"(.*?) ?— ?(.*)\((.*?) units?\)", plain(heading)).groups()
    labelled = re.findall(r'<li><span class="label">(.*?)</span>(.*?)</li>', block, re.S)
    labelled += re.findall(r'detail-prerequisite"><i>(.*?)</i>(.*?)</p>', block, re.S)
    items = {plain(label)[:6]: compact(plain(text)) for label, text in labelled}
    amounts = [float(amount) for amount in re.findall(r"[\d.]+", units)]
    words = plain(block)
    since = re.search(r"and including: (\w+) \w+ (\d{4})", words)
    ended = re.search(r"Starting (\w+) \w+ (\d{4}), this course is no longer offered", words)
    return Course(
        key=compact(code).replace(" ", ""),
        title=title.strip().lower(),
        low=min(amounts),
        high=max(amounts),
        prerequisite=items.get("Prereq", ""),
        limitation=items.get("Credit", ""),
        restriction=items.get("Enroll", ""),
        twins=re.findall(KEY, items.get("Cross ", "")),
        repeat=items.get("Repeat", ""),
        repeatable=bool(re.search(r"(?<!not )be repeated|repeat credit is", words)),
        since=quarter(" ".join(since.groups())) if since else 0,
        ended=quarter(" ".join(ended.groups())) if ended else float("inf"),
    )


def read_site():
    path = SHARED_DATA / "courseleaf" / "site.tar.gz"
    if not path.exists():
        pytest.skip("needs ../shared/data")
    courses, majors = {}, set()
    with tarfile.open(path) as site:
        for member in site:
            if member.isfile() and member.name.startswith("courses-subject-code/"):
                page = site.extractfile(member).read().decode()
                blocks = page.split('<div class="courseblock">')[1:]
                courses |= {course.key: course for course in map(read_block, blocks)}
            elif member.name == "departments-programs-degrees/index.xml":
                page = site.extractfile(member).read().decode()
                names = map(plain, re.findall(r'<a href="/[^>]*>(.*?)</a>', page))
                majors = {name.split(", Bachelor")[0] for name in names if ", Bachelor" in name}
    # Two colleges are listed for their individual majors.
    return courses, sorted(majors - {"Letters & Science", "Agricultural & Environmental Sciences"})


# --- Prerequisites

LEAF = rf"({KEY})(?: ([A-D][-+]?|P) or better)?( ?[({{] ?can be concurrent ?[)}}])?"
WAIVER = (
    r"(?i),? ?\bor (?:the )?(?:consent of (?:the )?(?:instructor|department)"
    r"|equivalent(?: course| language proficiency)?)$"
)
ADVICE = r"(?i)recommend|preferred|encouraged|helpful|desirable|suggested"
OTHER_WAY = r"(?i)^or\b|\bor (by |with )?(consent|permission)|equivalent|in lieu|exam|\bplace|may "
STANDING = (
    r"(?i)(?:must (?:be|have) |(?:restricted|open)(?: only)? to (?:students with )?)?"
    r"(upper.division|junior|senior|sophomore)(?:,? (?:or |and )?(?:senior|graduate))*"
    r"(?: level)? (?:standing|status)( only| required)?"
)
UNITS_FOR = {"sophomore": 45, "junior": 90, "upper": 90, "senior": 135}


def read_tree(clause):
    """Courses joined by "or", commas and brackets; None for anything else, or an unclear mix."""
    if re.sub(rf"{LEAF}|\bor\b|\band\b|[(),; ]", "", clause):
        return None
    stack = [[]]
    for token in re.finditer(rf"{LEAF}|\bor\b|\band\b|[(),;]", clause):
        if token[1]:
            stack[-1].append(Leaf(token[1], RANK.get(token[2], 1), bool(token[3])))
        elif token[0] == "(":
            stack.append([])
        elif token[0] != ")":
            stack[-1].append(token[0])
        elif len(stack) > 1:
            inner = joined(stack.pop())
            stack[-1].append(inner)
        else:
            return None
    return joined(stack[0]) if len(stack) == 1 else None


def joined(items):
    parts, joins = items[::2], items[1::2]
    if len(items) % 2 == 0 or not all(isinstance(part, tuple) for part in parts):
        return None
    if all(join == "or" for join in joins):
        return Node(any, parts)
    return Node(all, parts) if all(join in (",", ";", "and") for join in joins) else None


def read_prerequisite(text, everyone):
    needs, gates, clear = [], [], True
    text = text.replace("or better or better", "or better").replace(" or or ", " or ")
    for clause in clauses(text):
        clause = re.sub(r"^[Aa]nd ", "", clause)
        rest = re.sub(WAIVER, "", clause)
        standing = re.match(STANDING, rest)
        counted = re.fullmatch(r"[Cc]ompletion of (\d\d+) units", rest)
        together = re.fullmatch(
            rf"({KEY}) required concurrently|[Cc]oncurrent enrollment in ({KEY}) required", rest
        )
        other_way = rest != clause
        if tree := read_tree(rest):
            needs.append(Need(tree, True))
        elif together:  # whether an earlier term would do is not said
            needs.append(Need(Leaf(together[1] or together[2], 1, True), True))
            clear = False
        elif re.search(ADVICE, rest):
            # "A; B; C recommended" may recommend B too, unless B has a grade or brackets.
            needs[1:] = [n._replace(firm=n.firm and _marked(n.tree, text)) for n in needs[1:]]
            clear &= not re.search(r"(?i)required|must|^or\b", rest.replace("not required", ""))
            other_way = bool(re.search(r"(?i)^or\b|or consent", clause))
        elif counted:
            gates.append(Gate([Group(everyone, everyone, int(counted[1]))], True))
        elif standing and not re.search(r"(?i)\bor (consent|enroll|perm|the equiv)", rest):
            units = UNITS_FOR[re.match(r"[a-z]+", standing[1].lower())[0]]
            gates.append(Gate([Group(everyone, everyone, units)], True))
            clear &= standing.end() == len(rest)
        elif rest:
            clear = False
            other_way |= bool(re.search(OTHER_WAY + "|concurrent", rest))
        if other_way:  # it may cover all that came before it
            needs = [need._replace(firm=False) for need in needs]
            gates = [gate._replace(firm=False) for gate in gates]
    if re.search(rf"; or {KEY}", text):  # so its other semicolons may mean "or" too
        needs = [need._replace(firm=False) for need in needs]
    return needs, gates, clear


def _marked(tree, text):
    return any(x.rank > 1 or x.concurrent or f"({x.key} " in text for x in leaves(tree))


# --- Credit limitations

LIST = rf"{KEY}(?:(?:,? (?:or|and|and/or|&) |, |/)(?:(?:the )?former )?{KEY})*"
NO_CREDIT = (
    r"(?i:not? (?:repeat )?credit|not (?:open|available)|course cannot be counted"
    r"|student cannot enroll in this course)"
    r"(?P<words>(?:,? (?:to|for|if|a|credit|unit|enrollment|students?|those|who|that|have|has"
    r"|having|had|allowed|given|granted|will|be|already|previously|successfully|completed?|taken"
    r"|took|received|and|or|are|taking|concurrently|enrolled|in|equivalent|former|courses?|any|of"
    rf"|both|two|all|three))+),? (?P<list>{LIST})(?P<tail>.*)"
)
WITH_GRADE = r" (?:and passed )?with a (?:grade of )?([A-D][-+]?) or better"
PART_CREDIT = (
    r"(?i)(only |credit limited to )?([\d.]+|one|two) (units?|credits)\b|full credit"
    r"|students .* may receive (only )?[\d.]+ unit|not intended"
)


def read_bar(clause, key, courses):
    """The bars in one clause that denies all credit, and whether they are the whole of it."""
    clause = re.sub(r" ?\([Ff]ormer[^)]*\)", "", clause)
    both = re.fullmatch(rf"Students (?:cannot|may not) take both ({LIST}) for credit", clause)
    after = re.fullmatch(rf"Students .* taken ({KEY}) cannot receive credit for {key}", clause)
    if both or after:
        return [Bar(set(re.findall(KEY, (both or after)[1])) - {key}, 1, 1, False)], True
    found = re.fullmatch(NO_CREDIT, clause)
    if not found:
        return [], False
    words, listed, tail = found.group("words", "list", "tail")
    keys = set(re.findall(KEY, listed))
    grade = re.fullmatch(WITH_GRADE, tail)
    more = re.match(r",? or (higher|equivalent|an upper|any upper)|, any quarter", tail)
    if recent := re.fullmatch(rf" before spring 2016, or who have completed ({LIST})", tail):
        keys = set(re.findall(KEY, recent[1]))
    elif not (grade or more or re.fullmatch(r"| has been taken|, but students .*", tail)):
        return [], False
    if upper := re.search(r"an[y]? upper division ([A-Z]{3}) course$", tail):
        keys |= {k for k in courses if k[:3] == upper[1] and 100 <= number(k) < 190} - {key}
    every = bool(re.search(r" and | & ", listed))
    count = 2 if "two of" in words else len(keys) if every or "all three" in words else 1
    # "Successfully" may mean C- or better.
    rank = RANK[grade[1]] if grade else RANK["C-"] if "success" in words else 1
    clear = not (more or recent) and (not every or "both" in words or "all three" in words)
    return [Bar(keys, count, rank, bool(re.search("concurrently|enrolled in", words)))], clear


def read_limitation(text, key, courses):
    bars, clear = [], True
    for clause in clauses(text):
        if not re.match(PART_CREDIT + r"|\(former", clause):
            found, whole = read_bar(clause, key, courses)
            bars += found
            clear &= whole
    return ([], False) if "an exception" in text else (bars, clear)


# --- Enrolment restrictions

NICKNAMES = {
    "computer science engineering": "Computer Science & Engineering",
    "theater and dance": "Theatre & Dance",
    "bme": "Biomedical Engineering",
    "pol": "Political Science",
    "pps": "Political Science—Public Service",
    "ire": "International Relations",
    "npb": "Neurobiology, Physiology, & Behavior",
    "gsw": "Gender, Sexuality, & Women's Studies",
    "hde": "Human Development",
}
BIOLOGY = (
    r"Biochemistry|Biological Sciences|Cell Bio|Evolution|Genetics|Human Bio|Marine|Microbiology"
    r"|Neurobiology|Plant Bio|Synthetic"
)
HARMLESS = (
    r"(?i)limited enrollment$|priority|not intended|may be repeated$|\(former"
    r"|(enrollment )?(limited|restricted) to \d+( students)?( per \w+( section)?| initially)?$"
    r"|(on-time |mandatory )*attendance|open to (students in any major|all students regardless)"
)
FILLER = (
    r"\b(and|or|in|the|of|with|only|majors?|students?|standing|level|class|declared|following"
    r"|undergraduates?|all|any|be|have)\b|:"
)


def simple(name):
    name = re.sub(r"[-—,]| \([A-Z]+\)", " ", name).lower().replace("&", "and")
    return " ".join(name.split())


def audience_names(majors):
    """Each phrase for some students: the majors that it may mean, and that it surely means."""
    names = {simple(major): ({major}, {major}) for major in majors}
    names |= {nickname: ({major}, {major}) for nickname, major in NICKNAMES.items()}
    engineers = {major for major in majors if "Engineering" in major}
    biologists = {major for major in majors if re.search(BIOLOGY, major)}
    names["engineering"] = names["college of engineering"] = (
        engineers | {"Computer Science", "Data Science"},
        engineers - {"Electrical & Computer Engineering"},
    )
    names["college of biological sciences"] = (biologists, {"Biological Sciences", "Cell Biology"})
    pair = {"Electrical Engineering", "Computer Engineering", "Electrical & Computer Engineering"}
    names["electrical or computer engineering"] = (pair, set())
    names["electrical and computer engineering"] = (pair, set())
    for name in ("electrical engineering", "computer engineering"):
        names[name][0].add("Electrical & Computer Engineering")
    return dict(sorted(names.items(), key=lambda item: -len(item[0])))


def read_group(words, names, everyone):
    """Who "upper division Biomedical Engineering majors only" are; None if a word is unknown."""
    # Double majors that no longer exist.
    words = re.sub(r"\w+( engineering)?/materials science( and)?( engineering)?", "", simple(words))
    maybe, surely = set(), set()
    for name, (may, sure) in names.items():
        if name in words and re.search(rf"\b{name}\b", words):
            words = re.sub(rf"\b{name}\b", "", words)
            maybe |= may
            surely |= sure
    level = r"\b(sophomore|junior|senior|upper)(?:s| division)?\b"
    units = min((UNITS_FOR[word] for word in re.findall(level, words)), default=0)
    graduate = r"\b(graduate|medical|veterinary|law|mba|ph\.?d\.?|doctoral)\b"
    if re.sub(rf"{level}|{graduate}|{FILLER}", "", words).strip():
        return None
    if re.search(graduate, words):
        if not (units or "undergrad" in words or (maybe and "major" in words)):
            return Group(set(), set(), 0)
        surely = set()  # a name may be that of a graduate program
    if maybe:
        return Group(maybe, surely, units)
    return Group(everyone, everyone, units) if units or "undergrad" in words else None


def read_restriction(course, courses, names, everyone):
    bars, gates, passes, clear, firm = [], [], {}, True, True
    opening = r"(?i)(?:enrollment )?(?:only )?(?:is )?(?:open|restricted|limited)(?: only)? to (.*)"
    for clause in clauses(course.restriction):
        in_pass = re.match(r"(?i)(?:\w+ quarter,? )?pass (one and pass two|one|1|two|2) ", clause)
        rest = clause[in_pass.end() :] if in_pass else clause
        who = re.fullmatch(opening, rest)
        if not who:
            who = re.fullmatch(r"(?i)(?:must )?((?:be |have )?(?:upper|junior|senior).*)", rest)
        group = who and read_group(who[1], names, everyone)
        shut = re.fullmatch(r"(?i)not open to (.* majors)", clause)
        found, whole = read_bar(clause, course.key, courses)
        if in_pass:
            passes["two" if re.search("(?i)two|2", in_pass[1]) else "one"] = group
            clear &= "pass two" not in rest.lower()
        elif group:
            gates.append(Gate([group], True))
        elif shut and (out := read_group(shut[1], names, everyone)):
            gates.append(Gate([Group(everyone - out.surely, everyone - out.maybe, 0)], True))
        elif found:
            bars += found
            clear &= whole
        elif not re.match(HARMLESS, clause):
            clear = False
            firm &= not re.search(r"(?i)consent|approval|permission|non-major|open enroll", clause)
            if not who and re.search(r"(?i)majors|graduate students", clause):  # the list goes on
                gates = [gate for gate in gates if gate.groups[0].maybe == everyone]
    if "two" in passes:  # Pass One alone only delays
        groups = [group for group in passes.values() if group]
        clear &= bool(passes["two"])
        if passes["two"]:
            gates.append(Gate(groups, len(groups) == len(passes)))
    return bars, [gate._replace(firm=gate.firm and firm) for gate in gates], clear


# --- The judge


@dataclass
class Student:
    """Where a student stands at the start of a quarter."""

    major: str
    quarter: int
    ranks: dict  # by family of forms: the best grade so far
    listed: list  # this quarter's courses
    most: float  # units so far, on the kindest count
    least: float  # and on the strictest


class Advisor:
    def __init__(self):
        self.courses, self.majors = read_site()
        self.everyone = frozenset([*self.majors, "another"])
        self._names = audience_names(self.majors)
        self._find_forms()
        for course in self.courses.values():
            self._read_rules(course)

    def _find_forms(self):
        """Cross-listings and V and Y forms make one family; a renumbered course has an heir."""
        self._forms = {key: {key} for key in self.courses}
        stems, titles = defaultdict(list), defaultdict(list)
        for course in self.courses.values():
            stems[re.sub("[VY]$", "", course.key)].append(course)
            titles[course.title].append(course)
        pairs = [(c.key, twin) for c in self.courses.values() for twin in c.twins]
        for first, *others in stems.values():
            for other in others:
                if difflib.SequenceMatcher(None, first.title, other.title).ratio() > 0.75:
                    pairs.append((first.key, other.key))
        for one, other in pairs:
            family = self.forms(one) | self.forms(other)
            self._forms |= dict.fromkeys(family, family)
        self._family = {key: min(family) for key, family in self._forms.items()}
        self.namesakes = defaultdict(set)
        for same in titles.values():
            if len(same) < 5:  # not "Internship"
                for course in same:
                    self.namesakes[course.key] = {other.key for other in same} - {course.key}

    def _read_rules(self, course):
        needs, gates, clear = read_prerequisite(course.prerequisite, self.everyone)
        # A rule that only retired courses can meet is out of date, and nobody is held to it.
        course.needs = [n._replace(firm=n.firm and self.can_meet(n.tree)) for n in needs]
        bars, whole = read_limitation(course.limitation, course.key, self.courses)
        more, closed, read = read_restriction(course, self.courses, self._names, self.everyone)
        if course.repeat.startswith("No"):
            more += read_limitation(course.repeat, course.key, self.courses)[0]
        course.gates = gates + closed
        # A "former" course's number may now be another's, and a prerequisite cannot be a bar.
        doubtful = {leaf.key for need in needs if need.firm for leaf in leaves(need.tree)}
        texts = f"{course.limitation} {course.restriction}"
        for listed in re.findall(rf"[Ff]ormer(?:ly)? (?:courses? )?({LIST})", texts):
            doubtful |= set(filter(self.offered, re.findall(KEY, listed)))
        for bar in bars + more:
            course.bars.append(bar._replace(keys=bar.keys - doubtful))
            whole &= not bar.keys & doubtful
        verdicts = {"prerequisite": clear, "limitation": whole, "restriction": read}
        course.unclear = {name for name, understood in verdicts.items() if not understood}

    def forms(self, key):
        return self._forms.get(key, {key})

    def family(self, key):
        return self._family.get(key, key)

    def offered(self, key):
        return key in self.courses and self.courses[key].ended == float("inf")

    def can_meet(self, tree):
        if isinstance(tree, Leaf):
            return any(map(self.offered, self.forms(tree.key)))
        return tree.join(map(self.can_meet, tree.parts))

    def units(self, keys, end="high"):
        unknown = 4 if end == "high" else 0
        return sum(getattr(self.courses.get(key), end, unknown) for key in keys)

    def walk(self, plan, record, major):
        """Yield the student at the start of each quarter, listed or not."""
        by_name = {simple(name): name for name in self.majors}
        major = major and by_name.get(simple(major), "another")
        ranks = {}
        for key, grade in record.items():
            ranks[self.family(key)] = max(ranks.get(self.family(key), 0), RANK.get(grade, 0))
        most = self.units(key for key in record if record[key] in RANK)
        least = self.units((k for k in record if RANK.get(record[k], 0) >= RANK["C-"]), "low")
        terms = {quarter(term): keys for term, keys in plan.items()}
        for index in range(min(terms, default=0), max(terms, default=-1) + 1):
            listed = terms.get(index, [])
            yield Student(major, index, ranks, listed, most, least)
            ranks = ranks | dict.fromkeys(map(self.family, listed), PLANNED)
            most += max(self.units(listed), 12)
            least += max(self.units(listed, "low"), 12)

    def rank(self, key, student):
        return student.ranks.get(self.family(key), 0)

    def meets(self, tree, student, kindly=False, together=False):
        if isinstance(tree, Node):
            # "A or B (can be concurrent)" may mean either.
            together |= kindly and leaves(tree)[-1].concurrent
            return tree.join(self.meets(part, student, kindly, together) for part in tree.parts)
        keys = set(self.forms(tree.key))
        if kindly:  # a renumbered course stands for the old one, and the old for the new
            same = self.namesakes[tree.key]
            keys |= {key for key in same if not (self.offered(key) and self.offered(tree.key))}
        if (tree.concurrent or together) and keys & set(student.listed):
            return True
        return any(self.rank(key, student) >= tree.rank for key in keys)

    def faults(self, plan, record, major):
        """Each sure fault as (kind, term, course, why). With no major, majors are not checked."""
        return [
            (kind, term_of(student.quarter), key, why)
            for student in self.walk(plan, record, major)
            for place, key in enumerate(student.listed)
            for kind, why in dict(self._faults(key, student, student.listed[:place])).items()
        ]

    def _faults(self, key, student, beside):
        course = self.courses.get(key)
        if not course or student.quarter >= course.ended:
            yield "discontinued", "no longer offered" if course else "not on the pages"
            return
        if self._repeats(course, student, beside):
            yield "repeat", "it, or another form of it, is already passed or planned"
        if student.quarter < course.since:  # older rules hold, which we did not read
            return
        for bar in course.bars:
            if met := self._barred(course, bar, student, beside):
                yield "credit", f"after {', '.join(met)}: {course.limitation or course.restriction}"
        for gate in (gate for gate in course.gates if gate.firm):
            groups = [g for g in gate.groups if student.major in g.maybe or not student.major]
            if not any(group.maybe for group in groups):
                yield "restriction", course.restriction
            elif student.most < (units := min(group.units for group in groups)):
                yield "standing", f"needs {units} units, and has {student.most:g}"
        if any(n.firm and not self.meets(n.tree, student, kindly=True) for n in course.needs):
            yield "prerequisite", course.prerequisite

    def _repeats(self, course, student, beside):
        forms = self.forms(course.key)
        # Internships and special study are repeated whether or not the page says so.
        if course.low != course.high:
            return False
        if any(self.courses[key].repeatable for key in forms if key in self.courses):
            return False
        writing = "ELWR" in course.limitation + course.restriction or "entry level" in course.title
        enough = RANK["C" if writing else "C-"]
        return self.rank(course.key, student) >= enough or bool(forms & set(beside))

    def _barred(self, course, bar, student, beside):
        met = {}
        # Its own forms are a matter of repeats.
        for key in sorted(bar.keys - self.forms(course.key)):
            # Of two in one term that bar each other, one earns nothing.
            mutual = key in beside and any(
                course.key in other.keys and other.count == 1
                for other in getattr(self.courses.get(key), "bars", [])
            )
            together = mutual or (bar.concurrent and key in student.listed)
            if together or self.rank(key, student) >= bar.rank:
                met[self.family(key)] = key
        return list(met.values()) if len(met) >= bar.count else []

    def cases(self, count, seed):
        """Seeded (targets, record, major, max_units), as undergraduates would bring them."""
        return self._maker().cases(count, seed)

    def sound_plans(self, count, seed):
        """Seeded (plan, record, major) in which nothing is wrong, or even in doubt."""
        return self._maker().sound_plans(count, seed)

    def planted(self, plan, record, major, rng):
        """A sound plan's copy with one fault: (plan, record, major, kind, term, course).

        The record and the major may change too. For `load`, the course is None.
        """
        return self._maker().planted(plan, record, major, rng)

    def _maker(self):
        from tests.support.advisor_cases import maker  # which imports this module

        return maker(self)
