"""A box that is being entered: rows that need not make a valid edition yet."""

from .draft import Draft
from .rows import blank_sheets, held, row_name, sheets_of

__all__ = ["Draft", "blank_sheets", "held", "row_name", "sheets_of"]
