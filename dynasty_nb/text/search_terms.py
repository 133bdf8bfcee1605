"""What the search makes of a text: its words as stems, with synonyms as one and stop words left out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import pairwise

import snowballstemmer

from ..engine.names import normalize_name
from . import load_text_data
from .typos import edit_distance

MAX_PHRASE_WORDS = 4
TYPO_LENGTH_THRESHOLDS = (4, 8)
MIN_PREFIX_LENGTH = 3
Stems = tuple[str, ...]


def tokenize(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", normalize_name(text).replace("'", ""))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    if word in load_text_data("vocabulary")["whole_words"].split():
        return word
    return str(snowballstemmer.stemmer("english" if word.isascii() else "russian").stemWord(word))


def _stems(phrase: str) -> Stems:
    return tuple(map(stem, tokenize(phrase)))


@cache
def stop_words() -> frozenset[str]:
    return frozenset(tokenize(load_text_data("vocabulary")["stop_words"]))


@cache
def _canonical_terms() -> dict[Stems, str]:
    """The term for each word or phrase of the vocabulary. Synonyms share that of the first of their line."""
    vocabulary = load_text_data("vocabulary")
    phrases = (_stems(each) for line in vocabulary["keywords"].values() for each in line.split() if "_" in each)
    meanings = {phrase: "_".join(phrase) for phrase in phrases}
    for line in vocabulary["synonyms"]:
        meanings |= dict.fromkeys(map(_stems, line.split()), "_".join(_stems(line.split()[0])))
    return meanings


def known_stems() -> set[str]:
    return {each for phrase in _canonical_terms() for each in phrase}


def extract_terms(words: list[str]) -> Iterator[str]:
    """A phrase counts beside its words."""
    stems = tuple(map(stem, words))
    meanings = _canonical_terms()
    for at, word in enumerate(words):
        phrases = (stems[at:end] for end in range(at + 2, min(at + MAX_PHRASE_WORDS, len(stems)) + 1))
        yield from (meanings[phrase] for phrase in phrases if phrase in meanings)
        if word not in stop_words():
            yield meanings.get(stems[at : at + 1], stems[at])


def term_pairs(words: list[str]) -> set[str]:
    """Each two terms that stand together."""
    return {" ".join(sorted(pair)) for pair in pairwise(extract_terms(words)) if len(set(pair)) == 2}


def correct_spelling(typed: str, known: Collection[str], may_be_unfinished: bool) -> str:
    """The known word that a word was meant to be, or else the word itself."""
    if may_be_unfinished and len(typed) >= MIN_PREFIX_LENGTH:
        begun = [word for word in known if word.startswith(typed)]
        if begun:
            return min(begun, key=lambda word: (len(word), word))
    forgiven = sum(len(typed) >= length for length in TYPO_LENGTH_THRESHOLDS)

    def typos(word: str) -> float:
        """A likeness of whole words is the surer one."""
        return min(edit_distance(typed, word, forgiven), edit_distance(stem(typed), stem(word), forgiven) + 0.5)

    candidates = sorted(word for word in known if word[0] == typed[0] or word[1:] == typed[1:])
    nearest = min(candidates, key=typos, default=typed)
    return nearest if typos(nearest) < forgiven + 1 else typed
