import asyncio
from pathlib import Path

import psutil
import pytest
from clicks import click, find, find_all, lit_cities, pick, words

from dynasty_nb import Edition, Rules, rule, shelf, ui
from dynasty_nb.engine.rules import SETTINGS
from dynasty_nb.text import language
from dynasty_nb.ui.panels.lab import experiment


def settings_shown(lab):
    return [name for name in SETTINGS if find_all(lab, f"set-{name}")]


@pytest.fixture
def lab():
    return ui.lab(Rules(treasure=500), Edition.short(), games=4)


def test_only_what_was_changed_is_shown():
    lab = ui.lab()
    click(lab, "find_out")
    assert settings_shown(lab) == [] and "The two sides are the same" in words(lab)
    Rules(campaign="relay").save("agreement.toml")
    pick(lab, "variant-more", "Gift")
    assert settings_shown(lab) == ["campaign", "gift"]


def test_by_default_it_plays_until_settled_on_all_cores(monkeypatch):
    calls, compare = [], experiment.compare

    def noted(base, variant, games, **options):
        calls.append((games, options["seconds"], options["jobs"]))
        return compare(base, variant, 1, progress=False)

    monkeypatch.setattr(experiment, "compare", noted)
    click(ui.lab(Rules(gift=0)), "find_out")
    assert calls == [("auto", 60, -1)]


def test_an_answer_says_when_the_settings_have_left_it_behind(lab):
    click(lab, "find_out")
    assert "4 games on each side" in words(lab, "results")
    for treasure in (500, 400, 500):
        find(lab, "set-treasure").value = treasure
        assert ("have changed since" in words(lab)) == (treasure != 500)


def test_either_side_may_be_any_agreement_shelf_rule_or_box(lab):
    Rules(gift=33).save("granny.toml")
    pick(lab, "base-start", "granny.toml")
    pick(lab, "base-more", shelf.tithe.name.en)
    pick(lab, "box", "Full game")
    click(lab, "find_out")
    base, variant = words(lab, "results").split("Variant:")
    assert all(part in base for part in ("— 33", shelf.tithe.name.en, "the full game")) and "the short game" in variant
    Path("granny.toml").write_text("gift = ", encoding="utf-8")
    click(lab, "find_out")
    assert "granny.toml" in words(lab, "alert") and "have changed since" in words(lab)


def test_examples_follow_one_another_and_open_on_both_sides(lab):
    click(lab, "find_out")
    click(lab, "next_example")
    assert "Example 2 of" in words(lab)
    games = []
    for side in ("base", "variant"):
        click(lab, f"step_{side}")
        games.append(lab._subpage.panel.game)
        click(lab, "back")
    assert [game.rules.treasure for game in games] == [100, 500] and games[0].moves == games[1].moves


@pytest.mark.slow
def test_it_diagnoses_sweeps_and_exports(lab):
    pick(lab, "question", "What is wrong")
    click(lab, "find_out")
    assert "We examined" in words(lab, "results") and not find_all(lab, "base-start")
    pick(lab, "question", "What does a number")
    pick(lab, "variant-more", shelf.clock.name.en)
    pick(lab, "number", "Tricks to a step")
    click(lab, "find_out")
    click(lab, "export")
    assert "Tricks to a step" in Path("results-1.csv").read_text(encoding="utf-8-sig").splitlines()[0]


def test_a_tuned_number_can_be_played(lab):
    pick(lab, "question", "Which number")
    pick(lab, "measure", "Unfinished")
    find(lab, "tune-target").value = 0
    click(lab, "find_out")
    assert "from 0.0% to 2.0%" in words(lab, "results") and "The value 0 comes closest" in words(lab, "results")
    click(lab, "use_tuned")
    assert find(lab, "set-raise_price").value == 0 and "have changed since" not in words(lab)
    click(lab, "play_this")
    assert lit_cities(lab) and lab._subpage.panel.game.rules == Rules(treasure=500, raise_price=0)


def test_a_house_rules_tuned_number_goes_into_the_form(lab):
    pick(lab, "question", "Which number")
    pick(lab, "variant-more", shelf.clock.name.en)
    pick(lab, "number", "Tricks to a step")
    pick(lab, "measure", "Unfinished")
    find(lab, "tune-target").value = 0
    click(lab, "find_out")
    click(lab, "use_tuned")
    assert lab._variant.rules.extras == (shelf.clock.using(every=5),)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def test_its_process_runs_in_the_panels_language():
    @rule("setup")
    def note_language(table):
        Path("language.txt").write_text(language())

    async def scene():
        lab = ui.lab(Rules(extras=[note_language]), Edition.short(), games=1, lang="ru")
        click(lab, "find_out")
        await until(lambda: find_all(lab, "export"))
        lab.close()

    asyncio.run(scene())
    assert (language(), Path("language.txt").read_text()) == ("en", "ru")


@pytest.mark.parametrize("way_out", ["language", "close"])
def test_a_run_that_is_cut_short_leaves_no_process(way_out):
    others = set(psutil.Process().children())

    def started():
        return set(psutil.Process().children()) - others

    async def scene():
        Rules(gift=0).save("agreement.toml")
        app = ui.app(lang="en")
        click(app, "tab-lab")
        click(app, "find_out")
        await until(started)
        app.close() if way_out == "close" else click(app, "to-ru")
        await until(lambda: not started())

    asyncio.run(scene())
