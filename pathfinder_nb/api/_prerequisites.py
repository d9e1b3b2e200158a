"""`pf.prerequisites`. To follow a chain through the catalog, see `CourseScope.prerequisites`."""

from ..analysis.prerequisites._parser import parse
from ..analysis.prerequisites._verdict import check

__all__ = ["check", "parse"]
