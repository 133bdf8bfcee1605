"""Parses numbers as pupils type them, and decides whether one matches the right answer."""

from __future__ import annotations

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from ...engine.errors import is_integer
from ...text import load_text_data

MAX_TEXT_LENGTH = 200
MAX_EXPONENT = 100
MAX_BITS = 4000
MIN_SIGNIFICANT_FIGURES = 2
MAX_SIGNIFICANT_FIGURES = 17
FLOAT_TOLERANCE = Fraction(1, 10**9)  # relative: what arithmetic on floats may lose
_OPERATOR_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "∙": "*", "÷": "/", ":": "/", "⁄": "/", "^": "**", "≈": "=", "~": "="}
)
_OPERATIONS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _evaluate(node: ast.expr, source: str) -> Fraction:
    """Evaluates an arithmetic expression exactly. Anything else raises ValueError."""
    match node:
        case ast.Constant(int() | float()):
            written = Decimal(ast.get_source_segment(source, node) or "")
            if abs(written.adjusted()) <= MAX_EXPONENT:
                return Fraction(written)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _evaluate(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Pow(), right):
            base = _evaluate(left, source)
            power = _evaluate(right, source)
            bits = max(base.numerator.bit_length(), base.denominator.bit_length())
            if power.denominator == 1 and bits * abs(power) <= MAX_BITS:
                return base**power.numerator
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
            return _OPERATIONS[type(operation)](_evaluate(left, source), _evaluate(right, source))
    raise ValueError(source)


def _normalise(text: str) -> str:
    """Turns words into digits and operators, and removes units and quotation marks."""
    text = re.sub("[¼-¾⅐-⅞]", lambda part: f" {part[0]}", text)  # or 1½ would become 11/2
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda power: f"^{power[0]}", text)
    text = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").translate(_OPERATOR_SPELLINGS)
    for pattern, meaning in load_text_data("numbers").items():
        text = re.sub(rf"(?<![^\W\d])(?:{pattern})(?![^\W\d])", f" {meaning} ", text)
    return re.sub(r"[\u200b\ufeff\"'«»“”]", "", text).strip().rstrip(".!")


def _parse_text(text: str) -> list[Fraction]:
    """Of "5/36 = 0.139", the last part is the answer. "1,500" has two readings."""
    expression = _normalise(text).rpartition("=")[2].strip()
    expression = re.sub(r"(?<![\d.,/])(\d+) +(\d+) */ *(\d+)", r"(\1+\2/\3)", expression)
    expression = re.sub(r"(?<=\d) (?=\d{3}(?!\d))", "", expression)
    spellings = [re.sub(r"(?<=\d), ?(?=\d)", ".", expression)]
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", expression):
        spellings.insert(0, expression.replace(",", ""))
    readings = []
    for spelling in spellings:
        source = re.sub(r"([\d.]+) *%", r"(\1/100)", spelling).replace("%", "/100")
        source = re.sub(r"(?<![\d._])0+(?=\d)", "", source)
        with suppress(SyntaxError, ValueError, ArithmeticError, RecursionError):
            readings.append(_evaluate(ast.parse(source, mode="eval").body, source))
    return readings


def join_decimal_comma(answer: object) -> object:
    """Python reads 0,70 as the tuple (0, 70). This turns such a tuple back into text."""
    if isinstance(answer, tuple) and len(answer) == 2 and all(map(is_integer, answer)):
        whole, decimals = answer
        if abs(whole) < 10**9 and 0 <= decimals < 10**20:
            return f"{whole},{decimals}"
    return answer


def parse_answer(answer: object) -> list[Fraction]:
    """The numbers that an answer may mean, the likeliest first; none if it is no number.

    >>> [str(parse_answer(typed)[0]) for typed in (0.25, "5/36", "12,5 %", "5 из 36", "1 - (2/3)^3", "250 coins")]
    ['1/4', '5/36', '1/8', '5/36', '19/27', '250']
    """
    answer = join_decimal_comma(answer)
    if getattr(answer, "shape", None) == ():  # a numpy scalar: use the digits that the pupil sees
        answer = str(answer)
    if isinstance(answer, str):
        return _parse_text(answer) if len(answer) <= MAX_TEXT_LENGTH else []
    if isinstance(answer, Rational) and not isinstance(answer, bool):
        return [Fraction(int(answer.numerator), int(answer.denominator))]
    if isinstance(answer, Real | Decimal) and not isinstance(answer, bool):
        return _parse_text(str(answer))
    return []


def _last_digit_value(number: Fraction, figures: int) -> Fraction:
    """The place value of the last of so many significant figures."""
    return Fraction(10) ** (math.floor(math.log10(abs(number))) + 1 - figures)


def is_too_rounded(given: Fraction, right: Fraction) -> bool:
    """Whether it is the right answer rounded to one significant figure, or truncated to two."""
    first = _last_digit_value(right, 1)
    second = _last_digit_value(right, 2)
    return given in (round(right / first) * first, math.trunc(right / second) * second)


def is_acceptable(given: Fraction, right: Fraction) -> bool:
    """A whole number must be met exactly. Any other may be rounded, to two significant figures or more.

    >>> from fractions import Fraction
    >>> [is_acceptable(Fraction(given), Fraction(19, 27)) for given in ("0.70", "0.704", "0.703", "0.71")]
    [True, True, False, False]
    """
    if abs(given - right) <= FLOAT_TOLERANCE * abs(right):
        return True
    if right.denominator == 1:
        return False
    units = (_last_digit_value(right, figures) for figures in range(MIN_SIGNIFICANT_FIGURES, MAX_SIGNIFICANT_FIGURES))
    # A rounding that was itself worked out in floats, such as 13.9 / 100, has noise too.
    return any(
        abs(given - (rounded := round(given / unit) * unit)) <= FLOAT_TOLERANCE * abs(right)
        and abs(rounded - right) <= unit / 2
        for unit in units
    )
