"""Checks `log` against extracting a function at every commit that touched its file."""
