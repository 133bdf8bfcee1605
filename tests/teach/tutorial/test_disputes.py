import re
from pathlib import Path

import pytest
from clicks import click, find, find_all, words
from helpers import ARTICLE_SWITCHES

from dynasty_nb import Rules, play, ui
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.lab.verdicts import load_findings, plain_verdict_text, switch_verdicts
from dynasty_nb.teach.tutorial.disputes import Dispute, load_disputes
from dynasty_nb.ui.panels.dispute import dispute_html

every_switch = pytest.mark.parametrize("id", SWITCHES)
every_example = pytest.mark.parametrize(
    "id", [id for id, dispute in load_disputes().items() if dispute.moves or id in ARTICLE_SWITCHES]
)


def ticked(panel):
    return [at for at, button in enumerate(find_all(panel, "choose")) if "✓" in button.description]


@every_example
def test_each_reading_gives_the_example_another_result(id):
    games = load_disputes()[id].play_games("en")
    assert set(load_disputes()[id].moves) == {move for game in games for move in game.moves}, "a move is never legal"
    assert len({repr((game.coins, game.owners, game.tax, game.battles)) for game in games}) == len(SWITCHES[id])
    assert all(game.phase == "bid" for game in games) and all(
        entry.clauses for entry in load_disputes()[id].differing_entries("ru")
    )


@every_example
def test_the_pieces_shown_differ_and_a_map_is_shown_only_if_it_does(id):
    dispute = load_disputes()[id]
    games = dispute.play_games("en")
    assert len({dispute_html._position_picture(dispute, game, games, "en").description for game in games}) == len(games)
    assert "map" not in dispute.shows or len({repr(game.owners) for game in games}) == len(games)
    assert "trick" in dispute.shows or dispute.rule not in ("action", "raise", "follow")
    assert ui.plot_dispute(id).texts


@every_switch
@pytest.mark.parametrize("lang", ["en", "ru"])
def test_whether_it_matters_is_one_plain_sentence(id, lang):
    for sentence in dispute_html.verdict_sentences(load_disputes()[id], lang):
        assert re.fullmatch(r"[^.→⚠_]+\.", sentence) and not re.search(r"(board|deck|поле|колода) \d", sentence)


def test_the_sentence_comes_from_the_study():
    assert plain_verdict_text("action_from", "winner", "en").endswith("games get about 30 tricks longer.")
    assert "hardly notice" in plain_verdict_text("clash_tie", "defender", "en")
    assert "luck counts for more" in plain_verdict_text("raising", "auction", "en")


def test_a_switch_needs_no_story_example_or_study(monkeypatch):
    monkeypatch.setitem(load_disputes(), "clash_tie", Dispute(id="clash_tie", rule="clash"))
    monkeypatch.delitem(load_findings(), ("clash_tie", "defender"))
    panel = ui.dispute("clash_tie")
    assert "If the defender wins ties, the game may change, but by how much has not been measured yet." in words(panel)
    assert "not been measured" in repr(switch_verdicts("clash_tie", {}, "en"))
    assert ui.plot_dispute("clash_tie").texts
    click(panel, "own_moves")
    click(panel, "option")
    find_all(panel, "choose")[1].click()
    assert Rules.load("agreement.toml") == Rules(clash_tie="defender")


def test_nothing_is_ticked_until_someone_chooses_that_very_dispute():
    raising, tie = ui.dispute("raising"), ui.dispute("clash_tie", story=False)
    assert ticked(raising) == ticked(tie) == []
    find_all(raising, "choose")[0].click()
    assert (ticked(raising), ticked(tie)) == ([0], []) and Rules.load("agreement.toml") == Rules()
    find(ui.agreement(lang="ru"), "set-gift").value = 40
    assert ticked(ui.dispute("raising")) == [0] and ticked(tie) == []
    Rules(clash_tie="defender").save("agreement.toml")
    assert (ticked(raising), ticked(tie)) == ([], [1])


def test_with_no_story_it_shows_a_position_only_when_asked():
    panel = ui.dispute("raising", story=False)
    assert "The article" not in words(panel) and not find_all(panel, "outcome")
    click(panel, "own_moves")
    assert find_all(panel, "option")
    click(panel, "show_example")
    assert not find_all(panel, "outcome")


def test_trying_moves_and_choosing_a_reading():
    form, panel = ui.agreement(), ui.dispute("follow_colour")
    click(panel, "own_moves")
    click(panel, "option", "♥3 Merchant")
    click(panel, "option", "♠1 City")
    assert "you must play red" in words(panel, "turn")
    find_all(panel, "choose")[1].click()
    assert Rules.load("agreement.toml") == Rules(follow_colour=False) and find(form, "set-follow_colour").value is False
    find(form, "set-gift").value = 40
    assert play(rules="agreement.toml").game.rules == Rules(follow_colour=False, gift=40)
    click(form, "print_sheet")
    assert "Take 40 coins from each rival" in Path("agreement.html").read_text(encoding="utf-8")


def test_an_agreement_that_cannot_be_read_is_not_overwritten():
    Path("agreement.toml").write_text("gifts = 3")
    panel = ui.dispute("campaign")
    click(panel, "choose")
    assert "Did you mean “gift”" in words(panel, "alert") and Path("agreement.toml").read_text() == "gifts = 3"
