"""The bidding panel: each total that a card can be played for, with its price and what it would do in the trick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....engine import PASS, Card, Option, View
from ....render.html_fragments import HtmlRenderer
from ....teach import previews
from ....text import format_problem
from ..buttons import ButtonSpec, css_classes

MAX_BIDS_PER_ROW = 3


def explain_refusal(view: View, move: str, lang: str) -> tuple[str, str] | None:
    """Returns why a move is illegal and the id of the rule that forbids it, or None if it is legal."""
    refusal = view.refusal(move)
    return (format_problem(refusal.problems[0]._replace(suggestion=None), lang), refusal.rule) if refusal else None


def _outcome_text(view: View, option: Option, renderer: HtmlRenderer) -> str:
    if option.strength is None or not option.odds:
        return renderer.say("table.loses")
    if option.odds < 1 and previews.are_odds_guessed(view):
        return renderer.say("table.ties_unknown")
    if option.odds < 1:
        return renderer.say("table.ties", chance=previews.format_odds(option.odds, renderer.lang))
    return renderer.say("table.wins_so_far" if previews.can_be_outbid(view) else "table.wins")


def _bid_label(option: Option, renderer: HtmlRenderer, is_brief: bool) -> str:
    if option.move == PASS:
        return renderer.say("pass")
    if option.strength is None:
        return renderer.say("table.offer_discard")
    price = renderer.say("table.coins", coins=option.price) if option.price else renderer.say("table.free")
    key = "brief" if is_brief else "raise" if option.move.points else "play"
    return renderer.say(f"table.offer_{key}", total=option.strength, price=price)


def bid_buttons(
    view: View,
    bids: Sequence[Option],
    renderer: HtmlRenderer,
    play: Callable[[str], object],
    suggested: str | None,
    shows_outcomes: bool,
) -> list[ButtonSpec]:
    """Returns a button for each bid. In an auction one click is a move, so the buttons ignore double clicks."""
    specs = []
    for bid in bids:
        base = "dy-offer dy-raise" if bid.move.points else "dy-offer"
        label = _bid_label(bid, renderer, is_brief=shows_outcomes and len(bids) > MAX_BIDS_PER_ROW)
        if shows_outcomes:
            base += " dy-loses" if not bid.odds else " dy-ties" if bid.odds < 1 else " dy-wins"
            label += f"\n{_outcome_text(view, bid, renderer)}"
        flags = {"suggested": bid.move == suggested, "one_of_four": len(bids) == 4, "one_of_many": len(bids) > 4}
        classes = css_classes(base, **flags)
        tip = renderer.narrator.format_move(bid.move)
        specs.append(ButtonSpec(label, partial(play, bid.move), classes, tip, once=view.phase == "raise"))
    return specs


def bid_prompt(view: View, selected: Card | None, bids: Sequence[Option], renderer: HtmlRenderer) -> str:
    """Returns the text above the bids: who leads, what the selected card counts for, and what to do next."""
    say = renderer.say
    narrator = renderer.narrator
    sentences = []
    if view.trick and not bids:
        sentences.append(say("table.colour_led", colour=view.trick[0].card.colour))
    if best := [play for play in view.trick if play.seat in view.leading]:
        key = "best_so_far" if best[0].strength == best[0].total else "strongest_so_far"
        sentences.append(
            say(f"table.{key}", total=best[0].strength, names=[renderer.names[play.seat] for play in best])
        )
    if selected and bids and bids[0].strength not in (None, selected.value):
        sentences.append(say("table.counts_for", card=narrator.format_card_value(selected), strength=bids[0].strength))
    if view.phase == "raise":
        sentences.append(say("table.ask_raise"))
    elif not bids:
        options = view.options()
        hopeless = "discard" if all(each.strength is None for each in options) else "loser"
        asked = "lead" if not view.trick else "card" if any(each.odds for each in options) else hopeless
        sentences.append(say(f"table.ask_{asked}"))
    elif view.stake is None and selected and (action := bids[0].stake) and bids[0].strength is not None:
        assert view.seat is not None
        gain = previews.describe_stake(view, view.seat, action, narrator)
        card = narrator.format_card_value(selected)
        sentences.append(say("table.stake_of_card", card=card, action=narrator.action_name(action)))
        sentences.append(say("if_won", gain=gain) if gain else "")
    else:
        sentences.append(say("table.ask_total" if len(bids) > 1 else "table.ask_again"))
    if view.rules.raise_paid_by == "winner" and any(bid.price for bid in bids):
        sentences.append(say("referee_winner_pays"))
    return " ".join(sentences)
