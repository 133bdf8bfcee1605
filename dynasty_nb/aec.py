"""Dynasty as a PettingZoo AEC environment. Needs the `pettingzoo` extra."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, ClassVar, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from .engine import PASS, Card, Edition, Game, Rules, Seed, View, error
from .engine.actions.builtin import BUILT_IN_ACTIONS
from .engine.config import get_config
from .engine.errors import check_choice, check_int, check_type, format_value
from .engine.game import MAX_PLAYERS, MIN_PLAYERS
from .engine.moves import Phase, auction_move, target_move
from .engine.randomness import as_seed

__all__ = ["env"]
PHASES = get_args(Phase)  # trained agents rely on this order
SPARE_ACTIONS = 32  # actions kept for the words that users' cards offer


class DynastyEnv(AECEnv):  # type: ignore[misc]
    """Action `i` is `moves[i]`. At the end the winners share a reward of 1; there is no other reward."""

    metadata: ClassVar[dict[str, object]] = {"name": "dynasty_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, players: int, rules: Rules | None, edition: Edition | None, max_tricks: int, render_mode: str | None
    ) -> None:
        super().__init__()
        players = check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        self.game = Game(players, rules, edition, 0)
        is_limited = not (isinstance(max_tricks, float) and max_tricks == math.inf)
        self.max_tricks = check_int(max_tricks, "max_tricks") if is_limited else max_tricks
        self.render_mode = None if render_mode is None else check_type(render_mode, "render_mode", str, '"ansi"')
        config = get_config(self.game.edition, self.game.rules)
        # Trained agents rely on this order.
        self._card_actions = list(dict.fromkeys((*BUILT_IN_ACTIONS, *config.actions)))
        self._card_index = {card: at for at, card in enumerate(dict.fromkeys(config.deck))}
        moves = [
            *config.edition.cities,
            *config.edition.battles,
            *(bid for bids in config.all_bids.values() for bid in bids),
        ]
        moves += map(auction_move, range(1, config.rules.max_value + 1) if config.has_auction else ())
        moves += [PASS, *map(target_move, range(players) if config.rules.extras else ())]
        self.moves = list(dict.fromkeys(moves))
        self._move_index = {move: at for at, move in enumerate(self.moves)}
        self._action_count = len(self.moves) + (SPARE_ACTIONS if config.rules.extras else 0)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        shape = self._encode_view(self.game.view(0), 0).shape
        self.action_spaces = {agent: spaces.Discrete(self._action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed: Seed = as_seed(None)
        self._episode = 0

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[check_choice(agent, "agent", self.possible_agents)]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[check_choice(agent, "agent", self.possible_agents)]

    def reset(self, seed: int | None = None, options: dict[str, object] | None = None) -> None:
        if seed is None:
            self._episode += 1
        else:
            self._seed = as_seed(seed)
            self._episode = 0
        seeded = f"{self._seed}/{self._episode}" if self._episode else self._seed
        self.game = Game(len(self.possible_agents), self.game.rules, self.game.edition, seeded)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]

    def _legal_actions(self, view: View) -> dict[int, str]:
        spare = iter(range(len(self.moves), self._action_count))
        numbers = {
            move: self._move_index[move] if move in self._move_index else next(spare, None)
            for move in view.legal_moves()
        }
        return {number: move for move, number in numbers.items() if number is not None}

    def _encode_view(self, view: View, own: int) -> NDArray[np.float32]:
        """All from the seat's view, with seats counted clockwise from its own."""

        def cards(held: Iterable[Card]) -> list[float]:
            marks = [0.0] * len(self._card_index)
            for card in held:
                marks[self._card_index[card]] = 1.0
            return marks

        owners = view.owners
        trick = {play.seat: play for play in view.trick}
        question = view.question
        features = [*cards(view.hand), *cards(view.unseen()), view.time / len(view.timeline)]
        features += [view.phase == phase for phase in PHASES] + [id in view.battles for id in view.edition.battles]
        features += [question is not None and question.action == action for action in self._card_actions]
        for seat in (own, *view.rivals(own)):
            play = trick.get(seat)
            coins = view.coins[seat]
            strength = play.strength if play else None
            features += [coins / (coins + 1000), view.tax[seat] / 100, view.yarlyk == seat, view.to_move == seat]
            features += [
                next(iter(trick), None) == seat,
                _normalize_strength(strength),
                *cards([play.card] if play else []),
            ]
            features += [owners.get(city) == seat for city in view.edition.cities]
        return np.array(features, dtype=np.float32)

    def observe(self, agent: str) -> dict[str, object]:
        seat = self.possible_agents.index(check_choice(agent, "agent", self.possible_agents))
        view = self.game.view(seat)
        mask = np.zeros(self._action_count, np.int8)
        mask[list(self._legal_actions(view))] = 1
        return {"observation": self._encode_view(view, seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        game = self.game
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise error("wrong_type", place="action", value=format_value(action), example="None")
            self._was_dead_step(action)
            return
        offered = self._legal_actions(game.view(self.possible_agents.index(agent)))
        if (number := _parse_action(action)) is None or number not in offered:
            raise error("unknown_value", place="action", value=format_value(action), choices=sorted(offered))
        game.play(offered[number])
        self._cumulative_rewards[agent] = 0.0
        for seat, name in enumerate(self.agents):
            self.rewards[name] = 1 / len(game.winners) if seat in game.winners else 0.0
            self.terminations[name] = game.over
            self.truncations[name] = not game.over and game.tricks >= self.max_tricks
        self.agent_selection = self.agents[0 if game.to_move is None else game.to_move]
        self._accumulate_rewards()

    def render(self) -> str:
        return repr(self.game)

    def close(self) -> None:
        """There is nothing to release."""


def _normalize_strength(strength: float | None) -> float:
    """Between 0 and 1. A user's rule may make a strength negative, and those come just above a discard."""
    if strength is None:
        return 0.0
    return strength / (strength + 6) if strength >= 0 else 0.01 / (1 - strength)


def _parse_action(action: Any) -> int | None:
    """The number in an int, a numpy number or a tensor of one element, as learning libraries pass them."""
    try:
        number = int(action)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if isinstance(action, str) or number == action else None


def env(
    players: int = 3,
    rules: Rules | None = None,
    edition: Edition | None = None,
    *,
    max_tricks: int = 1000,
    render_mode: str | None = None,
) -> AECEnv:
    """A PettingZoo environment for so many players. A game that reaches `max_tricks` is truncated."""
    return wrappers.OrderEnforcingWrapper(DynastyEnv(players, rules, edition, max_tricks, render_mode))
