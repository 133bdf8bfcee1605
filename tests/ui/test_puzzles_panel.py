import asyncio
import json
import re
import time
from pathlib import Path

from clicks import click, find, find_all, legal_cards, pick, sent_to_browser, words
from helpers import SAMPLES, play_out

from dynasty_nb import Edition, Game, Position, Rules, bots, rule, ui
from dynasty_nb.bots.coach import Mistake
from dynasty_nb.teach.puzzles.collection import load_collection
from dynasty_nb.teach.puzzles.own_mistakes import record_mistakes
from dynasty_nb.teach.puzzles.puzzle_queue import RETURN_AFTER, PuzzleQueue
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.panels.app.model import AppModel
from dynasty_nb.ui.panels.app.panel import AppPanel
from dynasty_nb.ui.widgets import Context
from dynasty_nb.workspace import Workspace
from dynasty_nb.workspace.puzzle_progress import PuzzleProgress, PuzzleRecord


def shown(panel):
    """The puzzle on the screen."""
    puzzles = panel._pages["puzzles"].panel if isinstance(panel, AppPanel) else panel
    return puzzles._model.attempt.puzzle


def answer(panel, move):
    """Plays a move by its card and total, or by its target's button."""
    view = shown(panel).view
    narrator = Narrator(view.edition, view.rules, view.names, panel.tools.lang, view.seat)
    if view.phase == "bid":
        click(panel, "card", narrator.format_move(move.card))
        find_all(panel, "offer")[move.points].click()
    else:
        click(panel, "option", narrator.format_move(move))
        click(panel, "confirm")
    return words(panel, "status")


def record():
    return Workspace.current().puzzle_progress.read()


def game_with_a_blunder(rules=None):
    """You are ahead and hold two Time cards that end the game, but lead the Merchant, which pays Olga."""
    hands = [["yellow 6 time", "green 5 time", "red 3 merchant"], ["red 5 gift", "blue 4 time", "blue 1 city"]]
    owners = {"tver": 0, "moscow": 1, "novgorod": 1, "ustyug": 1, "bryansk": 1}
    game = Game(["You", "Olga"], rules, seed=1, setup=Position(time=12, coins=[60, 50], hands=hands, owners=owners))
    for move in ("red 3 merchant", "red 5 gift", "blue 4 time", "yellow 6 time"):
        game.play(move)
    assert game.winners == (1,)
    return game


def review(game):
    table = ui.play(["You", "steady"], resume=game)
    click(table, "review")
    return words(table)


def test_a_puzzle_solved_at_the_first_try_is_counted_and_is_not_served_again():
    panel = ui.puzzles("lead")
    first, count = shown(panel), len(PuzzleQueue("lead").collection_ids())
    assert "An easy puzzle: find the best move." in words(panel) and "Theme" not in words(panel)
    assert answer(panel, first.solution) == "✓ The best move!"
    assert f"about {round(100 * first.chances[first.solution])}%" in words(panel, "advice")
    assert "Theme: What to lead" in words(panel, "advice") and words(panel, "tally") == f"Solved: 1 of {count}"
    click(panel, "next")
    again = ui.puzzles("lead", lang="ru")
    assert shown(again).id == shown(panel).id != first.id and words(again, "tally") == f"Решено: 1 из {count}"


def test_a_wrong_move_is_played_out_and_explained_and_the_puzzle_returns_until_it_is_solved_at_once():
    panel = ui.puzzles("lead")
    puzzle = shown(panel)
    assert answer(panel, puzzle.alternative) == "✗ There is a better move."
    low, high = (round(100 * puzzle.chances[move]) for move in (puzzle.alternative, puzzle.solution))
    assert f"Your chance to win is about {low}%, and could have been {high}%." in words(panel, "advice")
    assert "This move" in words(panel, "advice") and not legal_cards(panel)
    assert re.match(r"(You|Steady( \d)?) wins? the \w+ trick", words(panel, "felt"))
    click(panel, "again")
    assert answer(panel, puzzle.solution) == "✓ The best move!" and "will come back" in words(panel, "advice")
    assert record() == PuzzleRecord(missed_puzzles={puzzle.id}) and shown(ui.puzzles()).id == puzzle.id
    click(panel, "next")
    for _ in range(RETURN_AFTER):
        assert shown(panel).id != puzzle.id
        click(panel, "skip")
    assert shown(panel).id == puzzle.id and answer(panel, puzzle.solution) == "✓ The best move!"
    assert record() == PuzzleRecord(solved_puzzles={puzzle.id})


