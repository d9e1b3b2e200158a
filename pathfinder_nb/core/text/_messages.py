"""Pieces of error messages, kept to one line."""

from collections.abc import Sequence

from pydantic import ValidationError


def explain(error: ValidationError) -> str:
    """Name the first faulty field and its fault. The value is left out: it may be secret."""
    first = error.errors(include_url=False)[0]
    place = ".".join(str(step) for step in first["loc"])
    fault = first["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {fault}." if place else f"{fault}."


def listed(names: Sequence[str], most: int = 10) -> str:
    """Names for a message, with a count in place of the tail of a long list."""
    rest = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + rest
