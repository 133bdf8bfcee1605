"""Playing together in real browsers. Everything listens and connects on the loopback."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
import webkit
from devices import until
from driver import QUIET_MS, free_port, run_axe, wait_until
from helpers import ROOT, tiny_edition
from relay import relaying
from room_pages import (
    HAND,
    PHONE,
    find_mover,
    play,
    running,
    sit,
    snapshot,
    wait_for_lost,
    wait_for_text,
)

from dynasty_nb import playtests
from dynasty_nb.workspace import Workspace

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600, func_only=True)]


def survive_a_reload_and_a_cut(pages, reloaded, cut_off, relay):
    before = snapshot(pages)
    reloaded.reload()
    assert snapshot(pages) == before and all(hand for _, hand in before)
    while find_mover(pages) is cut_off:
        play(pages, 1)
    relay.cut()
    cut_off.evaluate("() => dispatchEvent(new Event('online'))")  # it then checks at once, as when a phone wakes
    play([page for page in pages if page is not cut_off], 1)
    wait_for_lost(cut_off)
    relay.mend()
    wait_for_lost(cut_off, False)
    play(pages, 3)


def through(relay, link):
    return link.replace(f":{relay.target}/", f":{relay.port}/")


def test_three_browsers_play_a_whole_game_from_the_command(open_page, tmp_path):
    Workspace.current().preferences.update(pace=0)
    port = free_port()
    with webkit.webkit_page(tmp_path / "webkit", 390, 664) as anna, relaying(port) as relay:
        with running(tmp_path, "host", "--dir=notebooks", "--address=127.0.0.1", f"--port={port}", "--lang=en") as (
            process,
            link,
            own_link,
        ):
            screen = open_page(own_link + "#screen")
            olga = open_page(through(relay, link), locale="ru-RU", **PHONE)
            igor = open_page(link, locale="en-US")
            anna.goto(link)
            pages = [olga, igor, anna]
            for seat, (page, name) in enumerate(zip(pages, ("Ольга", "<i>Igor</i>", "Anna"), strict=True)):
                sit(page, name, seat)
            wait_for_text(screen, "<i>Igor</i>")
            assert "key" not in screen.url and link in screen.inner_text(".dy-invitation")
            igor.click(".dy-start")
            play(pages, 7)
            assert olga.evaluate(
                "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
            ) == [390, 664]
            survive_a_reload_and_a_cut(pages, anna, olga, relay)
            before = snapshot(pages)
            process.kill()
            wait_for_lost(anna)
        with running(tmp_path, "host", "--dir=notebooks", "--address=127.0.0.1", "--lang=en") as (_, same_link, _):
            for page in pages:
                wait_for_lost(page, False)
            assert same_link == link and snapshot(pages) == before
            play(pages)
            wait_for_text(olga, "Разобрать")
            screen.wait_for_selector(".dy-victor")
            assert not screen.evaluate(HAND) and anna.script_errors() == []
    assert len(playtests().frame) == 1


CELL = """\
import os
from pathlib import Path
from dynasty_nb import BANK, Rules, host, rule

@rule("trick", en="Alms", ru="Милостыня")
def alms(table, winner):
    "The winner gets 7 coins."
    table.pay(BANK, winner, 7)

