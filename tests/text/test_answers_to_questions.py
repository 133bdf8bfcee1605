"""The rule book's answers are true whatever was asked, and only its own questions get a yes or no."""

import re

import pytest
from clicks import find, words
from helpers import any_rules, examples
from hypothesis import given, settings

from dynasty_nb import Edition, Game, Position, Rules, find_rule, shelf, ui
from dynasty_nb.text.search import RuleBook

both_languages = pytest.mark.parametrize("lang", ["en", "ru"])
OPPOSITES = (
    "keep lose, must may, win lose, take give, taxed tax-free, pay receive, can cannot, обязательно необязательно"
)
OPPOSITES += ", можно нельзя, платят получают, взять отдать, остаётся теряется, облагается освобождается"


def stored(book):
    return [(id, answer) for id, answers in book.answers.items() for answer in answers]


def turned_round(question, lang):
    """Negated in two places, with its two ends swapped, backwards, and with a word's opposite."""
    said, negation = re.findall(r"[\w']+", question.lower()), "не" if lang == "ru" else "not"
    forms = [[*said[:2], negation, *said[2:]], [negation, *said], [said[0], said[-1], *said[2:-1], said[1]], said[::-1]]
    for pair in map(str.split, OPPOSITES.split(", ")):
        forms.append([pair[word == pair[0]] if word in pair else word for word in said])
    return {" ".join(form) for form in forms} - {" ".join(said)}


@pytest.mark.slow
@both_languages
def test_no_negated_or_reversed_question_gets_the_stored_ones_verdict(lang):
    book, answered = RuleBook(Edition.default(), Rules(), lang), 0
    own = {" ".join(re.findall(r"[\w']+", answer.question.lower())) for _, answer in stored(book)}
    for _, answer in stored(book):
        for question in turned_round(answer.question, lang) - own:
            found = [entry for entry in book.search(question) if entry.answer]
            answered += bool(found)
            for entry in found:
                assert not entry.answer.verdict and entry.answer.question not in repr(entry), question
                assert not re.match(r"(Yes|No|Да|Нет)[.,]", entry.answer.text), question
    assert answered > 3 * len(own)


@both_languages
def test_a_stored_question_gets_its_verdict_whatever_its_case_punctuation_and_language(lang):
    book, other = (RuleBook(Edition.default(), Rules(), each) for each in (lang, "en" if lang == "ru" else "ru"))
    for (id, answer), (_, translated) in zip(stored(book), stored(other), strict=True):
        bare = re.sub(r"[^\w ]", "", answer.question.upper().replace("Ё", "Е"))
        for question in (f"  {bare}!!", translated.question):
            best = book.search(question)[0]
            assert (best.id, best.answer) == (id, answer)


@pytest.mark.parametrize(
    ("question", "changes", "opening"),
    [
        ("do I pay tax to the yarlyk holder", {}, "Everyone except the holder pays the holder."),
        ("is treasure tax free", {}, "Treasure is free of tax."),
        ("how much does a treasure pay", {}, "This is the rule for the card “Treasure”. Receive 100"),
        ("Можно ли не применять ключ?", {}, "От «Ключа» можно отказаться."),
        ("Do I lose my old city when I move to a new one?", {}, "You keep the cities that you came from"),
        ("Do I lose my old city when I move to a new one?", {"city_tokens": "one"}, "You have one city token"),
        ("Можно не платить за повышение, если проиграл?", {}, "Монеты за повышение сразу уходят в банк"),
        ("Можно не платить за повышение, если проиграл?", {"raise_paid_by": "winner"}, "За повышение платит банку"),
        ("is my only city safe from being taken", {}, "A player's only city can be taken"),
        ("is my only city safe from being taken", {"last_city": "safe"}, "A player's only city cannot"),
        ("can I go into debt?", {}, "No. Nobody ever goes into debt"),
        ("можно ли взять в долг", {}, "Нет. Долгов в игре не бывает"),
        ("can I lend money", {}, "No. Players neither lend nor borrow."),
        ("may I lend coins to a friend", {}, "Players neither lend nor borrow."),
        ("можно ли дать в долг", {}, "Нет. Игроки не дают и не берут в долг."),
        ("Can seven people play?", {}, "No. Two to six can play."),
        ("Можно ли играть всемером?", {}, "Нет. Играть могут от двух до шести"),
        ("who wins a draw", {}, "A drawn game is a shared win, and a tied trick is settled by the dice."),
        ("Can there be a draw?", {}, "Yes. A drawn game is a shared win"),
        ("Can I refuse the Key?", {}, "Key may be declined."),
        ("когда снижается налог", {}, "При потере Ярлыка фишка налога остаётся на месте."),
        ("кто выигрывает при ничьей", {}, "При ничьей в партии победа общая"),
    ],
)
def test_what_an_answer_opens_with_in_a_cell_and_in_the_panel(question, changes, opening):
    lang, rules = "en" if question.isascii() else "ru", Rules(**changes)
    answer = find_rule(question, rules, lang=lang)[0].answer
    assert answer.text.startswith(opening)
    book = ui.rule_book(rules, lang=lang)
    find(book, "search").value = question
    assert words(book, "rule-text").startswith(f"{answer.question} {opening}" if answer.is_exact else opening)


