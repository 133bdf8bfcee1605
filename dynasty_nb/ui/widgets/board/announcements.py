"""What a screen reader says: cards by their full names, and a sentence for each thing that happens.

A live region must exist before its text changes, and a widget's HTML is replaced as a whole. So panel.js keeps one
region for each panel, and copies into it every new element that has the attribute `data-news`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ....engine import Card, Event
from ....engine.moves import Play
from ....render.cards import TrickSlot, latest_trick_index
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer


def describe_card(card: Card, renderer: HtmlRenderer) -> str:
    """A card's colour, value and action in words, such as "red 4, City"."""
    action = renderer.narrator.action_name(card.action)
    colour = renderer.narrator.colour_name(card.colour)
    return renderer.say("table.card_name", colour=colour, value=card.value, action=action)


def describe_play(play: Play, renderer: HtmlRenderer) -> str:
    """Who played which card, and what it counts for."""
    parts = [describe_card(play.card, renderer)]
    if play.points:
        parts.append(renderer.say("table.card_raised", total=play.move.total))
    if play.strength is None:
        parts.append(renderer.say("discard"))
    elif play.strength != play.total:
        parts.append(renderer.say("table.card_counts", strength=play.strength))
    return renderer.say("table.card_played", who=renderer.names[play.seat], card=", ".join(parts))


def describe_slot(slot: TrickSlot, renderer: HtmlRenderer) -> str:
    """One seat's part in a trick."""
    if slot.play is None:
        return renderer.say("table.card_awaited", who=renderer.names[slot.seat])
    sentences = [describe_play(slot.play, renderer)]
    if slot.rolls:
        faces = [
            face if counted is None else renderer.say("log.face_counts_as", face=face, counted=counted)
            for face, _, counted in slot.rolls
        ]
        sentences.append(renderer.say("table.card_dice", faces=faces))
    if slot.is_best:
        sentences.append(renderer.say("table.card_wins" if slot.has_won else "table.card_best"))
    return " ".join(sentences)


def _sentences(events: Sequence[Event], start: int, renderer: HtmlRenderer) -> Iterator[tuple[str, str]]:
    """Each sentence about `events[start:]`, after a key that stays the same as the game goes on."""
    narrator = renderer.narrator
    for has_cards, group in groupby(range(start, len(events)), lambda at: bool(events[at].plays)):
        run = list(group)
        if not has_cards:
            for number, line in enumerate(narrator.narrate([events[at] for at in run])):
                yield f"{run[0]}.{number}", line.text
            continue
        for at in run:
            event = events[at]
            if event.kind == "trick":
                action = narrator.action_name(event.action or "")
                yield str(at), f"{renderer.say('story.won', who=narrator.name(event.seat), action=action)}."
            else:
                yield str(at), describe_play(event.plays[0], renderer)


def announcements_html(events: Sequence[Event], renderer: HtmlRenderer) -> Html:
    """The last two tricks, which are as many as can be played between two turns of one player."""
    earlier = events[: latest_trick_index(events)]
    previous = latest_trick_index(earlier)
    start = previous if previous < len(earlier) else 0
    return join(tag("p", text, data_news=key) for key, text in _sentences(events, start, renderer))
