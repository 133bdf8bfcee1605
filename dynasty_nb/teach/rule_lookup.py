"""Looks up a question in the rule book."""

from __future__ import annotations

from ..engine import Edition, PathLike, Rules, error
from ..engine.edition import as_edition
from ..engine.errors import format_value
from ..engine.rules import as_rules
from ..text import language, say
from ..text.advice import NOTEBOOK_FILE, Advice
from ..text.rulebook import Answer, RuleEntry
from ..text.search import RuleBook
from ..workspace import Workspace


def _with_advice(entry: RuleEntry, advice: Advice, lang: str) -> RuleEntry:
    where = say("strategy.in_notebook", lang, file=NOTEBOOK_FILE)
    lead = " ".join([say("strategy.not_a_rule", lang), advice.text, say("strategy.our_box", lang), where])
    answer = entry.answer or Answer(advice.question, "", (), is_exact=False)
    return entry._replace(answer=answer._replace(lead=f"{lead} {answer.lead}".strip()))


def find_rule(
    question: str,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    lang: str | None = None,
) -> list[RuleEntry]:
    """Finds the rules that answer a question in English or Russian, best first. `rules` defaults to the agreement.

    An entry has the rule's `id`, `title`, `text` and `clauses`, and an `answer` if the question is like a common one.
    The answer says yes or no only if the question is one of the rule book's own. For a question of strategy, the first
    entry's answer leads with a rule of thumb from the strategy notebook, which is marked as advice.

    >>> best = find_rule("must I follow suit?")[0]
    >>> best.id, best.answer.text
    ('follow', 'Yes. Whoever holds the colour must play it.')
    """
    if not isinstance(question, str):
        raise error("wrong_type", place="question", value=format_value(question), example='"who goes first"')
    agreed = Workspace.current().agreement().read_rules() if rules is None else as_rules(rules)
    lang = language(lang)
    book = RuleBook(as_edition(edition), agreed, lang)
    found = book.search(question)
    if advice := book.find_advice(question):
        first, *others = found or book.entries[:1]  # the goal of the game
        return [_with_advice(first, advice, lang), *others]
    return found
