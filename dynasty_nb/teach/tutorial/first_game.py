"""The guided first game: which of the lessons' ideas it has come to, and when."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...engine.events import Event
from ...engine.game import Game
from ...engine.randomness import Seed, as_seed
from ...engine.view import View
from ...files.saves import SaveData
from ...text import say
from ...text.rulebook import entry_id, get_rule_entry
from .lessons import idea_text

_SEED_PREFIX = "first game "  # a save keeps the seed, so a first game that is resumed is still guided
# For each topic, the rule that gives its title, and the ideas that explain it.
_TOPICS = {
    "start": ("start", "goal profit"),
    "trick": ("trick", "trick"),
    "follow": ("follow", "follow"),
    "discard": ("follow", "discard"),
    "raise": ("raise", "raise"),
    "tie": ("tie", "tie"),
    "city": ("city", "city"),
    "clash": ("clash", "clash"),
    "moscow": ("moscow", "moscow"),
    "key": ("key", "key"),
    "merchant": ("merchant", "merchant"),
    "markets": ("markets", "markets"),
    "treasure": ("treasure", "treasure"),
    "gift": ("gift", "gift debt"),
    "yarlyk": ("yarlyk", "yarlyk"),
    "tax": ("tax", "tax untaxed"),
    "rise": ("yarlyk", "rise"),
    "campaign": ("campaign", "campaign"),
    "time": ("time", "time"),
    "annex": ("events", "annex"),
    "deal": ("deal", "deal"),
    "end": ("goal", "end"),
}


class TopicNote(NamedTuple):
    title: str
    text: str


def new_first_game_seed() -> Seed:
    return f"{_SEED_PREFIX}{as_seed(None)}"


def is_first_game(game: Game | SaveData) -> bool:
    return str(game.seed).startswith(_SEED_PREFIX)


def _event_topics(event: Event, view: View, has_been_dealt: bool) -> Iterator[str]:
    if event.kind == "deal":
        yield "deal" if has_been_dealt else "trick"
    elif event.rule == "lead" and event.card:
        yield entry_id(event.card.action)
        yield from ["follow"] if event.seat != view.seat else []
    elif event.counted is False:
        yield "discard"
    elif event.kind == "trick" or event.rule == "raise":
        yield "raise"  # it is on offer from the first card on, but one trick has enough else that is new
    elif event.kind == "roll" and event.rule in ("tie", "clash", "moscow"):
        yield event.rule
    elif event.kind == "capture" and event.detail == view.edition.capital:
        yield "moscow"
    elif event.is_tax:
        yield "tax"
    elif event.kind == "marker":
        yield "rise"
    elif event.kind == "time":
        yield from ["annex"] if view.timeline[event.amount].event == "annex" else []
        yield from ["end"] if event.amount == len(view.timeline) - 2 else []


def find_topics(view: View) -> dict[str, int]:
    """In order, each with the number of events that there were before it came up."""
    events = view.events
    met = {"welcome": 0, "start": 0}
    for at, event in enumerate(events):
        for topic in _event_topics(event, view, has_been_dealt="trick" in met):
            met.setdefault(topic, at)
    if view.question and view.question.action == "city" and view.question.seat == view.seat:
        for city in view.question.targets:
            if city in view.owners:
                met.setdefault("clash", len(events))
            if city == view.edition.capital:
                met.setdefault("moscow", len(events))
    return met


def topic_note(topic: str, view: View, lang: str) -> TopicNote:
    if topic == "welcome":
        return TopicNote(say("learn.your_first_game", lang), say("learn.welcome", lang))
    rule, ideas = _TOPICS[topic]
    return TopicNote(
        get_rule_entry(rule, view.edition, view.rules, lang).title,
        " ".join(idea_text(each, lang) for each in ideas.split()),
    )
