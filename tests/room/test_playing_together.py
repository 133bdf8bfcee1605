"""A room as its guests and its host use it, through the real server."""

import re

import pytest
from clicks import click, find, find_all, pick, words
from devices import Device, Party, until
from helpers import tiny_edition

from dynasty_nb import BANK, DynastyError, Edition, Rules, bots, host, playtests, rule, shelf, ui
from dynasty_nb.room import RoomClient, seating
from dynasty_nb.room.people import clean_name
from dynasty_nb.server.rooms import hosting
from dynasty_nb.ui.panels.room import panel as room_panel
from dynasty_nb.workspace import Workspace, file_watcher


def open_details(device):
    return device.press("room_details") if device.has("room_details") else device


def test_guests_play_a_cells_rule_against_a_cells_bot_each_in_their_own_language_and_it_is_a_playtest():
    @rule("trick", en="Alms", ru="Милостыня")
    def alms(table, winner):
        "The winner gets 7 coins."
        table.pay(BANK, winner, 7)

    def cheapest(view):
        return view.legal_moves()[0]

    rules = Rules(extras=[alms])
    party = Party(["Olga", "Igor", cheapest], rules, tiny_edition(), guests=(), start=False)
    olga, igor = party.guests = [Device(party.hosted.url, each) for each in ("de,ru-RU", "fr")]
    assert "Милостыня" in olga.words("room-rules") and "The winner gets 7 coins" in igor.words("room-rules")
    olga.press("sit-0")
    assert not olga.has("start") and party.game is None
    igor.sit("Игорь", 1).press("start")
    party.play()
    assert party.game.over and party.game.names == ("Olga", "Игорь", "cheapest")
    assert "Откуда" in olga.words("ending") and "Where the money came from" in igor.words("ending")
    assert (olga.status["lang"], igor.status["lang"]) == ("ru", "en")
    assert sum(event.kind == "pay" and event.amount == 7 for event in party.game.events) >= party.game.tricks - 1
    assert len(playtests(extras=[alms]).frame) == len(playtests([party.game]).frame) == 1
    party.hosted.close()
    assert len(Workspace.current().autosaves.recent()) == 1 and party.game.over


def test_a_seat_needs_a_name_goes_to_the_first_who_asks_and_can_be_changed():
    party = Party(guests=(), start=False)
    olga, igor = Device(party.hosted.url), Device(party.hosted.url)
    assert "give your name" in olga.press("sit-0").words("alert")
    assert "at most 60" in olga.sit("x" * 61, 0).words("alert")
    late_click = igor.press("own-name", "Igor").input("sit-0")
    olga.sit("Olga", 0)
    igor.send(late_click)
    assert [seat.person and seat.person.name for seat in party.room.seating.seats] == ["Olga", None, None]
    olga.press("sit-2").press("own-name", "Оля")
    assert "Оля" in igor.words("holder") and igor.has("sit-0") and not igor.has("sit-2")
    olga.press("stand")
    assert igor.has("sit-2") and not party.host.has("start")


def test_the_host_changes_the_seats_and_the_length_and_bots_fill_what_is_free():
    party = Party(2, guests=("Olga", "Olga"), start=False)
    party.host.press("add_seat").press("add_seat").press("add_seat").pick("holder-2", "Novice").press("remove_seat")
    party.host.press("length-short").press("start")
    assert party.game.names == ("Olga 1", "Olga 2", "Novice", "Steady") and party.game.edition == Edition.short()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Анна \t Мария\n", "Анна Мария"),
        ("\u202eOlga\0\u200b", "Olga"),
        ("И\u0306о", "Йо"),
        ("\u3164\u200d ", ""),
        ("👩\u200d👧", "👩\u200d👧"),
    ],
)
def test_a_name_is_one_visible_line(typed, name):
    assert clean_name(typed) == name


def test_everyone_sees_who_is_connected_and_whose_turn_it_is_and_a_device_returns_to_its_seat():
    party = Party().play(4)
    olga, igor, anna = party.guests
    assert [each.is_to_move for each in (*party.guests, party.host)] == [False, True, False, False]
    assert "All players are connected" in olga.words("presence-line")
    hand = igor.hand
    open_details(igor).press("signal-sound").press("to-ru").disconnect()
    until(lambda: "Offline: Igor" in anna.words("presence-line"))
    assert "Igor is offline" in party.host.words("room-news")
    igor.connect()
    assert igor.status["lang"] == "ru" and len(igor.hand) == len(hand) == 6 and not igor.has("own-name")
    assert 'data-signal="sound" data-title="● Ваш ход · "' in str(igor.nodes.values())
    assert not anna.words("room-news") and igor.move().moves_shown == 5


