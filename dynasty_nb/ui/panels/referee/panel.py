"""The referee for a real table: it keeps the score, and answers questions about the position."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Self

from ....engine.edition import Edition
from ....engine.errors import error
from ....engine.game import Game
from ....engine.position import Position
from ....engine.rules import SETTINGS, PathLike, Rules
from ....engine.view import View
from ....match.jobs import Action
from ....match.seats import numbered
from ....referee.queries import Referee
from ....referee.score_sheet import Entry, open_score_sheet
from ....referee.scorekeeper import Score, view_of
from ....render.colours import PLAYERS
from ....render.fragments import Pieces, faint, text
from ....render.html_repr import game_html
from ....render.player_mats import mats_picture
from ....render.svg import svg
from ....text import LANGUAGES, say
from ....text.narrator import Narrator
from ....text.rulebook import extra_text, setting_text
from ....workspace import BoxSource
from ...widgets.board.map_widget import MapView
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Panel
from ...widgets.rules_source import AgreedRules
from ...widgets.tools import reveal
from .position_form import PositionForm
from .query_form import QUESTIONS, Pick, Questions
from .score_form import Scoring
from .undo import History

SCORE = "score"


class RefereePanel(Panel):
    """Keeps the score of a game on cardboard, and answers questions about it."""

    def __init__(
        self, names: Sequence[str], rules: Rules | PathLike | None, edition: BoxSource, lang: str | None
    ) -> None:
        super().__init__(lang, "referee")
        kit = self._kit
        self._agreed = AgreedRules(kit, rules)
        self._still = Game(len(names), Rules(hand_size=1), kit.workspace.edition(edition), 0).public_view()
        self._form = PositionForm(kit, edition, self._correct)
        self._sheet = open_score_sheet(kit.workspace, Entry(tuple(names), self._form.boxes.key), edition)
        self._mode, self._brush, self._is_correcting = SCORE, 0, False
        self._scoring, self._questions = Scoring(kit, self._sheet, self._change), Questions(kit, self._picked)
        self._history = History(kit, self._sheet, self._questions, self._form, self._change)
        self._modes, self._brushes = (Buttons(kit, "dy-row", name, once=False) for name in ("dy-modes", "dy-brushes"))
        self._tools, self._map = Buttons(kit, "dy-row"), MapView(kit, self._city_clicked)
        self._mats, self._time, self._source = kit.html("", "dy-mats"), kit.html("", "dy-time-now"), kit.html()
        self._painting = kit.box([kit.html(faint(kit.say("referee_how"))), self._brushes.box], "dy-column")
        self._table = kit.box([self._mats, self._time], "dy-column")
        asking = (self._scoring.widget, self._questions.widget)
        self._play = kit.box([self._table, *asking, self._tools.box, self._history.line], "dy-column")
        self._board = kit.box([self._painting, self._map.widget, self._scoring.history], "dy-column")
        self._blocks = kit.box([], "dy-halves", "dy-blocks")
        kit.body.children = [self._agreed.widget, self._modes.box, self._blocks, self._source]
        kit.follow(self._catch_up, self._sheet, *self._agreed.sources, *self._form.boxes.sources)

    def _go_on_from(self, earlier: Self) -> None:
        self._sheet.entries, self._sheet.undone = earlier._sheet.entries, earlier._sheet.undone
        self._mode, self._brush, self._is_correcting = earlier._mode, earlier._brush, earlier._is_correcting
        self._history.go_on_from(earlier._history)
        self._update()
        self._change(partial(self._questions.go_on_from, earlier._questions))

    def _catch_up(self) -> None:
        self._form.boxes.look_for_files()
        self._change(self._sheet.catch_up)

    def _change(self, edit: Action) -> None:
        """A change that cannot be kept on disk still counts here."""
        try:
            edit()
        finally:
            self._update()

    def _set(self, name: str, value: object) -> None:
        self._change(partial(setattr, self, name, value))

    def _picked(self, pick: Pick) -> None:
        self._change(partial(self._history.note, pick))

    def _correct(self, entry: Entry) -> None:
        """A winner who has been named stays so. The rest of the trick is asked again, as it may now go otherwise."""
        if entry == self._sheet.now:
            self._update()
            return
        is_news = entry.score.is_set_up and entry.score != self._sheet.now.score
        told = {lang: [say("referee.corrected", lang)] for lang in LANGUAGES} if is_news else {}
        deed = entry.deed._replace(action="", said=()) if entry.deed and is_news else None
        self._change(partial(self._sheet.write_down, entry._replace(told=told, deed=deed)))

    def _new_game(self) -> None:
        told = {lang: [say("referee.begun", lang)] for lang in LANGUAGES}
        self._is_correcting = False
        self._change(partial(self._sheet.write_down, self._sheet.now._replace(score=Score(), told=told, deed=None)))

    @property
    def _is_by_hand(self) -> bool:
        """Once a score is being kept, a question does not change it unasked."""
        return self._is_correcting or (self._mode != SCORE and not self._sheet.now.score.is_set_up)

    @property
    def _cities_on_offer(self) -> list[str]:
        return self._scoring.cities_on_offer if self._mode == SCORE and not self._is_correcting else []

    def _city_clicked(self, city: str) -> None:
        if self._is_by_hand:
            entry = self._sheet.now
            owners = dict(entry.score.owners)
            if owners.pop(city, None) != self._brush:
                if self._agreed.read().city_tokens == "one":
                    owners = {other: seat for other, seat in owners.items() if seat != self._brush}
                owners[city] = self._brush
            self._correct(entry._replace(score=entry.score._replace(owners=owners)))
        elif city in self._cities_on_offer:
            self._scoring.answer(city)
        else:
            name = self._form.boxes.edition.cities[city].name
            raise error("city_not_on_offer" if self._cities_on_offer else "no_city_asked", city=name)

    def _show_buttons(self, narrator: Narrator) -> None:
        kit, names = self._kit, narrator.names

        def option(label: str, name: str, value: object, kind: str) -> Choice:
            is_chosen = getattr(self, name) == value
            return Choice(label, partial(self._set, name, value), f"dy-{kind}" + " dy-chosen" * is_chosen)

        self._modes.show(
            [option(kit.say(f"question_{mode}"), "_mode", mode, "question") for mode in (SCORE, *QUESTIONS)]
        )
        self._brushes.show(
            [option(f"{PLAYERS[at].glyph} {name}", "_brush", at, "brush") for at, name in enumerate(names)]
        )
        tools = self._history.show(narrator, shows_play=self._mode == SCORE)
        if self._mode == SCORE or self._sheet.now.score.is_set_up:
            label = kit.say("referee.done" if self._is_correcting else "referee.correct")
            toggle = partial(self._set, "_is_correcting", not self._is_correcting)
            tools.append(Choice(label, toggle, "dy-correct" + " dy-primary" * self._is_correcting))
        tools += [Choice(kit.say("new_game"), self._new_game, "dy-new_game")] * (self._sheet.now.score != Score())
        self._tools.show(tools)

    def _arrange(self, is_starting: bool, shows_form: bool) -> None:
        """On a phone the blocks stand in this order. Before a game, the players are entered first."""
        form = self._form.widget
        blocks = (form, self._play, self._board) if is_starting else (self._play, self._board, form)
        self._blocks.children = blocks
        (self._blocks.add_class if is_starting else self._blocks.remove_class)("dy-starting")
        reveal(form, shows_form)
        reveal(self._form.tokens, not is_starting)
        reveal(self._table, not is_starting)

    def _update(self) -> None:
        kit, entry = self._kit, self._sheet.now
        self._questions.answer.value = ""
        self._form.show_players(entry)
        names = numbered([name or f"Player {seat + 1}" for seat, name in enumerate(entry.names)])
        try:
            rules, edition = self._agreed.read(), self._form.boxes.edition
            pieces = Pieces(edition, rules, names, kit.lang)
        except Exception:
            self._arrange(is_starting=True, shows_form=True)  # so that another box can be chosen
            reveal(self._scoring.widget, False)
            self._show_buttons(Narrator(Edition.default(), Rules(), names, kit.lang))  # or this choice be undone
            raise
        narrator = pieces.narrator
        score = entry.score.fitted(narrator.setup, len(names))
        view = view_of(narrator.setup, names, score)
        is_starting = not self._is_by_hand and score.yet_to_start(len(names)) is not None
        self._brush = min(self._brush, len(names) - 1)
        self._arrange(is_starting, is_starting or self._is_by_hand)
        self._questions.offer(QUESTIONS[0] if self._mode == SCORE else self._mode, pieces)
        self._show_buttons(narrator)
        self._form.show_score(score, narrator)
        self._show_table(view, pieces)
        reveal(self._painting, self._is_by_hand)
        reveal(self._scoring.widget, self._mode == SCORE and not self._is_by_hand)
        reveal(self._questions.widget, self._mode != SCORE)
        self._scoring.show(view, score, pieces)
        self._map.mark(lit=self._cities_on_offer)
        self._form.typed_coins()
        if self._mode != SCORE:
            self._questions.ask(self._mode, Referee(names, rules, edition, _position(view), kit.lang), pieces)

    def _show_table(self, view: View, pieces: Pieces) -> None:
        kit, narrator, rules = self._kit, pieces.narrator, view.rules
        self._map.show(view.edition, view.owners, pieces.names)
        self._mats.value = svg(mats_picture(view, narrator))
        now, *ahead = view.timeline[view.time :]
        steps = {"number": view.time + 1, "steps": len(view.timeline), "now": now.name}
        coming = (
            f" {faint(kit.say('referee.next_step', step=narrator.step(ahead[0])))}" if ahead and not view.over else ""
        )
        self._time.value = text(kit.say("referee.time_now", **steps)) + coming
        changed = [
            f"{setting_text(name, value, kit.lang)}." for name, value in rules.changes().items() if name in SETTINGS
        ]
        source = changed if rules.changes() else [kit.say("default_rules")]
        if self._agreed.is_agreed:
            source = [kit.say("rules_from", file=self._agreed.agreement.path.name)]
        self._source.value = faint(" ".join([*source, *(extra_text(extra, kit.lang) for extra in rules.extras)]))

    def _picture(self) -> str:
        return game_html(self._still, self._kit.lang)


def _position(view: View) -> Position:
    time = min(view.time, len(view.timeline) - 2)  # a game that is over can still be asked about
    return Position(
        owners=view.owners, coins=view.coins, tax=view.tax, yarlyk=view.yarlyk, time=time, battles=view.battles
    )
