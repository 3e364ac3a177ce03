"""Runs a scenario's script: its handlers, expressions, timers, chains and ship orders."""
