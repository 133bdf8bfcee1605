"""How much room words take, with no font at hand."""

from __future__ import annotations

import textwrap
import unicodedata

# In font sizes: the wider of DejaVu Sans and DejaVu Serif, which are the widest fonts that a painter uses.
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


def text_width(words: str, size: float, bold: bool = False) -> float:
    letters = (letter for letter in unicodedata.normalize("NFD", words) if not unicodedata.combining(letter))
    return sum(_WIDTHS.get(letter, _DEFAULT_WIDTH) for letter in letters) * size * (_BOLD_FACTOR if bold else 1)


def truncate_text(words: str, room: float, size: float, bold: bool = False) -> str:
    """The words, with an ellipsis if they need more room. What tells namesakes apart stays: a number, or an initial."""
    words = " ".join(words.split())
    if text_width(words, size, bold) <= room:
        return words
    head, _, last = words.rpartition(" ")
    if head and last[0].isupper() and text_width(f"{head} {last[0]}…", size, bold) > room:
        words = head
        ending = f"…{last[0]}."
    else:
        ending = "…" + (words[-1] if words[-1].isdigit() else "")
    kept = words[: int(room / size / min(_LETTERS_BY_WIDTH))]
    while kept and text_width(kept + ending, size, bold) > room:
        kept = kept[:-1]
    return kept.rstrip() + ending


def fit_text(words: str, room: float, size: float, least: float, bold: bool = False) -> tuple[str, float]:
    """The words and their size: made smaller to fit, down to the `least`, and only then shortened."""
    size = max(least, min(size, 0.99 * room / max(text_width(words, 1, bold), 1)))
    return truncate_text(words, room, size, bold), size


def wrap_two_lines(words: str, room: float, size: float) -> list[str]:
    """The words on one line, or else on two."""
    if text_width(words, size) <= room:
        return [words]
    first, *rest = textwrap.wrap(
        words, max(1, int(len(words) * room / text_width(words, size))), break_long_words=False
    )
    return [truncate_text(line, room, size) for line in (first, " ".join(rest)) if line]


def wrap_text(words: str, room: float, size: float, bold: bool = False) -> list[str]:
    """The words on as many lines as they need."""
    lines: list[str] = []
    for word in words.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def format_signed(number: float) -> str:
    return f"{number:+}".replace("-", "−")
