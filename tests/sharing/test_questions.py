from typing import get_args

import pytest

from pathfinder_nb.advice.public_text import Names, is_public
from pathfinder_nb.advice.request import BriefRequest, CourseFocus


@pytest.fixture
def names():
    known = Names()
    for course in ("MOLE2A", "MAT21A", "MAT21B"):
        known.add_course(course)
    known.add_person("Élodie C. Brumevallon")
    known.add("Computer Science")
    return known


@pytest.mark.parametrize(
    "question",
    [
        "Is MOLE 2A a hard class?",
        "what's the difference between math 021a and 21B",
        "How do I switch to Computer Science?",
        "Does Prof. Brumevallon teach MOLE-2A in Winter 2027?",
        "ＭＯＬＥ　２Ａ 的先修课是什么？",
        "数学21A哪位老师评价最好",
    ],
)
def test_names_and_words_of_asking_are_public(names, question):
    assert is_public(question, names)


@pytest.mark.parametrize(
    "question",
    [
        "Got a C- in MOLE 2A, GPA 2.61, what now?",
        "A in MOLE 2A, what next?",
        "C in MOLE 2A",
        "MOLE 2 A?",
        "MOLE 2A: 2.61",
        "Should I take MOLE 2A again?",
        "MOLE 2A was hard",
        "Is MOLE 2A hard? 😭",
        "Is ZZZ 9 hard?",
        "Is Jane Doe good?",
        "Is MOLE 2A hard for Will?",
        "Should An take MOLE 2A?",
        "MOLE 2A 挂了怎么办",
        "MOLE 2A 没过，能选什么",
        "我的 MOLE 2A",
    ],
)
def test_any_other_word_makes_a_question_personal(names, question):
    assert not is_public(question, names)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_title_of_every_brief_on_a_known_subject_is_public(names, language):
    about = {"course": "MOLE 2A", "professor": "Brumevallon"}
    requests = [about | {"focus": focus} for focus in get_args(CourseFocus) if focus != "next"]
    requests += [{"focus": "next"}]
    requests += [{"plan": "MOLE 2A"}, {"major": "Computer Science"}, {"professor": "Brumevallon"}]
    requests += [{"search": {"subject": "MAT", "ge": "any", "first": "easiest", "level": "lower"}}]
    titles = [BriefRequest.of(**each).title(language) for each in requests]
    assert [title for title in titles if not is_public(title, names)] == []
