"""A dispute whose switch declares no story and no example."""

import pytest
from clicks import click, find_all, markup

from dynasty_nb import ui
from dynasty_nb.teach.tutorial.disputes import Dispute, load_disputes
from dynasty_nb.ui.panels.dispute import dispute_html


@pytest.fixture
def bare(monkeypatch):
    dispute = Dispute(id="raising", rule=load_disputes()["raising"].rule)
    monkeypatch.setitem(load_disputes(), "raising", dispute)
    return dispute


def test_it_shows_a_position_only_when_the_user_asks_to_try_moves(bare):
    panel = ui.dispute("raising")
    assert len(find_all(panel, "choose")) == len(bare.readings) and not find_all(panel, "outcome")
    assert "<p></p>" not in markup(panel) and "<img" not in panel.static_html()
    click(panel, "own_moves")
    assert find_all(panel, "option")
    click(panel, "show_example")
    assert not find_all(panel, "outcome")


def test_it_has_a_figure_and_no_story(bare):
    assert dispute_html.dispute_figure(bare, "en").width > 0 and dispute_html.background_html(bare, "en") == ""
