"""What a set of rules does to the game at large, found once by trying it in a game of our own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import sub
from statistics import fmean
from typing import NamedTuple, TypeVar

from ...engine.errors import DynastyError
from ...engine.game import Game
from ...engine.lookahead import final_scores, try_action, try_capture, try_trick, without
from ...engine.moves import Card
from ...engine.rules import MARKETS
from ...engine.view import View
from ..evaluator import IncomeForecast
from ..trials import evaluate_card_choices, lead_over_rivals, points_as_lead

# The most coins that a bot takes a city, a trick or the like to be worth, whatever it scores: coins spent on one
# cannot be spent on the next.
MAX_ACTION_VALUE = 600
PROBE_COINS = 600
PROBE_COIN_STEP = 100  # purses lie two steps apart, so that a step changes nobody's rank
PROBE_TRICKS = 30
MOVES_PER_TRICK = 20
MAX_INCOME_FACTOR = 10
T = TypeVar("T")


class ScoreConversion(NamedTuple):
    """How scores turn into coins.

    A coin is `scale` points. Of a seat's coins, the `scored_share` share counts through the score, and the rest as a
    means of
    raising. `sharing` is what a coin of each holder's adds to each fortune beyond that, and `coin_value` is for each
    seat what paying a coin costs it.
    """

    scale: float
    scored_share: float
    sharing: list[list[float]] | None
    coin_value: list[float]


class RulesProfile(NamedTuple):
    forecast: IncomeForecast
    conversion: ScoreConversion
    is_linear: bool  # a coin adds the same to the score, however many the seats hold
    partners: list[set[int]]  # for each seat, the others whose score is always the same as its own
    scoring_actions: frozenset[str]  # the deeds that change the score by more than their coins
    has_trick_effect: bool  # winning a trick has an effect besides its action
    has_card_effect: bool  # and that effect depends on the card
    card_taking_rules: frozenset[str]  # the rules for which the best card to pick has always been the weakest


def _call_or_default(find: Callable[[], T], usual: T) -> T:
    """A faulty rule is reported when it is really played, not when it is thought about."""
    try:
        return find()
    except DynastyError:
        return usual


def _play_probe_moves(game: Game, tricks: int) -> Iterator[View]:
    """Plays the first legal move until so many tricks are won and the next is to be led, or a rule fails."""
    with suppress(DynastyError):
        for _ in range(MOVES_PER_TRICK * (tricks + len(game.seats))):
            if game.to_move is None or (game.tricks >= tricks and game.phase == "bid"):
                return
            yield game.view(game.to_move)
            game.play(game.legal_moves()[0])


def _find_card_taking_rules(positions: Iterable[View]) -> frozenset[str]:
    weakest_was_best: dict[str, bool] = {}
    for view in positions:
        if view.question and view.question.kind == "card" and not view.question.may_pass:
            cards = [move for move in view.legal_moves() if isinstance(move, Card)]
            rule = view.question.action
            worths = _call_or_default(
                partial(evaluate_card_choices, view, cards, lambda trial: [*trial.coins]), [0.0] * len(cards)
            )
            points = [points_as_lead(view, card) for card in cards]
            if len(set(points)) > 1:
                is_so = worths[points.index(min(points))] == max(worths) > min(worths)
                weakest_was_best[rule] = weakest_was_best.get(rule, True) and is_so
    return frozenset(rule for rule, always in weakest_was_best.items() if always)


def _measure_time_steps(game: Game) -> float:
    """How far rules have moved the time token for each trick."""
    movers = {extra.id for extra in game.rules.extras if extra.kind not in ("card", "event")}
    return sum(event.kind == "time" and event.rule in movers for event in game.events) / max(1, game.tricks)


def _capture_any_city(view: View) -> View:
    free = [city for city in view.edition.cities if city not in view.owners and city != view.edition.capital]
    return try_capture(view, 0, free[0] if free else view.edition.capital)


def _measure_income_factor(view: View, action: str) -> float:
    """By how much the rules multiply what one more city adds to a trade."""

    def extra_income(hooks: Sequence[str]) -> int:
        before = without(view, hooks)
        richer = _capture_any_city(before)
        poor, rich = (try_action(each, 0, action).coins[0] - each.coins[0] for each in (before, richer))
        return rich - poor

    others = ("trick", "capture")
    usual = extra_income((*others, "income", "tax", "replaces"))
    return max(0.0, min(extra_income(others) / usual, MAX_INCOME_FACTOR)) if usual else 1.0


def _probe_coins(view: View, least: int) -> list[int]:
    return [least + 2 * PROBE_COIN_STEP * seat for seat in view.seats]


def _subtract(one: Sequence[float], other: Sequence[float]) -> list[float]:
    return [*map(sub, one, other)]


def _measure_score_per_coin(view: View, probe_coins: list[int]) -> list[list[float]]:
    """For each holder, what a coin of theirs adds to each seat's score."""
    usual = final_scores(view, probe_coins)
    richer = (
        [coins + PROBE_COIN_STEP * (seat == holder) for seat, coins in enumerate(probe_coins)] for holder in view.seats
    )
    return [[change / PROBE_COIN_STEP for change in _subtract(final_scores(view, coins), usual)] for coins in richer]


