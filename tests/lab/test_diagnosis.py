import numpy as np
import pandas as pd
import pytest

from dynasty_nb import BANK, Edition, Rules, card, diagnose, rule, shelf
from dynasty_nb.lab.diagnosis.checks import MAX_CITY_ADVANTAGE
from dynasty_nb.lab.diagnosis.frames import late_cards_frame
from dynasty_nb.lab.diagnosis.plans import RecordingPlan
from dynasty_nb.lab.diagnosis.plots import ABOVE_FAIR_COLOUR, BELOW_FAIR_COLOUR, UNCLEAR_COLOUR, city_colours
from dynasty_nb.lab.diagnosis.report import Diagnosis, _split_by_seed
from dynasty_nb.lab.plan import Plan
from dynasty_nb.lab.runner import run_plans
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


def recorded(rules, games=3):
    """The table of the cards' halves, and the games behind it."""
    plan = RecordingPlan(**vars(Plan.from_arguments("steady", rules, Edition.short(), 0)))
    frame = run_plans([plan], games, 1, False, lambda frames: frames[0])
    return late_cards_frame(frame, ["campaign", "treasure"], 0.05), [plan.play(number) for number in range(games)]


def test_the_halves_agree_with_a_count_of_the_campaigns_that_had_no_battle():
    table, games = recorded(Rules(), 40)
    late = []
    for game in games:
        events = game.events
        tricks = [(event, events[at + 1]) for at, event in enumerate(events) if event.kind == "trick"]
        late += [then.kind == "lapse" for won, then in tricks[(len(tricks) + 1) // 2 :] if won.action == "campaign"]
    assert 0 < table["dead_late"]["campaign"] == pytest.approx(sum(late) / len(late))
    assert recorded(Rules(campaign="relay"), 10)[0]["dead_late"]["campaign"] == 0


@rule("trick")
def counts_tricks(table, winner):
    table.memory["tricks"] = table.memory.get("tricks", 0) + 1


@rule("deal")
def pays_at_each_deal(table):
    table.memory["deals"] = table.tricks
    table.pay(BANK, 0, 1)


@pytest.mark.parametrize(
    ("effect", "dead"),
    [
        (lambda table, winner: table.memory.setdefault("forts", set()).add(table.tricks), 0),
        (lambda table, winner: table.memory.setdefault("arrays", []).append(np.arange(2)), 0),
        (lambda table, winner: table.draw(winner), 0),
        (lambda table, winner: table.mark("tver", table.tricks), 0),
        (lambda table, winner: table.mark("tver", None), 1),
        (lambda table, winner: table.memory.setdefault("forts", []), 1),
        (lambda table, winner: table.pay(BANK, winner, 0), 1),
    ],
)
def test_what_a_users_card_does_is_told_from_what_other_rules_do(effect, dead):
    table, _ = recorded(Rules(extras=[counts_tricks, card(replaces="treasure")(effect), pays_at_each_deal]))
    assert list(table.loc["treasure", ["dead_early", "dead_late"]]) == [dead, dead]


def test_a_users_card_that_runs_out_of_things_to_do_dies_late():
    @card(deck=[f"{colour} {value}" for colour in ("red", "blue") for value in range(1, 7)], en="Claim", ru="Заявка")
    def claim(table, winner):
        if table.tricks < 14:
            table.memory["claimed"] = table.tricks

    found = diagnose(Rules(extras=[claim]), games=18, players=2, max_tricks=24, progress=False)
    assert ("dies_late", "claim") in found.faults.index and ("dead_card", "claim") not in found.faults.index
    assert "“Claim” stops working late" in repr(found) and "«Заявка» к концу" in " ".join(found._paragraphs("ru"))


@pytest.mark.slow
def test_campaign_dies_late_under_the_default_rules():
    """These are the games that `diagnose()` records, without those of the styles and of other tables."""
    plan = RecordingPlan(**vars(Plan.from_arguments(None, None, None, 0)))
    games = pd.concat(run_plans(_split_by_seed(plan), 300, 1, False, list))
    found = Diagnosis(plan, games, {}, {})
    assert list(found.faults.index) == [("dies_late", "campaign")]
    assert found.late_cards["dead_early"]["campaign"] < 0.2


def test_the_bots_and_the_spread_are_those_of_the_games_played():
    found = diagnose(games=12, bots="random", players=2, **QUICK)
    lengths = sorted(
        n for part in range(3) for n in simulate(4, ["random"] * 2, seed=f"0/{part}", **QUICK).frame.tricks
    )
    assert sorted(found.tricks) == lengths and list(found.spread.loc[2]) == [lengths[at] for at in (0, 1, 5, 10, 11)]
    assert f"from {lengths[1]} to {lengths[10]}. The shortest took {lengths[0]}," in repr(found)
    assert "The bots were: Random, Random." in repr(found) and "thoughtful player" not in repr(found)
    histogram = next(axes for axes in found.plot().axes if axes.get_ylabel() == "Games")
    assert sum(histogram.containers[0].datavalues) == 12
    assert found.styles.equals(diagnose(games=12, players=2, **QUICK).styles)


def test_the_styles_keep_to_their_names():
    def raised_for(style):
        game = simulate(1, [style, "steady"], Rules(start_coins=9000), **QUICK).game(0)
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
    found = diagnose(Rules(campaign="relay"), games=450, progress=False)
    assert found.faults.empty and "No fault was found" in repr(found)
    assert found.frame["verdict"]["dies_late", "campaign"] == "fine"
