"""A folder that Binder can launch: a notebook, what it needs, and a README."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import sys
import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

import nbformat

from ...core._errors import FileError, InvalidArgumentError
from ...core._files import write_file, writing
from ...core.text._language import say
from .._omissions import Omissions
from .._snapshots import read_tape
from ..reports._words import INDEPENDENT
from ._account import Account
from ._copy import safe_copy
from ._running import check, record
from .code._surface import Surface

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
