"""What the user sees of a run on the terminal."""
