"""A game, a set of rules or an edition as a cell's last line."""

from __future__ import annotations

from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.rules import SETTINGS, SWITCHES, Rules
from ..engine.view import View
from ..text import language, say
from ..text.log import Narrator, recent_events
from ..text.rulebook import edition_facts, setting_standing
from .map import painter
from .pieces import Pieces, beside, faint, image, standing, table, text


def summary(thing: Game | Rules | Edition, lang: str | None = None) -> str:
    lang = language(lang)
    if isinstance(thing, Game):
        body = game_html(view_of_mover(thing), lang)
    elif isinstance(thing, Rules):
        body = rules_html(thing, lang)
    else:
        body = edition_html(thing, lang)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def view_of_mover(game: Game) -> View:
    return game.public_view() if game.to_move is None else game.view(game.to_move)


def map_html(game: Game | View, lang: str, width: int = 420, marked: tuple[str, ...] = ()) -> str:
    names, cities = Narrator.of(game, lang).names, game.edition.cities
    held = [f"{cities[city].name(lang)}: {names[seat]}" for seat in game.seats for city in game.cities(seat)]
    png = painter(game.edition, lang).png(game.owners, marked=marked)
    return image(png, "; ".join([say("ui.map", lang), *held]), width)


def cards_html(view: View, pieces: Pieces) -> list[str]:
    """The trick under way and the seat's hand, where there are any."""
    parts = []
    if view.trick:
        parts.append(f"{faint(pieces.say('this_trick'))}<br>{pieces.trick(view.trick)}")
    if view.seat is not None and view.hand:
        parts.append(f"{faint(pieces.say('hand_of', who=pieces.names[view.seat]))}<br>{pieces.hand(view.hand)}")
    return parts


def game_html(view: View, lang: str) -> str:
    """The position, as one seat or an onlooker sees it."""
    pieces = Pieces.of(view, lang)
    if view.to_move is None:
        status = pieces.say("won", names=[pieces.names[winner] for winner in view.winners])
    else:
        status = pieces.say(f"turn_{view.phase}", who=pieces.names[view.to_move])
    side = [f"<b>{text(status)}</b>", pieces.timeline(view), pieces.purses(view), pieces.battles(view)]
    side += cards_html(view, pieces)
    side += [faint(line.text) for line in pieces.narrator.lines(recent_events(view.events, 1))[-4:]]
    rows = "".join(f'<div style="margin-bottom:3px">{part}</div>' for part in side)
    return beside(map_html(view, lang, 380), f'<div style="width:390px;max-width:100%">{rows}</div>')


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
        row += [standing(setting_standing(name, value), lang), faint(f"{name}={value!r}" if name in SWITCHES else name)]
        (switches if name in SWITCHES else numbers).append(row)
    own = "".join(f"<div><b>{text(extra.name(lang))}.</b> {text(extra.text(lang))}</div>" for extra in rules.extras)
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
    picture = image(painter(edition, lang).png({}), say("ui.map", lang), 400)
    return beside(picture, f'<div style="max-width:380px;line-height:1.2">{"<br>".join(side)}</div>')
