"""A box that is being entered: rows that need not make a valid edition yet."""

from .draft import Draft
from .rows import blank_sheets, row_name, strip_fallback_names, to_draft_sheets

__all__ = ["Draft", "blank_sheets", "row_name", "strip_fallback_names", "to_draft_sheets"]
