from collections import Counter
from dataclasses import replace

import mine_puzzles
import pytest

from dynasty_nb import Game, Position
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.teach.puzzles.collection import load_collection
from dynasty_nb.teach.puzzles.hints import give_hint
from dynasty_nb.teach.puzzles.judging import compute_verdict
from dynasty_nb.teach.puzzles.puzzle import Puzzle, find_legal_move
from dynasty_nb.teach.puzzles.puzzle_queue import PuzzleQueue
from dynasty_nb.teach.puzzles.themes import DIFFICULTIES, THEMES, find_themes
from dynasty_nb.text.narrator import Narrator

OWNERS = {"tver": 0, "ryazan": 1}


def view_at(*moves, **position):
    game = Game(2, seed=1, setup=Position(**{"owners": OWNERS, "to_move": 0} | position))
    for move in moves:
        game.play(move)
    return game.view(0)


def judge(puzzle, move):
    return run_to_completion(compute_verdict(puzzle, move, Narrator.from_game(puzzle.view, "en")))


def test_there_are_two_hundred_puzzles_of_every_theme_and_difficulty():
    stored = load_collection().values()
    themes = Counter(theme for each in stored for theme in each.themes)
    assert len(stored) >= 200 and set(themes) == set(THEMES) and min(themes.values()) >= 15
    assert min(Counter(each.difficulty for each in stored)[level] for level in DIFFICULTIES) >= 25
    raises = Counter("+" in max(each.chances, key=each.chances.get) for each in stored if each.themes == ["raise"])
    assert min(raises[True], raises[False]) >= 8, "the theme would give the answer away"


def test_every_puzzle_replays_and_has_one_clearly_best_move_among_all_the_legal_ones():
    for stored in load_collection().values():
        puzzle = stored.to_puzzle()
        best, second, *_ = sorted(puzzle.chances.values(), reverse=True)
        assert set(puzzle.chances) == set(puzzle.view.legal_moves()) and best - second > 0.048, stored.id
        assert puzzle.chances[puzzle.solution] == best and puzzle.alternative != puzzle.solution
        assert find_themes(puzzle.view, puzzle.solution) == puzzle.themes


def test_puzzles_are_served_from_the_easiest_on_and_a_seed_changes_the_order():
    def served(**settings):
        return [load_collection()[id] for id in PuzzleQueue(**settings).collection_ids()]

    levels = [DIFFICULTIES.index(each.difficulty) for each in served()]
    assert levels == sorted(levels) and len(levels) == len(load_collection())
    assert len({each.themes[0] for each in served()[:5]}) == 5
    assert all(
        "yarlyk" in each.themes and each.difficulty == "easy" for each in served(theme="yarlyk", difficulty="easy")
    )
    assert served(seed=1) == served(seed=1) != served(seed=2)
    assert [each.difficulty for each in served(theme="lead", count=2)] == ["easy", "medium"]
    in_the_strategy_notebook = [each.id for theme in THEMES for each in served(theme=theme, count=2)]
    assert len(set(in_the_strategy_notebook)) == 2 * len(THEMES)


@pytest.mark.parametrize(
    ("solution", "themes", "position"),
    [
        ("red 2 city +2", ("raise",), {"trick": ["red 3 merchant"], "hands": [["red 2 city"], []]}),
        ("red 2 city", ("raise",), {"trick": ["red 3 merchant"], "hands": [["red 2 city"], []]}),
        ("red 2 city", ("lose",), {"trick": ["red 3 time"], "hands": [["red 2 city", "red 5 gift"], ["red 1 time"]]}),
        ("red 5 gift", (), {"trick": ["red 3 time"], "hands": [["red 2 city", "red 5 gift"], ["red 1 time"]]}),
        ("red 2 city", ("lead",), {"hands": [["red 2 city", "red 3 time"], ["red 5 gift", "red 1 time"]]}),
        ("red 2 city", ("clock",), {"time": 12, "hands": [["red 2 city", "red 3 time"], ["red 5 gift", "red 1 time"]]}),
        ("red 2 city +3", ("yarlyk",), {"trick": ["red 4 yarlyk"], "hands": [["red 2 city"], []]}),
        ("green 1 merchant +2", ("raise", "moscow"), {"trick": ["green 2 key"], "hands": [["green 1 merchant"], []]}),
    ],
)
def test_a_theme_follows_from_the_position_and_the_solution(solution, themes, position):
    assert find_themes(view_at(**position), solution) == themes


