"""A tree of RON values to typed definitions, driven by the annotations in `content.defs`."""
