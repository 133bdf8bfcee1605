"""Finds the rules that answer a question, in either language, allowing for case, ё, inflection and small typos.

A term is weighted by where it appears in a rule (title, keyword, common question or clause) and by how few rules
have it. Answers are made of the rule book's clauses, so they stay true under every switch.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain

from ..engine import Edition, Name, Rules
from . import LANGUAGES, load_text_data
from .advice import Advice, find_topic, get_advice
from .rulebook import Answer, RuleEntry, as_inexact_answer, build_answers, build_entries
from .search_terms import correct_spelling, extract_terms, known_stems, stem, stop_words, term_pairs, tokenize

MAX_QUERY_LENGTH = 200
# The weight of a term, by where it appears in a rule. Chosen on benchmarks/questions/tuning.tsv.
TITLE_WEIGHT = 6.0
KEYWORD_WEIGHT = 3.0
QUESTION_WEIGHT = 1.0
CLAUSE_WEIGHT = 0.5
SATURATION = 2.0  # as in BM25: the more of a term a rule has, the less one more adds
PAIR_WEIGHT = 0.3  # for two terms that are adjacent in both the query and the rule
NEAREST_QUESTION_WEIGHT = 0.6  # for the similarity of the rule's closest question to the query
MIN_SIMILARITY = 0.5  # for that question's answer to be shown
MIN_SCORE_RATIO = 0.2  # of the best score, for a rule to be listed at all


def _question_key(question: str) -> str:
    return "".join(tokenize(question))


class _Index:
    """Each rule's terms and questions, in both languages."""

    def __init__(self, edition: Edition, rules: Rules) -> None:
        self._weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))  # for each term, by rule
        self._questions: dict[str, list[list[list[str]]]] = defaultdict(list)  # for each rule, by language
        self.titles: dict[str, set[str]] = defaultdict(set)
        self._words: set[str] = set()
        self.exact_questions: dict[str, tuple[str, int]] = {}  # each question's rule, and its index there
        for lang in LANGUAGES:
            asked = build_answers(edition, rules, lang)
            for entry in build_entries(edition, rules, lang):
                questions = [answer.question for answer in asked.get(entry.id, ())]
                self._add(entry.id, [entry.title], TITLE_WEIGHT / math.sqrt(max(1, len(tokenize(entry.title)))))
                self.titles[entry.id].update(extract_terms(tokenize(entry.title)))
                self._add(entry.id, questions, QUESTION_WEIGHT)
                for at, question in enumerate(questions):
                    self.exact_questions[_question_key(question)] = (entry.id, at)
                self._add(entry.id, [clause.text for clause in entry.clauses], CLAUSE_WEIGHT)
                self._questions[entry.id].append([*map(tokenize, questions)])
        for id, line in load_text_data("vocabulary")["keywords"].items():
            self._add_keywords(id, line.split())
        for id, names in _edition_names(edition).items():
            self._add(id, chain.from_iterable(names), QUESTION_WEIGHT, only_new=True)
        self._words |= {word for line in load_text_data("vocabulary")["synonyms"] for word in tokenize(line)}
        self._words -= stop_words()
        self._stems = {*map(stem, self._words), *known_stems()}

    def _add(self, id: str, texts: Iterable[str], weight: float, only_new: bool = False) -> None:
        for words in map(tokenize, texts):
            self._words.update(words)
            for term in {*extract_terms(words), *term_pairs(words)}:
                if not (only_new and term in self._weights):
                    self._weights[term][id] += weight

    def _add_keywords(self, id: str, keywords: list[str]) -> None:
        """A keyword that is a phrase is indexed as one term, and its separate words are not."""
        for words in map(tokenize, keywords):
            self._words.update(words)
            for term in list(extract_terms(words))[:1]:
                self._weights[term][id] += KEYWORD_WEIGHT

    def parse_query(self, query: str) -> list[str]:
        """The query's words, with typos corrected. The last word may be incomplete."""
        words = tokenize(query[:MAX_QUERY_LENGTH])
        return [
            word
            if word in stop_words() or stem(word) in self._stems
            else correct_spelling(word, self._words, may_be_unfinished=at == len(words) - 1)
            for at, word in enumerate(words)
        ]

    def _idf(self, term: str) -> float:
        """High for a term that belongs to one rule, and low for one that is spread evenly over many."""
        if term not in self._weights:
            return math.log(1 + len(self._questions))  # so a question that lacks it is less like what was asked
        weights = self._weights[term]
        spread = sum(weights.values()) / max(weights.values())
        return math.log(1 + len(self._questions) / spread**2)

    def nearest_question(self, id: str, words: list[str]) -> tuple[float, int]:
        """The similarity (0 to 1) and the index of the rule's common question that is most like these words."""
        typed = set(extract_terms(words))

        def similarity(question: list[str]) -> tuple[float, float]:
            """By terms; ties are broken by exact words, as stop words such as "how" and "who" change a question."""
            own = set(extract_terms(question))
            shared, one, other = (math.fsum(map(self._idf, each)) for each in (typed & own, typed, own))
            return shared / math.sqrt(one * other) if shared else 0.0, len({*words} & {*question}) / len(question)

        found = [(similarity(each), at) for questions in self._questions[id] for at, each in enumerate(questions)]
        (by_terms, _), at = max(found, key=lambda pair: pair[0], default=((0.0, 0.0), 0))
        return by_terms, at

    def scores(self, words: list[str]) -> dict[str, float]:
        """How well each rule matches the words, by its id."""
        scores: dict[str, float] = defaultdict(float)
        shares = dict.fromkeys(extract_terms(words), 1.0) | dict.fromkeys(sorted(term_pairs(words)), PAIR_WEIGHT)
        for term, share in shares.items():
            for id, weight in self._weights.get(term, {}).items():
                scores[id] += share * self._idf(term) * weight / (weight + SATURATION)
        for id in scores:
            scores[id] *= 1 + NEAREST_QUESTION_WEIGHT * self.nearest_question(id, words)[0]
        return scores