def test_a_hint_names_no_move_and_asking_for_the_solution_counts_as_a_miss():
    panel = ui.puzzles("target")
    puzzle = shown(panel)
    solution = Narrator.from_game(puzzle.view, "en").format_move(puzzle.solution)
    click(panel, "hint")
    assert "Weigh what each target brings" in words(panel, "advice") and record() == PuzzleRecord()
    click(panel, "solution")
    assert words(panel, "status") == f"The solution: {solution}." and record().missed_puzzles == {puzzle.id}


def test_the_page_is_sent_no_card_of_a_rivals():
    with sent_to_browser() as sent:
        puzzle = shown(ui.puzzles("lead", seed=3))
    game = load_collection()[puzzle.id].to_game()
    narrator = Narrator.from_game(game, "en")
    is_sent = [[narrator.format_move(card) in "".join(sent) for card in hand] for hand in game.hands]
    assert all(is_sent[0]) and not any(map(any, is_sent[1:]))


def test_two_puzzles_end_with_a_note_and_can_be_gone_through_again():
    panel = ui.puzzles("raise", count=2)
    ids = []
    assert not find_all(panel, "theme") and "<details>" in panel.static_html()
    for _ in range(2):
        ids.append(shown(panel).id)
        answer(panel, shown(panel).solution)
        click(panel, "next")
    assert words(panel) == "Solved: 2 of 2 You have solved all of these puzzles."
    click(panel, "once-more")
    assert shown(panel).id == ids[0]


def test_a_solved_puzzle_that_is_missed_on_a_second_round_is_not_said_to_come_back():
    panel = ui.puzzles("raise", count=1)
    answer(panel, shown(panel).solution)
    click(panel, "next")
    click(panel, "once-more")
    click(panel, "hint")
    click(panel, "solution")
    assert "The solution" in words(panel, "status") and not record().missed_puzzles
    assert "come back" not in words(panel, "advice")


def own_mistake_under(extra, monkeypatch):
    """You end the game at once and win, but are told that the Yarlyk was better."""
    hands = [["yellow 6 time", "red 1 yarlyk"], ["red 5 gift", "blue 1 city"]]
    game = Game(2, Rules(extras=[extra]), seed=1, setup=Position(time=12, coins=[260, 250], hands=hands))
    for move in ("yellow 6 time", "red 5 gift"):
        game.play(move)
    monkeypatch.setattr(Workspace, "extras", (extra,))  # as under --rules
    Workspace.current().puzzle_progress.add(record_mistakes(game, [Mistake(0, 1, *hands[0], 0, 0)], [extra]))
    return ui.puzzles()


def test_a_rule_that_fails_only_in_the_play_out_does_not_hold_up_the_verdict(monkeypatch):
    @rule("trick", en="Faulty")
    def faulty(table, winner):
        "Fails if the second player wins a trick."
        assert winner == 0

    panel = own_mistake_under(faulty, monkeypatch)
    assert answer(panel, shown(panel).solution) == "✓ Yes, that is better!"


def test_a_puzzle_whose_verdict_fails_can_be_skipped(monkeypatch):
    @rule("score", en="Faulty")
    def faulty(table, seat, score):
        "Fails unless the first trick is the last."
        assert not (table.over and table.tricks > 1)
        return score

    panel = own_mistake_under(faulty, monkeypatch)
    answer(panel, shown(panel).solution)
    assert "failed" in words(panel, "alert")
    click(panel, "skip")
    assert not shown(panel).is_own_mistake


