"""How fast speedread is, beside its peers. See docs/evidence.md."""
