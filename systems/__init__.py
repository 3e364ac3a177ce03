"""The rules: one esper processor per mechanic, ordered in `systems.schedule`."""
