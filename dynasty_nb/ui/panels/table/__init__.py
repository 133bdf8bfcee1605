"""The table, which shows one client's view, and the panel that owns a match on this computer."""
