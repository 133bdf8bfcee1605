"""The game as a PDF to print and play."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...engine import DynastyError, Edition, PathLike, Rules, error
from ...engine.errors import check_bool, check_choice, check_int, check_list
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS
from ...engine.moves import find_card
from ...files.writing import check_suffix
from ...text import say
from ...text.narrator import Narrator
from ...workspace.backups import warn_about_backup, write_user_file
from ..html import BR, Html, join, tag
from ..html_fragments import cell_output_html, columns_html, muted_html
from ..scenes import add_background
from ..svg import render_img_tag
from .kit import KIT_PARTS, PARTS_FOR_PLAYERS, KitOptions, build_kit_pages, page_ranges
from .pages import PAPER_SIZES, WHITE
from .player_limit import find_player_limit


def _as_list(given: str | Iterable[str], place: str) -> list[str]:
    return [given] if isinstance(given, str) else check_list(given, place)


class PrintKit:
    """A game to print and play. As a cell's last line, it lists its pages. `file_name` is a name for its PDF."""

    def __init__(
        self,
        rules: Rules,
        edition: Edition,
        lang: str,
        paper: str,
        parts: str | Iterable[str] | None,
        cards: str | Iterable[str] | None,
        backs: bool,
        players: int | None,
    ) -> None:
        narrator = Narrator(edition, rules, (), lang)
        self._lang = lang
        config = narrator.config
        if isinstance(paper, str):
            paper = next((name for name in PAPER_SIZES if name.casefold() == paper.casefold()), paper)
        size = PAPER_SIZES[check_choice(paper, "paper", PAPER_SIZES)]
        wanted = {check_choice(part, "parts", KIT_PARTS) for part in _as_list(() if parts is None else parts, "parts")}
        if cards is None:
            wanted = set(KIT_PARTS) if parts is None else wanted
            deck = sorted(config.deck, key=lambda card: (edition.colours.index(card.colour), card.value))
        else:
            wanted.add("cards")
            deck = [find_card(card, config.deck, config.custom) for card in _as_list(cards, "cards")]
        limit = find_player_limit(rules, edition) if wanted & PARTS_FOR_PLAYERS else MAX_PLAYERS
        seats = limit if players is None else check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        if seats > limit:
            raise error(
                "kit_for_too_many",
                players=seats,
                limit=limit,
                size=rules.hand_size,
                cards=len(config.deck),
                cities=len(config.start_cities),
            )
        options = KitOptions(size, wanted, deck, check_bool(backs, "backs"), seats, limit)
        self._pages = build_kit_pages(narrator, options)
        if not self._pages:
            raise error("nothing_to_print")
        stem = "parts" if len(self.contents) > 1 else next(iter(self.contents))
        is_whole = wanted == set(KIT_PARTS) and cards is None
        self.file_name = f"{'kit' if is_whole else stem}.{lang}.pdf"
        self._title = say("kit.title", lang, name=edition.name)

    @property
    def contents(self) -> dict[str, str]:
        """The pages that each part is on.

        >>> from dynasty_nb import ui
        >>> ui.print_kit(parts=["aid", "board"]).contents
        {'aid': '1', 'board': '2–5'}
        """
        return page_ranges(self._pages)

    def render_pdf(self, progress: Callable[[int, int], None] = lambda *_: None) -> bytes:
        """The PDF. `progress` is given the pages that have been drawn, and the pages in all."""
        from .pdf import render_pdf  # imported late, as it loads matplotlib

        return render_pdf(self._pages, self._title, progress)

    def font_warning(self) -> DynastyError | None:
        """Names the letters that the font lacks, if there are any."""
        from .pdf import find_missing_glyphs

        letters = find_missing_glyphs(self._pages)
        return error("letters_not_printed", letters=" ".join(letters[:30])) if letters else None

    def save(self, path: PathLike) -> None:
        """Writes the PDF. It warns of any letters in your names and texts that its font lacks."""
        check_suffix(path, ".pdf")
        warn_about_backup(write_user_file(path, self.render_pdf()))
        if warning := self.font_warning():
            warnings.warn(str(warning), stacklevel=2)

    def summary_lines(self) -> list[str]:
        """The title, and a line for each part."""
        lines = [f"{say(f'kit.part_{part}', self._lang)}: {pages}" for part, pages in self.contents.items()]
        return [say("kit.summary", self._lang, title=self._title, pages=len(self._pages)), *lines]

    def _repr_html_(self) -> Html:
        title, *lines = self.summary_lines()
        shown = next((page for page in self._pages if "cards" in page.parts), self._pages[0])
        preview = [] if shown.viewport else [render_img_tag(add_background(shown.picture, WHITE, 0), 260)]
        text = join(tag("b", title), lines, muted_html(say("kit.how_to_save", self._lang)), separator=BR)
        return cell_output_html(columns_html(*preview, text))

    def __repr__(self) -> str:
        return "\n".join(self.summary_lines())


class KitFile(NamedTuple):
    """A kit's PDF, with its file's `name`, a line that describes it, and any warning about its font."""

    name: str
    content: bytes
    summary: str
    warning: DynastyError | None


def make_kit_file(make_kit: Callable[[], PrintKit], progress: Callable[[int, int], None]) -> KitFile:
    """Lays out a kit and draws it. Both are slow, so the form calls this in another process."""
    kit = make_kit()
    return KitFile(kit.file_name, kit.render_pdf(progress), kit.summary_lines()[0], kit.font_warning())
