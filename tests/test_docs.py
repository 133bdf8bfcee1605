import doctest
import html
import re

import pytest
from helpers import ROOT

from dynasty_nb import Edition, Rules
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.panels.guide.page import guide_html

PAGES = [*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"(?ms)^```({'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "pycon")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    names = {"__name__": "__main__"}
    for number, (language, source) in enumerate(blocks(page, "python", "pycon")):
        if language == "python":
            cell = tmp_path / f"cell{number}.py"  # `export` reads a rule's code from its file
            cell.write_text(re.sub(r"\bgames=\d+", "games=4", source), encoding="utf-8")
            exec(compile(cell.read_text(encoding="utf-8"), cell, "exec"), names)
        else:
            example = doctest.DocTestParser().get_doctest(source, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            names = example.globs


@every_page
def test_links_lead_somewhere(page):
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_files_that_contributors_are_sent_to_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]+\.(?:py|toml|md))`", (ROOT / page).read_text(encoding="utf-8"))
    assert (
        paths
        and [path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "dynasty_nb"))] == []
    )


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_committed_guide_is_current_and_self_contained(lang):
    def words(page):
        return re.sub(r"base64,[A-Za-z0-9+/=]+", "", page).splitlines()

    page = guide_html(lang)
    assert words(page) == words((ROOT / "docs" / f"guide.{lang}.html").read_text(encoding="utf-8")), (
        "run tools/refresh.py"
    )
    assert "<script" not in page and not re.search(r'(src|href)="(?!data:|#)', page)
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r' id="([^"]+)', page))


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_guide_is_enough_to_play_on_cardboard(lang):
    page, box = (ROOT / "docs" / f"guide.{lang}.html").read_text(encoding="utf-8"), Edition.default()
    section, narrator = page[page.index('id="box"') : page.index('id="lessons"')], Narrator(box, Rules(), (), lang)
    board, deck = (
        [re.findall("<td>(.*?)</td>", row) for row in table.split("<tr>")[2:]] for table in section.split("<table>")[1:]
    )
    listed = {name: set(neighbours.split(", ")) for name, _, neighbours in board}
    assert listed == {
        city.name(lang): {box.cities[near].name(lang) for near in box.neighbours[id]} for id, city in box.cities.items()
    }
    cards = [
        (colour, value, action)
        for value, (_, *cells) in enumerate(deck, 1)
        for colour, cell in zip(box.colours, cells, strict=True)
        for action in cell.split("<br>")
    ]
    assert sorted(cards) == sorted((card.colour, card.value, narrator.action_name(card.action)) for card in box.deck)
    assert all(", ".join(map(str, good.track)) in section for good in box.goods.values())
    assert all(
        f"{battle.name(lang)}: " in section and ", ".join(map(str, battle.faces)) in section
        for battle in box.battles.values()
    )
    assert all(narrator.describe_step(step) in html.unescape(section) for step in box.timeline)
    assert not re.search(
        r"(?i)\b(click|button|press|tap\b|нажм|нажа|нажи|кнопк|щёлк)", re.sub(r'src="[^"]+"', "", page)
    )
