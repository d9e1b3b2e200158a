"""Questions on a degree, answered with no model."""

import pytest

import pathfinder_nb as pf
from tests.support.degree_students import CS, MATHS, RECORD

DRAFT = "never the registrar's audit"


@pytest.fixture
def student(demo):
    def of(programs=CS, record=RECORD, **sources):
        consultation = pf.Consultation(coursescope=demo, record=record, **sources)
        consultation.programs = programs
        return consultation

    return of


def verdict(turn):
    assert turn.status == "answered" and all(figure.ok for figure in turn.figures)
    return turn.answer.splitlines()[0]


def follow_ups(consultation):
    return [each.brief for each in consultation.board.follow_ups]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "topic", "programs"),
    [
        ("What do I still need?", "progress", ()),
        ("what's left for me to graduate", "progress", ()),
        ("what does my major require", "progress", ()),
        ("我还需要修哪些课才能毕业？", "progress", ()),
        ("what do I still need for CS?", "progress", ("Computer Science",)),
        ("how close am I to a stats minor", "progress", ("Statistics Minor",)),
        ("how many quarters do I have left", "graduation", ()),
        ("make me a 4 year plan", "graduation", ()),
        ("我什么时候可以毕业", "graduation", ()),
        ("what if I switch to Statistics?", "switching", ("Statistics",)),
        ("if I switched to econ would it take longer", "switching", ("Economics",)),
        ("要是转到数学呢", "switching", ("Mathematics",)),
        ("any minors I'm almost done with?", "near_minors", ()),
        ("我能辅修什么", "near_minors", ()),
        ("what does the Economics major require?", "requirements", ("Economics",)),
        ("辅修统计有什么要求", "requirements", ("Statistics Minor",)),
        (
            "requirements for a B.S. in math, applied track",
            "requirements",
            ("Mathematics BS: applied",),
        ),
        ("what majors are there?", "programs", ()),
        ("学校有哪些专业", "programs", ()),
    ],
)
def test_each_way_of_asking_is_answered_and_says_once_that_it_is_a_draft(
    student, question, topic, programs
):
    consultation = student()
    turn = consultation.ask(question)
    assert verdict(turn) and (turn.reading.topic, turn.reading.programs) == (topic, programs)
    said = turn.text.count(DRAFT) + turn.text.count("不是教务处的毕业审核")
    assert said == (topic != "programs") and consultation.programs == (CS,)


@pytest.mark.parametrize(
    ("questions", "topic"),
    [
        (["what do I still need for econ?"], "major"),
        (["how do I switch to math?"], "major"),
        (["what GPA do I need if I want to switch to math?"], "major"),
        (["how do I switch to econ?", "what do I still need?"], "major"),
        (["can I take CODE 120?", "what do I still need?"], "prerequisites"),
        (["what do I still need for CODE 120?"], "prerequisites"),
        (["does CODE 40 count toward my major?"], "counts"),
        (["how do I apply to graduate?"], "rules"),
    ],
)
def test_a_question_that_is_worded_alike_keeps_its_own_answer(student, questions, topic):
    consultation = student()
    assert [consultation.ask(each) for each in questions][-1].reading.topic == topic


def test_the_rule_for_getting_in_offers_what_the_degree_still_needs(student):
    consultation = student()
    consultation.ask("what do I still need for econ?")
    assert {"focus": "progress", "program": "Economics"} in follow_ups(consultation)


def test_progress_names_what_is_left_and_can_be_saved(student, tmp_path):
    consultation = student()
    line = verdict(consultation.ask("What do I still need?"))
    assert "CODE40, CODE120" in line and "129 more units" in line and "CODE30" not in line
    consultation.save(tmp_path / "c.json")
    frame = list(pf.Consultation.load(tmp_path / "c.json").evidence.values())[-1]
    assert "CALC10A" in frame["applied"].tolist()


def test_general_education_needs_no_major(student):
    line = verdict(student(None).ask("am I done with my GEs?"))
    assert "World Cultures" in line and "Quantitative" not in line


