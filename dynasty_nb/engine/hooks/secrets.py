"""The secrets that users' rules have dealt to the seats.

A view holds its own seat's secrets, and guesses in place of the others'. So whatever is worked out from a view, such
as a score or a trial, runs the user's rule as it is and still gives nothing away.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

SecretValue = str | int


class DealtSecret(NamedTuple):
    """The `value` that a `rule` has dealt to a `seat` under a `name`.

    `options` are public. They are None if they were those of the secret before, less its value: listing them would
    give that value away.
    """

    seat: int
    name: str
    rule: str
    options: tuple[SecretValue, ...] | None
    value: SecretValue


@dataclass(frozen=True)
class Secrets:
    """The first `count` of `dealt` are in force. The rest come from an action that is being run again."""

    dealt: tuple[DealtSecret, ...] = ()
    count: int = 0

    @cached_property
    def _in_force(self) -> dict[int, dict[str, DealtSecret]]:
        by_seat: dict[int, dict[str, DealtSecret]] = {}
        for secret in self.dealt[: self.count]:
            by_seat.setdefault(secret.seat, {})[secret.name] = secret
        return by_seat

    @cached_property
    def _guesses(self) -> dict[int | None, Secrets]:
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        return Secrets, (self.dealt, self.count)

    def held_by(self, seat: int) -> Collection[DealtSecret]:
        """The seat's latest secret of each name."""
        return self._in_force.get(seat, {}).values()

    def values(self, seat: int) -> dict[str, SecretValue]:
        return {secret.name: secret.value for secret in self.held_by(seat)}

    def rewound(self, count: int) -> Secrets:
        """The secrets as they were when only `count` had been dealt. The others will be dealt again."""
        return self if count == self.count else Secrets(self.dealt, count)

    def deal(
        self, seat: int, name: str, rule: str, options: tuple[SecretValue, ...], pick: Callable[[int, int], int]
    ) -> Secrets:
        """These secrets and one more. `pick` gives an option's index from the secret's number and the option count."""
        count = self.count
        if count < len(self.dealt) and self.dealt[count][:2] == (seat, name) and self.dealt[count].value in options:
            return Secrets(self.dealt, count + 1)
        earlier = self.dealt[:count]
        are_leftovers = bool(earlier) and Counter(options) == _leftovers(_split_into_draws(earlier)[-1])
        secret = DealtSecret(seat, name, rule, None if are_leftovers else options, options[pick(count, len(options))])
        return Secrets((*earlier, secret), count + 1)

    def sample(self, viewer: int | None, rng: Random) -> Secrets:
        """The viewer's own secrets, and the others' drawn afresh."""
        sampled = []
        for draw in _split_into_draws(self.dealt):
            left = list(draw[0].options or ())
            for secret in draw:
                if secret.seat == viewer:
                    left.remove(secret.value)
            for secret in draw:
                is_known = secret.seat == viewer
                sampled.append(secret if is_known else secret._replace(value=left.pop(int(rng.random() * len(left)))))
        return Secrets(tuple(sampled), self.count)

    def as_guessed_by(self, viewer: int | None) -> Secrets:
        """One `sample`, which depends only on what the viewer knows and so is the same in all its views."""
        if viewer not in self._guesses:
            own = [secret.value for secret in self.dealt if secret.seat == viewer]
            self._guesses[viewer] = self.sample(viewer, Random(f"guessed secrets/{viewer}/{own}"))
        return self._guesses[viewer]

    def of_rules(self, rules: Collection[str]) -> Secrets:
        """Only the secrets in force that one of these rules has dealt."""
        draws = _split_into_draws(self.dealt[: self.count])
        kept = tuple(secret for draw in draws if draw[0].rule in rules for secret in draw)
        return Secrets(kept, len(kept))


def _split_into_draws(dealt: Iterable[DealtSecret]) -> list[list[DealtSecret]]:
    """Groups the secrets that were drawn from one list of options, without replacement."""
    draws: list[list[DealtSecret]] = []
    for secret in dealt:
        if secret.options is not None:
            draws.append([])
        draws[-1].append(secret)
    return draws


def _leftovers(draw: list[DealtSecret]) -> Counter[SecretValue]:
    return Counter(draw[0].options) - Counter(secret.value for secret in draw)
