import itertools

import pytest

from dynasty_nb import Edition, Rules
from dynasty_nb.text.search import RuleBook
from dynasty_nb.text.typos import typos_between


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize(
    ("query", "rule"),
    [
        ("ярлыка", "yarlyk"),
        ("налоги", "tax"),
        ("москву", "moscow"),
        ("tie", "tie"),
        ("moskow", "moscow"),
        ("КУПЦА", "merchant"),
        ("ничью", "tie"),
        ("battles", "campaign"),
        ("повышенее", "raise"),
        ("Сараё", "markets"),
    ],
)
def test_search(query, rule, lang):
    assert RuleBook(Edition.default(), Rules(), lang).search(query)[0].id == rule


def by_the_textbook(one, other):
    """Optimal string alignment, by its table."""
    table = {}
    for i, j in itertools.product(range(len(one) + 1), range(len(other) + 1)):
        if not i or not j:
            table[i, j] = i + j
            continue
        table[i, j] = min(table[i - 1, j] + 1, table[i, j - 1] + 1, table[i - 1, j - 1] + (one[i - 1] != other[j - 1]))
        if i > 1 and j > 1 and one[i - 2 : i] == other[j - 2 : j][::-1]:
            table[i, j] = min(table[i, j], table[i - 2, j - 2] + 1)
    return table[len(one), len(other)]


def test_typos_are_counted_as_the_textbook_does():
    words = ["".join(letters) for length in range(5) for letters in itertools.product("abc", repeat=length)]
    for one, other in itertools.product(words, repeat=2):
        distance = by_the_textbook(one, other)
        assert [typos_between(one, other, most) for most in range(3)] == [min(distance, most + 1) for most in range(3)]
