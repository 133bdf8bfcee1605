"""The edition editor's model. A draft is a set of sheets whose rows need not form a valid edition yet."""

from .draft import Draft
from .rows import blank_sheets, row_name, strip_fallback_names, to_draft_sheets

__all__ = ["Draft", "blank_sheets", "row_name", "strip_fallback_names", "to_draft_sheets"]
