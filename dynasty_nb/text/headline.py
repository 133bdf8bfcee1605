"""The last thing that happened, in one plain sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from ..engine.events import BANK, Event, coin_changes
from ..engine.moves import Card
from . import say
from .narrator import Narrator

# Of all that follows from one trick, the sentence tells the first of these that it finds.
_MOST_TELLING = ("capture", "fail", "victory", "defeat", "time", "yarlyk", "marker", "ceiling", "lapse")


def headline(events: Sequence[Event], narrator: Narrator) -> str:
    """What came of the last trick, the last start city or auction bid, or the cards passed at a deal."""
    for at in reversed(range(len(events))):
        event = events[at]
        if event.kind == "give" and (passed := _passed_in_deal(events[: at + 1])):
            return " ".join(line.text for line in narrator.lines(passed))
        if event.kind == "trick":
            return _trick(event, events[at + 1 :], narrator)
        if event.kind == "move" and event.rule in ("start", "raise"):
            return narrator.lines([event])[0].text
    return ""


def _passed_in_deal(events: Sequence[Event]) -> list[Event]:
    """The cards passed by `deal` rules that the seat has seen, if these events end with that."""
    since_trick = list(takewhile(lambda event: event.kind != "trick" and event.rule != "lead", reversed(events)))
    of_deal = list(takewhile(lambda event: event.kind != "deal", since_trick))
    known = [event for event in reversed(of_deal) if event.kind == "give" and isinstance(event.detail, Card)]
    return known if len(of_deal) < len(since_trick) else []


def _trick(won: Event, after: Sequence[Event], narrator: Narrator) -> str:
    seat = won.seat or 0
    own = {"who": narrator.names[seat], "action": narrator.action(won.action or "")}
    outcome = after[: next((at for at, event in enumerate(after) if event.rule == "lead"), len(after))]
    deed = next((event for kind in _MOST_TELLING for event in outcome if _is_deed(event, kind, seat)), None)
    key, values = _deed(deed, outcome, narrator) if deed else _money(seat, outcome, narrator)
    return say(f"story.{key}", narrator.lang, won=say("story.won", narrator.lang, **own), **own, **values)


def _is_deed(event: Event, kind: str, winner: int) -> bool:
    return event.kind == kind and (event.seat == winner or kind in ("time", "marker", "ceiling"))


def _deed(deed: Event, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    edition, kind = narrator.setup.edition, deed.kind
    other = "" if deed.other is None else narrator.names[deed.other]
    if kind in ("capture", "fail"):
        key = "conquest" if kind == "capture" and other else kind
        return key, {"city": edition.cities[deed.detail].name, "other": other, "dice": _dice(outcome, narrator.lang)}
    if kind in ("victory", "defeat"):
        battle = edition.battles[deed.detail]
        return kind, {"battle": battle.name, "prize": battle.prize, "dice": _dice(outcome, narrator.lang)}
    if kind == "time":
        return kind, {"step": narrator.step(narrator.setup.timeline[deed.amount])}
    if kind in ("marker", "ceiling") and any(event.kind == "marker" for event in outcome):
        movers = {event.seat for event in outcome if event.kind == "marker"}
        is_own = movers == {deed.seat} and not any(event.kind == "ceiling" for event in outcome)
        return ("marker" if is_own else "markers"), {"rate": deed.amount, "other": narrator.names[deed.seat or 0]}
    return ("yarlyk_taken" if kind == "yarlyk" and other else kind), {"other": other}


def _dice(outcome: Sequence[Event], lang: str) -> str:
    """The rolls that decided it."""
    rolls = [event for event in outcome if event.kind == "roll"]
    if len(rolls) > 1 and rolls[-1].rule == "clash":
        return say("story.two_dice", lang, one=rolls[-2].amount, other=rolls[-1].amount)
    return say("story.one_die", lang, one=rolls[-1].amount) if rolls else ""


def _money(seat: int, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    payments = [event for event in outcome if event.kind == "pay" and event.rule != "raise"]
    tax = next((event for event in payments if event.is_tax and event.seat == seat and event.amount), None)
    gain = coin_changes(payments, len(narrator.names))[seat]
    if tax and gain > 0 and tax.other not in (None, BANK):
        return "taxed", {"amount": gain, "tax": tax.amount, "other": narrator.names[tax.other]}
    return ("gains" if gain > 0 else "pays" if gain < 0 else "only"), {"amount": abs(gain)}
