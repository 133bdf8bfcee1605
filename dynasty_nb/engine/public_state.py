"""The public attributes that depend on users' rules, and the hooks whose rules return a value.

Such a rule gets a `ReadOnlyTable`, which refuses every change, so the state need not be copied for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn, TypeVar, cast

from .errors import DynastyError, error
from .hooks import Extra, ExtraKind, Hook, return_values
from .hooks.return_values import MAX_MAGNITUDE, Number
from .hooks.secrets import SecretValue
from .hooks.step_limit import get_callable
from .moves import Card
from .state import Memory, State, comparable_memory, copy_memory
from .state_reader import StateReader, check_seat

Value = TypeVar("Value")  # what the rules of a hook pass along: a price, a strength, a list of cards...
Item = TypeVar("Item", bound=str)


class PublicState(StateReader):
    """`Game`, `View` and `Table` all have these attributes."""

    __slots__ = ()

    def _read_only_table(self) -> ReadOnlyTable:
        return ReadOnlyTable(self._state)

    @property
    def scores(self) -> tuple[Number, ...]:
        """For each seat, what decides the game: its coins, or what the `score` rules make of them.

        Within a `score` rule, they are what the rules before that one give.
        """
        state = self._state
        if not state.config.has_score_hooks:
            return tuple(state.coins)
        table = self._read_only_table()
        try:
            return tuple(apply_hook_to_all(table, "score", [*zip(range(state.players))], state.coins))
        except DynastyError as failure:
            if state.phase == "start" and isinstance(failure.__cause__, KeyError):
                return tuple(state.coins)  # the rule reads a secret or a memory that is not set up yet
            raise

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the best score, once the game is over; until then, none."""
        scores = self.scores if self.over else ()
        return tuple(seat for seat, score in enumerate(scores) if score == max(scores))

    def targets(self, seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation."""
        state = self._state
        seat = check_seat(self._state, seat)
        cities = state.config.targets(state.realms, seat)
        if not state.config.has_target_hooks:
            return cities
        return tuple(apply_hook(self._read_only_table(), "targets", (seat,), list(cities)))


class ReadOnlyTable(PublicState):
    """The table for a rule that only returns a value. It shows all that is public, and refuses any change."""

    __slots__ = ("_memory", "_running")

    def __init__(self, state: State) -> None:
        self._state = state
        self._running: tuple[str, ...] = ()
        self._memory: Memory | None = None

    def _read_only_table(self) -> ReadOnlyTable:
        return self

    @property
    def memory(self) -> Memory:
        """What users' rules have kept in `table.memory`, to read."""
        if self._memory is None:
            self._memory = copy_memory(self._state.memory or {})
        return self._memory

    def hand(self, seat: int) -> tuple[Card, ...]:
        """Always raises an error: every player sees the rule's result, so it must not depend on hidden cards."""
        raise error("hand_hidden")

    def secrets(self, seat: int) -> dict[str, SecretValue]:
        """The seat's secrets, by name. In a preview for another seat they are guesses."""
        return self._state.secrets_of(check_seat(self._state, seat))

    def _refuse(self) -> NoReturn:
        raise error("may_only_answer")

    def _change(self, *_: object, **__: object) -> NoReturn:
        self._refuse()

    pay = income = roll = choose = take = release = attack = fight = give_yarlyk = raise_tax = _change
    advance_time = end_game = perform = give_card = draw = discard = mark = say = deal_secret = _change


def apply_hook(table: ReadOnlyTable, hook: Hook, arguments: tuple[object, ...], value: Value) -> Value:
    """Passes a value through the hook's rules in order. Each is called as `rule(table, *arguments, value)`."""
    for extra in table._state.config.hooks[hook]:
        if extra.id in table._running:  # as in `apply_hook_to_all`
            break
        value = apply_extra(table, extra, (arguments,), (value,))[0]
    return value


def apply_hook_to_all(
    table: ReadOnlyTable, hook: Hook, arguments: Sequence[tuple[object, ...]], values: Sequence[Value]
) -> Sequence[Value]:
    """`apply_hook` for several values, each with its own arguments."""
    for extra in table._state.config.hooks[hook]:
        if extra.id in table._running:  # a rule that reads its own hook's value gets that of the rules before it
            break
        values = apply_extra(table, extra, arguments, values)
    return values


def find_removing_rule(table: ReadOnlyTable, hook: Hook, seat: int, allowed: list[Item], wanted: str) -> Extra | None:
    """The last of the hook's rules that took `wanted` off the list of what is `allowed`."""
    found = None
    for extra in table._state.config.hooks[hook]:
        was_allowed = wanted in allowed
        allowed = apply_extra(table, extra, [(seat,)], [allowed])[0]
        if was_allowed and wanted not in allowed:
            found = extra
    return found


def apply_extra(
    table: ReadOnlyTable, extra: Extra, arguments: Sequence[tuple[Any, ...]], values: Sequence[Value]
) -> list[Value]:
    """Passes each value through one rule, and checks what that returns. Each tuple of arguments starts with a seat."""
    outer = table._running
    function = get_callable(extra)
    kind = extra.kind
    found = []
    table._running = (*outer, extra.id)
    table._state.ran_users_code = True
    takes_numbers = kind in ("strength", "score", "roll")
    try:
        for own, so_far in zip(arguments, values):  # noqa: B905 (a keyword makes `zip` much slower)
            given = so_far.copy() if isinstance(so_far, list) else so_far
            answer = function(table, *own, given)
            if type(answer) is list and answer == so_far:
                answer = so_far
            elif answer is not so_far and not (takes_numbers and type(answer) is int and abs(answer) <= MAX_MAGNITUDE):
                try:
                    answer = _check_result(table._state, kind, own[0], answer, given)
                except DynastyError as invalid:
                    raise extra.make_error(invalid, partial(function, table, *own, so_far)) from None
            found.append(answer)
        if table._memory is not None:
            _check_memory_unchanged(table, extra)
        return found
    except Exception as cause:
        failure = extra.make_error(cause)
        raise failure from (failure.__cause__ if failure is cause else cause)
    finally:
        table._running = outer


def _check_memory_unchanged(table: ReadOnlyTable, extra: Extra) -> None:
    """Raises if the rule wrote to its copy of the memory. `price` rules are exempt, so that older saves replay."""
    copy = table._memory
    table._memory = None
    if extra.kind != "price" and comparable_memory(copy) != comparable_memory(table._state.memory):
        raise error("may_only_answer")


def _check_result(state: State, hook: ExtraKind, seat: int, answer: object, given: object) -> object:
    if hook == "strength":
        return None if answer is None else return_values.check_number(answer, "strength_expected")
    config = state.config
    answer = given if answer is None else answer
    if hook == "score":
        return return_values.check_number(answer, "score_expected")
    if hook == "roll":
        return return_values.check_number(answer, "face_expected")
    if hook == "lead":
        return check_seat(state, cast(int, answer))
    if hook == "price":
        return return_values.check_coins(answer)
    if hook == "cards":
        return return_values.check_cards(answer, state.hands[seat])
    if hook == "stake":
        return config.find_action(answer)
    cities = return_values.check_cities(answer, config.all_cities, config.edition.find_city) - state.realms[seat]
    return sorted(cities, key=config.city_order.__getitem__)
