"""How two moves differ in the later tricks of the hand, and at its end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from statistics import fmean, stdev
from typing import NamedTuple

from ...bots.evaluator import CITY_RETENTION
from ...bots.steady import get_policy
from ...bots.trials import seat_of
from ...engine import Card, Event, View
from ...engine.lookahead.trials import Trial
from ...text import say
from ...text.narrator import Narrator
from .playouts import MoveResults, describe_frequency

MIN_Z_SCORE = 2.5  # a difference is mentioned only if it is this many standard errors
MIN_SHARE_GAP = 0.15  # a smaller one could vanish in rounding
RIVAL_WEIGHT = 0.7  # what the strongest rival's loss of a coin is worth, relative to one's own gain
TIME_WEIGHT = 0.3  # the share of a lead that ending the game at once is taken to be worth
MIN_AMOUNT = 15
ROUNDING = 10
MIN_TELLING_SHARE = 0.5  # of the samples, for a later trick to be given as the reason
CAPITAL_WEIGHT = 2  # so that the capital is named, and not just the profit that it brings


class _Difference(NamedTuple):
    """A message, its values, and roughly how many coins the difference is worth."""

    worth: float
    key: str
    values: dict[str, object]


def _round(number: float) -> int:
    return ROUNDING * round(number / ROUNDING)


def _find_differences(
    view: View, played: MoveResults, better: MoveResults, narrator: Narrator
) -> Iterator[_Difference]:
    """The ways in which the better move has clearly done better by the end of the hand."""
    seat = seat_of(view)
    evaluator = get_policy(view).evaluator

    def gain(measure: Callable[[Trial], float]) -> float:
        gaps = [measure(one) - measure(other) for one, other in zip(better.ends, played.ends, strict=True)]
        return fmean(gaps) if abs(fmean(gaps)) > MIN_Z_SCORE * stdev(gaps) / len(gaps) ** 0.5 else 0.0

    def shares(holds: Callable[[Trial], bool]) -> dict[str, object]:
        return {
            "played": _round(100 * fmean(map(holds, played.ends))),
            "better": _round(100 * fmean(map(holds, better.ends))),
        }

    def is_won(end: Trial) -> bool:
        return end.over and seat in end.winners

    def is_lost(end: Trial) -> bool:
        return end.over and seat not in end.winners

    def has_yarlyk(end: Trial) -> bool:
        return end.yarlyk == seat

    def holds_capital(end: Trial) -> bool:
        return end.owners.get(view.edition.capital) == seat

    def has_lost_capital(end: Trial) -> bool:
        return end.owners.get(view.edition.capital) not in (None, seat)

    def coins(of: int) -> float:
        return gain(lambda end: end.coins[of])

    def profit(of: int) -> float:
        return gain(lambda end: end.profit(of))

    decisive = 10 * max(*view.coins, 100)
    for key, holds, sign in (("won", is_won, 1), ("lost", is_lost, -1)):
        if (gap := sign * gain(holds)) >= MIN_SHARE_GAP:
            # No shares: from so few samples, they could contradict the chance to win that is shown beside them.
            yield _Difference(decisive * gap, key, {})
    if view.rules.has_hook("score", "end"):
        return  # more coins need not be better
    values = evaluator.seat_values(view)
    rival = max(view.rivals(seat), key=values.__getitem__)
    other = narrator.name(rival)
    payouts = CITY_RETENTION * fmean(evaluator.payouts[end.time] for end in better.ends)
    for key, amount, worth_of_one in (
        ("own_coins", coins(seat), 1.0),
        ("rival_coins", -coins(rival), RIVAL_WEIGHT),
        ("own_profit", profit(seat), payouts),
        ("rival_profit", -profit(rival), RIVAL_WEIGHT * payouts),
    ):
        if amount >= MIN_AMOUNT:
            yield _Difference(amount * worth_of_one, key, {"amount": _round(amount), "other": other})
    if (gap := gain(has_yarlyk)) >= MIN_SHARE_GAP:
        taxed = sum(map(view.profit, view.rivals(seat))) * view.tax[seat] / 100
        yield _Difference(gap * taxed * evaluator.taxed_payouts[view.time], "yarlyk", shares(has_yarlyk))
    capital = view.edition.capital
    for key, holds, sign in (("capital", holds_capital, 1), ("rival_capital", has_lost_capital, -1)):
        if view.phase == "bid" and (gap := sign * gain(holds)) >= MIN_SHARE_GAP:  # for a target it would be obvious
            worth = CAPITAL_WEIGHT * gap * evaluator.city_profits[capital] * payouts
            yield _Difference(worth, key, shares(holds) | {"city": view.edition.cities[capital].name})
    lead = view.coins[seat] - max(view.coins[each] for each in view.rivals(seat))
    if (worth := TIME_WEIGHT * lead * gain(lambda end: end.time) / (len(view.timeline) - 1 - view.time)) > 0:
        yield _Difference(worth, "sooner" if lead > 0 else "later", {})


def describe_difference(view: View, played: MoveResults, better: MoveResults, after: str, narrator: Narrator) -> str:
    """The largest clear difference at the end of the hand, in a sentence that opens with `after`. It may be empty."""
    found = max(_find_differences(view, played, better, narrator), key=lambda each: each.worth, default=None)
    if found is None:
        return ""
    return say(f"comparison.{found.key}", narrator.lang, after=after, who=narrator.name(view.seat), **found.values)


def _later_tricks(view: View, end: Trial) -> list[Event]:
    return [event for event in end.new_events if event.kind == "trick"][view.phase != "target" :]


def describe_later_trick(view: View, played: MoveResults, better: MoveResults, narrator: Narrator) -> str:
    """Names a later trick that is the point of the `better` card. Empty if there is none."""
    spent = played.option.move
    other = better.option.move
    if view.phase != "bid" or not isinstance(spent, Card) or not isinstance(other, Card) or spent.card == other.card:
        return ""

    def wins_with_kept_card(end: Trial) -> bool:
        plays = (play for trick in _later_tricks(view, end) for play in trick.plays if play.seat == trick.seat)
        return any(play.seat == view.seat and play.card == spent.card for play in plays)

    def loses_own_lead(end: Trial) -> bool:
        return any(trick.plays[0].seat == view.seat != trick.seat for trick in _later_tricks(view, end)[:1])

    lang = narrator.lang
    is_highest = spent.value > other.value and view.hand.count(spent.card) == 1
    if is_highest and (share := fmean(map(wins_with_kept_card, better.ends))) >= MIN_TELLING_SHARE:
        how = describe_frequency(min(share, 0.99), lang)
        return say("comparison.kept_card_wins", lang, card=narrator.format_move(spent.card), how=how)
    if not better.option.chance and (share := fmean(map(loses_own_lead, played.ends))) >= MIN_TELLING_SHARE:
        return say("comparison.loses_lead", lang, how=describe_frequency(min(share, 0.99), lang))
    return ""
