import json

import pytest

from pathfinder_nb.assistant import mcp_tools


@pytest.fixture
def tools(caller):
    return caller(demo=True, forum=False)


def test_a_long_result_is_paged_with_no_row_lost(tools):
    page = tools.data("reviews", professor="Quillfeather", all=True)
    citations, id_ = [], page["evidence_id"]
    while True:
        assert len(json.dumps(page, ensure_ascii=False)) < 16_000
        citations += [row["citation"] for row in page["rows"]]
        if page["next_start"] is None:
            break
        page = tools.data("read_evidence", evidence_id=id_, start=page["next_start"])
    assert len(page["rows"]) < len(citations)
    assert citations == [f"{id_}.{n}" for n in range(1, page["total_rows"] + 1)]
    one = tools.data("read_evidence", evidence_id=f"[{id_}]", columns=["rating", "prov_url"])
    assert list(one["rows"][0]["cells"]) == ["rating", "prov_url"]


def test_statistics_and_sums_are_evidence_that_verify_knows(tools):
    ratings = tools.data("course_professors", course="CALC 10A")["evidence_id"]
    assert tools.data("analyse", statistic="compare", evidence_id=ratings)["rows"]
    entries = tools.data("catalog", course=["CALC 10A", "CALC 10B"])["evidence_id"]
    total = tools.data("calculate", operation="sum", inputs=[f"{entries}.units"])
    assert total["provenance"]["standing"] == "derived" and total["provenance"]["demo"]
    assert tools.data("verify", text=f"That is 8 units [{total['evidence_id']}].")["passed"]
    assert not tools.data("verify", text=f"That is 9 units [{total['evidence_id']}].")["passed"]


def test_a_brief_passes_its_own_check_and_the_students_courses_are_not_remembered(tools):
    asked = {"course": "CALC 10B", "focus": "prerequisites"}
    before = tools.data("brief", **asked)["text"]
    assert "B+" in tools.data("brief", **asked, completed="CALC 10A: B+")["text"]
    after = tools.data("brief", **asked)
    assert "B+" not in after["text"] and len(after["text"]) == len(before)
    row = after["facts"][0]["citation"]
    assert tools.data("verify", text=f"{{{row}}}")["passed"]


def test_the_language_of_a_draft_or_a_brief_is_followed(tools):
    brief = tools.data("brief", course="CALC 10C", focus="units", language="zh")
    draft = f"这门课有 {{{brief['facts'][0]['citation']}.units}}。"
    assert "学分" in brief["text"] and "4 学分" in tools.data("verify", text=draft)["text"]


def test_a_row_shows_what_its_references_become(tools):
    row = tools.data("course_professors", course="CALC 10A")["rows"][0]
    for column, words in row["becomes"].items():
        written = tools.data("verify", text=f"{{{row['citation']}.{column}}}")["text"]
        assert written == f"{words} [{row['citation']}]"
    assert row["becomes"]["course_rating"].endswith("/5")


def test_the_jobs_take_the_students_courses_and_what_ifs(tools):
    asked = {"course": "CALC 10B", "completed": "CALC 10A: B+"}
    assert tools.data("can_take", **asked)["text"].startswith("Yes")
    supposing = tools.data("can_take", **asked, supposed="CALC 10A: F")["text"]
    assert supposing.startswith("Not yet") and "supposing CALC10A: F" in supposing


def test_a_reference_from_before_a_restart_finds_no_row(tools, caller, monkeypatch):
    old = tools.data("catalog", course="CALC 10C")["evidence_id"]
    monkeypatch.setattr(
        "secrets.choice", lambda numbers: numbers[(int(old[1:]) + 99) % len(numbers)]
    )
    restarted = caller(demo=True, forum=False)
    restarted.data("catalog", course="CALC 5")
    assert not restarted.data("verify", text=f"It has {{{old}.1.units}}.")["passed"]


