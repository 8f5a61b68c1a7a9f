"""A browser game's scripts and source maps."""
