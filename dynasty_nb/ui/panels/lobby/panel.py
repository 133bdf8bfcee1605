"""The set-up form: players, box, language and rules, and the saved games."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self

import ipywidgets as w

from .... import bots
from ....engine.edition import Edition
from ....engine.errors import error
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS, Game
from ....engine.rules import Rules
from ....files.saves import read_game
from ....match.match import Session
from ....match.seats import number_duplicates
from ....render.fragments import text
from ....render.html_repr import edition_html
from ....text import is_you
from ....text.narrator import display_names
from ....workspace import EditionSource
from ....workspace.autosaves import SavedGame
from ...widgets.forms import LANGUAGE_NAMES, EditionChooser, RulesForm
from ...widgets.panel import Panel, PanelSlot
from ...widgets.rules_source import RulesSource
from ...widgets.tools import HIDDEN, add_classes, set_visible
from ..table.panel import TablePanel
from ..table.saved_games import SavedGamesList


class NewGameValues(NamedTuple):
    """What the form holds, kept while it is built again in another language or for the next game."""

    seats: tuple[tuple[str, str], ...] = (("person", ""), ("steady", ""), ("steady", ""), *[("empty", "")] * 3)
    edition: EditionSource = None
    settings: Mapping[str, Any] = {}
    base_rules: Rules = Rules()  # at that time: a newer agreement takes the place of `settings`


class NewGameForm(Panel):
    def __init__(
        self,
        answers: NewGameValues,
        lang: str,
        on_start: Callable[[Session], object],
        on_resume: Callable[[SavedGame], object],
        on_language: Callable[[str], object],
    ) -> None:
        super().__init__(lang, "setup")
        tools = self._tools
        self._on_start = on_start
        kinds = [(tools.say(f"seat_{kind}"), kind) for kind in ("person", *bots.NAMES, "empty")]
        self._seats = [
            (
                tools.on_value_change(w.Dropdown(options=kinds, value=kind), self._show_name_fields, f"dy-seat-{seat}"),
                w.Text(name, placeholder=tools.say("name")).add_class(f"dy-name-{seat}"),
            )
            for seat, (kind, name) in enumerate(answers.seats)
        ]
        self._edition_chooser = EditionChooser(tools, answers.edition, self._update_colours)
        self._rules_source = RulesSource(tools, None)
        self._rules_form = RulesForm(tools, answers.base_rules, self._update_source_label)
        self._rules_form.set_values(answers.settings)
        add_classes(self._rules_form.widget, "dy-asked-for", HIDDEN)
        self._source_label = tools.html(text(tools.say("default_rules")))
        self._saved_games = SavedGamesList(tools, on_resume)
        languages = w.Dropdown(options=LANGUAGE_NAMES, value=lang)
        tools.on_value_change(languages, lambda: on_language(languages.value), "dy-language")
        seats = [tools.box(pair, "dy-column", "dy-seat") for pair in self._seats]
        change_rules = tools.button("change_rules", lambda: set_visible(self._rules_form.widget, True))
        fields = [
            *(tools.label("players"), tools.row(*seats)),
            *(tools.label("box"), self._edition_chooser.widget),
            *(tools.label("language"), languages),
            *(tools.label("rules"), tools.row(self._source_label, change_rules)),
        ]
        tools.body.children = [
            self._rules_source.widget,
            self._saved_games.widget,
            tools.box(fields, "dy-fields", "dy-lobby-fields"),
            self._rules_form.widget,
            tools.row(tools.button("start", self._start, "dy-primary", once=True)),
        ]
        self._show_name_fields()
        self._is_agreement_readable = True
        tools.watch_files(
            self._refresh, tools.workspace.autosaves, *self._edition_chooser.sources, *self._rules_source.sources
        )

    def _refresh(self) -> None:
        self._saved_games.refresh()
        self._edition_chooser.rescan_files()
        self._update_colours()
        self._reload_agreement()

    def _update_colours(self) -> None:
        self._rules_form.set_colours(self._edition_chooser.colours)

    def _reload_agreement(self) -> None:
        self._is_agreement_readable = False
        try:
            self._rules_form.rebase(self._rules_source.read())
            self._is_agreement_readable = True
        finally:
            self._update_source_label()

    def _update_source_label(self) -> None:
        rules = self._rules_form.rules
        say = self._tools.say
        if self._is_agreement_readable and self._rules_source.is_from_file and rules == self._rules_form.base:
            source = say("rules_from", file=self._rules_source.agreement.path.name)
        else:
            source = say("rules_as_set" if rules.changes() else "default_rules")
        self._source_label.value = text(source)

    def _show_name_fields(self) -> None:
        for kind, name in self._seats:
            set_visible(name, kind.value == "person")

    @property
    def values(self) -> NewGameValues:
        seats = tuple((kind.value, name.value) for kind, name in self._seats)
        return NewGameValues(
            seats, self._edition_chooser.selected_source, self._rules_form.raw_values, self._rules_form.base
        )

    def _start(self) -> None:
        if self._is_agreement_readable:  # otherwise the user has been told, and starts under what the form shows
            self._reload_agreement()
        say = self._tools.say
        taken = [(kind, name.strip()) for kind, name in self.values.seats if kind != "empty"]
        if len(taken) < MIN_PLAYERS:
            raise error("too_few_seated")
        nameless = "learner" if sum(kind == "person" for kind, _ in taken) == 1 else "nameless"
        names = [(name or say(nameless)) if kind == "person" else say(f"bot_{kind}") for kind, name in taken]
        game = Game(number_duplicates(names), self._rules_form.rules, self._edition_chooser.edition)
        self._on_start(Session(game, [None if kind == "person" else kind for kind, _ in taken]))


class LobbyPanel(Panel):
    """The set-up form and the table, in turn."""

    def __init__(
        self, lang: str | None, on_language: Callable[[str], object] | None = None, **table_options: Any
    ) -> None:
        """`on_language` takes over the form's choice of language."""
        super().__init__(lang, "lobby")
        self._on_language = on_language or self._show_form
        self._table_options = table_options
        self._form_values = NewGameValues(edition=self._tools.workspace.club_edition)
        self._slot = PanelSlot(self._tools)
        self._tools.body.children = [self._slot.container]
        self._show_form(self._tools.lang)

    @property
    def game(self) -> Game | None:
        """The game on the table; None while the form is shown."""
        return self._slot.panel.game if isinstance(self._slot.panel, TablePanel) else None

    def _store_form_values(self) -> None:
        if isinstance(self._slot.panel, NewGameForm):
            self._form_values = self._slot.panel.values

    def _show_form(self, lang: str) -> None:
        self._store_form_values()
        self._tools.lang = lang
        self._slot.put(NewGameForm(self._form_values, lang, self._start, self._resume, self._on_language))

    def _start(self, session: Session, **options: Any) -> TablePanel:
        self._store_form_values()
        lang = self._tools.lang
        table = TablePanel(session, lang, on_new_game=partial(self._show_form, lang), **self._table_options | options)
        self._slot.put(table)
        return table

    def _resume(self, saved: SavedGame) -> None:
        self._adopt_session(Session.restored(*read_game(saved.path), resumed=saved.path))

    def _adopt_session(self, session: Session) -> None:
        """Starts a game that the form has not described. For the next game, the form will have its players."""
        self._start(session)
        names = display_names(session.game.names, self._tools.lang)
        if len(session.people) == 1 and is_you(names[session.people[0]]):
            names[session.people[0]] = ""  # which is "You" in whichever language
        seats = [
            ("person", name) if bot is None else (str(bot), "") for name, bot in zip(names, session.seats, strict=True)
        ]
        self._form_values = self._form_values._replace(seats=(*seats, *[("empty", "")] * (MAX_PLAYERS - len(seats))))

    def _go_on_from(self, earlier: Self) -> None:
        earlier._store_form_values()
        self._slot.clear()
        self._form_values = earlier._form_values
        if isinstance(earlier._slot.panel, TablePanel):
            session, options = earlier._slot.panel._release_session()
            self._start(session, **options)._go_on_from(earlier._slot.panel)
        else:
            self._show_form(self._tools.lang)

    def _shown_again(self) -> None:
        self._slot.notify_shown()

    def _picture(self) -> str:
        return edition_html(Edition.short(), self._tools.lang)
