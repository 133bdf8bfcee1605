"""The Python that runs only in a visitor's browser. It holds no rule and no panel: those are the desktop's."""
