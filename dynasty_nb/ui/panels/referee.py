"""The referee for a real table: set the position by clicking, then ask."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import ipywidgets as w

from ...draw.cards import card_face
from ...draw.mats import mats_picture
from ...draw.pieces import Pieces, faint, text
from ...draw.style import PLAYERS
from ...draw.summaries import game_html
from ...draw.svg import svg
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS, Game
from ...engine.moves import raised
from ...engine.position import Position
from ...engine.rules import SETTINGS, PathLike, Rules
from ...files.workspace import BoxSource
from ...session.background import Action
from ...session.seats import numbered
from ...teach.referee import Referee, Ruling
from ...text.rulebook import extra_text, setting_text
from ..board.map_view import MapView
from ..kit.agreed import AgreedRules
from ..kit.buttons import Buttons, Choice
from ..kit.fields import number_field, typed_number
from ..kit.forms import BoxChooser, copy_inputs
from ..kit.kit import Kit, reveal
from ..kit.panel import Panel

QUESTIONS = ("trick", "action", "odds")


def _changes(rules: Rules, lang: str) -> str:
    return " ".join(
        f"{setting_text(name, value, lang)}." for name, value in rules.changes().items() if name in SETTINGS
    )


class _Player:
    def __init__(self, kit: Kit, seat: int, name: str, on_change: Action) -> None:
        def control(widget: Any, kind: str) -> Any:
            return kit.watch(widget, on_change, f"dy-{kind}-{seat}")

        self.name = control(w.Text(name, continuous_update=False), "name")
        self.coins = control(number_field(300, step=10, name=kit.say("coins")), "coins")
        self.tax, self.card, self.points = (control(w.Dropdown(), kind) for kind in ("tax", "played", "points"))
        self.row = kit.box([kit.html(PLAYERS[seat].glyph), self.name, self.coins, self.tax], "dy-player")
        self.label, self.face = kit.html("", "dy-label"), kit.html()
        self.trick_row = kit.box([self.label, self.card, self.points, self.face], "dy-played")


class RefereePanel(Panel):
    """Answers questions about a game on cardboard."""

    def __init__(
        self, names: Sequence[str], rules: Rules | PathLike | None, edition: BoxSource, lang: str | None
    ) -> None:
        super().__init__(lang, "referee")
        kit = self._kit
        self._agreed = AgreedRules(kit, rules)
        self._owners: dict[str, int] = {}
        self._won: set[str] = set()
        self._brush, self._question = 0, QUESTIONS[0]
        self._still = Game(len(names), Rules(hand_size=1), kit.workspace.edition(edition), 0).public_view()
        self._players = [
            _Player(kit, seat, names[seat] if seat < len(names) else "", self._update) for seat in range(MAX_PLAYERS)
        ]
        counts = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=len(names))
        self._count = kit.watch(counts, self._update, "dy-count")
        self._boxes, self._map = BoxChooser(kit, edition, self._update), MapView(kit, self._paint)
        self._yarlyk, self._time, self._who, self._action = (
            kit.watch(w.Dropdown(), self._update, f"dy-{name}") for name in ("holder", "time", "who", "action")
        )
        self._brushes, self._battles, self._questions = (Buttons(kit, "dy-row", once=False) for _ in range(3))
        self._who_label, self._mats, self._answer = (
            kit.html("", "dy-label"),
            kit.html("", "dy-mats"),
            kit.html("", "dy-ruling"),
        )
        fields = [
            *(kit.label("box"), self._boxes.widget, kit.label("players"), self._count),
            *(kit.label("yarlyk"), self._yarlyk, kit.label("now"), self._time),
        ]
        header = kit.box([kit.html("&nbsp;"), *map(kit.label, ("name", "coins", "tax"))], "dy-player")
        position = [kit.box(fields, "dy-fields"), header, *(player.row for player in self._players), self._mats]
        asking = [self._questions.box, kit.row(self._who_label, self._who, self._action)]
        blocks = (
            [kit.html(faint(kit.say("referee_how"))), self._brushes.box, self._map.widget],
            [*position, kit.label("battles_left"), self._battles.box],
            [*asking, *(player.trick_row for player in self._players)],
            [self._answer],
        )
        kit.body.children = [
            self._agreed.widget,
            kit.box([kit.box(block, "dy-column") for block in blocks], "dy-halves"),
        ]
        kit.follow(self._catch_up, *self._agreed.sources, *self._boxes.sources)

    def _go_on_from(self, earlier: Self) -> None:
        self._owners, self._won, self._brush = earlier._owners, earlier._won, earlier._brush
        self._question, self._count.value = earlier._question, earlier._count.value
        copy_inputs(earlier._kit.body, self._kit.body)
        self._update()

    def _catch_up(self) -> None:
        self._boxes.look_for_files()
        self._update()

    def _paint(self, city: str) -> None:
        if self._owners.pop(city, None) != self._brush:
            if self._agreed.read().city_tokens == "one":
                self._owners = {other: seat for other, seat in self._owners.items() if seat != self._brush}
            self._owners[city] = self._brush
        self._update()

    def _set(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._update()

    def _fill_lists(self, pieces: Pieces) -> None:
        setup, narrator, fill = pieces.narrator.setup, pieces.narrator, self._kit.set_options
        seats = [(name, seat) for seat, name in enumerate(pieces.names)]
        fill(self._who, seats)
        fill(self._yarlyk, [(self._kit.say("in_bank"), -1), *seats])
        fill(self._time, [(narrator.step(step), at) for at, step in enumerate(setup.timeline[:-1])])
        fill(self._action, [(narrator.action(id), id) for id in dict.fromkeys(card.action for card in setup.deck)])
        cards = [(narrator.move(card), card) for card in dict.fromkeys(setup.deck)]
        for seat, player in enumerate(self._players):
            fill(player.tax, [(f"{rate}%", rate) for rate in setup.edition.tax])
            fill(player.card, [("—", ""), *cards])
            fill(player.points, [(f"+{points}", points) for points in range(max(1, setup.rules.max_value))])
            player.face.value = svg(card_face(player.card.value, narrator)) if player.card.value else ""
            player.label.value = pieces.player(seat) if seat < len(seats) else ""
            reveal(player.row, seat < len(seats))
            reveal(player.trick_row, seat < len(seats) and self._question == "trick")

    def _show_buttons(self, pieces: Pieces) -> None:
        def option(label: str, name: str, value: object, chosen: bool) -> Choice:
            return Choice(label, partial(self._set, name, value), f"dy{name.replace('_', '-')}" + " dy-chosen" * chosen)

        names, battles = enumerate(pieces.names), pieces.narrator.setup.edition.battles.items()
        self._brushes.show(
            [option(f"{PLAYERS[at].glyph} {name}", "_brush", at, at == self._brush) for at, name in names]
        )
        self._battles.show(
            [option(b.name(self._kit.lang), "_won", self._won ^ {id}, id not in self._won) for id, b in battles]
        )
        self._questions.show(
            [option(self._kit.say(f"question_{q}"), "_question", q, q == self._question) for q in QUESTIONS]
        )
        self._who_label.value = text(self._kit.say(f"who_{self._question}"))
        reveal(self._action, self._question == "action")

    def _update(self) -> None:
        self._answer.value = ""
        rules, edition, players = (
            self._agreed.read(),
            self._boxes.edition,
            self._players[: self._count.value],
        )
        names = numbered([player.name.value.strip() or f"Player {seat + 1}" for seat, player in enumerate(players)])
        pieces = Pieces(edition, rules, names, self._kit.lang)
        self._brush = min(self._brush, len(players) - 1)
        self._fill_lists(pieces)
        self._show_buttons(pieces)
        owners = {city: seat for city, seat in self._owners.items() if seat < len(players) and city in edition.cities}
        if rules.city_tokens == "one":  # a player's token stands where it was put last
            owners = {city: seat for seat, city in {seat: city for city, seat in owners.items()}.items()}
        self._map.show(edition, owners, pieces.names)
        position = Position(
            owners=owners,
            coins=[typed_number(player.coins, self._kit.say("coins")) for player in players],
            tax=[player.tax.value for player in players],
            yarlyk=None if self._yarlyk.value < 0 else self._yarlyk.value,
            time=self._time.value,
            battles=[id for id in edition.battles if id not in self._won],
        )
        referee = Referee(names, rules, edition, position, self._kit.lang)
        self._mats.value = svg(mats_picture(referee.game(rules), pieces.narrator))
        ruling, agreed = self._ask(referee, players), self._agreed.is_agreed
        source = _changes(rules, self._kit.lang) if rules.changes() else self._kit.say("default_rules")
        if agreed:
            source = self._kit.say("rules_from", file=self._agreed.agreement.path.name)
        source = " ".join([source, *(extra_text(extra, self._kit.lang) for extra in rules.extras)])
        self._answer.value = (
            f"{self._worded(ruling, pieces) if ruling else text(self._kit.say('pick_cards'))}<div>{faint(source)}</div>"
        )

    def _ask(self, referee: Referee, players: Sequence[_Player]) -> Ruling | None:
        seat = self._who.value
        if self._question == "trick":
            cards = [raised(player.card.value, player.points.value) for player in players if player.card.value]
            return referee.trick(seat, cards) if len(cards) == len(players) else None
        return referee.odds(seat) if self._question == "odds" else referee.action(seat, self._action.value)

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

    def _picture(self) -> str:
        return game_html(self._still, self._kit.lang)
