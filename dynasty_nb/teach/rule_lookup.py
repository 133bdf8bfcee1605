"""Looks up a question in the rule book."""

from __future__ import annotations

from ..engine import Edition, PathLike, Rules, error
from ..engine.edition import as_edition
from ..engine.errors import format_value
from ..engine.rules import as_rules
from ..text import language
from ..text.rulebook import RuleEntry
from ..text.search import RuleBook
from ..workspace import Workspace


def find_rule(
    question: str,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    lang: str | None = None,
) -> list[RuleEntry]:
    """Finds the rules that answer a question in English or Russian, best first. `rules` defaults to the agreement.

    An entry has the rule's `id`, `title`, `text` and `clauses`, and an `answer` if the question is like a common one.
    The answer says yes or no only if the question is one of the rule book's own.

    >>> best = find_rule("must I follow suit?")[0]
    >>> best.id, best.answer.text
    ('follow', 'Yes. Whoever holds the colour must play it.')
    """
    if not isinstance(question, str):
        raise error("wrong_type", place="question", value=format_value(question), example='"who goes first"')
    agreed = Workspace.current().agreement().read_rules() if rules is None else as_rules(rules)
    return RuleBook(as_edition(edition), agreed, language(lang)).search(question)
