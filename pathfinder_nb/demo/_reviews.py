"""The stand-in's two paged endpoints: a professor's reviews, and the comment search."""

import base64
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from ._index import Index, StoredReview
from ._keys import ascii_lower, key_of
from ._request import ApiRequest, invalid
from ._shapes import Json


def professor_reviews(request: ApiRequest) -> Json:
    professor_id = request.professor().id
    course = request.course_filter(request.query.get("course"))
    first, last = request.days()
    confidence, limit = request.min_confidence(), request.limit(50)
    with_raw = request.choice("include_raw", ["0", "1"]) == "1"
    filters = {"course": course, "from": first, "to": last, "min_confidence": confidence}
    reviews = _filtered(request.index.reviews_of[professor_id], filters)
    return {
        "professor_id": professor_id,
        "filters": filters,
        "total_count": len(reviews),
        **_page(reviews, request.cursor(), limit, _with_raw_record if with_raw else _review_shape),
    }


def search_reviews(request: ApiRequest) -> Json:
    index, terms = request.index, _terms(request)
    digits = request.query.get("professor_id")
    if digits and not digits.isdecimal():
        raise invalid("professor_id")
    professor_id = request.professor(digits).id if digits else None
    department = request.query.get("department", "").strip() or None
    if department and len(department) > 100:
        raise invalid("department")
    mode = request.choice("mode", ["any", "all"])
    first, last = request.days()
    limit, confidence = request.limit(20), request.min_confidence()
    filters = {
        "professor_id": professor_id,
        "department": department,
        "course": request.course_filter(request.query.get("course", "").strip()),
        "from": first,
        "to": last,
        "min_confidence": confidence,
    }
    request.require("search_index")
    cursor = request.cursor()

    wanted = {
        professor.id
        for professor in index.professors.values()
        if professor_id in (None, professor.id)
        and (not department or ascii_lower(professor.department or "") == department.lower())
    }
    matches = _filtered(index.matching(terms, every=mode == "all"), filters)
    reviews = [review for review in matches if review.record.professor_id in wanted]
    return {
        "terms": terms,
        "mode": mode,
        "filters": filters,
        "match_semantics": "Each term is a phrase of whole words. Case and accents are ignored.",
        "total_count": len(reviews),
        "professor_matches": _professor_matches(index, reviews),
        **_page(reviews, cursor, limit, lambda review: _hit_shape(index, review, terms)),
    }


def _terms(request: ApiRequest) -> list[str]:
    terms = [term.strip() for term in request.query.getlist("term")]
    if not 1 <= len(terms) <= 10 or not all(1 <= len(term) <= 80 for term in terms):
        raise invalid("terms")
    return list({term.casefold(): term for term in terms}.values())


def _filtered(reviews: Iterable[StoredReview], filters: Json) -> list[StoredReview]:
    course, first, last = filters["course"], filters["from"], filters["to"]
    return [
        review
        for review in reviews
        if (not course or review.confidence_in(course) >= filters["min_confidence"])
        and (not first or review.day >= first)
        and (not last or review.day <= last)
    ]


def _page(
    reviews: Sequence[StoredReview],
    cursor: tuple[str, str] | None,
    limit: int,
    shape: Callable[[StoredReview], Json],
) -> Json:
    rest = [review for review in reviews if cursor is None or review.position < cursor]
    next_cursor = None
    if len(rest) > limit:
        position = json.dumps(rest[limit - 1].position, separators=(",", ":"))
        next_cursor = base64.urlsafe_b64encode(position.encode()).decode().rstrip("=")
    return {"items": [shape(review) for review in rest[:limit]], "next_cursor": next_cursor}


def _review_shape(review: StoredReview) -> Json:
    record = review.record
    return {
        "review_id": review.id,
        "date": record.posted,
        "rating": record.rating,
        "difficulty": record.difficulty,
        "grade": record.grade,
        "comment": record.comment,
        "course_raw": record.label,
        "course_key": None if record.label is None else key_of(record.label),
        "course_code": record.label,
        "course_title": None,
        "course_links": [asdict(link) for link in review.links],
        "clarity": record.clarity,
        "helpfulness": record.helpfulness,
        "rating_tags": list(record.tags),
        "would_take_again": record.would_take_again,
        "is_online_class": record.is_online,
        "is_for_credit": record.is_for_credit,
        "attendance_mandatory": record.attendance,
        "textbook_used": record.textbook_used,
        "thumbs_up": record.thumbs_up,
        "thumbs_down": record.thumbs_down,
        "source_review_id": record.number,
    }


def _with_raw_record(review: StoredReview) -> Json:
    item = _review_shape(review)
    original = {
        "legacyId": item["source_review_id"],
        "thumbsUpTotal": item["thumbs_up"],
        "thumbsDownTotal": item["thumbs_down"],
    }
    derived = {"course_raw", "course_key", "course_links"}
    only_in_original = {"thumbs_up", "thumbs_down", "source_review_id"}
    raw = {name: value for name, value in item.items() if name not in derived | only_in_original}
    raw |= {"raw": original, "course_type": None, "rating_tags": "--".join(review.record.tags)}
    return item | {"raw_record": raw}


def _hit_shape(index: Index, review: StoredReview, terms: Sequence[str]) -> Json:
    item, comment = _review_shape(review), review.record.comment or ""
    professor = index.professors[review.record.professor_id]
    # The service works these out apart from its search, so the two can disagree.
    matched = [term for term in terms if _words(term) and _words(term) in _words(comment)]
    return {
        **{name: item[name] for name in ("review_id", "date", "comment")},
        "snippet": _snippet(comment, matched),
        "matched_terms": matched,
        **{name: item[name] for name in ("course_raw", "course_key", "rating", "difficulty")},
        "professor": {
            "id": professor.id,
            "name": professor.name,
            "department": professor.department,
            "url": f"/professors/{professor.id}",
            "reviews_url": f"/api/v1/professors/{professor.id}/reviews",
        },
    }


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _snippet(comment: str, terms: Sequence[str]) -> str:
    places = [comment.casefold().find(term.casefold()) for term in terms]
    place = min((place for place in places if place >= 0), default=0)
    start, end = max(0, place - 90), place + 210
    return ("…" if start else "") + comment[start:end] + ("…" if end < len(comment) else "")


def _professor_matches(index: Index, reviews: Sequence[StoredReview]) -> list[Json]:
    counts = Counter(review.record.professor_id for review in reviews)
    return [
        {
            "id": professor_id,
            "name": index.professors[professor_id].name,
            "department": index.professors[professor_id].department,
            "match_count": counts[professor_id],
            "url": f"/professors/{professor_id}",
        }
        for professor_id in sorted(counts, key=lambda each: (-counts[each], each))[:20]
    ]
