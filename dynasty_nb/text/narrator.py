"""Describes a game's events and moves in sentences, and gives the names by which players are shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ..engine import BANK, PASS, Card, Edition, Event, Game, Rules, View
from ..engine.config import get_config
from ..engine.edition import Effect, TimelineStep
from ..engine.hooks.labels import Label
from ..engine.hooks.secrets import DealtSecret, SecretValue
from ..engine.moves import Play, QuestionId, Secret, Word
from ..engine.names import SPELLINGS
from . import You, built_in_name, catalogue, say
from .effects import describe_effect

DIE_FACES = " ⚀⚁⚂⚃⚄⚅"
_DEFAULT_SYMBOLS = {"red": "♥", "blue": "♠", "green": "♣", "yellow": "★"}
_OTHER_SYMBOLS = "☾☂♞♜☘✈♫⚓"
_DEFAULT_NAME_KEYS = (
    "learner", "host", "bot_random", "bot_novice", "bot_casual", "bot_steady", "bot_strong",
    "bot_never_raise", "bot_rush_time", "bot_only_moscow", "bot_only_yarlyk",
)  # fmt: skip


class LogLine(NamedTuple):
    """A line of the game's log. `rule` is the id of the rule that explains it."""

    text: str
    rule: str
    starts_trick: bool = False


