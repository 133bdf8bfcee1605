"""Still pictures composed of several parts of the table, and the functions that arrange pictures."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from ..engine import Card, View
from ..engine.public_state import PublicState
from ..text import say
from ..text.narrator import Narrator
from . import cards, player_mats
from .colours import CHALK, CLOTH, FELT, SEPIA
from .map.marks import city_marks, describe_mark, draw_marks, place_marks
from .map.renderer import get_map_renderer
from .mark_plates import draw_wide_plate
from .shapes import Paint, Picture, Shape, Text, rectangle
from .text_layout import fit_text, truncate_text
from .timeline_and_battles import draw_battles, draw_timeline

GAP = 6


def sort_hand(view: View) -> list[Card]:
    """The viewer's cards in display order: by colour, then by value."""
    return sorted(view.hand, key=lambda card: (view.edition.colours.index(card.colour), card.value))


def vstack(pictures: Sequence[Picture], gap: float = GAP) -> Picture:
    """The pictures one under another, aligned left."""
    shapes = []
    y = 0.0
    for picture in pictures:
        shapes.append(picture.to_group(0, y))
        y += picture.height + gap
    description = " ".join(picture.description for picture in pictures)
    return Picture(max((picture.width for picture in pictures), default=0), y - gap, shapes, description)


def hstack(pictures: Sequence[Picture], gap: float = GAP) -> Picture:
    """The pictures side by side, aligned at the top."""
    shapes = []
    x = 0.0
    for picture in pictures:
        shapes.append(picture.to_group(x, 0))
        x += picture.width + gap
    description = " ".join(picture.description for picture in pictures)
    return Picture(x - gap, max(picture.height for picture in pictures), shapes, description)


def scale_to_width(picture: Picture, width: float) -> Picture:
    """A copy that is enlarged or reduced to this width, keeping its proportions."""
    scale = width / picture.width
    return Picture(width, picture.height * scale, [picture.to_group(0, 0, scale)], picture.description)


def add_background(picture: Picture, colour: str = CLOTH, margin: float = GAP) -> Picture:
    """A larger picture: this one on a rounded rectangle of `colour`, with a `margin` on every side."""
    width = picture.width + 2 * margin
    height = picture.height + 2 * margin
    shapes: list[Shape] = [rectangle(0, 0, width, height, Paint(colour), 10), picture.to_group(margin, margin)]
    return Picture(width, height, shapes, picture.description)


def _draw_card_row(pictures: Sequence[Picture], caption: str, background: str, ink: str, largest: float) -> Picture:
    """Cards side by side under a caption, wrapped into rows and scaled by at most `largest`."""
    width = pictures[0].width + 3
    height = pictures[0].height + 3
    columns = min(len(pictures), 6)
    scale = min(largest, (player_mats.WIDTH - 12) / (width * columns))
    total = 26 + math.ceil(len(pictures) / columns) * height * scale
    shapes: list[Shape] = [
        rectangle(0, 0, player_mats.WIDTH, total, Paint(background), 8),
        Text(9, 16, truncate_text(caption, player_mats.WIDTH - 18, 12), 12, ink),
    ]
    for index, picture in enumerate(pictures):
        line, column = divmod(index, columns)
        shapes.append(picture.to_group(7 + column * width * scale, 22 + line * height * scale, scale))
    return Picture(player_mats.WIDTH, total, shapes, f"{caption}. {', '.join(each.description for each in pictures)}.")


def _draw_map(view: View, narrator: Narrator, ringed: Collection[str] = ()) -> Picture:
    """The map with its marks. Those that do not fit beside their cities are written out under it."""
    renderer = get_map_renderer(view.edition, narrator.lang)
    the_map = renderer.draw(view.owners, narrator.names, ringed)
    if not (marks := place_marks(renderer, city_marks(view, narrator))):
        return the_map
    layer = draw_marks(renderer, marks)
    description = f"{the_map.description}. {layer.description}."
    the_map = the_map._replace(shapes=[*the_map.shapes, *layer.shapes], description=description)
    cut = [describe_mark(renderer, mark.city, mark.text) for mark in marks if not mark.is_whole]
    return vstack([the_map, draw_wide_plate(cut, the_map.width)._replace(description="")]) if cut else the_map