def _is_linear(view: View, per_coin: list[list[float]]) -> bool:
    probe_coins = _probe_coins(view, PROBE_COINS)
    for others in (_probe_coins(view, 0)[::-1], _probe_coins(view, 10 * PROBE_COINS)):
        added = _subtract(others, probe_coins)
        found = _subtract(final_scores(view, others), final_scores(view, probe_coins))
        for seat in view.seats:
            if abs(sum(per_coin[holder][seat] * added[holder] for holder in view.seats) - found[seat]) > 1:
                return False
    return True


def _find_partners(view: View) -> list[set[int]]:
    free = frozenset(view.edition.cities) - set(view.owners)
    maps = (
        [owned | free if seat == lucky else owned for seat, owned in enumerate(view.realms)] for lucky in view.seats
    )
    courses = list(zip(*(final_scores(view, _probe_coins(view, PROBE_COINS), realms) for realms in maps), strict=True))
    return [{other for other in view.rivals(seat) if courses[other] == courses[seat]} for seat in view.seats]


def _measure_action_scores(view: View) -> dict[str, float]:
    """For each kind of deed, the most that one changes the first seat's lead in the score, apart from the coins."""
    acting = without(view, ("trick", "replaces"))
    probe_coins = _probe_coins(view, PROBE_COINS)
    series: dict[str, list[Callable[[View], View]]] = {
        "city": [partial(try_capture, seat=0, city=city) for city in view.edition.cities],
        "yarlyk": [partial(try_action, winner=0, action="yarlyk")] * 2,
        "campaign": [
            partial(try_action, winner=0, action="campaign", dice=[*battle.faces][:1], target=id)
            for id, battle in view.edition.battles.items()
        ],
        "trick": [lambda _: try_trick(view, 0, view.deck[0])],
    }
    found = dict.fromkeys(series, 0.0)
    for action_kind, steps in series.items():
        position = acting
        before = final_scores(view, probe_coins)
        with suppress(DynastyError):
            for step in steps:
                if (position := step(position)).over:
                    break
                after = final_scores(position, probe_coins)
                found[action_kind] = max(found[action_kind], abs(lead_over_rivals(_subtract(after, before), 0)))
                before = after
    return found


def _make_conversion(per_coin: list[list[float]], dearest_deed: float, is_linear: bool) -> ScoreConversion:
    seats = range(len(per_coin))
    slopes = [lead_over_rivals(per_coin[seat], seat) for seat in seats]
    scale = max(abs(fmean(slopes)), dearest_deed / MAX_ACTION_VALUE) or 1 / MAX_ACTION_VALUE
    scored = abs(fmean(slopes)) / scale
    mixing = [[per_coin[holder][seat] / scale - scored * (seat == holder) for seat in seats] for holder in seats]
    coin_worth = [(slope if is_linear else fmean(slopes)) / scale + (1 - scored) for slope in slopes]
    return ScoreConversion(scale, scored, mixing if any(map(any, mixing)) else None, coin_worth)


def _trick_outcome(view: View, card: str | None) -> object:
    """How things stand once the first seat has won a trick with the card; or with none, how they stand now."""
    after = view if card is None else try_trick(view, 0, card)
    return final_scores(after), after.coins, after.realms, after.yarlyk, after.tax, after.time


def profile_rules(opening: Game) -> RulesProfile:
    game = opening.copy()
    hooks = {extra.kind for extra in opening.rules.extras}
    early = list(_play_probe_moves(game, 0))
    view = game.public_view()
    take_cards_away = _find_card_taking_rules([*early, *_play_probe_moves(game, PROBE_TRICKS)])
    as_printed = [[float(seat == holder) for seat in view.seats] for holder in view.seats]
    per_coin = _call_or_default(lambda: _measure_score_per_coin(view, _probe_coins(view, PROBE_COINS)), as_printed)
    action_scores = _call_or_default(lambda: _measure_action_scores(view), {"city": 0.0})
    is_linear = _call_or_default(lambda: _is_linear(view, per_coin), True)
    asked = dict.fromkeys(view.deck) if hooks & {"trick", "score", "end"} else ()
    outcomes = {_call_or_default(partial(_trick_outcome, view, card), None) for card in asked}
    yields = {
        action: _call_or_default(partial(_measure_income_factor, view, action), 1.0)
        for action in ("merchant", *MARKETS)
    }
    return RulesProfile(
        IncomeForecast(_measure_time_steps(game), yields),
        _make_conversion(per_coin, max(action_scores.values(), default=0), is_linear),
        is_linear,
        partners=_call_or_default(lambda: _find_partners(view), [set[int]() for _ in view.seats]),
        scoring_actions=frozenset(action_kind for action_kind, change in action_scores.items() if change),
        has_trick_effect="trick" in hooks
        or bool(outcomes - {_call_or_default(partial(_trick_outcome, view, None), None)}),
        has_card_effect=len(outcomes) > 1,
        card_taking_rules=take_cards_away,
    )
