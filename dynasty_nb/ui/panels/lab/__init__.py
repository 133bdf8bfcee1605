"""The lab for those who write no code: ask a question about some rules, and read the answer."""

from .panel import LabPanel

__all__ = ["LabPanel"]
