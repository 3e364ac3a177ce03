"""Glyphs, PNG frames and video. It imports nothing of the game, so the referee's films use it too."""
