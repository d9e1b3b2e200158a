"""Course advice you can check.

The names in `__all__` are the public surface; the other subpackages are internal. Names load on
first use, which keeps `%load_ext pathfinder_nb` from importing pandas or a model library.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from .core._errors import (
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
from .core.queries._registry import SERVICES as _SERVICES

if _TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from . import cc98
    from .analysis.transcripts._record import Record
    from .answers._checker import verify
    from .api import _charts as charts
    from .api import _join as join
    from .api import _planning as planning
    from .api import _prerequisites as prerequisites
    from .api import _stats as stats
    from .api._cc98 import CC98
    from .api._consultation import Consultation
    from .api._coursescope import CourseScope
    from .api._glossary import Glossary
    from .api._widgets import echarts, explore
    from .core.frames._info import info
    from .sharing._snapshots import snapshot
    from .sources.catalog._service import Catalog
    from .sources.grades._service import Grades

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

__all__ += [name for name in _SERVICES if name not in __all__]

_LAZY_OBJECTS = {
    **_SERVICES,
    "Consultation": ".api._consultation",
    "Glossary": ".api._glossary",
    "Record": ".analysis.transcripts._record",
    "echarts": ".api._widgets",
    "explore": ".api._widgets",
    "info": ".core.frames._info",
    "snapshot": ".sharing._snapshots",
    "verify": ".answers._checker",
}
_LAZY_MODULES = {
    "cc98": ".cc98",
    "charts": ".api._charts",
    "join": ".api._join",
    "planning": ".api._planning",
    "prerequisites": ".api._prerequisites",
    "stats": ".api._stats",
}


def __getattr__(name: str) -> object:
    if name in _LAZY_MODULES:
        return _import_module(_LAZY_MODULES[name], __name__)
    if name in _LAZY_OBJECTS:
        return getattr(_import_module(_LAZY_OBJECTS[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Register the magics; `%load_ext pathfinder_nb` calls this."""
    from .hosts.magics._extension import register

    register(shell)
