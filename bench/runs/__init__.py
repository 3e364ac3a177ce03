"""A run as it is kept: its target, audit, score and directory, and the checks on them."""
