"""Values actions in one position under users' rules: each has its formula's value, plus an `Adjustment`.

Trials take most of a bot's time, so each action gets the cheapest kind that can show what the rules do to it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import sub

from ...engine import Card, DynastyError, View
from ...engine.events import coin_changes
from ...engine.fastpath.idle_rules import are_income_rules_idle
from ...engine.fastpath.rule_payments import find_rule_payments
from ...engine.fastpath.unchecked_view import as_real_view
from ...engine.lookahead import attack_odds, battle_odds, try_action, try_capture, try_target, try_trick, without
from ...engine.lookahead.trials import Trial, find_outcome_dice
from ...engine.rules import MARKETS
from ..evaluator import CITY_RETENTION
from ..trials import Dice, expected_values, lead_over_rivals
from .score_model import ScoreModel

_TRADES = ("merchant", *MARKETS)
Adjustment = list[float]  # for each seat, how much better it does than the plain game's formulas say
ViewTrialRunner = Callable[[View, Dice], Trial]


class ActionEvaluator:
    """Values the actions of one view. A rule that fails in a trial is ignored until it fails in real play."""

    __slots__ = ("_cached_base_view", "_current_adjustments", "_current_values", "_model", "_view")

    def __init__(self, model: ScoreModel, view: View) -> None:
        self._model = model
        self._view = view
        self._cached_base_view: View | None = None
        self._current_adjustments: list[float] | None = None
        self._current_values: list[float] | None = None

    def _real_view(self) -> View:
        """A trial would make one itself, but then each would make its own."""
        self._view = as_real_view(self._view)
        return self._view

    def _base_view(self) -> View:
        self._cached_base_view = self._cached_base_view or without(self._real_view())
        return self._cached_base_view

    def _action_view(self) -> View:
        """The view without `trick` rules. They run whatever the action is, so `trick_advantage` values them."""
        return without(self._real_view(), ("trick",)) if "trick" in self._model.hooks else self._real_view()

    def _subtract_current_adjustments(self, seat_values: list[float]) -> Adjustment:
        self._current_adjustments = self._current_adjustments or self._model.score_adjustments(self._view)
        return [*map(sub, seat_values, self._current_adjustments)]

    def _adjust_by_trials(self, attempt: ViewTrialRunner) -> Adjustment:
        model = self._model
        with_rules = expected_values(partial(attempt, self._action_view()), model.seat_values)
        plain = expected_values(partial(attempt, self._base_view()), model.base.seat_values)
        return self._subtract_current_adjustments([*map(sub, with_rules, plain)])

    def _adjust_by_capture_payments(self, attempt: ViewTrialRunner) -> Adjustment | None:
        """A cheaper way, for when coins decide the game and the rules only move coins."""
        model = self._model
        after = attempt(self._action_view(), ())
        events = [event for event in after.new_events if event.rule in model.extra_ids]
        if after.question or any(event.kind != "pay" for event in events):
            return self._adjust_by_trials(attempt)
        return [*coin_changes(events, model.players)] if events else None

    def _compute_adjustment(
        self, action_kind: str, attempt: ViewTrialRunner, is_exact: bool = False
    ) -> Adjustment | None:
        """None if the rules change nothing. Unless `is_exact`, it skips actions that the profile found not to score."""
        model = self._model
        try:
            if action_kind in model.hooked_actions:
                is_simple = action_kind == "city" and not model.has_custom_score
                return self._adjust_by_capture_payments(attempt) if is_simple else self._adjust_by_trials(attempt)
            if action_kind in model.scoring_actions or (is_exact and model.has_custom_score):
                return self._subtract_current_adjustments(model.score_adjustments(attempt(self._action_view(), ())))
            if model.has_shared_coins:
                self._current_values = self._current_values or model.base.seat_values(self._view)
                after = model.base.seat_values(attempt(self._action_view(), ()))
                return model.add_all_shared_coins(map(sub, after, self._current_values))
        except DynastyError:
            pass
        return None

    def capture_adjustment(self, winner: int, city: str, is_exact: bool = False) -> Adjustment | None:
        """The adjustment for taking the city with no dice."""
        if not is_exact and self._model.is_ownership_based(self._view):
            try:
                return self._model.capture_adjustment(self._view, winner, city)
            except DynastyError:
                pass  # the rule may depend on more than who owns which city
        return self._compute_adjustment("city", lambda view, dice: try_capture(view, winner, city, dice), is_exact)

    def start_adjustment(self, seat: int, city: str) -> Adjustment | None:
        """The adjustment for starting in the city. `capture` rules do not run for a start city."""
        bare = without(self._view, ("capture", "trick"))
        return self._compute_adjustment("start", lambda _, dice: try_capture(bare, seat, city, dice), is_exact=True)

    def victory_adjustment(self, winner: int, battle: str, is_exact: bool = False) -> Adjustment | None:
        """The adjustment for winning the battle."""
        if "campaign" in self._model.replaced_actions:
            return None

        def win(view: View, _: Dice) -> Trial:
            dice = find_outcome_dice(view, winner, battle, is_battle=True).get(True, ())
            return try_action(view, winner, "campaign", dice, battle)

        return self._compute_adjustment("campaign", win, is_exact)

    def _attack_chance(self, winner: int, city: str, is_held: bool) -> float:
        plain = self._model.base
        is_capital = city == plain.edition.capital
        if "roll" in self._model.hooks and (is_held or is_capital):
            with suppress(DynastyError):
                return float(attack_odds(self._view, winner, city))
        return plain.attack_odds[is_held, is_capital]

    def _best_battle(self, winner: int) -> tuple[str, float]:
        """The battle with the greatest mean prize, and the chance to win it."""
        view = self._view
        battles = view.edition.battles
        chances = {battle: len(battles[battle].faces) / 6 for battle in view.battles}
        if "roll" in self._model.hooks:
            with suppress(DynastyError):
                chances = {battle: float(battle_odds(view, winner, battle)) for battle in view.battles}
        return max(chances.items(), key=lambda each: each[1] * battles[each[0]].prize)

    def _evaluate_best_city(self, winner: int, by_dice: bool) -> tuple[float, Adjustment | None]:
        """The value and adjustment of the best city in reach. Only the capital and each owner's richest are tried.

        If no rule depends on cities, only the richest one that is not a partner's is tried.
        """
        model = self._model
        plain = self._model.base
        view = self._view
        try:
            reach = view.targets(winner)
        except DynastyError:
            reach = ()
        payouts = CITY_RETENTION * plain.payouts[view.time]
        if "city" not in model.simulated_actions and "roll" not in model.hooks:
            return plain.best_capture_gains(view, winner, reach)[0 if by_dice else 1] * payouts, None
        do_cities_matter = "city" in model.scoring_actions or "city" in model.hooked_actions
        partners = model.partners[winner]
        owners = view.owners
        capital = plain.edition.capital
        free, held = plain.capture_gains(view, winner)
        richest: dict[object, tuple[float, str]] = {}
        for city in reach:
            owner = owners.get(city)
            group = (
                (city if city == capital else owner)
                if do_cities_matter
                else "partner"
                if owner in partners
                else "other"
            )
            prize = (free if owner is None else held)[city][1]
            if by_dice:
                prize *= self._attack_chance(winner, city, owner is not None)
            if group not in richest or prize > richest[group][0]:
                richest[group] = (prize, city)
        if not do_cities_matter and "other" in richest:
            richest.pop("partner", None)
        best = None if by_dice and richest else 0.0
        chosen: tuple[float, Adjustment | None] = (0.0, None)
        for prize, city in richest.values():
            value = formula = max(prize, 0.0) * payouts
            if change := self.capture_adjustment(winner, city) if "city" in model.simulated_actions else None:
                odds = self._attack_chance(winner, city, city in owners) if by_dice else 1
                change = [odds * each for each in change]
                value += lead_over_rivals(change, winner)
            if best is None or value > best:
                best = value
                chosen = (formula, change)
        return chosen

    def evaluate_action(self, action: str, winner: int) -> tuple[float, Adjustment | None]:
        """The action's value by the formula, and what users' rules add to it for each seat."""
        model = self._model
        view = self._view
        formula = model.base.action_values[action]
        if action in model.replaced_actions:
            return formula(self._base_view(), winner), self._replacement_adjustment(action, winner)
        action_kind = view.timeline[view.time + 1].event if action == "time" else action
        if action_kind == "campaign" and not view.battles and view.rules.campaign == "as_city":
            return self.evaluate_action("city", winner)
        if action_kind in ("city", "key", "annex"):
            is_plain = "city" not in model.simulated_actions and model.hooks.isdisjoint(("targets", "roll"))
            return (
                (formula(view, winner), None)
                if is_plain
                else self._evaluate_best_city(winner, by_dice=action_kind == "city")
            )
        value = formula(self._base_view() if action_kind in model.base.custom_actions else view, winner)
        if action_kind == "campaign" and view.battles and "roll" in model.hooks:
            battle, odds = self._best_battle(winner)
            value = odds * view.edition.battles[battle].prize
        if action_kind not in model.simulated_actions or (action_kind == "campaign" and not view.battles):
            return value, None
        if action_kind in model.paying_actions:
            if action in _TRADES and are_income_rules_idle(view, winner, self._trade_income(action, winner)):
                return value, None
            if (payments := find_rule_payments(view, winner, action)) is not None:
                return value, [*payments] or None
        if action_kind in ("campaign", "treasure") and action_kind not in model.scoring_actions:
            return value, model.add_shared_coins(winner, value)  # they only pay the winner
        if (
            action_kind in _TRADES
            and action_kind not in model.hooked_actions
            and action_kind not in model.scoring_actions
        ):
            income = self._trade_income(action_kind, winner)
            holder = view.yarlyk
            tax = income * view.tax_rates[winner] / 100
            return value, model.add_shared_coins(
                winner, income - tax, None if holder is None else model.add_shared_coins(holder, tax)
            )
        if action_kind == "campaign":
            battle, odds = self._best_battle(winner)
            return value, [odds * each for each in self.victory_adjustment(winner, battle) or ()] or None
        return value, self._compute_adjustment(action_kind, lambda each, dice: try_action(each, winner, action, dice))

    def _trade_income(self, action: str, winner: int) -> int:
        profit, bonus_count = self._model.base.income(self._view.realms[winner])
        return profit + bonus_count * (getattr(self._view.rules, action) if action in MARKETS else 0)

    def _replacement_adjustment(self, action: str, winner: int) -> Adjustment | None:
        try:
            return self._adjust_by_trials(lambda view, dice: try_action(view, winner, action, dice))
        except DynastyError:
            return None

    def _try_trick(self, winner: int, card: Card, dice: Dice) -> Trial:
        """If that leads to a built-in question which no rule bears on, the formulas answer it, and not more trials."""
        model = self._model
        after = try_trick(self._real_view(), winner, card, dice)
        question = after.question
        if question is None or question.id or question.kind != "city" or model.hooks != {"trick"}:
            return after
        options = after.options()
        values = model.base.evaluate_targets(after, options)
        return try_target(after, options[values.index(max(values))].move, dice)

    def trick_advantage(self, card: Card, seat: int, rival: int) -> float:
        """What the seat gains from `trick` and `score` rules if it wins the trick and the rival does not."""
        seat_values = self._model.seat_values
        try:
            won = expected_values(partial(self._try_trick, seat, card), seat_values)
            lost = expected_values(partial(self._try_trick, rival, card), seat_values)
        except DynastyError:
            return 0.0
        return lead_over_rivals(won, seat) - lead_over_rivals(lost, seat)
