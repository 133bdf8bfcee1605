"""Measures, shortens and wraps text. Widths come from a table of letters, so no font has to be loaded."""

from __future__ import annotations

import textwrap
import unicodedata
from itertools import accumulate

# As fractions of the font size: the wider of DejaVu Sans and DejaVu Serif, the widest fonts that a painter uses.
_LETTERS_BY_WIDTH = {
    0.35: "' ,./:;\\ijl|’",
    0.4: "!()-IJ[]ft",
    0.5: '"*_`r',
    0.55: "?szгз",
    0.6: "ckvxyвстухьэ",
    0.65: "$0123456789abdeghnopqu{}Забеклоряё«»",
    0.7: "FLPSTYZГРТЬдийнпцчъ",
    0.75: "ABEKRVXАБВЕУХЁ",
    0.8: "CDGКСЧЭЯмы",
    0.85: "#+<=>OQU^w~ДЛОЪф×−",
    0.9: "&HNИЙНПФЦю",
    0.95: "%жшщ",
    1.2: "ЖШЩЮ",
}
_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}
_DEFAULT_WIDTH = 1.05
_BOLD_FACTOR = 1.1


def text_width(text: str, size: float, bold: bool = False) -> float:
    """An upper estimate of the text's width at font size `size`."""
    letters = (letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return sum(_WIDTHS.get(letter, _DEFAULT_WIDTH) for letter in letters) * size * (_BOLD_FACTOR if bold else 1)


def truncate_text(text: str, max_width: float, size: float, bold: bool = False) -> str:
    """The text, cut with an ellipsis if it is too wide.

    A final digit or the last word's initial is kept, so that similar names can still be told apart.
    """
    text = " ".join(text.split())
    if text_width(text, size, bold) <= max_width:
        return text
    head, _, last = text.rpartition(" ")
    if head and last[0].isupper() and text_width(f"{head} {last[0]}…", size, bold) > max_width:
        text = head
        ending = f"…{last[0]}."
    else:
        ending = "…" + (text[-1] if text[-1].isdigit() else "")
    kept = text[: int(max_width / size / min(_LETTERS_BY_WIDTH))]
    while kept and text_width(kept + ending, size, bold) > max_width:
        kept = kept[:-1]
    return kept.rstrip() + ending


def _count_fitting(text: str, max_width: float, size: float) -> int:
    """How many of the text's first characters fit the width; at least one."""
    widths = accumulate(text_width(letter, size) for letter in text)
    return max(1, sum(width <= max_width for width in widths))


def cut_text(text: str, max_width: float, size: float) -> str:
    """The start of the text, with an ellipsis if that is not all of it. For a name, use `truncate_text`."""
    if text_width(text, size) <= max_width:
        return text
    return text[: _count_fitting(text, max_width - text_width("…", size), size)].rstrip() + "…"


def fit_text(text: str, max_width: float, size: float, min_size: float, bold: bool = False) -> tuple[str, float]:
    """The text and a font size at which it fits. The font shrinks down to `min_size`; after that the text is cut."""
    size = max(min_size, min(size, 0.99 * max_width / max(text_width(text, 1, bold), 1)))
    return truncate_text(text, max_width, size, bold), size


def wrap_two_lines(text: str, max_width: float, size: float) -> list[str]:
    """The text on one or two lines, cut if it needs more."""
    if text_width(text, size) <= max_width:
        return [text]
    first, *rest = textwrap.wrap(
        text, max(1, int(len(text) * max_width / text_width(text, size))), break_long_words=False
    )
    return [truncate_text(line, max_width, size) for line in (first, " ".join(rest)) if line]


def wrap_text(text: str, max_width: float, size: float, bold: bool = False) -> list[str]:
    """The text on as many lines as it needs. Words are never split."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def wrap_to_fit(text: str, max_width: float, size: float) -> list[str]:
    """As `wrap_text`, but a word that is wider than a line is split."""
    lines = []
    for line in wrap_text(text, max_width, size):
        while line:
            count = _count_fitting(line, max_width + 1e-6, size)
            lines.append(line[:count])
            line = line[count:]
    return lines


def format_signed(number: float) -> str:
    """The number with a plus or a typographic minus sign."""
    return f"{number:+}".replace("-", "−")
