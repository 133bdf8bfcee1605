"""Finds out how users' rules change the game, by trying them once in a short game of our own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import sub
from statistics import fmean
from typing import NamedTuple, TypeVar

from ...engine import Card, DynastyError, Game, Move, View
from ...engine.fastpath.unchecked_view import is_rule_asking
from ...engine.lookahead import final_scores, try_action, try_capture, try_trick, without
from ...engine.lookahead.trials import HookOrReplaces
from ...engine.moves import QuestionId
from ...engine.randomness import seed_global_random
from ...engine.rules import MARKETS
from ..answers import try_answers
from ..evaluator import IncomeForecast
from ..trials import in_fixed_order, lead_over_rivals, points_as_lead

# The most that a bot values one city, trick or the like at, however much it scores: it must keep coins for the next.
MAX_ACTION_VALUE = 600
PROBE_COINS = 600
PROBE_COIN_STEP = 100  # seats' coins are set two steps apart, so that adding a step changes nobody's rank
PROBE_TRICKS = 30
MOVES_PER_TRICK = 20
MAX_INCOME_FACTOR = 10
T = TypeVar("T")


class ScoreConversion(NamedTuple):
    """How to convert scores to coins.

    A coin equals `scale` points. `scored_share` is the share of a coin's value that comes from the score; the rest
    comes from paying for raises. `sharing[holder][seat]` is what one of the holder's coins adds to a seat's value
    beyond that, as between partners. `coin_value` is what paying a coin costs each seat.
    """

    scale: float
    scored_share: float
    sharing: list[list[float]] | None
    coin_value: list[float]


class RulesProfile(NamedTuple):
    """What a bot needs to know about users' rules: how they change incomes, scores and the worth of a trick."""

    forecast: IncomeForecast
    conversion: ScoreConversion
    is_linear: bool  # a coin adds the same to the score, however many the seats hold
    partners: list[set[int]]  # for each seat, the others whose score is always the same as its own
    scoring_actions: frozenset[str]  # the actions that change the score by more than their coins
    has_trick_effect: bool  # winning a trick has an effect besides its action
    has_card_effect: bool  # and that effect depends on the card
    card_taking_questions: frozenset[QuestionId]  # those for which the best card to pick has always been the weakest
    has_secrets: bool  # a rule deals secrets


def _call_or_default(find: Callable[[], T], default: T) -> T:
    """The function's result, or the default if a user's rule fails. That is reported when it is really played."""
    try:
        return find()
    except DynastyError:
        return default


def _play_probe_moves(game: Game, tricks: int) -> Iterator[View]:
    """Plays the first legal move until so many tricks are won and the next is to be led, or a rule fails."""
    with suppress(DynastyError):
        for _ in range(MOVES_PER_TRICK * (tricks + len(game.seats))):
            if game.to_move is None or (game.tricks >= tricks and game.phase == "bid"):
                return
            yield (view := game.view(game.to_move))
            game.play((in_fixed_order(game.legal_moves()) if is_rule_asking(view) else game.legal_moves())[0])


def _find_card_taking_questions(positions: Iterable[View]) -> frozenset[QuestionId]:
    """The questions that ask for a card, have no later effect, and whose best answer was always the weakest card."""
    weakest_was_best: dict[QuestionId, bool] = {}
    for view in positions:
        if (question := view.question) and question.id and question.kind == "card" and not question.may_pass:
            values, has_later_effect = _call_or_default(
                partial(try_answers, view, lambda trial: [*trial.coins]), (dict[Move, float](), True)
            )
            points = {move: points_as_lead(view, move) for move in values if isinstance(move, Card)}
            if has_later_effect:
                weakest_was_best[question.id] = False
            elif len(set(points.values())) > 1:
                is_weakest_best = (
                    values[min(points, key=points.__getitem__)] == max(values.values()) > min(values.values())
                )
                weakest_was_best[question.id] = weakest_was_best.get(question.id, True) and is_weakest_best
    return frozenset(id for id, always in weakest_was_best.items() if always)


def _measure_time_steps(game: Game) -> float:
    """How far users' rules have moved the time token, on average for a trick."""
    movers = {extra.id for extra in game.rules.extras if extra.kind not in ("card", "event")}
    return sum(event.kind == "time" and event.rule in movers for event in game.events) / max(1, game.tricks)


def _capture_any_city(view: View) -> View:
    free = [city for city in view.edition.cities if city not in view.owners and city != view.edition.capital]
    return try_capture(view, 0, free[0] if free else view.edition.capital)


