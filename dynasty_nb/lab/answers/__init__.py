"""How bots answered the questions of users' rules: `tally` counts the answers, and `report` judges and shows them."""
