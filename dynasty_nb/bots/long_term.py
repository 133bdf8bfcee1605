"""What an answer brings after its action: a contract at the end of the hand, a loan's interest to the end of the game.

Each answer is played on in the same sampled game, a hand at a time, by players who ignore the users' rules. A sample
ends when the games have nothing left to tell them apart, when their boards differ, or when they are over.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from operator import add
from statistics import fmean, stdev
from typing import NamedTuple

from ..engine import DynastyError, Move, View
from ..engine.lookahead import imagine
from ..engine.lookahead.blind_play import BlindGame, BlindPlayer, have_same_rule_state
from .trials import ValueFunction, arbitrary_answer, lead_over_rivals, position_seed, seat_of

DECISION_BUDGET = 700  # no further sample is begun after so many simulated moves
MAX_HANDS = 40
MAX_SAMPLES = 12
PRUNE_AFTER = 3  # from this sample on, an answer is dropped if it has never been the best
MIN_Z_SCORE = 2.0  # where boards have differed, luck plays a part, and a smaller difference is ignored


class LaterGain(NamedTuple):
    """What the seat's lead gains after the action: in `total`, and the part of it that comes `after_hand`."""

    total: float = 0.0
    after_hand: float = 0.0


class _Sample(NamedTuple):
    """`gains` are relative to the first answer's. `hands` is how many it took for the games to become the same."""

    gains: dict[Move, LaterGain]
    have_parted: bool
    hands: int
    decisions: int


def _play_sample(
    view: View, moves: Sequence[Move], seat_values: ValueFunction, player: BlindPlayer, number: int, most_hands: int
) -> _Sample:
    seat = seat_of(view)
    world = imagine(view, position_seed(view, f"later/{number}"))
    games = [BlindGame(world, player, partial(arbitrary_answer, sample=number)) for _ in moves]

    def leads() -> list[float]:
        found = [lead_over_rivals([*map(add, seat_values(game), game.missed_gains)], seat) for game in games]
        return [lead - found[0] for lead in found]

    for game, move in zip(games, moves, strict=True):
        game.start_with(move)
    history = [leads()]
    hands = most_hands
    for hand in range(1, most_hands + 1):
        for game in games:
            game.finish_hand()
        history.append(leads())
        have_parted = len({(game.realms, game.time, game.battles, game.yarlyk, game.tricks) for game in games}) > 1
        if have_parted or games[0].over or hand == most_hands:
            break
        for game in games:
            game.finish_action()
        if all(have_same_rule_state(games[0], game) for game in games):
            history.append(leads())
            hands = hand if history[-1] == history[-2] else hand + 1
            break
    gains = {
        move: LaterGain(last - first, last - after_one)
        for move, first, after_one, last in zip(moves, history[0], history[1], history[-1], strict=True)
    }
    return _Sample(gains, have_parted, hands, sum(game.decisions for game in games))


def _best_moves(sample: _Sample, values: Mapping[Move, float]) -> set[Move]:
    totals = {move: values[move] + gain.total for move, gain in sample.gains.items()}
    best = max(totals.values())
    return {move for move, total in totals.items() if total > best - 1}


def _mean_gain(samples: Sequence[_Sample], move: Move, reference: Move) -> LaterGain:
    """Over the samples that have the move. If luck may explain it, it is none."""
    having = [sample for sample in samples if move in sample.gains]
    totals = [sample.gains[move].total - sample.gains[reference].total for sample in having]
    mean = fmean(totals)
    if any(sample.have_parted for sample in having) and (
        len(totals) < PRUNE_AFTER or abs(mean) * len(totals) ** 0.5 < MIN_Z_SCORE * stdev(totals)
    ):
        return LaterGain()
    return LaterGain(mean, fmean(each.gains[move].after_hand - each.gains[reference].after_hand for each in having))


def estimate_later_gains(
    view: View, values: Mapping[Move, float], seat_values: ValueFunction, player: BlindPlayer, effort: int
) -> dict[Move, LaterGain]:
    """For each answer, how much more it brings later than the best one does. `values` are what they bring at once."""
    moves = list(values)
    samples: list[_Sample] = []
    most_hands = MAX_HANDS
    spent = 0
    while len(moves) > 1 and spent < DECISION_BUDGET * effort and len(samples) < MAX_SAMPLES * effort:
        try:
            sample = _play_sample(view, moves, seat_values, player, len(samples), most_hands)
        except DynastyError:  # a faulty rule is reported when it is really played
            break
        samples.append(sample)
        most_hands = sample.hands
        spent += sample.decisions
        is_half_spent = len(samples) > 1 and spent > DECISION_BUDGET * effort / 2
        if len(samples) >= PRUNE_AFTER * effort or (is_half_spent and most_hands == MAX_HANDS):
            ever_best = set().union(*(_best_moves(each, values) for each in samples))
            moves = [move for move in moves if move in ever_best]
    if not samples:
        return dict.fromkeys(values, LaterGain())
    reference = max(moves, key=lambda move: values[move] + fmean(sample.gains[move].total for sample in samples))
    return {move: _mean_gain(samples, move, reference) for move in values}