def test_the_instructions_are_within_what_clients_keep(caller):
    told = caller(demo=True, forum=True).toolbox.instructions
    assert len(told) <= 2_048 and "never policy" in told


def test_nothing_found_is_not_a_failure_and_a_failure_is_not_nothing(tools, caller, monkeypatch):
    nothing = tools.data("catalog", course="CALC 99Z")
    assert nothing["total_rows"] == 0 and nothing["caveats"]
    monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", "http://127.0.0.1:9")
    offline = caller(demo=False, forum=False)
    for tool in ("catalog", "brief"):
        assert offline.error(tool, course="CALC 10A")["code"] == "LOOKUP_FAILED"


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("brief", {"forum": "保研"}, "INVALID_ARGUMENT"),
        ("brief", {"focus": "units", "major": "Mathematics"}, "INVALID_ARGUMENT"),
        ("brief", {}, "INVALID_ARGUMENT"),
        ("brief", {"course": "CALC 10A", "completed": {"path": "x"}}, "INVALID_ARGUMENT"),
        ("catalog", {}, "INVALID_ARGUMENT"),
        ("catalog", {"course": "CALC 10A", "url": "x"}, "INVALID_ARGUMENT"),
        ("reviews", {"professor": "Wren Mossgable"}, "AMBIGUOUS_NAME"),
        ("read_evidence", {"evidence_id": "e9"}, "NO_SUCH_EVIDENCE"),
        ("calculate", {"operation": "sum", "inputs": ["e9.1.units"]}, "INVALID_ARGUMENT"),
        ("verify", {"text": "x" * 20_001}, "INVALID_ARGUMENT"),
    ],
)
def test_a_bad_call_gets_a_code(tools, tool, arguments, code):
    assert tools.error(tool, **arguments)["code"] == code


def test_a_file_name_given_as_courses_is_not_opened(tools, tmp_path):
    (path := tmp_path / "mine.csv").write_text("course,grade\nCALC 10A,B+\n")
    assert (
        tools.error("brief", course="CALC 10B", completed=str(path))["code"] == "INVALID_ARGUMENT"
    )


def test_an_answer_that_would_be_huge_is_refused(tools):
    row = tools.data("catalog", course="CALC 10C")["rows"][0]["citation"]
    assert tools.error("verify", text=f"{{{row}}}\n\n" * 600)["code"] == "RESPONSE_TOO_LARGE"


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "value"), [("MOST_RESULTS", 3), ("MOST_BYTES", 12_000)])
def test_old_evidence_is_let_go_and_its_number_never_reused(tools, monkeypatch, limit, value):
    monkeypatch.setattr(mcp_tools, limit, value)
    ids = [tools.data("course_professors", course="CALC 10A")["evidence_id"]]
    ids.append(tools.data("analyse", statistic="compare", evidence_id=ids[0])["evidence_id"])
    while tools.answer("read_evidence", evidence_id=ids[0])["ok"] and len(ids) < 50:
        ids.append(tools.data("catalog", course="CALC 10C")["evidence_id"])
    assert len(set(ids)) == len(ids) < 50
    for gone in ids[:2]:
        assert tools.error("read_evidence", evidence_id=gone)["code"] == "NO_SUCH_EVIDENCE"
    checked = tools.data("verify", text=f"{{{ids[0]}.1}}\n\n{{{ids[-1]}.1.units}}")
    assert [each["mark"] for each in checked["marks"]] == ["warning", "tick"]


def test_a_degree_is_judged_from_the_arguments_and_an_open_track_is_asked_for(tools):
    asked = {"focus": "progress", "completed": "CALC 10A: B+"}
    assert "Applied Track" in tools.data("brief", **asked, my_major="Mathematics")["text"]
    text = tools.data("brief", **asked, my_major="Mathematics: Applied")["text"]
    assert "CALC10B" in text and "never the registrar's audit" in text
    assert tools.data("catalog_program", name="Statistics minor")["rows"]
