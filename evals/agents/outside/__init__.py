"""Trials of the question set, taken by any agent that can run a command."""
