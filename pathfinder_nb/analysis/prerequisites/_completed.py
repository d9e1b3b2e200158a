"""These have moved to `analysis.transcripts`."""

from ..transcripts._grades import LETTERS
from ..transcripts._record import read_record

__all__ = ["LETTERS", "read_record"]