def test_the_app_keeps_the_filters_and_the_verdict_when_the_language_changes():
    app = AppPanel(Context("en", Workspace.current(), in_notebook=False), AppModel(), "puzzles/clock")
    pick(app, "difficulty", "Medium")
    puzzle = shown(app)
    assert (puzzle.themes[0], puzzle.difficulty) == ("clock", "medium")
    answer(app, puzzle.alternative)
    click(app, "to-ru")
    assert words(app, "status") == "✗ Есть ход получше." and find(app, "theme").label == "Время на исходе"
    click(app, "again")
    answer(app, puzzle.solution)
    assert record() == PuzzleRecord(missed_puzzles={puzzle.id})


def test_an_own_mistake_comes_first_takes_any_good_move_and_leaves_once_it_is_put_right():
    waiting = ui.puzzles("mistakes")
    assert "There is no mistake of yours" in words(waiting)
    replay = ui.replay(game_with_a_blunder())
    click(replay, "review")
    assert find_all(replay, "mistake") and record() == PuzzleRecord(), "that game may be anybody's"
    for _ in range(2):
        assert "will come back as puzzles" in review(game_with_a_blunder())
    panel = ui.puzzles()
    puzzle = shown(panel)
    assert "In your game the move here was red ♥3 Merchant." in words(panel) and "From your games: 1" in words(
        panel, "tally"
    )
    assert not shown(ui.puzzles(seed=1)).is_own_mistake and not shown(ui.puzzles("target")).is_own_mistake
    assert answer(panel, puzzle.alternative) == "✗ That is the move that was made in the game."
    assert shown(waiting).id == puzzle.id
    (other_win,) = set(puzzle.view.legal_moves()) - {puzzle.solution, puzzle.alternative}
    assert answer(waiting, other_win) == "✓ Yes, that is better!" and "you win" in words(waiting, "advice")
    assert record() == PuzzleRecord(solved_puzzles={puzzle.id})
    click(waiting, "next")
    assert "as puzzles" not in review(game_with_a_blunder()) and "put all your mistakes right" in words(waiting)
    click(waiting, "other-puzzles")
    assert shown(waiting).difficulty == "easy"


def test_another_bad_move_does_not_put_an_own_mistake_right():
    hands = [["yellow 6 time", "red 3 merchant", "green 1 merchant"], ["red 5 gift", "green 4 city", "blue 4 time"]]
    owners = {"tver": 0, "moscow": 1, "novgorod": 1, "ustyug": 1, "bryansk": 1}
    game = Game(["You", "Olga"], seed=1, setup=Position(time=12, coins=[60, 50], hands=hands, owners=owners))
    for move in ("red 3 merchant", "red 5 gift", "blue 4 time", "yellow 6 time"):
        game.play(move)
    review(game)
    panel = ui.puzzles("mistakes")
    (other_loss,) = set(shown(panel).view.legal_moves()) - {"yellow 6 time", "red 3 merchant"}
    assert answer(panel, other_loss) == "✗ There is a better move." and not record().solved_puzzles


def test_the_same_move_with_the_same_seed_at_a_larger_table_is_another_mistake():
    for players in (2, 3):
        game = Game(players, seed=1)
        game.play("tver")
        Workspace.current().puzzle_progress.add(record_mistakes(game, [Mistake(0, 1, "tver", "pskov", 0, 0)], []))
    assert words(ui.puzzles("mistakes"), "tally") == "From your games: 2"


