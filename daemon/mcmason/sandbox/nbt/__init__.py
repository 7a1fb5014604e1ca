"""NBT as the game holds, stores, parses and prints it."""
