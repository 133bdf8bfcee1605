"""What everyone at the table can see. `Game`, `View` and `Table` all have these attributes."""

from __future__ import annotations

from .edition import Edition, Step
from .errors import brief, error
from .events import Event, unroll
from .moves import Play
from .rules import Rules
from .state import State


class Public:
    __slots__ = ("_state",)
    _state: State

    def _seat(self, seat: int) -> int:
        if seat.__class__ is int and 0 <= seat < self._state.players:
            return seat
        if isinstance(seat, bool) or seat not in self.seats:
            raise error("no_such_seat", value=brief(seat), last=self._state.players - 1)
        return int(seat)

    @property
    def rules(self) -> Rules:
        return self._state.setup.rules

    @property
    def edition(self) -> Edition:
        return self._state.setup.edition

    @property
    def timeline(self) -> tuple[Step, ...]:
        """The edition's timeline, with any events that `rules.extras` add."""
        return self._state.setup.timeline

    @property
    def seats(self) -> range:
        return range(self._state.players)

    @property
    def phase(self) -> str:
        """One of "start", "bid", "raise", "target" and "over"."""
        return self._state.phase

    @property
    def over(self) -> bool:
        return self._state.phase == "over"

    @property
    def to_move(self) -> int | None:
        return None if self._state.phase == "over" else self._state.to_move

    @property
    def coins(self) -> tuple[int, ...]:
        return tuple(self._state.coins)

    @property
    def tax(self) -> tuple[int, ...]:
        """Each seat's tax marker, in per cent."""
        return tuple(self.edition.tax[marker] for marker in self._state.markers)

    @property
    def owners(self) -> dict[str, int]:
        return dict(self._state.owners)

    @property
    def yarlyk(self) -> int | None:
        return self._state.yarlyk

    @property
    def time(self) -> int:
        return self._state.time

    @property
    def battles(self) -> tuple[str, ...]:
        return self._state.battles

    @property
    def tricks(self) -> int:
        """How many tricks have been won so far."""
        return self._state.tricks

    @property
    def trick(self) -> tuple[Play, ...]:
        """The cards on the table, from the leader on. They stay there until the action is over."""
        state = self._state
        return tuple(
            Play(seat % state.players, bid.card, bid.points, bid.total if bid.colour == state.trick[0].colour else None)
            for seat, bid in enumerate(state.trick, state.leader)
        )

    @property
    def winners(self) -> tuple[int, ...]:
        coins = self._state.coins
        return tuple(seat for seat in self.seats if coins[seat] == max(coins)) if self.over else ()

    @property
    def events(self) -> list[Event]:
        return unroll(self._state.log)

    def cities(self, seat: int) -> list[str]:
        return sorted(self._state.realms[self._seat(seat)], key=self._state.setup.order.__getitem__)

    def profit(self, seat: int) -> int:
        return self._state.setup.income(self._state.realms[self._seat(seat)])[0]

    def bonus_count(self, seat: int) -> int:
        return self._state.setup.income(self._state.realms[self._seat(seat)])[1]

    def targets(self, seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation."""
        return self._state.targets(self._seat(seat))

    def rivals(self, seat: int) -> list[int]:
        """The other seats, clockwise."""
        players, seat = self._state.players, self._seat(seat)
        return [*range(seat + 1, players), *range(seat)]
