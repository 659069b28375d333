"""semble's public benchmark of code search, scored by its own measure."""
