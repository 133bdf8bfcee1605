"""The test: a question for each lesson, on a position drawn at random. The engine plays each one out for its answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from ...engine.edition import Edition
from ...engine.game import Game
from ...engine.moves import Card
from ...engine.options import attack_odds
from ...engine.randomness import Seed, as_seed, stream
from ...engine.rules import MARKETS, Rules
from ...text import say
from ...text.narrator import Narrator
from ..previews import chance_text
from .lessons import course, idea
from .scenarios import IGOR, LEARNER, OLGA, about_to_win, cards_by_colour, play_all, played_through, staged, story, won

MOST_CHOICES = 4


class Question(NamedTuple):
    """It `shows` some pieces of the game `before`; once it is answered, of the game `after`, and says `why`."""

    task: str
    shows: Sequence[str]
    before: Game
    after: Game
    choices: Sequence[str]
    answer: str
    why: str


class _Setter:
    """Each public method sets the question of the lesson that it is named after."""

    def __init__(self, rng: Random, lang: str) -> None:
        self._rng, self._lang, self._edition = rng, lang, Edition.default()
        self._narrator = Narrator.of(self._game(), lang)

    def _say(self, key: str, **values: object) -> str:
        return say(f"learn.{key}", self._lang, **values)

    def _game(self, **position: Any) -> Game:
        return staged(position, (), Rules(), self._lang)

    def _told(self, before: Game, after: Game, is_about_cards: bool) -> str:
        """The trick, or else what came of it."""
        lines = self._narrator.lines(story(after)[len(story(before)) :])
        return " ".join(line.text for line in lines if (line.rule in ("trick", "raise")) == is_about_cards)

    def _played_out(
        self, task: str, shows: str, before: Game, after: Game, answer: object, wrong: Iterable[object]
    ) -> Question:
        others = [each for each in dict.fromkeys(wrong) if each != answer][: MOST_CHOICES - 1]
        choices: list[Any] = [answer, *others]
        ordered = list(map(str, sorted(choices)))
        why = self._told(before, after, is_about_cards="trick" in shows)
        return Question(task, shows.split(), before, after, ordered, str(answer), why)

    def _realm(self) -> list[str]:
        """Two cities of one good, and one or two of others."""
        by_good: dict[str, list[str]] = {}
        for id, city in self._edition.cities.items():
            by_good.setdefault(city.good, []).extend([] if id == self._edition.capital else [id])
        doubled, *single = self._rng.sample([*by_good.values()], self._rng.randint(2, 3))
        return [*self._rng.sample(doubled, 2), *map(self._rng.choice, single)]

    def _rising_cards(self, count: int) -> list[Card]:
        """Of one colour, with no value or action twice."""
        while True:
            cards = self._rng.sample(self._rng.choice([*cards_by_colour().values()]), count)
            if len({card.value for card in cards}) == len({card.action for card in cards}) == count:
                return sorted(cards, key=lambda card: card.value)

    def _last_card(self, olgas: Card, igors: Card, own: Card, **position: Any) -> Game:
        return self._game(trick=[olgas, igors], hands=[[own], [], []], **position)

    def goal(self) -> Question:
        cities = self._realm()
        game = self._game(owners=dict.fromkeys(cities, LEARNER))
        profit, goods = game.profit(LEARNER), self._edition.goods
        wrong = [game.income_of(some).profit for some in (cities[1:], cities[:2], [*cities, self._edition.capital])]
        values = [
            self._say("good_worth", good=goods[id].name(self._lang).lower(), amount=goods[id].value(steps))
            for id, steps in game.tracks(LEARNER).items()
        ]
        why = self._say("why_goal", goods=values)
        return self._played_out(self._say("ask_goal"), "map", game, game, profit, wrong)._replace(why=why)

    def trick(self) -> Question:
        led, *others = self._rising_cards(3)
        self._rng.shuffle(others)
        after = played_through(before := self._last_card(led, *others))
        trick = next(event for event in after.events if event.kind == "trick")

        def does(seat: int | None, action: str | None) -> str:
            return self._say(
                "who_does", who=self._narrator.names[seat or 0], action=self._narrator.action(action or "")
            )

        own_cards = [does(play.seat, play.card.action) for play in trick.plays]
        return self._played_out(
            self._say("ask_trick"), "trick", before, after, does(trick.seat, trick.action), own_cards
        )

    def follow(self) -> Question:
        cards = self._rising_cards(3)[:2]
        self._rng.shuffle(cards)
        highest = [suit[-1] for suit in cards_by_colour().values() if cards[0] not in suit]
        others = [cards[1], self._rng.choice(highest)]
        self._rng.shuffle(others)
        after = played_through(before := self._last_card(cards[0], *others))
        winner, names = next(event.seat or 0 for event in after.events if event.kind == "trick"), self._narrator.names
        return self._played_out(self._say("ask_follow"), "trick", before, after, names[winner], names)

    def raising(self) -> Question:
        low, own, best, _ = self._rising_cards(4)
        before = self._last_card(low, best, own, coins=[600, 300, 300])
        options = before.view(LEARNER).options()
        sure = next(option for option in options if option.odds == 1)
        nearest = sorted((option.price for option in options), key=lambda price: abs(price - sure.price))
        task = self._say("ask_raise")
        return self._played_out(task, "trick coins", before, play_all(before, sure.move), sure.price, nearest)

    def city(self) -> Question:
        cities, neighbours = self._edition.cities, self._edition.neighbours
        first = self._rng.choice([city for city in cities if city != self._edition.capital])
        held = [first, self._rng.choice(sorted(neighbours[first] - {self._edition.capital}))]
        before = won("city", self._lang, owners=dict.fromkeys(held, LEARNER))
        targets = before.targets(LEARNER)
        target = self._rng.choice([city for city in targets if city != self._edition.capital])
        beyond = [city for city in cities if city not in (*held, *targets)]
        self._rng.shuffle(beyond)
        beyond.sort(key=lambda city: neighbours[city].isdisjoint(targets))
        name, *wrong = (cities[city].name(self._lang) for city in (target, *beyond))
        question = self._played_out(self._say("ask_city"), "map", before, play_all(before, target), name, wrong)
        return question._replace(why=self._say("why_city", city=cities[target].name))

    def trade(self) -> Question:
        market, cities = self._rng.choice(MARKETS), self._realm()
        before = about_to_win(market, self._lang, owners=dict.fromkeys(cities, LEARNER))
        after, profit, bonus = played_through(before), before.profit(LEARNER), getattr(before.rules, market)
        task = self._say("ask_market", action=self._narrator.action(market), bonus=bonus)
        wrong = [bonus * before.bonus_count(LEARNER), profit, profit + bonus, profit + bonus * len(cities)]
        self._rng.shuffle(wrong)
        return self._played_out(task, "map own_mat profit", before, after, _gain(before, after, LEARNER), wrong)

    def treasure(self) -> Question:
        purses = self._rng.sample([*self._rng.sample(range(2, Rules.gift, 2), 2), 150, 400], 2)
        after = played_through(before := about_to_win("gift", self._lang, coins=[100, *purses]))
        task, wrong = (
            self._say("ask_gain", action=self._narrator.action("gift")),
            [2 * Rules.gift, Rules.gift, sum(purses), 0],
        )
        return self._played_out(task, "coins", before, after, _gain(before, after, LEARNER), wrong)

    def tax(self) -> Question:
        action, rates = self._rng.choice(["merchant", "merchant", "treasure"]), self._rng.sample(self._edition.tax, 3)
        before = about_to_win(action, self._lang, owners=dict.fromkeys(self._realm(), LEARNER), yarlyk=OLGA, tax=rates)
        after = played_through(before)
        income = next(event.amount for event in after.events if event.kind == "pay")
        wrong = [0, *(income * rate // 100 for rate in rates)]
        task = self._say("ask_tax", action=self._narrator.action(action))
        return self._played_out(task, "coins profit tax", before, after, _gain(before, after, OLGA), wrong)

    def moscow(self) -> Question:
        capital, action = self._edition.capital, self._rng.choice(["city", "city", "key"])
        owners = {self._rng.choice(sorted(self._edition.neighbours[capital])): LEARNER}
        game = won(action, self._lang, owners=owners | self._rng.choice([{}, {capital: OLGA}]))
        odds = next(option.odds or Fraction() for option in game.view(LEARNER).options() if option.move == capital)

        def worded(chance: Fraction) -> str:
            return self._say("for_sure") if chance == 1 else chance_text(chance, self._lang)

        clash = attack_odds(game.rules, held=True, capital=False)
        roll = attack_odds(game.rules, held=False, capital=True)
        chances = {"clash": worded(clash), "roll": worded(roll), "need": game.rules.moscow_roll}
        why = self._say("why_held" if capital in game.owners else "why_free", **chances)
        why = idea("key", self._lang) if action == "key" else why
        choices = [worded(chance) for chance in (clash * roll, roll, clash, Fraction(1))]
        task = self._say("ask_moscow", action=self._narrator.action(action))
        return Question(task, ["map"], game, game, choices, worded(odds), why)

    def campaign(self) -> Question:
        (id, battle), roll = self._rng.choice([*self._edition.battles.items()]), self._rng.randint(1, 6)
        rate = self._rng.choice(self._edition.tax)
        before = won("campaign", self._lang, [roll], yarlyk=OLGA, tax=[10, rate, 10])
        after, wrong = play_all(before, id), [0, battle.prize, battle.prize * (100 - rate) // 100]
        task = self._say("ask_campaign", battle=battle.name, roll=roll)
        return self._played_out(task, "battles coins tax", before, after, _gain(before, after, LEARNER), wrong)

    def time(self) -> Question:
        coins, steps_left = self._rng.sample(range(900, 1500, 50), 3), self._rng.choice([1, 1, 2])
        owners = dict.fromkeys(self._realm(), coins.index(min(coins)))
        time = len(self._edition.timeline) - 1 - steps_left
        after = played_through(before := about_to_win("time", self._lang, coins=coins, owners=owners, time=time))
        endings = [self._say("wins_game", who=self._narrator.names[seat]) for seat in (LEARNER, OLGA, IGOR)]
        answer, task = endings[after.winners[0]] if after.over else self._say("goes_on"), self._say("ask_time")
        return self._played_out(task, "timeline coins profit", before, after, answer, [*endings, self._say("goes_on")])


def _gain(before: Game, after: Game, seat: int) -> int:
    return after.coins[seat] - before.coins[seat]


def questions(seed: Seed | None, lang: str) -> dict[str, Question]:
    """By lesson, in their order. A seed gives the same positions in either language."""
    setter, found = _Setter(stream(as_seed(seed), "test"), lang), {}
    for lesson in course():
        set_question: Callable[[], Question] = getattr(setter, "raising" if lesson.id == "raise" else lesson.id)
        found[lesson.id] = set_question()
    return found
