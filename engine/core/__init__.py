"""The running game: its clock, its inputs, its settings, its snapshot and its saved state."""
