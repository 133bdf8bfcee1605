"""Workbooks as people make them, and boxes that can be played but look like slips."""

import io
import re
import statistics
import tomllib
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers import ROOT, SAMPLES, play_out
from packaging.requirements import Requirement

from dynasty_nb import DynastyError, Edition, Game, Rules, cli
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.files.edition_warnings import EditionWarning, expected_tricks, find_edition_warnings
from dynasty_nb.text import say


def saved(change, edition=None):
    (edition or Edition.default()).save("box.xlsx")
    book = openpyxl.load_workbook("box.xlsx")
    change(book)
    book.save("box.xlsx")
    return "box.xlsx"


def set_cell(sheet, cell, value):
    return saved(lambda book: book[sheet].__setitem__(cell, value))


def refusal(path):
    with pytest.raises(DynastyError) as failure:
        Edition.load(path)
    return str(failure.value)


def rewritten(path, old, new):
    """With a piece of its XML replaced, as another program would have written it."""
    content = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(content, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(re.search(old, part) for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, re.sub(old, new, part))
    Path(path).write_bytes(content.getvalue())
    return path


@pytest.mark.parametrize(("sheet", "cell"), [("cities", "E2"), ("cities", "B3"), ("deck", "B9"), ("about", "C1")])
def test_a_formula_with_no_stored_value_is_refused_with_its_cell(sheet, cell):
    message = refusal(set_cell(sheet, cell, "=1+1"))
    assert f"{sheet}!{cell}: The formula =1+1 has no stored result" in message and "problems" not in message


def test_a_zero_that_only_stands_in_for_a_result_is_refused_too():
    path = rewritten(set_cell("cities", "E2", "=1+1"), rb"</f><v ?/?>(</v>)?", b"</f><v>0</v>")
    assert "cities!E2: The formula =1+1" in refusal(path)
    assert Edition.load(rewritten(path, b'fullCalcOnLoad="1"', b"")).cities["moscow"].steps == 0


def test_formulas_in_notes_and_on_other_sheets_do_no_harm():
    def change(book):
        book["cities"]["H1"], book["cities"]["H2"], book["cities"]["H3"] = "notes", "=1+1", "#REF!"
        book.create_sheet("sums")["A1"] = "=1/0"

    assert Edition.load(saved(change)) == Edition.default()


@pytest.mark.parametrize("shown", ["#REF!", "#N/A", "#ССЫЛКА!"])
def test_an_error_value_is_no_name(shown):
    def change(book):
        book["cities"]["B3"], book["cities"]["B3"].number_format = shown, "General"

    assert f"cities!B3: The cell shows the error {shown}" in refusal(saved(change))


def test_a_name_that_we_wrote_stays_text_even_if_it_looks_like_an_error():
    (edition := Edition.default().with_city("tver", en="#REF!")).save("box.xlsx")
    assert Edition.load("box.xlsx") == edition


def test_a_merged_cell_belongs_to_each_of_its_rows():
    def merge(book):
        for cells in ("A2:A13", "A14:A25", "A26:A37", "A38:A55", "B2:B3"):  # the last colour runs on past the table
            book["deck"].merge_cells(cells)
        book["cities"].merge_cells("D2:D6")
        book["cities"].merge_cells("E2:E3")

    assert Edition.load(saved(merge)) == Edition.default().with_city("novgorod", steps=2)


def test_rows_that_are_merged_whole_are_a_card_each():
    def merge(book):
        for column in "ABC":
            book["deck"].merge_cells(f"{column}49:{column}50")

    assert Edition.load(saved(merge)) == Edition.default().with_card("yellow 6 campaign")


def test_a_merged_title_and_a_merge_of_the_whole_sheet_are_skipped():
    def title(book):
        book["cities"].insert_rows(1, 2)
        book["cities"]["A1"] = "Our cities"
        book["cities"].merge_cells("A1:G2")
        book["tax"]["D40"] = None
        book["tax"].merge_cells("D40:E41")

    assert Edition.load(rewritten(saved(title), b"D40:E41", b"D40:XFD1048576")) == Edition.default()


@pytest.mark.parametrize("row", [30_000, 1_048_576])
def test_an_empty_row_far_down_is_no_row(row):
    assert Edition.load(saved(lambda book: setattr(book["cities"].row_dimensions[row], "height", 30))) == (
        Edition.default()
    )


def test_a_stray_value_far_down_is_named_and_too_many_rows_are_refused():
    assert "tax!30000" in refusal(set_cell("tax", "A30000", "oops"))
    assert "more than 20000 filled rows" in refusal(
        saved(lambda book: [book["tax"].append([1]) for _ in range(20_000)])
    )


def test_workbooks_saved_by_libreoffice():
    """The first has formulas, one of them with an empty result, merged cells, per cents and a tall row at 30,000."""
    assert Edition.load(SAMPLES / "libreoffice-untidy.xlsx") == Edition.default()
    message = refusal(SAMPLES / "libreoffice-errors.xlsx")
    assert "cities!B3: The cell shows the error #REF!" in message and "battles!F2" in message and "#DIV/0!" in message


def test_the_release_of_openpyxl_that_refuses_valid_workbooks_is_excluded():
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    (allowed,) = [need.specifier for need in needs if need.name == "openpyxl"]
    assert "3.1.1" not in allowed and "3.1.2" in allowed


@pytest.mark.parametrize(
    ("cell", "typed", "warning"),
    [
        ("deck!A49", "yelow", "“yelow” has only 1 card, and looks like a typo for “yellow”"),
        ("deck!A49", "graan", "“graan” has only 1 card, and looks like a typo for “green”"),
        ("deck!A2", "краный", "a typo for “red”"),
        ("goods!D3", "0, 50 100, 150", "“Honey” has the number 50100. If you meant 50 and 100"),
        ("goods!D3", "0, 50, 100 150", "If you meant 100 and 150"),
        ("goods!D3", "0; 50 100", "If you meant 50 and 100"),
    ],
)
def test_a_likely_slip_is_read_as_typed_with_a_warning(cell, typed, warning, capsys):
    with pytest.warns(EditionWarning, match=warning):
        assert Edition.load(set_cell(*cell.split("!"), typed)) != Edition.default()
    assert cli.main(["check", "box.xlsx"]) == 0 and warning in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cell", "typed"),
    [("deck!A49", "purple"), ("deck!A49", "grey"), ("goods!D3", "0, 1 200, 2 400"), ("goods!D3", "0 50 100 150")],
)
def test_what_may_well_be_meant_gets_no_warning(cell, typed):
    with warnings.catch_warnings(action="error", category=EditionWarning):
        Edition.load(set_cell(*cell.split("!"), typed))
    assert not [
        doubt
        for edition in (Edition.default(), Edition.short(), Edition.long())
        for doubt in find_edition_warnings(edition)
    ]