def test_other_peoples_coming_and_going_does_not_drop_a_selected_card():
    party = Party().play(4)
    olga, igor, anna = party.guests
    igor.send(igor.request(kind="input", id=igor.find_move(), value=None))
    Device(party.hosted.url).watch("Boris")
    anna.disconnect()
    olga.press("undo")
    assert igor.has("lifted") and igor.has("agree")


def test_a_latecomer_watches_and_the_host_moves_a_seat_to_that_device():
    party = Party().play(4)
    hand = party.guests[1].hand
    late = Device(party.hosted.url)
    assert not late.has("table") and not late.has("sit") and "has begun" in late.words()
    assert late.watch("Igor").has("table") and late.hand == [] and "watching: 1" in party.host.words()
    open_details(party.host).pick("holder-1", "Igor (new device)")
    assert late.hand == hand and party.guests[1].hand == [] and not party.guests[1].is_to_move
    assert "Igor now plays on another device" in party.guests[0].words("room-news")
    assert late.move().moves_shown == 5


def test_a_bot_takes_a_seat_and_gives_it_back_and_nobody_is_offered_a_second_hand():
    party = Party().play(4)
    igor = party.guests[1]
    open_details(party.host).pick("holder-1", "Novice")
    until(lambda: len(party.game.moves) == 5)
    assert igor.hand == [] and "A bot plays for: Igor" in igor.words("presence-line")
    assert [each for each in party.host.node("holder-0")["options_labels"] if "Bot" not in each] == [
        "Nobody",
        "Host",
        "Olga",
    ]
    with pytest.raises(DynastyError, match="another seat's cards"):
        party.room.give_seat(0, party.room.seating.watchers[0])
    party.host.pick("holder-1", "Igor")
    assert len(igor.hand) == 5 and party.play(4).room.match.people == [0, 1, 2]


def test_a_removed_guest_sees_nothing_until_let_back_and_a_locked_room_keeps_only_newcomers_out():
    party = Party().play(3)
    olga, igor, _ = party.guests
    waiting = Device(party.hosted.url).press("own-name", "Boris")
    watch = waiting.input("watch")
    open_details(party.host).press("lock", True)
    assert waiting.send(watch).words("farewell").startswith("The room is locked") and "Olga" not in waiting.words()
    igor.disconnect()
    assert len(igor.connect().hand) == 6
    remove = next(id for id in party.host.sync().ids("remove-guest") if "Olga" in party.host.nodes[id]["tooltip"])
    party.host.send(party.host.request(kind="input", id=remove, value=None))
    olga.disconnect()
    assert "removed you" in olga.connect().words() and "Igor" not in olga.words() and olga.hand == []
    assert "The seat of Olga is free" in igor.words("room-news")
    party.host.press("readmit").press("lock", False)
    assert olga.move().moves_shown == 4 and waiting.press("watch").has("table")


def test_a_full_room_says_so(monkeypatch):
    monkeypatch.setattr(seating, "MAX_GUESTS", 3)
    party = Party()
    assert "already has 3 guests" in Device(party.hosted.url).watch("Boris").words("alert")


def test_an_undo_needs_every_other_player_and_is_not_asked_twice():
    party = Party().play(5)
    olga, igor, anna = party.guests
    watcher = Device(party.hosted.url).watch("Boris")
    olga.press("undo")
    assert "Olga asks" in watcher.words("undo-request") and not watcher.has("agree") and not party.host.has("agree")
    assert "already asking" in igor.press("undo").words("alert")
    igor.press("agree")
    assert len(party.game.moves) == 5 and "Yet to answer: Anna." in olga.words("undo-request")
    anna.press("decline")
    assert "Anna has refused" in olga.words("room-news") and "cannot ask" in olga.press("undo").words("alert")
    assert not party.room.match.practice and not anna.has("agree")
    igor.press("undo").press("withdraw").press("undo").press("undo")
    olga.press("agree")
    anna.press("agree")
    assert len(party.game.moves) == 4 and len(igor.hand) == 6 and igor.is_to_move and party.room.match.practice


