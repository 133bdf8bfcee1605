"""The set-up form: players, box, language and rules, and the unfinished games to resume."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as w

from .. import bots
from ..draw.pieces import text
from ..draw.summaries import edition_html
from ..engine.edition import Edition
from ..engine.game import MAX_PLAYERS, Game
from ..engine.record import load_game
from ..engine.rules import Rules
from .agreement_file import AgreementFile
from .autosave import Saved, recent_saves
from .buttons import Buttons, Choice
from .forms import BoxChooser, RulesForm
from .panel import HIDDEN, Panel, Slot, reveal
from .sitting import Sitting, numbered
from .table import TablePanel

MOST_OFFERED = 4


class Answers(NamedTuple):
    """What the form holds, kept while it is built again in another language or for the next game."""

    seats: tuple[tuple[str, str], ...] = (("person", ""), ("steady", ""), ("steady", ""), *[("empty", "")] * 3)
    rules: Rules | None = None
    edition: Edition | None = None


class SetupForm(Panel):
    def __init__(
        self,
        answers: Answers,
        lang: str,
        on_start: Callable[[Sitting, Path | None], object],
        on_language: Callable[[str], object],
    ) -> None:
        super().__init__(lang, "setup")
        self._on_start = on_start
        kinds = [(self._say(f"seat_{kind}"), kind) for kind in ("person", *bots.NAMES, "empty")]
        self._seats = [
            (
                self._watch(w.Dropdown(options=kinds, value=kind), self._show_names, f"dy-seat-{seat}"),
                w.Text(name, placeholder=self._say("name")).add_class(f"dy-name-{seat}"),
            )
            for seat, (kind, name) in enumerate(answers.seats)
        ]
        self._boxes = BoxChooser(self, answers.edition)
        self._rules = RulesForm(self, answers.rules or Rules())
        self._rules.widget.add_class(HIDDEN)
        self._source = self._html(text(self._say("rules_as_set" if answers.rules else "default_rules")))
        if answers.rules is None and (agreement := AgreementFile.at(None)).path.exists():
            self._guarded(lambda: self._use_agreement(agreement))
        languages = w.Dropdown(options={"English": "en", "Русский": "ru"}, value=lang)
        self._watch(languages, lambda: on_language(languages.value), "dy-language")
        offers = Buttons(self, "dy-column")
        saves = [saved for saved in recent_saves() if saved.unfinished or isinstance(saved.record, Exception)]
        offers.show(
            [
                Choice(
                    self._say("resume", game=saved.describe(lang)), partial(self._resume, saved), "dy-resume dy-wide"
                )
                for saved in saves[:MOST_OFFERED]
            ]
        )
        seats = [self._box(pair, "dy-column", "dy-seat") for pair in self._seats]
        fields = [
            *(self._label("players"), self._row(*seats)),
            *(self._label("box"), self._boxes.widget),
            *(self._label("language"), languages),
            *(self._label("rules"), self._row(self._source, self._button("change_rules", self._open_rules))),
        ]
        start = self._row(self._button("start", self._start, "dy-primary", once=True))
        self._body.children = [offers.box, self._box(fields, "dy-fields", "dy-lobby-fields"), self._rules.widget, start]
        self._show_names()

    def _use_agreement(self, agreement: AgreementFile) -> None:
        self._rules.show(agreement.rules)
        self._source.value = text(self._say("rules_from", file=agreement.path.name))

    def _open_rules(self) -> None:
        self._source.value = text(self._say("rules_as_set"))
        reveal(self._rules.widget, True)

    def _show_names(self) -> None:
        for kind, name in self._seats:
            reveal(name, kind.value == "person")

    @property
    def answers(self) -> Answers:
        seats = tuple((kind.value, name.value) for kind, name in self._seats)
        return Answers(seats, self._rules.rules, self._boxes.edition)

    def _start(self) -> None:
        answers = self.answers
        taken = [(kind, name.strip()) for kind, name in answers.seats[:MAX_PLAYERS] if kind != "empty"]
        nameless = "learner" if sum(kind == "person" for kind, _ in taken) == 1 else "nameless"
        names = [
            (name or self._say(nameless)) if kind == "person" else self._say(f"bot_{kind}") for kind, name in taken
        ]
        game = Game(numbered(names), answers.rules, answers.edition)
        self._on_start(Sitting(game, [None if kind == "person" else kind for kind, _ in taken]), None)

    def _resume(self, saved: Saved) -> None:
        self._on_start(Sitting.restored(*load_game(saved.path)), saved.path)


class Lobby(Panel):
    """The form and the table, in turn."""

    def __init__(self, lang: str | None, auto: bool = False, **table_options: Any) -> None:
        super().__init__(lang, "lobby")
        self._auto, self._table_options, self._answers = auto, table_options, Answers()
        self._slot = Slot(self)
        self._body.children = [self._slot.box]
        self._ask(self._lang)

    @property
    def game(self) -> Game | None:
        """The game on the table; None while the form is shown."""
        return self._slot.panel.game if isinstance(self._slot.panel, TablePanel) else None

    def _keep_answers(self) -> None:
        if isinstance(self._slot.panel, SetupForm):
            self._answers = self._slot.panel.answers

    def _ask(self, lang: str) -> None:
        self._keep_answers()
        self._lang = lang
        self._slot.put(SetupForm(self._answers, lang, self._start, self._ask))

    def _start(self, sitting: Sitting, resumed: Path | None) -> None:
        self._keep_answers()
        sitting.auto, ask = self._auto, partial(self._ask, self._lang)
        self._slot.put(TablePanel(sitting, self._lang, resumed=resumed, on_new_game=ask, **self._table_options))

    def _picture(self) -> str:
        return edition_html(Edition.short(), self._lang)
