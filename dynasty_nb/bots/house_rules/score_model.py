"""The seats' scores under users' rules, converted to coins; and the actions that those rules can affect."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import repeat
from operator import add, mul, sub

from ...engine import DynastyError, View
from ...engine.lookahead import attack_odds, final_scores, without
from ...engine.rules import MARKETS
from ..evaluator import CITY_RETENTION, Evaluator
from .rules_profile import RulesProfile

ATTACKS_PER_PAYOUT = 0.12  # how often a border city is attacked, for each time that its owner collects its profit
INLAND_EXPOSURE = 0.3  # and how much less often one that no rival can reach yet
_TAXED_ACTIONS = frozenset(("merchant", *MARKETS, "gain", "all_collect"))
_AFFECTED_ACTIONS = _TAXED_ACTIONS | {"city", "campaign", "treasure", "gift", "yarlyk", "all_pay", "yarlyk_returns"}


class ScoreModel:
    """An action here is a card or a timeline event, and "city" stands for any way of taking one.

    Users' rules run during the `hooked_actions`. The `scoring_actions` change the score by more than the coins that
    they pay. Both need trials, as do all actions if one seat's coins count for another: together those are the
    `simulated_actions`. For the `paying_actions` it is often enough to count coins. `base` is an evaluator that ignores
    all hooks.
    """

    def __init__(self, initial_view: View, profile: RulesProfile) -> None:
        extras = initial_view.rules.extras
        self.players = len(initial_view.seats)
        self.base = Evaluator(without(initial_view), profile.forecast)
        self._conversion = profile.conversion
        self.extra_ids = {extra.id for extra in extras}
        self.hooks = {kind for extra in extras for kind in extra.kinds}
        self.replaced_actions = {extra.replaces for extra in extras if extra.replaces}
        self.has_custom_score = bool(self.hooks & {"score", "end"})
        self.has_shared_coins = profile.conversion.sharing is not None
        self._sharing = profile.conversion.sharing or [[0.0] * self.players] * self.players
        self.partners = profile.partners
        self.hooked_actions = set(_TAXED_ACTIONS if self.hooks & {"income", "tax"} else ())
        self.paying_actions = set() if self.has_custom_score else self.hooked_actions.copy()
        self.hooked_actions |= {"city"} if "capture" in self.hooks else set()
        if self.hooked_actions or self.replaced_actions or self.has_custom_score or self.hooks & {"targets", "roll"}:
            self.hooked_actions |= self.base.custom_actions
        self.scoring_actions = profile.scoring_actions if profile.is_linear else _AFFECTED_ACTIONS
        self.simulated_actions = (
            self.hooked_actions | self.scoring_actions | (_AFFECTED_ACTIONS if self.has_shared_coins else set())
        )
        self.changed_actions = self._find_changed_actions(initial_view)
        self._adjusts_values = self.has_custom_score or "roll" in self.hooks
        self._is_linear = profile.is_linear
        self._has_secrets = profile.has_secrets
        self._has_one_token = initial_view.rules.city_tokens == "one"
        self._scores_for_ownership = lru_cache(maxsize=1 << 12)(partial(final_scores, initial_view, None))
        self._cached_capture_adjustment = lru_cache(maxsize=256)(self._compute_capture_adjustment)

    def _find_changed_actions(self, view: View) -> list[set[str]]:
        """For each place of the time token, the cards whose value may differ from what `base` gives."""
        changed = self.simulated_actions | self.base.custom_actions
        if "city" in changed or self.hooks & {"targets", "roll"}:
            changed |= {"city", "key", "annex"}
        if "roll" in self.hooks or ("city" in changed and view.rules.campaign == "as_city"):
            changed.add("campaign")
        ahead = (*view.timeline[1:], view.timeline[-1])
        return [changed | self.replaced_actions | ({"time"} if step.event in changed else set()) for step in ahead]

    def is_ownership_based(self, view: View) -> bool:
        """Whether what a city adds to the score depends only on who owns which city, and so can be cached."""
        return (
            self._is_linear
            and "city" not in self.hooked_actions
            and not ("city" in self.scoring_actions and (view.memory or view.marks or self._has_secrets))
        )

    def capture_adjustment(self, view: View, winner: int, city: str) -> list[float]:
        """What taking the city adds to each seat's value because of users' rules. Only if it `is_ownership_based`."""
        return self._cached_capture_adjustment(view.realms, view.time, winner, city, view.owners.get(city))

    def _compute_capture_adjustment(
        self, realms: tuple[frozenset[str], ...], time: int, winner: int, city: str, owner: int | None
    ) -> list[float]:
        after = [*realms]
        after[winner] = frozenset((city,)) if self._has_one_token else realms[winner] | {city}
        if owner is not None:
            after[owner] -= {city}
        change = [0.0] * self.players
        if "city" in self.scoring_actions:
            scores = map(sub, self._scores_for_ownership(tuple(after)), self._scores_for_ownership(realms))
            change = [each / self._conversion.scale for each in scores]
        if self.has_shared_coins:
            territory_value = self.base.territory_value
            for seat in (winner,) if owner is None else (winner, owner):
                change = self.add_shared_coins(
                    seat, territory_value(after[seat], time) - territory_value(realms[seat], time), change
                )
        return change

    def add_shared_coins(self, holder: int, coins: float, so_far: list[float] | None = None) -> list[float]:
        """Adds what these coins of the holder's bring every seat, beyond what they do in the plain game."""
        added = map(mul, self._sharing[holder], repeat(coins))
        return [*map(add, so_far, added)] if so_far else [*added]

    def add_all_shared_coins(self, coins: Iterable[float], so_far: list[float] | None = None) -> list[float] | None:
        for holder, held in enumerate(coins):
            if held:
                so_far = self.add_shared_coins(holder, held, so_far)
        return so_far

    def score_adjustments(self, view: View) -> list[float]:
        """What users' rules add to each seat's value by the formulas: through its score, and its cities' defence."""
        by_score = self.score_surplus(view)
        return [*map(add, by_score, self._defence_values(view))] if "roll" in self.hooks else by_score

    def _defence_values(self, view: View) -> list[float]:
        """For each seat, the income that it can expect to keep because `roll` rules make its cities harder to take."""
        base = self.base
        values = [0.0] * self.players
        payouts = base.payouts[view.time]
        at_risk = ATTACKS_PER_PAYOUT * payouts * CITY_RETENTION * payouts / 2  # on average, half is left by then
        with suppress(DynastyError):  # a faulty rule is reported when it is really played
            attackers = {city: seat for seat in view.seats for city in view.targets(seat)}
            for city, owner in view.owners.items() if not view.over else ():
                odds = attack_odds(view, attackers.get(city, (owner + 1) % self.players), city)
                saved = base.attack_odds[True, city == base.edition.capital] - odds.numerator / odds.denominator
                exposure = 1 if city in attackers else INLAND_EXPOSURE
                values[owner] += saved * exposure * at_risk * base.city_profits[city]
        return values

    def score_surplus(self, view: View) -> list[float]:
        """What the score adds if the game ends now."""
        try:
            scores = final_scores(view) if self.has_custom_score else None
        except DynastyError:  # a faulty rule is reported when it is really played
            scores = None
        if scores is None:
            return [0.0] * self.players
        coins = view.coins
        scale = self._conversion.scale
        is_over = view.phase == "over"
        scored = 1 if is_over else self._conversion.scored_share
        surplus = [score / scale - scored * held for score, held in zip(scores, coins, strict=True)]
        if self.has_shared_coins and not is_over:
            return self.add_all_shared_coins(map(sub, self.base.seat_values(view), coins), surplus) or surplus
        return surplus

    def seat_values(self, view: View) -> list[float]:
        seat_values = self.base.seat_values(view)
        return [*map(add, seat_values, self.score_adjustments(view))] if self._adjusts_values else seat_values
