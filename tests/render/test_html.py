import pytest
from bs4 import BeautifulSoup

from dynasty_nb.render.html import Html, join, tag

HOSTILE = """<script>alert("1")</script> & 'x' &amp; $a$"""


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
