"""The last thing that happened, in one plain sentence, and what house rules have done since."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from textwrap import shorten

from ..engine import BANK, Event
from ..engine.events import coin_changes
from ..engine.hooks.return_values import DECIMALS
from . import say
from .narrator import Narrator

# If a trick leads to several events, the headline describes the one whose kind comes first here.
_OUTCOME_PRIORITY = ("capture", "fail", "victory", "defeat", "time", "yarlyk", "marker", "ceiling", "lapse")
MAX_RULE_NEWS_LENGTH = 120  # in characters; the whole story has the rest


def make_headline(events: Sequence[Event], narrator: Narrator) -> str:
    """Describes the latest of these: a trick's outcome, a start city, an auction bid, or cards passed at a deal."""
    for at in reversed(range(len(events))):
        event = events[at]
        if event.kind == "give" and (passed := _cards_passed_in_deal(events[: at + 1])):
            return " ".join(line.text for line in narrator.narrate(passed))
        if event.kind == "trick":
            return _add_rule_news(_describe_trick(event, events[at + 1 :], narrator), events[at + 1 :], narrator)
        if event.kind == "move" and event.rule in ("start", "raise"):
            return _add_rule_news(narrator.narrate([event])[0].text, events[at + 1 :], narrator)
    return _add_rule_news("", events, narrator)


def _is_side_payment(event: Event, narrator: Narrator) -> bool:
    return event.kind == "pay" and not (event.is_income or event.is_tax) and narrator.is_from_hook(event)


def _add_rule_news(headline: str, events: Sequence[Event], narrator: Narrator) -> str:
    """Adds the latest of what house rules have said, paid, and been answered, unless the headline tells it."""
    told = {event.city or event.battle for event in events}
    news = [
        event
        for event in events
        if event.kind in ("say", "leader")
        or _is_side_payment(event, narrator)
        or (event.question_id and event.question_id.kind != "card" and event.detail not in told)
    ]
    lines = [line.text for line in narrator.narrate(news)]
    while len(lines) > 1 and len(" ".join(lines)) > MAX_RULE_NEWS_LENGTH:
        del lines[0]
    return f"{headline} {shorten(' '.join(lines), MAX_RULE_NEWS_LENGTH, placeholder='…')}".strip()


def _cards_passed_in_deal(events: Sequence[Event]) -> list[Event]:
    """If the events end with `deal` rules passing cards, returns those passes whose cards the viewer knows."""
    since_trick = list(takewhile(lambda event: event.kind != "trick" and event.rule != "lead", reversed(events)))
    of_deal = list(takewhile(lambda event: event.kind != "deal", since_trick))
    known = [event for event in reversed(of_deal) if event.kind == "give" and event.card]
    return known if len(of_deal) < len(since_trick) else []


def _describe_trick(won: Event, after: Sequence[Event], narrator: Narrator) -> str:
    assert won.seat is not None
    own = {"who": narrator.name(won.seat), "action": narrator.action_name(won.action or "")}
    outcome = [
        event
        for event in takewhile(lambda event: event.rule not in ("lead", "deal"), after)
        if not (_is_side_payment(event, narrator) or (event.kind == "lapse" and narrator.is_from_hook(event)))
    ]
    relevant = [event for event in outcome if event.seat == won.seat or event.kind in ("time", "marker", "ceiling")]
    main = next((event for kind in _OUTCOME_PRIORITY for event in relevant if event.kind == kind), None)
    key, values = _outcome_message(main, outcome, narrator) if main else _payment_message(won.seat, outcome, narrator)
    return say(f"story.{key}", narrator.lang, won=say("story.won", narrator.lang, **own), **own, **values)


def _outcome_message(main: Event, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    edition = narrator.config.edition
    kind = main.kind
    other = narrator.name(main.other)
    dice = _describe_dice(outcome[: outcome.index(main)], main.seat, narrator.lang)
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


def _format_roll(roll: Event, lang: str) -> str:
    """The face, with what a rule has added to it: "4+1"."""
    if not isinstance(roll.detail, int | float):
        return str(roll.amount)
    change = round(roll.detail - roll.amount, DECIMALS)
    return say("story.changed_die", lang, face=roll.amount, change=change).replace("-", "−")


def _describe_dice(before: Sequence[Event], seat: int | None, lang: str) -> str:
    """Describes the last rolls `before` an outcome for the seat, which are those that decided it."""
    rolls = [event for event in before if event.kind == "roll"][-2:]
    faces = [_format_roll(roll, lang) for roll in rolls]
    if len(rolls) > 1 and rolls[0].seat == seat != rolls[1].seat:
        return say("story.two_dice", lang, one=faces[0], other=faces[1])
    return say("story.one_die", lang, one=faces[-1]) if rolls else ""


def _payment_message(seat: int, outcome: Sequence[Event], narrator: Narrator) -> tuple[str, dict[str, object]]:
    payments = [event for event in outcome if event.kind == "pay" and event.rule != "raise"]
    tax = next((event for event in payments if event.is_tax and event.seat == seat and event.amount), None)
    gain = coin_changes(payments, len(narrator.names))[seat]
    if tax and gain > 0 and tax.other not in (None, BANK):
        return "taxed", {"amount": gain, "tax": tax.amount, "other": narrator.names[tax.other]}
    return ("gains" if gain > 0 else "pays" if gain < 0 else "only"), {"amount": abs(gain)}
