"""Shared places, replays, and a tournament from a folder."""

import random
import shutil
from pathlib import Path

import pytest
from clicks import words
from helpers import hand_in

from dynasty_nb import DynastyError, Edition, Rules, rule, simulate, tournament
from dynasty_nb.lab.statistics import wilson_interval
from dynasty_nb.lab.tournament.ranking import Tally, assign_places, design_effect
from dynasty_nb.teach.exercises import opponents

QUICK = {"edition": Edition.short(), "progress": False}
FIRST = "def {}(view):\n    return view.legal_moves()[0]\n"
HASTY = "def mine(view):\n    moves = view.legal_moves()\n    return max(moves, key=lambda move: move.value)\n"


def first(view):
    return view.legal_moves()[0]


@pytest.mark.slow
def test_eighteen_identical_bots_share_the_first_place():
    standings = tournament({f"desk {n:02}": first for n in range(18)}, **QUICK)
    frame = standings.frame
    assert set(frame.place) == {1} and frame.share.max() - frame.share.min() > 0.1
    shown = [line.split()[:3] for line in repr(standings).splitlines()[3:]]
    assert shown == [["1–18", "desk", f"{n:02}"] for n in range(18)] and "share a place" in standings.html()


def made_up_tallies(strengths, luck, rounds=20):
    """Tables of three, as a tournament seats them. Each game goes to one of them, in proportion to their strengths."""
    tables = {name: {} for name in range(len(strengths))}
    seated = [name for _ in range(rounds) for name in luck.sample(list(tables), len(tables))]
    for number in range(len(seated) // 3):
        table = seated[3 * number : 3 * number + 3]
        winners = luck.choices(table, [strengths[name] for name in table], k=3)
        for name in table:
            tables[name][number] = [float(name == winner) for winner in winners]
    return {name: Tally(each) for name, each in tables.items()}


def parted(strengths, runs):
    """The share of tournaments that part any equals, and of those that put all the good above all the weak."""
    luck, wrongly, rightly = random.Random(0), 0, 0
    for _ in range(runs):
        by_strength = {strength: set() for strength in sorted(strengths)}
        for name, place in assign_places(made_up_tallies(strengths, luck), {}).items():
            by_strength[strengths[name]].add(place)
        wrongly += any(len(each) > 1 for each in by_strength.values())
        rightly += max(by_strength[max(strengths)]) < min(by_strength[min(strengths)])
    return wrongly / runs, rightly / runs


@pytest.mark.parametrize("entrants", [3, 6, 18])
def test_luck_alone_parts_equal_entrants_at_most_one_time_in_twenty(entrants):
    assert parted([1] * entrants, 200)[0] <= 0.05


def test_twelve_good_entrants_share_one_place_and_twelve_weak_ones_another():
    wrongly, rightly = parted([100] * 12 + [1] * 12, 150)
    assert wrongly <= 0.05 and rightly >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize(("strength", "power"), [(4, 0.15), (6, 0.7), (10, 0.9), (100, 0.95)])
def test_equals_are_seldom_parted_however_far_the_good_are_from_the_weak(strength, power):
    wrongly, rightly = parted([strength] * 12 + [1] * 12, 600)
    assert wrongly <= 0.05 and rightly >= power


def test_the_intervals_allow_for_a_tables_games_being_alike():
    luck, truth = random.Random(0), (66 + 132 / 2 + 55 / 3) / 253  # beside no, one or two other good ones
    hits = []
    for _ in range(200):
        tallies = made_up_tallies([1e9] * 12 + [1] * 12, luck)
        effect = design_effect(tallies.values())
        ends = [wilson_interval(tallies[name].wins / effect, tallies[name].games / effect) for name in range(12)]
        hits += [low <= truth <= high for low, high in ends]
    assert 0.94 <= sum(hits) / len(hits) <= 0.98


def test_twins_are_never_on_either_side_of_a_line_unless_their_games_say_that_they_differ():
    def tally(wins, first_table):
        return Tally({first_table + game: [float(game < wins)] for game in range(1000)})

    tallies = {"best": tally(500, 0), "lucky": tally(450, 1000), "unlucky": tally(400, 2000), "weak": tally(100, 3000)}
    assert assign_places(tallies, {})["lucky"] != assign_places(tallies, {})["unlucky"]
    assert assign_places(tallies, {"lucky": "b", "unlucky": "b"}) == {"best": 1, "lucky": 2, "unlucky": 2, "weak": 4}
    assert assign_places(tallies, {"best": "a", "weak": "a"})["weak"] == 4


def test_clear_gaps_part_places_and_any_game_or_forfeit_can_be_replayed():
    def cheat(view):
        if view.tricks == 4:
            return "moscow!"
        return first(view)

    entrants = {"steady": "steady", "one": first, "two": first, "random": "random", "cheat": cheat}
    standings = tournament(entrants, 120, **QUICK)
    assert standings.frame.place.to_dict() == {"steady": 1, "one": 2, "two": 2, "random": 4, "cheat": 5}
    forfeit = standings.frame.forfeit["cheat"]
    assert f'In cheat, line {cheat.__code__.co_firstlineno + 2}: return "moscow!"' in forfeit
    assert "The position" in forfeit and "Show the position" in standings.html()
    assert standings.replay("cheat").game.tricks == 4
    for number, (seats, winners) in standings.games.iloc[::25].iterrows():
        game = standings.game(number)
        assert game.over and tuple(seats[seat] for seat in game.winners) == winners
        assert game.names == tuple("Steady (for cheat)" if name == "cheat" else name for name in seats)
    assert "random" in words(standings.replay("random")) and standings.replay(3).game.moves == []
    for wrong, said in ((10_000, "no game 10000"), ("cheet", "Did you mean “cheat”")):
        with pytest.raises(DynastyError, match=said):
            standings.replay(wrong)


def test_a_rule_that_fails_in_a_worker_is_quoted_too():
    @rule("trick")
    def faulty(table, winner):
        table.pay(winner, 1 / 0, 5)

    with pytest.raises(DynastyError, match=r"table\.pay\(winner, 1 / 0, 5\)"):
        tournament(["steady", "random"], 2, rules=Rules(extras=[faulty]), **QUICK)
    with pytest.raises(DynastyError, match=r"table\.pay\(winner, 1 / 0, 5\)"):
        simulate(8, rules=Rules(extras=[faulty]), jobs=2, **QUICK)


@pytest.mark.slow
def test_a_tournament_from_a_folder(capsys):
    ladder = "from dynasty_nb.teach.exercises import check\nfrom dynasty_nb.teach.exercises.opponents import follower"
    helpers = "def pick(moves):\n    return moves[0]\n\ndef my_bot(view):\n    return pick(view.legal_moves())\n"
    hand_in("class/named.ipynb", "1 / 0", FIRST.format("mine"), "%time 1")
    hand_in("class/hasty.ipynb", HASTY)
    hand_in("class/dice.ipynb", "answer = 5 / 36")
    hand_in("class/own folder/bot.ipynb", "from tricks import mine")
    climbs = ['check("beat_miser", follower)', 'check("beat_follower", lambda view: view.legal_moves()[-1])']
    hand_in("class/climber.ipynb", ladder, *climbs, 'check("beat_steady", lambda view: ...)')
    scripts = {
        "own folder/tricks.py": FIRST.format("mine"),
        "random.py": f"import random\n{helpers}\nif __name__ == '__main__':\n    input()\n",
        "class.py": "class Mine:\n    def choose(self, view):\n        while True: pass\n",
        "syntax.py": "import random\ndef mine(view)\n",
        "house.py": "mine = 'steady'",
        "torn.ipynb": "{",
        "endless.py": "while True: pass",
    }
    for name, source in scripts.items():
        Path("class", name).write_text(source)
    standings = tournament("class", 45, jobs=2, move_seconds=3, cell_seconds=15, **QUICK)
    assert capsys.readouterr().out.startswith("This runs the pupils' code with no sandbox")
    frame = standings.frame
    assert set(frame.index[frame.forfeit == ""]) == {"named", "own folder", "climber", "random", "house"}
    assert frame.share["climber"] > 0.15 and len(set(frame.place[["named", "own folder", "random"]])) == 1
    assert "In mine, line 3: return max(moves, key=lambda move: move.value)" in frame.forfeit["hasty"]
    assert "In choose, line 3: while True: pass" in frame.forfeit["class"]
    assert "Line 2: def mine(view)" in frame.forfeit["syntax"] and "damaged" in frame.forfeit["torn"]
    assert "too long, and was stopped. Line 1: while True: pass" in frame.forfeit["endless"]
    assert "No bot was found for: dice" in standings.html() and standings.replay("hasty").game.phase == "target"
    with pytest.raises(DynastyError, match="made no move"):
        standings.replay("torn")


def test_a_folder_with_too_few_bots_says_whose_were_not_found():
    hand_in("class/dice.ipynb", "answer = 5 / 36")
    with pytest.raises(DynastyError, match=r"(?s)at least 2 entrants.*No bot was found for: dice"):
        tournament("class")
    with pytest.raises(DynastyError, match="There is no folder"):
        tournament("steady")


@pytest.mark.slow
def test_each_pupil_enters_with_a_bot_that_works_as_it_was_when_checked():
    start = "from dynasty_nb.teach.exercises import check, opponents"
    helped = "def pick(view):\n    return opponents.miser(view)\n\ndef bot(view):\n    return pick(view)"
    passes = 'check("beat_random", bot)'
    hand_in("class/versions/bot v1.ipynb", HASTY)
    hand_in("class/versions/bot v2.ipynb", FIRST.format("mine"))
    hand_in("class/versions/bot v3.ipynb", "def mine(view): return 1 / 0")
    hand_in("class/reused.ipynb", start, helped, passes, "pick = 5")
    hand_in("class/named.ipynb", start, helped, passes, "mine = bot", "def pick(view): return view.legal_moves()[-1]")
    hand_in("class/mended.ipynb", start, helped, "pick = 5", passes, "mine = bot", "pick = opponents.miser")
    Path("class/miser.py").write_text(f"{start}\n!ls\ninput()\nmine = opponents.miser")
    standings = tournament(shutil.make_archive("class", "zip", "class"), 6, jobs=2, **QUICK)
    assert set(standings.frame.forfeit) == {""} and "versions (bot v2.ipynb)" in repr(standings)
    for name in ("reused", "named", "mended"):
        number = next(number for number, seats in standings.games.seats.items() if name in seats)
        game = standings.game(number)
        seat = game.names.index(name)
        views = [(game.after(at).view(seat), move) for at, move in enumerate(game.moves)]
        own = [(view, move) for view, move in views if view.to_move == seat and view.phase == "bid"]
        assert own and all(move == opponents.miser(view) for view, move in own)
