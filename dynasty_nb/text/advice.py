"""Tells a question of strategy from one about the rules, and finds the strategy notebook's rule of thumb for it."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import load_text_data, say
from .search_terms import tokenize

TOPICS = ("worth", "raise", "lead", "moscow", "yarlyk", "clock")  # the notebook's sections, in order
GENERAL = "general"
NOTEBOOK_FILE = "15-strategy.ipynb"


class Advice(NamedTuple):
    """The `question` of the notebook's section on a `topic`, and its rule of thumb as `text`."""

    topic: str
    question: str
    text: str


def get_advice(topic: str, lang: str | None) -> Advice:
    """The advice on one of `TOPICS`, or the `GENERAL` advice."""
    return Advice(topic, say(f"strategy.question_{topic}", lang), say(f"strategy.rule_{topic}", lang))


def _has_any(patterns: list[str], text: str) -> bool:
    return any(re.search(rf"\b({pattern})\b", text) for pattern in patterns)


def find_topic(query: str) -> str | None:
    """The topic on which the query asks for advice, or `GENERAL`. None if it asks about the rules."""
    patterns = load_text_data("advice")
    text = " ".join(tokenize(query))
    is_general = _has_any(patterns[GENERAL], text)
    if not is_general and (not _has_any(patterns["asks_advice"], text) or _has_any(patterns["asks_rule"], text)):
        return None
    topics = (topic for topic, words in patterns["topics"].items() if _has_any(words, text))
    return next(topics, GENERAL if is_general else None)
