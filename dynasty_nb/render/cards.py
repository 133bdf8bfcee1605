"""Cards, in the hand and on the table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.events import Event
from ..engine.moves import Card, Play
from ..engine.view import View
from ..text import say
from ..text.narrator import Narrator, colour_symbol
from .animation import NO_ANIMATION, AnimationSchedule, motion_at
from .colours import CHALK, DARK_GOLD, FELT, GOLD, INK, PAPER, PLAYER_STYLES, card_colour
from .icons import draw_action_icon, draw_die, draw_icon, draw_player_icon
from .shapes import Group, Paint, PathShape, Picture, Shape, Text, rectangle
from .text_layout import fit_text, text_width, truncate_text

WIDTH = 80
HEIGHT = 108
SLOT_WIDTH = 96
SLOT_HEIGHT = 140  # a card on the table, with its ring and its player's name
NAME_SIZE = 15
MAX_DICE = 3  # of one player's, in one trick
_SUIT_ICONS = {"♥": "heart", "♠": "spade", "♣": "club", "★": "star"}
_NAME_BAND_PATH = f"M1 82H{WIDTH - 1}V100a7 7 0 0 1-7 7H8a7 7 0 0 1-7-7z"


def _draw_action(action: str, name: str, colour: str, width: float) -> list[Shape]:
    """Its sign and its name, within so much of the card's left side."""
    words, size = fit_text(name, width - (7 if width == WIDTH else 3), 13, 9.5 if width == WIDTH else 8)
    sign = draw_action_icon(action, name, width / 2, 55, min(42, 0.75 * width), colour)
    return [sign, Text(width / 2, 99, words, size, "#ffffff", "middle")]


def draw_card_corner(card: Card, narrator: Narrator) -> list[Shape]:
    """The value and the sign of the colour, in the top left corner."""
    edition = narrator.config.edition
    colour = card_colour(card.colour, edition)
    symbol = colour_symbol(card.colour, edition)
    value, value_size = fit_text(str(card.value), 44, 25, 12, bold=True)
    suit_x = 15 + text_width(value, value_size, bold=True)
    return [
        Text(7, 26, value, value_size, colour, bold=True, serif=True),
        draw_icon(_SUIT_ICONS[symbol], suit_x, 18, 15, colour)
        if symbol in _SUIT_ICONS
        else Text(suit_x, 24, symbol, 17, colour, "middle"),
    ]


def draw_card_face(card: Card, narrator: Narrator, in_sight: float = WIDTH) -> Picture:
    """Of a fanned card, only so much is `in_sight`. Its action is then drawn both ways, for a style to choose from."""
    colour = card_colour(card.colour, narrator.config.edition)
    name = narrator.action_name(card.action)
    shapes: list[Shape] = [
        rectangle(1, 1, WIDTH - 2, HEIGHT - 2, Paint(PAPER, colour, 2), 7),
        PathShape(_NAME_BAND_PATH, Paint(colour)),
        *draw_card_corner(card, narrator),
    ]
    whole = _draw_action(card.action, name, colour, WIDTH)
    if in_sight < WIDTH:
        covered = _draw_action(card.action, name, colour, in_sight)
        shapes += [Group(covered, css_class="dy-covered"), Group(whole, css_class="dy-uncovered")]
    else:
        shapes += whole
    return Picture(WIDTH, HEIGHT, shapes, narrator.format_move(card))


def draw_card_back(height: float = HEIGHT) -> Picture:
    shapes: list[Shape] = [
        rectangle(1, 1, WIDTH - 2, height - 2, Paint("#7c2320", PAPER, 2), 7),
        rectangle(7, 7, WIDTH - 14, height - 14, Paint(stroke=DARK_GOLD, width=1.5), 4),
        draw_icon("crown", WIDTH / 2, height / 2, 36, DARK_GOLD),
    ]
    return Picture(WIDTH, height, shapes)


class TrickSlot(NamedTuple):
    """A seat's place in a trick: its `play` if it has made one, and the beats of what is new there."""

    seat: int
    play: Play | None = None
    is_best: bool = False
    has_won: bool = False
    rolls: Sequence[tuple[int, float | None]] = ()
    played_beat: float | None = None
    won_beat: float | None = None


def latest_trick_index(events: Sequence[Event]) -> int:
    """The index of the event with which the latest trick was led; their number if there has been none."""
    return next((at for at in reversed(range(len(events))) if events[at].rule == "lead"), len(events))


