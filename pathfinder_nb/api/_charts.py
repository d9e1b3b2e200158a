"""`pf.charts`: each function takes a frame and gives a widget."""

from ..views._rating_chart import rating_distribution

__all__ = ["rating_distribution"]
