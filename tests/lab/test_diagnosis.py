import pandas as pd
import pytest

from dynasty_nb import BANK, Edition, Rules, card, diagnose, rule, shelf
from dynasty_nb.lab.diagnosis.checks import MAX_CITY_ADVANTAGE
from dynasty_nb.lab.diagnosis.plots import ABOVE_FAIR_COLOUR, BELOW_FAIR_COLOUR, UNCLEAR_COLOUR, city_colours
from dynasty_nb.lab.diagnosis.style_bots import StyleBot
from dynasty_nb.lab.simulation import simulate

QUICK = {"edition": Edition.short(), "progress": False}


@card(replaces="gift")
def dud(table, winner):
    """Nothing happens."""


@rule("setup")
def head_start(table):
    table.pay(BANK, 1, 5000)


def with_a_gold_mine():
    data = Edition.short().to_data()
    data["goods"]["gold"] = {"track": [0, 3000]}
    data["cities"]["ustyug"]["good"] = "gold"
    return Edition.from_data(data)


def test_planted_faults_are_found_and_come_first():
    found = diagnose(Rules(extras=[dud, head_start]), games=45, **QUICK)
    assert {("strong_seat", "2"), ("runaway", "")} <= set(found.faults.index)
    assert found.cards["dead"].max() == 1 and ("dead_card", found.cards["dead"].idxmax()) in found.faults.index
    assert list(found.frame.index[: len(found.faults)]) == list(found.faults.index)
    assert found.faults["severity"].is_monotonic_decreasing and (found.faults["low"] > found.faults["limit"]).all()
    assert "Лидера не догнать" in found.html("ru")


def test_figures_that_the_rules_fix_come_out_exactly():
    found = diagnose(Rules(treasure=170), games=9, **QUICK)
    assert found.cards["coins"]["treasure"] == 170 and found.cards["dead"]["treasure"] == 0
    assert found.cards["led"].sum() == pytest.approx(1) and found.money["share"].sum() == pytest.approx(1)
    assert found.cities["games"].sum() == 27 and found.leader["wins"][1.0] == 1


def test_a_check_is_fine_only_if_its_whole_interval_is():
    found = diagnose(games=12, **QUICK)
    frame = found.frame
    spans = (frame["low"] < frame["limit"]) & (frame["limit"] < frame["high"])
    assert spans.any() and (spans == (frame["verdict"] == "doubt")).all() and "fine" in set(frame["verdict"])
    assert f"\n{spans.sum()} of the {len(frame)} checks gave no clear answer" in repr(found)
    for (kind, _), row in frame[frame["verdict"] == "fine"].iterrows():
        assert (
            not kind.endswith("_city")
            or 1 / 3 - MAX_CITY_ADVANTAGE <= row["low"] <= row["high"] <= 1 / 3 + MAX_CITY_ADVANTAGE
        )
    for table in (found.cards, found.cities, found.money, found.leader, found.styles):
        ends = table[["low", "high"]].dropna()
        assert ((ends["low"] >= 0) & (ends["low"] < ends["high"]) & (ends["high"] <= 1)).all()


def test_the_map_colours_a_city_only_if_it_is_clearly_off_a_fair_share():
    cities = pd.DataFrame({"low": [0.34, 0.2, 0.01, 0.1], "high": [0.5, 0.9, 0.4, 0.3]}, list("abcd"))
    assert list(city_colours(cities, 1 / 3).values()) == [
        ABOVE_FAIR_COLOUR,
        UNCLEAR_COLOUR,
        UNCLEAR_COLOUR,
        BELOW_FAIR_COLOUR,
    ]
    found = diagnose(games=3, **QUICK)
    assert found.cities["wins"].nunique() > 1 and set(city_colours(found.cities, 1 / 3).values()) == {UNCLEAR_COLOUR}


def test_the_taxes_count_for_the_yarlyk():
    data = Edition.short().to_data()
    taxed, free = (
        diagnose(edition=Edition.from_data(data | {"tax": rates}), games=6, progress=False) for rates in ([50], [0])
    )
    assert taxed.cards["coins"]["yarlyk"] > 0 == free.cards["coins"]["yarlyk"]


def test_a_fair_share_is_reckoned_by_team():
    found = diagnose(Rules(extras=[shelf.teams]), games=6, **QUICK).frame["limit"]
    assert list(found["strong_seat"].sort_index()) == pytest.approx([0.3, 0.55, 0.3]) and found["runaway", ""] == 0.75
    edges = simulate(6, rules=Rules(extras=[shelf.teams]), **QUICK).frame["seat_advantage"]
    assert set(edges) == {-0.25, 0.25}


def test_a_rule_written_for_three_leaves_out_the_table_of_two():
    @rule("setup")
    def third_seat(table):
        table.pay(BANK, 2, 900)

    found = diagnose(Rules(extras=[third_seat]), games=3, **QUICK)
    assert list(found.length.index) == [3, 4, 5, 6] and "fails with 2 players" in repr(found)


def test_a_game_that_never_ends_is_a_fault():
    found = diagnose(games=9, max_tricks=2, **QUICK)
    assert found.faults.index[0] == ("unfinished", "") and "nan" not in repr(found)


def test_the_styles_keep_to_their_names():
    def raised_for(style):
        game = simulate(1, [StyleBot(style), "steady"], Rules(start_coins=9000), **QUICK).game(0)
        return {
            event.action
            for event in game.events
            if event.kind == "trick" and any(play.seat == 0 and play.points for play in event.plays)
        }

    assert (raised_for("never_raise"), raised_for("rush_time"), raised_for("only_yarlyk")) == (
        set(),
        {"time"},
        {"yarlyk"},
    )


@pytest.mark.slow
def test_a_start_city_that_wins_is_found():
    assert ("strong_city", "ustyug") in diagnose(edition=with_a_gold_mine(), games=300, progress=False).faults.index


@pytest.mark.slow
def test_a_simple_style_that_wins_is_found():
    found = diagnose(Rules(city_tokens="one"), Edition.long(), 300, progress=False)
    assert {("style", "never_raise"), ("drags", ""), ("dead_card", "campaign")} <= set(found.faults.index)


@pytest.mark.slow
def test_a_sound_box_has_no_fault():
    found = diagnose(games=450, progress=False)
    assert found.faults.empty and "No fault was found" in repr(found)
