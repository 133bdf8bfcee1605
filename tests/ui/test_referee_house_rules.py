"""The referee under house rules that mark, tell, keep secrets and change the dice; and its finished games."""

import json
import shutil
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, pick, words
from helpers import SAMPLES, example_rules
from refereeing import NAMES, end_game, referee_results, started, won
from test_archive import open_files, pack
from test_my_files import downloaded, upload
from test_referee import record, score_of, undone

from dynasty_nb import BANK, Edition, Game, Rules, bots, card, rule, shelf, ui
from dynasty_nb.referee import score_sheet
from dynasty_nb.referee.finished_games import list_finished_games, read_finished_game
from dynasty_nb.workspace import Workspace

GOODS = ["furs", "honey", "flax"]


def under(*extras, **options):
    return started(rules=Rules(extras=extras), edition=Edition.short(), **options)


def reopened(*extras, **options):
    return ui.referee(NAMES, Rules(extras=extras), Edition.short(), **options)


def kept_games():
    return [read_finished_game(path) for path in list_finished_games(Workspace.current())]


ON_SHELF = {extra.id: Rules(extras=[extra]) for extra in (shelf.contract, shelf.fortress, shelf.secret_goals)}
NEED_CARDS = {"contract", "widow", "runner_up"}


@pytest.mark.parametrize("name", [*sorted(example_rules().keys() - NEED_CARDS), *ON_SHELF])
def test_the_score_under_each_example_rule_is_the_engines(name):
    game = Game(3, (example_rules() | ON_SHELF)[name], Edition.short(), 1)
    bot = bots.make("random", 1)
    while not game.over:
        game.play(bot.choose(game.view(game.to_move)))
    results = referee_results(game)
    for fact in ("coins", "owners", "tricks", "winners", "scores", "marks", "memory"):
        assert getattr(results[-1].view, fact) == getattr(game, fact), fact
    told = [event for result in results for event in result.events if event.kind in ("say", "leader")]
    assert told == [event for event in game.events if event.kind in ("say", "leader")]
    assert not any(result.manual_rules for result in results)
    assert all(secret.value is None for result in results[:-1] for secret in result.board.secrets)


def test_a_fortress_is_drawn_changes_odds_and_dice_and_follows_undo_and_a_reload():
    referee = under(shelf.fortress)
    won(referee, "Olga", "Fortress")
    assert words(referee, "prompt-line") == "Fortress. Olga: Which city do you fortify?"
    click(referee, "target", "Yaroslavl")
    assert "Крепость +1" in markup(reopened(shelf.fortress, lang="ru"))
    click(referee, "question", "odds")
    assert "Yaroslavl: chance 10 in 31" in words(referee, "ruling")  # 10 pairs of dice win, 21 lose and 5 are tied
    click(referee, "question", "Keep")
    won(referee, "Ann", "City", "Yaroslavl", 4, 3)
    assert "both roll again" in words(referee, "prompt-line")
    for face in (4, 4):
        click(referee, f"die-{face}")
    assert score_of(referee).owners["yaroslavl"] == 1 and "Fortress +1" in markup(referee)
    undone(referee), undone(referee)
    assert score_of(referee).marks == {} and "Fortress +1" not in markup(referee)


def test_a_contract_is_asked_for_marked_and_foreseen_by_a_query():
    referee = started(rules=Rules(extras=[shelf.contract], hand_size=2))
    assert "Contract. Ann: How many tricks will you win?" in words(referee, "prompt-line")
    click(referee, "target", "2"), click(referee, "target", "1")
    won(referee, "Ann", "Treasure")
    assert "Bid 2, won 1" in words(referee, "mats")
    click(referee, "question", "Who pays")
    pick(referee, "action", "Treasure")
    assert "In all: Ann +400." in words(referee, "ruling")


def test_a_query_counts_the_tricks_and_does_not_set_the_game_up_again():
    @rule("setup")
    def poverty(table):
        table.pay(1, BANK, 290)

    referee = under(poverty, shelf.clock)
    click(referee, "question", "Who pays")
    pick(referee, "action", "Gift")
    assert "Olga pays Ann 10 coins" in words(referee, "ruling") and "Time" not in words(referee, "ruling")


def test_words_sealed_answers_and_the_lead_are_shown_in_russian():
    @rule("deal")
    def houses(table):
        for seat in table.seats:
            table.choose(
                seat, ["traders", "warlords"], "Your house?", "Выберите свой род.", options_ru=["купцы", "воеводы"]
            )

    extras = [houses, *example_rules()["sealed_bids"].extras, *example_rules()["poorest_leads"].extras]
    referee = ui.referee(NAMES, Rules(extras=extras), lang="ru")
    click(referee, "city", "Тверь"), click(referee, "city", "Псков")
    assert "Ann: Выберите свой род." in words(referee, "prompt-line")
    click(referee, "target", "купцы"), click(referee, "target", "воеводы")
    won(referee, "Ann", "Sealed bids", "20")
    assert "Ответы тайные" in words(referee, "prompt-line")
    click(referee, "target", "50")
    assert score_of(referee).coins == (300, 250) and "Poorest leads" in words(referee, "last-trick")


