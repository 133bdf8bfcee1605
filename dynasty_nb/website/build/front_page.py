"""The front page, which holds both languages and shows one before any script has been fetched."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from string import Template

from ...render.fragments import text
from ...render.svg import render_svg
from ...text import LANGUAGES, say
from ...ui.panels.browser_fallbacks import prebuilt_kits
from ...ui.panels.course.figures import lesson_figure
from ...ui.widgets.forms import LANGUAGE_NAMES
from ...workspace.agreement import AGREEMENT_NAME
from .club import Club
from .downloads import DATA_DIR, Files
from .jupyterlite import notebook_url
from .site_folder import FRONT_PAGE

STYLE_PATH = Path(__file__).parent.parent / "static" / "site.css"
_FIGURES = ("table", "whole_trick")


def _render_bilingual(markup: Callable[[str], str], tag: str = "span") -> str:
    return "".join(f'<{tag} class="in-{lang}">{markup(lang)}</{tag}>' for lang in LANGUAGES)


class _TemplateValues(dict[str, str]):
    """What `$site_loading` stands for in the template: the message `site.loading`, in both languages."""

    def __missing__(self, name: str) -> str:
        return _render_bilingual(lambda lang: text(say(name.replace("_", ".", 1), lang)))


def _render_links(lang: str) -> str:
    places = {
        "site.to_game": "#game",
        "site.to_tutorial": "#read/tutorial",
        "site.to_disputes": "#read/disputes",
        "page.tweak": notebook_url(lang),
    }
    return " ".join(f'<a href="{place}">{text(say(key, lang))}</a>' for key, place in places.items())


def _render_picture(name: str, lang: str) -> str:
    """It links to itself, for a phone, where it is too small to read."""
    picture = lesson_figure(name, lang)
    file = f"pictures/{name}.{lang}.svg"
    size = f'width="{round(picture.width)}" height="{round(picture.height)}"'
    image = f'<img src="{file}" {size} loading="lazy" alt="{escape(picture.description or say("page.minute", lang))}">'
    return f'<p><a href="{file}" target="_blank">{image}</a></p>'


def _render_introduction(club: Club, lang: str) -> str:
    def paragraph(key: str) -> str:
        return f"<p>{text(say(key, lang))}</p>"

    further = {
        "site.read_tutorial": "#read/tutorial",
        "site.read_disputes": "#read/disputes",
        **prebuilt_kits(lang, bool(club.files)),
    }
    links = "".join(f'<li><a href="{place}">{text(say(key, lang))}</a></li>' for key, place in further.items())
    return "".join(
        [
            f"<h2>{text(say('page.minute', lang))}</h2>",
            *(paragraph("page.minute_table"), _render_picture("table", lang)),
            *(paragraph("page.minute_trick"), _render_picture("whole_trick", lang)),
            *(paragraph("page.minute_rest"), f"<ul>{links}</ul>"),
        ]
    )


def _render_club_note(club: Club, lang: str) -> str:
    notes = [say("site.clubs_box", lang, name=club.edition.name)] if club.edition_file else []
    notes += [say("site.clubs_rules", lang)] if AGREEMENT_NAME in club.files else []
    return f"<p>{text(' '.join([*notes, say('site.lessons_are_ours', lang)]))}</p>" if notes else ""


def _render_noscript(lang: str) -> str:
    link = f'<a href="tutorial.{lang}.html">{text(say("site.read_tutorial", lang))}</a>'
    return f"<p>{text(say('site.no_scripts', lang))} {link}</p>"


def build_front_page(scripts: str, club: Club) -> Files:
    """With its pictures. `scripts` is the folder of those."""
    parts = _TemplateValues(
        style=STYLE_PATH.read_text(encoding="utf-8"),
        scripts=scripts,
        links=_render_bilingual(_render_links),
        languages="".join(
            f'<button class="language" lang="{lang}">{name}</button>' for name, lang in LANGUAGE_NAMES.items()
        ),
        minute=_render_bilingual(partial(_render_introduction, club), "div"),
        club=_render_bilingual(partial(_render_club_note, club), "div"),
        no_scripts="".join(map(_render_noscript, LANGUAGES)),
        **{f"title_{lang}": escape(say("site.title", lang)) for lang in LANGUAGES},
    )
    page = Template((DATA_DIR / FRONT_PAGE).read_text(encoding="utf-8")).substitute(parts)
    pictures = {
        f"pictures/{name}.{lang}.svg": render_svg(lesson_figure(name, lang)) for name in _FIGURES for lang in LANGUAGES
    }
    return {name: content.encode() for name, content in (pictures | {FRONT_PAGE: page}).items()}
