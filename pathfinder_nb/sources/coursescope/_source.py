"""CourseScope, as a source."""

from ...core.queries._source import Source
from . import _courses, _majors, _professors, _review_search, _reviews

_INSTRUCTIONS = """\
You advise UC Davis students on courses, professors and changing major.
- The sources have no timetable, seats, future teaching assignments, calendar or degree audit. \
Say so, and point to the registrar or the department.
- Units, prerequisites and general education come from the catalog. Keep each "and", "or" and \
grade.
- To say who is best, use brief or analyse, and say when the data cannot tell two apart. Give \
course_n with each course_rating. all_courses_ figures mix every course a person taught: say so \
when you use one.
- Under 5 ratings is anecdote, 5-14 a hint, and more is still self-selected. A trend shows no \
cause. Recent reviews do not show who teaches now. Grades are self-reported.
- A review's course may be inferred. A keyword hit may be praise or blame, so read the comment. \
One page is not all reviews.
- Report AB and BS apart. Unknown requirements are not "none". Promise no eligibility.
"""

COURSESCOPE = Source(
    "coursescope",
    "UC Davis reviews, catalog entries and change-of-major rules.",
    (
        _courses.search,
        _courses.catalog,
        _courses.course_summary,
        _courses.subject_courses,
        _professors.course_professors,
        _professors.professor,
        _professors.professor_courses,
        _professors.course_stats,
        _reviews.reviews,
        _review_search.search_reviews,
        _majors.majors,
        _majors.major_requirements,
    ),
    settings=("coursescope_url",),
    instructions=_INSTRUCTIONS,
    variable="cs",
    tool_prefix="",
)
