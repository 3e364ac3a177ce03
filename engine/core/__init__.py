"""The running game: its clock, its inputs, its snapshot and its saved state."""
