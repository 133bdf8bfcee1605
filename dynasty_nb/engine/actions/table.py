"""`Table`: what a card, timeline event or rule can do to a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import dice
from ..errors import error, format_value
from ..events import BANK, IncomeParts, list_events
from ..hooks import Extra, Hook
from ..hooks.labels import MAX_LINE_LENGTH, MAX_MARK_LENGTH, Label, make_label
from ..hooks.return_values import check_coins, is_seat_list
from ..hooks.step_limit import get_callable, warn_about_rule
from ..moves import Move
from ..state import Memory, Place, State, copy_memory
from ..state_reader import check_place, check_seat
from .interrupts import ActionInterrupt, ChoiceNeeded, GameEnded
from .table_questions import TableQuestions


class Table(TableQuestions):
    """The first argument of a card, timeline event or rule: all that is public in the game, and ways to change it."""

    __slots__ = ("_perform", "_running", "_used_memory")

    def __init__(
        self,
        state: State,
        rule: str,
        perform: Callable[[Table, str, int], None],
        answers: tuple[Move, ...] | None = None,
    ) -> None:
        """`perform` carries out an action by its id.

        `answers` are the targets picked so far in this action; None where nobody can be asked.
        """
        self._state = state
        self._rule = rule
        self._perform = perform
        self._answers = answers
        self._running: tuple[Extra, ...] = ()
        self._used_memory = False
        self._hands_before = None
        self._has_read_secrets = False
        self._seal = None

    def _is_winner_list(self, result: object) -> bool:
        """Whether an `end` rule has returned seats. A lambda that returns the result of `pay` does not count."""
        if not is_seat_list(result, self._state.players):
            return False
        log = self._state.log
        last = result[-1] if isinstance(result, list | tuple) else result
        return not any(
            event.kind == "pay" and event.amount == last for event in list_events(log, log[0] if log else log)
        )

    def _check_memory(self) -> None:
        """Raises if the memory cannot be copied. It is checked here so that the error can name the rule at fault."""
        if self._used_memory and self._state.memory:
            copy_memory(self._state.memory)

    def _extras_for(self, hook: Hook) -> list[Extra]:
        """The rules to run at a hook, without those that are running: a rule does not trigger itself."""
        extras = self._state.config.hooks[hook]
        return [extra for extra in extras if extra not in self._running] if extras and self._running else extras

    @property
    def memory(self) -> Memory:
        """Where users' rules keep their state. It is public, and follows undo and copy.

        Keep plain data in it: a generator or an open file cannot be copied.
        """
        self._used_memory = True
        if self._state.memory is None:
            self._state.memory = {}
        return self._state.memory

    def mark(self, place: Place, text: str | None, ru: str | None = None) -> None:
        """Puts a short label on a city, on a seat's mat, or with None as the place, on the table.

        A place has one label, so this replaces any that is there. None as the text removes it. `ru` is the Russian.
        """
        label = None if text is None else make_label(text, ru, self._rule, MAX_MARK_LENGTH)
        place = check_place(self._state, place)
        old = self._state.marks.get(place)
        if old and old.rule != self._rule:
            self._warn_of_lost_mark(old, label)
        self._state.set_mark(place, label)

    def _warn_of_lost_mark(self, old: Label, new: Label | None) -> None:
        """Two functions of a user's may be one house rule, and so share a label. A rule from the shelf shares none."""
        is_shelf_involved = any(each.is_from_shelf and each.id in (self._rule, old.rule) for each in self.rules.extras)
        if is_shelf_involved and old.rule and old not in (new or ""):
            warn_about_rule(error("mark_replaced", name=self._rule, other=old.rule))

    def say(self, text: str, ru: str | None = None) -> None:
        """Adds a line to the story, which everyone reads. `ru` is the Russian; `names` has the players' names."""
        if isinstance(text, int) and isinstance(ru, str):  # as if it took a seat first
            raise error("wrong_type", place="text", value=text, example='"The fair opens."')
        if label := make_label(text, ru, self._rule, MAX_LINE_LENGTH):
            self._log_event("say", None, None, 0, label)

    def pay(self, payer: int, payee: int, amount: float) -> int:
        """Moves coins between seats or the `BANK`, untaxed, and returns what was paid.

        A seat that has too few coins pays all it has.
        """
        coins = self._state.coins
        paid = amount if type(amount) is int and amount >= 0 else check_coins(amount)
        if payee != BANK:
            payee = check_seat(self._state, payee)
        if payer != BANK:
            payer = check_seat(self._state, payer)
            if paid > coins[payer]:
                paid = coins[payer]
            coins[payer] -= paid
        if payee != BANK:
            coins[payee] += paid
        self._log_event("pay", payer, payee, paid, None)
        return paid

    def income(self, seat: int, amount: float = 0, *, profit: int | None = None, bonus: int | None = None) -> int:
        """Pays a taxed income from the bank, and returns what is left of it. `profit` and `bonus` itemise it."""
        state = self._state
        seat = check_seat(self._state, seat)
        parts: IncomeParts = ()
        total = 0
        for label, part in (("amount", amount or None), ("profit", profit), ("bonus", bonus)):
            if part is not None:
                coins = part if type(part) is int and part >= 0 else check_coins(part)
                parts += ((label, coins),)
                total += coins
        for extra in self._extras_for("income") if state.config.has_action_hooks else ():
            changed = run_extra(self, extra, seat, total)
            parts += ((extra.id, changed - total),) if changed != total else ()
            total = changed
        holder = state.yarlyk
        rate = state.config.tax_rates(state.markers, state.yarlyk)[seat]
        tax = total * rate // 100
        tax_rule = "tax"
        if holder is not None and holder != seat:
            for extra in self._extras_for("tax") if state.config.has_action_hooks else ():
                changed = min(total, run_extra(self, extra, seat, total, tax))
                if changed != tax:
                    tax = changed
                    tax_rule = extra.id
        state.coins[seat] += total - tax
        self._log_event("pay", BANK, seat, total, parts)
        if holder is not None and holder != seat:
            state.coins[holder] += tax
            self._log_event("pay", seat, holder, tax, rate, tax_rule)
        return total - tax

    def roll(self, seat: int) -> int:
        """Rolls a die for the seat. Unlike `random`, it comes out the same after an undo and in a save.

        `roll` rules do not change it: they apply to ties, `attack` and `fight`.
        """
        return self._state.roll(check_seat(self._state, seat), self._rule)

    def take(self, seat: int, city: str) -> None:
        """Gives the seat a city, with no dice."""
        state = self._state
        seat = check_seat(self._state, seat)
        city = self.edition.find_city(city)
        loser = state.owners.get(city)
        held = state.realms[seat]
        if loser == seat:
            return
        state.set_owner(city, seat)
        self._log_event("capture", seat, loser, 0, city)
        for old in held if state.config.has_one_city_token else ():
            state.set_owner(old, None)
            self._log_event("release", seat, None, 0, old, "city_tokens")
        for extra in self._extras_for("capture"):
            run_extra(self, extra, seat, city, loser)

    def release(self, city: str) -> None:
        """Makes a city free."""
        city = self.edition.find_city(city)
        if (owner := self._state.owners.get(city)) is not None:
            self._state.set_owner(city, None)
            self._log_event("release", owner, None, 0, city)

    def attack(self, seat: int, city: str) -> bool:
        """Tries to take a city as the City card does: a clash with its owner, then the roll for the capital."""
        state = self._state
        seat = check_seat(self._state, seat)
        city = self.edition.find_city(city)
        defender = state.owners.get(city)
        if failed_by := dice.roll_for_city(state, seat, city):
            self._log_event("fail", seat, defender, 0, city, failed_by)
            return False
        self.take(seat, city)
        return True

    def fight(self, seat: int, battle: str) -> bool:
        """Rolls for a battle that is on the table, as the Campaign card does."""
        state = self._state
        seat = check_seat(self._state, seat)
        if battle not in state.battles:
            raise error("not_in_battles", value=format_value(battle))
        if not dice.roll_for_battle(state, seat, battle, self._rule):
            self._log_event("defeat", seat, None, 0, battle)
            return False
        state.battles = tuple([id for id in state.battles if id != battle])
        self._log_event("victory", seat, None, 0, battle)
        self.pay(BANK, seat, state.config.edition.battles[battle].prize)
        if not state.battles and state.config.rules.campaign == "relay":
            state.battles = tuple(state.config.edition.battles)
            self._log_event("relay", None, None, 0, None, "campaign")
        return True

    def give_yarlyk(self, seat: int) -> None:
        """Hands the Yarlyk to a seat or to the `BANK`."""
        state = self._state
        loser = state.yarlyk
        holder = None if seat == BANK else check_seat(self._state, seat)
        if holder == loser:
            return
        state.yarlyk = holder
        self._log_event("yarlyk", holder, loser, 0, None)
        if loser is not None and state.config.rules.tax_reset == "on_loss" and state.markers[loser]:
            self._set_marker(loser, 0, "tax_reset")

    def raise_tax(self, seat: int) -> None:
        """Moves a seat's tax marker one step up."""
        state = self._state
        seat = check_seat(self._state, seat)
        if state.markers[seat] + 1 < len(state.config.edition.tax):
            self._set_marker(seat, state.markers[seat] + 1, self._rule)
        elif state.config.rules.tax_reset == "at_max":
            self._set_marker(seat, 0, "tax_reset")
        else:
            self._log_event("ceiling", seat, None, 0, None)

    def _set_marker(self, seat: int, step: int, rule: str) -> None:
        state = self._state
        state.markers = (*state.markers[:seat], step, *state.markers[seat + 1 :])
        self._log_event("marker", seat, None, state.config.edition.tax[step], None, rule)

    def perform(self, seat: int, action: str) -> None:
        """Has the seat carry out a card, like "merchant". Within a card that replaces it, this runs the original."""
        seat = check_seat(self._state, seat)
        outer = self._rule
        self._rule = self._state.config.find_action(action)
        self._perform(self, self._rule, seat)
        self._rule = outer

    def advance_time(self, seat: int) -> None:
        """Moves the time token one step, and has the seat carry out that step's event."""
        state = self._state
        seat = check_seat(self._state, seat)
        outer = self._rule
        if state.time + 1 < len(state.config.timeline):
            state.time += 1
            self._log_event("time", seat, None, state.time, None)
            self._rule = state.config.timeline[state.time].event
            self._perform(self, self._rule, seat)
            self._rule = outer

    def end_game(self) -> None:
        """Ends the game at once, after the rules that hook into its end."""
        if self._answers is None:
            raise error("cannot_ask")
        for extra in self._extras_for("end"):
            run_extra(self, extra)
        self._log_event("end", None, None, 0, None, "end")
        raise GameEnded


