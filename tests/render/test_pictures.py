import base64
import itertools
import re
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from helpers import NASTY_NAMES, odd_box, play_randomly, played, trick
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from dynasty_nb import DynastyError, Edition, Game, Rules, use_language
from dynasty_nb.engine.moves import make_play
from dynasty_nb.render import icons, mpl_painter
from dynasty_nb.render.cards import TrickSlot, draw_card_face, draw_trick_slot
from dynasty_nb.render.colours import CARD_COLOURS, PLAYER_STYLES, SHORE
from dynasty_nb.render.html import tag
from dynasty_nb.render.map.layout import CITY_SPACING, MAP_BOUNDS, get_map_layout
from dynasty_nb.render.map.renderer import get_map_renderer
from dynasty_nb.render.scenes import draw_table
from dynasty_nb.render.shapes import PathShape, Picture, Rect
from dynasty_nb.render.svg import render_img_tag, render_svg
from dynasty_nb.render.text_layout import text_width
from dynasty_nb.text.narrator import Narrator

BOXES = [Edition.default(), odd_box(12), odd_box(40)]


def pixels(axes):
    painted = FigureCanvasAgg(axes.figure)
    painted.draw()
    return np.array(painted.buffer_rgba())


def texts(picture):
    return [
        element.text for element in ElementTree.fromstring(render_svg(picture)).iter("{http://www.w3.org/2000/svg}text")
    ]


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("edition", BOXES)
@pytest.mark.parametrize("badge", [["+60"], ["+120", "5 из 12"]])
def test_every_city_has_a_label_and_no_label_or_badge_covers_another(edition, lang, badge):
    renderer = get_map_renderer(edition, lang)
    badges = renderer.place_badges(dict.fromkeys(edition.cities, badge))
    boxes = [*renderer.label_rects.values(), *(box for box, _ in badges.values())]
    assert renderer.label_rects.keys() == edition.cities.keys() and (
        renderer.scale < 1 or len(badges) == len(edition.cities)
    )
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2)) and all(map(MAP_BOUNDS.contains, boxes))


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("edition", BOXES)
def test_every_figure_stands_under_the_name_of_its_city(edition, lang):
    values = {city: 123_456 + at for at, city in enumerate(edition.cities)}
    written = [label.get_text() for label in edition.plot(values=values, lang=lang).texts]
    for city, figure in values.items():
        last_word = written[written.index(str(figure)) - 1].partition("\xa0")[0]
        assert last_word and edition.cities[city].name(lang).endswith(last_word)


def test_the_plot_of_a_finished_game_names_the_winner():
    game = play_randomly(Game(["Ann", "Bob"], edition=Edition.short(), seed=1))
    assert f"Game over. The winner: {game.names[game.winners[0]]}." in [label.get_text() for label in game.plot().texts]


def test_namesakes_keep_their_initials_when_their_names_are_cut():
    narrator = Narrator.from_game(Game(["Александра Владимировна", "Александра Петровна"]), "ru")
    assert [texts(draw_trick_slot(TrickSlot(seat), narrator))[-1][-3:] for seat in (0, 1)] == ["…В.", "…П."]


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_name_of_a_fanned_card_is_within_what_shows_of_it(lang):
    narrator = Narrator.from_game(Game(2), lang)
    for card in Edition.default().deck:
        name = draw_card_face(card, narrator, 41).shapes[-1]
        assert (
            name.x + text_width(name.text, name.size) / 2 <= 41
            and name.text[:4] == narrator.action_name(card.action)[:4]
        )


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("scale", [1, -0.01, 10**7])
def test_words_do_not_overlap_as_matplotlib_sets_them(lang, scale):
    edition = Edition.default()
    values = {city: share * scale for city, share in nx.betweenness_centrality(edition.board).items()}
    axes = edition.plot(values=values, lang=lang)
    pixels(axes)
    boxes = [Rect(*label.get_window_extent().padded(-1.5).extents) for label in axes.texts]
    assert len(boxes) > 36 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("count", [7, 22, 100])
@pytest.mark.parametrize("spot", [None, (55, 37)])
def test_cities_stand_apart_even_if_they_have_one_spot_or_none(count, spot):
    data = odd_box(count).to_data()
    for at, city in enumerate(data["cities"].values() if spot else ()):
        city |= {"lat": spot[0] + (at == 0), "lon": spot[1]}
    spots, scale, _ = get_map_layout(Edition.from_data(data))
    nearest = min(abs(complex(*a) - complex(*b)) for a, b in itertools.combinations(spots.values(), 2))
    assert nearest > CITY_SPACING * scale * (0.9 if count < 60 else 0.5)


def test_only_a_box_with_coordinates_in_our_lands_has_waters():
    def has_waters(edition):
        shapes = get_map_renderer(edition, "en").background.shapes
        return any(isinstance(shape, PathShape) and shape.paint.stroke == SHORE for shape in shapes)

    overseas = Edition.default().to_data()
    for city in overseas["cities"].values():
        city["lon"] -= 120
    assert [has_waters(box) for box in (Edition.default(), odd_box(), Edition.from_data(overseas))] == [
        True,
        False,
        False,
    ]


def test_each_realm_has_its_tint():
    shapes = get_map_renderer(Edition.default(), "en").draw_cities({"tver": 0, "moscow": 0, "murom": 2}).shapes
    assert [shape.paint.stroke for shape in shapes if isinstance(shape, PathShape)] == [
        PLAYER_STYLES[0].colour,
        PLAYER_STYLES[2].colour,
    ]


