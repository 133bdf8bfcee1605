"""Says why one move is better than another, from the view of the seat that chooses between them.

Both are played out to the end of the hand in the same sampled deals. The text gives what each does in this trick, and
then the largest difference between their results.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from statistics import fmean, stdev
from typing import NamedTuple

from ..bots.evaluator import CITY_RETENTION
from ..bots.incremental import Computation, require_turn, run_to_completion
from ..bots.steady import get_policy
from ..bots.trials import position_seed, seat_of
from ..engine import PASS, Card, Move, Option, View
from ..engine.lookahead import imagine
from ..engine.lookahead.trials import Trial, have_rivals_run_out
from ..text import say
from ..text.narrator import Narrator
from .previews import can_be_outbid, describe_stake, format_odds, known_options, target_kind

SAMPLES = 60
SLOW_RULE_SAMPLES = 12
MIN_Z_SCORE = 2.5  # a difference is mentioned only if it is this many standard errors
MIN_SHARE_GAP = 0.15  # a smaller one could vanish in rounding
SAME_CHANCE_GAP = 0.1
RIVAL_WEIGHT = 0.7  # what the strongest rival's loss of a coin is worth, relative to one's own gain
TIME_WEIGHT = 0.3  # the share of a lead that ending the game at once is taken to be worth
MIN_AMOUNT = 15
ROUNDING = 10


class _Results(NamedTuple):
    """A move's `option`, and where it has led by the end of the hand in each sample."""

    option: Option
    ends: list[Trial]


class _Difference(NamedTuple):
    """A message, its values, and roughly how many coins the difference is worth."""

    worth: float
    key: str
    values: dict[str, object]


def _play_out(view: View, moves: tuple[Move, Move]) -> Computation[list[_Results]]:
    require_turn(view)
    policy = get_policy(view)
    options = {option.move: option for option in known_options(view)}
    results = [_Results(options[move], []) for move in moves]
    for number in range(SLOW_RULE_SAMPLES if policy.evaluator.is_slow else SAMPLES):
        sample = imagine(view, position_seed(view, f"comparison/{number}"))
        for option, ends in results:
            ends.append(sample.play_out(option.move, policy.best_move)[0])
            yield None
    return results


def _trick_chance(view: View, results: _Results) -> float:
    """Exact if it can be. Otherwise it is sampled, and never quite 0 or 1."""
    chance = results.option.chance or 0.0
    if not chance or not can_be_outbid(view):
        return chance
    winners = (next((event.seat for event in end.new_events if event.kind == "trick"), None) for end in results.ends)
    return min(max(fmean(winner == view.seat for winner in winners), 0.01), 0.99)


def _round(number: float) -> int:
    return ROUNDING * round(number / ROUNDING)


def _how_often(chance: float, lang: str) -> str:
    key = "sure" if chance == 1 else "likely" if chance >= 0.95 else "seldom" if chance <= 0.05 else "maybe"
    return say(f"comparison.{key}", lang, times=min(max(round(10 * chance), 1), 9))


def _has_fixed_stake(view: View) -> bool:
    """Whether the action is the same whoever wins the trick."""
    return view.rules.action_from == "lead" and not view.rules.has_hook("stake")


def _partners(view: View) -> set[int]:
    return get_policy(view).evaluator.partners[seat_of(view)]


def _ends_game(view: View, results: _Results) -> bool:
    """Whether the card or raise makes this trick the last in every sample, and no later card can change the action."""
    if view.phase == "target" or (can_be_outbid(view) and not _has_fixed_stake(view)):
        return False
    return all(end.over and end.tricks == view.tricks + 1 for end in results.ends)


def _is_told_by_ending(view: View, better: _Results, worse: _Results) -> bool:
    """Whether the better move ends the game, and the other does not end it with the same results for the seat."""
    wins, other_wins = ([view.seat in end.winners for end in each.ends] for each in (better, worse))
    return _ends_game(view, better) and not (_ends_game(view, worse) and wins == other_wins)


def _is_unopposed(view: View, move: Move) -> bool:
    """Whether it leads a colour that no rival can have."""
    is_plain_lead = not view.trick and not view.rules.extras and view.rules.follow_colour
    return is_plain_lead and isinstance(move, Card) and have_rivals_run_out(view, move)


def _may_raise_later(view: View, option: Option) -> bool:
    return view.rules.raising == "auction" and view.phase == "bid" and option.strength is not None


def _trick_message(view: View, option: Option, chance: float) -> str:
    """The key of the sentence on what a card or a raise does in this trick."""
    everyone_pays = view.rules.raise_paid_by == "all"
    if chance:
        return "takes" if not option.price else "pays" if everyone_pays or chance == 1 else "pays_if_won"
    if _may_raise_later(view, option):
        return "trails"
    if option.price and everyone_pays:
        return "wastes_in_team" if _partners(view) else "wastes"
    return "gives_up_in_team" if _partners(view) else "gives_up" if _has_fixed_stake(view) else "gives_up_trick"


def _describe_target(view: View, option: Option, subject: str, lang: str) -> str:
    if option.move == PASS and not (view.question and view.question.id):
        return say("comparison.declines", lang, move=subject)
    if option.odds is None or option.gain is None or option.gain <= 0:
        return ""
    how = say("comparison.sure" if option.odds == 1 else "comparison.odds", lang, odds=format_odds(option.odds, lang))
    is_rivals = view.owners.get(option.move) not in (None, view.seat, *_partners(view))
    key = "battle" if target_kind(view) == "battle" else "city_held" if is_rivals else "city"
    return say(f"comparison.{key}", lang, move=subject, gain=option.gain, how=how)


