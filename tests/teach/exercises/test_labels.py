import html
import re

import pytest
from helpers import ROOT, notebook

from dynasty_nb import DynastyError, Edition, use_language
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.lab.measures import MEASURES
from dynasty_nb.teach.exercises import word

BOX = Edition.default()
READINGS = [f"{switch}={value}" for switch, values in SWITCHES.items() for value in values]
STUDIES = sorted(path.stem for path in (ROOT / "notebooks/ru").glob("*.ipynb") if "06" <= path.stem[:2] <= "12")


@pytest.mark.parametrize(
    ("name", "english", "russian"),
    [
        ("nizhny", "Nizhny Novgorod", "Нижний Новгород"),
        ("ice", "Battle on the Ice", "Ледовое побоище"),
        ("honey", "Honey", "Мёд"),
        ("blue 4 merchant", "blue ♠4 Merchant", "синяя ♠4 Купец"),
        ("red 2 city +3", "red ♥2+3 City", "красная ♥2+3 Город"),
        ("tax_reset=never", "never", "никогда"),
    ],
)
def test_a_name_follows_the_language(name, english, russian):
    assert word(name) == english
    use_language("ru")
    assert word(name) == russian


def test_everything_in_the_default_edition_has_a_russian_name():
    use_language("ru")
    names = [*BOX.cities, *BOX.battles, *BOX.goods, *BOX.deck, *READINGS]
    assert [name for name in names if re.search("[a-z]", word(name), re.I)] == []


def test_a_word_of_your_own_is_not_looked_up():
    assert word("moscow", ru="столица") == "moscow"
    use_language("ru")
    assert word("moscow", ru="столица") == "столица"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["moskow"], "no city, battle, good, card or reading with the id “moskow”.*Did you mean “moscow”"),
        (["red 9 city"], "“red 9 city”.*Did you mean “red . city”"),
        (["tax_rises=on_repaet"], "Did you mean “tax_rises=on_repeat”"),
        (["degree"], "give the Russian too"),
        ([3], "name: “3” does not fit"),
        (["degree", 3], "ru: “3” does not fit"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(DynastyError, match=message):
        word(*arguments)


def seen(output):
    """The text that a reader sees of an output. A picture hides the text that stands in for it."""
    data = output.get("data", {})
    if "text/html" in data:
        return html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", data["text/html"]))
    return "" if "image/png" in data else output.get("text", data.get("text/plain", ""))


@pytest.mark.parametrize("name", STUDIES)
def test_a_russian_notebook_shows_no_ids(name):
    cells = [cell for cell in notebook(name, "ru").cells if cell.cell_type == "code"]
    shown = " ".join(seen(output) for cell in cells for output in cell.outputs)
    shown = re.sub(r"\w+='\w+'", "", shown)  # a table of rules gives the code for each beside its name
    if name in ("11-write-a-bot", "12-for-teachers"):  # a bot's author is shown its line, and moves as code has them
        shown = re.sub(r"""Функция \w+, строка|"\w+"|'\w+'""", "", shown)
    # A measure or a bot with no name of its own goes by that of its function.
    functions = re.findall(r"def (\w+)", "\n".join(cell.source for cell in cells))
    ids = {*BOX.cities, *BOX.battles, *BOX.goods, *MEASURES, *SWITCHES["tax_rises"], *functions}
    ids |= {"degree", "closeness", "betweenness", "wealth"}
    assert re.search("[а-я]", shown) and ids & set(re.findall(r"\w+", shown)) == set()
