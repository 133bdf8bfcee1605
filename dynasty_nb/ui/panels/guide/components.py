"""The guide's account of the box: enough to make one out of cardboard, and to set it up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ....engine.edition import Edition
from ....engine.rules import Rules
from ....render.colours import card_colour
from ....render.fragments import text
from ....render.map.renderer import get_map_renderer
from ....render.print_kit import components
from ....render.scenes import add_background, hstack
from ....render.shapes import Picture
from ....render.svg import render_img_tag
from ....text import built_in_name, say
from ....text.narrator import Narrator, colour_symbol
from ....text.rulebook import entries_by_rule

PAGE_WIDTH = 840


def _grid_html(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are ready HTML."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="wide"><table><tr>{head}</tr>\n{body}</table></div>'


def _image_html(picture: Picture) -> str:
    return f"<p>{render_img_tag(add_background(picture, margin=0), PAGE_WIDTH)}</p>"


class _ComponentSections:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._edition = Edition.default()
        self._narrator = Narrator(self._edition, Rules(), (), lang)

    def _say(self, key: str, **values: object) -> str:
        return text(say(key if "." in key else f"page.box_{key}", self._lang, **values))

    def overview(self) -> list[str]:
        edition = self._edition
        goods = len(self._edition.goods)
        counts = {"cities": len(edition.cities), "cards": len(edition.deck), "battles": len(edition.battles)}
        counts |= {"steps": len(edition.timeline), "markers": goods + 1, "coins": Rules.start_coins}
        things = ("board", "cards", "mats", "time", "battles", "rest")
        listed = "".join(f"<li>{self._say(f'needs_{thing}', **counts)}</li>" for thing in things)
        setting_up = entries_by_rule(edition, Rules(), self._lang)["start"]
        return [
            f"<p>{self._say('kit.our_box')} {self._say('intro')}</p><ul>{listed}</ul>",
            f"<p><b>{text(setting_up.title)}.</b> {text(setting_up.text)}</p>",
        ]

    def board(self) -> list[str]:
        edition = self._edition
        lang = self._lang
        names = {id: city.name(lang) for id, city in edition.cities.items()}
        rows = [
            [
                text(names[id]),
                text(edition.goods[city.good].name(lang) + (f" ×{city.steps}" if city.steps != 1 else "")),
                text(", ".join(sorted(names[near] for near in edition.neighbours[id]))),
            ]
            for id, city in sorted(edition.cities.items(), key=lambda item: names[item[0]])
        ]
        return [
            f"<p>{self._say('board_note')}</p>",
            _image_html(get_map_renderer(edition, lang).draw({})),
            _grid_html([self._say(key) for key in ("city", "editor.column_good", "routes")], rows),
        ]

    def deck(self) -> list[str]:
        edition = self._edition
        action = self._narrator.action_name

        def heading(colour: str) -> str:
            name = f"{colour_symbol(colour, edition)} {built_in_name('colour', colour)(self._lang)}"
            return f'<span style="color:{card_colour(colour, edition)}">{text(name)}</span>'

        def cell(colour: str, value: int) -> str:
            cards = (card for card in edition.deck if (card.colour, card.value) == (colour, value))
            return "<br>".join(text(action(card.action)) for card in cards)

        values = sorted({card.value for card in edition.deck})
        rows = [[f"<b>{value}</b>", *(cell(colour, value) for colour in edition.colours)] for value in values]
        counts = Counter(card.action for card in edition.deck).most_common()
        totals = [f"{action(id)} ×{count}" for id, count in counts]
        return [
            f"<p>{self._say('deck_note')}</p>",
            _grid_html([self._say("editor.column_value"), *map(heading, edition.colours)], rows),
            f"<p>{self._say('deck_totals', cards=len(edition.deck), totals=totals)}</p>",
        ]

    def tracks(self) -> list[str]:
        edition = self._edition
        lang = self._lang
        tracks = [f"{good.name(lang)}: {', '.join(map(str, good.track))}." for good in edition.goods.values()]
        tracks.append(f"{say('ui.tax', lang)}: {', '.join(f'{rate}%' for rate in edition.tax)}.")
        return [f"<p>{text(' '.join(tracks))}</p>", *map(_image_html, components.draw_mat(edition, 0, lang))]

    def battles(self) -> list[str]:
        tokens = [components.draw_battle_token(battle, self._lang) for battle in self._edition.battles.values()]
        told = " ".join(token.description for token in tokens)
        return [f"<p>{text(told)}</p>", _image_html(hstack(tokens, 0))]

    def timeline(self) -> list[str]:
        steps = "".join(f"<li>{text(self._narrator.describe_step(step))}</li>" for step in self._edition.timeline)
        return [f"<ol>{steps}</ol>"]


def components_html(lang: str) -> str:
    box = _ComponentSections(lang)
    parts = {
        "kit.part_board": box.board,
        "editor.deck": box.deck,
        "page.box_tracks": box.tracks,
        "editor.battles": box.battles,
        "editor.timeline": box.timeline,
    }
    sections = (block for key, part in parts.items() for block in (f"<h3>{text(say(key, lang))}</h3>", *part()))
    return "\n".join([*box.overview(), *sections])
