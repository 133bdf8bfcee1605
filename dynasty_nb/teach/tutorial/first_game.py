"""The guided first game, which explains each topic of the rules when it first comes up."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...engine import Event, Game, Seed, View
from ...engine.randomness import as_seed
from ...files.saves import SaveData
from ...text import say
from ...text.rulebook import entry_id, get_rule_entry
from .lessons import idea_text

_SEED_PREFIX = "first game "  # a save keeps the seed, so a first game that is resumed is still guided
# A topic takes its title from the rule with its id, and its text from the idea with its id. These are the exceptions.
_TITLE_RULES = {"discard": "follow", "rise": "yarlyk", "annex": "events", "end": "goal"}
_IDEAS = {"start": ["goal", "profit"], "gift": ["gift", "debt"], "tax": ["tax", "untaxed"]}


class TopicNote(NamedTuple):
    """The explanation of one topic."""

    title: str
    text: str


def new_first_game_seed() -> Seed:
    """A random seed with a fixed prefix, by which a guided first game is recognised after it is saved."""
    return f"{_SEED_PREFIX}{as_seed(None)}"


def is_first_game(game: Game | SaveData) -> bool:
    """Whether its seed came from `new_first_game_seed`."""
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
        yield "raise"  # raising is possible from the first card, but the first trick has enough to explain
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
    """The topics that have come up, in order, each with the number of events that came before it."""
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
    """Explains a topic that `find_topics` has given."""
    if topic == "welcome":
        return TopicNote(say("learn.your_first_game", lang), say("learn.welcome", lang))
    title = get_rule_entry(_TITLE_RULES.get(topic, topic), view.edition, view.rules, lang).title
    return TopicNote(title, " ".join(idea_text(idea, lang) for idea in _IDEAS.get(topic, [topic])))
