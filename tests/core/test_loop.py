import asyncio
import threading

import pytest

from pathfinder_nb.core import loop
from pathfinder_nb.core.language import current_language, speaking
from pathfinder_nb.core.loop import checkpoint, in_thread, run


def interrupt():
    raise KeyboardInterrupt


def test_work_in_a_thread_keeps_the_callers_language_and_leaves_the_loop_free():
    async def both():
        loop_ran = threading.Event()
        asyncio.get_running_loop().call_later(0.01, loop_ran.set)
        return await in_thread(lambda: (loop_ran.wait(5), current_language()))

    with speaking("zh"):
        assert run(both()) == (True, "zh")


def test_an_interrupt_ends_work_in_a_thread_at_its_next_checkpoint():
    ended = threading.Event()

    def endless():
        try:
            while not ended.wait(0.005):
                checkpoint()
        finally:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        run(in_thread(endless), on_tick=interrupt)
    assert ended.wait(5)


def test_work_may_clean_up_until_its_caller_gives_up(monkeypatch):
    monkeypatch.setattr(loop, "_CLEAN_UP_SECONDS", 0.5)
    passed, caller_left, ended = [], threading.Event(), threading.Event()

    async def slow_to_clean_up():
        try:
            await asyncio.sleep(60)
        finally:
            try:
                checkpoint()
                passed.append("in time")
                await asyncio.to_thread(caller_left.wait)
                checkpoint()
                passed.append("too late")
            finally:
                ended.set()

    with pytest.raises(KeyboardInterrupt):
        run(slow_to_clean_up(), on_tick=interrupt)
    caller_left.set()
    assert ended.wait(5)
    assert passed == ["in time"]
