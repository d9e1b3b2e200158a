import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.advice.limits import LIMITS
from pathfinder_nb.advice.question_words import read_data
from pathfinder_nb.advice.questions import starters
from pathfinder_nb.advice.topics import TOPICS
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import CatalogCourse
from tests.bench import reader
from tests.support.campuses import client_for, professor, review, scope_of


def ask(scope, *questions):
    consultation = pf.Consultation(coursescope=scope)
    return [consultation.ask(question) for question in questions][-1]


@pytest.fixture(scope="module")
def awkward():
    """Professors and subjects whose names are ordinary words."""
    surnames = ["Best", "Hard", "Young", "Winter", "Good", "Parking"]
    return scope_of(
        *(review(id_, "XYZ10A") for id_ in range(1, 7)),
        professors=[professor(id_, f"Ada {name}") for id_, name in enumerate(surnames, 1)],
        catalog=[
            CatalogCourse(key, key, "4 units") for key in ("XYZ10A", "ARE100A", "ARE2", "FOR3")
        ],
    )


@pytest.mark.slow
def test_a_sample_of_the_questions_is_read_rightly(demo):
    for case in list(reader.cases("built_on"))[:81:4]:
        assert reader.outcome(*case, demo)[0] in ("useful", "declined"), case


def test_every_group_of_examples_leads_somewhere():
    assert read_data("examples").keys() == {*TOPICS, *LIMITS, "hello"}


@pytest.mark.parametrize(
    ("question", "professors", "courses"),
    [
        ("Who is best for XYZ 10A?", (), ("XYZ10A",)),
        ("Is XYZ 10A Hard", (), ("XYZ10A",)),
        ("is xyz 10a offered in Winter", (), ("XYZ10A",)),
        ("is parking good", (), ()),
        ("is xyz 10a good for young people", (), ("XYZ10A",)),
        ("Is Young good?", ("Ada Young",), ()),
        ("is prof young any good", ("Ada Young",), ()),
        ("What do students say about Professor Winter?", ("Ada Winter",), ()),
        ("prereqs for ARE 100A", (), ("ARE100A",)),
        ("is are 100a hard", (), ("ARE100A",)),
        ("what are 2 easy classes for 3 units", (), ()),
    ],
)
def test_an_ordinary_word_is_a_name_only_if_written_as_one(awkward, question, professors, courses):
    reading = ask(awkward, question).reading
    assert (reading.professors, reading.courses) == (professors, courses)


@pytest.mark.parametrize(
    ("question", "courses", "majors"),
    [
        ("prereqs for math 21b", ("MAT21B",), ()),
        ("化学2A有几个学分", ("CHE2A",), ()),
        ("units of MAT 21A/B and 21c", ("MAT21A", "MAT21B", "MAT21C"), ()),
        ("how do i switch to CS", (), ("Computer Science",)),
        ("转计算机要什么条件", (), ("Computer Science",)),
        ("declare applied math", (), ("Applied Mathematics",)),
        (
            "switch to mathematics and scientific computation",
            (),
            ("Mathematics and Scientific Computation",),
        ),
    ],
)
def test_names_are_resolved_on_the_real_catalog(real, question, courses, majors):
    turn = ask(real, question)
    assert (turn.status, turn.reading.courses, turn.reading.majors) == ("answered", courses, majors)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "completed"),
    [
        (
            "got a b+ in code 15, im taking code 20. can i take code 30",
            {"CODE15": "B+", "CODE20": "in progress"},
        ),
        ("CODE 15 (A-), CODE 20: P, am I ready for CODE 30?", {"CODE15": "A-", "CODE20": "P"}),
        ("i took code 15 and code 20 can i take code 30", {"CODE15": "done", "CODE20": "done"}),
        ("can i take code 30 with a B in code 15 and code 20", {}),
        ("I failed CODE 15. Can I take CODE 30?", {"CODE15": "not passed"}),
        ("我CODE 15拿了B＋，能选CODE 30吗", {"CODE15": "B+"}),
        ("I haven't taken CODE 15, can I take CODE 30?", {}),
        ("do i need a C in code 15 to take code 30", {}),
        ("has anyone taken code 30? is code 30 a good class", {}),
    ],
)
def test_what_a_student_has_taken_is_told_from_what_they_ask(demo, question, completed):
    reading = ask(demo, question).reading
    assert reading.completed == completed and reading.courses[-1] == "CODE30"