@both_languages
@settings(max_examples=10)
@given(any_rules)
def test_every_question_is_answered_in_whole_sentences_under_any_rules(lang, rules):
    answers = stored(RuleBook(Edition.default(), rules, lang))
    assert len(answers) == len(stored(RuleBook(Edition.default(), Rules(), lang)))
    for _, answer in answers:
        opening = answer.lead or answer.clauses[0].text
        assert not re.match(r"(It|They|Their|So|Оно|Они|Их|Это)\b", opening) and "{" not in answer.text


@pytest.mark.parametrize("last_city", ["reenter", "safe"])
@pytest.mark.parametrize("city_tokens", ["unlimited", "one"])
def test_the_verdict_on_key_is_what_the_engine_allows(last_city, city_tokens):
    rules = Rules(last_city=last_city, city_tokens=city_tokens)
    owners = {"tver": 0, "novgorod": 1} | ({"pskov": 1} if city_tokens == "unlimited" else {})
    game = Game(2, rules, setup=Position(owners=owners, hands=[["green 2 key"], ["red 1 time"]]))
    game.play("green 2 key")
    game.play("red 1 time")
    is_allowed = "novgorod" in map(str, game.legal_moves())
    assert find_rule("Can the Key take a rival's city?", rules)[0].answer.verdict == ("Yes." if is_allowed else "No.")


def test_a_house_rule_that_may_change_the_answer_takes_its_verdict_away():
    question = "Do cities count at the end, as points?"
    changed = find_rule(question, Rules(extras=[shelf.most_cities]))[0].answer
    assert changed.text.startswith("A house rule applies here") and "score nothing" not in changed.text
    assert find_rule(question, Rules(extras=[shelf.trumps]))[0].answer.verdict == "No."
    assert find_rule(question, Rules(extras=[examples()["plague"]]))[0].answer.verdict == ""


@pytest.mark.parametrize(
    ("extra", "question", "house", "usual"),
    [
        (
            shelf.trumps,
            "How do I beat a rival's card?",
            "Trumps: ",
            "The usual rule: The highest total in the colour led",
        ),
        (shelf.trumps, "Как перебить карточку соперника?", "Козырь: ", "Обычное правило: Право действовать"),
        (shelf.must_beat, "do I have to beat the card", "Must beat: ", "The usual rule: Nobody has to beat"),
    ],
)
def test_an_answer_gives_the_house_rule_before_the_usual_rule_that_it_overrides(extra, question, house, usual):
    answer = find_rule(question, Rules(extras=[extra]), lang="en" if question.isascii() else "ru")[0].answer
    first, last = answer.clauses
    assert first.text.startswith(house) and last.text.startswith(usual)


@pytest.mark.parametrize("question", ["do I have to beat the card", "Must I follow suit?", "Who leads next?"])
def test_trumps_are_left_out_of_the_answers_that_they_do_not_change(question):
    assert find_rule(question, Rules(extras=[shelf.trumps]))[0].answer == find_rule(question)[0].answer
