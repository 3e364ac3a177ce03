"""The running game and its fronts. Importing this package imports nothing else."""
