"""Where rows can come from: the values of `prov_source`, and how far each can be trusted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..text._language import Phrase

Standing = Literal["official", "opinion", "self-reported", "derived"]
Privacy = Literal["public", "forum", "personal"]


@dataclass(frozen=True)
class Origin:
    name: str
    words: Phrase
    """They complete "Source: …"."""
    standing: Standing
    privacy: Privacy = "public"
    caveats: tuple[Phrase, ...] = ()
    """What a reader must know whenever an answer rests on such rows."""


# A source declares its own origins. These belong to none, or to more than one.
CATALOG = Origin("catalog", Phrase("the official catalog", "官方课程目录"), "official")
DERIVED = Origin(
    "derived", Phrase("a calculation from other rows", "由其他数据行计算得出"), "derived"
)
STUDENT = Origin(
    "student",
    Phrase("the student's own words, unverified", "学生自述，未经核实"),
    "self-reported",
    "personal",
)
NOTEBOOK = Origin("notebook", Phrase("your own data", "你自己的数据"), "self-reported", "personal")
