"""Choosing a move. The first click selects a card or a target, and the second plays it.

So the stray half of a double click can only select something, and never makes the next move.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import ipywidgets as w

from ....engine import PASS, Card, Option, View
from ....render.html import tag
from ....render.html_fragments import HtmlRenderer
from ....teach import previews
from ..buttons import ButtonGroup
from ..tools import PanelTools, expire_pending_clicks, set_flags
from . import bidding, target_picker
from .hand import HandWidget
from .map_widget import MapWidget


@dataclass
class _TurnState:
    view: View
    renderer: HtmlRenderer
    suggested: str | None
    options: list[Option]
    targets: dict[str, previews.TargetPreview]
    selected: str | None = None


class MovePicker:
    """The widgets that take a move, for the owner to place: `map`, `hand`, `prompt` and the buttons in `choices`.

    The owner's outermost box, `frame`, gets the class `dy-picking-city` while cities are lit, `dy-offering` while
    `choices` has something in it, `dy-confirming` while that includes the confirm button, and `dy-prompted` while a
    rule asks in its own words.

    With `shows_outcomes`, each move is labelled with what it would bring. An exercise leaves that to the learner.
    """

    def __init__(self, tools: PanelTools, frame: w.Box, on_move: Callable[[str], object], shows_outcomes: bool) -> None:
        self._tools = tools
        self._frame = frame
        self._on_move = on_move
        self._shows_outcomes = shows_outcomes
        self._turn: _TurnState | None = None
        self.map = MapWidget(tools, self._on_city_click, listed_elsewhere=True)
        self.hand = HandWidget(tools, self._on_card_click)
        self._target_picker = target_picker.TargetPicker(tools, self._on_move_click, self._select, self._play)
        self._bid_buttons = ButtonGroup(tools, "dy-options", "dy-totals", once=False)
        self.prompt = tools.html("", "dy-prompt")
        self._refusal = tools.html("", "dy-refusal")
        self.choices = tools.box(
            [self._bid_buttons.widget, self._target_picker.widget, self._refusal], "dy-column", "dy-move-choices"
        )

    def show(self, view: View, renderer: HtmlRenderer, active: bool, suggested: str | None = None) -> None:
        """Offers the moves of the view's seat if `active`. Otherwise removes the prompt, highlights and buttons."""
        self._turn = _TurnState(view, renderer, suggested, previews.known_options(view), targets={}) if active else None
        if turn := self._turn:
            expire_pending_clicks(self.map.widget, self.hand.widget, self.choices)
            describe = previews.preview_target if self._shows_outcomes else previews.name_target
            for option in turn.options if view.phase in ("start", "target") else ():
                turn.targets[option.move] = describe(view, option, renderer.narrator)
            self._select(None)
        else:
            self.prompt.value = ""
            self._refusal.value = ""
            self.hand.update_buttons()
            self.map.highlight()
            self._bid_buttons.show([])
            self._target_picker.show(view, {}, None, None)
            set_flags(self._frame, picking_city=False, offering=False, confirming=False, prompted=False)

    def _on_city_click(self, city: str) -> None:
        if self._turn and target_picker.is_city_requested(self._turn.view):
            self._on_move_click(city)

    def _on_card_click(self, card: Card) -> None:
        if self._turn and (self._turn.view.phase == "bid" or target_picker.pickable_cards(self._turn.view)):
            self._on_move_click(card)

    def _on_move_click(self, move: str) -> None:
        if (turn := self._turn) is None:
            return
        if refusal := bidding.explain_refusal(turn.view, move, self._tools.lang):
            self._select(None)
            self._refusal.value = tag("div", turn.renderer.expandable_rule(*refusal), data_news="refusal")
            set_flags(self._frame, offering=True)
        elif move == turn.selected:
            self._play(move)
        else:
            self._select(move)

    def _play(self, move: str) -> None:
        self._on_move(move)
        self._tools.debounce()

    def _select(self, move: str | None) -> None:
        if turn := self._turn:
            turn.selected = move
            self._refusal.value = ""
            self._show_cards(turn)
            self._show_targets(turn)
            is_offering = move is not None or turn.view.phase != "bid"
            is_prompted = bool(turn.view.question and turn.view.question.prompt)
            set_flags(self._frame, offering=is_offering, confirming=move in turn.targets, prompted=is_prompted)

    def _show_cards(self, turn: _TurnState) -> None:
        view = turn.view
        bids = turn.options if view.phase == "raise" else []
        selected = turn.selected if isinstance(turn.selected, Card) else None
        if view.phase == "bid" or target_picker.pickable_cards(view):
            legal = {option.move.card for option in turn.options if isinstance(option.move, Card)}
            selected = selected if selected in view.hand else None
            refused = {card: bidding.explain_refusal(view, card, self._tools.lang) for card in {*view.hand} - legal}
            reasons = {card: refusal[0] if refusal else "" for card, refusal in refused.items()}
            suggested = turn.suggested.card if isinstance(turn.suggested, Card) else None
            self.hand.update_buttons(reasons, selected, suggested)
            if selected and view.phase == "bid":
                bids = [each for each in turn.options if isinstance(each.move, Card) and each.move.card == selected]
        else:
            self.hand.update_buttons()
        buttons = bidding.bid_buttons(view, bids, turn.renderer, self._play, turn.suggested, self._shows_outcomes)
        self._bid_buttons.show(buttons)
        if not turn.targets:
            self.prompt.value = bidding.bid_prompt(view, selected, bids, turn.renderer)

    def _show_targets(self, turn: _TurnState) -> None:
        view = turn.view
        cities = turn.targets if target_picker.is_city_requested(view) else {}
        on_map = {move: each for move, each in cities.items() if move != PASS}
        badges = {city: [line for line in (each.gain, each.chance) if line] for city, each in on_map.items()}
        self.map.highlight(on_map, badges, [city for city in [turn.selected or turn.suggested] if city in on_map])
        set_flags(self._frame, picking_city=on_map)
        self._target_picker.show(view, turn.targets, turn.selected, turn.suggested)
        if turn.targets:
            self.prompt.value = target_picker.target_prompt_html(view, turn.renderer)
