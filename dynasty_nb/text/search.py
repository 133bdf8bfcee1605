"""Finds rules by a word in either language, forgiving case, ё, inflection and small typos."""

from __future__ import annotations

import re

import snowballstemmer

from ..engine.edition import Edition
from ..engine.rules import Rules
from ..engine.words import fold
from . import LANGUAGES, catalogue
from .rulebook import Entry, entries
from .typos import typos_between

TITLE, KEYWORD, TEXT = 12.0, 5.0, 1.0
LENGTHS_THAT_FORGIVE_A_TYPO = (4, 9)


def _words(text: str) -> set[tuple[str, str]]:
    """Each word with its stem."""
    english, russian = snowballstemmer.stemmer("english"), snowballstemmer.stemmer("russian")
    return {
        (word, (english if word.isascii() else russian).stemWord(word))
        for word in re.findall(r"[^\W\d]{2,}", fold(text))
    }


def _likeness(typed: tuple[str, str], known: tuple[str, str]) -> float:
    if typed[0] == known[0] or typed[1] == known[1]:
        return 1.0 if typed[0] == known[0] else 0.95
    forgiven = sum(len(typed[0]) >= length for length in LENGTHS_THAT_FORGIVE_A_TYPO)
    typos = min(typos_between(one, other, forgiven) for one in {*typed} for other in {*known})
    if typos <= forgiven:
        return 0.6 - 0.15 * typos
    return 0.4 if len(typed[0]) >= 3 and known[0].startswith(typed[0]) else 0.0


class RuleBook:
    def __init__(self, edition: Edition, rules: Rules, lang: str) -> None:
        self.entries = entries(edition, rules, lang)
        keywords = {raw["id"]: raw["words"] for raw in catalogue("rule")["rules"]}
        self._index: dict[str, list[tuple[float, set[tuple[str, str]]]]] = {}
        for versions in zip(*(entries(edition, rules, each) for each in LANGUAGES), strict=True):
            id = versions[0].id
            # A word that is the whole title says more than one word of a long title.
            titles = [(TITLE + 3 / max(1, len(words)), words) for words in (_words(entry.title) for entry in versions)]
            self._index[id] = [
                *titles,
                (KEYWORD, _words(f"{id} {keywords.get(id, '')}")),
                (TEXT, _words(" ".join(entry.text for entry in versions))),
            ]

    def search(self, query: str) -> list[Entry]:
        """The matching rules, best first; all of them for an empty query."""
        typed = sorted(_words(query[:200]))
        if not query.strip():
            return self.entries
        scores = {
            id: sum(
                max((weight * _likeness(word, known) for weight, words in parts for known in words), default=0)
                for word in typed
            )
            for id, parts in self._index.items()
        }
        return sorted((entry for entry in self.entries if scores[entry.id]), key=lambda entry: -scores[entry.id])
