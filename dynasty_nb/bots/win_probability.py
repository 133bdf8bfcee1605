"""Each seat's chance to win the game, from one view."""

from __future__ import annotations

from statistics import fmean

from ..engine import Edition, Rules, View
from ..engine.errors import check_type
from ..engine.lookahead import imagine
from ..engine.lookahead.guesses import holds_guesses
from .incremental import Computation, run_to_completion
from .rollouts import is_endgame
from .steady import get_policy
from .trials import position_seed

TRICK_SAMPLES = 24
HAND_SAMPLES = 120


def is_calibrated(view: View) -> bool:
    """Whether chances to win have been checked on games like this: default rules, and a built-in edition."""
    return view.rules == Rules() and view.edition in (Edition.default(), Edition.short(), Edition.long())


def win_chances(view: View) -> tuple[float, ...]:
    """Each seat's chance to win the game, from 0 to 1, by this view alone and if all play on like "steady".

    Partners have the same chance, that of their team. Rivals who finish level share the win. It is calibrated for the
    default rules in the short, full and long game. Under any other rules or edition it is only an estimate.

    >>> game = Game(2, setup=Position(time=12, coins=[1050, 1000], hands=[["yellow 6 time"], ["blue 2 time"]]))
    >>> bots.win_chances(game.view(0))
    (1.0, 0.0)
    """
    return run_to_completion(compute_win_chances(check_type(view, "view", View, "game.view(0)")))


def compute_win_chances(view: View) -> Computation[tuple[float, ...]]:
    """`win_chances` as a computation that pauses."""
    policy = get_policy(view)
    # The model knows nothing of cards. So sampled deals finish the trick, or the hand if its cards may decide the game.
    knows_the_end = bool(view.hand) and is_endgame(view)
    has_stopped = view.over or (view.phase == "target" and not view.question)  # as a trial does after its action
    is_settled = view.phase == "bid" and not view.trick and not knows_the_end
    if has_stopped or (is_settled and not holds_guesses(view)):
        return tuple(policy.win_model.predict(view))
    samples = HAND_SAMPLES if knows_the_end or is_settled else TRICK_SAMPLES
    tricks = len(view.hand) + 1 if knows_the_end else 1
    chances = []
    for number in range(samples):
        world = imagine(view, f"{position_seed(view, 0)}/{number}")
        end = world if is_settled else world.play_out(policy.best_move(world), policy.best_move, tricks)[0]
        chances.append(policy.win_model.predict(end))
        yield None
    return tuple(map(fmean, zip(*chances, strict=True)))
