"""False changes in memos, on real reviews with shuffled dates: `python -m tests.bench.memo`."""

import warnings
from collections import Counter

import httpx
import numpy as np

import pathfinder_nb as pf
from pathfinder_nb.consultation.briefs._outcomes import Found
from pathfinder_nb.consultation.briefs.memo._memo import real_changes
from pathfinder_nb.core.text._codes import parse_code
from pathfinder_nb.demo._apps import coursescope_app
from tests.support.campuses import client_for
from tests.support.real_campus import real_campus

SUBJECTS = 8
SHUFFLES = 100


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
    campus, chance = real_campus(), np.random.default_rng(0)
    service = httpx.ASGITransport(coursescope_app(campus))
    codes = (parse_code(review.label) for review in campus.reviews)
    largest = Counter(code.subject for code in codes if code and 2 <= len(code.subject) <= 4)
    alarms = memos = 0
    for subject, _ in largest.most_common(SUBJECTS):
        reviews, changes, sent = memo_on(subject, service)
        tested = 0 if changes is None else changes["course_trend_delta"].notna().sum()
        print(f"{subject}: {len(sent)} requests, {len(reviews)} reviews, {tested} courses tested")
        for _ in range(SHUFFLES if tested else 0):
            shuffled = reviews.assign(date=reviews["date"].array[chance.permutation(len(reviews))])
            trend = pf.stats.trend(shuffled, "course", as_of=campus.as_of)
            alarms += bool(real_changes(Found("e1", trend)))
            memos += 1
    print(f"{alarms} of {memos} shuffled memos report a change: {alarms / memos:.1%}")
