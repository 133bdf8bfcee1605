"""The notebooks that are written from the package's own sentences: the tutorial, disputes, article and strategy.

Change the lessons, the switches, or `page.toml`, `strategy.toml` or `strategy_page.toml` in `text/messages`, and run
tools/refresh.py; do not edit these notebooks.
"""

from urllib.parse import quote

from lesson_examples import EXAMPLES
from nbformat import NotebookNode, v4

from dynasty_nb import Edition, Rules
from dynasty_nb.lab.verdicts import load_findings
from dynasty_nb.teach.tutorial import article
from dynasty_nb.teach.tutorial.disputes import Dispute, load_disputes
from dynasty_nb.teach.tutorial.lessons import Lesson, load_lessons
from dynasty_nb.text import fill_template, say
from dynasty_nb.text.advice import TOPICS, get_advice
from dynasty_nb.text.rulebook import RuleEntry, build_entries
from dynasty_nb.ui.panels.dispute import dispute_html

TUTORIAL = "01-tutorial"
DISPUTES = "03-disputes"
STUDY = "08-which-disputes-matter"
ARTICLE = "13-the-article"
STRATEGY = "15-strategy"
UNNAMED = "cell"
Cells = list[NotebookNode]
# The tags that the JupyterLab extension acts on, if the cell's source is also in its list. See shipped_cells.py.
IMPORTS = ("imports", "auto-run", "hide-cell")
PANEL = ("auto-run", "hide-input")
FIGURE = ("hide-input",)
EXAMPLE = ("hide-cell",)
CHECKED = "nbval-check-output"
# For each section of the strategy notebook: its study, the games of its check (more for a rule that seldom applies),
# and the theme of its puzzles. The rules were chosen on other seeds than the notebook's.
STRATEGY_SECTIONS = {
    "worth": ("card_worth", "4 * GAMES", "lose"),
    "raise": ("raise_limits", "GAMES, seed=1", "raise"),  # its study has these games for seed 0
    "lead": ("leads_won", "GAMES", "lead"),
    "moscow": ("moscow_worth", "4 * GAMES", "moscow"),
    "yarlyk": ("yarlyk_worth", "4 * GAMES", "yarlyk"),
    "clock": ("who_wins_from_here", "2 * GAMES", "clock"),
}


def prose(*paragraphs: str, id: str = "") -> NotebookNode:
    """A Markdown cell. Give it an `id` if other notebooks link to it."""
    cell = v4.new_markdown_cell("\n\n".join(filter(None, paragraphs)))
    cell.id = id or UNNAMED
    return cell


def code(source: str, *tags: str) -> NotebookNode:
    return tagged(v4.new_code_cell(source.strip()), *tags)


def tagged(cell: NotebookNode, *tags: str) -> NotebookNode:
    cell.metadata.tags = list(tags)
    return cell


def section(marks: str, title: str) -> str:
    """A heading. JupyterLab resolves links by the percent-encoded title, so a Russian one gets an anchor too."""
    encoded = quote(title.replace(" ", "-"), safe=",:'")
    anchor = f'<span id="{encoded}" style="position:relative;top:-4em"></span>'
    return f"{marks} {title}" if title.isascii() else f"{marks} {title}\n\n{anchor}"


def link(label: str, heading: str) -> str:
    return f"[{label}](#{heading.replace(' ', '-')})"


def link_to_cell(label: str, notebook: str, cell: str) -> str:
    """A link to a cell of another notebook. JupyterLab cannot find a Russian heading while a notebook is opening."""
    return f'<a href="{notebook}.ipynb#cell-id={cell}">{label}</a>'


