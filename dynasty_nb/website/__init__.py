"""The game as a static website. These modules build it; `static` and `inside` are what runs in a visitor's browser."""
