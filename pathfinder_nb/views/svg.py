"""Draws an ECharts option as an image, with the same code that draws it in the page.

V8 aborts its whole process when it cannot reserve memory, as under `ulimit -v`. So it runs in a
process of its own, and a picture that cannot be drawn costs only the picture.
"""

from __future__ import annotations

import atexit
import base64
import contextlib
import json
import re
import subprocess
import sys
import threading
from html import escape
from pathlib import Path

from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say
from .drawing import Drawing

_WIDTH = 720
_PATIENCE_SECONDS = 20
_FOR_HOVERING = re.compile(r' ecmeta_\w+="[^"]*"|\.zr\d+-cls-\d+:hover \{[^}]*\}\s*')
_NOT_DRAWN = Phrase(
    "This picture could not be drawn here, perhaps because memory is limited (ulimit -v).",
    "这张图无法在这里绘制，可能是因为内存受到了限制（ulimit -v）。",
)


class _Worker:
    """It starts at the first picture, and again after one that killed it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._can_start = True
        self._one_at_a_time = threading.Lock()

    def draw(self, drawing: Drawing) -> dict[str, str] | None:
        """None if there is no process to answer."""
        request, reply = json.dumps([drawing, _WIDTH]) + "\n", ""
        with self._one_at_a_time:
            try:
                if self._process is None and self._can_start:
                    self._start()
                reply = self._exchange(request)
            finally:
                if not reply:  # after an interrupt too, or the next chart would get this picture
                    self.stop()
        return json.loads(reply) if reply else None

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with contextlib.suppress(OSError), process:
                process.kill()

    def _start(self) -> None:
        here = Path(__file__).parent
        arguments = [here / "svg_worker.py", here / "static/charts.js", str(_PATIENCE_SECONDS)]
        with contextlib.suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                start_new_session=True,  # out of reach of the kernel's interrupts
            )
        self._can_start = bool(self._exchange(""))

    def _exchange(self, request: str) -> str:
        process = self._process
        if process and process.stdin and process.stdout:
            with contextlib.suppress(OSError):
                process.stdin.write(request)
                process.stdin.flush()
                return process.stdout.readline()
        return ""


_worker = _Worker()
atexit.register(_worker.stop)


def picture(drawing: Drawing) -> str:
    """As an image's address, because an untrusted notebook loses inline SVG."""
    match _worker.draw(drawing):
        case {"svg": svg}:
            return svg_address(_FOR_HOVERING.sub("", svg))
        case {"timeout": _}:
            raise InvalidArgumentError(
                say(
                    f"It takes over {_PATIENCE_SECONDS} seconds to draw.",
                    f"绘制时间超过了 {_PATIENCE_SECONDS} 秒。",
                )
            )
        case {"error": error}:
            cause = "".join(re.findall(r"\w*Error: .{0,200}", error)[:1])
            raise InvalidArgumentError(say(f"ECharts failed. {cause}", f"ECharts 出错。{cause}"))
    words = escape(_NOT_DRAWN.say(drawing["language"]))
    return svg_address(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="40">'
        f'<text x="8" y="24" fill="gray" font-family="sans-serif">{words}</text></svg>'
    )


def svg_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode(errors='replace')).decode()}"
