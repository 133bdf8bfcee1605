"""The buttons that take the lab's variant to a real table: one prints it, and one makes it the agreement."""

from __future__ import annotations

from contextlib import suppress

from ....engine import DynastyError, Rules
from ....match.jobs import Callback
from ....render.html import tag
from ....text.variant_changes import is_built_in_edition
from ....workspace.rules_summary import describe_rules
from ...widgets import HIDDEN, PanelTools, set_visible
from .variant_form import VariantForm


class AdoptionControls:
    """The two buttons for the variant in `form`, and a note of what became of the agreement.

    The owner watches `agreement`, and calls `refresh`.
    """

    def __init__(self, tools: PanelTools, form: VariantForm, on_print: Callback) -> None:
        self._tools = tools
        self._form = form
        self.agreement = tools.workspace.agreement()
        self._agreed: Rules | None = None  # the rules that the note is about
        self._earlier: Rules | None = None  # those that they replaced
        self._note = tools.html("", "dy-agreed-note")
        self._restore_button = tools.button("restore_agreement", self._restore, HIDDEN, once=True)
        print_button = tools.button("print_variant", on_print, once=True)
        agree_button = tools.button("agree_variant", self._agree, once=True)
        parts = [tools.row(print_button, agree_button), self._note, tools.row(self._restore_button)]
        self.widget = tools.box(parts, "dy-column")

    def _read_agreed(self) -> Rules | None:
        with suppress(DynastyError):  # an agreement that does not open is backed up like any other
            return self.agreement.read_rules()
        return None

    def refresh(self) -> None:
        """Takes the note away once the agreement has been changed again."""
        if self._agreed is not None and self._agreed != self._read_agreed():
            self._show([], None, None)

    def _show(self, sentences: list[str], agreed: Rules | None, earlier: Rules | None) -> None:
        self._agreed = agreed
        self._earlier = earlier
        self._note.value = tag("div", " ".join(sentences), class_="dy-right", role="status") if sentences else ""
        set_visible(self._restore_button, earlier is not None)

    def _agree(self) -> None:
        say = self._tools.say
        rules = self._form.rules
        box_note = [] if is_built_in_edition(self._form.edition) else [say("agreement_has_no_box")]
        earlier = self._read_agreed()
        if rules == earlier:
            self._show([say("already_agreed"), *box_note], rules, self._earlier)
            return
        backup = self.agreement.adopt(rules)
        sentences = [say("now_agreed", file=self.agreement.path.name, rules=describe_rules(rules, self._tools.lang))]
        if backup:
            sentences.append(say("earlier_agreement_kept", file=backup.name))
        self._show([*sentences, *box_note], rules, earlier)

    def _restore(self) -> None:
        earlier = self._earlier
        if earlier is not None and self._agreed == self._read_agreed():
            self.agreement.adopt(earlier)
            text = self._tools.say("agreement_restored", rules=describe_rules(earlier, self._tools.lang))
            self._show([text], earlier, None)
