"""The game as a PDF to print and play."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from ....bots.computation import Thought, finish
from ....engine.edition import Edition
from ....engine.errors import DynastyError, checked_choice, checked_flag, checked_list, checked_number, error
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.moves import find_card
from ....engine.rules import PathLike, Rules
from ....files.writing import check_ending
from ....render.fragments import beside, faint, text
from ....render.print_kit.kit import PARTS, Order, contents, kit_pages
from ....render.print_kit.pages import PAPERS, WHITE
from ....render.scenes import on_ground
from ....render.svg import image
from ....text import say
from ....text.narrator import Narrator
from ....workspace.backups import warn_of, write_keeping_edits


def _listed(given: str | Iterable[str], place: str) -> list[Any]:
    return [given] if isinstance(given, str) else checked_list(given, place)


class PrintKit:
    """A game to print and play. As a cell's last line, it lists its pages."""

    def __init__(
        self,
        rules: Rules,
        edition: Edition,
        lang: str,
        paper: str,
        parts: str | Iterable[str] | None,
        cards: str | Iterable[str] | None,
        backs: bool,
        players: int,
    ) -> None:
        narrator, self._lang = Narrator(edition, rules, (), lang), lang
        setup, papers = narrator.setup, {name.casefold(): name for name in PAPERS}
        paper = checked_choice(
            papers.get(paper.casefold(), paper) if isinstance(paper, str) else paper, "paper", PAPERS
        )
        wanted = {checked_choice(part, "parts", PARTS) for part in _listed(() if parts is None else parts, "parts")}
        if cards is None:
            wanted = set(PARTS) if parts is None else wanted
            deck = sorted(setup.deck, key=lambda card: (edition.colours.index(card.colour), card.value))
        else:
            wanted.add("cards")
            deck = [find_card(card, setup.deck, setup.own) for card in _listed(cards, "cards")]
        seats = checked_number(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        self._pages = kit_pages(narrator, Order(PAPERS[paper], wanted, deck, checked_flag(backs, "backs"), seats))
        if not self._pages:
            raise error("nothing_to_print")
        some = "parts" if len(self.contents) > 1 else next(iter(self.contents))
        self._file_name = (
            f"{'kit' if wanted == set(PARTS) and cards is None else some}.{lang}.pdf"  # a lost card is no kit
        )
        self._title = say("kit.title", lang, name=edition.name)

    @property
    def contents(self) -> dict[str, str]:
        """The pages that each part is on.

        >>> from dynasty_nb import ui
        >>> ui.print_kit(parts=["aid", "board"]).contents
        {'aid': '1', 'board': '2–5'}
        """
        return contents(self._pages)

    def _writing(self) -> Thought[bytes]:
        from ....render.print_kit.pdf import writing  # only now, as it brings matplotlib

        return writing(self._pages, self._title)

    def _doubt(self) -> DynastyError | None:
        from ....render.print_kit.pdf import missing_letters

        letters = missing_letters(self._pages)
        return error("letters_not_printed", letters=" ".join(letters[:30])) if letters else None

    def save(self, path: PathLike) -> None:
        """Writes the PDF. It warns of any letters in your names and texts that its font lacks."""
        check_ending(path, ".pdf")
        warn_of(write_keeping_edits(path, finish(self._writing())))
        if doubt := self._doubt():
            warnings.warn(str(doubt), stacklevel=2)

    def _summary(self) -> list[str]:
        lines = [f"{say(f'kit.part_{part}', self._lang)}: {pages}" for part, pages in self.contents.items()]
        return [say("kit.summary", self._lang, title=self._title, pages=len(self._pages)), *lines]

    def _repr_html_(self) -> str:
        title, *lines = self._summary()
        shown = next((page for page in self._pages if "cards" in page.parts), self._pages[0])
        preview = [] if shown.window else [image(on_ground(shown.picture, WHITE, 0), 260)]
        words = "<br>".join([f"<b>{text(title)}</b>", *map(text, lines), faint(say("kit.how_to_save", self._lang))])
        return f'<div class="tex2jax_ignore mathjax_ignore">{beside(*preview, words)}</div>'

    def __repr__(self) -> str:
        return "\n".join(self._summary())