def test_graduation_is_the_last_term_of_a_plan_whose_open_electives_can_be_cited(student):
    consultation = student()
    turn = consultation.ask("when can I graduate?")
    id_, plan = list(consultation.evidence.items())[-1]
    assert plan["term"].iloc[-1] in verdict(turn) and "Free elective" in turn.answer
    elective = plan.index[plan["course"].isna()][0]
    checked = pf.verify(f"{{{id_}.{elective}}}", consultation.evidence)
    assert checked.ok and not any(word in checked.text for word in ("nan", "None", "<NA>"))


def test_a_minor_is_planned_with_the_major(student):
    line = verdict(student().ask("when can I graduate with a stats minor?"))
    assert CS in line and "Statistics, Minor" in line


def test_a_switch_is_shown_beside_the_present_major_with_its_rule(student):
    turn = student().ask("what if I switch to Economics?")
    assert "Economics" in verdict(turn) and f"| {CS} |" in turn.answer
    assert "changing into Economics: not met" in turn.answer and "COIN1B" in turn.answer


def test_a_minor_is_not_passed_off_as_a_major(student):
    consultation = student()
    assert "is a minor" in verdict(consultation.ask("what if I switch to Statistics?"))
    assert "only as a minor" in consultation.ask("I'm a Statistics major").answer
    assert consultation.programs == (CS,)


def test_the_nearest_minor_comes_first_and_needs_a_record(student):
    assert "Statistics" in verdict(student().ask("which minors am I close to?"))
    assert "My courses" in student(record=None).ask("which minors am I close to?").answer


def test_with_no_record_it_is_for_a_new_student(student):
    turn = student(record=None).ask("What do I still need?")
    assert "180 more units" in verdict(turn) and "new student with no courses" in turn.answer


def test_it_asks_for_the_major_and_the_track_and_goes_on_after_a_save(student, tmp_path):
    consultation = student(None)
    assert CS in consultation.ask("when can I graduate?").clarification.options
    assert consultation.reply("math").clarification.options == ("General Track", "Applied Track")
    assert consultation.reply("econ").status == "needs_input"
    consultation.save(tmp_path / "c.json")
    loaded = pf.Consultation.load(tmp_path / "c.json")
    assert MATHS in verdict(loaded.reply("the applied one")) and loaded.programs == (MATHS,)


def test_a_brief_asks_too_and_what_is_only_asked_about_is_not_remembered(student):
    consultation = student()
    assert consultation.brief(focus="progress", program="math").status == "needs_input"
    assert MATHS in verdict(consultation.reply("2")) and consultation.programs == (CS,)
    assert consultation.ask("what if I switch from math to econ?").status == "needs_input"
    assert MATHS in consultation.reply("2").answer and consultation.programs == (CS,)


def test_a_reply_may_be_another_question(student):
    consultation = student(None)
    consultation.ask("What do I still need?")
    assert consultation.reply("how many units is CODE 30?").reading.topic == "units"


def test_a_major_that_the_catalog_lacks_is_not_guessed(student):
    assert "no major or minor" in student().ask("what if I switch to Physics?").answer


def test_a_catalog_that_is_down_is_a_failure(real):
    turn = pf.Consultation(coursescope=real).ask("what does the Economics major require?")
    assert turn.status == "failed" and "Could not look up" in turn.text


@pytest.mark.slow
def test_every_program_of_the_real_catalog_is_known_by_its_name(real, real_catalog):
    programs = real_catalog.programs()
    rare = programs[programs["name"].str.contains("[,&/—'-]")].iloc[::4]
    for title, name in rare[["program", "name"]].to_numpy():
        consultation = pf.Consultation(coursescope=real, catalog=real_catalog)
        consultation.ask(f"My major is {title}" if "Minor" not in title else f"I minor in {name}")
        assert [each.partition(":")[0] for each in consultation.programs] == [title]


@pytest.mark.slow
def test_every_track_is_offered(real, real_catalog):
    consultation = pf.Consultation(coursescope=real, catalog=real_catalog)
    turn = consultation.ask("I'm an Economics major. What do I still need?")
    assert len(turn.clarification.options) == 7
    assert "Policy" in verdict(consultation.reply("policy"))
