"""An A/B harness: one model does the same tasks with and without speedread."""
