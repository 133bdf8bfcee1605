"""The rules that a panel follows, and the question that it asks when the two languages' agreements differ."""

from __future__ import annotations

from functools import partial

from ...engine.errors import DynastyError
from ...engine.rules import SETTINGS, PathLike, Rules
from ...render.fragments import text
from ...text import explain
from ...text.rulebook import setting_text
from ...workspace import file_watcher
from ...workspace.agreement import Version
from ...workspace.rules_summary import rule_name
from .buttons import Buttons, Choice
from .tools import HIDDEN, Kit, reveal


class AgreedRules:
    """`source` is the rules themselves, the path of an agreement, or None for the family's. Show its `widget`."""

    def __init__(self, kit: Kit, source: Rules | PathLike | None) -> None:
        self._kit = kit
        self._given = source if isinstance(source, Rules) else None
        self.agreement = kit.workspace.agreement(None if isinstance(source, Rules) else source)
        self.sources: list[file_watcher.Source] = [] if self._given else [self.agreement]
        self._question, self._answers = kit.html("", "dy-warning"), Buttons(kit, "dy-column")
        self.widget = kit.box([self._question, self._answers.box], "dy-column", "dy-rival-agreements", HIDDEN)

    @property
    def is_agreed(self) -> bool:
        """Whether the rules come from a file."""
        return self._given is None and self.agreement.is_made

    def read(self) -> Rules:
        """The rules as they are now."""
        if self._given:
            return self._given
        rules = self.agreement.rules()
        try:
            versions = self.agreement.rival_versions()
            question = self._kit.say("rival_agreements") if versions else ""
        except DynastyError as failure:
            versions, question = [], self._kit.say("other_agreement_damaged", reason=explain(failure, self._kit.lang))
        self._question.value = text(question)
        self._answers.show([self._answer(version, versions) for version in versions])
        reveal(self.widget, question)
        return rules

    def _answer(self, version: Version, versions: list[Version]) -> Choice:
        kit, (settings, extras) = self._kit, version.terms
        differing = [name for name in SETTINGS if len({getattr(each.terms.settings, name) for each in versions}) > 1]
        points = [setting_text(name, getattr(settings, name), kit.lang) for name in differing]
        if len({each.terms.extras for each in versions}) > 1:
            points.append(
                kit.say("own_rules", names=[rule_name(each, kit.lang) for each in extras])
                if extras
                else kit.say("no_own_rules")
            )
        label = kit.say(f"keep_{version.folder}", points=". ".join(points))
        return Choice(label, partial(self.agreement.settle, version.path), "dy-keep-agreement dy-wide")
