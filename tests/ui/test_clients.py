"""Several people in one process: each has a client, a table, a language and a workspace of their own."""

import dataclasses

import ipywidgets as w
import pytest
from clicks import click, find, find_all, move, words

from dynasty_nb import DynastyError, Edition, Game, Rules, ui
from dynasty_nb.engine.moves import Card
from dynasty_nb.match import Match, SeatClient
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.panels.app.model import AppModel
from dynasty_nb.ui.panels.app.panel import AppPanel
from dynasty_nb.ui.panels.app.tabs import TABS
from dynasty_nb.ui.panels.table.panel import TablePanel
from dynasty_nb.ui.widgets.context import Context
from dynasty_nb.ui.widgets.panel import Panel
from dynasty_nb.workspace import Workspace

SEED = 918273645546
LANGUAGES = ("en", "ru", "en")


@pytest.fixture
def context_for(tmp_path):
    def make(name, lang):
        (tmp_path / name).mkdir()
        return Context(lang, Workspace(tmp_path / name, tmp_path / name / "home"))

    return make


def widgets_in(widget):
    """Hidden ones too, as a browser has them all."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from widgets_in(child)


def objects_in(thing, found):
    """All that can be reached from it, but for the deck in the rules' configuration, which is public."""
    if id(thing) not in found and type(thing).__name__ != "GameConfig" and not callable(thing):
        found[id(thing)] = thing
        slots = [name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ())]
        parts = [getattr(thing, name, None) for name in slots] + list(getattr(thing, "__dict__", {}).values())
        if isinstance(thing, dict):
            parts += [*thing, *thing.values()]
        elif isinstance(thing, list | tuple | set | frozenset):
            parts += thing
        for part in () if isinstance(thing, str) else parts:
            objects_in(part, found)
    return found.values()


class Player:
    """A client and its table. After each notification, it looks for secrets in all that it has been given."""

    def __init__(self, match, seat, context):
        self.match, self.seat, self.leaks, self.notifications = match, seat, set(), 0
        self.client = SeatClient(match, [seat])
        self.table = TablePanel(context, self.client)
        self.narrator = Narrator.from_game(match.game, context.lang)
        self.seen = set()  # a card of an earlier deal stays in the log, and in buttons that have been hidden
        self.client.subscribe(self.inspect)

    def inspect(self, *arguments):
        self.notifications += 1
        game = self.match.game
        self.seen |= {*game.hands[self.seat], *(each.card for each in game.moves if isinstance(each, Card))}
        secrets = {card for hand in game.hands for card in hand} - self.seen
        names = [name for name in dir(self.client) if not name.startswith("_")]
        received = list(objects_in([arguments, [getattr(self.client, name) for name in names]], {}))
        texts = [str(each) for each in received if isinstance(each, str | int | DynastyError)]
        texts += [str(widget.get_state()) for widget in widgets_in(self.table.widget)]
        everything = " ".join(texts)
        self.leaks |= {card for card in secrets if card in everything or self.narrator.format_move(card) in everything}
        if str(SEED) in everything:
            self.leaks.add("seed")

    def try_out_of_turn(self):
        """The refusal of a rival's own move must not say whether the rival has that card."""
        with pytest.raises(DynastyError) as refusal:
            self.client.play(self.match.game.legal_moves()[0], self.client.turn)
        self.inspect(refusal.value)


def seat_three(context_for, names=("Ann", "Борис", "Cy")):
    data = Edition.short().to_data()
    edition = Edition.from_data(data | {"timeline": [*data["timeline"][:2], data["timeline"][-1]]})
    match = Match(Game(names, Rules(hand_size=4), edition, SEED), [None] * 3)
    players = [Player(match, seat, context_for(str(seat), lang)) for seat, lang in enumerate(LANGUAGES)]
    match.start()
    return match, players


@pytest.mark.slow
def test_three_clients_play_a_whole_game_and_none_receives_a_secret(context_for):
    match, players = seat_three(context_for)
    while not match.game.over:
        seat, made = match.game.to_move, len(match.game.moves)
        players[seat - 1].try_out_of_turn()
        if made == 4:
            click(players[seat].table, "hint")
            click(players[seat].table, "whole-story")
            players[seat].inspect()
        move(players[seat].table)
        assert len(match.game.moves) == made + 1
    assert [player.leaks for player in players] == [set()] * 3
    assert all(player.notifications > len(match.game.moves) > 15 for player in players)
    assert all(words(player.table, "ending") and not words(player.table, "alert") for player in players)


