"""Each seat's chance to win the game, from one view."""

from __future__ import annotations

from statistics import fmean

from ..engine.edition import Edition
from ..engine.errors import checked_type
from ..engine.lookahead import imagine
from ..engine.rules import Rules
from ..engine.view import View
from .search import seed_here
from .steady import policy_for

SAMPLES = 24


def is_calibrated(view: View) -> bool:
    """Whether chances to win have been checked against games like this one: the default rules, in one of our boxes."""
    return view.rules == Rules() and view.edition in (Edition.default(), Edition.short(), Edition.long())


def win_chances(view: View) -> tuple[float, ...]:
    """Each seat's chance to win the game, from 0 to 1, by this view alone and if all play on like "steady".

    Partners have the same chance, that of their team. Rivals who finish level share the win. It is calibrated for the
    default rules in the short, full and long game. Under any other rules or box it is only an estimate.

    >>> game = Game(2, setup=Position(time=12, coins=[1050, 1000], hands=[["yellow 6 time"], ["blue 2 time"]]))
    >>> bots.win_chances(game.view(0))
    (1.0, 0.0)
    """
    policy = policy_for(checked_type(view, "view", View, "game.view(0)"))
    hand = view.hand if view.legal_moves() else ()  # a lead that can end the game decides it
    is_between_tricks = not view.trick if view.phase == "bid" else view.phase == "target" and not view.question
    if view.over or (is_between_tricks and all(policy.endgame.margin(view, card.action) is None for card in hand)):
        return tuple(policy.win_model.chances(view))
    # The model knows nothing of cards, so the trick under way is finished first, in sampled deals.
    worlds = (imagine(view, f"{seed_here(view, 0)}/{number}") for number in range(SAMPLES))
    ends = (world.play_out(policy.best(world), policy.best, tricks=1)[0] for world in worlds)
    return tuple(map(fmean, zip(*map(policy.win_model.chances, ends), strict=True)))
