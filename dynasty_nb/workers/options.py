"""The arguments that all long runs take: `jobs`, a time limit, and `progress`."""

from __future__ import annotations

import sys
import threading
from numbers import Real
from typing import TYPE_CHECKING

from ..engine import error
from ..engine.errors import format_value, is_integer

if TYPE_CHECKING:
    from tqdm import tqdm

MAX_JOBS = 100_000


def worker_count(jobs: int | None) -> int:
    """The number of processes that `jobs` stands for, as in joblib: -1 is one for each core."""
    import joblib

    if jobs is not None and (not is_integer(jobs) or not 0 < abs(jobs) <= MAX_JOBS):
        raise error("wrong_type", place="jobs", value=format_value(jobs), example="2")
    return int(joblib.effective_n_jobs(None if jobs is None else int(jobs)))


def check_seconds(seconds: object, place: str) -> float:
    """A positive time limit. `math.inf` becomes the longest wait that the system allows."""
    if not (isinstance(seconds, Real) and seconds > 0):  # type: ignore[operator]
        raise error("wrong_type", place=place, value=format_value(seconds), example="5")
    return float(seconds) if seconds < threading.TIMEOUT_MAX else threading.TIMEOUT_MAX


def progress_bar(total: int, shown: bool, delay: float = 0) -> tqdm:
    """A text progress bar, as a widget would be broken in a stored notebook. It is off if output goes to a file."""
    from tqdm import tqdm

    can_redraw = type(sys.stdout).__module__.startswith("ipykernel") or getattr(sys.stdout, "isatty", bool)()
    layout = "{percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
    is_off = not (shown and can_redraw)
    return tqdm(total=total, disable=is_off, delay=delay, leave=False, file=sys.stdout, bar_format=layout, ncols=70)
