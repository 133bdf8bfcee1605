"""The kit to print and play, read back from its PDF."""

import asyncio
import base64
import io
import math
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from clicks import click, find, find_all, markup, pick, words
from helpers import ROOT, odd_box
from pypdf import PdfReader

import dynasty_nb
from dynasty_nb import BANK, DynastyError, Edition, Rules, cli, ui
from dynasty_nb.engine.config import get_config
from dynasty_nb.render.map.layout import WIDTH, get_map_layout
from dynasty_nb.render.print_kit import board
from dynasty_nb.render.print_kit.pdf import _iter_texts
from dynasty_nb.text import built_in_name, say
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.text.rulebook import build_entries

MM = 72 / 25.4
OURS = Edition.default()


@dynasty_nb.card(deck=["red 2", "red 2"], en="Fair $x^2$", ru="Ярмарка", text_en="Take 70 coins from the bank.")
def fair(table, winner):
    table.pay(BANK, winner, 70)


def squeezed(text):
    return "".join(text.split())


class Printed:
    def __init__(self, kit):
        kit.save("kit.pdf")
        self.pages, self._contents = PdfReader("kit.pdf").pages, kit.contents
        self._texts = {}

    def of(self, part):
        numbers = [int(number) for number in self._contents[part].split("–")]
        return self.pages[numbers[0] - 1 : numbers[-1]]

    def text_on(self, page):
        if page.page_number not in self._texts:
            self._texts[page.page_number] = page.extract_text()
        return self._texts[page.page_number]

    def text(self, part):
        return squeezed(" ".join(map(self.text_on, self.of(part))))


def cards_on(page):
    """The words within each cell of 63×88 mm, by where they stand on the page."""
    width, height = float(page.mediabox.width) / MM, float(page.mediabox.height) / MM
    cells = {}

    def note(words, matrix, text_matrix, *_):
        x, y = ((matrix[at] + text_matrix[at]) / MM for at in (4, 5))
        column, row = (x - (width - 3 * 63) / 2) // 63, (height - y - (height - 3 * 88) / 2) // 88
        if words.strip() and 0 <= column < 3 and 0 <= row < 3:
            cells[row, column] = cells.get((row, column), "") + squeezed(words)

    page.extract_text(visitor_text=note)
    return list(cells.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "edition", "lang", "paper", "size"),
    [
        (Rules(), OURS, "en", "A4", (210, 297)),
        (Rules(gift=35, extras=[fair]), Edition.long(), "ru", "Letter", (216, 279)),
        (Rules(raising="auction"), odd_box(30, 9), "en", "letter", (216, 279)),
    ],
    ids=["ours", "variant", "odd"],
)
def test_the_pdf_holds_the_whole_edition(rules, edition, lang, paper, size):
    printed, narrator = (
        Printed(ui.print_kit(rules, edition, lang, paper=paper, players=3)),
        Narrator(edition, rules, (), lang),
    )
    for page in printed.pages:
        assert tuple(sorted(round(float(side) / MM) for side in page.mediabox.upper_right)) == size
        assert not page.images and re.search("reconstruction|реконструкция", printed.text_on(page))
    on_board, mats = printed.text("board"), printed.text("mats")
    assert len(printed.of("board")) >= 4 and all(
        squeezed(city.name(lang)) in on_board for city in edition.cities.values()
    )
    for good in edition.goods.values():
        assert mats.count(squeezed(good.name(lang)) + "".join(map(str, good.track))) == 3
    assert mats.count("".join(f"{rate}%" for rate in edition.tax)) == 3
    faces = [face for page in printed.of("cards") for face in cards_on(page)]
    assert len(faces) == len(narrator.config.deck)
    for card, count in Counter(narrator.config.deck).items():
        name, colour = squeezed(narrator.action_name(card.action)), built_in_name("colour", card.colour)(lang)
        pattern = rf".?{re.escape(name)}.+{card.value}\W?{colour}"
        assert sum(bool(re.fullmatch(pattern, face)) for face in faces) == count, card
    timeline = printed.text("timeline")
    for number, step in enumerate(narrator.config.timeline, 1):
        assert re.search(rf"{number}\.{step.year or ''}.?{re.escape(squeezed(step.name(lang)))}", timeline)
    for battle in edition.battles.values():
        assert squeezed(
            f"{battle.name(lang)}, {battle.year} {say('kit.prize', lang, prize=battle.prize)}"
        ) in printed.text("battles")
    for entry in build_entries(edition, rules, lang):
        clauses = [clause for clause in entry.clauses if clause.name != "players"]  # a small deck changes that one
        assert all(squeezed(clause.text)[:12] in printed.text("rules") for clause in clauses), entry.id
    assert len(printed.of("aid")) == 1 and "500" in printed.text("money")
    assert squeezed(say("ui.yarlyk", lang)) in printed.text("yarlyk")
    assert squeezed(say("kit.need_die", lang)) in printed.text("cover")


