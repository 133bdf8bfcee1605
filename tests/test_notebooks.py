import html
import json
import re
import shutil
import subprocess
import symtable
import sys
from pathlib import Path
from urllib.parse import quote

import nbformat
import pages
import pytest
import shipped_cells
from helpers import NO_PANEL_FAILED, ROOT, notebook
from lesson_examples import EXAMPLES

from dynasty_nb import Edition, Game, Position, Rules, __version__
from dynasty_nb.jupyter import notebook_upgrade
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.text.rulebook import build_entries
from dynasty_nb.ui.widgets.panel import PANEL_MIME

NAMES = sorted(path.stem for path in (ROOT / "notebooks/en").glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("name", NAMES)
both_languages = pytest.mark.parametrize("lang", ["en", "ru"])
# Pictures differ from one matplotlib to the next; their descriptions and all other text are compared.
UNSTABLE = "[pictures]\nregex: base64,[A-Za-z0-9+/=]+\nreplace: PICTURE\n"
# The solved bots need only run here: test_ladder.py plays all their games, and checks their marks.
SHORT_RUNGS = "from dynasty_nb.teach.exercises import ladder\nladder.LEVEL_SECONDS = 2"
OTHER_BATTLES = ("ice", "kulikovo", "molodi")


@every_notebook
def test_both_languages_have_the_same_code(name):
    def code(lang):
        return [
            c.source.replace(f'use_language("{lang}")', "") if c.cell_type == "code" else None
            for c in notebook(name, lang).cells
        ]

    assert code("en") == code("ru") and len(list(ROOT.glob("notebooks/ru/*.ipynb"))) == len(NAMES)


@every_notebook
@both_languages
def test_a_stored_notebook_reads_well_unrun(name, lang):
    book = notebook(name, lang)
    stored = json.dumps(book)
    assert "widget-view" not in stored and "widgets" not in book.metadata and '"stderr"' not in stored
    assert all(cell.metadata.deletable is False for cell in book.cells)
    assert all(
        cell.execution_count and len(cell.source.splitlines()) <= 15 for cell in book.cells if cell.cell_type == "code"
    )
    assert re.search("To start|Чтобы начать", book.cells[0].source)
    for target, heading in re.findall(
        r"\]\((?!attachment:)([^)#]*)#?([^)]*)\)", " ".join(c.source for c in book.cells if c.cell_type == "markdown")
    ):
        linked = nbformat.read(ROOT / "notebooks" / lang / target, 4) if target else book
        assert not heading or any(
            re.search(f"(?m)^#+ {heading.replace('-', '.')}$", cell.source) for cell in linked.cells
        )
        encoded = quote(heading, safe=",:'")
        assert heading.isascii() or (not target and any(f'id="{encoded}"' in cell.source for cell in book.cells))
    for target, id in re.findall(r'href="([^"#]+)#cell-id=([^"]+)"', " ".join(cell.source for cell in book.cells)):
        assert id in [cell.id for cell in nbformat.read(ROOT / "notebooks" / lang / target, 4).cells]


@both_languages
def test_the_written_notebooks_say_what_the_panels_and_the_guide_say(lang):
    for name, cells in pages.written(lang).items():
        assert [cell.source for cell in notebook(name, lang).cells] == [cell.source for cell in cells], "refresh them"


@every_notebook
@both_languages
def test_a_notebook_is_on_record_as_it_is_stored(name, lang):
    book = notebook(name, lang)
    assert book.metadata[notebook_upgrade.RELEASE_KEY] == notebook_upgrade.source_fingerprint(book)
    assert notebook_upgrade.content_digest(book) in notebook_upgrade.known_hashes()["stored"], "run tools/refresh.py"


@both_languages
def test_unrun_the_tutorial_has_a_plot_and_an_exercise_for_each_lesson_and_every_rule(lang):
    book = notebook("01-tutorial", lang)
    outputs = {cell.source: cell.outputs[0].data for cell in book.cells if cell.get("outputs")}
    prose = " ".join(cell.source for cell in book.cells if cell.cell_type == "markdown")
    for lesson in load_lessons():
        assert "image/png" in outputs[f'ui.plot_lesson("{lesson.id}")']
        assert outputs[f'ui.lesson("{lesson.id}")']["text/html"].count("<details>") == len(lesson.steps)
    assert all(
        clause.text in prose for entry in build_entries(Edition.default(), Rules(), lang) for clause in entry.clauses
    )


@pytest.mark.parametrize("name", [*NAMES[:5], pages.STRATEGY])
def test_a_live_notebook_imports_once_and_its_other_cells_need_nothing_else(name):
    imports, *others = (cell for cell in notebook(name, "en").cells if cell.cell_type == "code")
    imported = {each.get_name() for each in symtable.symtable(imports.source, "cell", "exec").get_symbols()}
    assert "imports" in imports.metadata.tags
    if name == pages.STRATEGY:  # its games are played only when the reader runs their cells
        assert [cell.source for cell in others if "strategy" in cell.source and cell.metadata.tags] == []
        others = [cell for cell in others if "strategy" not in cell.source]
    for cell in others:
        names = symtable.symtable(cell.source, "cell", "exec").get_symbols()
        assert all(each.is_assigned() or each.get_name() in imported for each in names), cell.source
        assert "import" not in cell.source
        assert ("auto-run" in cell.metadata.tags) == (PANEL_MIME in cell.outputs[0].data), cell.source


def test_the_extension_has_todays_cells_and_version():
    assert json.loads(shipped_cells.PATH.read_bytes()) == shipped_cells.collect(), "run tools/refresh.py"
    assert json.loads((shipped_cells.PATH.parents[1] / "package.json").read_bytes())["version"] == __version__


@both_languages
def test_the_contents_lead_to_every_section_that_has_a_panel(lang):
    for name in ("01-tutorial", "03-disputes"):
        cells = notebook(name, lang).cells
        links = re.findall(r'href="#cell-id=([^"]+)">([^<]+)', cells[2].outputs[0].data["text/html"])
        headings = {cell.id: cell.source.splitlines()[0] for cell in cells}
        assert [headings[id] for id, _ in links] == [f"## {html.unescape(title)}" for _, title in links]
        assert len(links) == sum("auto-run" in cell.metadata.get("tags", ()) for cell in cells[3:])


@both_languages
def test_the_start_page_leads_with_the_three_uses_and_lists_every_notebook_but_the_solutions(lang):
    cells = notebook("00-start", lang).cells
    assert re.findall(r"\((.*)\.ipynb\)", cells[0].source) == ["01-tutorial", "02-play", "06-tweak-a-rule"]
    prose = " ".join(cell.source for cell in cells)
    assert [name for name in NAMES if f"({name}.ipynb)" not in prose] == ["00-start", "12-for-teachers"]
    assert "ui.rule_book()" in prose


@pytest.mark.parametrize(
    ("lesson", "old", "new", "before", "after"),
    [
        ("follow", 'play("red 3 merchant")', 'play("green 2 key")', ["red 2 city"], ["red 2 city", "blue 6 treasure"]),
        ("trade", "smolensk", "yaroslavl", (90, 130), (80, 100)),
        ("treasure", "gift=20", "gift=200", (30, 130, 0), (160, 0, 0)),
        ("tax", "[10, 30]", "[50, 30]", (42, 18), (42, 18)),
        ("moscow", "dice=[4]", "dice=[5]", ["tver"], ["moscow", "tver"]),
        ("campaign", "[3]", "[1]", (200, OTHER_BATTLES), (0, ("neva", *OTHER_BATTLES))),
        ("time", "time=12", "time=11", (True, (1,)), (False, ())),
    ],
)
def test_a_lessons_example_shows_what_its_sentence_says_and_takes_the_change_that_it_suggests(
    lesson, old, new, before, after
):
    def result(source):
        *statements, last = source.strip().splitlines()
        exec("\n".join(statements), names := {"Game": Game, "Position": Position, "Rules": Rules})
        return eval(last, names)

    assert old in EXAMPLES[lesson]
    assert (result(EXAMPLES[lesson]), result(EXAMPLES[lesson].replace(old, new))) == (before, after)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_nbval(name):
    """Cells tagged nbval-check-output must give their stored output. The others depend on GAMES, and must run."""
    for lang in ("en", "ru"):
        book = notebook(name, lang)
        for cell in book.cells:
            cell.source = (
                re.sub(r"(?m)^GAMES = \d+$", "GAMES = 8", cell.source)
                .replace("jobs=-1", "jobs=1")
                .replace('"jobs": -1', '"jobs": 1')
            )
        if name == "12-for-teachers":
            book.cells.insert(0, nbformat.v4.new_code_cell(SHORT_RUNGS))
        book.cells.append(nbformat.v4.new_code_cell(NO_PANEL_FAILED))
        nbformat.write(book, f"{lang}.ipynb")
    Path("unstable.cfg").write_text(UNSTABLE)
    options = ["--nbval-lax", "--nbval-current-env", "--nbval-sanitize-with", "unstable.cfg", "-p", "no:cacheprovider"]
    shutil.copy(ROOT / "tests/browser/kernel_sockets.py", "conftest.py")
    done = subprocess.run([sys.executable, "-m", "pytest", *options, "en.ipynb", "ru.ipynb"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-5000:]
