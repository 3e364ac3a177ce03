"""The command shell. The prompt on screen and the channel's `command` line share its one registry."""
