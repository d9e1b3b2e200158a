"""Two rules of thumb about a student's message. Neither can take a decision from the model.

One sends an eager clarifying question back once. The other adds a warning to an answer.
"""

from __future__ import annotations

import re


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE | re.ASCII)


_CODE = re.compile(
    r"(?<![A-Za-z])(?:[A-Z]{2,4}[ -]?\d{1,3}[A-Za-z]{0,2}|[A-Za-z]{3,4} ?\d{1,3}[A-Da-d]"
    r"|[a-z]{3,4}\d{1,3})(?![A-Za-z\d])"
)
_COURSES = r"(?:(?<!of )courses?|class(?:es)?|electives?|GEs?)\b"
_TEACHERS = r"(?:prof(?:essor)?s?|instructors?|teachers?|lecturers?|sections?)\b"
_ABOUT_A_FACT = _words(
    r"\b(?:units?|credits?|prereq\w*|ratings?|rated|how many|who (?:teaches|taught))\b|学分|先修"
    r"|评分|谁教"
)
_FIRST_PERSON = _words(r"\b(?:I|my)\b|\bfor me\b|我")
_CAMPUS = _words(
    rf"\b(?:{_COURSES}|{_TEACHERS}|(?:majors?|minors?|units?|credits?|prereq\w*|gpa|grad(?:es?|ing)"
    r"|exams?|midterms?|teach\w*|taught|rat(?:ed|ings?)|reviews?|quarter|semester|enroll?\w*|campus"
    r"|davis|tuition|degree|department|deadline|advis[eo]r|homework|easy|hard)\b)",
    r"课|教授|老师|专业|学分|先修|绩点|考试|评分|评价|学期|学费|校|给分|难",
)
_A_NAME = re.compile(r"(?:[a-z] |[\u3400-\u9fff] ?)[A-Z][a-z]+|[A-Z][a-z]+ ?[\u3400-\u9fff]")
_COURTESY = _words(r"\b(?:thanks?|thx|hi|hello|hey|bye|goodbye)\b|谢|你好|您好|再见")


def is_plain_lookup(question: str) -> bool:
    about_a_fact = _CODE.search(question) and _ABOUT_A_FACT.search(question)
    return bool(about_a_fact) and not _FIRST_PERSON.search(question)


def is_about_campus(question: str, answer: str) -> bool:
    if _CODE.search(answer):
        return True
    if _COURTESY.search(question) and not re.search("[?？吗]", question):
        return False
    asked = any(cue.search(question) for cue in (_CODE, _CAMPUS, _A_NAME))
    return asked or (bool(_CAMPUS.search(answer)) and not _COURTESY.search(question))
