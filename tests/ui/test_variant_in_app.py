"""The app under `--rules variant.py`, and the lab's buttons that print a variant or make it the agreement."""

import base64
import io
import re
from dataclasses import replace
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, moves, table_in, words
from helpers import VARIANT
from pypdf import PdfReader
from test_my_files import upload

from dynasty_nb import Edition, Rules, shelf, ui
from dynasty_nb.files.variants.runner import Variant, run_variant
from dynasty_nb.ui.panels.app.model import AppModel
from dynasty_nb.ui.panels.app.panel import AppPanel
from dynasty_nb.ui.panels.lab import LabModel
from dynasty_nb.ui.panels.my_files.packing import paths_by_name
from dynasty_nb.ui.widgets import Context
from dynasty_nb.workspace import Workspace

LIGHT = VARIANT.replace("import *", "import BANK, Rules, rule, shelf")


def start_app(route, source=LIGHT, lang="en"):
    """As a new process would: the file is run again."""
    workspace = replace(Workspace.current(), variant=Variant("variant.py", run_variant(source, "variant.py")))
    workspace.preferences.update(pace=0)
    return AppPanel(Context(lang, workspace, in_notebook=False), AppModel(), route)


def played_rules(app):
    click(app, "tab-play")
    click(app, "start")
    return table_in(app).game.rules


def printed_text(panel):
    click(panel, "scope-parts")
    find(panel, "part-changes").value = True
    click(panel, "make_pdf")
    content = base64.b64decode(re.search(r'\.pdf" href="data:[^,]+,([^"]+)', markup(panel))[1])
    return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)


def test_the_variant_is_played_and_the_familys_agreement_is_left_alone():
    Rules(gift=99).save("agreement.toml")
    before = Path("agreement.toml").read_bytes()
    app = start_app("rules")
    assert "Everyone gets a dowry." in words(app)
    click(app, "tab-referee")
    assert "As agreed in variant.py." in words(app) and "Everyone gets a dowry." in words(app)
    click(app, "tab-agreement")
    find(app, "set-treasure").value = 123
    assert repr(played_rules(app)) == "Rules(start_coins=777, treasure=123, extras=[dowry, shelf.trumps])"
    assert Path("agreement.toml").read_bytes() == before
    packed = {name: path for name, path in paths_by_name(app.tools.context) if name.endswith(".toml")}
    assert len(packed) == 2 and packed["files/agreement.toml"].read_bytes() == before

    assert played_rules(start_app("home", LIGHT.replace("777", "5"))).treasure == 100  # a new version is not hidden
    app = start_app("agreement")
    assert find(app, "set-treasure").value == 123
    click(app, "back_to_variant")
    assert not find_all(app, "back_to_variant") and played_rules(app).treasure == 100


def test_the_front_page_names_the_rules_that_will_be_played():
    app = start_app("home", LIGHT.replace("Dowry", "<b>Dowry"))
    assert all(part in words(app, "variant-note") for part in ("777", "<b>Dowry", "Trumps"))
    click(app, "tab-agreement")
    find(app, "set-start_coins").value = 555
    click(app, "tab-home")
    assert "555" in words(app, "variant-note") and "777" not in words(app, "variant-note")
    Rules(gift=99).save("agreement.toml")
    assert not find_all(ui.app(), "variant-note")


def test_an_uploaded_agreement_is_said_to_replace_the_variant_which_a_button_brings_back():
    told = upload(app := start_app("files"), **{"ours.toml": b"gift = 99"})
    assert "will follow ours.toml, and not the rules that you were sent" in told
    click(app, "tab-agreement")
    click(app, "back_to_variant")
    assert played_rules(app).start_coins == 777


def test_a_game_reopens_after_a_restart():
    app = start_app("play")
    click(app, "start")
    game = moves(table_in(app), 3).game
    assert 888 in game.coins
    app.close()
    app = start_app("replay", lang="ru")
    assert "888" in words(app) and not words(app, "alert")
    click(app, "tab-home")
    assert "Приданое" in words(app, "save-face") and "блокнот" not in words(app, "save-face")
    click(app, "resume")
    assert (table_in(app).game.moves, table_in(app).game.coins) == (game.moves, game.coins)
    app.close()
    assert not find_all(ui.app(), "resume")
    changed = start_app("play", LIGHT.replace("110.5", "7"))
    click(changed, "all-saves")
    click(changed, "open-save")
    assert words(changed, "alert") and table_in(changed) is None


