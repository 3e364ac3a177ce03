"""The three panes of the Tab interface: the map (`chart`), the ship and the inventory."""
