"""Looking ahead from a view, for bots and the coach. Hidden cards and dice are sampled, never the real ones.

>>> view = Game(3, setup=Position(owners={"tver": 0})).view(0)
>>> bots.lookahead.try_action(view, 0, "gift").coins
(340, 280, 280)
"""

from .trials import (
    attack_odds,
    battle_odds,
    final_scores,
    imagine,
    strength_as_lead,
    strengths_against,
    try_action,
    try_capture,
    try_target,
    try_trick,
    without,
)

__all__ = [
    "attack_odds",
    "battle_odds",
    "final_scores",
    "imagine",
    "strength_as_lead",
    "strengths_against",
    "try_action",
    "try_capture",
    "try_target",
    "try_trick",
    "without",
]
