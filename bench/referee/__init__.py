"""Answers an agent's requests, holds it to its budgets, and steps the game as a process."""
