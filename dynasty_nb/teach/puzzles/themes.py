"""What a puzzle is about, told from its position and its solution."""

from __future__ import annotations

from ...bots.rollouts import is_endgame
from ...bots.trials import seat_of
from ...engine import Option, View

THEMES = ("raise", "lead", "lose", "target", "moscow", "yarlyk", "clock")
DIFFICULTIES = ("easy", "medium", "hard")


def find_themes(view: View, solution: str) -> tuple[str, ...]:
    """The main theme, and then "moscow" if the capital is at stake. It is empty if no theme fits."""
    options = view.options()
    best = next(option for option in options if option.move == solution)
    main = _main_theme(view, best, options)
    if main is None:
        return ()
    return (main, "moscow") if _is_capital_at_stake(view, best, options) else (main,)


def _main_theme(view: View, best: Option, options: list[Option]) -> str | None:
    if view.phase not in ("bid", "raise"):
        return None if view.question and view.question.id else "target"
    is_leading = not view.trick
    can_win_for_free = any(option.chance and not option.price for option in options)
    if can_win_for_free and not best.chance:
        return "lose"
    if is_endgame(view) and _is_about_time(options):
        return "clock"
    could_win_yarlyk = any(option.chance and option.stake == "yarlyk" for option in options)
    if could_win_yarlyk and (best.stake == "yarlyk" or not is_leading):
        return "yarlyk"
    if best.price or (not is_leading and not can_win_for_free and any(each.chance and each.price for each in options)):
        return "raise"
    return "lead" if is_leading else None


def _is_about_time(options: list[Option]) -> bool:
    """Whether Time can be won, or there is a choice between playing a Time card and keeping it."""
    actions = {getattr(option.move, "action", None) for option in options}
    return ("time" in actions and len(actions) > 1) or any(each.chance and each.stake == "time" for each in options)


def _is_capital_at_stake(view: View, best: Option, options: list[Option]) -> bool:
    capital = view.edition.capital
    if view.phase == "target":
        return any(option.move == capital for option in options)
    is_annexation = best.stake == "time" and view.timeline[view.time + 1].event == "annex"
    is_sure_capture = best.stake == "key" or is_annexation
    seats = view.seats if view.trick else [seat_of(view)]
    return (
        is_sure_capture
        and any(option.chance for option in options)
        and any(capital in view.targets(seat) for seat in seats)
    )
