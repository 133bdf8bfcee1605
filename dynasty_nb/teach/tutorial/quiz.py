"""The quiz: a question for each lesson, on a random position. The right answer is found by playing the position."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar

from ...engine import Card, Edition, Game, Rules, Seed
from ...engine.dice import attack_odds
from ...engine.randomness import as_seed, make_rng
from ...engine.rules import MARKETS
from ...text import say
from ...text.narrator import Narrator
from ..previews import format_odds
from .lessons import idea_text, load_lessons
from .scenarios import (
    LEARNER,
    OLGA,
    cards_by_colour,
    events_without_deals,
    finish_trick,
    make_scenario,
    play_moves,
    scenario_after_win,
    scenario_before_win,
)

MAX_CHOICES = 4
Answer = TypeVar("Answer", int, str)


class QuizQuestion(NamedTuple):
    """A question. `shows` names the parts of the game to draw: from `before`, and from `after` once it is answered."""

    task: str
    shows: Sequence[str]
    before: Game
    after: Game
    choices: Sequence[str]
    answer: str
    explanation: str
    unsorted: Sequence[str]  # the choices, in an order that is the same in every language


class _QuestionFactory:
    """Each public method makes the question for the lesson that it is named after."""

    def __init__(self, rng: Random, lang: str) -> None:
        self._rng = rng
        self._lang = lang
        self._edition = Edition.default()
        self._narrator = Narrator.from_game(self._make_game(), lang)

    def _say(self, key: str, **values: object) -> str:
        return say(f"learn.{key}", self._lang, **values)

    def _ask(self, key: str, action: str, **values: object) -> str:
        return self._say(key, action=self._narrator.action_name(action), **values)

    def _make_game(self, **position: object) -> Game:
        return make_scenario(position, (), Rules(), self._lang)

    def _make_question(
        self, task: str, shows: str, before: Game, after: Game, answer: Answer, wrong: Iterable[Answer], why: str = ""
    ) -> QuizQuestion:
        """By default the explanation is the log: of the trick if the question shows it, and otherwise of its action."""
        unsorted = [str(each) for each in dict.fromkeys([answer, *wrong])][:MAX_CHOICES]
        choices = sorted(unsorted, key=type(answer))
        lines = self._narrator.narrate(events_without_deals(after)[len(events_without_deals(before)) :])
        log = " ".join(line.text for line in lines if (line.rule in ("trick", "raise")) == ("trick" in shows))
        return QuizQuestion(task, shows.split(), before, after, choices, str(answer), why or log, unsorted)

    def _random_cities(self) -> list[str]:
        """Two cities of one good, and one or two of others."""
        by_good: dict[str, list[str]] = {}
        for id, city in self._edition.cities.items():
            by_good.setdefault(city.good, []).extend([] if id == self._edition.capital else [id])
        doubled, *single = self._rng.sample([*by_good.values()], self._rng.randint(2, 3))
        return [*self._rng.sample(doubled, 2), *map(self._rng.choice, single)]

    def _random_ascending_cards(self, count: int) -> list[Card]:
        """Cards of one colour that all differ in value and in action."""
        while True:
            cards = self._rng.sample(self._rng.choice([*cards_by_colour().values()]), count)
            if len({card.value for card in cards}) == len({card.action for card in cards}) == count:
                return sorted(cards, key=lambda card: card.value)

    def _game_before_last_card(self, olgas: Card, igors: Card, own: Card, **position: object) -> Game:
        return self._make_game(trick=[olgas, igors], hands=[[own], [], []], **position)

    def goal(self) -> QuizQuestion:
        cities = self._random_cities()
        game = self._make_game(owners=dict.fromkeys(cities, LEARNER))
        profit = game.profit(LEARNER)
        goods = self._edition.goods
        wrong = [game.income_of(some).profit for some in (cities[1:], cities[:2], [*cities, self._edition.capital])]
        values = [
            self._say("good_worth", good=goods[id].name(self._lang).lower(), amount=goods[id].value(steps))
            for id, steps in game.tracks(LEARNER).items()
        ]
        why = self._say("why_goal", goods=values)
        return self._make_question(self._say("ask_goal"), "map", game, game, profit, wrong, why)

    def trick(self) -> QuizQuestion:
        led, *others = self._random_ascending_cards(3)
        self._rng.shuffle(others)
        after = finish_trick(before := self._game_before_last_card(led, *others))
        trick = next(event for event in after.events if event.kind == "trick")
        answer = self._ask("who_does", trick.action or "", who=self._narrator.name(trick.seat))
        wrong = [  # each follower with both actions, so that the answer cannot be told from how often a word comes
            self._ask("who_does", card.action, who=self._narrator.name(play.seat))
            for play in trick.plays[1:]
            for card in (led, play.card)
        ]
        return self._make_question(self._say("ask_trick"), "trick", before, after, answer, wrong)

    def follow(self) -> QuizQuestion:
        cards = self._random_ascending_cards(3)[:2]
        self._rng.shuffle(cards)
        highest = [suit[-1] for suit in cards_by_colour().values() if cards[0] not in suit]
        others = [cards[1], self._rng.choice(highest)]
        self._rng.shuffle(others)
        after = finish_trick(before := self._game_before_last_card(cards[0], *others))
        winner = next(self._narrator.name(event.seat) for event in after.events if event.kind == "trick")
        return self._make_question(self._say("ask_follow"), "trick", before, after, winner, self._narrator.names)

    def raising(self) -> QuizQuestion:
        low, own, best, _ = self._random_ascending_cards(4)
        before = self._game_before_last_card(low, best, own, coins=[600, 300, 300])
        options = before.view(LEARNER).options()
        sure = next(option for option in options if option.odds == 1)
        nearest = sorted((option.price for option in options), key=lambda price: abs(price - sure.price))
        task = self._say("ask_raise")
        return self._make_question(task, "trick coins", before, play_moves(before, sure.move), sure.price, nearest)

    def city(self) -> QuizQuestion:
        cities = self._edition.cities
        neighbours = self._edition.neighbours
        first = self._rng.choice([city for city in cities if city != self._edition.capital])
        held = [first, self._rng.choice(sorted(neighbours[first] - {self._edition.capital}))]
        before = scenario_after_win("city", self._lang, owners=dict.fromkeys(held, LEARNER))
        targets = before.targets(LEARNER)
        target = self._rng.choice([city for city in targets if city != self._edition.capital])
        beyond = [city for city in cities if city not in (*held, *targets)]
        self._rng.shuffle(beyond)
        beyond.sort(key=lambda city: neighbours[city].isdisjoint(targets))
        name, *wrong = (cities[city].name(self._lang) for city in (target, *beyond))
        why = self._say("why_city", city=cities[target].name)
        return self._make_question(self._say("ask_city"), "map", before, play_moves(before, target), name, wrong, why)

    def trade(self) -> QuizQuestion:
        market = self._rng.choice(MARKETS)
        cities = self._random_cities()
        before = scenario_before_win(market, self._lang, owners=dict.fromkeys(cities, LEARNER))
        after = finish_trick(before)
        profit = before.profit(LEARNER)
        bonus = getattr(before.rules, market)
        task = self._ask("ask_market", market, bonus=bonus)
        wrong = [bonus * before.bonus_count(LEARNER), profit, profit + bonus, profit + bonus * len(cities)]
        self._rng.shuffle(wrong)
        return self._make_question(task, "map own_mat profit", before, after, _gain(before, after, LEARNER), wrong)

    def treasure(self) -> QuizQuestion:
        balances = self._rng.sample([*self._rng.sample(range(2, Rules.gift, 2), 2), 150, 400], 2)
        after = finish_trick(before := scenario_before_win("gift", self._lang, coins=[100, *balances]))
        task = self._ask("ask_gain", "gift")
        wrong = [2 * Rules.gift, Rules.gift, sum(balances), 0]
        return self._make_question(task, "coins", before, after, _gain(before, after, LEARNER), wrong)

    def tax(self) -> QuizQuestion:
        action = self._rng.choice(["merchant", "merchant", "treasure"])
        rates = self._rng.sample(self._edition.tax, 3)
        owners = dict.fromkeys(self._random_cities(), LEARNER)
        after = finish_trick(before := scenario_before_win(action, self._lang, owners=owners, yarlyk=OLGA, tax=rates))
        income = next(event.amount for event in after.events if event.kind == "pay")
        wrong = [0, *(income * rate // 100 for rate in rates)]
        task = self._ask("ask_tax", action)
        return self._make_question(task, "coins profit tax", before, after, _gain(before, after, OLGA), wrong)

    def moscow(self) -> QuizQuestion:
        capital = self._edition.capital
        action = self._rng.choice(["city", "city", "key"])
        owners = {self._rng.choice(sorted(self._edition.neighbours[capital])): LEARNER}
        game = scenario_after_win(action, self._lang, owners=owners | self._rng.choice([{}, {capital: OLGA}]))
        odds = next(option.odds or Fraction() for option in game.view(LEARNER).options() if option.move == capital)

        def worded(chance: Fraction) -> str:
            return self._say("for_sure") if chance == 1 else format_odds(chance, self._lang)

        clash = attack_odds(game.rules, held=True, capital=False)
        roll = attack_odds(game.rules, held=False, capital=True)
        chances = {"clash": worded(clash), "roll": worded(roll), "need": game.rules.moscow_roll}
        why = self._say("why_held" if capital in game.owners else "why_free", **chances)
        why = idea_text("key", self._lang) if action == "key" else why
        choices = [worded(chance) for chance in (clash * roll, roll, clash, Fraction(1))]
        task = self._ask("ask_held_moscow" if capital in game.owners else "ask_free_moscow", action)
        return QuizQuestion(task, ["map"], game, game, choices, worded(odds), why, choices)

    def campaign(self) -> QuizQuestion:
        id, battle = self._rng.choice([*self._edition.battles.items()])
        roll = self._rng.randint(1, 6)
        rate = self._rng.choice(self._edition.tax)
        before = scenario_after_win("campaign", self._lang, [roll], yarlyk=OLGA, tax=[10, rate, 10])
        after = play_moves(before, id)
        wrong = [0, battle.prize, battle.prize * (100 - rate) // 100]
        task = self._say("ask_campaign", battle=battle.name, roll=roll)
        return self._make_question(task, "battles coins tax", before, after, _gain(before, after, LEARNER), wrong)

    def time(self) -> QuizQuestion:
        coins = self._rng.sample(range(900, 1500, 50), 3)
        steps_left = self._rng.choice([1, 1, 2])
        owners = dict.fromkeys(self._random_cities(), coins.index(min(coins)))
        time = len(self._edition.timeline) - 1 - steps_left
        after = finish_trick(before := scenario_before_win("time", self._lang, coins=coins, owners=owners, time=time))
        endings = [*(self._say("wins_game", who=name) for name in self._narrator.names), self._say("goes_on")]
        answer = endings[after.winners[0] if after.over else -1]
        return self._make_question(self._say("ask_time"), "timeline coins profit", before, after, answer, endings)


def _gain(before: Game, after: Game, seat: int) -> int:
    return after.coins[seat] - before.coins[seat]


def make_questions(seed: Seed | None, lang: str) -> dict[str, QuizQuestion]:
    """A question for each lesson, by its id, in order. A seed gives the same positions in either language."""
    factory = _QuestionFactory(make_rng(as_seed(seed), "test"), lang)
    return {each.id: getattr(factory, "raising" if each.id == "raise" else each.id)() for each in load_lessons()}
