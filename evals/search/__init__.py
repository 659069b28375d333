"""Compares search with ripgrep and git grep."""
