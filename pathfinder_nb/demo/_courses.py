"""The stand-in's endpoints for courses, professors and the pairs of them."""

from collections.abc import Sequence

from ._index import Index, StoredReview
from ._keys import code_of, subject_of
from ._request import ApiError, ApiRequest
from ._shapes import SITE, Json, catalog_url, course_shape, professor_shape
from ._statistics import course_stats, grade_distribution

# The field behind each sort, and 1 for ascending or -1 for descending.
_SORTS = {
    "active_first": ("overall_rating", -1),
    "rating_desc": ("overall_rating", -1),
    "rating_asc": ("overall_rating", 1),
    "difficulty_asc": ("overall_difficulty", 1),
    "difficulty_desc": ("overall_difficulty", -1),
    "retake_desc": ("would_take_again_percent", -1),
    "reviews_desc": ("linked_review_count", -1),
}
# The field behind each filter, its highest value, and 1 for a floor or -1 for a ceiling.
_FILTERS = {
    "min_rating": ("overall_rating", 5, 1),
    "max_difficulty": ("overall_difficulty", 5, -1),
    "min_take_again": ("would_take_again_percent", 100, 1),
}
_FILTERS_SHOWN = {"min_rating": 0.0, "max_difficulty": 5.0, "min_reviews": 0, "min_take_again": 0.0}


def course(request: ApiRequest) -> Json:
    return course_shape(request.index, request.course(request.path_key()), request.lang())


def professor(request: ApiRequest) -> Json:
    record = request.professor()
    request.require("search_index")
    return professor_shape(request.index, record, request.today)


def stats(request: ApiRequest) -> Json:
    return _stats(request.index, request.course(request.path_key()), request.professor().id)


def catalog(request: ApiRequest) -> Json:
    request.require("catalog")
    key = request.path_key()
    entry = request.index.catalog.get(key)
    if entry is None:
        raise ApiError(404, "catalog_course_not_found", f"The catalog has no course {key}.")
    details = {"Prerequisite(s)": entry.prerequisites, "General Education": entry.general_education}
    return {
        "key": key,
        "code": code_of(key),
        "title_en": entry.title,
        "units": entry.units,
        "description": entry.description,
        "prerequisites": entry.prerequisites,
        "general_education": entry.general_education,
        "details": {label: text for label, text in details.items() if text},
        "catalog_url": catalog_url(key),
        "subject_url": f"{SITE}/catalog/subjects/{(subject_of(key) or '').lower()}/",
        "fetched_at": f"{request.index.campus.as_of}T08:15:30.123456+00:00",
        "source": "Demo campus catalog",
    }


def course_professors(request: ApiRequest) -> Json:
    index, lang = request.index, request.lang()
    key = request.course(request.path_key())
    confidence, limit = request.min_confidence(), request.limit(50)
    bounds = {
        name: bound
        for name, (_, highest, _) in _FILTERS.items()
        if (bound := request.number(name, highest, error="filter")) is not None
    }
    min_reviews = request.count("min_reviews", 0, error="filter")
    sort_by = request.choice("sort_by", _SORTS, error="sort")
    request.require("search_index")

    items = []
    for professor_id, linked in index.linked[key].items():
        reviews = [review for review in linked if review.confidence_in(key) >= confidence]
        item = professor_shape(index, index.professors[professor_id], request.today)
        if len(reviews) >= max(min_reviews, 1) and _within(item, bounds):
            grades = {"grade_distribution": grade_distribution(reviews)}
            items.append(item | _link_counts(reviews, key) | grades)
    items = sorted(items, key=lambda item: _order(item, sort_by))[:limit]
    for item in items:
        item["course_stats"] = None if confidence else _stats(index, key, item["id"])
        item["course_stats_note"] = "Statistics ignore min_confidence." if confidence else None
    return {
        "course": course_shape(index, key, lang),
        "min_confidence": confidence,
        "sort_by": sort_by,
        "filters": _FILTERS_SHOWN | bounds | {"min_reviews": min_reviews},
        "items": items,
    }


def professor_courses(request: ApiRequest) -> Json:
    index, professor_id = request.index, request.professor().id
    lang, confidence, limit = request.lang(), request.min_confidence(), request.limit(50)
    keys = {link.course_key for review in index.reviews_of[professor_id] for link in review.links}
    items = []
    for key in keys:
        linked = index.linked[key][professor_id]
        if reviews := [review for review in linked if review.confidence_in(key) >= confidence]:
            items.append(course_shape(index, key, lang) | _link_counts(reviews, key))
    items = sorted(items, key=lambda item: (-item["linked_review_count"], item["key"]))[:limit]
    for item in items:
        item["course_stats"] = None if confidence else _stats(index, item["key"], professor_id)
    return {"professor_id": professor_id, "min_confidence": confidence, "items": items}


def _stats(index: Index, key: str, professor_id: int) -> Json:
    reviews = index.linked[key].get(professor_id)
    if not reviews or (key, professor_id) in index.campus.pairs_without_stats:
        message = f"There are no statistics for professor {professor_id} in {key}."
        raise ApiError(404, "course_stats_not_found", message)
    return course_stats(key, professor_id, reviews, index.campus.as_of)


def _link_counts(reviews: Sequence[StoredReview], key: str) -> Json:
    best = max(review.confidence_in(key) for review in reviews)
    return {"linked_review_count": len(reviews), "max_confidence": best}


def _within(item: Json, bounds: dict[str, float]) -> bool:
    for name, bound in bounds.items():
        field, _, sign = _FILTERS[name]
        if item[field] is None or sign * item[field] < sign * bound:
            return False
    return True


def _order(item: Json, sort_by: str) -> tuple[bool, bool, float, int]:
    field, sign = _SORTS[sort_by]
    held_back = sort_by == "active_first" and item["activity_status"] != "active"
    return held_back, item[field] is None, sign * (item[field] or 0), item["id"]
