"""The actions of one position under users' rules. Each is worth what its plain formula says, and a `Change`.

Trials take most of a bot's time, so each action gets the cheapest that can show what the rules do to it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import sub

from ...engine.errors import DynastyError
from ...engine.events import coin_changes
from ...engine.lookahead import Trial, try_action, try_capture, try_trick, without
from ...engine.moves import Card
from ...engine.rules import MARKETS
from ...engine.view import View
from ..evaluator import CITY_KEPT
from ..trials import Dice, expected, lead_of
from .score_model import Standing

Change = list[float]  # for each seat, how much better it does than the plain game's formulas say
Attempt = Callable[[View, Dice], Trial]


class Weighing:
    """A rule that fails in a trial changes nothing: it is reported when it is really played."""

    __slots__ = ("_fortunes_now", "_plain_view", "_standing", "_surplus_now", "_view")

    def __init__(self, standing: Standing, view: View) -> None:
        self._standing, self._view = standing, view
        self._plain_view: View | None = None
        self._surplus_now: list[float] | None = None
        self._fortunes_now: list[float] | None = None

    def _plain(self) -> View:
        self._plain_view = self._plain_view or without(self._view)
        return self._plain_view

    def _acting(self) -> View:
        """The `trick` rules run whatever the action is, and are weighed apart."""
        return without(self._view, ("trick",)) if "trick" in self._standing.hooks else self._view

    def _less_surplus(self, fortunes: list[float]) -> Change:
        self._surplus_now = self._surplus_now or self._standing.surplus(self._view)
        return [*map(sub, fortunes, self._surplus_now)]

    def _by_whole_trials(self, attempt: Attempt) -> Change:
        standing = self._standing
        ruled = expected(partial(attempt, self._acting()), standing.fortunes)
        plain = expected(partial(attempt, self._plain()), standing.plain.fortunes)
        return self._less_surplus([*map(sub, ruled, plain)])

    def _by_payments(self, deed: str, attempt: Attempt) -> Change | None:
        """Where coins decide the game and the rules only move coins, as most do."""
        standing, after = self._standing, attempt(self._acting(), ())
        events = [event for event in after.new_events if deed != "city" or event.rule in standing.ids]
        if after.question or any(event.kind != "pay" for event in events):
            return self._by_whole_trials(attempt)
        if deed == "city":
            return [*coin_changes(events, standing.players)] if events else None
        is_by_rules = any(event.rule in standing.ids for event in events) or any(
            label in standing.ids for event in events if event.is_income for label, _ in event.detail
        )
        return [*map(sub, after.coins, attempt(self._plain(), ()).coins)] if is_by_rules else None

    def _change(self, deed: str, attempt: Attempt, is_exact: bool = False) -> Change | None:
        """None where the rules change nothing. Unless it `is_exact`, it trusts the survey on what the score counts."""
        standing = self._standing
        try:
            if deed in standing.hooked:
                is_simple = not standing.is_scored and deed in standing.simple
                return self._by_payments(deed, attempt) if is_simple else self._by_whole_trials(attempt)
            if deed in standing.counted or (is_exact and standing.is_scored):
                return self._less_surplus(standing.surplus(attempt(self._acting(), ())))
            if standing.is_mixed:
                self._fortunes_now = self._fortunes_now or standing.plain.fortunes(self._view)
                after = standing.plain.fortunes(attempt(self._acting(), ()))
                return standing.all_mixed(map(sub, after, self._fortunes_now))
        except DynastyError:
            pass
        return None

    def capture(self, winner: int, city: str, is_exact: bool = False) -> Change | None:
        """Of taking the city for sure."""
        if not is_exact and self._standing.goes_by_the_map(self._view):
            try:
                return self._standing.of_city(self._view, winner, city)
            except DynastyError:
                pass  # the rule may need more than the map
        return self._change("city", lambda view, dice: try_capture(view, winner, city, dice), is_exact)

    def start(self, seat: int, city: str) -> Change | None:
        """Of starting in the city, which is no capture."""
        bare = without(self._view, ("capture", "trick"))
        return self._change("start", lambda _, dice: try_capture(bare, seat, city, dice), is_exact=True)

    def victory(self, winner: int, battle: str, is_exact: bool = False) -> Change | None:
        if "campaign" in self._standing.replaced:
            return None
        face = min(self._view.edition.battles[battle].faces, default=1)
        return self._change("campaign", lambda view, _: try_action(view, winner, "campaign", (face,), battle), is_exact)

    def _best_city(self, winner: int, by_dice: bool) -> tuple[float, Change | None]:
        """Of the cities in reach, only the capital and the richest of each owner's are tried.

        If the rules care nothing for cities, it is just the richest that is not a partner's.
        """
        standing, plain, view = self._standing, self._standing.plain, self._view
        tells_apart, partners = "city" in standing.counted or "city" in standing.hooked, standing.partners[winner]
        owners, capital, (free, held) = view.owners, plain.edition.capital, plain.prizes(view, winner)
        richest: dict[object, tuple[float, str]] = {}
        try:
            reach = view.targets(winner)
        except DynastyError:
            reach = ()
        for city in reach:
            owner = owners.get(city)
            alike = (city if city == capital else owner) if tells_apart else "partner" if owner in partners else "other"
            prize = (free if owner is None else held)[city][not by_dice]
            if alike not in richest or prize > richest[alike][0]:
                richest[alike] = (prize, city)
        if not tells_apart and "other" in richest:
            richest.pop("partner", None)
        years, best = CITY_KEPT * plain.payouts[view.time], None if by_dice and richest else 0.0
        chosen: tuple[float, Change | None] = (0.0, None)
        for prize, city in richest.values():
            worth = formula = max(prize, 0.0) * years
            if change := self.capture(winner, city) if "city" in standing.tried else None:
                odds = plain.odds[city in owners, city == capital] if by_dice else 1
                change = [odds * each for each in change]
                worth += lead_of(change, winner)
            if best is None or worth > best:
                best, chosen = worth, (formula, change)
        return chosen

    def action(self, action: str, winner: int) -> tuple[float, Change | None]:
        standing, view = self._standing, self._view
        formula = standing.plain.worths[action]
        if action in standing.replaced:
            return formula(self._plain(), winner), self._replacement(action, winner)
        deed = view.timeline[view.time + 1].event if action == "time" else action
        if deed == "campaign" and not view.battles and view.rules.campaign == "as_city":
            return self.action("city", winner)
        if deed in ("city", "key", "annex"):
            is_plain = "city" not in standing.tried and "targets" not in standing.hooks
            return (formula(view, winner), None) if is_plain else self._best_city(winner, by_dice=deed == "city")
        worth = formula(self._plain() if deed in standing.plain.unfamiliar else view, winner)
        if deed not in standing.tried or (deed == "campaign" and not view.battles):
            return worth, None
        if deed in ("campaign", "treasure") and deed not in standing.counted:  # they pay the winner, and that is all
            return worth, standing.mixed(winner, worth)
        if deed in ("merchant", *MARKETS) and deed not in standing.hooked and deed not in standing.counted:
            (income, bonus_count), holder = standing.plain.income(view.realms[winner]), view.yarlyk
            income += bonus_count * getattr(view.rules, deed) if deed in MARKETS else 0
            tax = income * view.tax_rates[winner] / 100
            return worth, standing.mixed(winner, income - tax, None if holder is None else standing.mixed(holder, tax))
        if deed == "campaign":
            battle = max(view.battles, key=standing.plain.battle_worth.__getitem__)
            odds = len(view.edition.battles[battle].faces) / 6
            return worth, [odds * each for each in self.victory(winner, battle) or ()] or None
        return worth, self._change(deed, lambda each, dice: try_action(each, winner, action, dice))

    def _replacement(self, action: str, winner: int) -> Change | None:
        try:
            return self._by_whole_trials(lambda view, dice: try_action(view, winner, action, dice))
        except DynastyError:
            return None

    def trick_edge(self, card: Card, seat: int, rival: int) -> float:
        """How much better the seat does by the `trick` rules and the score if it wins the trick, and not the rival."""
        fortunes = self._standing.fortunes
        try:
            won = expected(partial(try_trick, self._view, seat, card), fortunes)
            lost = expected(partial(try_trick, self._view, rival, card), fortunes)
        except DynastyError:
            return 0.0
        return lead_of(won, seat) - lead_of(lost, seat)