def test_a_hint_recalls_the_cards_that_have_gone_and_the_colours_that_a_rival_lacks():
    hands = [["green 6 gift", "red 6 yarlyk", "blue 3 city"], ["yellow 2 city", "red 1 time", "blue 1 city"]]
    view = view_at("green 6 gift", "yellow 2 city", "red 6 yarlyk", "red 1 time", hands=hands)
    move = view.legal_moves()[0]
    hint = give_hint(Puzzle("", view, move, move, ("lead", "moscow")), Narrator.from_game(view, "en"))
    assert "Moscow" in hint and hint.endswith("Played in this hand: ★2 ♣6 ♥1 ♥6. Player 2 has run out of ♣.")


def test_a_verdict_does_not_depend_on_the_rivals_real_cards():
    stored = next(each for each in load_collection().values() if len(each.moves) < 6 and "lead" in each.themes)
    puzzle = stored.to_puzzle()
    other_deal = puzzle.view.sample("another deal")
    assert other_deal.hands != stored.to_game().hands
    twin = replace(puzzle, view=other_deal.view(0))
    for move in (puzzle.solution, puzzle.alternative):
        one, other = judge(puzzle, move), judge(twin, move)
        assert one[:3] == other[:3] and one.course[-1].story() == other.course[-1].story()


def test_a_wrong_move_is_played_out_to_the_loss_that_it_leads_to():
    stored = max(
        load_collection().values(), key=lambda each: max(each.chances.values()) - each.chances[each.alternative]
    )
    puzzle = stored.to_puzzle()
    wrong, right = judge(puzzle, puzzle.alternative), judge(puzzle, puzzle.solution)
    assert (wrong.is_right, right.is_right) == (False, True)
    assert wrong.course[-1].over and 0 not in wrong.course[-1].winners and 0 in right.course[-1].winners
    assert f"about {max(round(100 * stored.chances[stored.alternative]), 1)}%" in wrong.explanation or (
        stored.chances[stored.alternative] == 0 and "about 0%" in wrong.explanation
    )


def test_the_deep_search_confirms_a_sure_win_and_refuses_the_wrong_solution():
    hands = [["yellow 6 time", "red 3 merchant"], ["red 5 gift", "blue 6 treasure"]]
    view = view_at(time=12, coins=[60, 50], hands=hands, owners={"tver": 0, "moscow": 1, "novgorod": 1})
    win, loss = (find_legal_move(view, move) for move in hands[0])
    assert mine_puzzles.is_confirmed(view, win, "test") and mine_puzzles.is_robust(view, [win, loss])
    assert not mine_puzzles.is_confirmed(view, loss, "test") and not mine_puzzles.is_robust(view, [loss, win])


def test_a_stored_position_is_the_one_from_the_game_with_the_seats_turned():
    dealt = Game(3, seed=4, setup=Position(owners={"tver": 0, "murom": 2}, coins=[100, 200, 300], yarlyk=2, to_move=1))
    game = dealt.copy()
    while len(game.moves) < 7 or game.to_move != 2:
        game.play(game.legal_moves()[0])
    stored = mine_puzzles.store_position(dealt, game, "full").to_game()
    assert (stored.to_move, stored.legal_moves()) == (0, game.legal_moves())
    for turned, seat in enumerate((2, 0, 1)):
        assert (stored.coins[turned], stored.hands[turned]) == (game.coins[seat], game.hands[seat])
        assert stored.cities(turned) == game.cities(seat)


@pytest.mark.slow
def test_solutions_win_more_games_than_the_second_best_moves_on_deals_that_the_mining_never_saw():
    leads = []
    for stored in list(load_collection().values())[::8]:
        puzzle = stored.to_puzzle()
        moves = sorted(puzzle.view.legal_moves(), key=puzzle.chances.get, reverse=True)[:2]
        games = (mine_puzzles.play_to_the_end(puzzle.view, moves, f"{stored.id}/test/{n}") for n in range(50))
        leads += [best - second for best, second in games]
    mean, error = mine_puzzles.mean_and_error(leads)
    assert mean - 3 * error > 0.05
