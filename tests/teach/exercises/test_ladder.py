"""The ladder for bots, and what it says of one that fails."""

import itertools
import math
import threading
import time

import psutil
import pytest
import with_a_class
from clicks import words

from dynasty_nb import DynastyError, Game, bots, simulate, use_language
from dynasty_nb.teach.exercises import check, expected_moves, ladder, opponents
from dynasty_nb.teach.exercises.checking import LESSONS
from dynasty_nb.workers import isolation
from dynasty_nb.workers.submissions.listing import read_code_cells

RUNGS = LESSONS["bot"][1:]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(ladder, "LEVEL_SECONDS", math.inf)


def first(view):
    return view.legal_moves()[0]


def hasty(view):
    return max(view.legal_moves(), key=lambda move: move.value)


def test_the_value_of_a_city_is_met_with_the_line_the_position_and_the_cause():
    mark = check("beat_random", hasty)
    line = hasty.__code__.co_firstlineno + 1
    assert f"In hasty, line {line}: return max(view.legal_moves(), key=lambda move: move.value)" in mark.text
    assert "That move is not a card" in mark.text and "it had to pick a start city" in mark.text
    assert not mark and mark.view.phase == "start" and "<img" in mark._repr_html_()
    use_language("ru")
    assert "Этот ход — не карточка" in check("warm_up", hasty).text


def test_the_lab_says_the_same_of_such_a_bot():
    with pytest.raises(DynastyError, match=r"(?s)In hasty, line \d+: return max.*not a card.*pick a target"):
        simulate(4, [hasty, "steady"], progress=False)


def forgetful(view):  # noqa: RET503
    print("phase", view.phase)
    if view.phase != "bid":
        return first(view)


@pytest.mark.parametrize(
    ("bot", "said"),
    [
        (forgetful, ["no return", "In forgetful", "It had just printed: phase bid"]),
        (lambda view: view.legal_moves(), ["not a list of them"]),
        (lambda view: view.legal_moves[0], ["brackets are missing"]),
        (lambda view: view.options()[0].value, ["option.move.value"]),
        (lambda view: first(view).price, ["view.options()"]),
        (lambda view: view.trick[0], ["view.trick is empty when you lead"]),
        (lambda view: view.hnad, ["Did you mean “hand”?"]),
        (lambda view: view.hand[0] if view.hand else first(view), ["✗", "The position"]),
        (lambda view: input(), ["Nobody is there"]),
        (lambda view: exit(), ["SystemExit"]),
        (lambda: 1, ["exactly one argument"]),
        (lambda view: ..., ["Not answered yet"]),
        ("first", ["the bot itself"]),
    ],
)
def test_each_usual_slip_has_its_likely_cause(bot, said):
    mark = check("warm_up", bot)
    assert not mark and [part for part in said if part not in mark.text] == []


def test_a_bot_that_never_returns_is_stopped_and_leaves_no_process(monkeypatch):
    def dreamer(view):
        while view.tricks == 2: time.sleep(10)  # noqa: E701  # fmt: skip
        return first(view)

    monkeypatch.setattr(isolation, "CALL_SECONDS", 1.5)
    before = set(psutil.Process().children())
    mark = check("beat_miser", dreamer)
    assert "no move after 1.5 s" in mark.text and "while view.tricks == 2" in mark.text and mark.view.tricks == 2
    assert set(psutil.Process().children()) <= before


def test_a_bot_that_is_slow_at_every_move_is_stopped_too(monkeypatch):
    monkeypatch.setattr(ladder, "LEVEL_SECONDS", 0)
    assert "too few games" in check("beat_miser", opponents.follower).text


def test_a_bot_that_cannot_be_sent_is_still_checked():
    lock, calls = threading.Lock(), itertools.count()

    def locked(view):
        with lock:
            next(calls)
            return first(view)

    assert check("warm_up", locked) and next(calls) > 50


def test_a_rung_names_the_worst_move_in_a_game_that_can_be_replayed():
    mark = check("beat_steady", first)
    assert not mark and "against two Steady bots, and needs 38%" in mark.text and "Its worst move" in mark.text
    assert "chance to win: about" in mark.text and "In first, line" in mark.text
    game, view = mark.game, mark.view
    worst = bots.review(game, view.seat, 1)[0]
    assert game.over and game.names[view.seat] == "Your bot" and first(view) == worst.played != worst.better
    assert f"in trick {worst.trick}" in mark.text
    panel = mark.replay()
    assert len(panel.game.moves) == worst.number and mark.text.split("\n")[1] in words(panel)
    with pytest.raises(DynastyError, match="No game was played"):
        check("routes", 1).replay()


