"""How many reviews use a word or a tag, or report a grade, with Wilson intervals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import as_text
from ...core.queries._arguments import clean_text, items_of
from ...core.text._language import say
from ..transcripts._grades import LETTERS
from ._groups import Groups
from ._inputs import Inputs
from ._summaries import By, grouped, in_order, wilson

Terms = str | Iterable[str] | Mapping[str, Iterable[str]]

MOST_LABELS = 200


def keywords(
    reviews: pd.DataFrame, terms: Terms, by: By = None, *, allow_incomplete: bool = False
) -> pd.DataFrame:
    """The share of comments that use each term. A mention may be praise or blame.

    Args:
        terms: Whole words or phrases, where `exam*` takes any ending; or a label for each list of
            them, as in `{"exams": ["exam*", "midterm*"]}`.
        by: Any columns, or `year` or `window`.
    """
    inputs = Inputs(reviews, ["comment"], allow_incomplete=allow_incomplete)
    if "matched_terms" in inputs.frame:
        raise InvalidArgumentError(
            say(
                "A share needs all the reviews, not a search's: use reviews().",
                "计算占比需要全部评价，而不是搜索结果：请用 reviews()。",
            )
        )
    comments = inputs.texts("comment")
    written = is_written(comments)
    hits = {label: matches(comments, words) for label, words in _labelled(terms).items()}
    return _shares(inputs, grouped(inputs, by), "term", hits, written)


def tags(reviews: pd.DataFrame, by: By = None, *, allow_incomplete: bool = False) -> pd.DataFrame:
    """The share of tagged reviews that carry each tag."""
    inputs = Inputs(reviews, ["tags"], allow_incomplete=allow_incomplete)
    inputs.keep(inputs.texts("tags") != "")
    each, groups = _tags(inputs), grouped(inputs, by)
    hits = {
        str(tag): np.bincount(each.index[each == tag], minlength=len(inputs.frame)) > 0
        for tag in each[groups.counted[each.index]].value_counts().index[:MOST_LABELS]
    }
    tagged = np.bincount(each.index, minlength=len(inputs.frame)) > 0
    return _shares(inputs, groups, "tag", hits, tagged)


def grades(reviews: pd.DataFrame, by: By = None, *, allow_incomplete: bool = False) -> pd.DataFrame:
    """The letter grades that reviewers say they got. It is not the course's distribution."""
    inputs = Inputs(reviews, ["self_reported_grade"], allow_incomplete=allow_incomplete)
    inputs.keep(inputs.texts("self_reported_grade") != "")
    given = inputs.texts("self_reported_grade").str.upper().str.replace("−", "-")
    hits = {letter: (given == letter).to_numpy() for letter in LETTERS}
    groups, lettered = grouped(inputs, by), given.isin(LETTERS).to_numpy()
    return _shares(inputs, groups, "self_reported_grade", hits, lettered)


def mentions(
    reviews: pd.DataFrame, terms: Terms | None = None, *, tag: str | None = None
) -> pd.DataFrame:
    """The reviews behind a share: those that use any of the terms, and carry the tag."""
    inputs = Inputs(reviews, ["tags" if terms is None else "comment"], allow_incomplete=True)
    if terms is None and tag is None:
        raise InvalidArgumentError(
            say("Give terms, a tag or both.", "请给出关键词或标签，或两者都给。")
        )
    kept = Groups(inputs.frame, ()).counted
    words: list[str] = []
    if terms is not None:
        words = [word for each in _labelled(terms).values() for word in each]
        kept &= matches(inputs.texts("comment"), words)
    if tag is not None:
        each = _tags(inputs)
        kept &= np.bincount(each.index[each == str(tag).strip().lower()], minlength=len(kept)) > 0
    # So that a statistic of these rows can say that they are no fair sample.
    return reviews[kept].assign(picked_by="; ".join(words) or tag)


def _shares(
    inputs: Inputs, groups: Groups, name: str, hits: Mapping[str, np.ndarray], asked: np.ndarray
) -> pd.DataFrame:
    n, low_rated = groups.count(asked), inputs.scores("rating") <= 2
    parts = []
    for label, found in (hits or {"": asked}).items():
        count = groups.count(found & asked)
        share, low, high = wilson(count, n)
        part = groups.keys.assign(
            **{name: label}, n=n, count=count, share=share, low=low, high=high
        )
        if name == "term" and "rating" in inputs.frame:
            part["count_rated_low"] = groups.count(found & asked & low_rated)
        parts.append(part[n > 0])
    return inputs.derive(in_order(pd.concat(parts), groups))


def _labelled(terms: Terms) -> dict[str, list[str]]:
    try:
        if isinstance(terms, Mapping):
            found = {str(k): [clean_text(word) for word in items_of(v)] for k, v in terms.items()}
        else:
            found = {word: [word] for word in map(clean_text, items_of(terms))}
    except ValueError as error:
        raise InvalidArgumentError(f"terms: {error}.") from None
    if not 1 <= sum(map(len, found.values())) <= MOST_LABELS:
        raise InvalidArgumentError(
            say(f"Give 1 to {MOST_LABELS} terms.", f"请给出 1 到 {MOST_LABELS} 个关键词。")
        )
    return found


def is_written(comments: pd.Series) -> np.ndarray:
    """Rate My Professors stores "No Comments" for none."""
    return ~comments.str.lower().isin(["", "no comments"]).to_numpy(bool)


def matches(comments: pd.Series, words: Iterable[str]) -> np.ndarray:
    return comments.str.contains("|".join(map(phrase_pattern, words)), case=False).to_numpy(bool)


def phrase_pattern(phrase: str) -> str:
    """Whole words, where a star at the end takes any ending."""
    stem = phrase.rstrip("*")
    pattern = r"\s+".join(map(re.escape, stem.split())).replace("'", "['’]")
    if re.match(r"(?a)\w", stem):
        pattern = rf"\b{pattern}"
    return rf"{pattern}\b" if re.match(r"(?a)\w", phrase[-1:]) else pattern


def _tags(inputs: Inputs) -> pd.Series:
    """One tag a row, indexed by its review's position."""
    each = inputs.texts("tags").str.lower().str.split(";").explode().pipe(as_text).str.strip()
    return each[each != ""]
