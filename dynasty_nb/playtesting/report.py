"""`playtests`: real games, measured as the lab measures simulated ones."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..bots import factory
from ..bots.factory import BotLike
from ..engine import Edition, Extra, Game, Rules, error
from ..engine.errors import check_bool, check_int, check_list
from ..engine.hooks import normalize_extras
from ..lab.answers.report import AnswerReport
from ..lab.arguments.seats import DEFAULT_BOT
from ..lab.measures import format_measure, measure_label
from ..lab.plan import COLUMNS
from ..lab.result import LabResult, TextGrid, render_html_grid
from ..lab.runner import Progress
from ..lab.simulation import SimulationResult, simulate
from ..lab.variants import describe_variant
from ..render.html import Html, join, tag
from ..render.html_fragments import cell_output_html
from ..text import language, say
from ..text.narrator import display_names
from ..workers import worker_count
from ..workspace import Workspace
from .sources import GameCollector, GameSource, LeftOut, Playtest, find_defined_extras

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot

SHOWN_MEASURES = ("tricks", "lead_changes", "margin", "idle", "tax_mid", "tax_end", "leader_wins", "seat_advantage")
_WON_OR_LOST = ("leader_wins", "seat_advantage")  # one game has only one of two values, so there is no usual range
_HEADINGS = ("known_in", "real_mean", "bots_mean", "bots_range")
MAX_GROUPS_SHOWN = 6
MAX_LEFT_OUT_SHOWN = 20


class PlaytestGroup:
    """The real games that share their `rules`, `edition` and number of `players`. `frame` has their rows."""

    def __init__(
        self, rules: Rules, edition: Edition, players: int, frame: pd.DataFrame, options: dict[str, Any]
    ) -> None:
        self.rules = rules
        self.edition = edition
        self.players = players
        self.frame = frame
        self._options = options

    @cached_property
    def simulated(self) -> SimulationResult:
        """The bots' games under the same conditions. They are played when this is first read."""
        return simulate(rules=self.rules, edition=self.edition, players=self.players, **self._options)

    def describe(self, lang: str | None = None) -> str:
        """One line with the number of games and of players, the rules and the edition."""
        side = describe_variant(self.rules, self.edition, lang)
        return say("playtests.group", lang, games=len(self.frame), players=self.players, side=side)

    def __repr__(self) -> str:
        return f"<PlaytestGroup: {self.describe()}>"


