"""Fira Code Regular, under the SIL Open Font License (see LICENSE beside it)."""
