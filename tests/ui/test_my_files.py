"""The Files tab, and what the panels do differently on a website."""

import base64
import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, move, pick, table_in, words
from helpers import SAMPLES, examples

from dynasty_nb import DynastyError, Edition, Game, Rules, rule, ui
from dynasty_nb.ui.panels.app.model import AppModel
from dynasty_nb.ui.panels.app.panel import AppPanel
from dynasty_nb.ui.widgets.context import Context
from dynasty_nb.workspace import Workspace, file_watcher
from dynasty_nb.workspace.autosaves import Autosaves


def sample(name):
    return (SAMPLES / name).read_bytes()


def upload(app, **files):
    click(app, "tab-files")
    when = datetime.now(UTC)
    find(app, "upload").value = [
        {"name": name, "type": "", "size": len(content), "content": memoryview(content), "last_modified": when}
        for name, content in files.items()
    ]
    return words(app, "note")


def downloaded(app, kind):
    click(app, "tab-files")
    name, content = re.search(r'download="(.*?)".*?base64,(.*?)"', find(app, f"download-{kind}").value).groups()
    return name, base64.b64decode(content)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((f"save-{number}.json", "games") for number in (1, 2)),
        ("agreement-1.toml", "agreement"),
        *((f"edition-{number}.{ending}", "boxes") for number in (1, 2) for ending in ("toml", "xlsx")),
        ("score-1.json", "score"),
    ],
)
def test_a_file_comes_back_byte_for_byte(name, kind):
    upload(app := ui.app(), **{name: sample(name)})
    assert downloaded(app, kind)[1] == sample(name) and "dy-alert" not in find(app, "note").value


def test_lessons_done_elsewhere_are_added_and_the_course_follows():
    (progress := Workspace.current().progress).mark_solved(["here"])
    click(app := ui.app(), "tab-learn")
    upload(app, **{"progress (1).json": sample("progress-1-whole.json")})
    assert progress.solved() == {"here", *json.loads(sample("progress-1-whole.json"))["solved"]}
    click(app, "tab-learn")
    assert find_all(app, "done")


def test_a_game_can_be_resumed_and_is_not_doubled():
    for _ in range(2):
        upload(app := ui.app(), **{"game.json": sample("save-1.json")})
    click(app, "tab-play")
    (resume,) = find_all(app, "resume")
    resume.click()
    assert find_all(app, "table") and "60 moves" not in words(app)


def test_an_agreement_in_the_way_is_kept_in_both_languages(tmp_path, monkeypatch):
    for lang in ("ru", "en"):
        Rules(gift=5).save(tmp_path / lang / "agreement.toml")
    monkeypatch.chdir(tmp_path / "en")
    assert "agreement.backup-1.toml" in upload(ui.app(), **{"agreement (2).toml": b"gift = 70"})
    assert [Rules.load(tmp_path / lang / "agreement.toml").gift for lang in ("en", "ru")] == [70, 70]
    assert Rules.load("agreement.backup-1.toml").gift == 5


@pytest.mark.parametrize(
    ("name", "kept_as"),
    [
        ("agreement.toml", "other-agreement.toml"),
        ("box.toml.txt", "box.toml"),
        ("../../.box.toml", "box.toml"),
        ("C:\\Мои игры\\<i>.toml", "<i>.toml"),
    ],
)
def test_a_box_lands_among_the_boxes_whatever_it_is_called(name, kept_as):
    assert f"The box {kept_as} can" in upload(ui.app(), **{name: sample("edition-1.toml")})
    assert list(Workspace.current().editions.by_label()) == [kept_as] and not Path("agreement.toml").exists()


def test_a_draft_travels_with_its_box_to_an_editor_that_is_already_open(tmp_path, monkeypatch):
    Edition.short().save("ours.toml")
    find(ui.editor("ours.toml"), "field-en").value = "Kitezh"
    name, draft = downloaded(ui.app(), "drafts")
    box = Path("ours.toml").read_bytes()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("DYNASTY_HOME", str(elsewhere / "home"))
    click(app := ui.app(), "tab-editor")
    upload(app, **{name: draft, "ours.toml": box})
    click(app, "tab-editor")
    click(app, "other-draft", "ours.toml")
    click(app, "resume")
    assert find(app, "field-en").value == "Kitezh"


