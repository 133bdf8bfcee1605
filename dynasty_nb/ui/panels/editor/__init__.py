"""The editor: enter your own box, with a live map."""

from .files import DEFAULT_BOX
from .panel import EditorPanel

__all__ = ["DEFAULT_BOX", "EditorPanel"]
