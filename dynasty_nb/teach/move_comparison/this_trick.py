"""What a move does in the trick, or the action, that is under way."""

from __future__ import annotations

from statistics import fmean

from ...bots.steady import get_policy
from ...bots.trials import seat_of
from ...engine import PASS, Card, Move, Option, View
from ...engine.lookahead.trials import find_seats_without
from ...text import say
from ...text.narrator import Narrator
from ..previews import can_be_outbid, describe_stake, format_odds, target_kind
from .playouts import MoveResults, describe_frequency, trick_chance

SAME_CHANCE_GAP = 0.1


def _has_fixed_stake(view: View) -> bool:
    """Whether the action is the same whoever wins the trick."""
    return view.rules.action_from == "lead" and not view.rules.has_hook("stake")


def _partners(view: View) -> set[int]:
    return get_policy(view).evaluator.partners[seat_of(view)]


def _ends_game(view: View, results: MoveResults) -> bool:
    """Whether the card or raise makes this trick the last in every sample, and no later card can change the action."""
    if view.phase == "target" or (can_be_outbid(view) and not _has_fixed_stake(view)):
        return False
    return all(end.over and end.tricks == view.tricks + 1 for end in results.ends)


def is_told_by_ending(view: View, better: MoveResults, worse: MoveResults) -> bool:
    """Whether the better move ends the game, and the other does not end it with the same results for the seat."""
    wins, other_wins = ([view.seat in end.winners for end in each.ends] for each in (better, worse))
    return _ends_game(view, better) and not (_ends_game(view, worse) and wins == other_wins)


def _is_unopposed(view: View, move: Move) -> bool:
    """Whether it leads a colour that no rival can have."""
    if view.trick or not view.rules.follow_colour or not isinstance(move, Card):
        return False
    return len(find_seats_without(view, move.colour)) == len(view.seats) - 1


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


def describe_move(view: View, results: MoveResults, subject_key: str, narrator: Narrator) -> list[str]:
    """Sentences on what the move does in this trick. Nothing may be known, as for the answer to a user's question."""
    lang = narrator.lang
    subject = say(f"comparison.{subject_key}", lang)
    option, ends = results
    if view.phase not in ("bid", "raise"):
        return [_describe_target(view, option, subject, lang)]
    if _ends_game(view, results):
        wins = fmean(view.seat in end.winners for end in ends)
        key = {1.0: "ends_won", 0.0: "ends_lost"}.get(wins, "ends_open")
        return [say(f"comparison.{key}", lang, move=subject, who=narrator.name(view.seat))]
    is_unopposed = _is_unopposed(view, option.move)
    chance = 1.0 if is_unopposed else trick_chance(view, results)
    key = _trick_message(view, option, chance)
    action = narrator.action_name(option.stake or "")
    text = say(
        f"comparison.{key}", lang, move=subject, action=action, cost=option.price, how=describe_frequency(chance, lang)
    )
    if is_unopposed:
        return [text, say("comparison.unopposed", lang)]
    is_own_raise = chance and option.price and narrator.viewer in (None, view.seat)  # a stake is worded for "you"
    if is_own_raise and option.stake and (gain := describe_stake(view, seat_of(view), option.stake, narrator)):
        return [text, say("comparison.if_won", lang, gain=gain)]
    return [text]


def differ_only_in_card(view: View, played: MoveResults, better: MoveResults) -> bool:
    """Whether two cards cost the same and fare alike in this trick."""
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
        and abs(trick_chance(view, played) - trick_chance(view, better)) < SAME_CHANCE_GAP
    )
