"""The last thing that happened, in one plain sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from ..engine import BANK, Event
from ..engine.events import coin_changes
from . import say
from .narrator import Narrator

# If a trick leads to several events, the headline describes the one whose kind comes first here.
_OUTCOME_PRIORITY = ("capture", "fail", "victory", "defeat", "time", "yarlyk", "marker", "ceiling", "lapse")


def make_headline(events: Sequence[Event], narrator: Narrator) -> str:
    """Describes the latest of these: a trick's outcome, a start city, an auction bid, or cards passed at a deal."""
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
    """If the events end with `deal` rules passing cards, returns those passes whose cards the viewer knows."""
    since_trick = list(takewhile(lambda event: event.kind != "trick" and event.rule != "lead", reversed(events)))
    of_deal = list(takewhile(lambda event: event.kind != "deal", since_trick))
    known = [event for event in reversed(of_deal) if event.kind == "give" and event.card]
    return known if len(of_deal) < len(since_trick) else []


def _describe_trick(won: Event, after: Sequence[Event], narrator: Narrator) -> str:
    assert won.seat is not None
    own = {"who": narrator.name(won.seat), "action": narrator.action_name(won.action or "")}
    outcome = list(takewhile(lambda event: event.rule != "lead", after))
    relevant = [event for event in outcome if event.seat == won.seat or event.kind in ("time", "marker", "ceiling")]
    main = next((event for kind in _OUTCOME_PRIORITY for event in relevant if event.kind == kind), None)
    key, values = _outcome_message(main, outcome, narrator) if main else _payment_message(won.seat, outcome, narrator)
    return say(f"story.{key}", narrator.lang, won=say("story.won", narrator.lang, **own), **own, **values)


def _outcome_message(main: Event, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    edition = narrator.config.edition
    kind = main.kind
    other = narrator.name(main.other)
    dice = _describe_dice(outcome, narrator.lang)
    if main.city:
        key = "conquest" if kind == "capture" and other else kind
        return key, {"city": edition.cities[main.city].name, "other": other, "dice": dice}
    if main.battle:
        battle = edition.battles[main.battle]
        return kind, {"battle": battle.name, "prize": battle.prize, "dice": dice}
    if kind == "time":
        return kind, {"step": narrator.describe_step(narrator.config.timeline[main.amount])}
    if kind in ("marker", "ceiling") and (movers := {event.seat for event in outcome if event.kind == "marker"}):
        is_own = movers == {main.seat} and not any(event.kind == "ceiling" for event in outcome)
        return ("marker" if is_own else "markers"), {"rate": main.amount, "other": narrator.name(main.seat)}
    return ("yarlyk_taken" if kind == "yarlyk" and other else kind), {"other": other}


def _describe_dice(outcome: Sequence[Event], lang: str) -> str:
    """Describes the rolls that decided the outcome."""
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