@pytest.mark.parametrize("leak", ["view", "widget", "seed"])
def test_a_leak_would_be_noticed(context_for, monkeypatch, leak):
    match, players = seat_three(context_for)
    for player in players:
        move(player.table)
    spy = players[1]
    if leak == "view":
        monkeypatch.setattr(SeatClient, "static_view", property(lambda _: match.game.view(2)))
    elif leak == "widget":
        spy.table.owner_area.children = [TablePanel(spy.table.tools.context, players[2].client).widget]
    else:
        monkeypatch.setattr(SeatClient, "problem", property(lambda _: match.game.copy()))
    spy.inspect()
    assert "seed" in spy.leaks if leak == "seed" else spy.leaks == set(match.game.hands[2]) - spy.seen != set()


@pytest.mark.parametrize("first", ["Ann", "You", "Вы"])
def test_each_reads_you_for_their_own_seat_alone(context_for, first):
    _, players = seat_three(context_for, (first, "Борис", "Cy"))
    told = []
    for player in players:
        assert words(player.table, "status") in ("Your turn.", "Ваш ход.")
        move(player.table)
        told.append([words(each.table, "headline").split()[0] for each in players])
    assert told == [
        ["You", "Ann", "Ann"] if first == "Ann" else ["You", "Игрок", "Player"],
        ["Борис", "Вы", "Борис"],
        ["Cy", "Cy", "You"],
    ]


def test_a_closed_table_leaves_the_match_running_and_a_new_one_catches_up(context_for):
    match, (ann, boris, _) = seat_three(context_for)
    context = boris.table.tools.context
    boris.table.close()
    boris.client.close()
    move(ann.table)
    move(TablePanel(context, SeatClient(match, [1])))
    assert len(match.game.moves) == 2


def test_two_apps_keep_their_own_language_and_files(context_for, monkeypatch):
    english, russian = context_for("ann", "en"), context_for("boris", "ru")
    Rules(gift=33).save(english.workspace.folder / "agreement.toml")
    monkeypatch.setattr(Workspace, "current", None)
    monkeypatch.setattr("dynasty_nb.text._current_language", "no such language")
    ann, boris = (AppPanel(context, AppModel()) for context in (english, russian))
    for tab in TABS:
        for app in (ann, boris):
            click(app, f"tab-{tab}")
            assert not words(app, "alert")
    for app, gift in ((ann, 33), (boris, Rules().gift)):
        click(app, "tab-agreement")
        assert find(app, "set-gift").value == gift
        click(app, "tab-play")
        click(app, "start")
    move(ann)
    assert "Your turn" in words(ann, "status") and "Ваш ход" in words(boris, "status")
    assert [len(each.workspace.autosaves.recent()) for each in (english, russian)] == [1, 0]


def test_a_new_app_on_the_same_model_shows_what_was_entered(context_for):
    context, model = context_for("ann", "en"), AppModel()
    app = AppPanel(context, model)
    typed = {
        "rules": ("search", "tax"),
        "play": ("name-0", "Ann"),
        "print": ("paper", "Letter"),
        "lab": ("games", 70),
        "editor": ("path", "ours.toml"),
        "disputes": ("long", "raising"),
    }
    for tab, (name, value) in typed.items():
        click(app, f"tab-{tab}")
        if tab == "lab":
            click(app, "question-diagnose")
            click(app, "lab_settings")
        find(app, name).value = value
    click(app, "own_moves")
    click(app, "option")
    offered = len(find_all(app, "option"))
    for tab in ("learn", "referee", "agreement", "replay", "disputes"):
        click(app, f"tab-{tab}")
    app.close()
    assert not [each for each in objects_in(model, {}) if isinstance(each, w.Widget | Panel)]
    app = AppPanel(dataclasses.replace(context, lang="ru"), model)
    assert len(find_all(app, "option")) == offered > 0
    for tab, (name, value) in typed.items():
        click(app, f"tab-{tab}")
        assert find(app, name).value == value


def test_a_change_of_language_keeps_a_lesson_that_the_rule_book_opened_at_the_table():
    app = ui.app(lang="en")
    for step in ("tab-play", "start", "rules", "lesson-link"):
        click(app, step)
    click(app, "to-ru")
    assert "Урок" in words(app, "status")
    click(app, "back")
    move(app)
    assert not words(app, "alert")
