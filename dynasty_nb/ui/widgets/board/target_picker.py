"""The action panel: cities, battles and other targets, each with its odds and gain."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as w

from ....engine import PASS, Card, View
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer, muted_html
from ....teach import previews
from ....teach.previews import TargetPreview
from ..buttons import ButtonGroup, ButtonSpec, css_classes
from ..tools import HIDDEN, PanelTools, set_visible

MAX_TARGET_BUTTONS = 6  # more targets go into a list
MAX_NUMBER_BUTTONS = 7  # as many as there are bids for a hand of six cards


def is_city_requested(view: View) -> bool:
    """Whether the move that is due is the choice of a city."""
    return view.phase in ("start", "target") and previews.target_kind(view) == "city"


def target_prompt_html(view: View, renderer: HtmlRenderer) -> Html:
    """Returns the request for a target, with the prompt and the text of the house rule that asks for it, if any."""
    if view.question is None:
        return join(renderer.say("table.ask_start"))
    kind = "a_card" if view.question.kind == "card" else view.question.kind
    rule = view.question.action
    action = renderer.narrator.action_name(rule)
    asked = renderer.say(f"table.ask_{kind}", action=action)
    if view.question.prompt:
        words = renderer.say(
            "table.ask_prompt", action=action, prompt=renderer.narrator.rule_text(view.question.prompt)
        )
        asked = tag("span", words, data_news="prompt")
    sealed = (
        tag("i", renderer.say("table.sealed"), data_news="sealed")
        if view.question.is_secret and kind != "a_card"
        else None
    )
    why = [extra.text(renderer.lang) for extra in view.rules.extras if extra.id == rule and extra.text != extra.name]
    why += [renderer.say("table.odds_secret")] if previews.are_odds_guessed(view) else []
    return join(asked, sealed, map(muted_html, why), separator=" ")


def pickable_cards(view: View) -> list[Card]:
    """Returns the cards in the hand that a rule asks the player to pick from. They are clicked in the hand itself."""
    asked = view.question.targets if view.question and view.question.kind == "card" else ()
    return [card for card in view.hand if card in asked]


def _confirm_label(view: View, move: str, target: TargetPreview, tools: PanelTools) -> str:
    if move == PASS:
        return tools.say("table.go_pass")
    if view.question is None:
        action_kind = "start"
    elif view.question.kind == "city" and target.has_odds:
        action_kind = "attack" if target.chance else "take"
    else:
        action_kind = "battle" if view.question.kind == "battle" else "other"
    return tools.say(f"table.go_{action_kind}", name=target.name) + (f" ({target.note})" if target.note else "")


class TargetPicker:
    """Buttons or a dropdown for the targets. The confirm button appears below, so they do not move between clicks."""

    def __init__(
        self,
        tools: PanelTools,
        on_click: Callable[[str], object],
        on_listed: Callable[[str | None], object],
        on_confirm: Callable[[str], object],
    ) -> None:
        self._tools = tools
        self._on_click = on_click
        self._on_confirm = on_confirm
        self._buttons = ButtonGroup(tools, "dy-options", once=False, is_private=True)
        self._confirm_buttons = ButtonGroup(tools, "dy-column", "dy-confirmation", once=False, is_private=True)
        self._dropdown = tools.make(w.Dropdown, tooltip=tools.say("table.pick_from_list"))
        tools.on_value_change(self._dropdown, lambda: on_listed(self._dropdown.value), "dy-target-list", HIDDEN)
        parts = [self._buttons.widget, self._dropdown, self._confirm_buttons.widget]
        self.widget = tools.box(parts, "dy-column", "dy-targets")

    def show(
        self, view: View, targets: Mapping[str, TargetPreview], selected: str | None, suggested: str | None
    ) -> None:
        """Offers the targets that are not cards in the hand, and a confirm button for the selected one."""
        in_hand = pickable_cards(view)
        offered = {move: target for move, target in targets.items() if move not in in_hand}
        are_numbers = all(move.isdigit() for move in offered)
        is_list = len(offered) > (MAX_NUMBER_BUTTONS if are_numbers else MAX_TARGET_BUTTONS)
        specs = []
        for move, target in () if is_list else offered.items():
            flags = {"lifted": move == selected, "suggested": move == suggested, "one_of_four": len(offered) == 4}
            classes = css_classes("dy-option", number=are_numbers, **flags)
            label = f"{target.name}\n{' · '.join(filter(None, (target.gain, target.chance)))}".strip()
            specs.append(ButtonSpec(label, partial(self._on_click, move), classes, f"{target.name} {target.note}"))
        self._buttons.show(specs)
        # A hidden list is emptied, as it would keep one player's secret choice on the next player's screen.
        listed = [(f"{each.name}: {each.note}".rstrip(": "), move) for move, each in offered.items() if is_list]
        if listed or len(self._dropdown.options) > 1:
            placeholder = (self._tools.say("table.pick_from_list"), None)
            self._tools.set_options(self._dropdown, [placeholder, *listed], selected if is_list else None)
        set_visible(self._dropdown, is_list)
        confirm = []
        if selected is not None and selected in targets:
            label = _confirm_label(view, selected, targets[selected], self._tools)
            confirm.append(ButtonSpec(label, partial(self._on_confirm, selected), "dy-confirm dy-primary"))
        self._confirm_buttons.show(confirm)
