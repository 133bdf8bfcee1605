"""The rolls that the rules call for: ties, clashes, the capital and battles. Each is here with its exact odds.

Users' `roll` rules are asked what all six faces count for before the first die of a contest is thrown. The rolls and
the odds both use that answer, so they always agree.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress, product
from math import inf, prod
from typing import Final, Literal

from .edition import Battle
from .errors import error
from .events import DETAIL
from .hooks.extra import RollPurpose
from .public_state import ReadOnlyTable, apply_hook_to_all
from .rules import Rules
from .state import State

DieCounts = tuple[float, ...]  # what each face counts for, from 1 to 6
FACES: Final = (1, 2, 3, 4, 5, 6)
CERTAIN = Fraction(1)


def die_counts(state: State, seat: int, purpose: RollPurpose, target: str | None) -> DieCounts:
    """What the faces of the seat's die count for. `target` is the city or the battle."""
    if not state.config.hooks["roll"]:
        return FACES
    arguments = (seat, purpose, None if target is None else str(target))
    return tuple(apply_hook_to_all(ReadOnlyTable(state), "roll", [arguments] * len(FACES), FACES))


def _roll(state: State, seat: int, rule: str, counts: DieCounts) -> float:
    face = state.roll(seat, rule)
    counted = counts[face - 1]
    if counted != face:
        state.log = (*state.log[:DETAIL], counted)
    return counted


def _check_tie_can_end(state: State, dice: Sequence[DieCounts]) -> None:
    if len(set().union(*dice)) == 1:
        raise state.config.hooks["roll"][-1].make_error(error("endless_tie"))


def break_tie(state: State, seats: Sequence[int]) -> int:
    """The winner among tied seats: each rolls, and those tied on the highest roll do so again."""
    has_rules = bool(state.config.hooks["roll"])
    dice = {seat: die_counts(state, seat, "tie", None) for seat in seats} if has_rules else {}
    while True:
        highest = -inf
        tied = []
        for seat in seats:
            counted = _roll(state, seat, "tie", dice[seat]) if has_rules else state.roll(seat, "tie")
            if counted > highest:
                highest = counted
                tied = [seat]
            elif counted == highest:
                tied.append(seat)
        if len(tied) == 1:
            return tied[0]
        seats = tied
        if has_rules:
            _check_tie_can_end(state, [dice[seat] for seat in seats])


def tie_odds(state: State, seat: int, rivals: Sequence[int]) -> Fraction:
    """The odds that the seat wins `break_tie` against these rivals."""
    own, *others = (die_counts(state, each, "tie", None) for each in (seat, *rivals))
    return _highest_roll_odds(own, tuple(others))


@lru_cache(maxsize=1 << 10)
def _highest_roll_odds(own: DieCounts, others: tuple[DieCounts, ...]) -> Fraction:
    """The odds that a die beats all the others, if equal dice are rolled again. A tie that never ends is no win."""
    if not others:
        return CERTAIN
    wins = Fraction(0)
    decided = len(FACES) ** (len(others) + 1)  # the ways in which the dice can fall, less those that are all equal
    for are_equal in product((False, True), repeat=len(others)):
        ways = sum(
            prod(
                other.count(counted) if is_equal else sum(each < counted for each in other)
                for other, is_equal in zip(others, are_equal, strict=True)
            )
            for counted in own
        )
        if all(are_equal):
            decided -= ways
        elif ways:
            wins += ways * _highest_roll_odds(own, tuple(compress(others, are_equal)))
    return wins / decided if decided else wins


def roll_for_city(state: State, seat: int, city: str) -> Literal["clash", "moscow"] | None:
    """Rolls the clash with the city's owner, then for the capital. Returns the rule by which the attack failed."""
    if city not in state.owners and city != state.config.edition.capital:
        return None
    rules = state.config.rules
    clash, last_roll = _attack_dice(state, seat, city)
    while clash:
        margin = _roll(state, seat, "clash", clash[0]) - _roll(state, state.owners[city], "clash", clash[1])
        if margin > 0:
            break
        if margin < 0 or rules.clash_tie == "defender":
            return "clash"
        _check_tie_can_end(state, clash)
    return "moscow" if last_roll and _roll(state, seat, "moscow", last_roll) < rules.moscow_roll else None


