"""A figure for the table, for one whole trick, and for each lesson. Every number in one is played out by the engine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ....engine.edition import Edition
from ....engine.game import Game
from ....engine.options import attack_odds, battle_odds
from ....engine.rules import Rules
from ....render import cards, player_mats
from ....render.colours import CHALK, DARK_GOLD, FELT, GAIN, GOLD, PLAYERS, SEPIA
from ....render.diagrams import Part, bar, levelled, numbered, paragraph, profit_tracks
from ....render.icons import action_sign, die
from ....render.map.layout import WIDTH as MAP_WIDTH
from ....render.map.renderer import Badge, atlas_of
from ....render.scenes import hand_picture, in_hand_order, on_ground, scaled, side_by_side, stacked, trick_picture
from ....render.shapes import Group, Picture, Shape
from ....render.timeline_and_battles import battles_picture, timeline_picture
from ....teach import previews
from ....teach.tutorial.scenarios import LEARNER, OLGA, play_all, staged, won
from ....text import say
from ....text.narrator import Narrator

WIDE_GAP, MARGIN = 18, 12
YOURS, HERS = PLAYERS[LEARNER].colour, PLAYERS[OLGA].colour
_REALMS = {"tver": 0, "novgorod": 0, "yaroslavl": 0, "ryazan": 1, "kaluga": 1, "murom": 2, "nizhny": 2}


class _Figures:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._narrator = Narrator.of(self._game(), lang)

    def _say(self, key: str, **values: object) -> str:
        return say(f"figure.{key}", self._lang, **values)

    def _game(self, **position: Any) -> Game:
        return staged(position, (), Rules(), self._lang)

    def _map(self, game: Game, width: float, lit: Sequence[str] = (), badges: Mapping[str, Badge] = {}) -> Picture:
        atlas = atlas_of(game.edition, self._lang)
        plain = atlas.picture(game.owners, self._narrator.names)
        return scaled(plain._replace(shapes=[*plain.shapes, *atlas.marks(lit, badges).shapes]), width)

    def _reach(self, game: Game, width: float) -> Picture:
        """The map with the learner's targets lit, as at the table."""
        view = game.view(LEARNER)
        targets = {option.move: previews.target(view, option, self._narrator) for option in view.options()}
        badges: dict[str, Badge] = {city: [*filter(None, (each.gain, each.chance))] for city, each in targets.items()}
        return self._map(game, width, [*targets], badges)

    def _card(self, action: str, width: float = 54) -> Picture:
        card = next(card for card in Edition.default().deck if card.action == action)
        return scaled(cards.card_face(card, self._narrator), width)

    def _with_card(self, action: str, words: str, picture: Picture) -> Picture:
        return side_by_side([self._card(action), stacked([paragraph(words, picture.width), picture], 3)], 10)

    def _noted(self, place: cards.Place, width: float, heading: str, note: str) -> Picture:
        """A card on the felt, with words under it."""
        words = [paragraph(heading, width, GOLD, bold=True)] if heading else []
        return stacked([cards.place_picture(place, self._narrator), *words, paragraph(note, width, CHALK)], 2)

    def table(self) -> Picture:
        hands = [
            ["red 6 yarlyk", "red 1 time", "blue 3 city", "green 2 key", "yellow 4 campaign"],
            ["blue 1 city", "blue 2 time", "blue 4 time", "green 4 city"],
            ["yellow 1 time", "yellow 2 city", "green 5 city", "green 5 time"],
        ]
        state = {"coins": [420, 510, 260], "yarlyk": OLGA, "tax": [10, 20, 10], "time": 3}
        game = self._game(owners=_REALMS, hands=hands, trick=["red 3 merchant", "red 2 city"], **state)
        view, narrator = game.view(LEARNER), self._narrator
        parts = {
            "time": timeline_picture(view, narrator),
            "map": self._map(game, MAP_WIDTH),
            "mats": player_mats.mats_picture(view, narrator),
            "battles": battles_picture(view, self._lang),
            "trick": trick_picture(view, narrator, 0.6),
            "hand": hand_picture(view, narrator),
        }
        named = [
            stacked([numbered(number, self._say(f"part_{name}"), part.width), part], 3)
            for number, (name, part) in enumerate(parts.items(), 1)
        ]
        return side_by_side([stacked(named[:2], 12), stacked(named[2:], 8)], WIDE_GAP)

    def whole_trick(self) -> Picture:
        hands = [["red 6 yarlyk"], ["red 3 merchant"], ["red 2 city"]]
        game, frames = self._game(owners=_REALMS, to_move=OLGA, hands=hands), []
        while not game.tricks:
            game.play(game.legal_moves()[0])
            frames.append(trick_picture(game.public_view(), self._narrator, 0.9))
        frames.append(player_mats.mats_picture(game, self._narrator, latest=game.events, shows=["profit"]))
        gain = game.coins[LEARNER] - game.rules.start_coins
        captions = levelled(
            [
                numbered(number, self._say(f"whole_{name}", gain=gain), player_mats.WIDTH)
                for number, name in enumerate(("lead", "follow", "win", "act"), 1)
            ]
        )
        panels = [stacked(pair, 3) for pair in zip(captions, frames, strict=True)]
        return stacked([side_by_side(panels[:2], WIDE_GAP), side_by_side(panels[2:], WIDE_GAP)], WIDE_GAP)

    def goal(self) -> Picture:
        game = self._game(owners={"smolensk": LEARNER})
        tracks, steps = profit_tracks(game, LEARNER, self._lang), game.tracks(LEARNER)
        values = " + ".join(str(good.value(steps.get(id, 0))) for id, good in game.edition.goods.items())
        title = paragraph(self._say("your_tracks"), tracks.width, bold=True)
        total = paragraph(self._say("your_profit", sum=values, profit=game.profit(LEARNER)), tracks.width, bold=True)
        return side_by_side([self._map(game, 470), stacked([title, tracks, total], 10)], WIDE_GAP)

    def trick(self) -> Picture:
        game = self._game(hands=[["red 6 campaign"], [], []], trick=["red 5 gift", "red 2 city"])
        places = cards.trick_places(play_all(game, "red 6 campaign").public_view())
        led, _, own = (self._narrator.action(place.play.card.action) for place in places if place.play)
        notes = [self._say(key, action=led, own=own) for key in ("led", "lower", "highest")]
        columns = [self._noted(place, 190, "", note) for place, note in zip(places, notes, strict=True)]
        return on_ground(side_by_side(columns, WIDE_GAP), FELT, MARGIN)

    def follow(self) -> Picture:
        hand, rows = ["red 2 city", "red 5 gift", "blue 6 treasure", "yellow 3 key"], []
        others = [
            ["blue 1 city", "blue 2 time", "blue 3 city", "blue 4 time"],
            ["red 1 time", "red 3 time", "red 4 city"],
        ]
        for led, key in (("red 3 merchant", "must_follow"), ("green 1 merchant", "must_discard")):
            view = self._game(hands=[hand, *others], trick=[led]).view(LEARNER)
            faces = []
            for card in in_hand_order(view):
                face = cards.card_face(card, self._narrator)
                faces.append(face._replace(shapes=[Group(face.shapes, opacity=0.35 if view.refusal(card) else 1)]))
            lead = on_ground(scaled(cards.place_picture(cards.trick_places(view)[0], self._narrator), 82), FELT)
            yours = stacked([paragraph(self._say(key), 580, bold=True), side_by_side(faces)], 3)
            rows.append(side_by_side([lead, yours], WIDE_GAP))
        return stacked(rows, WIDE_GAP)

    def raising(self) -> Picture:
        game = self._game(hands=[["red 2 city"], [], []], trick=["red 4 yarlyk", "red 1 time"], coins=[300] * 3)
        view = game.view(LEARNER)
        columns = [self._noted(cards.trick_places(view)[0], 130, self._say("to_beat"), "")]
        for option in view.options():
            later = play_all(game, option.move).public_view()
            place = cards.trick_places(later)[-1]._replace(rolls=(), has_won=option.odds == 1, is_best=False)
            price = say("table.coins" if option.price else "table.free", self._lang, coins=option.price)
            effect = "wins" if option.odds == 1 else "ties" if option.odds else "loses"
            columns.append(self._noted(place, 120, price, self._say(f"raise_{effect}")))
        return on_ground(side_by_side(columns, WIDE_GAP), FELT, MARGIN)

    def city(self) -> Picture:
        before = won("city", self._lang, owners={"yaroslavl": 0, "kostroma": 1, "murom": 2})
        after, cities = play_all(before, "beloozero"), before.edition.cities
        held = [cities[city].name for city in before.cities(LEARNER)]
        words = [
            self._say("city_before", cities=held, profit=before.profit(LEARNER)),
            self._say("city_after", city=cities["beloozero"].name, profit=after.profit(LEARNER)),
        ]
        captions = levelled([paragraph(each, 450, bold=True) for each in words])
        maps = [self._reach(before, 450), self._map(after, 450)]
        return side_by_side([stacked(pair, 3) for pair in zip(captions, maps, strict=True)], WIDE_GAP)

    def trade(self) -> Picture:
        owners = {city: seat for city, seat in _REALMS.items() if seat == LEARNER}
        games = {each: won(each, self._lang, owners=owners) for each in ("merchant", "bakhchisarai", "kazan", "sarai")}
        incomes = {action: next(each for each in game.events if each.is_income) for action, game in games.items()}
        most, rows = max(income.amount for income in incomes.values()), []
        for action, income in incomes.items():
            parts = [
                Part(amount, YOURS, self._say("profit", amount=amount))
                if name == "profit"
                else Part(amount, DARK_GOLD, f"+{amount}")
                for name, amount in income.detail
            ]
            rows.append(
                self._with_card(action, self._narrator.action(action), bar(parts, most, 360, str(income.amount)))
            )
        game = games["merchant"]
        caption = paragraph(self._say("holdings", cities=len(owners), kinds=game.bonus_count(LEARNER)), 420, bold=True)
        return side_by_side([stacked([caption, self._map(game, 420)], 3), stacked(rows, 10)], WIDE_GAP)

    def treasure(self) -> Picture:
        columns = []
        for action in ("treasure", "gift"):
            game = won(action, self._lang, coins=[200, 150, 10])
            purses = scaled(player_mats.mats_picture(game, self._narrator, latest=game.events, shows=["coins"]), 340)
            columns.append(
                self._with_card(action, self._say("after_card", action=self._narrator.action(action)), purses)
            )
        return side_by_side(columns, WIDE_GAP)

    def tax(self) -> Picture:
        owners, rows = _REALMS | {"ustyug": LEARNER}, []
        for action, rate in (("merchant", 10), ("merchant", 30), ("merchant", 50), ("treasure", 50)):
            game = won(action, self._lang, owners=owners, coins=[0, 0, 0], yarlyk=OLGA, tax=[10, rate, 10])
            yours, hers = game.coins[LEARNER], game.coins[OLGA]
            parts = [Part(yours, YOURS, self._say("yours", amount=yours))]
            parts += [Part(hers, HERS, self._say("hers", amount=hers))] if hers else []
            words = self._say("taxed" if hers else "untaxed", action=self._narrator.action(action), rate=rate)
            rows.append(self._with_card(action, words, bar(parts, game.profit(LEARNER), 600, str(yours + hers))))
        return stacked(rows, 8)

    def moscow(self) -> Picture:
        game, rows = self._game(owners={}), []
        ways = [
            ("city", "held_capital", attack_odds(game.rules, held=True, capital=True)),
            ("city", "free_capital", attack_odds(game.rules, held=False, capital=True)),
            ("key", "key_capital", won("key", self._lang).view(LEARNER).options()[0].odds or Fraction()),
        ]
        for action, key, odds in ways:
            chance = self._say("always") if odds == 1 else previews.chance_text(odds, self._lang)
            rows.append(self._with_card(action, self._say(key), bar([Part(float(odds), GAIN)], 1, 320, chance, 66)))
        neighbours = [*game.edition.neighbours[game.edition.capital]]
        return side_by_side([self._map(game, 450, neighbours), stacked(rows, WIDE_GAP)], WIDE_GAP)

    def campaign(self) -> Picture:
        battles, rows = Edition.default().battles.values(), []
        best = float(max(battle_odds(battle) * battle.prize for battle in battles))
        for battle in battles:
            dice: list[Shape] = [
                die(face, 32 * face - 17, 13, 27, GAIN)
                if face in battle.faces
                else die(face, 32 * face - 17, 13, 27)._replace(opacity=0.3)
                for face in range(1, 7)
            ]
            mean = float(battle_odds(battle) * battle.prize)
            length = bar([Part(mean, DARK_GOLD, self._say("on_average", amount=round(mean)))], best, 420, total_room=0)
            title = paragraph(self._say("battle", name=battle.name, prize=battle.prize), 600, bold=True)
            rows.append(stacked([title, side_by_side([Picture(192, 27, dice), length], WIDE_GAP)], 2))
        return stacked(rows, 12)

    def time(self) -> Picture:
        game, legend = self._game(time=3), []
        for event in dict.fromkeys(step.event for step in game.timeline):
            first, *others = sorted({each.amount or 0 for each in game.timeline if each.event == event})
            amounts = self._say("either", one=first, other=others) if others else first
            words = say(f"log.event_{event}", self._lang, amount=amounts)
            sign = Picture(24, 22, [action_sign(event, "", 11, 10, 20, SEPIA)])
            legend.append(side_by_side([sign, paragraph(words[0].upper() + words[1:], 330)]))
        columns = side_by_side([stacked(legend[:4]), stacked(legend[4:])], WIDE_GAP)
        return stacked([scaled(timeline_picture(game, self._narrator), columns.width), columns], WIDE_GAP)


_MAKERS: dict[str, Callable[[_Figures], Picture]] = {
    "table": _Figures.table,
    "whole_trick": _Figures.whole_trick,
    "goal": _Figures.goal,
    "trick": _Figures.trick,
    "follow": _Figures.follow,
    "raise": _Figures.raising,
    "city": _Figures.city,
    "trade": _Figures.trade,
    "treasure": _Figures.treasure,
    "tax": _Figures.tax,
    "moscow": _Figures.moscow,
    "campaign": _Figures.campaign,
    "time": _Figures.time,
}
FIGURES = tuple(_MAKERS)


def figure(name: str, lang: str) -> Picture:
    """One of the `FIGURES`."""
    return on_ground(_MAKERS[name](_Figures(lang)), margin=MARGIN)
