"""What a beginner takes into account in one decision."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from ...engine import Seed, View
from ...engine.randomness import make_rng
from ..trials import position_seed

Consideration = Literal[
    "contesting",  # that a trick is worth fighting for while others have yet to play
    "rival_gain",  # what the trick brings a rival who wins it
    "later_cards",  # that a player who has yet to play may beat its card
    "future_income",  # that a city or the Yarlyk pays again and again
    "card_values",  # that a high card is worth keeping
    "odds",  # that an attack or a battle may fail
    "raising",  # that it could pay to take the lead
    "standings",  # who would win if the game ended now
]
# For each level, the share of its decisions in which it thinks of each thing. It never thinks of those left out.
ATTENTION: Mapping[str, Mapping[Consideration, float]] = {
    "novice": {"contesting": 0.05, "raising": 0.3},
    "casual": {
        "contesting": 1.0,
        "rival_gain": 0.1,
        "later_cards": 0.9,
        "future_income": 0.3,
        "card_values": 0.15,
        "odds": 0.5,
        "raising": 0.5,
        "standings": 0.5,
    },
}


def draw_noticed(level: str, view: View, seed: Seed) -> frozenset[Consideration]:
    """What a bot of this level thinks of in this position. It depends only on the view and the seed."""
    random = make_rng(position_seed(view, seed), f"attention/{view.phase}").random
    return frozenset(thing for thing, share in ATTENTION[level].items() if random() < share)
