"""The public facts that the value of a built-in action depends on."""

from __future__ import annotations

from ..state import State


class BoardSnapshot:
    """Some attributes of a `View` as plain fields, which are faster to read. Not for a game with `targets` rules."""

    __slots__ = ("_config", "battles", "owners", "realms", "tax", "tax_rates", "time", "yarlyk")

    def __init__(self, state: State) -> None:
        self._config = state.config
        self.realms = state.realms
        self.owners = state.owners
        self.battles = state.battles
        self.time = state.time
        self.yarlyk = state.yarlyk
        self.tax = state.config.marker_rates(state.markers)
        self.tax_rates = state.config.tax_rates(state.markers, state.yarlyk)

    def targets(self, seat: int) -> tuple[str, ...]:
        return self._config.targets(self.realms, seat)
