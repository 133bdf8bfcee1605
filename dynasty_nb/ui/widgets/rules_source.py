"""Where a panel gets its rules from: fixed rules, or an agreement file that may change."""

from __future__ import annotations

from functools import partial

from ...engine import DynastyError, PathLike, Rules
from ...engine.rules import SETTINGS
from ...text import format_error
from ...text.rulebook import describe_setting
from ...workspace import file_watcher
from ...workspace.agreement import AgreementCopy
from ...workspace.rules_summary import describe_extra_ref
from .buttons import ButtonGroup, ButtonSpec
from .tools import HIDDEN, PanelTools, set_visible


class RulesSource:
    """Reads rules from `source`: a `Rules`, the path of an agreement, or None for the workspace's agreement.

    If the English and Russian folders hold different agreements, `widget` asks which to keep.
    """

    def __init__(self, tools: PanelTools, source: Rules | PathLike | None) -> None:
        self._tools = tools
        self._fixed_rules = source if isinstance(source, Rules) else None
        self.agreement = tools.workspace.agreement(None if isinstance(source, Rules) else source)
        self.sources: list[file_watcher.Watchable] = [] if self._fixed_rules else [self.agreement]
        self._conflict_prompt = tools.html("", "dy-warning")
        self._version_buttons = ButtonGroup(tools, "dy-column")
        parts = [self._conflict_prompt, self._version_buttons.widget]
        self.widget = tools.box(parts, "dy-column", "dy-rival-agreements", HIDDEN)

    @property
    def is_from_file(self) -> bool:
        """Whether the rules come from a file."""
        return self._fixed_rules is None and (self.agreement.exists or self.agreement.variant is not None)

    def read(self) -> Rules:
        """Returns the current rules, and shows or hides the question about conflicting agreements."""
        if self._fixed_rules:
            return self._fixed_rules
        rules = self.agreement.read_rules()
        try:
            versions = self.agreement.conflicting_copies()
            question = self._tools.say("rival_agreements") if versions else ""
        except DynastyError as failure:
            versions = []
            question = self._tools.say("other_agreement_damaged", reason=format_error(failure, self._tools.lang))
        self._conflict_prompt.value = question
        self._version_buttons.show([self._version_button(version, versions) for version in versions])
        set_visible(self.widget, question)
        return rules

    def _version_button(self, version: AgreementCopy, versions: list[AgreementCopy]) -> ButtonSpec:
        tools = self._tools
        settings, extras = version.spec
        differing = [name for name in SETTINGS if len({getattr(each.spec.settings, name) for each in versions}) > 1]
        points = [describe_setting(name, getattr(settings, name), tools.lang) for name in differing]
        if len({each.spec.extras for each in versions}) > 1:
            names = [describe_extra_ref(each, tools.lang) for each in extras]
            points.append(tools.say("own_rules", names=names) if extras else tools.say("no_own_rules"))
        label = tools.say(f"keep_{version.folder}", points=". ".join(points))
        return ButtonSpec(label, partial(self.agreement.resolve_conflict, version.path), "dy-keep-agreement dy-wide")
