"""Cards, in a hand and in a trick."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, cast

from ..engine import Card, Event, View
from ..engine.moves import Play, make_play
from ..text import say
from ..text.narrator import Narrator, colour_symbol
from .animation import NO_ANIMATION, AnimationSchedule, motion_at
from .colours import CHALK, DARK_GOLD, FELT, GOLD, INK, PAPER, PLAYER_STYLES, card_colour
from .icons import draw_action_icon, draw_die, draw_icon, draw_player_icon
from .shapes import Group, Paint, PathShape, Picture, Shape, Text, rectangle
from .text_layout import fit_text, text_width, truncate_text

WIDTH = 80
HEIGHT = 108
SHORT_HEIGHT = 56
SLOT_WIDTH = 96
SLOT_HEIGHT = 140  # a played card with its frame and its player's name
NAME_SIZE = 15
MAX_DICE = 3  # shown for one player in one trick
_SUIT_ICONS = {"♥": "heart", "♠": "spade", "♣": "club", "★": "star"}
_NAME_BAND_PATH = f"M1 82H{WIDTH - 1}V100a7 7 0 0 1-7 7H8a7 7 0 0 1-7-7z"
_SHORT_NAME_BAND_PATH = f"M1 36H{WIDTH - 1}V48a7 7 0 0 1-7 7H8a7 7 0 0 1-7-7z"


def _draw_action(action: str, name: str, colour: str, width: float) -> list[Shape]:
    """The action's icon and name, centred in the leftmost `width` pixels of the card."""
    label, size = fit_text(name, width - (7 if width == WIDTH else 3), 13, 9.5 if width == WIDTH else 8)
    icon = draw_action_icon(action, name, width / 2, 62, min(35, 0.75 * width), colour)
    return [icon, Text(width / 2, 99, label, size, "#ffffff", "middle")]


def _draw_colour_name(card: Card, narrator: Narrator, y: float, width: float, size: float) -> Text:
    """The colour in a word, under the card's value and within the leftmost `width` pixels of the card."""
    word, size = fit_text(narrator.colour_name(card.colour), width - 6, size, 7)
    return Text(5 if width < WIDTH else 7, y, word, size, card_colour(card.colour, narrator.config.edition))


def draw_card_corner(card: Card, narrator: Narrator) -> list[Shape]:
    """The card's value and its colour's symbol, in the top left corner."""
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


def draw_card_face(card: Card, narrator: Narrator, visible_width: float = WIDTH) -> Picture:
    """The front of a card. Its action is drawn in the `visible_width` that the next card of a hand leaves open."""
    colour = card_colour(card.colour, narrator.config.edition)
    shapes: list[Shape] = [
        rectangle(1, 1, WIDTH - 2, HEIGHT - 2, Paint(PAPER, colour, 2), 7),
        PathShape(_NAME_BAND_PATH, Paint(colour)),
        *draw_card_corner(card, narrator),
        _draw_colour_name(card, narrator, 39, min(visible_width, WIDTH), 13),
        *_draw_action(card.action, narrator.action_name(card.action), colour, min(visible_width, WIDTH)),
    ]
    return Picture(WIDTH, HEIGHT, shapes, narrator.format_move(card))


def draw_short_card_face(card: Card, narrator: Narrator) -> Picture:
    """The front of a card at half its height, so that a large hand fits a phone in two rows."""
    colour = card_colour(card.colour, narrator.config.edition)
    name = narrator.action_name(card.action)
    label, size = fit_text(name, WIDTH - 7, 13, 9.5)
    shapes: list[Shape] = [
        rectangle(1, 1, WIDTH - 2, SHORT_HEIGHT - 2, Paint(PAPER, colour, 2), 7),
        PathShape(_SHORT_NAME_BAND_PATH, Paint(colour)),
        Group(draw_card_corner(card, narrator), 0, -3),
        _draw_colour_name(card, narrator, 33, 52, 10),
        *([draw_action_icon(card.action, name, 63, 19, 24, colour)] if len(str(card.value)) == 1 else []),
        Text(WIDTH / 2, SHORT_HEIGHT - 6, label, size, "#ffffff", "middle"),
    ]
    return Picture(WIDTH, SHORT_HEIGHT, shapes, narrator.format_move(card))


def draw_card_back(height: float = HEIGHT) -> Picture:
    """A face-down card, dark red with a crown. Its width is fixed, whatever the `height`."""
    shapes: list[Shape] = [
        rectangle(1, 1, WIDTH - 2, height - 2, Paint("#7c2320", PAPER, 2), 7),
        rectangle(7, 7, WIDTH - 14, height - 14, Paint(stroke=DARK_GOLD, width=1.5), 4),
        draw_icon("crown", WIDTH / 2, height / 2, 36, DARK_GOLD),
    ]
    return Picture(WIDTH, height, shapes)


class SlotRoll(NamedTuple):
    """A die beside a card. `counted` is what it counts for, if a rule has made that differ from its `face`."""

    face: int
    beat: float | None
    counted: float | None


class TrickSlot(NamedTuple):
    """One seat's part in a trick: its card, if it has played, and its dice.

    The beats say when each is animated, and are None for what has been shown before.
    """

    seat: int
    play: Play | None = None
    is_best: bool = False
    has_won: bool = False
    rolls: Sequence[SlotRoll] = ()
    played_beat: float | None = None
    won_beat: float | None = None


def latest_trick_index(events: Sequence[Event]) -> int:
    """The index of the event that led the latest trick, or `len(events)` if no trick has been led."""
    return next((index for index in reversed(range(len(events))) if events[index].rule == "lead"), len(events))


