"""A game, a set of rules, a house rule or an edition as a cell's last line."""

from __future__ import annotations

from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.hooks import Extra
from ..engine.rules import SETTINGS, SWITCHES, Rules
from ..engine.view import View
from ..text import language, say
from ..text.headline import headline
from ..text.narrator import Narrator
from ..text.rulebook import edition_facts, extra_standing, in_article, setting_standing
from .fragments import beside, faint, standing, table, text
from .map.renderer import atlas_of
from .scenes import board_picture, side_picture
from .svg import image


def summary(thing: Game | Rules | Extra | Edition, lang: str | None = None) -> str:
    lang = language(lang)
    if isinstance(thing, Game):
        body = game_html(view_of_mover(thing), lang)
    elif isinstance(thing, Rules):
        body = rules_html(thing, lang)
    elif isinstance(thing, Extra):
        body = extra_html(thing, lang)
    else:
        body = edition_html(thing, lang)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def view_of_mover(game: Game) -> View:
    return game.public_view() if game.to_move is None else game.view(game.to_move)


def map_html(game: Game | View, lang: str, width: int = 420, marked: tuple[str, ...] = ()) -> str:
    return image(atlas_of(game.edition, lang).picture(game.owners, Narrator.of(game, lang).names, marked), width)


def game_html(view: View, lang: str) -> str:
    """The position, as one seat or an onlooker sees it."""
    narrator = Narrator.of(view, lang)
    if view.to_move is None:
        status = narrator.result(view.winners)
    else:
        status = say(f"ui.turn_{view.phase}", lang, who=narrator.names[view.to_move])
    words = f"<div><b>{text(status)}</b> {text(headline(view.events, narrator))}</div>"
    return words + beside(image(board_picture(view, narrator), 460), image(side_picture(view, narrator), 330))


def extra_html(extra: Extra, lang: str) -> str:
    return (
        f"<div><b>{text(extra.name(lang))}.</b> {text(extra.text(lang))} {standing(extra_standing(extra), lang)}</div>"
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
        row[1] += f" {faint(in_article(name, lang))}" if name in changed and name not in SWITCHES else ""
        row += [standing(setting_standing(name, value), lang), faint(f"{name}={value!r}" if name in SWITCHES else name)]
        (switches if name in SWITCHES else numbers).append(row)
    own = "".join(extra_html(extra, lang) for extra in rules.extras)
    return (
        beside(table(switches), table(numbers))
        + own
        + f"<div>{faint(say('ui.bold_changed' if changed else 'ui.default_rules', lang))}</div>"
    )


def edition_html(edition: Edition, lang: str) -> str:
    narrator = Narrator(edition, Rules(), (), lang)
    side = [f"<b>{text(edition.name(lang))}</b>", text(edition_facts(edition, lang))]
    side += [faint(narrator.step(step)) for step in edition.timeline[:30]]
    if edition.cities == Edition.default().cities:
        side.append(faint(say("ui.reconstruction", lang)))
    picture = image(atlas_of(edition, lang).picture({}), 440)
    return beside(picture, f'<div style="max-width:350px;line-height:1.2">{"<br>".join(side)}</div>')