def test_nobody_can_keep_asking_and_withdrawing():
    olga = Party().play(4).guests[0]
    for _ in range(3):
        olga.press("undo").press("withdraw")
    assert "cannot ask" in olga.press("undo").words("alert")


def test_a_crowd_of_watchers_is_drawn_after_the_players():
    party = Party().play(3)
    watchers = [Device(party.hosted.url).watch(f"Watcher {number}") for number in range(5)]
    with file_watcher.lock:
        drawn = []
        for person in (party.room.seating.players[1], party.room.seating.watchers[0]):
            RoomClient(party.room, person).subscribe(lambda person=person: drawn.append(person.name))
        party.room.match.submit(0, party.game.legal_moves()[0], party.room.match.turn)
        assert drawn == ["Igor"]
    until(lambda: len(drawn) == 2 and all(watcher.sync().moves_shown == 4 for watcher in watchers))


@pytest.mark.parametrize("is_stopped", [False, True])
def test_the_apps_front_page_and_form_lead_back_to_the_room_as_it_was(is_stopped):
    app = ui.app()
    assert not find_all(app, "return-to-room")
    party = Party(["Olga", "You", "random", "Igor"], Rules(gift=5), Edition.short(), guests=("Olga",)).play(1)
    if is_stopped:
        party.room.suspend()
        party.hosted._server.wait_until_stopped()
    file_watcher.notify_listeners()
    assert find_all(ui.play(), "return-to-room") and len(hosting.list_open_servers()) == int(not is_stopped)
    click(app, "return-to-room")
    (server,) = hosting.list_open_servers()
    assert server.room.guest_link() == party.hosted.url and len(server.room.game.moves) == 1
    assert find_all(app, "table") and not server.room.has_pending_setup
    server.room.close()
    assert find_all(app, "invite") and not find_all(app, "return-to-room")


def test_a_host_whose_app_has_no_page_is_offline(monkeypatch):
    monkeypatch.setattr(room_panel, "CONNECTION_POLL_SECONDS", 0.01)
    app = ui.app()
    for name in ("way-play", "invite", "tab-rules"):
        click(app, name)
    olga = Device(hosting.list_open_servers()[0].room.guest_link())
    for is_shown, state in ((False, "Host offline"), (True, "Host connected")):
        app.tools.is_shown = is_shown
        until(lambda state=state: state in olga.words("holder"))


def test_someone_for_whom_a_bot_has_finished_the_game_gets_the_review_and_the_next_game_unless_they_have_left():
    party = Party(3, None, tiny_edition()).play(3)
    olga, igor, anna = party.guests
    open_details(party.host).pick("holder-1", "Random").pick("holder-2", "Random")
    assert olga.words("room-news") == "A bot now plays for Anna." and not olga.press("dismiss").words("room-news")
    anna.disconnect()
    party.play()
    until(lambda: party.room.seating.people[3].pages == 0)
    assert igor.has("review") and "Waiting for: Igor." in olga.press("rematch").words("rematch-note")
    igor.press("rematch")
    assert party.game.names == ("Olga", "Igor", "Random") and party.room.match.people == [0, 1]


def test_a_seat_that_the_host_has_looked_into_is_announced_even_if_it_is_given_straight_back():
    party = Party().play(3)
    open_details(party.host).pick("holder-0", "Host").pick("holder-0", "Olga")
    news = open_details(party.guests[0]).words("room-news")
    assert news == "The host has given the seat of Olga to Host. Olga is back in the game. Your turn."


def test_an_undo_goes_back_over_other_peoples_moves_and_lapses_when_its_asker_moves_on():
    party = Party(["Olga", "Igor", "steady"], guests=("Olga", "Igor")).play(4)
    olga, igor = party.guests
    olga.press("undo")
    igor.press("agree")
    assert len(party.game.moves) == 3 and olga.is_to_move
    party.play(1)
    olga.press("undo")
    while len(olga.hand) == 5 and party.room.consent.undo_request:
        party.play(1)
    assert not igor.has("agree")


