"""The family's agreement as a form, with its printable sheet."""

from __future__ import annotations

from pathlib import Path
from typing import Self

from ....engine.config import prepare
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....engine.rules import PathLike, Rules
from ....match.match import Session
from ....render.fragments import download_link, text
from ....render.html_repr import rules_html
from ....workspace.backups import write_keeping_edits
from ...widgets.forms import BoxChooser, RulesForm
from ...widgets.panel import Detour, Panel
from ...widgets.rules_source import AgreedRules
from ..table.panel import TablePanel, move_table
from .rule_sheet import RuleSheet


class AgreementPanel(Panel):
    """The agreement as a form. Every change is saved at once."""

    def __init__(self, path: PathLike | None, lang: str | None) -> None:
        super().__init__(lang, "agreement")
        kit = self._kit
        self._agreed = AgreedRules(kit, path)
        self._path = self._agreed.agreement.path
        self._form = RulesForm(kit, Rules(), self._save)
        self._boxes = BoxChooser(kit, kit.workspace.clubs_box, self._catch_up)
        self._note = kit.html(text(kit.say("agreement_note", file=self._path.name)), "dy-note")
        self._short_deck = kit.html("", "dy-warning")
        self._linked: str | None = None  # the sheet that the note offers for download
        actions = kit.row(
            kit.button("save", self._save),
            self._boxes.widget.add_class("dy-long"),
            kit.button("print_sheet", self._write_sheet, "dy-primary"),
            kit.button("play_this", self._play, once=True),
        )
        parts = [self._agreed.widget, self._form.widget, self._short_deck, actions, self._note]
        self._detour = Detour(kit, kit.box(parts, "dy-column"))
        kit.body.children = [self._detour.widget]
        kit.follow(self._catch_up, *self._agreed.sources, *self._boxes.sources)

    @property
    def rules(self) -> Rules:
        """The rules agreed so far."""
        return self._agreed.read()

    def _go_on_from(self, earlier: Self) -> None:
        self._boxes.widget.index = earlier._boxes.widget.index
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _catch_up(self) -> None:
        self._boxes.look_for_files()
        self._form.offer_colours(self._boxes.colours)
        self._form.follow(self.rules)
        self._short_deck.value = text(self._deck_warning())
        if self._linked is not None and (sheet := self._sheet()).html != self._linked:
            self._offer(sheet)

    def _deck_warning(self) -> str:
        """Such a hand is still saved, as it may be meant for few players or for another box."""
        size, cards = self._form.base.hand_size, len(prepare(self._boxes.edition, self._form.base).deck)
        if (players := cards // size) < MIN_PLAYERS:
            return self._kit.say("deck_serves_none", size=size, most=cards // MIN_PLAYERS)
        return self._kit.say("deck_serves_few", size=size, players=players) if players < MAX_PLAYERS else ""

    def _save(self) -> None:
        """Writes only what was changed here, so that what was edited in the file meanwhile is kept."""
        backup = self._agreed.agreement.change(**self._form.edits_to(self._agreed.agreement.rules()))
        self._linked, self._note.value = None, self._saved(self._path, backup)

    def _saved(self, path: Path, backup: Path | None) -> str:
        kept = f". {self._kit.say('editor.backup', file=backup.name)}" if backup else ""
        return text(self._kit.saved(path) + kept)

    def _sheet(self) -> RuleSheet:
        return RuleSheet(self.rules, self._boxes.edition, self._kit.lang)

    def _offer(self, sheet: RuleSheet) -> None:
        self._linked, name = sheet.html, self._path.with_suffix(".html").name
        self._note.value = download_link(self._kit.say("download_sheet"), name, sheet.html.encode())

    def _write_sheet(self) -> None:
        self._offer(sheet := self._sheet())
        backup = write_keeping_edits(path := self._path.with_suffix(".html"), sheet.html)
        self._note.value += f" {self._saved(path, backup)}"

    def _play(self) -> None:
        lang = self._kit.lang
        session = Session.new(3, self.rules, self._boxes.edition, None, lang)
        self._detour.put(TablePanel(session, lang, on_new_game=self._play))

    def _picture(self) -> str:
        return rules_html(self._form.base, self._kit.lang)
