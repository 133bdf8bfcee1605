"""Rules out the moves that would look absurd, even from a beginner."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from ...engine import DynastyError, Option, View
from ...engine.lookahead import final_scores, try_action
from ...engine.lookahead.blind_play import have_same_rule_state
from ..trials import seat_of

CLOSE_RACE = 0.05  # scores are close if they differ by no more than this share of the higher one

_get_board = attrgetter("coins", "realms", "yarlyk", "tax", "time", "battles")


def is_plainly_behind(view: View) -> bool:
    """Whether anyone would see that the seat loses if the game ends now."""
    try:
        scores = final_scores(view)
    except DynastyError:  # a faulty rule is reported when it is really played
        return True
    best = max(scores)
    return best - scores[seat_of(view)] > CLOSE_RACE * abs(best)


def is_needed_raise(view: View, option: Option, options: Sequence[Option]) -> bool:
    """Whether it improves the seat's place in the trick as it stands, and no cheaper move does as much."""
    chance = option.chance
    return (
        bool(chance)
        and bool(view.trick)
        and not any(
            other.price < option.price and other.stake == option.stake and (other.chance or 0) >= (chance or 0)
            for other in options
        )
    )


def does_nothing(view: View, action: str) -> bool:
    """Whether the action would leave everything as it is, if the seat won it."""
    try:
        after = try_action(view, seat_of(view), action)
    except DynastyError:  # a faulty rule is reported when it is really played
        return True
    is_settled = after.question is None and not after.used_dice
    return is_settled and _get_board(after) == _get_board(view) and have_same_rule_state(after, view)
