"""Am I on probation, and what do I need?"""

import pytest

import pathfinder_nb as pf

LOW = """Fall 2025
CALC 10A D 4 units
MOLE 2A F 5 units
WORD 1 B 4 units
Winter 2026
CALC 10B F 4 units
MUSE 1 C 4 units
COIN 1A C+ 4 units"""
ONE_BAD_TERM = "CALC 10A A Fall 2025\nCODE 10 A Fall 2025\nCALC 10B C- Winter 2026"


def answer(demo, record, question):
    turn = pf.Consultation(coursescope=demo, record=record).ask(question)
    assert all(each.basis == "reference" for each in turn.figures)
    return turn.answer


@pytest.mark.parametrize(
    ("record", "question", "said"),
    [
        (LOW, "What do I need to get back to a 2.0?", ["1.328", "12 units must average 3.400"]),
        (LOW, "As a CS student, am I on probation?", ["subject to disqualification"]),
        (LOW, "if I get C's in everything this quarter am I ok", ["subject to disqualification"]),
        (LOW, "am I on probation?", ["subject to disqualification", "The college decides"]),
        (LOW, "what do I need in 15 more units to get above 2.0", ["15 units must average 3.120"]),
        (LOW, "which classes should I retake?", ["MOLE2A (F), CALC10B (F), CALC10A (D)", "2.234"]),
        (LOW, "can I get to a B average?", ["under 3.000", "only with a heavy load"]),
        (LOW, "下学期要考多少才能回到2.0", ["平均达到 3.400"]),
        (ONE_BAD_TERM, "am I on probation", ["GPA for Winter 2026 is under 2.000", "next quarter"]),
        (ONE_BAD_TERM, "Am I above a 2.0?", ["reaches 2.000", "on probation"]),
        ("CALC 10A B Fall 2025", "Am I in good standing?", ["you are in good standing"]),
        ("CALC 10A B", "Am I in good standing?", ["Give the term of each course"]),
        (None, "I have a 1.8 GPA, am I on probation?", ["you are on probation"]),
        (LOW, "I have a 2.1 GPA, am I on probation?", ["in your record give 1.328"]),
        (None, "am I on probation?", ["none of your courses"]),
        (LOW, "怎么把GPA拉回2.0？", ["1.328", "平均达到 3.400"]),
        (LOW, "can I still get a 2.0?", ["1.328", "must average 3.400"]),
        (LOW, "what do I need to reach a 3.5?", ["One term cannot", "number of terms is 3"]),
        (None, "My GPA is 1.8 after 45 units, what do I need to get to 2.0?", ["average 2.750"]),
        ("CALC 10B C, CODE 15 B", "Can I switch to Computer Science?", ["must average"]),
        (
            "COIN 1A D, COIN 1B C",
            "I'm an Economics major. What do I still need?",
            ["Repeating COIN1A (D)"],
        ),
    ],
)
def test_the_answer_applies_the_rule_to_the_record(demo, record, question, said):
    text = answer(demo, record, question)
    assert [each for each in said if each not in text] == []


def test_a_supposed_grade_is_a_what_if(demo):
    record = "CALC 10A C Fall 2025\nCODE 10 in progress Winter 2026"
    text = answer(demo, record, "If I get an F in CODE 10, will I be on probation?")
    assert "you would be subject to disqualification" in text


def test_the_magic_gives_the_terms_and_the_way_back(shell, capsys):
    shell.user_ns["record"] = pf.Record.parse(LOW)
    terms = shell.run_line_magic("pathfinder", "standing --record $record --target 2.2 --units 16")
    assert list(terms.standing) == ["subject to disqualification"] * 2
    assert "16 units must average 3.563" in capsys.readouterr().out


def test_several_terms_are_named_as_not_applied(demo):
    turn = pf.Consultation(coursescope=demo, record=LOW).ask("Can I get to a 3.0 in two quarters?")
    assert turn.reading.not_applied == ("two quarters",)


OPEN = "Fall 2026\nCALC 10A A\nWORD 1 A\nMUSE 1 A\nWinter 2027\nCODE 10 IP\nCOIN 1A IP"


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("If I get an F in CODE 10 and a D in COIN 1A will I be on probation?", "be subject to"),
        ("If I get a D in CODE 10, will I be on probation?", "other 4 units must average 3.000"),
        ("I got an F in CODE 10 and a D in COIN 1A. Am I on probation?", "GPA for Winter 2027"),
    ],
)
def test_a_grade_for_a_course_in_progress_is_of_its_term(demo, question, said):
    text = answer(demo, OPEN, question)
    assert said in text and "not on probation" not in text


def test_a_supposed_repeat_leaves_the_past_as_it_was(demo):
    text = answer(demo, LOW, "If I get an A in MOLE 2A, will I be above a 2.0?")
    assert "would be 2.128" in text and "| 1.231 | 1.231 |" in text and "Spring 2026" in text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("if i fail all my classes will i be on probation", "if i fail all my classes"),
        ("What's my major GPA?", "major"),
    ],
)
def test_what_a_standing_cannot_take_in_is_named(demo, question, words):
    turn = pf.Consultation(coursescope=demo, record=OPEN).ask(question)
    assert words in " ".join(turn.reading.not_applied)


def test_it_is_saved_whole_and_never_published(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo, record=LOW)
    turn = consultation.ask("What do I need to get back to a 2.0?")
    consultation.save(tmp_path / "saved.json")
    assert pf.Consultation.load(tmp_path / "saved.json").turns[0].answer == turn.answer
    consultation.export(tmp_path / "report.md")
    assert not any(each in (tmp_path / "report.md").read_text() for each in ("1.328", "disqual"))
