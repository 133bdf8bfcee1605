import re
import string
import tomllib

import pytest
from helpers import ROOT, played, trick

from dynasty_nb import Edition, Rules, shelf, text
from dynasty_nb.engine.names import Name
from dynasty_nb.text.narrator import Narrator

SECTIONS = [path.stem for path in (ROOT / "dynasty_nb/text/messages").glob("*.toml") if path.stem != "noun"]


@pytest.mark.parametrize("section", SECTIONS)
def test_every_message_has_both_languages_with_the_same_fields(section):
    for key, pair in text.catalogue(section).items():
        if key != "rules":
            english, russian = (  # less those that only pick a verb's form
                {name for _, name, spec, _ in string.Formatter().parse(each) if name and "|" not in spec}
                for each in pair
            )
            assert english == russian, key
            assert bool(re.search("[а-я]", pair[1], re.I)) or not re.search("[a-z]", re.sub("{.*?}", "", pair[0])), key


def test_every_error_in_the_source_has_a_message():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "dynasty_nb").rglob("*.py"))
    assert set(re.findall(r'(?<![.\w])(?:error|problem|require_keywords)\(\s*"(\w+)"', source)) <= set(
        text.catalogue("error")
    )
    assert set(re.findall(r'\b_?tools\.(?:say|label|button)\(\s*"(\w+)"', source)) <= set(text.catalogue("ui"))


def test_the_log_tells_a_tie_in_order_and_says_you_as_people_do():
    game = played(trick("red 5 gift", "red 5 kazan", dice=[1, 2]), "red 5 gift", "red 5 kazan")
    assert [line.text for line in Narrator(game.edition, game.rules, ["Olga", "You"], "en", 1).narrate(game.events)][
        :4
    ] == [
        "Olga plays red ♥5. You play red ♥5.",
        "Tie for the trick: Olga ⚀ 1, You ⚁ 2.",
        "You win: Gift.",
        "Gift: Olga pays you 20 coins.",
    ]


def test_plurals():
    def coins(lang, *numbers):
        return [text.fill_template(["{n:coin}"] * 2, lang, n=n) for n in numbers]

    assert coins("ru", 0, 1, 2, 5, 11, 21, 112) == [
        "0 монет",
        "1 монета",
        "2 монеты",
        "5 монет",
        "11 монет",
        "21 монета",
        "112 монет",
    ]
    assert coins("en", 1, 21) == ["1 coin", "21 coins"]


def test_an_auction_is_told_after_its_cards():
    game = trick("red 3 time", "red 5 gift", rules=Rules(raising="auction"))
    lines = Narrator.from_game(game, "en").narrate(played(game, "red 3 time", "red 5 gift", "+2").events)
    assert [(line.text, line.starts_trick) for line in lines[:2]] == [
        ("Player 1 plays red ♥3. Player 2 plays red ♥5.", True),
        ("Player 1 adds 2 points.", False),
    ]


@pytest.mark.parametrize(
    ("template", "name", "russian"),
    [
        ("{x:acc}", Name("Moscow", "Москва"), "Москву"),
        ("кроме {x:gen}", Name("Tver", "Тверь"), "кроме Твери"),
        ("в {x:loc}", Name("Kiev", "Киев {0}"), "в городе Киев {0}"),
        ("{x:acc}", "cases", "город cases"),
        ("«Клад»: {x}", text.You("Вы"), "«Клад»: вы"),
    ],
)
def test_russian_cases(template, name, russian):
    assert text.fill_template(["", template], "ru", x=name) == russian


def test_every_city_of_ours_has_its_cases():
    assert {city.name.ru for city in Edition.default().cities.values()} <= set(text.catalogue("noun")["cities"])


def test_the_russian_log_speaks_as_people_do():
    def told(*cards, **position):
        game = played(trick(*cards, **position), *cards)
        return [line.text for line in Narrator(game.edition, game.rules, ["Вы", "Ольга"], "ru", 0).narrate(game.events)]

    assert "«Подарок»: Ольга платит вам 20 монет." in told("red 5 gift", "red 1 time")
    assert "Ваш налог теперь 20%." in told("red 6 yarlyk", "red 1 time", yarlyk=0)
    assert "Вы получаете 40 монет прибыли." in told("red 3 merchant", "red 1 time", owners={"tver": 0})
    assert told("red 3 time", "red 1 time")[1].startswith("Наступает 1257 год: ")


def test_the_russian_log_names_colours_and_keeps_any_name_in_the_nominative():
    game = played(trick("red 5 gift", "green 1 merchant"), "red 5 gift", "green 1 merchant")
    assert [line.text for line in Narrator(game.edition, game.rules, ["Борис", "Маша"], "ru").narrate(game.events)][
        :2
    ] == [
        "Борис: красная ♥5. Маша: зелёная ♣1 (сброс). Взятку берёт Борис: «Подарок».",
        "«Подарок»: Маша платит, а Борис получает 20 монет.",
    ]


def all_texts(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for part in data.values() if isinstance(data, dict) else data:
            yield from all_texts(part)


def russian_texts(data):
    return [each for each in all_texts(data) if re.search("[а-я]", each)]


WORDING = [
    *(ROOT / "dynasty_nb").glob("text/messages/*.toml"),
    *(ROOT / "dynasty_nb").glob("teach/tutorial/data/*.toml"),
]


@pytest.mark.parametrize(
    "path",
    [*WORDING, *(ROOT / f"dynasty_nb/text/data/{name}.toml" for name in ("questions", "switches"))],
    ids=lambda path: path.stem,
)
def test_russian_keeps_to_its_terms(path):
    """A card is «карточка», a track is «шкала», and the name of a card is in quotation marks."""
    faults = (
        r"\bкарт\b|\bкарт(ами|ах)\b|(старш|младш|люб|сво|красн|сброшенн)\w+ карт[аыу]\b|\bпол[еяю] прибыли"
        r"|(?<=[а-я,] )(Куп[ец]\w+|Клад\w?|Подар\w+|Поход\w?)\b|: Вы\b"
    )
    texts = russian_texts(tomllib.loads(path.read_text(encoding="utf-8")))
    assert [each for each in texts if re.search(faults, each) and each != "поле прибыли"] == []


def sentences(source):
    """The texts of a section of messages, of the switches or of the shelf, less the ids that are stored among them."""
    if source == "shelf":
        data = [extra.template for extra in shelf.ALL]
    else:
        data = text.load_text_data(source) if source == "switches" else text.catalogue(source)
    return [each for each in all_texts(data) if " " in each]


RULE_TEXTS = ["rule", "switches", "shelf", "kit"]
# Each kind of fault: its pattern, and the sources that must be free of it.
FAULTS = {
    "a count in brackets in the middle of a sentence": (
        r"[а-я] \(\{(count|amount|checks|total|players|tries|points)(:\w+)?\}\).",
        [*SECTIONS, "switches", "shelf"],
    ),
    "a city with no case after a preposition": (
        r"(?i)\b(в|до|за|из|к|кроме|на|от|у) \{(city|capital)\}",
        [*SECTIONS, "switches"],
    ),
    "the developers as “we” on a family's sheet or card": (r"(?i)\b(we|us|ours?|мы|нас|нами?|наш\w*)\b", RULE_TEXTS),
    "an id or an argument in what a player reads": (
        r"(?<![{:\w])[a-z]+_[a-z]+|\w=|`",
        [*RULE_TEXTS, "referee", "editor", "files", "figure", "diagnosis"],
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_wording_is_free_of(fault):
    pattern, sources = FAULTS[fault]
    assert [each for source in sources for each in sentences(source) if re.search(pattern, each)] == []
