import re
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import pathfinder_nb as pf
from pathfinder_nb.advice.writer import unfolded
from tests.sharing.markers import everything_in
from tests.support.campuses import caveats_allowed
from tests.support.scripted_model import ScriptedModel, call, finish

pytestmark = pytest.mark.slow  # a report starts a process to draw its charts

KEY = "sk-" + "a1" * 12
PERSONAL = ["failed chemistry", "depression", "relapse", "2.31", "B+"]
POSTS = ["个人陈述", "从大三下到夏令营", "示例白鹭"]
HOSTILE = "<script>alert(1)</script> ![a](http://127.0.0.1/a) [b]: http://127.0.0.1/b"


@pytest.fixture
def private(demo):
    answer = (
        "CALC 10C has 4 units [e2.1]. Given your depression [e1], go slowly. Your GPA is 2.31. "
        "The relapse was in May. CALC 10C is a course [e2.1]. "
        "CALC 10C has 9 units [e2.1].\n\n三月整理成绩单和个人陈述。"
    )
    model = ScriptedModel(
        [call("ask_student", question="Why?", reason="It matters.", options=["a", "b"])],
        [call("catalog", course="CALC 10C")],
        finish(answer),
    )
    consultation = pf.Consultation(model, demo)
    consultation.ask(f"I failed chemistry and my GPA is 2.31. Is CALC 10C wise? {KEY}")
    consultation.reply("depression")
    consultation.brief(course="CODE 30", completed={"CODE 15": "B+"})
    consultation.brief(forum="保研经验")
    return consultation


def text_of(path):
    if path.suffix != ".xlsx":
        return re.sub('src="data:[^"]*"', "", path.read_text("utf-8"))
    return str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])


@pytest.mark.parametrize("suffix", [".html", ".md", ".xlsx"])
def test_private_matter_is_left_out_unless_asked_for(private, tmp_path, suffix):
    omissions = private.export(path := tmp_path / f"report{suffix}")
    text = text_of(path)
    assert [each for each in (*PERSONAL, *POSTS, KEY) if each in text] == []
    assert omissions.forum and omissions.personal and omissions.secrets
    assert "4 units" in text and "/topic/9899999/1" in text and "Rate My Professors" in text
    private.export(path, keep_forum=True, keep_personal=True)
    assert all(each in text_of(path) for each in ("depression", "B+", *POSTS))
    assert KEY not in text_of(path)


def test_a_report_stands_alone_and_every_citation_leads_to_a_row(private, tmp_path):
    for keep_personal in (False, True):
        private.export(path := tmp_path / "report.html", keep_personal=keep_personal)
        html = path.read_text("utf-8")
        targets = set(re.findall('href="#([^"]+)"', html))
        assert targets and targets <= set(re.findall(' id="([^"]+)"', html))
    assert '<a class="pf-figure" href="#e2.1">4</a>' in html
    assert "9 units" not in html and "was taken out" in html
    assert 'src="data:image/svg+xml' in html and "Apache License" in html
    assert not re.search('<script|<link|src="(?!data:)', html)


def test_hostile_text_stays_text_in_every_format(demo, tmp_path):
    consultation = pf.Consultation(ScriptedModel([HOSTILE]), demo)
    cells = ["=1+1", "#N/A", "007", "\x00", HOSTILE]
    consultation.attach(pd.DataFrame({"=A1": cells}), HOSTILE)
    consultation.ask(HOSTILE)
    for suffix in ("html", "md", "xlsx"):
        consultation.export(tmp_path / f"a.{suffix}", keep_personal=True)
    rendered = MarkdownIt().enable("table").render((tmp_path / "a.md").read_text("utf-8"))
    for html in (rendered, (tmp_path / "a.html").read_text("utf-8")):
        assert not re.search('<script|<img|href="http', html)
    column = openpyxl.load_workbook(tmp_path / "a.xlsx")["e1"]["B"]
    assert [cell.value for cell in column] == ["=A1", *cells[:3], "\ufffd", HOSTILE]
    assert {cell.data_type for cell in column} == {"s"}