def _edition_names(edition: Edition) -> dict[str, list[Name]]:
    """The names of an edition's cities, goods, battles and steps, under the id of the rule about each kind."""
    return {
        "city": [city.name for city in edition.cities.values()],
        "profit": [good.name for good in edition.goods.values()],
        "campaign": [battle.name for battle in edition.battles.values()],
        "events": [step.name for step in edition.timeline],
    }


_cached_index = lru_cache(maxsize=8)(_Index)


class RuleBook:
    """The `entries` for the rules in force, the `answers` to common questions about each, and a search."""

    def __init__(self, edition: Edition, rules: Rules, lang: str) -> None:
        self._edition = edition
        self._rules = rules
        self._lang = lang
        self.entries = build_entries(edition, rules, lang)

    @cached_property
    def answers(self) -> dict[str, list[Answer]]:
        return build_answers(self._edition, self._rules, self._lang)

    def find_advice(self, query: str) -> Advice | None:
        """The rule of thumb that answers a question of strategy. None for a question about the rules."""
        topic = find_topic(query[:MAX_QUERY_LENGTH])
        if topic is None or _question_key(query) in _cached_index(self._edition, self._rules).exact_questions:
            return None
        advice = get_advice(topic, self._lang)
        if topic == "raise":  # it needs the prices of actions, which the notebook has given by then
            return advice._replace(text=f"{advice.text} {get_advice('worth', self._lang).text}")
        return advice

    def search(self, query: str) -> list[RuleEntry]:
        """The matching rules, best first; all of them for an empty query.

        Matching words cannot see a negation or who does what to whom, so only a stored question gets a yes or no.
        """
        if not query.strip():
            return self.entries
        index = _cached_index(self._edition, self._rules)
        scores = index.scores(words := index.parse_query(query))
        least = MIN_SCORE_RATIO * max(scores.values(), default=0)
        asked, asked_at = index.exact_questions.get(_question_key(query), (None, 0))
        named = {extra.id for extra in self._rules.extras if tokenize(query) in map(tokenize, extra.name)}
        found = []
        for entry in sorted(self.entries, key=lambda each: (each.id not in {asked, *named}, -scores.get(each.id, 0))):
            if entry.id == asked:
                found.append(entry._replace(answer=self.answers[entry.id][asked_at]))
            elif scores.get(entry.id, 0) > least or entry.id in named:
                similarity, at = index.nearest_question(entry.id, words)
                is_just_its_name = {*extract_terms(words)} <= index.titles[entry.id] and stop_words().isdisjoint(words)
                if similarity >= MIN_SIMILARITY and not is_just_its_name:
                    entry = entry._replace(answer=as_inexact_answer(self.answers[entry.id][at], entry, self._lang))
                found.append(entry)
        return found