def test_a_lost_card_is_63_by_88_mm_between_its_cut_marks_with_its_back_behind_it():
    kit = ui.print_kit(cards=["Красный 4 город"], backs=True)
    face, back = Printed(kit).pages
    assert [card[:4] for card in cards_on(face)] == ["City"] and kit.contents == {"cards": "1–2"}

    def strokes(page):
        operations = page.get_contents().operations
        return [[float(each) / MM for each in numbers] for numbers, name in operations if name in (b"m", b"l")]

    marks = strokes(face)[-16:]
    xs, ys = sorted({round(x, 1) for x, _ in marks[:8]}), sorted({round(y, 1) for _, y in marks[8:]})
    assert (xs[1] - xs[0], ys[1] - ys[0]) == pytest.approx((63, 88), abs=0.11)
    assert all(xs[0] < 210 - x < xs[1] and ys[0] < y < ys[1] for x, y in strokes(back) if 0 < x < 209)


def test_only_a_variant_has_a_page_of_what_changed():
    assert "changes" not in ui.print_kit(players=2).contents
    box = OURS.with_city("kiev", en="Kiev", good="honey", routes=["chernigov"]).without_battle("neva")
    told = Printed(ui.print_kit(Rules(gift=35, extras=[fair]), box, parts="changes")).text("changes")
    for change in (
        "35 (usually: 20)",
        "Fair $x^2$",
        "♥2 Fair",
        "New: Kiev (Honey)",
        "Chernigov — Kiev",
        "Gone: Battle of the Neva",
    ):
        assert squeezed(change) in told
    assert "Tver" not in told


def test_the_rules_are_those_agreed_and_users_cards_carry_their_text():
    Rules(treasure=170).save("agreement.toml")
    assert "170" in Printed(ui.print_kit(cards="yellow 1 treasure")).text("cards")
    assert "Take70coins" in Printed(ui.print_kit(Rules(extras=[fair]), cards="red 2 fair")).text("cards")
    assert len(ui.print_kit(Rules(extras=[fair]), parts="cards")._pages) == -(
        -len(get_config(OURS, Rules(extras=[fair])).deck) // 9
    )


def test_letters_that_the_font_lacks_are_warned_of():
    with pytest.warns(UserWarning, match="京"):
        ui.print_kit(edition=OURS.with_battle("b", en="北京", faces=[1], prize=5), parts="battles").save("kit.pdf")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"paper": "A3"}, "A4, Letter"),
        ({"parts": ["bord"]}, "board"),
        ({"parts": "changes"}, "nothing to print"),
        ({"cards": ["red 9 city"]}, "red 9 city"),
        ({"players": 7}, "2 to 6"),
    ],
)
def test_what_cannot_be_printed_is_refused(options, said):
    with pytest.raises(DynastyError, match=said):
        ui.print_kit(**options)


def test_the_command(capsys):
    assert cli.main(["kit", "--lang", "ru", "--dir", "out", "--parts", "aid,yarlyk", "--card", "red 4 city"]) == 0
    assert len(PdfReader("out/parts.ru.pdf").pages) == 3 and "Памятка: 1" in capsys.readouterr().out
    assert cli.main(["kit", "--edition", "none.toml"]) == 1 and "none.toml" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        cli.main(["guide", "--paper", "A4"])


def test_the_app_offers_the_pdf_until_the_form_or_the_agreement_changes():
    click(app := ui.app(), "tab-print")
    click(app, "scope-card")
    pick(app, "one-card", "♥4 City")

    def damage_the_agreement():
        Path("agreement.toml").write_text("gift =")
        click(app, "tab-print")

    for change in (
        lambda: pick(app, "paper", "Letter"),
        lambda: Rules(gift=5).save("agreement.toml"),
        damage_the_agreement,
    ):
        click(app, "make_pdf")
        content = base64.b64decode(re.search(r'download="cards.en.pdf" href="data:[^,]+,([^"]+)', markup(app))[1])
        assert "City" in PdfReader(io.BytesIO(content)).pages[0].extract_text()
        change()
        assert "download=" not in markup(app)


@dynasty_nb.rule("setup")
def no_more_than_three(table):
    assert len(table.seats) <= 3


def with_three_start_cities():
    edition = OURS
    while len(edition.cities) > 4:
        for city in sorted(edition.cities.keys() - {OURS.capital}):
            with suppress(DynastyError):  # it would cut the map in two
                edition = edition.without_city(city)
                break
    return edition


