"""What panels are built from: their frame, buttons and forms, and the rules that they follow."""
