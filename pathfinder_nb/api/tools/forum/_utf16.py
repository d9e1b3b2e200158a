"""Lengths and offsets as JavaScript counts them, where most emoji take two units."""

from __future__ import annotations


def length_of(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def piece_of(text: str, start: int, most: int) -> str | None:
    """Up to `most` units of whole characters. None if `start` is past the end, or inside one."""
    units = text.encode("utf-16-le", "replace")
    if 2 * start > len(units) or _is_second_half(units, start):
        return None
    end = start + most
    if _is_second_half(units, end):
        end -= 1
    return units[2 * start : 2 * end].decode("utf-16-le")


def _is_second_half(units: bytes, position: int) -> bool:
    return 0xDC00 <= int.from_bytes(units[2 * position : 2 * position + 2], "little") <= 0xDFFF