class PlaytestResult(LabResult):
    """`frame` has a row for each real game, with the columns of `simulate`. `groups` has the largest group first.

    `games` has each game's `source` and the index of its `group`, and `left_out` what was not measured, and why.
    """

    def __init__(self, found: Sequence[Playtest], left_out: Sequence[LeftOut], options: dict[str, Any]) -> None:
        self.frame = pd.DataFrame([each.row for each in found], columns=COLUMNS).rename_axis("game")
        members: dict[tuple[Rules, Edition, int], list[int]] = {}
        for number, each in enumerate(found):
            members.setdefault((each.rules, each.edition, len(each.row["coins"])), []).append(number)
        keys = sorted(members, key=lambda key: -len(members[key]))
        self.groups = [PlaytestGroup(*key, self.frame.loc[members[key]], options) for key in keys]
        group_of = {number: at for at, key in enumerate(keys) for number in members[key]}
        sources = [(each.source, group_of[number]) for number, each in enumerate(found)]
        self.games = pd.DataFrame(sources, columns=["source", "group"]).rename_axis("game")
        self._left_out = left_out
        self._with_bots = sum(each.has_bots for each in found)

    @property
    def left_out(self) -> pd.DataFrame:
        """A row for each game or file that was not measured: its `source`, its `players` and the `reason`."""
        rows = [(source, tuple(players), reason(language())) for source, players, reason in self._left_out]
        return pd.DataFrame(rows, columns=["source", "players", "reason"])

    @property
    def answers(self) -> pd.DataFrame:
        """How the bots answered a house rule's questions, as for `simulate`, with the index of the `group`."""
        frames = [group.simulated.answers.assign(group=at) for at, group in enumerate(self.groups)]
        return pd.concat(frames, ignore_index=True) if frames else super().answers

    def _shown_groups(self, lang: str | None) -> list[tuple[str, PlaytestGroup]]:
        """The largest groups, each with the letter that stands before its text if there are several."""
        shown = self.groups[:MAX_GROUPS_SHOWN]
        letters = say("playtests.letters", lang)
        return [(f"{letters[at]}) " if len(shown) > 1 else "", group) for at, group in enumerate(shown)]

    def plot(self, lang: str | None = None) -> Plot:
        """Each real game as a dot, over the distribution of the bots' games. Each group has a row of its own."""
        from .plots import PlotRow, plot_playtests

        lang = language(lang)
        if not self.groups:
            raise error("no_playtests")
        shown = self._shown_groups(lang)
        rows = [PlotRow(letter + each.describe(lang), each.frame, each.simulated.frame) for letter, each in shown]
        return plot_playtests(rows, lang)

    def _describe_group(self, group: PlaytestGroup, lang: str | None) -> str:
        simulated = group.simulated
        bot = simulated.plan.bots[0]
        name = say(f"ui.bot_{bot}", lang) if isinstance(bot, str) else factory.get_bot_name(bot)
        beside = say("playtests.beside", lang, games=len(simulated.frame), bot=name)
        return f"{group.describe(lang)}. {beside} {AnswerReport([simulated.answer_group]).warning(lang)}".strip()

    def _paragraphs(self, lang: str | None) -> list[str]:
        if not self.groups:
            return [say("playtests.none_measured" if self._left_out else "playtests.none", lang)]
        opening = [say("playtests.measured", lang, games=len(self.frame))]
        if self._with_bots:
            opening.append(say("playtests.with_bots", lang, games=self._with_bots))
        if len(self.groups) > 1:
            opening.append(say("playtests.apart", lang))
        paragraphs = [" ".join(opening)]
        paragraphs += [letter + self._describe_group(group, lang) for letter, group in self._shown_groups(lang)]
        if (hidden := len(self.groups) - MAX_GROUPS_SHOWN) > 0:
            paragraphs.append(say("playtests.more_groups", lang, count=hidden))
        return paragraphs

    def _grid(self, lang: str | None) -> TextGrid:
        rows = []
        for letter, group in self._shown_groups(lang):
            for name in SHOWN_MEASURES:
                real = group.frame[name].astype(float)
                simulated = group.simulated.frame[name].astype(float)
                figures = (real.mean(), simulated.mean(), *simulated.quantile([0.1, 0.9], "nearest"))
                own, mean, low, high = (format_measure(figure, name, lang) for figure in figures)
                usual = "" if name in _WON_OR_LOST else f"{low} … {high}"
                rows.append((letter + measure_label(name, lang), str(real.count()), own, mean, usual))
        header = [say(key, lang) for key in ("lab.measure", *(f"playtests.{key}" for key in _HEADINGS))]
        return TextGrid(header, rows, say("playtests.note", lang))

    def _left_out_rows(self, lang: str | None) -> list[Sequence[str]]:
        """Unfinished games come last, as they are the least surprising."""
        lang = language(lang)
        ordered = sorted(self._left_out, key=lambda each: each.reason.en == say("playtests.unfinished", "en"))
        return [
            (Path(source).name, ", ".join(display_names(players, lang)), reason(lang))
            for source, players, reason in ordered
        ]

    def _left_out_title(self, lang: str | None) -> str:
        key = "left_out" if len(self._left_out) <= MAX_LEFT_OUT_SHOWN else "left_out_some"
        return say(f"playtests.{key}", lang, count=len(self._left_out))

    def _appendix_html(self, lang: str | None) -> Html:
        if not self._left_out:
            return Html()
        header = [say(f"playtests.{key}", lang) for key in ("source", "players", "reason")]
        grid = render_html_grid(header, self._left_out_rows(lang)[:MAX_LEFT_OUT_SHOWN])
        return join(tag("p", tag("strong", self._left_out_title(lang))), tag("div", grid, style="overflow-x:auto"))

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        heading = [[], [say("playtests.left_out", lang, count=len(self._left_out))]] if self._left_out else []
        return [*super()._readable_rows(lang), *heading, *self._left_out_rows(lang)]

    def html(self, lang: str | None = None) -> Html:
        """The words, the plot and the table, and what was left out, as a notebook shows them."""
        if self.groups:
            return super().html(lang)
        return cell_output_html(tag("p", self._paragraphs(lang)), self._appendix_html(lang))

    def __repr__(self) -> str:
        """It plays no games, unlike the HTML."""
        lines = [group.describe() for group in self.groups] or self._paragraphs(None)
        if self.groups:
            lines.append(self.frame[["bots", "coins", *SHOWN_MEASURES[:4]]].to_string(max_rows=40))
        if self._left_out:
            lines.append(self._left_out_title(None))
            lines += [" — ".join(filter(None, row)) for row in self._left_out_rows(None)[:MAX_LEFT_OUT_SHOWN]]
        return "\n".join(lines)


def playtests(
    games: GameSource | Iterable[GameSource] | None = None,
    *,
    extras: Sequence[Extra] = (),
    bots: BotLike = DEFAULT_BOT,
    bot_games: int = 200,
    jobs: int | None = None,
    progress: Progress = True,
) -> PlaytestResult:
    """Measures real games as `simulate` does, and shows them beside `bot_games` of `bots` under the same rules.

    `games` are `Game`s, saves, the referee's scores or finished games, and folders of these. By default they are all
    that people have finished at the table or with the referee. A file's own rules are looked for among the `extras`,
    and then among those that the notebook has defined.

    >>> game = simulate(1, edition=Edition.short(), progress=False).game(0)
    >>> playtests([game]).frame["tricks"].tolist() == [game.tricks]
    True
    """
    factory.make(bots)
    worker_count(jobs)
    options: dict[str, Any] = {
        "games": check_int(bot_games, "bot_games", 1),
        "bots": bots,
        "jobs": jobs,
        "progress": progress if callable(progress) else check_bool(progress, "progress"),
    }
    given: list[object] = []
    if games is not None:
        given = [games] if isinstance(games, Game | str | os.PathLike) else check_list(games, "games")
    of_games = [extra for game in given if isinstance(game, Game) for extra in game.rules.extras]
    workspace = Workspace.current()
    collector = GameCollector(workspace, [*find_defined_extras(), *of_games, *normalize_extras(extras)])
    if games is None:
        collector.add_workspace()
    for at, each in enumerate(given):
        collector.add(each, f"games[{at}]")
    return PlaytestResult(collector.found, collector.left_out, options)
