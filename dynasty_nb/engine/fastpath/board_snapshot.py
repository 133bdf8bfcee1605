"""What the worth of a built-in action depends on."""

from __future__ import annotations

from ..view import View


class BoardSnapshot:
    """Those attributes of a `view`, read once. Only for a game in which no user's rule has a say in targets."""

    __slots__ = ("_config", "_markers", "battles", "owners", "realms", "tax", "tax_rates", "time", "view", "yarlyk")

    def __init__(self, view: View) -> None:
        state = view._state
        self.view = view
        self._config = state.config
        self._markers = state.markers
        self.realms = state.realms
        self.owners = state.owners
        self.battles = state.battles
        self.time = state.time
        self.yarlyk = state.yarlyk
        self.tax = state.config.marker_rates(state.markers)
        self.tax_rates = state.config.tax_rates(state.markers, state.yarlyk)

    def matches(self, view: View) -> bool:
        state = view._state
        return (
            state.time == self.time
            and state.realms is self.realms
            and state.yarlyk == self.yarlyk
            and state.markers is self._markers
            and state.battles is self.battles
        )

    def targets(self, seat: int) -> tuple[str, ...]:
        return self._config.targets(self.realms, seat)
