"""What an action, target or hint means for a player, in words, from their view alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..bots.coach import Hint
from ..bots.steady import policy_for
from ..engine.errors import DynastyError
from ..engine.lookahead import Trial, try_action, try_target
from ..engine.moves import PASS
from ..engine.options import Option
from ..engine.view import View
from ..text import say
from ..text.log import DIE_FACES, Narrator


class Target(NamedTuple):
    name: str
    gain: str  # short, for the map
    note: str


def kind_asked(view: View) -> str:
    """What kind of target the seat to move is picking, if it is picking one."""
    return view.question.kind if view.question else "city"


def target(view: View, option: Option, narrator: Narrator) -> Target:
    move, kind, lang = option.move, kind_asked(view), narrator.lang
    name = narrator.move(move, kind)
    if option.odds is None:
        gain = "" if move == PASS else _sure_coins(view, view.to_move or 0, lambda: try_target(view, move))
        return Target(name, gain, gain)
    chance = say("ui.sure", lang) if option.odds == 1 else say("ui.chance", lang, odds=option.odds)
    if kind == "battle":
        faces = "".join(DIE_FACES[face] for face in view.edition.battles[move].faces)
        return Target(
            name, str(option.gain), say("ui.battle_note", lang, faces=faces, chance=chance, prize=option.gain)
        )
    gain = f"{option.gain:+}"
    return Target(name, gain, say("ui.city_note", lang, chance=chance, gain=gain) if view.question else gain)


def _sure_coins(view: View, seat: int, attempt: Callable[[], Trial]) -> str:
    try:
        after = attempt()
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    change = after.coins[seat] - view.coins[seat]
    return f"{change:+}" if change and not after.used_dice else ""


def stake(view: View, seat: int, action: str, narrator: Narrator) -> str:
    """What winning the action would bring the seat."""
    lang = narrator.lang
    try:
        after = try_action(view, seat, action)
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    if action == "time":
        return narrator.step(view.timeline[view.time + 1])
    options = [option for option in after.options() if option.odds is not None]
    if after.used_dice or (after.question and not options):
        return say("ui.stake_open", lang)
    if options:
        worths = policy_for(view).appraiser.targets(after, options)
        best = target(after, options[worths.index(max(worths))], narrator)
        return say("ui.stake_target", lang, name=best.name, note=best.note)
    lines = narrator.lines(after.new_events)
    if len(lines) > 2 or action == "gift":
        return say("ui.stake_coins", lang, change=f"{after.coins[seat] - view.coins[seat]:+}")
    return " ".join(line.text for line in lines).rstrip(".").removeprefix(f"{narrator.action(action)}: ")


def coins_at_stake(view: View, seat: int, action: str) -> str:
    """The change in the seat's coins if it wins the action, where no dice or choice come into it."""
    return _sure_coins(view, seat, lambda: try_action(view, seat, action))


def hint_reason(view: View, hint: Hint, narrator: Narrator) -> str:
    move, lang = hint.move, narrator.lang
    option = next(option for option in view.options() if option.move == move)
    if hint.chance is None:
        note = target(view, option, narrator).note
        if move == PASS:
            return say("ui.hint_decline", lang)
        if view.phase == "start":
            return say("ui.hint_start", lang, note=note, routes=len(view.edition.neighbours[move]))
        return say("ui.hint_target" if note else "ui.hint_own", lang, note=note)
    assert option.stake is not None
    action = narrator.action(option.stake)
    if not hint.chance:
        return say("ui.hint_duck", lang, action=action)
    worth = round(policy_for(view).appraiser.worths[option.stake](view, view.to_move or 0))
    key = "ui.hint_paid" if move.points else "ui.hint_free"
    return say(key, lang, chance=hint.chance, action=action, worth=worth, cost=option.price)
