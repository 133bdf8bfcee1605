"""Entering a box: the map, the deck's grid, pasting, and the editor's files."""

import base64
import re
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, pick, words
from helpers import SAMPLES, odd_box

from dynasty_nb import DynastyError, Edition, play, ui
from dynasty_nb.editor import Draft
from dynasty_nb.editor.paste_parser import DEFAULT_COLUMNS
from dynasty_nb.files.sheets import COLUMNS, to_sheets
from dynasty_nb.render.map.layout import HEIGHT, WIDTH, get_map_layout
from dynasty_nb.workspace import Workspace

OURS = Edition.default()


def blank(**options):
    editor = ui.editor(**options)
    click(editor, "new_box")
    click(editor, "from-blank")
    return editor


def point(editor, *path):
    """A click, or a drag, as the browser tells of it."""
    find(editor, "draft-map").children[-1]._handle_custom_msg({"path": path, "is_on_city": False}, [])


def spots(editor):
    return {
        city: (x / WIDTH, y / HEIGHT) for city, (x, y) in get_map_layout(editor._map.preview_edition).positions.items()
    }


def paste(editor, sheet, block, how="replace"):
    click(editor, f"sheet-{sheet}")
    click(editor, "paste")
    find(editor, "block").value = block.replace("|", "\t")
    click(editor, f"paste-{how}")


def upload(editor, name, content):
    click(editor, "open")
    file = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    find(editor, "upload").value = (file | {"content": memoryview(content)},)


def test_a_box_from_blank_by_clicks_and_the_table_uses_its_places():
    editor, places = blank(), {"Kiev": (0.2, 0.8), "Lviv": (0.1, 0.2), "Minsk": (0.6, 0.3), "Riga": (0.9, 0.1)}
    assert not find_all(editor, "city")
    for name, place in places.items():
        point(editor, place)
        find(editor, "field-en").value = name
    assert markup(editor).count("dy-faulty") == 3 and "cut off from the rest: Lviv, Minsk, Riga" in words(editor)
    point(editor, (0.6, 0.3), (0.5, 0.5))
    click(editor, "sheet-routes")
    for city in ("Kiev", "Lviv", "Kiev", "Minsk", "Minsk", "Riga"):
        click(editor, "city", city)
    assert "dy-faulty" not in markup(editor) and "⚠" in find(editor, "sheet-deck").description
    click(editor, "sheet-deck")
    for colour in ("red", "blue"):
        for value in range(1, 7):
            click(editor, "deck-cell", f"{colour} {value}")
            click(editor, "add-card", "Time" if value < 3 else "City")
    click(editor, "save")
    box = Edition.load("my-box.toml")
    assert box.capital == "kiev" and box.places == {
        "kiev": (20, 80),
        "lviv": (10, 20),
        "minsk": (50, 50),
        "riga": (90, 10),
    }
    assert "left:50.00%;top:50.00%" in every_value(play(2, edition="my-box.toml"))


def every_value(panel):
    parts = [panel.widget]
    for part in parts:
        parts += getattr(part, "children", ())
    return " ".join(str(getattr(part, "value", "")) for part in parts)


@pytest.mark.parametrize("box", [OURS, odd_box(12)], ids=["with coordinates", "without"])
def test_no_edit_of_the_map_shifts_the_other_cities(box):
    editor = ui.editor(edition=box)
    before, (_, second, third, *_) = spots(editor), box.cities
    click(editor, "sheet-routes")
    for city in (second, list(box.cities)[-1]):
        point(editor, before[city])
    click(editor, "sheet-cities")
    point(editor, before[second])
    click(editor, "remove")
    point(editor, before[third], (0.95, 0.5))
    click(editor, "add")
    after = spots(editor)
    assert all(after[city] == pytest.approx(before[city], abs=1e-4) for city in before.keys() - {second, third})
    for _ in range(4):
        click(editor, "undo")
    assert editor.edition == box and not find_all(editor, "undo")


def test_the_map_shows_a_draft_that_cannot_be_played_and_a_removed_city_is_gone():
    editor = ui.editor()
    for city in ("Novgorod", "Polotsk"):
        click(editor, "city", f"{city} (")
        click(editor, "remove")
    assert len(find_all(editor, "city")) == 16 and not find_all(editor, "city", "Polotsk")
    assert markup(editor).count("dy-faulty") == 1 and "Pskov" in words(editor, "verdict")


def test_after_remove_the_selection_stays_near():
    editor = ui.editor()
    click(editor, "city", "Vologda")
    click(editor, "remove")
    assert find(editor, "field-en").value == "Kostroma"
    click(editor, "city", list(OURS.cities.values())[-1].name.en)
    click(editor, "remove")
    assert find(editor, "field-en").value == list(OURS.cities.values())[-2].name.en


