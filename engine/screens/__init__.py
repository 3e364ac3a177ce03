"""The menus, the Tab interface and the command shell, laid out as data that works with nothing drawn."""