def draw_board(view: View, narrator: Narrator) -> Picture:
    """The timeline and the map."""
    return vstack([draw_timeline(view, narrator), _draw_map(view, narrator)])


def draw_trick(view: View, narrator: Narrator, largest: float = 0.7, shows_outcomes: bool = True) -> Picture:
    """The current trick, or the one just finished. Its cards are scaled by at most `largest`."""
    lang = narrator.lang
    places = cards.trick_slots(view, shows_outcomes=shows_outcomes)
    caption = say("ui.this_trick", lang)
    if view.trick and not shows_outcomes:
        caption = say("table.leader", lang, who=narrator.name(view.trick[0].seat))
    elif view.stake:
        caption = say("ui.stake", lang, action=narrator.action_name(view.stake))
    return _draw_card_row([cards.draw_trick_slot(place, narrator) for place in places], caption, FELT, CHALK, largest)


def draw_hand(view: View, narrator: Narrator) -> Picture:
    """The viewer's cards. The view must be that of a seat which holds some."""
    assert view.seat is not None
    faces = [cards.draw_card_face(card, narrator) for card in sort_hand(view)]
    return _draw_card_row(faces, narrator.hand_title(view.seat), CLOTH, SEPIA, 0.75)


def draw_excerpt(
    view: View,
    narrator: Narrator,
    shows: Collection[str],
    others: Collection[PublicState] = (),
    ringed: Collection[str] = (),
    shows_outcomes: bool = True,
) -> list[Picture]:
    """The parts of the table named in `shows`, for a lesson or a dispute, each as wide as the mats.

    The names are "timeline", "trick", "map", "battles" and those of `draw_mats`. Values that differ in the `others`
    games are highlighted, and the `ringed` cities are circled. `shows_outcomes` is as for `trick_slots`.
    """
    parts = []
    if "timeline" in shows:
        parts.append(scale_to_width(draw_timeline(view, narrator), player_mats.WIDTH))
    if "trick" in shows and (view.trick or view.tricks):
        parts.append(draw_trick(view, narrator, 0.85, shows_outcomes))
    if "map" in shows:
        parts.append(scale_to_width(_draw_map(view, narrator, ringed), player_mats.WIDTH))
    if "battles" in shows:
        parts.append(draw_battles(view, narrator.lang))
    if player_mats.needs_mats(shows):
        parts.append(player_mats.draw_mats(view, narrator, others=others, shows=shows))
    return parts


def draw_sidebar(view: View, narrator: Narrator) -> Picture:
    """The mats, the battles, the current trick and the viewer's hand and secrets, leaving out those that are empty."""
    lang = narrator.lang
    parts = [player_mats.draw_mats(view, narrator, turn=view.to_move)]
    if view.edition.battles:
        parts.append(draw_battles(view, lang))
    if view.trick:
        parts.append(draw_trick(view, narrator))
    if view.seat is not None and view.hand:
        parts.append(draw_hand(view, narrator))
    if secrets := narrator.describe_secrets(view.dealt_secrets):
        parts.append(draw_wide_plate([say("table.own_secrets", lang), *secrets.values()], player_mats.WIDTH))
    return vstack(parts)


def _draw_result(view: View, narrator: Narrator) -> Picture:
    words = narrator.describe_result(view.winners)
    line, size = fit_text(words, player_mats.WIDTH - 18, 16, 9, bold=True)
    shapes: list[Shape] = [
        rectangle(0, 0, player_mats.WIDTH, 40, Paint(FELT), 8),
        Text(9, 25, line, size, CHALK, bold=True),
    ]
    return Picture(player_mats.WIDTH, 40, shapes, words)


def draw_table(view: View, narrator: Narrator) -> Picture:
    """The whole table as the viewer sees it."""
    board = draw_board(view, narrator)
    side = draw_sidebar(view, narrator)
    if view.over:
        side = vstack([side, _draw_result(view, narrator)])
    return add_background(hstack([board, side]))
