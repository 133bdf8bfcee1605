"""axe-core on each screen of the app."""

import pytest
from driver import make_move, next_control, run_axe
from helpers import play_out

from dynasty_nb import Edition, Game, Rules, shelf
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.ui.panels.app.tabs import TABS
from dynasty_nb.workspace import Workspace

# The states of a tab besides its first: the buttons to press in turn, each with what it makes appear.
STATES = {
    "learn": [(".dy-hint", ".dy-hinted"), (".dy-test-tab", ".dy-quiz")],
    "puzzles": [(".dy-hint", ".dy-advice div"), (".dy-solution", ".dy-next")],
    "play": [(".dy-explain-house-rules", ".dy-house-text"), (".dy-change_rules", ".dy-set-gift")],
    "referee": [(".dy-no-target", ".dy-correct"), (".dy-question >> nth=1", ".dy-played")],
    "editor": [(".dy-sheet-deck", ".dy-deck-grid"), (".dy-open", ".dy-chooser")],
    "print": [(".dy-scope-parts", ".dy-kit-parts")],
    "lab": [(".dy-question-tune", ".dy-tune-target"), (".dy-lab_settings", ".dy-games")],
    "files": [(".dy-delete-games", ".dy-delete-yes")],
}
DEVICES = {
    "phone": {"lang": "ru", "width": 390, "height": 664, "color_scheme": "light"},
    "dark desktop": {"lang": "en", "color_scheme": "dark"},
}


def find_violations(page, screen_name):
    found = run_axe(page)
    return [f"{screen_name}: {each['id']} at {node['html'][:120]}" for each in found for node in each["nodes"][:3]]


@pytest.mark.slow
@pytest.mark.parametrize("device", DEVICES)
def test_axe_finds_nothing_on_any_screen(open_app, device):
    finished = Game(["You", "Steady"], Rules(extras=[shelf.trumps]), Edition.short(), seed=1)
    play_out(finished)
    for game in (finished.after(30), finished):
        Workspace.current().autosaves.create().write(game, SaveMetadata(bots=[None, "steady"], over=game.over))
    screen = open_app(reduced_motion="reduce", **DEVICES[device])
    page, found = screen.page, []

    def press(button, appears):
        screen.click(page.locator(f"{button} >> visible=true").first)
        page.locator(f"{appears} >> visible=true").first.wait_for()
        found.extend(find_violations(page, button))

    for tab in TABS:
        page.evaluate("tab => { location.hash = tab; }", tab)
        page.locator(f".dy-tab-{tab}.dy-chosen, .dy-place-{tab}.dy-chosen").first.wait_for(state="attached")
        found += find_violations(page, tab)
        for state in STATES.get(tab, ()):
            press(*state)
    page.evaluate("location.hash = 'play/first'")
    table = screen.panel("table")
    for _ in range(3):
        next_control(table)
        found += find_violations(page, "the table")
        make_move(table)
    next_control(table)
    press(".dy-hint", ".dy-advice b")
    press(".dy-more", ".dy-menu")
    assert found == []
    page.evaluate("document.querySelector('.dy-board').append(document.createElement('select'))")
    assert "select-name" in str(find_violations(page, "a planted fault"))
