"""The review of a finished game: each mistake's position, its two moves, and why one is better."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from ....bots.coach import Mistake
from ....bots.incremental import Computation
from ....bots.win_probability import is_calibrated
from ....engine import PASS, Card, DynastyError, Game, Move, View
from ....match import Match
from ....match.jobs import Job
from ....render.cards import draw_card_face
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.player_mats import ALL_SECTIONS
from ....render.scenes import draw_excerpt, draw_hand, draw_trick, vstack
from ....render.svg import render_svg
from ....teach.move_comparison import compute_difference
from ....teach.previews import target_kind
from ....teach.puzzles.own_mistakes import record_mistakes
from ....text.narrator import Narrator
from ....text.win_chances import format_chance_change
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible
from ...widgets.tools import set_flags
from .model import ReviewModel

ResultT = TypeVar("ResultT")
_TARGET_KINDS: dict[str | None, str] = {"city": "city", "key": "city", "annex": "city", "campaign": "battle"}
Found = list[tuple[Mistake, int]]  # each with its seat


def _position_html(view: View, mistake: Mistake, narrator: Narrator) -> Html:
    """What the seat saw. The map or the battles are shown if it was choosing among them, or playing for them."""
    is_bidding = view.phase in ("bid", "raise")
    stakes = {option.stake for option in view.options() if option.move in (mistake.played, mistake.better)}
    if "time" in stakes:
        stakes.add(view.timeline[view.time + 1].event)
    kinds = {_TARGET_KINDS.get(stake) for stake in stakes} if is_bidding else {target_kind(view)}
    targets = [part for kind, part in (("city", "map"), ("battle", "battles")) if kind in kinds]
    ringed = [move for move in (mistake.played, mistake.better) if move in view.edition.cities]
    parts = draw_excerpt(view, narrator, ["timeline", *ALL_SECTIONS, *targets], ringed=ringed)
    if is_bidding and view.trick:
        parts.append(draw_trick(view, narrator))
    if view.hand:
        parts.append(draw_hand(view, narrator))
    return render_svg(vstack(parts, gap=3))


def _move_html(view: View, move: Move, role: str, renderer: HtmlRenderer) -> Html:
    """A card with any raise, or else the move's name."""
    narrator = renderer.narrator
    name = narrator.format_move(move, target_kind(view))
    if isinstance(move, Card):
        face = render_svg(draw_card_face(move.card, narrator)._replace(description=name))
        shown = join(face, tag("b", f"+{move.points}", class_="dy-added") if move.points else None)
    else:
        is_raise = view.phase == "raise" and move != PASS
        shown = tag("b", renderer.say("history.raise_by", points=move.points) if is_raise else name, class_="dy-named")
    return tag("figure", tag("figcaption", renderer.say(f"history.{role}")), shown, class_=f"dy-move-{role}")


def _describe_change(mistake: Mistake, lang: str) -> str:
    return format_chance_change(mistake.win_chance + mistake.chance_lost, mistake.win_chance, lang)


def _mistake_html(view: View, mistake: Mistake, seat: int, reason: str, renderer: HtmlRenderer) -> Html:
    title = tag("b", renderer.say("history.mistake_title", trick=mistake.trick), " ", renderer.player_chip(seat))
    moves = [_move_html(view, mistake.played, "played", renderer), _move_html(view, mistake.better, "better", renderer)]
    return join(
        tag("div", title, " ", _describe_change(mistake, renderer.lang)),
        tag("div", _position_html(view, mistake, renderer.narrator), class_="dy-position"),
        tag("div", moves, class_="dy-two-moves"),
        tag("div", reason, class_="dy-reason"),
    )


def _compute_reasons(game: Game, found: Found, narrator: Narrator) -> Computation[list[str]]:
    reasons = []
    for mistake, seat in found:
        view = game.after(mistake.number).view(seat)
        reasons.append((yield from compute_difference(view, mistake.played, mistake.better, narrator)))
    return reasons


class _MistakeCard:
    def __init__(self, tools: PanelTools) -> None:
        self.content = tools.html("", "dy-mistake-content")
        self.button = ButtonGroup(tools, "dy-column", is_private=True)
        self.widget = tools.box([self.content, self.button.widget], "dy-column", "dy-mistake-card")


