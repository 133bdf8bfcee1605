"""Rules' marks in pictures."""

import html
from itertools import combinations

import pytest

from dynasty_nb import Edition, Game, Position
from dynasty_nb.render.map.marks import place_marks
from dynasty_nb.render.map.renderer import get_map_renderer
from dynasty_nb.render.text_layout import text_width, wrap_to_fit

CITIES = Edition.default().cities
NASTY = "<b>$x^$</b> & " + "W" * 66


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("text", ["Крепость +1", NASTY])
def test_marks_on_every_city_cover_nothing(lang, text):
    renderer = get_map_renderer(Edition.default(), lang)
    badges = [rect for rect, _ in renderer.place_badges(dict.fromkeys([*CITIES][:6], ("+60", "10 in 31"))).values()]
    rects = [mark.rect for mark in place_marks(renderer, dict.fromkeys(CITIES, text), badges) if mark.rect]
    assert len(rects) > len(CITIES) / 2
    assert not any(rect.overlaps(other) for rect in rects for other in (*renderer.fixed_rects, *badges))
    assert not any(one.overlaps(other) for one, other in combinations(rects, 2))


@pytest.mark.parametrize(("lang", "text"), [("en", "Fortress +1"), ("ru", "Крепость +1")])
def test_a_fortress_is_written_in_full_at_any_city(lang, text):
    renderer = get_map_renderer(Edition.default(), lang)
    assert [city for city in CITIES if not place_marks(renderer, {city: text})[0].is_whole] == []


def test_a_long_word_is_split_to_fit():
    lines = wrap_to_fit(NASTY, 100, 12)
    assert "".join(lines).replace(" ", "") == NASTY.replace(" ", "")
    assert max(text_width(line, 12) for line in lines) <= 100


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("place", ["tver", 1, None])
def test_a_plot_and_the_html_have_a_marks_whole_text_as_text(place):
    game = Game(4, setup=Position(marks={place: NASTY[:-1] + "🏰"}))
    axes = game.plot()
    drawn = "".join(label.get_text() for label in axes.texts).replace(" ", "")
    assert NASTY[:-1].replace(" ", "") + "[europeancastle]" in drawn
    if place is None:
        axes.figure.canvas.draw()
        axes.figure._repr_png_()
    assert "<b>$" not in game._repr_html_() and NASTY[:-1] in html.unescape(game._repr_html_()).replace("WW WW", "WWWW")
