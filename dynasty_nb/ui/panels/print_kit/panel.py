"""The form that makes a kit to print."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....match.jobs import Job
from ....render.html import tag
from ....render.html_fragments import download_link, muted_html
from ....render.print_kit.kit import KIT_PARTS
from ....render.print_kit.pages import PAPER_SIZES
from ....text import format_error
from ....text.narrator import Narrator
from ....text.variant_changes import is_built_in_edition
from ...widgets import Context, Panel, RulesSource, set_visible
from ...widgets.forms import EditionChooser
from ..browser_fallbacks import PrebuiltKitsPanel
from ..common import field_grid
from .kit import PrintKit
from .model import PrintModel


def make_print_panel(context: Context, model: PrintModel) -> Panel:
    """The print form. A browser cannot make a PDF, so the website gets links to prebuilt kits instead."""
    return PrebuiltKitsPanel(context, site) if (site := context.workspace.site) else PrintPanel(context, model)


class PrintPanel(Panel):
    """Makes the print kit of an edition under the agreed rules."""

    def __init__(self, context: Context, model: PrintModel) -> None:
        super().__init__(context, "printing")
        tools = self.tools
        self._rules_source = RulesSource(tools, None)
        self._edition_chooser = EditionChooser(tools, model.edition, self._refresh)
        self._job: Job[bytes] | None = None
        self._pdf_inputs: object = None  # the rules, edition and card of the PDF that is offered or being made
        self._model = model
        paper = w.Dropdown(options=list(PAPER_SIZES))
        tools.bind(paper, model, "paper", "dy-paper", on_change=self._discard_pdf)
        players = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1))
        tools.bind(players, model, "players", "dy-count", on_change=self._discard_pdf)
        self._card = tools.bind(w.Dropdown(), model, "card", "dy-one-card", on_change=self._refresh)
        backs = self._make_checkbox("kit.with_backs", model, "backs", "dy-backs")
        parts = [self._make_checkbox(f"kit.part_{part}", model.parts, part, f"dy-part-{part}") for part in KIT_PARTS]
        self._part_list = tools.box(parts, "dy-parts")
        self._source_label = tools.html()
        self._note = tools.html("", "dy-note")
        fields = {"box": self._edition_chooser.widget, "kit.paper": paper, "kit.most_players": players}
        tools.body.children = [
            self._rules_source.widget,
            tools.html(tools.say("kit.intro")),
            field_grid(tools, fields | {"kit.what": self._card}),
            *(self._part_list, backs, self._source_label),
            tools.row(tools.button("make_pdf", self._make_pdf, "dy-primary", once=True)),
            self._note,
        ]
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._edition_chooser.sources)

    def _make_checkbox(self, key: str, model: object, name: str, css_class: str) -> w.Checkbox:
        checkbox = w.Checkbox(description=self.tools.say(key), indent=False)
        return self.tools.bind(checkbox, model, name, css_class, on_change=self._discard_pdf)

    def _refresh(self) -> None:
        tools = self.tools
        self._edition_chooser.rescan_files()
        rules = self._rules_source.read()
        edition = self._edition_chooser.edition
        narrator = Narrator(edition, rules, (), tools.lang)
        names = {card: narrator.format_move(card) for card in narrator.config.deck}
        cards = [(tools.say("kit.one_card", card=name), card) for card, name in names.items()]
        tools.set_options(self._card, [(tools.say("kit.ticked_parts"), ""), *cards])
        set_visible(self._part_list, not self._card.value)
        agreed = tools.say("rules_from", file=self._rules_source.agreement.path.name)
        rules_note = agreed if self._rules_source.is_from_file else tools.say("default_rules")
        edition_note = tools.say("kit.our_box" if is_built_in_edition(edition) else "kit.own_box")
        self._source_label.value = muted_html(f"{rules_note} {edition_note}")
        if self._pdf_inputs != (rules, edition, self._card.value):
            self._discard_pdf()

    def _discard_pdf(self) -> None:
        """Withdraws the PDF, or stops making it, as it no longer matches the form."""
        if self._job:
            self._job.cancel()
        self._job = None
        self._pdf_inputs = None
        self._note.value = ""

    def _make_pdf(self) -> None:
        self._discard_pdf()
        rules = self._rules_source.read()
        edition = self._edition_chooser.edition
        model = self._model
        card = model.card
        parts = [] if card else [part for part, is_ticked in model.parts.items() if is_ticked]
        choices = (model.paper, parts, card or None, model.backs, model.players)
        kit = PrintKit(rules, edition, self.tools.lang, *choices)
        self._pdf_inputs = (rules, edition, card)
        self._note.value = self.tools.say("kit.drawing")
        self._job = Job(kit.render_pdf(), partial(self._show_download_link, kit), self._clear_note)
        self.tools.background.start(self._job)

    def _clear_note(self) -> None:
        self._note.value = ""

    def _show_download_link(self, kit: PrintKit, content: bytes) -> None:
        title, *_ = kit.summary_lines()
        link = download_link(self.tools.say("kit.download"), kit.file_name, content)
        self._note.value = tag("div", link, " ", title, class_="dy-right dy-in-view")
        if warning := kit.font_warning():
            self.tools.show_alert(format_error(warning, self.tools.lang))
