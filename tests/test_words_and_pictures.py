import itertools
import re
import string

import pytest
from helpers import ROOT, odd_box, play_randomly, played, trick

from dynasty_nb import Edition, Game, Rules, text, use_language
from dynasty_nb.draw import layout
from dynasty_nb.draw.charts import coin_history
from dynasty_nb.draw.map import painter
from dynasty_nb.draw.style import CARD_COLOURS, PLAYERS
from dynasty_nb.teach.stage import lesson_edition
from dynasty_nb.text.log import Narrator

SECTIONS = [path.stem for path in (ROOT / "dynasty_nb/text/messages").glob("*.toml") if path.stem != "noun"]


@pytest.mark.parametrize("section", SECTIONS)
def test_every_message_has_both_languages_with_the_same_fields(section):
    for key, pair in text.catalogue(section).items():
        if key != "rules":
            english, russian = ({name for _, name, _, _ in string.Formatter().parse(each) if name} for each in pair)
            assert english == russian, key
            assert bool(re.search("[а-я]", pair[1], re.I)) or not re.search("[a-z]", re.sub("{.*?}", "", pair[0])), key


def test_every_error_in_the_source_has_a_message():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "dynasty_nb").rglob("*.py"))
    assert set(re.findall(r'(?<![.\w])(?:error|problem)\(\s*"(\w+)"', source)) <= set(text.catalogue("error"))
    assert set(re.findall(r'\._(?:say|label|button)\(\s*"(\w+)"', source)) <= set(text.catalogue("ui"))


def test_the_log_tells_a_tie_in_order_and_says_you_as_people_do():
    game = played(trick("red 5 gift", "red 5 kazan", dice=[1, 2]), "red 5 gift", "red 5 kazan")
    assert [line.text for line in Narrator(game._state.setup, ["Olga", "You"], "en").lines(game.events)][:4] == [
        "Olga ♥5, You ♥5.",
        "Tie for the trick: Olga ⚀ 1, You ⚁ 2.",
        "You win: Gift.",
        "Gift: Olga pays you 20 coins.",
    ]


def test_plurals():
    def coins(lang, *numbers):
        return [text.fill(["{n:coin}"] * 2, lang, n=n) for n in numbers]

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


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("edition", [Edition.default(), lesson_edition(), odd_box(12)])
def test_every_city_has_a_label_and_none_covers_another(edition, lang):
    labels = painter(edition, lang).labels
    assert labels.keys() == edition.cities.keys()
    for a, b in itertools.combinations(labels.values(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert all(0 <= box[0] < box[2] <= layout.WIDTH for box in labels.values())


def test_players_differ_in_shape_and_never_have_a_cards_colour():
    assert len({style.marker for style in PLAYERS}) == 6 and not {style.colour for style in PLAYERS} & set(
        CARD_COLOURS.values()
    )


def test_the_coin_history_has_a_point_for_each_trick():
    game = play_randomly(Game(3, edition=Edition.short(), seed=1))
    history = coin_history(game)
    assert (history[0], history[-1], len(history)) == ((300,) * 3, game.coins, game.tricks + 1)


def test_objects_display_themselves():
    assert repr(Rules(gift=5)) == "Rules(gift=5)" and "<b>5</b>" in Rules(gift=5)._repr_html_()
    use_language("ru")
    assert "18 городов" in Edition.default()._repr_html_() and "Игрок 1 выбирает первый город" in Game()._repr_html_()
