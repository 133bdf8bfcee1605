"""Takes the pictures of a room and of a class, for the README, the manual and the play notebook.

python tools/room_picture.py, and then tools/refresh.py for the two play notebooks
"""

import base64
import io
import os
import sys
import tempfile
from pathlib import Path

import nbformat
from PIL import Image

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests/browser")]
from driver import QUIET_MS, launched, make_move, next_control  # noqa: E402

from dynasty_nb import Edition, host  # noqa: E402
from dynasty_nb.room.people import new_token  # noqa: E402
from dynasty_nb.server.rooms.class_server import open_class  # noqa: E402
from dynasty_nb.teach.tasks import Task  # noqa: E402
from dynasty_nb.teach.tutorial.lessons import load_lessons  # noqa: E402
from dynasty_nb.text import LANGUAGES, say  # noqa: E402
from dynasty_nb.workspace import Workspace  # noqa: E402

EXAMPLE_ORIGIN = "http://192.168.1.5:8930"  # only shown: the room listens on the loopback
HEIGHT = 664
GAP = 10
MOVES = 13
DESKS = 18
STORED_WIDTH = 1100
COLOURS = 96


def take_screenshots(lang: str) -> list[Image.Image]:
    hosted = host(["You", "Guest", "Guest"], edition=Edition.short(), address="127.0.0.1", port=0, lang=lang)
    room = hosted._server.room
    own_link, link = room.host_link(), hosted.url
    room.list_origins = lambda: [EXAMPLE_ORIGIN]
    room.give_seat(0, "casual")
    with launched() as browser:
        own_page = browser.new_page(viewport={"width": 730, "height": HEIGHT})
        own_page.goto(own_link)
        phones = [browser.new_page(viewport={"width": 390, "height": HEIGHT}, locale=lang) for _ in range(2)]
        for seat, (phone, name) in enumerate(zip(phones, ("olga", "igor"), strict=True), 1):
            phone.goto(link)
            phone.fill(".dy-own-name input", say(f"ui.{name}", lang))
            phone.click(f".dy-sit-{seat}")
        own_page.wait_for_timeout(QUIET_MS)
        shots = [own_page.screenshot()]
        own_page.click(".dy-start")
        while not (room.match and room.match.waits_for_person and len(room.game.moves) >= MOVES and room.game.trick):
            own_page.wait_for_timeout(QUIET_MS)
            if room.match.waits_for_person:
                make_move(phones[room.game.to_move - 1].locator(".dy-table"))
        next_control(phones[room.game.to_move - 1].locator(".dy-table"))
        for phone in phones:
            phone.mouse.move(0, 0)
            phone.wait_for_timeout(2000)
            shots.append(phone.screenshot())
    hosted.close()
    return [Image.open(io.BytesIO(shot)) for shot in shots]


def take_class_screenshots(lang: str) -> list[Image.Image]:
    """Each desk has solved some exercises, and every fourth has failed twice at the next."""
    room = open_class(Workspace.current(), lang, "127.0.0.1", 0).room
    steps = [step for lesson in load_lessons() for step in lesson.steps]
    for number in range(DESKS):
        pupil = room.make_visitor(new_token(), lang)
        room.set_name(pupil, f"{'Desk' if lang == 'en' else 'Парта'} {number + 1:02}")
        room.count_page(pupil, 1)
        solved = 1 + number * 7 % 15
        pupil.workspace.progress.mark_solved(step.id for step in steps[:solved])
        pupil.load()
        if number % 3:
            pupil.on_answer(Task("lesson", "trick.win"), "yellow 2 city", is_right=False)
        step = steps[solved]
        pupil.on_open(Task("lesson", step.id))
        if number % 4 == 1 and not step.question:
            wrong = next(move for move in step.start(lang).legal_moves() if move not in step.solution)
            for _ in range(2):
                pupil.on_answer(Task("lesson", step.id), wrong, is_right=False)
    with launched() as browser:
        own_page = browser.new_page(viewport={"width": 1130, "height": HEIGHT})
        phone = browser.new_page(viewport={"width": 390, "height": HEIGHT}, locale=lang)
        phone.goto(room.guest_link())
        phone.fill(".dy-own-name input", say("ui.olga", lang))
        phone.click(".dy-join")
        phone.click(".dy-lesson:text-is('2')")
        own_page.goto(room.host_link())
        own_page.click(".dy-tab-progress")
        own_page.wait_for_timeout(1500)
        shots = [own_page.screenshot(), phone.screenshot()]
    room.delete()
    return [Image.open(io.BytesIO(shot)) for shot in shots]


def join_screenshots(shots: list[Image.Image]) -> bytes:
    width = sum(shot.width + GAP for shot in shots) + GAP
    picture = Image.new("RGB", (width, HEIGHT + 2 * GAP), "#33291c")
    for at, shot in enumerate(shots):
        picture.paste(shot, (GAP + sum(each.width + GAP for each in shots[:at]), GAP))
    picture.thumbnail((STORED_WIDTH, STORED_WIDTH), Image.Resampling.LANCZOS)
    stored = io.BytesIO()
    picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(stored, "png", optimize=True)
    return stored.getvalue()


if __name__ == "__main__":
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["DYNASTY_HOME"] = folder
            png = join_screenshots(take_screenshots(language))
            (ROOT / "docs/pictures" / f"class.{language}.png").write_bytes(
                join_screenshots(take_class_screenshots(language))
            )
        (ROOT / "docs/pictures" / f"room.{language}.png").write_bytes(png)
        notebook = nbformat.read(path := ROOT / "notebooks" / language / "02-play.ipynb", as_version=4)
        cell = next(cell for cell in notebook.cells if "attachment:room.png" in cell.source)
        cell.attachments = {"room.png": {"image/png": base64.b64encode(png).decode()}}
        nbformat.write(notebook, path)
