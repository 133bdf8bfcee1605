"""Explains why a hinted move is good. It uses only the player's view, and quotes the sums that would really be paid."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from ..bots.coach import GradedHint, Hint
from ..engine import PASS, Card, Option, View
from ..text import say
from ..text.narrator import Narrator
from .previews import can_be_outbid, describe_stake, format_odds, known_options, target_kind


def drop_redundant_hints(found: Sequence[GradedHint]) -> list[GradedHint]:
    """Drops a higher raise of a card if both it and a lower one are sure to win the trick or decide the game."""
    settled = [hint.move for hint, _ in found if hint.chance == 1 or hint.win_chance in (0, 1)]
    sure = [move for move in settled if isinstance(move, Card)]
    needless = {dear for cheap, dear in permutations(sure, 2) if cheap.card == dear.card and cheap.points < dear.points}
    return [each for each in found if each is found[0] or each.hint.move not in needless]


def explain_hint(view: View, hint: Hint, narrator: Narrator) -> str:
    """One or two sentences on why the hint's move is good."""
    option = next(option for option in known_options(view) if option.move == hint.move)
    if hint.chance is None:
        key, values = _explain_target(view, option, narrator)
        return say(f"coach.{key}", narrator.lang, **values)
    if _is_last_trick(view, option):
        outcome = {1.0: "won", 0.0: "lost"}.get(hint.win_chance, "open")
        return say(f"coach.{'last_trick' if view.trick else 'ends'}_{outcome}", narrator.lang)
    bid = _explain_bid(view, option, hint.chance, narrator)
    return f"{bid} {_explain_remaining_cards(view, option, narrator)}".strip()


def _is_last_trick(view: View, option: Option) -> bool:
    """Whether this trick ends the game, whoever wins it."""
    rules = view.rules
    is_stake_fixed = rules.action_from == "lead" and not rules.has_hook("stake")
    is_time = option.stake == "time" and all(extra.replaces != "time" for extra in rules.extras)
    return is_stake_fixed and is_time and view.timeline[view.time + 1].event == "end"


def _explain_remaining_cards(view: View, option: Option, narrator: Narrator) -> str:
    """Says whether the move keeps the hand's highest card for a later trick, which is often the reason for a hint."""
    playable = {move.card for move in view.legal_moves() if isinstance(move, Card)}
    if not isinstance(option.move, Card) or len(playable) < 2:
        return ""
    rest = list(view.hand)
    rest.remove(option.move.card)
    highest = max(rest, key=lambda card: card.value)
    if highest.value > option.move.value or not option.chance:
        return say("coach.keeps", narrator.lang, card=narrator.format_move(highest))
    return say("coach.spends", narrator.lang)


def _explain_target(view: View, option: Option, narrator: Narrator) -> tuple[str, dict[str, object]]:
    if option.move == PASS:
        return "decline", {}
    if option.odds is None or option.gain is None:
        return "own", {}
    values = {"gain": option.gain, "chance": format_odds(option.odds, narrator.lang)}
    if view.phase == "start":
        return "start", values | {"routes": len(view.edition.neighbours[option.move])}
    if target_kind(view) == "battle":
        return "battle", values
    owner = view.owners.get(option.move)
    key = "city" if owner is None else "city_held"
    return f"{key}_sure" if option.odds == 1 else key, values | {"other": narrator.name(owner)}


def _explain_bid(view: View, option: Option, chance: float, narrator: Narrator) -> str:
    assert option.stake is not None and view.to_move is not None
    lang = narrator.lang
    action = narrator.action_name(option.stake)
    if not chance:
        return say("coach.duck", lang, action=action)
    key = "sure" if chance == 1 and not can_be_outbid(view) else "likely" if chance > 0.94 else "maybe"
    how = say(f"coach.{key}", lang, times=max(1, round(chance * 10)))
    wins = say("coach.paid" if option.price else "coach.free", lang, action=action, how=how, cost=option.price)
    gain = describe_stake(view, view.to_move, option.stake, narrator)
    return f"{wins} {say('coach.if_won', lang, gain=gain)}" if gain else wins
