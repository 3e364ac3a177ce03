"""The three panes of the Tab interface."""
