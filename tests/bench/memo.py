"""False changes in memos, on real reviews with shuffled dates: `python -m tests.bench.memo`.

Few real course labels have enough recent reviews to test. So the reviews of each of the most
reviewed professors stand for one course, and thirty of those for a subject.
"""

import warnings
from collections import Counter
from dataclasses import replace

import httpx
import numpy as np

import pathfinder_nb as pf
from pathfinder_nb.advice.memo import real_changes
from pathfinder_nb.advice.memo_research import MOST_COURSES
from pathfinder_nb.advice.writer import Found
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import client_for
from tests.support.real_campus import real_campus

SUBJECTS = ["QAA", "QBB", "QCC", "QDD"]
SHUFFLES = 250


def relabelled(campus):
    recent = Counter(each.professor_id for each in campus.reviews if each.posted >= "2013")
    most = recent.most_common(len(SUBJECTS) * MOST_COURSES)
    labels = {
        who: f"{SUBJECTS[at % len(SUBJECTS)]}{at // len(SUBJECTS) + 1}"
        for at, (who, _) in enumerate(most)
    }
    kept = (each for each in campus.reviews if each.professor_id in labels)
    reviews = [replace(each, label=labels[each.professor_id]) for each in kept]
    return replace(campus, reviews=reviews, catalog=[])


def memo_on(subject, service):
    """The reviews that a whole memo read, its changes, and the requests that it sent."""
    scope = client_for(service)
    consultation = pf.Consultation(coursescope=scope)
    consultation.brief(subject=subject)
    frames = list(consultation.evidence.values())
    reviews = next(frame for frame in frames if "comment" in frame)
    return reviews, next((frame for frame in frames if "beyond_chance" in frame), None), scope.sent


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    campus, chance = relabelled(real_campus()), np.random.default_rng(0)
    service = httpx.ASGITransport(coursescope_app(campus))
    alarms = memos = 0
    for subject in SUBJECTS:
        reviews, changes, sent = memo_on(subject, service)
        tested = 0 if changes is None else changes["course_trend_delta"].notna().sum()
        print(f"{subject}: {len(sent)} requests, {len(reviews)} reviews, {tested} courses tested")
        for _ in range(SHUFFLES if tested else 0):
            shuffled = reviews.assign(date=reviews["date"].array[chance.permutation(len(reviews))])
            trend = pf.stats.trend(shuffled, "course", as_of=campus.as_of)
            alarms += bool(real_changes(Found("e1", trend)))
            memos += 1
    print(f"{alarms} of {memos} shuffled memos report a change: {alarms / memos:.1%}")
