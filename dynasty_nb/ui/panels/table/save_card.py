"""A saved game as a card, with a small map, the standings and the rules."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....render.html import Html, join, tag
from ....render.html_fragments import seat_sign_html
from ....render.map.thumbnail import draw_thumbnail
from ....render.svg import render_svg
from ....text import format_datetime, say
from ....text.narrator import display_names
from ....workspace.autosaves import SavedGame, SavePreview
from ...widgets import HIDDEN, ButtonSpec, PanelTools, set_visible
from ...widgets.buttons import ReusableButton, css_classes


def _standings_html(preview: SavePreview, lang: str) -> Html:
    names = display_names(preview.names, lang)
    rows = []
    for seat in sorted(range(len(names)), key=lambda seat: -preview.scores[seat]):
        score = preview.scores[seat]
        result = str(score) if preview.scores == preview.coins else say("ui.card_score", lang, score=score)
        rows.append(tag("li", seat_sign_html(seat), tag("span", names[seat]), " ", tag("b", result)))
    return tag("ol", rows, class_="dy-save-standings")


def _card_html(saved: SavedGame, lang: str) -> Html:
    """It is made of a `SavePreview`, which holds nothing that is secret from any player."""
    preview = saved.preview
    when = format_datetime(saved.modified, lang)
    if preview is None:
        title = say("ui.card_damaged", lang)
        details = tag("div", say("ui.card_damaged_note", lang), class_="dy-save-rules")
        standings = None
    else:
        unfinished = "ui.card_resume" if saved.has_required_extras(()) else "ui.card_unfinished"
        title = say(unfinished if saved.is_unfinished else "ui.card_finished", lang)
        when = saved.mark_if_practice(say("ui.card_when", lang, when=when, moves=saved.move_count), lang)
        details = tag("div", saved.describe_variant(lang), class_="dy-save-rules")
        standings = _standings_html(preview, lang)
    picture = render_svg(draw_thumbnail(preview.edition, preview.owners)) if preview and preview.edition else None
    heading = tag("div", tag("b", title), " ", tag("span", when), class_="dy-save-heading")
    return join(heading, picture, standings, details)


class SaveCard:
    """A card that can be reused for another game. A click anywhere on it presses a transparent button."""

    def __init__(self, tools: PanelTools, on_open: Callable[[SavedGame], object]) -> None:
        self._tools = tools
        self._on_open = on_open
        self._saved: SavedGame | None = None
        self._open_button = ReusableButton(tools, once=True)
        self._face = tools.html("", "dy-save-face")
        self.widget = tools.box([self._open_button.widget, self._face], "dy-save-card", HIDDEN)

    def show(self, saved: SavedGame | None) -> None:
        """Shows this game. None hides the card."""
        set_visible(self.widget, saved)
        if saved is None:
            self._open_button.ignore_clicks()
        elif saved is not self._saved:
            tools = self._tools
            is_finished = saved.metadata.over
            label = tools.say("open_saved" if is_finished else "resume", game=saved.describe(tools.lang))
            classes = css_classes("dy-open-save", resume=not is_finished)
            self._open_button.show(ButtonSpec(label, partial(self._on_open, saved), classes))
            self._face.value = _card_html(saved, tools.lang)
        self._saved = saved