@pytest.mark.parametrize("sheet", ["cities", "goods", "battles", "timeline", "about"])
@pytest.mark.parametrize(("lang", "other", "name"), [("en", "ru", "Kiev"), ("ru", "en", "Киев")])
def test_a_new_name_does_not_leave_the_old_one_in_the_other_language(sheet, lang, other, name):
    editor = ui.editor()
    click(editor, f"sheet-{sheet}")
    old = find(editor, f"field-{other}").value
    find(editor, f"field-{lang}").value = name
    assert to_sheets(editor.edition)[sheet][0][other] == name and old in words(editor, "remark")
    click(editor, "keep-name")
    assert [to_sheets(editor.edition)[sheet][0][each] for each in (lang, other)] == [name, old]


def test_a_name_is_translated_and_one_that_stood_in_follows_after_saving():
    editor = ui.editor()
    find(editor, "field-en").value = "Kiev"
    click(editor, "save")
    find(editor, "field-en").value = "Kyiv"
    assert editor.edition.cities["moscow"].name == ("Kyiv", "Kyiv") and not words(editor, "remark")
    find(editor, "field-ru").value = "Киев"
    assert editor.edition.cities["moscow"].name == ("Kyiv", "Киев")


def test_the_deck_is_a_grid_with_counts():
    editor = ui.editor()
    click(editor, "sheet-deck")
    assert len(find_all(editor, "deck-cell")) == 24 and len(find_all(editor, "deck-heading", "×12")) == 4
    click(editor, "deck-cell", "red 4")
    click(editor, "add-card", "City (9)")
    click(editor, "remove-card", "Yarlyk")
    assert find(editor, "deck-cell", "red 4").description == "City ×2"
    click(editor, "add-colour")
    click(editor, "add-value")
    click(editor, "add-card", "Gift")
    find(editor, "field-colour").value = "Лиловый"
    assert editor.edition.deck[-1] == "лиловый 7 gift" and "49 cards" in words(editor, "deck-total")
    click(editor, "remove-colour")
    assert editor.edition.colours == OURS.colours and len(find_all(editor, "deck-cell")) == 28


def test_a_box_whose_game_may_never_end_is_warned_of():
    editor = ui.editor()
    paste(editor, "deck", "red|1|Time\nred|2|City|40")
    assert "✓" in words(editor, "verdict") and "may never end" in words(editor, "verdict")


@pytest.mark.parametrize("box", [OURS, odd_box()], ids=["ours", "odd"])
def test_every_list_of_a_workbook_can_be_pasted(box):
    editor = blank()
    for sheet in ("goods", "cities", "routes", "effects", "deck", "battles", "timeline", "tax"):
        rows = [COLUMNS[sheet], *([row.get(column, "") for column in COLUMNS[sheet]] for row in to_sheets(box)[sheet])]
        if len(rows) > 1:
            paste(editor, sheet, "".join("|".join(map(str, row)) + "\r\n" for row in rows))
    if box is not OURS:
        click(editor, "sheet-cities")
        click(editor, "make_capital")
    assert replace(editor.edition, name=box.name, places={}) == box


def test_a_box_is_pasted_as_people_type_it():
    editor = blank(lang="ru")
    paste(editor, "cities", "Город|Товар\nКиев|мёд\nМосква|Меха\nТверь|мед\n|\n")
    assert "Шкала прибыли" in words(editor, "verdict")
    paste(editor, "goods", "Мёд|0|50|100\nМеха|0, 60, 120", "add")
    paste(editor, "routes", "киев|Москва\nМосква|Тверь")
    paste(
        editor,
        "deck",
        "|1|2|3\nкрасные|Время, Город|Город / Купец|Ключ, Клад\nсиний|Время, Город|Купец+Купец|Ярлык; Поход",
    )
    paste(editor, "battles", "Калка|5, 6|1 000|1223")
    paste(editor, "timeline", "1240|Начало|ничего\n1300|Дань|все платят|20\n1400|Конец|конец", "add")
    paste(editor, "tax", "10%|25%|40%")
    box = editor.edition
    assert (box.capital, box.tax, len(box.goods), len(box.deck)) == ("москва", (10, 25, 40), 2, 12)
    assert box.goods[box.cities["тверь"].good].track == (0, 50, 100) and box.battles["калка"].prize == 1000
    assert [step.event for step in box.timeline] == ["nothing", "all_pay", "end"]


def test_a_pasted_name_means_the_city_that_has_it_now():
    draft = Draft(OURS)
    draft.set_cell("cities", 1, "en", "Kiev")
    draft.paste("cities", "Novgorod\tHoney")
    draft.paste("routes", "Novgorod\tKiev")
    box = draft.to_edition("en")
    assert [box.cities[end].name.en for end in box.routes[-1]] == ["Novgorod", "Kiev"] and len(box.cities) == 19