def colour_symbol(colour: str, edition: Edition) -> str:
    """The suit symbol that stands for a colour, such as ♥ for red."""
    if colour in _DEFAULT_SYMBOLS:
        return _DEFAULT_SYMBOLS[colour]
    at = [other for other in edition.colours if other not in _DEFAULT_SYMBOLS].index(colour)
    return _OTHER_SYMBOLS[at % len(_OTHER_SYMBOLS)] + "′" * (at // len(_OTHER_SYMBOLS))


@cache
def _default_name_keys() -> dict[str, str]:
    """The message of each default name, by that name in either language."""
    messages = catalogue("ui")
    return {name: key for key in _DEFAULT_NAME_KEYS for name in messages[key]}


def _translate_name(name: str, seat: int, lang: str) -> str:
    """Translates a default name, such as "Player 2" or a bot's, from either language. Other names are kept."""
    if name == f"Player {seat + 1}":
        return say("log.player", lang, number=seat + 1)
    word, space, number = name.partition(" ")
    key = _default_name_keys().get(word)
    return say(f"ui.{key}", lang) + space + number if key and (number.isdigit() or not space) else name


def display_names(names: Sequence[str], lang: str) -> list[str]:
    """The players' names, with the default ones translated, unless that would make two names the same."""
    translated = [_translate_name(name, seat, lang) for seat, name in enumerate(names)]
    return translated if len(set(translated)) == len(set(names)) else list(names)


def _is_pronoun(name: str) -> bool:
    return name.casefold() in catalogue("noun")["second_person"]


def learner_seat(names: Sequence[str]) -> int | None:
    """The seat that was entered as "You". It is the viewer of a lesson, or of a game shown outside a match."""
    return next((seat for seat, name in enumerate(names) if _is_pronoun(name)), None)


def names_for_viewer(names: Sequence[str], lang: str, viewer: int | None) -> list[str]:
    """The names to show to the `viewer`, whose own is "You". Another player named "You" is shown by seat number."""
    shown = [
        say("log.player", lang, number=seat + 1) if _is_pronoun(name) else name
        for seat, name in enumerate(display_names(names, lang))
    ]
    if viewer is not None:
        shown[viewer] = You(say("ui.learner", lang))
    return shown


class Narrator:
    """Words one game's moves and events in one language. The `viewer` is the seat that it calls "you"."""

    def __init__(
        self, edition: Edition, rules: Rules, names: Sequence[str], lang: str, viewer: int | None = None
    ) -> None:
        self.config = get_config(edition, rules)
        self.lang = lang
        self.viewer = viewer
        self.names = names_for_viewer(names, lang, viewer)
        translations = zip(names, display_names(names, lang), strict=True)
        self._translated_names = {name: shown for name, shown in translations if name != shown}

    @staticmethod
    def from_game(game: Game | View, lang: str) -> Narrator:
        """A narrator for a lesson, or for a game shown outside a match. Its viewer is the player named "You"."""
        return Narrator(game.edition, game.rules, game.names, lang, learner_seat(game.names))

    def say(self, key: str, **values: object) -> str:
        """A message from the `log` section."""
        return say(f"log.{key}", self.lang, **values)

    def name(self, seat: int | None) -> str:
        """The name to show for a seat. It is empty for None."""
        return "" if seat is None else self.names[seat]

    def action_name(self, id: str) -> str:
        """The name of a card's action, a timeline event or a user's rule."""
        own = self.config.replacements.get(id) or self.config.custom.get(id)
        name = (own.name if own else built_in_name("action" if id in SPELLINGS["action"] else "event", id))(self.lang)
        return name[:1].upper() + name[1:]

    def rule_text(self, label: Label) -> str:
        """What a rule has written, on one line, with any default names of players translated as on the screen."""
        text = " ".join(label(self.lang).split())
        # Text that has no translation may be in the names' own language, where "Strong" is also an ordinary word.
        names = [name for name in self._translated_names if label.ru != label or name[-1].isdigit()]
        if not names:
            return text
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(rf"\b(?:{pattern})\b", lambda found: self._translated_names[found[0]], text)

    def format_secret(self, value: SecretValue) -> str:
        """A dealt secret as a player would call it."""
        if isinstance(value, Label) and self.lang == "ru":
            return value.ru
        return self.format_move(value, "other") if isinstance(value, str) else str(value)

    def describe_secrets(self, secrets: Sequence[DealtSecret]) -> dict[str, str]:
        """One seat's secrets, as a text like "Secret goal: Furs" for each rule's id. Several of one rule are named."""
        found = {}
        for rule in dict.fromkeys(secret.rule for secret in secrets):
            values = {secret.name: self.format_secret(secret.value) for secret in secrets if secret.rule == rule}
            shown = [f"{name} — {value}" if len(values) > 1 else value for name, value in values.items()]
            found[rule] = f"{self.action_name(rule)}: {', '.join(shown)}"
        return found

    def colour_name(self, colour: str) -> str:
        """The word for a card's colour. In Russian it is feminine, like «карточка». An edition's own stays as typed."""
        spellings = SPELLINGS["colour"].get(colour)
        return spellings[2 if self.lang == "ru" else 0] if spellings else colour

    def hand_title(self, seat: int) -> str:
        """Says whose cards these are."""
        return say("ui.own_hand" if seat == self.viewer else "ui.hand_of", self.lang, who=self.names[seat])

    def format_card_value(self, bid: Card) -> str:
        """A card's colour, value and raise, such as "red ♥4+1"."""
        return f"{self.colour_name(bid.colour)} {self.format_card_sign(bid)}"

    def format_card_sign(self, bid: Card) -> str:
        """A card as its corner shows it, with any raise, such as "♥4+1"."""
        return f"{colour_symbol(bid.colour, self.config.edition)}{bid.value}" + (f"+{bid.points}" if bid.points else "")

    def format_move(self, move: str, kind: str = "city") -> str:
        """A move as a player would call it. `kind` is the kind of target that was asked for."""
        edition = self.config.edition
        if isinstance(move, Card):
            return f"{self.format_card_value(move)} {self.action_name(move.action)}"
        if isinstance(move, Word) and self.lang == "ru":
            return move.ru
        if move == PASS:
            return say("ui.pass", self.lang)
        if kind == "action":
            return self.action_name(move)
        if move in edition.battles and (kind == "battle" or move not in edition.cities):
            return edition.battles[move].name(self.lang)
        if move in edition.cities:
            return edition.cities[move].name(self.lang)
        if move in edition.goods:
            return edition.goods[move].name(self.lang)
        seats = {f"seat {seat}": name for seat, name in enumerate(self.names)}
        return seats.get(move, self.action_name(move) if kind != "other" and move in self.config.actions else str(move))

    def describe_timeline_event(self, step: TimelineStep) -> str:
        """What happens at a step of the timeline."""
        own = self.config.custom.get(step.event)
        if own is None:
            return self.say(f"event_{step.event}", amount=step.amount)
        return (describe_effect(own, self.lang) if isinstance(own, Effect) else own.text(self.lang)).rstrip(".")

    def describe_step(self, step: TimelineStep) -> str:
        """A step of the timeline: its year, its name and what happens."""
        year = "" if step.year is None else f"{step.year}, "
        return f"{year}{step.name(self.lang)} ({self.describe_timeline_event(step)})"

    def describe_result(self, winners: Sequence[int]) -> str:
        """Says who has won."""
        key = "ui.won" if len(winners) == 1 else "ui.won_together"
        return say(key, self.lang, names=[self.names[seat] for seat in winners])

    def describe_income(self, income: Event, tax: Event | None) -> str:
        """The sum, item by item: "profit 160 + bonus 40 − tax 20% to Olga = 160"."""
        terms = []
        for label, amount in income.income_parts:
            own = label in self.config.custom
            item = f"{self.action_name(label)} {abs(amount)}" if own else self.say(f"part_{label}", amount=amount)
            terms += ["−" if amount < 0 else "+", item]
        if tax:
            key = "part_tax" if tax.rule == "tax" else "part_own_tax"
            rule = self.action_name(tax.rule)
            terms += ["−", self.say(key, rate=tax.detail, holder=self.name(tax.other), amount=tax.amount, rule=rule)]
        total = income.amount - (tax.amount if tax else 0)
        return " ".join(terms[1:] + ([f"= {total}"] if len(terms) > 2 else [])) or "0"

    def is_from_hook(self, event: Event) -> bool:
        """Whether it comes from a house rule that is not a card or a timeline event, and so is no part of an action."""
        return any(extra.id == event.rule and extra.kind not in ("card", "event") for extra in self.config.rules.extras)

    def narrate(self, events: Sequence[Event]) -> list[LogLine]:
        """The log for these events. Related events, such as the cards of a trick, share a line."""
        lines: list[LogLine] = []
        openings = set()
        pending_plays: list[Play] = []  # this trick's cards, which are listed before the first bid of an auction
        for (kind, rule), group in groupby(events, lambda e: (e.kind, e.rule if e.kind == "roll" else "")):
            run = list(group)
            if kind == "roll":
                lines.append(self._rolls_line(rule, run))
            elif kind == "pay":
                lines += self._payment_lines(run)
            elif kind == "trick":
                cards = self.describe_plays(run[0].plays)
                winner = self.say("trick", who=self.name(run[0].seat), action=self.action_name(run[0].action or ""))
                if lines and lines[-1].rule == "tie":
                    lines[-1:] = [LogLine(cards, "trick"), lines[-1], LogLine(winner, "action")]
                else:
                    lines.append(LogLine(f"{cards} {winner}", "trick"))
            else:
                for event in run:
                    if event.rule == "lead":
                        openings.add(len(lines))
                        pending_plays = []
                    pending_plays += event.plays
                    if event.rule == "raise" and pending_plays:
                        lines.append(LogLine(self.describe_plays(pending_plays), "trick"))
                        pending_plays = []
                    if text := self._describe_event(event):
                        lines.append(LogLine(text, event.question_id.rule if event.question_id else event.rule))
        return [line._replace(starts_trick=at in openings) for at, line in enumerate(lines)]

    def describe_plays(self, plays: Sequence[Play]) -> str:
        """Who has played which card."""
        bids = []
        for play in plays:
            key = "discard" if play.strength is None else "bid"
            card = self.format_card_value(play.move)
            if play.strength != play.total:
                card = self.say("counts_as", card=card, strength=play.strength)
            bids.append(self.say(key, who=self.names[play.seat], card=card))
        return " ".join(bids)

    def _rolls_line(self, rule: str, rolls: list[Event]) -> LogLine:
        known = rule in ("tie", "clash", "moscow")
        if not known and len(rolls) == 1:
            face = self._describe_face(rolls[0], "roll_counts_as")
            who = self.name(rolls[0].seat)
            return LogLine(self.say("roll_for", rule=self.action_name(rule), who=who, face=face), rule)
        faces = [f"{self.name(roll.seat)} {self._describe_face(roll, 'face_counts_as')}" for roll in rolls]
        reason = self.say(f"roll_{rule}", need=self.config.rules.moscow_roll) if known else self.action_name(rule)
        return LogLine(self.say("rolls", reason=reason, rolls=faces), rule)

    def _describe_face(self, roll: Event, if_changed: str) -> str:
        face = f"{DIE_FACES[roll.amount]} {roll.amount}"
        return face if roll.detail is None else self.say(if_changed, face=face, counted=roll.detail)

    def _income_sentence(self, who: str, income: Event, tax: Event | None) -> str:
        labels = [label for label, _ in income.income_parts]
        if tax is None and labels in (["profit"], ["amount"]) and labels[0] not in self.config.custom:
            return self.say(f"income_of_{labels[0]}", who=who, amount=income.amount)
        return self.say("income", who=who, sum=self.describe_income(income, tax))

    def _payment_lines(self, run: list[Event]) -> Iterator[LogLine]:
        for event, following in zip(run, [*run[1:], None], strict=True):
            payer = self.name(event.seat)
            payee = self.name(event.other)
            if event.is_income:
                tax = following if following and following.is_tax else None
                yield LogLine(self._income_sentence(payee, event, tax), event.rule)
            elif event.rule == "raise":
                yield LogLine(self.say("raise_paid", who=payer, amount=event.amount), "raise")
            elif not event.is_tax and (event.amount or not self.is_from_hook(event)):
                key = "from_bank" if event.seat == BANK else "to_bank" if event.other == BANK else "between"
                key = "between_you" if key == "between" and event.other == self.viewer else key
                who = payee if event.seat == BANK else payer
                text = self.say(key, rule=self.action_name(event.rule), who=who, other=payee, amount=event.amount)
                yield LogLine(text, event.rule)

    def _describe_answer(self, seat: int | None, answer: str, question: QuestionId) -> str:
        """The answer to a question of a user's rule."""
        target = self.format_move(answer, question.kind)
        if isinstance(answer, Secret):
            key = "hidden_card" if question.kind == "card" else "sealed"
        elif isinstance(answer, Card):
            key = "card"
        elif answer == PASS and not isinstance(answer, Word):
            key = "pass"
        elif isinstance(target, You):
            key = "self" if seat == self.viewer else "you"
        elif re.fullmatch(r"-?[\d.]+", target):
            key = "number"
        elif question.kind in ("city", "seat") and not isinstance(answer, Word):
            key = question.kind
        else:
            key = "word" if question.kind == "other" else "name"
        return self.say(f"answer_{key}", rule=self.action_name(question.rule), who=self.name(seat), target=target)

    def _describe_event(self, event: Event) -> str:
        kind, rule, seat, other, amount, detail = event
        edition = self.config.edition
        who = self.name(seat)
        whom = self.name(other)
        key: str
        if event.question_id and isinstance(detail, str):
            return self._describe_answer(seat, detail, event.question_id)
        if kind == "say" and isinstance(detail, Label):
            return self.rule_text(detail)
        if kind == "secret" and isinstance(detail, str | int) and detail != "secret":
            return self.say("known_secret", rule=self.action_name(rule), who=who, secret=self.format_secret(detail))
        if kind in ("move", "laid") and isinstance(detail, str):
            if rule == "start":
                return self.say("start", who=who, city=edition.cities[detail].name)
            if detail == PASS:
                return self.say("pass", who=who)
            if rule == "raise":
                return self.say("auction_raise", who=who, points=amount)
            return ""  # the line of the trick, the capture or the battle says it
        if kind in ("give", "draw", "discard"):
            key = "put_away" if kind == "discard" else "turned_up" if seat is None else kind
            card = self.say("this_card", card=self.format_move(event.card)) if event.card else self.say("some_card")
            return self.say(key, rule=self.action_name(rule), who=who, other=whom, card=card)
        if event.city:
            key = "conquest" if kind == "capture" and whom else kind
            return self.say(key, who=who, other=whom, city=edition.cities[event.city].name)
        if event.battle:
            return self.say(kind, who=who, battle=edition.battles[event.battle].name)
        if kind == "yarlyk":
            return self.say("yarlyk_returns" if not who else "yarlyk_taken" if whom else "yarlyk", who=who, other=whom)
        if kind == "time":
            step = self.config.timeline[amount]
            key = "time_undated" if step.year is None else "time"
            return self.say(key, year=step.year, name=step.name, event=self.describe_timeline_event(step))
        if kind == "marker" and seat == self.viewer:
            return self.say("own_marker", amount=amount)
        return self.say(kind, who=who, amount=amount, count=amount, rule=self.action_name(rule))
