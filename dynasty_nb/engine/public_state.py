"""What everyone can see once users' rules have had their say, and the table as such a rule gets it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from .errors import DynastyError, error
from .hooks import Extra, return_values
from .hooks.return_values import MAX_MAGNITUDE, Number
from .hooks.step_limit import get_callable
from .moves import Card
from .state import State, comparable_memory, copy_memory
from .state_reader import StateReader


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
        if state.config.hooks["score"][0].id in table._running:  # as below, but sooner
            return tuple(state.coins)
        return tuple(table._apply_hook_to_all("score", [*zip(range(state.players))], state.coins))

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the best score, once the game is over; until then, none."""
        scores = self.scores if self.over else ()
        return tuple(seat for seat, score in enumerate(scores) if score == max(scores))

    def targets(self, seat: int) -> tuple[str, ...]:
        """The cities at which the seat may aim City, Key or an annexation."""
        state = self._state
        seat = self._check_seat(seat)
        if not state.config.has_target_hooks:
            return state.config.targets(state.realms, seat)
        return tuple(
            self._read_only_table()._apply_hook("targets", (seat,), list(state.config.targets(state.realms, seat)))
        )


class ReadOnlyTable(PublicState):
    """What a rule that only answers a question is handed: all that is public, and no way to change it."""

    __slots__ = ("_memory", "_running")

    def __init__(self, state: State) -> None:
        self._state = state
        self._running: tuple[str, ...] = ()
        self._memory: dict[str, Any] | None = None

    def _read_only_table(self) -> ReadOnlyTable:
        return self

    @property
    def memory(self) -> dict[str, Any]:
        """What users' rules have kept in `table.memory`, to read."""
        if self._memory is None:
            self._memory = copy_memory(self._state.memory or {})
        return self._memory

    def hand(self, seat: int) -> tuple[Card, ...]:
        """Refused: all the players are shown the answer, so it cannot depend on hidden cards."""
        raise error("hand_hidden")

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise error("may_only_answer")

    pay = income = roll = choose = take = release = attack = fight = give_yarlyk = raise_tax = _refuse
    advance_time = end_game = perform = give_card = draw = discard = _refuse

    def _apply_hook(self, hook: str, about: tuple[Any, ...], value: Any) -> Any:
        """The value after each of the hook's rules. `about` are their arguments between the table and the value."""
        return self._apply_hook_to_all(hook, (about,), (value,))[0]

    def _apply_hook_to_all(self, hook: str, abouts: Sequence[tuple[Any, ...]], values: Sequence[Any]) -> Sequence[Any]:
        for extra in self._state.config.hooks[hook]:
            if extra.id in self._running:  # a rule that asks in its turn hears just those before it
                break
            values = self._apply_extra(extra, abouts, values)
        return values

    def _find_forbidding_rule(self, hook: str, seat: int, allowed: list[Any], wanted: str) -> Extra | None:
        """The rule that last took `wanted` off the list."""
        forbidder = None
        for extra in self._state.config.hooks[hook]:
            was_allowed = wanted in allowed
            allowed = self._apply_extra(extra, [(seat,)], [allowed])[0]
            if was_allowed and wanted not in allowed:
                forbidder = extra
        return forbidder

    def _apply_extra(self, extra: Extra, abouts: Sequence[tuple[Any, ...]], values: Sequence[Any]) -> list[Any]:
        outer = self._running
        function = get_callable(extra)
        kind = extra.kind
        found = []
        self._running = (*outer, extra.id)
        self._state.ran_users_code = True
        takes_numbers = kind in ("strength", "score")
        try:
            for about, so_far in zip(abouts, values, strict=True):
                given = so_far.copy() if type(so_far) is list else so_far
                answer = function(self, *about, given)
                if answer is not so_far and not (
                    takes_numbers and type(answer) is int and abs(answer) <= MAX_MAGNITUDE
                ):
                    try:
                        answer = self._check_result(kind, about[0], answer, given)
                    except DynastyError as nonsense:
                        raise extra.make_error(nonsense, partial(function, self, *about, so_far)) from None
                found.append(answer)
            if self._memory is not None:
                self._check_memory(extra)
            return found
        except Exception as cause:
            failure = extra.make_error(cause)
            raise failure from (failure.__cause__ if failure is cause else cause)
        finally:
            self._running = outer

    def _check_memory(self, extra: Extra) -> None:
        """What such a rule writes would be lost. A `price` rule has always been free to."""
        copy = self._memory
        self._memory = None
        if extra.kind != "price" and comparable_memory(copy) != comparable_memory(self._state.memory):
            raise error("may_only_answer")

    def _check_result(self, hook: str, seat: int, answer: Any, given: Any) -> Any:
        if hook == "strength":
            return None if answer is None else return_values.check_number(answer, "strength_expected")
        state = self._state
        config = self._state.config
        answer = given if answer is None else answer
        if hook == "score":
            return return_values.check_number(answer, "score_expected")
        if hook == "price":
            return return_values.check_coins(answer)
        if hook == "cards":
            return return_values.check_cards(answer, state.hands[seat])
        if hook == "stake":
            return config.find_action(answer)
        cities = return_values.check_cities(answer, config.all_cities, config.edition.find_city) - state.realms[seat]
        return sorted(cities, key=config.city_order.__getitem__)
