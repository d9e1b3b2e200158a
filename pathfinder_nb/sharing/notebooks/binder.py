"""A folder that Binder can launch: a notebook, what it needs, and a README."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from ...core.errors import FileError, InvalidArgumentError, PathfinderError
from ...core.files import write_file, writing
from ...core.http import Tape
from ...core.language import Phrase, say
from ..omissions import Omissions
from ..reports import INDEPENDENT
from ..snapshots import read_tape
from .cleaning import Copy, Json, Line, safe_copy
from .code._surface import Surface

# Runs a cleaned notebook in a folder of its own: to check it, and to record its snapshot.

SNAPSHOT = "coursescope-snapshot.json"

_SECONDS_FOR_A_CELL = 600
_USE_SNAPSHOT = f"%load_ext pathfinder_nb\n%pathfinder snapshot {SNAPSHOT}"
_PREPARE = """\
from pathlib import Path as _Path
from pathfinder_nb.sharing.snapshots import authors_tapes as _tapes, read_tape as _read
_tapes.update({{_Path(each).name: _read(_Path(each)) for each in {paths!r}}})"""


def check(notebook: Json, files: Mapping[str, bytes]) -> list[Line]:
    """The errors that a reader would get, with only the files that the folder holds."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(data)
        return _run(notebook, notebook["cells"], Path(scratch))


def record(copy: Copy, folder: Path) -> tuple[dict[str, bytes], list[Line]]:
    """The snapshots that the copy makes, by name, and its errors. It is set up to replay them.

    So they hold only what the cleaned code asks for. Where the author has a snapshot, the
    replies come from there.
    """
    needed = [folder / name for name in copy.needs.files]
    authors = [str(path.resolve()) for path in needed if _tape_at(path)]
    opening = _code_cell("snapshot", _USE_SNAPSHOT)
    cells = [
        _code_cell("prepare", _PREPARE.format(paths=authors)),
        opening,
        *copy.notebook["cells"],
    ]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        for each in copy.needs.files:
            if not _tape_at(folder / each):
                _lend(folder / each, (scratch / each).resolve(), scratch)
        errors = _run(copy.notebook, cells, scratch)
        tapes = {path: _tape_at(path) for path in sorted(scratch.rglob("*"))}
        made = (path for path, tape in tapes.items() if tape and tape.replies)
        files = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in made}
    if SNAPSHOT in files and not any(SNAPSHOT in c["source"] for c in copy.notebook["cells"]):
        copy.notebook["cells"].insert(0, opening)
    copy.needs.files = [each for each in copy.needs.files if Path(each).as_posix() not in files]
    return files, errors


def _lend(source: Path, target: Path, scratch: Path) -> None:
    if target.is_relative_to(scratch) and source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            shutil.copyfile(source, target)


def _tape_at(path: Path) -> Tape | None:
    try:
        return read_tape(path) if path.is_file() else None
    except FileError:
        return None


def _code_cell(id_: str, source: str) -> Json:
    empty: Json = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"id": id_, "cell_type": "code", "source": source, **empty}


def _run(notebook: Json, cells: list[Json], folder: Path) -> list[Line]:
    node = nbformat.from_dict(notebook | {"cells": cells})  # type: ignore[no-untyped-call]
    place = {"metadata": {"path": str(folder)}}
    client = NotebookClient(node, timeout=_SECONDS_FOR_A_CELL, allow_errors=True, resources=place)
    try:
        client.execute()
    except (CellTimeoutError, DeadKernelError):
        raise PathfinderError(
            say(
                "The notebook did not finish: its kernel died, or a cell took over ten minutes.",
                "笔记本没有运行完：内核崩溃了，或者某个单元格运行超过了十分钟。",
            )
        ) from None
    return [
        Line(_number_of(cell), 0, f"{output['ename']}: {output['evalue']}")
        for cell in node["cells"]
        for output in cell.get("outputs", ())
        if output["output_type"] == "error"
    ]


def _number_of(cell: Json) -> int:
    """In the original. A cell of our own has 0."""
    number = cell["id"].removeprefix("cell-")
    return int(number) if number.isdecimal() else 0


# What `share` tells its user. It is printed, and never put in the folder.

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


# Writing the folder.

_REPOSITORY = re.compile(
    r"(?:(?:https?://|git@)?(?:www\.)?(?P<host>github|gitlab)\.com[:/])?"
    r"(?P<path>[\w-]+(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.IGNORECASE | re.ASCII,
)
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


def share(request: Request, surface: Surface) -> Account:
    notebook, folder = request.notebook, request.folder
    badge = _badge(request.repository, request.ref, notebook.name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(
            say(
                f"{folder} already holds something. Name another folder with --out.",
                f"{folder} 中已有内容。请用 --out 指定另一个文件夹。",
            )
        )
    forum, personal = (None if keep else 0 for keep in (request.keep_forum, request.keep_personal))
    omissions = Omissions(folder, forum, personal)
    account = Account(omissions, copy := safe_copy(notebook, surface, omissions))
    snapshots: dict[str, bytes] = {}
    if request.with_data:
        snapshots, account.errors = record(copy, notebook.parent)
    if request.check:
        account.errors = check(copy.notebook, snapshots)
    account.packages, account.missing = _packages_for(copy.needs.modules)
    wheel = f"binder/pathfinder_nb-{metadata.version('pathfinder-nb')}-py3-none-any.whl"
    requirements = dict.fromkeys([*_pinned_requirements(), *account.packages, f"./{wheel}"])
    readme = [f"# {notebook.stem}", badge, INDEPENDENT.say(), omissions.summary()]
    texts = {
        notebook.name: nbformat.writes(nbformat.from_dict(copy.notebook)),  # type: ignore[no-untyped-call]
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
    return [f"{name}=={metadata.version(name.partition('[')[0])}" for name in names]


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
