"""The tutorial's content and checks: lessons, the quiz, disputes and the article."""