def trick_slots(view: View, schedule: AnimationSchedule = NO_ANIMATION, shows_outcomes: bool = True) -> list[TrickSlot]:
    """A slot for each seat, from the leader on, for the current trick. Between tricks, for the one just finished.

    Without `shows_outcomes`, an unfinished trick does not show which card is best and which are discards.
    """
    events = schedule.events or view.events
    indices = takewhile(lambda index: events[index].kind != "deal", range(latest_trick_index(events), len(events)))
    timed = [(events[index], schedule.beat_of(index) if schedule.events else None) for index in indices]
    won, won_beat = next(((event, beat) for event, beat in timed if event.kind == "trick"), (None, None))
    plays = {play.seat: play for play in (won.plays if won else view.trick)}
    if not (won or shows_outcomes):
        plays = {seat: make_play(seat, play.move, play.move.total) for seat, play in plays.items()}
    leader = next(iter(plays), view.to_move)
    if leader is None:  # no cards are on the table and nobody is to move
        leader = 0
    slots = []
    for seat in (leader, *view.rivals(leader)):
        seat_events = [(event, beat) for event, beat in timed if event.seat == seat]
        played_beat = next((beat for event, beat in seat_events if event.counted is not None), None)
        rolls = [
            SlotRoll(event.amount, beat, cast(float | None, event.detail))
            for event, beat in seat_events
            if event.kind == "roll"
        ][-MAX_DICE:]
        has_won = won is not None and won.seat == seat
        is_best = has_won if won else shows_outcomes and seat in view.leading
        slots.append(TrickSlot(seat, plays.get(seat), is_best, has_won, rolls, played_beat, won_beat))
    return slots


def _draw_tag(label: str, y: float, background: str, colour: str) -> Group:
    width = text_width(label, 17, bold=True) + 8
    plate = rectangle(SLOT_WIDTH - 1 - width, y, width, 24, Paint(background, FELT), 11)
    return Group([plate, Text(SLOT_WIDTH - 1 - width / 2, y + 18, label, 17, colour, "middle", bold=True)])


def _draw_played_card(play: Play, narrator: Narrator) -> list[Shape]:
    face = draw_card_face(play.card, narrator).to_group(8, 8)
    if play.strength is None:
        words, size = fit_text(say("ui.discard", narrator.lang), 70, 16, 10)
        band = rectangle(9, 58, WIDTH - 2, 24, Paint(INK, opacity=0.85))
        return [face._replace(opacity=0.6), band, Text(SLOT_WIDTH / 2, 75, words, size, CHALK, "middle")]
    shapes: list[Shape] = [face]
    if play.points:
        shapes.append(_draw_tag(f"+{play.points}", 1, GOLD, INK))
    if play.strength != play.card.value:
        shapes.append(_draw_tag(f"={play.strength}", 46 if play.points else 1, INK, GOLD))
    return shapes


def draw_trick_slot(place: TrickSlot, narrator: Narrator) -> Picture:
    """A seat's card in the trick, with its dice and the player's name. It needs a `FELT` background."""
    name = narrator.names[place.seat]
    play = place.play
    shapes: list[Shape] = [
        rectangle(10, 10, WIDTH - 4, HEIGHT - 4, Paint(stroke=CHALK, width=1.5, dashes=(5, 6), opacity=0.5), 7)
    ]
    if place.is_best:
        frame = rectangle(4.5, 4.5, WIDTH + 7, HEIGHT + 7, Paint(stroke=GOLD, width=5 if place.has_won else 2.5), 10)
        frame_beat = place.won_beat if place.has_won else place.played_beat
        shapes.append(Group([frame], motion=motion_at("appear", frame_beat)))
    if play:
        backing = rectangle(9, 9, WIDTH - 2, HEIGHT - 2, Paint(FELT), 7)
        shapes.append(
            Group([backing, *_draw_played_card(play, narrator)], motion=motion_at("lay", place.played_beat, (0, 50)))
        )
    if place.has_won:
        medal: list[Shape] = [rectangle(-14, -14, 28, 28, Paint(GOLD, FELT), 14), draw_icon("crown", 0, -1, 19, INK)]
        shapes.append(Group(medal, 15, 66, motion=motion_at("appear", place.won_beat), css_class="dy-winner"))
    for index, (face, beat, counted) in enumerate(reversed(place.rolls)):
        roll: list[Shape] = [draw_die(face, 0, 0, 29, PLAYER_STYLES[place.seat].colour)]
        if counted is not None:
            total, size = fit_text(f"={counted}", 29, 15, 8, bold=True)
            roll.append(rectangle(-15, -33, 30, 18, Paint(INK, FELT), 8))
            roll.append(Text(0, -19, total, size, GOLD, "middle", bold=True))
        shapes.append(Group(roll, SLOT_WIDTH - 17 - 31 * index, 78, motion=motion_at("roll", beat, (-30, -40))))
    label = truncate_text(name, SLOT_WIDTH - 18, NAME_SIZE)
    left = (SLOT_WIDTH - 17 - text_width(label, NAME_SIZE)) / 2
    shapes.append(draw_player_icon(place.seat, left + 7, 131, 12, outline=2.5))
    shapes.append(Text(left + 17, 136, label, NAME_SIZE, CHALK))
    return Picture(SLOT_WIDTH, SLOT_HEIGHT, shapes, f"{name}: {narrator.format_move(play.move)}" if play else name)
