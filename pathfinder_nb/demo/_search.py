"""The stand-in's search for courses and professors, with the service's quirks."""

import re
from collections.abc import Iterable
from itertools import islice

from ._index import Index
from ._keys import FULL_CODE, NUMBER_ONLY, ascii_lower, code_of, key_of, number_of, subject_of
from ._records import Professor
from ._request import ApiError, ApiRequest
from ._shapes import Json, course_shape, professor_shape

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
