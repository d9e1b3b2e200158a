"""What was left out of something made for sharing."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..core.text._language import Language, Phrase, current_language

_FORUM = Phrase("forum text", "论坛内容")
_PERSONAL = Phrase("what may be about a student", "可能涉及学生个人的内容")
_SECRETS = Phrase("keys, tokens and passwords", "密钥、令牌和密码")
_LEFT_OUT = Phrase("Left out, {what}: {count}.", "已略去{what}：{count} 处。")
_KEPT = Phrase("Kept on request: {what}.", "应要求保留了{what}。")
_PUT_BACK = Phrase("Put back on request: question {numbers}.", "应要求放回了第 {numbers} 个问题。")
_LIMITS = Phrase(
    "Not recognised: what the choice of courses and professors says about a student, and a secret "
    "of an unusual form. Read it before you publish it.",
    "无法识别：所查的课程和教授本身透露的学生情况，以及形式特殊的密钥。发布前请通读一遍。",
)
_WROTE = Phrase("Wrote {path}. ", "已写入 {path}。")
_EARLIER = Phrase("The file that was there is now {kept}. ", "原有的文件已另存为 {kept}。")


@dataclass
class Omissions:
    path: Path
    forum: int | None
    """Passages, tables and outputs with forum text. None if the user chose to keep them."""
    personal: int | None
    secrets: int = 0
    put_back: tuple[int, ...] = ()
    kept: Path | None = None
    """The new name of a file that was in the way."""

    def summary(self, language: Language | None = None) -> str:
        """Fit to publish: it names no file."""
        counts = {_FORUM: self.forum, _PERSONAL: self.personal, _SECRETS: self.secrets}
        parts = [
            (_KEPT if count is None else _LEFT_OUT).say(
                language, what=what.say(language), count=count
            )
            for what, count in counts.items()
        ]
        if self.put_back:
            parts.append(_PUT_BACK.say(language, numbers=", ".join(map(str, self.put_back))))
        return " ".join([*parts, _LIMITS.say(language)])

    def text(self, language: Language = "en") -> str:
        earlier = _EARLIER.say(language, kept=self.kept) if self.kept else ""
        return earlier + self.summary(language)

    def __repr__(self) -> str:
        return _WROTE.say(path=self.path) + self.text(current_language())
