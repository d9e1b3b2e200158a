"""One search in progress: recall by title, then verify first posts, within a budget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from ...core._errors import HTTPStatusError, ServiceError
from ...core.frames._days import BEIJING
from ...core.queries._call import Call
from ...core.text._language import say
from ._client import OFF_CAMPUS, Client
from ._errors import SearchOutOfTime
from ._keywords import feedback, last_resorts, simplified, variants_of
from ._pacing import READ_GAP, OutOfTime
from ._posts import body_of, fetch_posts
from ._ranking import Candidate, Ranking, Sort
from ._wire import Topic, WrappedTopics, moment

_PAGE_SIZE = 20
_ENOUGH = 10
_USUAL_REPLY_SECONDS = 0.2


class Depth(NamedTuple):
    phrase_pages: int
    first_posts: int
    calls: int
    seconds: int
    """Includes the gaps between requests."""
    has_feedback: bool


DEPTHS = {
    "quick": Depth(1, 5, 10, 20, False),
    "balanced": Depth(2, 12, 20, 40, True),
    "deep": Depth(3, 24, 32, 70, True),
}


@dataclass(frozen=True)
class Request:
    phrase: str
    terms: tuple[str, ...]
    board_id: int | None
    depth: str
    sort: Sort
    since: str | None
    until: str | None


class Search:
    def __init__(self, call: Call[Client], request: Request) -> None:
        self._call, self.request, self._depth = call, request, DEPTHS[request.depth]
        self._deadline = call.client.pacer.clock.now() + self._depth.seconds
        self.ranking = Ranking(request.phrase, request.terms)
        self.kept: list[Candidate] = []
        self.stopped_by: ServiceError | None = None
        self._seen: set[int] = set()
        self._pages: list[dict[str, Any]] = []
        self._limits: list[str] = []
        self._calls = self._filtered_out = self._unknown_dates = 0

    async def run(self) -> None:
        """Titles that were found are worth verifying even if the forum refuses a later search."""
        for phase in (self._recall, self._verify):
            try:
                await phase()
            except OutOfTime:
                self.stopped_by = self._out_of_time()
            except ServiceError as error:
                self.stopped_by = error
                if getattr(error, "code", None) != "FORBIDDEN":
                    break
        if self._call.steps:
            self._call.steps = self._calls, self._calls

    def _out_of_time(self) -> SearchOutOfTime:
        seconds, depth = self._depth.seconds, self.request.depth
        limited = say("CC98 may be limiting requests.", "CC98 可能正在限流。")
        return SearchOutOfTime(
            say(
                f"The {seconds} seconds of a {depth} search ran out. ",
                f"{depth} 搜索的 {seconds} 秒已用完。",
            )
            + (limited if self._call.replies else OFF_CAMPUS.say())
        )

    async def _recall(self) -> None:
        request, depth = self.request, self._depth
        phrase, *variants = variants_of(simplified(request.phrase), request.terms)
        if phrase != request.phrase:
            variants.insert(0, request.phrase)  # a few members write traditional characters too
        titles = await self._search(phrase, depth.phrase_pages)
        widening = feedback(phrase, request.terms, titles) if depth.has_feedback else []
        room = depth.calls - depth.first_posts - self._calls - len(widening)
        if len(variants) > room:
            self._limits.append("variant_cap")
        planned = list(dict.fromkeys([*variants[:room], *widening]))
        for variant in planned:
            await self._search(variant, 1)
        hits = {page["keyword"]: page["returned"] for page in self._pages}
        further = [(each, 0) for each in last_resorts(request.terms, hits) if each not in hits]
        further += [(each, 1) for each in variants if hits.get(each) == _PAGE_SIZE]
        for variant, pages_read in further:
            strong = sum(self.ranking.tier(each) != "weak" for each in self.kept)
            if strong >= _ENOUGH or self._calls == depth.calls - depth.first_posts:
                break
            await self._search(variant, pages_read + 1, pages_read)

    async def _search(self, keyword: str, pages: int, pages_read: int = 0) -> list[str]:
        """Returns the titles on the first page."""
        board_id = self.request.board_id
        first: list[str] = []
        path = "/topic/search" + (f"/board/{board_id}" if board_id else "")
        shape = cast(Any, list[Topic] | WrappedTopics)
        for start in range(pages_read * _PAGE_SIZE, pages * _PAGE_SIZE, _PAGE_SIZE):
            # Time is set aside for the first posts, so that slow searches cannot use it all.
            reads = min(len(self.kept), self._depth.first_posts)
            deadline = self._deadline - reads * (READ_GAP + _USUAL_REPLY_SECONDS)
            self._count_call(self._depth.calls)
            page = {"keyword": keyword, "from": start, "size": _PAGE_SIZE}
            found, reply = await self._call.client.get(
                path, page, shape, self._call.replies, deadline
            )
            topics: list[Topic] = found if isinstance(found, list) else found["topics"]
            self._pages.append({"keyword": keyword, "from": start, "returned": len(topics)})
            self.kept += [Candidate(topic, reply) for topic in topics if self._admits(topic)]
            first = first or [topic["title"] for topic in topics]
            if len(topics) < _PAGE_SIZE:
                break
        else:
            self._limits.append(f"search_page_cap:{keyword}")
        return first

    def _admits(self, topic: Topic) -> bool:
        if topic["id"] in self._seen:
            return False
        self._seen.add(topic["id"])
        request, posted = self.request, moment(topic.get("time"))
        fits = request.board_id in (None, topic.get("boardId", request.board_id))
        if fits and (request.since or request.until):
            if posted is None:
                self._unknown_dates += 1
                return False
            day = posted.astimezone(BEIJING).date().isoformat()
            fits = (request.since or day) <= day <= (request.until or day)
        if not fits:
            self._filtered_out += 1
        return fits

    async def _verify(self) -> None:
        # A title with the phrase is already at the top, so reading its post can change least.
        queue = self.ranking.ordered(self.kept, "relevance")
        queue.sort(key=lambda each: self.ranking.tier(each) == "exact-title")
        if len(queue) > self._depth.first_posts:
            self._limits.append("verification_cap")
        del queue[self._depth.first_posts :]
        planned = self._calls + len(queue)
        for candidate in queue:
            self._count_call(planned)
            try:
                posts, _ = await fetch_posts(
                    self._call, candidate.topic["id"], 0, 1, self._deadline
                )
            except HTTPStatusError as error:
                if error.code not in ("FORBIDDEN", "NOT_FOUND"):
                    raise
                posts = []
            candidate.verification = "unavailable"
            if posts and posts[0]["floor"] == 1 and not posts[0].get("isDeleted"):
                body = body_of(posts[0])
                if body.words or not body.withheld:
                    candidate.verification, candidate.words = "checked", body.words
                    candidate.first_post = posts[0]

    def _count_call(self, planned: int) -> None:
        self._call.steps = (self._calls, planned) if self._call.client.login else None
        self._calls += 1

    def coverage(self) -> dict[str, Any]:
        request, states = self.request, [each.verification for each in self.kept]
        topics, pages, checked = len(self._seen), len(self._pages), states.count("checked")
        scope = say(
            f"Not the whole forum: {topics} topics from {pages} pages of title matches were "
            f"looked at, and {checked} first posts were read. Replies were not searched.",
            f"并非整个论坛：只查看了 {pages} 页标题匹配结果中的 {topics} 个帖子，"
            f"读了其中 {checked} 个的主楼，没有搜索回复。",
        )
        if request.since or request.until:
            left_out = self._filtered_out + self._unknown_dates
            scope += say(
                f" The dates act only on those topics, and left out {left_out}.",
                f"日期条件只作用于这些帖子，筛掉了 {left_out} 个。",
            )
        return {
            "exhaustive": False,
            "scope": scope,
            "search_pages": self._pages,
            "candidates": len(self._seen),
            "filtered_out": self._filtered_out,
            "unknown_dates": self._unknown_dates,
            "first_posts_checked": states.count("checked"),
            "first_posts_unavailable": states.count("unavailable"),
            "api_calls": self._calls,
            "limits_reached": list(dict.fromkeys(self._limits)),
            "filters": {
                "board_id": request.board_id,
                "since": request.since,
                "until": request.until,
            },
        }
