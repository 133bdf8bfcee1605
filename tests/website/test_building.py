"""`dynasty site`, as far as it goes with no network. The browser tests build the whole site."""

import json
import re
import subprocess
import sys
from html import unescape
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote

import pytest
from clicks import move, words
from helpers import ROOT, SAMPLES, notebook

from dynasty_nb import DynastyError, Edition, Rules, cli, use_language
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.ui.panels.app.tabs import TABS
from dynasty_nb.ui.widgets.panel import Panel
from dynasty_nb.website.build import downloads
from dynasty_nb.website.build.club import read_club
from dynasty_nb.website.build.front_page import build_front_page
from dynasty_nb.website.build.jupyterlite import build_notebook, notebook_url
from dynasty_nb.website.build.navigation import list_places
from dynasty_nb.website.build.notebook_pages import PAGES, build_notebook_pages
from dynasty_nb.website.build.site_folder import CHECKSUMS_NAME, SiteFolder
from dynasty_nb.website.build.wheel import build_wheel

both_languages = pytest.mark.parametrize("lang", ["en", "ru"])


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """What the command says when it fails. It must leave no folder behind."""
    monkeypatch.setenv("DYNASTY_CACHE", str(tmp_path / "cache"))

    def said(*options):
        assert cli.main(["site", *options]) == 1 and not Path("site").exists()
        return capsys.readouterr().err

    return said


def programs(monkeypatch, *names):
    monkeypatch.setattr(downloads.shutil, "which", lambda name: name if name in names else None)


def answering(monkeypatch, **exit_codes):
    def run(command, **_):
        name = "npm" if command[0] == "npm" else "pip"
        return subprocess.CompletedProcess(command, exit_codes[name], "", f"{name}: no route\n")

    programs(monkeypatch, "node", "npm")
    monkeypatch.setattr(downloads.subprocess, "run", run)


@pytest.mark.parametrize(("present", "missing"), [((), "node"), (("node",), "npm")])
def test_a_missing_program_is_named(refusal, monkeypatch, present, missing):
    programs(monkeypatch, *present)
    assert f"“{missing}” was not found. Install it" in refusal()


def test_a_missing_extra_is_named(refusal, monkeypatch):
    def version(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", version)
    assert 'pip install ".[site]"' in refusal()


@pytest.mark.parametrize(
    ("npm", "pip", "told"),
    [(1, 0, "npm's registry.*npm: no route"), (0, 1, "package index.*pip: no route"), (0, 0, "pyodide.* is not what")],
)
def test_a_download_that_fails_or_is_not_the_pinned_one_is_told(refusal, monkeypatch, tmp_path, npm, pip, told):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / f"pyodide-{downloads.load_pins()['npm']['pyodide'][0]}.tgz").write_bytes(b"something else")
    answering(monkeypatch, npm=npm, pip=pip)
    assert re.search(told, refusal(), re.DOTALL)


@pytest.mark.parametrize(
    ("content", "told"),
    [('extras = ["plague"]', "--rules variant.py"), ("gift = -1", "gift"), ("hand_size = 30", "cards")],
)
def test_an_agreement_that_visitors_could_not_play_is_refused(refusal, content, told):
    Path("ours.toml").write_text(content)
    assert told in refusal("--rules=ours.toml")


def test_options_that_are_swapped_are_told_apart(refusal):
    assert "belongs after --edition, not after --rules" in refusal(f"--rules={SAMPLES / 'edition-1.xlsx'}")
    assert "belongs after --rules, not after --edition" in refusal(f"--edition={SAMPLES / 'agreement-1.toml'}")


def test_the_kits_other_options_are_refused():
    with pytest.raises(SystemExit):
        cli.main(["site", "--paper=A4"])


@pytest.mark.parametrize(
    ("name", "built_in"), [("Клуб.toml", "Клуб.toml"), ("box.txt", "box.toml"), ("my-box.toml", "club-box.toml")]
)
def test_a_clubs_box_goes_in_as_it_is_and_never_in_the_place_of_the_visitors_own(name, built_in):
    Path(name).write_bytes(content := (SAMPLES / "edition-1.toml").read_bytes())
    club = read_club(None, Path(name))
    assert (club.edition_file, club.files) == (built_in, {built_in: content})


def test_the_name_of_a_clubs_box_stays_text():
    Edition.from_data(Edition.short().to_data() | {"name": "<script>$x"}).save("box.toml")
    page = build_front_page("scripts", read_club(None, Path("box.toml")))["index.html"].decode()
    assert "“&lt;script&gt;$x”" in page


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != CHECKSUMS_NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_build_replaces_the_last_and_leaves_all_else():
    SiteFolder(out := Path("out")).write({"index.html": b"1", "old/script.js": b"1", "edited.txt": b"1"})
    for name in ("CNAME", "edited.txt"):
        (out / name).write_bytes(b"mine")
    SiteFolder(out).write({"index.html": b"2", "new/script.js": b"2"})
    assert contents(out) == {"index.html": b"2", "new/script.js": b"2", "CNAME": b"mine", "edited.txt": b"mine"}
    assert not (out / "old").exists()


