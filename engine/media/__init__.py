"""Glyphs, PNG frames and video. It imports nothing of the game, so the bench's movies use it too."""
