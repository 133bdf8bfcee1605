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
from ....match.seats import numbered
from ....render.fragments import text
from ....render.html_repr import edition_html
from ....text import is_you
from ....text.narrator import shown_names
from ....workspace import BoxSource
from ....workspace.autosaves import Saved
from ...widgets.forms import LANGUAGE_NAMES, BoxChooser, RulesForm
from ...widgets.panel import Panel, Slot
from ...widgets.rules_source import AgreedRules
from ...widgets.tools import HIDDEN, classed, reveal
from ..table.panel import TablePanel
from ..table.saved_games import SavedGames


class Answers(NamedTuple):
    """What the form holds, kept while it is built again in another language or for the next game."""

    seats: tuple[tuple[str, str], ...] = (("person", ""), ("steady", ""), ("steady", ""), *[("empty", "")] * 3)
    box: BoxSource = None
    settings: Mapping[str, Any] = {}
    agreed: Rules = Rules()  # at that time: a newer agreement takes the place of `settings`


class SetupForm(Panel):
    def __init__(
        self,
        answers: Answers,
        lang: str,
        on_start: Callable[[Session], object],
        on_resume: Callable[[Saved], object],
        on_language: Callable[[str], object],
    ) -> None:
        super().__init__(lang, "setup")
        kit = self._kit
        self._on_start = on_start
        kinds = [(kit.say(f"seat_{kind}"), kind) for kind in ("person", *bots.NAMES, "empty")]
        self._seats = [
            (
                kit.watch(w.Dropdown(options=kinds, value=kind), self._show_names, f"dy-seat-{seat}"),
                w.Text(name, placeholder=kit.say("name")).add_class(f"dy-name-{seat}"),
            )
            for seat, (kind, name) in enumerate(answers.seats)
        ]
        self._boxes, self._agreed = BoxChooser(kit, answers.box, self._offer_colours), AgreedRules(kit, None)
        self._rules = RulesForm(kit, answers.agreed, self._name_source)
        self._rules.fill(answers.settings)
        classed(self._rules.widget, "dy-asked-for", HIDDEN)
        self._source, self._saved = kit.html(text(kit.say("default_rules"))), SavedGames(kit, on_resume)
        languages = w.Dropdown(options=LANGUAGE_NAMES, value=lang)
        kit.watch(languages, lambda: on_language(languages.value), "dy-language")
        seats = [kit.box(pair, "dy-column", "dy-seat") for pair in self._seats]
        change_rules = kit.button("change_rules", lambda: reveal(self._rules.widget, True))
        fields = [
            *(kit.label("players"), kit.row(*seats)),
            *(kit.label("box"), self._boxes.widget),
            *(kit.label("language"), languages),
            *(kit.label("rules"), kit.row(self._source, change_rules)),
        ]
        kit.body.children = [
            self._agreed.widget,
            self._saved.widget,
            kit.box(fields, "dy-fields", "dy-lobby-fields"),
            self._rules.widget,
            kit.row(kit.button("start", self._start, "dy-primary", once=True)),
        ]
        self._show_names()
        self._is_readable = True
        kit.follow(self._catch_up, kit.workspace.autosaves, *self._boxes.sources, *self._agreed.sources)

    def _catch_up(self) -> None:
        self._saved.catch_up()
        self._boxes.look_for_files()
        self._offer_colours()
        self._follow_agreement()

    def _offer_colours(self) -> None:
        self._rules.offer_colours(self._boxes.colours)

    def _follow_agreement(self) -> None:
        self._is_readable = False
        try:
            self._rules.follow(self._agreed.read())
            self._is_readable = True
        finally:
            self._name_source()

    def _name_source(self) -> None:
        rules, say = self._rules.rules, self._kit.say
        if self._is_readable and self._agreed.is_agreed and rules == self._rules.base:
            source = say("rules_from", file=self._agreed.agreement.path.name)
        else:
            source = say("rules_as_set" if rules.changes() else "default_rules")
        self._source.value = text(source)

    def _show_names(self) -> None:
        for kind, name in self._seats:
            reveal(name, kind.value == "person")

    @property
    def answers(self) -> Answers:
        seats = tuple((kind.value, name.value) for kind, name in self._seats)
        return Answers(seats, self._boxes.choice, self._rules.entered, self._rules.base)

    def _start(self) -> None:
        if self._is_readable:  # otherwise the user has been told, and starts under what the form shows
            self._follow_agreement()
        say = self._kit.say
        taken = [(kind, name.strip()) for kind, name in self.answers.seats if kind != "empty"]
        if len(taken) < MIN_PLAYERS:
            raise error("too_few_seated")
        nameless = "learner" if sum(kind == "person" for kind, _ in taken) == 1 else "nameless"
        names = [(name or say(nameless)) if kind == "person" else say(f"bot_{kind}") for kind, name in taken]
        game = Game(numbered(names), self._rules.rules, self._boxes.edition)
        self._on_start(Session(game, [None if kind == "person" else kind for kind, _ in taken]))


class Lobby(Panel):
    """The set-up form and the table, in turn."""

    def __init__(
        self, lang: str | None, on_language: Callable[[str], object] | None = None, **table_options: Any
    ) -> None:
        """`on_language` takes over the form's choice of language."""
        super().__init__(lang, "lobby")
        self._on_language = on_language or self._ask
        self._table_options, self._entered = table_options, Answers(box=self._kit.workspace.clubs_box)
        self._slot = Slot(self._kit)
        self._kit.body.children = [self._slot.box]
        self._ask(self._kit.lang)

    @property
    def game(self) -> Game | None:
        """The game on the table; None while the form is shown."""
        return self._slot.panel.game if isinstance(self._slot.panel, TablePanel) else None

    def _keep_answers(self) -> None:
        if isinstance(self._slot.panel, SetupForm):
            self._entered = self._slot.panel.answers

    def _ask(self, lang: str) -> None:
        self._keep_answers()
        self._kit.lang = lang
        self._slot.put(SetupForm(self._entered, lang, self._start, self._resume, self._on_language))

    def _start(self, session: Session, **options: Any) -> TablePanel:
        self._keep_answers()
        lang = self._kit.lang
        table = TablePanel(session, lang, on_new_game=partial(self._ask, lang), **self._table_options | options)
        self._slot.put(table)
        return table

    def _resume(self, saved: Saved) -> None:
        self._take_over(Session.restored(*read_game(saved.path), resumed=saved.path))

    def _take_over(self, session: Session) -> None:
        """Starts a game that the form has not described. For the next game, the form will have its players."""
        self._start(session)
        names = shown_names(session.game.names, self._kit.lang)
        if len(session.people) == 1 and is_you(names[session.people[0]]):
            names[session.people[0]] = ""  # which is "You" in whichever language
        seats = [
            ("person", name) if bot is None else (str(bot), "") for name, bot in zip(names, session.seats, strict=True)
        ]
        self._entered = self._entered._replace(seats=(*seats, *[("empty", "")] * (MAX_PLAYERS - len(seats))))

    def _go_on_from(self, earlier: Self) -> None:
        earlier._keep_answers()
        self._slot.clear()
        self._entered = earlier._entered
        if isinstance(earlier._slot.panel, TablePanel):
            session, options = earlier._slot.panel._give_up_session()
            self._start(session, **options)._go_on_from(earlier._slot.panel)
        else:
            self._ask(self._kit.lang)

    def _shown_again(self) -> None:
        self._slot.shown_again()

    def _picture(self) -> str:
        return edition_html(Edition.short(), self._kit.lang)
