"""The referee for a real table: it keeps the score, and answers questions about the position."""

from __future__ import annotations

from functools import partial

from ....engine import Edition, Game, Position, Rules, View, error
from ....engine.rules import SETTINGS
from ....match.jobs import Callback
from ....match.seats import number_duplicates
from ....referee.queries import Referee
from ....referee.score_sheet import ScoreEntry, open_score_sheet
from ....referee.scorekeeper import BoardState, make_board_view
from ....render.html import Html, join
from ....render.html_fragments import HtmlRenderer, muted_html
from ....render.html_repr import game_html
from ....render.player_mats import draw_mats
from ....render.svg import render_svg
from ....text import LANGUAGES, say
from ....text.narrator import Narrator, learner_seat
from ....text.rulebook import describe_extra, describe_setting
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, RulesSource, set_visible
from ...widgets.board.map_widget import MapWidget
from ..common import choice_button
from .model import SCORE_MODE, FieldChange, RefereeModel
from .position_form import PositionForm
from .query_form import QUERY_KINDS, QueryForm
from .score_form import ScoreForm, seat_buttons
from .undo import UndoHistory


class RefereePanel(Panel):
    """Keeps the score of a game played with real cards, and answers questions about it."""

    def __init__(self, context: Context, model: RefereeModel) -> None:
        super().__init__(context, "referee")
        tools = self.tools
        self._model = model
        self._rules_source = RulesSource(tools, model.rules)
        edition = tools.workspace.edition(model.edition)
        self._preview_view = Game(len(model.names), Rules(hand_size=1), edition, 0).public_view()
        self._position_form = PositionForm(tools, model.edition, self._apply_correction)
        self._edition_chooser = self._position_form.edition_chooser
        first = ScoreEntry(tuple(model.names), self._edition_chooser.key)
        model.sheet = model.sheet or open_score_sheet(tools.workspace, first, model.edition)
        self._sheet = model.sheet
        self._score_form = ScoreForm(tools, self._sheet, self._apply_edit)
        self._query_form = QueryForm(tools, model.query_fields, self._on_field_change)
        self._history = UndoHistory(tools, model, self._sheet, self._query_form, self._position_form, self._apply_edit)
        self._mode_buttons = ButtonGroup(tools, "dy-row", "dy-modes", once=False)
        self._owner_buttons = ButtonGroup(tools, "dy-row", "dy-brushes", once=False)
        self._tool_buttons = ButtonGroup(tools, "dy-row")
        self._map = MapWidget(tools, self._on_city_click)
        self._mats = tools.html("", "dy-mats")
        self._time = tools.html("", "dy-time-now")
        self._source_label = tools.html()
        help_text = tools.html(muted_html(tools.say("referee_how")))
        self._owner_picker = tools.box([help_text, self._owner_buttons.widget], "dy-column")
        self._table = tools.box([self._mats, self._time], "dy-column")
        forms = [self._score_form.widget, self._query_form.widget, self._tool_buttons.widget]
        self._play_column = tools.box([self._table, *forms, self._history.status_line], "dy-column")
        self._map_column = tools.box([self._owner_picker, self._map.widget, self._score_form.history], "dy-column")
        self._blocks = tools.box([], "dy-halves", "dy-blocks")
        tools.body.children = [self._rules_source.widget, self._mode_buttons.widget, self._blocks, self._source_label]
        tools.watch_files(self._refresh, self._sheet, *self._rules_source.sources, *self._edition_chooser.sources)

    def _refresh(self) -> None:
        self._edition_chooser.rescan_files()
        self._apply_edit(self._sheet.reload_if_changed)

    def _apply_edit(self, edit: Callback) -> None:
        """Runs `edit` and redraws the panel, even if the edit could not be saved to disk."""
        try:
            edit()
        finally:
            self._update()

    def _set_mode(self, mode: str) -> None:
        self._model.mode = mode
        self._update()

    def _set_city_owner(self, seat: int) -> None:
        self._model.city_owner = seat
        self._update()

    def _set_correcting(self, is_correcting: bool) -> None:
        self._model.is_correcting = is_correcting
        self._update()

    def _on_field_change(self, change: FieldChange) -> None:
        self._history.record(change)
        self._update()

    def _apply_correction(self, entry: ScoreEntry) -> None:
        """Records a corrected position. An unfinished trick keeps its winner, and the rest of it is asked again."""
        if entry == self._sheet.current:
            self._update()
            return
        is_logged = entry.score.is_set_up and entry.score != self._sheet.current.score
        log_lines = {lang: [say("referee.corrected", lang)] for lang in LANGUAGES} if is_logged else {}
        trick = entry.pending_trick._replace(action="", said=()) if entry.pending_trick and is_logged else None
        self._apply_edit(partial(self._sheet.append, entry._replace(log_lines=log_lines, pending_trick=trick)))

    def _new_game(self) -> None:
        log_lines = {lang: [say("referee.begun", lang)] for lang in LANGUAGES}
        entry = self._sheet.current._replace(score=BoardState(), log_lines=log_lines, pending_trick=None)
        self._model.is_correcting = False
        self._apply_edit(partial(self._sheet.append, entry))

    @property
    def _is_editing_position(self) -> bool:
        """Whether clicks edit the position. Once a score is being kept, they do so only during a correction."""
        return self._model.is_correcting or (self._model.mode != SCORE_MODE and not self._sheet.current.score.is_set_up)

    @property
    def _selectable_cities(self) -> list[str]:
        is_scoring = self._model.mode == SCORE_MODE and not self._model.is_correcting
        return self._score_form.selectable_cities if is_scoring else []

    def _on_city_click(self, city: str) -> None:
        if self._is_editing_position:
            entry = self._sheet.current
            owners = dict(entry.score.owners)
            if owners.pop(city, None) != self._model.city_owner:
                if self._rules_source.read().city_tokens == "one":
                    owners = {other: seat for other, seat in owners.items() if seat != self._model.city_owner}
                owners[city] = self._model.city_owner
            self._apply_correction(entry._replace(score=entry.score._replace(owners=owners)))
        elif city in self._selectable_cities:
            self._score_form.answer(city)
        else:
            name = self._edition_chooser.edition.cities[city].name
            raise error("city_not_on_offer" if self._selectable_cities else "no_city_asked", city=name)

    def _show_buttons(self, narrator: Narrator) -> None:
        say = self.tools.say
        model = self._model
        score = self._sheet.current.score
        modes = [
            choice_button(say(f"question_{mode}"), partial(self._set_mode, mode), "dy-question", mode == model.mode)
            for mode in (SCORE_MODE, *QUERY_KINDS)
        ]
        self._mode_buttons.show(modes)
        self._owner_buttons.show(seat_buttons(narrator.names, self._set_city_owner, "dy-brush", model.city_owner))
        buttons = self._history.show(narrator, shows_play=model.mode == SCORE_MODE)
        if model.mode == SCORE_MODE or score.is_set_up:
            key, classes = ("done", "dy-correct dy-primary") if model.is_correcting else ("correct", "dy-correct")
            toggle = partial(self._set_correcting, not model.is_correcting)
            buttons.append(ButtonSpec(say(f"referee.{key}"), toggle, classes))
        if score != BoardState():
            buttons.append(ButtonSpec(say("new_game"), self._new_game, "dy-new_game"))
        self._tool_buttons.show(buttons)

    def _update_layout(self, is_starting: bool, shows_form: bool) -> None:
        """Orders the blocks as a narrow screen stacks them. Before a game, the players' form comes first."""
        form = self._position_form.widget
        columns = (self._play_column, self._map_column)
        self._blocks.children = (form, *columns) if is_starting else (*columns, form)
        (self._blocks.add_class if is_starting else self._blocks.remove_class)("dy-starting")
        set_visible(form, shows_form)
        set_visible(self._position_form.tokens, not is_starting)
        set_visible(self._table, not is_starting)

    def _update(self) -> None:
        tools = self.tools
        entry = self._sheet.current
        self._query_form.answer.value = ""
        self._position_form.show_players(entry)
        names = number_duplicates([name or f"Player {seat + 1}" for seat, name in enumerate(entry.names)])
        try:
            rules = self._rules_source.read()
            edition = self._edition_chooser.edition
            renderer = HtmlRenderer(Narrator(edition, rules, names, tools.lang, learner_seat(names)))
        except Exception:
            self._update_layout(is_starting=True, shows_form=True)  # so that another edition can be chosen
            set_visible(self._score_form.widget, False)
            self._show_buttons(Narrator(Edition.default(), Rules(), names, tools.lang))  # Undo must stay available
            raise
        narrator = renderer.narrator
        score = entry.score.fit_to(narrator.config, len(names))
        view = make_board_view(narrator.config, names, score)
        is_starting = not self._is_editing_position and score.next_seat_to_start(len(names)) is not None
        self._model.city_owner = min(self._model.city_owner, len(names) - 1)
        self._update_layout(is_starting, is_starting or self._is_editing_position)
        self._query_form.show_fields(QUERY_KINDS[0] if self._model.mode == SCORE_MODE else self._model.mode, renderer)
        self._show_buttons(narrator)
        self._position_form.show_score(score, narrator)
        self._show_table(view, renderer)
        set_visible(self._owner_picker, self._is_editing_position)
        set_visible(self._score_form.widget, self._model.mode == SCORE_MODE and not self._is_editing_position)
        set_visible(self._query_form.widget, self._model.mode != SCORE_MODE)
        self._score_form.show(view, score, renderer)
        self._map.highlight(lit=self._selectable_cities)
        self._position_form.read_coins()
        if self._model.mode != SCORE_MODE:
            referee = Referee(names, rules, edition, _position_from_view(view), tools.lang)
            self._query_form.show_ruling(self._model.mode, referee, renderer)

    def _show_table(self, view: View, renderer: HtmlRenderer) -> None:
        tools = self.tools
        narrator = renderer.narrator
        rules = view.rules
        self._map.show(view.edition, view.owners, renderer.names)
        self._mats.value = render_svg(draw_mats(view, narrator))
        now, *ahead = view.timeline[view.time :]
        parts = [tools.say("referee.time_now", number=view.time + 1, steps=len(view.timeline), now=now.name)]
        if ahead and not view.over:
            parts.append(muted_html(tools.say("referee.next_step", step=narrator.describe_step(ahead[0]))))
        self._time.value = join(parts, separator=" ")
        changes = rules.changes()
        if self._rules_source.is_from_file:
            notes = [tools.say("rules_from", file=self._rules_source.agreement.path.name)]
        elif changes:
            notes = [f"{describe_setting(name, changes[name], tools.lang)}." for name in changes if name in SETTINGS]
        else:
            notes = [tools.say("default_rules")]
        notes += [describe_extra(extra, tools.lang) for extra in rules.extras]
        self._source_label.value = muted_html(" ".join(notes))

    def static_html(self) -> Html:
        """An empty board."""
        return game_html(self._preview_view, self.tools.lang)


def _position_from_view(view: View) -> Position:
    time = min(view.time, len(view.timeline) - 2)  # a game that is over can still be asked about
    return Position(
        owners=view.owners, coins=view.coins, tax=view.tax, yarlyk=view.yarlyk, time=time, battles=view.battles
    )
