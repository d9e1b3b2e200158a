"""The stand-in's change-of-major endpoints.

These are guesses. No source shows a whole reply, so the placement of the fields,
the name `college`, the status `displayed` and the error codes are all made up.
"""

from collections.abc import Iterable

from ._records import Major
from ._request import ApiError, ApiRequest
from ._shapes import SITE, Json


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
