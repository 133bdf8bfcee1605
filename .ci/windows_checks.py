"""What `.ci/wine` checks with real processes. It runs in the environment that `tools/run.py` has made there."""

import asyncio
import json
import locale
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from devices import Party, lift_rate_limit, until
from helpers import ROOT, hand_in
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from dynasty_nb import host, simulate

RUN = [Path(sys.base_prefix, "python.exe"), ROOT / "tools/run.py"]
PACKAGE_FILE = str(ROOT / "dynasty_nb/__init__.py")


@pytest.fixture(autouse=True)
def in_another_folder(tmp_path, monkeypatch):
    assert sys.platform == "win32" and locale.getencoding() == "cp1251" and "Иван" in ROOT.parts
    monkeypatch.chdir(tmp_path)


def test_a_parallel_simulation_gives_the_same_games():
    measures = {"process": lambda _: __import__("os").getpid()}
    alone, shared = (simulate(8, jobs=jobs, measures=measures, progress=False).frame for jobs in (1, 2))
    assert set(alone.pop("process")).isdisjoint(shared.pop("process")) and alone.equals(shared)


def test_a_room_is_played_in_and_opens_again_at_its_link(monkeypatch):
    lift_rate_limit(monkeypatch)
    party = Party(address="127.0.0.1").play(4)
    party.room.suspend()
    party.hosted._server.wait_until_stopped()
    again = host(3, address="127.0.0.1")
    assert again.url == party.hosted.url and party.guests[1].connect().move().moves_shown == 5
    again.close()


def test_a_notebook_is_graded_by_the_checkouts_code_and_the_marks_are_piped_as_utf8():
    is_ours = f"import dynasty_nb; assert dynasty_nb.__file__ == {PACKAGE_FILE!r}"
    answer = 'from dynasty_nb.teach.exercises import check; check("held_moscow", "5/36")'
    hand_in("9 А/Даша.ipynb", f"{is_ours}\n{answer}")
    for name in ("dynasty_nb", "nbformat"):
        Path(f"{name}.py").write_text("raise SystemExit('imported from the current folder')")
    said = subprocess.check_output([*RUN, "grade", f'"{Path("9 А").absolute()}"'], encoding="utf-8")
    assert re.search("Даша +–+✓", said), said
    assert re.search("Даша;+1;+1;", Path("9 А/marks.csv").read_text(encoding="utf-8-sig"))


async def evaluate_in_jupyterlab(origin, token, expression):
    async def fetch(path, **options):
        request = {"headers": {"Authorization": f"token {token}"}, "request_timeout": 120, **options}
        return (await AsyncHTTPClient().fetch(origin + path, **request)).body

    try:
        assert b"JupyterLab" in await fetch("/lab")
        assert json.loads(await fetch("/api/contents/ru/01-tutorial.ipynb"))["content"]["cells"]
        kernel = json.loads(await fetch("/api/kernels", method="POST", body='{"path": "ru"}'))["id"]
        channel = await websocket_connect(f"ws{origin[4:]}/api/kernels/{kernel}/channels?token={token}")
        header = {"msg_id": "1", "msg_type": "execute_request", "session": "1", "username": "", "version": "5.3"}
        content = {"code": "import dynasty_nb", "silent": False, "user_expressions": {"value": expression}}
        request = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}
        await channel.write_message(json.dumps(request))
        while (reply := json.loads(await channel.read_message()))["msg_type"] != "execute_reply":
            pass
        channel.close()
        return reply["content"]["user_expressions"]["value"]["data"]["text/plain"]
    finally:
        await fetch("/api/shutdown", method="POST", body="")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_jupyterlab_serves_the_checkouts_notebooks_and_its_kernel_runs_the_checkouts_code():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    with subprocess.Popen([*RUN, "--no-browser"], **pipes) as server:
        said = ""
        while not (link := re.search(r"(http://127\.0\.0\.1:\d+)/\S*token=(\w+)", said)):
            said += (line := server.stdout.readline())
            assert line, said
        threading.Thread(target=server.stdout.read, daemon=True).start()
        until(lambda: is_listening(int(link[1].rpartition(":")[2])), 120)  # Jupyter prints its link before that
        assert asyncio.run(evaluate_in_jupyterlab(*link.groups(), "dynasty_nb.__file__")) == repr(PACKAGE_FILE)
        assert server.wait() == 0 and str(ROOT / "notebooks") in said