@pytest.mark.parametrize("was_built", [False, True])
def test_a_page_of_the_users_is_never_replaced(was_built):
    SiteFolder(out := Path("out")).write({"index.html": b"1"} if was_built else {})
    (out / "index.html").write_bytes(b"mine")
    with pytest.raises(DynastyError, match=r"index\.html\. Move them away"):
        SiteFolder(out).write({"index.html": b"2", "more.js": b"2"})
    assert contents(out) == {"index.html": b"mine"}


def test_a_record_that_names_files_elsewhere_deletes_none():
    SiteFolder(Path()).write({"precious.txt": b"1"})
    (out := Path("out")).mkdir()
    (out / CHECKSUMS_NAME).write_text(
        json.dumps({"../precious.txt": json.loads(Path(CHECKSUMS_NAME).read_text())["precious.txt"]})
    )
    SiteFolder(out).write({"index.html": b"1"})
    assert Path("precious.txt").exists()


@both_languages
def test_the_pages_to_read_have_every_plot_and_no_dead_link(lang):
    files = build_notebook_pages(ROOT / "notebooks")
    pages = {name.partition(".")[0]: files[name].decode() for name in files if name.endswith(f".{lang}.html")}
    ids = {name: set(map(unescape, re.findall(r' id="([^"]+)', page))) for name, page in pages.items()}
    for name, stem in (("tutorial", "01-tutorial"), ("disputes", "03-disputes")):
        plots = re.findall(r'src="(pictures/[^"]+)', pages[name])
        figures = [cell for cell in notebook(stem, lang).cells if cell.source.startswith("ui.plot_")]
        assert len(plots) == len(figures) > 5 and set(plots) <= set(files)
    places = set()
    for name, page in pages.items():
        assert not re.search(r'commandlinker|<script|href="[^"?]*\.ipynb|(src|href)="http|Run All|Выполнить все', page)
        assert not re.search("&lt;(div|table)", page)
        assert set(map(unquote, re.findall(r'href="#([^"]+)', page))) <= ids[name]
        assert all(id in ids[other] for other, id in re.findall(r'#read/(\w+)/([^"]+)', page))
        places |= set(re.findall(r'class="start" href="\./[^#]*#([^"]+)', page))
    lessons, disputes = (f"learn/{lesson.id}" for lesson in load_lessons()), (f"disputes/{id}" for id in SWITCHES)
    assert places == {*lessons, *disputes, "learn/test", "play/first", "agreement"}


def test_the_header_has_every_tab_that_runs_in_a_browser_and_knows_the_place_of_every_article():
    places = list_places("ru", is_front_page=True)
    urls = {link.url for place in places for link in place.links}
    tabs = {f"#{tab}" for tab in TABS if tab not in ("home", "lab")}
    assert urls == {*tabs, "#read/tutorial", "#read/disputes", notebook_url("ru")}
    assert {f"read/{name}" for name in PAGES.values()} <= {tab for place in places for tab in place.tabs}


@both_languages
def test_each_cell_of_the_notebook_runs_by_itself(lang):
    use_language(lang)
    tables = []
    for source in [cell["source"] for cell in build_notebook(lang)["cells"] if cell["cell_type"] == "code"]:
        steps, _, last = source.replace("games=500", "games=2").rpartition("\n")
        exec(steps, names := {"display": print})
        tables += [shown] if isinstance(shown := eval(last, names), Panel) else []
    for table in tables:
        for _ in range(8):
            move(table)
        assert table.game.rules != Rules() and not words(table, "alert")
    assert len(tables) == 3


@pytest.mark.slow
def test_the_wheel_on_the_site_installs_and_runs(tmp_path):
    name, content = build_wheel(ROOT / "notebooks")
    Path(name).write_bytes(content)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target=installed", name], check=True)
    code = """
from dynasty_nb import cli
from dynasty_nb.jupyter.notebook_upgrade import bundled_notebooks_dir
print(bundled_notebooks_dir())
cli.main(["guide"])
"""
    told = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], cwd="installed", encoding="utf-8")
    assert Path(told.splitlines()[0]).is_relative_to(tmp_path) and Path("installed/guide.ru.html").exists()
    assert list(Path("installed").glob("*/dynasty*")) and list(Path("installed").glob("*/notebooks/ru/01-*.ipynb"))