def _attack_dice(state: State, seat: int, city: str) -> tuple[tuple[DieCounts, DieCounts] | None, DieCounts | None]:
    """The attacker's and the defender's dice if there is a clash, and the die for the capital if it is needed."""
    clash = None
    if (defender := state.owners.get(city)) not in (None, seat):
        assert defender is not None
        clash = die_counts(state, seat, "attack", city), die_counts(state, defender, "defend", city)
    return clash, die_counts(state, seat, "capital", city) if city == state.config.edition.capital else None


@lru_cache(maxsize=1 << 10)
def _attack_odds(
    clash: tuple[DieCounts, DieCounts] | None, last_roll: DieCounts | None, clash_tie: str, moscow_roll: int
) -> Fraction:
    odds = CERTAIN
    if clash and clash_tie == "defender":
        odds = Fraction(sum(attack > defence for attack, defence in product(*clash)), len(FACES) ** 2)
    elif clash:
        odds = _highest_roll_odds(clash[0], clash[1:])
    return odds * Fraction(sum(counted >= moscow_roll for counted in last_roll), len(FACES)) if last_roll else odds


def attack_odds(rules: Rules, *, held: bool, capital: bool) -> Fraction:
    """The odds that City takes a city with plain dice: the clash if it is `held`, then the roll for the `capital`."""
    return _attack_odds(
        (FACES, FACES) if held else None, FACES if capital else None, rules.clash_tie, rules.moscow_roll
    )


def city_odds(state: State, seat: int, city: str) -> Fraction:
    """The odds that `roll_for_city` succeeds."""
    rules = state.config.rules
    return _attack_odds(*_attack_dice(state, seat, city), rules.clash_tie, rules.moscow_roll)


def _wins_battle(battle: Battle, counted: float) -> bool:
    return min(counted, FACES[-1]) in battle.faces  # so that a bonus does not turn a six into a defeat


def roll_for_battle(state: State, seat: int, battle: str, rule: str) -> bool:
    """Rolls once, and says whether that wins the battle."""
    counted = _roll(state, seat, rule, die_counts(state, seat, "battle", battle))
    return _wins_battle(state.config.edition.battles[battle], counted)


def battle_odds(battle: Battle, counts: DieCounts = FACES) -> Fraction:
    """The exact chance that one roll of a die wins the battle."""
    return Fraction(sum(_wins_battle(battle, counted) for counted in counts), len(FACES))


def find_outcome_dice(state: State, seat: int, target: str, is_battle: bool) -> dict[bool, tuple[int, ...]]:
    """Faces that win the battle or take the city, under True, and faces that fail, under False, if there are any."""
    if is_battle:
        battle = state.config.edition.battles[target]
        counts = die_counts(state, seat, "battle", target)
        return {_wins_battle(battle, counts[face - 1]): (face,) for face in reversed(FACES)}
    clash, last_roll = _attack_dice(state, seat, target)
    dice = [*(clash or ()), *([last_roll] if last_roll else ())]
    highest = [counts.index(max(counts)) + 1 for counts in dice]
    lowest = [counts.index(min(counts)) + 1 for counts in dice]
    if clash:  # the defender's die is the other way round
        highest[1], lowest[1] = lowest[1], highest[1]
        if clash[0][lowest[0] - 1] >= clash[1][lowest[1] - 1]:  # only the roll for the capital can fail for sure
            lowest[:2] = highest[:2] if state.config.rules.clash_tie == "reroll" else lowest[:2]
    return {True: tuple(highest), False: tuple(lowest)}
