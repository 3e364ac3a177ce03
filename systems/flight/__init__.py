"""Steering, thrust, RCS, docking and the autopilot."""
