"""The front page. It contains both languages, so that it can show either before any script has loaded."""

from __future__ import annotations

from ...files.website import VARIANT_FILE
from ...render.html import Html
from ...render.svg import render_svg
from ...text import LANGUAGES
from ...ui.panels.browser_fallbacks import prebuilt_kits
from ...ui.panels.course.figures import lesson_figure
from ...ui.remote import PAGE_FILES
from ...workspace.agreement import AGREEMENT_NAME
from .club import Club
from .downloads import Files
from .jupyterlite import notebook_url
from .navigation import article_file, list_places
from .site_folder import FRONT_PAGE
from .templates import render_template

_FIGURES = ("table", "whole_trick")


def build_front_page(scripts_folder: str, club: Club) -> Files:
    """The page and its pictures."""
    pictures = {f"pictures/{name}.{lang}.svg": lesson_figure(name, lang) for name in _FIGURES for lang in LANGUAGES}
    page = render_template(
        FRONT_PAGE,
        scripts_folder=scripts_folder,
        pictures=pictures,
        renderer_stylesheet=Html(PAGE_FILES["renderer.css"].read_text(encoding="utf-8")),
        places={lang: list_places(lang, is_front_page=True) for lang in LANGUAGES},
        article_file=article_file,
        notebook_url=notebook_url,
        kits={lang: prebuilt_kits(lang, bool(club.files)) for lang in LANGUAGES},
        club=club,
        has_club_rules=AGREEMENT_NAME in club.files or VARIANT_FILE in club.files,
    )
    return {path: render_svg(picture).encode() for path, picture in pictures.items()} | {FRONT_PAGE: page}
