"""AI pilots. They fly and fight through the same intent and autopilot as the player."""
