"""The bench's flags, and the commands that play or replay single runs. Sweeps are in `bench.sweep`."""
