"""Plays the games of a diagnosis, and reports on them."""

from __future__ import annotations

import dataclasses
import math
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

import pandas as pd

from ...bots.factory import get_bot_name
from ...bots.styles import STYLES
from ...engine import DynastyError, Edition, PathLike, Rules, Seed
from ...engine.errors import check_int
from ...engine.game import MAX_PLAYERS, MIN_PLAYERS
from ...text import language, say
from ...text.narrator import Narrator
from ..answers.report import AnswerGroup, AnswerReport
from ..arguments.misplaced import explain_misplaced_arguments
from ..arguments.seats import DEFAULT_BOT, Bots, Starts, resize_table
from ..measures import format_measure
from ..plan import Plan
from ..result import LabResult, TextGrid
from ..runner import Progress, run_plans
from ..variants import describe_starts, describe_variant
from .checks import findings_frame, likely_faults
from .frames import DiagnosisFrames
from .plans import PlayerCountPlan, RecordingPlan

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

MAIN_GAMES_FACTOR = 3  # the main plan gets this many games for each one of another style or number of players
MAX_UNCERTAIN_LISTED = 3
MIN_RELIABLE_GAMES = 300


def _share_text(value: float, lang: str) -> str:
    return "—" if math.isnan(value) else say("diagnosis.share", lang, value=float(value))


class Diagnosis(DiagnosisFrames, LabResult):
    """`frame` has a row for each check, worst first, with the `verdict` "fault", "doubt" or "fine".

    A check is in doubt while its interval spans the limit.

    The figures behind them are the frames `cards`, `late_cards`, `cities`, `money`, `leader`, `length`, `spread` and
    `styles`. They are of `games` games between so many `players`, with the `rules` and the `edition`. `tricks` has the
    length of each game.
    """

    def __init__(
        self, plan: Plan, games: pd.DataFrame, by_players: dict[int, pd.DataFrame], by_style: dict[str, pd.DataFrame]
    ) -> None:
        playable = {players: played for players, played in by_players.items() if played["tricks"].notna().all()}
        self._failing_player_counts = sorted(by_players.keys() - playable.keys())
        super().__init__(plan, games, playable, by_style)
        self.frame = findings_frame(self, games, self._alpha)
        self._plan = plan
        self._answers = AnswerReport([AnswerGroup.from_games(plan, games)])
        self._has_unfinished = bool(games["unfinished"].any())
        self._mean_raise_spending = float(games["raises"].mean())

    @property
    def faults(self) -> pd.DataFrame:
        """The rows of `frame` whose whole interval is past the limit."""
        return self.frame[self.frame["verdict"] == "fault"]

    def plot(self, lang: str | None = None) -> Plot:
        """Start cities' wins on the map, the leader's chances, length, money and styles."""
        return self._plot(lang, is_narrow=False)

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        from .plots import plot_diagnosis

        return plot_diagnosis(self, partial(self._subject_name, lang=language(lang)), language(lang), is_narrow)

    def _subject_name(self, kind: str, subject: str, lang: str) -> str:
        if kind.endswith("_city"):
            return self.edition.cities[subject].name(lang)
        if kind == "style":
            return say(f"diagnosis.{subject}", lang)
        if kind not in ("dead_card", "dies_late", "one_source"):
            return subject
        return Narrator(self.edition, self.rules, (), lang).action_name(subject)

    def _finding_text(self, kind: str, subject: str, row: pd.Series, lang: str) -> str:
        spec = "diagnosis.count" if kind == "drags" else "diagnosis.share"
        value, low, high, limit = (say(spec, lang, value=float(row[key])) for key in ("value", "low", "high", "limit"))
        figure = value if math.isnan(row["low"]) else f"{value} ({low} … {high})"
        name = self._subject_name(kind, subject, lang)
        fair = self.fair_seat_shares[int(subject) - 1] if kind == "strong_seat" else 1 / self.players
        early = _share_text(self.late_cards["dead_early"][subject], lang) if kind == "dies_late" else ""
        finding = say(f"diagnosis.{kind}", lang, name=name, figure=figure, limit=limit, fair=fair, early=early)
        return say(f"diagnosis.{row['verdict']}", lang, finding=finding)

    def _raising_text(self, lang: str) -> str:
        wins, low, high = map(float, self.styles.loc["never_raise"])
        if math.isnan(wins):
            return ""
        fair = 1 / self.players
        verdict = say(f"diagnosis.raising_{'pays' if high < fair else 'costs' if low > fair else 'unclear'}", lang)
        key = "diagnosis.spent" if self._has_default_bots else "diagnosis.spent_by_bots"
        spent = say(key, lang, spent=round(self._mean_raise_spending / self.players))
        return f"{verdict} {spent} {say('diagnosis.raising', lang, wins=wins, low=low, high=high, fair=fair)}"

    @property
    def _has_default_bots(self) -> bool:
        return all(bot == DEFAULT_BOT for bot in self._plan.bots)

    def _bots_text(self, lang: str) -> str:
        if self._has_default_bots:
            return ""
        shown = [say(f"ui.bot_{bot}", lang) if isinstance(bot, str) else get_bot_name(bot) for bot in self._plan.bots]
        return say("diagnosis.bots", lang, bots=shown)

    def _spread_text(self, lang: str) -> str:
        text = say("diagnosis.spread", lang, **self.spread.loc[self.players].to_dict())
        return f"{text} {say('diagnosis.spread_cut', lang)}" if self._has_unfinished else text

    def _paragraphs(self, lang: str | None) -> list[str]:
        lang = language(lang)
        in_doubt = self.frame[self.frame["verdict"] == "doubt"]
        side = describe_variant(self.rules, self.edition, lang)
        opening = say("diagnosis.played", lang, side=side, games=self.games, players=self.players)
        no_faults = "diagnosis.few_games" if self.games < MIN_RELIABLE_GAMES else "diagnosis.no_faults"
        verdict = say("diagnosis.faults" if len(self.faults) else no_faults, lang)
        faults, doubts = (
            [self._finding_text(kind, subject, row, lang) for (kind, subject), row in rows.iterrows()]
            for rows in (self.faults, likely_faults(in_doubt)[:MAX_UNCERTAIN_LISTED])
        )
        caution = say("diagnosis.doubts", lang) if doubts else ""
        setting = [self._bots_text(lang), describe_starts(self._plan.starts, self.edition, lang)]
        summary = " ".join(filter(None, [opening, *setting, verdict]))
        remarks = [self._answers.warning(lang), self._spread_text(lang), self._raising_text(lang)]
        paragraphs = [summary, *faults, *remarks, caution, *doubts]
        if len(in_doubt):
            paragraphs.append(say("diagnosis.unsettled", lang, count=len(in_doubt), total=len(self.frame)))
        if self._failing_player_counts:
            paragraphs.append(say("diagnosis.other_tables", lang, players=list(map(str, self._failing_player_counts))))
        return [paragraph for paragraph in paragraphs if paragraph]

    def _grid(self, lang: str | None) -> TextGrid:
        lang = language(lang)

        def share(value: float) -> str:
            return _share_text(value, lang)

        def estimate(value: float, low: float, high: float) -> str:
            return "—" if math.isnan(value) else f"{share(value)} ({share(low)} … {share(high)})"

        rows = [
            [
                self._subject_name("dead_card", card, lang),
                share(led),
                "—" if math.isnan(coins) else say("diagnosis.count", lang, value=float(coins)),
                format_measure(cities, "", lang) if cities else "0",
                estimate(dead, low, high),
                estimate(*self.late_cards.loc[card, ["dead_late", "low", "high"]]),
            ]
            for card, led, coins, cities, dead, low, high in self.cards.itertuples()
        ]
        header = [say(f"diagnosis.{key}", lang) for key in ("card", "led", "coins", "cities", "dead", "dead_late")]
        return TextGrid(header, rows, say("diagnosis.note", lang))

    def __repr__(self) -> str:
        return self._to_text()


