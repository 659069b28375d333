"""How fast speedread is, beside its peers. See docs/performance.md."""