def trick_slots(view: View, cues: AnimationSchedule = NO_ANIMATION) -> list[TrickSlot]:
    """The trick under way; or the last one, which lies there until the next is led."""
    events = cues.events or view.events
    timed = [
        (events[at], cues.beat_of(at) if cues.events else None) for at in range(latest_trick_index(events), len(events))
    ]
    won, won_on = next(((event, beat) for event, beat in timed if event.kind == "trick"), (None, None))
    plays = {play.seat: play for play in (won.plays if won else view.trick)}
    leader = next(iter(plays), view.to_move or 0)
    places = []
    for seat in (leader, *view.rivals(leader)):
        own = [(event, beat) for event, beat in timed if event.seat == seat]
        laid_on = next((beat for event, beat in own if event.counted is not None), None)
        rolls = [(event.amount, beat) for event, beat in own if event.kind == "roll"][-MAX_DICE:]
        has_won = won is not None and won.seat == seat
        is_best = has_won if won else seat in view.leading
        places.append(TrickSlot(seat, plays.get(seat), is_best, has_won, rolls, laid_on, won_on))
    return places


def _draw_tag(words: str, y: float, ground: str, ink: str) -> Group:
    width = text_width(words, 17, bold=True) + 8
    plate = rectangle(SLOT_WIDTH - 1 - width, y, width, 24, Paint(ground, FELT), 11)
    return Group([plate, Text(SLOT_WIDTH - 1 - width / 2, y + 18, words, 17, ink, "middle", bold=True)])


def _draw_played_card(play: Play, narrator: Narrator) -> list[Shape]:
    face = draw_card_face(play.card, narrator).to_group(8, 8)
    if play.strength is None:
        words, size = fit_text(say("ui.discard", narrator.lang), 70, 16, 10)
        band = rectangle(9, 50, WIDTH - 2, 24, Paint(INK, opacity=0.85))
        return [face._replace(opacity=0.6), band, Text(SLOT_WIDTH / 2, 67, words, size, CHALK, "middle")]
    shapes: list[Shape] = [face]
    if play.points:
        shapes.append(_draw_tag(f"+{play.points}", 1, GOLD, INK))
    if play.strength != play.card.value:
        shapes.append(_draw_tag(f"={play.strength}", 27 if play.points else 1, INK, GOLD))
    return shapes


def draw_trick_slot(place: TrickSlot, narrator: Narrator) -> Picture:
    """For a ground of felt."""
    name = narrator.names[place.seat]
    play = place.play
    shapes: list[Shape] = [
        rectangle(10, 10, WIDTH - 4, HEIGHT - 4, Paint(stroke=CHALK, width=1.5, dashes=(5, 6), opacity=0.5), 7)
    ]
    if place.is_best:
        rim = rectangle(4.5, 4.5, WIDTH + 7, HEIGHT + 7, Paint(stroke=GOLD, width=5 if place.has_won else 2.5), 10)
        shapes.append(Group([rim], motion=motion_at("appear", place.won_beat if place.has_won else place.played_beat)))
    if play:
        under = rectangle(9, 9, WIDTH - 2, HEIGHT - 2, Paint(FELT), 7)
        shapes.append(
            Group([under, *_draw_played_card(play, narrator)], motion=motion_at("lay", place.played_beat, (0, 50)))
        )
    if place.has_won:
        medal: list[Shape] = [rectangle(-14, -14, 28, 28, Paint(GOLD, FELT), 14), draw_icon("crown", 0, -1, 19, INK)]
        shapes.append(Group(medal, 15, 50, motion=motion_at("appear", place.won_beat), css_class="dy-winner"))
    for at, (face, beat) in enumerate(reversed(place.rolls)):
        roll = draw_die(face, 0, 0, 29, PLAYER_STYLES[place.seat].colour)
        shapes.append(Group([roll], SLOT_WIDTH - 17 - 31 * at, 78, motion=motion_at("roll", beat, (-30, -40))))
    words = truncate_text(name, SLOT_WIDTH - 18, NAME_SIZE)
    left = (SLOT_WIDTH - 17 - text_width(words, NAME_SIZE)) / 2
    shapes += [draw_player_icon(place.seat, left + 7, 131, 12, rim=2.5), Text(left + 17, 136, words, NAME_SIZE, CHALK)]
    return Picture(SLOT_WIDTH, SLOT_HEIGHT, shapes, f"{name}: {narrator.format_move(play.move)}" if play else name)