@pytest.mark.parametrize(
    ("rules", "edition", "limit", "sentence"),
    [
        (Rules(hand_size=12), OURS, 4, "Two to four can play"),
        (Rules(hand_size=24), OURS, 2, "for two players"),
        (Rules(hand_size=10, extras=[fair]), OURS, 5, "Two to five can play"),
        (Rules(), with_three_start_cities(), 3, "Two or three can play"),
        (Rules(extras=[no_more_than_three]), OURS, 3, "Two or three can play"),
    ],
)
def test_a_kit_names_only_as_many_players_as_can_start(rules, edition, limit, sentence):
    def texts(**options):
        pages = ui.print_kit(rules, edition, parts=["cover", "rules", "mats", "tokens", "money"], **options)._pages
        return [text for page in pages for text in _iter_texts(page.shapes)]

    assert texts() == texts(players=limit)
    told = " ".join(texts())
    assert f"For up to {limit} players" in told and sentence in told and "Two to six" not in told
    assert f"Player {limit}" in told and f"Player {limit + 1}" not in told
    with pytest.raises(DynastyError, match=f"cannot be for {limit + 1} players: at most {limit} can"):
        texts(players=limit + 1)


def test_a_game_that_cannot_start_has_cards_but_no_cover():
    assert ui.print_kit(Rules(hand_size=30), cards="red 4 city").contents == {"cards": "1"}
    with pytest.raises(DynastyError, match="2 hands of 30"):
        ui.print_kit(Rules(hand_size=30), parts="cover")


def test_the_form_and_the_command_offer_only_the_players_that_can_start(capsys):
    click(app := ui.app(), "tab-print")
    for size, counts in ((12, [2, 3, 4]), (8, [2, 3, 4, 5, 6]), (24, [2])):
        Rules(hand_size=size).save("agreement.toml")
        assert [count for _, count in find(app, "count").options] == counts and find(app, "count").value == counts[-1]
    assert "no more than 2 can play" in words(app)
    assert cli.main(["kit", "--players", "3"]) == 1 and "at most 2 can play" in capsys.readouterr().err


def test_the_form_shows_only_what_bears_on_the_chosen_parts():
    def shown():
        return [name for name in ("part-aid", "one-card", "count", "backs") if find_all(app, name)]

    click(app := ui.app(), "tab-print")
    assert shown() == ["count", "backs"]
    find(app, "backs").value = True
    click(app, "scope-card")
    assert shown() == ["one-card", "backs"]
    click(app, "scope-parts")
    click(app, "make_pdf")
    assert shown() == ["part-aid"] and "Tick the parts" in words(app, "alert")
    find(app, "part-yarlyk").value = True
    click(app, "make_pdf")
    assert 'download="yarlyk.en.pdf"' in markup(app) and not words(app, "alert")


def test_a_change_to_the_form_ends_the_process_that_is_drawing():
    async def until(has_process):
        async with asyncio.timeout(30):
            while bool(set(psutil.Process().children()) - others) != has_process:
                await asyncio.sleep(0.01)

    async def scene():
        click(app := ui.app(), "tab-print")
        click(app, "make_pdf")
        await until(has_process=True)
        pick(app, "paper", "Letter")
        await until(has_process=False)
        assert find_all(app, "make_pdf") and "download=" not in markup(app) and not words(app, "alert")

    others = set(psutil.Process().children())
    asyncio.run(scene())


def test_the_editor_prints_its_box():
    click(editor := ui.editor(edition=odd_box()), "print_this")
    assert find(editor, "box").value == "Другая коробка" and "own box" in words(editor)


@pytest.mark.slow
@pytest.mark.parametrize(("lang", "readme"), [("en", "README.md"), ("ru", "README.ru.md")])
def test_the_stored_kit_is_current_and_linked(lang, readme):
    now, stored = Printed(ui.print_kit(lang=lang)).pages, PdfReader(ROOT / "docs" / f"kit.{lang}.pdf").pages
    assert [squeezed(page.extract_text()) for page in now] == [squeezed(page.extract_text()) for page in stored], (
        "run tools/refresh.py"
    )
    assert f"](docs/kit.{lang}.pdf)" in Path(ROOT / readme).read_text(encoding="utf-8")


def test_neighbouring_sheets_have_their_joining_marks_at_the_same_spots_and_off_the_cities():
    scale = 2 * board.SHEET_WIDTH / WIDTH
    cities = [(x * scale, y * scale) for x, y in get_map_layout(OURS).positions.values()]
    marks = Counter(
        mark for row in (0, 1) for column in (0, 1) for mark in board._alignment_points(row, column, 2, cities)
    )
    assert list(marks.values()) == [2] * 8
    assert min(math.dist(mark, city) for mark in marks for city in cities) > 20
