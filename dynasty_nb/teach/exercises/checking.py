"""`check`, and the exercises of each lesson in order."""

from __future__ import annotations

import dis
import inspect
from itertools import pairwise

from ...engine import error
from ...engine.errors import check_choice, format_value
from ...workers.submissions import recorder
from ...workers.submissions.bot_choice import Outcome
from .answer_key import ANSWER_EXERCISES, get_exercise
from .ladder import BOT_LEVELS, mark_bot
from .marks import OUT_OF_TIME, UNANSWERED, Mark, correct_mark, mistake_id, unanswered_mark
from .number_parsing import join_decimal_comma
from .simulations import SIMULATION_EXERCISES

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
EXERCISE_IDS = (*ANSWER_EXERCISES, *SIMULATION_EXERCISES, *BOT_LEVELS)


def is_blank(answer: object) -> bool:
    """Whether it is the three dots, or a function that still has its `return ...`."""
    if inspect.isfunction(answer):
        steps = list(dis.get_instructions(answer))
        pairs = pairwise([*steps, steps[0]])
        return any(step.argval is ... and "RETURN" in step.opname + then.opname for step, then in pairs)
    return answer is ... or (isinstance(answer, str) and not answer.strip(" .…"))


def _format_answer(answer: object) -> str:
    """Floats are shortened: by now a pupil's 1/6 is 0.16666666666666666."""
    return f"{answer:.4g}" if isinstance(answer, float) and abs(answer) < 1000 else format_value(answer)


def _mark_answer(exercise: str, answer: object) -> Mark:
    collector = recorder.collector
    time_factor = collector.time_factor if collector else 1
    if is_blank(answer):
        return unanswered_mark()
    if exercise in BOT_LEVELS:
        return mark_bot(exercise, answer, collector is None, time_factor)
    if exercise in SIMULATION_EXERCISES:
        return SIMULATION_EXERCISES[exercise]().mark(answer, time_factor)
    return get_exercise(exercise).mark(answer)


def try_bot(exercise: str, bot: object) -> Outcome:
    """How a bot does on one level of the ladder, for choosing the one that enters a tournament."""
    mark = _mark_answer(exercise, bot)
    mistake = mistake_id(mark)
    if mark.correct or mistake == UNANSWERED:
        return "passed" if mark.correct else "blank"
    return "untried" if mistake == OUT_OF_TIME else "crashed" if mistake.startswith("cause_") else "played"


def check(exercise: str, answer: object, *decimals: int) -> Mark:
    """Says whether an answer is right, and if not, gives a hint.

    A number may be typed as 0.139, 0,139, 5/36, "13.9%" or "5 из 36". It may be rounded to two significant figures or
    more, unless it is whole. A simulation or a bot is run in a process of its own, and is stopped if it hangs.

    >>> check("three_tries", "70%"), bool(check("three_tries", 1 - (2 / 3) ** 3)), bool(check("neva_prize", 249))
    (✓ Right., True, False)
    """
    check_choice(exercise, "exercise", EXERCISE_IDS)
    answer = join_decimal_comma((answer, *decimals) if decimals else answer)
    if decimals and not isinstance(answer, str):
        raise error("one_answer")
    collector = recorder.collector
    if collector and collector.enter_bot:  # for a tournament, a level is played later, and only if that is needed
        if exercise in BOT_LEVELS and not is_blank(answer):
            collector.enter_bot(exercise, answer)
        return correct_mark()
    mark = _mark_answer(exercise, answer)
    if collector:
        mistake = mistake_id(mark)
        facts = {"exercise": exercise, "correct": None if mistake == OUT_OF_TIME else mark.correct, "mistake": mistake}
        shown = _format_answer(answer) if exercise in ANSWER_EXERCISES else ""
        facts |= {"answer": shown, "is_answered": mistake != UNANSWERED}
        collector.record("check", check=facts, is_empty_text=isinstance(answer, str) and not answer)
    return mark
