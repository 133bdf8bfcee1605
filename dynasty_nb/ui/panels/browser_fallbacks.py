"""What the website shows in place of the panels that need matplotlib, pandas or processes."""

from __future__ import annotations

from ...files.website import Website, kit_file_name
from ...render.html import Html, join, tag
from ...text import say
from ..widgets import Context, Panel


def install_notice_html(site: Website, key: str, lang: str | None) -> Html:
    """The message `key`, followed by the commands that install the desktop version."""
    commands = (f"pip install {site.address}{site.wheel}", "dynasty")
    lines = join(tag("pre", command, class_="dy-commands") for command in commands)
    return join(tag("p", say(key, lang)), tag("p", say("site.install", lang)), lines)


def prebuilt_kits(lang: str, has_club: bool) -> dict[str, str]:
    """The file name of each kit that the website offers, by the message key of its link."""
    clubs = {"site.clubs_kit": kit_file_name(lang, is_for_club=True)} if has_club else {}
    return clubs | {"site.our_kit": kit_file_name(lang)}


class LabUnavailablePanel(Panel):
    """Says that the lab needs the desktop version."""

    def __init__(self, context: Context, site: Website) -> None:
        super().__init__(context, "not-here")
        self.tools.body.children = [self.tools.html(install_notice_html(site, "site.no_lab", context.lang), "dy-prose")]


class PrebuiltKitsPanel(Panel):
    """Links to the kits that were made when the website was built."""

    def __init__(self, context: Context, site: Website) -> None:
        super().__init__(context, "not-here")
        tools = self.tools
        lang = context.lang
        links = [
            tag("p", tag("a", tools.say(key), download="", href=site.address + name, class_="dy-kit-link"))
            for key, name in prebuilt_kits(lang, bool(site.bundled_files)).items()
        ]
        notice = install_notice_html(site, "site.no_own_kit", lang)
        own_kit = tag("details", tag("summary", tools.say("site.own_kit")), notice)
        text = join(tag("p", tools.say("site.kit_intro")), links, own_kit)
        tools.body.children = [tools.html(text, "dy-prose")]
