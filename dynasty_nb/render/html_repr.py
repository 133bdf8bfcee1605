"""A game, a set of rules, a house rule or an edition as a cell's last line."""

from __future__ import annotations

from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.hooks import Extra
from ..engine.rules import SETTINGS, SWITCHES, Rules
from ..engine.view import View
from ..text import language, say
from ..text.headline import make_headline
from ..text.narrator import Narrator
from ..text.rulebook import article_value_note, extra_standing, setting_standing, summarize_edition
from .fragments import columns_html, grid_html, muted_html, standing_badge, text
from .map.renderer import get_map_renderer
from .scenes import draw_board, draw_sidebar
from .svg import render_img_tag


def summary_html(thing: Game | Rules | Extra | Edition, lang: str | None = None) -> str:
    lang = language(lang)
    if isinstance(thing, Game):
        body = game_html(current_player_view(thing), lang)
    elif isinstance(thing, Rules):
        body = rules_html(thing, lang)
    elif isinstance(thing, Extra):
        body = extra_html(thing, lang)
    else:
        body = edition_html(thing, lang)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def current_player_view(game: Game) -> View:
    return game.public_view() if game.to_move is None else game.view(game.to_move)


def map_html(game: Game | View, lang: str, width: int = 420, marked: tuple[str, ...] = ()) -> str:
    return render_img_tag(
        get_map_renderer(game.edition, lang).draw(game.owners, Narrator.from_game(game, lang).names, marked), width
    )


def game_html(view: View, lang: str) -> str:
    """The position, as one seat or an onlooker sees it."""
    narrator = Narrator.from_game(view, lang)
    if view.to_move is None:
        status = narrator.describe_result(view.winners)
    else:
        status = say(f"ui.turn_{view.phase}", lang, who=narrator.names[view.to_move])
    words = f"<div><b>{text(status)}</b> {text(make_headline(view.events, narrator))}</div>"
    return words + columns_html(
        render_img_tag(draw_board(view, narrator), 460), render_img_tag(draw_sidebar(view, narrator), 330)
    )


def extra_html(extra: Extra, lang: str) -> str:
    return (
        f"<div><b>{text(extra.name(lang))}.</b> {text(extra.text(lang))} "
        f"{standing_badge(extra_standing(extra), lang)}</div>"
    )


def rules_html(rules: Rules, lang: str) -> str:
    changed = rules.changes()
    switches: list[list[str]] = []
    numbers: list[list[str]] = []
    for name in SETTINGS:
        value = getattr(rules, name)
        cells = [
            text(say(f"setting.{name}", lang)),
            text(say(f"setting.{name}={value}", lang) if name in SWITCHES else value),
        ]
        row = [f"<b>{cell}</b>" if name in changed else cell for cell in cells]
        row[1] += f" {muted_html(article_value_note(name, lang))}" if name in changed and name not in SWITCHES else ""
        row += [
            standing_badge(setting_standing(name, value), lang),
            muted_html(f"{name}={value!r}" if name in SWITCHES else name),
        ]
        (switches if name in SWITCHES else numbers).append(row)
    own = "".join(extra_html(extra, lang) for extra in rules.extras)
    return (
        columns_html(grid_html(switches), grid_html(numbers))
        + own
        + f"<div>{muted_html(say('ui.bold_changed' if changed else 'ui.default_rules', lang))}</div>"
    )


def edition_html(edition: Edition, lang: str) -> str:
    narrator = Narrator(edition, Rules(), (), lang)
    side = [f"<b>{text(edition.name(lang))}</b>", text(summarize_edition(edition, lang))]
    side += [muted_html(narrator.describe_step(step)) for step in edition.timeline[:30]]
    if edition.cities == Edition.default().cities:
        side.append(muted_html(say("ui.reconstruction", lang)))
    picture = render_img_tag(get_map_renderer(edition, lang).draw({}), 440)
    return columns_html(picture, f'<div style="max-width:350px;line-height:1.2">{"<br>".join(side)}</div>')
