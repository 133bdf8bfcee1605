"""Every file that is read or written: editions, agreements, saves, and the workspace that owns them."""