def _describe_move(view: View, results: _Results, subject_key: str, narrator: Narrator) -> list[str]:
    """Sentences on what the move does in this trick. Nothing may be known, as for the answer to a user's question."""
    lang = narrator.lang
    subject = say(f"comparison.{subject_key}", lang)
    option, ends = results
    if view.phase not in ("bid", "raise"):
        return [_describe_target(view, option, subject, lang)]
    if _ends_game(view, results):
        wins = fmean(view.seat in end.winners for end in ends)
        key = {1.0: "ends_won", 0.0: "ends_lost"}.get(wins, "ends_open")
        values = {"who": narrator.name(view.seat), "how": _how_often(wins, lang)}
        return [say(f"comparison.{key}", lang, move=subject, move_lower=subject.lower(), **values)]
    chance = _trick_chance(view, results)
    key = _trick_message(view, option, chance)
    action = narrator.action_name(option.stake or "")
    text = say(f"comparison.{key}", lang, move=subject, action=action, cost=option.price, how=_how_often(chance, lang))
    if _is_unopposed(view, option.move):
        return [text, say("comparison.unopposed", lang)]
    if (
        chance
        and option.price
        and option.stake
        and (gain := describe_stake(view, seat_of(view), option.stake, narrator))
    ):
        return [text, say("comparison.if_won", lang, gain=gain)]
    return [text]


def _differ_only_in_card(view: View, played: _Results, better: _Results) -> bool:
    first = played.option
    second = better.option
    return (
        view.phase == "bid"
        and isinstance(first.move, Card)
        and isinstance(second.move, Card)
        and first.move.card != second.move.card
        and first.price == second.price
        and (first.strength == second.strength or view.rules.raising != "auction")
        and (first.stake == second.stake or not (first.chance or second.chance))
        and abs(_trick_chance(view, played) - _trick_chance(view, better)) < SAME_CHANCE_GAP
    )


def _find_differences(view: View, played: _Results, better: _Results, narrator: Narrator) -> Iterator[_Difference]:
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

    def coins(of: int) -> float:
        return gain(lambda end: end.coins[of])

    def profit(of: int) -> float:
        return gain(lambda end: end.profit(of))

    decisive = 10 * max(*view.coins, 100)
    for key, holds, sign in (("won", is_won, 1), ("lost", is_lost, -1)):
        if (gap := sign * gain(holds)) >= MIN_SHARE_GAP:
            yield _Difference(decisive * gap, key, shares(holds))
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
    lead = view.coins[seat] - max(view.coins[each] for each in view.rivals(seat))
    if (worth := TIME_WEIGHT * lead * gain(lambda end: end.time) / (len(view.timeline) - 1 - view.time)) > 0:
        yield _Difference(worth, "sooner" if lead > 0 else "later", {})


def _describe_difference(view: View, played: _Results, better: _Results, after: str, narrator: Narrator) -> str:
    found = max(_find_differences(view, played, better, narrator), key=lambda each: each.worth, default=None)
    if found is None:
        return ""
    return say(f"comparison.{found.key}", narrator.lang, after=after, who=narrator.name(view.seat), **found.values)


def _join(sentences: list[str], lang: str) -> str:
    return " ".join(filter(None, dict.fromkeys(sentences))) or say("coach.own", lang)


def _name_card(results: _Results, narrator: Narrator) -> str:
    assert isinstance(results.option.move, Card)
    return narrator.format_move(results.option.move.card)


def compute_difference(view: View, played: Move, better: Move, narrator: Narrator) -> Computation[str]:
    """`explain_difference` as a computation that pauses."""
    own, best = yield from _play_out(view, (played, better))
    if _differ_only_in_card(view, own, best):
        cards = {"kept": _name_card(own, narrator), "spent": _name_card(best, narrator)}
        sentences = [say("comparison.keeps", narrator.lang, **cards)]
    else:
        sentences = [*_describe_move(view, own, "played", narrator), *_describe_move(view, best, "better", narrator)]
    if not _is_told_by_ending(view, best, own):
        after = say("comparison.after_better", narrator.lang)
        sentences.append(_describe_difference(view, own, best, after, narrator))
    return _join(sentences, narrator.lang)


def explain_difference(view: View, played: Move, better: Move, narrator: Narrator) -> str:
    """A few sentences on why the move `played` is worse than a `better` one. Both are among the view's legal moves."""
    return run_to_completion(compute_difference(view, played, better, narrator))


def compute_drawback(view: View, played: Move, better: Move, narrator: Narrator) -> Computation[str]:
    """Like `compute_difference`, but it does not give the better move away."""
    own, best = yield from _play_out(view, (played, better))
    sentences = _describe_move(view, own, "this", narrator)
    if _differ_only_in_card(view, own, best):
        sentences.append(say("comparison.spends", narrator.lang, spent=_name_card(own, narrator)))
    after = say("comparison.after_best", narrator.lang)
    return _join([*sentences, _describe_difference(view, own, best, after, narrator)], narrator.lang)


def compute_advantage(view: View, played: Move, worse: Move, narrator: Narrator) -> Computation[str]:
    """A few sentences on why the move `played` is better than a `worse` one."""
    own, other = yield from _play_out(view, (played, worse))
    sentences = _describe_move(view, own, "this", narrator)
    if not _is_told_by_ending(view, own, other):
        after = say("comparison.compared", narrator.lang, other=narrator.format_move(worse, target_kind(view)))
        sentences.append(_describe_difference(view, other, own, after, narrator))
    return _join(sentences, narrator.lang)
