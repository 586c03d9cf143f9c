"""Examples, losses, the loop and checkpoints."""
