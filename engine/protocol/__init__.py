"""What the game and the referee must agree on. It imports nothing else of the project."""
