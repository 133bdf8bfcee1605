"""The figures of the course: the table, one whole trick, and each lesson. The engine computes every number."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from ....engine import Edition, Game, Rules
from ....engine.dice import attack_odds, battle_odds
from ....render import cards, player_mats
from ....render.colours import CHALK, DARK_GOLD, FELT, GAIN, GOLD, PLAYER_STYLES, SEPIA
from ....render.diagrams import (
    BarSegment,
    draw_bar,
    draw_numbered_caption,
    draw_paragraph,
    draw_profit_tracks,
    equalise_heights,
)
from ....render.icons import draw_action_icon, draw_die
from ....render.map.layout import WIDTH as MAP_WIDTH
from ....render.map.renderer import Badge, get_map_renderer
from ....render.scenes import add_background, draw_hand, draw_trick, hstack, scale_to_width, sort_hand, vstack
from ....render.shapes import Group, Picture, Shape
from ....render.timeline_and_battles import draw_battles, draw_timeline
from ....teach import previews
from ....teach.tutorial.scenarios import LEARNER, OLGA, make_scenario, play_moves, scenario_after_win
from ....text import say
from ....text.narrator import Narrator

WIDE_GAP = 18
MARGIN = 12
LEARNER_COLOUR = PLAYER_STYLES[LEARNER].colour
RIVAL_COLOUR = PLAYER_STYLES[OLGA].colour
_SAMPLE_OWNERS = {"tver": 0, "novgorod": 0, "yaroslavl": 0, "ryazan": 1, "kaluga": 1, "murom": 2, "nizhny": 2}


class _FigureBuilder:
    """Each method `draw_<name>` draws the figure of that name."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._narrator = Narrator.from_game(self._make_game(), lang)

    def _say(self, key: str, **values: object) -> str:
        return say(f"figure.{key}", self._lang, **values)

    def _heading(self, key: str, width: float, **values: object) -> Picture:
        return draw_paragraph(self._say(key, **values), width, bold=True)

    def _make_game(self, **position: object) -> Game:
        return make_scenario(position, (), Rules(), self._lang)

    def _map(self, game: Game, width: float, lit: Sequence[str] = (), badges: Mapping[str, Badge] = {}) -> Picture:
        renderer = get_map_renderer(game.edition, self._lang)
        plain = renderer.draw(game.owners, self._narrator.names)
        return scale_to_width(
            plain._replace(shapes=[*plain.shapes, *renderer.draw_highlights(lit, badges).shapes]), width
        )

    def _targets_map(self, game: Game, width: float) -> Picture:
        """The map with the learner's targets lit, as at the table."""
        view = game.view(LEARNER)
        targets = {option.move: previews.preview_target(view, option, self._narrator) for option in view.options()}
        badges: dict[str, Badge] = {city: [*filter(None, (each.gain, each.chance))] for city, each in targets.items()}
        return self._map(game, width, [*targets], badges)

    def _card_row(self, action: str, caption: str, picture: Picture) -> Picture:
        card = next(card for card in Edition.default().deck if card.action == action)
        face = scale_to_width(cards.draw_card_face(card, self._narrator), 54)
        return hstack([face, vstack([draw_paragraph(caption, picture.width), picture], 3)], 10)

    def _captioned_card(self, slot: cards.TrickSlot, width: float, heading: str, note: str) -> Picture:
        """A played card with a caption below it."""
        title = [draw_paragraph(heading, width, GOLD, bold=True)] if heading else []
        return vstack([cards.draw_trick_slot(slot, self._narrator), *title, draw_paragraph(note, width, CHALK)], 2)

    def draw_table(self) -> Picture:
        hands = [
            ["red 6 yarlyk", "red 1 time", "blue 3 city", "green 2 key", "yellow 4 campaign"],
            ["blue 1 city", "blue 2 time", "blue 4 time", "green 4 city"],
            ["yellow 1 time", "yellow 2 city", "green 5 city", "green 5 time"],
        ]
        state = {"coins": [420, 510, 260], "yarlyk": OLGA, "tax": [10, 20, 10], "time": 3}
        game = self._make_game(owners=_SAMPLE_OWNERS, hands=hands, trick=["red 3 merchant", "red 2 city"], **state)
        view = game.view(LEARNER)
        narrator = self._narrator
        parts = {
            "time": draw_timeline(view, narrator),
            "map": self._map(game, MAP_WIDTH),
            "mats": player_mats.draw_mats(view, narrator),
            "battles": draw_battles(view, self._lang),
            "trick": draw_trick(view, narrator, 0.6),
            "hand": draw_hand(view, narrator),
        }
        named = [
            vstack([draw_numbered_caption(number, self._say(f"part_{name}"), part.width), part], 3)
            for number, (name, part) in enumerate(parts.items(), 1)
        ]
        return hstack([vstack(named[:2], 12), vstack(named[2:], 8)], WIDE_GAP)

    def draw_whole_trick(self) -> Picture:
        hands = [["red 6 yarlyk"], ["red 3 merchant"], ["red 2 city"]]
        game = self._make_game(owners=_SAMPLE_OWNERS, to_move=OLGA, hands=hands)
        frames = []
        while not game.tricks:
            game.play(game.legal_moves()[0])
            frames.append(draw_trick(game.public_view(), self._narrator, 0.9))
        frames.append(player_mats.draw_mats(game, self._narrator, latest=game.events, shows=["profit"]))
        gain = game.coins[LEARNER] - game.rules.start_coins
        captions = [
            draw_numbered_caption(number, self._say(f"whole_{name}", gain=gain), player_mats.WIDTH)
            for number, name in enumerate(("lead", "follow", "win", "act"), 1)
        ]
        panels = [vstack(pair, 3) for pair in zip(equalise_heights(captions), frames, strict=True)]
        return vstack([hstack(panels[:2], WIDE_GAP), hstack(panels[2:], WIDE_GAP)], WIDE_GAP)

    def draw_goal(self) -> Picture:
        game = self._make_game(owners={"smolensk": LEARNER})
        tracks = draw_profit_tracks(game, LEARNER, self._lang)
        steps = game.tracks(LEARNER)
        values = " + ".join(str(good.value(steps.get(id, 0))) for id, good in game.edition.goods.items())
        title = self._heading("your_tracks", tracks.width)
        total = self._heading("your_profit", tracks.width, sum=values, profit=game.profit(LEARNER))
        return hstack([self._map(game, 470), vstack([title, tracks, total], 10)], WIDE_GAP)

    def draw_trick(self) -> Picture:
        game = self._make_game(hands=[["red 6 campaign"], [], []], trick=["red 5 gift", "red 2 city"])
        slots = cards.trick_slots(play_moves(game, "red 6 campaign").public_view())
        led, _, own = (self._narrator.action_name(slot.play.card.action) for slot in slots if slot.play)
        notes = [self._say(key, action=led, own=own) for key in ("led", "lower", "highest")]
        columns = [self._captioned_card(slot, 190, "", note) for slot, note in zip(slots, notes, strict=True)]
        return add_background(hstack(columns, WIDE_GAP), FELT, MARGIN)

    def draw_follow(self) -> Picture:
        hand = ["red 2 city", "red 5 gift", "blue 6 treasure", "yellow 3 key"]
        rows = []
        others = [
            ["blue 1 city", "blue 2 time", "blue 3 city", "blue 4 time"],
            ["red 1 time", "red 3 time", "red 4 city"],
        ]
        for led, key in (("red 3 merchant", "must_follow"), ("green 1 merchant", "must_discard")):
            view = self._make_game(hands=[hand, *others], trick=[led]).view(LEARNER)
            faces = []
            for card in sort_hand(view):
                face = cards.draw_card_face(card, self._narrator)
                faces.append(face._replace(shapes=[Group(face.shapes, opacity=0.35 if view.refusal(card) else 1)]))
            lead = scale_to_width(cards.draw_trick_slot(cards.trick_slots(view)[0], self._narrator), 82)
            yours = vstack([self._heading(key, 580), hstack(faces)], 3)
            rows.append(hstack([add_background(lead, FELT), yours], WIDE_GAP))
        return vstack(rows, WIDE_GAP)

    def draw_raise(self) -> Picture:
        game = self._make_game(hands=[["red 2 city"], [], []], trick=["red 4 yarlyk", "red 1 time"], coins=[300] * 3)
        view = game.view(LEARNER)
        columns = [self._captioned_card(cards.trick_slots(view)[0], 130, self._say("to_beat"), "")]
        for option in view.options():
            later = play_moves(game, option.move).public_view()
            slot = cards.trick_slots(later)[-1]._replace(rolls=(), has_won=option.odds == 1, is_best=False)
            price = say("table.coins" if option.price else "table.free", self._lang, coins=option.price)
            effect = "wins" if option.odds == 1 else "ties" if option.odds else "loses"
            columns.append(self._captioned_card(slot, 120, price, self._say(f"raise_{effect}")))
        return add_background(hstack(columns, WIDE_GAP), FELT, MARGIN)

    def draw_city(self) -> Picture:
        before = scenario_after_win("city", self._lang, owners={"yaroslavl": 0, "kostroma": 1, "murom": 2})
        after = play_moves(before, "beloozero")
        cities = before.edition.cities
        held = [cities[city].name for city in before.cities(LEARNER)]
        captions = [
            self._heading("city_before", 450, cities=held, profit=before.profit(LEARNER)),
            self._heading("city_after", 450, city=cities["beloozero"].name, profit=after.profit(LEARNER)),
        ]
        maps = [self._targets_map(before, 450), self._map(after, 450)]
        return hstack([vstack(pair, 3) for pair in zip(equalise_heights(captions), maps, strict=True)], WIDE_GAP)

    def draw_trade(self) -> Picture:
        owners = {city: seat for city, seat in _SAMPLE_OWNERS.items() if seat == LEARNER}
        actions = ("merchant", "bakhchisarai", "kazan", "sarai")
        games = {action: scenario_after_win(action, self._lang, owners=owners) for action in actions}
        incomes = {action: next(each for each in game.events if each.is_income) for action, game in games.items()}
        most = max(income.amount for income in incomes.values())
        rows = []
        for action, income in incomes.items():
            parts = [
                BarSegment(amount, LEARNER_COLOUR, self._say("profit", amount=amount))
                if name == "profit"
                else BarSegment(amount, DARK_GOLD, f"+{amount}")
                for name, amount in income.income_parts
            ]
            bar = draw_bar(parts, most, 360, str(income.amount))
            rows.append(self._card_row(action, self._narrator.action_name(action), bar))
        game = games["merchant"]
        caption = self._heading("holdings", 420, cities=len(owners), kinds=game.bonus_count(LEARNER))
        return hstack([vstack([caption, self._map(game, 420)], 3), vstack(rows, 10)], WIDE_GAP)

    def draw_treasure(self) -> Picture:
        columns = []
        for action in ("treasure", "gift"):
            game = scenario_after_win(action, self._lang, coins=[200, 150, 10])
            mats = player_mats.draw_mats(game, self._narrator, latest=game.events, shows=["coins"])
            caption = self._say("after_card", action=self._narrator.action_name(action))
            columns.append(self._card_row(action, caption, scale_to_width(mats, 340)))
        return hstack(columns, WIDE_GAP)

    def draw_tax(self) -> Picture:
        owners = _SAMPLE_OWNERS | {"ustyug": LEARNER}
        rows = []
        for action, rate in (("merchant", 10), ("merchant", 30), ("merchant", 50), ("treasure", 50)):
            taxes = [10, rate, 10]
            game = scenario_after_win(action, self._lang, owners=owners, coins=[0, 0, 0], yarlyk=OLGA, tax=taxes)
            yours = game.coins[LEARNER]
            hers = game.coins[OLGA]
            parts = [BarSegment(yours, LEARNER_COLOUR, self._say("yours", amount=yours))]
            parts += [BarSegment(hers, RIVAL_COLOUR, self._say("hers", amount=hers))] if hers else []
            caption = self._say("taxed" if hers else "untaxed", action=self._narrator.action_name(action), rate=rate)
            rows.append(self._card_row(action, caption, draw_bar(parts, game.profit(LEARNER), 600, str(yours + hers))))
        return vstack(rows, 8)

    def draw_moscow(self) -> Picture:
        game = self._make_game(owners={})
        rows = []
        ways = [
            ("city", "held_capital", attack_odds(game.rules, held=True, capital=True)),
            ("city", "free_capital", attack_odds(game.rules, held=False, capital=True)),
            ("key", "key_capital", scenario_after_win("key", self._lang).view(LEARNER).options()[0].odds or Fraction()),
        ]
        for action, key, odds in ways:
            chance = self._say("always") if odds == 1 else previews.format_odds(odds, self._lang)
            bar = draw_bar([BarSegment(float(odds), GAIN)], 1, 320, chance, 66)
            rows.append(self._card_row(action, self._say(key), bar))
        neighbours = [*game.edition.neighbours[game.edition.capital]]
        return hstack([self._map(game, 450, neighbours), vstack(rows, WIDE_GAP)], WIDE_GAP)

    def draw_campaign(self) -> Picture:
        battles = Edition.default().battles.values()
        rows = []
        best = float(max(battle_odds(battle) * battle.prize for battle in battles))
        for battle in battles:
            dice: list[Shape] = [
                draw_die(face, 32 * face - 17, 13, 27, GAIN)
                if face in battle.faces
                else draw_die(face, 32 * face - 17, 13, 27)._replace(opacity=0.3)
                for face in range(1, 7)
            ]
            mean = float(battle_odds(battle) * battle.prize)
            segment = BarSegment(mean, DARK_GOLD, self._say("on_average", amount=round(mean)))
            bar = draw_bar([segment], best, 420, total_room=0)
            title = self._heading("battle", 600, name=battle.name, prize=battle.prize)
            rows.append(vstack([title, hstack([Picture(192, 27, dice), bar], WIDE_GAP)], 2))
        return vstack(rows, 12)

    def draw_time(self) -> Picture:
        game = self._make_game(time=3)
        legend = []
        for event in dict.fromkeys(step.event for step in game.timeline):
            first, *others = sorted({each.amount or 0 for each in game.timeline if each.event == event})
            amounts = self._say("either", one=first, other=others) if others else first
            caption = say(f"log.event_{event}", self._lang, amount=amounts)
            sign = Picture(24, 22, [draw_action_icon(event, "", 11, 10, 20, SEPIA)])
            legend.append(hstack([sign, draw_paragraph(caption[0].upper() + caption[1:], 330)]))
        columns = hstack([vstack(legend[:4]), vstack(legend[4:])], WIDE_GAP)
        return vstack([scale_to_width(draw_timeline(game, self._narrator), columns.width), columns], WIDE_GAP)


_BUILDERS: dict[str, Callable[[_FigureBuilder], Picture]] = {
    name.removeprefix("draw_"): method for name, method in vars(_FigureBuilder).items() if name.startswith("draw_")
}
FIGURE_NAMES = tuple(_BUILDERS)


def lesson_figure(name: str, lang: str) -> Picture:
    """Draws the figure with this name, which is one of `FIGURE_NAMES`."""
    return add_background(_BUILDERS[name](_FigureBuilder(lang)), margin=MARGIN)
