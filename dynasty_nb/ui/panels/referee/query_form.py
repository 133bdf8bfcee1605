"""The referee's three questions, and their answers under every reading."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ipywidgets as w

from ....engine.game import MAX_PLAYERS
from ....engine.moves import raised
from ....referee.queries import Referee, Ruling
from ....render.cards import card_face
from ....render.fragments import Pieces, text
from ....render.svg import svg
from ....text.rulebook import setting_text
from ...widgets.tools import Kit, reveal

QUESTIONS = ("trick", "action", "odds")


class Pick(NamedTuple):
    """A `field` of a `question` was changed, from the value `before` to the one `now`."""

    question: str
    field: str
    before: object
    now: object


class _PlayedCard:
    def __init__(self, kit: Kit, seat: int, field: Callable[[str], Any]) -> None:
        self.card, self.points = field(f"played-{seat}"), field(f"points-{seat}")
        self.label, self.face = kit.html("", "dy-label"), kit.html()
        self.row = kit.box([self.label, self.card, self.points, self.face], "dy-played")


class Questions:
    def __init__(self, kit: Kit, on_pick: Callable[[Pick], object]) -> None:
        self._kit, self._on_pick, self._question = kit, on_pick, QUESTIONS[0]
        self._fields: dict[str, Any] = {}
        self._offered: dict[str, object] = {}  # the fields' values as they were last shown
        self._who, self._action = self._field("who"), self._field("action")
        self._played = [_PlayedCard(kit, seat, self._field) for seat in range(MAX_PLAYERS)]
        self._who_label, self.answer = kit.html("", "dy-label"), kit.html("", "dy-ruling")
        asking = [kit.row(self._who_label, self._who, self._action), *(played.row for played in self._played)]
        self.widget = kit.box([*asking, self.answer], "dy-column")

    def _field(self, name: str) -> Any:
        self._fields[name] = self._kit.watch(w.Dropdown(), partial(self._picked, name), f"dy-{name}")
        return self._fields[name]

    def _picked(self, field: str) -> None:
        self._on_pick(Pick(self._question, field, self._offered.get(field), self._fields[field].value))

    def put(self, field: str, value: object) -> None:
        """Quietly."""
        self._kit.set_options(self._fields[field], list(self._fields[field].options), value)

    def go_on_from(self, earlier: Questions) -> None:
        for name, field in earlier._fields.items():
            self.put(name, field.value)

    def name_of(self, pick: Pick) -> str:
        labels = {value: label for label, value in self._fields[pick.field].options}
        question = self._kit.say(f"question_{pick.question}")
        return self._kit.say("referee.entered_pick", pick=labels.get(pick.now, "—"), question=question)

    def offer(self, question: str, pieces: Pieces) -> None:
        narrator, fill = pieces.narrator, self._kit.set_options
        setup, players = narrator.setup, len(pieces.names)
        fill(self._who, [(name, seat) for seat, name in enumerate(pieces.names)])
        fill(self._action, [(narrator.action(id), id) for id in dict.fromkeys(card.action for card in setup.deck)])
        cards = [(narrator.move(card), card) for card in dict.fromkeys(setup.deck)]
        for seat, played in enumerate(self._played):
            fill(played.card, [("—", ""), *cards])
            fill(played.points, [(f"+{points}", points) for points in range(max(1, setup.rules.max_value))])
            played.face.value = svg(card_face(played.card.value, narrator)) if played.card.value else ""
            played.label.value = pieces.player(seat) if seat < players else ""
            reveal(played.row, seat < players and question == "trick")
        self._who_label.value = text(self._kit.say(f"who_{question}"))
        reveal(self._action, question == "action")
        self._question, self._offered = question, {name: field.value for name, field in self._fields.items()}

    def ask(self, question: str, referee: Referee, pieces: Pieces) -> None:
        seat, on_table = self._who.value, self._played[: len(referee.names)]
        if question == "trick":
            cards = [raised(played.card.value, played.points.value) for played in on_table if played.card.value]
            ruling = referee.trick(seat, cards) if len(cards) == len(on_table) else None
        else:
            ruling = referee.odds(seat) if question == "odds" else referee.action(seat, self._action.value)
        self.answer.value = self._worded(ruling, pieces) if ruling else text(self._kit.say("pick_cards"))

    def _worded(self, ruling: Ruling, pieces: Pieces) -> str:
        named = [
            (self._kit.say("ruled", text=line.text, rule=pieces.entry(line.rule).title), line.rule)
            for line in ruling.lines
        ]
        answer = "".join(pieces.with_rule(*line) for line in named) or text(self._kit.say("nothing_happens"))
        others = [
            f"<div><i>{text(setting_text(switch, value, self._kit.lang))}.</i> "
            f"{text(' '.join(line.text for line in lines))}</div>"
            for switch, value, lines in ruling.otherwise
        ]
        title = self._kit.say("other_readings" if others else "readings_agree")
        return f'<div class="dy-right">{answer}</div><div class="dy-hinted"><b>{text(title)}</b>{"".join(others)}</div>'
