"""A position on the screen: the map, the purses, the log, the hand and the tricks. Games and lessons share it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import ipywidgets as w

from ..draw.pieces import Pieces, faint, text
from ..engine.events import Event
from ..engine.game import Game
from ..engine.state import State
from ..teach import previews
from ..text.log import recent_events
from .bidding import BiddingPanel, in_hand_order, why_not
from .map_view import MapView
from .panel import Panel, reveal
from .targets import ActionPanel, asks_for_city

TRICKS_IN_LOG = 6


class Board:
    def __init__(
        self,
        panel: Panel,
        on_move: Callable[[str], object],
        beside: Sequence[w.Widget] = (),
        below: Sequence[w.Widget] = (),
        sums: bool = True,
    ) -> None:
        """`beside` goes above the log, and `below` under the hand. `sums` shows what each lead would bring."""
        self._panel, self._on_move, self._sums = panel, on_move, sums
        self._offer: State | None = None  # the state whose moves are on offer
        self._pieces: Pieces | None = None
        self._names: tuple[str, ...] = ()
        self._map = MapView(panel, self._city_clicked)
        self._bidding, self._actions = BiddingPanel(panel, self._picked, sums), ActionPanel(panel, self._picked)
        self._facts, self._log = panel._html("", "dy-facts"), panel._html("", "dy-log")
        self._prompt, self.tricks = panel._html("", "dy-prompt"), panel._html("", "dy-tricks")
        self._refusal = panel._html("", "dy-refusal")
        side = panel._box([self._facts, *beside, self._refusal, self._log], "dy-side")
        controls = panel._box([self._prompt, self._actions.widget, self._bidding.widget, *below], "dy-controls")
        self.widget = panel._box([self._map.widget, side, controls, self.tricks], "dy-board")

    def pieces(self, game: Game) -> Pieces:
        if self._pieces is None or (self._pieces.setup, self._names) != (game._state.setup, game.names):
            self._pieces, self._names = Pieces(game._state.setup, game.names, self._panel._lang), game.names
        return self._pieces

    def _city_clicked(self, city: str) -> None:
        if self._offer is not None and asks_for_city(self._offer):
            self._picked(city)

    def _picked(self, move: str) -> None:
        if self._offer is not None and self._pieces is not None:
            if refusal := why_not(self._offer, move, self._panel._lang):
                self._refusal.value = self._pieces.with_rule(*refusal)
            else:
                self._on_move(move)

    def show(
        self,
        game: Game,
        seat: int | None,
        active: bool,
        suggested: str | None = None,
        events: Sequence[Event] | None = None,
    ) -> None:
        """Shows the hand of `seat`; if `active`, offers its moves. `events` are for the log: by default the latest."""
        pieces, state = self.pieces(game), game._state.copy()
        narrator, targeting = pieces.narrator, active and state.phase in ("start", "target")
        self._offer = state if active else None
        events = recent_events(state.log, TRICKS_IN_LOG) if events is None else events
        self._refusal.value = ""
        self._prompt.value = self._asked(state, seat, pieces) if seat is not None and state.legal else ""
        self._bidding.show(state, None if targeting else seat, narrator, active and state.phase == "bid", suggested)
        badges = self._actions.show(state, narrator, active, suggested)
        self._map.show(game.edition, game.owners, badges, [suggested] if suggested in badges else [])
        self._facts.value = pieces.timeline(game) + pieces.purses(game) + pieces.battles(game)
        self.tricks.value = _tricks(state, events, pieces)
        self._log.value = f"<div>{pieces.log(narrator.lines(events))}</div>"
        reveal(self._actions.widget, active and state.phase != "bid")

    def _asked(self, state: State, seat: int, pieces: Pieces) -> str:
        """What is at stake, or what the seat is asked for."""
        narrator, say = pieces.narrator, pieces.say
        if state.phase in ("start", "target"):
            if self._offer is None:
                return ""
            if state.question is None:
                return text(say("ask_start"))
            asked = say(f"ask_{state.question.kind}", action=narrator.action(state.question.rule))
            hand = [narrator.move(card) for card in in_hand_order(state.hands[seat], state.setup)]
            return f"{text(asked)} {faint(say('in_hand', cards=hand)) if hand else ''}"
        if not state.trick:
            return text(say("ask_lead" if self._sums else "ask_lead_plain")) if self._offer else ""
        if state.setup.rules.action_from == "lead":
            action = state.trick[0].action
        elif state.phase == "raise":
            action = state.trick[(seat - state.leader) % state.players].action
        else:
            return text(say("stake_own"))
        gain = previews.stake(state, seat, action, narrator)
        at_stake = say("stake", action=narrator.action(action))
        return f"<b>{text(at_stake)}</b> {text(say('if_won', gain=gain) if gain else '')}"


def _tricks(state: State, events: Sequence[Event], pieces: Pieces) -> str:
    """The trick on the table and the one before it, each with its dice."""
    won = [at for at, event in enumerate(events) if event.kind == "trick"]
    leads = [at for at, event in enumerate(events) if event.rule == "lead"]

    def row(key: str, cards: str, dice: str = "") -> str:
        return f'<div class="dy-trick dy-{key}"><div>{faint(pieces.say(key))}<br>{dice}</div><div>{cards}</div></div>'

    def finished(key: str, at: int) -> str:
        event = events[at]
        start = max((lead for lead in leads if lead < at), default=0)
        end = min((lead for lead in leads if lead > at), default=len(events))
        dice = pieces.dice([roll for roll in events[start:end] if roll.kind == "roll"])
        return row(key, pieces.trick(event.detail[1], event.other or 0, event.seat), dice)

    rows = []
    if state.phase == "target" and won:
        rows.append(finished("this_trick", won.pop()))
    elif state.trick:
        rows.append(row("this_trick", pieces.trick(state.trick, state.leader)))
    rows += [finished("last_trick", at) for at in won[-1:]]
    return f'<div class="dy-seats-{state.players}">{"".join(rows)}</div>'
