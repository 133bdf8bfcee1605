"""The guide: one static HTML page with the components, lessons and rules."""
