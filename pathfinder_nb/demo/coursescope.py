"""A stand-in for CourseScope's endpoints, with the service's quirks."""

import base64
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from itertools import islice
from typing import Any
from urllib.parse import quote

from starlette.datastructures import QueryParams

from .campus import (
    FULL_CODE,
    NUMBER_ONLY,
    Index,
    Major,
    Professor,
    StoredReview,
    ascii_lower,
    code_of,
    course_stats,
    grade_distribution,
    key_of,
    number_of,
    subject_of,
)

# A request to the CourseScope stand-in, read as strictly as the service reads it.

_SQLITE_INTEGER_LIMIT = 2**63


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def invalid(what: str) -> ApiError:
    return ApiError(400, f"invalid_{what}", f"The request has an invalid {what.replace('_', ' ')}.")


@dataclass(frozen=True)
class ApiRequest:
    index: Index
    today: date
    unavailable: Collection[str]
    path: Mapping[str, str]
    query: QueryParams

    def require(self, database: str) -> None:
        if database in self.unavailable:
            raise ApiError(503, f"{database}_unavailable", "That part of the service is down.")

    def path_key(self) -> str:
        return key_of(self.path["course_key"].encode().decode("latin-1"))

    def course(self, key: str) -> str:
        if key not in self.index.linked:
            raise ApiError(404, "course_not_found", f"There is no course {key}.")
        return key

    def course_filter(self, text: str | None) -> str | None:
        """A label that normalises to nothing is echoed as such, and filters nothing."""
        if not text:
            return None
        key = key_of(text)
        return key and self.course(key)

    def professor(self, digits: str | None = None) -> Professor:
        professor_id = int(digits or self.path["professor_id"])
        if professor_id >= _SQLITE_INTEGER_LIMIT:
            raise OverflowError(professor_id)
        if professor_id not in self.index.professors:
            raise ApiError(404, "professor_not_found", f"There is no professor {professor_id}.")
        return self.index.professors[professor_id]

    def choice(self, name: str, options: Collection[str], *, error: str | None = None) -> str:
        """One of `options`, the first being the default."""
        value = self.query.get(name, next(iter(options)))
        if value not in options:
            raise invalid(error or name)
        return value

    def lang(self) -> str:
        return self.choice("lang", ["en", "zh"])

    def number(self, name: str, highest: float, *, error: str) -> float | None:
        if name not in self.query:
            return None
        try:
            value = float(self.query[name])
        except ValueError:
            raise invalid(error) from None
        if not 0 <= value <= highest:
            raise invalid(error)
        return value

    def min_confidence(self) -> float:
        return self.number("min_confidence", 1, error="confidence") or 0.0

    def count(self, name: str, default: int, *, error: str) -> int:
        text = self.query.get(name, str(default))
        if not text.isdecimal():
            raise invalid(error)
        return int(text)

    def limit(self, default: int) -> int:
        limit = self.count("limit", default, error="limit")
        if not 1 <= limit <= 100:
            raise invalid("limit")
        return limit

    def days(self) -> tuple[str | None, str | None]:
        first, last = self._day("from"), self._day("to")
        if first and last and first > last:
            raise invalid("date_range")
        return first, last

    def _day(self, name: str) -> str | None:
        text = self.query.get(name)
        if not text:
            return None
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return date.fromisoformat(text).isoformat()
        except ValueError:
            pass
        raise invalid("date")

    def cursor(self) -> tuple[str, str] | None:
        text = self.query.get("cursor")
        if not text:
            return None
        try:
            position = json.loads(base64.urlsafe_b64decode(text + "=="))
        except ValueError:
            raise invalid("cursor") from None
        match position:
            case [str(posted), str(review_id)]:
                return posted, review_id
        raise invalid("cursor")


# The JSON shapes that several CourseScope endpoints share.

Json = dict[str, Any]

# A reserved name: no link in a demo reply leads to a real page.
SITE = "https://demo-campus.invalid"


def catalog_url(key: str) -> str:
    return f"{SITE}/catalog/search/?P={quote(code_of(key))}"


def course_shape(index: Index, key: str, lang: str) -> Json:
    entry = index.catalog.get(key)
    english, chinese = entry.title if entry else None, index.campus.chinese_titles.get(key)
    return {
        "key": key,
        "code": code_of(key),
        "title_en": english,
        "title_zh": chinese,
        "display_title": (chinese or english) if lang == "zh" else (english or chinese),
        "source": "ucdavis_catalog" if entry else "observed",
        "catalog_url": catalog_url(key) if entry else None,
        "url": f"/courses/{key}",
        "api_url": f"/api/v1/courses/{key}",
    }


def professor_shape(index: Index, professor: Professor, today: date) -> Json:
    reviews = index.reviews_of[professor.id]
    last_day = reviews[0].day if reviews else None
    api_url = f"/api/v1/professors/{professor.id}"
    return {
        "id": professor.id,
        "name": professor.name,
        "department": professor.department,
        "overall_rating": professor.rating,
        "overall_difficulty": professor.difficulty,
        "would_take_again_percent": professor.take_again_percent,
        "total_rmp_ratings": professor.total_ratings,
        "rmp_url": f"{SITE}/professor/{professor.id}",
        "url": f"/professors/{professor.id}",
        "api_url": api_url,
        "reviews_url": f"{api_url}/reviews",
        "courses_url": f"{api_url}/courses",
        "last_review_date": last_day,
        "activity_status": "active" if (last_day or "") >= _two_years_ago(today) else "inactive",
    }


