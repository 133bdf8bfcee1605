"""The lab as a form, for users who write no code."""

from .model import LabModel
from .panel import LabPanel

__all__ = ["LabModel", "LabPanel"]
