"""Radar, weapons and the damage that they do."""
