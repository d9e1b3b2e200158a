import pytest
from starlette.responses import Response

import pathfinder_nb as pf
from tests.support.servers import serving


def test_search_pages_within_the_forums_rate_limit_and_dates_a_hit_by_its_posting():
    with pytest.warns(pf.PathfinderWarning, match="Only titles"):
        topics = pf.CC98(demo=True).search("选课", limit=60)
    assert len(topics) > 20
    assert topics.topic_id.is_unique
    assert topics.author.isna().any()
    oldest = topics.iloc[-1]
    assert (oldest.created_at.year, oldest.last_reply_at.year) == (2019, 2026)
    assert set(topics.prov_source) == {"forum"}
    assert topics.url.isna().all()


def test_a_forum_that_wants_a_login_says_so():
    with serving(Response(status_code=401)) as origin:
        with pytest.raises(pf.HTTPStatusError, match="needs a login"):
            pf.CC98(origin).search("选课")