def test_secret_goals_are_asked_for_at_the_end_and_never_made_up():
    referee = under(shelf.secret_goals)
    assert "Ann, Olga each draw one of these" in words(referee, "last-trick")
    end_game(referee)
    assert "What did Ann draw?" in words(referee, "prompt-line") and not find_all(referee, "keep-secret")
    cities = Edition.short().cities
    click(referee, "target", cities["tver"].good.title())
    referee = reopened(shelf.secret_goals)
    assert "What did Olga draw?" in words(referee, "prompt-line") and not kept_games()
    click(referee, "target", next(good for good in GOODS if good != cities["yaroslavl"].good).title())
    assert score_of(referee).coins == kept_games()[0].coins == (600, 300)
    undone(referee)
    assert [secret.value for secret in score_of(referee).secrets] == [None, None]
    click(referee, "question", "Who pays")
    pick(referee, "action", "Time")
    assert "depends on the secret that Ann drew" in words(referee, "ruling")


def test_a_secret_is_asked_for_in_a_game_that_was_joined_or_whose_rules_changed():
    click(joined := reopened(shelf.secret_goals), "no-target")
    assert "What did Ann draw?" in words(end_game(joined), "prompt-line")
    won(referee := started(), "Ann", "Treasure")
    Rules(extras=[shelf.secret_goals]).save("agreement.toml")
    assert "What did Ann draw?" in words(end_game(referee), "prompt-line")


def test_a_secret_score_is_not_shown_until_it_is_known():
    @rule("score")
    def goal_counts(table, seat, score):
        return score + len(table.secrets(seat)["goal"])

    referee = under(shelf.secret_goals, goal_counts)
    assert "? pts" in words(referee, "mats") and not words(referee, "alert")
    end_game(referee)
    for _ in NAMES:
        click(referee, "target", "Flax")
    assert "? pts" not in words(referee, "mats") and score_of(referee).is_over


def test_a_secret_that_is_read_in_the_game_can_be_told_or_kept():
    @rule("setup")
    def deal_goods(table):
        left = GOODS.copy()
        for seat in table.seats:
            left.remove(table.deal_secret(seat, "good", left))

    @card(deck=["red 1"], en="Fair")
    def fair(table, winner):
        table.pay(BANK, winner, 10 * len(table.secrets(winner)["good"]))

    referee = under(deal_goods, fair)
    assert "each draw a different one" in words(referee, "last-trick")
    won(referee, "Olga", "Fair")
    assert len(find_all(referee, "target")) == 3
    click(referee, "keep-secret")
    assert score_of(referee).coins == (300, 300) and "Carry it out yourselves" in words(referee, "last-trick")
    won(referee, "Olga", "Fair", "Honey")
    won(referee, "Olga", "Fair")
    won(referee, "Ann", "Fair")
    assert score_of(referee).coins == (300, 400)
    assert [button.description for button in find_all(referee, "target")] == ["Furs", "Flax"]


def test_secrets_that_are_dealt_from_two_piles_in_turn_are_not_asked_for():
    @rule("setup")
    def two_piles(table):
        goods, rivers = GOODS.copy(), ["Volga", "Oka"]
        for seat in table.seats:
            goods.remove(table.deal_secret(seat, "good", goods))
            rivers.remove(table.deal_secret(seat, "river", rivers))

    held = score_of(under(two_piles)).secrets
    assert [(secret.draw, len(secret.options), secret.value) for secret in held] == [(0, 3, None), (1, 2, None)] * 2


def test_a_secret_that_counts_as_it_is_dealt_is_asked_for_at_once():
    @card(deck=["red 1"], en="Lottery")
    def lottery(table, winner):
        prize = table.deal_secret(winner, "ticket", [0, 5, 70])
        if table.choose(winner, ["cash"], may_pass=True):
            table.pay(BANK, winner, prize)

    referee = under(lottery)
    won(referee, "Ann", "Lottery", "cash")
    assert "What did Ann draw?" in words(referee, "prompt-line") and "0 coins" not in words(referee, "so-far")
    click(referee, "target", "70")
    assert score_of(referee).coins == (370, 300)
    click(referee, "question", "Who pays")
    pick(referee, "action", "Lottery")
    assert "cash" not in words(referee, "ruling")


def test_a_secret_card_is_still_a_card_after_a_reload():
    @rule("setup")
    def lucky_card(table):
        table.deal_secret(0, "card", [each for each in table.deck if each.value == 2][:2])

    @rule("trick")
    def lucky_pays(table, winner):
        table.pay(BANK, 0, table.secrets(0)["card"].value)

    won(under(lucky_card, lucky_pays), "Olga", "Treasure")
    click(referee := reopened(lucky_card, lucky_pays), "target")
    assert score_of(referee).coins == (302, 400)


