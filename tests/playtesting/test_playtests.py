"""`playtests`: real games are measured as simulated ones are."""

import json
import math
import shutil
import sys
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from clicks import click
from helpers import SAMPLES, example_rules
from refereeing import NAMES, end_game, keep_score, started, won

from dynasty_nb import BANK, DynastyError, Edition, Game, Rules, playtests, rule, shelf, simulate, ui
from dynasty_nb.engine.history.branch import continue_with_rules
from dynasty_nb.files.saves import SaveMetadata, write_game
from dynasty_nb.workspace import Workspace

QUICK = {"bot_games": 4, "progress": False}
VARIANTS = {
    "plain": Rules(),
    "winner pays": Rules(raise_paid_by="winner", raising="auction"),
    "teams": Rules(extras=[shelf.teams]),
    "fortress": Rules(extras=[shelf.fortress]),
    "loan": example_rules()["loan"],
    "goals": Rules(extras=[shelf.secret_goals]),
}


@cache
def runs(variant="plain", players=4):
    return simulate(2, "random", VARIANTS[variant], Edition.short(), players=players, progress=False)


def reasons(result):
    return result.left_out["reason"].tolist()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_game_its_save_and_its_score_give_the_row_that_simulate_gave(variant):
    expected = runs(variant).frame.drop(columns="bots")
    games = [runs(variant).game(number) for number in range(2)]
    for number, game in enumerate(games):
        game.save(f"{number}.json")
    for given in (games, "."):
        frame = playtests(given, extras=VARIANTS[variant].extras).frame
        assert list(frame.columns) == list(runs(variant).frame.columns)
        pd.testing.assert_frame_equal(frame.drop(columns="bots"), expected)
    scored = playtests([keep_score(game).path for game in games], extras=VARIANTS[variant].extras).frame
    unknown = ["seed", "moves", "fingerprint", *(["leader_wins", "lead_changes"] if variant == "goals" else [])]
    assert scored[unknown].isna().all(axis=None)
    pd.testing.assert_frame_equal(scored.drop(columns=["bots", *unknown]), expected.drop(columns=unknown))


def test_by_default_it_takes_what_people_have_finished_and_names_the_rest():
    first, second = (runs().game(number) for number in range(2))
    autosaves = Workspace.current().autosaves
    for game, metadata in [
        (first, SaveMetadata(bots=[None, "steady", None, None], over=True)),
        (first, SaveMetadata(bots=[None] * 4, over=True)),
        (second, SaveMetadata(bots=["steady"] * 4, over=True)),
        (second, SaveMetadata(bots=[None] * 4, over=True, is_copy=True)),
        (second.after(9), SaveMetadata(bots=[None] * 4)),
    ]:
        write_game(game, autosaves.create().path, metadata)
    autosaves.create().path.write_text("{")
    keep_score(second)
    result = playtests(**QUICK)
    assert result.frame["coins"].tolist() == [first.coins, second.coins] and len(result.left_out) == 5
    for reason in ("same game as", "Only bots", "practice copy", "not finished"):
        assert reason in result.html("en") and reason in repr(result)
    assert "Играли только боты" in result.html("ru")


def test_games_under_other_conditions_are_compared_with_their_own_bots():
    games = [runs("fortress").game(0), runs(players=2).game(0), runs().game(0), runs().game(1)]
    result = playtests(games, bots="random", **QUICK)
    assert result.games["group"].tolist() == [1, 2, 0, 0]
    for group, game in zip(result.groups, [games[2], *games[:2]], strict=True):
        plan = group.simulated.plan
        assert (plan.rules, plan.edition, len(plan.bots)) == (game.rules, game.edition, len(game.seats))
    dots = result.plot("ru").subfigs[0].axes[0].lines[0].get_xdata()
    assert list(dots) == [games[2].tricks, games[3].tricks]


def test_a_files_own_rules_are_looked_for_in_the_notebook(monkeypatch):
    @rule("trick", en="<b>$\\bad$")
    def pocket_money(table, winner):
        table.pay(BANK, winner, 5)

    game = simulate(1, "random", Rules(extras=[pocket_money]), Edition.short(), progress=False).game(0)
    game.save("game.json")
    files = ["game.json", keep_score(game).path]
    assert ["pocket_money" in reason for reason in reasons(playtests(files))] == [True, True]
    monkeypatch.setattr(sys.modules["__main__"], "pocket_money", pocket_money, raising=False)
    result = playtests(files, **QUICK)
    assert len(result.frame) == 2 and "&lt;b&gt;" in result.html()


def test_what_the_referee_has_not_seen_is_missing():
    click(joined := ui.referee(NAMES), "no-target")
    won(joined, "Ann", "Treasure")
    end_game(joined)
    row = playtests().frame.iloc[0]
    assert (row["winners"], row["margin"]) == ((0,), 100)
    assert all(math.isnan(row[name]) for name in ("tricks", "idle", "lead_changes", "seat_advantage", "tax_mid"))


def test_whatever_cannot_be_measured_is_named():
    won(referee := started(), "Ann", "Treasure")
    Rules(gift=5).save("agreement.toml")
    end_game(referee)
    branch = continue_with_rules(runs().game(0).after(20), Rules(gift=5))
    while not branch.over:
        branch.play(branch.legal_moves()[0])
    old = json.loads((SAMPLES / "score-2.json").read_text())
    old["entries"][-1]["is_over"] = True
    Path("old.json").write_text(json.dumps(old))
    Path("empty").mkdir()
    given = {
        "changed during the game": referee._sheet.path,
        "began from a set position": branch,
        "not finished": SAMPLES / "score-1.json",
        "is not finished": Game(),
        "does not say which rules": "old.json",
        "no JSON files": "empty",
        "no file": "missing.json",
    }
    result = playtests(given.values())
    assert [part in reason for part, reason in zip(given, reasons(result), strict=True)] == [True] * len(given)
    assert "No game could be measured" in result.html()


def test_a_friends_data_folder_gives_its_games():
    folder = Path("friend")
    (folder / "games").mkdir(parents=True)
    (folder / "written.json").write_text("{}", encoding="utf-8")
    runs().game(0).save(folder / "games" / "one.json")
    result = playtests(folder, **QUICK)
    assert (len(result.frame), reasons(result)) == (1, [])


def test_with_no_games_it_says_so():
    result = playtests()
    assert "no finished games yet" in result.html() and "no finished games yet" in repr(result)
    assert list(result.frame.columns) == list(runs().frame.columns)
    with pytest.raises(DynastyError, match="no finished game to plot"):
        result.plot()


def test_a_finished_game_of_format_1_opens():
    shutil.copy(SAMPLES / "refereed-1.json", "game.json")
    assert playtests("game.json").frame[["bots", "tricks"]].to_numpy().tolist() == [[("Ann", "Olga"), 2]]
