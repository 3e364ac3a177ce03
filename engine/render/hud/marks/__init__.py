"""The parts of the HUD that follow things in the world."""
