"""A folder that Binder can launch: a notebook, what it needs, and a README."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import sys
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

import nbformat

from ...core.errors import FileError, InvalidArgumentError, warn_of
from ...core.files import write_file, writing
from ...core.language import Phrase, say
from ..omissions import Omissions, Secrets
from ..reports import INDEPENDENT
from ..snapshots import read_tape
from .cleaning import Copy, Original, safe_copy
from .passing import Json, ask_about, mark_passed, printable, tag_for, tag_of
from .running import Errors, Needs, authors_settings, check, needs_of, record

# What `share` tells its user. It is printed, and never put in the folder.

_LONGEST_LISTED = 80

_HELD = Phrase(
    "Held back, as not known to be public. In a terminal, share shows you each one to pass:",
    "以下内容无法确认可以公开，已略去。在终端中运行 share，可以逐项过目并确认：",
)
_NOT_RUN = Phrase(
    "Cells that need something that was held back. They are shown as plain text, and do not run:",
    "以下单元格要用到被略去的内容，因此只显示为纯文本，不会运行：",
)
_ITS_NAME = Phrase("the notebook's name", "笔记本的文件名")
_WITH_IMAGES = Phrase("{place}, with its pasted images", "{place}（含粘贴的图片）")
_NOT_REMEMBERED = Phrase(
    "What you passed is published, but could not be remembered. {why}",
    "你确认的内容会公开，但未能记下这些确认。{why}",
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
    original: Original
    copy: Copy
    needs: Needs
    packages: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)
    errors: Errors | None = None
    """None if it was not run."""

    def __str__(self) -> str:
        copy, name = self.copy, self.original.path.name
        texts = {n: " ".join(_shown(self.original.cells[n]).split()) for n in copy.held}
        held = [_placed(number, text[:_LONGEST_LISTED]) for number, text in texts.items()]
        if copy.name != name:
            held.insert(0, f"{_ITS_NAME.say()}: {printable(name)} → {copy.name}")
        lists: dict[Phrase, Sequence[str]] = {
            _HELD: held,
            _NOT_RUN: [", ".join(map(str, copy.not_run))] if copy.not_run else [],
            _FILES: list(self.needs.files),
            _SETTINGS: authors_settings(),
            _PACKAGES: self.packages,
            _MISSING: self.missing,
            _REQUESTS: self.requests,
            _ERRORS: [_placed(number, text) for number, text in self.errors or ()],
        }
        parts = ["\n  ".join([title.say(), *lines]) for title, lines in lists.items() if lines]
        if self.errors == []:
            parts.append(_RAN.say())
        return "\n\n".join([repr(self.omissions), *parts])


def _placed(number: int, text: str) -> str:
    return f"{_cell(number)}: {printable(text)}"


def _cell(number: int) -> str:
    return say(f"cell {number}", f"第 {number} 个单元格")


def _shown(cell: Json) -> str:
    return Secrets([cell["source"]]).scrubbed(cell["source"])


def _ask_the_author(original: Original) -> None:
    """What they pass is tagged in their own notebook, so that they are not asked again."""
    held = {}
    if original.is_name_held:
        name = original.path.name
        held[_ITS_NAME.say()] = name, original.notebook, tag_for(name)
    for number in original.held():
        cell, place = original.cells[number], _cell(number)
        heading = _WITH_IMAGES.say(place=place) if cell.get("attachments") else place
        held[heading] = _shown(cell), cell, tag_of(cell)
    saved = original.path.read_bytes()
    passed = ask_about({heading: text for heading, (text, _, _) in held.items()})
    for heading in passed:
        mark_passed(*held[heading][1:])
    if not passed:
        return
    try:
        if original.path.read_bytes() != saved:
            raise FileError(say("The notebook changed meanwhile.", "笔记本在此期间被改动了。"))
        write_file(original.path, f"{_written(original.notebook)}\n".encode(errors="replace"))
    except FileError as error:
        warn_of([_NOT_REMEMBERED.say(why=error)])


def _written(notebook: Json) -> str:
    return str(nbformat.writes(nbformat.from_dict(notebook)))  # type: ignore[no-untyped-call]


# Writing the folder.

_REPOSITORY = re.compile(
    r"(?:(?:https?://|git@)?(?:www\.)?(?P<host>github|gitlab)\.com[:/])?"
    r"(?P<path>[\w-]+(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.IGNORECASE | re.ASCII,
)
# repo2docker's base image has these two, and each Notebook works with only one JupyterLab series.
BINDERS_OWN = {"jupyterlab": "4.4.9", "notebook": "7.4.7"}
_WHEEL = "Wheel-Version: 1.0\nGenerator: pathfinder-nb\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@dataclass(frozen=True)
class Request:
    notebook: Path
    folder: Path
    repository: str | None = None
    ref: str = "HEAD"
    keep_forum: bool = False
    keep_personal: bool = False
    with_data: bool = False
    check: bool = False


def share(request: Request) -> Account:
    notebook, folder = request.notebook, request.folder
    _badge(request.repository, request.ref, "")  # so that a mistake is found before any asking
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(
            say(
                f"{folder} already holds something. Name another folder with --out.",
                f"{folder} 中已有内容。请用 --out 指定另一个文件夹。",
            )
        )
    forum, personal = (None if keep else 0 for keep in (request.keep_forum, request.keep_personal))
    omissions = Omissions(folder, forum, personal)
    original = Original(notebook)
    if not request.keep_personal:
        _ask_the_author(original)
    copy = safe_copy(original, omissions)
    account = Account(omissions, original, copy, needs := needs_of(copy, notebook.parent))
    snapshots: dict[str, bytes] = {}
    if request.with_data:
        snapshots, account.errors = record(copy, needs, notebook.parent)
    if request.check:
        account.errors = check(copy, needs, snapshots)
    account.packages, account.missing = _packages_for(needs.modules)
    wheel = f"binder/pathfinder_nb-{metadata.version('pathfinder-nb')}-py3-none-any.whl"
    requirements = dict.fromkeys([*_pinned_requirements(), *account.packages, f"./{wheel}"])
    badge = _badge(request.repository, request.ref, copy.name)
    readme = [f"# {Path(copy.name).stem}", badge, INDEPENDENT.say(), omissions.summary()]
    texts = {
        copy.name: _written(copy.notebook),
        "README.md": "\n\n".join(readme),
        "binder/requirements.txt": "\n".join(requirements),
        "binder/runtime.txt": f"python-{sys.version_info.major}.{sys.version_info.minor}",
        "binder/apt.txt": "fonts-noto-cjk",
    }
    files = {name: f"{text}\n".encode(errors="replace") for name, text in texts.items()}
    for name, data in (files | snapshots | {wheel: _own_wheel()}).items():
        with writing(folder):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_file(folder / name, data)
    account.requests = [url for name in snapshots for url in read_tape(folder / name).replies]
    return account


def _packages_for(modules: list[str]) -> tuple[list[str], list[str]]:
    """The pinned packages that give these modules here, and the modules that none gives."""
    providers = metadata.packages_distributions() if modules else {}
    names = dict.fromkeys(name for module in modules for name in providers.get(module, ()))
    missing = [module for module in modules if module not in providers]
    return [f"{name}=={metadata.version(name)}" for name in names], missing


def _badge(repository: str | None, ref: str, notebook: str) -> str:
    if repository is None:
        return say(
            "Put this folder in a public repository, and give its address to mybinder.org.",
            "请把这个文件夹放进一个公开仓库，再把仓库地址填入 mybinder.org。",
        )
    found = _REPOSITORY.fullmatch(repository.strip())
    is_gitlab = bool(found and (found["host"] or "").lower() == "gitlab")
    if not found or not (is_gitlab or found["path"].count("/") == 1):
        raise InvalidArgumentError(
            say(
                "Give the repository as OWNER/NAME, or by its address on GitHub or GitLab.",
                "请用 OWNER/NAME 的形式给出仓库，或给出它在 GitHub 或 GitLab 上的地址。",
            )
        )
    place = f"gl/{quote(found['path'], safe='')}" if is_gitlab else f"gh/{found['path']}"
    page = quote(f"lab/tree/{quote(notebook)}", safe="")
    link = f"https://mybinder.org/v2/{place}/{quote(ref, safe='')}?urlpath={page}"
    return f"[![Launch on Binder](https://mybinder.org/badge_logo.svg)]({link})"


def _pinned_requirements() -> list[str]:
    direct = (line for line in metadata.requires("pathfinder-nb") or () if "extra ==" not in line)
    names = (re.split("[<>=~!; ]", line)[0] for line in direct)
    versions = {name: metadata.version(name.partition("[")[0]) for name in names} | BINDERS_OWN
    return [f"{name}=={version}" for name, version in versions.items()]


def _own_wheel() -> bytes:
    """The installed package, packed again. It is in no index, where its name may be anyone's."""
    package, installed = Path(__file__).parents[2], metadata.distribution("pathfinder-nb")
    info = f"pathfinder_nb-{installed.version}.dist-info"
    own = (p for p in sorted(package.rglob("*")) if p.is_file() and "__pycache__" not in p.parts)
    contents = {p.relative_to(package.parent).as_posix(): p.read_bytes() for p in own}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        contents[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    contents[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in contents.items()]
    contents[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,"]).encode()
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in contents.items():
            wheel.writestr(name, data)
    return file.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
