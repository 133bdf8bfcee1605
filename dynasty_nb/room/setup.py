"""What a host asks for when opening a room."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..bots.factory import ALL_NAMES, BotLike, get_bot_name
from ..engine import Edition, Game, PathLike, Rules, error
from ..engine.errors import check_int, is_integer
from ..engine.game import MAX_PLAYERS, MIN_PLAYERS
from ..engine.hooks.step_limit import limit_rule_steps
from ..match.seats import SeatOccupant, assign_seats
from ..text.narrator import learner_seat
from ..text.variant_changes import BUILT_IN_EDITIONS
from .store import RoomStore


@dataclass(frozen=True)
class RoomSetup:
    """For each seat, its bot or None, and whom it is meant for or "". The host sits in `host_seat`, if in any.

    `lang` is the host's language. A room with a `seed` is for one game, and offers no rematch.
    """

    bots: Sequence[SeatOccupant]
    labels: Sequence[str]
    host_seat: int | None
    rules: Rules
    edition: Edition
    lang: str
    seed: int | None = None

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

    @staticmethod
    def from_store(store: RoomStore) -> RoomSetup:
        """That of a stopped room, with the rules of its game, or if it has none, the agreement's."""
        if (record := store.read()) is None:
            raise error("room_closed")
        found = store.load_game(())
        game = found[0].game if found else Game(rules=store.workspace.agreement().read_rules())
        players = [each.partition(" ")[::2] for each in record.players]
        return RoomSetup(
            bots=[(name if name in ALL_NAMES else "steady") if kind == "bot" else None for kind, name in players],
            labels=["" if kind == "bot" else name for kind, name in players],
            host_seat=next((seat for seat, (kind, _) in enumerate(players) if kind == "host"), None),
            rules=game.rules,
            edition=BUILT_IN_EDITIONS[record.given_length]() if record.given_length else game.edition,
            lang=record.people[0].lang,
        )

    def describe_players(self) -> list[str]:
        """The players as text, to notice when the host asks for others."""
        return [
            f"bot {get_bot_name(bot)}"
            if bot is not None
            else f"{'host' if seat == self.host_seat else 'guest'} {label}"
            for seat, (bot, label) in enumerate(zip(self.bots, self.labels, strict=True))
        ]
