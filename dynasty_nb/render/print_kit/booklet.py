"""The kit's text pages: the cover, the rules, the player aid, and the list of a variant's changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ...engine.game import MAX_PLAYERS
from ...text import say
from ...text.brief_rules import BriefRules
from ...text.narrator import Narrator
from ...text.rulebook import Clause, build_entries, summarize_edition
from ...text.variant_changes import describe_edition_changes, describe_rule_changes, is_built_in_edition
from ..colours import DARK_GOLD
from ..icons import draw_action_icon, draw_icon
from ..shapes import Paint, PathShape, Picture, Rect, Shape, Text, polyline_path
from ..text_layout import fit_text
from .components import MAX_CITY_TOKENS
from .pages import BLACK, WHITE, Page, PaperSize
from .typesetting import Paragraph, fit_text_in_rect, flow_into_columns

SIDE_MARGIN = 15
TOP_MARGIN = 14
_FONT_SIZE = 3.2
_MIN_FONT_SIZE = 2.2
_AID_MARKS = {"stated": "", "inferred": "°", "invented": "†"}  # by standing; any other is a house rule, marked ★


class Booklet:
    """Makes the text pages for the narrator's edition, rules and language."""

    def __init__(self, narrator: Narrator, paper: PaperSize) -> None:
        self._narrator = narrator
        self._paper = paper
        self._lang = narrator.lang
        self._edition = narrator.config.edition
        self._rules = narrator.config.rules

    def _say(self, key: str, **values: object) -> str:
        return say(key if "." in key else f"kit.{key}", self._lang, **values)

    def _paginate(
        self, part: str, title: str, paragraphs: Sequence[Paragraph], columns: int, size: float = _FONT_SIZE
    ) -> list[Page]:
        def area(page: int) -> Rect:
            top = TOP_MARGIN if page else TOP_MARGIN + 12
            return Rect(SIDE_MARGIN, top, self._paper.width - SIDE_MARGIN, self._paper.bottom)

        first, *others = flow_into_columns(paragraphs, area, columns, size)
        text, title_size = fit_text(title, self._paper.width - 2 * SIDE_MARGIN, 6.5, 3, bold=True)
        heading = Text(SIDE_MARGIN, TOP_MARGIN + 6, text, title_size, BLACK, bold=True, serif=True)
        return [Page(self._paper, [part], shapes) for shapes in ([heading, *first], *others)]

    @property
    def edition_note(self) -> str:
        """A sentence that says whether the edition is the built-in one or the user's."""
        return self._say("our_box" if is_built_in_edition(self._edition) else "own_box")

    def cover_page(self, contents: Mapping[str, str], players: int, backs: bool) -> Page:
        """The cover, with a ruler to check the print scale. `contents` is the result of `page_ranges`."""
        paper = self._paper
        right = self._paper.width - SIDE_MARGIN
        needs = ["need_die", "need_tools", "need_sleeves", "need_pencil"]
        needs += ["need_tokens"] if len(self._edition.cities) > MAX_CITY_TOKENS else []
        needs += ["need_slips"] if self._narrator.config.rules.extras else []
        facts = summarize_edition(self._edition, self._lang)
        if added := len(self._narrator.config.deck) - len(self._edition.deck):
            facts += f" {self._say('with_extra_cards', count=added)}"
        paragraphs = [
            Paragraph(self._say("for_players", players=players, facts=facts)),
            Paragraph(self.edition_note, is_heading=True),
            Paragraph(self._say("rule.credit")),
            Paragraph(self._say("contents"), is_heading=True, scale=1.2),
            *(Paragraph(f"{self._say(f'part_{part}')}: {pages}") for part, pages in contents.items()),
            Paragraph(self._say("needs"), is_heading=True, scale=1.2),
            *(Paragraph(f"• {self._say(need, most=MAX_CITY_TOKENS)}") for need in needs),
            Paragraph(self._say("printing"), is_heading=True, scale=1.2),
            Paragraph(self._say("print_both_sides" if backs else "print_one_side")),
            Paragraph(self._say("print_true_size")),
            Paragraph(self._say("ui.geonames"), scale=0.8),
        ]
        body = Rect(SIDE_MARGIN, 52, right, paper.bottom - 16)
        size = 3.8
        while len(pages := flow_into_columns(paragraphs, lambda _: body, 1, size)) > 1:
            size -= 0.1
        y = paper.bottom - 8
        ticks = "".join(
            polyline_path([(SIDE_MARGIN + 10 * tick, y - (2 if tick % 5 else 3.5)), (SIDE_MARGIN + 10 * tick, y)])
            for tick in range(11)
        )
        shapes: list[Shape] = [
            draw_icon("crown", SIDE_MARGIN + 10, 27, 20, DARK_GOLD),
            Text(SIDE_MARGIN + 25, 30, self._say("ui.app_title"), 15, BLACK, bold=True, serif=True),
            *fit_text_in_rect(
                self._say("subtitle", name=self._edition.name), Rect(SIDE_MARGIN + 25, 34, right, 47), 5, 2.5, "start"
            ),
            *pages[0],
            PathShape(
                polyline_path([(SIDE_MARGIN, y), (SIDE_MARGIN + 100, y)]) + ticks, Paint(stroke=BLACK, width=0.25)
            ),
            Text(SIDE_MARGIN + 103, y, self._say("ruler"), 3.4, BLACK),
        ]
        return Page(paper, ["cover"], shapes)

    def rules_pages(self, player_limit: int) -> list[Page]:
        """The full rules, each clause with its standing."""

        def with_standing(clause: Clause) -> str:
            standing = self._say(f"rule.{clause.standing}")
            return f"{'★ ' if clause.is_changed else ''}{clause.text} [{standing}]"

        def with_limit(clause: Clause) -> Clause:
            return clause._replace(text=self._say(f"players_{player_limit}")) if clause.name == "players" else clause

        rules = build_entries(self._edition, self._rules, self._lang)
        if player_limit < MAX_PLAYERS:
            rules = [
                entry._replace(clauses=tuple(map(with_limit, entry.clauses))) if entry.id == "goal" else entry
                for entry in rules
            ]
        is_changed = any(entry.is_changed for entry in rules)
        paragraphs = [Paragraph(self._say("rules_changed" if is_changed else "ui.sheet_unchanged"))]
        for entry in rules:
            paragraphs += [
                Paragraph(entry.title, is_heading=True),
                Paragraph(" ".join(map(with_standing, entry.clauses))),
            ]
        paragraphs += [Paragraph(self._say(key), scale=0.8) for key in ("rule.legend", "rule.credit")]
        return self._paginate("rules", self._say("ui.sheet_title"), paragraphs, 2)

    def aid_pages(self) -> list[Page]:
        """The player aid, always one page: the font shrinks, and what still does not fit is left out."""
        brief_rules = BriefRules(self._edition, self._rules, self._lang)
        narrator = self._narrator

        def with_marks(clauses: Iterable[Clause]) -> str:
            return " ".join(c.text + ("★" if c.is_changed else _AID_MARKS.get(c.standing, "★")) for c in clauses)

        def section(rule: str, *more: str) -> list[Paragraph]:
            title = brief_rules.get_entry(rule).title
            texts = (with_marks(brief_rules.get_entry(each).clauses) for each in (rule, *more))
            return [Paragraph(title, is_heading=True), *map(Paragraph, texts)]

        paragraphs = [*section("goal"), *section("deal"), *section("trick", "follow", "action")]
        paragraphs += [each for rule in ("raise", "tie", "clash", "moscow", "profit", "tax") for each in section(rule)]
        for extra in self._rules.extras:
            paragraphs += section(extra.id) if extra.kind not in ("card", "event") else []
        for action, count in Counter(card.action for card in narrator.config.deck).most_common():
            name = narrator.action_name(action)
            sign = Picture(0, 0, [draw_action_icon(action, name, 0, 0, 24, BLACK, WHITE)]).to_group(0, 0, 1 / 24)
            paragraphs.append(Paragraph(f"{name} ×{count}", is_heading=True, icon=sign))
            paragraphs.append(Paragraph(with_marks(brief_rules.get_entry(action).clauses)))
        ending = [Paragraph(self._say("aid_marks"), scale=0.8)]
        size = 3.6
        while len(pages := self._paginate("aid", self._say("aid_title"), paragraphs + ending, 2, size)) > 1:
            if size > _MIN_FONT_SIZE:
                size -= 0.1
            else:
                paragraphs = paragraphs[: min(len(paragraphs) - 2, 150)]
                ending = [Paragraph(self._say("aid_more"), is_heading=True), ending[-1]]
        return pages

    def changes_pages(self) -> list[Page]:
        """How the edition and rules differ from the defaults. Empty if they do not."""
        sections = {self._say("changed_rules"): describe_rule_changes(self._edition, self._rules, self._lang)}
        paragraphs = []
        for title, lines in (sections | describe_edition_changes(self._edition, self._lang)).items():
            paragraphs += [Paragraph(title, is_heading=True, scale=1.15), *map(Paragraph, lines)] if lines else []
        intro = Paragraph(self._say("changes_intro"))
        return self._paginate("changes", self._say("part_changes"), [intro, *paragraphs], 1, 3.5) if paragraphs else []
