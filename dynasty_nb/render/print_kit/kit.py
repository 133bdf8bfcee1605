"""The whole kit, or some parts of it, as numbered pages."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ...engine.moves import Card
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


class KitOptions(NamedTuple):
    """What to print. The `cards` are the whole deck, or just some of it."""

    paper: PaperSize
    parts: Collection[str]
    cards: Sequence[Card]
    backs: bool
    players: int


def page_ranges(pages: Sequence[Page], first: int = 1) -> dict[str, str]:
    """The pages of each part, such as "4–7", if the `first` has that number."""
    numbers: dict[str, list[int]] = {}
    for number, page in enumerate(pages, first):
        for part in page.parts:
            numbers.setdefault("cards" if part == "backs" else part, []).append(number)
    return {part: f"{own[0]}–{own[-1]}" if len(own) > 1 else str(own[0]) for part, own in numbers.items()}


def _component_pages(narrator: Narrator, reminders: BriefRules, order: KitOptions) -> list[Page]:
    setup = narrator.config
    lang = narrator.lang
    pieces: dict[str, Sequence[Picture]] = {
        "mats": [piece for seat in range(order.players) for piece in components.draw_mat(setup.edition, seat, lang)],
        "timeline": components.draw_timeline_strips(narrator),
        "battles": [components.draw_battle_token(battle, lang) for battle in setup.edition.battles.values()],
        "yarlyk": [draw_yarlyk_card(lang, reminders.get_entry("tax").text)],
        "tokens": components.draw_tokens(setup, order.players),
        "money": components.draw_money(setup, order.players),
    }
    wanted = [(part, say(f"kit.cut_{part}", lang), each) for part, each in pieces.items() if part in order.parts]
    return paginate_pieces(wanted, order.paper)


def build_kit_pages(narrator: Narrator, order: KitOptions) -> list[Page]:
    setup = narrator.config
    lang = narrator.lang
    booklet = Booklet(narrator, order.paper)
    reminders = BriefRules(setup.edition, setup.rules, lang)
    rules = {card.action: reminders.get_entry(card.action).text for card in order.cards}
    makers: dict[str, Callable[[], list[Page]]] = {
        "changes": booklet.changes_pages,
        "rules": booklet.rules_pages,
        "aid": booklet.aid_pages,
        "board": lambda: board_pages(setup.edition, lang, order.paper),
        "cards": lambda: card_pages(order.cards, narrator, rules, order.paper, order.backs),
    }
    pages = [page for part, make in makers.items() if part in order.parts for page in make()]
    pages += _component_pages(narrator, reminders, order)
    if "cover" in order.parts:
        pages.insert(0, booklet.cover_page(page_ranges(pages, first=2), order.players, order.backs))
    for number, page in enumerate(pages, 1):
        titles = [say(f"kit.part_{part}", lang) for part in page.parts]
        footer = say("kit.footer", lang, number=number, pages=len(pages), parts=titles, whose=booklet.edition_note)
        words, size = fit_text(footer, page.paper.width - 20, 2.4, 1.6)
        page.shapes.append(Text(page.paper.width / 2, page.paper.height - 4.2, words, size, GREY, "middle"))
    return pages
