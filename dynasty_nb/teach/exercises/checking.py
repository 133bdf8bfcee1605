"""`check`, and the exercises of each lesson in order."""

from __future__ import annotations

import dis
import inspect
from itertools import pairwise
from typing import Any

from ...engine.errors import brief, checked_choice, error
from ...workers.submissions import recorder
from .answer_key import QUESTIONS, question
from .ladder import RUNGS, WARM_UP, climb_rung
from .marks import UNANSWERED, Mark, mistake_in, right, unanswered
from .number_parsing import rejoined
from .simulations import EXPERIMENTS

LESSONS = {
    "dice": (
        "defender_clash",
        "narrow_band",
        "simulate_moscow",
        "held_moscow",
        "three_tries",
        "neva_prize",
        "break_even",
    ),
    "map": ("routes", "detour", "diameter", "mean_distance", "simulate_trip", "crossroads", "starts_needed"),
    "bot": ("attack_worth", "beat_random", "beat_miser", "beat_follower", "beat_marksman", "beat_steady"),
}


def is_blank(answer: object) -> bool:
    """Whether it is the three dots, or a function that still has its `return ...`."""
    if inspect.isfunction(answer):
        steps = list(dis.get_instructions(answer))
        return any(
            step.argval is ... and "RETURN" in step.opname + then.opname for step, then in pairwise([*steps, steps[0]])
        )
    return answer is ... or (isinstance(answer, str) and not answer.strip(" .…"))


def _as_written(answer: object) -> str:
    """1/6 has become a float by now, whose every digit would not help a teacher."""
    return f"{answer:.4g}" if isinstance(answer, float) and abs(answer) < 1000 else brief(answer)


def _mark(exercise: str, answer: Any) -> Mark:
    if is_blank(answer):
        return unanswered()
    if exercise in RUNGS:
        return climb_rung(exercise, answer, reviews_a_pass=recorder.collector is None)
    return (EXPERIMENTS[exercise]() if exercise in EXPERIMENTS else question(exercise)).mark(answer)


def _put_off(collector: recorder.Collector, exercise: str, bot: Any) -> Mark:
    """A tournament only wants a notebook's best bot, so a rung is played only if that is needed to find it."""
    if exercise != WARM_UP:

        def standing() -> bool | None:
            mark = _mark(exercise, bot)
            return None if mistake_in(mark) in (UNANSWERED, "not_a_bot", "not_your_bot") else mark.correct

        collector.climbers.append(recorder.Climber(list(RUNGS).index(exercise), bot, standing))
    return right()


def check(exercise: str, answer: Any, *decimals: int) -> Mark:
    """Says whether an answer is right, and if not, gives a hint.

    A number may be typed as 0.139, 0,139, 5/36, "13.9%" or "5 из 36". It may be rounded to two significant figures or
    more, unless it is whole. A simulation or a bot is run in a process of its own, and is stopped if it hangs.

    >>> check("three_tries", "70%"), bool(check("three_tries", 1 - (2 / 3) ** 3)), bool(check("neva_prize", 249))
    (✓ Right., True, False)
    """
    checked_choice(exercise, "exercise", [*QUESTIONS, *EXPERIMENTS, *RUNGS])
    answer = rejoined((answer, *decimals) if decimals else answer)
    if decimals and not isinstance(answer, str):
        raise error("one_answer")
    collector = recorder.collector
    if collector and collector.purpose == "bot" and exercise in RUNGS:
        return _put_off(collector, exercise, answer)
    mark = _mark(exercise, answer)
    if collector:
        shown = _as_written(answer) if exercise in QUESTIONS else ""
        collector.note("check", exercise=exercise, correct=mark.correct, mistake=mistake_in(mark), answer=shown)
    return mark
