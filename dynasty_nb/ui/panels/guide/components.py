"""The guide's section on the game's components, with enough detail to make and set up a copy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ....engine import Edition, Rules
from ....render.colours import card_colour
from ....render.html import BR, Html, join, tag
from ....render.html_fragments import titled_html
from ....render.map.renderer import get_map_renderer
from ....render.print_kit import components
from ....render.scenes import add_background, hstack
from ....render.shapes import Picture
from ....render.svg import render_img_tag
from ....text import built_in_name, say
from ....text.narrator import Narrator, colour_symbol
from ....text.rulebook import entries_by_rule

PAGE_WIDTH = 840


def _grid_html(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    head = join(tag("th", heading) for heading in headings)
    body = join((tag("tr", (tag("td", cell) for cell in row)) for row in rows), separator="\n")
    return tag("div", tag("table", tag("tr", head), "\n", body), class_="wide")


def _image_html(picture: Picture) -> Html:
    return tag("p", render_img_tag(add_background(picture, margin=0), PAGE_WIDTH))


class _ComponentSections:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._edition = Edition.default()
        self._narrator = Narrator(self._edition, Rules(), (), lang)

    def _say(self, key: str, **values: object) -> str:
        return say(key if "." in key else f"page.box_{key}", self._lang, **values)

    def overview(self) -> list[Html]:
        edition = self._edition
        goods = len(edition.goods)
        counts = {"cities": len(edition.cities), "cards": len(edition.deck), "battles": len(edition.battles)}
        counts |= {"steps": len(edition.timeline), "markers": goods + 1, "coins": Rules.start_coins}
        things = ("board", "cards", "mats", "time", "battles", "rest")
        listed = join(tag("li", self._say(f"needs_{thing}", **counts)) for thing in things)
        setting_up = entries_by_rule(edition, Rules(), self._lang)["start"]
        return [
            join(tag("p", self._say("kit.our_box"), " ", self._say("intro")), tag("ul", listed)),
            tag("p", titled_html(setting_up.title, setting_up.text)),
        ]

    def board(self) -> list[Html]:
        edition = self._edition
        lang = self._lang
        names = {id: city.name(lang) for id, city in edition.cities.items()}
        rows = [
            [
                names[id],
                edition.goods[city.good].name(lang) + (f" ×{city.steps}" if city.steps != 1 else ""),
                ", ".join(sorted(names[near] for near in edition.neighbours[id])),
            ]
            for id, city in sorted(edition.cities.items(), key=lambda item: names[item[0]])
        ]
        return [
            tag("p", self._say("board_note")),
            _image_html(get_map_renderer(edition, lang).draw({})),
            _grid_html([self._say(key) for key in ("city", "editor.column_good", "routes")], rows),
        ]

    def deck(self) -> list[Html]:
        edition = self._edition
        action = self._narrator.action_name

        def heading(colour: str) -> Html:
            name = f"{colour_symbol(colour, edition)} {built_in_name('colour', colour)(self._lang)}"
            return tag("span", name, style=f"color:{card_colour(colour, edition)}")

        def cell(colour: str, value: int) -> Html:
            cards = (card for card in edition.deck if (card.colour, card.value) == (colour, value))
            return join((action(card.action) for card in cards), separator=BR)

        values = sorted({card.value for card in edition.deck})
        rows = [[tag("b", value), *(cell(colour, value) for colour in edition.colours)] for value in values]
        counts = Counter(card.action for card in edition.deck).most_common()
        totals = [f"{action(id)} ×{count}" for id, count in counts]
        return [
            tag("p", self._say("deck_note")),
            _grid_html([self._say("editor.column_value"), *map(heading, edition.colours)], rows),
            tag("p", self._say("deck_totals", cards=len(edition.deck), totals=totals)),
        ]

    def tracks(self) -> list[Html]:
        edition = self._edition
        lang = self._lang
        tracks = [f"{good.name(lang)}: {', '.join(map(str, good.track))}." for good in edition.goods.values()]
        tracks.append(f"{say('ui.tax', lang)}: {', '.join(f'{rate}%' for rate in edition.tax)}.")
        return [tag("p", " ".join(tracks)), *map(_image_html, components.draw_mat(edition, 0, lang))]

    def battles(self) -> list[Html]:
        tokens = [components.draw_battle_token(battle, self._lang) for battle in self._edition.battles.values()]
        descriptions = " ".join(token.description for token in tokens)
        return [tag("p", descriptions), _image_html(hstack(tokens, 0))]

    def timeline(self) -> list[Html]:
        steps = join(tag("li", self._narrator.describe_step(step)) for step in self._edition.timeline)
        return [tag("ol", steps)]


def components_html(lang: str) -> Html:
    """The whole section, for the default edition."""
    section = _ComponentSections(lang)
    parts = {
        "kit.part_board": section.board,
        "editor.deck": section.deck,
        "page.box_tracks": section.tracks,
        "editor.battles": section.battles,
        "editor.timeline": section.timeline,
    }
    sections = (block for key, part in parts.items() for block in (tag("h3", say(key, lang)), *part()))
    return join(section.overview(), sections, separator="\n")
