"""Matching a large glossary: `python -m tests.bench.terminology`."""

import gzip
import random
import re
import statistics
import time

from pathfinder_nb.glossary.matching import Matcher, Term
from tests.glossary.flat_regex import flat_regex
from tests.support.real_campus import SHARED_DATA


def mixed_text(chance):
    """1 MB of real English and Chinese reviews, in turns."""
    pieces = []
    for name in ("reviews/ucsc_reviews", "zh/hitsz_course_reviews"):
        with gzip.open(next(SHARED_DATA.glob(f"{name}*.gz")), "rt", encoding="utf-8") as file:
            text = re.sub("[^ -~\u3001-\u9fff\uff01-\uff5e]+", " ", file.read(4_000_000))
        text = text.encode()[:500_000].decode(errors="ignore")
        pieces += [text[at : at + 200] for at in range(0, len(text), 200)]
    chance.shuffle(pieces)
    return " ".join(pieces)


def timed(work, text):
    start = time.process_time()
    found = work(text)
    return time.process_time() - start, found


def main():
    chance = random.Random(1)
    text = mixed_text(chance)
    english = sorted(set(re.findall(r"\b[a-z]{3,}(?: [a-z]{3,})?\b", text)))
    chinese = sorted(set(re.findall("[\u4e00-\u9fff]{2,4}", text)))
    spellings = chance.sample(english, 5_000) + chance.sample(chinese, 5_000)
    matcher = Matcher([Term(each, each) for each in spellings])
    baseline, expected = timed(flat_regex(spellings), text)
    assert [hit[:2] for hit in matcher.hits(text)] == expected
    once, tenfold = (
        statistics.median(timed(matcher.hits, text * n)[0] for _ in range(9)) for n in (1, 10)
    )
    print(f"{len(text.encode()):,} bytes, {len(expected):,} matches")
    print(f"ours {once:.3f} s, regex {baseline:.1f} s: {baseline / once:.0f} times as fast")
    print(f"ten times the text takes {tenfold / once:.1f} times as long")


if __name__ == "__main__":
    main()
