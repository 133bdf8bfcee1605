import asyncio
import base64
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from clicks import click, find, find_all, lit_cities, markup, pick, words
from helpers import ROOT

from dynasty_nb import Edition, Rules, rule, shelf, ui
from dynasty_nb.engine.rules import SETTINGS
from dynasty_nb.lab import comparison
from dynasty_nb.text import language


def settings_shown(lab):
    return [name for name in SETTINGS if find_all(lab, f"set-{name}")]


def offered_csv(panel):
    return base64.b64decode(re.search(r'download="results.csv" href="data:[^,]+,([^"]+)', markup(panel))[1])


@pytest.fixture
def lab():
    return ui.lab(Rules(treasure=500), Edition.short(), games=4)


def test_only_what_was_changed_is_shown():
    lab = ui.lab()
    click(lab, "find_out")
    assert settings_shown(lab) == [] and "Press one of the suggested changes" in words(lab, "alert")
    Rules(campaign="relay").save("agreement.toml")
    pick(lab, "variant-more", "Gift")
    assert settings_shown(lab) == ["campaign", "gift"]


@pytest.mark.parametrize(
    ("label", "rules"),
    [
        ("50 instead of 100", Rules(raise_price=50)),
        ("300 instead of 100", Rules(treasure=300)),
        ("auction", Rules(raising="auction")),
        (shelf.trumps.name.en, Rules(extras=[shelf.trumps])),
    ],
)
def test_a_suggested_change_takes_one_press_and_can_be_taken_back(label, rules):
    click(lab := ui.lab(), "suggestion", label)
    assert lab._form.read().variants == ((Rules(), Edition.default()), (rules, Edition.default()))
    assert not find_all(lab, "suggestion")
    click(lab, "variant-undo")
    assert lab._form.variant.rules == Rules() and len(find_all(lab, "suggestion")) == 4 and not settings_shown(lab)


def test_a_switch_that_is_picked_is_changed_and_a_number_asks_for_a_value():
    pick(lab := ui.lab(), "variant-more", "Gift")
    click(lab, "find_out")
    assert "Enter another value" in words(lab, "alert")
    pick(lab, "variant-more", "When to raise")
    assert lab._form.variant.rules == Rules(raising="auction") and not words(lab, "alert")


def test_a_field_blocks_only_the_question_that_it_belongs_to(lab):
    click(lab, "question-tune")
    find(lab, "tune-target").value = "many"
    click(lab, "find_out")
    assert "The value that you want" in words(lab, "alert")
    click(lab, "question-sweep")
    assert lab._form.read_to_run().search.target is None and not words(lab, "alert")
    find(lab, "sweep-to").value = -1
    click(lab, "question-compare")
    click(lab, "lab_settings")
    pick(lab, "base-more", shelf.clock.name.en)
    find(lab, "shelf-clock-every").value = 0
    click(lab, "lab_settings")
    click(lab, "question-diagnose")
    assert len(lab._form.read_to_run().variants) == 1 and not words(lab, "alert")
    click(lab, "question-compare")
    click(lab, "find_out")
    assert "Tricks per step of time" in words(lab, "alert")
    find(lab, "shelf-clock").value = False  # the settings have opened to show the field
    assert len(lab._form.read_to_run().variants) == 2 and not words(lab, "alert")


def test_a_broken_base_is_no_fault_of_a_diagnosis(lab):
    Rules(gift=33).save("granny.toml")
    click(lab, "lab_settings")
    pick(lab, "base-start", "granny.toml")
    click(lab, "question-diagnose")
    Path("granny.toml").write_text("gift = ", encoding="utf-8")
    pick(lab, "variant-more", "Gift")
    assert not words(lab, "alert")
    click(lab, "question-compare")
    assert "granny.toml" in words(lab, "alert")


def test_the_csv_is_a_download_in_the_pages_language():
    click(app := ui.app(lang="en"), "tab-lab")
    click(app, "suggestion", "Treasure")
    click(app, "lab_settings")
    pick(app, "seconds", "A set number")
    find(app, "games").value = 2
    click(app, "find_out")
    offered = {"en": offered_csv(app)}
    click(app, "to-ru")
    offered["ru"] = offered_csv(app)
    assert not list(Path().glob("*.csv")) and "«Клад» — 300" in words(app, "results")
    result = comparison.compare(Rules(), Rules(treasure=300), 2, progress=False)
    for lang, content in offered.items():
        result.to_csv("expected.csv", lang=lang)
        assert content == Path("expected.csv").read_bytes()


