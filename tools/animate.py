"""Films one trick in real JupyterLab, for the README: python tools/animate.py

It needs the `test` extra and Chromium. The table is played slowly, and the film is run at the usual pace.
"""

import io
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests" / "browser"))
from driver import LEGAL_CARD, Screen, launched, serving  # noqa: E402

FILMED_PACE, USUAL_PACE = 2, 0.6
FILMS = {"en": ("trick.gif", ["You", "Olga", "Igor"]), "ru": ("trick.ru.gif", ["Вы", "Ольга", "Игорь"])}
CELL = """
import time
from dynasty_nb import Edition, Game, Position, play
realms = ["novgorod pskov tver smolensk", "ryazan murom kaluga", "moscow yaroslavl vologda"]
hands = [
    ["blue 2 time", "blue 3 campaign", "red 5 kazan", "green 2 key", "yellow 1 treasure"],
    ["blue 4 merchant", "red 1 time", "red 2 city", "green 4 city", "yellow 2 city"],
    ["blue 1 city", "red 3 time", "red 4 city", "green 5 city", "yellow 5 city"],
]
owners = {{city: seat for seat, realm in enumerate(realms) for city in realm.split()}}
position = Position(owners=owners, hands=hands, coins=[280, 340, 610], tax=[10, 20, 10], yarlyk=1, time=3, to_move=1)
game = Game({names}, edition=Edition.short(), seed=0, dice=[2, 5], setup=position)
seats = ["You", lambda view: time.sleep(3) or view.hand[0], lambda view: view.hand[0]]
play(seats, resume=game, pace={pace}, lang="{lang}")
"""


def film(screen: Screen, path: Path) -> None:
    table, shots = screen.panel("table"), []
    table.scroll_into_view_if_needed()

    def roll(seconds: float, until: str = "") -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and not (until and table.locator(until).count()):
            shots.append((time.monotonic(), screen.page.screenshot(clip=table.bounding_box())))

    roll(30, until=LEGAL_CARD)
    roll(4)
    table.locator(LEGAL_CARD).last.dispatch_event("click")
    roll(7)
    table.locator(".dy-offer.dy-ties").dispatch_event("click")
    roll(18)
    frames = [Image.open(io.BytesIO(png)).convert("RGB") for _, png in shots]
    lengths = [1000 * (later[0] - shot[0]) * USUAL_PACE / FILMED_PACE for shot, later in pairwise(shots)]
    both_ends = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    both_ends.paste(frames[len(frames) // 3])
    both_ends.paste(frames[-1], (0, frames[0].height))
    palette = both_ends.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        path,
        save_all=True,
        append_images=rest,
        duration=[max(20, ms) for ms in (*lengths, 1000)],
        loop=0,
        optimize=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, serving(Path(name), "--lang=en") as address, launched() as browser:
        for lang, (file, names) in FILMS.items():
            screen = Screen(browser, address, height=1300)
            screen.run(Path(name), CELL.format(names=names, pace=FILMED_PACE, lang=lang), name=f"film-{lang}")
            film(screen, ROOT / "docs" / file)
            screen.page.close()
