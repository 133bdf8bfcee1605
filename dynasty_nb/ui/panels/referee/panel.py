"""The referee for a real table: it keeps the score, and answers questions about the position."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal

from ....engine import PASS, DynastyError, Edition, Game, Rules, View, error
from ....engine.config import get_config
from ....engine.rules import SETTINGS
from ....match.jobs import Callback
from ....referee.board import BoardState
from ....referee.board_views import make_board_view
from ....referee.finished_games import correct_ending
from ....referee.queries import Referee
from ....referee.score_editions import copy_of_deleted
from ....referee.score_sheet import ScoreEntry, open_score_sheet
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer, muted_html
from ....render.html_repr import game_html
from ....render.map.marks import city_marks
from ....render.player_mats import draw_mats
from ....render.svg import render_svg
from ....text import LANGUAGES, say
from ....text.narrator import Narrator, learner_seat
from ....text.rulebook import describe_extra, describe_setting
from ...widgets import ASSET, ButtonGroup, ButtonSpec, Context, Panel, RulesSource, set_visible
from ...widgets.board.map_widget import MapWidget
from ...widgets.error_text import format_for_players
from ...widgets.forms import FULL_GAME_KEY
from ..common import choice_button
from .model import SCORE_MODE, FieldChange, RefereeModel
from .position_form import PositionForm
from .query_form import QUERY_KINDS, QueryForm
from .score_bar import ScoreBar
from .score_form import ScoreForm
from .seats import colour_styles, player_names, seat_buttons
from .undo import UndoHistory

_Step = Literal["players", "cities", "trick", "question", "correction", "problem"]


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
        self._step_buttons = ButtonGroup(tools, "dy-row", "dy-referee-steps")
        self._bar = ScoreBar(tools)
        self._problem = tools.html("", "dy-alert")
        self._tool_buttons = ButtonGroup(tools, "dy-row")
        self._map = MapWidget(tools, self._on_city_click)
        self._mats = tools.html("", "dy-mats")
        self._time = tools.html("", "dy-time-now")
        self._source_label = tools.html()
        help_text = tools.html(muted_html(tools.say("referee_how")))
        self._owner_picker = tools.box([help_text, self._owner_buttons.widget], "dy-column")
        self._table = tools.box([self._mats, self._time], "dy-column")
        self._first_column = tools.box([], "dy-column")
        self._map_column = tools.box([self._owner_picker, self._map.widget, self._table], "dy-column")
        self._last_column = tools.box([], "dy-column")
        blocks = tools.box([self._first_column, self._map_column, self._last_column], "dy-halves", "dy-blocks")
        notices = [tools.html(colour_styles(), ASSET), self._problem, self._rules_source.widget]
        tools.body.children = [*notices, self._mode_buttons.widget, self._bar.widget, blocks]
        self._arrange_blocks("players")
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
        if not is_correcting:
            self._position_form.read_coins()  # otherwise a wrong amount would be dropped before its error was seen
        self._model.is_correcting = is_correcting
        self._update()

    def _set_players_named(self, are_named: bool) -> None:
        self._model.has_named_players = are_named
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
        if entry.score.is_over and entry.score != self._sheet.current.score:
            config = get_config(self._read_edition(), self._rules_source.read())
            entry = entry._replace(score=correct_ending(config, player_names(entry), entry.score))
        log_lines = {lang: [say("referee.corrected", lang)] for lang in LANGUAGES} if is_logged else {}
        trick = entry.pending_trick._replace(action="", said=()) if entry.pending_trick and is_logged else None
        self._apply_edit(partial(self._sheet.append, entry._replace(log_lines=log_lines, pending_trick=trick)))

    def _new_game(self) -> None:
        log_lines = {lang: [say("referee.begun", lang)] for lang in LANGUAGES}
        entry = self._sheet.current._replace(score=BoardState(), log_lines=log_lines, pending_trick=None)
        workspace = self.tools.workspace
        if copy_of_deleted(workspace, entry.edition_key):
            entry = entry._replace(edition_key=workspace.club_edition or FULL_GAME_KEY)
        self._model.is_correcting = False
        self._model.has_named_players = False
        self._apply_edit(partial(self._sheet.append, entry))

    def _read_edition(self) -> Edition:
        copy = copy_of_deleted(self.tools.workspace, self._sheet.current.edition_key)
        return self.tools.workspace.edition(copy) if copy else self._edition_chooser.edition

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
            name = self._read_edition().cities[city].name
            raise error("city_not_on_offer" if self._selectable_cities else "no_city_asked", city=name)

    def _show_buttons(self, narrator: Narrator) -> None:
        say = self.tools.say
        model = self._model
        modes = [
            choice_button(say(f"question_{mode}"), partial(self._set_mode, mode), "dy-question", mode == model.mode)
            for mode in (SCORE_MODE, *QUERY_KINDS)
        ]
        self._mode_buttons.show(modes)
        self._owner_buttons.show(seat_buttons(narrator.names, self._set_city_owner, "dy-brush", model.city_owner))
        self._bar.buttons.show(self._history.show(narrator, shows_play=model.mode == SCORE_MODE))

    def _show_step_buttons(self, step: _Step) -> None:
        """Shows the buttons that lead to another step."""
        say = self.tools.say
        score = self._sheet.current.score
        steps = []
        others = []
        if step == "players":
            steps.append(
                ButtonSpec(say("referee.to_cities"), partial(self._set_players_named, True), "dy-to-cities dy-primary")
            )
            others.append(ButtonSpec(say("referee.under_way"), partial(self._score_form.answer, PASS), "dy-no-target"))
        elif step == "cities" and not score.owners:
            others.append(
                ButtonSpec(say("referee.to_players"), partial(self._set_players_named, False), "dy-to-players")
            )
        if step == "correction":
            steps.append(
                ButtonSpec(
                    say("referee.done"), partial(self._set_correcting, False), "dy-correct dy-primary dy-in-view"
                )
            )
        elif step != "problem" and not self._is_editing_position:
            others.append(ButtonSpec(say("referee.correct"), partial(self._set_correcting, True), "dy-correct"))
        if score != BoardState():
            others.append(ButtonSpec(say("new_game"), self._new_game, "dy-new_game"))
        self._step_buttons.show(steps)
        self._tool_buttons.show(others)

    def _arrange_blocks(self, step: _Step) -> None:
        """On a narrow screen the map comes between the two columns, so what the step needs is in the first."""
        form = self._position_form.widget
        steps = self._step_buttons.widget
        other_buttons = self._tool_buttons.widget
        asked = [self._score_form.widget, self._query_form.widget, self._history.status_line]
        if step == "correction":
            first = [steps, form, *asked]
        elif step in ("players", "problem"):
            first = [form, steps, other_buttons, *asked]
        elif step == "trick":
            first = [*asked, other_buttons]
        else:
            first = asked
        last = [part for part in (form, steps, other_buttons) if part not in first]
        self._first_column.children = first
        self._last_column.children = [*last, self._score_form.history, self._source_label]

    def _current_step(self, score: BoardState) -> _Step:
        if self._model.is_correcting:
            return "correction"
        if self._model.mode != SCORE_MODE:
            return "question"
        if score.next_seat_to_start(len(self._sheet.current.names)) is None:
            return "trick"
        is_being_asked = self._sheet.current.pending_trick is not None  # by a rule, on joining a game under way
        return "cities" if score.owners or self._model.has_named_players or is_being_asked else "players"

    def _show_step(self, step: _Step) -> None:
        is_editing = self._is_editing_position and step != "problem"
        self._arrange_blocks(step)
        self._show_step_buttons(step)
        self._position_form.show_details(is_editing)
        set_visible(self._position_form.widget, is_editing or step in ("players", "problem"))
        set_visible(self._owner_picker, is_editing)
        set_visible(self._score_form.widget, step in ("cities", "trick"))
        set_visible(self._query_form.widget, self._model.mode != SCORE_MODE and step != "problem")
        set_visible(self._map_column, step != "problem")
        set_visible(self._table, step not in ("players", "cities", "problem"))

    def _show_bar(self, step: _Step, score: BoardState, names: Sequence[str]) -> None:
        say = self.tools.say
        if step == "players":
            self._bar.show(say("referee.title_players"))
        elif step == "cities":
            self._bar.show(say("referee.title_cities"), names, score.coins)
        elif step == "question" and not score.is_set_up:
            self._bar.show("")
        else:
            title = say("referee.title_over" if score.is_over else "referee.title_trick", number=score.tricks + 1)
            self._bar.show(title, names, score.coins)

    def _show_problem(self, failure: DynastyError, names: Sequence[str]) -> None:
        """Says why the rules or the edition do not open. Another edition can be chosen, and Undo still works."""
        tools = self.tools
        message = format_for_players(failure, tools.workspace, tools.lang)
        if self._sheet.current.score != BoardState():
            message += f" {tools.say('referee.score_is_safe')}"
        self._problem.value = tag("div", message, role="alert")
        self._bar.show("")
        self._show_step("problem")
        self._show_buttons(Narrator(Edition.default(), Rules(), names, tools.lang))

    def _update(self) -> None:
        tools = self.tools
        entry = self._sheet.current
        self._query_form.answer.value = ""
        self._position_form.show_players(entry)
        names = player_names(entry)
        try:
            rules = self._rules_source.read()
            edition = self._read_edition()
            renderer = HtmlRenderer(Narrator(edition, rules, names, tools.lang, learner_seat(names)))
        except DynastyError as failure:
            self._show_problem(failure, names)
            return
        self._problem.value = ""
        narrator = renderer.narrator
        score = entry.score.fit_to(narrator.config, len(names))
        view = make_board_view(narrator.config, names, score)
        step = self._current_step(score)
        self._model.city_owner = min(self._model.city_owner, len(names) - 1)
        self._show_step(step)
        self._show_bar(step, score, narrator.names)
        self._query_form.show_fields(QUERY_KINDS[0] if self._model.mode == SCORE_MODE else self._model.mode, renderer)
        self._show_buttons(narrator)
        self._position_form.show_score(score, narrator)
        self._show_table(view, renderer)
        self._score_form.show(view, score, renderer)
        self._map.highlight(lit=[] if step == "players" else self._selectable_cities)
        self._position_form.read_coins()
        if self._model.mode != SCORE_MODE:
            referee = Referee(names, rules, edition, score, tools.lang)
            self._query_form.show_ruling(self._model.mode, referee, renderer)

    def _show_table(self, view: View, renderer: HtmlRenderer) -> None:
        tools = self.tools
        narrator = renderer.narrator
        rules = view.rules
        self._map.show(view.edition, view.owners, renderer.names, marks=city_marks(view, narrator))
        self._mats.value = render_svg(draw_mats(view, narrator))
        now, *ahead = view.timeline[view.time :]
        parts = [tools.say("referee.time_now", number=view.time + 1, steps=len(view.timeline), now=now.name)]
        if ahead and not view.over:
            parts.append(muted_html(tools.say("referee.next_step", step=narrator.describe_step(ahead[0]))))
        self._time.value = join(parts, separator=" ")
        changes = rules.changes()
        if self._rules_source.is_from_file:
            notes = [tools.say("rules_from", file=self._rules_source.agreement.source_name)]
        elif changes:
            notes = [f"{describe_setting(name, changes[name], tools.lang)}." for name in changes if name in SETTINGS]
        else:
            notes = [tools.say("default_rules")]
        notes += [describe_extra(extra, tools.lang) for extra in rules.extras]
        if copy_of_deleted(tools.workspace, key := self._sheet.current.edition_key):
            notes.append(tools.say("referee.box_deleted", file=key))
        self._source_label.value = muted_html(" ".join(notes))

    def static_html(self) -> Html:
        """An empty board."""
        return game_html(self._preview_view, self.tools.lang)
