"""The stock price table."""