def with_time_cards(count, edition):
    for card in [card for card in edition.deck if card.action == "time"][count:]:
        edition = edition.without_card(card)
    return edition


def test_a_box_whose_game_may_never_end_is_warned_of():
    (one,), (few,) = (
        find_edition_warnings(with_time_cards(1, Edition.short())),
        find_edition_warnings(with_time_cards(3, Edition.long())),
    )
    assert "just one Time card" in str(DynastyError(one)) and "about 560 tricks" in str(DynastyError(few))
    edition = with_time_cards(3, Edition.short())
    played = statistics.mean(play_out(Game(3, edition=edition, seed=seed)).tricks for seed in range(30))
    assert expected_tricks(edition) == pytest.approx(played, rel=0.25)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ('raising = "аукцион"', {"raising": "auction"}),
        ("raising = Аукцион", {"raising": "auction"}),
        ('campaign = "как Город"', {"campaign": "as_city"}),
        ("Когда повышать = торги", {"raising": "auction"}),
        ("Цена очка = 50", {"raise_price": 50}),
    ],
)
def test_an_agreement_may_be_in_russian(line, meant):
    Path("ours.toml").write_text(line, encoding="utf-8")
    assert Rules.load("ours.toml") == Rules(**meant)


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_reading_may_be_written_as_the_forms_word_it(lang):
    for switch, value in ((switch, value) for switch, values in SWITCHES.items() for value in values):
        worded = say(f"setting.{switch}={value}", lang)
        Path("ours.toml").write_text(f'{switch} = "{worded}"', encoding="utf-8")
        assert getattr(Rules.load("ours.toml"), switch) == value


def test_a_misspelt_russian_reading_is_led_to_the_right_one():
    Path("ours.toml").write_text('raising = "аукцон"', encoding="utf-8")
    for attempt in (lambda: Rules.load("ours.toml"), lambda: Rules(raising="аукцион")):
        with pytest.raises(DynastyError, match="Did you mean “auction”"):
            attempt()


@pytest.mark.parametrize("ending", ["toml", "xlsx"])
def test_places_are_kept_in_format_2_and_a_box_without_them_stays_in_format_1(ending):
    edition = Edition.load(SAMPLES / f"edition-2.{ending}")
    assert edition.places == {"moscow": (50.0, 45.5), "tver": (20.0, 30.0)} and edition.to_data()["format"] == 2
    edition.save(f"box.{ending}")
    Game(2, edition=edition).save("game.json")
    assert Edition.load(f"box.{ending}") == Game.load("game.json").edition == edition != Edition.default()
    assert Edition.load(SAMPLES / f"edition-1.{ending}").to_data()["format"] == 1


@pytest.mark.parametrize(("place", "cause"), [({"x": 5}, "both x and y"), ({"x": 5, "y": 101}, "from 0 to 100")])
def test_a_place_off_the_map_is_refused(place, cause):
    with pytest.raises(DynastyError, match=cause):
        Edition.default().with_city("tver", **place)
