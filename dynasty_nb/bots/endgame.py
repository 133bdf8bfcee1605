"""Near the end only the winner matters, not the coins: a bot should end a game only if it wins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter

from ..engine import DynastyError, Move, Option, View
from ..engine.fastpath.unchecked_view import as_real_view, get_legal_moves
from ..engine.lookahead import try_action
from .trials import seat_of

_get_action = attrgetter("action")
# Rules on these hooks cannot make an action end the game, and cannot change the final scores.
_PASSIVE_HOOKS = {"setup", "deal", "cards", "strength", "price", "stake", "targets", "roll", "lead"}


class Endgame:
    """Rules out moves near the end. It does nothing while the time token is before `first_step`.

    `initial_view` is any view of a game with the same edition, rules and number of players.
    """

    def __init__(self, initial_view: View) -> None:
        extras = initial_view.rules.extras
        timeline = initial_view.timeline
        last_step = len(timeline) - 2
        own = {extra.replaces or extra.id for extra in extras if extra.kind in ("card", "event")}
        active = [extra for extra in extras if extra.kinds - _PASSIVE_HOOKS]
        has_hooks = any(extra.replaces or extra.kinds - {"card", "event"} for extra in active)
        self._has_extras = bool(active)
        self._has_stake_rules = initial_view.rules.has_hook("stake")
        # A user's card or timeline event can end the game at any time, and a rule can add a step to the Time card's.
        self.first_step = 0 if own else last_step - self._has_extras
        # For each place of the time token, the actions that may end the game.
        self._ending_actions = [
            own | {"time"} if has_hooks or time == last_step or step.event in own else own
            for time, step in enumerate((*timeline[1:], timeline[-1]))
        ]

    def final_margin(self, view: View, action: str | None) -> float | None:
        """How far the seat finishes ahead of its best rival if it wins this action. None if the game would go on."""
        if action not in self._ending_actions[view.time]:
            return None
        seat = seat_of(view)
        scores: list[float] = [*view.coins]
        if self._has_extras:
            try:
                after = try_action(as_real_view(view), seat, action)
            except DynastyError:  # a faulty rule is reported when it is really played
                return None
            if not after.over:
                return None
            scores = [*after.scores]
        return scores.pop(seat) - max(scores)

    def preferred_moves(self, view: View) -> Sequence[Move]:
        """The legal moves, without those that would end a lost game or prolong a won one. There is always one."""
        moves = get_legal_moves(view)
        if len(moves) == 1 or view.time < self.first_step or view.phase == "start":
            return moves
        if view.phase == "target":
            return self._preferred_battles(view) or moves
        margins: dict[str | None, float | None] = {}  # each may take a trial

        def margin_of(action: str | None) -> float | None:
            if action not in margins:
                margins[action] = self.final_margin(view, action)
            return margins[action]

        if view.phase == "bid" and not self._has_stake_rules:
            for action in self._ending_actions[view.time].intersection(map(_get_action, moves)):
                if margin_of(action) is not None:
                    break
            else:
                return moves  # no card in the hand would end the game
        options = view.options()
        if view.rules.action_from == "lead" and view.still_to_play < len(view.seats):
            stake = view.stake if self._has_stake_rules else options[0].stake
            if margin_of(stake) is not None:
                return moves  # the game ends whoever wins this trick
        return self._preferred_bids(options, margin_of)

    def _preferred_battles(self, view: View) -> list[Move]:
        """For a seat that is behind and can end the game next: the likeliest battles whose prize closes the gap."""
        question = view.question
        if question is None or question.id or question.kind != "battle" or view.scores != view.coins:
            return []
        margin = self.final_margin(view, "time") if any(card.action == "time" for card in view.hand) else None
        if margin is None or margin >= 0:
            return []
        enough = [option for option in view.options() if option.chance and margin + (option.gain or 0) >= 0]
        best_chance = max((option.chance or 0 for option in enough), default=0)
        return [option.move for option in enough if option.chance == best_chance]

    def _preferred_bids(self, options: Sequence[Option], margin_of: Callable[[str | None], float | None]) -> list[Move]:
        # A card that cannot win the trick is just lost from the hand, so its own action matters and not the stake.
        actions = [option.stake if option.chance else getattr(option.move, "action", None) for option in options]
        margins = {action: margin_of(action) for action in set(actions)}
        winning = []
        losing = []
        neutral = []
        discards: dict[int, list[Move]] = {}  # by how much the seat wants to get rid of the card
        for option, action in zip(options, actions, strict=True):
            margin = margins[action]
            if not option.chance:
                priority = 0 if margin is None else 1 if margin < 0 else -1
                discards.setdefault(priority, []).append(option.move)
            elif margin is None:
                neutral.append(option.move)
            elif margin > option.price or margin == option.price == 0:
                winning.append(option.move)
            else:
                losing.append(option.move)
        wanted = set(winning or [*neutral, *discards.get(max(discards, default=0), ())] or losing)
        return [option.move for option in options if option.move in wanted]