class ReviewWidget:
    """A `button` that finds a finished game's worst mistakes, and the `results`. The owner places both.

    With `on_mistake`, each mistake has a button that calls it, labelled with the message `action_key`. If it
    `is_own_game`, the mistakes join the user's puzzles. It reviews these `seats`, by default all the people's.
    """

    def __init__(
        self,
        tools: PanelTools,
        model: ReviewModel,
        match: Match,
        on_mistake: Callable[[Mistake], object] | None = None,
        action_key: str = "",
        is_own_game: bool = True,
        seats: Sequence[int] | None = None,
    ) -> None:
        self._tools = tools
        self._model = model
        self._match = match
        self._seats = match.people if seats is None else seats
        self._on_mistake_click = on_mistake
        self._action_key = action_key
        self._is_own_game = is_own_game
        self._cancel_job: Callable[[], object] = bool
        self._note = tools.html("", "dy-reviewed")
        self._start_button = ButtonGroup(tools, "dy-column", once=False)
        self.button = tools.box([self._note, self._start_button.widget], "dy-column", "dy-review-start")
        self._cards: list[_MistakeCard] = []
        self._heading = tools.html()
        self._card_grid = tools.box([], "dy-mistake-cards")
        self.results = tools.box([self._heading, self._card_grid], "dy-column", "dy-late-result", HIDDEN)
        self.refresh()

    def refresh(self) -> None:
        """Shows the button or the results. Shows nothing while the game goes on, or if only bots played."""
        model = self._model
        self._cancel_job()
        self._show_note("")
        self._start_button.show([])
        self._show_cards([])
        is_offered = self._match.game.over and self._seats
        set_visible(self.button, is_offered)
        if not is_offered:
            model.is_requested = False
            model.mistakes = None
            model.reasons = {}
        elif model.mistakes is not None:
            self._explain(model.mistakes)
        elif model.is_requested:
            self._start()
        else:
            self._start_button.show([ButtonSpec(self._tools.say("review"), self._start, "dy-review dy-primary")])

    def _show_note(self, note: str, is_running: bool = False) -> None:
        self._note.value = note
        set_flags(self._note, running=is_running)  # when that ends, panel.js scrolls to the results

    def _run(self, computation: Computation[ResultT], on_result: Callable[[ResultT], object]) -> None:
        self._show_note(self._tools.say("working"), is_running=True)
        job = Job(computation, on_result)
        self._cancel_job = job.cancel
        self._tools.background.start(job)

    def _start(self) -> None:
        self._model.is_requested = True
        self._start_button.show([])
        self._run(self._match.compute_mistakes(self._seats), self._on_mistakes_found)

    def _on_mistakes_found(self, found: Found) -> None:
        """Called once for a review, and not when its results are only drawn again."""
        self._model.mistakes = found
        self._model.puzzles_note = None
        try:
            if found and self._is_own_game:
                self._model.puzzles_note = self._add_to_puzzles([mistake for mistake, _ in found])
        finally:  # a record that cannot be written is reported beside the review
            self._explain(found)

    def _add_to_puzzles(self, mistakes: Sequence[Mistake]) -> str | None:
        """Returns the key of a message on what has become of them."""
        workspace = self._tools.workspace
        try:
            record = record_mistakes(self._match.game, mistakes, workspace.extras)
        except DynastyError:
            return "puzzle.not_joined"
        workspace.puzzle_progress.add(record)
        is_solved = workspace.puzzle_progress.read().solved_puzzles.issuperset(record.reviewed_games[0].mistakes)
        return None if is_solved else "puzzle.joined"

    def _explain(self, found: Found) -> None:
        tools = self._tools
        game = self._match.game.copy()
        narrator = Narrator(game.edition, game.rules, game.names, tools.lang, tools.context.viewer)

        def show(reasons: list[str]) -> None:
            self._model.reasons[tools.lang] = reasons
            self._show(game, found, reasons, HtmlRenderer(narrator))

        if tools.lang in self._model.reasons:
            show(self._model.reasons[tools.lang])
        else:
            self._run(_compute_reasons(game, found, narrator), show)

    def _show(self, game: Game, found: Found, reasons: Sequence[str], renderer: HtmlRenderer) -> None:
        say = self._tools.say
        narrator = renderer.narrator
        cards = []
        for (mistake, seat), reason in zip(found, reasons, strict=True):
            view = game.after(mistake.number).view(seat)
            summary = say(
                "coach.mistake",
                trick=mistake.trick,
                who=narrator.names[seat],
                played=narrator.format_move(mistake.played, target_kind(view)),
                better=narrator.format_move(mistake.better, target_kind(view)),
                change=_describe_change(mistake, renderer.lang),
            )
            buttons = []
            if self._on_mistake_click:
                action = partial(self._on_mistake_click, mistake)
                buttons.append(ButtonSpec(say(self._action_key), action, "dy-mistake dy-primary", summary))
            cards.append((_mistake_html(view, mistake, seat, reason, renderer), buttons))
        caveat = None if is_calibrated(game.public_view()) else tag("div", say("coach.review_estimate"))
        key = self._model.puzzles_note
        title = tag("b", say("history.review_title"), class_="dy-review-title")
        notes = tag("div", say("history.review_basis"), " ", say(key) if key else None)
        self._heading.value = join(title, notes, caveat)
        self._show_cards(cards)
        note = say("history.found", count=len(found)) if found else say("coach.no_mistakes")
        self._show_note(tag("span", note, data_news="review"))

    def _show_cards(self, shown: Sequence[tuple[Html, list[ButtonSpec]]]) -> None:
        self._cards += [_MistakeCard(self._tools) for _ in shown[len(self._cards) :]]
        self._card_grid.children = tuple(card.widget for card in self._cards)
        for at, card in enumerate(self._cards):
            # A card that is not shown is erased, as its hand is secret again after an undo.
            card.content.value = shown[at][0] if at < len(shown) else ""
            card.button.show(shown[at][1] if at < len(shown) else [])
            set_visible(card.widget, at < len(shown))
        set_visible(self.results, shown)
