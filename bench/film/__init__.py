"""The movie of a run: filmed from its audit, with the action rail painted on."""
