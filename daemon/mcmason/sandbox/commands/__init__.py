"""Commands. Each is parsed whole into an action before any of it runs, as in the game."""
