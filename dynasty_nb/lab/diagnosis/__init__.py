"""`report.diagnose` plays a variant with several bots and numbers of players, and lists its faults, worst first."""
