"""`dynasty site --serve`, with a build of a few small files."""

import asyncio
import mimetypes
import re
import signal
import socket
from pathlib import Path

import pytest
from tornado.httpclient import AsyncHTTPClient

from dynasty_nb import Rules, cli
from dynasty_nb.server import serving
from dynasty_nb.website.build import site
from dynasty_nb.website.build.site_folder import SiteFolder

TYPES = {
    "index.html": "text/html",
    "lite/index.html": "text/html",
    "lite/a.js": "text/javascript",
    "b.mjs": "text/javascript",
    "c.wasm": "application/wasm",
    "d.css": "text/css",
    "e.json": "application/json",
    "f.svg": "image/svg+xml",
    "g.bin": "application/octet-stream",
}


@pytest.fixture
def builds(monkeypatch):
    """The club of each build that has been made."""
    clubs = []

    def build(club, *_):
        clubs.append(club)
        return {name: name.encode() for name in [*TYPES, *(["club-kit.en.pdf"] if club.files else [])]}

    monkeypatch.setattr(site, "_check_tools", lambda: None)
    monkeypatch.setattr(site, "package_files", lambda: {"code.py": b"1"})
    monkeypatch.setattr(site, "build_site_files", build)
    return clubs


@pytest.fixture
def serve(builds, monkeypatch, capsys):
    """Runs the command, lets `visit` fetch from the printed link, and then stops it as Ctrl+C does."""
    serve_until_stopped = serving.serve_until_stopped
    handlers = {}
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)

    def run(*options, visit=lambda _: asyncio.sleep(0)):
        async def serve_and_visit(*arguments):
            server = asyncio.create_task(serve_until_stopped(*arguments))
            await asyncio.sleep(0)
            (link,) = re.findall(r"http://127\.0\.0\.1:\d+/", capsys.readouterr().out)
            await visit(lambda name: AsyncHTTPClient().fetch(link + name, raise_error=False))
            handlers[signal.SIGINT]()
            await server

        monkeypatch.setattr(serving, "serve_until_stopped", serve_and_visit)
        return cli.main(["site", "--serve", "--no-browser", "--port=0", *options])

    return run


def test_files_get_their_types_whatever_the_registry_says(serve, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))

    async def visit(fetch):
        for name, kind in TYPES.items():
            response = await fetch(name)
            assert (response.body, response.headers["Content-Type"].split(";")[0]) == (name.encode(), kind)
        for folder, page in (("?lang=ru", b"index.html"), ("lite/", b"lite/index.html"), ("lite", b"lite/index.html")):
            assert (await fetch(folder)).body == page

    assert serve(visit=visit) == 0


def test_only_the_latest_builds_files_are_served(serve):
    Path("site/.git").mkdir(parents=True)
    for name in ("site/marks.csv", "site/.git/config", "outside.txt"):
        Path(name).write_text("private")

    async def visit(fetch):
        for name in ("marks.csv", ".git/config", "../outside.txt", "lite/../marks.csv", ".dynasty-site.json", "new.js"):
            assert (await fetch(name)).code == 404
        SiteFolder(Path("site")).write({"index.html": b"new", "new.js": b"new"})
        assert (await fetch("")).body == (await fetch("new.js")).body == b"new"

    assert serve(visit=visit) == 0


def test_a_site_is_built_only_if_it_is_not_up_to_date(serve, builds, monkeypatch):
    assert cli.main(["site"]) == serve() == 0 and len(builds) == 1
    Path("site/b.mjs").unlink()
    assert serve() == serve() == 0 and len(builds) == 2
    monkeypatch.setattr(site, "package_files", lambda: {"code.py": b"2"})
    assert serve() == 0 and len(builds) == 3
    for gift in (5, 5, 6):
        Rules(gift=gift).save("ours.toml")
        assert serve("--rules=ours.toml") == 0
    assert [club.rules.gift for club in builds[3:]] == [5, 6]


def test_a_clubs_site_is_not_replaced_by_serving_it(serve, builds, capsys):
    Rules(gift=5).save("ours.toml")
    assert cli.main(["site", "--rules=ours.toml"]) == 0
    assert serve() == 1 and "give the same --edition and --rules" in capsys.readouterr().err and len(builds) == 1


def test_a_port_that_is_taken_is_reported_before_the_build(serve, builds, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert serve(f"--port={taken.getsockname()[1]}") == 1
    assert "is in use" in capsys.readouterr().err and not builds
