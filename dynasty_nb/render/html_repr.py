"""The HTML that a notebook shows for a game, a set of rules, a house rule or an edition."""

from __future__ import annotations

from ..engine import Edition, Extra, Game, Rules, View
from ..engine.rules import SETTINGS, SWITCHES
from ..text import language, say
from ..text.last_event import make_headline
from ..text.narrator import Narrator, learner_seat
from ..text.rulebook import article_value_note, extra_standing, setting_standing, summarize_edition
from .html import BR, Content, Html, join, tag
from .html_fragments import cell_output_html, columns_html, grid_html, muted_html, standing_badge, titled_html
from .map.renderer import get_map_renderer
from .scenes import draw_board, draw_sidebar
from .svg import render_img_tag


def summary_html(thing: Game | Rules | Extra | Edition, lang: str | None = None) -> Html:
    """Returns the object's `_repr_html_`, in `lang` or else the notebook's language."""
    lang = language(lang)
    if isinstance(thing, Game):
        body = game_html(current_player_view(thing), lang)
    elif isinstance(thing, Rules):
        body = rules_html(thing, lang)
    elif isinstance(thing, Extra):
        body = extra_html(thing, lang)
    else:
        body = edition_html(thing, lang)
    return cell_output_html(body)


def current_player_view(game: Game) -> View:
    """Returns the view of the player to move, or the public view if the game is over."""
    return game.public_view() if game.to_move is None else game.view(game.to_move)


def game_html(view: View, lang: str, viewer: int | None = None) -> Html:
    """The position, as one seat or a spectator sees it. "You" is `viewer`, or else the player of that name."""
    viewer = learner_seat(view.names) if viewer is None else viewer
    narrator = Narrator(view.edition, view.rules, view.names, lang, viewer)
    if view.to_move is None:
        status = narrator.describe_result(view.winners)
    elif (question := view.question) and question.id:
        status = say(
            "table.choosing", lang, rule=narrator.action_name(question.action), who=narrator.name(view.to_move)
        )
    else:
        status = say(f"ui.turn_{view.phase}", lang, who=narrator.names[view.to_move])
    heading = tag("div", tag("b", status), " ", make_headline(view.events, narrator))
    board = render_img_tag(draw_board(view, narrator), 460)
    return heading + columns_html(board, render_img_tag(draw_sidebar(view, narrator), 330))


def extra_html(extra: Extra, lang: str) -> Html:
    """Returns a house rule's name, text and standing."""
    return tag("div", titled_html(extra.name(lang), extra.text(lang), " ", standing_badge(extra_standing(extra), lang)))


def rules_html(rules: Rules, lang: str) -> Html:
    """Returns a table of all settings, with the changed ones in bold, and then the house rules."""
    changed = rules.changes()
    switches: list[list[Content]] = []
    numbers: list[list[Content]] = []
    for name in SETTINGS:
        value = getattr(rules, name)
        cells = [say(f"setting.{name}", lang), say(f"setting.{name}={value}", lang) if name in SWITCHES else str(value)]
        row: list[Content] = [tag("b", cell) if name in changed else cell for cell in cells]
        if name in changed and name not in SWITCHES:
            row[1] = join(row[1], " ", muted_html(article_value_note(name, lang)))
        row.append(standing_badge(setting_standing(name, value), lang))
        row.append(muted_html(f"{name}={value!r}" if name in SWITCHES else name))
        (switches if name in SWITCHES else numbers).append(row)
    extras = join(extra_html(extra, lang) for extra in rules.extras)
    legend = tag("div", muted_html(say("ui.bold_changed" if changed else "ui.default_rules", lang)))
    return columns_html(grid_html(switches), grid_html(numbers)) + extras + legend


def edition_html(edition: Edition, lang: str) -> Html:
    """Returns an edition's map, summary and timeline."""
    narrator = Narrator(edition, Rules(), (), lang)
    side = [tag("b", edition.name(lang)), summarize_edition(edition, lang)]
    side += [muted_html(narrator.describe_step(step)) for step in edition.timeline[:30]]
    if edition.cities == Edition.default().cities:
        side.append(muted_html(say("ui.reconstruction", lang)))
    picture = render_img_tag(get_map_renderer(edition, lang).draw({}), 440)
    return columns_html(picture, tag("div", join(side, separator=BR), style="max-width:350px;line-height:1.2"))
