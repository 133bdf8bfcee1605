"""The words that files may use, in either language: those of moves, and an edition's keys and values."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ..engine import Name
from ..engine.names import SPELLINGS, NameLookup

DATA_DIR = Path(__file__).parent / "data"


@cache
def vocabulary() -> Mapping[str, Mapping[str, Sequence[str]]]:
    """For each kind of word, each id's spellings: English, Russian, then any others."""
    return {**SPELLINGS, **tomllib.loads((DATA_DIR / "words.toml").read_text(encoding="utf-8"))}


@cache
def keyword_lookup(kind: str) -> NameLookup:
    """Finds a word of this kind by any of its spellings."""
    return NameLookup(vocabulary()[kind])


def keyword_name(kind: str, id: str) -> Name:
    """A keyword's name in both languages. An unknown id is its own name."""
    return Name(*vocabulary()[kind].get(id, (id, id))[:2])
