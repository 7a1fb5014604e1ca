"""Players in the game: what the log says they do, and what they can ask for in chat."""