def test_by_default_it_plays_until_settled_on_all_cores(monkeypatch):
    calls, compare = [], comparison.compare

    def noted(base, variant, games, **options):
        calls.append((games, options["seconds"], options["jobs"]))
        return compare(base, variant, 1, progress=False)

    monkeypatch.setattr(comparison, "compare", noted)
    click(ui.lab(Rules(gift=0)), "find_out")
    assert calls == [("auto", 60, -1)]


def test_an_answer_says_when_the_settings_have_left_it_behind(lab):
    click(lab, "find_out")
    assert "4 games under each version" in words(lab, "results")
    for treasure in (500, 400, 500):
        find(lab, "set-treasure").value = treasure
        assert ("have changed since" in words(lab)) == (treasure != 500)


def test_either_side_may_be_any_agreement_shelf_rule_or_box(lab):
    Rules(gift=33).save("granny.toml")
    click(lab, "lab_settings")
    pick(lab, "base-start", "granny.toml")
    pick(lab, "base-more", shelf.tithe.name.en)
    find_all(lab, "box")[1].value = "Full game"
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
    click(lab, "question-diagnose")
    click(lab, "find_out")
    assert "What was examined" in words(lab, "results") and not find_all(lab, "base-start")
    click(lab, "question-sweep")
    pick(lab, "variant-more", shelf.clock.name.en)
    pick(lab, "number", "Tricks per step of time")
    click(lab, "find_out")
    assert "Tricks per step of time" in offered_csv(lab).decode("utf-8-sig").splitlines()[0]


def test_a_tuned_number_can_be_played(lab):
    click(lab, "question-tune")
    pick(lab, "measure", "Unfinished")
    find(lab, "tune-target").value = 0
    click(lab, "find_out")
    assert "from 0.0% to 2.0%" in words(lab, "results") and "The value 0 comes closest" in words(lab, "results")
    click(lab, "use_tuned")
    assert find(lab, "set-raise_price").value == 0 and "have changed since" not in words(lab)
    click(lab, "play_this")
    assert lit_cities(lab) and lab._subpage.panel.game.rules == Rules(treasure=500, raise_price=0)


def test_a_house_rules_tuned_number_goes_into_the_form(lab):
    click(lab, "question-tune")
    pick(lab, "variant-more", shelf.clock.name.en)
    pick(lab, "number", "Tricks per step of time")
    pick(lab, "measure", "Unfinished")
    find(lab, "tune-target").value = 0
    click(lab, "find_out")
    click(lab, "use_tuned")
    assert lab._form.variant.rules.extras == (shelf.clock.using(every=5),)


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


@pytest.mark.parametrize("way_out", ["stop", "close"])
def test_a_run_outlasts_a_change_of_tab_and_language_and_leaves_no_process(way_out):
    others = set(psutil.Process().children())

    def started():
        return set(psutil.Process().children()) - others

    async def scene():
        app = ui.app(lang="en")
        for button in ("tab-lab", "suggestion", "find_out"):
            click(app, button)
        await until(started)
        process = started()
        for button in ("to-ru", "tab-print", "to-en", "tab-lab"):
            click(app, button)
        assert started() == process and "The bots are playing" in words(app) and not find_all(app, "find_out")
        if way_out == "stop":
            click(app, "stop")
            assert "Stopped before there was an answer" in words(app) and find_all(app, "find_out")
        else:
            click(app, "tab-print")
            click(app, "to-ru")
            app.close()
        assert not started()

    asyncio.run(scene())


SERVER = """
import asyncio, sys
from clicks import click, markup, words
from dynasty_nb import Edition, Rules, ui
from dynasty_nb.ui.widgets import tools

tools.DEBOUNCE_SECONDS = 0

async def until(panel, text):
    while text not in markup(panel):
        assert not words(panel, "alert"), words(panel, "alert")
        await asyncio.sleep(0.05)

async def main():
    click(lab := ui.lab(Rules(treasure=500), Edition.short(), games=4), "find_out")
    await until(lab, "Example 1")
    click(lab, "step_base")
    click(app := ui.app(), "tab-print")
    click(app, "scope-card")
    click(app, "make_pdf")
    await until(app, "cards.en.pdf")

asyncio.run(main())
print(sorted({"numpy", "pandas", "scipy", "matplotlib", "joblib"} & sys.modules.keys()))
"""


@pytest.mark.slow
def test_an_answer_and_a_pdf_load_no_heavy_library_into_the_server():
    script = f"import sys; sys.path.append({str(ROOT / 'tests')!r})\n{SERVER}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.stdout.strip(), done.stderr) == ("[]", "")
