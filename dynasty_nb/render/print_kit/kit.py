"""Assembles the print kit, or selected parts of it, into numbered pages."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ...engine import Card
from ...text import say
from ...text.brief_rules import BriefRules
from ...text.narrator import Narrator
from ..shapes import Picture, Text
from ..text_layout import fit_text
from . import components
from .board import board_pages
from .booklet import Booklet
from .cards import card_pages, draw_yarlyk_card
from .pages import GREY, Page, PaperSize, paginate_pieces

KIT_PARTS = (
    *("cover", "changes", "rules", "aid", "board", "cards"),
    *("mats", "timeline", "battles", "yarlyk", "tokens", "money"),
)
PARTS_FOR_PLAYERS = frozenset(("cover", "rules", "mats", "tokens", "money"))  # those that depend on their number


class KitOptions(NamedTuple):
    """What to print: `parts` from `KIT_PARTS`, the `cards` to include, and whether to print their `backs`."""

    paper: PaperSize
    parts: Collection[str]
    cards: Sequence[Card]
    backs: bool
    players: int
    player_limit: int  # the most with whom the game can start


def page_ranges(pages: Sequence[Page], first: int = 1) -> dict[str, str]:
    """Each part's page numbers, such as "4–7", when the pages are numbered from `first`."""
    numbers: dict[str, list[int]] = {}
    for number, page in enumerate(pages, first):
        for part in page.parts:
            numbers.setdefault("cards" if part == "backs" else part, []).append(number)
    return {part: f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for part, run in numbers.items()}


def _component_pages(narrator: Narrator, brief_rules: BriefRules, options: KitOptions) -> list[Page]:
    setup = narrator.config
    lang = narrator.lang
    pieces: dict[str, Sequence[Picture]] = {
        "mats": [piece for seat in range(options.players) for piece in components.draw_mat(setup.edition, seat, lang)],
        "timeline": components.draw_timeline_strips(narrator),
        "battles": [components.draw_battle_token(battle, lang) for battle in setup.edition.battles.values()],
        "yarlyk": [draw_yarlyk_card(lang, brief_rules.get_entry("tax").text)],
        "tokens": components.draw_tokens(setup, options.players),
        "money": components.draw_money(setup, options.players),
    }
    wanted = [(part, say(f"kit.cut_{part}", lang), each) for part, each in pieces.items() if part in options.parts]
    return paginate_pieces(wanted, options.paper)


def build_kit_pages(narrator: Narrator, options: KitOptions) -> list[Page]:
    """The kit's pages, with footers, for the narrator's edition, rules and language."""
    setup = narrator.config
    lang = narrator.lang
    booklet = Booklet(narrator, options.paper)
    brief_rules = BriefRules(setup.edition, setup.rules, lang)
    rules = {card.action: brief_rules.get_entry(card.action).text for card in options.cards}
    makers: dict[str, Callable[[], list[Page]]] = {
        "changes": booklet.changes_pages,
        "rules": lambda: booklet.rules_pages(options.player_limit),
        "aid": booklet.aid_pages,
        "board": lambda: board_pages(setup.edition, lang, options.paper),
        "cards": lambda: card_pages(options.cards, narrator, rules, options.paper, options.backs),
    }
    pages = [page for part, make in makers.items() if part in options.parts for page in make()]
    pages += _component_pages(narrator, brief_rules, options)
    if "cover" in options.parts:
        pages.insert(0, booklet.cover_page(page_ranges(pages, first=2), options.players, options.backs))
    for number, page in enumerate(pages, 1):
        titles = [say(f"kit.part_{part}", lang) for part in page.parts]
        footer = say("kit.footer", lang, number=number, pages=len(pages), parts=titles, whose=booklet.edition_note)
        text, size = fit_text(footer, page.paper.width - 20, 2.4, 1.6)
        page.shapes.append(Text(page.paper.width / 2, page.paper.height - 4.2, text, size, GREY, "middle"))
    return pages
