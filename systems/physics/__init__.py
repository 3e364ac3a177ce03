"""Rigid motion and solid things: gravity, collisions, rocks, damage and the integrator."""