def _plans_by_player_count(plan: Plan) -> dict[int, Plan]:
    """A plan for each other number of players that the edition and the rules allow."""
    plans: dict[int, Plan] = {}
    starts = plan.starts if isinstance(plan.starts, str) else "random"  # fixed cities fit one number of players
    for players in set(range(MIN_PLAYERS, MAX_PLAYERS + 1)) - {len(plan.bots)}:
        with suppress(DynastyError):
            bots = resize_table(plan.bots, players)
            other = Plan.from_arguments(bots, plan.rules, plan.edition, plan.seed, plan.max_tricks, starts)
            plans[players] = PlayerCountPlan(**vars(other))
    return plans


def _split_by_seed(plan: Plan) -> list[Plan]:
    return [dataclasses.replace(plan, seed=f"{plan.seed}/{part}") for part in range(MAIN_GAMES_FACTOR)]


@explain_misplaced_arguments
def diagnose(
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    games: int = 900,
    seed: Seed | None = 0,
    *,
    bots: Bots = None,
    players: int | None = None,
    starts: Starts = "random",
    jobs: int | None = None,
    max_tricks: int = 1000,
    progress: Progress = True,
) -> Diagnosis:
    """Looks for dead cards, unfair starts, a leader who runs away, a game that drags and simple styles that win.

    It records at least `games` games, and plays as many to see whether raising pays. Each other style and number of
    players gets a third as many. `bots`, `players` and `starts` are as in `simulate`, but the styles always play
    against "steady".

    >>> list(diagnose(edition=Edition.short(), games=3, progress=False).length.index)
    [2, 3, 4, 5, 6]
    """
    plan = Plan.from_arguments(bots, rules, edition, seed, max_tricks, starts, players=players)
    recorded = _split_by_seed(RecordingPlan(**vars(plan)))
    others = _plans_by_player_count(plan)
    rivals = [DEFAULT_BOT] * (len(plan.bots) - 1)  # each style differs from this bot in one thing only
    styles = {name: [dataclasses.replace(plan, bots=(name, *rivals))] for name in STYLES}
    # It is so close to "steady" that it needs more games.
    styles["never_raise"] = _split_by_seed(*styles["never_raise"])

    def conclude(frames: list[pd.DataFrame]) -> Diagnosis:
        if not len(frames[0]):
            raise KeyboardInterrupt  # there is nothing to report on
        played = iter(frames)

        def joined(plans: list[Plan]) -> pd.DataFrame:
            return pd.concat(islice(played, len(plans)), ignore_index=True)

        own = joined(recorded)
        by_players = {players: next(played) for players in others}
        return Diagnosis(plan, own, by_players, {name: joined(plans) for name, plans in styles.items()})

    seeds = math.ceil(check_int(games, "games", 1) / MAIN_GAMES_FACTOR)
    return run_plans([*recorded, *others.values(), *chain(*styles.values())], seeds, jobs, progress, conclude)