def test_unticking_one_of_two_rules_with_one_name_leaves_the_other():
    two = "[rule('income', en=f'Plus {n}')(lambda t, s, amount, *, n=n: amount + n) for n in (1, 2)]"
    app = start_app("agreement", f"from dynasty_nb import Rules, rule\nrules = Rules(extras={two})")
    find(app, "extra", "Plus 2").value = False
    assert [extra.name.en for extra in played_rules(app).extras] == ["Plus 1"]


def test_ticking_another_rule_keeps_the_variants_order():
    app = start_app("play", LIGHT.replace("[dowry, shelf.trumps]", "[shelf.trumps, dowry]"))
    find(app, "shelf-tithe").value = True
    assert [extra.id for extra in played_rules(app).extras] == ["shelf.trumps", "dowry", "shelf.tithe"]


@pytest.mark.slow
def test_the_labs_processes_play_and_print_the_variant():
    app = start_app("home")
    model = app._model.tab_models["lab"] = LabModel(edition=Edition.short(), games=4)
    click(app, "tab-lab")
    click(app, "find_out")
    assert not words(app, "alert") and "Dowry" in words(app, "results")
    assert model.last_run[1].altered.numbers
    find(app, "extra-times").value = 3
    click(app, "print_variant")
    assert "Everyone gets a dowry. (times = 3)" in printed_text(app)
    click(app, "back")
    click(app, "agree_variant")
    assert played_rules(app).extras[0].numbers == {"times": 3}
    app.close()


def test_the_lab_prints_its_own_rules_and_edition():
    Rules(gift=99).save("agreement.toml")
    lab = ui.lab(Rules(treasure=543), Edition.short())
    click(lab, "print_variant")
    panel = lab._subpage.panel
    assert (panel._rules_source.read(), panel._edition_chooser.edition) == (Rules(treasure=543), Edition.short())
    assert "543" in words(lab) and "agreement.toml" not in words(lab)
    click(lab, "back")
    assert find_all(lab, "find_out")


@pytest.mark.parametrize("earlier", ["by code", "by a form", "by hand", "damaged"])
def test_the_earlier_agreement_is_kept(earlier):
    if earlier == "by code":
        Rules(gift=99).save("agreement.toml")
    elif earlier == "by a form":
        find(ui.agreement(), "set-gift").value = 99
    else:
        Path("agreement.toml").write_text("gift = 99  # Granny's" if earlier == "by hand" else "gift = = 1")
    before = Path("agreement.toml").read_bytes()
    lab = ui.lab(rules := Rules(treasure=543, extras=[shelf.trumps]))
    click(lab, "agree_variant")
    assert Rules.load("agreement.toml") == rules and Path("agreement.backup-1.toml").read_bytes() == before
    assert "543" in words(lab, "agreed-note") and "agreement.backup-1.toml" in words(lab, "agreed-note")
    click(lab, "agree_variant")
    assert "already" in words(lab, "agreed-note") and not Path("agreement.backup-2.toml").exists()
    if earlier != "damaged":
        click(lab, "restore_agreement")
        assert Rules.load("agreement.toml") == Rules(gift=99)
    assert not find_all(lab, "restore_agreement")


def test_the_note_goes_when_the_agreement_is_changed_elsewhere():
    lab = ui.lab(Rules(treasure=543), Edition.short().without_card("red 1 time"), lang="ru")
    click(lab, "agree_variant")
    assert "Набор в договор не входит" in words(lab, "agreed-note") and "Прежний" not in words(lab, "agreed-note")
    find(ui.agreement(), "set-gift").value = 1
    assert not words(lab, "agreed-note") and not find_all(lab, "restore_agreement")


def test_a_rule_from_a_cell_does_not_go_into_an_agreement_that_nothing_could_open():
    lab = ui.lab(run_variant(LIGHT, "cell"))
    click(lab, "agree_variant")
    assert "rules.export" in words(lab, "alert") and not Path("agreement.toml").exists()
