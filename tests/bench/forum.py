"""How well a forum search ranks: `python -m tests.bench.forum`."""

import gzip
import json
import math
import os
import statistics
import tempfile
import warnings

from tests.support.forums import stand_in
from tests.support.real_campus import SHARED_DATA


def lines(name):
    with gzip.open(
        SHARED_DATA / "zh" / f"capretrieval_{name}.jsonl.gz", "rt", encoding="utf-8"
    ) as file:
        return [json.loads(line) for line in file]


def ndcg(gains, relevant):
    def total(values):
        return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(values[:10], 1))

    return total(gains) / total(sorted(relevant, reverse=True))


def main():
    passages, queries = lines("passages"), [q for q in lines("queries") if q["positives"]]
    scores = {"search": [], "the phrase alone, in the forum's order": []}
    with stand_in() as played:
        played.holds(*(passage["text"] for passage in passages))
        forum = played.logged_in()
        for query in queries:
            relevant = {each["id"]: each["score"] for each in query["positives"]}
            ours = [passages[n - 1] for n in forum.search(query["query"]).topic_id]
            words = query["query"].lower().split()
            plain = [each for each in passages if all(w in each["text"].lower() for w in words)]
            for results, found in zip(scores.values(), (ours, plain), strict=True):
                results.append(
                    ndcg([relevant.get(p["id"], 0) for p in found], [*relevant.values()])
                )
    for name, each in scores.items():
        halves = " and ".join(f"{statistics.mean(each[start::2]):.3f}" for start in (0, 1))
        print(f"{name}: nDCG@10 {statistics.mean(each):.4f} on {len(each)}; halves {halves}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as os.environ["PATHFINDER_DATA_DIR"]:
        main()
