"""What an action, target or hint means for a player, in words, from the public state alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..bots.coach import Hint
from ..bots.worth import appraiser
from ..engine.bidding import auction_price, price
from ..engine.errors import DynastyError
from ..engine.events import unroll
from ..engine.moves import PASS, Card, Move
from ..engine.odds import target_odds
from ..engine.state import State
from ..engine.trial import try_action, try_target
from ..text import say
from ..text.log import DIE_FACES, Narrator


class Target(NamedTuple):
    move: Move
    name: str
    odds: Fraction | None
    gain: str  # short, for the map
    note: str


def profit_change(state: State, seat: int, city: str) -> int:
    income, mine = state.setup.income, state.realms[seat]
    kept = frozenset() if state.setup.rules.city_tokens == "one" else mine
    return income(kept | {city})[0] - income(mine)[0]


def target(state: State, move: Move, narrator: Narrator) -> Target:
    kind, lang = state.question.kind if state.question else "city", narrator.lang
    name = narrator.move(move, kind)
    if move == PASS or (odds := target_odds(state, move)) is None:
        gain = "" if move == PASS else _sure_coins(state, state.to_move, lambda: try_target(state, move))
        return Target(move, name, None, gain, gain)
    chance = say("ui.sure", lang) if odds == 1 else say("ui.chance", lang, odds=odds)
    if kind == "battle":
        battle = state.setup.edition.battles[move]
        faces = "".join(DIE_FACES[face] for face in battle.faces)
        return Target(
            move,
            name,
            odds,
            str(battle.prize),
            say("ui.battle_note", lang, faces=faces, chance=chance, prize=battle.prize),
        )
    gain = f"{profit_change(state, state.to_move, move):+}"
    return Target(
        move, name, odds, gain, say("ui.city_note", lang, chance=chance, gain=gain) if state.question else gain
    )


def _sure_coins(state: State, seat: int, attempt: Callable[[], State]) -> str:
    try:
        after = attempt()
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    change = after.coins[seat] - state.coins[seat]
    return f"{change:+}" if change and after.rolled == state.rolled else ""


def best_first(state: State, targets: Sequence[Target]) -> list[Target]:
    worth = appraiser(state.setup, state.players).target
    return sorted(targets, key=lambda option: -worth(state, option.move))


def stake(state: State, seat: int, action: str, narrator: Narrator) -> str:
    """What winning the action would bring the seat."""
    lang = narrator.lang
    try:
        after = try_action(state, seat, action)
    except DynastyError:
        return ""  # a faulty rule is reported when it is really played
    if action == "time":
        return narrator.step(state.setup.timeline[state.time + 1])
    if after.rolled != state.rolled or (after.question and after.question.rule in state.setup.own):
        return say("ui.stake_open", lang)
    if after.question:
        best = best_first(after, [target(after, move, narrator) for move in after.legal if move != PASS])[0]
        return say("ui.stake_target", lang, name=best.name, note=best.note)
    lines = narrator.lines(unroll(after.log, state.log))
    if len(lines) > 2 or action == "gift":
        return say("ui.stake_coins", lang, change=f"{after.coins[seat] - state.coins[seat]:+}")
    return " ".join(line.text for line in lines).rstrip(".").removeprefix(f"{narrator.action(action)}: ")


def coins_at_stake(state: State, seat: int, action: str) -> str:
    """The change in the seat's coins if it wins the action, where no dice or choice come into it."""
    return _sure_coins(state, seat, lambda: try_action(state, seat, action))


def hint_reason(state: State, hint: Hint, narrator: Narrator) -> str:
    seat, move, lang = state.to_move, hint.move, narrator.lang
    if hint.chance is None:
        option = target(state, move, narrator)
        key = (
            "hint_decline"
            if move == PASS
            else "hint_start"
            if state.phase == "start"
            else "hint_target"
            if option.note
            else "hint_own"
        )
        return say(f"ui.{key}", lang, note=option.note, routes=len(state.setup.neighbours.get(move, ())))
    own = move if isinstance(move, Card) else state.trick[(seat - state.leader) % state.players]
    action = (state.trick[0] if state.trick and state.setup.rules.action_from == "lead" else own).action
    cost = (price if state.phase == "bid" else auction_price)(state, seat, move.points)
    if not hint.chance:
        return say("ui.hint_duck", lang, action=narrator.action(action))
    worth = round(appraiser(state.setup, state.players).action(state, seat, action))
    values = {"chance": hint.chance, "action": narrator.action(action), "worth": worth, "cost": cost}
    return say("ui.hint_paid" if move.points else "ui.hint_free", lang, **values)
