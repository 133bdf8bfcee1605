"""Plays one bot against two of another, to see whether a rule of thumb wins games."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ...bots.factory import BotLike
from ...engine import Seed
from ...engine.errors import check_choice, check_int
from ...engine.randomness import as_seed
from ...lab.measures import format_measure, win_share
from ...lab.plan import Plan
from ...lab.runner import Progress, run_plans
from ...lab.statistics import bounded_interval
from ...render.html import Html, tag
from ...render.html_fragments import cell_output_html
from ...text import say
from ...text.advice import TOPICS
from .player import ThumbPlayer

PLAYERS = 3
FAIR_SHARE = 1 / PLAYERS


class Score(NamedTuple):
    """A bot's `share` of the wins in so many `games`, and the ends of its 95% interval."""

    share: float
    low: float
    high: float
    games: int

    @property
    def verdict(self) -> str:
        """Is "wins" or "loses" if the whole interval is above or below a fair share, and else "no_difference"."""
        return "wins" if self.low > FAIR_SHARE else "loses" if self.high < FAIR_SHARE else "no_difference"

    def sentence(self, key: str, lang: str | None) -> str:
        """The message `key` of strategy.toml, with these figures."""
        share, low, high, fair = (format_measure(each, "skill", lang) for each in (*self[:3], FAIR_SHARE))
        return say(f"strategy.{key}", lang, share=share, low=low, high=high, fair=fair, games=self.games)


def _score(plans: Sequence[Plan], frames: Sequence[pd.DataFrame]) -> Score:
    """In each plan the bot has the next place in `bots`. The games of one deal are alike, so they count as one."""
    shares = {
        place: [
            win_share(winners, plan.bot_indices(number).index(place)) for number, winners in enumerate(frame.winners)
        ]
        for place, (plan, frame) in enumerate(zip(plans, frames, strict=True))
    }
    by_deal = pd.DataFrame(shares, dtype=float).mean(axis=1)
    share, low, high = map(float, bounded_interval(by_deal, 0, 1))
    return Score(share, low, high, len(by_deal) * PLAYERS)


def play_against(
    pairs: Sequence[tuple[BotLike, BotLike]], games: int, seed: Seed | None, jobs: int | None, progress: Progress
) -> list[Score]:
    """For each pair of a bot and a rival, the bot's score in about so many games against two such rivals.

    Every deal is played three times, with the bot in each seat, so that good cards and start cities cancel out.
    """
    deals = math.ceil(check_int(games, "games", 1) / PLAYERS)
    seed = as_seed(seed)
    plans = [
        Plan.from_arguments([bot if at == place else rival for at in range(PLAYERS)], None, None, seed)
        for bot, rival in pairs
        for place in range(PLAYERS)
    ]
    frames = run_plans(plans, deals, jobs, progress, list)
    return [_score(plans[at : at + PLAYERS], frames[at : at + PLAYERS]) for at in range(0, len(plans), PLAYERS)]


class _Sentences:
    def paragraphs(self, lang: str | None = None) -> list[str]:
        raise NotImplementedError

    def _repr_html_(self) -> Html:
        return cell_output_html(*(tag("p", each) for each in self.paragraphs()))

    def __repr__(self) -> str:
        return "\n".join(self.paragraphs())


@dataclass(frozen=True, repr=False)
class RuleCheck(_Sentences):
    """The `score` of a bot that follows the rule on this `topic`, against two that do not."""

    topic: str
    score: Score

    def paragraphs(self, lang: str | None = None) -> list[str]:
        """The figures, and the verdict."""
        if not self.score.games:
            return [say("lab.no_games", lang)]
        return [self.score.sentence("rule_score", lang), say(f"strategy.verdict_{self.score.verdict}", lang)]


@dataclass(frozen=True, repr=False)
class SteadyCheck(_Sentences):
    """The scores against two "steady" bots `with_rules` of thumb and `without_rules`."""

    with_rules: Score
    without_rules: Score

    def paragraphs(self, lang: str | None = None) -> list[str]:
        """A sentence for each score."""
        if not self.with_rules.games:
            return [say("lab.no_games", lang)]
        return [self.without_rules.sentence("no_rules_score", lang), self.with_rules.sentence("all_rules_score", lang)]


def check_rule(
    topic: str, games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> RuleCheck:
    """Plays a bot that follows all six rules of thumb against two that follow all but the one on this topic.

    `topic` is "worth", "raise", "lead", "moscow", "yarlyk" or "clock".
    """
    topic = check_choice(topic, "topic", TOPICS)
    (score,) = play_against([(ThumbPlayer(), ThumbPlayer({*TOPICS} - {topic}))], games, seed, jobs, progress)
    return RuleCheck(topic, score)


def check_against_steady(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> SteadyCheck:
    """Plays a bot with all the rules of thumb, and one with none, each against two "steady" bots."""
    pairs = [(ThumbPlayer(), "steady"), (ThumbPlayer(()), "steady")]
    return SteadyCheck(*play_against(pairs, games, seed, jobs, progress))
