"""Comparisons that stop by themselves, and what they say."""

import csv
from pathlib import Path

import numpy as np
import pytest

from dynasty_nb import DynastyError, Edition, Rules, compare, shelf, simulate
from dynasty_nb.lab import runner, statistics
from dynasty_nb.lab.comparison import SEEDS_BETWEEN_CHECKS
from dynasty_nb.lab.measures import Measure
from dynasty_nb.lab.statistics import ALPHA, estimate_difference, is_settled

QUICK = {"edition": Edition.short(), "progress": False}


def test_auto_stops_at_a_batch_once_all_is_settled():
    result = compare(Rules(), Rules(), "auto", seconds=3600, **QUICK)
    assert result.games == SEEDS_BETWEEN_CHECKS and set(result.frame.verdict) == {"negligible"}


def test_the_count_repeats_a_comparison_that_ran_out_of_time():
    first = compare(Rules(), Rules(raise_price=50), "auto", seconds=0.3, **QUICK)
    runner.clear_game_cache()
    assert first.frame.equals(compare(Rules(), Rules(raise_price=50), first.games, **QUICK).frame)


def wrong_tables(stops, tables, measures=3, most=30 * SEEDS_BETWEEN_CHECKS):
    """The share of tables that say up or down anywhere, when the sides differ in nothing."""
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(tables):
        pairs = rng.random((measures, 2, most)) < 1 / 3
        games = next(
            (n for n in range(SEEDS_BETWEEN_CHECKS, most, SEEDS_BETWEEN_CHECKS) if stops(pairs[:, :, :n])), most
        )
        wrong += any(
            estimate_difference(*pair[:, :games], Measure(0.01), measures).verdict in ("up", "down") for pair in pairs
        )
    return wrong / tables


@pytest.mark.slow
def test_stopping_early_keeps_the_error_rate_where_plain_peeking_does_not(monkeypatch):
    """Stopping at the first measure that is settled is more eager than `compare`, which waits for all."""
    monkeypatch.setattr(statistics, "_games_needed", lambda *_: np.nan)  # it is slow, and no verdict depends on it

    def by_our_bound(pairs):
        return any(is_settled(*pair, Measure(0.01), len(pairs)) for pair in pairs)

    def by_peeking(pairs):
        return any(estimate_difference(*pair, Measure(0.01), len(pairs)).verdict != "inconclusive" for pair in pairs)

    assert 0 < wrong_tables(by_our_bound, 2000) <= ALPHA
    assert wrong_tables(by_peeking, 200) > 2 * ALPHA


@pytest.mark.parametrize("truth", [0, 0.025, 0.05, 0.1])
def test_the_games_needed_settle_about_four_cases_in_five(truth):
    rng, settled = np.random.default_rng(0), []
    for _ in range(200):
        base, variant = rng.normal([[0], [truth]], 0.45, (2, 12_000))
        first = estimate_difference(base[:300], variant[:300], Measure(0.05), 10)
        if first.verdict == "inconclusive":
            games = int(first.games_needed)
            settled.append(
                estimate_difference(base[:games], variant[:games], Measure(0.05), 10).verdict != "inconclusive"
            )
    assert np.mean(settled) >= 0.75


def test_a_side_may_name_files_in_either_order():
    Edition.short().save("short.toml")
    Rules(gift=0).save("ours.toml")
    expected = simulate(2, rules=Rules(gift=0), **QUICK).frame
    for side in [(Rules(gift=0), "short.toml"), ["short.toml", "ours.toml"]]:
        assert compare(Rules(), side, 2, skill=False, progress=False).variant.frame.equals(expected)


@pytest.mark.parametrize("side", [[Rules(gift=0), Rules(gift=9)], (Edition.short(), Edition.long()), []])
def test_what_is_not_one_side_is_refused(side):
    with pytest.raises(DynastyError, match="variant: A side is one set of rules"):
        compare(Rules(), side, 2, **QUICK)


def test_words_come_first_then_the_plot_then_the_table():
    result = compare(Edition.default(), Rules(raise_price=50, extras=shelf.ALL[:1]), 12, skill=False, **QUICK)
    parts = ["Base: the default rules; the full game", shelf.ALL[0].name.en, "a game lasts", "<img", "<table"]
    places = list(map(result.html().index, parts))
    assert places == sorted(places)
    row, pane = result.frame.loc["tricks"], result.plot().axes[0]
    assert list(pane.lines[1].get_xdata()) == [row.low, row.high]


def test_there_is_a_next_example():
    result = compare(Rules(), Rules(gift=90), 6, skill=False, **QUICK)
    assert [result.example(skip).base.seed for skip in (0, 1)] == [f"0/{number}" for number in result.altered[:2]]
    assert result.example(len(result.altered)) is None


def test_a_table_for_people_names_the_rules_and_suits_a_russian_excel():
    result = compare(Rules(), Rules(raise_price=50), 4, measures={"=1+1": lambda game: -1.5}, **QUICK)
    result.to_csv("out.csv", lang="ru")
    rows = list(csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines(), delimiter=";"))
    assert rows[1][0].startswith("Стало:") and "— 50" in rows[1][0]
    assert ["'=1+1", "-1,5", "-1,5", "0,00"] in [row[:1] + row[2:5] for row in rows]
    assert not any(cell.startswith("'") for row in rows for cell in row[1:])


def test_the_long_game_bears_the_author_out():
    edition = Edition.long()
    assert len(edition.timeline) == 40 and edition.deck == Edition.default().deck
    options = {"edition": edition, "skill": False, "progress": False}
    steep = Rules(tax_rises="on_takeover")
    options["measures"] = {"stuck": lambda game: sum(event.kind == "ceiling" for event in game.outcomes)}
    frame = compare(steep, steep.replace(tax_reset="on_loss"), 20, **options).frame
    assert frame.base["tax_mid"] > 44 and frame.verdict["tax_mid"] == frame.verdict["stuck"] == "down"


def test_a_time_limit_is_not_ignored_beside_a_fixed_count():
    with pytest.raises(DynastyError, match="leave seconds out"):
        compare(Rules(), Rules(gift=50), 10, seconds=5, **QUICK)
