"""The secrets of a physical game. The players deal them, so the referee knows a value only once it has been told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, cast

from ..engine import Card
from ..engine.actions.interrupts import SecretUnknown
from ..engine.hooks.secrets import Secrets, SecretValue


class PhysicalSecret(NamedTuple):
    """What a `rule` has had dealt to a `seat`: one of the `options`. Its `value` is None until the players tell it.

    Secrets are numbered as they are dealt. Those of one `draw` came from one pile, so none can have another's option.
    """

    number: int
    seat: int
    name: str
    rule: str
    options: tuple[SecretValue, ...]
    draw: int
    value: SecretValue | None = None

    def with_value(self, value: SecretValue | None) -> PhysicalSecret:
        """The value is taken from the options, as one that was read from a file is plain text."""
        return self._replace(value=next((option for option in self.options if option == value), None))

    def with_cards(self, deck: Iterable[Card]) -> PhysicalSecret:
        """The secret with cards in place of their notation, which is how a file holds them."""
        cards: dict[SecretValue, Card] = {card: card for card in deck}
        options = tuple(cards.get(option, option) if type(option) is str else option for option in self.options)
        return self._replace(options=options).with_value(self.value)

    def possible_values(self, all_secrets: Iterable[PhysicalSecret]) -> list[SecretValue]:
        """The options, less those that are known to have gone to others."""
        taken = Counter(each.value for each in all_secrets if each.draw == self.draw and each.number != self.number)
        return [option for option, count in Counter(self.options).items() if count > taken[option]]


class ToldSecret(NamedTuple):
    """The players' answer about a secret. The `value` is None if they keep it, and apply the rule themselves."""

    number: int
    value: SecretValue | None


class SecretQuestion(NamedTuple):
    """The secret that the referee needs, its possible `values`, and whether the players `may_keep` it."""

    secret: PhysicalSecret
    values: list[SecretValue]
    may_keep: bool


class SecretNeeded(SecretUnknown):
    """A rule has read a secret that the referee does not know."""

    def __init__(self, secret: PhysicalSecret) -> None:
        self.secret = secret
        self.may_keep = False


class _SeatSecrets(Mapping[str, SecretValue]):
    def __init__(self, secrets: Iterable[PhysicalSecret]) -> None:
        self._by_name = {secret.name: secret for secret in secrets}

    def __getitem__(self, name: str) -> SecretValue:
        secret = self._by_name[name]
        if secret.value is None:
            raise SecretNeeded(secret)
        return secret.value

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def copy(self) -> dict[str, SecretValue]:
        return dict(self)


@dataclass(frozen=True)
class PhysicalSecrets(Secrets):
    """Stands in a state for the engine's secrets. It never guesses: reading an unknown one raises `SecretNeeded`."""

    held: Sequence[PhysicalSecret] = ()

    def values(self, seat: int) -> dict[str, SecretValue]:
        return cast(dict[str, SecretValue], _SeatSecrets(secret for secret in self.held if secret.seat == seat))

    def sample(self, viewer: int | None, rng: Random) -> Secrets:
        return self

    def of_rules(self, rules: Collection[str]) -> Secrets:
        return self
