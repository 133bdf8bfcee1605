"""The bidding panel: each total that a card can be played for, with its price and what it would do in the trick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....engine.moves import PASS, Card
from ....engine.options import Option
from ....engine.view import View
from ....render.fragments import Pieces, text
from ....teach import previews
from ....text import explain_problem
from ..buttons import Choice

MOST_IN_ONE_ROW = 3


def why_not(view: View, move: str, lang: str) -> tuple[str, str] | None:
    """The reason and the rule that refuse a move, if any do."""
    refusal = view.refusal(move)
    return (explain_problem(refusal.problems[0]._replace(suggestion=None), lang), refusal.rule) if refusal else None


def ways_to_play(card: Card, options: Sequence[Option]) -> list[Option]:
    return [option for option in options if isinstance(option.move, Card) and option.move.card == card]


def _effect(view: View, option: Option, pieces: Pieces) -> str:
    if option.strength is None or not option.odds:
        return pieces.say("table.loses")
    if option.odds < 1:
        return pieces.say("table.ties", chance=previews.chance_text(option.odds, pieces.lang))
    return pieces.say("table.wins_so_far" if previews.can_be_answered(view) else "table.wins")


def _label(view: View, option: Option, pieces: Pieces, is_brief: bool) -> str:
    if option.move == PASS:
        return f"{pieces.say('pass')}\n{_effect(view, option, pieces)}"
    if option.strength is None:
        return pieces.say("table.offer_discard")
    price = pieces.say("table.coins", coins=option.price) if option.price else pieces.say("table.free")
    key = "brief" if is_brief else "raise" if option.move.points else "play"
    return pieces.say(f"table.offer_{key}", total=option.strength, price=price, effect=_effect(view, option, pieces))


def offers(
    view: View, ways: Sequence[Option], pieces: Pieces, play: Callable[[str], object], suggested: str | None
) -> list[Choice]:
    """An auction's answers need no card lifted first, so they are guarded against double clicks."""
    choices = []
    for way in ways:
        classes = "dy-offer" + " dy-raise" * bool(way.move.points) + " dy-suggested" * (way.move == suggested)
        classes += " dy-loses" if not way.odds else " dy-ties" if way.odds < 1 else " dy-wins"
        classes += " dy-one-of-four" * (len(ways) == 4)
        label = _label(view, way, pieces, len(ways) > MOST_IN_ONE_ROW)
        tip = pieces.narrator.move(way.move)
        choices.append(Choice(label, partial(play, way.move), classes, tip, once=view.phase == "raise"))
    return choices


def prompt(view: View, lifted: Card | None, ways: Sequence[Option], pieces: Pieces, sums: bool) -> str:
    """How the trick stands. For a lifted card, what it would play for, unless that is settled already."""
    say, narrator = pieces.say, pieces.narrator
    words = []
    if best := [play for play in view.trick if play.seat in view.leading]:
        key = "best_so_far" if best[0].strength == best[0].total else "strongest_so_far"
        words.append(say(f"table.{key}", total=best[0].strength, names=[pieces.names[play.seat] for play in best]))
    if lifted and ways and ways[0].strength not in (None, lifted.value):
        words.append(say("table.counts_for", card=narrator.value(lifted), strength=ways[0].strength))
    if view.phase == "raise":
        words.append(say("table.ask_raise"))
    elif not ways:
        options = view.options()
        hopeless = "discard" if all(each.strength is None for each in options) else "loser"
        asked = "lead" if not view.trick else "card" if any(each.odds for each in options) else hopeless
        words.append(say(f"table.ask_{asked}"))
    elif view.stake is None and lifted and (action := ways[0].stake) and ways[0].strength is not None:
        gain = previews.stake(view, view.seat or 0, action, narrator) if sums else ""
        words.append(say("table.stake_of_card", card=narrator.value(lifted), action=narrator.action(action)))
        words.append(say("if_won", gain=gain) if gain else "")
    else:
        words.append(say("table.ask_total" if len(ways) > 1 else "table.ask_again"))
    if view.rules.raise_paid_by == "winner" and any(way.price for way in ways):
        words.append(say("referee_winner_pays"))
    return text(" ".join(words))
