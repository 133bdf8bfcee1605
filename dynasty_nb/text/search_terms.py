"""Turns text into search terms: stems each word, merges synonyms and drops stop words (`data/vocabulary.toml`)."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import pairwise

import snowballstemmer

from ..engine.errors import closest_match
from ..engine.names import normalize_name
from . import load_text_data

MAX_PHRASE_WORDS = 4
MIN_TYPO_LENGTH = 4
LONG_WORD_LENGTH = 8  # from which two typos are allowed
MIN_PREFIX_LENGTH = 3
Stems = tuple[str, ...]


def tokenize(text: str) -> list[str]:
    """The words of a text, normalised and without punctuation."""
    return re.findall(r"[^\W_]+", normalize_name(text).replace("'", ""))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The word's Snowball stem: English if it is ASCII, else Russian. The vocabulary's `whole_words` are kept."""
    if word in load_text_data("vocabulary")["whole_words"].split():
        return word
    return str(snowballstemmer.stemmer("english" if word.isascii() else "russian").stemWord(word))


def _stems(phrase: str) -> Stems:
    return tuple(map(stem, tokenize(phrase)))


@cache
def stop_words() -> frozenset[str]:
    """The common words, in both languages, that give no search term of their own."""
    return frozenset(tokenize(load_text_data("vocabulary")["stop_words"]))


@cache
def _canonical_terms() -> dict[Stems, str]:
    """The term for each word or phrase of the vocabulary. A line of synonyms all get the term of its first word."""
    vocabulary = load_text_data("vocabulary")
    phrases = (_stems(each) for line in vocabulary["keywords"].values() for each in line.split() if "_" in each)
    meanings = {phrase: "_".join(phrase) for phrase in phrases}
    for line in vocabulary["synonyms"]:
        meanings |= dict.fromkeys(map(_stems, line.split()), "_".join(_stems(line.split()[0])))
    return meanings


def known_stems() -> set[str]:
    """The stems of all the vocabulary's synonyms and phrases."""
    return {each for phrase in _canonical_terms() for each in phrase}


def extract_terms(words: list[str]) -> Iterator[str]:
    """The search terms in these words. A known phrase gives a term of its own, as well as those of its words."""
    stems = tuple(map(stem, words))
    meanings = _canonical_terms()
    for at, word in enumerate(words):
        phrases = (stems[at:end] for end in range(at + 2, min(at + MAX_PHRASE_WORDS, len(stems)) + 1))
        yield from (meanings[phrase] for phrase in phrases if phrase in meanings)
        if word not in stop_words():
            yield meanings.get(stems[at : at + 1], stems[at])


def term_pairs(words: list[str]) -> set[str]:
    """A term for each pair of adjacent terms."""
    return {" ".join(sorted(pair)) for pair in pairwise(extract_terms(words)) if len(set(pair)) == 2}


def correct_spelling(typed: str, known: Collection[str], may_be_unfinished: bool) -> str:
    """The known word that the user probably meant, comparing whole words and then stems; otherwise the word itself."""
    if may_be_unfinished and len(typed) >= MIN_PREFIX_LENGTH:
        begun = [word for word in known if word.startswith(typed)]
        if begun:
            return min(begun, key=lambda word: (len(word), word))
    if len(typed) < MIN_TYPO_LENGTH:
        return typed
    candidates = sorted(word for word in known if word[0] == typed[0] or word[1:] == typed[1:])
    by_stem = {stem(word): word for word in reversed(candidates)}
    max_typos = 1 if len(typed) < LONG_WORD_LENGTH else 2
    for text, words in ((typed, {word: word for word in candidates}), (stem(typed), by_stem)):
        similar_in_length = (each for each in words if abs(len(each) - len(text)) <= max_typos)
        if match := closest_match(text, similar_in_length, cutoff=(len(text) - max_typos) / len(text)):
            return words[match]
    return typed