@pytest.mark.parametrize(
    ("sheet", "block", "said"),
    [
        ("cities", "Kiev|Honey\n#REF!|Honey", "Line 2 has “#REF!”"),
        ("cities", "name|good|popluation\nKiev|Honey|5", "no column “popluation”"),
        ("cities", "Kiev|Honey\nkiev|Furs", "kiev"),
        ("routes", "Tver|Pskov|far", "“far” in a cell that belongs to no column"),
        ("deck", "red|1|City|many", "“many” must be a whole number"),
        ("deck", "red|1|City|2000\nred|2|City", "2001"),
        *((sheet, " \n|\n", "no rows") for sheet in DEFAULT_COLUMNS),
    ],
)
def test_a_block_that_is_refused_changes_nothing_and_stays_to_be_mended(sheet, block, said):
    paste(editor := ui.editor(), sheet, block)
    assert said in words(editor, "alert") and editor.edition == OURS and find(editor, "block").value


def test_open_lists_the_boxes_and_the_editor_reopens_the_last():
    odd_box().save("odd.xlsx")
    Edition.short().save("short.toml")
    editor = ui.editor()
    click(editor, "open")
    assert [button.description for button in find_all(editor, "open-box")] == ["odd.xlsx", "short.toml"]
    click(editor, "open-box", "odd")
    assert ui.editor().edition == odd_box() and ui.editor("my-box.toml").edition == OURS
    click(app := ui.app(), "tab-editor")
    assert find(app, "path").value == "odd.xlsx"
    Path("odd.xlsx").write_text("spoilt")
    assert "odd.xlsx" in words(again := ui.editor(), "warning") and again.edition == OURS


def test_a_record_of_the_last_box_in_format_1_opens():
    odd_box().save("odd.toml")
    home = Workspace.current().home
    (home / "last-box.json").write_text(
        (SAMPLES / "last-box-1.json").read_text().replace("/boxes", Path.cwd().as_posix())
    )
    assert ui.editor().edition == odd_box()


def test_a_new_box_takes_a_name_of_its_own_and_comes_back_unsaved():
    OURS.save("my-box.toml")
    point(editor := blank(), (0.5, 0.5))
    find(editor, "field-en").value = "Kiev"
    editor.close()
    again = ui.editor()
    assert not find_all(again, "resume") and "not been saved yet" in words(again, "note")
    assert find(again, "path").value == "my-box-2.toml" and [city.description for city in find_all(again, "city")] == [
        "Kiev"
    ]
    with pytest.raises(DynastyError, match="cities"):
        _ = again.edition


@pytest.mark.parametrize("name", ["edition-1.toml", "edition-1.xlsx", "edition-2.toml", "edition-2.xlsx"])
def test_an_upload_is_opened_replaces_nothing_unasked_and_is_downloaded_after_saving(name):
    odd_box().save(name)
    upload(editor := ui.editor(), f"../{name}", (SAMPLES / name).read_bytes())
    click(editor, "save")
    assert editor.edition == Edition.load(SAMPLES / name) and Edition.load(name) == odd_box()
    click(editor, "replace")
    link = re.search(rf'download="{name}" href="data:[^,]+,([^"]+)', markup(editor))
    assert base64.b64decode(link[1]) == Path(name).read_bytes() and Edition.load(name) == editor.edition


@pytest.mark.parametrize("name", ["photo.png", "list.txt", "save-1.json", "agreement-1.toml", "archive-1.zip"])
def test_an_upload_that_is_no_box_is_told_so(name):
    content = {"photo.png": b"\x89PNG\0\1", "list.txt": b"milk, bread"}.get(name) or (SAMPLES / name).read_bytes()
    upload(editor := ui.editor(), name, content)
    assert f"{name}: This is not a box" in words(editor, "alert")


def test_a_faulty_upload_is_refused_with_its_cell():
    upload(editor := ui.editor(), "box.xlsx", (SAMPLES / "libreoffice-errors.xlsx").read_bytes())
    assert re.search(r"[A-Z]\d+", words(editor, "alert")) and editor.edition == OURS


def test_a_box_of_format_1_stays_one_until_a_city_is_put():
    shutil.copy(SAMPLES / "edition-1.toml", "my-box.toml")
    editor = ui.editor()
    pick(editor, "field-good", "Honey")
    assert editor.edition.to_data()["format"] == 1
    point(editor, spots(editor)["tver"], (0.1, 0.1))
    assert editor.edition.to_data()["format"] == 2


def test_a_drag_onto_a_city_joins_the_two_under_routes_and_never_hides_one():
    editor = ui.editor()
    drag = spots(editor)["tver"], spots(editor)["pskov"]
    point(editor, *drag)
    assert "Pskov is there already" in words(editor, "alert") and editor.edition == OURS
    click(editor, "sheet-routes")
    point(editor, *drag)
    assert editor.edition == OURS.with_route("tver", "pskov")
    hidden = OURS.with_city("tver", x=10, y=10).with_city("pskov", x=10.2, y=10)
    assert "stand in the same place" in words(ui.editor(edition=hidden), "verdict")


