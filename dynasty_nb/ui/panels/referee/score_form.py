"""The form that records a trick: its winner, the action, the target and the dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, takewhile

import ipywidgets as w

from ....engine import PASS, Event, View
from ....engine.config import get_config
from ....engine.game import MAX_PLAYERS
from ....match.jobs import Callback
from ....referee.board import BoardState
from ....referee.board_views import board_scores
from ....referee.finished_games import add_notes
from ....referee.physical_table import Answer
from ....referee.queries import describe_with_payments
from ....referee.score_sheet import ScoreSheet
from ....referee.scorekeeper import START_ACTION, TrickInput, TrickResult, resolve_trick
from ....referee.secrets import ToldSecret
from ....render.colours import PLAYER_STYLES
from ....render.html import BR, join, tag
from ....render.html_fragments import HtmlRenderer, details_html
from ....teach import previews
from ....text import LANGUAGES, say
from ....text.narrator import DIE_FACES, Narrator
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, set_visible
from .seats import colour_class, seat_buttons

MAX_TARGET_BUTTONS = 24


def _describe_new_secrets(result: TrickResult, narrator: Narrator) -> list[str]:
    """Tells the players what to deal, in one line for the seats that have the same options."""
    lines = []
    for (rule, options), group in groupby(result.new_secrets, lambda secret: (secret.rule, secret.options)):
        secrets = list(group)
        key = "deal_different" if secrets[0].draw == secrets[-1].draw else "deal_any"
        names = [narrator.format_secret(option) for option in options[:MAX_TARGET_BUTTONS]]
        values = {
            "rule": narrator.action_name(rule),
            "names": [narrator.names[secret.seat] for secret in secrets],
            "options": [*names, "…"] if len(options) > len(names) else names,
        }
        lines.append(say(f"referee.{key}" if len(secrets) > 1 else "referee.deal_one", narrator.lang, **values))
    return lines


def _narrate(result: TrickResult, lang: str) -> list[str]:
    trick = result.trick_input
    narrator = Narrator.from_game(result.view, lang)
    lines = [line.text for line in describe_with_payments(result.events, narrator, trick.action)]
    lines += _describe_new_secrets(result, narrator)
    lines += [narrator.say("by_hand", rule=narrator.action_name(rule)) for rule in result.manual_rules]
    if trick.action == START_ACTION:
        return lines
    return [narrator.say("trick", who=narrator.names[trick.winner], action=narrator.action_name(trick.action)), *lines]


def _asks_for_start(result: TrickResult) -> bool:
    return result.trick_input.action == START_ACTION and not result.trick_input.said


class ScoreForm:
    """Asks for a trick step by step. It passes each edit of the `sheet` to `apply_edit`, which redraws the panel."""

    def __init__(self, tools: PanelTools, sheet: ScoreSheet, apply_edit: Callable[[Callback], None]) -> None:
        self._tools = tools
        self._sheet = sheet
        self._apply_edit = apply_edit
        self._resolve: Callable[[TrickInput], TrickResult] | None = None
        self._pending: TrickResult | None = None
        self._prompt = tools.html("", "dy-prompt-line")
        self._action_prompt = tools.html("", "dy-prompt-line")
        self._winners = ButtonGroup(tools, "dy-keys", once=False)
        self._actions = ButtonGroup(tools, "dy-keys", "dy-trick-actions", "dy-in-view")
        self._answers = ButtonGroup(tools, "dy-keys", "dy-in-view")
        self._dice = ButtonGroup(tools, "dy-dice", "dy-in-view")
        self._targets = tools.make(w.Dropdown, tooltip=tools.say("table.pick_from_list"))
        tools.on_value_change(self._targets, self._on_dropdown_change, "dy-target-list")
        self._raises = [
            tools.on_value_change(
                tools.make(w.Dropdown, options=[0]), self._on_raise_change, f"dy-raised-{seat}", colour_class(seat)
            )
            for seat in range(MAX_PLAYERS)
        ]
        raises = tools.box(self._raises, "dy-keys", "dy-raises")
        self._raise_section = tools.box([tools.label("referee.raises"), raises], "dy-column")
        self._progress_text = tools.html("", "dy-so-far")
        self._latest = tools.html("", "dy-last-trick")
        self.history = tools.html("", "dy-history")
        winner_step = [self._progress_text, self._prompt, self._winners.widget, self._raise_section]
        action_step = [self._action_prompt, self._actions.widget]
        target_step = [self._dice.widget, self._targets, self._answers.widget]
        self.widget = tools.box(
            [*winner_step, *action_step, *target_step, self._latest], "dy-column", "dy-score-form", "dy-in-view"
        )

    @property
    def selectable_cities(self) -> list[str]:
        """The cities that the pending action may target."""
        view = self._pending.view if self._pending else None
        if view and view.question and view.question.kind == "city":
            return [move for move in view.legal_moves() if move != PASS]
        return []

    def answer(self, answer: Answer) -> None:
        """Continues the pending trick with a target, the face of a die or a secret."""
        if self._pending:
            self._submit(self._pending.trick_input._replace(said=(*self._pending.trick_input.said, answer)))

    def _submit(self, trick: TrickInput) -> None:
        assert self._resolve is not None
        result = self._resolve(trick)
        if result.board is None:
            self._apply_edit(partial(self._sheet.update_trick, result.trick_input))
        else:
            log_lines = {lang: _narrate(result, lang) for lang in LANGUAGES}
            view = result.view
            board = add_notes(get_config(view.edition, view.rules), view.names, result)
            self._apply_edit(partial(self._sheet.finish_trick, board, log_lines))

    def _read_trick(self, winner: int, action: str = "") -> TrickInput:
        raises = tuple(field.value for field in self._raises[: len(self._sheet.current.names)])
        return TrickInput(winner, action, raises)

    def _pick_winner(self, seat: int) -> None:
        self._apply_edit(partial(self._sheet.update_trick, self._read_trick(seat)))

    def _on_raise_change(self) -> None:
        if trick := self._sheet.current.pending_trick:
            self._pick_winner(trick.winner)

    def _on_dropdown_change(self) -> None:
        if self._targets.value is not None:
            self.answer(self._targets.value)

    def _resolve_pending(self, score: BoardState, renderer: HtmlRenderer) -> TrickResult | None:
        assert self._resolve is not None
        trick = self._sheet.current.pending_trick
        players = len(renderer.names)
        if (
            trick is None
            or trick.winner >= players
            or trick.action not in (START_ACTION, *renderer.narrator.config.actions)
        ):
            starter = score.next_seat_to_start(players)
            trick = None if starter is None else TrickInput(starter, START_ACTION)
        return self._resolve(trick) if trick else None

    def show(self, view: View, score: BoardState, renderer: HtmlRenderer) -> None:
        """Shows the next question about the pending trick, or else asks who won the next one."""
        tools = self._tools
        narrator = renderer.narrator
        self._resolve = partial(resolve_trick, narrator.config, view.names, self._sheet.current.score)
        self._pending = None
        pending = self._pending = self._resolve_pending(score, renderer)
        self._show_history()
        so_far = _narrate(pending, tools.lang) if pending else []
        self._progress_text.value = " ".join(so_far)
        set_visible(self._latest, not so_far)
        self._show_trick_controls(None if pending or view.over else narrator)
        self._dice.show([self._die_button(face) for face in range(1, 7)] if pending and pending.roll else [])
        self._show_targets(pending if pending and not pending.roll else None, narrator)
        self._prompt.value = tag("div", self._prompt_text(view, score, narrator), role="status")

    def _prompt_text(self, view: View, score: BoardState, narrator: Narrator) -> str:
        say = self._tools.say
        pending = self._pending
        if pending is None and view.over:
            is_known = board_scores(narrator.config, view.names, score) is not None
            return narrator.describe_result(view.winners) if is_known else say("referee.winner_unknown")
        if pending is None:
            return say("referee.who_won")
        if pending.roll:
            return self._roll_prompt(pending, pending.roll, narrator)
        if pending.secret:
            secret = pending.secret.secret
            has_others = sum(each.seat == secret.seat for each in (*score.secrets, *pending.new_secrets)) > 1
            rule = narrator.action_name(secret.rule) + (f" ({secret.name})" if has_others else "")
            return say("referee.which_secret", rule=rule, who=narrator.names[secret.seat])
        if pending.board:
            return say("referee.rules_changed")
        kind = "start" if _asks_for_start(pending) else previews.target_kind(pending.view)
        key = kind if kind in ("start", "city", "battle") else "other"
        assert pending.view.to_move is not None
        who = narrator.names[pending.view.to_move]
        question = pending.view.question
        text = say(f"referee.pick_{key}", who=who)
        if question and question.prompt:
            text = f"{who}: {narrator.rule_text(question.prompt)}"
        if question and question.id:
            text = say("referee.rule_asks", rule=narrator.action_name(question.action), text=text)
        return f"{text} {say('referee.sealed')}" if question and question.is_secret else text

    def _die_button(self, face: int) -> ButtonSpec:
        return ButtonSpec(f"{DIE_FACES[face]}\n{face}", partial(self.answer, face), f"dy-die dy-die-{face}", str(face))

    def _roll_prompt(self, pending: TrickResult, roll: Event, narrator: Narrator) -> str:
        said = pending.trick_input.said
        clash = [event for event in pending.events if event.kind == "roll" and event.rule == "clash"]
        rolls = [event.amount if event.detail is None else event.detail for event in clash]  # what each counted for
        if roll.rule == "campaign" and said and (battle := narrator.config.edition.battles.get(str(said[-1]))):
            reason = self._tools.say("referee.battle_roll", name=battle.name, faces=battle.faces)
        elif roll.rule == "clash" and rolls and len(rolls) % 2 == 0 and rolls[-1] == rolls[-2]:
            reason = self._tools.say("referee.clash_tied")
        elif roll.rule in ("clash", "moscow"):
            reason = narrator.say(f"roll_{roll.rule}", need=narrator.config.rules.moscow_roll)
        else:
            reason = narrator.action_name(roll.rule)
        seat = pending.trick_input.winner if roll.seat is None else roll.seat
        return self._tools.say("referee.what_rolled", reason=reason, who=narrator.names[seat])

    def _show_trick_controls(self, narrator: Narrator | None) -> None:
        tools = self._tools
        names = narrator.names if narrator else []
        trick = self._sheet.current.pending_trick
        winner = trick.winner if trick and trick.winner < len(names) else None
        self._winners.show(seat_buttons(names, self._pick_winner, "dy-winner", winner))
        set_visible(self._raise_section, winner is not None)
        self._action_prompt.value = "" if winner is None else tools.say("referee.which_action")
        if narrator is None or trick is None or winner is None:
            self._actions.show([])
            for field in self._raises:
                tools.set_options(field, [("+0", 0)])
            return
        config = narrator.config
        most = max(0, config.rules.max_value - min(card.value for card in config.deck))
        for seat, field in enumerate(self._raises):
            pays = seat < len(names) and (config.pays_at_once or seat == winner)
            name = names[seat] if pays else ""
            sign = PLAYER_STYLES[seat].glyph  # a phone has room for only the start of a name
            options = [(f"+{points} {sign} {name}", points) for points in range(most + 1 if pays else 1)]
            tools.set_options(field, options, trick.raises[seat] if seat < len(trick.raises) else 0)
            field.tooltip = tools.say("referee.raise_by", who=name)
            set_visible(field, pays)
        in_deck = {card.action for card in config.deck}
        actions = {id: narrator.action_name(id) for id in config.actions if id in in_deck}
        submit = {id: partial(self._submit, self._read_trick(winner, id)) for id in actions}
        self._actions.show([ButtonSpec(name, submit[id], "dy-won-action") for id, name in actions.items()])

    def _target_name(self, move: str, view: View, narrator: Narrator) -> str:
        """A target's label, with a city's owner or with a battle's winning rolls and prize."""
        kind = previews.target_kind(view)
        name = narrator.format_move(move, kind)
        if kind == "battle" and (battle := view.edition.battles.get(move)):
            return f"{name}\n{self._tools.say('referee.battle_note', faces=battle.faces, prize=battle.prize)}"
        owner = view.owners.get(move) if kind == "city" else None
        return name if owner is None else f"{name}\n{PLAYER_STYLES[owner].glyph} {narrator.names[owner]}"

    def _show_targets(self, pending: TrickResult | None, narrator: Narrator) -> None:
        say = self._tools.say
        moves: Sequence[str] = pending.view.legal_moves() if pending else []
        secret = pending.secret if pending else None
        targets: list[tuple[str, Answer]] = []
        if secret:
            targets = [(narrator.format_secret(each), ToldSecret(secret.secret.number, each)) for each in secret.values]
        elif pending:
            targets = [(self._target_name(move, pending.view, narrator), move) for move in moves if move != PASS]
        is_start = pending is not None and _asks_for_start(pending)
        is_listed = is_start or len(targets) > MAX_TARGET_BUTTONS
        is_by_name = pending is not None and not secret and previews.target_kind(pending.view) == "city"
        listed = [] if not is_listed else sorted(targets) if is_by_name else targets
        self._tools.set_options(self._targets, [(say("table.pick_from_list"), None), *listed], None)
        set_visible(self._targets, is_listed)
        buttons = [ButtonSpec(name, partial(self.answer, move), "dy-target") for name, move in targets if not is_listed]
        if PASS in moves:
            label = say("referee.under_way" if is_start else "pass")
            buttons.append(ButtonSpec(label, partial(self.answer, PASS), "dy-no-target"))
        if secret and secret.may_keep:
            keep = partial(self.answer, ToldSecret(secret.secret.number, None))
            buttons.append(ButtonSpec(say("referee.keep_secret"), keep, "dy-keep-secret"))
        if pending and pending.board:
            submit = partial(self._submit, pending.trick_input)
            buttons.append(ButtonSpec(say("referee.write_down"), submit, "dy-write-down"))
        self._answers.show(buttons)

    def _show_history(self) -> None:
        tools = self._tools
        whole = [entry for entry in reversed(self._sheet.entries) if not entry.is_partial]
        this_game = takewhile(lambda entry: entry.score != BoardState(), whole)
        stories = [lines for entry in this_game if (lines := entry.log_lines.get(tools.lang))]
        latest = whole[0].log_lines.get(tools.lang) if whole else None
        self._latest.value = tag("div", join(latest, separator=BR), class_="dy-right") if latest else ""
        paragraphs = join(tag("p", " ".join(lines)) for lines in stories)
        self.history.value = details_html(tools.say("referee.history"), paragraphs) if paragraphs else ""
