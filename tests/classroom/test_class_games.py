"""A class at its tables."""

import csv
import io
import re

import pytest
from devices import fetch, until

from dynasty_nb import Edition, Game, Rules, simulate
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.classroom import comparison, pupil
from dynasty_nb.classroom.tables import plan_round
from dynasty_nb.workspace import file_watcher


def seat(school, size=3, rule=None):
    school.teacher.press("tab-games").press(f"size-{size}")
    if rule:
        school.teacher.pick("other-rule", rule)
    school.teacher.press("seat-class")
    return list(school.room.tables.rooms.values())


def play_out(room):
    """The pupils always make their first legal move."""
    while until(lambda: room.match.waits_for_person or room.match.game.over) and not room.match.game.over:
        with file_watcher.lock:
            game = room.match.game
            room.match.submit(game.to_move, game.legal_moves()[0], room.match.turn)
    return room.game


def dealt(game, deals=3):
    """The hands of the first deals."""
    hands = []
    replay = game.after(0)
    for move in game.moves:
        replay.play(move)
        now = [sorted(replay.view(seat).hand) for seat in game.seats]
        if replay.phase == "bid" and all(len(hand) == game.rules.hand_size for hand in now):
            hands.append(now)
    return hands[:deals]


@pytest.mark.parametrize(
    ("pupils", "size", "rule", "rules"),
    [
        (30, 4, "", [""] * 8),
        (30, 3, "shelf.trumps", ["", "shelf.trumps"] * 5),
        (1, 3, "", [""]),
        (3, 4, "auction", ["", "auction"]),
    ],
)
def test_as_few_tables_as_will_do_and_half_with_the_other_rule(pupils, size, rule, rules):
    assert [table.rule for table in plan_round(pupils, size, rule).tables] == rules


def test_one_press_seats_the_class_with_bots_in_the_gaps(school):
    devices = school.join("Anna", "Boris", "Vera", "Gleb", "Dina")
    rooms = seat(school, 4, "50")
    assert [len(room.seating.players) for room in rooms] == [3, 2]
    assert [room.match.seats.count("steady") for room in rooms] == [1, 2]
    assert [room.game.rules for room in rooms] == [Rules(), Rules(raise_price=50)]
    for _ in range(5):
        until(lambda: next((each for each in devices if each.is_to_move and not each.hand), None)).move()
    until(lambda: all(device.hand for device in devices))
    hands = {device.words("class-title"): device.hand for device in devices}
    first, second = ([hands[name] for name in room.game.names[:2]] for room in rooms)
    told = sorted(device.words("class-title") for device in devices if "50" in device.words("class-notice"))
    assert told == sorted(rooms[1].game.names[:2])
    assert first == second and first[0] != first[1]
    seen = "".join(school.teacher.sync().received)
    assert str(rooms[0].game.seed) not in seen + "".join(devices[0].received) and not school.teacher.ids("card")


@pytest.mark.parametrize("rule", comparison.RULE_CHOICES)
def test_every_rule_on_offer_leaves_the_deals_as_they_are(rule):
    games = [Game(4, rules, Edition.short(), 5) for rules in (Rules(), comparison.RULE_CHOICES[rule])]
    for game, choice in zip(games, (0, -1), strict=True):
        while not game.over and game.tricks < 20:
            game.play(game.legal_moves()[choice if game.phase != "raise" else 0])
    assert len(dealt(games[0], 2)) == 2 and dealt(games[0], 2) == dealt(games[1], 2)


def test_the_bots_figures_are_those_of_simulate(monkeypatch):
    monkeypatch.setattr(comparison, "BOT_GAMES", 20)
    spreads = run_to_completion(comparison.compute_bot_games("raise_price", 4))
    frame = simulate(20, rules=Rules(raise_price=50), edition=Edition.short(), players=4, progress=False).frame
    for name in ("tricks", "lead_changes", "margin", "tax_end"):
        assert [figure for _, figure in spreads[name]] == pytest.approx(
            [frame[name].mean(), *frame[name].quantile([0.1, 0.9])]
        )
    assert spreads["raises"].mean > 0 and spreads["raises"].mean * 20 % 50 == pytest.approx(0)