def test_mentioned_grades_decide_the_answer_and_a_later_one(demo):
    first = "I got a D in CALC 10A, GPA 2.61, can I take CALC 10B?"
    assert "you do not meet" in ask(demo, first).answer.splitlines()[0]
    assert "CALC10A: D" in ask(demo, first, "can i take code 20").answer


def test_spans_are_the_resolved_stretches_and_no_others(demo):
    question = "I got a C in CALC 5. Is quillfeather good for calc-10a?"
    spans = ask(demo, question).reading.spans
    found = [(question[span.start : span.end], span.name) for span in spans]
    assert found == [("quillfeather", "Mira Quillfeather"), ("calc-10a", "CALC10A")]


def test_a_limit_says_where_to_look_and_what_can_be_shown(demo):
    consultation = pf.Consultation(coursescope=demo)
    turn = consultation.ask("what room is CALC 10A in")
    assert turn.reading.kind == "unanswerable" and not consultation.evidence
    assert "cannot say" in turn.answer and "Schedule Builder" in turn.answer
    for each in turn.reading.alternatives:
        assert each.label in turn.answer and "CALC10A" in each.label


@pytest.mark.parametrize(
    ("question", "reply", "summary"),
    [
        ("is mossgable good", "2", "Wren Mossgable"),
        ("what are the prereqs?", "code 30", "the prerequisites of CODE30"),
        ("calc 10a zorbly flenge", "3", "CALC10A"),
        ("calc 10a zorbly flenge", "how many units is it", "the units of CALC10A"),
    ],
)
def test_it_asks_back_and_takes_the_reply(demo, question, reply, summary):
    consultation = pf.Consultation(coursescope=demo)
    turn = consultation.ask(question)
    assert (turn.status, turn.reading.kind) == ("needs_input", "unclear")
    turn = consultation.reply(reply)
    assert turn.status == "answered" and summary in turn.reading.summary


def test_an_unknown_name_never_falls_back_on_the_last_one(demo):
    for question in ["is ZZZ 99 hard", "Is Professor Zzyx good?"]:
        turn = ask(demo, "is quillfeather good for calc 10a", question)
        assert turn.reading.kind == "unclear" and "have no course, professor" in turn.answer


def test_a_name_that_could_not_be_looked_up_is_not_called_unknown():
    turn = ask(client_for(lambda request: httpx.Response(503)), "is quillfeather good")
    assert turn.status == "failed" and "503" in turn.text and "have no" not in turn.text


def test_reading_is_cheap_and_sends_nothing_of_the_student():
    scope = client_for(httpx.ASGITransport(coursescope_app()))
    story = "My grandmother in Fresno fell ill, so I flunked MOLE 2A and my therapist says that "
    ask(scope, f"{story} I should cut back on everything this year. When does CALC 10A meet?")
    sent = " ".join(str(request.url) for request in scope.sent).lower()
    assert len(scope.sent) <= 4
    assert all(word not in sent for word in ("mole", "therap", "grandm"))


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_starters_are_answered_and_the_reading_is_saved(demo, tmp_path, language):
    consultation = pf.Consultation(coursescope=demo)
    for question in starters(language, demo=True):
        turn = consultation.ask(question)
        assert (turn.status, turn.language) == ("answered", language) and turn.figures
    consultation.save(tmp_path / "c.json")
    assert pf.Consultation.load(tmp_path / "c.json").turns == consultation.turns


def test_a_subject_code_is_resolved_and_other_words_are_searched_for(demo):
    assert "(in CODE)" in ask(demo, "show me all CODE courses").reading.summary
    assert "(about “AI”)" in ask(demo, "any AI classes?").reading.summary


def test_the_forum_is_searched_for_the_words_asked_about(demo):
    assert "保研经验" in ask(demo, "论坛上怎么说保研").answer


def test_a_model_that_is_set_wrongly_still_raises(demo):
    with pytest.raises(pf.SettingsError):
        pf.Consultation("nonsense:", demo).ask("Is CALC 10A hard?")


PIECES = (
    "is|CALC 10A|10b|/|and|took|B+|in|prof|Mossgable|?|。|数学|转|4|units|about|{e1.1}|it|no|"
    "gpa 3.1|\n|what about|classes|forum|plan"
)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4), min_size=1, max_size=8))
def test_any_text_ends_its_turn_with_a_reading(pieces):
    consultation = pf.Consultation(coursescope=pf.CourseScope(demo=True))
    turn = consultation.ask(" ".join(pieces) + " ?")
    assert turn.status in ("answered", "needs_input", "failed") and turn.reading and turn.text
