"""Answers on the real catalog and grades, each as an advisor would sign it."""

import re

import pytest

import pathfinder_nb as pf
from tests.bench import answers
from tests.support.campuses import review, scope_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sources():
    with answers.real_sources() as found:
        yield found


def ask(sources, *questions, record=None):
    consultation = pf.Consultation(**sources, record=record)
    turn = [consultation.ask(question) for question in questions][-1]
    assert all(figure.ok for figure in turn.figures)
    return turn


@pytest.mark.parametrize(
    ("question", "told", "asked"),
    [
        ("I got an A in ECN 1A and ARE 100A, can I take ECN 100B?", "ECN1A ARE100A", "ECN100B"),
        ("i got an a in ecn 1a and are 100a, can i take ecn 100b?", "ECN1A ARE100A", "ECN100B"),
        ("I took psc 1 and his 17a. what next?", "PSC1 HIS17A", ""),
        ("How hard is ARE 100A?", "", "ARE100A"),
        ("compare psc 1 and his 17a", "", "PSC1 HIS17A"),
        ("units of pls 2", "", "PLS2"),
    ],
)
def test_a_real_subject_before_a_number_is_that_subject(sources, question, told, asked):
    reading = ask(sources, question).reading
    assert (list(reading.completed), list(reading.courses)) == (told.split(), asked.split())


@pytest.mark.parametrize(
    ("question", "record", "opening"),
    [
        ("Can I switch into Computer Science with a 2.8?", None, "Not yet: your GPA is under"),
        ("Can I switch into CS with a 3.4?", None, "Your GPA is enough"),
        ("Can I take ECN 100B?", "ECN 1A A, ARE 100A A", "Not yet: you do not meet"),
        ("Can I take MAT 21B?", "MAT 21A C-", "Yes: you meet"),
        ("Can I take MAT 21B?", "MAT 21A in progress", "Yes, you can take MAT21B if you get C-"),
        ("Can I take MAT 21B?", "MAT 21A", "It depends: you can take MAT21B only if your grade"),
        ("Can I take MAT 17B?", "MAT 21A A, MAT 21B A", "No: MAT17B earns no credit after MAT21B"),
        ("Can I take ECS 36C without ECS 20?", None, "ECS36C requires ECS20 with C- or better"),
        ("Can I take PHY 7A and MAT 17B together?", None, "Yes: MAT17B may be taken in the same"),
        ("Can I get credit for both STA 13 and STA 100?", None, "They may not both earn full"),
        ("What is my GPA?", "MAT 21A A, CHE 2A C", "Your GPA is 2.889"),
        ("What is my GPA?", None, "I have none of your courses"),
        ("Is ECS 150 required for the CS major?", None, "Yes: Computer Science, Bachelor of"),
        ("Does MUS 10 count toward the Statistics minor?", None, "Statistics, Minor does not"),
        ("Can I go on to 21D?", "MAT 21C B", "Yes: you meet the prerequisites of MAT21D"),
        ("If I drop MAT 21C, can I take MAT 22A?", "MAT 21C in progress", "Not yet"),
        ("I squeaked by CHE 2A with a D+. Can I take CHE 2B?", None, "Not yet"),
        ("Will I get credit for STA 32 after STA 13?", None, "They may not both earn full"),
        ("My GPA in just my math classes?", "MAT 21A A, CHE 2A C", "Your GPA is 4.000 in MAT"),
        ("Which is easier, ANT 1 or ANT 3?", None, "Students find ANT3, ANT1 about equally"),
        ("Grades for BIS 2B in Spring 2026?", None, "The grade files do not cover that term"),
        ("Fastest way to BIS 102?", "CHE 2A B, BIS 2A B", "A plan for BIS102 takes 4 courses"),
    ],
)
def test_the_first_line_is_the_verdict(sources, question, record, opening):
    assert ask(sources, question, record=record).answer.startswith(opening)


@pytest.mark.parametrize(
    ("question", "record", "words"),
    [
        ("Can ART 11 be repeated for credit?", None, "does not list it as repeatable"),
        ("Can I take ECS 20 P/NP if I want to switch to CS?", None, "No P/NP grading allowed"),
        ("If I take CHE 2B, MAT 17B and UWP 1 together how many units?", None, "carry 13 units"),
        ("How many units would STA 100 give me?", "STA 13 A", "Only 2 units"),
        ("With a D in 21B, can I take PHY 9A?", "MAT 21B in progress", "You still need MAT21B"),
        ("Can I take PSC 41 P/NP and switch to psych?", None, "taken for a letter grade"),
        ("I have 140 units. Can I switch to CS?", None, "on a petition basis"),
        ("How much more for a stats minor?", "STA 106 B, STA 108 A", "One shortest way"),
        ("Does PHI 5 give writing credit?", None, "Writing Experience"),
        ("Easiest course on wine or beer?", None, "**FST3**"),
        ("What is my GPA if I get an A in MAT 21B?", "MAT 21B C", "would be 2.000"),
        ("Who is the best teacher for intro sociology?", None, "SOC1"),
        (
            "Am I done with the lower div requirements for Design?",
            "DES 1 A, DES 14 B, DES 15 A, DES 16 A",
            "You still have lower-division courses",
        ),
    ],
)
def test_what_was_asked_is_in_sight(sources, question, record, words):
    assert words in answers.in_sight(ask(sources, question, record=record).answer)


