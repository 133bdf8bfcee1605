"""How "steady" scores moves: an action's value to it and to its rivals, against the chance and price of winning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import cast

from ..engine import Card, Move, Option, View
from ..engine.fastpath.bid_search import BidEstimate, BidSearch, RuleStakes
from ..engine.fastpath.unchecked_view import as_real_view, get_legal_moves, is_rule_asking
from ..engine.lookahead import strengths_against, without
from ..engine.lookahead.blind_play import BlindPlayer
from .answers import Answers, evaluate_answers
from .endgame import Endgame
from .evaluator import Evaluator, FormulaEvaluator
from .trials import COINS_PER_CARD_POINT, seat_of
from .win_model import WinModel

RIVAL_RAISE_RATE = 0.5  # how often a rival who could pay to win a high stake does so
HIGH_STAKE_FACTOR = 1.5  # a stake is high if it is worth this many times the price of a point
AUCTION_END_CHANCE = 0.7  # the chance that a bid below the limit ends an auction
NEIGHBOURS_SHARE = 0.05  # the share of its free neighbours' value that is added to a start city's
ENDGAME_PENALTY = 1e6  # subtracted from the score of a move that `Endgame` rules out
TRIALS_COST = 4.0  # what a decision costs more, in plain ones, if the stakes are valued by trials
RAISE_TIEBREAK = 1e-6  # of equal moves it takes the one with fewer points


class Policy:
    """Scores the moves of the seat to move. `initial_view` is any view with the same edition, rules and players."""

    def __init__(self, initial_view: View, evaluator: Evaluator, minds_the_end: bool = True) -> None:
        self.initial_view = initial_view
        self.rules = initial_view.rules
        # Sorted, so that sums over them round in the same way in every process.
        self._neighbours = {city: sorted(others) for city, others in initial_view.edition.neighbours.items()}
        self.players = len(initial_view.seats)
        self.evaluator = evaluator
        self.endgame = Endgame(initial_view)
        if not minds_the_end:
            self.endgame.first_step = len(initial_view.timeline)
        self.losers_pay = self.rules.raise_paid_by == "all"
        self.high_stake = self.rules.raise_price * HIGH_STAKE_FACTOR
        # Gives the first of the moves that `score_options` scores highest, for the view of the seat to move.
        self.best_move: Callable[[View], Move] = self.make_search(evaluator).best_move
        self._survival_cache: dict[object, float] = {}

    def make_search(self, formulas: Evaluator, rule_stakes: RuleStakes | None = None) -> BidSearch:
        return BidSearch(
            self.initial_view,
            self._estimate_bid,
            self.spending_penalty,
            formulas.action_values,
            self.high_stake,
            formulas.tried_actions,
            self.special_move,
            self.endgame.first_step,
            rule_stakes,
        )

    @cached_property
    def win_model(self) -> WinModel:
        return WinModel(self.evaluator)

    @cached_property
    def _blind_player(self) -> BlindPlayer:
        """One whose moves depend neither on users' rules nor on who is ahead."""
        plain_view = without(self.initial_view)
        policy = Policy(plain_view, FormulaEvaluator(plain_view), minds_the_end=False)
        return BlindPlayer(policy.best_move, policy.score_in_coins)

    def decision_cost(self, view: View) -> float:
        """About how long `best_move` takes in positions like this one, relative to a game under the plain rules."""
        return 1 + TRIALS_COST * bool(self.evaluator.tried_actions)

    def evaluate_answers(self, view: View, effort: int = 1) -> Answers:
        """Values the answers to a question of a user's rule."""
        return evaluate_answers(as_real_view(view), self.evaluator, self._blind_player, effort)

    def chance_of_none(self, cards: int, hand_size: int) -> float:
        """The chance that a rival's hand has none of a given set of `cards` cards."""
        return (1 - cards / len(self.initial_view.deck)) ** hand_size

    def survival_per_rival(
        self, others: list[float], total: int, strength: float, hand_size: int, is_high_stake: bool
    ) -> float:
        """The chance that one rival does not beat a bid. `others` are the strengths of all cards that would count."""
        limit = self.rules.max_value
        none_of = partial(self.chance_of_none, hand_size=hand_size)
        higher = sum(other > strength for other in others)
        equal = max(0, others.count(strength) - 1)
        plain = (none_of(higher) + none_of(higher + equal)) / 2
        within_reach = sum(other + limit > strength for other in others)
        raised = none_of(within_reach) if total < limit else (plain + none_of(higher) / 2) / 2
        return plain + RIVAL_RAISE_RATE * (raised - plain) if is_high_stake else plain

    def survival_chance(
        self, view: View, bid: Card, strength: float, hand_size: int, rivals: int, is_high_stake: bool
    ) -> float:
        """The chance that none of the rivals still to play beats a bid."""
        key = (bid.colour, strength, hand_size, is_high_stake)
        if key not in self._survival_cache:
            others = strengths_against(self.initial_view, bid)
            self._survival_cache[key] = self.survival_per_rival(others, bid.total, strength, hand_size, is_high_stake)
        return self._survival_cache[key] ** rivals

    def score_options(self, view: View, options: Sequence[Option]) -> list[float]:
        """A score for each option; the highest is best."""
        scores = self.score_in_coins(view, options)
        preferred = self.endgame.preferred_moves(view)
        return [
            score if option.move in preferred else score - ENDGAME_PENALTY
            for option, score in zip(options, scores, strict=True)
        ]

    def score_in_coins(self, view: View, options: Sequence[Option]) -> list[float]:
        """The same without regard to the end of the game."""
        phase = view.phase
        if is_rule_asking(view):
            values = self.evaluate_answers(view).values
            return [values[option.move] for option in options]
        if phase == "target":
            return self.evaluator.evaluate_targets(view, options)
        seat = seat_of(view)
        if phase == "bid":
            return self.score_bids(view, seat, options)
        if phase == "raise":
            return self._score_raises(view, seat, options)
        return self.score_start_cities(view, seat, options)

    def special_move(self, view: View) -> Move | None:
        """The best move if it is not a bid, or if `Endgame` rules some moves out. None for an ordinary bid."""
        if self.rules.extras and is_rule_asking(view):
            return self.evaluate_answers(view).best
        is_endgame = view.time >= self.endgame.first_step
        if is_endgame and len(preferred := self.endgame.preferred_moves(view)) < len(get_legal_moves(view)):
            if len(preferred) == 1:
                return preferred[0]
            options = [option for option in view.options() if option.move in preferred]
        elif view.phase == "bid":
            return None
        else:
            options = view.options()
        scores = self.score_in_coins(view, options)
        return options[scores.index(max(scores))].move

    def score_start_cities(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        owners = view.owners
        neighbours = self._neighbours
        free = self.evaluator.evaluate_captures(view, seat, [city for city in neighbours if city not in owners])
        return [
            free[option.move] + NEIGHBOURS_SHARE * sum(map(free.get, neighbours[option.move], repeat(0.0)))
            for option in options
        ]

    def spending_penalty(self, view: View, option: Option, hand_size: int) -> float:
        """What playing the card now costs in later tricks of the hand, as a negative number of coins."""
        return -COINS_PER_CARD_POINT * cast(Card, option.move).value if hand_size > 1 else 0.0

    def _estimate_bid(
        self, view: View, option: Option, hand_size: int, to_come: int, is_high_stake: bool
    ) -> BidEstimate:
        bid = cast(Card, option.move)
        chance = option.chance or 0.0
        cost = option.price * self.evaluator.coin_value[seat_of(view)]
        if chance and option.strength is not None:
            chance *= self.survival_chance(view, bid, option.strength, hand_size, to_come, is_high_stake)
            if not self.losers_pay:
                cost *= chance
        return bid, option.price, chance, cost, bid.points * RAISE_TIEBREAK

    def score_bids(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        """For each bid: its chance to win times what is at stake, less its cost and the value of the card."""
        players = self.players
        hand_size = len(view.hand)
        to_come = view.still_to_play - 1
        leads = to_come == players - 1
        rival = (seat + 1) % players if leads else view.leading[-1]
        value = self.evaluator.action_values
        stakes: dict[str | None, tuple[float, float]] = {
            action: (value[action](view, seat), value[action](view, rival) / (players - 1))
            for action in dict.fromkeys(option.stake for option in options if option.chance)
            if action
        }
        scores = []
        for option in options:
            gain, loss = stakes.get(option.stake, (0.0, 0.0))
            _, _, chance, cost, tiebreak = self._estimate_bid(
                view, option, hand_size, to_come, loss * players > self.high_stake
            )
            penalty = self.spending_penalty(view, option, hand_size)
            scores.append(penalty + (chance * (gain + loss) - (loss if leads else 0.0)) - cost - tiebreak)
        return scores

    def make_stake_evaluator(self, view: View, seat: int, rival: int) -> Callable[[str, Card], tuple[float, float]]:
        """Gives what the seat gains if it wins an action with a card, and what it loses if the rival wins."""
        value = self.evaluator.action_values
        return lambda action, _: (value[action](view, seat), value[action](view, rival) / (self.players - 1))

    def auction_stake(self, view: View, seat: int, action: str, rival: int) -> tuple[float, float]:
        """How much better it is to win the trick than to let the rival win, and the most that the seat's card can
        reach.
        """
        value = self.evaluator.action_values[action]
        return value(view, seat) + value(view, rival) / (self.players - 1), self.rules.max_value

    def _score_raises(self, view: View, seat: int, options: Sequence[Option]) -> list[float]:
        rival = next(other for other in view.leading if other != seat)
        assert options[0].stake is not None
        stake, ceiling = self.auction_stake(view, seat, options[0].stake, rival)
        coin_value = self.evaluator.coin_value[seat]
        scores = []
        for option in options:
            points = option.move.points
            chance = option.chance or 0.0
            if points and (option.strength or 0) < ceiling:
                chance *= AUCTION_END_CHANCE
            cost = option.price * coin_value * (1 if self.losers_pay else chance)
            scores.append(chance * stake - cost - points * RAISE_TIEBREAK)
        return scores
