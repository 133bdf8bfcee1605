"""A dispute's words as HTML, and its outcomes as pictures: for its panel, its notebook and the guide."""

from __future__ import annotations

from collections.abc import Sequence

from ....engine.game import Game
from ....lab.verdicts import plain_verdict
from ....render import player_mats
from ....render.colours import INK, SEPIA
from ....render.diagrams import levelled, paragraph
from ....render.fragments import DIFFERS, beside, faint, rule_text, span, text
from ....render.scenes import excerpt, on_ground, side_by_side, stacked
from ....render.shapes import Picture
from ....render.svg import image
from ....teach.tutorial.disputes import Dispute, contested_cities
from ....teach.tutorial.scenarios import story
from ....text import fill, say
from ....text.narrator import Narrator

COLUMN_GAP = 18


def paragraphs(dispute: Dispute, lang: str) -> list[tuple[str, str]]:
    """Its story, each paragraph after its opening words."""
    parts = {
        "article_says": dispute.article,
        "why_argue": dispute.doubt,
        "why_default": dispute.default,
        "example": dispute.example,
    }
    return [(say(f"ui.{key}", lang), fill(pair, lang)) for key, pair in parts.items()]


def background(dispute: Dispute, lang: str) -> str:
    return "".join(f"<p><b>{text(opening)}</b> {text(words)}</p>" for opening, words in paragraphs(dispute, lang))


def _reading(dispute: Dispute, value: object, lang: str) -> str:
    name = say(f"setting.{dispute.id}={value}", lang)
    return name[0].upper() + name[1:]


def verdicts(dispute: Dispute, lang: str) -> list[str]:
    """One sentence for each reading but the default."""
    return [plain_verdict(dispute.id, value, lang) for value in dispute.readings[1:]]


def verdicts_html(dispute: Dispute, lang: str) -> str:
    return f"<p><b>{text(say('ui.does_it_matter', lang))}</b> {'<br>'.join(map(text, verdicts(dispute, lang)))}</p>"


def wordings(dispute: Dispute, lang: str) -> list[str]:
    return [
        f"<b>{text(_reading(dispute, value, lang))}</b> {'' if at else faint(say('ui.our_default', lang))}"
        f"<br>{rule_text(entry, lang)}"
        for at, (value, entry) in enumerate(zip(dispute.readings, dispute.wordings(lang), strict=True))
    ]


def _lines(game: Game, games: Sequence[Game], lang: str) -> list[tuple[str, bool]]:
    """What happened, each line with whether it is not the same under every reading."""
    logs = [[line.text for line in Narrator.of(each, lang).lines(story(each))] for each in games]
    return [(line, not all(line in log for log in logs)) for line in logs[games.index(game)]]


def _pieces(dispute: Dispute, game: Game, games: Sequence[Game], lang: str) -> Picture:
    return stacked(excerpt(game.public_view(), Narrator.of(game, lang), dispute.shows, games, contested_cities(games)))


def outcome(dispute: Dispute, game: Game, games: Sequence[Game], lang: str) -> str:
    """The pieces and the log, with what differs lit."""
    lines = [span(text(line), DIFFERS if differs else "") for line, differs in _lines(game, games, lang)]
    log = f'<div style="font-size:13px;margin-top:4px">{"<br>".join(lines)}</div>'
    return image(_pieces(dispute, game, games, lang)) + log


def figure(dispute: Dispute, lang: str) -> Picture:
    """The example's outcome under each reading, side by side."""
    games, names = dispute.played(lang), [_reading(dispute, value, lang) for value in dispute.readings]
    names[0] += f" {say('ui.our_default', lang)}"
    headings = levelled([paragraph(name, player_mats.WIDTH, bold=True, size=15) for name in names])
    columns = []
    for heading, game in zip(headings, games, strict=True):
        lines = [
            paragraph(line, player_mats.WIDTH, INK if differs else SEPIA, bold=differs, size=12.5)
            for line, differs in _lines(game, games, lang)
        ]
        columns.append(stacked([heading, _pieces(dispute, game, games, lang), stacked(lines, 0)]))
    return on_ground(side_by_side(columns, COLUMN_GAP), margin=12)


def readings_html(dispute: Dispute, lang: str, with_outcomes: bool) -> str:
    games = dispute.played(lang)
    width, height = (370, 75) if len(games) == 2 else (260, 115)
    columns = [
        f'<div style="width:{width}px;max-width:100%">'
        f'<div style="min-height:{height if with_outcomes else 0}px;font-size:13px">{wording}</div>'
        f"{outcome(dispute, game, games, lang) if with_outcomes else ''}</div>"
        for wording, game in zip(wordings(dispute, lang), games, strict=True)
    ]
    return f"<div>{beside(*columns)}</div>"


def whole(dispute: Dispute, lang: str) -> str:
    return background(dispute, lang) + readings_html(dispute, lang, with_outcomes=True) + verdicts_html(dispute, lang)
