"""The result of a tournament."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from ...bots.diagnostics import Fault
from ...engine.edition import Edition
from ...engine.errors import DynastyError, brief, checked_choice, error, is_whole
from ...engine.game import Game
from ...engine.rules import Rules
from ...render.fragments import text
from ...text import say
from ...workers.replay_points import Moment, replayed, report_html
from ..result import Result, Table

if TYPE_CHECKING:
    from ...render.mpl_painter import Plot

Seating = tuple[str, ...]


class Played(NamedTuple):
    """A game, or its beginning. "steady" played for those who were `absent`."""

    seed: str
    seating: Seating
    absent: frozenset[str]
    moves: Sequence[str]
    winners: Sequence[int] = ()

    def game(self, rules: Rules, edition: Edition) -> Game:
        names = [say("lab.stand_in", name=name) if name in self.absent else name for name in self.seating]
        return replayed(names, rules, edition, self.seed, self.moves)


class Downfall(NamedTuple):
    """Why an entrant has forfeited, and where, if that was at its move."""

    fault: Fault
    moment: Moment | None = None

    @staticmethod
    def in_game(fault: Fault, played: Played, seat: int, rules: Rules, edition: Edition) -> Downfall:
        with suppress(DynastyError):  # a user's rule that draws on `random` may not let the game be played again
            game = played.game(rules, edition)
            if played.moves and game.to_move == seat:
                return Downfall(fault, Moment(game, len(played.moves), seat))
        return Downfall(fault)

    def report(self) -> list[str]:
        return [self.fault.what, *self.fault.details(self.moment.view if self.moment else None)]


class Standings(Result):
    """`frame` has a row for each entrant, best first: games, wins, share with its 95% interval, any forfeit, and place.

    Those with no clear line between them share a place. `games` has a row for each game: its `seats` and `winners`.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        players: int,
        box: tuple[Rules, Edition],
        played: Mapping[int, Played],
        downfalls: Mapping[str, Downfall],
        remarks: Sequence[str],
    ) -> None:
        self.frame, self._players, self._box = frame, players, box
        self._played, self._downfalls, self._remarks = played, downfalls, remarks
        rows = [(game.seating, tuple(game.seating[seat] for seat in game.winners)) for game in played.values()]
        self.games = pd.DataFrame(rows, index=pd.Index(played, name="game"), columns=["seats", "winners"])

    def game(self, number: int) -> Game:
        """The game with this number in `games`, played to its end."""
        if not (is_whole(number) and number in self._played):
            raise error("no_such_game", value=brief(number), games=len(self._played))
        return self._played[number].game(*self._box)

    def replay(self, which: int | str, lang: str | None = None) -> Any:
        """A panel that steps through a game, by its number.

        With an entrant's name, it opens at the move that the entrant forfeited on, or else on its first game.
        """
        if not isinstance(which, str):
            return Moment(self.game(which), 0).replay(lang)
        if downfall := self._downfalls.get(checked_choice(which, "which", self.frame.index.tolist())):
            if downfall.moment:
                return downfall.moment.replay(lang, [say("lab.why_forfeit", lang, name=which), *downfall.report()])
        elif numbers := [number for number, game in self._played.items() if which in game.seating]:
            return Moment(self.game(numbers[0]), 0, self._played[numbers[0]].seating.index(which)).replay(lang)
        raise error("never_played", name=which)

    def _as_shown(self) -> pd.DataFrame:
        """Within a place the order would be luck, so it is by name."""
        return self.frame.sort_index(key=lambda names: names.str.casefold()).sort_values("place", kind="stable")

    def _place_texts(self) -> dict[int, str]:
        sizes = self.frame["place"].value_counts().items()
        return {place: f"{place}–{place + size - 1}" if size > 1 else str(place) for place, size in sizes}

    def plot(self, lang: str | None = None) -> Plot:
        """Each entrant's share of wins, with its interval. Lines part the places."""
        from ..plots import standings_plot

        return standings_plot(self._as_shown(), 1 / self._players, lang)

    def _words(self, lang: str | None) -> list[str]:
        fair = say("lab.fair", lang, fair=1 / self._players)
        is_shared = self.frame["place"][self.frame["forfeit"] == ""].duplicated().any()
        return [
            f"{fair} {say('lab.stand_ins', lang)}" if self._downfalls else fair,
            say("lab.shared_places", lang) if is_shared else "",
            *self._remarks,
        ]

    def _table(self, lang: str | None) -> Table:
        places, rows = self._place_texts(), []
        for row in self._as_shown().itertuples():
            if row.forfeit:
                rows.append(("—", row.Index, "", "", say("lab.forfeits", lang)))
            else:
                interval = f"{row.low:.0%} … {row.high:.0%}"
                rows.append((places[row.place], row.Index, str(row.games), f"{row.share:.0%}", interval))
        header = [say(f"lab.{key}", lang) for key in ("place", "entrant", "games_axis", "wins", "interval")]
        return Table(header, rows, say("lab.how_to_replay", lang))

    def _appendix(self, lang: str | None) -> str:
        """Each forfeit's line and position."""
        sections = []
        for name, downfall in sorted(self._downfalls.items()):
            title = text(say("lab.why_forfeit", lang, name=name))
            sections.append(f"<p><strong>{title}</strong></p>{report_html(downfall.report(), None)}")
            if downfall.moment:
                opener = f"<summary>{text(say('lab.show_position', lang))}</summary>"
                sections.append(f"<details>{opener}{report_html([], downfall.moment, lang)}</details>")
        return "".join(sections)

    def _lines_for_readers(self, lang: str) -> list[Sequence[str]]:
        forfeits = [[name, reason] for name, reason in self.frame["forfeit"].items() if reason]
        return [*super()._lines_for_readers(lang), *forfeits]

    def __repr__(self) -> str:
        header, rows, _ = self._table(None)
        table = pd.DataFrame([row[:4] for row in rows], columns=header[:4]).to_string(index=False)
        forfeits = [f"{name}: {reason}" for name, reason in self.frame["forfeit"].items() if reason]
        return "\n".join([*filter(None, self._words(None)), table, *forfeits])