def set_current_rule(table: Table, rule: str) -> None:
    """Sets the id of the rule that the next events are logged under."""
    table._rule = rule


def run_extra(table: Table, extra: Extra, *arguments: Any) -> Any:
    """Runs a user's card, timeline event or rule. For an `income` or `tax` rule, returns the new amount."""
    if table._used_memory:
        table._check_memory()  # otherwise what the calling rule has put there would be blamed on this one
    outer = table._rule, table._running
    table._state.ran_users_code = True
    table._rule = extra.id
    table._running = (*table._running, extra)
    try:
        try:
            result = get_callable(extra)(table, *arguments)
        except ActionInterrupt as interrupt:
            table._check_memory()
            if table._seal and not outer[1]:
                table._end_seal(is_waiting=isinstance(interrupt, ChoiceNeeded))
            raise
        if table._used_memory:
            table._check_memory()
        if table._seal and not outer[1]:
            table._end_seal(is_waiting=False)
        if extra.kind in ("income", "tax"):
            return arguments[-1] if result is None else check_coins(result)
        if extra.kind == "end" and result is not None and table._is_winner_list(result):
            warn_about_rule(error("end_returns_winners", name=extra.id))
        return None
    except Exception as cause:
        raise extra.make_error(cause) from cause
    finally:
        table._rule, table._running = outer
