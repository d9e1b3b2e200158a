import pytest
from IPython.core.completer import provisionalcompleter

from pathfinder_nb.demo.apps import coursescope_app
from tests.support.faults import editing
from tests.support.servers import serving


def report(shell, origin, path):
    shell.run_cell(f"%pathfinder demo off\n%config Pathfinder.coursescope_url = '{origin}'")
    shell.run_line_magic("pathfinder", f"status --check --save {path}")
    return path.read_text("utf-8")


def test_the_real_data_has_the_expected_shapes(shell, real_origin, tmp_path):
    text = report(shell, real_origin, tmp_path / "report.txt")
    assert "restart JupyterLab" in text
    assert text.count("\nok ") == 11, text
    assert "no rows   /majors/{code} AB" in text, "that data names no degree, and is served as BS"


def test_departures_are_named_without_their_values(shell, tmp_path):
    def change(record):
        if "comment" in record:
            record["comment"] = ["a private remark"]
        if record.get("degree_code") == "BS" and "requirements_text" in record:
            record["rules"] = record.pop("requirements_text")
        record.pop("rating_sd", None)

    with serving(editing(coursescope_app(), change)) as origin:
        text = report(shell, origin, tmp_path / "report.txt")
    assert "items.comment: input should be a valid string" in text and "private" not in text
    assert "overall.rating_sd is absent" in text and "ok        /majors/{code} AB" in text
    assert "BS  items lack requirements_text, and have" in text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("%coursescope course-", ["course-summary"]),
        ("df = %cc98 search 保研 --de", ["--depth"]),
        ("%cc98 log", ["login", "logout"]),
        ("%pathfinder export a.html --keep-f", ["--keep-forum"]),
        ("%%consult --w", ["--with"]),
    ],
)
def test_tab_completes_subcommands_and_flags(shell, typed, offered):
    with provisionalcompleter():
        found = list(shell.Completer.completions(typed, len(typed)))
    assert [each.text for each in found] == offered
    assert typed[found[0].start :] == typed.split()[-1]
