"""The state of the parts that several panels share. Like the panels' own models, it holds no widgets."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ...bots.history import GameHistory
from ...engine import Event, Rules
from ...workspace import EditionSource

ModelT = TypeVar("ModelT")


@dataclass
class Subpage(Generic[ModelT]):
    """The model of the panel that has been opened in place of its parent, if any."""

    model: ModelT | None = None


@dataclass
class GraphModel:
    """The `history` of the game whose log is `events`; None until it has been computed."""

    events: list[Event] = field(default_factory=list)
    history: GameHistory | None = None


@dataclass
class EditionChoice:
    """The edition that the panel was `given`, and the `key` of the one that the user has chosen, if any."""

    given: EditionSource = None
    key: str | None = None


@dataclass
class RulesFormModel:
    """The rules that the form started from, its `values` by control, and the keys of those that the user has set."""

    base: Rules = field(default_factory=Rules)
    values: dict[str, object] = field(default_factory=dict)
    edited_keys: set[str] = field(default_factory=set)
    is_open: bool = False  # for a form that is behind a button
    explains_all: bool = False  # whether a short list of house rules shows the text of the unticked ones too

    def __post_init__(self) -> None:
        self.offered_extras = self.base.extras  # these stay in the form even if a later base lacks them
