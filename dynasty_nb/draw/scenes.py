"""Pieces laid out together, for pictures that stand still."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.moves import Card
from ..engine.view import View
from ..text import say
from ..text.log import Narrator
from . import cards, mats
from .lettering import fitted, shortened
from .map.atlas import atlas_of
from .shapes import Paint, Picture, Shape, Text, rectangle
from .style import CHALK, CLOTH, FELT, SEPIA
from .tracks import battles_picture, timeline_picture

GAP = 6


def in_hand_order(view: View) -> list[Card]:
    return sorted(view.hand, key=lambda card: (view.edition.colours.index(card.colour), card.value))


def stacked(pictures: Sequence[Picture]) -> Picture:
    shapes, y = [], 0.0
    for picture in pictures:
        shapes.append(picture.at(0, y))
        y += picture.height + GAP
    description = " ".join(picture.description for picture in pictures)
    return Picture(max(picture.width for picture in pictures), y - GAP, shapes, description)


def _row(pictures: Sequence[Picture], caption: str, ground: str, ink: str, largest: float) -> Picture:
    """Cards side by side under a caption, in as many lines as they need."""
    width, height, in_line = pictures[0].width + 3, pictures[0].height + 3, min(len(pictures), 6)
    scale = min(largest, (mats.WIDTH - 12) / (width * in_line))
    total = 26 + -(-len(pictures) // in_line) * height * scale
    shapes: list[Shape] = [
        rectangle(0, 0, mats.WIDTH, total, Paint(ground), 8),
        Text(9, 16, shortened(caption, mats.WIDTH - 18, 12), 12, ink),
    ]
    for at, picture in enumerate(pictures):
        line, column = divmod(at, in_line)
        shapes.append(picture.at(7 + column * width * scale, 22 + line * height * scale, scale))
    return Picture(mats.WIDTH, total, shapes, f"{caption}. {', '.join(each.description for each in pictures)}.")


def board_picture(view: View, narrator: Narrator) -> Picture:
    """The timeline and the map."""
    the_map = atlas_of(view.edition, narrator.lang).picture(view.owners, narrator.names)
    return stacked([timeline_picture(view, narrator), the_map])


def trick_picture(view: View, narrator: Narrator) -> Picture:
    """The trick under way, or the last one."""
    lang, places = narrator.lang, cards.trick_places(view)
    caption = say("ui.stake", lang, action=narrator.action(view.stake)) if view.stake else say("ui.this_trick", lang)
    return _row([cards.place_picture(place, narrator) for place in places], caption, FELT, CHALK, 0.7)


def side_picture(view: View, narrator: Narrator, battles: bool = True) -> Picture:
    """The mats, the battles, the trick under way and the seat's hand, where there are any."""
    lang = narrator.lang
    parts = [mats.mats_picture(view, narrator, turn=view.to_move)]
    if battles and view.edition.battles:
        parts.append(battles_picture(view, lang))
    if view.trick:
        parts.append(trick_picture(view, narrator))
    if view.seat is not None and view.hand:
        faces = [cards.card_face(card, narrator) for card in in_hand_order(view)]
        parts.append(_row(faces, say("ui.hand_of", lang, who=narrator.names[view.seat]), CLOTH, SEPIA, 0.75))
    return stacked(parts)


def _result(view: View, narrator: Narrator) -> Picture:
    words = say("ui.won", narrator.lang, names=[narrator.names[seat] for seat in view.winners])
    line, size = fitted(words, mats.WIDTH - 18, 16, 9, bold=True)
    shapes: list[Shape] = [rectangle(0, 0, mats.WIDTH, 40, Paint(FELT), 8), Text(9, 25, line, size, CHALK, bold=True)]
    return Picture(mats.WIDTH, 40, shapes, words)


def table_picture(view: View, narrator: Narrator) -> Picture:
    """All that the view shows."""
    board, side = board_picture(view, narrator), side_picture(view, narrator)
    if view.over:
        side = stacked([side, _result(view, narrator)])
    width, height = board.width + side.width + 3 * GAP, max(board.height, side.height) + 2 * GAP
    shapes: list[Shape] = [
        rectangle(0, 0, width, height, Paint(CLOTH), 10),
        board.at(GAP, GAP),
        side.at(board.width + 2 * GAP, GAP),
    ]
    return Picture(width, height, shapes, f"{board.description} {side.description}")
