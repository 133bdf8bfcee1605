"""Tells what a seat knows from what rests on its view's guesses at other seats' secrets."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field

from ..actions.interrupts import SecretUnknown
from ..hooks.return_values import Number
from ..hooks.secrets import Secrets, SecretValue
from ..public_state import ReadOnlyTable, apply_hook
from ..view import View


@dataclass(frozen=True)
class _WatchedSecrets(Secrets):
    """Adds to `read` each seat whose secrets a rule reads."""

    read: set[int] = field(default_factory=set, compare=False)

    def values(self, seat: int) -> dict[str, SecretValue]:
        if self.held_by(seat):
            self.read.add(seat)
        return super().values(seat)

    def rewound(self, count: int) -> Secrets:
        return _WatchedSecrets(self.dealt, count, self.read)


class GuessWatcher:
    """Work something out from its `view`, then ask whether that `has_guessed`."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._read: set[int] = set()
        if (secrets := view._state.secrets) and secrets.dealt and not view.over:
            self.view = copy(view)
            self.view._state = view._state.copy()
            self.view._state.secrets = _WatchedSecrets(secrets.dealt, secrets.count, self._read)

    @property
    def has_guessed(self) -> bool:
        """Whether a rule has read another seat's secret, in `view` or in a trial made from it."""
        return bool(self._read - {self.view.seat})


def known_scores(view: View) -> tuple[Number | None, ...]:
    """The view's `scores`, with None for each that depends on another seat's secret."""
    if not view._state.secrets:
        return view.scores
    scores: list[Number | None] = []
    for seat, coins in enumerate(view.coins):
        watcher = GuessWatcher(view)
        try:
            score: Number = apply_hook(ReadOnlyTable(watcher.view._state), "score", (seat,), coins)
            scores.append(None if watcher.has_guessed else score)
        except SecretUnknown:
            scores.append(None)
    return tuple(scores)


def holds_guesses(view: View) -> bool:
    """Whether another seat has a secret that the view does not know."""
    secrets = view._state.secrets
    return bool(secrets and not view.over and any(secrets.held_by(seat) for seat in view.seats if seat != view.seat))
