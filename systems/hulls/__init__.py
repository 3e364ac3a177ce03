"""Hulls as tables of parts: compiling a design, weighing what is left of it, and finding parts."""
