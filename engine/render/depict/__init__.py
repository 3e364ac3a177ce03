"""Reads the world into props, sprites and lights, one module for each kind of thing."""
