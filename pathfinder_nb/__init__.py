"""Course advice you can check.

The names in `__all__` are the public surface; the other subpackages are internal. Names load on
first use, which keeps `%load_ext pathfinder_nb` from importing pandas or a model library.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from .core.errors import (
    AmbiguousNameError,
    FileError,
    GlossaryError,
    HTTPStatusError,
    InvalidArgumentError,
    InvalidReplyError,
    LoginError,
    NetworkError,
    NotFoundError,
    PathfinderError,
    PathfinderWarning,
    ReplyTooLargeError,
    RequestTimeoutError,
    ServiceError,
    SettingsError,
)
from .core.shell import running_shell as _running_shell

if _TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from . import cc98, charts, join, planning, prerequisites, stats
    from .consultation.consultation import Consultation
    from .core.frames import info
    from .evidence.verifying import verify
    from .glossary.glossaries import Glossary
    from .sharing.snapshots import snapshot
    from .sources.catalog.service import Catalog
    from .sources.cc98.service import CC98
    from .sources.coursescope.service import CourseScope
    from .sources.grades.service import Grades
    from .student.record import Record
    from .views.notebook_api import echarts, explore

__all__ = [
    "CC98",
    "AmbiguousNameError",
    "Catalog",
    "Consultation",
    "CourseScope",
    "FileError",
    "Glossary",
    "GlossaryError",
    "Grades",
    "HTTPStatusError",
    "InvalidArgumentError",
    "InvalidReplyError",
    "LoginError",
    "NetworkError",
    "NotFoundError",
    "PathfinderError",
    "PathfinderWarning",
    "Record",
    "ReplyTooLargeError",
    "RequestTimeoutError",
    "ServiceError",
    "SettingsError",
    "cc98",
    "charts",
    "echarts",
    "explore",
    "info",
    "join",
    "load_ipython_extension",
    "planning",
    "prerequisites",
    "snapshot",
    "stats",
    "verify",
]

_LAZY_OBJECTS = {
    "CC98": ".sources.cc98.service",
    "Catalog": ".sources.catalog.service",
    "CourseScope": ".sources.coursescope.service",
    "Grades": ".sources.grades.service",
    "Consultation": ".consultation.consultation",
    "Glossary": ".glossary.glossaries",
    "Record": ".student.record",
    "echarts": ".views.notebook_api",
    "explore": ".views.notebook_api",
    "info": ".core.frames",
    "snapshot": ".sharing.snapshots",
    "verify": ".evidence.verifying",
}
_LAZY_MODULES = ("cc98", "charts", "join", "planning", "prerequisites", "stats")


def __getattr__(name: str) -> object:
    if name in _LAZY_MODULES:
        return _import_module(f".{name}", __name__)
    if name in _LAZY_OBJECTS:
        return getattr(_import_module(_LAZY_OBJECTS[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Register the magics; `%load_ext pathfinder_nb` calls this."""
    from .magics.extension import register

    register(shell)


if _shell := _running_shell():  # a notebook that uses no magic can be shared too
    from .magics.extension import stamp_frames as _stamp_frames

    _stamp_frames(_shell)
