"""Editions as people really save them."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers import NASTY_NAMES, SAMPLES, odd_box, play_out

from dynasty_nb import DynastyError, Edition, Game

CLEAN = (SAMPLES / "edition-1.toml").read_text(encoding="utf-8")


def loaded(content):
    Path("моя коробка.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Edition.load("моя коробка.toml")


def problems(attempt):
    with pytest.raises(DynastyError) as failure:
        attempt()
    return str(failure.value)


@pytest.mark.parametrize("suffix", [".toml", ".xlsx"])
@pytest.mark.parametrize(
    "edition", [Edition.default(), odd_box(), Edition.short().with_city("tver", en="=1+1", ru="<b>Ann</b>")]
)
def test_round_trip(edition, suffix):
    edition.save(f"box{suffix}")
    assert Edition.load(f"box{suffix}") == edition


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
def test_notepads_encodings(encoding):
    assert loaded(CLEAN.replace("\n", "\r\n").encode(encoding)) == loaded(CLEAN)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('["novgorod", "tver"]', '[" НОВГОРОД ", "Тверь"]'),
        ('"3 merchant"', '" 3  Купец"'),
        ('good = "honey"', 'Good = "мед"'),
        ("tax = [10, 20, 30, 40, 50]", 'Tax = ["10%", "20 %", 30.0, "40", 50]'),
        ("lat = 55.75", 'lat = "55,75"'),
        ("faces = [5, 6]", "faces = 5.6"),
        ("green = [", "Зеленый = ["),
    ],
)
def test_loose_spelling(clean, typed):
    assert clean in CLEAN and loaded(CLEAN.replace(clean, typed)) == loaded(CLEAN)


def test_all_problems_are_listed_at_once_with_place_and_suggestion():
    spoilt = CLEAN.replace('["novgorod", "tver"]', '["novgorod", "Твер"]').replace(
        '["vologda", "ustyug"], ["kostroma", "ustyug"],', ""
    )
    spoilt = re.sub(r'(\d) time"', r'\1 gift"', spoilt).replace('"end"', '"nothing"').replace("steps = 2", "stepz = 2")
    message = problems(lambda: loaded(spoilt))
    assert "5 problems" in message and "моя коробка.toml" in message
    for words in (
        "routes › #2: There is no city “Твер”. Did you mean “Тверь”",
        "Ustyug cannot be reached",
        "no Time card",
        "has no end",
        "Did you mean “steps”",
    ):
        assert words in message


def edited(change):
    Edition.default().save("box.xlsx")
    book = openpyxl.load_workbook("box.xlsx")
    change(book)
    book.save("box.xlsx")
    return Edition.load("box.xlsx")


def test_a_workbook_as_people_leave_it():
    def untidy(book):
        book["battles"]["E4"], book["cities"]["F2"], book["battles"]["F2"] = 5.6, "55,75", " 200 "
        book["tax"]["A2"], book["tax"]["A3"], book["routes"]["B2"], book["deck"]["C2"] = "10%", 0.2, "псков ", "ВРЕМЯ"
        book["tax"]["A3"].number_format = "0%"
        for sheet in book:
            sheet.insert_rows(3, 2)
            sheet.insert_rows(1, 2)
            sheet["A1"] = "Наша коробка"
        book["cities"]["I3"], book["cities"]["I4"] = "Примечание", "сверить с коробкой"
        book["cities"].title = "Города"

    assert edited(untidy) == Edition.default()


def test_a_workbooks_problems_name_the_row():
    def spoil(book):
        book["routes"]["B3"], book["battles"]["F1"] = "Твер", "prise"

    message = problems(lambda: edited(spoil))
    assert (
        "routes!3: There is no city “Твер”" in message and "battles!F1" in message and "Did you mean “prize”" in message
    )


@pytest.mark.parametrize("name", NASTY_NAMES)
def test_names_stay_text_in_a_workbook(name):
    Edition.default().with_city("moscow", en=name).save("box.xlsx")
    cell = openpyxl.load_workbook("box.xlsx")["cities"]["B2"]
    assert (cell.value, cell.data_type) == (name, "s")


def test_limits():
    assert "limit of 5 MB" in problems(lambda: loaded(b"#" * 5_000_001))
    assert "1001 entries is over the limit of 1000" in problems(lambda: odd_box(1001))
    assert "has only 10 cards" in problems(lambda: odd_box(colours=["red"]))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 31_000_000)
    assert "limit of 30 MB" in problems(lambda: loaded(bomb.getvalue()))


def test_a_box_of_180_cities_loads_plays_and_draws():
    odd_box(180, goods=15, colours=["red", "blue", "pink", "grey", "black", "white"]).save("big.xlsx")
    game = play_out(Game(6, edition="big.xlsx", seed=1))
    assert game.winners and game.plot()._repr_png_().startswith(b"\x89PNG")