Path("pid").write_text(str(os.getpid()))
room = host(["You", "Olga", "Anna"], Rules(extras=[alms]), "box.toml", address="127.0.0.1", port={port})"""
LONG_CELL = 'Path("busy").touch()\nwhile Path("busy").exists():\n    [n * n for n in range(1_000_000)]'
BLOCKING_CELL = "import ctypes; ctypes.PyDLL(None).sleep(3);  # this call keeps the interpreter's lock"


def test_three_browsers_play_a_whole_game_from_a_cell_with_its_own_rule(start, open_page, tmp_path):
    Workspace.current().preferences.update(pace=0)
    settings = tmp_path / "config/lab/user-settings/@jupyter-widgets/jupyterlab-manager/plugin.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"saveState": true}')
    port, folder = free_port(), tmp_path / "Мои блокноты"
    screen = start("--lang=en", height=900)
    lab = screen.page
    tiny_edition(4).save(folder / "box.toml")
    screen.run(tmp_path, CELL.format(port=port), "'long'", "'blocking'", "'result'")
    link = lab.inner_text(".dy-room-link")
    with webkit.webkit_page(tmp_path / "webkit", 390, 664) as anna, relaying(port) as relay:
        olga = open_page(through(relay, link), locale="ru", **PHONE)
        anna.goto(link)
        wait_for_text(olga, "Милостыня")
        sit(olga, "", 1)
        sit(anna, "", 2)
        screen.run_cell("def alms")
        wait_for_text(lab, "Anna connected")
        screen.command("docmanager:save")
        saved = (folder / "scratch.ipynb").read_text("utf-8")
        assert "dy-room-row" in str(json.loads(saved)["metadata"]["widgets"]) and urlsplit(link).path[1:-1] not in saved
        screen.click(lab.locator(".dy-start"))
        pages = [lab, olga, anna]
        play(pages, 4)
        screen.run_cell("'long'", LONG_CELL)
        until((folder / "busy").exists)
        play([olga, anna], 2)
        (folder / "busy").unlink()
        screen.run_cell("'blocking'", BLOCKING_CELL)
        screen.cell("ctypes").get_by_text("is holding up the room").wait_for()
        survive_a_reload_and_a_cut(pages, olga, olga, relay)
        before = snapshot(pages)
        psutil.Process(int((folder / "pid").read_text())).kill()
        wait_for_lost(anna)
        lab.click(".jp-Dialog .jp-mod-accept")
        screen.wait_for_kernel()
        screen.run_cell("def alms")
        for page in pages:
            wait_for_lost(page, False)
        assert snapshot(pages) == before
        play(pages)
        wait_for_text(anna, "Alms")
        assert anna.script_errors() == []
    screen.run_cell(
        "'result'", "from dynasty_nb import playtests\nprint('over:', room.game.over, len(playtests().frame))"
    )
    wait_for_text(lab, "over: True 1")


def test_invite_in_the_app_the_turns_signals_and_accessibility(open_app, open_page):
    app = open_app("play", "--address=127.0.0.1", lang="ru").page
    app.wait_for_timeout(QUIET_MS)
    app.click(".dy-invite")
    olga = open_page(app.inner_text(".dy-room-link"), **PHONE)
    assert run_axe(app) == [] and olga.wait_for_selector(".dy-sit-1") and run_axe(olga) == []
    sit(olga, "Olga", 1)
    olga.evaluate("""() => {
      window.signals = [];
      navigator.vibrate = () => signals.push("vibration");
      OscillatorNode.prototype.start = () => signals.push("sound");
      OscillatorNode.prototype.stop = () => {};
    }""")
    olga.click(".dy-signal-vibration")
    wait_until(olga, "() => signals.length")
    app.click(".dy-start")
    play([app, olga], 1)
    assert find_mover([app, olga]) is olga and olga.title() == "● Your turn · Dynasty" and "●" not in app.title()
    assert olga.evaluate("() => signals") == ["vibration"] * 2 and run_axe(olga) == []
    for name in ("room_details", "signal-sound", "back"):
        olga.click(f".dy-{name}")
    play([app, olga], 1)
    olga.evaluate("() => signals.length = 0")
    play([app, olga], 1)
    assert find_mover([app, olga]) is olga and olga.evaluate("() => signals") == ["sound"]
    late = open_page(olga.url)
    late.fill(".dy-own-name input", "Boris")
    late.press(".dy-own-name input", "Enter")
    late.wait_for_selector(".dy-table")
    app.reload()
    wait_until(app, f"() => ({HAND})().length === 5")


@contextmanager
def running_nginx(folder, port, room_port):
    """With the manual's own lines, and a certificate of its own."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        assert not os.environ.get("CI"), "CI must have nginx and openssl"
        pytest.skip("no nginx or no openssl")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1 -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    manual = (ROOT / "docs/playing-together.md").read_text("utf-8")
    location = re.search(r"(?s)```nginx\n(.*?)```", manual)[1].replace("8930", str(room_port))
    places = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location}"
    http = f"http {{ {places} server {{ {server} }} access_log off; }}"
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid nginx.pid; events {{}} {http}")
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            yield
        finally:
            process.terminate()


def test_a_game_behind_nginx_with_https_under_a_path(open_page, tmp_path):
    port, room_port = free_port(), free_port()
    public_url = f"https://localhost:{port}/dynasty"
    arguments = [f"--port={room_port}", f"--public-url={public_url}", "--players=2"]
    with (
        running_nginx(tmp_path, port, room_port),
        running(tmp_path, "host", "--dir=notebooks", *arguments) as (process, link, own_link),
    ):
        listening = [each.laddr for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
        assert link.startswith(public_url + "/") and listening == [("127.0.0.1", room_port)]
        pages = [open_page(each, ignore_https_errors=True) for each in (own_link, link[:-1])]
        assert pages[0].inner_text(".dy-room-link") == link == pages[1].url
        for seat, page in enumerate(pages):
            sit(page, "Olga", seat)
        pages[0].click(".dy-start")
        play(pages, 3)
        before = snapshot(pages)
        pages[1].reload()
        (cookie,) = pages[1].context.cookies()
        assert snapshot(pages) == before and cookie["secure"] and cookie["path"] == urlsplit(link).path[:-1]
        for name in ("room_details", "close-room", "confirm-yes"):
            pages[0].wait_for_timeout(QUIET_MS)
            pages[0].click(f".dy-{name}")
        wait_for_text(pages[1], "The room has been closed")
        assert process.wait(30) == 0