def test_a_brief_with_nothing_private_loses_nothing(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    with caveats_allowed():
        turn = consultation.brief(course="CALC 10A", major="Mathematics")
    omissions = consultation.export(tmp_path / "a.MD")
    assert (omissions.forum, omissions.personal, omissions.secrets) == (0, 0, 0)
    assert unfolded(turn.answer) in (tmp_path / "a.MD").read_text("utf-8")
    with pytest.raises(pf.InvalidArgumentError, match=r"\.html"):
        consultation.export(tmp_path / "a.pdf")


def test_a_script_that_has_drawn_a_chart_exits_cleanly(tmp_path):
    code = (
        "import pathfinder_nb as pf; c = pf.Consultation(coursescope=pf.CourseScope(demo=True)); "
        "c.brief('CODE 30'); c.export('a.html')"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, timeout=120).returncode == 0


def test_a_personal_turn_keeps_the_published_rule_and_its_caveat(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    consultation.brief(major="Mathematics", completed={"CALC 10A": "D+"}, gpa=2.61)
    consultation.export(path := tmp_path / "a.md")
    text = text_of(path)
    assert "Complete CALC 010A AND CALC 010B" in text and "whether you are eligible" in text
    assert "D+" not in text and "2.61" not in text


def test_the_preview_lists_what_goes_and_a_turn_can_be_put_back(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    questions = ["Is CODE 30 hard?", "Is CODE 30 hard for a sophomore?", "Got a C- in MOLE 2A."]
    for question in questions:
        consultation.ask(question)
    going = consultation.preview_export()
    assert going.loc[going["what"] == "the question", "text"].tolist() == questions[1:]
    assert set(consultation.preview_export(put_back=2)["turn"]) == {3}
    assert consultation.preview_export(keep_personal=True).empty
    consultation.export(path := tmp_path / "a.html", put_back=[2])
    assert [each in text_of(path) for each in questions] == [True, True, False]
    with pytest.raises(pf.InvalidArgumentError, match="There are 3"):
        consultation.export(path, put_back=[9])


def test_a_model_is_public_until_it_has_seen_something_personal(demo, tmp_path):
    script = [call("catalog", course="CODE 30")], finish("Early words [e1.1].")
    model = ScriptedModel(*script, finish("Later words [e1.1]."))
    consultation = pf.Consultation(model, demo)
    consultation.ask("Is CODE 30 hard?")
    consultation.attach(demo.prerequisites("CALC 10C", {"CALC 10A": "D+"}))
    consultation.ask("Is CODE 30 easy?")
    consultation.export(path := tmp_path / "a.md")
    found = [each in text_of(path) for each in ("Early words", "CODE 30 easy", "Later words", "D+")]
    assert found == [True, True, False, False]


def published(consultation, folder, **choices):
    """All three formats, without spaces."""
    for suffix in ("html", "md", "xlsx"):
        consultation.export(folder / f"a.{suffix}", **choices)
    texts = (everything_in(path.read_bytes()) for path in folder.glob("a.*"))
    return "".join(texts).replace(" ", "")


FAILED = "I failed CALC 10B twice, can I take CALC 10C?"


def test_what_a_personal_question_looked_up_goes_with_it(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    consultation.ask("Is CODE 30 hard?")
    consultation.ask(FAILED)
    consultation.ask("Is it hard?")
    text = published(consultation, tmp_path)
    assert "CODE30" in text and not re.search("CALC0?10[BC]|SeriesandVectors", text)
    assert "## Question 2 (left out)\n\n## Is it" in text_of(tmp_path / "a.md")
    assert "CALC10C" in published(consultation, tmp_path, put_back=2)


@pytest.mark.parametrize(
    ("question", "is_published"),
    [
        ("Any classes about probability?", True),
        ("Any classes about probability lupus?", False),
        ("Any classes about lupus?", False),
        ("Should Mira take CALC 10A?", False),
        ("Is Mira good?", False),
    ],
)
def test_a_topic_of_the_catalog_is_public_and_a_first_name_is_not(demo, question, is_published):
    consultation = pf.Consultation(coursescope=demo)
    consultation.ask(question)
    assert consultation.preview_export().empty is is_published


def test_a_table_stays_if_a_public_question_asked_for_it_too(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    consultation.ask("I have lupus. How many units is CALC 10C?")
    turn = consultation.ask("How many units is CALC 10C?")
    text = published(consultation, tmp_path)
    assert turn.answer.replace(" ", "") in text and "SeriesandVectors" in text
    assert "lupus" not in text


def test_a_public_question_keeps_its_answer_beside_a_record(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo, record={"MOLE 2A": "F"})
    turn = consultation.ask("Who is the best professor for CODE 30?")
    consultation.export(path := tmp_path / "a.md")
    assert turn.answer.partition("\n")[0] in text_of(path) and "MOLE" not in text_of(path)


def test_a_public_table_that_was_filtered_by_a_record_is_personal(demo, tmp_path):
    entries = pf.Catalog(demo=True).search()
    consultation = pf.Consultation(coursescope=demo)
    consultation.attach(entries[entries["course"].isin(["MOLE2A", "WORD104"])], "courses")
    consultation.ask("Is CODE 30 hard?")
    assert not re.search("MOLE2A|WORD104", published(consultation, tmp_path))
    consultation.attach(entries, "courses")
    assert "WORD104" in published(consultation, tmp_path)


def test_a_search_word_does_not_set_the_language(private, tmp_path):
    private.export(path := tmp_path / "a.md")
    assert text_of(path).startswith("# Consultation report")


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_an_attached_chart_is_included_if_its_rows_may_be(demo, tmp_path, suffix):
    consultation = pf.Consultation(coursescope=demo)
    consultation.attach(pf.charts.rating_distribution(demo.reviews(course="CODE 30", limit=None)))
    consultation.attach(pf.charts.prerequisites(demo.prerequisites("CODE 30", {"CODE 15": "D"})))
    consultation.save(saved := tmp_path / "a.json")
    for keep_personal, charts in {False: 1, True: 2}.items():
        path = tmp_path / f"a{suffix}"
        pf.Consultation.load(saved).export(path, keep_personal=keep_personal)
        assert path.read_text("utf-8").count("data:image/svg+xml") == charts


def test_a_bare_address_stays_text(demo, tmp_path):
    addresses = ["http://127.0.0.1/a", "see www.example.com/b_c", "`x \\me@example.org"]
    consultation = pf.Consultation(ScriptedModel([" ".join(addresses)]), demo)
    consultation.attach(pd.DataFrame({"comment": addresses}))
    consultation.ask("Why?")
    consultation.export(path := tmp_path / "a.md", keep_personal=True)
    html = MarkdownIt().enable("table").render(path.read_text("utf-8"))
    outside_code = re.sub("<code>.*?</code>", "", html)
    assert "127.0.0.1/a</code>" in html and not re.search(r"127\.0|example", outside_code)
