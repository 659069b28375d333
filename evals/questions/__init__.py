"""Questions about unfamiliar code, each with the lines that its answer rests on."""