def test_a_mistake_whose_rules_are_not_loaded_waits_and_is_kept():
    @rule("deal", en="Idle")
    def idle(table):
        "Does nothing."

    game = game_with_a_blunder(Rules(extras=[idle]))
    assert "cannot join your puzzles" in review(game) and record() == PuzzleRecord()
    Workspace.current().puzzle_progress.add(record_mistakes(game, bots.review(game, 0), [idle]))  # as under --rules
    panel = ui.puzzles()
    assert "Some of your mistakes have to wait" in words(panel, "warning") and not shown(panel).is_own_mistake
    answer(panel, shown(panel).solution)
    assert len(record().reviewed_games) == 1


def test_a_damaged_record_is_kept_and_reported_and_what_was_solved_meanwhile_is_saved_later():
    path = Workspace.current().puzzle_progress.path
    path.parent.mkdir()
    path.write_text('{"format": 1, "solved_puzzles": 7}')
    panel = ui.puzzles("lead")
    first = shown(panel)
    answer(panel, first.solution)
    assert "record of your puzzles is damaged" in words(panel, "warning") and "Solved: 1" in words(panel, "tally")
    told = review(game_with_a_blunder())
    assert "record of your puzzles is damaged" in told and "as puzzles" not in told and "cost most" in told
    assert json.loads(path.read_bytes())["solved_puzzles"] == 7
    path.unlink()
    click(panel, "next")
    assert not words(panel, "warning") and record().solved_puzzles == {first.id}


def test_a_stored_record_opens_and_travels_as_a_file_and_in_an_archive(tmp_path, monkeypatch):
    from test_archive import bring, open_files, pack
    from test_my_files import upload

    sample = PuzzleProgress(SAMPLES / "puzzles-1.json").read()
    Workspace.current().puzzle_progress.add(own := PuzzleRecord(solved_puzzles=sample.missed_puzzles))
    app = open_files()
    assert "have been added to yours" in upload(app, **{"mine.json": (SAMPLES / "puzzles-1.json").read_bytes()})
    assert record() == own.merged(sample) and not record().missed_puzzles and "Your solved puzzles" in words(app)
    (packed,) = pack(app)
    monkeypatch.setenv("DYNASTY_HOME", str(Path(tmp_path, "elsewhere")))
    assert bring(packed) == "Added from all.zip: puzzles." and "here already" in bring(packed)
    assert record() == own.merged(sample) and shown(ui.puzzles()).alternative == "red 3 merchant"


def test_an_own_mistake_has_the_same_chances_in_the_puzzle_as_in_the_review():
    game = play_out(Game(["You", "Olga"], edition=Edition.short(), seed=2, setup=Position(time=4)), "random", "steady")
    mistake = next(each for each in bots.review(game, 0) if each.chance_lost > 0.05 and each.win_chance > 0)
    Workspace.current().puzzle_progress.add(record_mistakes(game, [mistake], ()))
    answer(panel := ui.puzzles("mistakes"), mistake.played)
    low, high = (round(100 * each) for each in (mistake.win_chance, mistake.win_chance + mistake.chance_lost))
    assert f"is about {low}%, and could have been {high}%." in words(panel, "advice")
    assert words(panel, "advice").count("%") == 2


def test_an_answer_that_is_played_on_to_the_end_says_so_and_says_who_wins():
    review(game_with_a_blunder())
    answer(panel := ui.puzzles("mistakes"), shown(panel).alternative)
    assert "one possible ending of the game, in which you lose." in words(panel, "advice")
    click(panel, "solution")
    assert "one possible ending of the game, in which you win." in words(panel, "advice")


def test_the_answers_own_trick_is_seen_even_if_the_bots_are_set_to_move_at_once(monkeypatch):
    async def trick_after_answering():
        answer(panel := ui.puzzles("lead"), shown(panel).solution)
        while not words(panel, "status").startswith("✓"):
            await asyncio.sleep(0)
        for _ in range(200):
            await asyncio.sleep(0)
        return words(panel, "felt")

    Workspace.current().preferences.update(pace=0.0)
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now)  # so that no pause ends
    assert asyncio.run(trick_after_answering()).startswith("At stake")
