"""The editor: enter your own box, with a live map."""

from .panel import EditorPanel

__all__ = ["EditorPanel"]
