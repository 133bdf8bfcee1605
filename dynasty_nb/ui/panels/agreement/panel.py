"""The family's agreement as a form, with its printable sheet."""

from __future__ import annotations

from functools import partial

from ....engine import Rules
from ....engine.config import get_config
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....match import Match
from ....render.html import Html, join
from ....render.html_fragments import download_link
from ....render.html_repr import rules_html
from ...widgets import HIDDEN, Context, Panel, RulesSource, SubpageSlot, set_visible
from ...widgets.forms import EditionChooser, RulesForm
from ..common import saved_message
from ..table.match_panel import MatchPanel
from ..table.model import MatchModel
from .model import AgreementModel
from .rule_sheet import RuleSheet


class AgreementPanel(Panel):
    """The agreement as a form. Every change is saved at once."""

    def __init__(self, context: Context, model: AgreementModel) -> None:
        super().__init__(context, "agreement")
        tools = self.tools
        self._rules_source = RulesSource(tools, model.path)
        self._model = model
        self._path = self._rules_source.agreement.path
        self._form = RulesForm(tools, model.form, self._save)
        self._edition_chooser = EditionChooser(tools, model.edition, self._refresh)
        self._note = tools.html(tools.say("agreement_note", file=self._path.name), "dy-note")
        self._deck_warning_label = tools.html("", "dy-warning")
        self._linked_html: str | None = None  # the sheet that the note offers for download
        self._back_button = tools.button("back_to_variant", self._go_back_to_variant, HIDDEN, once=True)
        actions = tools.row(
            tools.button("save", self._save),
            self._edition_chooser.widget.add_class("dy-long"),
            tools.button("print_sheet", self._write_sheet, "dy-primary"),
            tools.button("play_this", self._play, once=True),
            self._back_button,
        )
        parts = [self._rules_source.widget, self._form.widget, self._deck_warning_label, actions, self._note]
        make_table = partial(MatchPanel, context, on_new_game=self._play)
        self._subpage = SubpageSlot(tools, tools.box(parts, "dy-column"), model.game, make_table)
        tools.body.children = [self._subpage.widget]
        tools.watch_files(self._refresh, *self._rules_source.sources, *self._edition_chooser.sources)

    @property
    def rules(self) -> Rules:
        """The rules agreed so far."""
        return self._rules_source.read()

    def _refresh(self) -> None:
        self._edition_chooser.rescan_files()
        self._form.set_colours(self._edition_chooser.colours)
        variant = self._rules_source.agreement.variant
        set_visible(self._back_button, variant)  # it also mends an agreement that does not open
        self._form.rebase(rules := self.rules)
        set_visible(self._back_button, variant and variant.rules != rules)
        self._deck_warning_label.value = self._deck_warning()
        if self._linked_html is not None and (sheet := self._make_sheet()).html != self._linked_html:
            self._show_download_link(sheet)

    def _deck_warning(self) -> str:
        """Warns if the deck is too small for the hand size. The size is saved anyway: it may suit another edition."""
        size = self._model.form.base.hand_size
        cards = len(get_config(self._edition_chooser.edition, self._model.form.base).deck)
        if (players := cards // size) < MIN_PLAYERS:
            return self.tools.say("deck_serves_none", size=size, most=cards // MIN_PLAYERS)
        return self.tools.say("deck_serves_few", size=size, players=players) if players < MAX_PLAYERS else ""

    def _save(self) -> None:
        """Writes only what was changed here, so that what was edited in the file meanwhile is kept."""
        backup = self._rules_source.agreement.update(**self._form.edits_for(self._rules_source.agreement.read_rules()))
        self._linked_html = None
        self._note.value = saved_message(self.tools, self._path, backup)

    def _go_back_to_variant(self) -> None:
        agreement = self._rules_source.agreement
        if agreement.variant:
            backup = agreement.adopt(agreement.variant.rules)
            self._linked_html = None
            self._note.value = saved_message(self.tools, self._path, backup)

    def _make_sheet(self) -> RuleSheet:
        return RuleSheet(self.rules, self._edition_chooser.edition, self.tools.lang)

    def _show_download_link(self, sheet: RuleSheet) -> None:
        self._linked_html = sheet.html
        name = self._path.with_suffix(".html").name
        self._note.value = download_link(self.tools.say("download_sheet"), name, sheet.html.encode())

    def _write_sheet(self) -> None:
        self._show_download_link(sheet := self._make_sheet())
        backup = self.tools.workspace.write_file(path := self._path.with_suffix(".html"), sheet.html)
        self._note.value += join(" ", saved_message(self.tools, path, backup))

    def _play(self) -> None:
        match = Match.new(3, self.rules, self._edition_chooser.edition, None, self.tools.lang)
        self._subpage.open(MatchModel(match))

    def static_html(self) -> Html:
        """The rules agreed."""
        return rules_html(self._model.form.base, self.tools.lang)
