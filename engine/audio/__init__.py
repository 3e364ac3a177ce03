"""Sound: what a game's events and state are heard as, mixed to stereo. It only reads the game."""
