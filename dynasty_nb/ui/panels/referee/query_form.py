"""The form for the referee's three queries: who wins a trick, what an action does, and the odds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....engine.game import MAX_PLAYERS
from ....engine.moves import raise_card
from ....referee.queries import Referee, Ruling
from ....render.cards import draw_card_face
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer, seat_sign_html
from ....render.svg import render_svg
from ....text.rulebook import describe_setting
from ...widgets import PanelTools, set_visible
from .model import FieldChange

QUERY_KINDS = ("trick", "action", "odds")


class _PlayedCardRow:
    def __init__(self, tools: PanelTools, seat: int, field: Callable[[str], w.Dropdown]) -> None:
        self.card = field(f"played-{seat}")
        self.points = field(f"points-{seat}")
        self.label = tools.html("", "dy-label")
        self.face = tools.html()
        self.row = tools.box([self.label, self.card, self.points, self.face], "dy-played")


class QueryForm:
    """Asks one query, and shows its ruling under the agreed rules and under the other readings."""

    def __init__(self, tools: PanelTools, values: dict[str, object], on_change: Callable[[FieldChange], None]) -> None:
        self._values = values
        self._tools = tools
        self._on_change = on_change
        self._query = QUERY_KINDS[0]
        self._fields: dict[str, w.Dropdown] = {}
        self._shown_values: dict[str, object] = {}  # the fields' values as they were last shown
        self._who = self._make_field("who")
        self._action = self._make_field("action")
        self._action.tooltip = tools.say("referee.which_action")
        self._played = [_PlayedCardRow(tools, seat, self._make_field) for seat in range(MAX_PLAYERS)]
        self._who_label = tools.html("", "dy-label")
        self.answer = tools.html("", "dy-ruling")
        fields = [tools.row(self._who_label, self._who, self._action), *(played.row for played in self._played)]
        self.widget = tools.box([*fields, self.answer], "dy-column")

    def _make_field(self, name: str) -> w.Dropdown:
        on_change = partial(self._on_field_change, name)
        tools = self._tools
        self._fields[name] = tools.bind(tools.make(w.Dropdown), self._values, name, f"dy-{name}", on_change=on_change)
        return self._fields[name]

    def _on_field_change(self, field: str) -> None:
        self._on_change(FieldChange(self._query, field, self._shown_values.get(field), self._fields[field].value))

    def set_field(self, field: str, value: object) -> None:
        """Sets a field without calling `on_change`."""
        self._tools.set_options(self._fields[field], list(self._fields[field].options), value)

    def describe_change(self, change: FieldChange) -> str:
        """The name of a change, for Undo and Redo."""
        labels = {value: label for label, value in self._fields[change.field].options}
        query = self._tools.say(f"question_{change.query}")
        return self._tools.say("referee.entered_pick", pick=labels.get(change.after, "—"), question=query)

    def show_fields(self, query: str, renderer: HtmlRenderer) -> None:
        """Shows the fields that this kind of query needs."""
        narrator = renderer.narrator
        fill = self._tools.set_options
        config = narrator.config
        players = len(renderer.names)
        fill(self._who, [(name, seat) for seat, name in enumerate(renderer.names)])
        actions = dict.fromkeys(card.action for card in config.deck)
        fill(self._action, [(narrator.action_name(id), id) for id in actions])
        cards = [(narrator.format_move(card), card) for card in dict.fromkeys(config.deck)]
        for seat, played in enumerate(self._played):
            fill(played.card, [("—", ""), *cards])
            fill(played.points, [(f"+{points}", points) for points in range(max(1, config.rules.max_value))])
            played.face.value = render_svg(draw_card_face(played.card.value, narrator)) if played.card.value else ""
            if seat < players:
                name = renderer.names[seat]
                played.label.value = join(seat_sign_html(seat), " ", name)
                played.card.tooltip = self._tools.say("referee.card_of", who=name)
                played.points.tooltip = self._tools.say("referee.raise_by", who=name)
            set_visible(played.row, seat < players and query == "trick")
        self._who_label.value = self._tools.say(f"who_{query}")
        self._who.tooltip = self._tools.say(f"who_{query}")
        set_visible(self._action, query == "action")
        self._query = query
        self._shown_values = {name: field.value for name, field in self._fields.items()}

    def show_ruling(self, query: str, referee: Referee, renderer: HtmlRenderer) -> None:
        """Shows the referee's answer to the query as it is filled in."""
        seat = self._who.value
        on_table = self._played[: len(referee.names)]
        if query == "trick":
            cards = [raise_card(played.card.value, played.points.value) for played in on_table if played.card.value]
            ruling = referee.judge_trick(seat, cards) if len(cards) == len(on_table) else None
        else:
            ruling = referee.list_odds(seat) if query == "odds" else referee.judge_action(seat, self._action.value)
        self.answer.value = self._ruling_html(ruling, renderer) if ruling else self._tools.say("pick_cards")

    def _ruling_html(self, ruling: Ruling, renderer: HtmlRenderer) -> Html:
        explained = []
        for line in ruling.lines:
            text = self._tools.say("ruled", text=line.text, rule=renderer.rule_entry(line.rule).title)
            explained.append(renderer.expandable_rule(text, line.rule))
        answer = join(explained) or self._tools.say("nothing_happens")
        others = []
        for switch, value, lines in ruling.alternatives:
            reading = tag("i", describe_setting(switch, value, self._tools.lang), ".")
            others.append(tag("div", reading, " ", " ".join(line.text for line in lines)))
        title = self._tools.say("other_readings" if others else "readings_agree")
        return join(tag("div", answer, class_="dy-right"), tag("div", tag("b", title), others, class_="dy-hinted"))
