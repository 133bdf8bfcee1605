"""What the search makes of a text: its words as stems, with synonyms as one and stop words left out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import pairwise

import snowballstemmer

from ..engine.names import fold
from . import text_data
from .typos import typos_between

LONGEST_PHRASE = 4
LENGTHS_THAT_FORGIVE_A_TYPO = (4, 8)
SHORTEST_BEGINNING = 3
Stems = tuple[str, ...]


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text).replace("'", ""))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    if word in text_data("vocabulary")["whole_words"].split():
        return word
    return str(snowballstemmer.stemmer("english" if word.isascii() else "russian").stemWord(word))


def _stems(phrase: str) -> Stems:
    return tuple(map(stem, words_in(phrase)))


@cache
def stop_words() -> frozenset[str]:
    return frozenset(words_in(text_data("vocabulary")["stop_words"]))


@cache
def _meanings() -> dict[Stems, str]:
    """The term for each word or phrase of the vocabulary. Synonyms share that of the first of their line."""
    vocabulary = text_data("vocabulary")
    phrases = (_stems(each) for line in vocabulary["keywords"].values() for each in line.split() if "_" in each)
    meanings = {phrase: "_".join(phrase) for phrase in phrases}
    for line in vocabulary["synonyms"]:
        meanings |= dict.fromkeys(map(_stems, line.split()), "_".join(_stems(line.split()[0])))
    return meanings


def known_stems() -> set[str]:
    return {each for phrase in _meanings() for each in phrase}


def terms(words: list[str]) -> Iterator[str]:
    """A phrase counts beside its words."""
    stems, meanings = tuple(map(stem, words)), _meanings()
    for at, word in enumerate(words):
        phrases = (stems[at:end] for end in range(at + 2, min(at + LONGEST_PHRASE, len(stems)) + 1))
        yield from (meanings[phrase] for phrase in phrases if phrase in meanings)
        if word not in stop_words():
            yield meanings.get(stems[at : at + 1], stems[at])


def pairs(words: list[str]) -> set[str]:
    """Each two terms that stand together."""
    return {" ".join(sorted(pair)) for pair in pairwise(terms(words)) if len(set(pair)) == 2}


def likeliest(typed: str, known: Collection[str], may_be_unfinished: bool) -> str:
    """The known word that a word was meant to be, or else the word itself."""
    if may_be_unfinished and len(typed) >= SHORTEST_BEGINNING:
        begun = [word for word in known if word.startswith(typed)]
        if begun:
            return min(begun, key=lambda word: (len(word), word))
    forgiven = sum(len(typed) >= length for length in LENGTHS_THAT_FORGIVE_A_TYPO)

    def typos(word: str) -> float:
        """A likeness of whole words is the surer one."""
        return min(typos_between(typed, word, forgiven), typos_between(stem(typed), stem(word), forgiven) + 0.5)

    candidates = sorted(word for word in known if word[0] == typed[0] or word[1:] == typed[1:])
    nearest = min(candidates, key=typos, default=typed)
    return nearest if typos(nearest) < forgiven + 1 else typed
