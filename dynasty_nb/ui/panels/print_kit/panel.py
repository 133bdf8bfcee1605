"""The form that makes a kit to print."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import partial

import ipywidgets as w

from ....bots.incremental import Computation
from ....engine import DynastyError, Edition, Rules, error
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....match.jobs import Job
from ....render.html import tag
from ....render.html_fragments import download_link
from ....render.print_kit.document import KitFile, PrintKit, make_kit_file
from ....render.print_kit.kit import KIT_PARTS, PARTS_FOR_PLAYERS
from ....render.print_kit.pages import PAPER_SIZES
from ....render.print_kit.player_limit import find_player_limit
from ....text import format_error
from ....text.narrator import Narrator
from ....text.variant_changes import is_built_in_edition
from ....workspace.rules_summary import describe_rules
from ...widgets import ButtonGroup, Context, Panel, RulesSource, set_visible
from ...widgets.forms import EditionChooser
from ...widgets.process_call import ProcessCall, ProgressBar
from ..browser_fallbacks import PrebuiltKitsPanel
from ..common import choice_buttons, field_grid
from .model import PrintModel

SCOPES = ("whole", "parts", "card")


def make_print_panel(context: Context, model: PrintModel) -> Panel:
    """The print form. A browser cannot make a PDF, so the website gets links to prebuilt kits instead."""
    return PrebuiltKitsPanel(context, site) if (site := context.workspace.site) else PrintPanel(context, model)


class PrintPanel(Panel):
    """Makes the print kit of an edition under the model's rules, or else the agreed ones."""

    def __init__(self, context: Context, model: PrintModel) -> None:
        super().__init__(context, "printing")
        tools = self.tools
        self._rules_source = RulesSource(tools, model.rules)
        self._edition_chooser = EditionChooser(tools, model.edition, self._refresh)
        self._job: Job[KitFile | None] | None = None
        self._pdf_inputs: object = None  # the rules and edition of the PDF that is offered or being made
        self._model = model
        self._scope_buttons = ButtonGroup(tools, "dy-kit-scopes", once=False)
        paper = tools.make(w.Dropdown, options=list(PAPER_SIZES), tooltip=tools.say("kit.paper"))
        tools.bind(paper, model, "paper", "dy-paper", on_change=self._on_choice)
        players = tools.make(w.Dropdown, tooltip=tools.say("kit.most_players"))
        self._players = tools.on_value_change(players, self._choose_players, "dy-count")
        card = tools.make(w.Dropdown, tooltip=tools.say("kit.which_card"))
        self._card = tools.bind(card, model, "card", "dy-one-card", on_change=self._on_choice)
        self._backs = self._make_checkbox("kit.with_backs", model, "backs", "dy-backs")
        parts = [self._make_checkbox(f"kit.part_{part}", model.parts, part, f"dy-part-{part}") for part in KIT_PARTS]
        self._part_list = tools.box(parts, "dy-kit-parts")
        self._source_label = tools.html("", "dy-small-print")
        self._make_button = tools.button("make_pdf", self._make_pdf, "dy-primary", once=True)
        self._progress = ProgressBar(tools)
        self._note = tools.html("", "dy-note", "dy-late-result")
        fields = {"box": self._edition_chooser.widget, "kit.paper": paper, "kit.most_players": players}
        self._fields = field_grid(tools, fields)
        tools.body.children = [
            self._rules_source.widget,
            tools.html(tools.say("kit.intro")),
            tools.html(tools.say("kit.what"), "dy-form-heading"),
            *(self._scope_buttons.widget, self._part_list, self._card, self._fields, self._backs, self._source_label),
            tools.box([self._make_button, self._progress.widget, self._note], "dy-action-bar"),
        ]
        self._show_fields()
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._edition_chooser.sources)

    def _make_checkbox(self, key: str, model: object, name: str, css_class: str) -> w.Checkbox:
        checkbox = self.tools.make(w.Checkbox, description=self.tools.say(key), indent=False)
        return self.tools.bind(checkbox, model, name, css_class, on_change=self._on_choice)

    def _chosen_parts(self) -> list[str]:
        model = self._model
        if model.scope == "parts":
            return [part for part, is_ticked in model.parts.items() if is_ticked]
        return list(KIT_PARTS) if model.scope == "whole" else ["cards"]

    def _choose_scope(self, scope: str) -> None:
        self._model.scope = scope
        self._on_choice()

    def _choose_players(self) -> None:
        self._model.players = self._players.value
        self._on_choice()

    def _on_choice(self) -> None:
        self._discard_pdf()
        self._show_fields()

    def _show_fields(self) -> None:
        chosen = self._model.scope
        labels = {scope: self.tools.say(f"kit.scope_{scope}") for scope in SCOPES}
        self._scope_buttons.show(choice_buttons(labels, self._choose_scope, "scope", chosen))
        parts = self._chosen_parts()
        set_visible(self._part_list, chosen == "parts")
        set_visible(self._card, chosen == "card")
        set_visible(self._backs, "cards" in parts)
        for cell in self._fields.children[-2:]:  # the number of players, and its label
            set_visible(cell, PARTS_FOR_PLAYERS.intersection(parts))

    def _refresh(self) -> None:
        tools = self.tools
        self._edition_chooser.rescan_files()
        try:
            rules = self._rules_source.read()
            edition = self._edition_chooser.edition
        except DynastyError:
            self._discard_pdf()
            raise
        if self._pdf_inputs != (rules, edition):
            self._discard_pdf()
        narrator = Narrator(edition, rules, (), tools.lang)
        tools.set_options(
            self._card, [(narrator.format_move(card), card) for card in dict.fromkeys(narrator.config.deck)]
        )
        limit = self._list_player_counts(rules, edition)
        notes = [
            tools.say("kit.player_limit", limit=limit) if limit < MAX_PLAYERS else "",
            self._describe_rules(rules),
            tools.say("kit.our_box" if is_built_in_edition(edition) else "kit.own_box"),
        ]
        self._source_label.value = " ".join(filter(None, notes))

    def _describe_rules(self, rules: Rules) -> str:
        tools = self.tools
        if self._rules_source.is_from_file:
            return tools.say("rules_from", file=self._rules_source.agreement.source_name)
        return f"{describe_rules(rules, tools.lang)}."

    def _list_player_counts(self, rules: Rules, edition: Edition) -> int:
        """Returns the highest. If no game can start, making the PDF says why."""
        try:
            limit = find_player_limit(rules, edition)
        except DynastyError:
            limit = MIN_PLAYERS
        counts = [(str(count), count) for count in range(MIN_PLAYERS, limit + 1)]
        self.tools.set_options(self._players, counts, min(self._model.players or limit, limit))
        return limit

    def _discard_pdf(self) -> None:
        """Withdraws the PDF, or stops making it, as it no longer matches the form."""
        if self._job:
            self._job.cancel()
        self._job = None
        self._pdf_inputs = None
        self._note.value = ""
        self._show_make_button()

    def _show_make_button(self) -> None:
        self._progress.hide()
        set_visible(self._make_button, True)

    def _make_pdf(self) -> None:
        self._refresh()
        rules = self._rules_source.read()
        edition = self._edition_chooser.edition
        model = self._model
        if not (parts := self._chosen_parts()):
            raise error("no_part_ticked")
        card = model.card if model.scope == "card" else None
        backs = model.backs and "cards" in parts
        choices = (model.paper, parts, card, backs, self._players.value)
        self._pdf_inputs = (rules, edition)
        set_visible(self._make_button, False)
        self._progress.show(self.tools.say("kit.drawing"))
        drawing = self._draw(partial(PrintKit, rules, edition, self.tools.lang, *choices))
        self._job = Job(drawing, self._show_download_link, self._show_make_button)
        self.tools.background.start(self._job)

    def _draw(self, make_kit: Callable[[], PrintKit]) -> Computation[KitFile | None]:
        """Cancelling this ends the process."""
        from ....workers import BackgroundProcess  # imported late, as the website lacks what it needs

        with closing(BackgroundProcess()) as process:
            call = ProcessCall(process, partial(make_kit_file, make_kit), self.tools.lang)
            return (yield from call.wait(self._progress.set_percent))

    def _show_download_link(self, file: KitFile | None) -> None:
        if file:
            link = download_link(self.tools.say("kit.download"), file.name, file.content)
            self._note.value = tag("div", link, tag("span", file.summary, role="status"), class_="dy-download")
            set_visible(self._make_button, False)
            if file.warning:
                self.tools.show_alert(format_error(file.warning, self.tools.lang))
