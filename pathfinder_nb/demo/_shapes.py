"""The JSON shapes that several CourseScope endpoints share."""

from datetime import date
from typing import Any
from urllib.parse import quote

from ._index import Index
from ._keys import code_of
from ._records import Professor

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
