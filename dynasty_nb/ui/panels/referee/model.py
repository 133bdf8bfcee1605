"""The state of the referee's panel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....engine import PathLike, Rules
from ....referee.score_sheet import ScoreSheet
from ....workspace import EditionSource

SCORE_MODE = "score"


class FieldChange(NamedTuple):
    """A change of one field in the form of a `query`."""

    query: str
    field: str
    before: object
    after: object


@dataclass
class RefereeModel:
    """The state of a `RefereePanel`. With no `rules`, it uses the agreement. `mode` is `SCORE_MODE` or a query kind."""

    names: Sequence[str]
    rules: Rules | PathLike | None
    edition: EditionSource
    sheet: ScoreSheet | None = None  # opened by the first panel
    mode: str = SCORE_MODE
    city_owner: int = 0  # the seat to which a clicked city is given
    has_named_players: bool = False  # and has gone on to their start cities
    is_correcting: bool = False
    query_fields: dict[str, object] = field(default_factory=dict)
    field_changes: list[tuple[object, FieldChange]] = field(default_factory=list)  # (sheet position, change)
    undone_changes: list[tuple[object, FieldChange]] = field(default_factory=list)
