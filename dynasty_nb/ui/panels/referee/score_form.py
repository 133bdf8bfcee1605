"""Keeping the score: who won, which action, at what, and what was rolled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets as w

from ....engine.events import Event
from ....engine.game import MAX_PLAYERS
from ....engine.moves import PASS
from ....engine.view import View
from ....match.jobs import Callback
from ....referee.queries import describe_with_payments
from ....referee.score_sheet import ScoreSheet
from ....referee.scorekeeper import START_ACTION, BoardState, TrickInput, TrickResult, resolve_trick
from ....render.colours import PLAYER_STYLES
from ....render.fragments import HtmlRenderer, details_html
from ....render.html import BR, join, tag
from ....teach import previews
from ....text import LANGUAGES
from ....text.narrator import DIE_FACES, Narrator
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import PanelTools, set_visible

MAX_TARGET_BUTTONS = 24


def _narrate(reckoning: TrickResult, lang: str) -> list[str]:
    deed = reckoning.trick_input
    narrator = Narrator.from_game(reckoning.view, lang)
    lines = [line.text for line in describe_with_payments(reckoning.events, narrator, deed.action)]
    lines += [narrator.say("by_hand", rule=narrator.action_name(rule)) for rule in reckoning.manual_rules]
    if deed.action == START_ACTION:
        return lines
    return [narrator.say("trick", who=narrator.names[deed.winner], action=narrator.action_name(deed.action)), *lines]


class ScoreForm:
    """Every change of the `sheet` goes through `change`, which shows the panel anew."""

    def __init__(self, tools: PanelTools, sheet: ScoreSheet, change: Callable[[Callback], None]) -> None:
        self._tools = tools
        self._sheet = sheet
        self._change = change
        self._resolve: Callable[[TrickInput], TrickResult] | None = None
        self._pending: TrickResult | None = None
        self._prompt = tools.html("", "dy-prompt-line")
        self._action_prompt = tools.html("", "dy-prompt-line")
        self._winners = ButtonGroup(tools, "dy-keys", once=False)
        self._actions = ButtonGroup(tools, "dy-keys", "dy-in-view")
        self._answers = ButtonGroup(tools, "dy-keys", "dy-in-view")
        self._dice = ButtonGroup(tools, "dy-dice", "dy-in-view")
        self._targets = tools.on_value_change(w.Dropdown(), self._on_dropdown_change, "dy-target-list")
        self._raises = [
            tools.on_value_change(w.Dropdown(options=[0]), self._on_raise_change, f"dy-raised-{seat}")
            for seat in range(MAX_PLAYERS)
        ]
        self._raise_list = tools.box(self._raises, "dy-keys")
        self._raise_section = tools.box([tools.label("referee.raises"), self._raise_list], "dy-column")
        self._progress_text = tools.html("", "dy-so-far")
        self._latest = tools.html("", "dy-last-trick")
        self.history = tools.html("", "dy-history")
        steps = [
            self._progress_text,
            self._prompt,
            self._winners.widget,
            self._raise_section,
            self._action_prompt,
            self._actions.widget,
        ]
        self.widget = tools.box(
            [*steps, self._dice.widget, self._targets, self._answers.widget, self._latest], "dy-column"
        )

    @property
    def selectable_cities(self) -> list[str]:
        view = self._pending.view if self._pending else None
        is_asked = view is not None and view.question is not None and view.question.kind == "city"
        return [move for move in view.legal_moves() if move != PASS] if view and is_asked else []

    def answer(self, word: str | int) -> None:
        """With a target, or with the face of a die."""
        if self._pending:
            self._submit(self._pending.trick_input._replace(said=(*self._pending.trick_input.said, word)))

    def _submit(self, deed: TrickInput) -> None:
        assert self._resolve is not None
        reckoning = self._resolve(deed)
        if reckoning.board is None:
            self._change(partial(self._sheet.update_trick, reckoning.trick_input))
        else:
            told = {lang: _narrate(reckoning, lang) for lang in LANGUAGES}
            self._change(partial(self._sheet.finish_trick, reckoning.board, told))

    def _make_report(self, winner: int, action: str = "") -> TrickInput:
        return TrickInput(
            winner, action, tuple(raised.value for raised in self._raises[: len(self._sheet.current.names)])
        )

    def _pick_winner(self, seat: int) -> None:
        self._change(partial(self._sheet.update_trick, self._make_report(seat)))

    def _on_raise_change(self) -> None:
        if deed := self._sheet.current.pending_trick:
            self._pick_winner(deed.winner)

    def _pick_action(self, winner: int, action: str) -> None:
        self._submit(self._make_report(winner, action))

    def _on_dropdown_change(self) -> None:
        if self._targets.value is not None:
            self.answer(self._targets.value)

    def _resolve_pending(self, score: BoardState, pieces: HtmlRenderer) -> TrickResult | None:
        assert self._resolve is not None
        deed = self._sheet.current.pending_trick
        players = len(pieces.names)
        if deed is None or deed.winner >= players or deed.action not in (START_ACTION, *pieces.narrator.config.actions):
            starter = score.next_seat_to_start(players)
            deed = None if starter is None else TrickInput(starter, START_ACTION)
        return self._resolve(deed) if deed else None

    def show(self, view: View, score: BoardState, pieces: HtmlRenderer) -> None:
        tools = self._tools
        narrator = pieces.narrator
        self._resolve = partial(resolve_trick, narrator.config, view.names, self._sheet.current.score)
        self._pending = None
        asking = self._pending = self._resolve_pending(score, pieces)
        self._show_history()
        so_far = _narrate(asking, tools.lang) if asking else []
        self._progress_text.value = " ".join(so_far)
        set_visible(self._latest, not so_far)
        self._show_trick_controls(None if asking or view.over else narrator)
        self._dice.show([self._die_button(face) for face in range(1, 7)] if asking and asking.roll else [])
        self._show_targets(asking if asking and not asking.roll else None, narrator)
        if asking is None:
            prompt = (
                narrator.describe_result(view.winners)
                if view.over
                else tools.say("referee.who_won", number=view.tricks + 1)
            )
        elif asking.roll:
            prompt = self._roll_prompt(asking.roll, narrator)
        elif asking.board:
            prompt = tools.say("referee.rules_changed")
        else:
            key = (
                "start"
                if asking.trick_input.action == START_ACTION and not asking.trick_input.said
                else previews.target_kind(asking.view)
            )
            key = key if key in ("start", "city", "battle") else "other"
            prompt = tools.say(f"referee.pick_{key}", who=narrator.names[asking.view.to_move or 0])
        self._prompt.value = tag("div", prompt, role="status")

    def _die_button(self, face: int) -> ButtonSpec:
        return ButtonSpec(f"{DIE_FACES[face]}\n{face}", partial(self.answer, face), f"dy-die dy-die-{face}", str(face))

    def _roll_prompt(self, roll: Event, narrator: Narrator) -> str:
        is_ours = roll.rule in ("clash", "moscow")
        need = narrator.config.rules.moscow_roll
        reason = narrator.say(f"roll_{roll.rule}", need=need) if is_ours else narrator.action_name(roll.rule)
        said = self._pending.trick_input.said if self._pending else ()
        if battle := narrator.config.edition.battles.get(str(said[-1])) if said and roll.rule == "campaign" else None:
            reason = self._tools.say("referee.battle_roll", name=battle.name, faces=battle.faces)
        clash = [event.amount for event in self._pending.events if event.kind == "roll"] if self._pending else []
        if roll.rule == "clash" and clash and len(clash) % 2 == 0 and clash[-1] == clash[-2]:
            reason = self._tools.say("referee.clash_tied")
        return self._tools.say("referee.what_rolled", reason=reason, who=narrator.names[roll.seat or 0])

    def _show_trick_controls(self, narrator: Narrator | None) -> None:
        tools = self._tools
        names = narrator.names if narrator else []
        deed = self._sheet.current.pending_trick
        winner = deed.winner if deed and deed.winner < len(names) else None
        self._winners.show(
            [
                ButtonSpec(
                    f"{PLAYER_STYLES[seat].glyph} {name}",
                    partial(self._pick_winner, seat),
                    "dy-winner" + " dy-chosen" * (seat == winner),
                )
                for seat, name in enumerate(names)
            ]
        )
        set_visible(self._raise_section, winner is not None)
        self._action_prompt.value = "" if winner is None else tools.say("referee.which_action")
        if narrator is None or deed is None or winner is None:
            self._actions.show([])
            for raised in self._raises:
                tools.set_options(raised, [("+0", 0)])
            return
        setup = narrator.config
        most = max(0, setup.rules.max_value - min(card.value for card in setup.deck))
        for seat, raised in enumerate(self._raises):
            pays = seat < len(names) and (setup.pays_at_once or seat == winner)
            name = names[seat] if pays else ""
            options = [(f"+{points} {name}", points) for points in range(most + 1 if pays else 1)]
            tools.set_options(raised, options, deed.raises[seat] if seat < len(deed.raises) else 0)
            set_visible(raised, pays)
        in_deck = {card.action for card in setup.deck}
        self._actions.show(
            [
                ButtonSpec(narrator.action_name(id), partial(self._pick_action, winner, id), "dy-won-action")
                for id in setup.actions
                if id in in_deck
            ]
        )

    def _target_name(self, move: str, view: View, narrator: Narrator) -> str:
        """With a city's owner, or with what wins a battle."""
        kind = previews.target_kind(view)
        name = narrator.format_move(move, kind)
        if kind == "battle" and (battle := view.edition.battles.get(move)):
            return f"{name}\n{self._tools.say('referee.battle_note', faces=battle.faces, prize=battle.prize)}"
        owner = view.owners.get(move) if kind == "city" else None
        return name if owner is None else f"{name}\n{PLAYER_STYLES[owner].glyph} {narrator.names[owner]}"

    def _show_targets(self, asking: TrickResult | None, narrator: Narrator) -> None:
        tools = self._tools
        named = []
        moves: Sequence[str] = asking.view.legal_moves() if asking else []
        is_start = asking is not None and asking.trick_input.action == START_ACTION and not asking.trick_input.said
        if asking:
            named = [(self._target_name(move, asking.view, narrator), move) for move in moves if move != PASS]
        is_listed = is_start or len(named) > MAX_TARGET_BUTTONS
        tools.set_options(
            self._targets, [(tools.say("table.pick_from_list"), None), *(sorted(named) if is_listed else [])], None
        )
        set_visible(self._targets, is_listed)
        choices = [
            ButtonSpec(name, partial(self.answer, move), "dy-target") for name, move in ([] if is_listed else named)
        ]
        if PASS in moves:
            label = tools.say("referee.under_way" if is_start else "pass")
            choices.append(ButtonSpec(label, partial(self.answer, PASS), "dy-no-target"))
        if asking and asking.board:
            choices.append(
                ButtonSpec(tools.say("referee.write_down"), partial(self._submit, asking.trick_input), "dy-write-down")
            )
        self._answers.show(choices)

    def _show_history(self) -> None:
        tools = self._tools
        stories = []
        whole = [entry for entry in reversed(self._sheet.entries) if not entry.is_partial]
        for entry in whole:
            if entry.score == BoardState():  # this game began here
                break
            stories += [lines] if (lines := entry.log_lines.get(tools.lang)) else []
        latest = whole[0].log_lines.get(tools.lang) if whole else None
        self._latest.value = tag("div", join(latest, separator=BR), class_="dy-right") if latest else ""
        told = join(tag("p", " ".join(lines)) for lines in stories)
        self.history.value = details_html(tools.say("referee.history"), told) if told else ""
