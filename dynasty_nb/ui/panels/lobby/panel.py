"""The new-game form (players, edition, language, rules and saved games), and the panel that shows it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import ipywidgets as w

from .... import bots
from ....engine import Edition, Game, error
from ....engine.game import MIN_PLAYERS
from ....match import Match
from ....match.seats import number_duplicates
from ....render.html import Html
from ....render.html_repr import edition_html
from ....text.narrator import display_names, learner_seat
from ....workspace.autosaves import SavedGame
from ...widgets import HIDDEN, Context, Panel, PanelSlot, RulesSource, set_visible
from ...widgets.forms import LANGUAGE_NAMES, EditionChooser, RulesForm
from ...widgets.tools import add_classes
from ..table.match_panel import MatchPanel, resume_match
from ..table.model import MatchModel
from ..table.saved_games import SavedGamesList
from .model import LobbyModel, SeatModel, fill_seats


class NewGameForm(Panel):
    """The form that sets up a match, or resumes a saved one."""

    def __init__(
        self,
        context: Context,
        model: LobbyModel,
        on_start: Callable[[Match], object],
        on_resume: Callable[[SavedGame], object],
        on_language: Callable[[str], object],
    ) -> None:
        super().__init__(context, "setup")
        tools = self.tools
        self._model = model
        self._on_start = on_start
        kinds = [(tools.say(f"seat_{kind}"), kind) for kind in ("person", *bots.NAMES, "empty")]
        self._name_fields = [w.Text(placeholder=tools.say("name")) for _ in model.seats]
        seats = []
        for at, seat in enumerate(model.seats):
            kind = tools.bind(w.Dropdown(options=kinds), seat, "kind", f"dy-seat-{at}", on_change=self._show_names)
            name = tools.bind(self._name_fields[at], seat, "name", f"dy-name-{at}")
            seats.append(tools.box([kind, name], "dy-column", "dy-seat"))
        self._edition_chooser = EditionChooser(tools, model.edition, self._update_colours)
        self._rules_source = RulesSource(tools, None)
        self._rules_form = RulesForm(tools, model.rules, self._update_source_label)
        add_classes(self._rules_form.widget, "dy-asked-for", HIDDEN)
        self._source_label = tools.html(tools.say("default_rules"))
        self._saved_games = SavedGamesList(tools, on_resume)
        languages = w.Dropdown(options=LANGUAGE_NAMES, value=context.lang)
        tools.on_value_change(languages, lambda: on_language(languages.value), "dy-language")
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
        self._show_names()
        self._is_agreement_readable = True
        sources = [*self._edition_chooser.sources, *self._rules_source.sources]
        tools.watch_files(self._refresh, tools.workspace.autosaves, *sources)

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
        say = self.tools.say
        if self._is_agreement_readable and self._rules_source.is_from_file and rules == self._model.rules.base:
            source = say("rules_from", file=self._rules_source.agreement.path.name)
        else:
            source = say("rules_as_set" if rules.changes() else "default_rules")
        self._source_label.value = source

    def _show_names(self) -> None:
        for seat, field in zip(self._model.seats, self._name_fields, strict=True):
            set_visible(field, seat.kind == "person")

    def _start(self) -> None:
        if self._is_agreement_readable:  # otherwise the user has been told, and starts under what the form shows
            self._reload_agreement()
        say = self.tools.say
        taken = [(seat.kind, seat.name.strip()) for seat in self._model.seats if seat.kind != "empty"]
        if len(taken) < MIN_PLAYERS:
            raise error("too_few_seated")
        nameless = "learner" if sum(kind == "person" for kind, _ in taken) == 1 else "nameless"
        names = [(name or say(nameless)) if kind == "person" else say(f"bot_{kind}") for kind, name in taken]
        game = Game(number_duplicates(names), self._rules_form.rules, self._edition_chooser.edition)
        self._on_start(Match(game, [None if kind == "person" else kind for kind, _ in taken]))


class LobbyPanel(Panel):
    """Shows the new-game form, and then the table of the game that it starts."""

    def __init__(self, context: Context, model: LobbyModel, on_language: Callable[[str], object] | None = None) -> None:
        """If `on_language` is given, it handles a change of language in the form instead of this panel."""
        super().__init__(context, "lobby")
        self._model = model
        self._on_language = on_language or self._change_language
        self._slot = PanelSlot(self.tools)
        self.tools.body.children = [self._slot.container]
        self._show(model.game)

    @property
    def game(self) -> Game | None:
        """The game on the table; None while the form is shown."""
        return self._model.game.match.game if self._model.game else None

    def _show(self, game: MatchModel | None) -> None:
        context = self.tools.context
        if game is None:
            self._slot.put(NewGameForm(context, self._model, self._start, self.resume, self._on_language))
        else:
            self._slot.put(MatchPanel(context, game, on_new_game=partial(self._show, None)))
        self._model.game = game

    def _change_language(self, lang: str) -> None:
        self.tools.context = replace(self.tools.context, lang=lang)
        self._show(None)

    def _start(self, match: Match) -> None:
        self._show(MatchModel(match, self._model.suggest, self._model.auto, self._model.pace))
        self._model.rules.edited_keys.clear()  # the edits stay for the next game only until the agreement changes

    def resume(self, saved: SavedGame) -> None:
        """Goes on with a saved game."""
        self.start_match(resume_match(self.tools.context, saved))

    def start_match(self, match: Match) -> None:
        """Starts a match that was set up elsewhere, and copies its players into the form for the next game."""
        self._start(match)
        names = display_names(match.game.names, self.tools.lang)
        if match.people == [learner_seat(names)]:
            names[match.people[0]] = ""  # an empty name is shown as "You" in the current language
        taken = [
            SeatModel("person", name) if bot is None else SeatModel(str(bot))
            for name, bot in zip(names, match.seats, strict=True)
        ]
        self._model.seats = fill_seats(*taken)

    def on_shown(self) -> None:
        """Passes the call on to the form or the table."""
        self._slot.notify_shown()

    def static_html(self) -> Html:
        """Returns a picture of the short edition."""
        return edition_html(Edition.short(), self.tools.lang)
