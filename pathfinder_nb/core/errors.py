"""Everything that the package raises or warns with.

PathfinderError
  InvalidArgumentError      refused before any request
  SettingsError
  FileError
  GlossaryError
  LoginError
  AmbiguousNameError
  ServiceError
    HTTPStatusError
      NotFoundError
    NetworkError
    RequestTimeoutError
    InvalidReplyError
    ReplyTooLargeError
"""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class PathfinderError(Exception):
    """The base of our errors. `partial` holds the rows read before the failure, if any."""

    partial: pd.DataFrame | None = None


class InvalidArgumentError(PathfinderError, ValueError):
    """An argument cannot be used as given."""


class SettingsError(PathfinderError):
    """A setting is missing or cannot be used."""


class FileError(PathfinderError):
    """A file cannot be written, or is missing, damaged or from a newer version."""


class GlossaryError(PathfinderError):
    """A glossary cannot be fetched or read. Nothing stands in for it."""


class LoginError(PathfinderError):
    """The forum needs a login, or refused one."""


class AmbiguousNameError(PathfinderError):
    """A name does not single out one professor, course or major; see `candidates`."""

    def __init__(self, message: str, *, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class ServiceError(PathfinderError):
    """The request for `url` gave no usable reply."""

    def __init__(self, message: str, *, url: str = "") -> None:
        super().__init__(message)
        self.url = url


class HTTPStatusError(ServiceError):
    """The service refused or failed. `code` is its own name for the cause, if it gave one."""

    def __init__(
        self, message: str, *, url: str = "", status: int = 0, code: str | None = None
    ) -> None:
        super().__init__(message, url=url)
        self.status = status
        self.code = code


class NotFoundError(HTTPStatusError):
    """The service does not have the course, professor or major that was named."""


class NetworkError(ServiceError):
    """The service could not be reached, or the connection broke."""


class RequestTimeoutError(ServiceError):
    """The reply was not complete within the timeout."""


class InvalidReplyError(ServiceError):
    """The reply is not JSON, or not of the shape that the service documents."""


class ReplyTooLargeError(ServiceError):
    """The reply passed the size limit and was abandoned."""


class PathfinderWarning(UserWarning):
    """A result is usable, but easy to misread."""


def warn_of(notes: Iterable[str]) -> None:
    """Each warning points at the line of the user's own code that led to it."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "pathfinder_nb":
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, PathfinderWarning, stacklevel=level)


# Python shows a warning once per line of code, but a re-run cell needs its caveats again.
# Appended, so that the user's own filters come first.
warnings.simplefilter("always", PathfinderWarning, append=True)
