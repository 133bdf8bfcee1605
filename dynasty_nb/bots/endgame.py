"""Near the end only the winner matters, not the coins: a bot ends a game that it wins, and no other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..engine.errors import DynastyError
from ..engine.fastpath.unchecked_view import get_legal_moves
from ..engine.lookahead import try_action
from ..engine.moves import Move
from ..engine.view import View


class Endgame:
    """`initial_view` is any view of a game like those that it will see. It has no say before the time `first_step`."""

    def __init__(self, initial_view: View) -> None:
        extras = initial_view.rules.extras
        self._has_extras = bool(extras)
        self._last_step = len(initial_view.timeline) - 2
        own = {extra.replaces or extra.id for extra in extras if extra.kind in ("card", "event")}
        self._ending_actions = own | {"time"}
        # A user's card or event can end the game at any time, and a hook can add a step to the Time card's.
        self.first_step = 0 if own else self._last_step - self._has_extras

    def final_margin(self, view: View, action: str | None) -> float | None:
        """How far the seat finishes ahead of its best rival if it wins this action. None if the game would go on."""
        if action not in self._ending_actions:
            return None
        seat = view.seat or 0
        if self._has_extras:
            try:
                after = try_action(view, seat, action)
            except DynastyError:  # a faulty rule is reported when it is really played
                return None
            if not after.over:
                return None
            scores = [*after.scores]
        elif view.time == self._last_step:
            scores = [*view.coins]
        else:
            return None
        return scores.pop(seat) - max(scores)

    def preferred_moves(self, view: View) -> Sequence[Move]:
        """The legal moves, less those that the end of the game speaks against. There is always one."""
        moves: Sequence[Any] = get_legal_moves(view)
        if len(moves) == 1 or view.time < self.first_step or view.phase == "start":
            return moves
        if view.phase == "target":
            return self._preferred_battles(view) or moves
        if view.phase == "bid" and not self._has_extras and "time" not in [move.action for move in moves]:
            return moves
        is_decided = view.trick and view.rules.action_from == "lead" and self.final_margin(view, view.stake) is not None
        return moves if is_decided else self._preferred_bids(view, view.options())

    def _preferred_battles(self, view: View) -> list[Move]:
        """A seat that can end the game with its next lead wants the likeliest prize that puts it ahead."""
        if view.question is None or view.question.kind != "battle" or view.scores != view.coins:
            return []
        margin = self.final_margin(view, "time") if any(card.action == "time" for card in view.hand) else None
        if margin is None or margin >= 0:
            return []
        enough = [option for option in view.options() if option.chance and margin + (option.gain or 0) >= 0]
        best_chance = max((option.chance or 0 for option in enough), default=0)
        return [option.move for option in enough if option.chance == best_chance]

    def _preferred_bids(self, view: View, options: Sequence[Any]) -> list[Move]:
        # A card that cannot win the trick is only thrown away, so its own action counts and not the stake.
        actions = [option.stake if option.chance else getattr(option.move, "action", None) for option in options]
        margins = {action: self.final_margin(view, action) for action in set(actions)}
        winning = []
        losing = []
        usual = []
        thrown_away: dict[int, list[Move]] = {}  # by how glad the seat is to be rid of the card
        for option, action in zip(options, actions, strict=True):
            margin = margins[action]
            if not option.chance:
                gladness = 0 if margin is None else 1 if margin < 0 else -1
                thrown_away.setdefault(gladness, []).append(option.move)
            elif margin is None:
                usual.append(option.move)
            elif margin > option.price or margin == option.price == 0:
                winning.append(option.move)
            else:
                losing.append(option.move)
        wanted = set(winning or [*usual, *thrown_away.get(max(thrown_away, default=0), ())] or losing)
        return [option.move for option in options if option.move in wanted]
