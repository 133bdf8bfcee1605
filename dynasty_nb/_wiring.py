"""Hands the engine its words and pictures, which it may not import by itself."""

from . import text
from .engine.display import Presenter


def _html(thing: object, lang: str | None) -> str:
    from .draw.summaries import summary

    return summary(thing, text.language(lang))


Presenter.error = text.explain
Presenter.html = _html
Presenter.comment = lambda setting: text.say(f"setting.{setting}")