def test_a_game_that_needs_a_cells_rule_is_kept_for_a_notebook():
    @rule("end")
    def idle(table):
        """Changes nothing."""

    Game(rules=Rules(extras=[idle])).save("sent/mine.json")
    assert "open it in a notebook" in upload(ui.app(), **{"mine.json": Path("sent/mine.json").read_bytes()})
    assert Game.load("mine.json", extras=[idle]).rules.extras


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("photo.png", b"\x89PNG\0\1", "photo.png: This is not a Dynasty file"),
        ("other.json", b'{"cells": []}', "other.json: This is not a Dynasty file"),
        ("list.txt", "молоко, хлеб".encode(), "list.txt: This is not a Dynasty file"),
        ("rules.txt", b"gift = [", "rules.txt: Line 1 is not valid TOML"),
        ("empty.toml", b"", "empty.toml: The file is empty"),
        ("cut.json", sample("save-1.json")[:900], "cut.json: "),
        ("altered.json", sample("save-1.json").replace(b'"seed"', b'"Seed"'), "altered.json: "),
        ("newer.json", b'{"format": 9, "solved": []}', "newer.json: "),
        ("rules.toml", b"gift = -1", "rules.toml: "),
        ("score.json", b'{"entries": []}', "score.json: "),
        ("huge.toml", b"#" * 5_000_001, "over the limit"),
        ("x" * 300 + ".toml", b"gift = 1", "too long"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_its_name_and_holds_up_no_other(name, content, told, tmp_path):
    note = upload(ui.app(), **{name: content, "p.json": sample("progress-1.json")})
    assert told in note and "have been added" in note and "/tmp" not in note
    assert [path.name for path in tmp_path.rglob("*") if path.is_file() and path.name != ".lock"] == ["progress.json"]


def test_on_a_site_the_clubs_box_and_agreement_are_where_forms_start(on_a_site):
    app = ui.app()
    for tab in ("play", "agreement", "referee"):
        click(app, f"tab-{tab}")
        assert find(app, "box").value == "club.toml"
    click(app, "tab-editor")
    assert find(app, "path").value == "club.toml"
    click(app, "tab-play")
    click(app, "start")
    assert table_in(app).game.rules.gift == 33


def test_on_a_site_the_home_tab_offers_the_score_kept_with_the_clubs_box(on_a_site):
    upload(app := ui.app(), **{"score.json": sample("score-1.json")})
    click(app, "tab-home")
    assert find_all(app, "resume-score")


def test_on_a_site_the_lab_and_own_pdfs_say_how_to_install(on_a_site):
    app = ui.app()
    click(app, "place-workshop")
    assert find_all(app, "tab-print") and not find_all(app, "tab-lab")
    app.navigate("lab")
    for clicks in ([], ["tab-print"], ["tab-editor", "print_this"]):
        for name in clicks:
            click(app, name)
        assert "matplotlib" in words(app) and "pip install https://club.test/<game>/dynasty.whl" in words(app)
    assert re.findall(r'href=".*?/&lt;game&gt;/(.*?)"', markup(app)) == ["club-kit.en.pdf", "kit.en.pdf"]


def test_on_a_site_a_file_that_the_browser_would_lose_is_refused(on_a_site, tmp_path):
    for path in (tmp_path / "lost.toml", "../../lost.toml"):
        with pytest.raises(DynastyError, match=r"would not keep.*such as lost\.toml"):
            Rules().save(path)
    Rules().save("kept/rules.toml")
    assert downloaded(ui.app(), "others")[0] == "rules.toml"


def test_an_earlier_download_of_a_game_does_not_take_the_place_of_the_game_itself():
    click(app := ui.app(), "tab-play")
    click(app, "start")
    move(app)
    name, earlier = downloaded(app, "games")
    click(app, "tab-play")
    move(app)
    assert "has been played further" in upload(app, **{name: earlier})
    (saved,) = Workspace.current().autosaves.recent()
    assert Game.load(saved.path).moves == table_in(app).game.moves
    saved.path.unlink()
    assert "is now among your saved games" in upload(app, **{name: earlier})


def test_on_a_site_a_file_is_deleted_only_as_it_was_seen(on_a_site):
    move(table := ui.play(2, pace=0))
    click(app := ui.app(), "tab-files")
    assert not find_all(app, "delete-agreement") and not find_all(app, "delete-boxes")
    click(app, "delete-games")
    move(table)
    click(app, "delete-yes")
    assert "was not deleted" in words(app, "alert") and Workspace.current().autosaves.recent()
    click(app, "delete-games")
    click(app, "delete-yes")
    assert not Workspace.current().autosaves.recent() and not find_all(app, "files-games")


def test_on_a_site_the_clubs_file_can_be_had_back(on_a_site):
    click(app := ui.app(), "tab-files")
    assert not find_all(app, "back-to-club")
    upload(app, **{"mine.toml": b"gift = 1"})
    click(app, "back-to-club")
    assert Rules.load("agreement.toml").gift == 33 and base64.b64encode(b"gift = 1").decode() in markup(app)


def test_on_a_site_a_game_from_the_notebook_leads_back_there(on_a_site):
    move(ui.play(rules=Rules(extras=[examples()["plague"]]), pace=0))
    app = ui.app()
    for step in ("tab-play", "all-saves", "open-save"):
        click(app, step)
    assert "(plague). Open “Change a rule”" in words(app, "alert") and "/" not in words(app, "alert")
    assert words(app, "alert").startswith("This needs rules")


def test_the_app_builds_only_the_tab_that_a_link_names_and_falls_back_to_home():
    app = AppPanel(Context("en", Workspace.current()), AppModel(), "learn/tax")
    assert [name for name, slot in app._pages.items() if slot.panel] == ["learn"] and "Lesson 8" in words(app)
    Path("my-box.toml").write_text("cities = [")
    app = AppPanel(Context("en", Workspace.current()), AppModel(), "editor")
    assert "my-box.toml" in words(app, "alert") and find_all(app, "place-play") and find_all(app, "tab-files")


def test_the_list_of_games_is_read_once_and_only_when_the_tab_is_opened(monkeypatch):
    app = ui.app()
    calls, recent = [], Autosaves.recent
    monkeypatch.setattr(Autosaves, "recent", lambda autosaves: calls.append(autosaves) or recent(autosaves))
    click(app, "tab-files")
    assert len(calls) == 1
    Game(3).save(Workspace.current().autosaves.create().path)
    click(app, "tab-home")
    assert not app._pages["files"].panel._groups["games"]._files
    click(app, "tab-files")
    assert len(find_all(app, "download-games")) == 1


def test_only_kinds_with_files_are_shown_and_a_long_list_comes_in_parts():
    click(app := ui.app(), "tab-files")
    assert "Nothing here yet" in words(app) and not find_all(app, "file-group")
    for name in "abcde":
        Path(f"{name}.toml").write_bytes(sample("edition-1.toml"))
    upload(app, **{"photo.png": b"?"})
    assert len(find_all(app, "file-group")) == 1 and len(find_all(app, "file-row")) == 3
    assert "Nothing here yet" not in words(app)
    click(app, "more-boxes", "2 left")
    click(app, "delete-boxes", "d.toml")
    assert "Delete “d.toml” for good?" in words(app) and "referee" not in words(app)
    click(app, "delete-no")
    click(app, "delete-boxes", "e.toml")
    click(app, "delete-yes")
    assert [path.stem for path in sorted(Path().glob("*.toml"))] == list("abcd") and not find_all(app, "delete-yes")
    assert "photo.png" not in words(app) and not (Workspace.current().home / "score-boxes").exists()


def test_a_deleted_agreement_does_not_come_back_from_the_other_language(tmp_path, monkeypatch):
    for lang in ("ru", "en"):
        Rules(gift=5).save(tmp_path / lang / "agreement.toml")
    monkeypatch.chdir(tmp_path / "en")
    app = ui.app()
    for step in ("tab-files", "delete-agreement", "delete-yes"):
        click(app, step)
    assert not list(tmp_path.glob("*/agreement.toml")) and "Nothing here yet" in words(app)


def app_with_a_score_in_kiev():
    Edition.short().with_city("kiev", en="Kiev", good="honey", routes=["chernigov"]).save("ours.toml")
    click(app := ui.app(), "tab-referee")
    pick(app, "box", "ours.toml")
    for city in ("Kiev", "Tver", "Pskov"):
        click(app, "city", city)
    click(app, "winner")
    click(app, "won-action", "Treasure")
    return app


def test_deleting_the_referees_box_says_so_and_the_score_goes_on_with_a_copy():
    app = app_with_a_score_in_kiev()
    for step in ("tab-files", "delete-boxes"):
        click(app, step)
    assert "Player 1, Player 2" in words(app) and "tricks played: 1. The score is safe" in words(app)
    click(app, "delete-yes")
    assert not Path("ours.toml").exists() and not find_all(app, "files-boxes")
    for each in (app, ui.app()):
        click(each, "tab-referee")
        assert not words(each, "alert") and "Kiev: Player 1" in markup(each) and "goes on with a copy" in words(each)
    click(app, "winner")
    click(app, "won-action", "Merchant")
    assert words(app, "score-coins").startswith("● 450 Player 1")
    click(app, "new_game")
    assert "copy" not in words(app) and not find_all(app, "city", "Kiev") and not words(app, "alert")
    click(app, "undo")
    assert words(app, "score-title") == "Trick 3" and "Kiev: Player 1" in markup(app)


def test_another_box_under_the_name_of_the_referees_deleted_one_asks_first():
    app = app_with_a_score_in_kiev()
    for step in ("tab-files", "delete-boxes", "delete-yes"):
        click(app, step)
    upload(app, **{"ours.toml": sample("edition-1.toml")})
    assert "the players lose 1 city that" in words(app) and not Path("ours.toml").exists()
    click(app, "tab-editor")
    find(app, "path").value = "ours.toml"
    click(app, "save")
    assert "the players lose 1 city that" in words(app) and not Path("ours.toml").exists()
    click(app, "replace")
    assert "kiev" not in Edition.load("ours.toml").cities


def test_replacing_the_referees_box_asks_first_and_holds_up_no_other_file():
    app = app_with_a_score_in_kiev()
    ours = Path("ours.toml").read_bytes()
    assert "The box ours.toml can" in upload(app, **{"ours.toml": ours})
    for answer, content in (("no", ours), ("yes", sample("edition-1.toml"))):
        assert "have been added" in upload(
            app, **{"ours.toml": sample("edition-1.toml"), "p.json": sample("progress-1.json")}
        )
        assert "the players lose 1 city that" in words(app) and Path("ours.toml").read_bytes() == ours
        click(app, f"replace-{answer}")
        assert Path("ours.toml").read_bytes() == content and not find_all(app, "replace-yes")
    click(app, "tab-referee")
    assert words(app, "score-coins").startswith("● 400") and Path("ours.backup-1.toml").read_bytes() == ours


def test_the_editor_asks_before_it_saves_away_a_city_that_is_held_in_a_score():
    app_with_a_score_in_kiev()
    editor = ui.editor("ours.toml")
    for city, is_asked in (("Ustyug", False), ("Kiev", True)):
        click(editor, "city", city)
        for step in ("remove", "save"):
            click(editor, step)
        assert ("the players lose 1 city that" in words(editor, "note")) == is_asked
        assert (city.lower() in Edition.load("ours.toml").cities) == is_asked
    click(editor, "replace")
    assert "kiev" not in Edition.load("ours.toml").cities and "kiev" in Edition.load("ours.backup-1.toml").cities


def test_the_editors_notices_go_with_their_files():
    Edition.short().save("ours.toml")
    click(ui.editor("ours.toml"), "save")
    Path("ours.toml").write_text("cities = [")
    Edition.short().save("my-other.toml")
    editor = ui.editor()
    assert "ours.toml" in words(editor, "warning")
    click(editor, "open")
    find(editor, "path").value = "my-other.toml"
    click(editor, "save")
    assert find_all(editor, "replace") and find_all(editor, "open-box", "my-other")
    for name in ("ours.toml", "my-other.toml"):
        Path(name).unlink()
    file_watcher.notify_listeners()
    assert ".toml" not in words(editor) and not find_all(editor, "replace") and not find_all(editor, "open-box")
