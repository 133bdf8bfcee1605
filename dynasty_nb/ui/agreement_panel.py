"""The family's agreement as a form, with its printable sheet."""

from __future__ import annotations

import base64
from html import escape

from ..draw.pieces import text
from ..draw.summaries import rules_html
from ..engine.files import PathLike
from ..engine.rules import SETTINGS, Rules
from .agreement_file import AgreementFile
from .forms import BoxChooser, RulesForm
from .panel import Detour, Panel
from .sheet import RuleSheet
from .sitting import Sitting
from .table import TablePanel


class AgreementPanel(Panel):
    def __init__(self, path: PathLike | None, lang: str | None) -> None:
        super().__init__(lang, "agreement")
        self._file, self._shown = AgreementFile.at(path), Rules()
        self._form, self._boxes = RulesForm(self, self._shown, self._save), BoxChooser(self, None)
        self._note = self._html(text(self._say("agreement_note", file=self._file.path.name)), "dy-note")
        actions = self._row(
            self._button("save", self._save),
            self._boxes.widget.add_class("dy-long"),
            self._button("print_sheet", self._write_sheet, "dy-primary"),
            self._button("play_this", self._play, once=True),
        )
        self._detour = Detour(self, self._box([self._form.widget, actions, self._note], "dy-column"))
        self._body.children = [self._detour.widget]
        self._file.listeners.add(self)
        self._agreement_changed()

    @property
    def rules(self) -> Rules:
        """The rules agreed so far."""
        return self._file.rules

    def _agreement_changed(self) -> None:
        self._guarded(self._load)

    def _load(self) -> None:
        self._shown = self._file.rules
        self._form.show(self._shown)

    def _save(self) -> None:
        """Writes only what was changed here, so that what was edited in the file meanwhile is kept."""
        rules, before = self._form.rules, self._shown
        self._file.change(
            **{name: value for name in SETTINGS if (value := getattr(rules, name)) != getattr(before, name)}
        )
        self._note.value = text(self._say("saved", path=self._file.path))

    def _write_sheet(self) -> None:
        sheet, path = RuleSheet(self.rules, self._boxes.edition, self._lang), self._file.path.with_suffix(".html")
        address = f"data:text/html;base64,{base64.b64encode(sheet.html.encode()).decode()}"
        link = f'<a download="{escape(path.name)}" href="{address}">{text(self._say("download_sheet"))}</a>'
        self._note.value = link
        sheet.save(path)
        self._note.value = f"{link} {text(self._say('saved', path=path))}"

    def _play(self) -> None:
        self._detour.put(TablePanel(Sitting.new(3, self.rules, self._boxes.edition, None, self._lang), self._lang))

    def _shown_again(self) -> None:
        self._boxes.look_for_files()

    def _picture(self) -> str:
        return rules_html(self._shown, self._lang)
