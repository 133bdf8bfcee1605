"""A game, a set of rules or an edition as a cell's last line."""

from __future__ import annotations

from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.rules import SETTINGS, SWITCHES, Rules
from ..engine.setup import prepare
from ..text import say
from ..text.log import recent_events
from ..text.rulebook import edition_facts, setting_standing
from .map import painter
from .pieces import Pieces, beside, faint, image, standing, table, text


def summary(thing: object, lang: str) -> str:
    if isinstance(thing, Game):
        body = game_html(thing, lang, thing.to_move)
    elif isinstance(thing, Rules):
        body = rules_html(thing, lang)
    else:
        assert isinstance(thing, Edition)
        body = edition_html(thing, lang)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def map_html(game: Game, lang: str, width: int = 420, marked: tuple[str, ...] = ()) -> str:
    names, cities = Pieces(game._state.setup, game.names, lang).names, game.edition.cities
    held = [f"{cities[city].name(lang)}: {names[seat]}" for seat in game.seats for city in game.cities(seat)]
    png = painter(game.edition, lang).png(game.owners, marked=marked)
    return image(png, "; ".join([say("ui.map", lang), *held]), width)


def game_html(game: Game, lang: str, seat: int | None) -> str:
    """The position, with the hand of one seat."""
    pieces, state = Pieces(game._state.setup, game.names, lang), game._state
    if game.to_move is None:
        status = pieces.say("won", names=[pieces.names[winner] for winner in game.winners])
    else:
        status = pieces.say(f"turn_{game.phase}", who=pieces.names[game.to_move])
    side = [f"<b>{text(status)}</b>", pieces.timeline(game), pieces.purses(game), pieces.battles(game)]
    if state.trick:
        side.append(f"{faint(pieces.say('this_trick'))}<br>{pieces.trick(state.trick, state.leader)}")
    if seat is not None and game.hands[seat]:
        side.append(f"{faint(pieces.say('hand_of', who=pieces.names[seat]))}<br>{pieces.hand(game.hands[seat])}")
    side += [faint(line.text) for line in pieces.narrator.lines(recent_events(state.log, 1))[-4:]]
    rows = "".join(f'<div style="margin-bottom:3px">{part}</div>' for part in side)
    return beside(map_html(game, lang, 380), f'<div style="width:390px;max-width:100%">{rows}</div>')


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
    narrator = Pieces(prepare(edition, Rules()), (), lang).narrator
    side = [f"<b>{text(edition.name(lang))}</b>", text(edition_facts(edition, lang))]
    side += [faint(narrator.step(step)) for step in edition.timeline[:30]]
    if edition.cities == Edition.default().cities:
        side.append(faint(say("ui.reconstruction", lang)))
    picture = image(painter(edition, lang).png({}), say("ui.map", lang), 400)
    return beside(picture, f'<div style="max-width:380px;line-height:1.2">{"<br>".join(side)}</div>')