def test_the_classs_results_stand_beside_the_bots(school):
    anna, boris = school.join("Anna", "Boris")
    anna.disconnect()
    boris.disconnect()
    usual, other = seat(school, 3, "Trumps")
    game = play_out(usual)
    screen = school.screen()
    until(lambda: len(school.room.tables.record.bots) == 2)
    school.teacher.press("show-results")
    bots = school.room.tables.record.bots[""]["tricks"]
    assert (
        f"Length, tricks {game.tricks}.0 {bots.mean:.1f}" in screen.words() and "The class: 0 games" in screen.words()
    )
    assert "held by bots at the end 2 of 3" in screen.words()
    assert not re.search("Anna|Boris", "".join(screen.received))
    player, waiting = (anna, boris) if game.names[0] == "Anna" else (boris, anna)
    assert player.connect().press("tab-play").has("review") and not player.has("rematch")
    school.teacher.press("end-games").press("confirm-yes")
    assert other.is_closed and not waiting.connect().has("tab-play") and waiting.has("lesson")
    assert "has ended the games" in player.words("class-notice") and not player.press("class-notice").has(
        "class-notice"
    )
    school.restart()
    text = fetch(f"{school.teacher.link}results.csv", Cookie=school.teacher.cookie).text
    rows = [row for row in csv.reader(io.StringIO(text)) if len(row) == 6][1:]
    assert [(int(row[4]), row[5] == "1") for row in rows[:3]] == [
        (game.coins[at], at in game.winners) for at in range(3)
    ]
    assert rows[0][3] == game.names[0] and "unfinished" in rows[3][2] and rows[3][5] == ""
    assert "The class: 1 game" in school.teacher.press("tab-games").words()


def test_a_game_goes_on_after_a_restart_and_a_turn_is_not_missed(school):
    (anna,) = school.join("Anna")
    seat(school)
    anna.move()
    until(lambda: anna.is_to_move)
    hand = anna.hand
    school.restart(anna)
    assert anna.hand == hand and anna.is_to_move and "offline" not in anna.words("presence-line")
    assert anna.press("tab-learn").press("to-table").move().moves_shown >= 4


def test_a_bot_stands_in_and_a_latecomer_takes_a_bots_seat(school, monkeypatch):
    anna, boris, absent = school.join("Anna", "Boris", "Absent")
    absent.disconnect()
    until(lambda: not school.room.pupils[0].pages)
    monkeypatch.setattr(pupil, "PRESENT_SECONDS", 0)
    (room,) = seat(school)
    assert sorted(room.game.names) == ["Anna", "Boris", "Steady"]
    first = anna if room.game.names[0] == "Anna" else boris
    assert f"Let a bot play for {room.game.names[0]}" in school.teacher.words("stand-in")
    school.teacher.press("stand-in")
    until(lambda: room.game.moves)
    absent.connect().press("take-seat")
    assert room.match.seats == ["steady", None, None] and not school.visit().join("Later").has("take-seat")
    first.press("take-seat")
    assert room.match.seats == [None] * 3 and not first.has("take-seat")
    school.teacher.press("tab-invitation").pick("chosen-pupil", "Absent").press("remove-pupil").press("confirm-yes")
    assert room.match.seats == [None, None, "steady"] and "Absent" not in school.teacher.press("tab-games").words()


def test_a_game_that_only_bots_have_finished_is_not_the_classs(school):
    school.join("Anna")
    (room,) = seat(school)
    school.teacher.press("stand-in")
    until(lambda: room.game.over)
    assert "finished by bots alone" in school.teacher.words() and "The class: 0 games" in school.teacher.words()


def test_a_class_that_cannot_be_seated_is_told_why(school):
    assert "nobody to seat" in school.teacher.press("tab-games").press("seat-class").words("alert")
    school.join("Anna")
    assert "at least two pupils" in school.teacher.pick("other-rule", "Trumps").press("seat-class").words("alert")


def test_a_second_round_has_other_deals_and_keeps_the_first_ones_results(school):
    (anna,) = school.join("Anna")
    (first,) = seat(school)
    school.teacher.press("end-games").press("confirm-yes")
    (second,) = seat(school, 4)
    assert second.game.seed != first.game.seed and anna.is_to_move and len(school.room.rounds) == 2
