"""What `share` tells its user. It is printed, and never put in the folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.text._language import Phrase, say
from .._omissions import Omissions
from ._copy import Copy
from ._review import Line

_EDITS = Phrase("Edited, and now reading:", "已修改的行，现在是：")
_MAY_FAIL = Phrase(
    "Cells that used what was removed. They are tagged so that Run All goes on if they fail:",
    "以下单元格用到了被删去的内容，已加上标签，即使出错，“全部运行”也会继续：",
)
_TO_READ = Phrase(
    "Read these lines. They were left as they are, and could be about a student:",
    "请通读以下各行。它们未作改动，但可能涉及学生个人：",
)
_FILES = Phrase(
    "Files that the notebook needs. They are not in the folder: add those that are public.",
    "笔记本需要的文件。它们不在文件夹中，请自行添加其中可以公开的。",
)
_SETTINGS = Phrase(
    "These are set here, but will not be for a reader:", "以下变量在本机已设置，但读者那里没有："
)
_PACKAGES = Phrase("Packages that it needs, added to the requirements:", "所需的包，已加入依赖：")
_MISSING = Phrase(
    "Modules that it imports, which are not installed here:", "它导入了以下本机未安装的模块："
)
_REQUESTS = Phrase(
    "The snapshot holds these requests. Read them, as they show what was looked up:",
    "快照中有以下请求。它们会显示查过什么，请通读：",
)
_ERRORS = Phrase("Errors when the copy was run:", "运行副本时出现的错误：")
_RAN = Phrase("The copy ran to its end without an error.", "副本已完整运行，没有出错。")


@dataclass
class Account:
    omissions: Omissions
    copy: Copy
    packages: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    errors: list[Line] | None = None
    """None if it was not run."""

    @property
    def runs(self) -> bool:
        """As far as is known. An error in a tagged cell stops nothing."""
        return all(error.cell in self.copy.may_fail for error in self.errors or ())

    def __str__(self) -> str:
        copy = self.copy
        lists: dict[Phrase, Sequence[str]] = {
            _EDITS: list(map(_placed, copy.edits)),
            _MAY_FAIL: [", ".join(map(str, copy.may_fail))] if copy.may_fail else [],
            _TO_READ: list(map(_placed, copy.to_read)),
            _FILES: copy.needs.files,
            _SETTINGS: copy.needs.settings,
            _PACKAGES: self.packages,
            _MISSING: self.missing,
            _REQUESTS: self.requests,
            _ERRORS: list(map(_placed, self.errors or ())),
        }
        parts = ["\n  ".join([title.say(), *lines]) for title, lines in lists.items() if lines]
        if self.errors == []:
            parts.append(_RAN.say())
        return "\n\n".join([repr(self.omissions), *parts])


def _placed(line: Line) -> str:
    place = say(f"cell {line.cell}", f"第 {line.cell} 个单元格")
    if line.number:
        place += say(f", line {line.number}", f"第 {line.number} 行")
    text = "".join(each if each.isprintable() else " " for each in line.text.strip())
    return f"{place}: {text}"
