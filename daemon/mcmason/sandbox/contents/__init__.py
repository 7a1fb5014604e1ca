"""What the game makes of block-entity data: loading it, and upgrading it from older versions."""
