"""The action panel: cities, battles and other targets, each with its odds and gain."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as w

from ....engine.moves import PASS, Card
from ....engine.view import View
from ....render.fragments import Pieces, faint, text
from ....teach import previews
from ....teach.previews import Target
from ..buttons import Buttons, Choice
from ..tools import HIDDEN, Kit, reveal

MOST_BUTTONS = 6  # more targets go into a list


def asks_for_city(view: View) -> bool:
    return view.phase in ("start", "target") and previews.kind_asked(view) == "city"


def prompt(view: View, pieces: Pieces) -> str:
    if view.question is None:
        return text(pieces.say("table.ask_start"))
    kind, rule = "a_card" if view.question.kind == "card" else view.question.kind, view.question.action
    asked = text(pieces.say(f"table.ask_{kind}", action=pieces.narrator.action(rule)))
    why = [extra.text(pieces.lang) for extra in view.rules.extras if extra.id == rule and extra.text != extra.name]
    return " ".join([asked, *map(faint, why)])


def cards_to_pick(view: View) -> list[Card]:
    """Those of the hand that a rule asks the seat to pick from. They are clicked in the hand itself."""
    asked = view.question.targets if view.question and view.question.kind == "card" else ()
    return [card for card in view.hand if card in asked]


def _confirmation(view: View, move: str, target: Target, kit: Kit) -> str:
    if move == PASS:
        return kit.say("table.go_pass")
    if view.question is None:
        deed = "start"
    elif view.question.kind == "city" and target.has_odds:
        deed = "attack" if target.chance else "take"
    else:
        deed = "battle" if view.question.kind == "battle" else "other"
    return kit.say(f"table.go_{deed}", name=target.name) + (f" ({target.note})" if target.note else "")


class ActionPanel:
    """The button that makes the move comes under the targets, so that they stay where they are for a second click."""

    def __init__(
        self,
        kit: Kit,
        on_click: Callable[[str], object],
        on_listed: Callable[[str | None], object],
        on_confirm: Callable[[str], object],
    ) -> None:
        self._kit, self._on_click, self._on_confirm = kit, on_click, on_confirm
        self._buttons, self._confirm = Buttons(kit, "dy-options", once=False), Buttons(kit, "dy-column", once=False)
        self._list = kit.watch(w.Dropdown(), lambda: on_listed(self._list.value), "dy-target-list", HIDDEN)
        self.widget = kit.box([self._buttons.box, self._list, self._confirm.box], "dy-column", "dy-targets")

    def clear(self) -> None:
        self._buttons.show([])
        self._confirm.show([])
        reveal(self._list, False)

    def show(self, view: View, targets: Mapping[str, Target], lifted: str | None, suggested: str | None) -> None:
        in_hand = cards_to_pick(view)
        elsewhere = {move: target for move, target in targets.items() if move not in in_hand}
        is_list = len(elsewhere) > MOST_BUTTONS
        choices = []
        for move, target in () if is_list else elsewhere.items():
            classes = "dy-option" + " dy-lifted" * (move == lifted) + " dy-suggested" * (move == suggested)
            classes += " dy-one-of-four" * (len(elsewhere) == 4)
            label = f"{target.name}\n{' · '.join(filter(None, (target.gain, target.chance)))}".strip()
            choices.append(Choice(label, partial(self._on_click, move), classes, f"{target.name} {target.note}"))
        self._buttons.show(choices)
        if is_list:
            listed = [(f"{target.name}: {target.note}".rstrip(": "), move) for move, target in elsewhere.items()]
            self._kit.set_options(self._list, [(self._kit.say("table.pick_from_list"), None), *listed], lifted)
        reveal(self._list, is_list)
        confirm = []
        if lifted is not None and lifted in targets:
            label = _confirmation(view, lifted, targets[lifted], self._kit)
            confirm.append(Choice(label, partial(self._on_confirm, lifted), "dy-confirm dy-primary"))
        self._confirm.show(confirm)