def test_players_differ_in_shape_and_never_have_a_cards_colour():
    assert len({style.path for style in PLAYER_STYLES}) == 6
    assert not {style.colour for style in PLAYER_STYLES} & set(CARD_COLOURS.values())


def test_a_users_own_goods_and_cards_have_signs():
    assert (
        len({(sign.icon, sign.icon or sign.number) for sign in icons.assign_good_icons(odd_box(20, 20)).values()}) == 20
    )
    data = Edition.default().to_data()
    data["goods"]["x"] = {"ru": "Соль", "track": [0, 10]}
    assert icons.assign_good_icons(Edition.from_data(data))["x"].icon == "salt"
    game = Game(2, edition=odd_box())
    card = next(card for card in game.deck if card.action in game.edition.effects)
    assert {"Г", "Голод"} <= set(texts(draw_card_face(card, Narrator.from_game(game, "ru"))))


def test_a_card_shows_the_strength_that_the_view_gives():
    card, narrator = Edition.default().deck[0], Narrator.from_game(Game(), "en")
    for strength, words in ((1, {"red"}), (11, {"red", "=11"}), (None, {"red", "discard"})):
        shown = texts(draw_trick_slot(TrickSlot(0, make_play(0, card, strength)), narrator))
        assert set(shown) - {"1", "Time", "Player 1"} == words


def test_both_painters_write_the_same_words():
    view = played(trick("red 3 merchant", "red 5 gift"), "red 3 merchant +1").view(1)
    written = [label.get_text() for label in view.plot().texts]
    assert written == texts(draw_table(view, Narrator.from_game(view, "en"))) and {"Merchant", "+1", "Gift"} <= set(
        written
    )


def test_a_games_plot_shows_no_hand():
    assert "Gift" not in [label.get_text() for label in trick("red 5 gift", "red 1 time").plot().texts]


def test_matplotlib_leaves_the_holes_in_an_icon():
    coin = pixels(mpl_painter.paint_on_axes(Picture(240, 240, [icons.draw_icon("coin", 120, 120, 240, "#000000")])))
    assert [tuple(coin[120, x][:3]) == (0, 0, 0) for x in (120, 178, 203)] == [True, False, True]


@pytest.mark.parametrize("thing", [Edition.default(), play_randomly(Game(6, edition=Edition.short(), seed=1))])
def test_the_users_rc_params_change_nothing(thing):
    plain = thing.plot()._repr_png_()
    odd = {"font.family": "monospace", "font.size": 30, "text.usetex": True, "lines.scale_dashes": False}
    with plt.style.context("dark_background"), plt.rc_context(odd | {"path.sketch": (1, 100, 2)}):
        assert thing.plot()._repr_png_() == plain
    assert not plt.get_fignums()


def test_a_plot_goes_on_the_axes_given_and_its_words_scale_with_them():
    small, large = Figure(figsize=(12, 8)).subplots(1, 2, width_ratios=(1, 3))
    assert Edition.default().plot(small) is small and Edition.default().plot(large) is large
    pixels(small)
    assert large.texts[0].get_fontsize() == pytest.approx(3 * small.texts[0].get_fontsize())


def test_values_path_and_highlight_each_show():
    edition = Edition.default()
    options = [{}, {"values": {"Тверь": 2.5}}, {"path": ["tver", "Moscow"]}, {"highlight": "moscow"}]
    assert len({edition.plot(**option)._repr_png_() for option in options}) == 4
    written = [label.get_text() for label in edition.plot(values=edition.board.degree).texts]
    assert written.count("3") == sum(len(near) == 3 for near in edition.neighbours.values()) > 0
    assert written[-2:] == ["2", "5"]  # the key


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"values": {"tvr": 1}}, "(?i)tver"),
        ({"values": {"tver": float("nan")}}, "values"),
        ({"values": {"tver": "2"}}, "values"),
        ({"path": ["tver", "murom"]}, "No route joins Tver and Murom"),
        ({"ax": Figure()}, "ax"),
        ({"ax": Figure().add_subplot(projection="3d")}, "plt.subplots"),
        ({"highlight": [3]}, "Pass something like"),
        ({"path": 5}, "Pass something like"),
    ],
)
def test_a_plot_refuses_what_it_cannot_draw(options, cause):
    with pytest.raises(DynastyError, match=cause):
        Edition.default().plot(**options)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", [*NASTY_NAMES, "$x^$", "a\x07b"])
def test_names_stay_text_in_both_painters(name):
    game = Game([name, "B"])
    assert pixels(game.plot()).size
    for source in re.findall(r'base64,([^"]+)', game._repr_html_()):
        tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(base64.b64decode(source)).iter()}
        assert "text" in tags and tags <= {"svg", "g", "path", "text", "title"}


@pytest.mark.parametrize("render", [render_svg, render_img_tag])
def test_a_rendered_picture_is_markup_and_its_description_is_text(render):
    page = str(tag("p", render(Picture(1, 1, [], '"<$\x07'))))
    assert page.startswith(("<p><svg ", "<p><img ")) and '="&quot;&lt;$\ufffd"' in page


def test_objects_display_themselves():
    assert repr(Rules(gift=5)) == "Rules(gift=5)" and "<b>5</b>" in Rules(gift=5)._repr_html_()
    use_language("ru")
    assert "18 городов" in Edition.default()._repr_html_() and "Игрок 1 выбирает первый город" in Game()._repr_html_()
