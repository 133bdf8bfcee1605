"""An edition's effects in words. It is apart from `rulebook`, so that a worker process need not import pydantic."""

from __future__ import annotations

from ..engine.edition import Effect
from . import say


def describe_effect(effect: Effect, lang: str) -> str:
    """An edition's own card or timeline event: its author's text, and then who gains or pays what."""
    own = (effect.text_ru or effect.text_en) if lang == "ru" else (effect.text_en or effect.text_ru)
    verb, amount = ("pays", effect.pays) if effect.pays else ("gains", effect.gains)
    words = {"who": f"who_{effect.who}", "per": f"per_{effect.per}", "party": f"{verb}_{effect.party}"}
    summary = say(
        f"log.effect_{verb if amount else 'nothing'}",
        lang,
        amount=amount,
        taxed=say("log.taxed", lang) if effect.taxed else "",
        **{name: say(f"log.{key}", lang) for name, key in words.items()},
    )
    return f"{own if not own or own[-1] in '.!?…' else own + '.'} {summary}".strip()
