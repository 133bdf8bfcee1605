"""The lab for those who write no code: ask a question about some rules, and read the answer."""

from .model import LabModel
from .panel import LabPanel

__all__ = ["LabModel", "LabPanel"]
