"""`pf.prerequisites`. To follow a chain through the catalog, see `CourseScope.prerequisites`."""

from ..analysis._parser import parse
from ..analysis._verdict import check

__all__ = ["check", "parse"]