class Pages:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._entries = {entry.id: entry for entry in build_entries(Edition.default(), Rules(), lang)}

    def _say(self, key: str, **values: object) -> str:
        return say(key if "." in key else f"page.{key}", self._lang, **values)

    def _imports(self, names: str) -> NotebookNode:
        return code(f'from dynasty_nb import {names}, use_language\n\nuse_language("{self._lang}")', *IMPORTS)

    def _with_standings(self, entry: RuleEntry) -> str:
        return " ".join(f"{clause.text} *[{self._say(f'rule.{clause.standing}')}]*" for clause in entry.clauses)

    def _lesson(self, lesson: Lesson) -> Cells:
        rules = [f"- **{self._entries[id].title}.** {self._with_standings(self._entries[id])}" for id in lesson.teaches]
        argued = {id: self._say(f"setting.{id}") for id, each in load_disputes().items() if each.rule in lesson.teaches}
        links = [link_to_cell(title[0].lower() + title[1:], DISPUTES, f"dispute-{id}") for id, title in argued.items()]
        return [
            prose(f"## {lesson.heading(self._lang)}", *lesson.paragraphs(self._lang), id=f"lesson-{lesson.id}"),
            code(f'ui.plot_lesson("{lesson.id}")', *FIGURE),
            prose(f"*{fill_template(lesson.caption, self._lang)}*"),
            code(f'ui.lesson("{lesson.id}")', *PANEL, CHECKED),
            prose(
                f"> **{self._say('learn.pitfall')}** {fill_template(lesson.pitfall, self._lang)}",
                f"<details><summary>{self._say('exact_rules')}</summary>",
                "\n".join(rules),
                self._say("argued", links="; ".join(links)) if links else "",
                "</details>",
            ),
            tagged(prose(f"**{self._say('example')}** {self._say(f'example_{lesson.id}')}"), *EXAMPLE),
            code(EXAMPLES[lesson.id], *EXAMPLE, CHECKED),
        ]

    def tutorial(self) -> Cells:
        say = self._say
        tweak = (
            'rules = Rules(raise_price=50, campaign="relay")\nplay(["You", "steady", "steady"], rules, Edition.short())'
        )
        return [
            prose(f"# {say('tutorial')}", say("tutorial_intro"), say("tutorial_start")),
            self._imports("Edition, Game, Position, Rules, play, ui"),
            code('ui.contents("tutorial")', *PANEL, CHECKED),
            prose(f"## {say('minute')}", say("minute_table")),
            code('ui.plot_lesson("table")', *FIGURE),
            prose(say("minute_trick")),
            code('ui.plot_lesson("whole_trick")', *FIGURE),
            prose(say("minute_rest")),
            *(cell for lesson in load_lessons() for cell in self._lesson(lesson)),
            prose(f"## {say('test')}", say("test_intro"), id="test"),
            code("ui.quiz()", *PANEL, CHECKED),
            prose(f"## {say('learn.your_first_game')}", say("first_game_intro"), id="first-game"),
            code("ui.first_game()", *PANEL),
            prose(f"## {say('tweak')}", say("tweak_intro"), id="tweak"),
            code(tweak, "auto-run"),
            prose(say("tweak_all")),
            code("Rules()", *FIGURE, CHECKED),
            prose(
                f"## {say('onward')}",
                say("onward_strategy"),
                say("onward_links"),
                f"{say('rule.credit')} {say('rule.legend')}",
            ),
        ]

    def _dispute(self, dispute: Dispute) -> Cells:
        title = self._say(f"setting.{dispute.id}")
        story = dispute_html.background_paragraphs(dispute, self._lang)
        is_studied = any(switch == dispute.id for switch, _ in load_findings())
        figures = link_to_cell(self._say("lab_link"), STUDY, f"dispute-{dispute.id}") if is_studied else ""
        verdicts = " ".join(dispute_html.verdict_sentences(dispute, self._lang))
        return [
            prose(
                f"## {title}",
                *(f"**{opening}** {words}" for opening, words in story),
                id=f"dispute-{dispute.id}",
            ),
            code(f'ui.plot_dispute("{dispute.id}")', *FIGURE),
            prose(f"**{self._say('ui.does_it_matter')}** {verdicts} {figures}"),
            code(f'ui.dispute("{dispute.id}", story=False)', *PANEL, CHECKED),
        ]

    def disputes(self) -> Cells:
        say = self._say
        return [
            prose(f"# {say('disputes')}", say("disputes_intro"), say("disputes_start")),
            self._imports("ui"),
            code('ui.contents("disputes")', *PANEL, CHECKED),
            *(cell for dispute in load_disputes().values() for cell in self._dispute(dispute)),
            prose(section("##", say("agreement")), say("agreement_intro"), id="agreement"),
            code("ui.agreement()", *PANEL),
            prose(say("all_notebooks")),
        ]

    def _link(self, to: article.Link) -> str:
        if to.kind == "rule":
            return link(to.label, self._entries[to.id].title)
        return link_to_cell(to.label, TUTORIAL if to.kind == "lesson" else DISPUTES, f"{to.kind}-{to.id}")

    def _point(self, point: article.ArticlePoint) -> str:
        links = " · ".join(map(self._link, point.links(self._lang)))
        return f"- {point.text}<br><small>{links}</small>" if links else point.text

    def article(self) -> Cells:
        say = self._say
        header = [f"| {say('its_word')} | {say('our_word')} | {say('meaning')} |", "|:--|:--|:--|"]
        terms = [f"| «{term.word}» | {term.ours} | {term.meaning} |" for term in article.glossary(self._lang)]
        return [
            prose(f"# {say('article')}", say("article_intro"), say("article_silent"), say("article_start")),
            *(
                prose(f"## {title}", *map(self._point, points))
                for title, points in article.article_sections(self._lang).items()
            ),
            prose(f"## {say('glossary')}", "\n".join([*header, *terms])),
            prose(f"## {say('rules')}", say("rule.legend")),
            *(prose(section("###", entry.title), self._with_standings(entry)) for entry in self._entries.values()),
            prose(say("all_notebooks")),
        ]

    def _strategy_section(self, number: int, topic: str) -> Cells:
        def say(key: str) -> str:
            return self._say(f"strategy_page.{key}")

        study, games, theme = STRATEGY_SECTIONS[topic]
        advice = get_advice(topic, self._lang)
        return [
            prose(f"## {number}. {advice.question}", say(f"ask_{topic}"), id=f"strategy-{topic}"),
            code(f"strategy.{study}(GAMES)"),
            prose(
                say(f"read_{topic}"),
                f"> **{say('rule')}** {advice.text}",
                f"{say('check')} {self._say(f'strategy.without_{topic}')}",
            ),
            code(f'strategy.check_rule("{topic}", {games})'),
            prose(say("puzzles_lose" if theme == "lose" else "puzzles")),
            code(f'ui.puzzles("{theme}", count=2)', *PANEL, CHECKED),
        ]

    def strategy(self) -> Cells:
        def say(key: str) -> str:
            return self._say(f"strategy_page.{key}")

        return [
            prose(f"# {say('title')}", say("intro"), say("our_box"), say("method"), say("start")),
            self._imports("ui"),
            code("from dynasty_nb.teach import strategy\n\nGAMES = 600"),
            *(cell for number, topic in enumerate(TOPICS, 1) for cell in self._strategy_section(number, topic)),
            prose(f"## {say('together')}", say("ask_together"), id="together"),
            code("strategy.check_against_steady(GAMES)"),
            prose(say("read_together"), self._say("rule.credit")),
        ]


def written(lang: str) -> dict[str, Cells]:
    """Each such notebook's cells, by its name."""
    pages = Pages(lang)
    notebooks = {
        TUTORIAL: pages.tutorial(),
        DISPUTES: pages.disputes(),
        ARTICLE: pages.article(),
        STRATEGY: pages.strategy(),
    }
    for cells in notebooks.values():
        for number, cell in enumerate(cells):
            if cell.cell_type == "code" or cell.id == UNNAMED:
                cell.id = f"cell-{number}"
    return notebooks
