"""Films like a given one, by who likes it and by what it is."""
