"""A dispute's text as HTML and its outcomes as pictures, for its panel, its notebook and the guide."""

from __future__ import annotations

from collections.abc import Sequence

from ....engine import Game
from ....lab.verdicts import plain_verdict_text
from ....render import player_mats
from ....render.colours import INK, SEPIA
from ....render.diagrams import draw_paragraph, equalise_heights
from ....render.html import BR, Html, join, tag
from ....render.html_fragments import DIFFERENCE_STYLE, columns_html, muted_html, rule_entry_html
from ....render.scenes import add_background, draw_excerpt, hstack, vstack
from ....render.shapes import Picture
from ....render.svg import render_img_tag
from ....teach.tutorial.disputes import Dispute, contested_cities
from ....teach.tutorial.scenarios import events_without_deals
from ....text import fill_template, say
from ....text.narrator import Narrator

COLUMN_GAP = 18


def has_example(dispute: Dispute) -> bool:
    """Whether the dispute declares an example, which is optional."""
    return bool(dispute.moves) or any(dispute.example)


def background_paragraphs(dispute: Dispute, lang: str) -> list[tuple[str, str]]:
    """The paragraphs of its story that are not empty, each as a heading and a text."""
    parts = {
        "article_says": dispute.article,
        "why_argue": dispute.doubt,
        "why_default": dispute.default,
        "example": dispute.example,
    }
    return [(say(f"ui.{key}", lang), fill_template(pair, lang)) for key, pair in parts.items() if any(pair)]


def background_html(dispute: Dispute, lang: str) -> Html:
    """The dispute's story."""
    return join(tag("p", tag("b", opening), " ", text) for opening, text in background_paragraphs(dispute, lang))


def _reading_name(dispute: Dispute, value: object, lang: str) -> str:
    name = say(f"setting.{dispute.id}={value}", lang)
    return name[0].upper() + name[1:]


def verdict_sentences(dispute: Dispute, lang: str) -> list[str]:
    """For each reading but the default, a sentence on whether it changes the game."""
    return [plain_verdict_text(dispute.id, value, lang) for value in dispute.readings[1:]]


def verdicts_html(dispute: Dispute, lang: str) -> Html:
    """The paragraph on whether the dispute matters."""
    return tag("p", tag("b", say("ui.does_it_matter", lang)), " ", join(verdict_sentences(dispute, lang), separator=BR))


def reading_headings_html(dispute: Dispute, lang: str) -> list[Html]:
    """For each reading, its name and the clauses in which it differs from the others."""
    headings = []
    for at, (value, entry) in enumerate(zip(dispute.readings, dispute.differing_entries(lang), strict=True)):
        note = None if at else muted_html(say("ui.our_default", lang))
        name = tag("b", _reading_name(dispute, value, lang))
        headings.append(join(name, " ", note, BR, rule_entry_html(entry, lang)))
    return headings


def _log_lines(game: Game, games: Sequence[Game], lang: str) -> list[tuple[str, bool]]:
    """The lines of the game's log, each with whether the other readings' logs differ there."""
    narrated = (Narrator.from_game(each, lang).narrate(events_without_deals(each)) for each in games)
    logs = [[line.text for line in lines] for lines in narrated]
    return [(line, not all(line in log for log in logs)) for line in logs[games.index(game)]]


def _position_picture(dispute: Dispute, game: Game, games: Sequence[Game], lang: str) -> Picture:
    narrator = Narrator.from_game(game, lang)
    return vstack(draw_excerpt(game.public_view(), narrator, dispute.shows, games, contested_cities(games)))


def outcome_html(dispute: Dispute, game: Game, games: Sequence[Game], lang: str) -> Html:
    """The position and the log of one of the `games`, with the differences from the others highlighted."""
    logged = _log_lines(game, games, lang)
    lines = [tag("span", line, style=DIFFERENCE_STYLE if differs else "") for line, differs in logged]
    log = tag("div", join(lines, separator=BR), style="font-size:13px;margin-top:4px")
    return render_img_tag(_position_picture(dispute, game, games, lang)) + log


def dispute_figure(dispute: Dispute, lang: str) -> Picture:
    """The example's outcome under each reading, side by side."""
    games = dispute.play_games(lang)
    names = [_reading_name(dispute, value, lang) for value in dispute.readings]
    names[0] += f" {say('ui.our_default', lang)}"
    headings = equalise_heights([draw_paragraph(name, player_mats.WIDTH, bold=True, size=15) for name in names])
    columns = []
    for heading, game in zip(headings, games, strict=True):
        lines = [
            draw_paragraph(line, player_mats.WIDTH, INK if differs else SEPIA, bold=differs, size=12.5)
            for line, differs in _log_lines(game, games, lang)
        ]
        columns.append(vstack([heading, _position_picture(dispute, game, games, lang), vstack(lines, 0)]))
    return add_background(hstack(columns, COLUMN_GAP), margin=12)


def readings_html(dispute: Dispute, lang: str, with_outcomes: bool) -> Html:
    """The readings in columns, and under each the example's outcome if `with_outcomes`."""
    games = dispute.play_games(lang)
    width, height = (370, 75) if len(games) == 2 else (260, 115)
    heading_style = f"min-height:{height if with_outcomes else 0}px;font-size:13px"
    columns = []
    for wording, game in zip(reading_headings_html(dispute, lang), games, strict=True):
        heading = tag("div", wording, style=heading_style)
        outcome = outcome_html(dispute, game, games, lang) if with_outcomes else None
        columns.append(tag("div", heading, outcome, style=f"width:{width}px;max-width:100%"))
    return tag("div", columns_html(*columns))


def full_html(dispute: Dispute, lang: str) -> Html:
    """The story, the readings with the example if there is one, and the verdicts."""
    readings = readings_html(dispute, lang, with_outcomes=has_example(dispute))
    return background_html(dispute, lang) + readings + verdicts_html(dispute, lang)
