"""Students, sound plans and planted faults for the independent judge in advisor.py."""

import functools
import random
import re
from collections import defaultdict

from tests.support.advisor import (
    GRADES,
    KEY,
    RANK,
    Leaf,
    leaves,
    number,
    quarter,
    term_of,
)

KINDS = ["credit", "repeat", "restriction", "discontinued", "standing", "prerequisite", "load"]
FIRST = quarter("Fall 2026")
GOOD = ["A", "A", "A-", "B+", "B", "B", "B-", "C+", "C"]
# Subjects with long chains and rival series, and the majors that go with them.
CHAINED = {
    "MAT": ["Mathematics", "Applied Mathematics"],
    "CHE": ["Chemistry", "Biochemistry & Molecular Biology"],
    "PHY": ["Physics", "Applied Physics"],
    "ECS": ["Computer Science", "Computer Science & Engineering", "Cognitive Science"],
    "STA": ["Statistics", "Data Science"],
    "BIS": ["Biological Sciences", "Genetics & Genomics"],
    "ECN": ["Economics"],
    "ARE": ["Managerial Economics"],
    "PSC": ["Psychology"],
    "NPB": ["Neurobiology, Physiology, & Behavior", "Human Biology"],
    "ENG": ["Mechanical Engineering", "Civil Engineering"],
    "EEC": ["Electrical Engineering", "Computer Engineering"],
    "EME": ["Mechanical Engineering"],
    "BIM": ["Biomedical Engineering"],
    "MCB": ["Cell Biology"],
    "UWP": ["English", "Communication"],
}


@functools.cache
def maker(advisor):
    return Maker(advisor)


