"""The state of the referee's panel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....engine.rules import PathLike, Rules
from ....referee.score_sheet import ScoreSheet
from ....workspace import EditionSource

SCORE_MODE = "score"


class FieldChange(NamedTuple):
    """A `field` of a `query` was changed, from the value `before` to the one `after`."""

    query: str
    field: str
    before: object
    after: object


@dataclass
class RefereeModel:
    """With no `rules`, it follows the agreement. The `mode` is `SCORE_MODE` or a kind of query."""

    names: Sequence[str]
    rules: Rules | PathLike | None
    edition: EditionSource
    sheet: ScoreSheet | None = None  # opened by the first panel
    mode: str = SCORE_MODE
    brush: int = 0  # the seat that gets a city which is clicked
    is_correcting: bool = False
    query_fields: dict[str, object] = field(default_factory=dict)
    field_changes: list[tuple[object, FieldChange]] = field(default_factory=list)  # each with its place in the sheet
    undone_changes: list[tuple[object, FieldChange]] = field(default_factory=list)
