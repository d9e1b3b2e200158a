"""Draws an ECharts option in the kernel, with the same code that draws it in the page."""

from __future__ import annotations

import atexit
import base64
import functools
import itertools
import re
import threading
from concurrent.futures import Future

from py_mini_racer import JSEvalException, JSTimeoutException, MiniRacer

from ..core._errors import InvalidArgumentError
from ._widget import built_script
from .charts._drawing import Drawing

_WIDTH = 720
_PATIENCE_SECONDS = 20
_CHARTS_BETWEEN_COLLECTIONS = 10
_FOR_HOVERING = re.compile(r' ecmeta_\w+="[^"]*"|\.zr\d+-cls-\d+:hover \{[^}]*\}\s*')

_drawn = itertools.count(1)
_one_at_a_time = threading.Lock()


@functools.cache
def _engine() -> MiniRacer:
    """It is made and closed in a thread of its own.

    Made under a running loop, as in a kernel, it would use that loop and allow no timeout. And
    where the processor has memory protection keys, V8 crashes if another thread closes it.
    """
    made: Future[MiniRacer] = Future()
    exiting = threading.Event()

    def keep() -> None:
        try:
            with MiniRacer() as engine:
                # ECharts takes `global` as the sign that there is no page.
                engine.eval(f"var global = globalThis;{built_script('charts')}")
                made.set_result(engine)
                exiting.wait()
        except Exception as error:
            made.set_exception(error)

    keeper = threading.Thread(target=keep, name="pathfinder-nb charts", daemon=True)
    keeper.start()
    atexit.register(keeper.join)
    atexit.register(exiting.set)
    return made.result()


def picture(drawing: Drawing) -> str:
    """As an image's address, because an untrusted notebook loses inline SVG."""
    try:
        with _one_at_a_time:
            svg = _engine().call("bundle.toSvg", drawing, _WIDTH, timeout_sec=_PATIENCE_SECONDS)
            # Left alone, V8 lets its heap grow by some 50 MiB of garbage.
            if next(_drawn) % _CHARTS_BETWEEN_COLLECTIONS == 0:
                _engine().low_memory_notification()
    except JSTimeoutException:
        raise InvalidArgumentError(f"It takes over {_PATIENCE_SECONDS} seconds to draw.") from None
    except JSEvalException as error:
        cause = re.search(r"\w*Error: .{0,200}", str(error))
        raise InvalidArgumentError(f"ECharts failed. {cause[0] if cause else ''}") from None
    return svg_address(_FOR_HOVERING.sub("", str(svg)))


def svg_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode(errors='replace')).decode()}"