def test_a_spreadsheets_titles_headings_and_shorthand_are_understood():
    point(editor := blank(), (0.5, 0.5))
    find(editor, "field-en").value = "Kiev"
    paste(editor, "goods", "Salt|0|10\nFish|0|20")
    paste(editor, "cities", "Our box\nTown|Product\nLviv|Fish\nRiga|Slat", "add")
    assert "still need their tracks: Slat" in words(editor, "remark")
    find(editor, "rows").index = 2
    pick(editor, "field-good", "Salt")
    paste(editor, "goods", "Salt|0|10\nFish|0|20")
    paste(editor, "routes", "Kiev|Lviv\nKiev|Riga")
    paste(editor, "deck", "|red|blue\n1|Time x2|3 City\n2|City ×4|2x Gift, Key")
    paste(editor, "battles", "Battle|Year|Wins on|Reward\nKalka|1223|4+|500")
    paste(editor, "timeline", "1200|Start\n1300|Levy|Everyone pays|10\n1400|Last|The game ends")
    paste(editor, "timeline", "1300|Levy|Everyone pays|30", "add")
    box = editor.edition
    assert [city.good for city in box.cities.values()] == [box.cities["riga"].good, "fish", box.cities["kiev"].good]
    assert (len(box.deck), box.deck.count("red 2 city"), box.battles["kalka"].faces) == (12, 4, (4, 5, 6))
    assert [(step.event, step.amount) for step in box.timeline] == [("nothing", None), ("all_pay", 30), ("end", None)]


def test_problems_are_told_in_terms_of_what_is_on_the_screen():
    click(editor := ui.editor(), "remove")
    paste(editor, "deck", "blue|3|Plague", "add")
    click(editor, "save")
    told = words(editor, "verdict")
    assert "Make it the capital" in told and "Deck, blue 3: There is no action" in told and "Own cards" in told
    assert "not saved" in words(editor, "alert")


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("Династия v1.2", "Династия v1.2.toml"),
        ("папка/моя", "папка/моя.toml"),
        ("a/b/моя.xlsx", "a/b/моя.xlsx"),
        (".моя", ".моя.toml"),
        ("~моя", "~моя.toml"),
        ("моя.backup-1", "моя.backup-1.toml"),
    ],
)
def test_a_box_is_listed_whatever_it_was_named(typed, label):
    editor, lobby = ui.editor(), ui.play()
    find(editor, "field-en").value = "Moskva"
    for name in (typed, typed, "another"):
        find(editor, "path").value = name
        click(editor, "save")
        assert "Saved" in words(editor, "note")
    assert set(Workspace.current().editions.by_label()) == {label, "another.toml"}
    find(lobby, "box").value = label
    click(lobby, "start")
    assert lobby.game.edition.cities["moscow"].name.en == "Moskva"


def test_a_box_with_no_ending_is_listed_once_it_is_opened_or_saved_from_a_cell():
    shutil.copy(SAMPLES / "edition-1.toml", "Династия v1.2")
    odd_box().save("папка/из ячейки")
    find(editor := ui.editor(), "path").value = "Династия v1.2"
    click(editor, "open")
    assert set(Workspace.current().editions.by_label()) == {"Династия v1.2", "папка/из ячейки"}


def test_a_record_of_known_boxes_in_format_1_opens():
    Path("home").mkdir()
    Path("sub").mkdir()
    shutil.copy(SAMPLES / "edition-1.toml", "sub/mine.toml")
    Path("home/last-box.json").write_text(
        (SAMPLES / "last-box-1-known.json").read_text().replace("/boxes", Path.cwd().as_posix())
    )
    assert list(Workspace.current().editions.by_label()) == ["sub/mine.toml"]


def test_a_box_begun_from_the_blank_map_has_no_tick_until_its_game_lasts():
    editor = blank()
    paste(editor, "goods", "Salt|0, 50, 100")
    paste(editor, "cities", "Moscow|Salt\nTver|Salt\nPskov|Salt")
    paste(editor, "routes", "Moscow|Tver\nTver|Pskov")
    paste(editor, "deck", "red|1|Time|6\nred|2|City|6")
    assert "ends at the first Time card" in words(editor, "verdict") and "✓" not in words(editor, "verdict")
    assert "⚠" in find(editor, "sheet-timeline").description
    paste(editor, "timeline", "1300|One", "add")
    assert "about 4 tricks" in words(editor, "verdict") and "✓" not in words(editor, "verdict")
    paste(editor, "timeline", "1400|Two\n1500|Three", "add")
    assert "✓" in words(editor, "verdict") and "⚠" not in words(editor, "verdict")
