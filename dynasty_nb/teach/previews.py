"""Describes what an action or a target would bring a player, using only that player's view."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ..bots.steady import get_policy
from ..engine import PASS, DynastyError, Option, View
from ..engine.lookahead import try_action, try_target
from ..engine.lookahead.guesses import GuessWatcher
from ..engine.lookahead.trials import Trial
from ..text import You, say
from ..text.narrator import Narrator

MAX_CHANGES_NAMED = 2  # on a target's button


class TargetPreview(NamedTuple):
    """A target's labels. `gain` and `chance` are short, such as "+40" and "1 in 3"; `note` says both in words."""

    name: str
    gain: str
    chance: str
    note: str
    has_odds: bool = True  # False if the odds are unknown, as for a user's action, or are not to be told


def format_odds(odds: Fraction, lang: str) -> str:
    """A probability in words, such as "1 in 3"."""
    return say("table.odds", lang, times=odds.numerator, of=odds.denominator) if odds else "0"


def known_options(view: View) -> list[Option]:
    """The view's options. Targets have no odds or gain if those would rest on a guess at another seat's secret."""
    if view.question and are_odds_guessed(view):
        return [replace(option, odds=None, gain=None) for option in view.options()]
    return view.options()


def are_odds_guessed(view: View) -> bool:
    """Whether the odds of the view's options rest on a guess at another seat's secret."""
    watcher = GuessWatcher(view)
    if watcher.view is not view:
        watcher.view.options()
    return watcher.has_guessed


def can_be_outbid(view: View) -> bool:
    """Whether a rival may yet outbid the seat to move in this trick."""
    return view.still_to_play > 1 or view.rules.raising == "auction"


def target_kind(view: View) -> str:
    """The kind of target that the seat to move is picking. With no question it is "city", as for a start city."""
    return view.question.kind if view.question else "city"


def find_teams(view: View) -> list[list[int]]:
    """The groups of seats that always have the same score. It is empty if everyone plays for themselves."""
    if not view.rules.has_hook("score", "end"):
        return []
    partners = get_policy(view).evaluator.partners
    teams = {frozenset({seat, *partners[seat]}) for seat in view.seats}
    are_teams = 1 < len(teams) < len(view.seats) == sum(map(len, teams))
    return sorted(map(sorted, teams)) if are_teams else []


def preview_target(view: View, option: Option, narrator: Narrator) -> TargetPreview:
    """Describes one of the targets that the seat to move may pick."""
    move = option.move
    kind = target_kind(view)
    lang = narrator.lang
    name = narrator.format_move(move, kind)
    if (odds := option.odds) is None:
        gain = "" if move == PASS or kind == "card" else _format_certain_gain(view, move, narrator)
        return TargetPreview(name, gain, "", gain, has_odds=False)
    chance = "" if odds == 1 else format_odds(odds, lang)
    may_roll = view.question and (view.question.id or view.rules.has_hook("roll"))
    worded = say("ui.chance", lang, odds=chance) if chance else say("ui.certain" if may_roll else "ui.sure", lang)
    if option.gain is None:
        return TargetPreview(name, "", chance, worded)
    gain = str(option.gain) if kind == "battle" else f"{option.gain:+}"
    key = "battle_note" if kind == "battle" else "city_note" if view.question else "start_note"
    return TargetPreview(name, gain, chance, say(f"ui.{key}", lang, chance=worded, gain=gain))


def name_target(view: View, option: Option, narrator: Narrator) -> TargetPreview:
    """Describes a target only as the board does: by its name and, for a city, its good."""
    kind = target_kind(view)
    city = view.edition.cities.get(option.move) if kind == "city" else None
    good = view.edition.goods[city.good].name(narrator.lang).lower() if city else ""
    return TargetPreview(narrator.format_move(option.move, kind), "", "", good, has_odds=False)


def _is_secret_needed(trial: Trial, watcher: GuessWatcher) -> bool:
    return watcher.has_guessed or any(event.kind == "secret" for event in trial.new_events)


def _format_certain_gain(view: View, target: str, narrator: Narrator) -> str:
    """The coins and the other cities that the answer is sure to bring or cost: "+200, −Moscow"."""
    seat = view.to_move
    assert seat is not None
    watcher = GuessWatcher(view)
    try:
        after = try_target(watcher.view, target)
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    if after.used_dice or _is_secret_needed(after, watcher):
        return ""
    change = after.coins[seat] - view.coins[seat]
    parts = [f"{change:+}"] if change else []
    for sign, having, lacking in (("+", after, view), ("−", view, after)):
        cities = [city for city in having.cities(seat) if city not in lacking.realms[seat] and city != target]
        parts += [sign + narrator.format_move(city) for city in cities]
    return ", ".join(parts if len(parts) <= MAX_CHANGES_NAMED else [*parts[:MAX_CHANGES_NAMED], "…"])


def describe_stake(view: View, seat: int, action: str, narrator: Narrator) -> str:
    """Describes what the seat would get by winning the action."""
    lang = narrator.lang
    watcher = GuessWatcher(view)
    try:
        after = try_action(watcher.view, seat, action)
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    is_as_printed = all(extra.replaces != action for extra in view.rules.extras)
    if action == "time" and is_as_printed:
        return narrator.describe_step(view.timeline[view.time + 1])
    is_asked = after.to_move == seat
    options = [option for option in after.options() if option.odds is not None and is_asked]
    if _is_secret_needed(after, watcher):
        return say("ui.stake_secret", lang)
    if after.used_dice or (after.question and not options):
        return say("ui.stake_open", lang)
    if options:
        worths = get_policy(view).score_options(after, options)
        best = preview_target(after, options[worths.index(max(worths))], narrator)
        return say(
            "ui.stake_battle" if target_kind(after) == "battle" else "ui.stake_city",
            lang,
            name=best.name,
            note=best.note,
        )
    events = after.new_events
    if events and events[0].is_income and events[0].other == seat and all(event.is_tax for event in events[1:]):
        return narrator.describe_income(events[0], next(iter(events[1:]), None))
    if [(event.kind, event.seat) for event in events] == [("marker", seat)]:
        return say("ui.stake_marker", lang, rate=events[0].amount)
    lines = narrator.narrate(events)
    if len(lines) > 2 or (action == "gift" and is_as_printed):
        return say("ui.stake_coins", lang, change=f"{after.coins[seat] - view.coins[seat]:+}")
    name = narrator.action_name(action)
    description = " ".join(line.text for line in lines).rstrip(".")
    description = description.removeprefix(f"{name}: ").removeprefix(f"«{name}»: ")
    starts_with_name = description.startswith(tuple(each for each in narrator.names if not isinstance(each, You)))
    return description if starts_with_name else description[:1].lower() + description[1:]