@pytest.mark.slow
def test_a_bot_that_throws_good_cards_away_is_told_so_whatever_its_worst_move():
    assert "Which card does it pick when none of them can win?" in check("beat_steady", opponents.miser).text


def follower_of(miser):
    def follower(view):
        return miser(view) if view.phase != "bid" or not view.trick else opponents.follower(view)

    return follower


def test_the_first_legal_move_is_not_the_miser():
    mark = check("beat_random", first)
    assert not mark and "The Miser plays its highest card" in mark.text and "against two Misers" in mark.text
    assert first(mark.view).value < opponents.miser(mark.view).value


@pytest.mark.slow
def test_a_right_bot_that_calls_a_wrong_one_is_told_which_is_at_fault():
    mark = check("beat_miser", follower_of(first))
    assert not mark and "The Miser plays" in mark.text and "Would a raise" not in mark.text
    assert f"In first, line {first.__code__.co_firstlineno + 1}: return view.legal_moves()[0]" in mark.text


def test_a_bot_that_does_as_asked_passes_however_it_breaks_ties():
    def last_of_the_highest(view):
        return expected_moves.miser_moves(view).moves[-1]

    assert "does what the exercise asks" in check("beat_random", last_of_the_highest).text


@pytest.mark.slow
def test_a_bot_that_plays_otherwise_passes_if_it_is_clearly_stronger():
    mark = check("beat_random", opponents.follower)
    assert mark and "clearly stronger" in mark.text


@pytest.mark.slow
def test_a_buyer_that_only_does_as_asked_passes_and_one_with_a_faulty_marksman_is_told_so(monkeypatch):
    lesson = {}
    exec(
        next(cell for cell in read_code_cells(with_a_class.NOTEBOOKS / "11-write-a-bot.ipynb") if "def worth" in cell),
        lesson,
    )

    def buyer(view):
        if view.phase != "bid" or not view.trick:
            return opponents.marksman(view)
        worth = lesson["worth"]
        return max(
            view.options(), key=lambda each: (each.chance * worth(view, each.stake) - each.price, -each.move.value)
        )

    def aimless(view):
        return buyer(view) if view.phase == "bid" else first(view)

    monkeypatch.setitem(
        ladder.BOT_LEVELS, "beat_marksman", ladder.BOT_LEVELS["beat_marksman"]._replace(required_share=0.9)
    )
    assert "does what the exercise asks" in check("beat_marksman", buyer).text
    mark = check("beat_marksman", aimless)
    assert not mark and "The Marksman picks" in mark.text and "In first, line" in mark.text


def test_an_untouched_exercise_is_not_blamed_for_an_earlier_ones_fault():
    def untouched(view):
        if view.phase != "bid":
            return hasty(view)
        return ...

    def solved(view):
        return first(view)
        return ...

    assert "Not answered yet" in check("beat_miser", untouched).text and check("warm_up", solved)
    assert "Not answered yet" in check("warm_up", lambda view: untouched(view) if view.hand else first(view)).text


def test_a_failure_is_replayed_with_the_bots_hand_in_sight():
    mark = check("warm_up", forgetful)
    panel = mark.replay()
    assert not mark.game.over and panel.game.moves == mark.game.moves and "hidden" not in words(panel)
    assert isinstance(mark.game, Game) and len(mark.view.hand) == 6


def test_our_own_bots_pass_no_rung():
    assert all("function of your own" in check(rung, "steady").text for rung in RUNGS)


@pytest.mark.slow
def test_the_first_legal_move_passes_no_rung():
    assert [bool(check(rung, first)) for rung in RUNGS] == [False] * len(RUNGS)


@pytest.mark.slow
def test_each_solution_passes_its_rung_and_not_the_next():
    solutions = with_a_class.solutions()
    assert all(check(rung, bot) for rung, bot in zip(RUNGS, solutions, strict=True))
    assert not any(check(rung, bot) for rung, bot in zip(RUNGS[1:], solutions, strict=False))
    assert "won 33.3% of" in check("beat_steady", bots.make("steady")).text
