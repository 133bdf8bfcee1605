"""Why a hinted move is good, in a sentence, from the player's view alone."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from ..bots.coach import Advice, Hint
from ..bots.steady import policy_for
from ..engine.moves import PASS, Card
from ..engine.options import Option
from ..engine.view import View
from ..text import say
from ..text.log import Narrator
from .previews import can_be_answered, chance_text, kind_asked


def worth_telling(found: Sequence[Advice]) -> list[Advice]:
    """All but the raises of a card that is sure to win for less."""
    sure = [each.hint.move for each in found if isinstance(each.hint.move, Card) and each.hint.chance == 1]
    needless = {dear for cheap, dear in permutations(sure, 2) if cheap.card == dear.card and cheap.points < dear.points}
    return [each for each in found if each.hint.move not in needless]


def ranking(advice: Advice, best: Advice, narrator: Narrator) -> str:
    """How the move compares with the best."""
    key = "best" if advice is best else "equal" if advice.is_as_good else "worse"
    return say(f"table.hint_{key}", narrator.lang, loss=round(best.hint.gain - advice.hint.gain))


def reason(view: View, hint: Hint, narrator: Narrator) -> str:
    option = next(option for option in view.options() if option.move == hint.move)
    key, values = (
        _for_target(view, option, narrator) if hint.chance is None else _for_bid(view, option, hint.chance, narrator)
    )
    return f"{say(f'table.hint_{key}', narrator.lang, **values)} {_for_later(view, option, narrator)}".strip()


def _for_later(view: View, option: Option, narrator: Narrator) -> str:
    """A card that is played cannot win a later trick, which is often the whole reason for a hint."""
    playable = {move.card for move in view.legal_moves() if isinstance(move, Card)}
    if not isinstance(option.move, Card) or len(playable) < 2:
        return ""
    rest = list(view.hand)
    rest.remove(option.move.card)
    highest = max(rest, key=lambda card: card.value)
    if highest.value > option.move.value:
        return say("table.hint_keeps", narrator.lang, card=narrator.move(highest))
    return say("table.hint_spends", narrator.lang)


def _for_target(view: View, option: Option, narrator: Narrator) -> tuple[str, dict[str, object]]:
    if option.move == PASS:
        return "decline", {}
    if option.odds is None or option.gain is None:
        return "own", {}
    values = {"gain": option.gain, "chance": chance_text(option.odds, narrator.lang)}
    if view.phase == "start":
        return "start", values | {"routes": len(view.edition.neighbours[option.move])}
    if kind_asked(view) == "battle":
        return "battle", values | {"mean": round(option.odds * option.gain)}
    owner = view.owners.get(option.move)
    key = "city" + "_held" * (owner is not None) + "_sure" * (option.odds == 1)
    return key, values | {"other": "" if owner is None else narrator.names[owner]}


def _for_bid(view: View, option: Option, chance: float, narrator: Narrator) -> tuple[str, dict[str, object]]:
    assert option.stake is not None
    worth = round(policy_for(view).appraiser.worth(view, option.stake, view.to_move or 0), -1)
    values = {"action": narrator.action(option.stake), "worth": int(worth), "cost": option.price}
    if not chance:
        return "duck" if worth > 0 else "duck_gladly", values
    key = "sure" if chance == 1 and not can_be_answered(view) else "likely" if chance > 0.94 else "maybe"
    how = say(f"table.hint_{key}", narrator.lang, times=max(1, round(chance * 10)))
    return ("idle" if worth <= 0 else "paid" if option.price else "free"), values | {"how": how}
