"""The new-game form: saved games, the players, the game's length and the rules."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import ipywidgets as w

from ....engine import DynastyError, Game
from ....engine.rules import SETTINGS
from ....match import Match
from ....match.level_advice import find_current_level
from ....room import RoomSetup
from ....text.rulebook import describe_setting
from ....workspace.autosaves import SavedGame
from ...widgets import ButtonGroup, Context, Panel, RulesSource, set_visible
from ...widgets.forms import LANGUAGE_NAMES, LENGTH_KEYS, EditionChooser, RulesForm
from ..common import choice_button
from ..room.return_button import ReturnToRoomButton
from ..table.saved_games import SavedGamesList
from .model import LobbyModel, SeatModel
from .seats import SeatList


class NewGameForm(Panel):
    """The form that sets up a match, or resumes a saved one. With `on_language`, it offers a choice of language."""

    def __init__(
        self,
        context: Context,
        model: LobbyModel,
        on_start: Callable[[Match], object],
        on_resume: Callable[[SavedGame], object],
        on_language: Callable[[str], object] | None,
        on_invite: Callable[[RoomSetup | None], object],
    ) -> None:
        super().__init__(context, "setup")
        tools = self.tools
        self._model = model
        self._on_start = on_start
        self._on_invite = on_invite
        self._is_agreement_readable = True
        self._saved_games = SavedGamesList(tools, model.saved_games, on_resume)
        if not model.seats:
            level = find_current_level(tools.workspace.autosaves.recent())
            model.seats = [SeatModel(), SeatModel(level), SeatModel(level)]
        self._seats = SeatList(tools, model.seats)
        self._lengths = ButtonGroup(tools, "dy-lengths", once=False)
        self._edition_chooser = EditionChooser(tools, model.edition, self._show_edition)
        self._own_boxes = tools.box([tools.label("or_own_box"), self._edition_chooser.widget], "dy-fields")
        self._rules_source = RulesSource(tools, None)
        self._rules_form = RulesForm(tools, model.rules, self._show_rules_summary, brief=True)
        self._summary = tools.html("", "dy-rules-summary")
        self._settings_button = tools.button("change_rules", lambda: self._open_settings(not model.rules.is_open))
        self._reset_button = tools.button("reset_rules", self._reset_rules)
        length = tools.box([tools.heading("game_length"), self._lengths.widget, self._own_boxes], "dy-column")
        rules = [
            self._rules_form.house_rules_widget,
            tools.row(self._summary, self._reset_button, self._settings_button),
        ]
        start = [tools.button("start", self._start, "dy-primary", once=True)]
        if context.open_room:
            start.append(tools.button("invite", self._invite, once=True))
        if on_language:
            languages = tools.make(
                w.Dropdown, options=LANGUAGE_NAMES, value=context.lang, tooltip=tools.say("language")
            )
            start.append(tools.on_value_change(languages, lambda: on_language(languages.value), "dy-language"))
        halves = [tools.box([self._seats.widget, length], "dy-column"), tools.box(rules, "dy-column")]
        form = [
            tools.box(halves, "dy-halves"),
            self._rules_form.widget.add_class("dy-asked-for"),
            tools.box(start, "dy-start-bar"),
        ]
        self._return_to_room = ReturnToRoomButton(tools, partial(on_invite, None))
        notes = [self._rules_source.widget, self._return_to_room.widget]
        tools.body.children = [*notes, self._saved_games.widget, tools.box(form, "dy-column")]
        self._open_settings(model.rules.is_open)
        sources = [*self._edition_chooser.sources, *self._rules_source.sources, self._return_to_room.source]
        tools.watch_files(self._refresh, tools.workspace.autosaves, *sources)

    def _refresh(self) -> None:
        self._saved_games.refresh()
        self._return_to_room.refresh()
        self._edition_chooser.rescan_files()
        self._show_edition()
        self._reload_agreement()

    def _choose_length(self, key: str) -> None:
        self._edition_chooser.select(key)
        self._show_edition()

    def _show_edition(self) -> None:
        chooser = self._edition_chooser
        buttons = []
        for length, key in LENGTH_KEYS.items():
            label = self.tools.say(f"length_{length}")
            choose = partial(self._choose_length, key)
            buttons.append(choice_button(label, choose, f"dy-length-{length}", key == chooser.key))
        self._lengths.show(buttons)
        set_visible(self._own_boxes, chooser.has_own_editions)
        self._rules_form.set_colours(chooser.colours)

    def _reload_agreement(self) -> None:
        self._is_agreement_readable = False
        try:
            self._rules_form.rebase(self._rules_source.read())
            self._is_agreement_readable = True
        finally:
            self._show_rules_summary()

    def _open_settings(self, is_open: bool) -> None:
        self._rules_form.set_open(is_open)
        self._settings_button.description = self.tools.say("hide_settings" if is_open else "change_rules")
        self._show_rules_summary()

    def _reset_rules(self) -> None:
        self._rules_form.reset()
        self._show_rules_summary()

    def _show_rules_summary(self) -> None:
        """Says where the rules come from, and names the changed settings, which may be out of sight."""
        say = self.tools.say
        with suppress(DynastyError):  # the form reports an invalid number
            rules = self._rules_form.rules
            is_edited = rules != self._model.rules.base
            changes = rules.changes()
            if self._is_agreement_readable and self._rules_source.is_from_file and not is_edited:
                source = say("rules_from", file=self._rules_source.agreement.source_name)
            else:
                source = say("rules_as_set" if changes else "default_rules")
            points = [
                f"{describe_setting(name, changes[name], self.tools.lang)}." for name in SETTINGS if name in changes
            ]
            self._summary.value = " ".join([source, *points])
            set_visible(self._reset_button, is_edited)

    def _make_game(self) -> Game:
        return Game(self._seats.names, self._rules_form.rules, self._edition_chooser.edition)

    def _read_game(self) -> Game:
        if self._is_agreement_readable:  # otherwise the user has been told, and starts under what the form shows
            self._reload_agreement()
        return self.tools.keep_checking(self._make_game)

    def _start(self) -> None:
        self._on_start(Match(self._read_game(), self._seats.bots))

    def _invite(self) -> None:
        """The first person is the host. If there is no other, the bots' seats are left for the guests."""
        game = self._read_game()
        bots = self._seats.bots
        host_seat = bots.index(None) if None in bots else None
        if bots.count(None) <= 1:
            bots = [None] * len(bots)
        labels = [seat.name.strip() if seat.kind == "person" else "" for seat in self._model.seats]
        self._on_invite(RoomSetup(bots, labels, host_seat, game.rules, game.edition, self.tools.lang))
