"""The movie of a run: its recorded frames, with the action rail painted on."""
