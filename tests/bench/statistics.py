"""Prediction, coverage and speed of `pf.stats`: `python -m tests.bench.statistics`."""

import base64
import re
import statistics
import time

import numpy as np
import pandas as pd

import pathfinder_nb as pf
from tests.support.real_campus import records


def santa_cruz():
    rows = pd.DataFrame(records("reviews/ucsc_reviews"))
    labels = rows.rClass.str.upper().map(lambda text: re.sub(r"[^A-Z0-9]", "", text))
    return pd.DataFrame(
        {
            "professor_id": rows.instructor_id.astype(int),
            "course": labels.str.replace(r"(^|\D)0+(\d)", r"\1\2", regex=True),
            "rating": rows.rOverall.astype(float),
            "date": pd.to_datetime(rows.rDate, format="%m/%d/%Y"),
            "year": rows.rDate.str[-4:].astype(int),
        }
    )


def prediction(half_life=None):
    """RMSE of the estimate over that of the raw mean, and the prior that was fitted."""
    reviews = santa_cruz()
    fitted = pf.stats.estimate(reviews[reviews.year < 2014], half_life=half_life)
    later = reviews[reviews.year >= 2014].groupby(["professor_id", "course"]).rating.mean()
    both = fitted.join(later, on=["professor_id", "course"], how="inner")
    pooled, raw = (np.sqrt(((both[c] - both.rating) ** 2).mean()) for c in ("estimate", "mean"))
    return pooled / raw, len(both), pf.info(fitted).details["prior"]


def simulation(seed, professors=1_000):
    """Coverage, and width against unpooled intervals. Ratings are 1 + Binomial(4, p)."""
    chance = np.random.default_rng(seed)
    who = np.repeat(np.arange(professors), chance.integers(1, 6, professors))
    level = 3.6 + chance.normal(0, 0.55, professors)[who] + chance.normal(0, 0.3, len(who))
    truth = level.clip(1.05, 4.95)
    pair = np.repeat(np.arange(len(who)), chance.geometric(0.4, len(who)))
    ratings = 1 + chance.binomial(4, (truth[pair] - 1) / 4)
    found = pf.stats.estimate(
        pd.DataFrame({"professor_id": who[pair], "course": pair, "rating": ratings})
    )
    actual = truth[found.course]
    unpooled = 2 * 1.96 * pf.info(found).details["prior"].review_sd / np.sqrt(found.n)
    covered = ((found.low <= actual) & (actual <= found.high)).mean()
    return covered, (found.high - found.low).mean() / unpooled.mean()


def million():
    chance, rows = np.random.default_rng(1), 1_000_000
    who = np.sort(chance.integers(0, 20_000, rows))
    ids = [base64.b64encode(b"Rating-%d" % n).decode() for n in chance.permutation(rows) + 10**7]
    return pd.DataFrame(
        {
            "review_id": ids,
            "professor_id": pd.array(who, "Int64"),
            "course": [f"ABC{n}" for n in (who + chance.integers(0, 4, rows)) % 900],
            "rating": chance.integers(2, 11, rows) / 2,
            "difficulty": chance.integers(1, 6, rows).astype(float),
            "prov_source": "reviews",
            "prov_url": [f"http://127.0.0.1/api/v1/professors/{n}/reviews?limit=100" for n in who],
            "prov_requested_at": pd.Timestamp.now("UTC"),
            "prov_complete": True,
            "prov_demo": True,
        }
    )


def speed():
    frame = million()
    jobs = {
        "group-by": lambda: frame.groupby(["professor_id", "course"]).rating.agg(["mean", "count"]),
        "estimate": lambda: pf.stats.estimate(frame),
        "summarize": lambda: pf.stats.summarize(frame),
    }
    times = {name: [] for name in jobs}
    for _ in range(7):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append(time.process_time() - start)
    plain = statistics.median(times["group-by"])
    for name, each in times.items():
        print(f"{name}: {statistics.median(each):.3f} s, {statistics.median(each) / plain:.2f}")


if __name__ == "__main__":
    print("RMSE ratio {:.3f} over {} pairs; {}".format(*prediction()))
    print(f"with a half-life of four years: {prediction(4)[0]:.3f}")
    covered, width = np.mean([simulation(seed) for seed in range(20)], axis=0)
    print(f"coverage {covered:.1%}; width {width:.2f} of unpooled")
    speed()
