"""The secrets that users' rules have dealt to the seats.

A view holds its own seat's secrets, and guesses in place of the others'. So whatever is worked out from a view, such
as a score or a trial, runs the user's rule as it is and still gives nothing away.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import NamedTuple, Protocol

SecretValue = str | int


class DealtSecret(NamedTuple):
    """The `value` that a `rule` has dealt to a `seat` under a `name`.

    Secrets of one `draw` came from one list, each being taken off it. The first has the `options`, which are public.
    The others have None, as listing what was left would give the earlier values away.
    """

    seat: int
    name: str
    rule: str
    options: tuple[SecretValue, ...] | None
    value: SecretValue
    draw: int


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
    def _values(self) -> dict[int, dict[str, SecretValue]]:
        return {seat: {name: each.value for name, each in held.items()} for seat, held in self._in_force.items()}

    @cached_property
    def _guesses(self) -> dict[int | None, Secrets]:
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        return Secrets, (self.dealt, self.count)

    def held_by(self, seat: int) -> Collection[DealtSecret]:
        """The seat's latest secret of each name."""
        return self._in_force.get(seat, {}).values()

    def values(self, seat: int) -> dict[str, SecretValue]:
        return self._values.get(seat, {}).copy()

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
        draw = find_draw(earlier, name, options, partial(_leftovers, earlier))
        value = options[pick(count, len(options))]
        if draw is None:
            secret = DealtSecret(seat, name, rule, options, value, max((each.draw for each in earlier), default=-1) + 1)
        else:
            secret = DealtSecret(seat, name, rule, None, value, draw)
        return Secrets((*earlier, secret), count + 1)

    def sample(self, viewer: int | None, rng: Random) -> Secrets:
        """The viewer's own secrets, and the others' drawn afresh."""
        left = {secret.draw: [*secret.options] for secret in self.dealt if secret.options is not None}
        for secret in self.dealt:
            if secret.seat == viewer:
                left[secret.draw].remove(secret.value)
        sampled = []
        for secret in self.dealt:
            pile = left[secret.draw]
            is_known = secret.seat == viewer
            sampled.append(secret if is_known else secret._replace(value=pile.pop(int(rng.random() * len(pile)))))
        return Secrets(tuple(sampled), self.count)

    def as_guessed_by(self, viewer: int | None) -> Secrets:
        """One `sample`, which depends only on what the viewer knows and so is the same in all its views."""
        if viewer not in self._guesses:
            own = [secret.value for secret in self.dealt if secret.seat == viewer]
            self._guesses[viewer] = self.sample(viewer, Random(f"guessed secrets/{viewer}/{own}"))
        return self._guesses[viewer]

    def of_rules(self, rules: Collection[str]) -> Secrets:
        """Only the secrets in force that one of these rules has dealt."""
        in_force = self.dealt[: self.count]
        draws = {secret.draw for secret in in_force if secret.options is not None and secret.rule in rules}
        kept = tuple(secret for secret in in_force if secret.draw in draws)
        return Secrets(kept, len(kept))


class _InDraw(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def draw(self) -> int: ...


def find_draw(
    earlier: Sequence[_InDraw], name: str, options: Iterable[SecretValue], left: Callable[[int], Counter[SecretValue]]
) -> int | None:
    """The draw that has just these options `left`: that of the last secret with this name, or of the last of all."""
    named = [secret for secret in earlier if secret.name == name]
    offered = Counter(options)
    return next((secret.draw for secret in (*named[-1:], *earlier[-1:]) if left(secret.draw) == offered), None)


def _leftovers(dealt: Iterable[DealtSecret], draw: int) -> Counter[SecretValue]:
    drawn = [secret for secret in dealt if secret.draw == draw]
    return Counter(drawn[0].options) - Counter(secret.value for secret in drawn)
