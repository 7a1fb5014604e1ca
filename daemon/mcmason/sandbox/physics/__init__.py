"""What the game does about a block that is placed or removed without `strict`."""
