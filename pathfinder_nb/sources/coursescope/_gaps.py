"""Lists in which some entries may simply not exist."""

from collections.abc import Coroutine, Sequence
from typing import Any

from ...core._errors import NotFoundError
from ...core._loop import together
from ...core.text._language import say
from ._client import CourseScopeCall


async def allowing_gaps(
    call: CourseScopeCall, code: str, jobs: Sequence[Coroutine[Any, Any, None]]
) -> None:
    """Run `jobs`. A 404 with `code` is a warning, unless it leaves nothing at all."""

    async def gap_in(job: Coroutine[Any, Any, None]) -> NotFoundError | None:
        try:
            await job
        except NotFoundError as error:
            if error.code != code:
                raise
            return error
        return None

    gaps = [gap for gap in await together(map(gap_in, jobs)) if gap]
    if len(gaps) == len(jobs):
        raise gaps[0]
    for gap in gaps:
        call.warn(say(f"Left out: {gap}", f"未包含：{gap}"))
