"""The referee's three questions, and their answers under every reading."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w

from ....engine.game import MAX_PLAYERS
from ....engine.moves import raise_card
from ....referee.queries import Referee, Ruling
from ....render.cards import draw_card_face
from ....render.fragments import HtmlRenderer
from ....render.html import Html, join, tag
from ....render.svg import render_svg
from ....text.rulebook import describe_setting
from ...widgets.tools import PanelTools, set_visible
from .model import FieldChange

QUERY_KINDS = ("trick", "action", "odds")


class _PlayedCardRow:
    def __init__(self, tools: PanelTools, seat: int, field: Callable[[str], Any]) -> None:
        self.card = field(f"played-{seat}")
        self.points = field(f"points-{seat}")
        self.label = tools.html("", "dy-label")
        self.face = tools.html()
        self.row = tools.box([self.label, self.card, self.points, self.face], "dy-played")


class QueryForm:
    def __init__(self, tools: PanelTools, values: dict[str, object], on_pick: Callable[[FieldChange], object]) -> None:
        self._values = values
        self._tools = tools
        self._on_pick = on_pick
        self._query = QUERY_KINDS[0]
        self._fields: dict[str, Any] = {}
        self._shown_values: dict[str, object] = {}  # the fields' values as they were last shown
        self._who = self._make_field("who")
        self._action = self._make_field("action")
        self._played = [_PlayedCardRow(tools, seat, self._make_field) for seat in range(MAX_PLAYERS)]
        self._who_label = tools.html("", "dy-label")
        self.answer = tools.html("", "dy-ruling")
        asking = [tools.row(self._who_label, self._who, self._action), *(played.row for played in self._played)]
        self.widget = tools.box([*asking, self.answer], "dy-column")

    def _make_field(self, name: str) -> Any:
        self._fields[name] = self._tools.bind(
            w.Dropdown(), self._values, name, f"dy-{name}", on_change=partial(self._on_field_change, name)
        )
        return self._fields[name]

    def _on_field_change(self, field: str) -> None:
        self._on_pick(FieldChange(self._query, field, self._shown_values.get(field), self._fields[field].value))

    def set_field(self, field: str, value: object) -> None:
        """Quietly."""
        self._tools.set_options(self._fields[field], list(self._fields[field].options), value)

    def describe_change(self, pick: FieldChange) -> str:
        labels = {value: label for label, value in self._fields[pick.field].options}
        question = self._tools.say(f"question_{pick.query}")
        return self._tools.say("referee.entered_pick", pick=labels.get(pick.after, "—"), question=question)

    def show_fields(self, question: str, pieces: HtmlRenderer) -> None:
        narrator = pieces.narrator
        fill = self._tools.set_options
        setup = narrator.config
        players = len(pieces.names)
        fill(self._who, [(name, seat) for seat, name in enumerate(pieces.names)])
        fill(self._action, [(narrator.action_name(id), id) for id in dict.fromkeys(card.action for card in setup.deck)])
        cards = [(narrator.format_move(card), card) for card in dict.fromkeys(setup.deck)]
        for seat, played in enumerate(self._played):
            fill(played.card, [("—", ""), *cards])
            fill(played.points, [(f"+{points}", points) for points in range(max(1, setup.rules.max_value))])
            played.face.value = render_svg(draw_card_face(played.card.value, narrator)) if played.card.value else ""
            played.label.value = pieces.player_chip(seat) if seat < players else ""
            set_visible(played.row, seat < players and question == "trick")
        self._who_label.value = self._tools.say(f"who_{question}")
        set_visible(self._action, question == "action")
        self._query = question
        self._shown_values = {name: field.value for name, field in self._fields.items()}

    def show_ruling(self, question: str, referee: Referee, pieces: HtmlRenderer) -> None:
        seat = self._who.value
        on_table = self._played[: len(referee.names)]
        if question == "trick":
            cards = [raise_card(played.card.value, played.points.value) for played in on_table if played.card.value]
            ruling = referee.judge_trick(seat, cards) if len(cards) == len(on_table) else None
        else:
            ruling = referee.list_odds(seat) if question == "odds" else referee.judge_action(seat, self._action.value)
        self.answer.value = self._ruling_html(ruling, pieces) if ruling else self._tools.say("pick_cards")

    def _ruling_html(self, ruling: Ruling, pieces: HtmlRenderer) -> Html:
        named = [
            (self._tools.say("ruled", text=line.text, rule=pieces.rule_entry(line.rule).title), line.rule)
            for line in ruling.lines
        ]
        answer = join(pieces.expandable_rule(*line) for line in named) or self._tools.say("nothing_happens")
        others = []
        for switch, value, lines in ruling.alternatives:
            reading = tag("i", describe_setting(switch, value, self._tools.lang), ".")
            others.append(tag("div", reading, " ", " ".join(line.text for line in lines)))
        title = self._tools.say("other_readings" if others else "readings_agree")
        return join(tag("div", answer, class_="dy-right"), tag("div", tag("b", title), others, class_="dy-hinted"))
