"""A position on the screen: the map, the purses, the log, the hand and the tricks. Games and lessons share it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import ipywidgets as w

from ...draw.pieces import Pieces, faint, text
from ...engine.events import Event
from ...engine.view import View
from ...teach import previews
from ...text.log import recent_events
from ..kit.kit import Kit, reveal
from .bidding import BiddingPanel, in_hand_order, why_not
from .map_view import MapView
from .targets import ActionPanel, asks_for_city

TRICKS_IN_LOG = 6


class Board:
    def __init__(
        self,
        kit: Kit,
        on_move: Callable[[str], object],
        beside: Sequence[w.Widget] = (),
        below: Sequence[w.Widget] = (),
        sums: bool = True,
    ) -> None:
        """`beside` goes above the log, and `below` under the hand. `sums` shows what each lead would bring."""
        self._kit, self._on_move, self._sums = kit, on_move, sums
        self._offer: View | None = None  # the view whose moves are on offer
        self._pieces: Pieces | None = None
        self._pieces_for: tuple[object, ...] = ()
        self._map = MapView(kit, self._city_clicked)
        self._bidding, self._actions = BiddingPanel(kit, self._picked, sums), ActionPanel(kit, self._picked)
        self._facts, self._log = kit.html("", "dy-facts"), kit.html("", "dy-log")
        self._prompt, self.tricks = kit.html("", "dy-prompt"), kit.html("", "dy-tricks")
        self._refusal = kit.html("", "dy-refusal")
        side = kit.box([self._facts, *beside, self._refusal, self._log], "dy-side")
        controls = kit.box([self._prompt, self._actions.widget, self._bidding.widget, *below], "dy-controls")
        self.widget = kit.box([self._map.widget, side, controls, self.tricks], "dy-board")

    def pieces(self, view: View) -> Pieces:
        wanted = (view.edition, view.rules, view.names)
        if self._pieces is None or self._pieces_for != wanted:
            self._pieces, self._pieces_for = Pieces.of(view, self._kit.lang), wanted
        return self._pieces

    def _city_clicked(self, city: str) -> None:
        if self._offer is not None and asks_for_city(self._offer):
            self._picked(city)

    def _picked(self, move: str) -> None:
        if self._offer is not None and self._pieces is not None:
            if refusal := why_not(self._offer, move, self._kit.lang):
                self._refusal.value = self._pieces.with_rule(*refusal)
            else:
                self._on_move(move)

    def show(
        self, view: View, active: bool, suggested: str | None = None, events: Sequence[Event] | None = None
    ) -> None:
        """Shows all that the view has; if `active`, offers its moves. The log tells `events`, or the latest."""
        pieces = self.pieces(view)
        narrator, self._offer = pieces.narrator, view if active else None
        events = recent_events(view.events, TRICKS_IN_LOG) if events is None else events
        self._refusal.value = ""
        self._prompt.value = self._asked(view, view.seat, pieces) if view.seat is not None and not view.over else ""
        self._bidding.show(view, narrator, active, suggested)
        badges = self._actions.show(view, narrator, active, suggested)
        self._map.show(view.edition, view.owners, badges, [suggested] if suggested in badges else [])
        self._facts.value = pieces.timeline(view) + pieces.purses(view) + pieces.battles(view)
        self.tricks.value = _tricks(view, events, pieces)
        self._log.value = f"<div>{pieces.log(narrator.lines(events))}</div>"
        reveal(self._actions.widget, active and view.phase != "bid")

    def _asked(self, view: View, seat: int, pieces: Pieces) -> str:
        """What is at stake, or what the seat is asked for."""
        narrator, say = pieces.narrator, pieces.say
        if view.phase in ("start", "target"):
            if self._offer is None:
                return ""
            if view.question is None:
                return text(say("ask_start"))
            asked = say(f"ask_{view.question.kind}", action=narrator.action(view.question.action))
            hand = [narrator.move(card) for card in in_hand_order(view)]
            return f"{text(asked)} {faint(say('in_hand', cards=hand)) if hand else ''}"
        if not view.trick:
            return text(say("ask_lead" if self._sums else "ask_lead_plain")) if self._offer else ""
        if (action := view.stake) is None:
            return text(say("stake_own"))
        gain = previews.stake(view, seat, action, narrator)
        at_stake = say("stake", action=narrator.action(action))
        return f"<b>{text(at_stake)}</b> {text(say('if_won', gain=gain) if gain else '')}"


def _tricks(view: View, events: Sequence[Event], pieces: Pieces) -> str:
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
        return row(key, pieces.trick(event.plays, event.seat), dice)

    rows = []
    if view.phase == "target" and won:
        rows.append(finished("this_trick", won.pop()))
    elif view.trick:
        rows.append(row("this_trick", pieces.trick(view.trick)))
    rows += [finished("last_trick", at) for at in won[-1:]]
    return f'<div class="dy-seats-{len(view.seats)}">{"".join(rows)}</div>'
