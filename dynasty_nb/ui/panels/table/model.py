"""The models of `TablePanel`, `MatchPanel` and `GameViewer`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ....bots.coach import Mistake
from ....engine import Event, Game
from ....files.saves import SaveMetadata
from ....match import Match, SeatClient
from ....teach.tutorial.first_game import is_first_game
from ....workspace.autosaves import SavedGame
from ...widgets.model import GraphModel, RulesFormModel, Subpage
from ..rule_book.model import RuleBookModel


class ReviewMove(NamedTuple):
    """The `move` that the review recommends. It is suggested while the game's log equals `events`."""

    move: str
    events: list[Event]


@dataclass
class TableModel:
    """One screen's settings and open pages. It holds no hidden card."""

    suggest: bool = False
    is_guided: bool = False  # a first game, with a note on each thing as it first happens
    read_topics: set[str] | None = None  # whose notes have been read; None until the game is first shown
    review_move: ReviewMove | None = None
    rule_book: Subpage[RuleBookModel] = field(default_factory=Subpage)
    rule_search: RuleBookModel | None = None  # kept while the rule book is closed
    graph: GraphModel = field(default_factory=GraphModel)


@dataclass
class ReviewModel:
    """The costliest decisions of a finished game, each with its seat; None until they have been found."""

    is_requested: bool = False
    mistakes: list[tuple[Mistake, int]] | None = None
    puzzles_note: str | None = None  # the key of a message on whether they have joined the puzzles
    reasons: dict[str, list[str]] = field(default_factory=dict)  # by language, a text for each mistake


class ViewerModel:
    """A game, shown after `at_move` moves, or else at its end. `metadata` says who was a bot."""

    def __init__(self, game: Game, metadata: SaveMetadata, at_move: int | None = None) -> None:
        self.game = game.copy()
        self.metadata = metadata
        self.at_move = len(game.moves) if at_move is None else min(at_move, len(game.moves))
        self.rules = RulesFormModel(game.rules)  # for a game that is continued from the slider
        self.viewer: int | None = None  # the seat that is called "you", if not the player of that name
        self.graph = GraphModel()
        self.review = ReviewModel()
        self.branch: Subpage[MatchModel] = Subpage()  # the game that is played on from here

    @property
    def paused_at(self) -> int | None:
        """Where the user has put the slider; None while it is at the end."""
        return None if self.at_move == len(self.game.moves) else self.at_move


@dataclass
class MatchModel:
    """A match whose people all share this screen. If `pace` is None, the user's saved preference is used."""

    match: Match
    suggest: bool = False
    auto: bool = False
    pace: float | None = None
    resumable: SavedGame | None = None  # a saved game that is offered until the first move
    warning: str = ""  # shown once
    review: ReviewModel = field(default_factory=ReviewModel)
    practice: Subpage[MatchModel] = field(default_factory=Subpage)  # a game played again from the review
    replay: Subpage[ViewerModel] = field(default_factory=Subpage)  # of the finished game

    def __post_init__(self) -> None:
        self._connect()

    def _connect(self) -> None:
        self.client = SeatClient(self.match, self.match.people)
        self.table = TableModel(self.suggest, is_guided=is_first_game(self.match.game))

    def replace_match(self, match: Match) -> None:
        """Switches to another match, keeping the pace and the automatic moves that were chosen at the table."""
        self.auto = self.client.auto
        self.pace = self.client.pace
        self.match = match
        self.review = ReviewModel()
        self._connect()
