"""What no source of ours can say, and where to look for it."""

from __future__ import annotations

from ..core.language import Language, Phrase
from ..evidence.lookups import Sources
from .question_topics import examples
from .question_words import Word, candidates_in, sentences_of, vocabulary, words_in

LIMITS = {
    "timetable": Phrase(
        "Our sources cannot say when or where a class meets. Look in Schedule Builder, or on the "
        "registrar's site.",
        "我们的数据来源无法回答上课的时间和地点。"
        "请查看 Schedule Builder 或教务处（Registrar）网站。",
    ),
    "seats": Phrase(
        "Our sources cannot say how many seats there are, or how a waiting list stands. Look in "
        "Schedule Builder.",
        "我们的数据来源无法回答名额或候补的情况。请查看 Schedule Builder。",
    ),
    "future_teachers": Phrase(
        "Our sources cannot say who teaches a course now or in a coming term, only who has taught "
        "it. Look in Schedule Builder, or ask the department.",
        "我们的数据来源无法回答现在或今后由谁授课，只有以往的任课情况。请查看 Schedule Builder，"
        "或询问院系。",
    ),
    "syllabus": Phrase(
        "Our sources cannot say what is in a syllabus: exams, homework, books, attendance or "
        "office "
        "hours. Look in Canvas, or ask the instructor.",
        "我们的数据来源无法回答教学大纲里的内容，如考试、作业、教材、考勤和答疑时间。"
        "请查看 Canvas，或询问任课教师。",
    ),
    "audit": Phrase(
        "Our sources cannot say what the registrar or your advisor will count. Use MyDegree, and "
        "see your major's advisor. For a draft from the published catalog, ask “What do I still "
        "need?” or what a major requires.",
        "我们的数据来源无法回答教务处或顾问会如何认定。请使用 MyDegree，并咨询你的专业顾问。"
        "想看根据公开课程目录作出的草案，可以问“我还差什么？”或某个专业有什么要求。",
    ),
    "rules": Phrase(
        "Our sources cannot say what the university's rules, dates and procedures are. Look on the "
        "registrar's site, or ask your college's advisors.",
        "我们的数据来源无法回答学校的规定、日期和手续。请查看教务处（Registrar）网站，或咨询学院顾问。",
    ),
    "life": Phrase(
        "Our sources cannot say. They hold courses, ratings and the rules of majors, and nothing "
        "on careers, money, campus life, how hard a major is or what suits you. Your college's "
        "advisors can help.",
        "我们的数据来源无法回答这个问题。它们只有课程、评分和专业规定，不涉及就业、费用、校园生活、专业的难易或个人选择。"
        "可以向学院顾问求助。",
    ),
}

OF_A_LIMIT = {
    **dict.fromkeys(["hour", "day", "conflict"], "timetable"),
    **dict.fromkeys(["exam", "textbook", "attendance", "curve", "office", "homework"], "syllabus"),
    **dict.fromkeys(["pass_fail", "transfer", "deadline", "load", "refused"], "rules"),
    "seat": "seats",
    "tuition": "life",
}
"""The meanings of words on what no source has, each with its limit."""

# A model is asked about other things too, and needs no telling that the sources lack those.
_TOLD_BESIDE_A_MODEL = ("timetable", "seats", "future_teachers")
_SURE = 0.5


def cannot_say(question: str, language: Language, sources: Sources) -> list[str]:
    """The limits that a question plainly meets, to stand under a model's answer. No request."""
    if not sources.offers("cs"):
        return []
    met = []
    for sentence in sentences_of(vocabulary().understood(words_in(question))):
        # Names are not resolved here, so any word that is not known may be one.
        known = list(filter(examples().has, sentence))
        known += [Word(0, 0, "course", "COURSE")] * bool(candidates_in(question, sentence, None))
        scores = examples().scores(known)
        best, says_enough = (
            max(scores, key=scores.__getitem__),
            len(examples().features_of(known)) > 1,
        )
        if best in _TOLD_BESIDE_A_MODEL and says_enough and scores[best] >= _SURE:
            met.append(LIMITS[best].say(language))
    return list(dict.fromkeys(met))