def test_hints_are_off_until_the_host_allows_them_and_only_the_host_sets_the_pace():
    party = Party().play(3)
    olga = party.guests[0]
    assert not olga.has("hint") and not olga.press("more").has("pace") and party.host.press("more").has("pace")
    open_details(party.host).press("allow_hints", True)
    olga.press("hint")
    until(lambda: "Best" in olga.words("advice"))
    stale = olga.input("hint")
    party.host.press("allow_hints", False)
    assert not olga.send(stale).has("hint") and not olga.words("advice")


def test_each_player_has_a_review_of_their_own_moves_and_a_rematch_waits_for_all():
    party = Party(2, None, tiny_edition(steps=3), guests=("Olga", "Igor")).play()
    olga, igor = party.guests
    first = party.game
    for guest in party.guests:
        guest.press("review")
        until(lambda guest=guest: guest.has("reviewed") and not guest.has("running"))
    for seat, guest in enumerate(party.guests):
        shown = re.findall(r"Trick (\d+) \S ?(\w+)", guest.words("mistake-content"))
        assert shown and shown == [(str(each.trick), "You") for each in bots.review(first, seat)[:3]]
    assert not any(party.host.has(name) for name in ("review", "mistake-content", "rematch"))
    assert not any(olga.has(name) for name in ("watch-replay", "mistake")) and olga.node("undo")["disabled"]
    assert not Workspace.current().puzzle_progress.path.exists()
    olga.press("rematch")
    assert party.game.over and "Ready for another game: Olga. Waiting for: Igor." in igor.words("rematch-note")
    igor.press("rematch")
    assert party.game.names == first.names and party.game.seed != first.seed and olga.is_to_move
    assert not igor.has("mistake-content") and len(playtests().frame) == 1


def test_the_host_plays_and_the_big_screen_still_shows_no_hand():
    party = Party(["Olga", "You"], guests=("Olga",), start=False)
    screen = Device(party.room.host_link(), route="screen")
    assert party.hosted.url in screen.words() and "key=" not in str(screen.received) and not screen.has("close-room")
    party.guests.append(party.host.press("own-name", "Mum").press("start"))
    party.play(2)
    assert party.game.names == ("Olga", "Mum") and len(party.host.hand) == 6
    assert screen.has("table") and screen.hand == [] and not screen.has("room_details")
    assert not Device(party.hosted.url, route="screen").has("table")


def test_ending_a_game_and_closing_the_room_ask_first_and_keep_the_game():
    party = Party().play(4)
    open_details(party.host).press("end-game").press("confirm-no")
    assert party.room.match and Workspace.current().autosaves.recent() == []
    party.host.press("end-game").press("confirm-yes")
    assert [saved.move_count for saved in Workspace.current().autosaves.recent()] == [4]
    assert party.guests[0].has("stand") and len(party.game.moves) == 4
    party.host.press("close-room")
    party.host.socket.send(party.host.input("confirm-yes"))
    assert party.guests[0].read_to_end() == 4000 and "has been closed" in party.guests[0].received[-1]


@pytest.mark.parametrize("open_form", [ui.play, ui.app])
def test_invite_opens_a_room_for_the_forms_game_and_nothing_listens_before(open_form):
    panel = open_form()
    if not find_all(panel, "invite"):
        click(panel, "way-play")
    find(panel, "name-0").value = "Mum"
    find(panel, "shelf-trumps").value = True
    assert hosting.list_open_servers() == []
    click(panel, "invite")
    (server,) = hosting.list_open_servers()
    olga = Device(server.room.guest_link()).sit("Olga", 1)
    assert "Olga connected" in words(panel, "holder")
    pick(panel, "holder-2", "Strong")
    click(panel, "start")
    game = server.room.game
    assert (game.names, game.rules.extras) == (("Mum", "Olga", "Strong"), (shelf.trumps,)) and olga.has("table")
    assert find_all(panel, "table")
    for name in ("room_details", "close-room", "confirm-yes"):
        click(panel, name)
    assert find_all(panel, "invite") and hosting.list_open_servers() == []


def test_the_website_offers_no_invitation(on_a_site):
    assert not find_all(ui.play(), "invite")


def test_a_game_that_cannot_start_is_refused_before_anything_listens():
    with pytest.raises(DynastyError, match="hand_size"):
        host(6, Rules(hand_size=16))
    assert hosting.list_open_servers() == []
