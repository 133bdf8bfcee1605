"""Pieces laid out together, for pictures that stand still."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..engine.moves import Card
from ..engine.public_state import Public
from ..engine.view import View
from ..text import say
from ..text.narrator import Narrator
from . import cards, player_mats
from .colours import CHALK, CLOTH, FELT, SEPIA
from .map.renderer import atlas_of
from .shapes import Paint, Picture, Shape, Text, rectangle
from .text_layout import fitted, shortened
from .timeline_and_battles import battles_picture, timeline_picture

GAP = 6


def in_hand_order(view: View) -> list[Card]:
    return sorted(view.hand, key=lambda card: (view.edition.colours.index(card.colour), card.value))


def stacked(pictures: Sequence[Picture], gap: float = GAP) -> Picture:
    shapes, y = [], 0.0
    for picture in pictures:
        shapes.append(picture.at(0, y))
        y += picture.height + gap
    description = " ".join(picture.description for picture in pictures)
    return Picture(max(picture.width for picture in pictures), y - gap, shapes, description)


def side_by_side(pictures: Sequence[Picture], gap: float = GAP) -> Picture:
    shapes, x = [], 0.0
    for picture in pictures:
        shapes.append(picture.at(x, 0))
        x += picture.width + gap
    description = " ".join(picture.description for picture in pictures)
    return Picture(x - gap, max(picture.height for picture in pictures), shapes, description)


def scaled(picture: Picture, width: float) -> Picture:
    scale = width / picture.width
    return Picture(width, picture.height * scale, [picture.at(0, 0, scale)], picture.description)


def on_ground(picture: Picture, colour: str = CLOTH, margin: float = GAP) -> Picture:
    width, height = picture.width + 2 * margin, picture.height + 2 * margin
    shapes: list[Shape] = [rectangle(0, 0, width, height, Paint(colour), 10), picture.at(margin, margin)]
    return Picture(width, height, shapes, picture.description)


def _row(pictures: Sequence[Picture], caption: str, ground: str, ink: str, largest: float) -> Picture:
    """Cards side by side under a caption, in as many lines as they need."""
    width, height, in_line = pictures[0].width + 3, pictures[0].height + 3, min(len(pictures), 6)
    scale = min(largest, (player_mats.WIDTH - 12) / (width * in_line))
    total = 26 + -(-len(pictures) // in_line) * height * scale
    shapes: list[Shape] = [
        rectangle(0, 0, player_mats.WIDTH, total, Paint(ground), 8),
        Text(9, 16, shortened(caption, player_mats.WIDTH - 18, 12), 12, ink),
    ]
    for at, picture in enumerate(pictures):
        line, column = divmod(at, in_line)
        shapes.append(picture.at(7 + column * width * scale, 22 + line * height * scale, scale))
    return Picture(player_mats.WIDTH, total, shapes, f"{caption}. {', '.join(each.description for each in pictures)}.")


def board_picture(view: View, narrator: Narrator) -> Picture:
    """The timeline and the map."""
    the_map = atlas_of(view.edition, narrator.lang).picture(view.owners, narrator.names)
    return stacked([timeline_picture(view, narrator), the_map])


def trick_picture(view: View, narrator: Narrator, largest: float = 0.7) -> Picture:
    """The trick under way, or the last one."""
    lang, places = narrator.lang, cards.trick_places(view)
    caption = say("ui.stake", lang, action=narrator.action(view.stake)) if view.stake else say("ui.this_trick", lang)
    return _row([cards.place_picture(place, narrator) for place in places], caption, FELT, CHALK, largest)


def hand_picture(view: View, narrator: Narrator) -> Picture:
    faces = [cards.card_face(card, narrator) for card in in_hand_order(view)]
    return _row(faces, say("ui.hand_of", narrator.lang, who=narrator.names[view.seat or 0]), CLOTH, SEPIA, 0.75)


def excerpt(
    view: View,
    narrator: Narrator,
    shows: Collection[str],
    others: Collection[Public] = (),
    ringed: Collection[str] = (),
) -> list[Picture]:
    """Just the pieces that a lesson or a dispute `shows`, all as wide as a mat. What differs in `others` is lit."""
    parts = []
    if "timeline" in shows:
        parts.append(scaled(timeline_picture(view, narrator), player_mats.WIDTH))
    if "trick" in shows and (view.trick or view.tricks):
        parts.append(trick_picture(view, narrator, 0.85))
    if "map" in shows:
        the_map = atlas_of(view.edition, narrator.lang).picture(view.owners, narrator.names, ringed)
        parts.append(scaled(the_map, player_mats.WIDTH))
    if "battles" in shows:
        parts.append(battles_picture(view, narrator.lang))
    if player_mats.are_among(shows):
        parts.append(player_mats.mats_picture(view, narrator, others=others, shows=shows))
    return parts


def side_picture(view: View, narrator: Narrator, battles: bool = True) -> Picture:
    """The mats, the battles, the trick under way and the seat's hand, where there are any."""
    lang = narrator.lang
    parts = [player_mats.mats_picture(view, narrator, turn=view.to_move)]
    if battles and view.edition.battles:
        parts.append(battles_picture(view, lang))
    if view.trick:
        parts.append(trick_picture(view, narrator))
    if view.seat is not None and view.hand:
        parts.append(hand_picture(view, narrator))
    return stacked(parts)


def _result(view: View, narrator: Narrator) -> Picture:
    words = narrator.result(view.winners)
    line, size = fitted(words, player_mats.WIDTH - 18, 16, 9, bold=True)
    shapes: list[Shape] = [
        rectangle(0, 0, player_mats.WIDTH, 40, Paint(FELT), 8),
        Text(9, 25, line, size, CHALK, bold=True),
    ]
    return Picture(player_mats.WIDTH, 40, shapes, words)


def table_picture(view: View, narrator: Narrator) -> Picture:
    """All that the view shows."""
    board, side = board_picture(view, narrator), side_picture(view, narrator)
    if view.over:
        side = stacked([side, _result(view, narrator)])
    return on_ground(side_by_side([board, side]))
