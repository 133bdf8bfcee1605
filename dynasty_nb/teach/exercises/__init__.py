"""Exercises for a class: `check` marks an answer or a bot, `grade` marks a folder, and the rest draws the lessons."""

from .checking import check
from .gradebook import grade
from .labels import word
from .plots import plot_clash, plot_moscow_tree, plot_share, plot_shares

__all__ = ["check", "grade", "plot_clash", "plot_moscow_tree", "plot_share", "plot_shares", "word"]
