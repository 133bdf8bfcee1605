"""The odds and gain of a city or battle that a user's card offers, found by trying the card with every roll.

The rolls form a tree. It is endless if the card rolls again after a tie, so a branch that plays out just as one of its
ancestors does is taken for a return to that ancestor, and the odds are solved from that.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Literal, NoReturn

from ..actions.interrupts import ActionInterrupt, HandsNeeded
from ..dice import FACES
from ..errors import DynastyError
from ..events import list_events
from ..moves import PASS, Move
from ..phases import resume_action
from ..randomness import RandomSource
from ..state import HIDDEN_HAND, State
from .listing import Option

MAX_TRIALS = 2500  # for one target
MAX_ROLLS = 12  # in one branch
REPEAT_CHECK = 40  # a card that allows only so many tries is not taken for one that allows any number
Rolls = tuple[int, ...]
Outcome = Literal["won", "lost", "open"]  # "open" needs another roll


class _RollNeeded(ActionInterrupt):
    """The trial has used up its dice."""


class _OddsUnknown(Exception):
    """The card depends on something hidden, or has too many branches."""


class _FixedDice(RandomSource):
    """Has only the dice that it is given, and no cards or secrets."""

    def get_die(self, number: int) -> NoReturn:
        raise _RollNeeded

    def pick_secret(self, number: int, options: int) -> NoReturn:
        raise HandsNeeded


class _RollTree:
    """The outcomes of one answer. A further question ends a branch, which is lost unless the target is won by then."""

    def __init__(self, state: State, move: Move) -> None:
        self._state = state
        self._move = move
        self._trials = 0
        self._outcome = cache(self._try_rolls)
        self.gains: set[int] = set()

    def _try_rolls(self, rolls: Rolls) -> Outcome:
        state = self._state
        question = state.question
        assert question is not None
        self._trials += 1
        if self._trials > MAX_TRIALS:
            raise _OddsUnknown
        trial = state.copy()
        trial.hands = [HIDDEN_HAND] * state.players
        trial.config = state.config if _is_trick_rule(state, question.rule) else state.config.without_hooks(("trick",))
        trial.chance = _FixedDice(0, [*[1] * (state.rolled - len(question.rolls)), *question.rolls, *rolls])
        try:
            resume_action(trial, self._move)
        except _RollNeeded:
            return "open"
        except (HandsNeeded, DynastyError):  # a faulty rule is reported when it is really played
            raise _OddsUnknown from None
        if (gain := self._gain(trial)) is None:
            return "lost"
        self.gains.add(gain)
        return "won"

    def _gain(self, trial: State) -> int | None:
        """The profit that the city has added, or the coins that the battle has brought. None if it was not won."""
        state = self._state
        seat = state.to_move
        assert state.question is not None
        if state.question.kind == "city":
            before, after = (state.config.income(each.realms[seat]).profit for each in (state, trial))
            return after - before if self._move in trial.realms[seat] - state.realms[seat] else None
        log = state.question.before[0]
        events = list_events(trial.log, log)[len(list_events(state.log, log)) :]
        is_won = any(event.kind == "victory" and event.seat == seat and event.battle == self._move for event in events)
        return trial.coins[seat] - state.coins[seat] if is_won else None

    def _are_alike(self, one: Rolls, other: Rolls, depth: int) -> bool:
        outcome = self._outcome(one)
        return outcome == self._outcome(other) and (
            outcome != "open"
            or not depth
            or all(self._are_alike((*one, face), (*other, face), depth - 1) for face in FACES)
        )

    def _find_repeated_ancestor(self, rolls: Rolls) -> int | None:
        """The length of the earlier branch to which these rolls lead back."""
        for length in range(len(rolls)):
            cycle = rolls[length:]
            if self._outcome(rolls + cycle * REPEAT_CHECK) == "open" and self._are_alike(
                rolls, rolls[:length], len(cycle) + 1
            ):
                return length
        return None

    def solve(self, rolls: Rolls = ()) -> tuple[Fraction, dict[int, Fraction]]:
        """The odds of winning from here, and those of returning to each earlier branch, by its length."""
        if (outcome := self._outcome(rolls)) != "open":
            return Fraction(outcome == "won"), {}
        if (ancestor := self._find_repeated_ancestor(rolls)) is not None:
            return Fraction(0), {ancestor: Fraction(1)}
        if len(rolls) >= MAX_ROLLS:
            raise _OddsUnknown
        branches = [self.solve((*rolls, face)) for face in FACES]
        returns = [sum(back.get(length, 0) for _, back in branches) for length in range(len(rolls) + 1)]
        if not (decided := Fraction(len(FACES)) - returns.pop()):
            raise _OddsUnknown
        wins = sum(odds for odds, _ in branches)
        return wins / decided, {length: odds / decided for length, odds in enumerate(returns) if odds}


def _is_trick_rule(state: State, rule: str) -> bool:
    return any(extra.id == rule for extra in state.config.hooks["trick"])


def _try_option(state: State, move: Move, stake: str) -> Option:
    tree = _RollTree(state, move)
    try:
        odds, _ = tree.solve()
    except _OddsUnknown:
        return Option(move, stake=stake)
    # A target that is never won is not one to take: the card fortifies it, say, or goes on to ask for a price.
    return Option(move, odds=odds or None, stake=stake, gain=min(tree.gains) if len(tree.gains) == 1 else None)


def list_tried_options(state: State) -> list[Option]:
    """An option for each answer to a user's question, with the odds and gain that trials can find."""
    question = state.question
    assert question is not None
    can_try = question.kind in ("city", "battle") and question.hands_before is None
    return [
        _try_option(state, move, question.rule) if can_try and move != PASS else Option(move, stake=question.rule)
        for move in state.legal
    ]
