from datetime import date

import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.terms import (
    Term,
    coming_term,
    current_term,
    parse_season,
    parse_term,
    term_of,
    terms_meant,
)


@pytest.mark.parametrize(
    "spelling",
    [
        202701,
        202701.0,
        "Winter Quarter 2027",
        "winter of 2027",
        "WQ27",
        "W'27",
        "２０２７年冬季学期",
    ],
)
def test_spellings(spelling):
    assert str(term_of(spelling)) == "Winter 2027"


@pytest.mark.parametrize("part", range(1, 11))
def test_a_term_reads_back_in_both_languages(part):
    term = Term(2024, part)
    assert parse_term(term.say("en")) == parse_term(term.say("zh")) == parse_term(term.code) == term


@pytest.mark.parametrize(
    "text", ["winter", "2027", 202711, "MAT 21", "Fall 2024 Winter 2025", None]
)
def test_what_is_no_term_is_refused(text):
    with pytest.raises(pf.InvalidArgumentError, match="not a term"):
        term_of(text)


def test_order_and_seasons():
    spring = term_of("Spring 2027")
    assert term_of("Fall 2026").next().next() == spring < term_of("Summer Session I 2027")
    assert [str(spring.next()), str(spring.next(summer=True))] == ["Fall 2027", "Summer 2027"]
    assert [len(terms_meant(each)) for each in ("Summer 2027", 202708, "Fall 2027")] == [5, 1, 1]
    assert [parse_season(each) for each in ("冬季", "Autumn", "MAT")] == ["winter", "fall", None]


@pytest.mark.parametrize(
    ("today", "now", "fall"),
    [
        (date(2027, 1, 1), "Winter 2027", "Fall 2027"),
        (date(2027, 6, 30), "Spring 2027", "Fall 2027"),
        (date(2027, 9, 19), "Summer 2027", "Fall 2027"),
        (date(2027, 9, 20), "Fall 2027", "Fall 2028"),
    ],
)
def test_the_calendar(today, now, fall):
    assert (str(current_term(today)), str(coming_term("fall", today))) == (now, fall)
