"""Stations: how they keep their place, and the services that they offer."""