class Maker:
    def __init__(self, advisor):
        self.advisor = advisor
        self.courses = advisor.courses
        # Taught undergraduate courses: no internships, tutoring or special study.
        self.taught = [
            key
            for key, c in self.courses.items()
            if number(key) < 190 and not 90 <= number(key) < 100 and 1 <= c.low == c.high <= 6
        ]
        self.current = [key for key in self.taught if advisor.offered(key)]
        self.by_subject = defaultdict(list)
        for key in self.current:
            self.by_subject[key[:3]].append(key)
        self.subjects = sorted(self.by_subject)
        self.named = {key: self._named(key) for key in self.courses}
        self.clear = {key for key in self.current if not self._unclear(key)}
        self.fillers = [
            key
            for key in sorted(self.clear)
            if not (self.courses[key].prerequisite or self.courses[key].gates or self.named[key])
            and self.courses[key].low >= 3
            and self.courses[key].since <= FIRST
        ]
        self.wordings = {kind: self._wordings(kind) for kind in KINDS[:-1]}

    def _forms(self, key):
        return [self.courses[k] for k in sorted(self.advisor.forms(key)) if k in self.courses]

    def _unclear(self, key):
        limited = any("limitation" in form.unclear for form in self._forms(key))
        return self.courses[key].unclear | ({"limitation"} if limited else set())

    def _named(self, key):
        """The families that might cost this course some credit, or be it under another name."""
        texts = " ".join(f"{c.limitation} {c.restriction} {c.repeat}" for c in self._forms(key))
        # The parts of one series often share a title, and are no rivals.
        keys = {k for k in self.advisor.namesakes[key] if series_of(k) != series_of(key)}
        keys.update(re.findall(KEY, texts))
        keys.update(*(bar.keys for bar in self.courses[key].bars))
        return set(map(self.advisor.family, keys)) - {self.advisor.family(key)}

    def _clash(self, key, others):
        family = self.advisor.family
        return any(
            family(other) == family(key)
            or family(other) in self.named.get(key, ())
            or family(key) in self.named.get(other, ())
            for other in others
        )

    # --- Students

    def _way(self, tree, rng, have):
        """The leaves of one way to meet a rule, staying with a series that is already begun."""
        if isinstance(tree, Leaf):
            return [tree]
        ways = [self._way(part, rng, have) for part in tree.parts]
        if tree.join is all:
            return [leaf for way in ways for leaf in way]
        series = set(map(series_of, have))

        def appeal(way):
            return (
                all(self.advisor.offered(leaf.key) for leaf in way),
                all(leaf.key in have for leaf in way),
                not any(self._clash(leaf.key, have) for leaf in way),
                all(series_of(leaf.key) in series for leaf in way),
                rng.random() - 0.5 * any("H" in leaf.key[3:] for leaf in way),  # honors are rare
            )

        return max(ways, key=appeal)

    def _chain(self, targets, rng):
        """Courses that lead to the targets, in an order in which they could be taken."""
        order, seen = [], list(targets)

        def visit(key):
            for need in self.courses[key].needs:
                for leaf in self._way(need.tree, rng, seen):
                    if leaf.key in self.courses and not self._clash(leaf.key, seen):
                        seen.append(leaf.key)
                        visit(leaf.key)
                        order.append(leaf.key)

        for target in targets:
            visit(target)
        return order

    def _subjects(self, rng):
        pools = [list(CHAINED) if rng.random() < 0.65 else self.subjects for _ in range(2)]
        return [rng.choice(pool) for pool in pools[: rng.choice([1, 1, 2])]]

    def _major(self, subject, rng):
        if rng.random() < 0.6:
            if subject in CHAINED:
                return rng.choice(CHAINED[subject])
            # Elsewhere, the major that the subject's restrictions name most.
            texts = " ".join(self.courses[key].restriction for key in self.by_subject[subject])
            if (major := max(self.advisor.majors, key=texts.count)) in texts:
                return major
        return rng.choice(self.advisor.majors)

    def _pad(self, record, units, rng, avoid):
        while self.advisor.units(record) < units:
            key = rng.choice(self.fillers)
            if not self._clash(key, [*record, *avoid]):
                record[key] = rng.choice(GOOD)

    def cases(self, count, seed):
        rng = random.Random(seed)
        return [self._case(rng) for _ in range(count)]

    def _case(self, rng):
        subjects = self._subjects(rng)
        pool = [key for subject in subjects for key in self.by_subject[subject]]
        weights = [1 + 2 * len(self.courses[key].needs) for key in pool]
        targets = []
        for key in rng.choices(pool, weights, k=rng.randint(1, 5)):
            if not self._clash(key, targets):
                targets.append(key)
        chain = self._chain(targets, rng)
        done = chain[: rng.randint(1, len(chain))] if chain and rng.random() < 0.85 else []
        record = {key: rng.choice([*GOOD, "C-"]) for key in done}
        twist = rng.random()
        if done and twist < 0.2:
            record[done[-1]] = rng.choice(["D+", "D", "D-", "F"])
        elif done and twist < 0.4:  # a rival series in place of the last course
            rivals = sorted(k for k in self.named[done[-1]] if k in self.courses)
            if rivals := [k for k in rivals if not self._clash(k, targets) and number(k) < 190]:
                rival = rng.choice(rivals)
                del record[done[-1]]
                for key in [*self._chain([rival], rng), rival]:
                    if not self._clash(key, [*record, *targets]):
                        record[key] = rng.choice(GOOD)
        elif twist < 0.6:  # other forms of the same courses, now and then of a target
            if rng.random() < 0.2 and len(self._forms(targets[0])) > 1 and done == chain:
                record[targets[0]] = "B"
            record = {rng.choice(self._forms(key)).key: grade for key, grade in record.items()}
        if rng.random() < 0.2:
            self._pad(record, rng.choice([45, 100, 100]), rng, [*targets, *chain])
        return targets, record, self._major(subjects[0], rng), rng.choice([12, 15, 16, 16, 17, 18])

    # --- Sound plans

    def _doubts(self, key, student):
        """The kinds of fault that a course might have here, on the strictest reading."""
        advisor, course = self.advisor, self.courses[key]
        family = advisor.family(key)
        beside = [other for other in student.listed if other != key]
        groups = [[g for g in gate.groups if student.major in g.surely] for gate in course.gates]
        # "Junior standing" alone might shut a senior out.
        texts = f"{course.prerequisite} {course.restriction}".lower()
        too_late = "junior" in texts and "senior" not in texts and student.most >= 135
        doubts = {
            "version": student.quarter < course.since,
            "discontinued": not advisor.offered(key),
            "repeat": student.ranks.get(family, 0) >= RANK["C-"]
            or student.listed.count(key) > 1
            or family in map(advisor.family, beside),
            "credit": any(other in student.ranks for other in self.named[key])
            or self._clash(key, [other for other in beside if advisor.family(other) != family]),
            "restriction": not all(groups),
            "standing": too_late
            or any(all(student.least < g.units for g in some) for some in groups if some),
            "prerequisite": not all(advisor.meets(need.tree, student) for need in course.needs),
        }
        return {kind for kind, doubt in doubts.items() if doubt}

    def sound_plans(self, count, seed):
        rng = random.Random(seed)
        return [self._sound_plan(rng) for _ in range(count)]

    def _sound_plan(self, rng):
        subjects = self._subjects(rng)
        major = self._major(subjects[0], rng)
        own = [key for subject in subjects for key in self.by_subject[subject]]
        chain = self._chain(rng.sample(own, min(len(own), 5)), rng)
        # The chain's start is passed, as what rests on a placement exam cannot be planned.
        done = [
            k for k in chain[: rng.randint(0, 8)] if self.courses[k].low == self.courses[k].high
        ]
        record = {key: rng.choice(GOOD) for key in done}
        if record and list(record)[-1] in self.clear and rng.random() < 0.2:
            record[list(record)[-1]] = rng.choice(["D", "F"])  # which may then be repeated
        if rng.random() < 0.25:
            self._pad(record, rng.choice([30, 60, 95]), rng, chain + own)
        start, full_time = FIRST + rng.choice([0, 0, 0, 1, 2, 3]), rng.random() < 0.5
        pool = [key for key in dict.fromkeys(chain + own) if key in self.clear]
        plan = {}
        for index in range(start, start + rng.randint(3, 9)):
            listed = plan[term_of(index)] = []
            *_, student = self.advisor.walk(plan, record, major)
            wanted = rng.randint(12, 16) if full_time else rng.randint(1, 9)
            # Courses of the chain come first, then those that have rules to get wrong.
            pool.sort(key=lambda k: rng.random() - (k in chain) - 0.5 * bool(self.courses[k].needs))
            for key in pool + rng.sample(self.fillers, 40):
                load = self.advisor.units(listed)
                if load >= wanted:
                    break
                if load + self.courses[key].high <= 16 and not self._doubts(key, student):
                    listed.append(key)
                    if any(self._doubts(other, student) for other in listed):
                        listed.pop()
        return plan, record, major

    # --- Planted faults

    def _wordings(self, kind):
        """The courses that can carry a kind of fault, grouped by the wording of their rule."""
        groups = defaultdict(list)
        keys = self.taught
        if kind == "restriction":  # graduate courses are closed to undergraduates
            keys = keys + [k for k, c in self.courses.items() if number(k) >= 200 and c.high <= 6]
        for key in keys:
            text = self._rule(kind, self.courses[key])
            # The rule at fault need only be firm, but the course's other texts must be clear.
            own = {"credit": "limitation", "standing": "prerequisite"}.get(kind, kind)
            if text and not self._unclear(key) - {own}:
                text = re.sub(rf"{KEY}( [A-D][-+]? or better)?", "X", text)
                groups[re.sub(r"X(,? (or )?X)+", "Xs", text)].append(key)
        return list(groups.values())

    def _rule(self, kind, course):
        gates = [group for gate in course.gates if gate.firm for group in gate.groups]
        if kind == "discontinued":
            return not self.advisor.offered(course.key) and course.key[:3]
        if not self.advisor.offered(course.key):
            return None
        if kind == "credit":
            return course.bars and course.limitation
        if kind == "restriction":
            strict = re.search(r"(?i)only|restricted|limited|not open", course.restriction)
            closed = any(group.maybe != self.advisor.everyone for group in gates)
            # Graduate wordings are many, and count as a few.
            graduate = number(course.key) >= 200 and course.restriction[:14]
            return strict and closed and (graduate or course.restriction)
        if kind == "standing":
            texts = clauses_about_standing(f"{course.prerequisite}; {course.restriction}")
            return any(group.units for group in gates) and texts
        if kind == "prerequisite":
            firm = course.needs and all(need.firm for need in course.needs)
            return firm and "prerequisite" not in course.unclear and course.prerequisite
        forms = "".join(form.key[-1] for form in self._forms(course.key) if form.key[-1] in "VY")
        return not course.repeatable and f"{forms} {bool(course.twins)}"

    def planted(self, plan, record, major, rng):
        # A kind may not fit, as standing does not for a senior: then another is tried.
        for kind in rng.sample(KINDS, len(KINDS)):
            for _ in range(300):
                copy = {term: list(keys) for term, keys in plan.items()}
                plant = self._overload if kind == "load" else self._plant
                if found := plant(kind, copy, dict(record), major, rng):
                    return found
        raise ValueError("no fault can be planted: is the plan sound?")

    def _overload(self, kind, plan, record, major, rng):
        term = rng.choice(list(plan))
        while self.advisor.units(plan[term]) <= 19:
            plan[term].append(rng.choice(self.fillers))
        if self._all_doubts(plan, record, major):
            return None
        return plan, record, major, kind, term, None

    def _all_doubts(self, plan, record, major):
        return {
            (kind, term_of(student.quarter), key)
            for student in self.advisor.walk(plan, record, major)
            for key in student.listed
            for kind in (self._doubts(key, student) if key in self.courses else ["discontinued"])
        }

    @functools.cached_property
    def gone(self):
        """Courses that prerequisites still name, but that have left the pages."""
        named = {x.key for k in self.current for n in self.courses[k].needs for x in leaves(n.tree)}
        stems = {re.sub("[VY]$", "", key) for key in self.courses}
        return sorted(
            key
            for key in named
            if key[:3] in self.by_subject
            and not any(stem.startswith(re.sub("[VY]$", "", key)) for stem in stems)
        )

    def _plant(self, kind, plan, record, major, rng):
        advisor = self.advisor
        term = rng.choice(list(plan))
        earlier = [t for t in plan if quarter(t) < quarter(term)]
        key = rng.choice(rng.choice(self.wordings[kind]))
        if kind == "discontinued" and rng.random() < 0.25:
            key = rng.choice(self.gone)
        # A cause goes on the record, or into an earlier term.
        causes, needs = [], list(self.courses[key].needs) if key in self.courses else []
        if kind == "credit":
            bar = rng.choice(self.courses[key].bars)
            causes = rng.sample(sorted(bar.keys), min(bar.count, len(bar.keys)))
        elif kind == "repeat":
            title = self.courses[key].title
            causes = [rng.choice([c.key for c in self._forms(key) if c.title == title])]
        elif kind == "prerequisite":  # one is missing, or too weak, or in the same term
            leaf = rng.choice(leaves(needs.pop(rng.randrange(len(needs))).tree))
            how = rng.random()
            if how < 0.6 and leaf.key in self.clear and not self._clash(leaf.key, record):
                if how < 0.35:
                    record[leaf.key] = GRADES[leaf.rank - 2] if leaf.rank > 1 else "F"
                else:
                    plan[term].append(leaf.key)
                    needs += self.courses[leaf.key].needs
        elif kind == "restriction" and rng.random() < 0.3:
            major = rng.choice(advisor.majors)
        for cause in causes:
            if cause in self.clear and earlier and rng.random() < 0.5:
                plan[rng.choice(earlier)].append(cause)
                needs += self.courses[cause].needs
            elif self._clash(cause, record):
                return None
            else:
                record[cause] = rng.choice(GOOD)
        if not self._prepare(needs, plan, record, term, rng):
            return None
        major = self._admitted(kind, key, major, rng)
        plan[term].append(key)
        while advisor.units(plan[term]) > 16:  # make room
            del plan[term][0]
        fault = (kind, term, key)
        if any(advisor.units(keys) > 16 for keys in plan.values()):
            return None
        if [found[:3] for found in advisor.faults(plan, record, major)] != [fault]:
            return None
        if self._all_doubts(plan, record, major) != {fault}:
            return None
        if kind == "standing":  # too early even at 16 units a quarter
            groups = [g for gate in self.courses[key].gates if gate.firm for g in gate.groups]
            quarters = quarter(term) - min(map(quarter, plan))
            if advisor.units(record) + 16 * quarters >= min(g.units for g in groups if g.units):
                return None
        return plan, record, major, *fault

    def _prepare(self, needs, plan, record, term, rng):
        """Put on the record what the planted courses need, so that only one thing is wrong."""
        before = [k for t in plan if quarter(t) < quarter(term) for k in plan[t]]
        for need in needs:
            for leaf in self._way(need.tree, rng, [*record, *before]):
                if leaf.key not in record and leaf.key not in before:
                    if self._clash(leaf.key, record):
                        return False
                    record[leaf.key] = "A"
        return True

    def _admitted(self, kind, key, major, rng):
        """A major that may take the course, unless being shut out is the point."""
        if kind != "restriction" and key in self.courses:
            for gate in self.courses[key].gates:
                admitted = set().union(*(group.surely for group in gate.groups)) - {"another"}
                if admitted and major not in admitted:
                    major = rng.choice(sorted(admitted))
        return major


def series_of(key):
    return key[:3], number(key), "H" in key[3:]


def clauses_about_standing(text):
    return "; ".join(re.findall(r"(?i)[^;]*(?:division|junior|senior|sophomore|units)[^;]*", text))
