"""`pf.prerequisites`. To follow a chain through the catalog, see `CourseScope.prerequisites`."""

from .requirements.prose import parse
from .requirements.verdicts import check

__all__ = ["check", "parse"]