def test_a_plan_without_a_course_does_without_its_online_forms_too(sources):
    answer = ask(sources, "How do I get to STA 108 without taking STA 13?").answer
    assert "| STA108 |" in answer and "STA13Y" not in answer and "STA13V" not in answer


def test_a_subject_alone_narrows_the_question_before(sources):
    turn = ask(sources, "What's my GPA?", "only in math", record="MAT 21A A, CHE 2A C")
    assert turn.answer.startswith("Your GPA is 4.000 in MAT courses")


def test_a_refused_level_is_not_the_one_that_is_searched(sources):
    turn = ask(sources, "Philosophy classes that aren't upper division?")
    assert turn.brief == {"search": {"subject": ["PHI"], "level": "lower"}}


def test_a_search_is_not_led_by_a_course_that_only_some_may_take(sources):
    answer = ask(sources, "An easy 2 unit class").answer
    assert "leads on official GPA" in answer and "BIM107" not in answer  # for BME majors only


@pytest.mark.parametrize(
    ("questions", "told"),
    [
        (["I passed 9A and 21C. Can I take PHY 9B with MAT 21D?"], "PHY9A done, MAT21C done"),
        (["I took BIS 2A and 2B, both B's. Can I take BIS 101?"], "BIS2A B, BIS2B B"),
        (["我 PSC 1 是 B，PSC 41 是 C，够转心理学吗？"], "PSC1 B, PSC41 C"),
        (["I got a C in MAT 21C, can I take 21D?", "wait no it was actually a D"], "MAT21C D"),
    ],
)
def test_what_is_told_is_read_whole(sources, questions, told):
    completed = ask(sources, *questions).reading.completed
    assert ", ".join(map(" ".join, completed.items())) == told


def test_a_correction_keeps_the_question_and_its_conditions(sources):
    turn = ask(sources, "Plan ECS 50 with 12 units max", "oops make that ECS 154A")
    assert turn.brief == {"plan": ["ECS154A"], "max_units": 12}


def test_no_grade_is_said_to_do_that_another_rule_would_refuse(sources):
    record = "MAT 21A A, MAT 21B A, ECS 20 A, ECS 36A A, ECS 36B A"
    answer = ask(sources, "Can I switch to Computer Science?", record=record).answer
    assert "C- or better in each" in answers.in_sight(answer) and "D-" not in answer


@pytest.mark.parametrize("course", ["ECS 120", "ARE 100B", "BIS 101", "ECN 140"])
def test_logic_is_not_shown_as_brackets(sources, course):
    in_sight = answers.in_sight(ask(sources, f"What are the prerequisites of {course}?").answer)
    assert " needs " in in_sight and "(" not in in_sight


def test_a_question_on_changing_major_is_not_about_the_course_before(sources):
    turn = ask(sources, "What are the prerequisites of ECS 122A?", "How do I change major?")
    assert turn.clarification.question == "Which major do you mean?"


def test_an_unsure_reader_blames_no_source_and_offers_a_few_things(sources):
    turn = ask(sources, "ARE 100A zorbly flenge wibble")
    assert "not sure" in turn.text and "sources" not in turn.text
    assert 2 <= len(turn.clarification.options) <= 3
    assert all("ARE100A" in option for option in turn.clarification.options)


def test_an_instructor_whom_only_the_grade_files_know_is_not_called_unknown(sources):
    turn = ask(sources, "Is Professor Hinathorn good?")
    assert "grade files have their classes" in turn.answer and "PSC101" in turn.answer


def test_the_answer_on_professors_is_short_and_the_rest_opens_on_a_click(sources):
    turn = ask(sources, "Best prof for CHE 2A")
    rows = re.findall(r"(?m)^\|", answers.in_sight(turn.answer))
    assert answers.words_of_prose(turn.text) <= 80 and len(rows) == 2 + 5
    assert len(re.findall(r"(?m)^\|", turn.answer)) > 12


@pytest.mark.parametrize("handful", [2, 6])
def test_a_handful_of_ratings_does_not_lead_over_a_well_attested_good_one(handful):
    lucky = [review(1, rating=5.0) for _ in range(handful)]
    proven = [review(2, rating=4.0) for _ in range(40)]
    turn = pf.Consultation(coursescope=scope_of(*lucky, *proven)).ask("Best prof for XYZ 10A")
    verdict, _, _, _, first_row, *_ = turn.answer.splitlines()
    assert "Number2 is rated best" in verdict and "Number2" in first_row


def test_the_route_into_a_major_is_one_that_the_students_own_may_take(sources):
    question = "I'm an Economics major. Can I switch to computer science?"
    verdict = ask(sources, question, record="MAT 21A A, MAT 21B B+").answer.splitlines()[0]
    assert "ECS32A" in verdict and "ECS36B" not in verdict
