"""The parts of the HUD that keep their place on the screen."""
