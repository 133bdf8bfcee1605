"""The bidding panel: each total that a card can be played for, with its price and what it would do in the trick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....engine.moves import PASS, Card
from ....engine.options import Option
from ....engine.view import View
from ....render.fragments import HtmlRenderer
from ....teach import previews
from ....text import format_problem
from ..buttons import ButtonSpec

MAX_BIDS_PER_ROW = 3


def explain_refusal(view: View, move: str, lang: str) -> tuple[str, str] | None:
    """The reason and the rule that refuse a move, if any do."""
    refusal = view.refusal(move)
    return (format_problem(refusal.problems[0]._replace(suggestion=None), lang), refusal.rule) if refusal else None


def options_for_card(card: Card, options: Sequence[Option]) -> list[Option]:
    return [option for option in options if isinstance(option.move, Card) and option.move.card == card]


def _outcome_text(view: View, option: Option, pieces: HtmlRenderer) -> str:
    if option.strength is None or not option.odds:
        return pieces.say("table.loses")
    if option.odds < 1:
        return pieces.say("table.ties", chance=previews.format_odds(option.odds, pieces.lang))
    return pieces.say("table.wins_so_far" if previews.can_be_outbid(view) else "table.wins")


def _bid_label(view: View, option: Option, pieces: HtmlRenderer, is_brief: bool) -> str:
    if option.move == PASS:
        return f"{pieces.say('pass')}\n{_outcome_text(view, option, pieces)}"
    if option.strength is None:
        return pieces.say("table.offer_discard")
    price = pieces.say("table.coins", coins=option.price) if option.price else pieces.say("table.free")
    key = "brief" if is_brief else "raise" if option.move.points else "play"
    return pieces.say(
        f"table.offer_{key}", total=option.strength, price=price, effect=_outcome_text(view, option, pieces)
    )


def bid_buttons(
    view: View, ways: Sequence[Option], pieces: HtmlRenderer, play: Callable[[str], object], suggested: str | None
) -> list[ButtonSpec]:
    """An auction's answers need no card lifted first, so they are guarded against double clicks."""
    choices = []
    for way in ways:
        classes = "dy-offer" + " dy-raise" * bool(way.move.points) + " dy-suggested" * (way.move == suggested)
        classes += " dy-loses" if not way.odds else " dy-ties" if way.odds < 1 else " dy-wins"
        classes += " dy-one-of-four" * (len(ways) == 4)
        label = _bid_label(view, way, pieces, len(ways) > MAX_BIDS_PER_ROW)
        tip = pieces.narrator.format_move(way.move)
        choices.append(ButtonSpec(label, partial(play, way.move), classes, tip, once=view.phase == "raise"))
    return choices


def bid_prompt(view: View, selected: Card | None, ways: Sequence[Option], pieces: HtmlRenderer, sums: bool) -> str:
    """How the trick stands. For a lifted card, what it would play for, unless that is settled already."""
    say = pieces.say
    narrator = pieces.narrator
    words = []
    if best := [play for play in view.trick if play.seat in view.leading]:
        key = "best_so_far" if best[0].strength == best[0].total else "strongest_so_far"
        words.append(say(f"table.{key}", total=best[0].strength, names=[pieces.names[play.seat] for play in best]))
    if selected and ways and ways[0].strength not in (None, selected.value):
        words.append(say("table.counts_for", card=narrator.format_card_value(selected), strength=ways[0].strength))
    if view.phase == "raise":
        words.append(say("table.ask_raise"))
    elif not ways:
        options = view.options()
        hopeless = "discard" if all(each.strength is None for each in options) else "loser"
        asked = "lead" if not view.trick else "card" if any(each.odds for each in options) else hopeless
        words.append(say(f"table.ask_{asked}"))
    elif view.stake is None and selected and (action := ways[0].stake) and ways[0].strength is not None:
        gain = previews.describe_stake(view, view.seat or 0, action, narrator) if sums else ""
        words.append(
            say("table.stake_of_card", card=narrator.format_card_value(selected), action=narrator.action_name(action))
        )
        words.append(say("if_won", gain=gain) if gain else "")
    else:
        words.append(say("table.ask_total" if len(ways) > 1 else "table.ask_again"))
    if view.rules.raise_paid_by == "winner" and any(way.price for way in ways):
        words.append(say("referee_winner_pays"))
    return " ".join(words)