def test_rules_that_need_the_cards_and_those_that_rely_on_them_are_left_to_the_players():
    @rule("deal", en="Count")
    def count(table):
        table.memory["reds"] = len(table.hand(0))

    @rule("trick", en="Bonus")
    def bonus(table, winner):
        table.pay(BANK, winner, table.memory["reds"])

    @rule("trick", en="Last card")
    def last_card(table, winner):
        table.pay(BANK, winner, sum(event.kind == "move" for event in table.events))

    @rule("lead", en="Lowest leads")
    def lowest(table, winner, leader):
        return min(table.trick, key=lambda play: play.card.value).seat

    won(referee := under(count, bonus, last_card, lowest), "Ann", "Treasure")
    assert words(referee, "last-trick").count("Carry it out yourselves") == 3 and score_of(referee).coins == (400, 300)
    click(referee, "question", "Who pays")
    pick(referee, "action", "Gift")
    assert "Olga pays Ann 20" in words(referee, "ruling") and "Last card: this rule depends" in words(referee, "ruling")


def test_a_game_ends_although_an_end_rule_is_left_to_the_players():
    @rule("end")
    def cards_left(table):
        table.pay(BANK, 0, len(table.hand(0)))

    referee = end_game(under(cards_left, shelf.secret_goals))
    click(referee, "target", "Grain"), click(referee, "target", "Furs")
    assert "Carry it out yourselves" in words(referee, "last-trick") and kept_games()[0].coins == (600, 300)


def test_a_rule_can_ask_on_joining_a_game_under_way():
    click(referee := reopened(shelf.contract), "no-target")
    click(referee, "target", "2"), click(referee, "target", "1")
    assert "Bid 2, won 0" in words(referee, "mats") and find_all(referee, "winner")


def test_marks_and_secrets_stay_with_their_players_when_one_leaves():
    referee = ui.referee(["Zoe", *NAMES], Rules(extras=[shelf.contract, shelf.secret_goals]))
    for city in ("Pskov", "Tver", "Yaroslavl"):
        click(referee, "city", city)
    for bid in "123":
        click(referee, "target", bid)
    click(referee, "correct"), click(referee, "remove-seat-0")
    assert score_of(referee).marks == {0: "Bid 2, won 0", 1: "Bid 3, won 0"}
    assert [(secret.number, secret.seat) for secret in score_of(referee).secrets] == [(1, 0), (2, 1)]


def test_a_record_of_format_3_opens():
    rules = Rules(extras=[shelf.fortress, shelf.secret_goals])
    started(rules=rules).close()
    shutil.copy(SAMPLES / "score-3.json", record())
    referee = ui.referee(NAMES, rules)
    assert "Fortress +1" in markup(referee) and "What did Olga draw?" in words(referee, "prompt-line")
    click(referee, "target", "Furs")
    assert kept_games()[0].coins == read_finished_game(SAMPLES / "refereed-1.json").coins


def test_a_finished_game_is_kept_once_follows_undo_and_corrections_and_outlasts_the_next():
    referee = end_game(under())
    (first,) = kept_games()
    undone(referee)
    assert kept_games() == []
    won(referee, "Ann", "Treasure"), won(referee, "Ann", "Time")
    click(referee, "correct")
    find(referee, "coins-1").value = 450
    click(referee, "correct")
    click(referee, "new_game")
    (game,) = kept_games()
    assert (game.id, game.scores, game.tricks, len(game.course)) == (first.id, (400, 450), 2, 2)
    end_game(under())
    assert len(kept_games()) == 2 and game in kept_games()


def test_a_finished_game_is_not_spoilt_by_changing_the_players_or_by_forgotten_entries(monkeypatch):
    won(referee := under(), "Ann", "Treasure")
    end_game(referee)
    before = kept_games()
    monkeypatch.setattr(score_sheet, "MAX_ENTRIES", 2)
    click(referee, "new_game"), undone(referee)
    click(referee, "correct"), click(referee, "add_player"), click(referee, "remove-seat-0")
    assert kept_games() == before and before[0].course


def test_a_finished_game_that_cannot_be_written_is_tried_again():
    referee = under()
    Path("home/refereed").write_text("a file in the way")
    assert "will try again" in words(end_game(referee), "alert")
    Path("home/refereed").unlink()
    click(referee, "new_game")
    assert len(kept_games()) == 1


def test_finished_games_are_listed_packed_merged_and_deleted(tmp_path, monkeypatch):
    end_game(under())
    games = kept_games()
    score = record().read_bytes()
    (packed,) = pack(app := open_files())
    assert "Ann, Olga" in words(app, "file-text") and "coins: 300, 300" in words(app, "file-text")
    _, content = downloaded(app, "refereed")
    for number, files in enumerate([{"all.zip": packed}, {"game.json": content}, {"score.json": score}]):
        monkeypatch.setenv("DYNASTY_HOME", str(tmp_path / str(number)))
        for _ in range(2):
            upload(app := open_files(), **files)
        assert kept_games() == games and len(find_all(app, "delete-refereed")) == 1
    click(app, "delete-refereed"), click(app, "delete-yes")
    assert kept_games() == []
    damaged = json.dumps(json.loads(content) | {"coins": [1]}).encode()
    assert "damaged" in upload(app, **{"game.json": damaged})
