"""A review from the magics, from a brief and from a question."""

import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.catalog_site import site_of
from tests.support.servers import serving

PLAN = "Fall 2040: CODE 120"


def test_the_magic_reviews_a_line_or_a_variable(shell):
    shell.run_cell(f"typed = %pathfinder review {PLAN}").raise_error()
    shell.run_cell(f"mine = {PLAN!r}\nkept = %pathfinder review $mine").raise_error()
    typed, kept = shell.user_ns["typed"], shell.user_ns["kept"]
    assert "prerequisite" in set(typed.query("blocks")["kind"])
    assert list(typed["finding"]) == list(kept["finding"])


@pytest.mark.parametrize("in_words", [False, True])
def test_a_consultation_reviews_a_plan(demo, in_words):
    consultation = pf.Consultation(coursescope=demo, catalog=pf.Catalog(demo=True))
    turn = (
        consultation.ask(f"Check my plan. {PLAN}") if in_words else consultation.brief(review=PLAN)
    )
    assert "CODE120 needs" in turn.text


def test_coursescope_stands_in_for_a_site_that_is_down_and_says_so(shell, monkeypatch, capsys):
    with site_of({}) as site, serving(coursescope_app()) as origin:
        site.status = 503
        monkeypatch.setenv("PATHFINDER_CATALOG_URL", site.origin)
        monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", origin)
        shell.run_cell(f"%pathfinder demo off\nfound = %pathfinder review {PLAN}").raise_error()
    assert "prerequisite" in set(shell.user_ns["found"]["kind"])
    assert "This uses CourseScope's copy of the catalog" in capsys.readouterr().out
