"""Questions that show a newcomer what can be asked with no model."""

from __future__ import annotations

from ...core.text._language import Language, Phrase

_QUESTIONS = (
    Phrase("Who is the best professor for {easy}?", "{easy} 哪位教授评价最好？"),
    Phrase("What are the prerequisites of {later}?", "{later} 的先修要求是什么？"),
    Phrase("What is the fastest way to get to {later}?", "最快多久能上 {later}？"),
    Phrase("How do I switch to Computer Science?", "怎么转计算机专业？"),
)


def starters(language: Language, *, demo: bool) -> list[str]:
    easy, later = ("CALC 10A", "CODE 120") if demo else ("MAT 21A", "ECS 122A")
    return [question.say(language, easy=easy, later=later) for question in _QUESTIONS]
