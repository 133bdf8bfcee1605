"""Printed cards, sized for standard sleeves, each with the text of its rule."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...engine import Card
from ...text import built_in_name, say
from ...text.narrator import Narrator
from .. import cards
from ..colours import DARK_GOLD, card_colour
from ..icons import draw_action_icon, draw_icon
from ..shapes import Group, Paint, Picture, Rect, Shape, Text, rectangle
from ..text_layout import fit_text
from .pages import BLACK, WHITE, Page, PaperSize, arrange_in_grid
from .typesetting import fit_text_in_rect

WIDTH = 63
HEIGHT = 88
COLUMNS = 3
ROWS = 3
_BORDER = 2.5  # blank, so that an inexact cut does not show


def draw_printed_card(card: Card, narrator: Narrator, rule: str) -> Picture:
    """A card's front. Its colour is also given as a symbol and a word, for black-and-white printers."""
    colour = card_colour(card.colour, narrator.config.edition)
    name = narrator.action_name(card.action)
    word, size = fit_text(built_in_name("colour", card.colour)(narrator.lang), 23, 3.4, 2)
    inner = WIDTH - 2 * _BORDER
    title, title_size = fit_text(name, inner - 4, 5.5, 2.6, bold=True)
    shapes = [
        rectangle(_BORDER, _BORDER, inner, HEIGHT - 2 * _BORDER, Paint(stroke=colour, width=1), 4),
        draw_action_icon(card.action, name, WIDTH / 2, 33, 27, colour, WHITE),
        rectangle(_BORDER, 50, inner, 9.5, Paint(colour)),
        Text(WIDTH / 2, 54.75 + 0.36 * title_size, title, title_size, WHITE, "middle", bold=True),
        *fit_text_in_rect(rule, Rect(5, 61, WIDTH - 5, HEIGHT - 4), 3.1, 1.9),
        Group(cards.draw_card_corner(card, narrator), 2.4, 2.4, 0.5),
        Text(WIDTH - 6, 10, word, size, BLACK, "end"),
    ]
    return Picture(WIDTH, HEIGHT, shapes, narrator.format_move(card))


def draw_yarlyk_card(lang: str, rule: str) -> Picture:
    """The Yarlyk, in landscape format so that it is not mistaken for a card of the deck."""
    name = say("ui.yarlyk", lang)
    shapes: list[Shape] = [
        rectangle(_BORDER, _BORDER, 95 - 2 * _BORDER, 45 - 2 * _BORDER, Paint(stroke=DARK_GOLD, width=1.2), 4),
        draw_icon("yarlyk", 19, 22.5, 27, DARK_GOLD),
        Text(35, 13, name, 7, BLACK, bold=True, serif=True),
        *fit_text_in_rect(rule, Rect(35, 16, 90, 41), 3, 1.9, "start"),
    ]
    return Picture(95, 45, shapes, name)


def card_pages(
    deck: Sequence[Card], narrator: Narrator, rules: Mapping[str, str], paper: PaperSize, backs: bool
) -> list[Page]:
    """Sheets of cards. `rules` maps each action to its text.

    With `backs`, each sheet is followed by its reverse side, for duplex printing that flips on the long edge.
    """
    left = (paper.width - COLUMNS * WIDTH) / 2
    top = (paper.height - ROWS * HEIGHT) / 2 - 1.7
    scale = (WIDTH - 2 * _BORDER) / cards.WIDTH
    back = Picture(
        WIDTH, HEIGHT, [cards.draw_card_back((HEIGHT - 2 * _BORDER) / scale).to_group(_BORDER, _BORDER, scale)]
    )
    pages = []
    for first in range(0, len(deck), COLUMNS * ROWS):
        faces = [draw_printed_card(card, narrator, rules[card.action]) for card in deck[first : first + COLUMNS * ROWS]]
        pages.append(Page(paper, ["cards"], arrange_in_grid(faces, left, top, COLUMNS)))
        if backs:
            pages.append(
                Page(paper, ["backs"], arrange_in_grid([back] * len(faces), left, top, COLUMNS, mirrored=True))
            )
    return pages
