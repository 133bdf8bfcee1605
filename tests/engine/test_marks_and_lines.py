"""What a rule shows and tells: marks, lines of the story and prompts. Also a position's memory, and players by name."""

import operator
import warnings

import cloudpickle
import pytest
from helpers import SAMPLES, example_rules, played, trick, won

from dynasty_nb import DynastyError, Game, Position, Rules, card, rule, shelf
from dynasty_nb.engine.history.branch import continue_with_rules


@card(replaces="treasure")
def herald(table, winner):
    table.mark("Тверь", "Fort", "Крепость")
    table.mark(winner, 3)
    table.mark(None, "<b>Fair</b>")
    table.say(f"{table.names[winner]} speaks.", "Слово взято.")
    if table.choose(winner, ["keep", "clear"], "Keep it?", "Оставить?", options_ru=["оставить", "убрать"]) == "clear":
        table.mark("tver", None)


HERALD = Rules(extras=[herald])


def lines(game):
    return [(event.rule, event.detail("en"), event.detail("ru")) for event in game.events if event.kind == "say"]


def failure_of(action):
    with pytest.raises(DynastyError) as failure:
        won("treasure", rules=Rules(extras=[card(replaces="treasure")(action)]))
    return str(failure.value)


def test_everyone_sees_the_marks_the_line_and_the_prompt():
    game = won("treasure", rules=HERALD)
    for seen in (game, game.view(1), game.public_view(), cloudpickle.loads(cloudpickle.dumps(game.view(2)))):
        assert seen.marks == {"tver": "Fort", 0: "3", None: "<b>Fair</b>"}
        assert (seen.marks["tver"]("ru"), seen.marks[None]("ru")) == ("Крепость", "<b>Fair</b>")
        assert (seen.question.prompt, seen.question.prompt("ru")) == ("Keep it?", "Оставить?")
        assert lines(seen) == [("herald", f"{game.names[0]} speaks.", "Слово взято.")]


def test_marks_and_lines_follow_undo_copies_and_saves():
    game = won("treasure", rules=HERALD)
    copy = game.copy()
    game.play("убрать")
    assert "tver" not in game.marks and "tver" in copy.marks and len(lines(game)) == 1
    game.save("game.json")
    opened = Game.load("game.json", extras=[herald])
    assert (opened.marks, lines(opened)) == (game.marks, lines(game))
    game.undo()
    assert game.marks == copy.marks
    game.undo()
    assert (game.marks, lines(game)) == ({}, [])


def test_a_game_continued_under_other_rules_keeps_the_marks_of_those_that_stay():
    game = won("treasure", "keep", rules=HERALD)
    assert continue_with_rules(game, HERALD.replace(gift=1)).marks == game.marks
    assert continue_with_rules(game, Rules()).marks == {}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda table, winner: table.mark("tverr", "x"), "tver"),
        (lambda table, winner: table.mark(7, "x"), "7"),
        (lambda table, winner: table.mark(0, "x" * 81), "at most 80"),
        (lambda table, winner: table.mark(0, ["x"]), "Fortress"),
        (lambda table, winner: table.say("\x00"), "control characters"),
        (lambda table, winner: table.choose(winner, ["a", "b"], options_ru=["а"]), "one word for each"),
        (lambda table, winner: table.choose(winner, ["a"], True), "prompt"),
        (lambda table, winner: table.deal_secret(winner, "goal", []), "one or more"),
    ],
)
def test_a_wrong_place_or_text_is_named(action, message):
    assert message in failure_of(action)


def test_a_rule_that_only_answers_cannot_mark():
    with pytest.raises(DynastyError, match="may only return its answer"):
        trick("red 1 time", "red 2 city", rules=Rules(extras=[rule("price")(lambda table, *_: table.mark(0, "x"))]))


def test_a_position_gives_the_rules_their_memory():
    memory = {"debts": {0: 200}}
    game = trick("red 1 time", "red 2 city", rules=example_rules()["loan"], memory=memory)
    memory["debts"][0] = 0
    game.save("game.json")
    assert game.scores == Game.load("game.json", extras=game.rules.extras).scores == (100, 300)


def test_a_memory_that_no_file_can_hold_is_refused_and_not_dropped():
    with pytest.raises(DynastyError, match="cannot be saved"):
        trick("red 1 time", "red 2 city", memory={"x": range(3)}).save("game.json")


def test_the_sample_of_format_4_opens_with_its_fortress():
    game = Game.load(SAMPLES / "save-4.json")
    assert (game.memory, game.marks["ryazan"]("ru")) == ({"forts": ["ryazan"], 1: {(2, 3)}}, "Крепость +1")
    assert game.rules == Rules(extras=[shelf.fortress, shelf.secret_goals])
    assert [game.secrets(seat) for seat in game.seats] == [{"goal": "honey"}, {"goal": "grain"}]
    assert [event.detail for event in game.events if event.kind == "roll"] == [None, 4]


def test_a_view_by_the_players_name():
    game = played(Game(["Olga", "Igor", "Igor"], setup=Position()), "tver")
    assert game.view("olga").seat == 0
    with pytest.raises(DynastyError, match="Did you mean “Olga”"):
        game.view("Olha")
    with pytest.raises(DynastyError, match="1, 2"):
        game.view("Igor")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda table, winner: table.say(winner, "Hello"), "The fair opens"),
        (lambda table, winner: operator.setitem(table.marks, "tver", "x"), "table.mark"),
        (lambda table, winner: table.choose(winner, ["a"], "A?", ru="А?"), "prompt_ru="),
    ],
)
def test_a_call_made_by_analogy_says_what_to_write(action, message):
    assert message in failure_of(action)


def test_warns_when_a_label_of_the_shelfs_is_lost():
    def besiege(text):
        siege = rule("trick")(lambda table, winner: table.mark("tver", text(table.marks["tver"])))
        return won("shelf.fortress", "tver", rules=Rules(extras=[shelf.fortress, siege]))

    with pytest.warns(UserWarning, match="replaced a label"):
        besiege(lambda old: "Siege")
    with warnings.catch_warnings(action="error"):
        assert besiege(lambda old: f"{old}, siege").marks == {"tver": "Fortress +1, siege"}


def test_warns_when_a_question_asks_how_many_and_offers_seats():
    levy = card(replaces="treasure")(lambda table, winner: table.choose(winner, [0, 1, 2], "How many soldiers?"))
    with pytest.warns(UserWarning, match='kind="number"'):
        won("treasure", rules=Rules(extras=[levy]))


def test_two_rules_that_mark_with_the_same_words_each_keep_their_own_mark():
    @rule("setup")
    def west(table):
        table.mark("pskov", "Fort")

    @rule("setup")
    def east(table):
        table.mark("murom", "Fort")

    marks = played(Game(2, Rules(extras=[west, east])), "tver", "ryazan").marks
    assert (marks["pskov"].rule, marks["murom"].rule) == ("west", "east")
