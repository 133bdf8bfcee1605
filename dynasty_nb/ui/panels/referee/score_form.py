"""Keeping the score: who won, which action, at what, and what was rolled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets as w

from ....engine.events import Event
from ....engine.game import MAX_PLAYERS
from ....engine.moves import PASS
from ....engine.view import View
from ....match.jobs import Action
from ....referee.queries import with_every_payment
from ....referee.score_sheet import ScoreSheet
from ....referee.scorekeeper import START, Deed, Reckoning, Score, reckon
from ....render.colours import PLAYERS
from ....render.fragments import Pieces, text
from ....teach import previews
from ....text import LANGUAGES
from ....text.narrator import DIE_FACES, Narrator
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import Kit, reveal

MOST_TARGET_BUTTONS = 24


def _told(reckoning: Reckoning, lang: str) -> list[str]:
    deed, narrator = reckoning.deed, Narrator.of(reckoning.view, lang)
    lines = [line.text for line in with_every_payment(reckoning.events, narrator, deed.action)]
    lines += [narrator.say("by_hand", rule=narrator.action(rule)) for rule in reckoning.by_hand]
    if deed.action == START:
        return lines
    return [narrator.say("trick", who=narrator.names[deed.winner], action=narrator.action(deed.action)), *lines]


class Scoring:
    """Every change of the `sheet` goes through `change`, which shows the panel anew."""

    def __init__(self, kit: Kit, sheet: ScoreSheet, change: Callable[[Action], None]) -> None:
        self._kit, self._sheet, self._change = kit, sheet, change
        self._reckon: Callable[[Deed], Reckoning] | None = None
        self._asking: Reckoning | None = None
        self._prompt, self._action_prompt = kit.html("", "dy-prompt-line"), kit.html("", "dy-prompt-line")
        self._winners = Buttons(kit, "dy-keys", once=False)
        self._actions, self._answers = Buttons(kit, "dy-keys", "dy-in-view"), Buttons(kit, "dy-keys", "dy-in-view")
        self._dice = Buttons(kit, "dy-dice", "dy-in-view")
        self._targets = kit.watch(w.Dropdown(), self._listed_target_picked, "dy-target-list")
        self._raises = [
            kit.watch(w.Dropdown(options=[0]), self._raised, f"dy-raised-{seat}") for seat in range(MAX_PLAYERS)
        ]
        self._raise_list = kit.box(self._raises, "dy-keys")
        self._raising = kit.box([kit.label("referee.raises"), self._raise_list], "dy-column")
        self._so_far, self._latest, self.history = (
            kit.html("", "dy-so-far"),
            kit.html("", "dy-last-trick"),
            kit.html("", "dy-history"),
        )
        steps = [self._so_far, self._prompt, self._winners.box, self._raising, self._action_prompt, self._actions.box]
        self.widget = kit.box([*steps, self._dice.box, self._targets, self._answers.box, self._latest], "dy-column")

    @property
    def cities_on_offer(self) -> list[str]:
        view = self._asking.view if self._asking else None
        is_asked = view is not None and view.question is not None and view.question.kind == "city"
        return [move for move in view.legal_moves() if move != PASS] if view and is_asked else []

    def answer(self, word: str | int) -> None:
        """With a target, or with the face of a die."""
        if self._asking:
            self._tell(self._asking.deed._replace(said=(*self._asking.deed.said, word)))

    def _tell(self, deed: Deed) -> None:
        assert self._reckon is not None
        reckoning = self._reckon(deed)
        if reckoning.score is None:
            self._change(partial(self._sheet.note, reckoning.deed))
        else:
            told = {lang: _told(reckoning, lang) for lang in LANGUAGES}
            self._change(partial(self._sheet.settle, reckoning.score, told))

    def _deed(self, winner: int, action: str = "") -> Deed:
        return Deed(winner, action, tuple(raised.value for raised in self._raises[: len(self._sheet.now.names)]))

    def _pick_winner(self, seat: int) -> None:
        self._change(partial(self._sheet.note, self._deed(seat)))

    def _raised(self) -> None:
        if deed := self._sheet.now.deed:
            self._pick_winner(deed.winner)

    def _pick_action(self, winner: int, action: str) -> None:
        self._tell(self._deed(winner, action))

    def _listed_target_picked(self) -> None:
        if self._targets.value is not None:
            self.answer(self._targets.value)

    def _deed_under_way(self, score: Score, pieces: Pieces) -> Reckoning | None:
        assert self._reckon is not None
        deed, players = self._sheet.now.deed, len(pieces.names)
        if deed is None or deed.winner >= players or deed.action not in (START, *pieces.narrator.setup.actions):
            starter = score.yet_to_start(players)
            deed = None if starter is None else Deed(starter, START)
        return self._reckon(deed) if deed else None

    def show(self, view: View, score: Score, pieces: Pieces) -> None:
        kit, narrator = self._kit, pieces.narrator
        self._reckon, self._asking = partial(reckon, narrator.setup, view.names, self._sheet.now.score), None
        asking = self._asking = self._deed_under_way(score, pieces)
        self._show_story()
        so_far = _told(asking, kit.lang) if asking else []
        self._so_far.value = text(" ".join(so_far))
        reveal(self._latest, not so_far)
        self._offer_trick(None if asking or view.over else narrator)
        self._dice.show([self._die(face) for face in range(1, 7)] if asking and asking.roll else [])
        self._offer_targets(asking if asking and not asking.roll else None, narrator)
        if asking is None:
            prompt = narrator.result(view.winners) if view.over else kit.say("referee.who_won", number=view.tricks + 1)
        elif asking.roll:
            prompt = self._roll_prompt(asking.roll, narrator)
        elif asking.score:
            prompt = kit.say("referee.rules_changed")
        else:
            key = "start" if asking.deed.action == START and not asking.deed.said else previews.kind_asked(asking.view)
            key = key if key in ("start", "city", "battle") else "other"
            prompt = kit.say(f"referee.pick_{key}", who=narrator.names[asking.view.to_move or 0])
        self._prompt.value = f'<div role="status">{text(prompt)}</div>'

    def _die(self, face: int) -> Choice:
        return Choice(f"{DIE_FACES[face]}\n{face}", partial(self.answer, face), f"dy-die dy-die-{face}", str(face))

    def _roll_prompt(self, roll: Event, narrator: Narrator) -> str:
        is_ours = roll.rule in ("clash", "moscow")
        need = narrator.setup.rules.moscow_roll
        reason = narrator.say(f"roll_{roll.rule}", need=need) if is_ours else narrator.action(roll.rule)
        said = self._asking.deed.said if self._asking else ()
        if battle := narrator.setup.edition.battles.get(str(said[-1])) if said and roll.rule == "campaign" else None:
            reason = self._kit.say("referee.battle_roll", name=battle.name, faces=battle.faces)
        clash = [event.amount for event in self._asking.events if event.kind == "roll"] if self._asking else []
        if roll.rule == "clash" and clash and len(clash) % 2 == 0 and clash[-1] == clash[-2]:
            reason = self._kit.say("referee.clash_tied")
        return self._kit.say("referee.what_rolled", reason=reason, who=narrator.names[roll.seat or 0])

    def _offer_trick(self, narrator: Narrator | None) -> None:
        kit, names = self._kit, narrator.names if narrator else []
        deed = self._sheet.now.deed
        winner = deed.winner if deed and deed.winner < len(names) else None
        self._winners.show(
            [
                Choice(
                    f"{PLAYERS[seat].glyph} {name}",
                    partial(self._pick_winner, seat),
                    "dy-winner" + " dy-chosen" * (seat == winner),
                )
                for seat, name in enumerate(names)
            ]
        )
        reveal(self._raising, winner is not None)
        self._action_prompt.value = "" if winner is None else text(kit.say("referee.which_action"))
        if narrator is None or deed is None or winner is None:
            self._actions.show([])
            for raised in self._raises:
                kit.set_options(raised, [("+0", 0)])
            return
        setup = narrator.setup
        most = max(0, setup.rules.max_value - min(card.value for card in setup.deck))
        for seat, raised in enumerate(self._raises):
            pays = seat < len(names) and (setup.pay_at_once or seat == winner)
            name = names[seat] if pays else ""
            options = [(f"+{points} {name}", points) for points in range(most + 1 if pays else 1)]
            kit.set_options(raised, options, deed.raises[seat] if seat < len(deed.raises) else 0)
            reveal(raised, pays)
        in_deck = {card.action for card in setup.deck}
        self._actions.show(
            [
                Choice(narrator.action(id), partial(self._pick_action, winner, id), "dy-won-action")
                for id in setup.actions
                if id in in_deck
            ]
        )

    def _target_name(self, move: str, view: View, narrator: Narrator) -> str:
        """With a city's owner, or with what wins a battle."""
        kind = previews.kind_asked(view)
        name = narrator.move(move, kind)
        if kind == "battle" and (battle := view.edition.battles.get(move)):
            return f"{name}\n{self._kit.say('referee.battle_note', faces=battle.faces, prize=battle.prize)}"
        owner = view.owners.get(move) if kind == "city" else None
        return name if owner is None else f"{name}\n{PLAYERS[owner].glyph} {narrator.names[owner]}"

    def _offer_targets(self, asking: Reckoning | None, narrator: Narrator) -> None:
        kit, named = self._kit, []
        moves: Sequence[str] = asking.view.legal_moves() if asking else []
        is_start = asking is not None and asking.deed.action == START and not asking.deed.said
        if asking:
            named = [(self._target_name(move, asking.view, narrator), move) for move in moves if move != PASS]
        is_listed = is_start or len(named) > MOST_TARGET_BUTTONS
        kit.set_options(
            self._targets, [(kit.say("table.pick_from_list"), None), *(sorted(named) if is_listed else [])], None
        )
        reveal(self._targets, is_listed)
        choices = [Choice(name, partial(self.answer, move), "dy-target") for name, move in ([] if is_listed else named)]
        if PASS in moves:
            label = kit.say("referee.under_way" if is_start else "pass")
            choices.append(Choice(label, partial(self.answer, PASS), "dy-no-target"))
        if asking and asking.score:
            choices.append(Choice(kit.say("referee.write_down"), partial(self._tell, asking.deed), "dy-write-down"))
        self._answers.show(choices)

    def _show_story(self) -> None:
        kit, stories = self._kit, []
        whole = [entry for entry in reversed(self._sheet.entries) if not entry.is_partial]
        for entry in whole:
            if entry.score == Score():  # this game began here
                break
            stories += [lines] if (lines := entry.told.get(kit.lang)) else []
        latest = whole[0].told.get(kit.lang) if whole else None
        self._latest.value = f'<div class="dy-right">{"<br>".join(map(text, latest))}</div>' if latest else ""
        told = "".join(f"<p>{text(' '.join(lines))}</p>" for lines in stories)
        self.history.value = (
            f"<details><summary>{text(kit.say('referee.history'))}</summary>{told}</details>" if told else ""
        )
