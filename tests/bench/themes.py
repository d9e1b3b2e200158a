"""Themes and tested changes, on real reviews: `python -m tests.bench.themes`."""

import re
import time
import warnings
from collections import Counter

import numpy as np
import pandas as pd

import pathfinder_nb as pf
from tests.support.real_campus import records

PLANTS = ["pop quizzes", "not curved", "weekly reading responses", "group project", "lab reports"]


def santa_cruz():
    rows = pd.DataFrame(records("reviews/ucsc_reviews"))
    return pd.DataFrame(
        {
            "review_id": rows.review_id.astype(str),
            "professor_id": rows.instructor_id.astype(int),
            "professor": rows.instructor_name,
            "comment": rows.rComments,
            "rating": rows.rOverall.astype(float),
            "date": pd.to_datetime(rows.rDate, format="%m/%d/%Y"),
        }
    )


def shuffled(reviews, seed, groups):
    """Groups of 50 that differ by luck alone."""
    chosen = reviews[reviews.comment.str.len() > 20].sample(50 * groups, random_state=seed)
    return chosen.assign(group=np.arange(len(chosen)) % groups).reset_index(drop=True)


def false_themes(reviews, seed, groups):
    return pf.stats.themes(shuffled(reviews, seed, groups), "group").group.nunique() / groups


def finds_a_plant(reviews, seed, groups):
    frame, plant = shuffled(reviews, seed, groups), PLANTS[seed % len(PLANTS)]
    frame.loc[frame.index[frame.group == 0][:10], "comment"] += f" Expect this: {plant}."
    return any(plant in each for each in pf.stats.themes(frame, "group").query("group == 0").phrase)


def false_change(reviews, seed, professors=40):
    """Whether any of a department's professors changes beyond chance once dates are shuffled."""
    chance, counts = np.random.default_rng(seed), reviews.professor_id.value_counts()
    chosen = chance.choice(counts.index[counts >= 30], professors, replace=False)
    frame = reviews[reviews.professor_id.isin(chosen)]
    frame = frame.assign(date=chance.permutation(frame.date))
    return pf.stats.trend(frame, "professor", as_of="2015-12-31").beyond_chance.any()


def speed(reviews):
    many = reviews.sample(100_000, replace=True, random_state=1, ignore_index=True)
    many = many.assign(review_id=many.index.astype(str), group=many.index % 500)
    jobs = {
        "count": lambda: Counter(
            w for c in many.comment.fillna("") for w in re.findall(r"\w+", c.lower())
        ),
        "shuffled groups": lambda: pf.stats.themes(many, "group"),
        "by professor": lambda: pf.stats.themes(many, "professor"),
    }
    times = {name: [] for name in jobs}
    for _ in range(3):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append(time.process_time() - start)
    for name, each in times.items():
        print(f"{name}: {np.median(each):.2f} s, {np.median(each) / np.median(times['count']):.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", pf.PathfinderWarning)
    real = santa_cruz()
    for size in (2, 5, 20):
        false = np.mean([false_themes(real, seed, size) for seed in range(100)])
        found = np.mean([finds_a_plant(real, seed, size) for seed in range(100)])
        print(f"{size} groups of 50: a false theme in {false:.1%}; the plant found in {found:.0%}")
    print(f"a false change in {np.mean([false_change(real, seed) for seed in range(400)]):.1%}")
    speed(real)
