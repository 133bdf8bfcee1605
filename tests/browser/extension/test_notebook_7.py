"""The wheel in an environment of its own, as a school would set one up: Notebook 7, ipykernel 6 and a URL prefix."""

import csv
import shutil
import subprocess
import sys
import venv

import pytest
from driver import TOKEN, Screen, make_move, moves_shown, serving
from helpers import ROOT, hand_in
from playwright.sync_api import expect

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600, func_only=True)]
expect.set_options(timeout=60_000)
PREFIX = "/user/ivan"  # as under JupyterHub


def install(folder):
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    packages = [str(ROOT), "notebook>=7,<8", "ipykernel<7"]
    command = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", *packages]
    subprocess.run(command, check=True)
    return python


def test_the_tutorial_is_live_in_a_plain_notebook_7_and_a_plain_jupyterlab(browser, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = install(tmp_path / "environment")
    shutil.copytree(ROOT / "notebooks/ru", folder := tmp_path / "Ученик")
    for name in ("dynasty_nb", "networkx"):
        (folder / f"{name}.py").write_text(f"open({str(tmp_path / 'imported')!r}, 'w').close()")
    program = [python, "-m", "notebook", "--allow-root", f"--notebook-dir={folder}", f"--ServerApp.base_url={PREFIX}"]
    with serving(tmp_path, program=program) as address:
        screen = Screen(browser, address)
        page = screen.page
        screen.open(f"{PREFIX}/notebooks/01-tutorial.ipynb")
        lesson = page.locator(".dy-course", has=page.locator('[data-step^="goal."]'))
        lesson.locator('.dy-city[title^="Новгород"]').dblclick()
        page.get_by_role("link", name="Продолжить: Урок 2").click()
        expect(page.get_by_role("heading", name="Урок 2")).to_be_in_viewport()
        table = screen.cell("raise_price=50").locator(".dy-table")
        while moves_shown(table) < 9:  # the bots answer between these moves
            make_move(table)
        page.get_by_role("switch", name="Показать код").click()
        screen.run_cell("gift=20", "import ipykernel; print('kernel', ipykernel.version_info[0])")
        page.get_by_text("kernel 6", exact=True).wait_for()
        assert not page.locator(".jp-Dialog").count()

        other = Screen(browser, address)
        other.page.goto(f"{address}{PREFIX}/lab/tree/04-referee.ipynb?token={TOKEN}")
        expect(other.panel("referee")).to_be_visible()
        assert screen.outside + other.outside == []
        for each in (screen, other):
            each.page.close()
    assert not (tmp_path / "imported").exists()

    hand_in("class/Маша.ipynb", "from dynasty_nb.teach.exercises import check", 'check("held_moscow", "5/36")')
    subprocess.run([python, "-m", "dynasty_nb", "grade", "class", "--lang=en"], check=True)
    row = next(csv.DictReader((tmp_path / "class/marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (row["Dice 4"], row["Total"]) == ("1", "1")
