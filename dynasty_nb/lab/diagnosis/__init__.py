"""What is wrong with a game? `report.diagnose` plays it many ways and says, worst first."""
