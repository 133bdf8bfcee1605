import ast
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import dynasty_nb
from dynasty_nb import ui
from dynasty_nb.render.html import Html, join, tag

HOSTILE = """<script>alert("1")</script> & 'x' &amp; $a$"""
TAG_NAMES = (
    "a|b|i|p|s|u|br|hr|em|h[1-6]|div|span|small|strong|pre|code|img|svg|details|summary|button|input|label|nav|ul|ol|li"
    "|table|thead|tbody|tr|td|th|html|head|body|title|meta|link|style|script|!doctype"
)
HAND_MADE_HTML = re.compile(rf"</\w+>|<({TAG_NAMES})[\s/>]|&(nbsp|amp|lt|gt|quot);", re.IGNORECASE)


@pytest.mark.parametrize(
    "markup",
    [
        tag("p", HOSTILE),
        tag("p", [[HOSTILE], None]),
        tag("p") + HOSTILE,
        HOSTILE + tag("p"),
        join(tag("p"), tag("p"), separator=HOSTILE),
        Html("<p>{}</p>").format(HOSTILE),
        join(join(HOSTILE)),
    ],
)
def test_text_stays_text_however_it_is_combined(markup):
    page = BeautifulSoup(markup, "html.parser")
    assert page.text == HOSTILE and page.script is None
    assert not any(text.count("$") > 1 for text in page.strings)


def test_an_attribute_keeps_its_value():
    link = BeautifulSoup(tag("a", class_="x", data_who=HOSTILE, title=None), "html.parser").a
    assert link.attrs == {"class": ["x"], "data-who": HOSTILE}


def test_parts_are_joined_in_order():
    assert join(0, None, (tag("i", n) for n in (1, 2)), separator=tag("br")) == "0<br><i>1</i><br><i>2</i>"


def test_a_panels_widget_shows_a_plain_string_as_text():
    tools = ui.rule_book().tools
    widget = tools.html(HOSTILE)
    assert BeautifulSoup(widget.value, "html.parser").text == HOSTILE
    widget.value = "<b>"
    assert widget.value == "&lt;b&gt;"
    widget.value += tag("b", "&")
    assert widget.value == "&lt;b&gt;<b>&amp;</b>"


def hand_made_html(source):
    """Tags in string literals, uses of the library `html`, and widgets that would show a plain string as markup."""
    nodes = list(ast.walk(ast.parse(source)))
    searches = ("re.compile", "re.sub")  # a pattern reads tags, and does not write them
    patterns = [node.args[0] for node in nodes if isinstance(node, ast.Call) and called(node) in searches]
    for node in nodes:
        match node:
            case ast.Constant(str(text)) if HAND_MADE_HTML.search(text) and node not in patterns:
                yield node.lineno
            case ast.Import(names) if any(alias.name == "html" for alias in names):
                yield node.lineno
            case ast.ImportFrom(module="html", level=0) | ast.keyword(arg="description_allow_html"):
                yield node.lineno
            case ast.Call() if called(node) in ("w.HTML", "w.HTMLMath"):
                yield node.lineno


def called(call):
    match call.func:
        case ast.Attribute(ast.Name(module), name):
            return f"{module}.{name}"


@pytest.mark.parametrize("source", ['f"<b>{name}"', '"</x>"', "import html", "from html import escape", "w.HTML(name)"])
def test_hand_made_html_is_recognised(source):
    assert list(hand_made_html(source)) == [1]


def test_only_the_html_layer_writes_tags():
    root = Path(dynasty_nb.__file__).parent
    found = [
        f"{path.relative_to(root)}:{line}"
        for path in sorted(set(root.rglob("*.py")) - {root / "render/html.py", root / "render/svg.py"})
        for line in hand_made_html(path.read_text(encoding="utf-8"))
    ]
    assert not found, "Use `tag` and `join` from render/html.py, and `PanelTools.html`"
