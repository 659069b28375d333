"""Are the answers right, and what do they cost? Run each as `python3 -m evals.NAME`."""
