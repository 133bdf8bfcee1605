"""The result of a tournament."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ...engine import DynastyError, Edition, Game, Rules, error
from ...engine.errors import check_choice, format_value, is_integer
from ...render.html import Html, join, tag
from ...render.html_fragments import details_html
from ...text import say
from ...text.user_errors import Fault
from ..answers.report import AnswerGroup, AnswerReport, Grouping
from ..answers.tally import Answer, tally_questions
from ..csv_export import UserText
from ..plan import Plan
from ..replay_points import ReplayPoint, bot_report_html, replay_moves
from ..result import LabResult, TextGrid
from ..variants import describe_starts

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

Seating = tuple[str, ...]
_BY_ENTRANT = Grouping("entrant", partial(say, "lab.entrant"), lambda name, lang: str(name))


class PlayedGame(NamedTuple):
    """A game, or its beginning. "steady" played for those who were `disqualified`."""

    seed: str
    seating: Seating
    disqualified: frozenset[str]
    moves: Sequence[str]
    winners: Sequence[int] = ()
    answers: Mapping[Answer, int] = {}

    def replay(self, rules: Rules, edition: Edition) -> Game:
        names = [say("lab.stand_in", name=name) if name in self.disqualified else name for name in self.seating]
        return replay_moves(names, rules, edition, self.seed, self.moves)


class Disqualification(NamedTuple):
    """Why an entrant has forfeited, and where, if that was at its move."""

    fault: Fault
    replay_point: ReplayPoint | None = None

    @staticmethod
    def from_game(fault: Fault, played: PlayedGame, seat: int, rules: Rules, edition: Edition) -> Disqualification:
        with suppress(DynastyError):  # a user's rule that draws on `random` may not let the game be played again
            game = played.replay(rules, edition)
            if played.moves and game.to_move == seat:
                return Disqualification(fault, ReplayPoint(game, len(played.moves), seat))
        return Disqualification(fault)

    def report_lines(self) -> list[str]:
        return [self.fault.message, *self.fault.detail_lines(self.replay_point.view if self.replay_point else None)]


class TournamentResult(LabResult):
    """`frame` has a row for each entrant, best first: games, wins, share with its 95% interval, any forfeit, and place.

    Those who do not clearly differ share a place. `games` has a row for each game: its `seats` and `winners`.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        plan: Plan,
        played: Mapping[int, PlayedGame],
        disqualifications: Mapping[str, Disqualification],
        remarks: Sequence[str],
    ) -> None:
        self.frame = frame
        self._plan = plan
        self._players = len(plan.bots)
        self._played = played
        self._disqualifications = disqualifications
        self._remarks = remarks
        self._answers = AnswerReport(self._group_answers(), _BY_ENTRANT)
        rows = [(game.seating, tuple(game.seating[seat] for seat in game.winners)) for game in played.values()]
        self.games = pd.DataFrame(rows, index=pd.Index(played, name="game"), columns=["seats", "winners"])

    def _group_answers(self) -> list[AnswerGroup]:
        """Each entrant's answers. Those of a stand-in are left out."""
        by_entrant: dict[str, Counter[Answer]] = {
            name: Counter() for name in self.frame.index if name not in self._disqualifications
        }
        for game in self._played.values():
            for answer, count in game.answers.items():
                if answer.bot in by_entrant:
                    by_entrant[answer.bot][answer] += count
        return [AnswerGroup(self._plan, tally_questions([answers]), name) for name, answers in by_entrant.items()]

    def game(self, number: int) -> Game:
        """The game with this number in `games`, played to its end."""
        if not (is_integer(number) and number in self._played):
            raise error("no_such_game", value=format_value(number), games=len(self._played))
        return self._played[number].replay(self._plan.rules, self._plan.edition)

    def replay(self, which: int | str, lang: str | None = None) -> object:
        """A panel that steps through a game, by its number.

        With an entrant's name, it opens at the move that the entrant forfeited on, or else on its first game.
        """
        if not isinstance(which, str):
            return ReplayPoint(self.game(which), 0).open_replay(lang)
        if disqualification := self._disqualifications.get(check_choice(which, "which", self.frame.index.tolist())):
            if disqualification.replay_point:
                return disqualification.replay_point.open_replay(
                    lang, [say("lab.why_forfeit", lang, name=which), *disqualification.report_lines()]
                )
        elif numbers := [number for number, game in self._played.items() if which in game.seating]:
            return ReplayPoint(self.game(numbers[0]), 0, self._played[numbers[0]].seating.index(which)).open_replay(
                lang
            )
        raise error("never_played", name=which)

    def _display_frame(self) -> pd.DataFrame:
        """Sorted by name within a place, as the order of shares there is due to chance."""
        return self.frame.sort_index(key=lambda names: names.str.casefold()).sort_values("place", kind="stable")

    def _place_texts(self) -> dict[int, str]:
        sizes = self.frame["place"].value_counts().items()
        return {place: f"{place}–{place + size - 1}" if size > 1 else str(place) for place, size in sizes}

    def plot(self, lang: str | None = None) -> Plot:
        """Each entrant's share of wins, with its interval. Lines separate the places."""
        from ..plots import plot_tournament

        return plot_tournament(self._display_frame(), 1 / self._players, lang)

    def _paragraphs(self, lang: str | None) -> list[str]:
        fair = say("lab.fair", lang, fair=1 / self._players)
        is_shared = self.frame["place"][self.frame["forfeit"] == ""].duplicated().any()
        return [
            f"{fair} {say('lab.stand_ins', lang)}" if self._disqualifications else fair,
            say("lab.shared_places", lang) if is_shared else "",
            describe_starts(self._plan.starts, self._plan.edition, lang),
            *self._remarks,
        ]

    def _grid(self, lang: str | None) -> TextGrid:
        places = self._place_texts()
        rows = []
        for row in self._display_frame().itertuples():
            if row.forfeit:
                rows.append(("—", UserText(row.Index), "", "", say("lab.forfeits", lang)))
            else:
                interval = f"{row.low:.0%} … {row.high:.0%}"
                rows.append((places[row.place], UserText(row.Index), str(row.games), f"{row.share:.0%}", interval))
        header = [say(f"lab.{key}", lang) for key in ("place", "entrant", "games_axis", "wins", "interval")]
        return TextGrid(header, rows, say("lab.how_to_replay", lang))

    def _appendix_html(self, lang: str | None) -> Html:
        """Each forfeit's line and position."""
        sections = []
        for name, disqualification in sorted(self._disqualifications.items()):
            sections.append(tag("p", tag("strong", say("lab.why_forfeit", lang, name=name))))
            sections.append(bot_report_html(disqualification.report_lines(), None))
            if point := disqualification.replay_point:
                sections.append(details_html(say("lab.show_position", lang), bot_report_html([], point, lang)))
        return join(sections)

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        forfeits = [[UserText(name), reason] for name, reason in self.frame["forfeit"].items() if reason]
        return [*super()._readable_rows(lang), *forfeits]

    def __repr__(self) -> str:
        header, rows, _ = self._grid(None)
        table = pd.DataFrame([row[:4] for row in rows], columns=header[:4]).to_string(index=False)
        forfeits = [f"{name}: {reason}" for name, reason in self.frame["forfeit"].items() if reason]
        return self._to_text(table, *forfeits)