def _measure_income_factor(view: View, action: str) -> float:
    """The factor by which the rules scale what one more city adds to this action's income."""

    def extra_income(hooks: Sequence[HookOrReplaces]) -> int:
        before = without(view, hooks)
        richer = _capture_any_city(before)
        poor, rich = (try_action(each, 0, action).coins[0] - each.coins[0] for each in (before, richer))
        return rich - poor

    others: tuple[HookOrReplaces, ...] = ("trick", "capture")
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
        [owned | free if seat == receiver else owned for seat, owned in enumerate(view.realms)]
        for receiver in view.seats
    )
    scores_by_seat = list(
        zip(*(final_scores(view, _probe_coins(view, PROBE_COINS), realms) for realms in maps), strict=True)
    )
    return [
        {other for other in view.rivals(seat) if scores_by_seat[other] == scores_by_seat[seat]} for seat in view.seats
    ]


def _measure_action_scores(view: View) -> dict[str, float]:
    """For each kind of action, the most that it changes the first seat's lead in the score, apart from coins."""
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


def _make_conversion(per_coin: list[list[float]], largest_action_score: float, is_linear: bool) -> ScoreConversion:
    seats = range(len(per_coin))
    slopes = [lead_over_rivals(per_coin[seat], seat) for seat in seats]
    scale = max(abs(fmean(slopes)), largest_action_score / MAX_ACTION_VALUE) or 1 / MAX_ACTION_VALUE
    scored = abs(fmean(slopes)) / scale
    sharing = [[per_coin[holder][seat] / scale - scored * (seat == holder) for seat in seats] for holder in seats]
    coin_value = [(slope if is_linear else fmean(slopes)) / scale + (1 - scored) for slope in slopes]
    return ScoreConversion(scale, scored, sharing if any(map(any, sharing)) else None, coin_value)


def _trick_outcome(view: View, card: str | None) -> object:
    """The state after the first seat wins a trick with the card; with no card, the state now."""
    after = view if card is None else try_trick(view, 0, card)
    return final_scores(after), after.coins, after.realms, after.yarlyk, after.tax, after.time


def has_any_effect(new_game: Game) -> bool:
    """Whether a short game goes otherwise under users' rules than without them."""

    def course(game: Game) -> object:
        return [(view.legal_moves(), view.coins, view.realms) for view in _play_probe_moves(game, PROBE_TRICKS)]

    plain = Game(len(new_game.seats), new_game.rules.replace(extras=()), new_game.edition, new_game.seed)
    with seed_global_random(0):  # users' rules must not use up the real game's random numbers
        return course(new_game.copy()) != course(plain)


def profile_rules(new_game: Game) -> RulesProfile:
    """Measures the effects of users' rules by playing a copy of the game. A probe that fails gives a default."""
    game = new_game.copy()
    hooks = {kind for extra in new_game.rules.extras for kind in extra.kinds}
    early = list(_play_probe_moves(game, 0))
    view = game.public_view()
    card_taking_questions = _find_card_taking_questions([*early, *_play_probe_moves(game, PROBE_TRICKS)])
    default_per_coin = [[float(seat == holder) for seat in view.seats] for holder in view.seats]
    per_coin = _call_or_default(
        lambda: _measure_score_per_coin(view, _probe_coins(view, PROBE_COINS)), default_per_coin
    )
    action_scores = _call_or_default(lambda: _measure_action_scores(view), {"city": 0.0})
    is_linear = _call_or_default(lambda: _is_linear(view, per_coin), True)
    asked = dict.fromkeys(view.deck) if hooks & {"trick", "score", "end"} else ()
    outcomes = {_call_or_default(partial(_trick_outcome, view, card), None) for card in asked}
    income_factors = {
        action: _call_or_default(partial(_measure_income_factor, view, action), 1.0)
        for action in ("merchant", *MARKETS)
    }
    return RulesProfile(
        IncomeForecast(_measure_time_steps(game), income_factors),
        _make_conversion(per_coin, max(action_scores.values(), default=0), is_linear),
        is_linear,
        partners=_call_or_default(lambda: _find_partners(view), [set[int]() for _ in view.seats]),
        scoring_actions=frozenset(action_kind for action_kind, change in action_scores.items() if change),
        has_trick_effect="trick" in hooks
        or bool(outcomes - {_call_or_default(partial(_trick_outcome, view, None), None)}),
        has_card_effect=len(outcomes) > 1,
        card_taking_questions=card_taking_questions,
        has_secrets=any(map(game.secrets, game.seats)),
    )
