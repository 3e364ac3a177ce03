"""Steering, thrust, RCS and the autopilot."""
