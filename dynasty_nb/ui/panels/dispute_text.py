"""A dispute as HTML, for its panel and for the guide."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from ...draw.mats import mats_picture
from ...draw.pieces import DIFFERS, Pieces, beside, faint, rule_text, span, text
from ...draw.scenes import stacked, trick_picture
from ...draw.summaries import map_html
from ...draw.svg import image
from ...draw.tracks import battles_picture
from ...engine.game import Game
from ...lab.verdicts import shipped_findings, verdicts_on
from ...teach.disputes import Dispute, contested_cities
from ...teach.stage import story
from ...text import fill, say


def background(dispute: Dispute, lang: str) -> str:
    parts = {"article_says": dispute.article, "why_default": dispute.default, "example": dispute.example}
    return "".join(
        f"<div><b>{text(say(f'ui.{key}', lang))}</b> {text(fill(pair, lang))}</div>" for key, pair in parts.items()
    )


def _reading(dispute: Dispute, value: object, lang: str) -> str:
    name = say(f"setting.{dispute.id}={value}", lang)
    return name[0].upper() + name[1:]


def wordings(dispute: Dispute, lang: str) -> list[str]:
    return [
        f"<b>{text(_reading(dispute, value, lang))}</b> {faint(say('ui.our_default', lang)) * (at == 0)}"
        f"<br>{rule_text(entry, lang)}"
        for at, (value, entry) in enumerate(zip(dispute.readings, dispute.wordings(lang), strict=True))
    ]


def outcome(game: Game, games: Sequence[Game], lang: str) -> str:
    """The mats, the trick and the log, with what is not the same under every reading lit."""
    pieces = Pieces.of(game, lang)
    logs = [[line.text for line in pieces.narrator.lines(story(each))] for each in games]
    lines = [span(text(line), "" if all(line in log for log in logs) else DIFFERS) for line in logs[games.index(game)]]
    pictures = [mats_picture(game, pieces.narrator, others=games)]
    if game.trick or game.tricks:
        pictures.append(trick_picture(game.public_view(), pieces.narrator))
    if any(a.battles != b.battles for a, b in combinations(games, 2)):
        pictures.append(battles_picture(game, lang))
    return f'{image(stacked(pictures))}<div style="font-size:13px;margin-top:4px">{"<br>".join(lines)}</div>'


def verdicts(dispute: Dispute, lang: str) -> str:
    found = verdicts_on(dispute.id, shipped_findings(), lang)
    return f"<div><b>{text(say('ui.does_it_matter', lang))}</b></div>{found._repr_html_()}"


def whole(dispute: Dispute, lang: str) -> str:
    games = dispute.played(lang)
    width, marked = 370 if len(games) == 2 else 260, contested_cities(games)
    columns = [
        f'<div style="width:{width}px;max-width:100%"><div style="min-height:70px;font-size:12px">{wording}</div>'
        f"{map_html(game, lang, width, marked)}{outcome(game, games, lang)}</div>"
        for wording, game in zip(wordings(dispute, lang), games, strict=True)
    ]
    return f'{background(dispute, lang)}<div style="margin-top:8px">{beside(*columns)}</div>{verdicts(dispute, lang)}'
