"""Rigid motion: gravity, collisions, docking and the integrator."""