def _two_years_ago(today: date) -> str:
    return f"{today.year - 2}-{today:%m-%d}".replace("-02-29", "-02-28")


# The stand-in's endpoints for courses, professors and the pairs of them.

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


# The stand-in's change-of-major endpoints.
#
# These are guesses. No source shows a whole reply, so the placement of the fields,
# the name `college`, the status `displayed` and the error codes are all made up.


def majors(request: ApiRequest) -> Json:
    text = request.query.get("q", "").strip().casefold()
    return _items(
        request,
        (
            major
            for major in request.index.campus.majors
            if any(text in field.casefold() for field in (major.title, major.code, major.college))
        ),
    )


def major(request: ApiRequest) -> Json:
    code = request.path["major_code"]
    found = [major for major in request.index.campus.majors if major.code == code]
    if not found:
        raise ApiError(404, "major_not_found", f"There is no major {code}.")
    return _items(request, found)


def _items(request: ApiRequest, found: Iterable[Major]) -> Json:
    degree = request.choice("degree", ["AB", "BS"]) if "degree" in request.query else None
    return {
        "items": [
            {
                "major_code": major.code,
                "degree_code": major.degree,
                "official_title": major.title,
                "college": major.college,
                "requirement_status": "displayed" if major.requirements else "not_displayed",
                "requirements_text": major.requirements,
                "academic_options": list(major.options),
                "source_url": f"{SITE}/advising",
                "fetched_at": f"{request.index.campus.as_of}T09:00:00+00:00",
            }
            for major in found
            if degree in (None, major.degree)
        ]
    }


# The stand-in's two paged endpoints: a professor's reviews, and the comment search.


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


# The stand-in's search for courses and professors, with the service's quirks.

_CHINESE_SUBJECTS = {
    "化学": ["CHE"],
    "数学": ["MAT"],
    "生物": ["BIS", "BIO"],
    "物理": ["PHY"],
    "统计": ["STA"],
    "计算机": ["ECS"],
    "经济": ["ECN"],
    "心理学": ["PSC"],
    "历史": ["HIS"],
    "英语": ["ENL"],
}


def search(request: ApiRequest) -> Json:
    text = request.query.get("q", "").strip()
    if not text:
        raise ApiError(400, "missing_query", "Give q.")
    lang, limit = request.lang(), request.limit(20)
    wanted = request.choice("type", ["all", "course", "professor"])
    if wanted != "course":
        request.require("search_index")
    index = request.index
    keys = [] if wanted == "professor" else _courses(index, text, limit)
    professors = [] if wanted == "course" else _professors(index, text)[:limit]
    return {
        "query": text,
        "lang": lang,
        "courses": [course_shape(index, key, lang) for key in keys],
        "professors": [professor_shape(index, each, request.today) for each in professors],
    }


def _professors(index: Index, text: str) -> list[Professor]:
    found = [
        professor
        for professor in index.professors.values()
        if text.lower() in ascii_lower(professor.name)
        or text.lower() in ascii_lower(f"{professor.last_name} {professor.first_name}")
    ]
    return sorted(found, key=lambda professor: (-(professor.total_ratings or 0), professor.id))


def _courses(index: Index, text: str, limit: int) -> list[str]:
    compact = re.sub(r"[\s-]", "", text.upper())
    if any(alias in text for alias in _CHINESE_SUBJECTS):
        found = _by_alias(index, text, limit)
    else:
        found = _by_code_or_title(index, text, compact, limit)
    return sorted(found & index.linked.keys(), key=lambda key: _rank(key, compact))[:limit]


def _by_alias(index: Index, text: str, limit: int) -> set[str]:
    number = re.search("[0-9]{1,3}[A-Za-z]{0,3}", text)
    found: set[str] = set()
    for alias, subjects in _CHINESE_SUBJECTS.items():
        if alias not in text:
            continue
        if number:
            found |= {key_of(subject + number[0]) for subject in subjects}
        else:
            found |= _first((key for key in index.linked if subject_of(key) in subjects), limit)
            found |= {"CHE2A", "CHE2B", "CHE2C"} if "CHE" in subjects else set()
    return found


def _by_code_or_title(index: Index, text: str, compact: str, limit: int) -> set[str]:
    def mentions(key: str) -> bool:
        title = ascii_lower(index.catalog[key].title) if key in index.catalog else ""
        return compact in key or compact in code_of(key).replace(" ", "") or text.lower() in title

    exact = key_of(text)
    found: set[str] = set()
    if exact in index.linked and (FULL_CODE.fullmatch(exact) or NUMBER_ONLY.fullmatch(exact)):
        found.add(exact)
    if NUMBER_ONLY.fullmatch(exact) and len(found) < limit:
        found |= _first((key for key in index.linked if number_of(key) == exact), limit)
    if len(found) < limit:
        found |= _first(filter(mentions, index.linked), limit)
    return found


def _first(keys: Iterable[str], limit: int) -> set[str]:
    """The service cuts in key order before it ranks."""
    return set(islice(sorted(keys), limit))


def _rank(key: str, compact: str) -> tuple[int, int, str]:
    if key == compact:
        return 0, 0, key
    if match := re.fullmatch(re.escape(compact) + "([0-9]+)[A-Z]*", key):
        return 1, int(match[1]), key
    return (2 if key.startswith(compact) else 3), 0, key
