"""Charts of how many: grades, keywords and tags, and forum topics."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar

from ...analysis.statistics import _shares
from ...analysis.transcripts._grades import LETTERS
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language
from ...sources.coursescope.columns._ratings import grade_count_column
from .._labels import label
from ._drawing import (
    MOST_BARS,
    Drawing,
    axis,
    checked_frame,
    drawing,
    first_rows,
    interval_plot,
    row_names,
    set_axes,
    titled,
)


def grades(frame: pd.DataFrame, language: Language) -> Drawing:
    """The grades that reviewers say they got, from reviews or from `course_professors`."""
    frame = checked_frame(frame)
    if "self_reported_a" in frame:
        counts = pd.Series({each: frame[grade_count_column(each)].sum() for each in LETTERS})
    else:
        rows = frame if "count" in frame else _shares.grades(frame, allow_incomplete=True)
        rows = checked_frame(rows, "self_reported_grade")
        counts = rows.groupby("self_reported_grade")["count"].sum().reindex(LETTERS, fill_value=0)
    if not counts.sum():
        raise InvalidArgumentError("No review here reports a letter grade.")
    data = pd.DataFrame({"grade": LETTERS, "reviews": counts.to_numpy(int)})
    title, note = (
        titled("grades_title", frame, language),
        label("grades_note", language, n=counts.sum()),
    )
    return drawing(
        _bars(data, label("reviews", language)), data, frame, language, title=title, notes=[note]
    )


def shares(frame: pd.DataFrame, language: Language) -> Drawing:
    """The result of `pf.stats.keywords` or `tags`; or, given reviews, their tags."""
    frame = checked_frame(frame)
    rows = frame if "share" in frame else _shares.tags(frame, allow_incomplete=True)
    rows = checked_frame(rows, "share", "low", "high", "count", "n")
    rows, cut = first_rows(rows, MOST_BARS, language)
    keys = [str(name) for name in rows.columns[: list(rows.columns).index("n")]]
    about = row_names(rows, *(key for key in keys if not key.startswith("professor")))
    names = [
        f"{a} ({count}/{n})" for a, count, n in zip(about, rows["count"], rows["n"], strict=True)
    ]
    percents = rows[["share", "low", "high"]] * 100
    x, marks = (
        axis(label("share", language), type_="value", min_=0),
        {"share": label("share", language)},
    )
    terms = rows["term"].unique() if "term" in rows else ()
    return drawing(
        interval_plot(names, percents, marks, x, label("interval", language)),
        rows[[*keys, "count", "n", "share", "low", "high"]],
        frame,
        language,
        title=titled("shares_title", frame, language)
        + "".join(f": {t}" for t in terms) * (len(terms) == 1),
        notes=[cut, label("shares_note", language)],
        height=110 + 28 * len(rows),
    )


def forum_hits(frame: pd.DataFrame, language: Language) -> Drawing:
    """Topics by the month, or the year, in which they were posted, in Beijing time."""
    frame = checked_frame(frame, "created_at")
    topics = frame.drop_duplicates("topic_id") if "topic_id" in frame else frame
    times = pd.to_datetime(topics["created_at"], utc=True, errors="coerce", format="ISO8601")
    local = times.dropna().dt.tz_localize(None) + pd.Timedelta(hours=8)
    if local.empty:
        raise InvalidArgumentError("There is no dated topic to draw.")
    periods = local.dt.to_period("M" if (local.max() - local.min()).days < 730 else "Y")
    counts = periods.value_counts().reindex(
        pd.period_range(periods.min(), periods.max()), fill_value=0
    )
    data = pd.DataFrame({"posted": counts.index.astype(str), "topics": counts.to_numpy()})
    title, notes = label("forum_title", language), [label("forum_note", language)]
    return drawing(
        _bars(data, label("topics", language)), data, frame, language, title=title, notes=notes
    )


def _bars(data: pd.DataFrame, counted: str) -> Bar:
    bar = Bar().add_xaxis(data.iloc[:, 0].tolist())
    bar.add_yaxis(counted, data.iloc[:, 1].tolist(), label_opts=options.LabelOpts(position="top"))
    set_axes(bar, axis(), axis(counted, type_="value", min_interval=1))
    return bar
