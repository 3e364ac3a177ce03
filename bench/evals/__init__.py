"""The suites as Inspect tasks."""
