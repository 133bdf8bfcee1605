"""What the worth of a built-in action depends on."""

from __future__ import annotations

from ..view import View


class Board:
    """Those attributes of a `view`, read once. Only for a game in which no user's rule has a say in targets."""

    __slots__ = ("_markers", "_setup", "battles", "owners", "realms", "tax", "tax_rates", "time", "view", "yarlyk")

    def __init__(self, view: View) -> None:
        state = view._state
        self.view, self._setup, self._markers = view, state.setup, state.markers
        self.realms, self.owners, self.battles = state.realms, state.owners, state.battles
        self.time, self.yarlyk = state.time, state.yarlyk
        self.tax, self.tax_rates = state.setup.rates(state.markers), state.setup.tax_rates(state.markers, state.yarlyk)

    def is_seen_in(self, view: View) -> bool:
        state = view._state
        return (
            state.time == self.time
            and state.realms is self.realms
            and state.yarlyk == self.yarlyk
            and state.markers is self._markers
            and state.battles is self.battles
        )

    def targets(self, seat: int) -> tuple[str, ...]:
        return self._setup.targets(self.realms, seat)
