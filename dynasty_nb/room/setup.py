"""What a host asks for when opening a room."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..bots.factory import BotLike, get_bot_name
from ..engine import Edition, Game, PathLike, Rules
from ..engine.errors import check_int, is_integer
from ..engine.game import MAX_PLAYERS, MIN_PLAYERS
from ..engine.hooks.step_limit import limit_rule_steps
from ..match.seats import SeatOccupant, assign_seats
from ..text.narrator import learner_seat


@dataclass(frozen=True)
class RoomSetup:
    """For each seat, its bot or None, and whom it is meant for or "". The host sits in `host_seat`, if in any.

    `lang` is the host's language.
    """

    bots: Sequence[SeatOccupant]
    labels: Sequence[str]
    host_seat: int | None
    rules: Rules
    edition: Edition
    lang: str

    @staticmethod
    def from_arguments(
        players: int | Sequence[BotLike], rules: Rules | PathLike | None, edition: Edition | PathLike | None, lang: str
    ) -> RoomSetup:
        """Checks the arguments of `host`, and that a game can start with them."""
        bots: Sequence[SeatOccupant]
        if is_integer(players):
            bots = [None] * check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS)
            names = [""] * len(bots)
        else:
            names, bots = assign_seats(players, lang)
        with limit_rule_steps():
            game = Game(names if all(names) else len(names), rules, edition)
        labels = [name if bot is None else "" for name, bot in zip(names, bots, strict=True)]
        host_seat = learner_seat(labels)
        if host_seat is not None:
            labels[host_seat] = ""
        return RoomSetup(bots, labels, host_seat, game.rules, game.edition, lang)

    def describe_players(self) -> list[str]:
        """The players as text, to notice when the host asks for others."""
        return [
            f"bot {get_bot_name(bot)}"
            if bot is not None
            else f"{'host' if seat == self.host_seat else 'guest'} {label}"
            for seat, (bot, label) in enumerate(zip(self.bots, self.labels, strict=True))
        ]
