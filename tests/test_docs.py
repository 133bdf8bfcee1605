import doctest
import re

import pytest
from helpers import ROOT

from dynasty_nb.ui.panels.guide import guide_html

PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"(?ms)^```({'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "pycon")], ids=lambda page: page.name
)
def test_examples_run(page):
    names = {"__name__": "__main__"}
    for language, source in blocks(page, "python", "pycon"):
        if language == "python":
            exec(re.sub(r"\bgames=\d+", "games=4", source), names)
        else:
            example = doctest.DocTestParser().get_doctest(source, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            names = example.globs


@every_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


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
