"""The last thing that happened, in one plain sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from ..engine.events import BANK, Event, coin_changes
from ..engine.moves import Card
from . import say
from .narrator import Narrator

# Of all that follows from one trick, the sentence tells the first of these that it finds.
_OUTCOME_PRIORITY = ("capture", "fail", "victory", "defeat", "time", "yarlyk", "marker", "ceiling", "lapse")


def make_headline(events: Sequence[Event], narrator: Narrator) -> str:
    """What came of the last trick, the last start city or auction bid, or the cards passed at a deal."""
    for at in reversed(range(len(events))):
        event = events[at]
        if event.kind == "give" and (passed := _cards_passed_in_deal(events[: at + 1])):
            return " ".join(line.text for line in narrator.narrate(passed))
        if event.kind == "trick":
            return _describe_trick(event, events[at + 1 :], narrator)
        if event.kind == "move" and event.rule in ("start", "raise"):
            return narrator.narrate([event])[0].text
    return ""


def _cards_passed_in_deal(events: Sequence[Event]) -> list[Event]:
    """The cards passed by `deal` rules that the seat has seen, if these events end with that."""
    since_trick = list(takewhile(lambda event: event.kind != "trick" and event.rule != "lead", reversed(events)))
    of_deal = list(takewhile(lambda event: event.kind != "deal", since_trick))
    known = [event for event in reversed(of_deal) if event.kind == "give" and isinstance(event.detail, Card)]
    return known if len(of_deal) < len(since_trick) else []


def _describe_trick(won: Event, after: Sequence[Event], narrator: Narrator) -> str:
    seat = won.seat or 0
    own = {"who": narrator.names[seat], "action": narrator.action_name(won.action or "")}
    outcome = after[: next((at for at, event in enumerate(after) if event.rule == "lead"), len(after))]
    main_event = next(
        (event for kind in _OUTCOME_PRIORITY for event in outcome if _is_main_outcome(event, kind, seat)), None
    )
    key, values = (
        _outcome_message(main_event, outcome, narrator) if main_event else _payment_message(seat, outcome, narrator)
    )
    return say(f"story.{key}", narrator.lang, won=say("story.won", narrator.lang, **own), **own, **values)


def _is_main_outcome(event: Event, kind: str, winner: int) -> bool:
    return event.kind == kind and (event.seat == winner or kind in ("time", "marker", "ceiling"))


def _outcome_message(main_event: Event, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    edition = narrator.config.edition
    kind = main_event.kind
    other = "" if main_event.other is None else narrator.names[main_event.other]
    if main_event.city and kind != "release":
        key = "conquest" if kind == "capture" and other else kind
        return key, {
            "city": edition.cities[main_event.city].name,
            "other": other,
            "dice": _describe_dice(outcome, narrator.lang),
        }
    if main_event.battle:
        battle = edition.battles[main_event.battle]
        return kind, {"battle": battle.name, "prize": battle.prize, "dice": _describe_dice(outcome, narrator.lang)}
    if kind == "time":
        return kind, {"step": narrator.describe_step(narrator.config.timeline[main_event.amount])}
    if kind in ("marker", "ceiling") and any(event.kind == "marker" for event in outcome):
        movers = {event.seat for event in outcome if event.kind == "marker"}
        is_own = movers == {main_event.seat} and not any(event.kind == "ceiling" for event in outcome)
        return ("marker" if is_own else "markers"), {
            "rate": main_event.amount,
            "other": narrator.names[main_event.seat or 0],
        }
    return ("yarlyk_taken" if kind == "yarlyk" and other else kind), {"other": other}


def _describe_dice(outcome: Sequence[Event], lang: str) -> str:
    """The rolls that decided it."""
    rolls = [event for event in outcome if event.kind == "roll"]
    if len(rolls) > 1 and rolls[-1].rule == "clash":
        return say("story.two_dice", lang, one=rolls[-2].amount, other=rolls[-1].amount)
    return say("story.one_die", lang, one=rolls[-1].amount) if rolls else ""


def _payment_message(seat: int, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    payments = [event for event in outcome if event.kind == "pay" and event.rule != "raise"]
    tax = next((event for event in payments if event.is_tax and event.seat == seat and event.amount), None)
    gain = coin_changes(payments, len(narrator.names))[seat]
    if tax and gain > 0 and tax.other not in (None, BANK):
        return "taxed", {"amount": gain, "tax": tax.amount, "other": narrator.names[tax.other]}
    return ("gains" if gain > 0 else "pays" if gain < 0 else "only"), {"amount": abs(gain)}
