"""One dispute: the same position, cards and dice under each reading, side by side."""

from __future__ import annotations

from functools import partial

import ipywidgets as w

from ....engine import Game
from ....engine.rules import SWITCHES
from ....render.html import Html, tag
from ....render.html_fragments import HtmlRenderer, muted_html
from ....render.html_repr import current_player_view
from ....teach.tutorial.disputes import get_dispute
from ....teach.tutorial.scenarios import is_scenario_over, play_moves
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, PanelSlot, PanelTools, RulesSource, set_visible
from ...widgets.board.bidding import explain_refusal
from ..common import choice_button
from . import dispute_html
from .model import DisputeListModel, DisputeModel


class _ReadingColumn:
    def __init__(self, tools: PanelTools, wording: Html) -> None:
        self.outcome = tools.html("", "dy-outcome")
        self.turn = tools.html("", "dy-turn")
        self.moves = ButtonGroup(tools, "dy-row")
        self.choose_button = ButtonGroup(tools, "dy-row", once=False)
        self.example_area = tools.box([self.turn, self.moves.widget, self.outcome], "dy-column")
        below = tools.box([self.choose_button.widget, self.example_area], "dy-column")
        self.widget = tools.box([tools.html(wording), below], "dy-reading")


class DisputePanel(Panel):
    """The readings of one switch, side by side."""

    def __init__(self, context: Context, model: DisputeModel) -> None:
        super().__init__(context, "dispute")
        tools = self.tools
        self._dispute = get_dispute(model.switch)
        self._rules_source = RulesSource(tools, model.agreement)
        self._agreement = self._rules_source.agreement
        headings = dispute_html.reading_headings_html(self._dispute, tools.lang)
        self._columns = [_ReadingColumn(tools, heading) for heading in headings]
        self._shows_example = model.story and dispute_html.has_example(self._dispute)
        self._model = model
        self._undecided = tools.html("", "dy-undecided")
        self._tool_buttons = ButtonGroup(tools, "dy-row", once=False)
        story = dispute_html.background_html(self._dispute, tools.lang) if model.story else ""
        verdicts = dispute_html.verdicts_html(self._dispute, tools.lang) if model.story else ""
        tools.body.children = [
            self._rules_source.widget,
            tools.html(story, "dy-prose"),
            tools.box([column.widget for column in self._columns], "dy-readings"),
            tools.row(self._tool_buttons.widget, self._undecided),
            tools.html(verdicts, "dy-prose", "dy-matters"),
        ]
        if model.own_moves is None:
            self._show_example()
        else:
            self._show_own_moves(model.own_moves)
        self._show_choose_buttons(None)
        tools.watch_files(self._refresh, *self._rules_source.sources)

    def _refresh(self) -> None:
        value = getattr(self._rules_source.read(), self._dispute.id)
        self._show_choose_buttons(value if self._dispute.id in self._agreement.decided_settings() else None)

    def _show_choose_buttons(self, chosen: object) -> None:
        self._undecided.value = muted_html(self.tools.say("not_chosen")) if chosen is None else ""
        tip = self.tools.say("choose_tip", file=self._agreement.path)
        for column, value in zip(self._columns, self._dispute.readings, strict=True):
            label = self.tools.say("chosen" if value == chosen else "choose")
            agree = partial(self._agreement.update, **{self._dispute.id: value})
            column.choose_button.show([choice_button(label, agree, "dy-choose", value == chosen, tip)])

    def _show_example(self) -> None:
        self._model.own_moves = None
        self._tool_buttons.show([ButtonSpec(self.tools.say("own_moves"), self._restart, "dy-own_moves")])
        for column in self._columns:
            set_visible(column.example_area, self._shows_example)
        if self._shows_example:
            self._games = self._dispute.play_games(self.tools.lang)
            self._show({})

    def _restart(self) -> None:
        self._show_own_moves([[] for _ in self._columns])

    def _show_own_moves(self, moves: list[list[str]]) -> None:
        self._model.own_moves = moves
        say = self.tools.say
        back = "show_example" if self._shows_example else "put_away"
        again = ButtonSpec(say("learn.start_over"), self._restart, "dy-own_moves")
        self._tool_buttons.show([again, ButtonSpec(say(back), self._show_example, "dy-show_example")])
        for column in self._columns:
            set_visible(column.example_area, True)
        starts = self._dispute.start_games(self.tools.lang)
        self._games = [play_moves(game, *tried) for game, tried in zip(starts, moves, strict=True)]
        self._show({})

    def _play(self, source: Game, move: str) -> None:
        """Plays the move under every reading that is at the same turn; one that refuses it says why."""
        turn = (source.to_move, source.phase, source.tricks)
        refusals = {}
        for at, game in enumerate(self._games):
            if (game.to_move, game.phase, game.tricks) == turn:
                if refusal := explain_refusal(current_player_view(game), move, self.tools.lang):
                    refusals[at] = refusal
                else:
                    game.play(move)
                    if self._model.own_moves:
                        self._model.own_moves[at].append(move)
        self._show(refusals)

    def _show(self, refusals: dict[int, tuple[str, str]]) -> None:
        for at, (column, game) in enumerate(zip(self._columns, self._games, strict=True)):
            renderer = HtmlRenderer.for_game(game, self.tools.lang)
            column.outcome.value = dispute_html.outcome_html(self._dispute, game, self._games, self.tools.lang)
            seat = None if is_scenario_over(game, self._dispute.tricks) else game.to_move
            turn = "" if seat is None else self.tools.say(f"turn_{game.phase}", who=renderer.names[seat])
            refused = tag("div", renderer.expandable_rule(*refusals[at]), class_="dy-wrong") if at in refusals else ""
            column.turn.value = refused + turn
            moves = [] if seat is None else game.legal_moves()
            label = renderer.narrator.format_move
            column.moves.show([ButtonSpec(label(move), partial(self._play, game, move), "dy-option") for move in moves])

    def static_html(self) -> Html:
        """The readings, with the story if the panel tells it."""
        if self._model.story:
            return dispute_html.full_html(self._dispute, self.tools.lang)
        return dispute_html.readings_html(self._dispute, self.tools.lang, with_outcomes=False)


class DisputeListPanel(Panel):
    """All the disputes, one at a time."""

    def __init__(self, context: Context, model: DisputeListModel) -> None:
        super().__init__(context, "disputes")
        tools = self.tools
        self._model = model
        titles = [(f"{number}. {tools.say(f'setting.{id}')}", id) for number, id in enumerate(SWITCHES, 1)]
        dropdown = tools.make(w.Dropdown, options=titles, tooltip=tools.say("tab_disputes"))
        self._dropdown = tools.bind(dropdown, model, "switch", "dy-long", on_change=self._show)
        self._slot = PanelSlot(tools)
        tools.body.children = [tools.row(self._dropdown, tools.button("next", self._show_next)), self._slot.container]
        self._show()

    def show_part(self, part: str) -> None:
        """Opens the dispute about that switch."""
        if part in SWITCHES:
            self._dropdown.value = part

    def _show_next(self) -> None:
        self._dropdown.index = (self._dropdown.index + 1) % len(SWITCHES)

    def _show(self) -> None:
        model = self._model
        if model.dispute is None or model.dispute.switch != model.switch:
            model.dispute = DisputeModel(model.switch)
        self._slot.put(DisputePanel(self.tools.context, model.dispute))
