"""Draws an ECharts option in the kernel, with the same code that draws it in the page."""

from __future__ import annotations

import atexit
import functools
from typing import Any

from py_mini_racer import MiniRacer

from ._widget import built_script

_WIDTH = 720


@functools.cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    atexit.register(engine.close)
    # ECharts takes `global` as the sign that there is no page.
    engine.eval(f"var global = globalThis;{built_script('charts')}")
    return engine


def to_svg(option: dict[str, Any], height: int) -> str:
    return str(_engine().call("bundle.toSvg", option, _WIDTH, height))
