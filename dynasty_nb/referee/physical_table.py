"""The `table` that rules get in a physical game: it has no cards, and only the secrets that the players have told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from ..engine import Event, Extra
from ..engine.actions.builtin import perform_action
from ..engine.actions.interrupts import HandsNeeded
from ..engine.actions.table import Table
from ..engine.hooks.secrets import SecretValue, find_draw
from ..engine.moves import Play, target_move
from ..engine.state import State
from .secrets import PhysicalSecret, PhysicalSecrets, SecretNeeded, ToldSecret

Answer = str | int | ToldSecret  # a target, the face of a die, or a secret


class PhysicalTable(Table):
    """`told` has the players' answers about secrets, and `placeholders` the index of the option to return, by number.

    A placeholder of None asks for that secret as it is dealt.
    """

    __slots__ = ("_left", "is_ending", "new_secrets", "placeholders", "run_end_rules", "secrets_held", "told")

    def __init__(
        self,
        state: State,
        action: str,
        said: Sequence[Answer],
        secrets: Sequence[PhysicalSecret],
        placeholders: Mapping[int, int | None],
    ) -> None:
        targets = tuple(target_move(each) for each in said if isinstance(each, str))
        super().__init__(state, action, perform_action, targets)
        self.told = dict(each for each in said if isinstance(each, ToldSecret))
        self.placeholders = placeholders
        self.new_secrets: list[PhysicalSecret] = []
        self._left: dict[int, Counter[SecretValue]] = {}  # of each draw's options
        self.is_ending = False
        self.run_end_rules: Callable[[Sequence[Extra]], None] = lambda extras: None
        self._hold([secret.with_value(self.told.get(secret.number, secret.value)) for secret in secrets])

    def _hold(self, secrets: list[PhysicalSecret]) -> None:
        self.secrets_held = secrets
        self._state.secrets = PhysicalSecrets(held=secrets) if secrets else None

    @property
    def trick(self) -> tuple[Play, ...]:
        raise HandsNeeded

    @property
    def events(self) -> list[Event]:
        raise HandsNeeded  # the referee has neither the cards that were played nor the log of earlier tricks

    outcomes = events

    def end_game(self) -> None:
        """The game ends even if an `end` rule is left to the players."""
        self.is_ending = True
        extras = self._extras_for("end")
        self.run_end_rules(extras)
        self._running = (*self._running, *extras)  # so that they are not run again
        super().end_game()

    def _start_seal(self) -> bool:
        return False  # the players enter their sealed answers after they have shown them to each other

    def _hide_options(self) -> None:
        pass  # one person enters everything

    def _draw_secret(self, seat: int, name: str, values: tuple[SecretValue, ...]) -> SecretValue:
        number = max((secret.number for secret in self.secrets_held), default=-1) + 1
        secret = PhysicalSecret(number, seat, name, self._rule, values, number)
        if (draw := find_draw(self.new_secrets, name, values, self._left.__getitem__)) is not None:
            options = next(each.options for each in self.new_secrets if each.draw == draw)
            secret = secret._replace(options=options, draw=draw)
        secret = secret.with_value(self.told.get(number))
        self.new_secrets.append(secret)
        self._log_event("secret", seat, None, number, "secret")
        self._hold([*(each for each in self.secrets_held if (each.seat, each.name) != (seat, name)), secret])
        if secret.value is not None and secret.value in values:
            value = secret.value
        elif (at := self.placeholders.get(number, 0)) is None:
            raise SecretNeededToDeal(secret)
        else:
            free = [each for each in values if each not in self.told.values()] or values
            value = free[at % len(free)]
        self._left[secret.draw] = Counter(values) - Counter([value])
        return value


class SecretNeededToDeal(SecretNeeded):
    """The players cannot keep this secret, as the rule would then not deal the others."""
