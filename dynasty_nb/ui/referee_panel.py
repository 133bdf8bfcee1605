"""The referee for a real table: set the position by clicking, then ask."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets as w

from ..draw.pieces import Pieces, faint, text
from ..draw.style import PLAYERS
from ..draw.summaries import game_html
from ..engine.edition import Edition
from ..engine.files import PathLike
from ..engine.game import MAX_PLAYERS, MIN_PLAYERS, Game
from ..engine.moves import raised
from ..engine.position import Position
from ..engine.rules import Rules
from ..engine.setup import prepare
from ..teach.referee import Referee, Ruling
from ..text.rulebook import setting_text
from .agreement_file import AgreementFile
from .buttons import Buttons, Choice
from .forms import BoxChooser, set_options
from .map_view import MapView
from .panel import Panel, reveal
from .sitting import numbered

QUESTIONS = ("trick", "action", "odds")


class _Player:
    def __init__(self, panel: RefereePanel, seat: int, name: str) -> None:
        def control(widget: Any, kind: str) -> Any:
            return panel._watch(widget, panel._update, f"dy-{kind}-{seat}")

        self.name = control(w.Text(name, continuous_update=False), "name")
        self.coins = control(w.BoundedIntText(300, min=0, max=1_000_000, step=10), "coins")
        self.tax, self.card, self.points = (control(w.Dropdown(), kind) for kind in ("tax", "played", "points"))
        self.row = panel._box([panel._html(PLAYERS[seat].glyph), self.name, self.coins, self.tax], "dy-player")
        self.label = panel._html("", "dy-label")
        self.trick_row = panel._box([self.label, self.card, self.points], "dy-played")


class RefereePanel(Panel):
    def __init__(
        self, names: Sequence[str], rules: Rules | PathLike | None, edition: Edition, lang: str | None
    ) -> None:
        super().__init__(lang, "referee")
        self._given = rules if isinstance(rules, Rules) else None
        self._agreement = AgreementFile.at(None if isinstance(rules, Rules) else rules)
        self._owners: dict[str, int] = {}
        self._won: set[str] = set()
        self._brush, self._question = 0, QUESTIONS[0]
        self._still = Game(len(names), Rules(hand_size=1), edition, 0)
        self._players = [_Player(self, seat, names[seat] if seat < len(names) else "") for seat in range(MAX_PLAYERS)]
        counts = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=len(names))
        self._count = self._watch(counts, self._update, "dy-count")
        self._boxes, self._map = BoxChooser(self, edition, self._update), MapView(self, self._paint, once=False)
        self._yarlyk, self._time, self._who, self._action = (
            self._watch(w.Dropdown(), self._update, f"dy-{name}") for name in ("holder", "time", "who", "action")
        )
        self._brushes, self._battles, self._questions = (Buttons(self, "dy-row", once=False) for _ in range(3))
        self._who_label, self._purses, self._answer = (
            self._html("", "dy-label"),
            self._html(),
            self._html("", "dy-ruling"),
        )
        fields = [
            *(self._label("box"), self._boxes.widget, self._label("players"), self._count),
            *(self._label("yarlyk"), self._yarlyk, self._label("now"), self._time),
        ]
        header = self._box([self._html("&nbsp;"), *map(self._label, ("name", "coins", "tax"))], "dy-player")
        position = [self._box(fields, "dy-fields"), header, *(player.row for player in self._players), self._purses]
        asking = [self._questions.box, self._row(self._who_label, self._who, self._action)]
        blocks = (
            [self._html(faint(self._say("referee_how"))), self._brushes.box, self._map.widget],
            [*position, self._label("battles_left"), self._battles.box],
            [*asking, *(player.trick_row for player in self._players)],
            [self._answer],
        )
        self._body.children = [self._box([self._box(block, "dy-column") for block in blocks], "dy-halves")]
        self._agreement.listeners.add(self)
        self._guarded(self._update)

    def _agreement_changed(self) -> None:
        self._guarded(self._update)

    def _paint(self, city: str) -> None:
        if self._owners.pop(city, None) != self._brush:
            self._owners[city] = self._brush
        self._update()

    def _set(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._update()

    def _fill_lists(self, pieces: Pieces) -> None:
        setup, narrator, fill = pieces.setup, pieces.narrator, partial(set_options, self)
        seats = [(name, seat) for seat, name in enumerate(pieces.names)]
        fill(self._who, seats)
        fill(self._yarlyk, [(self._say("in_bank"), -1), *seats])
        fill(self._time, [(narrator.step(step), at) for at, step in enumerate(setup.timeline[:-1])])
        fill(self._action, [(narrator.action(id), id) for id in dict.fromkeys(card.action for card in setup.deck)])
        cards = [(narrator.move(card), card) for card in dict.fromkeys(setup.deck)]
        for seat, player in enumerate(self._players):
            fill(player.tax, [(f"{rate}%", rate) for rate in setup.edition.tax])
            fill(player.card, [("—", ""), *cards])
            fill(player.points, [(f"+{points}", points) for points in range(max(1, setup.rules.max_value))])
            player.label.value = pieces.player(seat) if seat < len(seats) else ""
            reveal(player.row, seat < len(seats))
            reveal(player.trick_row, seat < len(seats) and self._question == "trick")

    def _show_buttons(self, pieces: Pieces) -> None:
        def option(label: str, name: str, value: object, chosen: bool) -> Choice:
            return Choice(label, partial(self._set, name, value), f"dy{name.replace('_', '-')}" + " dy-chosen" * chosen)

        names, battles = enumerate(pieces.names), pieces.setup.edition.battles.items()
        self._brushes.show(
            [option(f"{PLAYERS[at].glyph} {name}", "_brush", at, at == self._brush) for at, name in names]
        )
        self._battles.show(
            [option(b.name(self._lang), "_won", self._won ^ {id}, id not in self._won) for id, b in battles]
        )
        self._questions.show(
            [option(self._say(f"question_{q}"), "_question", q, q == self._question) for q in QUESTIONS]
        )
        self._who_label.value = text(self._say(f"who_{self._question}"))
        reveal(self._action, self._question == "action")

    def _update(self) -> None:
        self._answer.value = ""
        rules, edition, players = (
            self._given or self._agreement.rules,
            self._boxes.edition,
            self._players[: self._count.value],
        )
        names = numbered([player.name.value.strip() or f"Player {seat + 1}" for seat, player in enumerate(players)])
        pieces = Pieces(prepare(edition, rules), names, self._lang)
        self._brush = min(self._brush, len(players) - 1)
        self._fill_lists(pieces)
        self._show_buttons(pieces)
        owners = {city: seat for city, seat in self._owners.items() if seat < len(players) and city in edition.cities}
        self._map.show(edition, owners)
        position = Position(
            owners=owners,
            coins=[player.coins.value for player in players],
            tax=[player.tax.value for player in players],
            yarlyk=None if self._yarlyk.value < 0 else self._yarlyk.value,
            time=self._time.value,
            battles=[id for id in edition.battles if id not in self._won],
        )
        referee = Referee(names, rules, edition, position, self._lang)
        self._purses.value = pieces.purses(referee.game(rules), turn=False)
        ruling, agreed = self._ask(referee, players), self._given is None and self._agreement.path.exists()
        source = (
            self._say("rules_from", file=self._agreement.path.name)
            if agreed
            else repr(rules)
            if rules.changes()
            else self._say("default_rules")
        )
        self._answer.value = (
            f"{self._worded(ruling, pieces) if ruling else text(self._say('pick_cards'))}<div>{faint(source)}</div>"
        )

    def _ask(self, referee: Referee, players: Sequence[_Player]) -> Ruling | None:
        seat = self._who.value
        if self._question == "trick":
            cards = [raised(player.card.value, player.points.value) for player in players if player.card.value]
            return referee.trick(seat, cards) if len(cards) == len(players) else None
        return referee.odds(seat) if self._question == "odds" else referee.action(seat, self._action.value)

    def _worded(self, ruling: Ruling, pieces: Pieces) -> str:
        named = [
            (self._say("ruled", text=line.text, rule=pieces.entry(line.rule).title), line.rule) for line in ruling.lines
        ]
        answer = "".join(pieces.with_rule(*line) for line in named) or text(self._say("nothing_happens"))
        others = [
            f"<div><i>{text(setting_text(switch, value, self._lang))}.</i> "
            f"{text(' '.join(line.text for line in lines))}</div>"
            for switch, value, lines in ruling.otherwise
        ]
        title = self._say("other_readings" if others else "readings_agree")
        return f'<div class="dy-right">{answer}</div><div class="dy-hinted"><b>{text(title)}</b>{"".join(others)}</div>'

    def _shown_again(self) -> None:
        self._boxes.look_for_files()

    def _picture(self) -> str:
        return game_html(self._still, self._lang, None)
