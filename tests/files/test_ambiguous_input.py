"""What could be read in two ways is refused or warned of, and what can be read in one way is read."""

import re
from pathlib import Path

import pytest
from clicks import find, words
from helpers import SAMPLES

from dynasty_nb import DynastyError, Edition, Rules, cli, rule, shelf
from dynasty_nb.editor.paste_parser import parse_pasted_rows
from dynasty_nb.files.edition_warnings import EditionWarning, find_edition_warnings
from dynasty_nb.files.reading import decode_text
from dynasty_nb.ui.widgets.context import Context
from dynasty_nb.ui.widgets.forms import RulesForm
from dynasty_nb.ui.widgets.model import RulesFormModel
from dynasty_nb.ui.widgets.panel import Panel
from dynasty_nb.workspace import Workspace

EDITION = (SAMPLES / "edition-1.toml").read_text(encoding="utf-8")


@rule("trick")
def toll(table, winner, *, amount=10, share=0.5):
    pass


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("text", ["def myБот(view):\n    pass\n", 'ru = "Я"\n', "gift = 5  # да"])
def test_the_manuals_encodings_are_read_however_short_or_mixed_the_text(text, encoding):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding)) == text


def test_a_western_file_opens_with_a_warning_that_names_the_encoding():
    english = re.sub(r',? ?\bru = "[^"]*"', "", EDITION).replace('"Tver"', '"Köln"')
    Path("box.toml").write_bytes(english.encode("cp1252", errors="replace"))
    with pytest.warns(EditionWarning, match=r"Kцln.*Western encoding"):
        Edition.load("box.toml")
    Path("box.toml").write_text(english, encoding="utf-8")
    assert find_edition_warnings(edition := Edition.load("box.toml")) == [] and edition.cities["tver"].name.en == "Köln"


def test_a_word_typed_in_two_layouts_is_a_doubt_and_two_words_are_not():
    assert [doubt.args for doubt in find_edition_warnings(Edition.short().with_city("tver", ru="Твepь"))] == [
        {"words": ["Твepь"]}
    ]
    assert find_edition_warnings(Edition.short().with_city("tver", ru="Её IT-город XIV в., Сірі Ріки")) == []


def test_utf8_with_a_damaged_byte_is_not_misread_in_silence():
    Path("box.toml").write_bytes(b"# \xff\n" + EDITION.replace("И", "и").encode())
    with pytest.warns(EditionWarning, match="garbled"):
        Edition.load("box.toml")


def test_a_letter_and_its_accent_are_one_letter_however_they_were_stored():
    assert Edition.short().with_city("nizhny", ru="Нижнии\u0306").cities["nizhny"].name.ru == "Нижний"


def test_pasted_cells_are_parted_by_commas_only_under_such_headings():
    assert parse_pasted_rows('Name,Faces,Prize\nNeva,"5, 6",300', "battles") == [
        {"en": "Neva", "faces": "5, 6", "prize": "300"}
    ]
    assert parse_pasted_rows("Salt;0,50,100", "goods") == [{"en": "Salt", "track": "0,50,100"}]


@pytest.mark.parametrize("typed", ["1.000", '"1.000"', "1,000", '"1,000"'])
@pytest.mark.parametrize("other_line", ["", "campaign = relay"])
def test_a_thousand_is_not_read_as_one(typed, other_line):
    Path("a.toml").write_text(f"start_coins = {typed}\n{other_line}")
    with pytest.raises(DynastyError, match=r"start_coins: “1[.,]000” must be a whole number.*“1000”"):
        Rules.load("a.toml")


@pytest.mark.parametrize("line", ["shelf.clock.every = 1.000", "toll.amount = 1.000", "toll.amount = 1.500"])
def test_nor_is_it_in_a_rules_number(line):
    Path("a.toml").write_text(f'extras = ["shelf.clock", "toll"]\nnumbers.{line}')
    with pytest.raises(DynastyError, match=line[-5:]):
        Rules.load("a.toml", extras=[toll])


@pytest.mark.parametrize(
    ("clean", "typed"),
    [(r"prize = \d+", "prize = 1.000"), (r"track = \[0, 60", "track = [0, 1.000"), (r"\[0, 60[^]]*]", '"0 500 1,000"')],
)
def test_nor_in_a_box(clean, typed):
    Path("box.toml").write_text(re.sub(clean, typed, EDITION, count=1), encoding="utf-8")
    with pytest.raises(DynastyError, match=r"1[.,]000"):
        Edition.load("box.toml")


def test_fractions_and_plain_whole_numbers_are_still_read():
    Path("a.toml").write_text('gift = 30.0\nextras = ["toll"]\nnumbers.toll = {amount = 1.125, share = 1.500}')
    assert Rules.load("a.toml", extras=[toll]) == Rules(gift=30, extras=[toll.using(amount=1.125, share=1.5)])
    Path("box.toml").write_text(EDITION.replace("lat = 55.75", "lat = 55.750"), encoding="utf-8")
    assert "lat = 55.75" in EDITION and Edition.load("box.toml") == Edition.load(SAMPLES / "edition-1.toml")


def test_a_form_refuses_it_as_the_browser_sends_it():
    panel = Panel(Context("en", Workspace.current()), "test")
    form = RulesForm(panel.tools, RulesFormModel(Rules(extras=[toll])))
    panel.tools.body.children = [form.widget]
    for field, typed, is_refused in [
        ("set-start_coins", "1.000", True),
        ("set-start_coins", "", True),
        ("set-start_coins", "1000", False),
        ("extra-amount", "1.000", True),
        ("extra-amount", "2.5", False),
        ("extra-share", "1.500", False),
    ]:
        find(panel, field).set_state({"value": typed})
        assert bool(alert := words(panel, "alert")) == is_refused and (typed in alert or not is_refused)
    assert form.rules == Rules(start_coins=1000, extras=[toll.using(amount=2.5, share=1.5)])


@pytest.mark.parametrize("own", ["", ', "plague"'])
def test_check_refuses_a_trump_colour_that_no_box_has(own, capsys):
    Path("a.toml").write_text(f'extras = ["shelf.trumps"{own}]\nnumbers.shelf.trumps.colour = "bleu"')
    assert cli.main(["check", "a.toml"]) == 1 and "Did you mean “blue”" in capsys.readouterr().err


def test_check_tries_an_agreement_with_the_box_that_it_is_for(capsys):
    Rules(extras=[shelf.trumps.using(colour="purple")]).save("rules/a.toml")
    Edition.short().with_card("purple 3 city").save("mine.xlsx")
    assert cli.main(["check", "rules/a.toml"]) == 1 and "--edition" in capsys.readouterr().err
    assert cli.main(["check", "rules/a.toml", "--edition", "mine.xlsx"]) == 0
    Path("mine.xlsx").rename("rules/mine.xlsx")
    assert cli.main(["check", "rules/a.toml"]) == 0 and "fits mine.xlsx" in capsys.readouterr().out
    Rules(hand_size=30).save("rules/a.toml")
    assert cli.main(["check", "rules/a.toml"]) == 1
