"""The form that makes a kit to print."""

from __future__ import annotations

from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....files.website import current_website
from ....match.jobs import Job
from ....render.fragments import download_link, muted_html, text
from ....render.print_kit.kit import KIT_PARTS
from ....render.print_kit.pages import PAPER_SIZES
from ....text import format_error
from ....text.narrator import Narrator
from ....text.variant_changes import is_built_in_edition
from ...widgets.forms import EditionChooser, copy_inputs
from ...widgets.panel import Panel
from ...widgets.rules_source import RulesSource
from ...widgets.tools import set_visible
from ..browser_fallbacks import PrebuiltKitsPanel
from .kit import PrintKit


def make_print_panel(edition: Edition, lang: str) -> Panel:
    """A browser cannot make a PDF, so a website offers those that it was built with."""
    return PrebuiltKitsPanel(site, lang) if (site := current_website()) else PrintPanel(edition, lang)


class PrintPanel(Panel):
    """Prints a box under the rules agreed."""

    def __init__(self, edition: Edition, lang: str | None) -> None:
        super().__init__(lang, "printing")
        tools = self._tools
        self._rules_source = RulesSource(tools, None)
        self._edition_chooser = EditionChooser(tools, edition, self._refresh)
        self._job: Job[bytes] | None = None
        self._pdf_inputs: object = None  # the rules and the box of the PDF that is on offer, or being made
        self._paper = tools.on_value_change(w.Dropdown(options=list(PAPER_SIZES)), self._discard_pdf, "dy-paper")
        counts = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=MAX_PLAYERS)
        self._players = tools.on_value_change(counts, self._discard_pdf, "dy-count")
        self._card = tools.on_value_change(w.Dropdown(), self._refresh, "dy-one-card")
        self._backs = self._make_checkbox("kit.with_backs", False, "dy-backs")
        self._parts = {part: self._make_checkbox(f"kit.part_{part}", True, f"dy-part-{part}") for part in KIT_PARTS}
        self._part_list = tools.box(list(self._parts.values()), "dy-parts")
        self._source_label = tools.html()
        self._note = tools.html("", "dy-note")
        fields = [
            *(tools.label("box"), self._edition_chooser.widget, tools.label("kit.paper"), self._paper),
            *(tools.label("kit.most_players"), self._players, tools.label("kit.what"), self._card),
        ]
        tools.body.children = [
            self._rules_source.widget,
            tools.html(text(tools.say("kit.intro"))),
            tools.box(fields, "dy-fields"),
            *(self._part_list, self._backs, self._source_label),
            tools.row(tools.button("make_pdf", self._make_pdf, "dy-primary", once=True)),
            self._note,
        ]
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._edition_chooser.sources)

    def _make_checkbox(self, key: str, value: bool, name: str) -> w.Checkbox:
        return self._tools.on_value_change(
            w.Checkbox(value, description=self._tools.say(key), indent=False), self._discard_pdf, name
        )

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._tools.body, self._tools.body)

    def _refresh(self) -> None:
        tools = self._tools
        self._edition_chooser.rescan_files()
        rules = self._rules_source.read()
        edition = self._edition_chooser.edition
        narrator = Narrator(edition, rules, (), tools.lang)
        cards = [
            (tools.say("kit.one_card", card=narrator.format_move(each)), each)
            for each in dict.fromkeys(narrator.config.deck)
        ]
        tools.set_options(self._card, [(tools.say("kit.ticked_parts"), ""), *cards])
        set_visible(self._part_list, not self._card.value)
        agreed = tools.say("rules_from", file=self._rules_source.agreement.path.name)
        notes = [
            agreed if self._rules_source.is_from_file else tools.say("default_rules"),
            tools.say("kit.our_box" if is_built_in_edition(edition) else "kit.own_box"),
        ]
        self._source_label.value = muted_html(" ".join(notes))
        if self._pdf_inputs != (rules, edition, self._card.value):
            self._discard_pdf()

    def _discard_pdf(self) -> None:
        """A PDF that no longer matches the form is not offered."""
        if self._job:
            self._job.cancel()
        self._job = None
        self._pdf_inputs = None
        self._note.value = ""

    def _make_pdf(self) -> None:
        self._discard_pdf()
        rules = self._rules_source.read()
        edition = self._edition_chooser.edition
        card = self._card.value
        parts = [] if card else [part for part, box in self._parts.items() if box.value]
        choices = (self._paper.value, parts, card or None, self._backs.value, self._players.value)
        printed = PrintKit(rules, edition, self._tools.lang, *choices)
        self._pdf_inputs = (rules, edition, card)
        self._note.value = text(self._tools.say("kit.drawing"))
        self._job = Job(
            printed._render_pdf(), partial(self._show_download_link, printed), partial(setattr, self._note, "value", "")
        )
        self._tools.background.start(self._job)

    def _show_download_link(self, printed: PrintKit, content: bytes) -> None:
        title, *_ = printed._summary_lines()
        link = download_link(self._tools.say("kit.download"), printed._file_name, content)
        self._note.value = f'<div class="dy-right dy-in-view">{link} {text(title)}</div>'
        if doubt := printed._font_warning():
            self._tools.show_alert(format_error(doubt, self._tools.lang))
