import itertools

import pytest
from helpers import odd_box, play_randomly

from dynasty_nb import Edition, Game, Rules, use_language
from dynasty_nb.draw import layout
from dynasty_nb.draw.charts import coin_history
from dynasty_nb.draw.map import painter
from dynasty_nb.draw.style import CARD_COLOURS, PLAYERS
from dynasty_nb.teach.stage import lesson_edition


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
