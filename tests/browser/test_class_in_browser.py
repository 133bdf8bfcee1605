"""A pupil's way through the lesson on bots, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
PATIENCE = 90_000
SETUP = "from dynasty_nb import Game, use_language\nfrom dynasty_nb.teach.exercises import check\nuse_language('ru')"
HASTY = "def hasty(view):\n    return max(view.legal_moves(), key=lambda move: move.value)\ncheck('warm_up', hasty)"
DREAMER = "def dreamer(view):\n    while True: pass\ncheck('beat_random', dreamer)"
REPLAY = "check('beat_miser', lambda view: view.legal_moves()[0]).replay()"


def test_a_bots_faults_are_explained_a_hang_is_survived_and_the_move_at_fault_is_replayed(start, tmp_path):
    screen = start("--lang", "ru")
    screen.run(tmp_path, SETUP, HASTY, DREAMER, REPLAY, "hasty(Game().view(0))")
    outputs = screen.page.locator(".jp-OutputArea")
    expect(outputs.nth(1)).to_contain_text("Функция hasty, строка 2: return max(", timeout=PATIENCE)
    expect(outputs.nth(1).locator("img").first).to_be_attached()
    expect(outputs.nth(2)).to_contain_text("строка 2: while True: pass", timeout=PATIENCE)
    expect(outputs.nth(3).locator(".dy-replay")).to_contain_text("Скряга кладёт старшую", timeout=PATIENCE)
    expect(outputs.nth(4)).to_contain_text("Этот ход — не карточка", timeout=PATIENCE)
