"""`pf.prerequisites`. To follow a chain through the catalog, see `CourseScope.prerequisites`."""

from .requirements.evaluator import check
from .requirements.prerequisites import parse

__all__ = ["check", "parse"]
