import pytest
from helpers import examples
from search_quality import shares_found

from dynasty_nb import Edition, Rules, card, find_rule
from dynasty_nb.engine.errors import closest_match
from dynasty_nb.text.search import RuleBook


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
        ("debt", "gift"),
        ("no money", "gift"),
        ("bid", "trick"),
        ("outbid", "raise"),
        ("adjacent", "city"),
        ("we rolled the same", "tie"),
        ("when does the game end", "time"),
        ("who goes first", "start"),
        ("напасть", "clash"),
        ("перебить", "trick"),
        ("долг", "gift"),
        ("сколько игроков", "goal"),
        ("кто ходит первым", "start"),
        ("Kulikovo", "campaign"),
        ("столкн", "clash"),
    ],
)
def test_search(query, rule, lang):
    assert find_rule(query, lang=lang)[0].id == rule


def test_questions_that_the_search_was_not_tuned_on():
    """Never tune on these: see docs/benchmarks.md."""
    first, in_three = shares_found("held-out")
    assert first >= 0.75 and in_three >= 0.9


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_each_rule_has_questions_and_each_question_finds_its_rule(lang):
    book = RuleBook(Edition.default(), Rules(), lang)
    for entry in book.entries:
        assert len(book.answers[entry.id]) >= 2, f"text/data/questions.toml needs two questions about {entry.id}"
        for answer in book.answers[entry.id]:
            assert entry._replace(answer=answer) in book.search(answer.question)[:3], answer.question


@pytest.mark.parametrize(
    ("question", "changes", "usual", "changed"),
    [
        ("must I follow the colour", {"follow_colour": False}, "Yes. Whoever holds", "No. Anyone may discard"),
        (
            "can I raise later after a rival has beaten my card",
            {"raising": "auction"},
            "No. You raise as",
            "Yes. Raises come after all the cards are played",
        ),
        ("can I raise later", {"raising": "auction"}, "You raise as", "Raises come after"),
        ("do I keep my old city", {"city_tokens": "one"}, "You keep", "You have one city token"),
        ("how much is a treasure", {"treasure": 150}, "Receive 100 coins,", "Receive 150 coins (in the article: 100),"),
    ],
)
def test_an_answer_follows_the_rules_given_or_agreed(question, changes, usual, changed):
    assert find_rule(question)[0].answer.text.startswith(usual)
    assert find_rule(question, Rules(**changes))[0].answer.text.startswith(changed)
    Rules(**changes).save("agreement.toml")
    assert find_rule(question)[0].answer.text.startswith(changed)


def test_yes_or_no_is_given_only_to_the_question_that_it_answers():
    assert find_rule("can the leader raise the first card")[0].answer.verdict == "Yes."
    assert find_rule("can the leader raise")[0].answer.verdict == ""
    assert find_rule("I paid and still lost, do I get my money back")[0].answer.verdict == ""
    assert find_rule("с какого возраста можно играть")[0].answer is None


def test_a_users_rule_and_city_are_found_and_nonsense_is_not():
    assert find_rule("what does the plague do", Rules(extras=[examples()["plague"]]))[0].id == "plague"
    edition = Edition.default().with_city("tmutarakan", good="furs", routes=["tver"])
    assert find_rule("tmutarakan", edition=edition)[0].id == "city"
    assert find_rule("zzyzx qwrt") == find_rule("what is the") == find_rule("???") == []


@pytest.mark.parametrize("typed", ["gfit", "gyft", "giift", "treasrue", "tresure", "trazsure"])
def test_a_swapped_wrong_extra_or_missing_letter_is_corrected(typed):
    assert find_rule(f"{typed} the")[0].id == ("gift" if typed[0] == "g" else "treasure")


def test_the_closest_match_is_the_first_of_equals_and_respects_a_cutoff():
    assert closest_match("RAD", ["blue", "red", "rid"]) == "red"
    assert closest_match("rad", ["blue", "red"], cutoff=0.7) is None
    assert closest_match("gyft", ["gift"], cutoff=0.75) == "gift"


def test_a_house_rules_own_name_finds_it_first():
    siege = card(deck=["red 5"], en="Siege", ru="Осада")(lambda table, winner: None)
    assert [find_rule(name, Rules(extras=[siege]))[0].title for name in ("siege", "осада")] == ["Siege"] * 2
