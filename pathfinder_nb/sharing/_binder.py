"""A folder that Binder can launch: a notebook, what it needs, and a README."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from ..core._errors import FileError, InvalidArgumentError
from ..core._files import write_file
from ..views._labels import label
from ._notebook import safe_copy
from ._omissions import Omissions

_REPOSITORY = re.compile(
    r"(?:(?:https?://|git@)?(?:www\.)?(?P<host>github|gitlab)\.com[:/])?"
    r"(?P<path>[\w-]+(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.IGNORECASE | re.ASCII,
)
_WHEEL = "Wheel-Version: 1.0\nGenerator: pathfinder-nb\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def share(notebook: Path, repository: str | None, ref: str, omissions: Omissions) -> None:
    folder = omissions.path
    badge = _badge(repository, ref, notebook.name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileError(f"{folder} already holds something. Name another folder with --out.")
    copy = safe_copy(notebook, omissions)
    wheel = f"binder/pathfinder_nb-{metadata.version('pathfinder-nb')}-py3-none-any.whl"
    readme = [f"# {notebook.stem}", badge, label("independent", "en"), omissions.text()]
    texts = {
        notebook.name: copy,
        "README.md": "\n\n".join(readme),
        "binder/requirements.txt": "\n".join([*_pinned_requirements(), f"./{wheel}"]),
        "binder/runtime.txt": f"python-{sys.version_info.major}.{sys.version_info.minor}",
        "binder/apt.txt": "fonts-noto-cjk",
    }
    try:
        (folder / "binder").mkdir(parents=True)
    except OSError as error:
        raise FileError(f"Cannot make {folder}: {error.strerror}.") from None
    for name, text in texts.items():
        write_file(folder / name, f"{text}\n".encode(errors="replace"))
    write_file(folder / wheel, _own_wheel())


def _badge(repository: str | None, ref: str, notebook: str) -> str:
    if repository is None:
        return "Put this folder in a public repository, and give its address to mybinder.org."
    found = _REPOSITORY.fullmatch(repository.strip())
    is_gitlab = bool(found and (found["host"] or "").lower() == "gitlab")
    if not found or not (is_gitlab or found["path"].count("/") == 1):
        raise InvalidArgumentError(
            "Give the repository as OWNER/NAME, or by its address on GitHub or GitLab."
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
    package, installed = Path(__file__).parents[1], metadata.distribution("pathfinder-nb")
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
