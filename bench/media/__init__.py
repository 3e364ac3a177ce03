"""Pictures: glyphs, PNG frames, the action rail and the movie. Imported only when something is drawn."""
